//! A simplex tableau in whole numbers, for variables with bounds.

use super::arithmetic::{mix, quotient};
use super::problem::{LinearForm, Unknown};
use super::region::Region;
use super::row::Row;
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, afford, poll};

/// A variable that the columns decide: `row.last() * variable = Σ row[j] * columns[j]`.
#[derive(Clone, Debug)]
pub struct Basic {
    pub variable: usize,
    pub row: Row,
    /// The variable's value times `row.last()`, which is positive.
    pub scaled: Num,
}

/// A variable that rests at a whole value within its range.
#[derive(Clone, Debug)]
pub struct Column {
    pub variable: usize,
    pub value: Num,
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Row(usize),
    Column(usize),
}

/// Its variables are the region's, then the cost. The cost stays in the last row.
#[derive(Clone, Debug)]
pub struct Tableau {
    pub ranges: Vec<Unknown>,
    pub places: Vec<Place>,
    pub rows: Vec<Basic>,
    pub columns: Vec<Column>,
    /// The effort that pivots have taken: a measure of time that is the same on every run.
    pub work: u64,
}

impl Tableau {
    /// Starts with each parameter at `start`, and a last variable for each of `costs`.
    pub fn new(region: &Region, start: Vec<Num>, costs: &[&LinearForm]) -> Result<Tableau, Halt> {
        let width = start.len();
        let height = region.sums.len() + costs.len();
        afford::<i64>(height.saturating_mul(width + 1))?;
        let mut rows = Vec::with_capacity(height);
        for form in region.sums.iter().chain(costs.iter().copied()) {
            poll()?;
            let row = Row::of_form(form, width, Num::ONE);
            rows.push(Basic { variable: width + rows.len(), row, scaled: form.value_at(&start) });
        }
        let cost_ranges = costs.iter().map(|cost| Unknown::unbounded(region.is_whole(cost)));
        Ok(Tableau {
            ranges: region.ranges.iter().cloned().chain(cost_ranges).collect(),
            places: (0..width).map(Place::Column).chain((0..height).map(Place::Row)).collect(),
            rows,
            columns: (0..).zip(start).map(|(variable, value)| Column { variable, value }).collect(),
            work: 0,
        })
    }

    /// Forgets the cost, so that the variable before it becomes the cost.
    pub fn pop_cost(&mut self) {
        self.ranges.pop();
        self.places.pop();
        self.rows.pop();
    }

    pub fn cost_variable(&self) -> usize {
        self.ranges.len() - 1
    }

    pub fn cost(&self) -> &Basic {
        &self.rows[self.rows.len() - 1]
    }

    /// The variable's value as a dividend and a positive divisor.
    pub fn fraction(&self, variable: usize) -> (&Num, Num) {
        match self.places[variable] {
            Place::Row(i) => (&self.rows[i].scaled, self.rows[i].row.last()),
            Place::Column(j) => (&self.columns[j].value, Num::ONE),
        }
    }

    pub fn value(&self, variable: usize) -> Num {
        let (dividend, divisor) = self.fraction(variable);
        dividend / &divisor
    }

    /// The values of the parameters.
    pub fn point(&self) -> Vec<Num> {
        (0..self.columns.len()).map(|parameter| self.value(parameter)).collect()
    }

    /// Whether the column has room to go up, or down.
    #[inline]
    pub fn can_move(&self, column: usize, up: bool) -> bool {
        let Column { variable, value } = &self.columns[column];
        self.ranges[*variable].end(up) != Some(value)
    }

    /// Moves the variable's upper or lower bound in to `bound`. Gives whether any value is left.
    pub fn narrow(&mut self, variable: usize, up: bool, bound: &Num) -> bool {
        self.ranges[variable].narrow(up, bound.clone());
        if let Place::Column(j) = self.places[variable]
            && !self.ranges[variable].allows(&self.columns[j].value)
        {
            self.move_column(j, bound.clone());
        }
        !self.ranges[variable].is_empty()
    }

    /// Brings each column back into its range after ranges were narrowed.
    pub fn clamp_columns(&mut self) {
        for j in 0..self.columns.len() {
            let Column { variable, value } = &self.columns[j];
            let range = &self.ranges[*variable];
            if !range.allows(value) {
                let above = range.greatest.as_ref().is_some_and(|greatest| value > greatest);
                self.move_column(j, range.end(above).cloned().unwrap_or_default());
            }
        }
    }

    /// Leaves the variable no value but `value`, which its range must allow.
    pub fn fix(&mut self, variable: usize, value: &Num) {
        self.narrow(variable, true, value);
        self.narrow(variable, false, value);
    }

    pub fn move_column(&mut self, column: usize, value: Num) {
        let change = &value - &self.columns[column].value;
        self.columns[column].value = value;
        for basic in &mut self.rows {
            basic.scaled = &basic.scaled + &(&basic.row.get(column) * &change);
        }
    }

    /// Swaps a row's variable, which comes to rest at `value`, with a column's.
    pub fn pivot(&mut self, row: usize, column: usize, value: Num) -> Result<(), Halt> {
        let old = &self.rows[row];
        let (slope, divisor) = (old.row.get(column), old.row.last());
        let (size, sign) = (slope.abs(), Num::Small(slope.signum()));
        // The column moves by `shift / size`.
        let shift = &sign * &(&(&divisor * &value) - &old.scaled);
        let new_entry = &sign * &divisor;

        // The pivot row solved for the column's variable, with two entries chosen so that one
        // `combine` also gives the right new column and divisor.
        let mut solved = if slope.is_negative() { old.row.clone() } else { old.row.negated() };
        let last = solved.len() - 1;
        solved.set(column, &new_entry - &size);
        solved.set(last, Num::ZERO);
        for (index, basic) in self.rows.iter_mut().enumerate() {
            let factor = basic.row.get(column);
            if index != row && !factor.is_zero() {
                poll()?;
                let common = basic.row.combine(&size, &solved, &factor);
                basic.scaled = quotient(&mix(&size, &basic.scaled, &factor, &shift), &common);
                self.work += basic.row.effort();
            }
        }

        let leaving = self.rows[row].variable;
        let entering =
            std::mem::replace(&mut self.columns[column], Column { variable: leaving, value });
        let scaled = &(&size * &entering.value) + &shift;
        solved.set(column, new_entry);
        solved.set(last, size);
        self.rows[row] = Basic { variable: entering.variable, row: solved, scaled };
        self.places.swap(leaving, entering.variable);
        Ok(())
    }
}
