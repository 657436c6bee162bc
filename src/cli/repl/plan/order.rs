//! The order of a saved script.
//!
//! Statements stay in the order of the journal, and a typed one takes the place of the one that it
//! has replaced. Whatever a statement needs is brought up before it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plan, Purpose, Version};
use crate::cli::repl::journal::Kind;
use crate::runtime::stack::deeper;

/// Printing counts as changing this, so that what is printed keeps its order.
const OUTPUT: usize = usize::MAX;

/// Lines are numbered as they come in `Plan::kept`.
struct Sorter {
    /// The lines that each must come after.
    needs: Vec<Vec<usize>>,
    is_placed: Vec<bool>,
    order: Vec<usize>,
}

impl Sorter {
    fn place(&mut self, line: usize) {
        if !std::mem::replace(&mut self.is_placed[line], true) {
            for needed in self.needs[line].clone() {
                deeper(|| self.place(needed));
            }
            self.order.push(line);
        }
    }

    fn take_back(&mut self, length: usize) {
        self.order.drain(length..).for_each(|line| self.is_placed[line] = false);
    }
}

impl Plan<'_> {
    fn lines(&self) -> Vec<(&Version, usize)> {
        self.kept.iter().map(|(version, &time)| (version, time)).collect()
    }

    /// The kept statements with their times, as the script has them.
    pub fn in_order(&self) -> Vec<(&Version, usize)> {
        let lines = self.lines();
        let lines_of = |index| {
            let start = lines.partition_point(|it| it.0.index < index);
            start..lines.partition_point(|it| it.0.index <= index)
        };
        let (needs, _) = self.needs();
        let mut sorter = Sorter { needs, is_placed: vec![false; lines.len()], order: Vec::new() };
        // A script that is loaded again has the place of its first load.
        let mut first_loads = FxHashMap::default();
        let mut turns: Vec<_> = (0..self.meanings.now()).collect();
        turns.sort_by_cached_key(|&index| {
            let entry = &self.statements[index].entry;
            let first_load =
                entry.is_loaded.then(|| *first_loads.entry(&entry.source.name).or_insert(index));
            (self.ends_a_script(index), first_load.unwrap_or(index))
        });
        for turn in turns {
            lines_of(turn).for_each(|line| sorter.place(line));
            let is_free = lines_of(turn).is_empty() && !self.statements[turn].is_outdated;
            if let Some(heir) = is_free.then(|| self.heir(turn)).flatten() {
                let before = sorter.order.len();
                lines_of(heir).for_each(|line| sorter.place(line));
                let is_loaded =
                    |&line: &usize| self.statements[lines[line].0.index].entry.is_loaded;
                if sorter.order[before..].iter().any(is_loaded) {
                    sorter.take_back(before);
                }
            }
        }
        sorter.order.into_iter().map(|line| lines[line]).collect()
    }

    /// The names of the parts, in the order that the script runs them.
    pub fn parts(&self) -> Vec<&str> {
        let forms = self.in_order().into_iter().map(|(it, _)| &self.statements[it.index].kind);
        forms
            .filter_map(|it| if let Kind::Part(name) = it { Some(&**name) } else { None })
            .collect()
    }

    /// Whether it is among the examples and comments that end its entry.
    pub fn ends_a_script(&self, index: usize) -> bool {
        let is_aside =
            |it: usize| matches!(self.statements[it].kind, Kind::Example(_) | Kind::Comment);
        is_aside(index) && self.meanings.rest_of_entry(index).all(is_aside)
    }

    /// The parts that cannot stay above the later changes of their script, as they need something
    /// that was worked out from those.
    pub fn displaced(&self) -> Vec<usize> {
        self.needs().1
    }

    /// The lines that each must come after, and the displaced parts.
    fn needs(&self) -> (Vec<Vec<usize>>, Vec<usize>) {
        let (lines, mut displaced) = (self.lines(), Vec::new());
        loop {
            let mut needs = self.declarations_needed(&lines);
            self.add_changes_needed(&lines, &displaced, &mut needs);
            needs.iter_mut().for_each(|needed| needed.sort_unstable());
            let is_torn = |&(line, index): &(usize, usize)| {
                self.is_early(index, lines[line].1)
                    && !displaced.contains(&index)
                    && needs_itself(&needs, line)
            };
            match lines.iter().map(|it| it.0.index).enumerate().find(is_torn) {
                Some((_, index)) => displaced.push(index),
                None => return (needs, displaced),
            }
        }
    }

    /// A statement needs each `use`, and each declaration that it reaches. A `fn` may be anywhere.
    fn declarations_needed(&self, lines: &[(&Version, usize)]) -> Vec<Vec<usize>> {
        let is_use =
            |&line: &usize| matches!(self.statements[lines[line].0.index].kind, Kind::Use(_));
        let uses: Vec<usize> = (0..lines.len()).filter(is_use).collect();
        let needs = |&(&Version { index, .. }, time): &(&Version, usize)| {
            let statement = &self.statements[index];
            if matches!(statement.kind, Kind::Use(_) | Kind::Comment) {
                return Vec::new();
            }
            let reach = self.meanings.reach(index, time).into_iter().filter(|&used| {
                used < time && statement.kind != Kind::Fn && self.statements[used].kind != Kind::Fn
            });
            let line_of = |used| {
                let version = self.meanings.version(used, time);
                lines.binary_search_by(|it| it.0.cmp(&version)).ok()
            };
            // The order within an entry is right as it is.
            let is_not_below = |&line: &usize| {
                let needed = lines[line].0.index;
                needed < index || self.statements[needed].entry_start > index
            };
            reach.filter_map(line_of).chain(uses.iter().copied()).filter(is_not_below).collect()
        };
        lines.iter().map(needs).collect()
    }

    /// Two statements that touch one value keep their order, unless both only read it.
    fn add_changes_needed(
        &self,
        lines: &[(&Version, usize)],
        displaced: &[usize],
        needs: &mut [Vec<usize>],
    ) {
        let mut touches = FxHashMap::<usize, Vec<(usize, bool, usize)>>::default();
        for (line, &(&Version { index, .. }, time)) in lines.iter().enumerate() {
            let statement = &self.statements[index];
            if self.meanings.is_late(index) {
                continue;
            }
            for (value, may_change) in self.meanings.touched(index, time) {
                let stays = self.is_changed_below(index, value) && !displaced.contains(&index);
                let time = if stays { index } else { time };
                let changes = may_change && !statement.runs_apart();
                touches.entry(value).or_default().push((time, changes, line));
            }
            let prints = match statement.kind {
                Kind::Shown if self.purpose == Purpose::Values => true,
                Kind::Result => true,
                _ => !statement.runs_apart() && self.meanings.has_effect(index),
            };
            if prints {
                touches.entry(OUTPUT).or_default().push((time, true, line));
            }
        }
        for mut touches in touches.into_values() {
            touches.sort_unstable();
            let (mut changer, mut readers) = (None, Vec::new());
            for (_, changes, line) in touches {
                needs[line].extend(changer);
                if changes {
                    needs[line].append(&mut readers);
                    changer = Some(line);
                } else {
                    readers.push(line);
                }
            }
        }
    }
}

fn needs_itself(needs: &[Vec<usize>], line: usize) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![line]);
    while let Some(next) = pending.pop() {
        pending.extend(needs[next].iter().filter(|&&it| seen.insert(it)));
    }
    seen.contains(&line)
}
