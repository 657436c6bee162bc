//! Lists the solutions of a packing or placing problem by plain backtracking over bit sets.
//!
//! Where choices only exclude each other and every solution has to be visited, learnt clauses are
//! long and rule out little, and taking the need with the fewest choices first is far quicker.

use super::{FALSE, Lit, Solver};
use crate::engine::logic::Result;
use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;

/// What each literal excludes is stored in full, so their number is limited.
const MOST_LITS: usize = 8192;

/// So many looks at a need without a solution show that the problem is one for learning after all.
const PATIENCE: usize = 30_000_000;

pub struct Cover {
    var_count: usize,
    /// In each, some literal is true.
    needs: Vec<Vec<Lit>>,
    /// In each, at most one is.
    rivals: Vec<Vec<Lit>>,
}

/// Is given a test of which literals are true.
pub type Visit<'a> = dyn FnMut(&dyn Fn(Lit) -> bool) -> Result<()> + 'a;

struct Backtracking<'a> {
    lits: Vec<Lit>,
    words: usize,
    /// For each literal, those that cannot be chosen with it, and itself.
    excluded: Vec<u64>,
    /// For each need, its words that are not empty.
    needs: Vec<Vec<(usize, u64)>>,
    /// For each depth, the literals that may still be chosen.
    open: Vec<u64>,
    chosen: Vec<u64>,
    /// For each literal of the solver, its position in `lits`.
    positions: Vec<usize>,
    patience: usize,
    visit: &'a mut Visit<'a>,
}

fn has(set: &[u64], at: usize) -> bool {
    set[at / 64] >> (at % 64) & 1 == 1
}

impl Solver {
    /// All that it has been told, if that is mostly a packing, with only so many variables.
    pub fn cover(&mut self, own_vars: usize) -> Result<Option<Cover>> {
        let var_count = self.now.var_count();
        if var_count != own_vars + 1
            || var_count > MOST_LITS
            || !self.theory.has_only_groups()
            || !self.settle()?
        {
            return Ok(None);
        }
        let mut needs: Vec<Vec<Lit>> = self.now.trail.iter().map(|fact| vec![*fact]).collect();
        let mut rivals: Vec<Vec<Lit>> = self.theory.groups.iter().map(|it| it.to_vec()).collect();
        for clause in self.clauses.all().filter(|it| !it.iter().any(|lit| self.now.is_true(*lit))) {
            match clause[..] {
                [a, b] if !a.is_positive() && !b.is_positive() => rivals.push(vec![!a, !b]),
                _ => needs.push(clause),
            }
        }
        let is_plain =
            |need: &&Vec<Lit>| need.len() < 2 || need.iter().all(|lit| lit.is_positive());
        let is_packing = 2 * needs.iter().filter(is_plain).count() >= needs.len();
        rivals.iter_mut().for_each(|rivals| rivals.sort_unstable());
        // A literal that is its own rival is more than a cover can say.
        let is_said = rivals.iter().all(|rivals| rivals.windows(2).all(|pair| pair[0] != pair[1]));
        Ok((is_packing && is_said).then_some(Cover { var_count, needs, rivals }))
    }
}

