//! `xs.map(x => …)` and its like, turned into comprehensions so that no function is called.

use super::calls::{Arguments, fitting_forms};
use super::names::{Binding, Lookup, Meaning};
use super::patterns::Declare;
use super::{Context, Pass};
use crate::ir::{Clause, Collect, Comprehension, Form, Kind, Node, Pattern, PatternKind};
use crate::library::CELLS_OR_ITEMS;
use crate::syntax::ast::{self, ExprKind};
use crate::value::Value;

/// What the lambda's value is to the comprehension.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Duty {
    Item,
    Condition,
    /// The items that stand in for one.
    Items,
    /// Whether the item, or a grid's cell, counts.
    Counted,
}

impl Pass<'_> {
    pub(super) fn inlined(&mut self, function: &str, args: &Arguments) -> Option<Kind> {
        let (duty, collect) = match function {
            "reduce" => return self.inlined_reduce(args),
            "map" => (Duty::Item, Collect::List),
            "flat_map" => (Duty::Items, Collect::List),
            "filter" => (Duty::Condition, Collect::List),
            "sum" | "product" | "any" | "all" => (Duty::Item, Collect::Stream),
            "first" => (Duty::Condition, Collect::Stream),
            "count" => (Duty::Counted, Collect::Stream),
            _ => return None,
        };
        let [items, lambda] = args.values[..] else { return None };
        if is_bare(items) || !args.names.is_empty() {
            return None;
        }
        let forms = if collect == Collect::Stream {
            fitting_forms(function, 1, &[]).ok()?
        } else {
            Vec::new()
        };
        let (items, (pattern, body)) = match &lambda.kind {
            ExprKind::Lambda { params, body }
                if !params.is_empty() && params.iter().all(is_plain) =>
            {
                (self.expr(items), self.lambda_in_place(params, body))
            }
            ExprKind::Name(name) => {
                let call = self.call_in_place(name)?;
                (self.expr(items), call)
            }
            _ => return None,
        };
        let (clauses, item) = match duty {
            Duty::Counted => {
                let counted = Kind::Const(Value::True).at(&lambda.span);
                (vec![Clause::For(pattern, cells_of(items)), Clause::If(body)], counted)
            }
            Duty::Item => (vec![Clause::For(pattern, items)], body),
            Duty::Items => {
                let (inner, span) = (self.temporary(), body.span.clone());
                let each_inner = Clause::For(Pattern::bind(inner, &span), body);
                (vec![Clause::For(pattern, items), each_inner], Kind::read(inner, &span).at(&span))
            }
            Duty::Condition => self.filtering(pattern, items, body),
        };
        let comprehension = Kind::Comprehension(Box::new(Comprehension { collect, clauses, item }));
        Some(match collect {
            Collect::Stream => {
                Kind::CallLibrary { forms, args: vec![comprehension.at(&lambda.span)] }
            }
            _ => comprehension,
        })
    }

    /// `xs.reduce(start, (a, x) => e)` becomes a loop in which each pass replaces one variable.
    fn inlined_reduce(&mut self, args: &Arguments) -> Option<Kind> {
        let [items, start, lambda] = args.values[..] else { return None };
        let ExprKind::Lambda { params, body } = &lambda.kind else { return None };
        if is_bare(items)
            || !args.names.is_empty()
            || params.len() != 2
            || !params.iter().all(is_plain)
        {
            return None;
        }
        let (forms, span) = (fitting_forms("count", 1, &[]).ok()?, &lambda.span);
        let (mut items, start) = (self.expr(items), self.expr(start));
        let (Pattern { kind: PatternKind::Sequence { items: patterns, .. }, .. }, body) =
            self.lambda_in_place(params, body)
        else {
            return None;
        };
        let [so_far_pattern, item_pattern] = <[Pattern; 2]>::try_from(patterns).ok()?;
        let declare = |var, value| Kind::Let(Pattern::bind(var, span), Box::new(value)).at(span);
        let mut steps = Vec::new();
        // The items come first, but a literal cannot tell.
        if !is_literal(&start) {
            let (first, items_span) = (self.temporary(), items.span.clone());
            steps.push(declare(first, items));
            items = Kind::read(first, &items_span).at(&items_span);
        }
        let so_far = self.temporary();
        self.tables()[so_far].mutable = true;
        let clauses = vec![
            Clause::For(item_pattern, items),
            Clause::Let(so_far_pattern, Kind::read(so_far, span).at(span)),
            Clause::Let(Pattern::bind(so_far, span), body),
        ];
        let passes =
            Comprehension { collect: Collect::WholeStream, clauses, item: Node::none(span) };
        let passes = Kind::Comprehension(Box::new(passes)).at(span);
        steps.extend([
            declare(so_far, start),
            Kind::CallLibrary { forms, args: vec![passes] }.at(span),
            Kind::read(so_far, span).at(span),
        ]);
        Some(Kind::Block(steps))
    }

    /// Turns `xs.windows(3)` into `[w for w in xs.windows(3)]`, whose list may never be built.
    pub(super) fn unlist(&mut self, items: &mut Node) {
        // A reversed text is no list.
        let gives_list = matches!(&items.kind, Kind::CallLibrary { forms, .. } if forms[0].builtin.name != "reversed");
        if gives_list && items.one_by_one().is_some() {
            let (item, span) = (self.temporary(), items.span.clone());
            items.kind = Kind::Comprehension(Box::new(Comprehension {
                collect: Collect::List,
                clauses: vec![Clause::For(Pattern::bind(item, &span), items.take())],
                item: Kind::read(item, &span).at(&span),
            }));
        }
    }

    fn lambda_in_place(&mut self, params: &[ast::Param], body: &ast::Expr) -> (Pattern, Node) {
        self.check_params(params);
        let inner = Context { in_loop: false, sight: self.lambda_sight(), ..self.context };
        let outer = std::mem::replace(&mut self.context, inner);
        let resolved =
            self.scoped(|pass| (pass.parameters_as_pattern(params), pass.returnable(body)));
        self.context = outer;
        resolved
    }

    /// `x => name(x)`, if the name is that of a function that takes one argument.
    fn call_in_place(&mut self, name: &ast::Name) -> Option<(Pattern, Node)> {
        let (item, span) = (self.temporary(), &name.0);
        let args = vec![Kind::read(item, span).at(span)];
        let call = match self.meaning(name, Lookup::Value)? {
            Meaning::Script(Binding::Function(function)) => {
                let (slots, _) = self.resolver.tables[function].signature().bind(1, &[]).ok()?;
                Kind::CallFn { function, args, slots }
            }
            Meaning::Library(function) => {
                let forms = fitting_forms(function, 1, &[])
                    .ok()
                    .filter(|forms| !forms[0].builtin.changes_first())?;
                Kind::CallLibrary { forms, args }
            }
            Meaning::Script(_) => return None,
        };
        Some((Pattern::bind(item, span), call.at(span)))
    }

    fn parameters_as_pattern(&mut self, params: &[ast::Param]) -> Pattern {
        let mut items: Vec<Pattern> = params
            .iter()
            .map(|param| self.pattern(&param.pattern, Declare::Local(param.mutable)))
            .collect();
        if items.len() == 1 {
            return items.remove(0);
        }
        let span = items[0].span.to(&items[items.len() - 1].span);
        Pattern { kind: PatternKind::Sequence { items, rest: None }, span }
    }

    fn filtering(&mut self, pattern: Pattern, items: Node, condition: Node) -> (Vec<Clause>, Node) {
        let span = pattern.span.clone();
        let read = |var| Kind::read(var, &span).at(&span);
        if let PatternKind::Bind(item) = pattern.kind
            && !self.resolver.tables[item].mutable
        {
            return (vec![Clause::For(pattern, items), Clause::If(condition)], read(item));
        }
        let item = self.temporary();
        let take_apart = Clause::Let(pattern, read(item));
        (
            vec![Clause::For(Pattern::bind(item, &span), items), take_apart, Clause::If(condition)],
            read(item),
        )
    }
}

