//! Writes a plan out as the text of a script.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cli::files::paths::shown;
use crate::cli::repl::journal::{Journal, Kind, Statement};
use crate::cli::repl::plan::{Plan, Purpose, Spelling, Version};
use crate::resolve::Act;
use crate::syntax::tokens::{paths_read, text_in, tokens};
use crate::tooling::analysis::Edit;
use crate::value::print::literal;

const REST_HEADING: &str = "# Also entered:";

pub struct Composer<'a> {
    journal: &'a Journal,
    plan: &'a Plan<'a>,
    pub spelling: Spelling<'a>,
    /// Where the script will be.
    folder: &'a Path,
    /// For each statement that has replaced a loaded one, that one.
    forebears: FxHashMap<usize, usize>,
    /// Whether each shown value gets a name instead of being printed, for a check to look at.
    pub is_trial: bool,
}

#[derive(Default)]
pub struct Draft {
    pub text: String,
    /// Where each statement of the journal landed.
    places: Vec<(Range<usize>, usize)>,
}

impl<'a> Composer<'a> {
    pub fn new(journal: &'a Journal, plan: &'a Plan<'a>, path: &'a Path) -> Composer<'a> {
        let kept: FxHashSet<usize> = plan.kept.keys().map(|it| it.index).collect();
        let is_loaded = |index: usize| plan.statements[index].entry.is_loaded;
        let is_gone = |&it: &usize| !kept.contains(&it) && !plan.statements[it].is_outdated;
        let gone = (0..plan.statements.len()).rev().filter(|&it| is_loaded(it)).filter(is_gone);
        let pairs = gone.filter_map(|index| Some((plan.heir(index)?, index)));
        let forebears = pairs.filter(|&(heir, _)| kept.contains(&heir) && !is_loaded(heir));
        Composer {
            journal,
            plan,
            spelling: Spelling::new(plan),
            folder: path.parent().unwrap_or(path),
            forebears: forebears.collect(),
            is_trial: false,
        }
    }

    /// `examples` go before all others.
    pub fn draft(&self, mut examples: &[String]) -> Draft {
        let (statements, lines) = (self.plan.statements, self.plan.in_order());
        let last_code = lines.iter().rposition(|it| statements[it.0.index].kind != Kind::Comment);
        let last_code = last_code.filter(|_| examples.is_empty());
        let mut forebears = self.forebears.clone();
        // The statement above, and that whose place it has.
        let (mut draft, mut above) = (Draft::default(), None);
        for (line, &(version, time)) in lines.iter().enumerate() {
            let (index, statement) = (version.index, &statements[version.index]);
            let ends_it = self.plan.ends_a_script(index);
            if !examples.is_empty() && (ends_it || matches!(statement.kind, Kind::Example(_))) {
                std::mem::take(&mut examples).iter().for_each(|it| draft.push("\n\n", it, None));
                above = None;
            }
            let place = forebears.remove(&index).unwrap_or(index);
            let gap = match above.replace((index, place)) {
                Some((last, _)) if last + 1 == index && statement.entry_start < index => {
                    let between = statements[last].extent.end..statement.extent.start;
                    &statement.entry.source.text[between]
                }
                Some((_, last)) => gap_between(&statements[last], &statements[place]),
                None => "\n\n",
            };
            if statement.kind == Kind::Comment && ends_it {
                draft.push_comments(gap, statement.span.text());
                continue;
            }
            let comments = self.comments_above(index, place);
            let gap = if place == index || gap.contains('\n') { gap } else { "\n" };
            let code = self.code(version, time, last_code == Some(line));
            let text = [comments, &code, statement.comment_beside()].concat();
            draft.push(gap, &text, Some(index));
        }
        examples.iter().for_each(|example| draft.push("\n\n", example, None));
        draft.push_comments("\n", self.journal.waiting_comments.trim_end());
        self.push_the_rest(&mut draft);
        draft.text.extend((!draft.text.is_empty()).then_some('\n'));
        draft
    }

    /// A statement's own, or else those of the one whose place it has.
    fn comments_above(&self, index: usize, place: usize) -> &'a str {
        let [own, old] = [index, place].map(|it| self.plan.statements[it].comments_above());
        if own.is_empty() { old } else { own }
    }

    /// What the script does not need is kept too, as comments.
    fn push_the_rest(&self, draft: &mut Draft) {
        let statements = self.plan.statements;
        let taken_over = |(&heir, &old): (&usize, &usize)| (old, self.comments_above(heir, old));
        let taken_over: FxHashMap<usize, &str> = self.forebears.iter().map(taken_over).collect();
        let whole = |index: usize| {
            let it = &statements[index];
            let above = Some(it.comments_above()).filter(|it| taken_over.get(&index) != Some(it));
            let above = above.unwrap_or_default();
            [above, it.span.text(), it.comment_beside()].concat()
        };
        let written = self.plan.kept.keys().map(|it| it.index);
        let mut seen: FxHashSet<String> =
            written.flat_map(|it| [whole(it), statements[it].span.text().into()]).collect();
        let current = (0..statements.len()).filter(|&index| !statements[index].is_outdated);
        for text in current.map(whole).filter(|it| !it.is_empty() && seen.insert(it.clone())) {
            let lines: Vec<_> =
                text.lines().map(|it| format!("# {it}").trim_end().into()).collect();
            let comments = <[String]>::join(&lines, "\n");
            if !draft.has_after_code(&comments) {
                draft.push_comments("\n\n", REST_HEADING);
                draft.push("\n", &comments, None);
            }
        }
    }

    /// The name that a trial gives to a shown value.
    pub fn name_of_shown(&self, index: usize) -> String {
        let name = self.spelling.used_as("_", index + 1);
        name.map_or_else(|| format!("_shown_{index}"), String::from)
    }

    fn code(&self, version: &'a Version, time: usize, is_last: bool) -> String {
        let statement = &self.plan.statements[version.index];
        let mut edits = self.paths_moved(statement);
        for (name, act) in &statement.mentions {
            let new = match act {
                Act::Declares => self.spelling.declared_as(version, name.text()),
                Act::Reads | Act::Changes => self.spelling.used_as(name.text(), time),
                Act::Imports { .. } => None,
            };
            let edit = new.map(|new| Edit::of(name, new, true));
            edits.extend(edit.map(|edit| (edit.span.range(), edit.text)));
        }
        edits.sort_by_key(|(range, _)| range.start);
        let (mut code, start) = (statement.span.text().to_owned(), statement.span.range().start);
        for (range, new) in edits.iter().rev() {
            code.replace_range(range.start - start..range.end - start, new);
        }

        let renamed = statement.declares().find_map(|it| self.spelling.declared_as(version, it));
        let was_last = self.plan.statements.get(version.index + 1).is_none_or(|next| {
            next.entry_start > version.index
                || next.kind == Kind::Comment && self.plan.ends_a_script(version.index + 1)
        });
        match (&statement.kind, renamed, self.plan.purpose == Purpose::Values) {
            (Kind::Param, Some(_), _) => code.replacen("param", "let", 1),
            (Kind::Shown, ..) if self.is_trial => {
                format!("let {} = {code}", self.name_of_shown(version.index))
            }
            (Kind::Shown, Some(name), true) => format!("let {name} = {code}\nprint({name})"),
            (Kind::Shown, Some(name), false) => format!("let {name} = {code}"),
            (Kind::Shown, None, true) => format!("print({code})"),
            (Kind::Shown, None, false) => format!("let _ = {code}"),
            // A script prints the expression that it ends in, and no other.
            (Kind::Result, ..) if !is_last => format!("print({code})"),
            (Kind::Expression, ..) if is_last && !was_last => format!("let _ = {code}"),
            _ => code,
        }
    }

    /// The texts of `use "…"` and `read("…")` that would lead elsewhere from the script's folder.
    fn paths_moved(&self, statement: &Statement) -> Vec<(Range<usize>, String)> {
        let tokens = tokens(statement.span.text());
        let mut paths: Vec<_> = match &statement.kind {
            Kind::Use(path) => tokens.last().map(|&it| (it, path.clone())).into_iter().collect(),
            _ if statement.uses().any(|(name, _)| name == "read") => Vec::new(),
            _ => paths_read(&tokens).collect(),
        };
        let moved = |path: &str| path_from(self.folder, &statement.entry.folder, Path::new(path));
        paths.retain(|(_, path)| moved(path) != shown(Path::new(path)));
        let start = statement.span.range().start;
        let edits = paths.iter().map(|(it, path)| (start + it.start..start + it.end(), path));
        edits.map(|(range, path)| (range, quoted(&moved(path)))).collect()
    }
}

