//! The simplex method, dual and primal, in exact arithmetic.
//!
//! Both choose pivots greedily while the cost moves. When it stalls they fall back on Bland's
//! rule, the least variable first, under which no tableau can come round again.

use std::cmp::Ordering;

use super::arithmetic::roughly;
use super::problem::LinearForm;
use super::region::Region;
use super::tableau::{Basic, Place, Tableau};
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, poll};

/// What a region holds when nothing has to be whole.
pub enum Relaxed {
    Empty,
    Unbounded,
    Best(Tableau),
}

/// Finds the least `objective` in the region, or with no terms in the objective, some corner.
pub fn relax(region: &Region, objective: &LinearForm) -> Result<Relaxed, Halt> {
    if region.is_empty {
        return Ok(Relaxed::Empty);
    }
    // The dual method needs a cost that is least at the start: the objective as far as the
    // bounds allow, and otherwise uneven weights, which make ties rare.
    let mut start = Vec::with_capacity(region.parameters().len());
    let mut guide = LinearForm::default();
    for (i, range) in region.parameters().iter().enumerate() {
        let weight = if objective.terms.is_empty() {
            Num::Small((16 + i % 31 * 12 % 31) as i64)
        } else {
            objective.coefficient_of(i)
        };
        let up = range.greatest.is_some() && (weight.is_negative() || range.least.is_none());
        start.push(range.end(up).cloned().unwrap_or_default());
        if range.end(up).is_some() && !weight.is_zero() {
            guide.terms.push((i, if up { -&weight.abs() } else { weight.abs() }));
        }
    }
    let direct = objective.terms.is_empty() || guide.terms == objective.terms;
    let costs = [objective, &guide];
    let mut tableau = Tableau::new(region, start, &costs[usize::from(direct)..])?;
    if !tableau.repair()? {
        return Ok(Relaxed::Empty);
    }
    if !direct {
        tableau.pop_cost();
        if !tableau.push(tableau.cost_variable(), false)? {
            return Ok(Relaxed::Unbounded);
        }
    }
    Ok(Relaxed::Best(tableau))
}

/// A ratio of two sizes, kept apart so that comparing needs no gcd.
struct Ratio(Num, Num);

impl Ratio {
    #[inline]
    fn compare(&self, other: &Ratio) -> Ordering {
        (&self.0 * &other.1).cmp(&(&other.0 * &self.1))
    }
}

/// A column that can move a row the way it must go.
struct Candidate {
    column: usize,
    rises: bool,
    /// The change in the cost over the change in the row.
    price: Ratio,
}

impl Tableau {
    /// How many pivots in a row may leave the cost as it is before Bland's rule takes over.
    fn stall_limit(&self) -> usize {
        self.ranges.len()
    }

    /// The dual method: brings every variable into its range at the least cost, given that no
    /// column could lower the cost. Gives whether that is possible.
    pub fn repair(&mut self) -> Result<bool, Halt> {
        let mut stalls = 0;
        loop {
            poll()?;
            if self.breach(self.cost()).is_some() {
                return Ok(false);
            }
            let bland = stalls > self.stall_limit();
            let Some((row, up, bound)) = self.row_to_repair(bland) else { return Ok(true) };
            let column = if bland {
                self.first_cheapest_column(row, up)
            } else {
                self.cheapest_column_that_reaches(row, up, &bound)?
            };
            let Some(column) = column else { return Ok(false) };
            stalls = if self.cost().row.get(column).is_zero() { stalls + 1 } else { 0 };
            self.pivot(row, column, bound)?;
        }
    }

    /// For a variable outside its range: whether it must go up, and to which bound.
    #[inline]
    fn breach(&self, basic: &Basic) -> Option<(bool, &Num)> {
        let range = &self.ranges[basic.variable];
        let divisor = basic.row.last();
        match (&range.least, &range.greatest) {
            (Some(least), _) if basic.scaled < least * &divisor => Some((true, least)),
            (_, Some(greatest)) if basic.scaled > greatest * &divisor => Some((false, greatest)),
            _ => None,
        }
    }

    /// The row whose bound is farthest from the present point.
    fn row_to_repair(&self, bland: bool) -> Option<(usize, bool, Num)> {
        let breaches = self.rows.iter().enumerate().filter_map(|(index, basic)| {
            let (up, bound) = self.breach(basic)?;
            let urgency = if bland {
                -(basic.variable as f64)
            } else {
                let gap = roughly(&(&basic.scaled - &(bound * &basic.row.last())));
                // Numbers too large for a float give NaN, whose sign differs between machines.
                (gap * gap / basic.row.weight()).max(0.0)
            };
            Some((urgency, index, up, bound))
        });
        let (_, index, up, bound) = breaches.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((index, up, bound.clone()))
    }

