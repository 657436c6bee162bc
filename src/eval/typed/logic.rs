//! Comparisons, `in`, logic and branches.

use std::mem::discriminant;

use super::terms::{Constant, Term, inline_node, shaped};
use super::{DEEPEST, Part, Typer};
use crate::eval::expr::conditions::{accepted, holds, is_accepted};
use crate::eval::{Frame, Machine};
use crate::ir::{Bounds, Kind, Node};
use crate::syntax::ast::CompareOp;
use crate::value::{Borrowed, Value, same_at_a_glance, same_inline};

#[inline(always)]
fn verdict<'a>(truth: bool) -> Option<Borrowed<'a>> {
    Some(Borrowed::inline(truth.into()))
}

/// A test that its parent runs without a call.
trait Check: 'static {
    const GLANCES: bool = false;

    fn holds<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool>;

    #[inline(always)]
    fn holds_at_a_glance<'a>(&'a self, _: &'a Machine, _: &'a Frame) -> Option<bool> {
        None
    }
}

/// What is to be made of a test.
enum Use {
    /// A bool, which is this one if it holds.
    Gives(bool),
    /// The first if it holds, or else the second.
    Chooses([Term; 2]),
}

impl Use {
    fn negated(self) -> Use {
        match self {
            Use::Gives(truth) => Use::Gives(!truth),
            Use::Chooses([first, second]) => Use::Chooses([second, first]),
        }
    }

    fn of(self, check: impl Check) -> Term {
        match self {
            Use::Gives(truth) => Term::of(Verdict(check, truth)),
            Use::Chooses(terms) => {
                inline_node!((check, terms), |(check, [first, second]), m, f| {
                    if check.holds(m, f)? { first.get(m, f) } else { second.get(m, f) }
                })
            }
        }
    }
}

struct Verdict<C>(C, bool);

impl<C: Check> Part for Verdict<C> {
    const GLANCES: bool = C::GLANCES;

    #[inline(always)]
    fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
        verdict(self.0.holds(m, f)? == self.1)
    }

    #[inline(always)]
    fn glance<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Value> {
        self.glance_at_test(m, f).map(Value::from)
    }

    #[inline(always)]
    fn glance_at_test<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool> {
        Some(self.0.holds_at_a_glance(m, f)? == self.1)
    }
}

impl Check for Term {
    #[inline(always)]
    fn holds<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool> {
        self.get(m, f)?.as_bool()
    }
}

#[inline(never)]
#[expect(clippy::needless_pass_by_value, reason = "so that they stay in registers")]
fn holds_of_any(op: CompareOp, a: Borrowed, b: Borrowed) -> Option<bool> {
    if a.is_vacant() || b.is_vacant() { None } else { holds(op, &a, &b).ok() }
}

/// `<`, `>` or `==`, by `OP`; the other comparisons of ints are their negations.
struct Comparison<const OP: u8, L, R>(L, R);

const LESS: u8 = accepted(CompareOp::Less);
const GREATER: u8 = accepted(CompareOp::Greater);
const EQUAL: u8 = accepted(CompareOp::Equal);

impl<const OP: u8, L: Part, R: Part> Comparison<OP, L, R> {
    #[inline(always)]
    fn of(a: &Value, b: &Value) -> Option<bool> {
        match (OP, a, b) {
            (LESS, Value::Int(a), Value::Int(b)) => Some(a < b),
            (GREATER, Value::Int(a), Value::Int(b)) => Some(a > b),
            (EQUAL, _, _) if let Some(same) = same_inline(a, b) => Some(same),
            (EQUAL, _, Value::None) if a.is_inline() && !a.is_vacant() => Some(a.is_none()),
            (EQUAL, ..) => same_at_a_glance(a, b),
            _ => None,
        }
    }
}

impl<const OP: u8, L: Part, R: Part> Check for Comparison<OP, L, R> {
    const GLANCES: bool = L::IS_LEAF && R::IS_LEAF;

    #[inline(always)]
    fn holds<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool> {
        let (a, b) = (self.0.get(m, f)?, self.1.get(m, f)?);
        match Self::of(&a, &b) {
            None if OP == EQUAL => holds_of_any(CompareOp::Equal, a, b),
            // Of two sets, neither need be the less, so `>=` is no negation.
            None if matches!(*a, Value::Set(_)) => None,
            None => {
                holds_of_any(if OP == LESS { CompareOp::Less } else { CompareOp::Greater }, a, b)
            }
            known => known,
        }
    }

    #[inline(always)]
    fn holds_at_a_glance<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool> {
        Self::of(&*self.0.get(m, f)?, &*self.1.get(m, f)?)
    }
}

fn comparison<const OP: u8>(left: Term, right: Term, used: Use) -> Term {
    shaped!(left => match right.leaf.as_constant().cloned() {
        Some(Value::Int(right)) => used.of(Comparison::<OP, _, _>(left, right)),
        Some(right) if OP == EQUAL => used.of(Comparison::<EQUAL, _, _>(left, Constant(right))),
        _ => shaped!(right => used.of(Comparison::<OP, _, _>(left, right))),
    })
}

/// `low <= x < high` and its like, with what each comparison accepts.
struct Between([Term; 3], [u8; 2]);

impl Check for Between {
    #[inline(always)]
    fn holds<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool> {
        let Between([low, x, high], [first, second]) = self;
        let (low, x, high) = (low.int(m, f)?, x.int(m, f)?, high.int(m, f)?);
        Some(is_accepted(*first, low, x) & is_accepted(*second, x, high))
    }
}

