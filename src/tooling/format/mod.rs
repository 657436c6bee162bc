//! The one style of a script.
//!
//! The layout follows the grammar's own tree, which still has every word and bracket, and a cursor
//! picks up the comments between them. So a run pays nothing for comments.

mod brackets;
mod chains;
mod gaps;
mod operators;
mod phrases;
mod statements;
#[cfg(test)]
mod tests;
mod texts;

use std::rc::Rc;

use prettyless::{Arena, DocBuilder, IndentationPolicy, RenderOptions};

use crate::diagnostic::{Diagnostic, Source};
use crate::syntax::{Pair, parse_with_tree};
use gaps::Comment;

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

const WIDTH: usize = 100;
const INDENT: isize = 2;

/// A block that had to be opened stays open, which may let what is around it close up again. So
/// the layout is repeated until it settles, nearly always at once.
const MAX_PASSES: usize = 10;

/// The script in the one style, with `\n` for line ends. Its syntax error, if it has one.
pub fn format(source: &Rc<Source>) -> Result<String, Diagnostic> {
    let (script, tree) = parse_with_tree(source)?;
    let comments = texts::comments(&source.text, tree.clone());
    let mut text = lay_out(&source.text, tree);
    if text.trim_end() == source.text.trim_end() {
        return Ok(text);
    }
    for _ in 0..MAX_PASSES {
        let draft = Source::new(&source.name, text);
        let Ok((again, tree)) = parse_with_tree(&draft) else { break };
        if again != script || texts::comments(&draft.text, tree.clone()) != comments {
            break;
        }
        text = lay_out(&draft.text, tree);
        if text == draft.text {
            return Ok(text);
        }
    }
    Err(Diagnostic::error(format!(
        "{} cannot be formatted safely, so it is left as it is",
        source.name
    ))
    .hint("a line break in it decides its meaning; parentheses there make that plain"))
}

fn lay_out(text: &str, tree: Pair<'_>) -> String {
    let arena = Arena::new();
    let mut layout =
        Layout { arena: &arena, text, at: 0, comments: Vec::new(), breaks: 0, statement_start: 0 };
    let options = RenderOptions::new(WIDTH).with_indentation_policy(IndentationPolicy::Deferred);
    let mut out = String::with_capacity(text.len());
    // Only a forced break in flattened code fails, and the empty draft is then refused.
    if layout.script(tree).render_fmt_with(options, &mut out).is_err() {
        return String::new();
    }
    out.trim_start().to_owned()
}

struct Layout<'a> {
    arena: &'a Arena<'a>,
    text: &'a str,
    /// How far the text has been laid out.
    at: usize,
    /// Those that were passed, and wait for the next place where a line may end.
    comments: Vec<Comment<'a>>,
    /// How many line breaks have been forced so far.
    breaks: usize,
    statement_start: usize,
}

/// Some code, laid out.
#[derive(Clone)]
struct Piece<'a> {
    doc: Doc<'a>,
    /// Whether it takes several lines however much room there is.
    is_tall: bool,
}

impl<'a> Layout<'a> {
    fn piece(&mut self, build: impl FnOnce(&mut Self) -> Doc<'a>) -> Piece<'a> {
        let before = self.breaks;
        let doc = build(self).into_ref();
        Piece { doc, is_tall: self.breaks > before }
    }
}
