//! A value with its calls, indices and fields. A long chain breaks before its dots.

use prettyless::DocAllocator;

use super::{Doc, INDENT, Layout, Piece};
use crate::syntax::{Pair, Rule};

/// A method call, with the indices and fields that follow it.
struct Link<'a> {
    comments: Option<Doc<'a>>,
    piece: Piece<'a>,
}

impl<'a> Layout<'a> {
    pub(super) fn chain(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let (head, mut rest) = self.up_to_link(parts);
        if rest.is_empty() {
            return head.doc;
        }
        let mut links = Vec::new();
        while !rest.is_empty() {
            self.skip();
            let comments = (!self.comments.is_empty()).then(|| self.or_comments(self.arena.nil()));
            let piece;
            (piece, rest) = self.up_to_link(rest);
            links.push(Link { comments, piece });
        }
        head.doc + self.links(&links)
    }

    /// Lays out the first part and those that stay with it, and gives the rest.
    fn up_to_link<'p, 's>(&mut self, parts: &'p [Pair<'s>]) -> (Piece<'a>, &'p [Pair<'s>]) {
        let mut taken = 0;
        let piece = self.piece(|layout| {
            let mut doc = layout.arena.nil();
            while taken < parts.len() && (taken == 0 || !layout.starts_link(&parts[taken..])) {
                doc += layout.node(parts[taken].clone());
                taken += 1;
            }
            doc
        });
        (piece, &parts[taken..])
    }

    fn starts_link(&mut self, parts: &[Pair<'_>]) -> bool {
        self.skip();
        let is_called = parts.get(1).is_some_and(|next| next.as_rule() == Rule::arguments);
        matches!(parts[0].as_rule(), Rule::field | Rule::optional_field)
            && (is_called || !self.comments.is_empty())
    }

    fn links(&self, links: &[Link<'a>]) -> Doc<'a> {
        let doc = |link: &Link<'a>| link.piece.doc.clone();
        let has_comments = links.iter().any(|link| link.comments.is_some());
        if links.len() == 1 && !has_comments {
            return doc(&links[0]);
        }
        let below =
            |link: &Link<'a>| link.comments.clone().unwrap_or(self.arena.line_()) + doc(link);
        let broken = self.arena.concat(links.iter().map(below)).nest(INDENT).group();
        // `xs.sorted().map(x => {` may go on as one line, with one more call after its block.
        let tall = links.iter().position(|link| link.piece.is_tall);
        let (before, from_tall) = links.split_at(tall.unwrap_or(links.len()));
        match from_tall {
            [_] | [_, Link { piece: Piece { is_tall: false, .. }, .. }] if !has_comments => {
                let before = self.arena.concat(before.iter().map(doc)).flatten();
                (before + self.arena.concat(from_tall.iter().map(doc))).partial_union(broken)
            }
            _ => broken,
        }
    }
}
