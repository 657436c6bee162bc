//! The variables, and the places inside them, that may have lost their values at some point.

use rustc_hash::FxHashSet;

use crate::ir::{Key, Kind, Node, Place, VarId};
use crate::value::{FieldName, Value};

/// One step of the way to a place.
#[derive(Clone, PartialEq)]
pub enum Step {
    Field(FieldName),
    /// A constant index or key that no other constant stands for: so not `-1`, nor a range.
    Fixed(String),
    /// An index as it is spelt, and the variables that it reads.
    Computed(String, Vec<VarId>),
    /// Any other, or one whose variables have changed since.
    Unknown,
}

impl Step {
    fn of(key: &Key) -> Step {
        let index = match key {
            Key::Field(name) => return Step::Field(*name),
            Key::Index(index) => index,
        };
        let (mut spelling, mut vars) = (String::new(), Vec::new());
        let is_unknown = index.any(&mut |node| {
            vars.extend(node.place().map(|place| place.var));
            spelt(node).map(|word| spelling.push_str(&word)).is_none()
        });
        let mut bare = index;
        while let Kind::Release { value, .. } = &bare.kind {
            bare = value;
        }
        match bare.constant() {
            _ if is_unknown => Step::Unknown,
            Some(Value::Int(0..) | Value::Short(_) | Value::Point(_) | Value::Packed(_)) => {
                Step::Fixed(spelling)
            }
            _ => Step::Computed(spelling, vars),
        }
    }

    /// Whether they surely lead to different parts of one value. `x` may be an index's other name.
    fn differs_from(&self, other: &Step) -> Option<bool> {
        match (self, other) {
            (Step::Field(a), Step::Field(b)) if a.axis().or(b.axis()).is_none() => Some(a != b),
            (Step::Fixed(a), Step::Fixed(b)) => Some(a != b),
            _ => None,
        }
    }
}

/// One node of an index, without its children; `None` if it might give another value next time.
fn spelt(node: &Node) -> Option<String> {
    Some(match &node.kind {
        Kind::Const(value) => format!("{} ", crate::value::print::literal(value).ok()?),
        Kind::Read(place) => {
            let steps = place.path.iter().map(|step| match step.key {
                Key::Field(name) => format!(".{}", name.as_str()),
                Key::Index(_) => "[]".into(),
            });
            format!("${}{} ", place.var.0, steps.collect::<String>())
        }
        Kind::Binary(op, ..) => format!("{} ", op.symbol()),
        Kind::Tuple(items) => format!("tuple{} ", items.len()),
        Kind::Negate(_) => "negate ".into(),
        Kind::Release { .. } => String::new(),
        _ => return None,
    })
}

/// A place, as far as it can be told from others.
#[derive(Clone, PartialEq)]
pub struct MovePath {
    var: VarId,
    steps: Vec<Step>,
}

impl MovePath {
    pub fn of(place: &Place) -> MovePath {
        MovePath {
            var: place.var,
            steps: place.path.iter().map(|step| Step::of(&step.key)).collect(),
        }
    }

    pub fn field(var: VarId, name: FieldName) -> MovePath {
        MovePath { var, steps: vec![Step::Field(name)] }
    }

    /// For when some variables change.
    pub fn forget(&mut self, changes: impl Fn(VarId) -> bool) {
        for step in &mut self.steps {
            if matches!(step, Step::Computed(_, vars) if vars.iter().any(|&var| changes(var))) {
                *step = Step::Unknown;
            }
        }
    }

    fn may_overlap(&self, other: &MovePath) -> bool {
        let mut verdicts =
            self.steps.iter().zip(&other.steps).map_while(|(a, b)| a.differs_from(b));
        self.var == other.var && !verdicts.any(|differs| differs)
    }

    fn surely_holds(&self, other: &MovePath) -> bool {
        self.var == other.var
            && other.steps.starts_with(&self.steps)
            && !self.steps.contains(&Step::Unknown)
    }
}

/// Code that is never reached has lost nothing, so the default also stands for that.
#[derive(Clone, Default)]
pub struct MovedSet {
    wholes: FxHashSet<VarId>,
    parts: Vec<MovePath>,
}

impl MovedSet {
    pub fn add(&mut self, place: &Place) {
        if place.path.is_empty() {
            self.wholes.insert(place.var);
        } else {
            self.add_part(MovePath::of(place));
        }
    }

    fn add_part(&mut self, path: MovePath) {
        if !self.parts.contains(&path) {
            self.parts.push(path);
        }
    }

    /// Gives whether the other had lost anything more.
    pub fn include(&mut self, other: &MovedSet) -> bool {
        let before = self.wholes.len() + self.parts.len();
        self.wholes.extend(&other.wholes);
        other.parts.iter().for_each(|path| self.add_part(path.clone()));
        self.wholes.len() + self.parts.len() > before
    }

    pub fn variables(&self) -> impl Iterator<Item = VarId> {
        self.wholes.iter().copied().chain(self.parts.iter().map(|path| path.var))
    }

    pub fn has_part_of(&self, var: VarId) -> bool {
        self.parts.iter().any(|path| path.var == var)
    }

    /// Whether reading the place might meet what is gone.
    pub fn touches(&self, place: &Place) -> bool {
        self.wholes.contains(&place.var)
            || self.has_part_of(place.var) && {
                let read = MovePath::of(place);
                self.parts.iter().any(|path| path.may_overlap(&read))
            }
    }

    pub fn fill_whole(&mut self, var: VarId) {
        self.wholes.remove(&var);
        self.parts.retain(|path| path.var != var);
    }

    pub fn fill(&mut self, filled: &MovePath) {
        self.parts.retain(|path| !filled.surely_holds(path));
    }

    /// For when a variable changes, so that an index that reads it may mean another place.
    pub fn forget(&mut self, changed: VarId) {
        self.parts.iter_mut().for_each(|path| path.forget(|var| var == changed));
    }
}
