//! The examples that keep what was pasted, and let a saved script find its input by itself.

use std::path::Path;

use super::compose::{block_literal, path_from, quoted};
use crate::cli::files::host::Files;
use crate::cli::files::inputs;
use crate::cli::files::paths::shown;
use crate::cli::repl::inputs::{Origin, Paste};
use crate::cli::repl::journal::{Kind, Statement};
use crate::cli::repl::plan::Plan;
use crate::cli::repl::workspace::Workspace;
use crate::diagnostic::Source;
use crate::session::Session;
use crate::value::print::literal;
use crate::value::{Value, equal};

const LONGEST_ANSWER: usize = 2000;

/// The newest first, as a script with no input takes its first example's.
pub fn for_pastes(workspace: &Workspace, plan: &Plan) -> Vec<String> {
    let kept: Vec<&Statement> = plan.kept_statements().collect();
    let is_taken =
        |name: &String| kept.iter().any(|it| it.kind == Kind::Example(Some(name.clone())));
    let numbered = (2..).map(|number| format!("pasted {number}"));
    let names = std::iter::once("pasted".into()).chain(numbered).filter(|name| !is_taken(name));
    // A script that was saved and then loaded has its pastes already.
    let is_new = |paste: &&Paste| {
        let input = format!("input = {}", block_literal(&paste.source.text));
        !kept
            .iter()
            .any(|it| matches!(it.kind, Kind::Example(_)) && it.span.text().contains(&input))
    };
    let example = |(paste, name): (&Paste, String)| {
        let answers =
            plan.parts().into_iter().map(|part| answer_line(part, paste.answers.get(part)));
        example(&name, &block_literal(&paste.source.text), &answers.collect::<String>())
    };
    let mut examples: Vec<_> =
        workspace.pastes.iter().filter(is_new).zip(names).map(example).collect();
    examples.reverse();
    examples
}

/// Where the input is a file that a script at `path` would not find.
pub fn for_input_file(workspace: &Workspace, plan: &Plan, path: &Path) -> Option<String> {
    let Origin::File(input) = &workspace.input.as_ref()?.origin else { return None };
    let mut statements = workspace.journal.statements.iter();
    let is_needed = inputs::latest(path, &plan.parts()).is_none()
        && statements.any(|it| it.uses().any(|(name, _)| name == "input"));
    let way = path_from(path.parent().unwrap_or(path), Path::new(""), input);
    is_needed.then(|| example(&shown(input), &format!("read({})", quoted(&way)), ""))
}

fn example(name: &str, input: &str, answers: &str) -> String {
    format!("example {} {{\n  input = {input}\n{answers}}}", quoted(name))
}

fn answer_line(part: &str, answer: Option<&Value>) -> String {
    let part = part.parse::<u64>().map_or_else(|_| quoted(part), |_| part.into());
    match answer.and_then(as_code) {
        Some(answer) => format!("  part {part} = {answer}\n"),
        None => format!("  # part {part} = its answer\n"),
    }
}

/// Not every value can be written so that it reads back the same.
fn as_code(value: &Value) -> Option<String> {
    let code = match value.as_str() {
        Some(text) if text.contains('\n') => block_literal(text),
        _ => literal(value).ok()?,
    };
    let source = (code.len() <= LONGEST_ANSWER).then(|| Source::new("", &code))?;
    let read = Session::new(Files::silent()).evaluate(&source).ok()?;
    equal(&read, value).ok()?.then_some(code)
}
