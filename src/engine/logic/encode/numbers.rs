//! The literals of each unknown number. None are made until something needs them.

use rustc_hash::FxHashMap;

use super::Encoder;
use crate::engine::logic::model::Claim;
use crate::engine::logic::sat::{Assignment, FALSE, Lit, TRUE, View};

pub enum Number {
    Listed(Listed),
    /// Too wide to list, so that it gets a literal only for a bound or value that comes up.
    Lazy {
        least: i64,
        greatest: i64,
        may_give_up: bool,
        view: Option<View>,
        equals: FxHashMap<i64, Lit>,
    },
    /// Equal to this other unknown, and in no other constraint.
    Copy(usize),
    /// Left to the linear engine.
    Wide,
}

#[derive(Default)]
pub struct Listed {
    /// Ascending.
    values: Vec<i64>,
    /// For each value, that the number is that; or empty.
    equals: Vec<Lit>,
    /// For each value, that the number is at least that; or empty.
    steps: Vec<Lit>,
    view: Option<View>,
}

impl Number {
    pub(super) fn listed(values: Vec<i64>) -> Number {
        Number::Listed(Listed { values, ..Listed::default() })
    }

    pub fn is_wide(&self) -> bool {
        matches!(self, Number::Wide)
    }

    pub(super) fn values(&self) -> Option<&[i64]> {
        if let Number::Listed(listed) = self { Some(&listed.values) } else { None }
    }

    /// A literal for each value, if it has those and more than two.
    pub fn value_lits(&self) -> Option<&[Lit]> {
        match self {
            Number::Listed(listed) if listed.equals.len() > 2 => Some(&listed.equals),
            _ => None,
        }
    }

    /// The value of a listed number, and two true literals that say so. A lazy one reads as its
    /// least, and any other as 0.
    pub fn read_lits(&self, is_true: impl Fn(Lit) -> bool) -> (i64, [Lit; 2]) {
        match self {
            Number::Listed(Listed { values, equals, steps, .. }) => {
                if let Some(at) = equals.iter().position(|lit| is_true(*lit)) {
                    return (values[at], [equals[at], TRUE]);
                }
                let Some(at) = steps.partition_point(|lit| is_true(*lit)).checked_sub(1) else {
                    return (values[0], [TRUE; 2]);
                };
                (values[at], [steps[at], !*steps.get(at + 1).unwrap_or(&FALSE)])
            }
            Number::Lazy { least, .. } => (*least, [TRUE; 2]),
            Number::Copy(_) | Number::Wide => (0, [TRUE; 2]),
        }
    }

    /// The same, with the true value of a lazy number.
    pub fn read(&self, now: &Assignment) -> (i64, [Lit; 2]) {
        match self {
            Number::Lazy { view: Some(view), .. } => {
                (now.low(*view), [now.low_lit(*view), now.low_lit(-*view)])
            }
            _ => self.read_lits(|lit| now.is_true(lit)),
        }
    }

    /// How many variables of the solver a shown number has for its own.
    pub(super) fn var_count(&self) -> usize {
        match self {
            Number::Listed(listed) if listed.values.len() <= 2 => listed.values.len() - 1,
            Number::Listed(listed) => listed.equals.len() + listed.steps.len().saturating_sub(1),
            _ => 0,
        }
    }
}

impl Encoder {
    /// Makes sure that the search chooses a value for the unknown.
    pub(super) fn make_readable(&mut self, unknown: usize) {
        match &self.numbers[unknown] {
            Number::Listed(listed) if listed.equals.is_empty() => self.spell(unknown, false),
            Number::Lazy { .. } => drop(self.view(unknown)),
            _ => {}
        }
    }

    /// Lets a listed number have for its bounds the literals of the claims that it is at least 1,
    /// at least 2, and so on.
    pub(super) fn share_lits(&mut self, unknown: usize, claims: &[Claim]) {
        let values = self.numbers[unknown].values().unwrap_or_default().to_vec();
        let is_reached = |value: i64| match usize::try_from(value - 1) {
            Ok(at) => claims.get(at).copied().unwrap_or(Claim::FALSE),
            Err(_) => Claim::TRUE,
        };
        self.require(is_reached(values[0]));
        let mut steps = vec![TRUE];
        steps.extend(values[1..].iter().map(|value| self.equivalent(is_reached(*value))));
        for (at, value) in values.iter().enumerate() {
            let next = *steps.get(at + 1).unwrap_or(&FALSE);
            self.solver.add_clause([steps[at], !next]);
            self.add_all(!next, [!is_reached(value + 1)]);
        }
        let equals =
            if let [_, is_high] = steps[..] { vec![!is_high, is_high] } else { Vec::new() };
        self.numbers[unknown] = Number::Listed(Listed { values, equals, steps, view: None });
    }

