//! What to decide next: the variable most often in recent conflicts, as it was last set.

use super::Lit;
use super::assignment::Assignment;

const DECAY: f64 = 0.95;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Phase {
    truth: bool,
    /// Whether it stays, however the variable was last set.
    is_fixed: bool,
}

pub struct Order {
    activities: Vec<f64>,
    phases: Vec<Phase>,
    bump: f64,
    /// A binary heap that has every open variable with some activity.
    heap: Vec<u32>,
    places: Vec<u32>,
    /// The others go in the order of their making. All before this one are set.
    cursor: usize,
}

impl Default for Order {
    fn default() -> Order {
        let (heap, places) = (Vec::new(), Vec::new());
        Order { activities: Vec::new(), phases: Vec::new(), bump: 1.0, heap, places, cursor: 0 }
    }
}

impl Order {
    pub fn var_count(&self) -> usize {
        self.phases.len()
    }

    pub fn grow(&mut self, var_count: usize) {
        self.activities.resize(var_count, 0.0);
        self.phases.resize(var_count, Phase::default());
        self.places.resize(var_count, ABSENT);
    }

    pub fn insist_on(&mut self, lit: Lit) {
        self.phases[lit.var()] = Phase { truth: lit.is_positive(), is_fixed: true };
    }

    pub fn suggest(&mut self, lit: Lit, rank: f64) {
        self.phases[lit.var()].truth = lit.is_positive();
        self.raise(lit.var(), rank * self.bump);
        self.enter(lit.var());
    }

    /// For a variable that is set.
    pub fn bump(&mut self, var: usize) {
        self.raise(var, self.bump);
    }

    fn raise(&mut self, var: usize, by: f64) {
        self.activities[var] += by;
        if self.places[var] != ABSENT {
            self.sift_up(self.places[var] as usize, var as u32);
        }
    }

    /// Makes later conflicts count for more.
    pub fn age(&mut self) {
        self.bump /= DECAY;
        if self.bump > 1e100 {
            self.activities.iter_mut().chain([&mut self.bump]).for_each(|it| *it *= 1e-100);
        }
    }

    /// For a literal that is true no longer.
    #[inline]
    pub fn reopen(&mut self, lit: Lit) {
        let phase = &mut self.phases[lit.var()];
        phase.truth = if phase.is_fixed { phase.truth } else { lit.is_positive() };
        self.enter(lit.var());
    }

    #[inline]
    fn enter(&mut self, var: usize) {
        if self.activities[var] == 0.0 {
            self.cursor = self.cursor.min(var);
        } else if self.places[var] == ABSENT {
            self.heap.push(var as u32);
            self.sift_up(self.heap.len() - 1, var as u32);
        }
    }

    pub fn next(&mut self, now: &Assignment) -> Option<Lit> {
        let is_open = |var: &usize| now.can_decide(Lit::of_var(*var));
        let var = std::iter::from_fn(|| self.pop()).find(is_open).or_else(|| {
            let var = (self.cursor..self.var_count()).find(is_open);
            self.cursor = var.unwrap_or(self.var_count());
            var
        })?;
        Some(Lit::of_var(var).is(self.phases[var].truth))
    }

    fn pop(&mut self) -> Option<usize> {
        let (top, last) = (*self.heap.first()?, self.heap.pop()?);
        if top != last {
            let mut at = 0;
            while 2 * at + 1 < self.heap.len() {
                let left = 2 * at + 1;
                let right = (left + 1).min(self.heap.len() - 1);
                let child =
                    if self.outranks(self.heap[right], self.heap[left]) { right } else { left };
                if !self.outranks(self.heap[child], last) {
                    break;
                }
                self.put(at, self.heap[child]);
                at = child;
            }
            self.put(at, last);
        }
        self.places[top as usize] = ABSENT;
        Some(top as usize)
    }

    fn sift_up(&mut self, mut at: usize, var: u32) {
        while at > 0 && self.outranks(var, self.heap[(at - 1) / 2]) {
            self.put(at, self.heap[(at - 1) / 2]);
            at = (at - 1) / 2;
        }
        self.put(at, var);
    }

    fn outranks(&self, a: u32, b: u32) -> bool {
        self.activities[a as usize] > self.activities[b as usize]
    }

    fn put(&mut self, at: usize, var: u32) {
        self.heap[at] = var;
        self.places[var as usize] = at as u32;
    }
}
