//! Where an entry of the REPL names something of the top level, so that entries can be saved as
//! one script.

use super::Pass;
use super::names::{Lookup, Meaning};
use crate::diagnostic::Span;
use crate::ir::VarId;
use crate::syntax::ast::Name;

#[derive(Clone)]
pub struct Mention {
    pub span: Span,
    pub act: Act,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Declares,
    Reads,
    Changes,
    /// It names something of the library or of a used file.
    Borrows {
        after_dot: bool,
    },
}

impl Pass<'_> {
    pub(super) fn note(&mut self, Name(span): &Name, act: Act) {
        if self.resolver.interactive {
            self.unit.mentions.push(Mention { span: span.clone(), act });
        }
    }

    pub(super) fn note_if_global(&mut self, name: &Name, var: VarId, act: Act) {
        if self.tables()[var].is_global() {
            self.note(name, act);
        }
    }

    pub(super) fn note_meaning(&mut self, name: &Name, lookup: Lookup, meaning: &Meaning) {
        if let Meaning::Script(binding) = *meaning {
            self.survey(|it| it.mention(name, binding));
        }
        if !self.resolver.interactive {
            return;
        }
        let text = name.text();
        let later = self.file.later.get(text).map(|(binding, _)| *binding);
        match meaning {
            Meaning::Script(binding)
                if [self.declared(text, lookup), later].contains(&Some(*binding)) =>
            {
                if let Some(var) = binding.var() {
                    self.note_if_global(name, var, Act::Reads);
                }
            }
            _ => self.note(name, Act::Borrows { after_dot: lookup == Lookup::Method }),
        }
    }
}
