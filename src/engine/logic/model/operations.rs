//! Arithmetic that is not linear. It can only be spelt out once its operands have bounds.

use dashu_int::IBig;

use super::numbers::Derivation;
use super::{Claim, Model};
use crate::engine::linear::{LinearForm, Unknown};
use crate::engine::logic::Result;
use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};

/// The largest unknown exponent, since each value that it can have is a case.
const MOST_EXPONENT: i64 = 4096;

/// A power with up to so many choices of base and exponent has a case for each.
const MOST_POWERS: i64 = 5000;

/// Bounds with more bits than this are not worked out, lest repeated squaring never end.
pub(super) const MOST_BITS: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Multiply,
    And,
    Or,
    Xor,
    /// The exponent is not negative.
    Power,
}

/// Between whole unknowns.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub operator: Operator,
    pub operands: [usize; 2],
    pub result: usize,
}

impl Operator {
    pub(super) fn apply(self, a: &Num, b: &Num) -> Num {
        match self {
            Operator::Multiply => a * b,
            Operator::And => (a.to_big() & b.to_big()).into(),
            Operator::Or => (a.to_big() | b.to_big()).into(),
            Operator::Xor => (a.to_big() ^ b.to_big()).into(),
            Operator::Power => {
                a.to_big().pow(b.saturated().clamp(0, MOST_EXPONENT) as usize).into()
            }
        }
    }
}

fn power_of_two(exponent: usize) -> Num {
    (IBig::ONE << exponent).into()
}

/// How many binary digits, the sign apart, every number of the range has room in.
fn digits(range: &Unknown) -> Option<usize> {
    Some(range.least.as_ref()?.bits().max(range.greatest.as_ref()?.bits()))
}

impl Model {
    /// The unknowns must be whole.
    pub fn product(&mut self, a: LinearForm, b: LinearForm) -> LinearForm {
        for (a, b) in [(&a, &b), (&b, &a)] {
            if a.terms.is_empty() {
                return b.clone().times(&a.constant);
            }
            if self.is_switch(a) {
                let is_off = self.at_most_zero(a.clone());
                return self.cases([(is_off, LinearForm::default()), (!is_off, b.clone())]);
            }
            if let Some(product) = self.lookup_product(a, b) {
                return product;
            }
        }
        let (p, q) = (a.denominator(), b.denominator());
        let whole = self.operation(Operator::Multiply, a.times(&p), b.times(&q));
        whole.times(&(&Num::ONE / &(&p * &q)))
    }

    /// The forms must be whole.
    pub fn operation(&mut self, operator: Operator, a: LinearForm, b: LinearForm) -> LinearForm {
        let mut operands = [a, b].map(|form| self.named(&form));
        if operator != Operator::Power {
            operands.sort_unstable();
        }
        self.cached(Derivation::Operation(operator, operands[0], operands[1]), |model| {
            let range = model.reach(operator, operands).unwrap_or(Unknown::unbounded(true));
            let result = model.add_unknown(range);
            model.operations.push(Operation { operator, operands, result });
            LinearForm::of_unknown(result)
        })
    }

