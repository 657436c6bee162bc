//! A checked script, and what a run of it is given.

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Source};
use crate::resolve::{Example, Mention, Role, Step};
use crate::value::Value;

/// A checked script, or one entry of the REPL. It runs only in the session that compiled it.
pub struct Program {
    pub(super) steps: Vec<Step>,
    pub examples: Vec<Example>,
    pub warnings: Vec<Diagnostic>,
    pub uses_input: bool,
    /// Only in an interactive session.
    pub mentions: Vec<Mention>,
}

/// Which of a script's parts to run.
#[derive(Clone, Default)]
pub enum Parts {
    #[default]
    All,
    /// Without the others, the script's last expression is not reported either.
    Only(Vec<String>),
    /// With these two, it is.
    Except(Vec<String>),
    None,
}

impl Parts {
    pub fn includes(&self, part: &str) -> bool {
        match self {
            Parts::All => true,
            Parts::Only(names) => names.iter().any(|name| name == part),
            Parts::Except(names) => names.iter().all(|name| name != part),
            Parts::None => false,
        }
    }
}

/// What one run of a program is given.
#[derive(Clone, Default)]
pub struct Setup {
    /// `None` keeps the input of the last run, if any.
    pub input: Option<Rc<Source>>,
    pub params: Vec<(String, Value)>,
    pub parts: Parts,
    pub shows: bool,
}

impl Program {
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.steps
            .iter()
            .filter_map(|step| if let Role::Part(name) = &step.role { Some(&**name) } else { None })
    }

    /// A setup for each different input of the wanted parts. A part with none is left out.
    pub fn setups<E>(
        &self,
        wanted: &Parts,
        mut input_of: impl FnMut(&str) -> Result<Option<Rc<Source>>, E>,
    ) -> Result<Vec<Setup>, E> {
        let mut groups: Vec<(Rc<Source>, Vec<String>)> = Vec::new();
        for part in self.parts().filter(|part| wanted.includes(part)) {
            let Some(input) = input_of(part)? else { continue };
            match groups.iter_mut().find(|(other, _)| other.text == input.text) {
                Some((_, parts)) => parts.push(part.into()),
                None => groups.push((input, vec![part.into()])),
            }
        }
        let setup = |(input, parts)| Setup {
            input: Some(input),
            parts: Parts::Only(parts),
            ..Setup::default()
        };
        let mut setups: Vec<Setup> = groups.into_iter().map(setup).collect();
        // The script's last expression is reported once.
        if let (Parts::All, Some(last)) = (wanted, setups.last_mut()) {
            let others = self.parts().filter(|part| !last.parts.includes(part));
            last.parts = Parts::Except(others.map(String::from).collect());
        }
        Ok(setups)
    }

    pub fn params(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| {
            if let Role::Param(name, _) = &step.role { Some(&**name) } else { None }
        })
    }
}
