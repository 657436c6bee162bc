//! Rewrites that no script can tell from the original, but that make less work.

use super::Tables;
use crate::ir::{
    Clause, Collect, Comprehension, Form, Kind, Node, Pattern, PatternKind, Place, Step,
};
use crate::runtime::stack::deeper;
use crate::syntax::ast::BinaryOp;
use crate::value::{Dict, Set, Value, arithmetic, equal};

/// Joining loops looks at all their clauses each time, so a long pipeline is joined in stretches.
const MOST_JOINED_CLAUSES: usize = 32;

pub fn simplify(tables: &Tables, node: &mut Node) {
    deeper(|| node.children_mut().into_iter().for_each(|child| simplify(tables, child)));
    if let Some(value) = constant(&node.kind) {
        node.kind = Kind::Const(value);
    }
    match &mut node.kind {
        Kind::Block(nodes) => {
            flatten(nodes);
            if let [only] = &mut nodes[..] {
                *node = only.take();
            }
        }
        Kind::Returnable(body) => {
            drop_tail_returns(body);
            if !body.any(&mut |inner| matches!(inner.kind, Kind::Return(_))) {
                *node = body.take();
            }
        }
        Kind::Let(pattern, value) => {
            if let Some(separate) = separate_lets(tables, pattern, value) {
                node.kind = Kind::Block(separate);
            }
        }
        Kind::Assign { place, op: None, value } if !place.steps.is_empty() => {
            take_old_value(tables, place, value);
        }
        Kind::Comprehension(outer) => join_loops(tables, outer),
        Kind::Compare(_, links) => {
            for (_, operand) in links {
                if matches!(&operand.kind, Kind::List(items) if items.is_empty()) {
                    operand.kind = Kind::Const(Vec::new().into());
                }
            }
        }
        Kind::CallLibrary { forms, args } => stream_first(tables, forms, args),
        _ => {}
    }
}

/// In `[… for …].join(",")` the list need not be built.
fn stream_first(tables: &Tables, forms: &[Form], args: &mut [Node]) {
    let Some((first, others)) = args.split_first_mut() else { return };
    let is_first_quiet = matches!(first.kind, Kind::Comprehension(_)) && is_quiet(tables, first);
    let Kind::Comprehension(list) = &mut first.kind else { return };
    if list.collect != Collect::List
        || !is_first_quiet
        || !forms.iter().any(|form| form.builtin.streams && form.slots[0] == 0)
    {
        return;
    }
    // The other arguments will be evaluated before the items, and called between them.
    let is_inert = |other: &Node| match &other.kind {
        Kind::Const(value) => !value.is_function(),
        Kind::Closure(function) => !tables[*function].has_effects,
        _ => false,
    };
    let only_passes_on = matches!(
        (&list.clauses[..], &list.item.kind),
        ([Clause::For(Pattern { kind: PatternKind::Bind(var), .. }, items)], Kind::Read(item))
            if item.var == *var && item.steps.is_empty() && items.one_by_one().is_some()
    );
    if only_passes_on && others.iter().all(|other| is_quiet(tables, other)) {
        list.collect = Collect::Stream;
    } else if others.iter().all(is_inert) {
        list.collect = Collect::WholeStream;
    }
}

