//! Where each constraint of a block was stated: for the reasons of a step, and to say which clash.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Span};
use crate::engine::logic::{ConstraintGroup, Failure, Model, clash};
use crate::value::Value;
use crate::value::print::shortened;

/// How much of a loop name's value is shown.
const MOST_SHOWN: usize = 60;

/// What is written down about a block while it runs, for `solve steps` and `--explain`.
#[derive(Default)]
pub struct Provenance {
    groups: Vec<ConstraintGroup>,
    /// Where each group is stated, and the values that the loop names had.
    places: Vec<(Span, String)>,
    /// How each declared unknown is written. Holding it keeps its address its own.
    names: FxHashMap<*const (), (Value, String)>,
}

fn address(value: &Value) -> Option<*const ()> {
    match value {
        Value::Linear(sum) => Some(Rc::as_ptr(sum).cast()),
        Value::Unknown(unknown) => Some(Rc::as_ptr(unknown).cast()),
        _ => None,
    }
}

impl Provenance {
    pub fn name(&mut self, unknown: &Value, name: String) {
        self.names.extend(address(unknown).map(|address| (address, (unknown.clone(), name))));
    }

    pub fn let_go_of_unknowns(&mut self) {
        self.names.clear();
    }

    /// Notes what a statement has added to the model since it had so many constraints and rules.
    pub fn add(
        &mut self,
        model: &Model,
        since: (usize, usize),
        span: &Span,
        loop_names: &[(&str, Value)],
    ) {
        let noted =
            self.groups.last().map_or((0, 0), |last| (last.constraints.end, last.rules.end));
        let constraints = since.0.max(noted.0)..model.linear.constraints.len();
        let rules = since.1.max(noted.1)..model.rules.len();
        if !(constraints.is_empty() && rules.is_empty()) {
            let values =
                loop_names.iter().map(|(name, value)| format!("{name} = {}", self.shown(value, 3)));
            self.places.push((span.clone(), values.collect::<Vec<_>>().join(", ")));
            self.groups.push(ConstraintGroup { constraints, rules });
        }
    }

    pub fn groups(&self) -> &[ConstraintGroup] {
        &self.groups
    }

    /// Where these groups are stated, each place once.
    pub fn places_of(&self, groups: &[usize]) -> Rc<[Span]> {
        let mut places: Vec<&Span> = groups.iter().map(|&group| &self.places[group].0).collect();
        places.sort_by_key(|span| span.text().as_ptr());
        places.dedup_by_key(|span| span.text().as_ptr());
        places.into_iter().cloned().collect()
    }

    /// A group's statement on one line, with the values of its loops.
    pub fn wording(&self, group: usize) -> String {
        let (span, values) = &self.places[group];
        let statement = span.text().lines().map(str::trim).collect::<Vec<_>>().join(" ");
        if values.is_empty() { statement } else { format!("{statement} for {values}") }
    }

    /// A value with its unknowns by name, as far as `depth`.
    fn shown(&self, value: &Value, depth: usize) -> String {
        if let Some((_, name)) = address(value).and_then(|address| self.names.get(&address)) {
            return name.clone();
        }
        let items: Vec<&Value> = match value {
            _ if depth == 0 || !value.holds_unknown() => Vec::new(),
            Value::Grid(grid) => grid.cells().iter().collect(),
            Value::Dict(dict) => dict.values().collect(),
            _ => value.stored_items().unwrap_or_default().iter().collect(),
        };
        let shown = |item: &&Value| self.shown(item, depth - 1);
        let inside = match &items[..] {
            [] => return shortened(value, MOST_SHOWN),
            [first, second, _, _, .., last] => {
                format!("{}, {}, …, {}", shown(first), shown(second), shown(last))
            }
            few => few.iter().map(shown).collect::<Vec<_>>().join(", "),
        };
        if value.is_tuple() { format!("({inside})") } else { format!("[{inside}]") }
    }

    /// One label for each place, with a line for each time that it is to blame.
    pub fn explanation(&self, model: &Model, head: &Span) -> Result<Diagnostic, Failure> {
        let members = clash(model, &self.groups)?;
        let why = match members.len() {
            0 => {
                let why = "no solution: a domain is empty, or every choice has a bad index, key or division";
                return Ok(Diagnostic::warning(why).at(head));
            }
            1 => "no solution: this constraint cannot hold".into(),
            count => format!("no solution: these {count} constraints cannot hold together"),
        };
        let mut labels: Vec<(&Span, Vec<&str>)> = Vec::new();
        for (span, values) in members.iter().map(|member| &self.places[*member]) {
            match labels.iter_mut().find(|(other, _)| std::ptr::eq(other.text(), span.text())) {
                Some((_, lines)) => lines.push(values),
                None => labels.push((span, vec![values])),
            }
        }
        Ok(labels.into_iter().fold(Diagnostic::warning(why), |report, (span, lines)| {
            report.label(span, lines.join("\n"))
        }))
    }
}
