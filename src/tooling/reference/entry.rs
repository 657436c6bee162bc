//! One entry of the reference.

use unicode_width::UnicodeWidthStr;

use crate::library::{self, Builtin};

/// What the reference says of one form of a function, or of a keyword.
#[derive(Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub form: &'static str,
    pub doc: &'static str,
    pub example: &'static str,
    pub result: &'static str,
}

impl From<&Builtin> for Entry {
    fn from(&Builtin { name, signature, doc, example, result, .. }: &Builtin) -> Entry {
        Entry { name, form: signature, doc, example, result }
    }
}

impl Entry {
    /// The doc, after a function's kinds.
    pub fn description(&self) -> String {
        match library::overloads(self.name).find(|builtin| builtin.signature == self.form) {
            Some(builtin) => format!("{}\n\n{}", builtin.kinds_in_words(), self.doc),
            None => self.doc.into(),
        }
    }

    /// The example, with its result in comments.
    pub fn worked_example(&self) -> String {
        let last_line = self.example.lines().last().unwrap_or_default();
        if self.result.contains('\n') || last_line.width() + self.result.width() > 84 {
            let result = self.result.lines().flat_map(|line| ["\n# ", line]);
            std::iter::once(self.example).chain(result).collect()
        } else {
            format!("{}  # {}", self.example, self.result)
        }
    }
}
