//! Which statements a saved script needs, and what each name in them is to be called.
//!
//! In the REPL a name may be declared many times, and a function sees whichever declaration is
//! newest when it is called. A script has one declaration a name. So each declaration that is
//! still needed gets a name of its own, and a function is copied for each set of declarations
//! that it was called with.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::journal::{Form, Journal, Statement};
use crate::resolve::Act;

/// One appearance of a statement in the script.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub index: usize,
    /// For a function, every declaration that it can reach.
    reach: BTreeSet<usize>,
}

pub struct Plan<'a> {
    pub statements: &'a [Statement],
    /// The statements that declare each name, oldest first.
    declarations: FxHashMap<&'a str, Vec<usize>>,
    /// Each with a time, as an index into the journal, at which its names have the right meaning.
    pub kept: BTreeMap<Version, usize>,
    new_names: BTreeMap<(Version, &'a str), String>,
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
    pub fn new(journal: &'a Journal, refused: &FxHashSet<usize>) -> Plan<'a> {
        let is_part = |it: &Statement| matches!(it.form, Form::Part(_)) && !it.is_outdated;
        let has_parts = journal.statements.iter().any(is_part);
        let purpose = if has_parts { Purpose::Answers } else { Purpose::Values };
        let mut plan = Plan::with_purpose(journal, purpose, refused);
        plan.name_versions();
        plan
    }

    pub fn for_names(journal: &'a Journal) -> Plan<'a> {
        Plan::with_purpose(journal, Purpose::Names, &FxHashSet::default())
    }

    fn with_purpose(
        journal: &'a Journal,
        purpose: Purpose,
        refused: &FxHashSet<usize>,
    ) -> Plan<'a> {
        let statements = &journal.statements[..];
        let mut declarations = FxHashMap::<&str, Vec<usize>>::default();
        for (index, statement) in statements.iter().enumerate() {
            statement.declares().for_each(|name| declarations.entry(name).or_default().push(index));
        }
        // A `fn` is there from the start of its entry.
        let order = |&index: &usize| match &statements[index] {
            Statement { form: Form::Fn, entry_start, .. } => (*entry_start, false),
            _ => (index, true),
        };
        for indices in declarations.values_mut() {
            indices.sort_by_key(order);
        }
        let (kept, new_names) = (BTreeMap::new(), BTreeMap::new());
        let mut plan = Plan { statements, declarations, kept, new_names, purpose };
        plan.choose(refused);
        plan
    }

    fn end(&self) -> usize {
        self.statements.len()
    }

    /// The declaration that `name` stands for just before the statement at `time` runs.
    fn meaning(&self, name: &str, time: usize) -> Option<usize> {
        let indices = self.declarations.get(name)?;
        let is_there = |&&index: &&usize| match &self.statements[index] {
            Statement { form: Form::Fn, entry_start, .. } => *entry_start <= time,
            _ => index < time,
        };
        let yet_to_come = indices.first().filter(|_| name != "input");
        indices.iter().rfind(is_there).or(yet_to_come).copied()
    }

    /// The declarations that a statement can reach at `time`, through any functions.
    fn reach(&self, index: usize, time: usize) -> BTreeSet<usize> {
        let (mut reach, mut pending) = (BTreeSet::new(), vec![index]);
        while let Some(user) = pending.pop() {
            for used in
                self.statements[user].uses().filter_map(|(name, _)| self.meaning(name, time))
            {
                if reach.insert(used) && self.statements[used].is_function() {
                    pending.push(used);
                }
            }
        }
        reach
    }

    fn version(&self, index: usize, time: usize) -> Version {
        let is_function = self.statements[index].is_function();
        Version {
            index,
            reach: if is_function { self.reach(index, time) } else { BTreeSet::new() },
        }
    }

    /// The declarations whose values running a statement may change.
    fn changed_by(&self, index: usize) -> BTreeSet<usize> {
        let (mut changed, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![index]);
        while let Some(user) = pending.pop() {
            for (name, act) in self.statements[user].uses() {
                let Some(used) = self.meaning(name, index) else { continue };
                let declaration = &self.statements[used];
                // A function inside a value may have a `var` of its own.
                if act == Act::Changes || declaration.holds_function {
                    changed.insert(used);
                }
                if (declaration.is_function() || declaration.holds_function) && seen.insert(used) {
                    pending.push(used);
                }
            }
        }
        changed
    }

    fn is_newest(&self, index: usize) -> bool {
        let is_it = |name| name != "_" && self.meaning(name, self.end()) == Some(index);
        self.statements[index].declares().any(is_it)
    }

    /// Whether a statement is wanted for its own sake.
    fn is_wanted(&self, index: usize) -> bool {
        let statement = &self.statements[index];
        let is_repeated = |later: &Statement| {
            later.form == statement.form
                && (statement.form != Form::Example(None)
                    || later.span.text() == statement.span.text())
        };
        let speaks = || {
            let reach = self.reach(index, index).into_iter().map(|used| &self.statements[used]);
            statement.speaks() || reach.filter(|used| used.is_function()).any(Statement::speaks)
        };
        match statement.form {
            Form::Fn | Form::Lambda | Form::Let | Form::Param => self.is_newest(index),
            Form::Use(_) => true,
            _ if statement.is_outdated => false,
            Form::Show(_) | Form::Example(_) | Form::Expression | Form::Action
                if self.purpose == Purpose::Names =>
            {
                false
            }
            Form::Part(_) | Form::Show(_) | Form::Example(_) => {
                !self.statements[index + 1..].iter().any(is_repeated)
            }
            Form::Shown => self.purpose == Purpose::Values,
            Form::Expression | Form::Action => speaks(),
        }
    }

    /// When a statement that is wanted for its own sake takes the meanings of its names.
    fn time_of(&self, index: usize) -> usize {
        let statement = &self.statements[index];
        let is_overtaken = || {
            let mut later = self.statements[index..].iter().filter(|it| it.entry_start > index);
            later.any(|it| !matches!(it.form, Form::Shown | Form::Part(_)))
        };
        match (&statement.form, &statement.answer) {
            (Form::Fn | Form::Lambda, _) => self.end(),
            (_, Some((_, ran_at))) => *ran_at,
            (Form::Part(_) | Form::Show(_), None) if is_overtaken() => self.end(),
            _ => index,
        }
    }

    fn choose(&mut self, refused: &FxHashSet<usize>) {
        let mut changers = FxHashMap::<usize, Vec<usize>>::default();
        for (index, statement) in self.statements.iter().enumerate() {
            if !statement.is_function() && !matches!(statement.form, Form::Part(_) | Form::Show(_))
            {
                self.changed_by(index)
                    .iter()
                    .for_each(|&to| changers.entry(to).or_default().push(index));
            }
        }
        let wanted = (0..self.end()).filter(|&index| self.is_wanted(index));
        let mut pending: Vec<(usize, usize)> =
            wanted.map(|index| (index, self.time_of(index))).collect();
        while let Some((index, time)) = pending.pop() {
            let version = self.version(index, time);
            if refused.contains(&index) || self.kept.contains_key(&version) {
                continue;
            }
            self.kept.insert(version, time);
            for used in
                self.statements[index].uses().filter_map(|(name, _)| self.meaning(name, time))
            {
                pending.push((used, if self.statements[used].is_function() { time } else { used }));
            }
            pending
                .extend(changers.remove(&index).into_iter().flatten().map(|index| (index, index)));
        }
    }

    /// Whether a declaration would hide something of the same name that the script still needs
    /// from outside: the library's `count`, say, or the real `input`.
    fn would_hide(&self, name: &str, index: usize) -> bool {
        let is_fn = self.statements[index].form == Form::Fn;
        self.kept.iter().any(|(version, &time)| {
            let user = &self.statements[version.index];
            let sees_it = is_fn
                || user.form == Form::Fn
                || (time > index && !user.is_function())
                || version.index > index;
            let is_hidden = |act: &Act| match act {
                Act::Borrows { after_dot } => is_fn || !after_dot,
                Act::Reads | Act::Changes => self.meaning(name, time).is_none(),
                Act::Declares => false,
            };
            sees_it && user.mentions.iter().any(|(it, act)| it.text() == name && is_hidden(act))
        })
    }

    fn name_versions(&mut self) {
        let is_taken = |name: &str| self.statements.iter().any(|it| it.span.text().contains(name));
        let mut new_names = BTreeMap::new();
        let mut counts = FxHashMap::<&str, usize>::default();
        for version in self.kept.keys() {
            for name in self.statements[version.index].declares() {
                let keeps_its_name = match self.meaning(name, self.end()) {
                    _ if name == "_" => !self.is_read(version.index),
                    Some(newest) => {
                        *version == self.version(newest, self.end())
                            && !self.would_hide(name, newest)
                    }
                    None => false,
                };
                if !keeps_its_name {
                    let stem = if name == "_" { "value" } else { name };
                    let count = counts.entry(stem).or_default();
                    let numbered = std::iter::repeat_with(|| {
                        *count += 1;
                        format!("{stem}_{count}")
                    });
                    let free = numbered.filter(|name| !is_taken(name)).take(1);
                    new_names.extend(free.map(|free| ((version.clone(), name), free)));
                }
            }
        }
        self.new_names = new_names;
    }

    /// Whether a kept statement uses the `_` of this one.
    fn is_read(&self, index: usize) -> bool {
        self.kept.iter().any(|(user, &time)| {
            self.statements[user.index].uses().any(|(name, _)| name == "_")
                && self.meaning("_", time) == Some(index)
        })
    }

    /// What a name that this version declares is to be called instead, if anything.
    pub fn declared_as(&self, version: &Version, name: &'a str) -> Option<&str> {
        self.new_names.get(&(version.clone(), name)).map(String::as_str)
    }

    /// What a name that is used at `time` is to be called instead, if anything.
    pub fn used_as(&self, name: &'a str, time: usize) -> Option<&str> {
        self.declared_as(&self.version(self.meaning(name, time)?, time), name)
    }

    /// What the script calls a name of the REPL as it is now.
    pub fn final_name(&self, name: &'a str) -> &str {
        self.used_as(name, self.end()).unwrap_or(name)
    }

    /// The names whose values hold functions that, in the script, cannot follow the later
    /// declarations of what they use.
    pub fn frozen(&self) -> Vec<&'a str> {
        let has_moved =
            |user: usize, time: usize| self.reach(user, time) != self.reach(user, self.end());
        let is_frozen = |&index: &usize| {
            let statement = &self.statements[index];
            // Without a lambda of its own, it can only hold what the functions it names make.
            let mut users = self.reach(index, index);
            users.retain(|&used| self.statements[used].is_function());
            users.extend(statement.span.text().contains("=>").then_some(index));
            statement.holds_function
                && self.is_newest(index)
                && users.iter().any(|&user| has_moved(user, index + 1))
        };
        let frozen = self.kept.keys().map(|version| version.index).filter(is_frozen);
        frozen.flat_map(|index| self.statements[index].declares()).collect()
    }
}
