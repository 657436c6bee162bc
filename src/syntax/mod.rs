//! From the text of a script to its syntax tree, with syntax errors in plain words.

pub mod ast;
mod build;
pub mod format;
mod grammar;
mod mistakes;
mod precedence;
mod recovery;
mod sameness;
#[cfg(test)]
mod tests;
pub mod tokens;

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Source};
use ast::{Expr, Script};
use build::Builder;
pub use grammar::{Pair, Rule};
pub use mistakes::quote;
pub use precedence::level;
pub use recovery::parse_past_errors;

#[derive(Debug)]
pub struct Parsed {
    pub script: Script,
    pub warnings: Vec<Diagnostic>,
}

pub fn parse(source: &Rc<Source>) -> Result<Parsed, Diagnostic> {
    let mut builder = Builder::new(source);
    let script = builder.read(Rule::script, 0..source.text.len(), Builder::script)?;
    let mut warnings = builder.into_warnings();
    warnings.extend(mistakes::maze_as_script(source));
    Ok(Parsed { script, warnings })
}

/// The syntax tree, and the grammar's own tree that it was built from.
pub fn parse_with_tree(source: &Rc<Source>) -> Result<(Script, Pair<'_>), Diagnostic> {
    Builder::new(source).read(Rule::script, 0..source.text.len(), |builder, tree| {
        Ok((builder.script(tree.clone())?, tree))
    })
}

/// Reads a source that holds one expression and nothing else.
pub fn parse_expression(source: &Rc<Source>) -> Result<Expr, Diagnostic> {
    Builder::new(source).read(Rule::lone_expression, 0..source.text.len(), Builder::inner_expr)
}

/// Whether `text` is right so far, but its last statement needs another line.
pub fn is_unfinished(text: &str) -> bool {
    let text = format!("{text}\n");
    grammar::read(Rule::script, &text).is_err_and(|fault| fault.at == text.len())
}
