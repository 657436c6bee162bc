//! Texts and templates: escapes, indentation and holes.

use super::{Builder, Built, Pair, next};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{HoleKind, PatternPiece, TemplatePiece};
use crate::syntax::format::Format;
use crate::syntax::grammar::Rule;
use crate::syntax::mistakes::{format_in_hole, quote};

const BLANKS: [char; 2] = [' ', '\t'];

impl<'s> Builder<'s> {
    pub(super) fn text(&self, pair: &Pair<'s>) -> Built<String> {
        let inside = inside_quotes(&self.span(pair), pair.as_rule());
        let mut text = read_stretch(&inside, pair.as_rule())?;
        if pair.as_rule() == Rule::long_text {
            dedent(std::slice::from_mut(&mut text));
        }
        Ok(text)
    }

    pub(super) fn template(&mut self, pair: Pair<'s>) -> Built<Vec<TemplatePiece>> {
        self.pieces(pair, TemplatePiece::Text, |builder, hole| {
            let span = builder.span(&hole);
            let mut inner = hole.into_inner();
            let value = builder.nested(&span, |builder| builder.expr(next(&mut inner)))?;
            let Some(written) = inner.next() else { return Ok(TemplatePiece::Hole(value)) };
            match Format::parse(written.as_str().trim_end_matches(BLANKS)) {
                Some(format) => Ok(TemplatePiece::Formatted(value, format)),
                None => Err(kind_in_expression(&builder.span(&written), &value.span)),
            }
        })
    }

    pub(super) fn template_pattern(&mut self, pair: Pair<'s>) -> Built<Vec<PatternPiece>> {
        self.pieces(pair, PatternPiece::Text, |builder, hole| {
            let mut inner = hole.into_inner();
            let content = next(&mut inner);
            let span = builder.span(&content);
            let mut operands = content.into_inner();
            let name = next(&mut operands);
            if name.as_rule() != Rule::name || !operands.is_empty() {
                return Err(Diagnostic::error("in a pattern, a hole holds only a name")
                    .at(&span)
                    .hint("write `{n}` or `{n:int}`; for a brace itself, write `{{` or `}}`"));
            }
            let kind = inner.next().map(|kind| hole_kind(&builder.span(&kind))).transpose()?;
            let name = builder.bound_name(&name);
            Ok(PatternPiece::Hole { name, kind: kind.unwrap_or(HoleKind::Any) })
        })
    }