/// `x in [a, b, c]`, for which no list is made.
struct AmongWritten(Term, Box<[Term]>);

impl Check for AmongWritten {
    #[inline(always)]
    fn holds<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool> {
        let (item, mut is_found) = (self.0.get(m, f)?, false);
        for other in &self.1 {
            is_found |= Comparison::<EQUAL, Term, Term>::of(&item, &*other.get(m, f)?)?;
        }
        Some(is_found)
    }
}

struct Among<I, C>(I, C);

impl<I: Part, C: Part> Check for Among<I, C> {
    #[inline(always)]
    fn holds<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool> {
        let (item, collection) = (self.0.get(m, f)?, self.1.get(m, f)?);
        if let Value::Set(set) = &*collection
            && let Some(is_found) = set.has_at_a_glance(&item)
        {
            return Some(is_found);
        }
        // A sequence would run code, and in a `solve` not finding an item may be an error.
        if matches!(*collection, Value::Object(_)) || !m.solving.is_empty() {
            return None;
        }
        holds_of_any(CompareOp::In, item, collection)
    }
}

/// `or`. `and` is its negation, of the sides' negations.
struct Any(Box<[Term]>);

impl Check for Any {
    #[inline(always)]
    fn holds<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool> {
        for side in &self.0 {
            if side.holds(m, f)? {
                return Some(true);
            }
        }
        Some(false)
    }
}

impl Typer<'_, '_> {
    fn check(&mut self, node: &Node, used: Use) -> Option<Term> {
        let node = node.unwrapped();
        self.nested(|typer| match &node.kind {
            Kind::Not(operand) => typer.check(operand, used.negated()),
            Kind::Or(..) => Some(used.of(typer.run_of(node, true)?)),
            Kind::And(..) => Some(used.negated().of(typer.run_of(node, false)?)),
            Kind::Compare(first, links) => match links[..] {
                [(CompareOp::In, ref among)] => typer.membership(first, among, used),
                [(CompareOp::NotIn, ref among)] => typer.membership(first, among, used.negated()),
                [(op, ref second)] => {
                    let (a, b) = (typer.operand(first)?, typer.operand(second)?);
                    Some(match op {
                        CompareOp::Less => comparison::<LESS>(a, b, used),
                        CompareOp::GreaterOrEqual => comparison::<LESS>(a, b, used.negated()),
                        CompareOp::Greater => comparison::<GREATER>(a, b, used),
                        CompareOp::LessOrEqual => comparison::<GREATER>(a, b, used.negated()),
                        CompareOp::Equal => comparison::<EQUAL>(a, b, used),
                        _ => comparison::<EQUAL>(a, b, used.negated()),
                    })
                }
                [(low, ref x), (high, ref last)] if accepted(low) != 0 && accepted(high) != 0 => {
                    let terms = [typer.scalar(first)?, typer.scalar(x)?, typer.scalar(last)?];
                    Some(used.of(Between(terms, [low, high].map(accepted))))
                }
                _ => None,
            },
            _ => Some(used.of(typer.scalar(node)?)),
        })
    }

    /// A comparison or a piece of logic as a value.
    pub(super) fn truth(&mut self, node: &Node) -> Option<Term> {
        self.check(node, Use::Gives(true))
    }

    /// Whether any side of a run of one of `and` and `or` is `deciding`.
    fn run_of(&mut self, run: &Node, deciding: bool) -> Option<Any> {
        let (mut first, mut sides) = (run, Vec::new());
        while let Kind::And(left, right) | Kind::Or(left, right) = &first.kind
            && discriminant(&first.kind) == discriminant(&run.kind)
            && sides.len() < DEEPEST
        {
            sides.push(self.check(right, Use::Gives(deciding))?);
            first = left;
        }
        sides.push(self.check(first, Use::Gives(deciding))?);
        sides.reverse();
        Some(Any(sides.into()))
    }

    fn membership(&mut self, item: &Node, collection: &Node, used: Use) -> Option<Term> {
        Some(match &collection.kind {
            Kind::Range(Bounds { start, end: Some(end), inclusive, .. }) => {
                let terms = [self.scalar(start)?, self.scalar(item)?, self.scalar(end)?];
                used.of(Between(
                    terms,
                    [LESS | EQUAL, if *inclusive { LESS | EQUAL } else { LESS }],
                ))
            }
            Kind::List(written) | Kind::Tuple(written) if !written.is_empty() => {
                let written = written.iter().map(|it| self.scalar(it)).collect::<Option<_>>()?;
                used.of(AmongWritten(self.scalar(item)?, written))
            }
            _ => {
                let (item, collection) = (self.operand(item)?, self.term(collection)?);
                shaped!(item => shaped!(collection => used.of(Among(item, collection))))
            }
        })
    }

    pub(super) fn coalesce(&mut self, left: &Node, right: &Node) -> Option<Term> {
        Some(inline_node!((self.term(left)?, self.term(right)?), |(left, right), m, f| {
            let value = left.get(m, f).filter(|value| !value.is_unknown())?;
            if value.is_none() { right.get(m, f) } else { Some(value) }
        }))
    }

    pub(super) fn branches(&mut self, branches: &[(Node, Node)], otherwise: &Node) -> Option<Term> {
        let [(test, body), rest @ ..] = branches else { return self.term(otherwise) };
        let terms = [self.term(body)?, self.nested(|typer| typer.branches(rest, otherwise))?];
        self.check(test, Use::Chooses(terms))
    }
}