    /// Gives a listed number its literals for the values, or else those for the bounds.
    fn spell(&mut self, unknown: usize, for_values: bool) {
        let (Number::Listed(Listed { values, equals, steps, .. }), solver) =
            (&mut self.numbers[unknown], &mut self.solver)
        else {
            return;
        };
        let count = values.len();
        if !(if for_values { equals.is_empty() } else { steps.is_empty() }) {
            return;
        }
        if count <= 2 {
            let is_high = if count == 2 { solver.new_lit() } else { FALSE };
            (*equals, *steps) =
                ([!is_high, is_high][..count].to_vec(), [TRUE, is_high][..count].to_vec());
            return;
        }
        if for_values {
            equals.extend((0..count).map(|_| solver.new_value_lit()));
            solver.add_clause(equals.iter().copied());
        } else {
            steps.push(TRUE);
            steps.extend((1..count).map(|_| solver.new_lit()));
            steps.windows(2).for_each(|pair| solver.add_clause([pair[0], !pair[1]]));
        }
        if steps.is_empty() {
            return solver.add_at_most_one(TRUE, equals);
        }
        for (at, equal) in equals.iter().enumerate() {
            let (reached, passed) = (steps[at], *steps.get(at + 1).unwrap_or(&FALSE));
            solver.add_clause([!*equal, reached]);
            solver.add_clause([!*equal, !passed]);
            solver.add_clause([*equal, !reached, passed]);
        }
    }

    /// The values of a listed number, each with its literal.
    pub(super) fn options(&mut self, unknown: usize) -> impl Iterator<Item = (i64, Lit)> {
        self.spell(unknown, true);
        let listed =
            if let Number::Listed(listed) = &self.numbers[unknown] { Some(listed) } else { None };
        listed
            .into_iter()
            .flat_map(|listed| listed.values.iter().copied().zip(listed.equals.iter().copied()))
    }

    /// The number as the propagators know it. It must not be wide.
    pub(super) fn view(&mut self, unknown: usize) -> View {
        self.spell(unknown, false);
        let solver = &mut self.solver;
        match &mut self.numbers[unknown] {
            Number::Listed(Listed { values, steps, view, .. }) => *view.get_or_insert_with(|| {
                solver.add_listed_int(values.iter().copied().zip(steps.iter().copied()).collect())
            }),
            Number::Lazy { least, greatest, may_give_up, view, .. } => {
                *view.get_or_insert_with(|| solver.add_lazy_int(*least, *greatest, *may_give_up))
            }
            Number::Copy(_) | Number::Wide => unreachable!("it is in no propagator"),
        }
    }

    /// The number must not be wide.
    pub(super) fn at_least(&mut self, unknown: usize, value: i64) -> Lit {
        let Some(values) = self.numbers[unknown].values() else {
            let view = self.view(unknown);
            return self.solver.at_least(view, value);
        };
        let at = values.partition_point(|other| *other < value);
        if at == 0 || at == values.len() {
            return TRUE.is(at == 0);
        }
        self.spell(unknown, false);
        if let Number::Listed(listed) = &self.numbers[unknown] { listed.steps[at] } else { FALSE }
    }

    /// The number must not be wide.
    pub(super) fn equals(&mut self, unknown: usize, value: i64) -> Lit {
        self.spell(unknown, true);
        match &self.numbers[unknown] {
            Number::Listed(listed) => {
                return listed.values.binary_search(&value).map_or(FALSE, |at| listed.equals[at]);
            }
            Number::Lazy { equals, .. } if let Some(lit) = equals.get(&value) => return *lit,
            _ => {}
        }
        let (reached, passed) =
            (self.at_least(unknown, value), self.at_least(unknown, value.saturating_add(1)));
        let equal = self.solver.new_lit();
        self.solver.add_clause([!equal, reached]);
        self.solver.add_clause([!equal, !passed]);
        self.solver.add_clause([equal, !reached, passed]);
        if let Number::Lazy { equals, .. } = &mut self.numbers[unknown] {
            equals.insert(value, equal);
        }
        equal
    }
}
