//! Branch and bound, which can be paused and resumed.
//!
//! It goes depth first in bursts, which is cheap and finds solutions early. Between bursts it
//! turns to the most promising subproblem left, so that no endless or fruitless dive can hold it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::arithmetic::floor_quotient;
use super::region::Region;
use super::tableau::Tableau;
use super::tighten::Propagation;
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, afford, poll};

pub type Point = Vec<Num>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// A point of least cost.
    Best,
    /// This many points, or all if there are fewer. More than one needs a bounded region.
    UpTo(usize),
}

#[derive(Debug, Default)]
pub struct Found {
    pub points: Vec<Point>,
    /// Whether there is no end to the solutions. Then `points` holds at least two.
    pub is_endless: bool,
}

/// A part of the region that is still to be searched.
struct Subproblem {
    tableau: Tableau,
    /// A solution in it that has been counted already.
    except: Option<Rc<Point>>,
    /// The parameter that was split to make it.
    narrowed: Option<usize>,
}

/// A subproblem that waits for a later burst, without its bulky tableau.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Deferred {
    least_cost: Num,
    turn: u64,
    /// `(variable, whether it is the upper one, bound)` where the subproblem differs from the root.
    bounds: Vec<(usize, bool, Num)>,
    except: Option<Rc<Point>>,
}

pub struct Search<'a> {
    root: Tableau,
    region: &'a Region,
    /// Made at the first split, which many searches never come to.
    propagation: Option<Propagation<'a>>,
    want: Want,
    stack: Vec<Subproblem>,
    deferred: BinaryHeap<Reverse<Deferred>>,
    turns: u64,
    burst: usize,
    /// The cost that a solution must stay below.
    to_beat: Option<Num>,
    pub found: Found,
}

