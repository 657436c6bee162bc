//! Which variables may hold the same collection. A wrong guess costs time, and nothing else.

use rustc_hash::FxHashMap;

use crate::analyse::sharing::is_small;
use crate::ir::{Binding, Kind, Node, Place, Tables, VarId};
use crate::runtime::stack::deeper;

/// Visits the reads that a pipeline or a comprehension starts from.
pub fn each_input<'n>(node: &'n Node, visit: &mut impl FnMut(&'n Node, &'n Place)) {
    deeper(|| match &node.kind {
        Kind::Read(place) => visit(node, place),
        Kind::CallLibrary { args, .. } => args.iter().for_each(|arg| each_input(arg, visit)),
        Kind::Comprehension(inner) => each_input(inner.clauses[0].node(), visit),
        Kind::Fused { plain, .. } => each_input(plain, visit),
        _ => {}
    });
}

/// Visits the variables of which the node's value may be, or hold, a part.
pub fn each_source(tables: &Tables, node: &Node, visit: &mut impl FnMut(VarId)) {
    let mut inside = |part| deeper(|| each_source(tables, part, visit));
    match &node.kind {
        Kind::Read(place) => visit(place.var),
        Kind::Closure(function) | Kind::Sequence(function) => {
            tables[*function].captures.iter().copied().for_each(visit);
        }
        Kind::Index(base, _) | Kind::Slice(base, _) => inside(base),
        Kind::Format(pieces) => pieces.iter().take(1).for_each(inside),
        Kind::Range(_) | Kind::Change { .. } => {}
        _ if is_small(node) => {}
        _ => node.children().into_iter().for_each(inside),
    }
}

/// The variables of one function, in groups that get their values from each other.
#[derive(Default)]
pub struct AliasGroups(FxHashMap<VarId, VarId>);

impl AliasGroups {
    pub fn of(tables: &Tables, body: &Node) -> AliasGroups {
        let mut groups = AliasGroups::default();
        let mut join = |var: VarId, value: &Node| {
            each_source(tables, value, &mut |source| {
                // What a fixed global holds is shared whatever else lets go of it.
                if tables[source].mutable || !tables[source].is_global() {
                    let (a, b) = (groups.group(var), groups.group(source));
                    groups.0.extend([a, b, var, source].map(|member| (member, a.min(b))));
                }
            });
        };
        body.each(|node| {
            for Binding { pattern, value, .. } in node.bindings() {
                value.iter().for_each(|value| pattern.each_var(&mut |var| join(var, value)));
            }
            if let Kind::Assign { place, op: None, value } = &node.kind
                && place.path.is_empty()
            {
                join(place.var, value);
            }
        });
        groups
    }

    /// The variable that stands for its group.
    pub fn group(&self, mut var: VarId) -> VarId {
        while let Some(&above) = self.0.get(&var).filter(|&&above| above != var) {
            var = above;
        }
        var
    }
}
