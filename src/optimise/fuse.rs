//! Turns `xs.filter(f).map(g).sum()` and its like into one loop, which calls no lambda and builds
//! no list.
//!
//! The loop does the same work in another order, so it is only for work without effects, and it
//! stands beside the original in a `Kind::Shortcut`. If it fails, the original says how.

use crate::ir::{
    Bounds, Clause, Collect, Comprehension, FnId, Kind, Node, Pattern, PatternKind, Tables,
};
use crate::library::{Intrinsic, fitting_forms};
use crate::runtime::stack::deeper;
use crate::value::{Target, Value};

/// A longer pipeline is fused in stretches.
const MOST_STAGES: usize = 16;

/// The body of a lambda, once that is optimised.
pub type Lambdas<'a> = dyn Fn(FnId) -> Option<&'a Node> + 'a;

pub fn fuse(tables: &mut Tables, function: FnId, body: &mut Node, lambdas: &Lambdas) {
    Fuser { tables, function, lambdas }.visit(body);
}

struct Fuser<'a, 'l> {
    tables: &'a mut Tables,
    function: FnId,
    lambdas: &'a Lambdas<'l>,
}

/// What one link of a pipeline makes of the items of the link before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Map,
    Filter,
    FlatMap,
    Comprehension,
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
    node.is_leaf() || !node.any(&mut |node| runs_code(node)) && tables.effects_of([node]).is_quiet()
}

impl Fuser<'_, '_> {
    fn visit(&mut self, node: &mut Node) {
        // A temporary that held an unknown would seem to carry it out of its `solve`.
        if matches!(node.kind, Kind::Solve(_) | Kind::Shortcut { .. }) {
            return;
        }
        let stages = self.pipeline(node);
        if !stages.is_empty() {
            return self.add_shortcut(node, &stages);
        }
        node.children_mut().into_iter().for_each(|child| deeper(|| self.visit(child)));
    }

    /// The stages that end in this node, last first; none unless fusing them saves something.
    fn pipeline(&self, node: &mut Node) -> Vec<Stage> {
        let (mut stages, mut link, mut uses_var) = (Vec::new(), node, false);
        while let Some(stage) =
            self.stage(link, stages.is_empty()).filter(|_| stages.len() < MOST_STAGES)
        {
            let items = source(link).map(Node::take);
            let (effects, leaves) = (self.tables.effects_of([&*link]), link.leaves());
            *source(link).expect("a stage has a source") = items.expect("it was just taken");
            if !effects.is_quiet() || leaves {
                break;
            }
            uses_var |= !effects.reads.is_empty();
            stages.push(stage);
            link = source(link).expect("a stage has a source");
        }
        // A sequence stays one unless something takes its items, and refuses to use a `var`.
        let stays_lazy = is_lazy(link) && stages.last().is_some_and(|stage| stage.keeps_laziness());
        if matches!(stages[..], [Stage::Comprehension | Stage::Consumer])
            || stays_lazy && (uses_var || stages[0].keeps_laziness())
        {
            stages.clear();
        }
        stages
    }

    fn stage(&self, link: &Node, is_last: bool) -> Option<Stage> {
        let (forms, args) = match &link.kind {
            Kind::Comprehension(inner) => {
                let fits = inner.collect == Collect::List
                    || is_last && matches!(inner.collect, Collect::Set | Collect::Dict);
                let is_plain =
                    matches!(&inner.clauses[0], Clause::For(each, _) if !each.is_template());
                return (fits && is_plain).then_some(Stage::Comprehension);
            }
            Kind::CallLibrary { forms, args } if !args.first()?.is_stream() => (forms, args),
            _ => return None,
        };
        let is_inlined = matches!(&args[..], [_, f] if forms[0].is_in_order && self.can_inline(f));
        let stage = match link.intrinsic() {
            Some(Intrinsic::Map) if is_inlined => Stage::Map,
            Some(Intrinsic::Filter) if is_inlined => Stage::Filter,
            Some(Intrinsic::FlatMap) if is_inlined => Stage::FlatMap,
            Some(Intrinsic::OfResults | Intrinsic::Quantifier) if is_inlined => Stage::OfResults,
            Some(Intrinsic::First) if is_inlined => Stage::OfPassing,
            Some(Intrinsic::Count) if is_inlined => Stage::Count,
            _ if forms.iter().any(|form| form.builtin.takes_all_alike() && form.slots[0] == 0) => {
                Stage::Consumer
            }
            _ => return None,
        };
        (is_last || stage.keeps_laziness()).then_some(stage)
    }