impl<'a> Search<'a> {
    /// `root` is the best corner of the region.
    pub fn new(region: &'a Region, root: Tableau, want: Want) -> Search<'a> {
        Search {
            stack: vec![Subproblem { tableau: root.clone(), except: None, narrowed: None }],
            root,
            region,
            propagation: None,
            want,
            deferred: BinaryHeap::new(),
            turns: 0,
            burst: 0,
            to_beat: None,
            found: Found::default(),
        }
    }

    pub fn only_below(&mut self, cost: Num) {
        self.to_beat = Some(cost);
    }

    /// Goes on for about `allowance` units of work, and gives whether the search is complete.
    pub fn run(&mut self, allowance: u64) -> Result<bool, Halt> {
        let size = self.root.ranges.len() as u64;
        let mut spent = 0_u64;
        while spent < allowance {
            poll()?;
            let Some(subproblem) = self.next_subproblem()? else { return Ok(true) };
            let known = self.found.points.len();
            spent += 4 * size + self.visit(subproblem)?;
            if let Want::UpTo(enough) = self.want {
                if self.found.is_endless || self.found.points.len() >= enough {
                    return Ok(true);
                }
                // A search that keeps finding solutions is not stuck, however long it takes.
                if self.found.points.len() > known {
                    spent = 0;
                }
            }
        }
        Ok(false)
    }

    fn next_subproblem(&mut self) -> Result<Option<Subproblem>, Halt> {
        // Bursts lengthen as more is deferred, which keeps that far smaller than the tree.
        let depth = 2 * self.root.ranges.len() + 16;
        self.burst += 1;
        if self.stack.len() > depth || self.burst > depth + self.deferred.len() {
            afford::<Deferred>(self.deferred.len())?;
            while let Some(subproblem) = self.stack.pop() {
                self.defer(subproblem);
            }
        }
        if let Some(subproblem) = self.stack.pop() {
            return Ok(Some(subproblem));
        }
        self.burst = 0;
        let Some(Reverse(deferred)) = self.deferred.pop() else { return Ok(None) };
        if self.to_beat.as_ref().is_some_and(|cost| deferred.least_cost >= *cost) {
            return Ok(None);
        }
        let mut tableau = self.root.clone();
        for (variable, up, bound) in &deferred.bounds {
            tableau.narrow(*variable, *up, bound);
        }
        Ok(Some(Subproblem { tableau, except: deferred.except, narrowed: None }))
    }

    fn defer(&mut self, Subproblem { tableau, except, .. }: Subproblem) {
        let mut bounds = Vec::new();
        for (variable, (range, wider)) in tableau.ranges.iter().zip(&self.root.ranges).enumerate() {
            for up in [false, true] {
                if let Some(bound) = range.end(up).filter(|bound| wider.end(up) != Some(bound)) {
                    bounds.push((variable, up, bound.clone()));
                }
            }
        }
        let cost = tableau.cost_variable();
        let least_cost = match self.want {
            Want::Best if tableau.ranges[cost].whole => tableau.value(cost).ceil(),
            Want::Best => tableau.value(cost),
            Want::UpTo(_) => Num::ZERO,
        };
        self.turns += 1;
        self.deferred.push(Reverse(Deferred { least_cost, turn: self.turns, bounds, except }));
    }

    /// Drops the subproblem, splits it or takes a solution from it. Gives the work that took.
    fn visit(
        &mut self,
        Subproblem { mut tableau, except, narrowed }: Subproblem,
    ) -> Result<u64, Halt> {
        if let Some(point) = except {
            self.split_around(tableau, point);
            return Ok(0);
        }
        if let Some(parameter) = narrowed.filter(|i| tableau.ranges[*i].only().is_some()) {
            let propagation = self.propagation.get_or_insert_with(|| Propagation::new(self.region));
            if !propagation.follow(parameter, &mut tableau.ranges)? {
                return Ok(0);
            }
            tableau.clamp_columns();
        }
        tableau.work = 0;
        let promising = self.settle(&mut tableau)?;
        let work = tableau.work;
        if promising {
            match self.variable_to_split(&tableau) {
                Some(variable) => self.split(tableau, variable),
                None => self.accept(tableau)?,
            }
        }
        Ok(work)
    }

    /// Moves to the subproblem's best corner, and gives whether it has one that is good enough.
    fn settle(&self, tableau: &mut Tableau) -> Result<bool, Halt> {
        let Some(to_beat) = &self.to_beat else { return tableau.repair() };
        let cost = tableau.cost_variable();
        let whole = tableau.ranges[cost].whole;
        let ceiling = if whole { to_beat - &Num::ONE } else { to_beat.ceil() };
        tableau.narrow(cost, true, &ceiling);
        if !(tableau.repair()? && (whole || tableau.value(cost) < *to_beat)) {
            return Ok(false);
        }
        limit_dear_columns(tableau, &ceiling);
        Ok(true)
    }

    /// If the corner is not a solution: an open switch, or else the last parameter that should be
    /// whole and is not. The last ones have the most say in both Hermite and reduced bases.
    fn variable_to_split(&self, tableau: &Tableau) -> Option<usize> {
        let broken = (0..tableau.columns.len()).rev().find(|parameter| {
            let (dividend, divisor) = tableau.fraction(*parameter);
            tableau.ranges[*parameter].whole
                && divisor != Num::ONE
                && !dividend.div_mod(&divisor).1.is_zero()
        })?;
        let open = self.region.switches.iter().rev().find(|i| tableau.ranges[**i].only().is_none());
        Some(open.copied().unwrap_or(broken))
    }

    fn split(&mut self, tableau: Tableau, variable: usize) {
        let (dividend, divisor) = tableau.fraction(variable);
        let (mut below, mut rest) = dividend.div_mod(&divisor);
        if tableau.ranges[variable].greatest.as_ref() == Some(&below) {
            (below, rest) = (&below - &Num::ONE, divisor.clone());
        }
        let above = &below + &Num::ONE;
        // The nearer side goes on top of the stack.
        let mut sides = [(true, below), (false, above)];
        if &rest + &rest < divisor {
            sides.reverse();
        }
        self.push_side(tableau.clone(), variable, sides[0].0, &sides[0].1);
        self.push_side(tableau, variable, sides[1].0, &sides[1].1);
    }

    fn push_side(&mut self, mut tableau: Tableau, variable: usize, up: bool, bound: &Num) {
        if tableau.narrow(variable, up, bound) {
            self.stack.push(Subproblem { tableau, except: None, narrowed: Some(variable) });
        }
    }

    /// Splits on one whole parameter: below its value in `point`, above it, and equal to it.
    fn split_around(&mut self, mut tableau: Tableau, point: Rc<Point>) {
        let is_open = |i: &usize| tableau.ranges[*i].whole && tableau.ranges[*i].only().is_none();
        let Some(parameter) = (0..point.len()).rev().find(is_open) else { return };
        let value = &point[parameter];
        let at = self.stack.len();
        for (up, step) in [(true, -1), (false, 1)] {
            if tableau.ranges[parameter].end(!up) != Some(value) {
                self.push_side(tableau.clone(), parameter, up, &(value + &Num::Small(step)));
            }
        }
        tableau.fix(parameter, value);
        self.stack.insert(at, Subproblem { tableau, except: Some(point), narrowed: None });
    }

    fn accept(&mut self, tableau: Tableau) -> Result<(), Halt> {
        let point = tableau.point();
        if self.want == Want::Best {
            self.to_beat = Some(tableau.value(tableau.cost_variable()));
            self.found.points = vec![point];
            return Ok(());
        }
        afford::<Point>(self.found.points.len())?;
        self.found.points.push(point.clone());
        if self.want == Want::UpTo(1) {
            return Ok(());
        }
        if let Some(neighbor) = rational_neighbor(&tableau, &point)? {
            self.found.points.push(neighbor);
            self.found.is_endless = true;
        }
        self.stack.push(Subproblem { tableau, except: Some(Rc::new(point)), narrowed: None });
        Ok(())
    }
}

/// Bounds each whole column by how far it can move before it alone takes the cost past `ceiling`.
fn limit_dear_columns(tableau: &mut Tableau, ceiling: &Num) {
    let costs = tableau.cost().row.clone();
    let room = &(ceiling * &costs.last()) - &tableau.cost().scaled;
    for (j, cost) in costs.terms() {
        let column = &tableau.columns[j];
        let (range, up) = (&mut tableau.ranges[column.variable], !cost.is_negative());
        if range.whole && range.end(up) != Some(&column.value) {
            let reach = floor_quotient(&room, &cost.abs());
            range.narrow(up, if up { &column.value + &reach } else { &column.value - &reach });
        }
    }
}

/// Another solution that differs from `point`, where the tableau stands, in rational parameters only.
fn rational_neighbor(tableau: &Tableau, point: &[Num]) -> Result<Option<Point>, Halt> {
    let is_whole = |i: &usize| tableau.ranges[*i].whole;
    if (0..point.len()).all(|i| is_whole(&i)) {
        return Ok(None);
    }
    let mut slice = tableau.clone();
    for i in (0..point.len()).filter(is_whole) {
        slice.fix(i, &point[i]);
    }
    for i in (0..point.len()).filter(|i| !is_whole(i)) {
        for up in [true, false] {
            slice.push(i, up)?;
            if slice.value(i) != point[i] {
                return Ok(Some(slice.point()));
            }
        }
    }
    Ok(None)
}
