//! The statements that have succeeded, which names each declares and uses, and what it gave.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use crate::diagnostic::{Source, Span};
use crate::library;
use crate::resolve::Act;
use crate::session::{Program, Session};
use crate::syntax::ast::{ExprKind, Item, ItemKind, Script, StmtKind};
use crate::value::Value;
use crate::value::print::shortened;

/// How many values inside another are looked at.
const SEARCH_BUDGET: usize = 10_000;
const LONGEST_DIGEST: usize = 10_000;

#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    Use(String),
    Fn,
    /// `let name = … => …`, which like a `fn` looks up its names when it is called.
    Lambda,
    Let,
    Param,
    Part(String),
    Show(String),
    Example(Option<String>),
    /// An expression whose value was shown, and so became `_`.
    Shown,
    /// The expression whose value a loaded script prints at its end.
    Result,
    /// Any other expression.
    Expression,
    /// A loop or an assignment.
    Action,
    /// Comments that no statement follows at once.
    Comment,
    /// The time of a `:parts`, which no script has.
    Rerun,
}

pub struct Statement {
    pub kind: Kind,
    pub span: Span,
    /// With the comments above it and beside it.
    pub extent: Range<usize>,
    /// In order, each place once.
    pub mentions: Vec<(Span, Act)>,
    pub entry: Rc<Entry>,
    /// The index of the first statement of its entry.
    pub entry_start: usize,
    /// Whether a value that it declares has a function or a sequence inside.
    pub holds_function: bool,
    /// Whether such a function has a `var` of its own.
    pub holds_var: bool,
    /// Whether its script has been loaded again since.
    pub is_outdated: bool,
    /// Whether it is a part that named something from outside, which a later `fn` hides.
    pub is_shadowed: bool,
    /// For a part, the index of itself or of the rerun at which it last ran on this input.
    pub ran_at: Option<usize>,
    /// The digest of what a part or a shown expression gave on this input.
    pub gave: Option<String>,
}

/// What was entered or loaded in one go.
pub struct Entry {
    pub source: Rc<Source>,
    /// Where its paths start from.
    pub folder: PathBuf,
    pub is_loaded: bool,
}

#[derive(Default)]
pub struct Journal {
    pub statements: Vec<Statement>,
    /// Comments that wait for the statement they belong to.
    pub waiting_comments: String,
}

impl Statement {
    fn new(kind: Kind, span: Span, entry: &Rc<Entry>, entry_start: usize) -> Statement {
        Statement {
            kind,
            extent: span.range(),
            span,
            mentions: Vec::new(),
            entry: Rc::clone(entry),
            entry_start,
            holds_function: false,
            holds_var: false,
            is_outdated: false,
            is_shadowed: false,
            ran_at: None,
            gave: None,
        }
    }

    pub fn declares(&self) -> impl Iterator<Item = &str> {
        let declared = self.mentions.iter().filter(|(_, act)| *act == Act::Declares);
        declared.map(|(name, _)| name.text()).chain((self.kind == Kind::Shown).then_some("_"))
    }

    pub fn has_declared(&self, name: &str) -> bool {
        self.declares().any(|declared| declared == name)
    }

    /// The names that it takes from the library or from a used file.
    pub fn imports(&self) -> impl Iterator<Item = &str> {
        let imported = self.mentions.iter().filter(|(_, act)| matches!(act, Act::Imports { .. }));
        imported.map(|(name, _)| name.text())
    }

    /// The top-level names that it reads or changes.
    pub fn uses(&self) -> impl Iterator<Item = (&str, Act)> {
        let used = self.mentions.iter().filter(|(_, act)| matches!(act, Act::Reads | Act::Changes));
        used.map(|(name, act)| (name.text(), *act))
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Fn | Kind::Lambda)
    }

    /// Whether what it changes is put back after it.
    pub fn runs_apart(&self) -> bool {
        matches!(self.kind, Kind::Part(_) | Kind::Show(_))
    }

    /// Whether it may print or check something. Of a used file's functions that is not known.
    pub fn has_effect(&self) -> bool {
        self.imports()
            .any(|name| library::overloads(name).all(|it| it.has_effect && !it.changes_first()))
    }

    pub fn comments_above(&self) -> &str {
        &self.entry.source.text[self.extent.start..self.span.range().start]
    }

    pub fn comment_beside(&self) -> &str {
        &self.entry.source.text[self.span.range().end..self.extent.end]
    }
}

impl Journal {
    pub fn is_empty(&self) -> bool {
        self.statements.iter().all(|it| it.kind == Kind::Rerun) && self.waiting_comments.is_empty()
    }

    /// Adds an entry that has just run in `session`. `last` is the value that it ended in.
    pub fn record(
        &mut self,
        entry: Entry,
        script: &Script,
        program: &Program,
        session: &Session,
        last: Option<&Value>,
    ) {
        let (entry, entry_start) = (Rc::new(entry), self.statements.len());
        let (names, source, text) = (session.names(), &entry.source, &entry.source.text);
        let plain = |kind, span| Statement::new(kind, span, &entry, entry_start);
        let comment = |gap| Some(plain(Kind::Comment, Span::new(source, comments_in(text, gap)?)));
        let mut mentions = own_mentions(program, source).into_iter().peekable();
        let mut done = 0;
        for (index, item) in script.items.iter().enumerate() {
            let Range { start, end } = item.span.range();
            let paragraph = done + last_paragraph(&text[done..start]);
            self.statements.extend(comment(done..paragraph));
            let rest_of_line = text[end..].lines().next().unwrap_or_default();
            let has_comment = rest_of_line.trim_start_matches([' ', '\t', ';']).starts_with('#');
            done = end + if has_comment { rest_of_line.len() } else { 0 };

            let value = last.filter(|_| index + 1 == script.items.len());
            let kind = match value {
                Some(_) if entry.is_loaded => Kind::Result,
                Some(_) => Kind::Shown,
                None => kind_of(item),
            };
            let within = || mentions.next_if(|(span, _)| span.range().start < end);
            let mut statement = Statement {
                extent: comments_in(text, paragraph..start).map_or(start, |it| it.start)..done,
                mentions: std::iter::from_fn(within).collect(),
                gave: value.filter(|_| kind == Kind::Shown).and_then(digest),
                ..plain(kind, item.span.clone())
            };
            let values = || names.iter().filter(|it| statement.has_declared(it.0)).map(|it| &it.1);
            let holds_function = !statement.is_function() && values().any(holds_function);
            let is_var = |it: &Value| matches!(it, Value::Shared(_));
            statement.holds_var = holds_function && values().any(|it| holds(it, is_var));
            statement.holds_function = holds_function;
            self.statements.push(statement);
        }
        self.statements.extend(comment(done..text.len()));
    }