    fn can_inline(&self, f: &Node) -> bool {
        match &f.kind {
            Kind::Closure(function) => {
                let facts = &self.tables[*function];
                let is_plain =
                    !facts.params.is_empty() && facts.params.iter().all(|it| it.required);
                is_plain && (facts.name.is_some() || (self.lambdas)(*function).is_some())
            }
            Kind::Const(Value::Function(function))
                if let Target::Library(name) = function.target =>
            {
                fitting_forms(name, 1, &[]).is_ok()
            }
            _ => false,
        }
    }

    fn add_shortcut(&mut self, node: &mut Node, stages: &[Stage]) {
        let root =
            stages.iter().fold(&mut *node, |link, _| source(link).expect("a stage has a source"));
        deeper(|| self.visit(root));
        let statements = self.settle(root);
        let mut fast = node.clone();
        let loops = self.loops(&mut fast, stages);
        finish(&mut fast, stages[0], loops);
        node.kind = Kind::Shortcut { fast: Box::new(fast), plain: Box::new(node.take()) };
        node.precede_with(statements);
    }

    /// Both ways start from the root, so what cannot be repeated of it is worked out before them.
    fn settle(&mut self, root: &mut Node) -> Vec<Node> {
        let is_unstored = matches!(root.kind, Kind::Range(_)) || root.one_by_one().is_some();
        let parts = if is_unstored && self.tables.effects_of([&*root]).is_quiet() {
            root.children_mut().into_vec()
        } else {
            vec![root]
        };
        let last = parts.iter().rposition(|part| !is_repeatable(self.tables, part));
        let hoisted = parts.into_iter().take(last.map_or(0, |last| last + 1));
        hoisted.map(|part| self.tables.hoist(self.function, part)).collect()
    }

    /// The loops of a link, and whether they stand for a list, all of which must be worked out.
    fn loops(&mut self, link: &mut Node, stages: &[Stage]) -> (Comprehension, bool) {
        let (stage, items) = (stages[0], source(link).expect("a stage has a source"));
        let (mut clauses, items, mut is_list) = if stages.len() > 1 {
            let (Comprehension { clauses, item, .. }, is_list) = self.loops(items, &stages[1..]);
            (clauses, item, is_list)
        } else {
            let (items, span) = (Box::new(items.take()), items.span.clone());
            let is_checked = !is_lazy(&items) && (stage.keeps_laziness() || stage == Stage::Count);
            let stored = Kind::Stored { items: items.clone(), as_cells: stage == Stage::Count };
            (
                Vec::new(),
                if is_checked { stored.at(&span) } else { *items },
                is_checked && stage != Stage::Count,
            )
        };
        let bind = if clauses.is_empty() { Clause::For } else { Clause::Let };
        let item = match (&mut link.kind, stage) {
            (Kind::Comprehension(inner), _) => {
                if let Clause::For(pattern, _) = inner.clauses.remove(0) {
                    clauses.push(bind(pattern, items));
                }
                for part in inner.clauses.iter_mut().map(Clause::node_mut).chain([&mut inner.item])
                {
                    deeper(|| self.visit(part));
                }
                clauses.append(&mut inner.clauses);
                is_list = true;
                inner.item.take()
            }
            (Kind::CallLibrary { args, .. }, _) if stage != Stage::Consumer => {
                let (pattern, result) = self.inlined(&args[1]);
                self.apply(stage, &mut clauses, |pattern| bind(pattern, items), pattern, result)
            }
            _ => items,
        };
        (Comprehension { collect: Collect::List, clauses, item }, is_list)
    }