    /// A template's holes and the texts between them, in order, with no empty text.
    fn pieces<T>(
        &mut self,
        pair: Pair<'s>,
        text_piece: fn(String) -> T,
        mut hole_piece: impl FnMut(&mut Self, Pair<'s>) -> Built<T>,
    ) -> Built<Vec<T>> {
        let rule = pair.as_rule();
        let inside = inside_quotes(&self.span(&pair), rule).range();
        let (mut texts, mut holes) = (Vec::new(), Vec::new());
        let mut from = inside.start;
        for hole in pair.into_inner() {
            let range = self.span(&hole).range();
            texts.push(read_stretch(&Span::new(self.source, from..range.start), rule)?);
            holes.push(hole_piece(self, hole)?);
            from = range.end;
        }
        texts.push(read_stretch(&Span::new(self.source, from..inside.end), rule)?);
        if rule == Rule::long_template {
            dedent(&mut texts);
        }
        let mut holes = holes.into_iter();
        let mut pieces = Vec::new();
        for text in texts {
            pieces.extend((!text.is_empty()).then(|| text_piece(text)));
            pieces.extend(holes.next());
        }
        Ok(pieces)
    }
}

fn inside_quotes(literal: &Span, rule: Rule) -> Span {
    let quotes = if matches!(rule, Rule::long_text | Rule::long_template) { 3 } else { 1 };
    let prefix = usize::from(!literal.text().starts_with('"'));
    literal.part(prefix + quotes..literal.text().len() - quotes)
}

/// Reads the escapes and doubled braces that a literal of this kind has.
fn read_stretch(stretch: &Span, rule: Rule) -> Built<String> {
    let special: &[char] = match rule {
        Rule::plain_text => &['\\'],
        Rule::plain_template => &['\\', '{', '}'],
        Rule::long_template => &['{', '}'],
        _ => return Ok(stretch.text().to_owned()),
    };
    let written = stretch.text();
    let mut text = String::with_capacity(written.len());
    let mut from = 0;
    while let Some(found) = written[from..].find(special) {
        let at = from + found;
        let (character, length) = read_special(&stretch.part(at..written.len()))?;
        text.push_str(&written[from..at]);
        text.push(character);
        from = at + length;
    }
    text.push_str(&written[from..]);
    Ok(text)
}

/// The character that the escape or doubled brace at the start of `rest` means, and its length.
fn read_special(rest: &Span) -> Built<(char, usize)> {
    let character = match rest.text().as_bytes() {
        [b'{', b'{', ..] => '{',
        [b'}', b'}', ..] => '}',
        [b'\\', b'n', ..] => '\n',
        [b'\\', b't', ..] => '\t',
        [b'\\', b'r', ..] => '\r',
        [b'\\', b'\\', ..] => '\\',
        [b'\\', b'"', ..] => '"',
        [b'\\', b'u', ..] => return read_code_point(rest),
        [b'\\', ..] => return Err(unknown_escape(rest)),
        _ => {
            return Err(Diagnostic::error("this `}` closes no hole")
                .at(&rest.part(0..1))
                .hint("for a brace in a template, write `}}`"));
        }
    };
    Ok((character, 2))
}

fn read_code_point(rest: &Span) -> Built<(char, usize)> {
    let digits = rest.text().strip_prefix("\\u{").and_then(|after| after.split_once('}'));
    let digits = digits.map(|(digits, _)| digits).filter(|digits| !digits.starts_with('+'));
    let length = digits.map_or(2, |digits| digits.len() + 4);
    let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    code.and_then(char::from_u32).map(|character| (character, length)).ok_or_else(|| {
        Diagnostic::error("this escape names no character")
            .at(&rest.part(0..length))
            .hint("put the character's hexadecimal code in braces, as in `\\u{2588}`")
    })
}

fn unknown_escape(rest: &Span) -> Diagnostic {
    let escape = rest.part(0..rest.text().chars().take(2).map(char::len_utf8).sum());
    Diagnostic::error(format!("`{}` is not an escape", escape.text())).at(&escape).hint(
        "the escapes are \\n \\t \\r \\\\ \\\" and \\u{…}; \
         a raw text such as r\"\\d+\" keeps its backslashes",
    )
}

/// Removes the first line break, the last blank line and the common indentation from the texts
/// around the holes of one triple-quoted literal.
fn dedent(texts: &mut [String]) {
    let last = texts.len() - 1;
    if let Some(end) = texts[last].trim_end_matches(BLANKS).strip_suffix('\n').map(str::len) {
        texts[last].truncate(end);
    }
    // With a break before it, the first line is like any other.
    let first = texts[0].trim_start_matches(BLANKS).strip_prefix('\n').unwrap_or(&texts[0]);
    texts[0] = format!("\n{first}");

    let mut common = usize::MAX;
    for (index, text) in texts.iter().enumerate() {
        let mut lines = text.split('\n').skip(1).peekable();
        while let Some(line) = lines.next() {
            let ends_in_hole = index < last && lines.peek().is_none();
            if ends_in_hole || indentation(line) < line.len() {
                common = common.min(indentation(line));
            }
        }
    }
    for text in texts.iter_mut() {
        let mut lines = text.split('\n');
        let mut dedented = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            dedented.push('\n');
            dedented.push_str(&line[common.min(indentation(line))..]);
        }
        *text = dedented;
    }
    texts[0].remove(0);
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(BLANKS).len()
}

fn hole_kind(kind: &Span) -> Built<HoleKind> {
    let name = kind.text().trim_matches(BLANKS);
    HoleKind::NAMED.iter().find(|named| named.0 == name).map(|named| named.1).ok_or_else(|| {
        let [others @ .., last] = HoleKind::NAMED.map(|named| named.0);
        let others = others.join(", ");
        Diagnostic::error(format!("`{}` is not a kind of hole", quote(name))).at(kind).hint(format!(
            "the kinds are {others} and {last}; a hole with no kind takes any text within a line"
        ))
    })
}

fn kind_in_expression(kind: &Span, value: &Span) -> Diagnostic {
    let value = quote(value.text());
    if let Ok(known) = hole_kind(kind) {
        let format = match known {
            HoleKind::Hex => ":x",
            HoleKind::Bin => ":b",
            _ => "",
        };
        return Diagnostic::error("a hole has a kind only in a pattern").at(kind).hint(format!(
            "to build text, write `{{{value}{format}}}`; to take text apart, write `let f\"…\" = line`"
        ));
    }
    format_in_hole(kind, value)
}