    /// Notes what the newest part of that name gave, in its entry or in the rerun just noted.
    pub fn answered(&mut self, part: &str, answer: &Value) {
        let rerun =
            self.statements.last().filter(|it| it.kind == Kind::Rerun).map(|it| it.entry_start);
        let kind = Kind::Part(part.into());
        let mut statements = self.statements.iter_mut().enumerate();
        if let Some((index, statement)) = statements.rfind(|(_, it)| it.kind == kind) {
            (statement.ran_at, statement.gave) = (rerun.or(Some(index)), digest(answer));
        }
    }

    /// Notes that the parts are to run again, with the newest of everything.
    pub fn rerun(&mut self) {
        for part in self.statements.iter_mut().filter(|it| it.runs_apart()) {
            (part.ran_at, part.gave) = (None, None);
        }
        let source = Source::new("", "");
        let span = Span::whole(&source);
        let entry = Rc::new(Entry { source, folder: PathBuf::new(), is_loaded: false });
        self.statements.push(Statement::new(Kind::Rerun, span, &entry, self.statements.len()));
    }

    /// What was given for one input says nothing of the next.
    pub fn forget_values(&mut self) {
        for statement in &mut self.statements {
            (statement.ran_at, statement.gave) = (None, None);
        }
    }

    pub fn outdate(&mut self, script: &str) {
        for statement in &mut self.statements {
            statement.is_outdated |= statement.entry.source.name == script;
        }
    }
}

/// Where the lines after the last blank one start, in a gap between statements.
fn last_paragraph(gap: &str) -> usize {
    let ends = gap.match_indices('\n').map(|(at, _)| at + 1);
    let lines = ends.clone().zip(ends.skip(1));
    lines.filter(|&(start, end)| gap[start..end].trim().is_empty()).last().map_or(0, |it| it.1)
}

/// From the first comment of a gap between statements to the end of its last.
fn comments_in(text: &str, gap: Range<usize>) -> Option<Range<usize>> {
    let within = &text[gap.clone()];
    let (first, last) = (within.find('#')?, within.rfind('#')?);
    Some(gap.start + first..gap.start + last + within[last..].lines().next()?.len())
}

/// Those outside any used file. A place that is both read and changed counts as changed.
pub fn own_mentions(program: &Program, source: &Source) -> Vec<(Span, Act)> {
    let own = program.mentions.iter().filter(|mention| mention.span.source.name == source.name);
    let mut mentions: Vec<_> = own.filter_map(|it| Some((it.span.clone(), it.act?))).collect();
    mentions.sort_by_key(|(span, act)| (span.range().start, *act != Act::Changes));
    mentions.dedup_by_key(|(span, _)| span.range().start);
    mentions
}

fn kind_of(item: &Item) -> Kind {
    match &item.kind {
        ItemKind::Use { path } => Kind::Use(path.clone()),
        ItemKind::Param(_) => Kind::Param,
        ItemKind::Part(part) => Kind::Part(part.name.clone()),
        ItemKind::Show { title, .. } => Kind::Show(title.clone()),
        ItemKind::Example(example) => Kind::Example(example.name.clone()),
        ItemKind::Stmt(stmt) => match &stmt.kind {
            StmtKind::Fn(_) => Kind::Fn,
            StmtKind::Let { mutable: false, value, .. }
                if matches!(value.kind, ExprKind::Lambda { .. }) =>
            {
                Kind::Lambda
            }
            StmtKind::Let { .. } => Kind::Let,
            StmtKind::Expr(_) => Kind::Expression,
            _ => Kind::Action,
        },
    }
}

/// Enough of a value to compare another with, without keeping it. Functions cannot be compared.
pub fn digest(value: &Value) -> Option<String> {
    (!holds_function(value)).then(|| shortened(value, LONGEST_DIGEST))
}

pub fn holds_function(value: &Value) -> bool {
    holds(value, |it| matches!(it, Value::Function(_)) || it.as_sequence().is_some())
}

fn holds(value: &Value, is_it: impl Fn(&Value) -> bool) -> bool {
    let (mut pending, mut budget) = (vec![value.clone()], SEARCH_BUDGET);
    while let Some(value) = pending.pop() {
        let inside: Vec<Value> = match &value {
            _ if is_it(&value) => return true,
            Value::Function(function) => function.captures.iter().take(budget).cloned().collect(),
            Value::Dict(dict) => dict.iter().take(budget).map(|(_, value)| value.clone()).collect(),
            Value::Record(record) => record.fields().map(|(_, value)| value.clone()).collect(),
            _ => {
                value.as_seq().iter().flat_map(|items| items.iter().take(budget)).cloned().collect()
            }
        };
        budget = budget.saturating_sub(inside.len());
        pending.extend(inside);
    }
    false
}
