//! What a node should let go of before it changes a collection.

use super::Walk;
use super::aliases::{each_input, each_source};
use crate::analyse::sharing::remakes_items;
use crate::analyse::{Effect, each_effect};
use crate::ir::{Access, Effects, Kind, Node, Place, Tables, VarId};
use crate::optimise::paths::Path;

/// The places are let go of once the node's indices and operands are evaluated, or before a loop
/// starts. A read is its own operand, and a `Fused` leaves it all to its plain side.
pub fn release_before(tables: &Tables, node: &mut Node, places: Vec<Place>) {
    let changes_no_var = |effects: &Effects| effects.writes.is_empty();
    let needs_value = match &mut node.kind {
        Kind::Fused { given_up, .. } => return *given_up = places,
        Kind::Binary(..) | Kind::Read(_) => true,
        Kind::CallFn { function, args, .. } => {
            args.len() == 1 && changes_no_var(&tables[*function].effects)
        }
        Kind::CallValue { args, .. } => args.len() == 1 && changes_no_var(&tables.indirect),
        _ => false,
    };
    let release = |value: Node| {
        let span = value.span.clone();
        Kind::Release { places, value: Box::new(value), needs_value }.at(&span)
    };
    if let Kind::Read(_) = node.kind {
        *node = release(node.take());
    } else if !starts_afresh(node)
        && let Some(last) = node.children_mut().pop()
    {
        *last = release(last.take());
    } else {
        node.precede_with(vec![release(Node::none(&node.span))]);
    }
}

/// Whether its children are no operands, but code that runs after it has begun.
pub fn starts_afresh(node: &Node) -> bool {
    matches!(node.kind, Kind::For { .. } | Kind::While { .. } | Kind::Lend(_))
}

impl<'a> Walk<'a> {
    /// Has a node that `changes` a collection let go of whatever else is dead and may hold it.
    pub(super) fn release_for(&mut self, node: &'a Node, changes: bool) {
        if !changes {
            return;
        }
        let mut groups: Vec<VarId> = Vec::new();
        let mut add = |var| groups.push(self.aliases.group(var));
        let mut add_changed = |node: &Node| {
            each_effect(self.tables, node, &mut |effect| match effect {
                Effect::Writes(var) => add(var),
                Effect::Calls(function) => {
                    self.tables[function].effects.writes.iter().for_each(|&it| add(it));
                }
                _ => {}
            });
        };
        if starts_afresh(node) {
            node.each(add_changed);
        } else {
            add_changed(node);
        }
        let operands = if node.place().is_some() || starts_afresh(node) {
            Vec::new()
        } else {
            node.children().into_vec()
        };
        operands.iter().for_each(|operand| each_source(self.tables, operand, &mut add));
        self.release_aliases(node, &groups, &operands);
    }

    /// Notes which inputs of a `Fused` are dead after it.
    pub(super) fn give_up_inputs(&mut self, fused: &Node, plain: &'a Node) {
        if plain.any(&mut |link| remakes_items(self.tables, link)) {
            each_input(plain, &mut |_, place| {
                let path = Path::of(place.var, &place.path);
                if path.is_known() && self.live.is_dead(place.var, path) {
                    self.marks.releases.entry(fused).or_default().push(place.clone());
                }
            });
        }
    }

    /// Has a node let go of what is dead of these groups of variables, after its operands.
    pub(super) fn release_aliases(
        &mut self,
        node: &'a Node,
        groups: &[VarId],
        operands: &[&'a Node],
    ) {
        // If these are dead, the node itself moves them.
        let last_read = operands.iter().rev().take_while(|operand| operand.is_leaf());
        let last_read: Vec<VarId> = last_read.filter_map(|operand| operand.variable()).collect();
        let wholes = self.worth_releasing.iter().filter(|var| !last_read.contains(var));
        let wholes = wholes.map(|&var| (var, Path::WHOLE));
        let taken = operands.iter().filter_map(|operand| match &operand.kind {
            Kind::Read(place) if !place.path.is_empty() => {
                Some((place.var, Path::of(place.var, &place.path)))
            }
            _ => None,
        });
        let taken = taken
            .filter(|(_, path)| !path.steps.is_empty() && path.steps.iter().all(Access::is_fixed));
        let mut dead: Vec<(VarId, Path)> = Vec::new();
        // An assignment lets go of its own place.
        let is_assigned = |&(var, path): &(VarId, Path)| {
            matches!(&node.kind, Kind::Assign { place, op: None, .. }
                if place.var == var && std::ptr::eq(path.steps, place.path.as_slice()))
        };
        let overwritten = self.live.overwritten().into_iter().filter(|it| !is_assigned(it));
        for (var, path) in wholes.chain(overwritten).chain(taken) {
            let is_new = !dead.iter().any(|(other, outer)| *other == var && outer.holds(path));
            if is_new
                && path.is_known()
                && groups.contains(&self.aliases.group(var))
                && self.live.is_dead(var, path)
            {
                dead.push((var, path));
            }
        }
        // The indices are evaluated again, so what they read stays, and nothing of it is moved.
        for index in dead.iter().flat_map(|(_, path)| path.steps).filter_map(Access::index) {
            index.each(|part| {
                part.place().into_iter().for_each(|it| self.live.read(it.var, Path::WHOLE));
            });
        }
        dead.retain(|&(var, path)| self.live.is_dead(var, path));
        dead.sort_by_key(|(var, _)| *var);
        let places = dead.iter().map(|(var, path)| Place {
            path: path.steps.to_vec(),
            ..Place::whole(*var, &node.span)
        });
        if !dead.is_empty() {
            self.marks.releases.insert(node, places.collect());
        }
    }
}
