//! `inout`: a place's value is moved out for a call or a loop, and then back.

use super::path::{Hop, Keys, eval_keys, follow, let_go, store_inside, unshared_place, vacate};
use super::reads::Route;
use crate::diagnostic::Span;
use crate::eval::{Builder, Eval, Frame, Machine, Stmt, Unwind, closure};
use crate::ir::{Lend, Place};
use crate::value::{Fault, Value, access, equal, parts};

const OVERLAP_HINT: &str = "a character or a slice counts as the whole, as changing it may move the \
                            rest; to swap two, write `(s[i], s[j]) = (s[j], s[i])`";

/// Whether two ways into a value lead to places that have nothing in common.
fn lie_apart(whole: &Value, [(a, a_keys), (b, b_keys)]: [(&[Hop], &[Value]); 2]) -> bool {
    let mut base = whole.clone();
    for ((a, a_key), (b, b_key)) in a.iter().zip(a_keys).zip(b.iter().zip(b_keys)) {
        let settled = |hop: &Hop, key: &Value| match (hop.field, key, &base) {
            (Some(name), _, Value::Record(_)) => Some(name.as_str().into()),
            (Some(name), ..) => name.axis().map(Value::from),
            (None, _, Value::Dict(_)) => Some(key.clone()),
            // Changing a stretch or a character may move all that comes after it.
            _ if parts::is_part(&base, key) => None,
            (None, &Value::Int(index), _) => {
                parts::position(index, access::stored_len(&base)?).map(Value::from)
            }
            _ => Some(key.clone()),
        };
        let Some((one, other)) = settled(a, a_key).zip(settled(b, b_key)) else { return false };
        match (equal(&one, &other), a.read(&base, a_key)) {
            (Ok(true), Ok(inner)) => base = inner,
            _ => return true,
        }
    }
    false
}

/// The place that the hops lead to, if it is unshared and may be given any value.
#[inline(always)]
fn changeable_place<'v>(
    whole: &'v mut Value,
    hops: &[Hop],
    keys: &[Value],
) -> Option<&'v mut Value> {
    let Some(last) = hops.len().checked_sub(1) else { return Some(whole) };
    let base = unshared_place(whole, &hops[..last], keys).filter(|base| !base.is_tuple())?;
    unshared_place(base, &hops[last..], &keys[last..])
}

struct Loan {
    route: Route,
    borrower: usize,
    /// The first loan from the same variable, which holds that variable's value meanwhile.
    holder: usize,
    span: Span,
}

struct Lending {
    loans: Vec<Loan>,
    body: Stmt,
}

impl Lending {
    fn run(&self, m: &mut Machine, f: &mut Frame) -> Eval<()> {
        let [only] = &self.loans[..] else {
            let keys = self.loans.iter().map(|loan| eval_keys(&loan.route.hops, m, f));
            let held = keys.map(|keys| Ok((Value::Unset, keys?))).collect::<Eval<_>>()?;
            return self.run_with(m, f, held);
        };
        let Route { root, hops } = &only.route;
        let keys = eval_keys(hops, m, f)?;
        let mut whole = root.change(m, f, Value::take)?;
        // Nothing else can reach the variable meanwhile, so the place is found only once.
        let Some(place) = changeable_place(&mut whole, hops, &keys) else {
            root.slot.reach(m, f, |place| place.set(whole));
            return self.run_with(m, f, vec![(Value::Unset, keys)]);
        };
        f[only.borrower].set(place.clone());
        if hops.is_empty() {
            place.set(Value::Unset);
        } else {
            let_go(place, Value::None);
        }
        let outcome = (self.body)(m, f).map_err(|unwind| self.explained(m, unwind));
        // A call that has failed gives nothing back.
        if !f[only.borrower].is_vacant() {
            place.set(f[only.borrower].take());
        }
        root.slot.reach(m, f, |place| place.set(whole));
        outcome
    }

