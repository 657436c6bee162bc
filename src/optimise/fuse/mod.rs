//! Turns `xs.filter(f).map(g).sum()` and its like into one loop, which calls no lambda and builds
//! no list.
//!
//! The loop does the same work in another order, so it is only for work without effects, and it
//! stands beside the original in a `Kind::Fused`. If it fails, the original says how.

mod inline;
mod loops;

use crate::analyse::effects_of;
use crate::analyse::sharing::{is_small, remakes_items};
use crate::ir::{Bounds, Clause, Collect, FnId, Kind, Node, Tables};
use crate::library::{Intrinsic, fitting_overloads};
use crate::runtime::stack::deeper;
use crate::value::Value;

/// A longer pipeline is fused in stretches.
const MOST_STAGES: usize = 16;

/// The body of a lambda, once that is optimised.
pub type Lambdas<'a> = dyn Fn(FnId) -> Option<&'a Node> + 'a;

/// With `stops_early`, only where a function such as `first` can then stop the links before it.
pub fn fuse(
    tables: &mut Tables,
    function: FnId,
    body: &mut Node,
    lambdas: &Lambdas,
    stops_early: bool,
) {
    Fuser { tables, function, lambdas, stops_early }.visit(body);
}

struct Fuser<'a, 'l> {
    tables: &'a mut Tables,
    function: FnId,
    lambdas: &'a Lambdas<'l>,
    stops_early: bool,
}

/// What one link of a pipeline makes of the items of the link before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Map,
    Filter,
    FlatMap,
    /// Only of items that are plainly a sequence. A list's are all worked out first.
    TakeWhile,
    Comprehension,
    /// Only from a start that no variable holds, as the plain way would keep that from growing.
    Reduce,
    /// `sum(items, f)` and its like: a `Map`, and then the function without `f`.
    OfResults,
    /// `first(items, f)`: a `Filter`, and then the same.
    OfPassing,
    Count,
    /// Any other function that takes items one by one.
    Consumer,
}

impl Stage {
    fn keeps_laziness(self) -> bool {
        matches!(self, Stage::Map | Stage::Filter | Stage::FlatMap)
    }
}

/// The items that a link goes over.
fn source(link: &mut Node) -> Option<&mut Node> {
    match &mut link.kind {
        Kind::CallLibrary { args, .. } => args.first_mut(),
        Kind::Comprehension(inner) => inner.clauses.first_mut().map(Clause::node_mut),
        _ => None,
    }
}

/// Whether evaluating it a second time costs little, and changes nothing.
fn is_repeatable(tables: &Tables, node: &Node) -> bool {
    let runs_code = |node: &Node| {
        node.function().is_some()
            || matches!(node.kind, Kind::CallValue { .. } | Kind::Comprehension(_) | Kind::Block(_))
    };
    node.is_leaf() || !node.any(&mut |node| runs_code(node)) && may_run_twice(tables, node)
}

fn may_run_twice(tables: &Tables, node: &Node) -> bool {
    let effects = effects_of(tables, [node]);
    effects.is_quiet() && !effects.remembers
}

impl Fuser<'_, '_> {
    fn visit(&mut self, node: &mut Node) {
        match &mut node.kind {
            Kind::Fused { fast, stops_early: true, .. } => return deeper(|| self.visit(fast)),
            // A temporary that held an unknown would seem to carry it out of its `solve`.
            Kind::Solve(_) | Kind::Fused { .. } => return,
            _ if self.stops_early => self.ask_for_one_item(node),
            _ => {}
        }
        let stages = self.pipeline(node);
        if !stages.is_empty() {
            return self.add_fused(node, &stages);
        }
        node.children_mut().into_iter().for_each(|child| deeper(|| self.visit(child)));
    }

    /// Makes `xs.filter(f).is_empty()` into `xs.filter(f).take(1).is_empty()`.
    fn ask_for_one_item(&self, node: &mut Node) {
        if node.intrinsic() == Some(Intrinsic::IsEmpty)
            && let Some(items) = source(node)
            && (items.produces_items()
                || self.stage(items, false).is_some_and(Stage::keeps_laziness))
            && effects_of(self.tables, [&*items]).is_quiet()
        {
            let args = vec![items.take(), Kind::Const(Value::Int(1)).at(&items.span)];
            let overloads = fitting_overloads("take", 2, &[]).unwrap_or_default();
            items.kind = Kind::CallLibrary { overloads, args };
        }
    }

