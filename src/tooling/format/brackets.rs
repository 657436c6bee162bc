//! What brackets hold: on one line, or else on indented lines between them.

use prettyless::DocAllocator;

use super::gaps::Gap;
use super::phrases::is_only;
use super::{Doc, INDENT, Layout, Piece};
use crate::syntax::{Pair, Rule};

/// Brackets that hold no more than this gain nothing by opening, and such items share lines.
const SHORT: usize = 20;

#[expect(
    clippy::struct_excessive_bools,
    reason = "they are facts that do not depend on each other"
)]
struct Item<'a> {
    gap: Gap,
    /// The forced start of its line, for use if the brackets stay open or it has comments.
    new_line: Doc<'a>,
    has_comments: bool,
    piece: Piece<'a>,
    is_short: bool,
    /// Whether it has brackets or a block of its own, which can open in place of those around it.
    can_open: bool,
    is_comprehension: bool,
}

impl<'a> Layout<'a> {
    pub(super) fn brackets(&mut self, pair: Pair<'_>) -> Doc<'a> {
        let (rule, is_short) = (pair.as_rule(), is_short(pair.as_str()));
        let open = self.take(1);
        let items = self.items(pair);
        let last_gap = self.skip();
        let has_comments = !self.comments.is_empty() || items.iter().any(|item| item.has_comments);
        let is_call = matches!(rule, Rule::arguments | Rule::parameters);
        let is_tall = items.iter().any(|item| item.piece.is_tall);
        let comma = self.last_comma(rule, &items, last_gap);
        let end = comma.clone() + self.flush(true);
        let close = self.take(1);

        // A comma and a line break before the closing bracket keep the rows as they were written.
        let has_blank_line = items.iter().skip(1).any(|item| item.gap.breaks > 1);
        let has_rows = has_comments
            || has_blank_line
            || !is_call && last_gap.has_separator && last_gap.breaks > 0;
        if has_rows {
            let rows = self.rows(&items) + end;
            return open + rows.nest(INDENT) + self.forced_break() + close;
        }
        let docs = || items.iter().map(|item| item.piece.doc.clone());
        if items.is_empty() || is_short && !is_tall {
            return (open + self.arena.intersperse(docs(), ", ") + end + close).flatten();
        }
        if rule == Rule::index {
            return open + self.arena.intersperse(docs(), ", ") + close;
        }
        let inside = self.arena.line_() + self.packed(is_call, &items) + end;
        let opened = open.clone() + inside.nest(INDENT) + self.arena.line_() + close.clone();
        match hugged(rule, &items) {
            None => opened.group(),
            Some(wide) => {
                let flat = |(index, doc): (usize, Doc<'a>)| {
                    if index == wide { doc } else { doc.flatten() }
                };
                let inside = self.arena.intersperse(docs().enumerate().map(flat), ", ");
                (open + inside + comma.flatten() + close).partial_union(opened).group()
            }
        }
    }

    fn items(&mut self, pair: Pair<'_>) -> Vec<Item<'a>> {
        let parts: Vec<_> =
            pair.into_inner().filter(|part| part.as_rule() != Rule::last_comma).collect();
        let belongs = |_: &Pair<'_>, next: &Pair<'_>| {
            matches!(next.as_rule(), Rule::default | Rule::entry_value | Rule::comprehension)
        };
        let written =
            parts.chunk_by(|part, next| part.as_rule() == Rule::var || belongs(part, next));
        written.enumerate().map(|(index, parts)| self.item(parts, index == 0)).collect()
    }

    fn item(&mut self, parts: &[Pair<'_>], is_first: bool) -> Item<'a> {
        let gap = self.skip();
        let (start, has_comments, breaks) = (self.at, !self.comments.is_empty(), self.breaks);
        let new_line = self.new_line(gap, is_first);
        self.breaks = breaks;
        let piece = self.piece(|layout| {
            let mut doc = layout.node(parts[0].clone());
            for part in &parts[1..] {
                let is_spaced = !matches!(part.as_rule(), Rule::entry_value | Rule::comprehension);
                doc +=
                    layout.arena.text(if is_spaced { " " } else { "" }) + layout.node(part.clone());
            }
            doc
        });
        Item {
            gap,
            new_line,
            has_comments,
            piece,
            is_short: is_short(&self.text[start..parts[parts.len() - 1].as_span().end()]),
            can_open: parts.len() == 1 && can_open(&parts[0]),
            is_comprehension: parts.iter().any(|part| part.as_rule() == Rule::comprehension),
        }
    }

    fn last_comma(&self, rule: Rule, items: &[Item<'a>], gap: Gap) -> Doc<'a> {
        match items {
            // Here it tells a tuple from a value in parentheses.
            [_] if matches!(rule, Rule::parentheses | Rule::round_pattern) => {
                self.arena.text(if gap.has_separator { "," } else { "" })
            }
            [.., last] if !last.is_comprehension && rule != Rule::index => {
                self.arena.text(",").when_group_break()
            }
            _ => self.arena.nil(),
        }
    }

    fn rows(&self, items: &[Item<'a>]) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (index, item) in items.iter().enumerate() {
            doc += if index > 0 { "," } else { "" };
            doc += if index == 0 || item.has_comments || item.gap.breaks > 0 {
                item.new_line.clone() + item.piece.doc.clone()
            } else {
                (self.arena.line() + item.piece.doc.clone()).group()
            };
        }
        doc
    }

    /// Short items fill their lines. Others take one each, unless they are arguments that fit on one.
    fn packed(&self, is_call: bool, items: &[Item<'a>]) -> Doc<'a> {
        let has_comprehension = items.iter().any(|item| item.is_comprehension);
        let fills = !has_comprehension && items.iter().all(|item| item.is_short);
        let mut doc = items[0].piece.doc.clone();
        for item in &items[1..] {
            let next = self.arena.line() + item.piece.doc.clone();
            doc += self.arena.text(",") + if fills { next.group() } else { next };
        }
        if is_call && !has_comprehension { doc.group() } else { doc }
    }
}

/// The item that opens while the brackets stay tight around it, as in `xs.map(x => {`.
fn hugged(rule: Rule, items: &[Item<'_>]) -> Option<usize> {
    let is_group = rule == Rule::parentheses && items.len() == 1;
    if rule != Rule::arguments && !is_group || items.iter().any(|item| item.is_comprehension) {
        return None;
    }
    let mut tall = (0..items.len()).filter(|&index| items[index].piece.is_tall);
    match (tall.next(), tall.next()) {
        (None, _) => Some(items.len() - 1).filter(|&last| items[last].can_open),
        (Some(only), None) => Some(only).filter(|&only| items[only].can_open),
        _ => None,
    }
}

fn can_open(pair: &Pair<'_>) -> bool {
    const FORMS: [Rule; 7] = [
        Rule::list,
        Rule::braces,
        Rule::block,
        Rule::match_on,
        Rule::solve,
        Rule::long_text,
        Rule::long_template,
    ];
    let last = pair.clone().into_inner().next_back();
    match (pair.as_rule(), last) {
        (Rule::named | Rule::lambda, Some(value)) => can_open(&value),
        (Rule::expr, Some(arrow)) if arrow.as_rule() == Rule::lambda => can_open(&arrow),
        _ => FORMS.iter().any(|&form| is_only(pair, form)),
    }
}

/// Space and commas do not count, as the layout changes them.
fn is_short(code: &str) -> bool {
    code.chars()
        .filter(|&character| !character.is_whitespace() && character != ',')
        .nth(SHORT)
        .is_none()
}