    /// Bounds on the result of an operation, if its operands have bounds that will do.
    pub(in crate::engine::logic) fn reach(
        &self,
        operator: Operator,
        operands: [usize; 2],
    ) -> Option<Unknown> {
        let [a, b] = operands.map(|operand| &self.linear.unknowns[operand]);
        let size = digits(a)?.max(digits(b)?);
        let (a, b) =
            ([a.least.as_ref()?, a.greatest.as_ref()?], [b.least.as_ref()?, b.greatest.as_ref()?]);
        let (least, greatest) = match operator {
            _ if size > MOST_BITS => return None,
            Operator::Multiply => {
                let corners = [a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]];
                let least = corners.iter().min()?.clone();
                let least = if operands[0] == operands[1] { least.max(Num::ZERO) } else { least };
                (least, corners.into_iter().max()?)
            }
            Operator::Power if b[1].saturated() > MOST_EXPONENT => return None,
            Operator::Power
                if a[0] != a[1] && size as i64 * b[1].saturated() > MOST_BITS as i64 =>
            {
                return None;
            }
            Operator::Power => {
                let most = operator.apply(&a[0].abs().max(a[1].abs()), b[1]).max(Num::ONE);
                (if a[0].is_negative() { -&most } else { Num::ZERO }, most)
            }
            Operator::And | Operator::Or | Operator::Xor => {
                let (limit, is_signed) = (power_of_two(size), a[0].min(b[0]).is_negative());
                (if is_signed { -&limit } else { Num::ZERO }, &limit - &Num::ONE)
            }
        };
        Some(Unknown::between(least, greatest))
    }

    /// Defines the result by linear constraints and logic. The operation must have a `reach`.
    pub(in crate::engine::logic) fn spell_out(&mut self, operation: Operation) -> Result<()> {
        let Operation { operator, operands: [a, b], result } = operation;
        let value = match operator {
            Operator::Multiply => self.long_product(a, b)?,
            Operator::Power => self.power_by_cases(a, b)?,
            Operator::And | Operator::Or | Operator::Xor => self.digit_by_digit(operator, a, b)?,
        };
        self.define_equal(&LinearForm::of_unknown(result), &value);
        Ok(())
    }

    fn power_by_cases(&mut self, base: usize, exponent: usize) -> Result<LinearForm> {
        let range = self.linear.unknowns[base].clone();
        let most = self.linear.unknowns[exponent].greatest.clone().unwrap_or_default().saturated();
        let (width, least) =
            (range.width().unwrap_or_default().saturated(), range.least.unwrap_or_default());
        afford::<u8>(least.bits().saturating_mul((most * most) as usize))?;
        let (mut cases, mut power) = (Vec::new(), LinearForm::of_constant(Num::ONE));
        for n in (0..=most).map(Num::Small) {
            poll()?;
            let has_exponent = self.has_value(exponent, &n);
            if width.saturating_mul(most + 1) > MOST_POWERS {
                if !n.is_zero() {
                    power = self.product(power, LinearForm::of_unknown(base));
                }
                cases.push((has_exponent, power.clone()));
                continue;
            }
            for value in (0..=width).map(|excess| &least + &Num::Small(excess)) {
                let has_base = self.has_value(base, &value);
                let power = LinearForm::of_constant(Operator::Power.apply(&value, &n));
                cases.push((self.all([has_exponent, has_base]), power));
            }
        }
        Ok(self.cases(cases))
    }

    fn digit_by_digit(&mut self, operator: Operator, a: usize, b: usize) -> Result<LinearForm> {
        let (a, b) = (self.binary(a)?, self.binary(b)?);
        let count = a.len().max(b.len());
        let mut terms = Vec::new();
        for place in 0..count {
            let pair = [&a, &b].map(|digits| digits[place.min(digits.len() - 1)]);
            let digit = match operator {
                Operator::And => self.all(pair),
                Operator::Or => self.any(pair),
                _ => !self.same(pair[0], pair[1]),
            };
            terms.push(self.indicator(digit).times(&weight(place, count)));
        }
        Ok(LinearForm::sum(terms))
    }

    /// One operand, added up once for each binary digit of the narrower.
    fn long_product(&mut self, a: usize, b: usize) -> Result<LinearForm> {
        let width = |unknown: usize| self.linear.unknowns[unknown].width();
        let (narrow, other) = if width(a) <= width(b) { (a, b) } else { (b, a) };
        let least = self.linear.unknowns[narrow].least.clone().unwrap_or_default();
        let excess = self.named(&LinearForm::of_unknown(narrow).plus(&-&least));
        let (digits, other) = (self.binary(excess)?, LinearForm::of_unknown(other));
        let mut terms = vec![other.clone().times(&least)];
        for (place, &digit) in digits.iter().enumerate() {
            let term = self.cases([(digit, other.clone()), (!digit, LinearForm::default())]);
            terms.push(term.times(&weight(place, digits.len())));
        }
        Ok(LinearForm::sum(terms))
    }

    /// The digits of a bounded unknown in two's complement, from the lowest to the sign.
    fn binary(&mut self, unknown: usize) -> Result<Vec<Claim>> {
        let range = self.linear.unknowns[unknown].clone();
        let count = digits(&range).unwrap_or(0) + 1;
        let mut claims = Vec::new();
        for place in 0..count - 1 {
            poll()?;
            // Where the ends of the range agree from here up, so does all between them.
            let high = |end: &Option<Num>| Some(end.as_ref()?.to_big() >> place);
            claims.push(match [&range.least, &range.greatest].map(high) {
                [Some(low), Some(high)] if low == high => {
                    Claim::known(&low & IBig::ONE == IBig::ONE)
                }
                _ => {
                    let digit = self.cached(Derivation::Bit(unknown, place), Model::new_bit);
                    !self.at_most_zero(digit)
                }
            });
        }
        claims.push(!self.at_most_zero(LinearForm::of_unknown(unknown).negated()));
        let terms = claims.iter().enumerate();
        let sum = LinearForm::sum(
            terms.map(|(place, digit)| self.indicator(*digit).times(&weight(place, count))),
        );
        self.define_equal(&LinearForm::of_unknown(unknown), &sum);
        Ok(claims)
    }
}

/// What a digit is worth among `count`, of which the last is the sign.
fn weight(place: usize, count: usize) -> Num {
    if place + 1 == count { -&power_of_two(place) } else { power_of_two(place) }
}
