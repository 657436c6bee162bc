//! Writes a plan out as the text of a script.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::cli::files::paths::shown;
use crate::cli::repl::journal::{Form, Journal, Statement};
use crate::cli::repl::plan::{Plan, Purpose, Version};
use crate::diagnostic::Span;
use crate::resolve::Act;
use crate::syntax::tokens::{text_argument, text_in, tokens};
use crate::value::print::literal;

const REST_HEADING: &str = "# Also entered:";

#[derive(Default)]
pub struct Draft {
    pub text: String,
    /// Where each statement of the journal landed.
    places: Vec<(Range<usize>, usize)>,
}

impl Draft {
    /// `extra` goes before the first example. `folder` is where the script will be.
    pub fn new(journal: &Journal, plan: &Plan, extra: &[String], folder: &Path) -> Draft {
        let mut draft = Draft::default();
        let mut versions: Vec<_> =
            plan.kept.iter().map(|(version, &time)| (version, time)).collect();
        let is_example =
            |version: &Version| matches!(plan.statements[version.index].form, Form::Example(_));
        versions.sort_by_key(|&(version, time)| {
            let is_function = plan.statements[version.index].is_function();
            (is_example(version), if is_function { version.index } else { time })
        });
        let (body, examples) = versions.split_at(versions.partition_point(|it| !is_example(it.0)));
        let mut uses = FxHashSet::default();
        let mut last: Option<&Statement> = None;
        for &(version, time) in body {
            let statement = &plan.statements[version.index];
            let code = rewritten(plan, version, time, folder);
            if !matches!(statement.form, Form::Use(_)) || uses.insert(code.clone()) {
                let stands_apart =
                    last.replace(statement).is_some_and(|last| is_break(last, statement));
                draft.push(&with_comments(statement, &code), stands_apart, Some(version.index));
            }
        }
        for example in extra {
            draft.push(example, true, None);
        }
        for &(version, time) in examples {
            let code = rewritten(plan, version, time, folder);
            draft.push(
                &with_comments(&plan.statements[version.index], &code),
                true,
                Some(version.index),
            );
        }
        for ending in journal.endings.iter().map(Span::text) {
            draft.push_comments(ending, ending.starts_with("\n\n"));
        }
        draft.push_comments(&journal.waiting_comments, false);
        draft.push_the_rest(plan);
        draft
    }

    fn push(&mut self, text: &str, stands_apart: bool, index: Option<usize>) {
        if stands_apart && !self.text.is_empty() {
            self.text.push('\n');
        }
        let start = self.text.len();
        self.text.extend([text, "\n"]);
        self.places.extend(index.map(|index| (start..self.text.len(), index)));
    }

    /// A script that was saved and then loaded brings back comments that are here already.
    fn has_after_code(&self, lines: &str) -> bool {
        let end_of_code = self.places.last().map_or(0, |(range, _)| range.end);
        let (tail, lines) = (&self.text[end_of_code..], format!("{}\n", lines.trim_end()));
        tail.starts_with(&lines) || tail.contains(&format!("\n{lines}"))
    }

    fn push_comments(&mut self, gap: &str, stands_apart: bool) {
        let comments = comments_in(gap);
        if !comments.is_empty() && !self.has_after_code(&comments) {
            self.push(comments.trim_end(), stands_apart, None);
        }
    }

    /// What the script does not need is kept too, as comments.
    fn push_the_rest(&mut self, plan: &Plan) {
        let whole = |statement: &Statement| with_comments(statement, statement.span.text());
        let written = self.places.iter().map(|&(_, index)| &plan.statements[index]);
        let mut seen: FxHashSet<String> =
            written.flat_map(|it| [whole(it), it.span.text().into()]).collect();
        let current = plan.statements.iter().filter(|it| !it.is_outdated);
        let unseen = current.map(whole).filter(|text| seen.insert(text.clone()));
        let rest: String =
            unseen.map(|text| commented_out(&text)).filter(|it| !self.has_after_code(it)).collect();
        if !rest.is_empty() {
            if !self.has_after_code(REST_HEADING) {
                self.push(REST_HEADING, true, None);
            }
            self.text.push_str(&rest);
        }
    }