/// The value of a literal, or of cheap arithmetic on literals. What would fail is left to run.
fn constant(kind: &Kind) -> Option<Value> {
    let all = |nodes: &[Node]| {
        nodes.iter().map(|node| node.constant().cloned()).collect::<Option<Vec<Value>>>()
    };
    match kind {
        Kind::Tuple(items) => Some(Value::tuple(all(items)?)),
        // An empty one is about to be filled, so sharing it would only cost a copy.
        Kind::List(items) if !items.is_empty() => Some(all(items)?.into()),
        Kind::Set(items) => Some(Set::of(all(items)?).ok()?.into()),
        Kind::Dict(parts) if !parts.is_empty() => {
            let mut dict = Dict::default();
            for entry in all(parts)?.chunks_mut(2) {
                dict.insert(entry[0].take(), entry[1].take()).ok()?;
            }
            Some(dict.into())
        }
        Kind::Negate(operand) => arithmetic::negate(operand.constant()?.clone()).ok(),
        Kind::Binary(op, left, right) => {
            let (a, b) = (left.constant()?, right.constant()?);
            let is_at_most = |most| matches!(b, Value::Int(b) if b.unsigned_abs() <= most);
            if ![a, b].iter().all(|side| matches!(side, Value::Int(_) | Value::Point(_))) {
                return None;
            }
            let operator = match op {
                BinaryOp::Add => arithmetic::add,
                BinaryOp::Subtract => arithmetic::subtract,
                BinaryOp::Multiply => arithmetic::multiply,
                BinaryOp::Divide => arithmetic::divide,
                BinaryOp::Power if is_at_most(128) => arithmetic::power,
                BinaryOp::ShiftLeft if is_at_most(128) => arithmetic::shift_left,
                _ => return None,
            };
            operator(a.clone(), b.clone()).ok()
        }
        _ => None,
    }
}

/// Every variable has its own slot, so inner blocks need not stay apart.
fn flatten(nodes: &mut Vec<Node>) {
    let mut flat = Vec::with_capacity(nodes.len());
    for node in nodes.drain(..) {
        flat.pop_if(|previous: &mut Node| previous.constant().is_some());
        match node.kind {
            Kind::Block(inner) if !inner.is_empty() => flat.extend(inner),
            _ => flat.push(node),
        }
    }
    *nodes = flat;
}

fn drop_tail_returns(node: &mut Node) {
    match &mut node.kind {
        Kind::Return(value) => *node = value.take(),
        Kind::Block(nodes) => {
            guard_clauses_to_branches(nodes);
            nodes.last_mut().into_iter().for_each(drop_tail_returns);
        }
        Kind::Match { arms, .. } => {
            arms.iter_mut().for_each(|arm| drop_tail_returns(&mut arm.body));
        }
        Kind::If { branches, otherwise } => {
            branches.iter_mut().for_each(|(_, body)| drop_tail_returns(body));
            deeper(|| drop_tail_returns(otherwise));
        }
        _ => {}
    }
    if let Kind::Block(nodes) = &mut node.kind
        && let [only] = &mut nodes[..]
    {
        *node = only.take();
    }
}

/// `if c { return x }; rest` becomes `if c { return x } else { rest }`.
fn guard_clauses_to_branches(nodes: &mut Vec<Node>) {
    let returns = |body: &Node| match &body.kind {
        Kind::Block(nodes) => matches!(nodes.last(), Some(Node { kind: Kind::Return(_), .. })),
        other => matches!(other, Kind::Return(_)),
    };
    let is_guard = |node: &Node| {
        matches!(&node.kind, Kind::If { branches, otherwise }
            if otherwise.constant().is_some() && branches.iter().all(|(_, body)| returns(body)))
    };
    // Each rewrite nests the rest one level deeper, so long blocks are left as they are.
    let Some(at) =
        nodes.iter().position(is_guard).filter(|at| at + 1 < nodes.len() && nodes.len() < 32)
    else {
        return;
    };
    let rest = nodes.split_off(at + 1);
    if let Kind::If { otherwise, .. } = &mut nodes[at].kind {
        otherwise.kind = Kind::Block(rest);
    }
}

/// `let (a, b) = (x, y)` needs no tuple, unless the right side can see the names on the left.
fn separate_lets(tables: &Tables, pattern: &mut Pattern, value: &mut Node) -> Option<Vec<Node>> {
    let (PatternKind::Sequence { items, rest: None }, Kind::Tuple(values)) =
        (&mut pattern.kind, &mut value.kind)
    else {
        return None;
    };
    let is_new_local =
        |item: &Pattern| matches!(item.kind, PatternKind::Bind(var) if !tables[var].is_global());
    (items.len() == values.len() && items.iter().all(is_new_local)).then(|| {
        let pairs = items.drain(..).zip(values.drain(..));
        pairs.map(|(item, value)| Kind::Let(item, Box::new(value)).at(&pattern.span)).collect()
    })
}

