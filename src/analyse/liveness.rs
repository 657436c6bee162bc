//! What may still be read after some point: of each variable, and of each place inside one.
//!
//! It is built by walking a function backwards, so whatever is recorded last happens first.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Access, Key, Kind, Node, Tables, VarId};
use crate::syntax::ast::BinaryOp;
use crate::value::{Value, equal, same_inline};

/// How many uses of parts of one variable are told apart.
const MOST_EVENTS: usize = 12;

/// The way from a variable to a place, as far as it is known. It stops before a coordinate, since
/// a point has those only while all of it is there.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    pub steps: &'a [Access],
    /// How many of the steps would lead to the same place from here.
    known: usize,
}

impl<'a> Path<'a> {
    pub const WHOLE: Path<'static> = Path { steps: &[], known: 0 };

    pub fn of(var: VarId, steps: &'a [Access]) -> Path<'a> {
        let is_axis = |step: &Access| matches!(step.key, Key::Field(name) if name.axis().is_some());
        let steps = &steps[..steps.iter().position(is_axis).unwrap_or(steps.len())];
        let is_known = |step: &&Access| step.index().is_none_or(is_repeatable);
        let mut path = Path { steps, known: steps.iter().take_while(is_known).count() };
        path.forget(|other| other == var);
        path
    }

    pub fn is_known(self) -> bool {
        self.known == self.steps.len()
    }

    /// For when variables that its indices may use are about to change.
    pub fn forget(&mut self, changes: impl Fn(VarId) -> bool) {
        let uses =
            |index: &Node| index.any(&mut |node| node.place().is_some_and(|it| changes(it.var)));
        let first = self.steps[..self.known].iter().position(|step| step.index().is_some_and(uses));
        self.known = first.unwrap_or(self.known);
    }

    /// Whether the other is surely this place or inside it.
    pub fn holds(self, other: Path) -> bool {
        self.is_known()
            && self.steps.len() <= other.known
            && self.steps.iter().zip(other.steps).all(|(a, b)| match (&a.key, &b.key) {
                (Key::Field(a), Key::Field(b)) => a == b,
                (Key::Index(a), Key::Index(b)) => is_same(a, b),
                _ => false,
            })
    }

    fn may_overlap(self, other: Path) -> bool {
        // Only a collection, not a text or a slice, has items that lie apart.
        let is_apart = |(a, b): (&Access, &Access)| match (&a.key, &b.key) {
            (Key::Field(a), Key::Field(b)) => Some(a != b),
            (Key::Index(a), Key::Index(b)) => match (a.constant()?, b.constant()?) {
                (Value::Int(..0), _) | (_, Value::Int(..0)) => None,
                (a, b) => same_inline(a, b).map(|same| !same),
            },
            _ => None,
        };
        !self.steps.iter().zip(other.steps).map_while(is_apart).any(|apart| apart)
    }
}

/// Whether an index is cheap, and gives the same each time while its variables stay as they are.
pub fn is_repeatable(index: &Node) -> bool {
    use BinaryOp::{Add, FloorDivide, Modulo, Multiply, Subtract};
    let mut size = 0;
    !index.any(&mut |node| {
        size += 1;
        size > 12
            || !matches!(
                node.kind,
                Kind::Const(_)
                    | Kind::Read(_)
                    | Kind::Tuple(_)
                    | Kind::Negate(_)
                    | Kind::Binary(Add | Subtract | Multiply | FloorDivide | Modulo, ..)
            )
    })
}

/// Whether two repeatable indices are written alike.
pub fn is_same(a: &Node, b: &Node) -> bool {
    let is_same_kind = match (&a.kind, &b.kind) {
        (Kind::Const(a), Kind::Const(b)) => equal(a, b).unwrap_or(false),
        (Kind::Read(a), Kind::Read(b)) => {
            let field =
                |step: &Access| if let Key::Field(name) = step.key { Some(name) } else { None };
            a.var == b.var && a.path.iter().map(field).eq(b.path.iter().map(field))
        }
        (Kind::Binary(a, ..), Kind::Binary(b, ..)) => a == b,
        (Kind::Tuple(a), Kind::Tuple(b)) => a.len() == b.len(),
        (Kind::Negate(_), Kind::Negate(_)) => true,
        _ => false,
    };
    is_same_kind && a.children().into_iter().zip(b.children()).all(|(a, b)| is_same(a, b))
}

#[derive(Clone, Copy)]
enum Event<'a> {
    Read(Path<'a>),
    Overwrite(Path<'a>),
}

/// What becomes of one variable.
#[derive(Clone)]
struct Fate<'a> {
    /// The soonest is last.
    events: SmallVec<[Event<'a>; 1]>,
    /// Whether all of it may be read after those.
    is_read_in_the_end: bool,
}

impl<'a> Fate<'a> {
    fn settled(is_read_in_the_end: bool) -> Fate<'a> {
        Fate { events: SmallVec::new(), is_read_in_the_end }
    }

    fn is_dead(&self, path: Path) -> bool {
        for event in self.events.iter().rev() {
            match *event {
                Event::Overwrite(other) if other.holds(path) => return true,
                // An assignment needs all that is on the way to its place, and may shift items.
                Event::Read(other) | Event::Overwrite(other) if other.may_overlap(path) => {
                    return false;
                }
                _ => {}
            }
        }
        !self.is_read_in_the_end
    }

    fn overwritten(&self) -> impl Iterator<Item = Path<'a>> {
        self.events.iter().filter_map(|event| match event {
            Event::Overwrite(path) => Some(*path),
            Event::Read(_) => None,
        })
    }

