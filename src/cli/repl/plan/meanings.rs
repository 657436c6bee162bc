//! Which declaration a name stood for at each time. A time is a count of the journal's statements.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::cli::repl::journal::{Kind, Statement};
use crate::resolve::{Act, LAST_VALUES};

/// One appearance of a statement in the script.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub index: usize,
    /// For a function, every declaration that it can reach.
    reach: BTreeSet<usize>,
}

/// When a value that has a function inside takes the meanings of its names. Only a run can tell
/// which of them it looks up as it is made, and which as it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holders {
    WhenMade,
    WhenUsed,
}

pub struct Meanings<'a> {
    pub statements: &'a [Statement],
    /// The statements that declare each name, oldest first.
    declarations: FxHashMap<&'a str, Vec<usize>>,
    holders: Holders,
}

impl<'a> Meanings<'a> {
    pub fn new(statements: &'a [Statement], holders: Holders) -> Meanings<'a> {
        let mut declarations = FxHashMap::<&str, Vec<usize>>::default();
        for (index, statement) in statements.iter().enumerate() {
            statement.declares().for_each(|name| declarations.entry(name).or_default().push(index));
        }
        for indices in declarations.values_mut() {
            indices.sort_by_key(|&index| there_from(statements, index));
        }
        Meanings { statements, declarations, holders }
    }

    pub fn now(&self) -> usize {
        self.statements.len()
    }

    /// The declaration that `name` stands for just before the statement at `time` runs.
    pub fn of(&self, name: &str, time: usize) -> Option<usize> {
        let own = self.declarations.get(name);
        let is_there = |&&index: &&usize| there_from(self.statements, index) <= time;
        if let Some(back) = LAST_VALUES.iter().position(|&it| it == name)
            && (back == 0 || own.is_none())
        {
            return self.declarations.get("_")?.iter().filter(is_there).nth_back(back).copied();
        }
        let yet_to_come = own?.first().filter(|_| name != "input");
        own?.iter().rfind(is_there).or(yet_to_come).copied()
    }

    /// The declarations that a statement names itself.
    pub fn used_by(&self, index: usize, time: usize) -> impl Iterator<Item = (usize, Act)> {
        let uses = self.statements[index].uses();
        uses.filter_map(move |(name, act)| Some((self.of(name, time)?, act)))
    }

    /// Whether a declaration's names mean what they do when it is used, as a function's do.
    pub fn is_late(&self, index: usize) -> bool {
        let statement = &self.statements[index];
        let is_holder = statement.holds_function && !statement.holds_var;
        statement.is_function()
            || self.holders == Holders::WhenUsed && statement.kind == Kind::Let && is_holder
    }

    /// The declarations that a statement reaches at `time`, and whether it may change each.
    /// `enters` says which of them to look into.
    fn search(
        &self,
        index: usize,
        time: usize,
        enters: impl Fn(usize) -> bool,
    ) -> BTreeMap<usize, bool> {
        let (mut found, mut pending) = (BTreeMap::new(), vec![index]);
        while let Some(user) = pending.pop() {
            for (used, act) in self.used_by(user, time) {
                if enters(used) && !found.contains_key(&used) {
                    pending.push(used);
                }
                *found.entry(used).or_default() |=
                    act == Act::Changes || self.statements[used].holds_var;
            }
        }
        found
    }

    /// The declarations that must be in the script for a statement to run at `time`.
    pub fn reach(&self, index: usize, time: usize) -> BTreeSet<usize> {
        self.search(index, time, |used| self.is_late(used)).into_keys().collect()
    }

    /// The declarations whose values a statement may read at `time`, and whether it may change each.
    pub fn touched(&self, index: usize, time: usize) -> BTreeMap<usize, bool> {
        self.search(index, time, |used| self.is_late(used) || self.statements[used].holds_function)
    }

    /// The declarations whose values are different after a statement has run.
    pub fn changed_by(&self, index: usize) -> Vec<usize> {
        if self.is_late(index) || self.statements[index].runs_apart() {
            return Vec::new();
        }
        self.touched(index, index).into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    /// Whether a statement may print or check something, by itself or by a function.
    pub fn has_effect(&self, index: usize) -> bool {
        let called = self.reach(index, index).into_iter().filter(|&used| self.is_late(used));
        called.chain([index]).any(|it| self.statements[it].has_effect())
    }

    pub fn version(&self, index: usize, time: usize) -> Version {
        let reach = if self.is_late(index) { self.reach(index, time) } else { BTreeSet::new() };
        Version { index, reach }
    }

    /// The names whose values came from something that the entry at `start` has declared again.
    pub fn left_behind(&self, start: usize) -> Vec<&'a str> {
        let declared = self.statements[start..].iter().flat_map(Statement::declares);
        let older = |name| self.declarations.get(name)?.iter().rfind(|&&it| it < start);
        let replaced: BTreeSet<usize> =
            declared.filter(|&it| it != "_").filter_map(older).copied().collect();
        let mut stale = replaced.clone();
        for index in replaced.first().map_or(start, |&it| self.statements[it].entry_start)..start {
            if !self.is_late(index) && !self.reach(index, index).is_disjoint(&stale) {
                stale.extend(self.changed_by(index).into_iter().chain([index]));
            }
        }
        let current = |&index: &usize| {
            let names = self.statements[index].declares();
            names.filter(move |&name| name != "_" && self.of(name, self.now()) == Some(index))
        };
        stale.difference(&replaced).flat_map(current).collect()
    }

    /// The statements that follow one in its own entry.
    pub fn rest_of_entry(&self, index: usize) -> impl Iterator<Item = usize> {
        (index + 1..self.now()).take_while(move |&it| self.statements[it].entry_start <= index)
    }
}

/// A `fn` is there from the start of its entry.
fn there_from(statements: &[Statement], index: usize) -> usize {
    let statement = &statements[index];
    if statement.kind == Kind::Fn { statement.entry_start } else { index + 1 }
}
