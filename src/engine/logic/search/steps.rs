//! The deductions that solve a puzzle, each from as few constraints as a quick search finds.
//!
//! Each group of constraints holds only if its switch is assumed. A value follows from some groups
//! if the solver refutes their switches together with the value's opposite.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Run, Search, forced, searching};
use crate::engine::logic::model::Reach;
use crate::engine::logic::sat::Lit;
use crate::engine::logic::{ConstraintGroup, Model, Result};
use crate::engine::number::Num;

/// After a step, new reasons are sought for so many values near it.
const NEARBY: usize = 64;

/// The reasons of up to so many values are pared down, to find the one that needs fewest.
const MOST_PARED: usize = 12;

/// In conflicts, the length of a brief search.
const PATIENCE: u64 = 8;

/// So few values are asked about one by one.
const FEW: usize = 3;

pub struct Step {
    /// The shown unknowns that become known, with their values.
    pub found: Vec<(usize, Num)>,
    /// The groups from which that follows, in order.
    pub because: Vec<usize>,
    /// The shown unknowns that those mention.
    pub mentioned: Vec<usize>,
}

/// `None` if there is no solution. Whatever is in no group always holds.
pub fn steps(model: &Model, groups: &[ConstraintGroup]) -> Result<Option<Vec<Step>>> {
    let Some(values) = forced(model)? else { return Ok(None) };
    let mut reach = Reach::new(model);
    let mentions = groups.iter().map(|group| {
        let (constraints, rules) = group.parts_of(model);
        reach.of(constraints, rules)
    });
    let mentions: Vec<Vec<usize>> = mentions.collect();
    searching(&model.without(groups), |search| {
        Deduction::new(search, model, groups, &values, &mentions).run()
    })
}

struct Deduction<'a, 'b> {
    search: &'a mut Search<'b>,
    switches: Vec<Lit>,
    /// For each group the unknowns that it mentions, and for each unknown those groups, the
    /// smallest first.
    mentions: &'a [Vec<usize>],
    mentioned_by: FxHashMap<usize, Vec<usize>>,
    /// For each shown unknown: its value if all solutions agree, and the literal for that.
    values: Vec<Option<(&'a Num, Lit)>>,
    is_known: Vec<bool>,
    /// For each of those, the fewest groups that it has been seen to follow from.
    leads: Vec<Option<Vec<usize>>>,
    /// For each group, sets of values that it alone allows to be wrong together.
    doubts: Vec<Vec<Vec<usize>>>,
    steps: Vec<Step>,
}

impl<'a, 'b> Deduction<'a, 'b> {
    fn new(
        search: &'a mut Search<'b>,
        model: &Model,
        groups: &[ConstraintGroup],
        values: &'a [Option<Num>],
        mentions: &'a [Vec<usize>],
    ) -> Deduction<'a, 'b> {
        let encoder = &mut search.encoder;
        let switches = groups.iter().map(|group| {
            let (constraints, rules) = group.parts_of(model);
            let mut claims = rules.to_vec();
            claims.extend(constraints.iter().map(|it| encoder.model.holds(it.clone())));
            encoder.switch_for(&claims)
        });
        let switches = switches.collect();
        let values = values.iter().enumerate().map(|(unknown, value)| {
            let claim = encoder.model.has_value(unknown, value.as_ref()?);
            let lit = encoder.equivalent(claim);
            // What shows that a value does not follow is then near the solution, and soon found.
            encoder.solver.insist_on(lit);
            Some((value.as_ref()?, lit))
        });
        let values: Vec<_> = values.collect();
        let mut by_size: Vec<usize> = (0..groups.len()).collect();
        by_size.sort_by_key(|group| mentions[*group].len());
        let mut mentioned_by = FxHashMap::<_, Vec<_>>::default();
        for group in by_size {
            mentions[group].iter().for_each(|it| mentioned_by.entry(*it).or_default().push(group));
        }
        let (is_known, leads) = (vec![false; values.len()], vec![None; values.len()]);
        Deduction {
            search,
            switches,
            mentions,
            mentioned_by,
            values,
            is_known,
            leads,
            doubts: vec![Vec::new(); groups.len()],
            steps: Vec::new(),
        }
    }

