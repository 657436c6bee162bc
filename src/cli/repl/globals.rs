//! The REPL's own names, as completion and `:names` see them.

use crate::ir::Param;
use crate::session::Session;
use crate::value::Value;

/// One of the REPL's own names.
pub struct Global {
    pub name: String,
    /// Those of a function.
    pub params: Option<Vec<Param>>,
    pub shape: Shape,
}

/// What completion needs of a value. Holding the value itself would make each change copy it.
pub struct Shape {
    pub kind: &'static str,
    /// Those of a record.
    pub fields: Vec<(String, Shape)>,
}

impl Shape {
    const DEPTH: usize = 3;

    fn of(value: &Value, depth: usize) -> Shape {
        let mut fields = Vec::new();
        if let (Value::Record(record), Some(depth)) = (value, depth.checked_sub(1)) {
            let inner = record.fields();
            fields.extend(inner.map(|(name, it)| (name.as_str().into(), Shape::of(it, depth))));
        }
        Shape { kind: value.kind(), fields }
    }
}

impl Global {
    pub fn signature(&self) -> Option<String> {
        let written =
            |param: &Param| format!("{}{}", param.text, if param.required { "" } else { "?" });
        let params: Vec<String> = self.params.as_ref()?.iter().map(written).collect();
        Some(format!("{}({})", self.name, params.join(", ")))
    }
}

pub fn globals(session: &Session) -> Vec<Global> {
    let known = |(name, value): (&str, Value)| Global {
        name: name.into(),
        params: session.parameters(&value).map(<[_]>::to_vec),
        shape: Shape::of(&value, Shape::DEPTH),
    };
    session.names().into_iter().map(known).collect()
}