    fn or(&self, other: &Fate<'a>) -> Fate<'a> {
        let mut either = Fate::settled(self.is_read_in_the_end || other.is_read_in_the_end);
        if !either.is_read_in_the_end {
            for Event::Read(path) | Event::Overwrite(path) in
                self.events.iter().chain(&other.events)
            {
                either.record(Event::Read(*path));
            }
        }
        let in_both = |path: &Path| self.is_dead(*path) && other.is_dead(*path);
        for path in self.overwritten().chain(other.overwritten()).filter(in_both) {
            either.record(Event::Overwrite(path));
        }
        either
    }

    fn record(&mut self, event: Event<'a>) {
        let is_repeat = match (event, self.events.last()) {
            (Event::Read(a), Some(&Event::Read(b))) => b.holds(a),
            (Event::Read(_), None) => self.is_read_in_the_end,
            (Event::Overwrite(a), Some(&Event::Overwrite(b))) => b.holds(a) && a.holds(b),
            _ => false,
        };
        if self.events.len() == MOST_EVENTS {
            *self = Fate::settled(true);
        }
        if !is_repeat {
            self.events.push(event);
        }
    }
}

#[derive(Clone)]
pub struct Later<'a> {
    tables: &'a Tables,
    /// Of any other, a variable private to the frame is never read again, and the rest may be.
    fates: FxHashMap<VarId, Fate<'a>>,
}

impl<'a> Later<'a> {
    /// As at the end of a function.
    pub fn nothing(tables: &'a Tables) -> Later<'a> {
        Later { tables, fates: FxHashMap::default() }
    }

    fn fate(&self, var: VarId) -> Fate<'a> {
        self.fates
            .get(&var)
            .cloned()
            .unwrap_or_else(|| Fate::settled(!self.tables[var].is_private()))
    }

    fn set(&mut self, var: VarId, fate: Fate<'a>) {
        if fate.events.is_empty() && fate.is_read_in_the_end != self.tables[var].is_private() {
            self.fates.remove(&var);
        } else {
            self.fates.insert(var, fate);
        }
    }

    /// Whether nothing reads what the place holds now.
    pub fn is_dead(&self, var: VarId, path: Path) -> bool {
        self.fate(var).is_dead(path)
    }

    /// The variables of which something is known, each with its places that will be assigned.
    pub fn overwritten(&self) -> Vec<(VarId, Path<'a>)> {
        let places =
            self.fates.iter().flat_map(|(var, fate)| fate.overwritten().map(|path| (*var, path)));
        places.collect()
    }

    pub fn read(&mut self, var: VarId, path: Path<'a>) {
        self.record(var, path, true, Event::Read);
    }

    /// `is_whole` says that the path is all of the way to the place that is assigned.
    pub fn overwrite(&mut self, var: VarId, path: Path<'a>, is_whole: bool) {
        if is_whole {
            self.record(var, path, false, Event::Overwrite);
        } else {
            self.read(var, path);
        }
    }

    fn record(
        &mut self,
        var: VarId,
        path: Path<'a>,
        is_read: bool,
        event: fn(Path<'a>) -> Event<'a>,
    ) {
        let mut fate = if path.steps.is_empty() { Fate::settled(is_read) } else { self.fate(var) };
        if !path.steps.is_empty() {
            fate.record(event(path));
        }
        self.set(var, fate);
    }

    /// For when these variables change, so that an index that uses one may mean another place.
    pub fn forget_indices(&mut self, changes: impl Fn(VarId) -> bool) {
        for event in self.fates.values_mut().flat_map(|fate| &mut fate.events) {
            let (Event::Read(path) | Event::Overwrite(path)) = event;
            path.forget(&changes);
        }
    }

    /// Allows for `other` too. `parted` hears of each variable that only one of the two reads.
    pub fn or(&mut self, other: &Later<'a>, mut parted: impl FnMut(VarId)) {
        let only_theirs = other.fates.keys().filter(|var| !self.fates.contains_key(var));
        let vars: Vec<VarId> = self.fates.keys().chain(only_theirs).copied().collect();
        for var in vars {
            let (ours, theirs) = (self.fate(var), other.fate(var));
            if ours.is_dead(Path::WHOLE) != theirs.is_dead(Path::WHOLE) {
                parted(var);
            }
            self.set(var, ours.or(&theirs));
        }
    }
}
