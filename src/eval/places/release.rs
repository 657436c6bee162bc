//! Letting go of values that nothing will read, so that others can change them in place.

use super::path::{eval_keys, let_go, unshared_place};
use super::reads::Route;
use crate::eval::operand::Child;
use crate::eval::variables::Slot;
use crate::eval::{Builder, Expr, Frame, Machine, Stmt, closure};
use crate::ir::{Kind, Node, Place};
use crate::value::Value;

#[derive(Default)]
pub struct Releases(Box<[Route]>);

impl Releases {
    #[inline(always)]
    pub fn run(&self, m: &mut Machine, f: &mut Frame) {
        for route in &self.0 {
            match (route.root.slot, route.hops.is_empty()) {
                (Slot::Local(slot), true) => f[slot].set(Value::Released),
                (Slot::Local(slot), false) if !f[slot].is_unique() => {}
                _ => drop(reach(route, m, f, |place| let_go(place, Value::Released))),
            }
        }
    }

    pub fn into_stmt(self) -> Stmt {
        closure(move |m, f| {
            self.run(m, f);
            Ok(())
        })
    }

    /// Whether a place alone holds a collection of collections.
    #[inline(always)]
    pub fn would_free_items(&self, m: &mut Machine, f: &mut Frame) -> bool {
        self.0
            .iter()
            .any(|route| reach(route, m, f, |place| place.owns_collections()) == Some(true))
    }
}

/// Visits a place that nothing else can see. An index that fails here will fail again where the
/// script has it.
#[inline(never)]
fn reach<T>(
    route: &Route,
    m: &mut Machine,
    f: &mut Frame,
    visit: fn(&mut Value) -> T,
) -> Option<T> {
    let keys = eval_keys(&route.hops, m, f).map_err(|_| m.take_error()).ok()?;
    route.root.slot.reach(m, f, |base| unshared_place(base, &route.hops, &keys).map(visit))?
}

impl Builder<'_> {
    pub fn release(&mut self, places: &[Place], value: &Node, needs_value: bool) -> Expr {
        let (releases, value) = (self.releases(places), self.operand(value));
        closure(move |m, f| {
            let value = value.eval(m, f)?;
            if !needs_value || !value.is_inline() || value.is_text() {
                releases.run(m, f);
            }
            Ok(value)
        })
    }

    pub fn releases(&mut self, places: &[Place]) -> Releases {
        Releases(places.iter().map(|place| self.route(place)).collect())
    }

    /// An operand without what it lets go of, for a parent that can tell when that is needed.
    pub fn without_releases<'n>(&mut self, node: &'n Node) -> (&'n Node, Releases) {
        match &node.kind {
            Kind::Release { places, value, .. } => (value, self.releases(places)),
            _ => (node, Releases::default()),
        }
    }
}
