//! Keeps the bounds of `a * b == result` in step.

use super::assignment::{Assignment, Propagated};
use super::theory::{Propagator, Watched, Woken};
use super::{Lit, View};

pub struct Product {
    pub factors: [View; 2],
    pub result: View,
}

/// Concludes `view >= value` from the lower bounds of `causes`.
fn conclude(now: &mut Assignment, view: View, value: i128, causes: &[View]) -> Propagated {
    if value <= now.low(view).into() {
        return Ok(());
    }
    let lits: smallvec::SmallVec<[Lit; 4]> = causes.iter().map(|view| now.low_lit(*view)).collect();
    let reason = now.store(lits);
    now.raise(view, i64::try_from(value).unwrap_or(i64::MAX), reason)
}

fn bounds(now: &Assignment, view: View) -> (i128, i128) {
    (now.low(view).into(), now.high(view).into())
}

impl Product {
    /// For `a * b == c`, where neither factor is negative.
    fn without_signs(now: &mut Assignment, a: View, b: View, c: View) -> Propagated {
        let ((a_low, a_high), (b_low, b_high)) = (bounds(now, a), bounds(now, b));
        conclude(now, c, a_low * b_low, &[a, b])?;
        conclude(now, -c, -a_high * b_high, &[a, b, -a, -b])?;
        let (c_low, c_high) = bounds(now, c);
        for (one, other, low, high) in [(a, b, b_low, b_high), (b, a, a_low, a_high)] {
            if low > 0 {
                conclude(now, -one, -c_high.div_euclid(low), &[one, other, -c])?;
            }
            if high > 0 && c_low > 0 {
                conclude(now, one, (c_low + high - 1) / high, &[other, -other, c])?;
            }
        }
        Ok(())
    }

    /// For `a * a == c`, where `c` is not negative.
    fn roots(now: &mut Assignment, a: View, c: View) -> Propagated {
        let (low, high) = bounds(now, c);
        for a in [a, -a] {
            conclude(now, a, -high.max(0).isqrt(), &[-c])?;
            let too_small = (low - 1).max(0).isqrt();
            if low > 0 && bounds(now, a).0 >= -too_small {
                conclude(now, a, too_small + 1, &[a, c])?;
            }
        }
        Ok(())
    }
}

impl Propagator for Product {
    fn watches(&self) -> Vec<(Watched, u32)> {
        self.factors.iter().chain([&self.result]).map(|view| (Watched::Int(*view), 0)).collect()
    }

    fn propagate(&mut self, now: &mut Assignment, _: Woken) -> Propagated {
        let ([mut a, mut b], mut c) = (self.factors, self.result);
        if a == b {
            Product::roots(now, a, c)?;
        }
        for factor in [&mut a, &mut b] {
            if now.low(*factor) < 0 && now.low(-*factor) >= 0 {
                (*factor, c) = (-*factor, -c);
            }
        }
        if now.low(a) >= 0 && now.low(b) >= 0 {
            return Product::without_signs(now, a, b, c);
        }
        for c in [(c, a), (-c, -a)] {
            let ((a_low, a_high), (b_low, b_high)) = (bounds(now, c.1), bounds(now, b));
            let least =
                (a_low * b_low).min(a_low * b_high).min(a_high * b_low).min(a_high * b_high);
            conclude(now, c.0, least, &[a, b, -a, -b])?;
        }
        Ok(())
    }
}
