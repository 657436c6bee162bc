//! The children of each node, in the order they are evaluated.

use smallvec::SmallVec;

use super::{
    Clause, Domain, Key, Kind, Node, Piece, access, binder, branch, call, looping, operation,
};
use crate::runtime::stack::deeper;

/// Written once for both kinds of reference.
macro_rules! children {
    ($name:ident $(, $mut:tt)?) => {
        #[expect(clippy::too_many_lines, reason = "it has an arm for each kind of node")]
        pub fn $name(&$($mut)? self) -> SmallVec<[&$($mut)? Node; 4]> {
            let mut all = SmallVec::<[&$($mut)? Node; 4]>::new();
            macro_rules! indices {
                ($place:expr) => {
                    for step in &$($mut)? $place.path {
                        if let Key::Index(index) = &$($mut)? step.key {
                            all.push(index);
                        }
                    }
                };
            }
            match &$($mut)? self.kind {
                Kind::Const(_) | Kind::Closure(_) | Kind::Sequence(_) | Kind::Break
                | Kind::Continue | Kind::StopItems | Kind::NewCache(_) => {}
                Kind::Read(place) => indices!(place),
                Kind::Format(items) | Kind::Tuple(items) | Kind::List(items) | Kind::Set(items)
                | Kind::Dict(items) | Kind::Record(_, items) | Kind::Block(items)
                | Kind::CallFn { args: items, .. } => all.extend(items),
                Kind::Field(only, _) | Kind::Negate(only) | Kind::Not(only) | Kind::Optional(only)
                | Kind::OptionalChain(only) | Kind::Returnable(only) | Kind::Return(only)
                | Kind::Let(_, only) | Kind::Default(_, only)
                | Kind::Objective { value: only, .. } | Kind::Known(only)
                | Kind::Formatted(only, _) | Kind::Is(only, _) | Kind::Release { value: only, .. }
                | Kind::Stored { items: only, .. } => all.push(only),
                Kind::Index(first, second) | Kind::Binary(_, first, second)
                | Kind::And(first, second) | Kind::Or(first, second)
                | Kind::For { items: first, body: second, .. }
                | Kind::Fused { fast: first, plain: second, .. }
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
                Kind::Updated(base, fields) => {
                    all.push(base);
                    for field in fields {
                        all.push(&$($mut)? field.value);
                    }
                }
                Kind::Spliced(_, pieces) => {
                    for piece in pieces {
                        match piece {
                            Piece::Item(only) | Piece::Spread(only) => all.push(only),
                            Piece::Entry(key, value) => all.extend([key, value]),
                        }
                    }
                }
                Kind::ForInout(each) => all.push(&$($mut)? each.body),
                Kind::Lend(lend) => {
                    for (place, _) in &$($mut)? lend.loans {
                        indices!(place);
                    }
                    all.push(&$($mut)? lend.body);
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
                Kind::Require { loop_names, constraint } => {
                    all.extend(loop_names);
                    all.push(constraint);
                }
                Kind::Solve(solve) => {
                    all.extend(&$($mut)? solve.option);
                    for group in &$($mut)? solve.groups {
                        for (_, _, len) in &$($mut)? group.unknowns {
                            all.extend(len);
                        }
                        if let Domain::Items(range) = &$($mut)? group.domain {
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
    pub fn any<'a>(&'a self, test: &mut impl FnMut(&'a Node) -> bool) -> bool {
        test(self) || !self.is_leaf() && deeper(|| self.children().iter().any(|it| it.any(test)))
    }

    pub fn each<'a>(&'a self, mut visit: impl FnMut(&'a Node)) {
        self.any(&mut |node| {
            visit(node);
            false
        });
    }

    /// Visits each node after those below it. What `visit` puts in a node's place is not visited.
    pub fn each_mut(&mut self, visit: &mut impl FnMut(&mut Node)) {
        deeper(|| self.children_mut().into_iter().for_each(|child| child.each_mut(visit)));
        visit(self);
    }

    /// Visits the children, each with whether its value is used, given whether this node's is.
    pub fn each_child_used<'a>(&'a self, is_used: bool, mut visit: impl FnMut(&'a Node, bool)) {
        let children = self.children();
        for (at, &child) in children.iter().enumerate() {
            let is_last = at + 1 == children.len();
            let is_child_used = match &self.kind {
                Kind::Block(_) => is_used && is_last,
                Kind::If { .. } => is_used || at % 2 == 0 && !is_last,
                Kind::Match { arms, .. } => {
                    is_used || !arms.iter().any(|arm| std::ptr::eq(&raw const arm.body, child))
                }
                looping!() => !is_last,
                _ => true,
            };
            visit(child, is_child_used);
        }
    }

    /// Whether a `return`, `break` or `continue` may leave it.
    pub fn leaves(&self) -> bool {
        self.returns() || self.breaks_out()
    }

    pub fn returns(&self) -> bool {
        match self.kind {
            Kind::Return(_) => true,
            Kind::Returnable(_) => false,
            _ => self.children().iter().any(|child| deeper(|| child.returns())),
        }
    }

    /// Whether it has a `break` or `continue` of a loop around it.
    pub fn breaks_out(&self) -> bool {
        let mut children = self.children();
        match self.kind {
            Kind::Break | Kind::Continue => return true,
            looping!() => drop(children.pop()),
            // `returns` looks for the first, and the next two never leave their expression.
            Kind::Return(_)
            | Kind::Optional(_)
            | Kind::StopItems
            | Kind::Lend(_)
            | operation!()
            | access!()
            | call!()
            | branch!()
            | binder!() => {}
        }
        children.iter().any(|child| deeper(|| child.breaks_out()))
    }
}
