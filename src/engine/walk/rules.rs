//! A walk's rules as a table of (kind of cell, heading).

use smallvec::SmallVec;

use crate::engine::number::Num;

/// A set of headings must fit the bits of a `u64`.
pub const MAX_HEADINGS: usize = 64;

/// One step, along x and along y.
pub type Heading = [Num; 2];

/// Cells with the same rules are of one kind.
pub type Kind = u32;

/// The kind of every cell that has no rule. The others count from 1.
pub const PLAIN: Kind = 0;

/// When a rule applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// The cell is the next one, and the walker stays where it is.
    Ahead,
    /// The walker has stepped onto the cell.
    On,
}

/// What a rule says to one heading.
pub enum Answer {
    NoRule,
    Heading(Heading),
    /// None stops the walker and several split it.
    Headings(Vec<Heading>),
    /// The rule failed. The number comes back if a walker ever gets there.
    Fails(usize),
}

#[derive(Clone, Debug)]
pub(super) enum Outcome {
    Headings(SmallVec<[u8; 8]>),
    Fails(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub ahead: Option<Outcome>,
    pub on: Outcome,
}

#[derive(Clone, Debug)]
pub struct Rules {
    /// The first is the one that the walker starts with.
    pub(super) headings: Vec<Heading>,
    /// A row for each heading, and in it a rule for each kind.
    table: Vec<Rule>,
    kinds: usize,
}

/// The rules lead to more than `MAX_HEADINGS`; these are the first of them.
#[derive(Debug)]
pub struct TooManyHeadings(pub Vec<Heading>);

impl Rules {
    /// Asks about the kinds `1..=last_kind`, for `facing` and each heading an answer leads to.
    pub fn ask<E: From<TooManyHeadings>>(
        facing: Heading,
        last_kind: Kind,
        mut answer: impl FnMut(Kind, When, &Heading) -> Result<Answer, E>,
    ) -> Result<Rules, E> {
        let kinds = last_kind as usize + 1;
        let (headings, table) = (Vec::with_capacity(4), Vec::with_capacity(4 * kinds));
        let mut rules = Rules { headings, table, kinds };
        rules.headings.push(facing);
        let mut asked = 0;
        while let Some(heading) = rules.headings.get(asked).cloned() {
            let straight_on = || Outcome::Headings(SmallVec::from_slice(&[asked as u8]));
            rules.table.push(Rule { ahead: None, on: straight_on() });
            for kind in 1..=last_kind {
                let ahead = rules.outcome(answer(kind, When::Ahead, &heading)?)?;
                let on = rules.outcome(answer(kind, When::On, &heading)?)?;
                rules.table.push(Rule { ahead, on: on.unwrap_or_else(straight_on) });
            }
            asked += 1;
        }
        Ok(rules)
    }

    fn outcome(&mut self, answer: Answer) -> Result<Option<Outcome>, TooManyHeadings> {
        Ok(match answer {
            Answer::NoRule => None,
            Answer::Fails(failure) => Some(Outcome::Fails(failure)),
            Answer::Heading(heading) => {
                Some(Outcome::Headings(SmallVec::from_slice(&[self.number(heading)?])))
            }
            Answer::Headings(headings) => {
                let mut numbers = SmallVec::new();
                for heading in headings {
                    let number = self.number(heading)?;
                    if !numbers.contains(&number) {
                        numbers.push(number);
                    }
                }
                Some(Outcome::Headings(numbers))
            }
        })
    }

    fn number(&mut self, heading: Heading) -> Result<u8, TooManyHeadings> {
        if let Some(known) = self.headings.iter().position(|other| *other == heading) {
            return Ok(known as u8);
        }
        if self.headings.len() == MAX_HEADINGS {
            return Err(TooManyHeadings(std::mem::take(&mut self.headings)));
        }
        self.headings.push(heading);
        Ok(self.headings.len() as u8 - 1)
    }

    #[inline]
    pub(super) fn of(&self, kind: Kind, heading: u8) -> &Rule {
        &self.table[usize::from(heading) * self.kinds + kind as usize]
    }
}