    /// Adds the clauses for a function's `result` on each item, and gives what comes of them.
    fn apply(
        &mut self,
        stage: Stage,
        clauses: &mut Vec<Clause>,
        bind: impl FnOnce(Pattern) -> Clause,
        pattern: Pattern,
        result: Node,
    ) -> Node {
        let span = result.span.clone();
        let mut named = |pattern: &Pattern| match pattern.kind {
            PatternKind::Bind(var) if !self.tables[var].mutable && stage != Stage::FlatMap => {
                (var, true)
            }
            _ => (self.tables.new_variable("", Some(self.function), false), false),
        };
        match stage {
            Stage::Filter | Stage::OfPassing => {
                let (item, is_its_own) = named(&pattern);
                let read = || Kind::read(item, &span).at(&span);
                clauses.push(bind(Pattern::bind(item, &span)));
                clauses.extend((!is_its_own).then(|| Clause::Let(pattern, read())));
                clauses.push(Clause::If(result));
                read()
            }
            Stage::FlatMap => {
                let (inner, _) = named(&pattern);
                clauses.extend([bind(pattern), Clause::For(Pattern::bind(inner, &span), result)]);
                Kind::read(inner, &span).at(&span)
            }
            Stage::Count => {
                clauses.extend([bind(pattern), Clause::If(result)]);
                Kind::Const(Value::True).at(&span)
            }
            _ => {
                clauses.push(bind(pattern));
                result
            }
        }
    }

    /// The pattern that takes an item as `f` would, and the node that then gives its result.
    fn inlined(&mut self, f: &Node) -> (Pattern, Node) {
        let span = &f.span;
        let facts = f.function().map(|function| (function, &self.tables[function]));
        let count = facts.map_or(1, |(_, facts)| facts.params.len());
        let lambda = facts.filter(|(_, facts)| facts.name.is_none()).map(|(function, _)| function);
        let (mut patterns, result): (Vec<Pattern>, Node) =
            if let Some((lambda, body)) = lambda.and_then(|it| Some((it, (self.lambdas)(it)?))) {
                self.tables.take_in(self.function, lambda);
                let slots = &self.tables[lambda].arguments;
                let mut patterns: Vec<Pattern> =
                    slots.iter().map(|&it| Pattern::bind(it, span)).collect();
                let result = self.without_prologue(body.clone(), &mut patterns);
                (patterns, result)
            } else {
                let slots: Vec<_> = (0..count)
                    .map(|_| self.tables.new_variable("", Some(self.function), false))
                    .collect();
                let args = slots.iter().map(|&slot| Kind::read(slot, span).at(span)).collect();
                (
                    slots.iter().map(|&slot| Pattern::bind(slot, span)).collect(),
                    call_of(f, args).at(span),
                )
            };
        if count == 1 {
            return (patterns.remove(0), result);
        }
        (
            Pattern {
                kind: PatternKind::Sequence { items: patterns, rest: None },
                span: span.clone(),
            },
            result,
        )
    }

    /// Moves the patterns of a lambda's parameters from its first statements into `patterns`.
    fn without_prologue(&self, mut body: Node, patterns: &mut [Pattern]) -> Node {
        while let Kind::Block(statements) = &mut body.kind
            && let [Node { kind: Kind::Let(written, value), .. }, _, ..] = &statements[..]
            && self.tables.is_argument(value)
            && !written.is_template()
            && let Some(slot) = patterns.iter_mut().find(
                |it| matches!(it.kind, PatternKind::Bind(var) if Some(var) == value.variable()),
            )
        {
            *slot = written.clone();
            statements.remove(0);
            if let [only] = &mut statements[..] {
                return only.take();
            }
        }
        body
    }
}

/// Makes the last link take its items from the loops.
fn finish(link: &mut Node, stage: Stage, (mut loops, is_list): (Comprehension, bool)) {
    match &mut link.kind {
        Kind::CallLibrary { forms, args } if !stage.keeps_laziness() => {
            if stage != Stage::Consumer {
                args.truncate(1);
                *forms = fitting_forms(forms[0].builtin.name, 1, &[]).unwrap_or_default();
            }
            loops.collect = if is_list { Collect::WholeStream } else { Collect::Stream };
            args[0].kind = Kind::Comprehension(Box::new(loops));
        }
        Kind::Comprehension(inner) => **inner = Comprehension { collect: inner.collect, ..loops },
        other => *other = Kind::Comprehension(Box::new(loops)),
    }
}

fn is_lazy(items: &Node) -> bool {
    matches!(items.kind, Kind::Range(Bounds { end: None, .. }) | Kind::Sequence(_))
}

/// A call of a `fn` or of a library function.
fn call_of(f: &Node, args: Vec<Node>) -> Kind {
    match &f.kind {
        Kind::Const(Value::Function(function)) if let Target::Library(name) = function.target => {
            Kind::CallLibrary { forms: fitting_forms(name, 1, &[]).unwrap_or_default(), args }
        }
        _ => {
            let function = f.function().expect("only these two are inlined");
            Kind::CallFn { function, slots: (0..args.len()).collect(), args }
        }
    }
}
