//! Where each name is declared and used, noted only for an editor.

use rustc_hash::FxHashMap;

use super::Pass;
use super::names::Binding;
use crate::diagnostic::Span;
use crate::ir::{FnId, VarId};
use crate::syntax::ast::Name;

#[derive(Default)]
pub struct Survey {
    pub declarations: Vec<Declaration>,
    /// Each with the index of its declaration. One place may be listed more than once.
    pub uses: Vec<(Span, usize)>,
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
pub struct Surveyor {
    declarations: Vec<Declaration>,
    index: FxHashMap<Key, usize>,
    /// A named argument may come before its function's parameters are declared.
    uses: Vec<(Span, Key)>,
    /// The local declarations in sight, innermost last.
    open: Vec<usize>,
}

impl Surveyor {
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

    pub fn mention(&mut self, name: &Name, binding: Binding) {
        self.uses.push((name.0.clone(), binding.into()));
    }

    pub fn name_argument(&mut self, function: FnId, name: &Name) {
        self.uses.push((name.0.clone(), Key::Parameter(function, name.text().into())));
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

    pub fn finish(mut self) -> Survey {
        // In `f(by:)` one word is two uses, of which the value comes first.
        self.uses.sort_by_key(|(_, key)| matches!(key, Key::Parameter(..)));
        let found = |(name, key)| Some((name, *self.index.get(&key)?));
        let uses = self.uses.into_iter().filter_map(found).collect();
        Survey { declarations: self.declarations, uses }
    }
}

impl Pass<'_> {
    pub(super) fn survey(&mut self, note: impl FnOnce(&mut Surveyor)) {
        if let Some(surveyor) = &mut self.surveyor {
            note(surveyor);
        }
    }
}
