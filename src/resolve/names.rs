//! Scopes, and finding what a name stands for.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Act, Pass, foreign_names};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{FnId, INPUT, VarId};
use crate::library;
use crate::syntax::ast::Name;

/// Suggestions are slow to find, and nobody reads past this many.
pub const MOST_UNKNOWN_NAMES: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Variable {
        var: VarId,
        mutable: bool,
    },
    Function(FnId),
    /// A `fn` of the REPL, held in a global so that it can be replaced.
    Replaceable(VarId),
}

impl Binding {
    pub fn fixed(var: VarId) -> Binding {
        Binding::Variable { var, mutable: false }
    }

    pub fn var(self) -> Option<VarId> {
        match self {
            Binding::Variable { var, .. } | Binding::Replaceable(var) => Some(var),
            Binding::Function(_) => None,
        }
    }
}

/// Which top-level names code can see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Earlier,
    /// A lambda also sees later ones, where nothing else has the name.
    EarlierFirst,
    All,
}

/// The top-level names of one file.
#[derive(Clone, Default)]
pub struct Namespace {
    /// Its functions, and its variables declared so far.
    pub own: FxHashMap<Rc<str>, Binding>,
    /// Its variables that are yet to be declared.
    pub later: FxHashMap<Rc<str>, (Binding, Span)>,
    /// Each with the file that gives it.
    pub imported: FxHashMap<Rc<str>, Vec<(Binding, String)>>,
}

impl Namespace {
    pub fn variables(&self) -> impl Iterator<Item = (&str, VarId)> {
        let imported = self.imported.iter().filter(|(name, _)| !self.own.contains_key(*name));
        let imported = imported.filter_map(|(name, givers)| Some((name, &givers.first()?.0)));
        self.own
            .iter()
            .chain(imported)
            .filter_map(|(name, binding)| Some((&**name, binding.var()?)))
    }
}

/// The local names in sight.
#[derive(Default)]
pub struct Scopes {
    /// Innermost last.
    bindings: FxHashMap<Rc<str>, Vec<Binding>>,
    declared: Vec<Rc<str>>,
}

impl Scopes {
    fn declare(&mut self, name: &str, binding: Binding) {
        let name: Rc<str> = name.into();
        self.bindings.entry(Rc::clone(&name)).or_default().push(binding);
        self.declared.push(name);
    }

    fn truncate(&mut self, len: usize) {
        for name in self.declared.drain(len..) {
            self.bindings.get_mut(&name).and_then(Vec::pop);
        }
    }
}

pub enum Meaning {
    Script(Binding),
    Library(&'static str),
}

/// How a name is being used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    Value,
    Call,
    /// After a dot, where only a `fn` or the library counts.
    Method,
}

