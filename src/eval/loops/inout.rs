//! `for inout`: each item is moved out for its pass, and then back.

use super::statements::goes_on;
use crate::diagnostic::Span;
use crate::eval::expr::control::Statements;
use crate::eval::machine::Jump;
use crate::eval::operand::Child;
use crate::eval::patterns::Matcher;
use crate::eval::places::path::{Hop, eval_keys, store_inside, vacate};
use crate::eval::variables::{Slot, Variable};
use crate::eval::{Builder, Eval, Frame, Machine, Stmt, closure};
use crate::ir::{self, Access, Node, Place};
use crate::value::{Fault, Value, access};

/// An `inout` name of a loop, with the way to it from a list, and from a dict or a grid.
struct Changed {
    variable: Variable,
    ways: [Option<Vec<Hop>>; 2],
}

struct ForInout {
    collection: usize,
    span: Span,
    pattern: Matcher,
    /// Whether the pattern is one `inout` name, which stands for a dict's value or a grid's cell.
    is_one_name: bool,
    changed: Vec<Changed>,
    body: Statements,
}

impl ForInout {
    fn run(&self, m: &mut Machine, f: &mut Frame, whole: &mut Value) -> Eval<()> {
        let keys: Box<dyn Iterator<Item = Value>> = match &*whole {
            Value::List(list) => Box::new((0..list.len()).map(Value::from)),
            Value::Dict(dict) => Box::new(dict.keys().cloned().collect::<Vec<_>>().into_iter()),
            Value::Grid(grid) => {
                let (width, len) = (grid.width() as i64, grid.cells().len() as i64);
                Box::new((0..len).map(move |at| Value::point(at % width, at / width)))
            }
            other => {
                return Err(
                    m.fail(Fault::expected("a list, dict or grid to change", other), &self.span)
                );
            }
        };
        let gives_pairs = !self.is_one_name && !matches!(whole, Value::List(_));
        let mut ways = Vec::new();
        for changed in &self.changed {
            let Some(hops) = &changed.ways[usize::from(gives_pairs)] else {
                let fault = Fault::new("only a dict's value or a grid's cell can be `inout`");
                return Err(m.fail(
                    fault.hint("write `for (key, inout value) in …`"),
                    &changed.variable.span,
                ));
            };
            ways.push((&changed.variable, hops, eval_keys(hops, m, f)?));
        }
        for key in keys {
            m.poll(&self.span)?;
            let item = access::index(whole, &key).map_err(|fault| m.fail(fault, &self.span))?;
            self.pattern.bind(
                m,
                f,
                if gives_pairs { Value::pair(key.clone(), item) } else { item },
            )?;
            for (_, hops, keys) in &mut ways {
                keys[0].set(key.clone());
                vacate(whole, hops, keys);
            }
            let pass = self.body.eval(m, f);
            for (variable, hops, keys) in &ways {
                let value = match variable.slot {
                    Slot::Local(slot) => f[slot].take(),
                    slot => slot.reach(m, f, |value| value.clone()).unwrap_or_default(),
                };
                if value.is_vacant() {
                    // A pass may fail between moving the value out and putting the new one in.
                    let has_failed = pass.is_err() && m.jump == Jump::Error;
                    return if has_failed {
                        pass
                    } else {
                        Err(m.fail(Fault::released(), &variable.span))
                    };
                }
                store_inside(whole, hops, keys, value)
                    .map_err(|(fault, site)| m.fail_at(fault, site))?;
            }
            if !goes_on(m, pass)? {
                break;
            }
        }
        Ok(())
    }
}

impl Builder<'_> {
    pub(in crate::eval) fn for_inout(&mut self, each: &ir::ForInout) -> Stmt {
        let span = &each.collection_span;
        let mut way = |inner: &[Access]| {
            let path: Vec<Access> = [Access::at_index(Node::none(span), span)]
                .into_iter()
                .chain(inner.iter().cloned())
                .collect();
            self.hops(span, &path)
        };
        let is_second = |step: &Access| {
            matches!(step.index().and_then(Node::constant), Some(Value::Int(1 | -1)))
        };
        let ways: Vec<_> = each
            .changed
            .iter()
            .map(|(_, path)| {
                [Some(way(path)), path.first().filter(|it| is_second(it)).map(|_| way(&path[1..]))]
            })
            .collect();
        let changed = each.changed.iter().zip(ways).map(|((var, path), ways)| {
            let named = path.last().map_or(&each.pattern.span, |step| &step.span);
            Changed { variable: self.variable(&Place::whole(*var, named)), ways }
        });
        let each = ForInout {
            changed: changed.collect(),
            collection: self.frame_index(each.collection),
            span: span.clone(),
            pattern: self.matcher(&each.pattern),
            is_one_name: each.changed.iter().any(|(_, path)| path.is_empty()),
            body: self.body(&each.body),
        };
        closure(move |m, f| {
            let mut whole = f[each.collection].take();
            let outcome = each.run(m, f, &mut whole);
            f[each.collection].set(whole);
            outcome
        })
    }
}
