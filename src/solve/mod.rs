//! One run of a `solve` block, apart from its code: what it declares and states, and the answer.

mod answers;
mod declared;
mod explain;

pub use answers::Question;
pub use declared::{Declared, Shape};

use crate::diagnostic::Span;
use crate::engine::linear::Goal;
use crate::value::unknown::Owner;
use crate::value::{Fault, Result, Value};
use explain::Provenance;

/// A problem as far as its block has stated it.
pub struct Problem {
    pub owner: Owner,
    /// Whether the objective is to be maximised, and where it is written.
    pub objective: Option<(bool, Span)>,
    pub notes: Option<Box<Provenance>>,
    /// Statements that brought operations which are not linear, with how many there then were.
    operations: Vec<(usize, Span)>,
}

impl Problem {
    pub fn new(owner: Owner, takes_notes: bool) -> Problem {
        Problem {
            owner,
            objective: None,
            notes: takes_notes.then(Box::default),
            operations: Vec::new(),
        }
    }

    /// Ends the stating, and gives whether an unknown is still held elsewhere.
    pub fn close(&mut self) -> bool {
        self.notes.iter_mut().for_each(|notes| notes.let_go_of_unknowns());
        self.owner.drop_guards(0);
        self.owner.model().drop_unread();
        self.owner.has_unknowns_alive()
    }

    fn place_of(&self, operation: usize) -> Option<&Span> {
        self.operations.iter().find(|(count, _)| *count > operation).map(|(_, span)| span)
    }

    fn note_operations(&mut self, span: &Span) {
        let count = self.owner.model().operation_count();
        if count > self.operations.last().map_or(0, |(count, _)| *count) {
            self.operations.push((count, span.clone()));
        }
    }

    /// How many constraints and rules there are.
    pub fn size(&self) -> (usize, usize) {
        let model = self.owner.model();
        (model.linear.constraints.len(), model.rules.len())
    }

    pub fn require(&mut self, truth: Value, span: &Span) -> Result<()> {
        self.note_operations(span);
        match truth {
            Value::True => Ok(()),
            _ if truth.may_be_bool() => self.owner.require(truth),
            _ => Err(Fault::new(format!(
                "expected a constraint or a bool, found {}",
                truth.describe()
            ))
            .hint("each expression in a `solve` block states something, such as `x + y == 10`")),
        }
    }

    pub fn aim(&mut self, objective: &Value, maximize: bool, span: &Span) -> Result<()> {
        self.note_operations(span);
        if self.owner.guard_depth() > 0 {
            return Err(Fault::new("an objective cannot be under an unknown condition")
                .hint("put the `if` inside it: `minimize if c { a } else { b }`"));
        }
        if self.objective.replace((maximize, span.clone())).is_some() {
            return Err(Fault::new("a `solve` can have only one objective")
                .hint("add them up into one, with weights"));
        }
        if !(objective.is_scalar() || objective.is_unknown_item()) {
            let found = objective.describe();
            return Err(Fault::new(format!("an objective must be one number, not {found}")));
        }
        let form = self.owner.form(objective)?;
        let form = if maximize { form.negated() } else { form };
        self.owner.model().linear.goal = Goal::Minimize(form);
        Ok(())
    }
}
