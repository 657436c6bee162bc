//! Turning a script's `ahead` and `on` into the engine's table.

use std::cell::Cell;
use std::rc::Rc;

use crate::engine::walk::{
    Answer, Heading, Kind, MAX_HEADINGS, PLAIN, Rules, TooManyHeadings, When,
};
use crate::library::framework::{Blamed, DICT, parameter, wrong};
use crate::library::points::coordinates::point_of;
use crate::runtime::limits::poll;
use crate::value::{Dict, Fault, Grid, Result, Runtime, Short, Table, Value};

/// `ahead` or `on`.
#[derive(Clone, Copy)]
pub(super) struct RuleDict<'a> {
    rules: &'a Dict,
    slot: usize,
}

parameter!(RuleDict<'a>: DICT, Role::Called, |value, slot| match value {
    Value::Dict(rules) => Ok(RuleDict { rules, slot }),
    _ => Err(wrong(value, slot, "a dict from cells to rules")
        .hint(r##"for example `{"#": turn_right}`"##)),
});

/// The cells that have rules.
pub(super) struct CellKinds {
    /// Each is of the kind after its position.
    named: Table<()>,
    /// The kind of all other cells: plain, unless a dict of rules has a default.
    others: Kind,
}

impl CellKinds {
    pub fn of_rules(given: [Option<RuleDict>; 2], grid: &Grid) -> Result<CellKinds> {
        let (mut named, mut has_default) = (Table::default(), false);
        for RuleDict { rules, slot } in given.into_iter().flatten() {
            for (cell, rule) in rules.iter() {
                check_rule(grid, cell, rule).blame(slot)?;
                named.add(cell.clone())?;
            }
            has_default |= rules.default.is_some();
        }
        let others = if has_default { named.len() as Kind + 1 } else { PLAIN };
        Ok(CellKinds { named, others })
    }

    #[inline]
    pub fn of(&self, cell: &Value) -> Result<Kind> {
        Ok(self.named.position(cell)?.map_or(self.others, |position| position as Kind + 1))
    }

    /// Tells the kind of the cell at a place in reading order.
    pub fn in_grid(self: Rc<CellKinds>, grid: Rc<Grid>) -> Box<dyn Fn(usize) -> Kind> {
        #[inline(never)]
        fn look_up(kinds: &CellKinds, cell: &Value, last: &Cell<Option<(Short, Kind)>>) -> Kind {
            // What cannot be a key is not among the keys.
            let kind = kinds.of(cell).unwrap_or(kinds.others);
            if let Value::Short(short) = cell {
                last.set(Some((*short, kind)));
            }
            kind
        }
        // Grids hold long runs of one character.
        let last = Cell::new(None);
        Box::new(move |index| match (&*grid.cell(index), last.get()) {
            (Value::Short(short), Some((known, kind))) if *short == known => kind,
            (cell, _) => look_up(&self, cell, &last),
        })
    }

    /// Asks every rule about every heading. Gives their errors too, as `Answer::Fails` numbers them.
    pub fn ask(
        &self,
        [ahead, on]: [Option<RuleDict>; 2],
        runtime: &mut dyn Runtime,
        facing: Heading,
    ) -> Result<(Rules, Vec<Fault>)> {
        let mut failures = Vec::new();
        let last_kind = self.others.max(self.named.len() as Kind);
        let rules = Rules::ask(facing, last_kind, |kind, when, heading| -> Result<Answer> {
            let given = if when == When::Ahead { ahead } else { on };
            let Some(RuleDict { rules, slot }) = given else {
                return Ok(Answer::NoRule);
            };
            let rule = if kind == self.others {
                rules.default.as_ref()
            } else {
                rules.lookup(self.named.at(kind as usize - 1).0)?
            };
            let Some(rule) = rule else { return Ok(Answer::NoRule) };
            let answer = runtime
                .apply(rule, Value::pair(heading[0].clone().into(), heading[1].clone().into()));
            // Ctrl-C and the limits must not be put off like a rule's own error.
            poll()?;
            Ok(match answer.and_then(|answer| headings(&answer)) {
                Ok(answer) => answer,
                Err(fault) => {
                    failures.push(fault.whole().argument(slot));
                    Answer::Fails(failures.len() - 1)
                }
            })
        })?;
        Ok((rules, failures))
    }
}

fn check_rule(grid: &Grid, cell: &Value, rule: &Value) -> Result<()> {
    if !rule.is_function() {
        return Err(Fault::expected(&format!("a function as the rule for {cell:?}"), rule).hint(
            "a rule takes the heading: `d => left` always goes left, and `d => none` stops",
        ));
    }
    if cell.as_glyph().is_none() && grid.cells().iter().all(|cell| cell.as_glyph().is_some()) {
        return Err(Fault::new(format!(
            "no cell can be {cell:?}, as this is a grid of characters"
        ))
        .hint("give each character, in quotes, a rule of its own"));
    }
    Ok(())
}

pub(super) fn heading(value: &Value) -> Option<Heading> {
    let whole = || match &*value.as_seq()? {
        [x, y] => Some([x.as_whole()?, y.as_whole()?]),
        _ => None,
    };
    value
        .as_xy()
        .map(|(x, y)| [x.into(), y.into()])
        .or_else(whole)
        .filter(|[x, y]| !(x.is_zero() && y.is_zero()))
}

/// Reads what a rule gave.
fn headings(answer: &Value) -> Result<Answer> {
    if let Some(heading) = heading(answer) {
        return Ok(Answer::Heading(heading));
    }
    let several = match answer {
        Value::None => Some(Vec::new()),
        Value::Set(set) => set.keys().map(heading).collect(),
        _ => answer.as_seq().and_then(|items| items.iter().map(heading).collect()),
    };
    several.map(Answer::Headings).ok_or_else(|| {
        Fault::expected("a rule to give a heading, a list of headings or none", answer)
            .hint("a heading is a step of two ints other than (0, 0), such as `left`")
    })
}

impl From<TooManyHeadings> for Fault {
    fn from(TooManyHeadings(headings): TooManyHeadings) -> Fault {
        let first: Value = headings.into_iter().take(5).map(point_of).collect();
        Fault::new(format!("these rules lead to more than {MAX_HEADINGS} headings"))
            .detail(format!("the first are {first:?}"))
            .hint("for states with no such limit, use `bfs`")
    }
}
