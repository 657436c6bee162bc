//! Unknown bools.

use std::rc::Rc;

use smallvec::SmallVec;

use super::owner::open_ended;
use super::{Owner, Sort};
use crate::engine::linear::{Constraint, Relation};
use crate::engine::logic::Claim;
use crate::value::{Fault, Result, Value};

/// That the constraints and the claim all hold. The constraints become claims only if they must,
/// so a block that is linear stays so.
#[derive(Clone)]
pub(super) struct Truth {
    constraints: SmallVec<[Constraint; 2]>,
    claim: Claim,
}

impl Owner {
    pub fn truth(&self, claim: Claim) -> Value {
        self.unknown(Sort::Bool(Truth { constraints: SmallVec::new(), claim }))
    }

    /// That in each pair of numbers, the first less the second stands in this relation to zero.
    pub(super) fn related<'a>(
        &self,
        pairs: impl IntoIterator<Item = (&'a Value, &'a Value)>,
        relation: Relation,
    ) -> Result<Value> {
        let mut truth = Truth { constraints: SmallVec::new(), claim: Claim::TRUE };
        for (a, b) in pairs {
            let form = match b.as_number() {
                Some(known) => self.form(a)?.plus(&-&known),
                None => self.form(a)?.minus(&self.form(b)?),
            };
            let constraint = Constraint { form, relation };
            if !constraint.form.terms.is_empty() {
                truth.constraints.push(constraint);
            } else if !constraint.is_met_by(&[]) {
                return Ok(self.truth(Claim::FALSE));
            }
        }
        Ok(self.unknown(Sort::Bool(truth)))
    }

    /// A bool, known or not, as one claim.
    pub fn claim(&self, value: &Value) -> Result<Claim> {
        let truth = match value {
            Value::True | Value::False => return Ok(Claim::known(matches!(value, Value::True))),
            Value::Unknown(unknown) => self.check(&unknown.owner).map(|()| Some(&unknown.sort))?,
            _ => None,
        };
        match truth {
            Some(Sort::Bool(Truth { constraints, claim })) if constraints.is_empty() => Ok(*claim),
            Some(Sort::Bool(Truth { constraints, claim })) => {
                self.refuse_strict(constraints)?;
                let mut model = self.model();
                let claims = constraints.iter().map(|constraint| model.holds(constraint.clone()));
                let claims: SmallVec<[Claim; 4]> = claims.chain([*claim]).collect();
                Ok(model.all(claims))
            }
            Some(Sort::Item(item)) if item.cases.is_empty() => Ok(Claim::FALSE),
            _ => Err(Fault::new(format!("expected a bool, found {}", value.describe()))),
        }
    }

    fn refuse_strict(&self, constraints: &[Constraint]) -> Result<()> {
        let is_open =
            |c: &Constraint| c.relation == Relation::Below && self.model().is_rational(&c.form);
        if constraints.iter().any(is_open) { Err(open_ended()) } else { Ok(()) }
    }

    fn take_truth(&self, value: Value) -> Result<Truth> {
        match value {
            Value::Unknown(mut unknown) if matches!(unknown.sort, Sort::Bool(_)) => {
                self.check(&unknown.owner)?;
                let spent = Sort::Guarded(Claim::TRUE, Value::None);
                let Sort::Bool(truth) =
                    std::mem::replace(&mut Rc::make_mut(&mut unknown).sort, spent)
                else {
                    return Ok(Truth { constraints: SmallVec::new(), claim: Claim::TRUE });
                };
                Ok(truth)
            }
            other => Ok(Truth { constraints: SmallVec::new(), claim: self.claim(&other)? }),
        }
    }

    pub fn not(&self, value: &Value) -> Result<Value> {
        Ok(self.truth(!self.claim(value)?))
    }

    pub fn all(&self, values: impl IntoIterator<Item = Value>) -> Result<Value> {
        let (mut constraints, mut claims) = (SmallVec::new(), SmallVec::<[Claim; 4]>::new());
        for value in values {
            let truth = self.take_truth(value)?;
            claims.push(truth.claim);
            if constraints.is_empty() {
                constraints = truth.constraints;
            } else {
                constraints.extend(truth.constraints);
            }
        }
        let claim = self.model().all(claims);
        Ok(self.unknown(Sort::Bool(Truth { constraints, claim })))
    }

    pub fn any(&self, values: impl IntoIterator<Item = Value>) -> Result<Value> {
        let claims = values.into_iter().map(|value| self.claim(&value));
        let claims: SmallVec<[Claim; 4]> = claims.collect::<Result<_>>()?;
        let claim = self.model().any(claims);
        Ok(self.truth(claim))
    }

    /// States that a bool is true if the running code is reached.
    pub fn require(&self, value: Value) -> Result<()> {
        if self.guard_depth() > 0 {
            return self.demand(self.claim(&value)?);
        }
        let Truth { constraints, claim } = self.take_truth(value)?;
        self.refuse_strict(&constraints)?;
        self.model().linear.constraints.extend(constraints);
        self.demand(claim)
    }
}