fn is_literal(node: &Node) -> bool {
    use Kind::{Const, Dict, List, Negate, Record, Tuple};
    !node.any(&mut |part| {
        !matches!(part.kind, Const(_) | Tuple(_) | List(_) | Dict(_) | Record(..) | Negate(_))
    })
}

fn is_bare(items: &ast::Expr) -> bool {
    matches!(&items.kind, ExprKind::Comprehension(inner) if inner.collect == ast::Collect::Bare)
}

/// What `count` goes over, which of a grid is its cells.
fn cells_of(items: Node) -> Node {
    if matches!(items.kind, Kind::Comprehension(_) | Kind::Range(_)) || items.one_by_one().is_some()
    {
        return items;
    }
    let form = Form { builtin: &CELLS_OR_ITEMS, slots: vec![0], width: 1, is_in_order: true };
    let span = items.span.clone();
    Kind::CallLibrary { forms: vec![form], args: vec![items] }.at(&span)
}

/// A template after `for` reads its items in a way of its own.
fn is_plain(param: &ast::Param) -> bool {
    param.default.is_none() && !reads_text(&param.pattern)
}

fn reads_text(pattern: &ast::Pattern) -> bool {
    match &pattern.kind {
        ast::PatternKind::Either(options) => options.iter().all(reads_text),
        other => matches!(other, ast::PatternKind::Template(_)),
    }
}
