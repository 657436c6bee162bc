//! The linear relaxation: what simply holds, as rows for the simplex method.

use rustc_hash::FxHashMap;

use super::Encoder;
use crate::engine::linear::{Goal, LinearForm, Relation};
use crate::engine::logic::model::{Claim, Node};
use crate::engine::logic::sat::{FALSE, Lit, Relaxation, Row, TRUE};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// A column for each number. This bounds a weighted objective.
    ByNumber,
    /// A column for each value of a number. This also sees that some things cannot all fit.
    ByValue,
}

impl Detail {
    /// The table is stored in full, so a larger one costs more than it saves.
    fn most_entries(self) -> usize {
        if self == Detail::ByNumber { 400_000 } else { 250_000 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Column {
    Number(usize),
    /// 1 if it is true.
    Lit(Lit),
}

/// Some literals, and what is asked of how many are true.
struct Group {
    lits: Vec<Lit>,
    at_least_one: bool,
    at_most_one: bool,
}

/// Is at most zero, or is zero.
#[derive(Default)]
struct Line {
    terms: Vec<(Column, i128)>,
    constant: i128,
    is_equation: bool,
}

impl Line {
    fn add_lit(&mut self, lit: Lit, factor: i128) {
        match lit {
            TRUE => self.constant += factor,
            FALSE => {}
            _ if lit.is_positive() => self.terms.push((Column::Lit(lit), factor)),
            _ => {
                self.constant += factor;
                self.terms.push((Column::Lit(!lit), -factor));
            }
        }
    }

    fn of_group(Group { lits, at_least_one, at_most_one }: Group) -> Line {
        let sign = if at_most_one { 1 } else { -1 };
        let mut line =
            Line { terms: Vec::new(), constant: -sign, is_equation: at_least_one && at_most_one };
        lits.into_iter().for_each(|lit| line.add_lit(lit, sign));
        line
    }
}

/// The position of each column.
#[derive(Default)]
struct Columns {
    all: Vec<Column>,
    positions: FxHashMap<Column, usize>,
}

impl Columns {
    fn position(&mut self, column: Column) -> usize {
        *self.positions.entry(column).or_insert_with(|| {
            self.all.push(column);
            self.all.len() - 1
        })
    }
}

impl Encoder {
    pub(super) fn relax(&mut self, detail: Detail) {
        let objective = match &self.model.linear.goal {
            Goal::Minimize(objective) => objective.clone(),
            _ => LinearForm::default(),
        };
        if detail == Detail::ByNumber && objective.terms.len() < 2 {
            return;
        }
        let mut columns = Columns::default();
        let Some(objective) = self.line(&objective, detail) else { return };
        let Some(objective) = self.row(objective, &mut columns) else { return };
        let mut rows = Vec::new();
        for line in self.lines(detail) {
            rows.extend(self.row(line, &mut columns).filter(|row| row.terms.len() > 1));
            if rows.len() * columns.all.len() > detail.most_entries() {
                return;
            }
        }
        if rows.is_empty() || self.solver.has_relaxation_of_size(rows.len(), columns.all.len()) {
            return;
        }
        let views = columns.all.into_iter().map(|column| match column {
            Column::Number(unknown) => self.view(unknown),
            Column::Lit(lit) => self.solver.add_listed_int(vec![(0, TRUE), (1, lit)]),
        });
        let relaxation =
            Relaxation::new(views.collect(), rows, objective, detail == Detail::ByValue);
        self.solver.add_relaxation(relaxation);
    }

    fn lines(&mut self, detail: Detail) -> Vec<Line> {
        let mut lines = Vec::new();
        for root in self.roots.clone() {
            if let Some(sum) = self.model.as_constraint(root) {
                let is_equation = sum.relation == Relation::Equal;
                lines.extend(self.line(&sum.form, detail).map(|line| Line { is_equation, ..line }));
            } else if detail == Detail::ByValue || self.model.is_clause_of_switches(root) {
                lines.extend(self.groups(root).into_iter().map(Line::of_group));
            }
        }
        if detail == Detail::ByValue {
            let numbers = self.numbers.iter().enumerate();
            let spelt = numbers.filter(|(unknown, _)| !self.model.lookups.contains_key(unknown));
            lines.extend(spelt.filter_map(|(_, number)| number.value_lits()).map(|lits| {
                Line::of_group(Group { lits: lits.to_vec(), at_least_one: true, at_most_one: true })
            }));
        }
        lines
    }

    /// The groups that a root amounts to, if it is a `distinct` or a plain clause.
    fn groups(&mut self, root: Claim) -> Vec<Group> {
        let Some(node) = root.node().map(|node| self.model.nodes[node].clone()) else {
            return Vec::new();
        };
        match (&*node, root.is_positive()) {
            (Node::Distinct(forms), true) => {
                let takers = self.takers(forms).unwrap_or_default();
                let at_least_one = takers.len() == forms.len();
                takers
                    .into_iter()
                    .map(|lits| Group { lits, at_least_one, at_most_one: true })
                    .collect()
            }
            (Node::All(claims), false) => {
                let lits: Option<_> = claims.iter().map(|claim| self.direct(!*claim)).collect();
                let group = lits.map(|lits| Group { lits, at_least_one: true, at_most_one: false });
                group.into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    fn line(&mut self, form: &LinearForm, detail: Detail) -> Option<Line> {
        let sum = self.small(form, Relaxation::LIMIT)?;
        let mut line = Line { constant: sum.constant.into(), ..Line::default() };
        for (unknown, factor) in sum.terms {
            let Some(options) = self.as_options(unknown, detail) else {
                line.terms.push((Column::Number(unknown), factor.into()));
                continue;
            };
            for (value, lit) in options {
                line.add_lit(lit, i128::from(factor) * i128::from(value));
            }
        }
        Some(line)
    }

    /// Values with literals of which exactly one is true, if the number is to be spelt out.
    fn as_options(&mut self, unknown: usize, detail: Detail) -> Option<Vec<(i64, Lit)>> {
        // The rows of clauses have such a number by its literal, so all others must too.
        if self.numbers[unknown].values()?.len() == 2 {
            return Some(self.options(unknown).collect());
        }
        if detail == Detail::ByNumber {
            return None;
        }
        if let Some(lookup) = self.model.lookups.get(&unknown).cloned() {
            self.numbers[lookup.source].values()?;
            let option = |(at, lit): (i64, Lit)| {
                let value = lookup.values.get((at - lookup.first) as usize)?.to_i64()?;
                Some((i32::try_from(value).ok()?.into(), lit))
            };
            return self.options(lookup.source).map(option).collect();
        }
        self.numbers[unknown].value_lits().is_some().then(|| self.options(unknown).collect())
    }

    /// `None` if its numbers are too large.
    fn row(&self, mut line: Line, columns: &mut Columns) -> Option<Row> {
        line.terms.sort_unstable();
        let (mut terms, mut low, mut size) = (Vec::new(), 0, line.constant.abs());
        for same in line.terms.chunk_by(|a, b| a.0 == b.0) {
            let (column, factor) = (same[0].0, same.iter().map(|term| term.1).sum::<i128>());
            let ends = match column {
                Column::Lit(_) => [0, 1],
                Column::Number(unknown) => self.bounds(unknown)?.into(),
            };
            let [a, b] = ends.map(|end: i64| factor * i128::from(end));
            (low, size) = (low + a.min(b), size + a.abs().max(b.abs()));
            terms.extend((factor != 0).then(|| (columns.position(column), factor as i64)));
        }
        let high = -line.constant;
        let low = if line.is_equation { high } else { low.min(high) };
        (size < Relaxation::LIMIT.into()).then_some(Row {
            terms,
            low: low as i64,
            high: high as i64,
        })
    }
}