    #[inline(never)]
    fn run_with(&self, m: &mut Machine, f: &mut Frame, mut held: Vec<(Value, Keys)>) -> Eval<()> {
        let outcome = self.hand_over(m, f, &mut held).and_then(|()| {
            let outcome = (self.body)(m, f).map_err(|unwind| self.explained(m, unwind));
            self.take_back(m, f, &mut held).and(outcome)
        });
        for (loan, (whole, _)) in self.loans.iter().zip(held).filter(|(_, it)| !it.0.is_unset()) {
            loan.route.root.slot.reach(m, f, |place| place.set(whole));
        }
        outcome
    }

    fn hand_over(&self, m: &mut Machine, f: &mut Frame, held: &mut [(Value, Keys)]) -> Eval<()> {
        for (at, loan) in self.loans.iter().enumerate() {
            if loan.holder == at {
                held[at].0 = loan.route.root.change(m, f, Value::take)?;
            }
            let (whole, keys) = (&held[loan.holder].0, &held[at].1);
            let found = follow(whole, &loan.route.hops, keys)
                .map_err(|(fault, site)| m.fail_at(fault, site))?;
            f[loan.borrower].set(found);
            for (other, (_, other_keys)) in self.loans[..at].iter().zip(&*held) {
                let ways =
                    [(&loan.route.hops[..], &keys[..]), (&other.route.hops[..], &other_keys[..])];
                if other.holder == loan.holder && !lie_apart(whole, ways) {
                    let name = loan.route.root.span.text();
                    let error = Fault::new(format!("two `inout` arguments overlap in `{name}`"));
                    let error = error.hint(OVERLAP_HINT);
                    return Err(m.raise(
                        error
                            .into_diagnostic()
                            .label(&loan.span, "this")
                            .label(&other.span, "and this"),
                    ));
                }
            }
        }
        for (at, loan) in self.loans.iter().enumerate() {
            let keys = held[at].1.clone();
            vacate(&mut held[loan.holder].0, &loan.route.hops, &keys);
        }
        Ok(())
    }

    fn take_back(&self, m: &mut Machine, f: &mut Frame, held: &mut [(Value, Keys)]) -> Eval<()> {
        for (at, loan) in self.loans.iter().enumerate() {
            // A call that has failed gives nothing back.
            if let (value, keys) = (f[loan.borrower].take(), std::mem::take(&mut held[at].1))
                && !value.is_vacant()
            {
                let stored = store_inside(&mut held[loan.holder].0, &loan.route.hops, &keys, value);
                stored.map_err(|(fault, site)| m.fail_at(fault, site))?;
            }
        }
        Ok(())
    }

    /// A lent variable has no value, which is how reaching it another way is caught.
    #[cold]
    fn explained(&self, m: &mut Machine, unwind: Unwind) -> Unwind {
        let is_missing = |loan: &&Loan| {
            m.failure.missing.as_ref().is_some_and(|it| it.text() == loan.route.root.span.text())
        };
        if let Some(loan) = self.loans.iter().find(is_missing) {
            let (name, mut error) = (loan.route.root.span.text(), m.take_error());
            error.message =
                format!("`{name}` is being changed through `inout`, so it cannot be used here");
            error = error.label(&loan.span, "given as `inout` here");
            return m.raise(
                error.hint("use the `inout` name, or pass on what is needed as an argument"),
            );
        }
        unwind
    }
}

impl Builder<'_> {
    pub fn lend(&mut self, Lend { loans, body }: &Lend) -> Stmt {
        let loan = |(place, borrower): &(Place, _)| Loan {
            route: self.route(place),
            borrower: self.frame_index(*borrower),
            holder: loans.iter().take_while(|(other, _)| other.var != place.var).count(),
            span: place.span().clone(),
        };
        let lending = Lending { loans: loans.iter().map(loan).collect(), body: self.stmt(body) };
        closure(move |m, f| lending.run(m, f))
    }
}
