//! The unknowns that a block declares. The model has one for each item, in the order written.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Problem;
use crate::engine::linear::Unknown;
use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};
use crate::value::print::preview;
use crate::value::unknown::{Domain, Linear};
use crate::value::{Dict, Fault, FieldName, Grid, Result, Set, Table, Value};

/// What a name stands for.
pub enum Shape {
    One,
    List(usize),
    Grid(Rc<Grid>),
    Dict(Vec<Value>),
}

impl Shape {
    pub fn of(value: Value) -> Result<Shape> {
        let shape = match value {
            Value::Grid(grid) => Shape::Grid(grid),
            Value::Dict(dict) => Shape::Dict(dict.keys().cloned().collect()),
            _ if value.is_tuple() => {
                return Err(Fault::new(format!("{} is no shape for unknowns", value.describe()))
                    .hint("a grid gives a grid of its size: `cell[filled(w, h, 0)]`"));
            }
            _ if let Some(length) = value.as_whole().filter(|length| !length.is_negative()) => {
                Shape::List(usize::try_from(length.saturated()).unwrap_or(usize::MAX))
            }
            _ if value.items().is_err() => {
                return Err(Fault::expected(
                    "how many unknowns there are, a grid, or their keys",
                    &value,
                ));
            }
            _ => Shape::Dict(Set::of(value.into_vec()?)?.keys().cloned().collect()),
        };
        afford::<(Linear, Unknown, [Value; 2])>(shape.len())?;
        Ok(shape)
    }

    fn len(&self) -> usize {
        match self {
            Shape::One => 1,
            Shape::List(length) => *length,
            Shape::Grid(grid) => grid.cells().len(),
            Shape::Dict(keys) => keys.len(),
        }
    }

    fn filled(&self, mut item: impl FnMut() -> Result<Value>) -> Result<Value> {
        Ok(match self {
            Shape::One => item()?,
            Shape::List(length) => (0..*length).map(|_| item()).collect::<Result<_>>()?,
            Shape::Grid(grid) => {
                let cells = (0..grid.cells().len()).map(|_| item()).collect::<Result<Vec<_>>>()?;
                Grid::new(grid.width(), grid.height(), cells).into()
            }
            Shape::Dict(keys) => {
                let mut table = Table::with_capacity(keys.len());
                for key in keys {
                    table.insert(key.clone(), item()?)?;
                }
                Dict::new(table, None).into()
            }
        })
    }

    /// What finds the item at this position.
    fn key(&self, at: usize) -> Option<Value> {
        match self {
            Shape::One => None,
            Shape::List(_) => Some(at.into()),
            Shape::Grid(grid) => Some(grid.point(at)),
            Shape::Dict(keys) => Some(keys[at].clone()),
        }
    }
}

#[derive(Default)]
pub struct Declared {
    /// Each name's shape, and which of the domains it has.
    names: SmallVec<[(Shape, usize); 4]>,
    domains: SmallVec<[Domain; 2]>,
}

impl Declared {
    pub fn add_name(&mut self, shape: Shape) {
        self.names.push((shape, self.domains.len()));
    }

    /// Gives the names since the last call their domain.
    pub fn end_group(&mut self, domain: Domain) {
        self.domains.push(domain);
    }

    /// Puts the unknowns in the model, and gives `bind` the value of each name.
    pub fn make_unknowns(
        &self,
        problem: &mut Problem,
        fields: &[FieldName],
        bind: impl FnMut(Value),
    ) -> Result<()> {
        let owner = problem.owner.clone();
        {
            let mut model = owner.model();
            model.shown = self.names.iter().map(|(shape, _)| shape.len()).sum();
            let mut ranges = Vec::with_capacity(model.shown);
            for (shape, domain) in &self.names {
                (0..shape.len()).for_each(|_| ranges.push(self.domains[*domain].range()));
            }
            model.linear.unknowns = ranges;
        }
        let unknown = |at, domain: &Domain| {
            let unknown = domain.unknown(at, &owner)?;
            if let Some(notes) = &mut problem.notes {
                notes.name(&unknown, self.label(fields, at).0);
            }
            Ok(unknown)
        };
        self.each_value(unknown, bind)
    }

    /// Gives `take` the value of each name, made of an item for each of the model's unknowns.
    #[inline(always)]
    fn each_value(
        &self,
        mut item: impl FnMut(usize, &Domain) -> Result<Value>,
        mut take: impl FnMut(Value),
    ) -> Result<()> {
        let mut next = 0;
        for (shape, domain) in &self.names {
            poll()?;
            take(shape.filled(|| {
                next += 1;
                item(next - 1, &self.domains[*domain])
            })?);
        }
        Ok(())
    }

    /// The value of each name in a solution, with `none` where `number` has none.
    pub fn solved<'a>(
        &self,
        number: impl Fn(usize) -> Option<&'a Num>,
    ) -> Result<SmallVec<[Value; 4]>> {
        let mut values = SmallVec::new();
        let value = |at, domain: &Domain| Ok(number(at).map(|it| domain.value(it)).into());
        self.each_value(value, |value| values.push(value))?;
        Ok(values)
    }

    /// For one of the model's unknowns that is declared: which name it belongs to, and where.
    fn place(&self, mut at: usize) -> Option<(usize, usize)> {
        for (name, (shape, _)) in self.names.iter().enumerate() {
            match at.checked_sub(shape.len()) {
                Some(beyond) => at = beyond,
                None => return Some((name, at)),
            }
        }
        None
    }

    /// How one of the model's unknowns is written, and its domain if it is a declared one.
    pub fn label(&self, fields: &[FieldName], at: usize) -> (String, Option<&Domain>) {
        let Some((name, at)) = self.place(at) else { return ("an operand".into(), None) };
        let (shape, domain) = &self.names[name];
        let key = shape.key(at).map_or(String::new(), |key| format!("[{key:?}]"));
        (format!("{}{key}", fields[name].as_str()), Some(&self.domains[*domain]))
    }

    /// The points and cells of the first grid that is a shape, but for its commonest cell.
    pub fn clues(&self) -> Vec<(Value, Value)> {
        let grid = |(shape, _): &(Shape, _)| {
            if let Shape::Grid(grid) = shape { Some(Rc::clone(grid)) } else { None }
        };
        let Some(grid) = self.names.iter().find_map(grid) else { return Vec::new() };
        let texts: Vec<String> = grid.cells().iter().map(preview).collect();
        let mut sorted: Vec<&String> = texts.iter().collect();
        sorted.sort_unstable();
        let blank =
            sorted.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map(|same| same[0]);
        let shown = (0..texts.len()).filter(|at| Some(&texts[*at]) != blank);
        shown.map(|at| (grid.point(at), grid.cell(at).clone())).collect()
    }

    /// The index, point or key of one of the model's unknowns in its name's collection.
    pub fn key(&self, at: usize) -> Option<Value> {
        self.place(at).and_then(|(name, at)| self.names[name].0.key(at))
    }
}