/// In `xs[i] = grown(xs[i])` and `d[k] = d[k] + [x]`, the place lets go of its old value first,
/// so that the value can be changed where it is.
fn take_old_value(tables: &Tables, place: &Place, value: &mut Node) {
    let mut mentions = 0;
    value.each(|node| {
        mentions += usize::from(node.place().is_some_and(|other| other.var == place.var));
    });
    // A point that has lost a coordinate has no fields.
    let is_axis =
        |(step, _): &(Step, _)| matches!(step, Step::Field(name) if name.axis().is_some());
    if mentions != 1 || !is_quiet(tables, value) || place.steps.iter().any(is_axis) {
        return;
    }
    let candidates = match &mut value.kind {
        Kind::CallFn { args, .. } => &mut args[..],
        Kind::Binary(_, left, right) if is_collection(right) => std::slice::from_mut(&mut **left),
        _ => return,
    };
    for candidate in candidates {
        if matches!(&candidate.kind, Kind::Read(read) if is_same_place(read, place))
            && let Kind::Read(read) = candidate.take().kind
        {
            candidate.kind = Kind::Take(read);
        }
    }
}

fn is_collection(node: &Node) -> bool {
    matches!(node.kind, Kind::List(_) | Kind::Set(_) | Kind::Dict(_) | Kind::Format(_))
        || node.constant().is_some_and(|value| value.is_text() || !value.is_inline())
}

/// For places whose indices are plain names or constants, with nothing run between them.
fn is_same_place(a: &Place, b: &Place) -> bool {
    let is_same_step = |((a, _), (b, _)): (&(Step, _), &(Step, _))| match (a, b) {
        (Step::Field(a), Step::Field(b)) => a == b,
        (Step::Index(a), Step::Index(b)) => match (&a.kind, &b.kind) {
            (Kind::Const(a), Kind::Const(b)) => equal(a, b).unwrap_or(false),
            (Kind::Read(a), Kind::Read(b)) => {
                a.var == b.var && a.steps.is_empty() && b.steps.is_empty()
            }
            _ => false,
        },
        _ => false,
    };
    a.var == b.var
        && a.steps.len() == b.steps.len()
        && a.steps.iter().zip(&b.steps).all(is_same_step)
}

/// Whether nothing but its value shows that it ran.
fn is_quiet(tables: &Tables, node: &Node) -> bool {
    !node.any(&mut |inner| {
        use Kind::{Assign, Break, Change, Continue, Return};
        matches!(inner.kind, Assign { .. } | Change { .. } | Return(_) | Break | Continue)
            || tables.has_effects(inner)
    })
}

/// `[f(y) for y in [g(x) for x in xs]]` becomes `[f(y) for x in xs let y = g(x)]`.
fn join_loops(tables: &Tables, outer: &mut Comprehension) {
    let Some(Clause::For(pattern, Node { kind: Kind::Comprehension(inner), .. })) =
        outer.clauses.first()
    else {
        return;
    };
    let nodes = outer
        .clauses
        .iter()
        .map(|(Clause::For(_, node) | Clause::If(node) | Clause::Let(_, node))| node);
    if inner.collect != Collect::List
        || inner.clauses.len() > MOST_JOINED_CLAUSES
        || pattern.is_template()
        || outer.collect == Collect::Stream
        || !nodes.chain([&outer.item]).all(|node| is_quiet(tables, node))
    {
        return;
    }
    if let Clause::For(pattern, Node { kind: Kind::Comprehension(inner), .. }) =
        outer.clauses.remove(0)
    {
        let Comprehension { clauses, item, .. } = *inner;
        outer.clauses.splice(0..0, clauses.into_iter().chain([Clause::Let(pattern, item)]));
    }
}
