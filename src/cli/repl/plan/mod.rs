//! Which statements of the journal a saved script has.
//!
//! In the REPL a name may be declared many times, and a function sees whichever declaration is
//! newest when it is called. A script has one declaration a name. So it has all that was loaded
//! or declared and has not been replaced, and whatever that rests on. A function appears once for
//! each set of declarations that it was called with.

mod meanings;
mod order;
mod spelling;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::journal::{Journal, Kind, Statement};
pub use meanings::{Holders, Meanings, Version};
pub use spelling::Spelling;

pub struct Plan<'a> {
    pub statements: &'a [Statement],
    meanings: Meanings<'a>,
    /// Each with a time at which its names have the right meaning.
    pub kept: BTreeMap<Version, usize>,
    /// The statements that change each declaration's value, in order.
    changers: FxHashMap<usize, Vec<usize>>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only what the names and the parts need.
    Names,
    /// A script that gives its parts' answers.
    Answers,
    /// A script with no parts, which prints the values that the REPL showed.
    Values,
}

impl<'a> Plan<'a> {
    /// `refused` are the statements that a script cannot have.
    pub fn new(journal: &'a Journal, holders: Holders, refused: &FxHashSet<usize>) -> Plan<'a> {
        let is_part = |it: &Statement| matches!(it.kind, Kind::Part(_)) && !it.is_outdated;
        let has_parts = journal.statements.iter().any(is_part);
        let purpose = if has_parts { Purpose::Answers } else { Purpose::Values };
        Plan::empty(journal, holders, purpose).filled(refused)
    }

    pub fn for_names(journal: &'a Journal) -> Plan<'a> {
        Plan::empty(journal, Holders::WhenMade, Purpose::Names).filled(&FxHashSet::default())
    }

    fn empty(journal: &'a Journal, holders: Holders, purpose: Purpose) -> Plan<'a> {
        let statements = &journal.statements[..];
        let meanings = Meanings::new(statements, holders);
        let mut changers = FxHashMap::<usize, Vec<usize>>::default();
        for index in 0..statements.len() {
            for changed in meanings.changed_by(index) {
                changers.entry(changed).or_default().push(index);
            }
        }
        Plan { statements, meanings, kept: BTreeMap::new(), changers, purpose }
    }

    fn filled(mut self, refused: &FxHashSet<usize>) -> Plan<'a> {
        let wanted = (0..self.meanings.now()).filter(|&index| self.is_wanted(index));
        let mut pending: Vec<_> = wanted.map(|index| (index, self.time_of(index))).collect();
        while let Some((index, time)) = pending.pop() {
            let version = self.meanings.version(index, time);
            if refused.contains(&index) || self.kept.contains_key(&version) {
                continue;
            }
            self.kept.insert(version, time);
            for (used, _) in self.meanings.used_by(index, time) {
                pending.push((used, if self.meanings.is_late(used) { time } else { used }));
            }
            pending.extend(self.changers.get(&index).into_iter().flatten().map(|&it| (it, it)));
        }
        self
    }

    /// The newest statement that has replaced this one, if any has.
    pub fn heir(&self, index: usize) -> Option<usize> {
        let old = &self.statements[index];
        let is_repeat = |new: &Statement| {
            new.entry_start > index
                && new.kind == old.kind
                && (old.kind != Kind::Example(None) || new.span.text() == old.span.text())
        };
        if let Kind::Part(_) | Kind::Show(_) | Kind::Example(_) | Kind::Use(_) = old.kind {
            return self.statements.iter().rposition(is_repeat);
        }
        let names = old.declares().filter(|&name| name != "_");
        let newest: Vec<_> =
            names.filter_map(|it| self.meanings.of(it, self.meanings.now())).collect();
        newest.first().copied().filter(|_| !newest.contains(&index))
    }

    /// Whether a statement is wanted for its own sake.
    pub fn is_wanted(&self, index: usize) -> bool {
        let statement = &self.statements[index];
        match statement.kind {
            Kind::Use(_) => self.purpose == Purpose::Names || self.heir(index).is_none(),
            Kind::Rerun => false,
            _ if statement.is_outdated => false,
            Kind::Fn | Kind::Lambda | Kind::Let | Kind::Param | Kind::Part(_) => {
                self.heir(index).is_none()
                    && (statement.entry.is_loaded
                        || statement.runs_apart()
                        || statement.declares().next().is_some())
            }
            _ if self.purpose == Purpose::Names => false,
            Kind::Show(_) | Kind::Example(_) | Kind::Comment | Kind::Result => {
                self.heir(index).is_none()
            }
            Kind::Shown => self.purpose == Purpose::Values,
            // One that changes a `var` stays for as long as that does.
            Kind::Expression | Kind::Action => {
                self.meanings.has_effect(index)
                    || statement.entry.is_loaded && self.meanings.changed_by(index).is_empty()
            }
        }
    }

    /// When a statement that is wanted for its own sake takes the meanings of its names.
    fn time_of(&self, index: usize) -> usize {
        let statement = &self.statements[index];
        if self.meanings.is_late(index) {
            self.meanings.now()
        } else if statement.runs_apart() && !self.is_declared_anew_below(index) {
            statement.ran_at.unwrap_or(self.meanings.now())
        } else {
            index
        }
    }

    /// Whether a name that a statement uses, such as `input`, is declared later in its own entry.
    fn is_declared_anew_below(&self, index: usize) -> bool {
        let below = self.meanings.rest_of_entry(index).map(|it| &self.statements[it]);
        let mut declared = below.filter(|it| !it.is_function()).flat_map(Statement::declares);
        declared.any(|new| new != "_" && self.statements[index].uses().any(|it| it.0 == new))
    }

    /// Whether a declaration's value is changed later in this statement's own entry. A part sees
    /// such a value as it is at the part's place, whenever it runs.
    fn is_changed_below(&self, index: usize, declaration: usize) -> bool {
        let changers = self.changers.get(&declaration).map_or(&[][..], Vec::as_slice);
        let next = changers.get(changers.partition_point(|&it| it <= index));
        next.is_some_and(|&it| self.statements[it].entry_start <= index)
    }

    /// Whether it is a part or a picture that needs a value which no name has any more.
    fn is_early(&self, index: usize, time: usize) -> bool {
        let touched = || self.meanings.touched(index, time).into_keys();
        self.statements[index].runs_apart()
            && (self.is_declared_anew_below(index)
                || touched().any(|it| self.is_changed_below(index, it)))
    }

    pub fn has_early_part(&self) -> bool {
        let is_part = |index: usize| matches!(self.statements[index].kind, Kind::Part(_));
        self.kept.iter().any(|(it, &time)| is_part(it.index) && self.is_early(it.index, time))
    }

    pub fn kept_statements(&self) -> impl Iterator<Item = &'a Statement> {
        self.kept.keys().map(|version| &self.statements[version.index])
    }
}
