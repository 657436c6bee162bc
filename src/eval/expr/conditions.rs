//! Comparisons and logic, evaluated straight to a `bool`.
//!
//! A test on unknowns has no bool to give, and leaves by `Jump::Undecided`, which its parent hands
//! to `solve`. So ordinary code pays nothing for unknowns.

use std::mem::{ManuallyDrop, discriminant};

use crate::diagnostic::Span;
use crate::eval::operand::{Child, Operand};
use crate::eval::solve::{Guarded, WrittenTexts};
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Site, Test, Unwind, closure};
use crate::ir::{Kind, Node};
use crate::runtime::stack::deeper;
use crate::syntax::ast::CompareOp;
use crate::value::order::compare;
use crate::value::{self, Fault, Value, access, strictly_equal};

/// Which of less, equal and greater a comparison accepts, as bits 0, 1 and 2.
pub const fn accepted(op: CompareOp) -> u8 {
    match op {
        CompareOp::Less => 0b001,
        CompareOp::Equal => 0b010,
        CompareOp::LessOrEqual => 0b011,
        CompareOp::Greater => 0b100,
        CompareOp::NotEqual => 0b101,
        CompareOp::GreaterOrEqual => 0b110,
        CompareOp::In | CompareOp::NotIn => 0,
    }
}

#[inline(always)]
pub fn is_accepted(accepted: u8, a: i64, b: i64) -> bool {
    accepted >> (u8::from(a >= b) + u8::from(a > b)) & 1 == 1
}

#[inline(always)]
pub fn holds(op: CompareOp, a: &Value, b: &Value) -> value::Result<bool> {
    Ok(match (op, a, b) {
        (CompareOp::Equal, ..) => strictly_equal(a, b)?,
        (CompareOp::NotEqual, ..) => !strictly_equal(a, b)?,
        (CompareOp::In, ..) => access::contains(b, a)?,
        (CompareOp::NotIn, ..) => !access::contains(b, a)?,
        (CompareOp::Less | CompareOp::LessOrEqual, Value::Set(part), Value::Set(whole))
        | (CompareOp::Greater | CompareOp::GreaterOrEqual, Value::Set(whole), Value::Set(part)) => {
            let is_strict = matches!(op, CompareOp::Less | CompareOp::Greater);
            part.len() + usize::from(is_strict) <= whole.len() && part.is_subset(whole)?
        }
        (CompareOp::Less, ..) => compare(a, b)?.is_lt(),
        (CompareOp::LessOrEqual, ..) => compare(a, b)?.is_le(),
        (CompareOp::Greater, ..) => compare(a, b)?.is_gt(),
        (CompareOp::GreaterOrEqual, ..) => compare(a, b)?.is_ge(),
    })
}

#[cold]
pub fn not_a_condition(value: &Value) -> Fault {
    if value.holds_unknown() {
        if value.may_be_bool() {
            return Fault::new("this condition is unknown until `solve` is done").hint(
                "an unknown can be the condition of an `if`, also in a comprehension that makes a list \
                 or is straight inside a function such as `sum`, `count`, `any` or `distinct`",
            );
        }
        return Fault::new("a condition must be a bool, but this is another kind of unknown")
            .hint("compare it: `n != 0`");
    }
    let hint = match value {
        _ if value.is_number() => "compare it: `n != 0`",
        Value::None => "compare it: `x != none`",
        Value::Function(_) => "call it: `f(…)`",
        _ if access::stored_len(value).is_some() => {
            "ask for what you mean: `not xs.is_empty()`, `x != none`"
        }
        _ => "compare it: `x != none`",
    };
    Fault::new(format!("a condition must be a bool, but this is {}", value.describe())).hint(hint)
}

/// One comparison, of any two values.
pub struct Relation {
    pub op: CompareOp,
    pub site: Box<Site>,
    pub texts: Box<WrittenTexts>,
}

impl Relation {
    pub fn new(op: CompareOp, left: &Node, right: &Node) -> Relation {
        let site = Site::new(&left.span.to(&right.span), [&left.span, &right.span]);
        Relation { op, site, texts: WrittenTexts::of(op, [left, right]).into() }
    }

    #[inline(never)]
    pub fn test(&self, m: &mut Machine, a: Value, b: Value) -> Eval<bool> {
        match holds(self.op, &a, &b) {
            Ok(verdict)
                if m.solving.is_empty() || !self.may_have_missed_unknowns(verdict, &a, &b) =>
            {
                a.discard();
                b.discard();
                Ok(verdict)
            }
            outcome => m.relate_unknowns(self, [a, b], outcome),
        }
    }

    /// `in` passes over an item of another kind without meeting the unknowns inside either.
    #[cold]
    fn may_have_missed_unknowns(&self, verdict: bool, item: &Value, among: &Value) -> bool {
        matches!((self.op, verdict), (CompareOp::In, false) | (CompareOp::NotIn, true))
            && (item.holds_unknown() || among.as_slice().is_some() && among.holds_unknown())
    }
}

/// One comparison of a chain, with its right side and what it guards.
pub type Link = (Relation, Operand, Box<Guarded>);

/// Whether the rest of a chain holds, from its operand `left` on.
#[inline(never)]
pub fn holds_from(m: &mut Machine, f: &mut Frame, mut left: Value, links: &[Link]) -> Eval<bool> {
    for (at, (relation, right, guarded)) in links.iter().enumerate() {
        let (right, rest) = (right.eval(m, f)?, &links[at + 1..]);
        if rest.is_empty() {
            return relation.test(m, left, right);
        }
        match relation.test(m, std::mem::replace(&mut left, right.clone()), right) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            Err(unwind) => {
                let rest = |m: &mut Machine, f: &mut Frame| holds_from(m, f, left.clone(), rest);
                return m.undecided_side(f, unwind, false, guarded, &rest);
            }
        }
    }
    Ok(true)
}