    /// The stages that end in this node, last first; none unless fusing them saves something.
    fn pipeline(&self, node: &mut Node) -> Vec<Stage> {
        if self.stops_early && !stops_early(node) {
            return Vec::new();
        }
        let (mut stages, mut link, mut uses_var) = (Vec::new(), node, false);
        let mut remembers = false;
        while let Some(stage) =
            self.stage(link, stages.is_empty()).filter(|_| stages.len() < MOST_STAGES)
        {
            let items = source(link).map(Node::take);
            let (effects, leaves) = (effects_of(self.tables, [&*link]), link.leaves());
            *source(link).expect("a stage has a source") = items.expect("it was just taken");
            // The calls of one link keep their order, but would be mixed with those of another.
            if !effects.is_quiet() || leaves || remembers && effects.remembers {
                break;
            }
            remembers |= effects.remembers;
            uses_var |= !effects.reads.is_empty();
            stages.push(stage);
            link = source(link).expect("a stage has a source");
        }
        // A sequence stays one unless something takes its items, and refuses to use a `var`.
        let stays_lazy = is_lazy(link) && stages.last().is_some_and(|stage| stage.keeps_laziness());
        if let Some(at) = stages.iter().position(|&stage| stage == Stage::TakeWhile)
            && !(is_lazy(link)
                && !uses_var
                && stages[at + 1..].iter().all(|it| it.keeps_laziness()))
        {
            stages.truncate(at);
        } else if stays_lazy && (uses_var || stages.iter().all(|it| it.keeps_laziness())) {
            stages.clear();
        }
        let has_links_to_stop =
            || !is_lazy(link) && stages.len() > 1 && !stages.contains(&Stage::Comprehension);
        if matches!(stages[..], [Stage::Comprehension | Stage::Consumer])
            || self.stops_early && !has_links_to_stop()
        {
            stages.clear();
        }
        stages
    }

    fn stage(&self, link: &Node, is_last: bool) -> Option<Stage> {
        let (overloads, args) = match &link.kind {
            Kind::Comprehension(inner) => {
                let fits = inner.collect == Collect::List
                    || is_last && matches!(inner.collect, Collect::Set | Collect::Dict);
                let is_plain =
                    matches!(&inner.clauses[0], Clause::For(each, _) if !each.is_template());
                return (fits && is_plain).then_some(Stage::Comprehension);
            }
            Kind::CallLibrary { overloads, args } if !args.first()?.is_stream() => {
                (overloads, args)
            }
            _ => return None,
        };
        let is_inlined =
            matches!(&args[..], [_, f] if overloads[0].is_in_order && self.can_inline(f));
        let stage = match link.intrinsic() {
            Some(Intrinsic::Map) if is_inlined => Stage::Map,
            Some(Intrinsic::Filter) if is_inlined => Stage::Filter,
            Some(Intrinsic::FlatMap) if is_inlined => Stage::FlatMap,
            Some(Intrinsic::OfResults | Intrinsic::Quantifier) if is_inlined => Stage::OfResults,
            Some(Intrinsic::TakeWhile) if is_inlined => return Some(Stage::TakeWhile),
            Some(Intrinsic::Reduce) if !is_fresh(args.get(1)?) => return None,
            Some(Intrinsic::Reduce)
                if let [_, _, f] = &args[..]
                    && f.function().is_some_and(|it| self.tables[it].params.len() == 2)
                    && self.can_inline(f) =>
            {
                Stage::Reduce
            }
            Some(Intrinsic::First) if is_inlined => Stage::OfPassing,
            Some(Intrinsic::Count) if is_inlined => Stage::Count,
            _ if self.stops_early && stops_early(link) => Stage::Consumer,
            _ if overloads
                .iter()
                .any(|overload| overload.builtin.takes_all_alike() && overload.slots[0] == 0) =>
            {
                Stage::Consumer
            }
            _ => return None,
        };
        (is_last || stage.keeps_laziness()).then_some(stage)
    }

    fn add_fused(&mut self, node: &mut Node, stages: &[Stage]) {
        let may_change_items = node.any(&mut |link| remakes_items(self.tables, link));
        let root =
            stages.iter().fold(&mut *node, |link, _| source(link).expect("a stage has a source"));
        deeper(|| self.visit(root));
        let statements = self.settle(root, may_change_items);
        let (fast, plain) = (Box::new(self.fused(node.clone(), stages)), Box::new(node.take()));
        node.kind =
            Kind::Fused { fast, plain, given_up: Vec::new(), stops_early: self.stops_early };
        node.precede_with(statements);
    }

    /// Both ways start from the root, so what cannot be repeated of it is worked out before them.
    /// So are items that the plain way may change: only of a place can it be told who holds them.
    fn settle(&mut self, root: &mut Node, may_change_items: bool) -> Vec<Node> {
        let is_unstored = matches!(root.kind, Kind::Range(_)) || root.produces_items();
        let parts = if is_unstored && effects_of(self.tables, [&*root]).is_quiet() {
            root.children_mut().into_vec()
        } else {
            vec![root]
        };
        let is_made = |part: &Node| part.place().is_none() && !part.is_leaf() && !is_small(part);
        let last = parts.iter().rposition(|part| {
            !is_repeatable(self.tables, part) || may_change_items && is_made(part)
        });
        let hoisted = parts.into_iter().take(last.map_or(0, |last| last + 1));
        hoisted.map(|part| self.tables.hoist(self.function, part)).collect()
    }
}

fn stops_early(link: &Node) -> bool {
    matches!(&link.kind, Kind::CallLibrary { overloads, .. } if overloads.iter().all(|it| it.builtin.stops_early))
}

/// Whether no variable holds a collection that it gives.
fn is_fresh(start: &Node) -> bool {
    is_small(start) || !start.any(&mut |node| node.place().is_some())
}

fn is_lazy(items: &Node) -> bool {
    matches!(items.kind, Kind::Range(Bounds { end: None, .. }) | Kind::Sequence(_))
}
