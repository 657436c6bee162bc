//! Trades an unbounded region for a bounded one that has a solution just when it has.
//!
//! A bound that some endless direction leads away from can always be met by going far enough that
//! way, so it is dropped. What then remains repeats along its endless lines, so one period is kept.

use super::arithmetic::{ceil_quotient, common_denominator};
use super::equations::solve_equations;
use super::form::{moved, values_at};
use super::problem::{LinearForm, Unknown};
use super::region::Region;
use super::search::Point;
use super::simplex::{Relaxed, relax};
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, poll};

pub struct Confined {
    pub region: Region,
    /// Leads away from every dropped bound, and along all the others.
    escape: Point,
    /// A step that takes any solution of the first region to another, if it is unbounded.
    pub endless_step: Option<Point>,
}

pub fn confine(open: &Region) -> Result<Confined, Halt> {
    let count = open.parameters().len();
    let mut confined =
        Confined { region: open.clone(), escape: vec![Num::ZERO; count], endless_step: None };
    if open.parameters().iter().any(|range| range.width().is_none()) {
        confined.drop_escapable_bounds()?;
        confined.keep_one_period()?;
    }
    Ok(confined)
}

impl Confined {
    fn drop_escapable_bounds(&mut self) -> Result<(), Halt> {
        // With every bound at zero, the region's points are its endless directions.
        let mut cone = self.region.clone();
        for range in &mut cone.ranges {
            for end in [&mut range.least, &mut range.greatest].into_iter().flatten() {
                *end = Num::ZERO;
            }
        }
        let Relaxed::Best(apex) = relax(&cone, &LinearForm::default())? else { return Ok(()) };
        for variable in 0..cone.ranges.len() {
            let range = &self.region.ranges[variable];
            if range.least.is_some() == range.greatest.is_some() {
                continue;
            }
            let falls = range.greatest.is_some();
            let mut tableau = apex.clone();
            tableau.narrow(variable, falls, &Num::Small(if falls { -1 } else { 1 }));
            if !tableau.repair()? {
                continue;
            }
            let ray = tableau.point();
            self.escape = moved(&self.escape, &common_denominator(&ray), &ray);
            self.endless_step = Some(self.escape.clone());
            for (other, range) in self.region.ranges.iter_mut().enumerate() {
                if !tableau.fraction(other).0.is_zero() {
                    *range = Unknown::unbounded(range.whole);
                }
            }
        }
        Ok(())
    }

    fn keep_one_period(&mut self) -> Result<(), Halt> {
        let region = &mut self.region;
        let bounded: Vec<LinearForm> = (region.forms().zip(&region.ranges))
            .filter(|(_, range)| range.least.is_some() || range.greatest.is_some())
            .map(|(form, _)| form)
            .collect();
        let kinds: Vec<_> =
            region.parameters().iter().map(|p| Unknown::unbounded(p.whole)).collect();
        let Some(lines) = solve_equations(&kinds, bounded.iter())? else { return Ok(()) };
        for (line, &parameter) in lines.free.iter().enumerate() {
            poll()?;
            // A rational parameter slides along its line at will, and its period here is 1.
            let period = lines.forms[parameter].coefficient_of(line);
            region.ranges[parameter].least = Some(Num::ZERO);
            region.ranges[parameter].greatest = Some(&period - &Num::ONE);
            self.endless_step.get_or_insert_with(|| {
                let mut unit = vec![Num::ZERO; lines.free.len()];
                unit[line] = Num::ONE;
                values_at(&lines.forms, &unit)
            });
        }
        Ok(())
    }

    /// Turns a solution of the bounded region into one of `open`, the region it was made from.
    pub fn release(&self, open: &Region, point: Point) -> Point {
        if self.endless_step.is_none() {
            return point;
        }
        let needs = open.forms().zip(&open.ranges).filter_map(|(form, range)| {
            let speed = Some(form.value_at(&self.escape)).filter(|speed| !speed.is_zero())?;
            let bound = range.end(speed.is_negative())?;
            Some(ceil_quotient(&(bound - &form.value_at(&point)), &speed))
        });
        moved(&point, &needs.max().unwrap_or_default(), &self.escape)
    }
}