    fn run(mut self) -> Result<Vec<Step>> {
        let mut recent = self.take_clues()?;
        let mut unexamined = self.groups_near(&recent, 1, usize::MAX);
        while !self.open(0..self.values.len()).is_empty() {
            let (found, because) = match self.lone_group(&mut unexamined)? {
                Some((found, group)) => (found, vec![group]),
                None => self.several_groups(&std::mem::take(&mut recent))?,
            };
            let touched = self.groups_near(&found, 1, usize::MAX);
            unexamined.retain(|group| !touched.contains(group));
            unexamined.extend(touched.into_iter().filter(|group| because != [*group]));
            recent.splice(..0, found.iter().copied());
            self.record(found, because);
        }
        Ok(self.steps)
    }

    /// Those of the unknowns that are still to be deduced.
    fn open(&self, unknowns: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let is_open =
            |at: &usize| matches!(self.values.get(*at), Some(Some(_))) && !self.is_known[*at];
        unknowns.into_iter().filter(is_open).collect()
    }

    /// The same, each once. What is in no group may carry a conclusion anywhere, so then it is all.
    fn candidates(&self, unknowns: impl Iterator<Item = usize>) -> Vec<usize> {
        let background = self.search.stated;
        if !(background.rules.is_empty() && background.linear.constraints.is_empty()) {
            return self.open(0..self.values.len());
        }
        let mut candidates = self.open(unknowns);
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    fn lit(&self, unknown: usize) -> Lit {
        self.values[unknown].expect("only a forced value is deduced").1
    }

    fn record(&mut self, mut found: Vec<usize>, mut because: Vec<usize>) {
        for &unknown in &found {
            self.is_known[unknown] = true;
            let lit = self.lit(unknown);
            self.search.encoder.solver.add_clause([lit]);
        }
        let mut mentioned: Vec<usize> =
            because.iter().flat_map(|it| &self.mentions[*it]).copied().collect();
        mentioned.retain(|unknown| *unknown < self.values.len());
        for list in [&mut found, &mut because, &mut mentioned] {
            list.sort_unstable();
            list.dedup();
        }
        let found = found.into_iter().filter_map(|at| Some((at, self.values[at]?.0.clone())));
        self.steps.push(Step { found: found.collect(), because, mentioned });
    }

    /// Makes one step of all that follows from single groups with nothing known. Gives that.
    fn take_clues(&mut self) -> Result<Vec<usize>> {
        let mut found = self.consequences(&[], self.open(0..self.values.len()))?;
        let (mut because, mut yields) = (Vec::new(), Vec::new());
        for group in 0..self.switches.len() {
            let own =
                self.consequences(&[group], self.open(self.mentions[group].iter().copied()))?;
            if let Some(first) = own.first() {
                because.push(group);
                yields.push(*first);
            }
            found.extend(own);
        }
        found.extend(self.consequences(&because, self.candidates([].into_iter()))?);
        for at in (0..because.len()).rev() {
            let group = because.remove(at);
            let is_spare = self.consequences(&because, vec![yields[at]])?.len() == 1
                && self.consequences(&because, found.clone())?.len() == found.len();
            if !is_spare {
                because.insert(at, group);
            }
        }
        if !found.is_empty() {
            self.record(found.clone(), because);
        }
        Ok(found)
    }

    /// A group that is enough for new values, and those. The groups tried are taken off the list.
    fn lone_group(&mut self, unexamined: &mut Vec<usize>) -> Result<Option<(Vec<usize>, usize)>> {
        while let Some(group) = unexamined.pop() {
            let found =
                self.consequences(&[group], self.candidates(self.mentions[group].iter().copied()))?;
            if !found.is_empty() {
                return Ok(Some((found, group)));
            }
        }
        Ok(None)
    }

    /// New values, and the few groups that they need together.
    fn several_groups(&mut self, recent: &[usize]) -> Result<(Vec<usize>, Vec<usize>)> {
        let (unknown, because) = self.best_lead(recent)?;
        let small = because.iter().map(|it| &self.mentions[*it]).filter(|it| it.len() <= NEARBY);
        let candidates = self.candidates(small.flatten().copied().chain([unknown]));
        Ok((self.consequences(&because, candidates)?, because))
    }

    /// Those of the `candidates` whose values follow from the groups.
    fn consequences(&mut self, groups: &[usize], mut candidates: Vec<usize>) -> Result<Vec<usize>> {
        let mut doubts =
            if let [only] = groups { std::mem::take(&mut self.doubts[*only]) } else { Vec::new() };
        doubts.retain(|wrong| !wrong.iter().any(|unknown| self.is_known[*unknown]));
        let mut assumptions: Vec<Lit> = groups.iter().map(|group| self.switches[*group]).collect();
        let sift = |candidates: &mut Vec<usize>, wrong: &[usize]| {
            let count = candidates.len();
            candidates.retain(|unknown| wrong.binary_search(unknown).is_err());
            count - candidates.len()
        };
        doubts.iter().for_each(|wrong| _ = sift(&mut candidates, wrong));
        while candidates.len() > FEW
            && let Some(wrong) = self.many_wrong(&assumptions, &candidates)?
        {
            let is_telling = sift(&mut candidates, &wrong) > FEW;
            doubts.push(wrong);
            if !is_telling {
                break;
            }
        }
        let mut proved = Vec::new();
        while let Some(unknown) = candidates.pop() {
            assumptions.push(!self.lit(unknown));
            if self.search.run(&assumptions)?.is_some() {
                let wrong = self.wrong();
                sift(&mut candidates, &wrong);
                doubts.push(wrong);
            } else {
                proved.push(unknown);
            }
            assumptions.pop();
        }
        if let [only] = groups {
            self.doubts[*only] = doubts;
        }
        Ok(proved)
    }

    /// In order, the values still to be deduced that the assignment does not have.
    fn wrong(&self) -> Vec<usize> {
        let mut open = self.open(0..self.values.len());
        open.retain(|unknown| !self.search.encoder.solver.now().is_true(self.lit(*unknown)));
        open
    }

    /// Loose constraints let many values be wrong at once, which a brief search for that shows.
    fn many_wrong(
        &mut self,
        assumptions: &[Lit],
        unknowns: &[usize],
    ) -> Result<Option<Vec<usize>>> {
        let lits: Vec<Lit> = unknowns.iter().map(|unknown| self.lit(*unknown)).collect();
        lits.iter().for_each(|lit| self.search.encoder.solver.insist_on(!*lit));
        let run = self.search.run_within(assumptions, PATIENCE);
        lits.iter().for_each(|lit| self.search.encoder.solver.insist_on(*lit));
        Ok(matches!(run?, Run::Found(_)).then(|| self.wrong()))
    }

    /// Some of the groups from which the value follows, if that shows within so many conflicts.
    fn reasons(
        &mut self,
        unknown: usize,
        groups: &[usize],
        patience: u64,
    ) -> Result<Option<Vec<usize>>> {
        let switches = groups.iter().map(|group| self.switches[*group]);
        let assumptions: Vec<Lit> = [!self.lit(unknown)].into_iter().chain(switches).collect();
        if !matches!(self.search.run_within(&assumptions, patience)?, Run::Refuted) {
            return Ok(None);
        }
        let core: FxHashSet<Lit> = self.search.encoder.solver.core().into_iter().collect();
        Ok(Some(
            groups.iter().copied().filter(|group| core.contains(&self.switches[*group])).collect(),
        ))
    }

    /// Up to `most` groups, nearest first, up to `depth` links away through what is not known.
    fn groups_near(&self, unknowns: &[usize], depth: usize, most: usize) -> Vec<usize> {
        let (mut groups, mut seen) = (Vec::new(), FxHashSet::default());
        let mut ring = unknowns.to_vec();
        for _ in 0..depth {
            let known = groups.len();
            let around = ring.iter().filter_map(|it| self.mentioned_by.get(it)).flatten();
            groups.extend(around.copied().filter(|group| seen.insert(*group)).take(most - known));
            if groups.len() == known || groups.len() == most {
                break;
            }
            ring =
                groups[known..].iter().flat_map(|group| &self.mentions[*group]).copied().collect();
            ring.retain(|unknown| self.is_known.get(*unknown) != Some(&true));
        }
        groups
    }

    /// Looks for new reasons for the values, harder and further afield with more `effort`.
    fn seek_leads(&mut self, unknowns: &[usize], effort: u32) -> Result<()> {
        let scale = 4_usize.saturating_pow(effort);
        for &unknown in unknowns {
            let mut groups = self.groups_near(&[unknown], usize::MAX, scale.saturating_mul(48));
            if effort > 0 && groups.len() < scale.saturating_mul(48) {
                let near: FxHashSet<usize> = groups.iter().copied().collect();
                groups.extend((0..self.switches.len()).filter(|group| !near.contains(group)));
            }
            if let Some(reasons) =
                self.reasons(unknown, &groups, (scale as u64).saturating_mul(PATIENCE))?
                && self.leads[unknown].as_ref().is_none_or(|old| reasons.len() < old.len())
            {
                self.leads[unknown] = Some(reasons);
            }
        }
        Ok(())
    }

    /// A new value, and few groups, with none to spare, from which it follows.
    fn best_lead(&mut self, recent: &[usize]) -> Result<(usize, Vec<usize>)> {
        let groups = self.groups_near(recent, usize::MAX, NEARBY);
        let mut seen = FxHashSet::default();
        let mut nearby = self.open(groups.iter().flat_map(|it| &self.mentions[*it]).copied());
        nearby.retain(|unknown| seen.insert(*unknown));
        nearby.truncate(NEARBY);
        let mut open = self.open(0..self.values.len());
        self.seek_leads(if self.steps.len() < 2 { &open } else { &nearby }, 0)?;
        for effort in 0.. {
            if open.iter().any(|unknown| self.leads[*unknown].is_some()) {
                break;
            }
            self.seek_leads(&open, effort)?;
        }
        open.sort_by_key(|unknown| self.leads[*unknown].as_ref().map_or(usize::MAX, Vec::len));
        let mut best: Option<(usize, Vec<usize>)> = None;
        for &unknown in open.iter().take(MOST_PARED) {
            let fewest = best.as_ref().map_or(usize::MAX, |best| best.1.len());
            let is_promising = |lead: &Vec<usize>| fewest > 2 && lead.len() / 3 <= fewest;
            let Some(lead) = self.leads[unknown].clone().filter(is_promising) else { break };
            let pared = self.pared(unknown, lead)?;
            self.leads[unknown] = Some(pared.clone());
            best = if pared.len() < fewest { Some((unknown, pared)) } else { best };
        }
        Ok(best.unwrap_or_default())
    }

    /// Leaves out each group that the value follows without, the furthest first.
    fn pared(&mut self, unknown: usize, mut doubtful: Vec<usize>) -> Result<Vec<usize>> {
        let mut needed = Vec::new();
        while let Some(group) = doubtful.pop() {
            match self.reasons(unknown, &[&needed[..], &doubtful].concat(), u64::MAX)? {
                Some(enough) => doubtful.retain(|group| enough.contains(group)),
                None => needed.push(group),
            }
        }
        Ok(needed)
    }
}