    /// The statement of the journal that is at this byte.
    pub fn statement_at(&self, at: usize) -> Option<usize> {
        self.places.iter().find(|(range, _)| range.contains(&at)).map(|(_, index)| *index)
    }
}

/// Whether a blank line goes between two statements.
fn is_break(last: &Statement, next: &Statement) -> bool {
    let is_part = |it: &Statement| matches!(it.form, Form::Part(_));
    let is_tall = |it: &Statement| it.span.text().contains('\n');
    if last.entry_start == next.entry_start {
        return lead(next).contains("\n\n");
    }
    is_part(last) != is_part(next) || is_tall(last) || is_tall(next)
}

/// What stands between a statement and the one before it.
fn lead(statement: &Statement) -> &str {
    &statement.entry.source.text[statement.extent.start..statement.span.range().start]
}

/// The comments in a gap between statements, with the blank lines that group them.
fn comments_in(gap: &str) -> String {
    let lines = gap.trim_end_matches([' ', '\t']).lines();
    let comments = lines.map(|line| line.find('#').map_or("", |at| line[at..].trim_end()));
    comments.skip_while(|line| line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

fn commented_out(text: &str) -> String {
    text.lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n").collect()
}

fn with_comments(statement: &Statement, code: &str) -> String {
    let above = comments_in(lead(statement));
    let beside = &statement.entry.source.text[statement.span.range().end..statement.extent.end];
    format!("{above}{code}{beside}")
}

fn rewritten(plan: &Plan, version: &Version, time: usize, folder: &Path) -> String {
    let statement = &plan.statements[version.index];
    let moved = |path: &str| quoted(&path_from(folder, &statement.entry.folder, Path::new(path)));
    let (mut code, mut done) = (String::new(), statement.span.range().start);
    let source = &statement.entry.source.text;
    for (name, act) in &statement.mentions {
        let edit = match act {
            Act::Declares => {
                plan.declared_as(version, name.text()).map(|new| (name.range(), new.into()))
            }
            Act::Reads | Act::Changes => {
                plan.used_as(name.text(), time).map(|new| (name.range(), new.into()))
            }
            Act::Borrows { .. } => path_read_by(name).map(|(range, path)| (range, moved(&path))),
        };
        if let Some((range, new)) = edit {
            code.extend([&source[done..range.start], &new]);
            done = range.end;
        }
    }
    code.push_str(&source[done..statement.span.range().end]);
    match &statement.form {
        Form::Use(path) => format!("use {}", moved(path)),
        Form::Param
            if statement.declares().any(|name| plan.declared_as(version, name).is_some()) =>
        {
            code.replacen("param", "let", 1)
        }
        Form::Shown => match (plan.declared_as(version, "_"), plan.purpose == Purpose::Values) {
            (Some(name), true) => format!("let {name} = {code}\nprint({name})"),
            (Some(name), false) => format!("let {name} = {code}"),
            (None, true) => format!("print({code})"),
            (None, false) => format!("let _ = {code}"),
        },
        _ => code,
    }
}

/// The place and the value of the text in `read("…")`.
fn path_read_by(name: &Span) -> Option<(Range<usize>, String)> {
    let after = name.range().end;
    let line = (name.text() == "read").then(|| name.source.text[after..].lines().next())??;
    let (token, path) = text_argument(&tokens(line))?;
    Some((after + token.start..after + token.end(), path))
}

pub fn quoted(text: &str) -> String {
    literal(&text.into()).unwrap_or_default()
}

/// A text as it is best written inside an example.
pub fn block_literal(text: &str) -> String {
    let lines: Vec<String> =
        text.lines().map(|line| format!("    {line}").trim_end().into()).collect();
    let block = format!("\"\"\"\n{}\n    \"\"\"", lines.join("\n"));
    if text_in(&block).is_some_and(|read| read == text) { block } else { quoted(text) }
}

/// How a script in `folder` names the file that is at `path` from `base`.
pub fn path_from(folder: &Path, base: &Path, path: &Path) -> String {
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().unwrap_or(folder.into());
    let (folder, base) = (real(folder), real(base));
    let shared = folder.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(base.components().skip(shared)).collect();
    shown(&way.join(path))
}
