//! Comparisons and logic, evaluated straight to a `bool`.

use std::mem::discriminant;

use super::calls::{eval_into, on_stack};
use super::operand::{Child, Fixed, Operand, Shape, fixing};
use super::{Builder, Eval, Expr, Frame, Machine, Site, Test, closure};
use crate::ir::{Kind, Node};
use crate::syntax::ast::CompareOp;
use crate::value::order::compare;
use crate::value::{self, Fault, Value, access, same_at_a_glance, same_inline, strictly_equal};

/// Which of less, equal and greater a comparison accepts, as bits 0, 1 and 2.
const fn accepted(op: CompareOp) -> u8 {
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
fn ints_hold(accepted: u8, a: i64, b: i64) -> bool {
    match accepted {
        0b001 => a < b,
        0b010 => a == b,
        0b011 => a <= b,
        0b100 => a > b,
        0b101 => a != b,
        _ => a >= b,
    }
}

#[inline(always)]
pub fn holds(op: CompareOp, a: &Value, b: &Value) -> value::Result<bool> {
    Ok(match op {
        CompareOp::Equal => strictly_equal(a, b)?,
        CompareOp::NotEqual => !strictly_equal(a, b)?,
        CompareOp::In => access::contains(b, a)?,
        CompareOp::NotIn => !access::contains(b, a)?,
        _ => accepted(op) >> (compare(a, b)? as i8 + 1) & 1 == 1,
    })
}

/// Explains a fault that an unknown caused, in the terms of what was asked of it.
#[cold]
pub fn explained(fault: Fault, op: CompareOp, a: &Value, b: &Value) -> Fault {
    match op {
        _ if !(a.holds_unknown() || b.holds_unknown()) => fault,
        CompareOp::In | CompareOp::NotIn => {
            Fault::new("`in` cannot look for an unknown, or among unknowns")
                .hint("give the unknown a range as its domain, or state `low <= x <= high`")
        }
        CompareOp::NotEqual => Fault::new("`!=` cannot be a constraint")
            .hint("solve once with `<` and once with `>`, or filter the results of `solve all`"),
        _ => fault,
    }
}

#[cold]
pub fn not_a_condition(value: &Value) -> Fault {
    if value.holds_unknown() {
        return Fault::new("an unknown cannot be used in a condition")
            .hint("its value is not known until `solve` is done; state a constraint instead");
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

#[inline(never)]
fn finish(m: &mut Machine, op: CompareOp, a: Value, b: Value, site: &Site) -> Eval<bool> {
    let verdict = holds(op, &a, &b).map_err(|fault| m.fail_at(explained(fault, op, &a, &b), site));
    a.discard();
    b.discard();
    verdict
}

struct Comparison<L, R> {
    left: L,
    right: R,
    op: CompareOp,
    site: Box<Site>,
}

impl<L: Fixed, R: Fixed> Comparison<L, R> {
    fn into_test<const ACCEPTED: u8>(self) -> Test {
        closure(move |m, f| {
            if !(L::IS_LEAF && R::IS_LEAF) {
                return self.eval::<ACCEPTED>(m, f);
            }
            match (self.left.peek_int(m, f), self.right.peek_int(m, f)) {
                (Some(a), Some(b)) => Ok(ints_hold(ACCEPTED, a, b)),
                _ => self.eval_apart::<ACCEPTED>(m, f),
            }
        })
    }

    #[inline(always)]
    fn eval<const ACCEPTED: u8>(&self, m: &mut Machine, f: &mut Frame) -> Eval<bool> {
        let a = self.left.eval(m, f)?;
        let b = self.right.eval(m, f)?;
        if let (&Value::Int(x), &Value::Int(y)) = (&a, &b) {
            std::mem::forget((a, b));
            return Ok(ints_hold(ACCEPTED, x, y));
        }
        if let (0b010 | 0b101, Some(same)) = (ACCEPTED, same_inline(&a, &b)) {
            std::mem::forget((a, b));
            return Ok(same == (ACCEPTED == 0b010));
        }
        finish(m, self.op, a, b, &self.site)
    }

    #[inline(never)]
    fn eval_apart<const ACCEPTED: u8>(&self, m: &mut Machine, f: &mut Frame) -> Eval<bool> {
        self.eval::<ACCEPTED>(m, f)
    }
}

impl Builder<'_> {
    pub(super) fn test(&mut self, node: &Node) -> Test {
        self.nested(|builder| builder.test_of(node))
    }

    fn test_of(&mut self, node: &Node) -> Test {
        match &node.kind {
            Kind::Not(operand) => {
                let operand = self.logical_operand(operand, "not");
                closure(move |m, f| Ok(!operand(m, f)?))
            }
            Kind::And(..) => {
                let sides = sides(node).into_iter().map(|side| self.test(side)).collect();
                deciding_on::<false>(sides)
            }
            Kind::Or(..) => {
                let sides =
                    sides(node).into_iter().map(|side| self.logical_operand(side, "or")).collect();
                deciding_on::<true>(sides)
            }
            Kind::Compare(first, links) => match &links[..] {
                [(op, second)] => self.comparison(
                    *op,
                    first,
                    second,
                    Site::new(&node.span, [&first.span, &second.span]),
                ),
                _ => self.chain(first, links),
            },
            _ => self.verdict(node, not_a_condition),
        }
    }

    /// A value that must be a bool.
    fn verdict(&mut self, node: &Node, refuse: impl Fn(&Value) -> Fault + 'static) -> Test {
        let (value, span) = (self.operand(node), node.span.clone());
        closure(move |m, f| {
            let value = value.eval(m, f)?;
            let Some(truth) = value.as_bool() else { return Err(m.fail(refuse(&value), &span)) };
            std::mem::forget(value);
            Ok(truth)
        })
    }

    /// A side of `or` or `not`, which could be meant as a constraint.
    fn logical_operand(&mut self, node: &Node, word: &'static str) -> Test {
        if !self.may_solve {
            return self.test(node);
        }
        self.verdict(node, move |value| match value {
            Value::Constraints(_) => Fault::new(format!("`{word}` cannot be used on a constraint"))
                .hint("all constraints must hold at once; run a `solve` for each case"),
            _ => not_a_condition(value),
        })
    }

    /// A comparison or a piece of logic as a value.
    pub(super) fn truth(&mut self, node: &Node) -> Expr {
        if let Some(constraint) = self.constraint(node) {
            return constraint;
        }
        let test = self.test_of(node);
        closure(move |m, f| test(m, f).map(Value::from))
    }

    fn comparison(&mut self, op: CompareOp, left: &Node, right: &Node, site: Box<Site>) -> Test {
        if let (CompareOp::In | CompareOp::NotIn, Kind::CallLibrary { forms, args }) =
            (op, &right.kind)
            && forms[0].builtin.name == "keys"
        {
            return membership(op, self.operand(left), self.dict_for_its_keys(&args[0]), site);
        }
        if let (CompareOp::In | CompareOp::NotIn, Kind::Tuple(items) | Kind::List(items)) =
            (op, &right.kind)
            && items.len() <= MOST_WRITTEN
            && !self.may_solve
        {
            return among_written(op, self.operand(left), self.operands(items), site);
        }
        let written = [left, right];
        let (left, right) = (self.shape(left), self.shape(right));
        let is_equality = matches!(op, CompareOp::Equal | CompareOp::NotEqual);
        match right {
            _ if matches!(op, CompareOp::In | CompareOp::NotIn) => {
                let general = membership(op, left.into(), right, site);
                self.membership_at_a_glance(written, op == CompareOp::In, general)
            }
            Shape::Const(wanted) if is_equality && !wanted.is_number() => {
                let general = equality_with(op, left.into(), wanted.clone(), site);
                if wanted.is_none() {
                    return general;
                }
                self.equality_at_a_glance(written[0], wanted, op == CompareOp::Equal, general)
            }
            _ => {
                macro_rules! accepting {
                    ($($accepted:literal)*) => {
                        fixing!(left => fixing!(right => {
                            let comparison = Comparison { left, right, op, site };
                            match accepted(op) {
                                $($accepted => comparison.into_test::<$accepted>(),)*
                                _ => comparison.into_test::<0b110>(),
                            }
                        }))
                    };
                }
                accepting!(0b001 0b010 0b011 0b100 0b101)
            }
        }
    }

    /// `k in d.keys()` asks the dict itself, rather than search a list of its keys.
    fn dict_for_its_keys(&mut self, dict: &Node) -> Shape {
        let (span, dict) = (dict.span.clone(), self.operand(dict));
        let checked = closure(move |m, f| match dict.eval(m, f)? {
            dict @ Value::Dict(_) => Ok(dict),
            other => Err(m.fail(Fault::expected("a dict", &other), &span)),
        });
        Shape::Node(checked)
    }

    fn chain(&mut self, first: &Node, links: &[(CompareOp, Node)]) -> Test {
        let (first, links) = self.links(first, links);
        if !matches!(&*links, [low, high] if low.accepted > 0 && high.accepted > 0) {
            return closure(move |m, f| {
                let left = first.eval(m, f)?;
                holds_from(m, f, left, &links)
            });
        }
        closure(move |m, f| {
            let [low, high] = &*links else { return Ok(false) };
            let (a, b) = (first.eval(m, f)?, low.right.eval(m, f)?);
            let (&Value::Int(x), &Value::Int(y)) = (&a, &b) else {
                return Ok(low.holds(m, a, b.clone())? && holds_from(m, f, b, &links[1..])?);
            };
            std::mem::forget((a, b));
            if !low.ints_hold(x, y) {
                return Ok(false);
            }
            let c = high.right.eval(m, f)?;
            high.holds(m, Value::Int(y), c)
        })
    }

    pub(super) fn links(
        &mut self,
        first: &Node,
        links: &[(CompareOp, Node)],
    ) -> (Operand, Box<[Link]>) {
        let lefts = [first].into_iter().chain(links.iter().map(|(_, node)| node));
        let links = lefts.zip(links).map(|(left, (op, right))| Link {
            op: *op,
            accepted: accepted(*op),
            right: self.operand(right),
            site: Site::new(&left.span.to(&right.span), [&left.span, &right.span]),
        });
        let links = links.collect();
        (self.operand(first), links)
    }
}

/// The operands of a run of one of `and` and `or`.
fn sides(mut run: &Node) -> Vec<&Node> {
    let (word, mut sides) = (discriminant(&run.kind), Vec::new());
    while let (Kind::And(left, right) | Kind::Or(left, right), true) =
        (&run.kind, discriminant(&run.kind) == word)
    {
        sides.push(&**right);
        run = left;
    }
    sides.push(run);
    sides.reverse();
    sides
}

/// Gives `DECIDING` as soon as a side does.
fn deciding_on<const DECIDING: bool>(sides: Vec<Test>) -> Test {
    match <[Test; 2]>::try_from(sides) {
        Ok([left, right]) => {
            closure(move |m, f| if left(m, f)? == DECIDING { Ok(DECIDING) } else { right(m, f) })
        }
        Err(sides) => closure(move |m, f| {
            for side in &sides {
                if side(m, f)? == DECIDING {
                    return Ok(DECIDING);
                }
            }
            Ok(!DECIDING)
        }),
    }
}

/// One comparison of a chain.
pub struct Link {
    pub op: CompareOp,
    pub right: Operand,
    pub site: Box<Site>,
    accepted: u8,
}

/// Whether the rest of a chain holds, from its operand `left` on.
#[inline(never)]
fn holds_from(m: &mut Machine, f: &mut Frame, mut left: Value, links: &[Link]) -> Eval<bool> {
    for link in links {
        let right = link.right.eval(m, f)?;
        if !link.holds(m, std::mem::replace(&mut left, right.clone()), right)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Link {
    #[inline(always)]
    fn holds(&self, m: &mut Machine, a: Value, b: Value) -> Eval<bool> {
        if let (&Value::Int(x), &Value::Int(y), 1..) = (&a, &b, self.accepted) {
            std::mem::forget((a, b));
            return Ok(self.ints_hold(x, y));
        }
        finish(m, self.op, a, b, &self.site)
    }

    #[inline(always)]
    fn ints_hold(&self, a: i64, b: i64) -> bool {
        self.accepted >> (u8::from(a >= b) + u8::from(a > b)) & 1 == 1
    }
}

fn membership(op: CompareOp, item: Operand, collection: Shape, site: Box<Site>) -> Test {
    #[inline(always)]
    fn test(op: CompareOp, item: Value, collection: &Value) -> value::Result<bool> {
        let found = access::contains(collection, &item)
            .map_err(|fault| explained(fault, op, &item, collection));
        item.discard();
        Ok(found? == (op == CompareOp::In))
    }
    match collection {
        Shape::Variable(collection) if !collection.is_last_use => closure(move |m, f| {
            let item = item.eval(m, f)?;
            let verdict = collection.look(
                m,
                f,
                #[inline(always)]
                |collection| test(op, item, collection),
            )?;
            m.check(verdict, &site)
        }),
        other => {
            let collection = Operand::from(other);
            closure(move |m, f| {
                let item = item.eval(m, f)?;
                let verdict = collection.look(
                    m,
                    f,
                    #[inline(always)]
                    |collection| test(op, item, collection),
                )?;
                m.check(verdict, &site)
            })
        }
    }
}

const MOST_WRITTEN: usize = 4;

/// `x in (a, b, c)`, without making the tuple.
fn among_written(op: CompareOp, item: Operand, written: Box<[Operand]>, site: Box<Site>) -> Test {
    closure(move |m, f| {
        let item = item.eval(m, f)?;
        let found = on_stack::<MOST_WRITTEN, _>(written.len(), |values| {
            eval_into(values, &written, m, f)?;
            m.check(access::is_among(values, &item), &site)
        });
        item.discard();
        Ok(found? == (op == CompareOp::In))
    })
}

/// `c == "#"`, `x != none` and their like.
fn equality_with(op: CompareOp, left: Operand, wanted: Value, site: Box<Site>) -> Test {
    closure(move |m, f| {
        let value = left.eval(m, f)?;
        let same = match same_at_a_glance(&value, &wanted) {
            Some(same) => same,
            None if wanted.is_none() => value.is_none(),
            None => return finish(m, op, value, wanted.clone(), &site),
        };
        value.discard();
        Ok(same == (op == CompareOp::Equal))
    })
}
