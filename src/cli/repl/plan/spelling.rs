//! What each name is called in a saved script.
//!
//! The newest declaration of a name keeps it, unless that would hide something from the rest of
//! the script. Any other gets a number.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plan, Version};
use crate::cli::repl::journal::Kind;
use crate::resolve::Act;

pub struct Spelling<'a> {
    plan: &'a Plan<'a>,
    new_names: BTreeMap<(&'a Version, &'a str), String>,
}

impl<'a> Spelling<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Spelling<'a> {
        let (meanings, now) = (&plan.meanings, plan.meanings.now());
        let used = plan.kept.iter().flat_map(|(user, &time)| meanings.used_by(user.index, time));
        let used: FxHashSet<usize> = used.map(|(index, _)| index).collect();
        let is_taken = |name: &str| plan.statements.iter().any(|it| it.span.text().contains(name));
        let (mut new_names, mut counts) = (BTreeMap::new(), FxHashMap::<&str, usize>::default());
        for version in plan.kept.keys() {
            for name in plan.statements[version.index].declares() {
                let keeps_its_name = if name == "_" {
                    !used.contains(&version.index)
                } else {
                    meanings.of(name, now).is_some_and(|it| *version == meanings.version(it, now))
                        && !would_hide(plan, name, version.index)
                };
                if !keeps_its_name {
                    let stem = if name == "_" { "value" } else { name };
                    let count = counts.entry(stem).or_default();
                    let mut numbered = std::iter::repeat_with(|| {
                        *count += 1;
                        format!("{stem}_{count}")
                    });
                    let free = numbered.find(|name| !is_taken(name));
                    new_names.extend(free.map(|free| ((version, name), free)));
                }
            }
        }
        Spelling { plan, new_names }
    }

    /// What a name that this version declares is to be called instead, if anything.
    pub fn declared_as(&self, version: &'a Version, name: &'a str) -> Option<&str> {
        self.new_names.get(&(version, name)).map(String::as_str)
    }

    /// What a name that is used at `time` is to be called instead, if anything.
    pub fn used_as(&self, name: &'a str, time: usize) -> Option<&str> {
        let index = self.plan.meanings.of(name, time)?;
        let (version, _) =
            self.plan.kept.get_key_value(&self.plan.meanings.version(index, time))?;
        let is_shown = self.plan.statements[index].kind == Kind::Shown;
        self.declared_as(version, if is_shown { "_" } else { name })
    }

    /// What the script calls a name of the REPL as it is now.
    pub fn final_name(&self, name: &'a str) -> &str {
        self.used_as(name, self.plan.meanings.now()).unwrap_or(name)
    }
}

/// Whether the script also needs something of that name from outside: the library's `count`, say,
/// or the real `input`. Within the declaration's own entry, the order already tells them apart.
fn would_hide(plan: &Plan, name: &str, index: usize) -> bool {
    let declaration = &plan.statements[index];
    plan.kept.iter().any(|(version, &time)| {
        let user = &plan.statements[version.index];
        let is_from_outside = |act: Act| match act {
            Act::Imports { after_dot } => declaration.kind == Kind::Fn || !after_dot,
            Act::Reads | Act::Changes => plan.meanings.of(name, time).is_none(),
            Act::Declares => false,
        };
        (user.entry_start != declaration.entry_start || user.kind == Kind::Fn)
            && user.mentions.iter().any(|(it, act)| it.text() == name && is_from_outside(*act))
    })
}