/// A test, and the code that it guards.
pub struct Condition {
    pub test: Test,
    pub guarded: Box<Guarded>,
}

impl Condition {
    /// For a test that must come out true or false.
    #[inline(always)]
    pub fn holds(&self, m: &mut Machine, f: &mut Frame) -> Eval<bool> {
        self.test.eval(m, f).map_err(|unwind| m.must_be_decided(unwind, &self.guarded.span))
    }
}

/// Gives `DECIDING` as soon as a side does: false for `and`, true for `or`.
#[inline(always)]
fn deciding_on<const DECIDING: bool>(
    m: &mut Machine,
    f: &mut Frame,
    mut sides: &[Condition],
) -> Eval<bool> {
    #[cold]
    #[inline(never)]
    fn undecided<const DECIDING: bool>(
        m: &mut Machine,
        f: &mut Frame,
        unwind: Unwind,
        sides: &[Condition],
    ) -> Eval<bool> {
        let rest =
            |m: &mut Machine, f: &mut Frame| deeper(|| deciding_on::<DECIDING>(m, f, &sides[1..]));
        m.undecided_side(f, unwind, DECIDING, &sides[0].guarded, &rest)
    }
    while let [side, rest @ ..] = sides {
        match side.test.eval(m, f) {
            outcome if rest.is_empty() => return outcome,
            Ok(verdict) if verdict == DECIDING => return Ok(DECIDING),
            Ok(_) => sides = rest,
            Err(unwind) => return undecided::<DECIDING>(m, f, unwind, sides),
        }
    }
    Ok(!DECIDING)
}

impl Builder<'_> {
    pub fn condition<'n>(
        &mut self,
        node: &Node,
        guarded: impl IntoIterator<Item = &'n Node> + Clone,
    ) -> Condition {
        Condition { test: self.test(node), guarded: self.guarded(&node.span, guarded).into() }
    }

    pub fn test_of(&mut self, node: &Node, span: &Span) -> Test {
        match &node.kind {
            Kind::Not(operand) => {
                let (test, span) = (self.test(operand), operand.span.clone());
                closure(move |m, f| match test.eval(m, f) {
                    Ok(verdict) => Ok(!verdict),
                    Err(unwind) => m.undecided_not(unwind, &span),
                })
            }
            Kind::And(..) => self.run_of::<false>(node),
            Kind::Or(..) => self.run_of::<true>(node),
            Kind::Compare(first, links) => {
                let (first, links) = self.links(first, links);
                closure(move |m, f| {
                    let left = first.eval(m, f)?;
                    holds_from(m, f, left, &links)
                })
            }
            Kind::Is(subject, pattern) => {
                let (subject, pattern) = (self.operand(subject), self.matcher(pattern));
                closure(move |m, f| {
                    let value = subject.eval(m, f)?;
                    let fits = pattern.fits(m, f, &value);
                    value.discard();
                    fits
                })
            }
            _ => {
                let (value, span) = (self.operand(node), span.clone());
                closure(move |m, f| match value.eval(m, f)? {
                    truth @ (Value::False | Value::True) => {
                        Ok(matches!(*ManuallyDrop::new(truth), Value::True))
                    }
                    other => m.verdict(other, &span),
                })
            }
        }
    }

    /// Tests that are tried in turn. Each guards its own body, and all that comes after that.
    pub fn conditions(
        &mut self,
        tests: &[(&Node, Option<&Node>)],
        last: Option<&Node>,
    ) -> Vec<Condition> {
        let mut conditions: Vec<Condition> = Vec::with_capacity(tests.len());
        let mut next = last;
        for &(test, body) in tests.iter().rev() {
            let mut condition = self.condition(test, body.into_iter().chain(next));
            conditions
                .last()
                .into_iter()
                .for_each(|later| condition.guarded.include(&later.guarded));
            conditions.push(condition);
            next = Some(test);
        }
        conditions.reverse();
        conditions
    }

    /// A run of one of `and` and `or`.
    fn run_of<const DECIDING: bool>(&mut self, mut run: &Node) -> Test {
        let (word, mut sides) = (discriminant(&run.kind), Vec::new());
        while let (Kind::And(left, right) | Kind::Or(left, right), true) =
            (&run.kind, discriminant(&run.kind) == word)
        {
            sides.push(&**right);
            run = left;
        }
        sides.push(run);
        sides.reverse();
        let sides =
            self.conditions(&sides.iter().map(|side| (*side, None)).collect::<Vec<_>>(), None);
        closure(move |m, f| deciding_on::<DECIDING>(m, f, &sides))
    }

    /// A comparison or a piece of logic as a value.
    pub fn truth(&mut self, node: &Node) -> Expr {
        let test = self.test(node);
        closure(move |m, f| {
            let outcome = test(m, f);
            m.truth(outcome)
        })
    }

    pub fn links(&mut self, first: &Node, links: &[(CompareOp, Node)]) -> (Operand, Box<[Link]>) {
        let lefts = [first].into_iter().chain(links.iter().map(|(_, node)| node));
        let links = lefts.zip(links).enumerate().map(|(at, (left, (op, right)))| {
            let guarded = self.guarded(&right.span, links[at + 1..].iter().map(|(_, node)| node));
            (Relation::new(*op, left, right), self.operand(right), guarded.into())
        });
        let links = links.collect();
        (self.operand(first), links)
    }
}
