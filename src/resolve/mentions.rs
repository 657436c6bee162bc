//! Where names are declared and mentioned. An editor finds its way by that, and the REPL saves its
//! entries as one script. A run records nothing.

use rustc_hash::FxHashMap;

use super::Pass;
use super::names::{Binding, Lookup, Meaning};
use crate::diagnostic::Span;
use crate::ir::{FnId, VarId};
use crate::syntax::ast::Name;

#[derive(Clone)]
pub struct Mention {
    pub span: Span,
    /// What it does with a top-level name, if it is one.
    pub act: Option<Act>,
    /// The index of the declaration that it refers to, if that is in this unit.
    pub declaration: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Declares,
    Reads,
    Changes,
    /// It names something of the library or of a used file.
    Imports {
        after_dot: bool,
    },
}

pub struct Declaration {
    pub name: Span,
    /// The stretch in which it is in sight. `None` at the top level.
    pub scope: Option<Span>,
    pub is_function: bool,
    /// An unknown's name is also a field of its solution.
    pub is_unknown: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Variable(VarId),
    Function(FnId),
    Parameter(FnId, String),
}

impl From<Binding> for Key {
    fn from(binding: Binding) -> Key {
        match binding {
            Binding::Variable { var, .. } | Binding::Replaceable(var) => Key::Variable(var),
            Binding::Function(function) => Key::Function(function),
        }
    }
}

#[derive(Default)]
pub struct Recorder {
    declarations: Vec<Declaration>,
    index: FxHashMap<Key, usize>,
    /// A named argument may come before its function's parameters are declared.
    mentions: Vec<(Span, Option<Act>, Option<Key>)>,
    /// The local declarations in sight, innermost last.
    open: Vec<usize>,
}

impl Recorder {
    pub fn declare_global(&mut self, name: &Name, binding: Binding) {
        let is_function = matches!(binding, Binding::Function(_));
        self.index.insert(binding.into(), self.declarations.len());
        let name = name.0.clone();
        self.declarations.push(Declaration { name, scope: None, is_function, is_unknown: false });
    }

    pub fn declare_local(&mut self, name: &Name, binding: Binding) {
        let index = self.declarations.len();
        self.declare_global(name, binding);
        self.declarations[index].scope = Some(name.0.clone());
        self.open.push(index);
    }

    /// Says that the name just declared is an unknown.
    pub fn mark_unknown(&mut self) {
        self.declarations.last_mut().into_iter().for_each(|last| last.is_unknown = true);
    }

    /// Says that the name just declared is a parameter, which an argument may name.
    pub fn mark_parameter(&mut self, function: FnId, name: &Name) {
        self.index
            .insert(Key::Parameter(function, name.text().into()), self.declarations.len() - 1);
    }

    pub fn mention(&mut self, name: &Name, act: Option<Act>, binding: Option<Binding>) {
        self.mentions.push((name.0.clone(), act, binding.map(Key::from)));
    }

    pub fn name_argument(&mut self, function: FnId, name: &Name) {
        let parameter = Key::Parameter(function, name.text().into());
        self.mentions.push((name.0.clone(), None, Some(parameter)));
    }

    /// Says that the names in sight are so at `code` too. The innermost passes this on as it ends.
    pub fn reach(&mut self, code: &Span) {
        let Some(&innermost) = self.open.last() else { return };
        if let Some(scope) = &mut self.declarations[innermost].scope {
            *scope = if code.range().start < scope.range().start {
                code.to(scope)
            } else {
                scope.to(code)
            };
        }
    }

    pub fn reach_end(&mut self, block: &Span) {
        self.reach(&block.part(block.range().len()..block.range().len()));
    }

    /// Ends the sight of all but the first `count` local names.
    pub fn close(&mut self, count: usize) {
        while self.open.len() > count {
            let ended = self.open.pop().and_then(|index| self.declarations[index].scope.clone());
            ended.iter().for_each(|scope| self.reach(scope));
        }
    }

    pub fn finish(mut self) -> (Vec<Declaration>, Vec<Mention>) {
        // In `f(by:)` one word is two mentions, of which the value comes first.
        self.mentions.sort_by_key(|(.., key)| matches!(key, Some(Key::Parameter(..))));
        let mentions = self.mentions.into_iter().map(|(span, act, key)| Mention {
            span,
            act,
            declaration: key.and_then(|key| self.index.get(&key).copied()),
        });
        (self.declarations, mentions.collect())
    }
}

impl Pass<'_> {
    pub(super) fn record(&mut self, note: impl FnOnce(&mut Recorder)) {
        if let Some(recorder) = &mut self.recorder {
            note(recorder);
        }
    }

    pub(super) fn note(&mut self, name: &Name, act: Act) {
        self.record(|it| it.mention(name, Some(act), None));
    }

    pub(super) fn note_meaning(&mut self, name: &Name, lookup: Lookup, meaning: &Meaning) {
        if self.recorder.is_none() {
            return;
        }
        let binding = if let Meaning::Script(binding) = *meaning { Some(binding) } else { None };
        let later = self.file.later.get(name.text()).map(|(binding, _)| *binding);
        let act = if binding.is_some()
            && [self.declared(name.text(), lookup), later].contains(&binding)
        {
            let var = binding.and_then(Binding::var);
            var.filter(|&var| self.tables()[var].is_global()).map(|_| Act::Reads)
        } else {
            Some(Act::Imports { after_dot: lookup == Lookup::Method })
        };
        self.record(|it| it.mention(name, act, binding));
    }
}