impl Cover {
    /// Visits each way to choose. Gives false if it gave up, perhaps after visiting some.
    pub fn each(&self, visit: &mut Visit) -> Result<bool> {
        let var_count = self.var_count;
        let mut is_used = vec![false; 2 * var_count];
        self.needs
            .iter()
            .chain(&self.rivals)
            .flatten()
            .for_each(|lit| is_used[lit.0 as usize] = true);
        let mut is_needed = vec![false; var_count];
        self.needs.iter().flatten().for_each(|lit| is_needed[lit.var()] = true);
        // A variable is false unless it is chosen. Where that will not do, one of its sides is needed.
        let vars = (0..var_count).map(Lit::of_var);
        let sides: Vec<Vec<Lit>> = vars
            .clone()
            .filter(|lit| is_used[(!*lit).0 as usize] || !is_needed[lit.var()])
            .map(|lit| vec![lit, !lit])
            .collect();
        let lits: Vec<Lit> = vars.chain(sides.iter().map(|both| both[1])).collect();
        if lits.len() > MOST_LITS {
            return Ok(false);
        }
        let (words, mut positions) = (lits.len().div_ceil(64), vec![usize::MAX; 2 * var_count]);
        lits.iter().enumerate().for_each(|(at, lit)| positions[lit.0 as usize] = at);
        let set_of = |group: &[Lit]| {
            let mut set = vec![0_u64; words];
            group
                .iter()
                .map(|lit| positions[lit.0 as usize])
                .for_each(|at| set[at / 64] |= 1 << (at % 64));
            set.into_iter().enumerate().filter(|(_, word)| *word != 0).collect::<Vec<_>>()
        };
        let mut excluded = vec![0; words * lits.len()];
        for group in self.rivals.iter().chain(&sides).map(Vec::as_slice).chain(lits.chunks(1)) {
            poll()?;
            let set = set_of(group);
            for lit in group {
                set.iter().for_each(|(at, word)| {
                    excluded[positions[lit.0 as usize] * words + at] |= word;
                });
            }
        }
        let mut open = vec![0; words];
        let possible: Vec<Lit> = lits.iter().copied().filter(|lit| *lit != FALSE).collect();
        set_of(&possible).into_iter().for_each(|(at, word)| open[at] = word);
        let needs: Vec<_> = self.needs.iter().chain(&sides).map(|need| set_of(need)).collect();
        let unmet: Vec<usize> = (0..needs.len()).collect();
        Backtracking {
            lits,
            words,
            excluded,
            needs,
            open,
            chosen: vec![0; words],
            positions,
            patience: PATIENCE,
            visit,
        }
        .search(&unmet)
    }
}

impl Backtracking<'_> {
    fn search(&mut self, unmet: &[usize]) -> Result<bool> {
        poll()?;
        let Some(patience) = self.patience.checked_sub(unmet.len()) else { return Ok(false) };
        self.patience = patience;
        let here = self.open.len() - self.words;
        let (mut still_unmet, mut tightest) = (Vec::with_capacity(unmet.len()), (u32::MAX, 0));
        for &need in unmet {
            let (mut is_met, mut choices) = (0, 0);
            for &(at, word) in &self.needs[need] {
                is_met |= self.chosen[at] & word;
                choices += (self.open[here + at] & word).count_ones();
            }
            if is_met == 0 {
                if choices == 0 {
                    return Ok(true);
                }
                still_unmet.push(need);
                tightest = tightest.min((choices, need));
            }
        }
        if still_unmet.is_empty() {
            return self.finish(here);
        }
        for part in 0..self.needs[tightest.1].len() {
            let (at, word) = self.needs[tightest.1][part];
            while let left @ 1.. = self.open[here + at] & word {
                if !self.try_with(64 * at + left.trailing_zeros() as usize, &still_unmet)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Searches with a literal chosen, and then takes it off those that may be.
    fn try_with(&mut self, at: usize, unmet: &[usize]) -> Result<bool> {
        let (here, bit) = (self.open.len() - self.words, 1 << (at % 64));
        self.open.extend_from_within(here..);
        let excluded = &self.excluded[at * self.words..][..self.words];
        self.open[here + self.words..]
            .iter_mut()
            .zip(excluded)
            .for_each(|(open, excluded)| *open &= !excluded);
        self.chosen[at / 64] |= bit;
        let outcome = deeper(|| self.search(unmet));
        self.chosen[at / 64] &= !bit;
        self.open.truncate(here + self.words);
        self.open[here + at / 64] &= !bit;
        outcome
    }

    /// With every need met, whatever is still open may be chosen or not.
    fn finish(&mut self, here: usize) -> Result<bool> {
        self.patience = PATIENCE;
        for at in 0..self.lits.len() {
            if has(&self.open[here..], at) {
                self.try_with(at, &[])?;
            }
        }
        let (chosen, positions) = (&self.chosen, &self.positions);
        (self.visit)(&|lit| has(chosen, positions[2 * lit.var()]) == (lit.0 & 1 == 0))?;
        Ok(true)
    }
}
