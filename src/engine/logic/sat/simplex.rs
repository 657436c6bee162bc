//! The dual simplex method in floating point. It only ever suggests: nothing rests on its digits.

const TINY: f64 = 1e-9;
const TOLERANCE: f64 = 1e-7;

/// Least cost, where each variable lies between two bounds. The variables are the columns, and
/// then the value of each row.
#[derive(Clone)]
pub struct Simplex {
    pub bounds: Vec<(f64, f64)>,
    /// Each basic variable as a sum of the others, row after row.
    table: Vec<f64>,
    /// The cost as a sum of the variables that are not basic.
    costs: Vec<f64>,
    basic: Vec<usize>,
    others: Vec<usize>,
    /// The bound at which each of `others` stands, and what that makes each of `basic`.
    places: Vec<f64>,
    values: Vec<f64>,
    pub pivots: usize,
}

/// Weights for the rows, by which they add up to a proof.
pub enum Proof {
    /// That the cost is at least what it now is.
    Cost,
    /// That the row with this basic variable cannot rise, or fall, to its bound.
    Stuck { row: usize, direction: f64 },
}

impl Simplex {
    pub fn new(table: Vec<f64>, costs: Vec<f64>, bounds: Vec<(f64, f64)>) -> Simplex {
        let (width, count) = (costs.len(), bounds.len());
        Simplex {
            bounds,
            table,
            costs,
            basic: (width..count).collect(),
            others: (0..width).collect(),
            places: vec![0.0; width],
            values: vec![0.0; count - width],
            pivots: 0,
        }
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.table[row * self.costs.len()..][..self.costs.len()]
    }

    /// Goes on from the last basis, until the cost is least or passes `cutoff`.
    pub fn solve(&mut self, cutoff: f64, most_pivots: usize) -> Proof {
        for at in 0..self.others.len() {
            let (low, high) = self.bounds[self.others[at]];
            let is_high = if self.costs[at].abs() > TINY {
                self.costs[at] < 0.0
            } else {
                self.places[at] >= high
            };
            self.move_to(at, if is_high { high } else { low });
        }
        for _ in 0..most_pivots {
            let Some((row, target)) = self.worst_row().filter(|_| self.cost() <= cutoff) else {
                break;
            };
            let direction = (target - self.values[row]).signum();
            let Some(at) = self.entering(row, direction) else {
                return Proof::Stuck { row, direction };
            };
            self.move_to(at, self.places[at] + (target - self.values[row]) / self.row(row)[at]);
            self.pivot(row, at);
            self.places[at] = target;
        }
        Proof::Cost
    }

    fn cost(&self) -> f64 {
        self.costs.iter().zip(&self.places).map(|(cost, place)| cost * place).sum()
    }

    fn move_to(&mut self, at: usize, place: f64) {
        let step = place - std::mem::replace(&mut self.places[at], place);
        if step != 0.0 {
            let column = self.table.iter().skip(at).step_by(self.costs.len());
            self.values.iter_mut().zip(column).for_each(|(value, rate)| *value += rate * step);
        }
    }

    /// The row that is furthest outside its bounds, and the bound that it breaks.
    fn worst_row(&self) -> Option<(usize, f64)> {
        let (mut worst, mut distance) = (None, TOLERANCE);
        for (row, (variable, value)) in self.basic.iter().zip(&self.values).enumerate() {
            let (low, high) = self.bounds[*variable];
            let target = value.max(low).min(high);
            if (target - value).abs() > distance {
                (worst, distance) = (Some((row, target)), (target - value).abs());
            }
        }
        worst
    }

    /// What moves the row in this direction at the least cost.
    fn entering(&self, row: usize, direction: f64) -> Option<usize> {
        let (mut best, mut least) = (None, f64::INFINITY);
        for (at, rate) in
            self.row(row).iter().enumerate().filter(|(_, rate)| rate.abs() > TOLERANCE)
        {
            let (low, high) = self.bounds[self.others[at]];
            let can_move =
                if rate * direction > 0.0 { self.places[at] < high } else { self.places[at] > low };
            // Among equals this prefers a large rate, which keeps errors small.
            let price = (self.costs[at].abs() + TINY) / rate.abs();
            if can_move && price < least {
                (best, least) = (Some(at), price);
            }
        }
        best
    }

    fn pivot(&mut self, row: usize, at: usize) {
        self.pivots += 1;
        let (width, rate) = (self.costs.len(), self.row(row)[at]);
        let mut solved: Vec<f64> = self.row(row).iter().map(|other| -other / rate).collect();
        solved[at] = 1.0 / rate;
        for line in self.table.chunks_mut(width).chain([&mut self.costs[..]]) {
            let times = std::mem::take(&mut line[at]);
            if times.abs() > TINY * TINY {
                line.iter_mut().zip(&solved).for_each(|(entry, more)| *entry += times * more);
            }
        }
        self.table[row * width..][..width].copy_from_slice(&solved);
        std::mem::swap(&mut self.basic[row], &mut self.others[at]);
        self.values[row] = self.places[at];
    }

    /// The rows of a proof, each with its weight. A positive one calls on the lower bound.
    pub fn weights(&self, proof: &Proof) -> Vec<(usize, f64)> {
        let (rates, sign, own) = match *proof {
            Proof::Cost => (&self.costs[..], 1.0, None),
            Proof::Stuck { row, direction } => {
                (self.row(row), -direction, Some((self.basic[row], direction)))
            }
        };
        let weights =
            self.others.iter().zip(rates).map(|(variable, rate)| (*variable, sign * rate));
        let weights = weights.chain(own).filter(|(_, weight)| weight.abs() > TINY);
        weights
            .filter_map(|(variable, weight)| Some((variable.checked_sub(rates.len())?, weight)))
            .collect()
    }
}
