//! The children of each node, in the order they are evaluated.

use smallvec::SmallVec;

use super::{Clause, Domain, Kind, Node, Step};
use crate::runtime::stack::deeper;

/// Written once for both kinds of reference.
macro_rules! children {
    ($name:ident $(, $mut:tt)?) => {
        pub fn $name(&$($mut)? self) -> SmallVec<[&$($mut)? Node; 4]> {
            let mut all = SmallVec::<[&$($mut)? Node; 4]>::new();
            macro_rules! indices {
                ($place:expr) => {
                    for (step, _) in &$($mut)? $place.steps {
                        if let Step::Index(index) = step {
                            all.push(index);
                        }
                    }
                };
            }
            match &$($mut)? self.kind {
                Kind::Const(_) | Kind::Closure(_) | Kind::Break | Kind::Continue | Kind::NewCache(_) => {}
                Kind::Read(place) | Kind::Take(place) => indices!(place),
                Kind::Format(items) | Kind::Tuple(items) | Kind::List(items) | Kind::Set(items)
                | Kind::Dict(items) | Kind::Record(_, items) | Kind::Block(items)
                | Kind::CallFn { args: items, .. } => all.extend(items),
                Kind::Field(only, _) | Kind::Negate(only) | Kind::Not(only) | Kind::Optional(only)
                | Kind::OptionalChain(only) | Kind::Returnable(only) | Kind::Return(only)
                | Kind::Let(_, only) | Kind::Default(_, only) | Kind::Require(only)
                | Kind::Objective { value: only, .. } | Kind::Known(only)
                | Kind::Formatted(only, _) => all.push(only),
                Kind::Index(first, second) | Kind::Binary(_, first, second)
                | Kind::And(first, second) | Kind::Or(first, second)
                | Kind::For { items: first, body: second, .. }
                | Kind::While { condition: first, body: second } => {
                    all.push(first);
                    all.push(second);
                }
                Kind::Comprehension(inner) => {
                    for clause in &$($mut)? inner.clauses {
                        let (Clause::For(_, node) | Clause::If(node) | Clause::Let(_, node)) = clause;
                        all.push(node);
                    }
                    all.push(&$($mut)? inner.item);
                }
                Kind::Range(bounds) => {
                    all.push(&$($mut)? bounds.start);
                    if let Some(end) = &$($mut)? bounds.end {
                        all.push(end);
                    }
                }
                Kind::Slice(base, bounds) => {
                    all.push(base);
                    all.push(&$($mut)? bounds.start);
                    if let Some(end) = &$($mut)? bounds.end {
                        all.push(end);
                    }
                }
                Kind::Compare(first, links) => {
                    all.push(first);
                    for (_, operand) in links {
                        all.push(operand);
                    }
                }
                Kind::CallValue { callee, args, .. } => {
                    all.push(callee);
                    all.extend(args);
                }
                Kind::CallLibrary { args, .. } => {
                    all.extend(args);
                    if all.first().is_some_and(|first| first.is_stream()) {
                        all.rotate_left(1);
                    }
                }
                Kind::Change { place, args, .. } => {
                    indices!(place);
                    all.extend(args);
                }
                Kind::Assign { place, value, .. } => {
                    indices!(place);
                    all.push(value);
                }
                Kind::If { branches, otherwise } => {
                    for (condition, body) in branches {
                        all.extend([condition, body]);
                    }
                    all.push(otherwise);
                }
                Kind::Match { subject, arms } => {
                    all.push(subject);
                    for arm in arms {
                        all.extend(&$($mut)? arm.guard);
                        all.push(&$($mut)? arm.body);
                    }
                }
                Kind::Solve(solve) => {
                    for group in &$($mut)? solve.groups {
                        for (_, _, len) in &$($mut)? group.unknowns {
                            all.extend(len);
                        }
                        if let Domain::Range(range) = &$($mut)? group.domain {
                            all.push(range);
                        }
                    }
                    all.push(&$($mut)? solve.body);
                }
            }
            all
        }
    };
}

impl Node {
    children!(children);
    children!(children_mut, mut);

    /// Whether this node or any below it passes the test. A lambda's body is not below it.
    pub fn any(&self, test: &mut impl FnMut(&Node) -> bool) -> bool {
        test(self) || deeper(|| self.children().into_iter().any(|child| child.any(test)))
    }

    pub fn each(&self, mut visit: impl FnMut(&Node)) {
        self.any(&mut |node| {
            visit(node);
            false
        });
    }
}
