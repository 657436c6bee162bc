//! The REPL's own names, as completion and `:names` see them.

use crate::ir::Param;
use crate::session::Session;
use crate::value::Value;

/// One of the REPL's own names.
pub struct Known {
    pub name: String,
    /// Those of a function.
    pub params: Option<Vec<Param>>,
    /// Those of a record.
    pub fields: Vec<String>,
}

impl Known {
    pub fn signature(&self) -> Option<String> {
        let written =
            |param: &Param| format!("{}{}", param.text, if param.required { "" } else { "?" });
        let params: Vec<String> = self.params.as_ref()?.iter().map(written).collect();
        Some(format!("{}({})", self.name, params.join(", ")))
    }
}

pub fn known_names(session: &Session) -> Vec<Known> {
    let known = |(name, value): (&str, Value)| Known {
        name: name.into(),
        params: session.parameters(&value).map(<[_]>::to_vec),
        fields: match &value {
            Value::Record(record) => {
                record.fields().map(|(name, _)| name.as_str().into()).collect()
            }
            _ => Vec::new(),
        },
    };
    session.names().into_iter().map(known).collect()
}
