//! A walk as a script's value.

use std::rc::Rc;

use super::rules::{CellKinds, RuleDict, heading};
use crate::diagnostic::plural;
use crate::engine::walk::{Board, Cell, Heading, State, Trace, Walk, WalkError};
use crate::library::framework::{Cached, Gives, LIST, SET, gather};
use crate::library::points::coordinates::{Point, flat_and_whole, point_of};
use crate::runtime::limits::{afford, poll};
use crate::value::print::display;
use crate::value::{Fault, Grid, Opaque, Result, Runtime, Set, Value};

/// What a walk shares with every `what_if` that comes from it.
struct Setting {
    grid: Rc<Grid>,
    kinds: Rc<CellKinds>,
    /// The errors of rules, kept until a walker gets to one.
    failures: Vec<Fault>,
}

pub struct WalkValue {
    setting: Rc<Setting>,
    walk: Walk,
    visited: Cached,
    path: Cached,
}

impl Opaque for WalkValue {
    fn kind(&self) -> &'static str {
        "walk"
    }

    fn summary(&self) -> String {
        match self.walk.trace().map(|trace| trace.steps) {
            Ok(steps) => format!("<walk of {}>", plural(steps as usize, "step")),
            Err(_) => "<walk>".into(),
        }
    }
}

impl Setting {
    #[cold]
    fn fault(&self, error: WalkError) -> Fault {
        match error {
            WalkError::Halted(halt) => halt.into(),
            WalkError::Rule(failure) => self.failures[failure].clone(),
        }
    }
}

#[inline]
pub(super) fn cell_at(grid: &Grid, point: &Value) -> Result<Cell> {
    #[cold]
    fn outside(grid: &Grid, point: &Value) -> Fault {
        let (width, height) = (grid.width(), grid.height());
        flat_and_whole(point).err().unwrap_or_else(|| {
            Fault::new(format!(
                "{point:?} is outside this grid, which is {width} wide and {height} high"
            ))
        })
    }
    match point.as_xy().filter(|&(x, y)| grid.index(x, y).is_some()) {
        Some((x, y)) => Ok(Cell { x: x as u32, y: y as u32 }),
        None => Err(outside(grid, point)),
    }
}

fn point(cell: Cell) -> Value {
    Value::point(cell.x.into(), cell.y.into())
}

/// What a cell shows once a walker has passed with this heading, given what it showed `before`.
pub fn route_mark(before: Option<char>, [dx, dy]: &Heading) -> char {
    match (before, dx.is_zero(), dy.is_zero()) {
        (None | Some('|'), true, _) => '|',
        (None | Some('-'), _, true) => '-',
        _ => '+',
    }
}

impl WalkValue {
    fn new(setting: Rc<Setting>, walk: Walk) -> WalkValue {
        WalkValue { setting, walk, visited: Cached::default(), path: Cached::default() }
    }

    pub(super) fn start(
        grid: &Rc<Grid>,
        from: Point,
        facing: Point,
        ahead: Option<RuleDict>,
        on: Option<RuleDict>,
        wrap: Option<bool>,
        runtime: &mut dyn Runtime,
    ) -> Result<WalkValue> {
        let (grid, wraps) = (Rc::clone(grid), wrap.unwrap_or(false));
        let start = from.read(|from| cell_at(&grid, from))?;
        let facing = heading(facing.value).ok_or_else(|| {
            let hint = "`right` is one, and so is `\">\".heading()`";
            facing.wrong("a heading: a step of two ints other than (0, 0)").hint(hint)
        })?;
        let kinds = Rc::new(CellKinds::of_rules([ahead, on], &grid)?);
        let (rules, failures) = kinds.ask([ahead, on], runtime, facing)?;
        let kind_at = Rc::clone(&kinds).in_grid(Rc::clone(&grid));
        let board = Board::new((grid.width(), grid.height()), kind_at, rules, start, wraps)?;
        let setting = Rc::new(Setting { grid, kinds, failures });
        let walk = Walk::new(board).map_err(|error| setting.fault(error))?;
        Ok(WalkValue::new(setting, walk))
    }

    /// As it was before any `what_if`.
    pub fn grid(&self) -> &Rc<Grid> {
        &self.setting.grid
    }

    pub fn walk(&self) -> &Walk {
        &self.walk
    }

    pub fn trace(&self) -> Result<&Trace> {
        self.walk.trace().map_err(|error| self.setting.fault(error).whole())
    }

    #[inline]
    pub fn loops(&self) -> Result<bool> {
        self.walk.loops().map_err(|error| self.setting.fault(error).whole())
    }

    #[inline]
    pub(super) fn what_if(&self, cell: Cell, value: &Value) -> Result<WalkValue> {
        let walk = self.walk.what_if(cell, self.setting.kinds.of(value)?);
        Ok(WalkValue::new(Rc::clone(&self.setting), walk))
    }

    pub(super) fn visited(&self) -> Result<Gives<SET>> {
        self.visited.get(|| {
            let cells = &self.trace()?.visited;
            afford::<(Value, usize)>(cells.len())?;
            let mut points = Set::with_capacity(cells.len());
            points.add_all(cells.iter().copied().map(point))?;
            Ok(points.into())
        })
    }

    pub(super) fn path(&self) -> Result<Gives<LIST>> {
        self.path.get(|| {
            let headings: Vec<Value> = self.walk.headings().iter().cloned().map(point_of).collect();
            let pair = |state: &State| {
                Value::pair(point(state.at), headings[usize::from(state.heading)].clone())
            };
            let states = &self.trace()?.states;
            gather(states.len(), states.iter().map(pair)).map(Value::from)
        })
    }

    pub fn render(&self) -> Result<String> {
        let grid = self.grid();
        let index = |cell: Cell| cell.y as usize * grid.width() + cell.x as usize;
        let has_rule = self.walk.cells_with_rules();
        let mut marks = vec![None; has_rule.len()];
        for state in self.trace()?.states.iter().filter(|state| !has_rule[index(state.at)]) {
            let mark = &mut marks[index(state.at)];
            *mark = Some(route_mark(*mark, &self.walk.headings()[usize::from(state.heading)]));
        }
        marks[index(self.walk.start())] = None;
        for cell in self.walk.changed_cells() {
            marks[index(cell)] = Some('O');
        }
        poll()?;
        let cells = marks.into_iter().zip(grid.cells().as_slice().iter());
        let cells = cells.map(|(mark, cell)| mark.map_or_else(|| cell.clone(), Value::from));
        display(&Grid::new(grid.width(), grid.height(), cells.collect::<Vec<_>>()).into())
    }
}
