//! The REPL's own names, as completion and `:names` see them.

use crate::ir::Param;
use crate::session::Session;
use crate::value::Value;

/// One of the REPL's own names.
pub struct Known {
    pub name: String,
    /// Those of a function.
    pub params: Option<Vec<Param>>,
    pub outline: Outline,
}

/// What completion needs of a value. Holding the value itself would make each change copy it.
pub struct Outline {
    pub kind: &'static str,
    /// Those of a record.
    pub fields: Vec<(String, Outline)>,
}

impl Outline {
    const DEPTH: usize = 3;

    fn of(value: &Value, depth: usize) -> Outline {
        let mut fields = Vec::new();
        if let (Value::Record(record), Some(depth)) = (value, depth.checked_sub(1)) {
            let inner = record.fields();
            fields.extend(inner.map(|(name, it)| (name.as_str().into(), Outline::of(it, depth))));
        }
        Outline { kind: value.kind(), fields }
    }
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
        outline: Outline::of(&value, Outline::DEPTH),
    };
    session.names().into_iter().map(known).collect()
}
