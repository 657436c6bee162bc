//! The one loop that stands for the stages of a pipeline.

use super::{Fuser, Stage, is_lazy, source};
use crate::ir::{Clause, Collect, Comprehension, Kind, Node, Pattern, PatternKind, Place};
use crate::library::{Intrinsic, fitting_overloads};
use crate::runtime::stack::deeper;
use crate::value::Value;

impl Fuser<'_, '_> {
    pub(super) fn fused(&mut self, mut fast: Node, stages: &[Stage]) -> Node {
        let (loops, is_list) = self.loops(&mut fast, stages);
        match (stages[0], &mut fast.kind) {
            (Stage::Reduce, Kind::CallLibrary { args, .. }) => {
                fast.kind = self.reducing(loops, args);
            }
            (stage, _) => finish(&mut fast, stage, (loops, is_list && !self.stops_early)),
        }
        fast
    }

    /// The loops of a link, and whether they stand for a list, all of which must be worked out.
    fn loops(&mut self, link: &mut Node, stages: &[Stage]) -> (Comprehension, bool) {
        let as_cells = stages[0] == Stage::Count || link.intrinsic() == Some(Intrinsic::Quantifier);
        let (stage, items) = (stages[0], source(link).expect("a stage has a source"));
        let (mut clauses, items, mut is_list) = if stages.len() > 1 {
            let (Comprehension { clauses, item, .. }, is_list) = self.loops(items, &stages[1..]);
            (clauses, item, is_list)
        } else {
            let (items, span) = (Box::new(items.take()), items.span.clone());
            let is_checked = !is_lazy(&items) && (stage.keeps_laziness() || as_cells);
            let stored = Kind::Stored { items: items.clone(), as_cells };
            (
                Vec::new(),
                if is_checked { stored.at(&span) } else { *items },
                is_checked && !as_cells,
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
            (Kind::CallLibrary { args, .. }, _) if stage == Stage::Reduce => {
                let item = self.tables.new_variable("", Some(self.function), false);
                clauses.push(bind(Pattern::bind(item, &args[2].span), items));
                Kind::read(item, &args[2].span).at(&args[2].span)
            }
            (Kind::CallLibrary { args, .. }, _) if stage != Stage::Consumer => {
                is_list |= stage.keeps_laziness() && stages.contains(&Stage::TakeWhile);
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
            Stage::Filter | Stage::OfPassing | Stage::TakeWhile => {
                let (item, is_its_own) = named(&pattern);
                let read = || Kind::read(item, &span).at(&span);
                clauses.push(bind(Pattern::bind(item, &span)));
                clauses.extend((!is_its_own).then(|| Clause::Let(pattern, read())));
                clauses.push(Clause::If(match stage {
                    Stage::TakeWhile => {
                        Kind::Or(Box::new(result), Box::new(Kind::StopItems.at(&span))).at(&span)
                    }
                    _ => result,
                }));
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

    /// A loop in which each pass replaces one variable.
    fn reducing(&mut self, mut loops: Comprehension, args: &mut [Node]) -> Kind {
        let (so_far, span) =
            (self.tables.new_variable("", Some(self.function), true), args[2].span.clone());
        let read = || Kind::read(so_far, &span).at(&span);
        let (Pattern { kind: PatternKind::Sequence { items: patterns, .. }, .. }, result) =
            self.inlined(&args[2])
        else {
            unreachable!("the function has two parameters");
        };
        let mut pass: Vec<Node> = Vec::new();
        match (&mut loops.clauses[..], &patterns[1]) {
            ([.., Clause::For(item, _) | Clause::Let(item, _)], each) if !each.is_template() => {
                *item = each.clone();
            }
            (_, each) => pass.push(Kind::Let(each.clone(), Box::new(loops.item.take())).at(&span)),
        }
        pass.push(Kind::Let(patterns[0].clone(), Box::new(read())).at(&span));
        pass.push(
            Kind::Assign { place: Place::whole(so_far, &span), op: None, value: Box::new(result) }
                .at(&span),
        );
        (loops.item, loops.collect) = (Kind::Block(pass).at(&span), Collect::Discarded);
        let start = Kind::Let(Pattern::bind(so_far, &span), Box::new(args[1].take())).at(&span);
        Kind::Block(vec![start, Kind::Comprehension(Box::new(loops)).at(&span), read()])
    }
}

/// Makes the last link take its items from the loops.
fn finish(link: &mut Node, stage: Stage, (mut loops, is_list): (Comprehension, bool)) {
    match &mut link.kind {
        Kind::CallLibrary { overloads, args }
            if !stage.keeps_laziness() && stage != Stage::TakeWhile =>
        {
            if stage != Stage::Consumer {
                args.truncate(1);
                *overloads =
                    fitting_overloads(overloads[0].builtin.name, 1, &[]).unwrap_or_default();
            }
            loops.collect = if is_list { Collect::WholeStream } else { Collect::Stream };
            args[0].kind = Kind::Comprehension(Box::new(loops));
        }
        Kind::Comprehension(inner) => **inner = Comprehension { collect: inner.collect, ..loops },
        other => *other = Kind::Comprehension(Box::new(loops)),
    }
}
