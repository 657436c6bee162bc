//! Tests on registers. Each is built into the branch or the loop that uses it, which saves a call.

use super::statements::{Block, Exit};
use super::terms::{Part, Term, shaped};
use super::{Allocator, Register, Sort, State};
use crate::ir::{Bounds, Kind, Node};
use crate::runtime::limits::poll;
use crate::syntax::ast::{BinaryOp, CompareOp};

pub(super) enum Relation {
    Less(Term, Term),
    Greater(Term, Term),
    Equal(Term, Term),
    /// The second is from the first up to, but not including, the third.
    Within([Term; 3]),
    Among(Term, Box<[Term]>),
}

/// It holds if whether the relation does is the bool.
pub(super) struct Test(pub Relation, pub bool);

/// Evaluates `$body` with `$holds` as a closure for just this relation.
macro_rules! with_relation {
    ($relation:expr, $holds:ident => $body:expr) => {
        match $relation {
            Relation::Less(a, b) => shaped!(a, b => with_relation!(|s| a.get(s) < b.get(s); $holds => $body)),
            Relation::Greater(a, b) => shaped!(a, b => with_relation!(|s| a.get(s) > b.get(s); $holds => $body)),
            Relation::Equal(a, b) => shaped!(a, b => with_relation!(|s| a.get(s) == b.get(s); $holds => $body)),
            Relation::Within([low, n, high]) => with_relation!(|s| {
                let n = n.get(s);
                (low.get(s) <= n) & (n < high.get(s))
            }; $holds => $body),
            Relation::Among(n, others) => with_relation!(|s| {
                let (n, mut is_found) = (n.get(s), false);
                for other in &others {
                    is_found |= other.get(s) == n;
                }
                is_found
            }; $holds => $body),
        }
    };
    (|$s:ident| $test:expr; $holds:ident => $body:expr) => {{
        let $holds = inlined(#[inline(always)] move |$s| $test);
        $body
    }};
}

/// Only lets a closure carry an attribute.
fn inlined<F: Fn(&mut State) -> bool>(holds: F) -> F {
    holds
}

impl Test {
    fn of_bool(truth: Term) -> Test {
        Test(Relation::Equal(truth, 0.into()), false)
    }

    fn negated(self) -> Test {
        Test(self.0, !self.1)
    }

    pub fn choosing(self, first: Term, second: Term) -> Term {
        let (first, second) = if self.1 { (first, second) } else { (second, first) };
        with_relation!(self.0, holds => Term::node(move |s| if holds(s) { first.get(s) } else { second.get(s) }))
    }

    /// A loop that adds one to `counter` after each pass, and gives how many it has completed. The
    /// one that `is_outermost` pauses after `State::most_passes`.
    pub fn repeating(self, body: Block, counter: Register, is_outermost: bool) -> Term {
        let wanted = self.1;
        with_relation!(self.0, holds => Term::node(move |s| {
            let (mut passes, most) = (0, if is_outermost { s.most_passes } else { i64::MAX });
            while holds(s) == wanted && s.exit == Exit::None {
                body.run(s);
                match s.exit {
                    Exit::None => {}
                    Exit::Continue => s.exit = Exit::None,
                    Exit::Break => {
                        s.exit = Exit::None;
                        break;
                    }
                    _ => break,
                }
                (passes, s[counter]) = (passes + 1, s[counter].wrapping_add(1));
                s.m.burn_fuel();
                let is_halted = poll().is_err();
                if is_halted || passes == most {
                    s.exit = if is_halted { Exit::Miss } else { Exit::Pause };
                    break;
                }
            }
            passes
        }))
    }
}

impl Allocator<'_, '_> {
    pub(super) fn test(&mut self, node: &Node) -> Option<Test> {
        self.nested(|it| match &node.unwrapped().kind {
            Kind::Not(operand) => it.test(operand).map(Test::negated),
            Kind::Compare(first, links) => match &links[..] {
                [(CompareOp::In, among)] => it.membership(first, among),
                [(CompareOp::NotIn, among)] => it.membership(first, among).map(Test::negated),
                [(op, second)] => {
                    let (a, b) = (it.int(first)?, it.int(second)?);
                    Some(match op {
                        CompareOp::Less => Test(Relation::Less(a, b), true),
                        CompareOp::GreaterOrEqual => Test(Relation::Less(a, b), false),
                        CompareOp::Greater => Test(Relation::Greater(a, b), true),
                        CompareOp::LessOrEqual => Test(Relation::Greater(a, b), false),
                        _ => Test(Relation::Equal(a, b), *op == CompareOp::Equal),
                    })
                }
                [
                    (low @ (CompareOp::Less | CompareOp::LessOrEqual), n),
                    (high @ (CompareOp::Less | CompareOp::LessOrEqual), last),
                ] => {
                    let (start, n) = (it.past(first, *low == CompareOp::Less)?, it.int(n)?);
                    Some(Test(
                        Relation::Within([start, n, it.past(last, *high != CompareOp::Less)?]),
                        true,
                    ))
                }
                _ => None,
            },
            _ => it.term(node, Sort::Bool).map(Test::of_bool),
        })
    }

    /// The int, or the next one if it `is_included`.
    pub(super) fn past(&mut self, node: &Node, is_included: bool) -> Option<Term> {
        let int = self.int(node)?;
        Some(if is_included { Term::binary(BinaryOp::Add, int, 1.into()) } else { int })
    }

    fn membership(&mut self, item: &Node, among: &Node) -> Option<Test> {
        let relation = match &among.kind {
            Kind::Range(Bounds { start, end: Some(end), inclusive, .. }) => {
                Relation::Within([self.int(start)?, self.int(item)?, self.past(end, *inclusive)?])
            }
            Kind::List(others) | Kind::Tuple(others) => Relation::Among(
                self.int(item)?,
                others.iter().map(|it| self.int(it)).collect::<Option<_>>()?,
            ),
            _ => return self.among_held(item, among.variable()?).map(Test::of_bool),
        };
        Some(Test(relation, true))
    }
}
