//! Hover and signature help, from the library's declarations and the script's own comments.

use std::ops::Range;

use super::Analysis;
use crate::diagnostic::Span;
use crate::library;
use crate::resolve::Declaration;
use crate::syntax::tokens::{Kind, is_in_word, tokens};
use crate::tooling::cursor::{Call, code_before, open_call};
use crate::tooling::reference::{self, Entry};

/// A declaration's line is cut here.
const LONGEST: usize = 100;

/// One form of a function, a name or a keyword.
pub struct Description {
    /// As code: a signature, or the line that declares it.
    pub form: String,
    /// Markdown. What comes from a script's comments is escaped.
    pub doc: String,
    /// Whether it is of the script, and so not in the manual.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    pub is_own: bool,
}

pub struct Signature {
    pub description: Description,
    /// Where each parameter stands in the form.
    pub parameters: Vec<Range<usize>>,
    /// The one being typed. `None` if this form has no room for it.
    pub active: Option<usize>,
}

impl Analysis {
    /// The word at `at`, and what it stands for.
    pub fn hover(&self, at: usize) -> Option<(Range<usize>, Vec<Description>)> {
        let word = self.word_at(at);
        if let Some(declaration) = self.declaration(at) {
            return Some((word, vec![describe(declaration)]));
        }
        code_before(&self.text()[..word.end])?;
        let next = self.text()[word.end..].chars().next();
        let is_field = next == Some(':') || self.follows_dot(word.start) && next != Some('(');
        let entries = reference::entries()
            .filter(|entry| !is_field && entry.name == &self.text()[word.clone()]);
        let descriptions: Vec<_> = entries.map(Description::from).collect();
        (!descriptions.is_empty()).then_some((word, descriptions))
    }

    /// Each form of the function whose arguments are being typed at `at`.
    pub fn signatures(&self, at: usize) -> Vec<Signature> {
        let typed = &self.text()[..at];
        let Some(call) = open_call(&code_before(typed).unwrap_or_else(|| tokens(typed))) else {
            return Vec::new();
        };
        self.forms_of(&call, at).into_iter().map(|form| signature(form, &call)).collect()
    }

    fn forms_of(&self, call: &Call, at: usize) -> Vec<Description> {
        match self.visible_as(call.name, at, call.is_method) {
            Some(own) => own.is_function.then(|| describe(own)).into_iter().collect(),
            None => {
                library::overloads(call.name).map(|overload| Entry::from(overload).into()).collect()
            }
        }
    }
}

impl From<Entry> for Description {
    fn from(entry: Entry) -> Description {
        let mut doc = entry.description();
        if !entry.example.is_empty() {
            doc = format!("{doc}\n\n```puz\n{}\n```", entry.worked_example());
        }
        Description { form: entry.form.into(), doc, is_own: false }
    }
}

pub fn describe(declaration: &Declaration) -> Description {
    let (text, name) = (&declaration.name.source.text, declaration.name.range());
    let start = text[..name.start].rfind('\n').map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let line = &line[..line.floor_char_boundary(4 * LONGEST)];
    let trailing = tokens(line).pop().filter(|last| last.kind == Kind::Comment);
    let lead = text[start..name.start].trim_start();
    let form = if declaration.is_function {
        let keyword = if lead.trim_end().trim_end_matches("fn").trim_end().ends_with("memo") {
            "memo fn"
        } else {
            "fn"
        };
        format!("{keyword} {}", head(&declaration.name))
    } else {
        let code = line[..trailing.map_or(line.len(), |comment| comment.start)].trim();
        let end = code.floor_char_boundary(LONGEST);
        format!("{}{}", &code[..end], if end < code.len() { "…" } else { "" })
    };
    // The comments of a line are about what it declares first, not about a parameter or a loop's name.
    let is_first = match lead.split(|next| !is_in_word(next)).next() {
        Some("fn" | "memo") => !lead.contains('('),
        Some("let" | "var" | "param") => !lead.contains('='),
        _ => false,
    };
    let above = text[..start].lines().rev().map_while(|line| line.trim().strip_prefix('#'));
    let mut comments: Vec<&str> = above.filter(|line| !line.starts_with('!')).collect();
    comments.reverse();
    comments.extend(trailing.map(|comment| &comment.text[1..]));
    let doc = comments.iter().filter(|_| is_first).map(|line| escaped(line.trim()));
    Description { form, doc: doc.collect::<Vec<_>>().join("\n"), is_own: true }
}

/// A function's name and parameters, on one line.
fn head(name: &Span) -> String {
    let rest = &name.source.text[name.range().start..];
    let (mut head, mut depth, mut end) = (String::new(), 0, 0);
    for token in tokens(&rest[..rest.floor_char_boundary(name.text().len() + 4 * LONGEST)]) {
        if token.kind == Kind::Comment {
            continue;
        }
        depth += i32::from(token.opens()) - i32::from(token.closes());
        if token.closes() && depth == 0 {
            return format!("{})", head.trim_end_matches(','));
        }
        let is_spaced =
            token.start > end && !head.ends_with('(') && depth > i32::from(token.opens());
        head.extend([if is_spaced { " " } else { "" }, token.text]);
        end = token.end();
    }
    head + "…"
}

/// As Markdown that shows just this text, but for its `code`.
fn escaped(comment: &str) -> String {
    let (mut markdown, mut is_code) = (String::new(), false);
    let has_code = comment.matches('`').count().is_multiple_of(2) && !comment.contains("``");
    for character in comment.chars() {
        if character == '`' && has_code {
            is_code = !is_code;
        } else if !is_code && "\\`*_[]<>#&~|".contains(character) {
            markdown.push('\\');
        }
        markdown.push(character);
    }
    markdown
}

fn signature(description: Description, call: &Call) -> Signature {
    let parameters = parameters(&description.form);
    let written = |index: &usize| &description.form[parameters[*index].clone()];
    let mut all = 0..parameters.len();
    let active = match call.label {
        Some(label) => all.find(|index| parameter_name(written(index)) == label),
        None => all.find(|index| {
            written(index) == "…" || *index == call.given && !is_only_named(written(index))
        }),
    };
    Signature { description, parameters, active }
}

/// Where each parameter stands in a signature.
pub fn parameters(form: &str) -> Vec<Range<usize>> {
    let (mut found, mut depth, mut start) = (Vec::new(), 0, 0);
    for token in tokens(form) {
        if depth == 1 && (token.text == "," || token.closes()) {
            let skipped =
                form[start..token.start].len() - form[start..token.start].trim_start().len();
            found.extend(Some(start + skipped..token.start).filter(|range| !range.is_empty()));
        }
        depth += i32::from(token.opens()) - i32::from(token.closes());
        if depth == 1 && matches!(token.text, "(" | ",") {
            start = token.end();
        }
    }
    found
}

pub fn parameter_name(written: &str) -> &str {
    let written = written.trim_start_matches("var ").trim_start_matches("inout ");
    written.split(|next| !is_in_word(next)).next().unwrap_or_default()
}

fn is_only_named(written: &str) -> bool {
    written.trim_start_matches(is_in_word).starts_with(':')
}
