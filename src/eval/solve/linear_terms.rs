//! Constraints and objectives that are plain sums, such as `3 * x + a * y == b`.
//!
//! When every factor is a name or a constant, their coefficients are read where they lie, without
//! making a value for each partial sum. Anything else is left to the general operators.

use crate::engine::linear::LinearForm;
use crate::engine::number::Num;
use crate::eval::operand::Operand;
use crate::eval::{Builder, Frame, Machine};
use crate::ir::{Kind, Node};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;
use crate::value::unknown::Owner;

const MOST_TERMS: usize = 16;

/// Each term is a sign, a factor and perhaps a second one.
#[derive(Default)]
pub struct Sum(Vec<(i64, Operand, Option<Operand>)>);

/// The index of an unknown as it was declared, with nothing added or multiplied in.
fn bare_unknown(value: &Value, owner: &Owner) -> Option<usize> {
    let Value::Linear(sum) = value else { return None };
    let [(index, Num::Small(1))] = sum.form.terms[..] else { return None };
    (sum.form.constant.is_zero() && sum.owner.is(owner)).then_some(index)
}

/// An int if `N` is 1, or a point if it is 2.
fn coordinates<const N: usize>(value: &Value) -> Option<[i64; N]> {
    let both = match value {
        Value::Int(n) if N == 1 => (*n, 0),
        _ if N == 2 && value.is_tuple() => value.as_xy()?,
        _ => return None,
    };
    Some(std::array::from_fn(|axis| if axis == 0 { both.0 } else { both.1 }))
}

impl Sum {
    /// A form for each of `N` coordinates; `None` if the values are not of the plain sort.
    #[inline(always)]
    pub fn forms<const N: usize>(
        &self,
        m: &Machine,
        f: &Frame,
        owner: &Owner,
    ) -> Option<[LinearForm; N]> {
        let mut forms: [LinearForm; N] = std::array::from_fn(|_| LinearForm::default());
        for (sign, first, second) in &self.0 {
            let (a, b) = (first.peek(m, f), second.as_ref().map(|second| second.peek(m, f)));
            let (unknown, known) = match (bare_unknown(a, owner), b) {
                (Some(unknown), b) => (Some(unknown), b.unwrap_or(&Value::Int(1))),
                (None, Some(b)) => (Some(bare_unknown(b, owner)?), a),
                (None, None) => (None, a),
            };
            for (form, n) in forms.iter_mut().zip(coordinates::<N>(known)?) {
                let n = n.checked_mul(*sign)?;
                match unknown {
                    None => form.constant = Num::Small(form.constant.to_i64()?.checked_add(n)?),
                    Some(index) if form.terms.last().is_some_and(|last| last.0 >= index) => {
                        return None;
                    }
                    Some(_) if n == 0 => {}
                    Some(index) => form.terms.push((index, Num::Small(n))),
                }
            }
        }
        forms.iter().all(|form| !form.terms.is_empty()).then_some(forms)
    }
}

impl Builder<'_> {
    /// The sum of these nodes, each with its sign.
    pub fn plain_sum(&mut self, parts: &[(i64, &Node)]) -> Option<Sum> {
        let mut pending: Vec<(i64, &Node)> = parts.iter().rev().copied().collect();
        let mut sum = Sum::default();
        while let Some((sign, node)) = pending.pop() {
            match &node.kind {
                _ if sum.0.len() + pending.len() >= MOST_TERMS => return None,
                Kind::Binary(BinaryOp::Add, left, right) => {
                    pending.extend([(sign, &**right), (sign, &**left)]);
                }
                Kind::Binary(BinaryOp::Subtract, left, right) => {
                    pending.extend([(-sign, &**right), (sign, &**left)]);
                }
                Kind::Binary(BinaryOp::Multiply, a, b) if a.is_leaf() && b.is_leaf() => {
                    sum.0.push((sign, self.operand(a), Some(self.operand(b))));
                }
                _ if node.is_leaf() => sum.0.push((sign, self.operand(node), None)),
                _ => return None,
            }
        }
        Some(sum)
    }
}