impl Pass<'_> {
    /// Runs `work` in a scope of its own.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.declared.len();
        let result = work(self);
        self.scopes.truncate(outer);
        self.record(|it| it.close(outer));
        result
    }

    /// Brings a name into sight until the end of the current scope.
    pub(super) fn declare_local(&mut self, name: &Name, binding: Binding) {
        self.scopes.declare(name.text(), binding);
        self.record(|it| it.declare_local(name, binding));
    }

    /// A local that no name stands for.
    pub(super) fn temporary(&mut self) -> VarId {
        let owner = self.context.function;
        self.tables().new_variable("", Some(owner), false)
    }

    /// What the script itself has declared under this name.
    pub(super) fn declared(&self, name: &str, lookup: Lookup) -> Option<Binding> {
        let fits = |binding: &Binding| {
            lookup != Lookup::Method || !matches!(binding, Binding::Variable { .. })
        };
        let locals = self.scopes.bindings.get(name).into_iter().flatten().rev();
        let later =
            self.file.later.get(name).filter(|_| self.context.visibility == Visibility::All);
        locals
            .chain(later.map(|(binding, _)| binding))
            .chain(self.file.own.get(name))
            .copied()
            .find(fits)
    }

    /// Reports a name that stands for nothing.
    pub(super) fn lookup(&mut self, name: &Name, lookup: Lookup) -> Option<Meaning> {
        let meaning = self.meaning(name, lookup).or_else(|| self.unknown(name, lookup));
        if let Some(Meaning::Script(binding)) = meaning
            && let Some(var) = binding.var()
        {
            self.tables()[var].used = true;
            self.unit.uses_input |= var == INPUT;
            return Some(Meaning::Script(self.as_seen_here(binding, &name.0)));
        }
        meaning
    }

    pub(super) fn meaning(&mut self, name: &Name, lookup: Lookup) -> Option<Meaning> {
        self.find(name, lookup).inspect(|meaning| self.note_meaning(name, lookup, meaning))
    }

    fn find(&mut self, name: &Name, lookup: Lookup) -> Option<Meaning> {
        let text = name.text();
        if let Some(binding) = self.declared(text, lookup).or_else(|| self.imported(name, lookup)) {
            return Some(Meaning::Script(binding));
        }
        if text == "input" && lookup != Lookup::Method {
            return Some(Meaning::Script(Binding::fixed(INPUT)));
        }
        if let Some(builtin) = library::overloads(text).next() {
            return Some(Meaning::Library(builtin.name));
        }
        let sees_later =
            self.context.visibility == Visibility::EarlierFirst && lookup != Lookup::Method;
        self.file
            .later
            .get(text)
            .filter(|_| sees_later)
            .map(|(binding, _)| Meaning::Script(*binding))
    }

    fn imported(&mut self, name: &Name, lookup: Lookup) -> Option<Binding> {
        let givers = self.file.imported.get(name.text())?;
        let binding = givers[0].0;
        if lookup == Lookup::Method && matches!(binding, Binding::Variable { .. }) {
            return None;
        }
        if let [(_, first), (_, second), ..] = &givers[..]
            && !self.reported.iter().any(|seen| seen == name.text())
        {
            self.reported.push(name.text().into());
            let message = format!("both {first} and {second} give the name `{}`", name.text());
            self.report(Diagnostic::error(message).at(&name.0).hint("rename it in one of them"));
        }
        Some(binding)
    }

    fn unknown(&mut self, name: &Name, lookup: Lookup) -> Option<Meaning> {
        let text = name.text();
        if self.reported.len() >= MOST_UNKNOWN_NAMES
            || self.reported.iter().any(|seen| seen == text)
        {
            return None;
        }
        let is_variable = self.declared(text, Lookup::Value).is_some();
        let follows_slashes =
            name.0.source.text[..name.0.range().start].trim_end_matches(' ').ends_with("//");
        let habit = foreign_names::for_name(text, lookup);
        if self.resolver.interactive
            && self.context.visibility == Visibility::All
            && !is_variable
            && habit.is_none()
        {
            return Some(Meaning::Script(self.promised(name)));
        }
        self.reported.push(text.into());
        let error = if is_variable {
            Diagnostic::error(format!("`{text}` is not a `fn`, so it cannot be called after a dot"))
                .at(&name.0)
                .hint(format!("a function held in a `let` or a parameter is called as `{text}(…)`"))
        } else if let Some((_, declared)) = self.file.later.get(text) {
            Diagnostic::error(format!("`{text}` is used before it has a value"))
                .label(&name.0, "used here")
                .label(declared, "declared here")
        } else {
            let what = if lookup == Lookup::Value { "name" } else { "function" };
            let error = Diagnostic::error(format!("unknown {what} `{text}`")).at(&name.0);
            let comment =
                || follows_slashes.then(|| "`//` divides; a comment starts with `#`".into());
            match habit.map(String::from).or_else(|| self.suggestion(text, lookup)).or_else(comment)
            {
                Some(hint) => error.hint(hint),
                None => error,
            }
        };
        if lookup == Lookup::Method {
            self.unknown_methods.push((name.0.clone(), self.diagnostics.len()));
        }
        self.report(error);
        None
    }

    /// In the REPL, a `fn` may use a name that a later entry will declare.
    fn promised(&mut self, name: &Name) -> Binding {
        let text = name.text();
        let hint = self.suggestion(text, Lookup::Value);
        let hint = hint.unwrap_or_else(|| "declare it before calling this function".into());
        self.report(
            Diagnostic::warning(format!("`{text}` is not declared yet")).at(&name.0).hint(hint),
        );
        self.note(name, Act::Reads);
        let binding = Binding::Replaceable(self.tables().new_variable(text, None, false));
        self.file.own.insert(text.into(), binding);
        binding
    }

    fn suggestion(&self, name: &str, lookup: Lookup) -> Option<String> {
        let scripts =
            self.scopes.declared.iter().chain(self.file.own.keys()).chain(self.file.later.keys());
        let scripts = scripts
            .filter(|name| lookup != Lookup::Method || self.declared(name, lookup).is_some());
        let mut known: Vec<&str> =
            scripts.chain(self.file.imported.keys()).map(|name| &**name).collect();
        known.sort_unstable();
        known.extend(library::all().map(|builtin| builtin.name).chain(["input"]));
        Some(format!("did you mean `{}`?", nearest(name, known)?))
    }
}

/// The first of the names that are fewest slips away, if any is near enough.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = (name.chars().count() / 3).min(3);
    let lower = name.to_lowercase();
    let comparable =
        known.into_iter().filter(|other| name.len() < 100 && other.len().abs_diff(name.len()) <= 8);
    let distances =
        comparable.map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other));
    distances
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, other)| other)
}