impl Draft {
    /// The gap is left out at the very start.
    fn push(&mut self, gap: &str, text: &str, index: Option<usize>) {
        if !self.text.is_empty() {
            self.text.push_str(gap);
        }
        let start = self.text.len();
        self.text.push_str(text);
        self.places.extend(index.map(|index| (start..self.text.len(), index)));
    }

    /// A script that was saved and then loaded brings back comments that are here already.
    fn has_after_code(&self, lines: &str) -> bool {
        let end_of_code = self.places.last().map_or(0, |(range, _)| range.end);
        format!("\n{}\n", &self.text[end_of_code..]).contains(&format!("\n{lines}\n"))
    }

    fn push_comments(&mut self, gap: &str, comments: &str) {
        if !comments.is_empty() && !self.has_after_code(comments) {
            self.push(gap, comments, None);
        }
    }

    /// The statement of the journal that is at this byte.
    pub fn statement_at(&self, at: usize) -> Option<usize> {
        self.places.iter().find(|(range, _)| range.contains(&at)).map(|(_, index)| *index)
    }
}

/// What goes between two statements that were not neighbours.
fn gap_between(above: &Statement, below: &Statement) -> &'static str {
    let is_part = |it: &Statement| matches!(it.kind, Kind::Part(_));
    let is_tall = |it: &Statement| it.span.text().contains('\n');
    let before = &below.entry.source.text[..below.extent.start];
    let stands_apart = if above.kind == Kind::Comment {
        true
    } else if above.entry_start == below.entry_start || below.kind == Kind::Comment {
        before[before.trim_end().len()..].matches('\n').count() > 1
    } else {
        let is_example = matches!(below.kind, Kind::Example(_));
        is_part(above) != is_part(below) || is_tall(above) || is_tall(below) || is_example
    };
    if stands_apart { "\n\n" } else { "\n" }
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
    let (folder, mut base, mut path) = (real(folder), real(base), path);
    while let Ok(rest) = path.strip_prefix("..")
        && folder != base
        && base.pop()
    {
        path = rest;
    }
    if let Some(within) = folder.strip_prefix(&base).ok().and_then(|it| path.strip_prefix(it).ok())
    {
        return shown(within);
    }
    let shared = folder.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(base.components().skip(shared)).collect();
    shown(&way.join(path))
}