    /// The columns that can move the row up, or down.
    fn candidates(&self, row: usize, up: bool) -> impl Iterator<Item = Candidate> {
        let costs = &self.cost().row;
        self.rows[row].row.terms().filter_map(move |(column, slope)| {
            let rises = slope.is_negative() != up;
            let price = || Ratio(costs.get(column).abs(), slope.abs());
            self.can_move(column, rises).then(|| Candidate { column, rises, price: price() })
        })
    }

    fn first_cheapest_column(&self, row: usize, up: bool) -> Option<usize> {
        let variable = |candidate: &Candidate| self.columns[candidate.column].variable;
        let order = |a: &Candidate, b: &Candidate| {
            a.price.compare(&b.price).then(variable(a).cmp(&variable(b)))
        };
        self.candidates(row, up).min_by(order).map(|candidate| candidate.column)
    }

    /// Each cheaper column, which falls short even at its other end, goes there with no pivot.
    fn cheapest_column_that_reaches(
        &mut self,
        row: usize,
        up: bool,
        bound: &Num,
    ) -> Result<Option<usize>, Halt> {
        let order = |a: &Candidate, b: &Candidate| {
            a.price.compare(&b.price).then_with(|| b.price.1.cmp(&a.price.1))
        };
        // The cheapest mostly reaches, and finding it needs no sorting.
        let Some(cheapest) = self.candidates(row, up).min_by(order) else { return Ok(None) };
        if self.end_that_falls_short(row, bound, &cheapest).is_none() {
            return Ok(Some(cheapest.column));
        }
        let mut candidates: Vec<Candidate> = self.candidates(row, up).collect();
        candidates.sort_by(order);
        for candidate in candidates {
            poll()?;
            match self.end_that_falls_short(row, bound, &candidate) {
                Some(end) => self.move_column(candidate.column, end),
                None => return Ok(Some(candidate.column)),
            }
        }
        Ok(None)
    }

    fn end_that_falls_short(&self, row: usize, bound: &Num, candidate: &Candidate) -> Option<Num> {
        let (basic, resting) = (&self.rows[row], &self.columns[candidate.column]);
        let end = self.ranges[resting.variable].end(candidate.rises)?;
        let reach = &(end - &resting.value) * &basic.row.get(candidate.column);
        let gap = &(bound * &basic.row.last()) - &basic.scaled;
        (reach.abs() < gap.abs()).then(|| end.clone())
    }

    /// The primal method: moves a variable as far up, or down, as it goes, given that every
    /// variable is in its range. Gives whether there is an end to that.
    pub fn push(&mut self, variable: usize, up: bool) -> Result<bool, Halt> {
        let mut stalls = 0;
        loop {
            poll()?;
            let bland = stalls > self.stall_limit();
            let Some((column, rises)) = self.steepest_column(variable, up, bland) else {
                return Ok(true);
            };
            let resting = &self.columns[column];
            let own_end = self.ranges[resting.variable].end(rises);
            let block = self.first_block(column, rises).filter(|(distance, ..)| {
                let own_distance = own_end.map(|end| Ratio((end - &resting.value).abs(), Num::ONE));
                own_distance.is_none_or(|own| distance.compare(&own).is_lt())
            });
            match (block, own_end) {
                (Some((distance, row, bound)), _) => {
                    stalls = if distance.0.is_zero() { stalls + 1 } else { 0 };
                    self.pivot(row, column, bound)?;
                }
                (None, Some(end)) => self.move_column(column, end.clone()),
                (None, None) => return Ok(false),
            }
        }
    }

    /// The column that moves the variable up, or down, fastest, and whether it must rise.
    fn steepest_column(&self, variable: usize, up: bool, bland: bool) -> Option<(usize, bool)> {
        let row = match self.places[variable] {
            Place::Column(column) => return self.can_move(column, up).then_some((column, up)),
            Place::Row(row) => &self.rows[row].row,
        };
        let useful = row.terms().filter(|(j, slope)| self.can_move(*j, slope.is_negative() != up));
        let (column, slope) = if bland {
            useful.min_by_key(|(j, _)| self.columns[*j].variable)?
        } else {
            useful.max_by_key(|(_, slope)| slope.abs())?
        };
        Some((column, slope.is_negative() != up))
    }

    /// How far the column can go until a row meets a bound, with that row and bound.
    fn first_block(&self, column: usize, up: bool) -> Option<(Ratio, usize, Num)> {
        let blocks = self.rows.iter().enumerate().filter_map(|(index, basic)| {
            let slope = Some(basic.row.get(column)).filter(|slope| !slope.is_zero())?;
            let bound = self.ranges[basic.variable].end(slope.is_negative() != up)?;
            let gap = &(bound * &basic.row.last()) - &basic.scaled;
            Some((Ratio(gap.abs(), slope.abs()), index, bound.clone()))
        });
        let variable = |row: usize| self.rows[row].variable;
        blocks.min_by(|a, b| a.0.compare(&b.0).then(variable(a.1).cmp(&variable(b.1))))
    }
}
