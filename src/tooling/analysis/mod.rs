//! What an editor asks about a script that may be half typed. Places are byte offsets.

mod descriptions;
mod names;
mod outline;
mod problems;
mod rename;
mod scope;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::lower::lower;
use crate::resolve::{Declaration, Loader, Resolver};
use crate::runtime::stack::deeper;
use crate::syntax::ast::{ItemKind, Script};
use crate::syntax::parse_past_errors;
pub use descriptions::{Description, Signature};
pub use outline::{Kind, Symbol};
pub use problems::Problem;
pub use rename::{Edit, rename};

/// A script as far as the interpreter's parser and resolver understand it.
pub struct Analysis {
    pub source: Rc<Source>,
    script: Script,
    /// The lines that were left out for their syntax errors.
    skipped: Vec<Range<usize>>,
    of_syntax: Vec<Diagnostic>,
    of_names: Vec<Diagnostic>,
    declarations: Vec<Declaration>,
    /// Each with the index of its declaration. One place may be listed more than once.
    uses: Vec<(Span, usize)>,
    /// The name of the file that each of the script's own `use`s brings in, by its path.
    used_files: Vec<(String, String)>,
}

impl Analysis {
    /// `load` finds the files that the script uses.
    pub fn new(source: &Rc<Source>, load: &mut Loader) -> Analysis {
        let mut used_files = Vec::new();
        let mut load = |path: &str, from: &Rc<Source>| {
            let used = load(path, from)?;
            if from.name == source.name {
                used_files.push((path.to_owned(), used.name.clone()));
            }
            Ok(used)
        };
        let read = deeper(|| parse_past_errors(source));
        let mut resolver = Resolver::new(false);
        resolver.records_names = true;
        let mut unit = deeper(|| resolver.script(source, &read.script, &mut load));
        let declarations = std::mem::take(&mut unit.declarations);
        let uses =
            unit.mentions.drain(..).filter_map(|it| Some((it.span, it.declaration?))).collect();
        let checked = deeper(|| lower(&mut resolver.tables, unit));
        let of_names = checked.map_or_else(|errors| errors, |unit| unit.diagnostics);
        Analysis {
            source: Rc::clone(source),
            script: read.script,
            skipped: read.skipped,
            of_syntax: read.diagnostics,
            of_names,
            declarations,
            uses,
            used_files,
        }
    }

    pub fn uses(&self, file: &str) -> bool {
        self.used_files.iter().any(|(_, name)| name == file)
    }

    /// Whether a change to another file can change this analysis.
    pub fn uses_files(&self) -> bool {
        self.script.items.iter().any(|item| matches!(item.kind, ItemKind::Use { .. }))
    }

    fn text(&self) -> &str {
        &self.source.text
    }
}
