//! What the editor says that it can take, and the plainer shapes for one that does not.

use serde_json::{Value as Json, json};

use crate::tooling::analysis::Kind;

#[derive(Default)]
pub struct Client {
    pub capabilities: Json,
}

impl Client {
    /// The parts of `path` are parted by dots.
    fn get(&self, path: &str) -> &Json {
        path.split('.').fold(&self.capabilities, |all, part| &all[part])
    }

    pub fn has(&self, path: &str) -> bool {
        !matches!(self.get(path), Json::Null | Json::Bool(false))
    }

    /// `formats` is the path to those that the editor takes in this place, the best first.
    pub fn prose(&self, formats: &str, markdown: &str) -> Json {
        if self.get(formats)[0] == "markdown" {
            json!({ "kind": "markdown", "value": markdown })
        } else {
            json!({ "kind": "plaintext", "value": plain(markdown) })
        }
    }

    /// The protocol's number. An editor that lists no kinds knows only those up to 18.
    pub fn completion_kind(&self, kind: Kind) -> u8 {
        match kind {
            Kind::Function => 3,
            Kind::Constant if self.has("textDocument.completion.completionItemKind.valueSet") => 21,
            Kind::Variable | Kind::Constant => 6,
            Kind::Field | Kind::Output => 5,
            Kind::Keyword | Kind::Example => 14,
        }
    }

    /// Likewise.
    pub fn symbol_kind(&self, kind: Kind) -> u8 {
        match kind {
            Kind::Function => 12,
            Kind::Variable => 13,
            Kind::Constant => 14,
            Kind::Example if self.has("textDocument.documentSymbol.symbolKind.valueSet") => 24,
            Kind::Field | Kind::Output | Kind::Keyword | Kind::Example => 7,
        }
    }
}

/// Without the fences round code, and the escapes outside it.
fn plain(markdown: &str) -> String {
    let (mut text, mut is_fenced) = (String::new(), false);
    for line in markdown.split_inclusive('\n') {
        if line.starts_with("```") {
            is_fenced = !is_fenced;
            continue;
        }
        let (mut characters, mut is_code) = (line.chars(), false);
        while let Some(character) = characters.next() {
            is_code ^= character == '`';
            let is_escape = character == '\\' && !is_code && !is_fenced;
            text.extend(if is_escape { characters.next() } else { Some(character) });
        }
    }
    text.trim_end().into()
}
