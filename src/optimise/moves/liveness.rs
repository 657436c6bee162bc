//! What may still be read after some point: of each variable, and of each place inside one.
//!
//! It is built by walking a function backwards, so whatever is recorded last happens first.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Tables, VarId};
use crate::optimise::paths::Path;

/// How many uses of parts of one variable are told apart.
const MOST_EVENTS: usize = 12;

#[derive(Clone, Copy)]
enum Event<'a> {
    Read(Path<'a>),
    Overwrite(Path<'a>),
}

/// The uses of one variable that are still to come.
#[derive(Clone)]
struct Uses<'a> {
    /// The soonest is last.
    events: SmallVec<[Event<'a>; 1]>,
    /// Whether all of it may be read after those.
    is_read_in_the_end: bool,
}

impl<'a> Uses<'a> {
    fn settled(is_read_in_the_end: bool) -> Uses<'a> {
        Uses { events: SmallVec::new(), is_read_in_the_end }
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

    fn or(&self, other: &Uses<'a>) -> Uses<'a> {
        let mut either = Uses::settled(self.is_read_in_the_end || other.is_read_in_the_end);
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
            *self = Uses::settled(true);
        }
        if !is_repeat {
            self.events.push(event);
        }
    }
}

#[derive(Clone)]
pub struct LiveSet<'a> {
    tables: &'a Tables,
    /// Of any other, a variable private to the frame is never read again, and the rest may be.
    variables: FxHashMap<VarId, Uses<'a>>,
}

impl<'a> LiveSet<'a> {
    /// As at the end of a function.
    pub fn nothing(tables: &'a Tables) -> LiveSet<'a> {
        LiveSet { tables, variables: FxHashMap::default() }
    }

    fn uses(&self, var: VarId) -> Uses<'a> {
        self.variables
            .get(&var)
            .cloned()
            .unwrap_or_else(|| Uses::settled(!self.tables[var].is_private()))
    }

    fn set(&mut self, var: VarId, uses: Uses<'a>) {
        if uses.events.is_empty() && uses.is_read_in_the_end != self.tables[var].is_private() {
            self.variables.remove(&var);
        } else {
            self.variables.insert(var, uses);
        }
    }

    /// Whether nothing reads what the place holds now.
    pub fn is_dead(&self, var: VarId, path: Path) -> bool {
        self.uses(var).is_dead(path)
    }

    /// The variables of which something is known, each with its places that will be assigned.
    pub fn overwritten(&self) -> Vec<(VarId, Path<'a>)> {
        let places = self
            .variables
            .iter()
            .flat_map(|(var, uses)| uses.overwritten().map(|path| (*var, path)));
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
        let mut uses = if path.steps.is_empty() { Uses::settled(is_read) } else { self.uses(var) };
        if !path.steps.is_empty() {
            uses.record(event(path));
        }
        self.set(var, uses);
    }

    /// For when these variables change, so that an index that uses one may mean another place.
    pub fn forget_indices(&mut self, changes: impl Fn(VarId) -> bool) {
        for event in self.variables.values_mut().flat_map(|uses| &mut uses.events) {
            let (Event::Read(path) | Event::Overwrite(path)) = event;
            path.forget(&changes);
        }
    }

    /// Allows for `other` too. `parted` hears of each variable that only one of the two reads.
    pub fn or(&mut self, other: &LiveSet<'a>, mut parted: impl FnMut(VarId)) {
        let only_theirs = other.variables.keys().filter(|var| !self.variables.contains_key(var));
        let vars: Vec<VarId> = self.variables.keys().chain(only_theirs).copied().collect();
        for var in vars {
            let (ours, theirs) = (self.uses(var), other.uses(var));
            if ours.is_dead(Path::WHOLE) != theirs.is_dead(Path::WHOLE) {
                parted(var);
            }
            self.set(var, ours.or(&theirs));
        }
    }
}
