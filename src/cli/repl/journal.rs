//! The statements that have succeeded, and which names each declares and uses.

use std::cell::Cell;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use crate::diagnostic::{Source, Span};
use crate::library;
use crate::resolve::Act;
use crate::session::{Program, Session};
use crate::syntax::ast::{ExprKind, Item, ItemKind, Script, StmtKind};
use crate::value::Value;

/// How many values are searched for a function before it is taken that there is none.
const SEARCH_BUDGET: usize = 10_000;

#[derive(Clone, PartialEq, Eq)]
pub enum Form {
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
    /// Any other expression.
    Expression,
    /// A loop or an assignment.
    Action,
}

pub struct Statement {
    pub form: Form,
    pub span: Span,
    /// With the comments above it and beside it.
    pub extent: Range<usize>,
    /// In order, each place once.
    pub mentions: Vec<(Span, Act)>,
    pub entry: Rc<Entry>,
    /// The index of the first statement of its entry.
    pub entry_start: usize,
    /// Whether a value that it declares has a function inside.
    pub holds_function: bool,
    /// Whether its script has been loaded again since.
    pub is_outdated: bool,
    /// What a part last gave, and how many statements came before that run.
    pub answer: Option<(Value, usize)>,
}

/// What was entered or loaded in one go.
pub struct Entry {
    pub source: Rc<Source>,
    /// Where its paths start from.
    pub folder: PathBuf,
    /// How long it, and any later run of its parts, took.
    pub time: Cell<Duration>,
}

#[derive(Default)]
pub struct Journal {
    pub statements: Vec<Statement>,
    /// What follows the last statement of each entry, where that has comments.
    pub endings: Vec<Span>,
    /// Comments that wait for the statement they belong to.
    pub waiting_comments: String,
}

impl Statement {
    pub fn declares(&self) -> impl Iterator<Item = &str> {
        let declared = self.mentions.iter().filter(|(_, act)| *act == Act::Declares);
        declared.map(|(name, _)| name.text()).chain((self.form == Form::Shown).then_some("_"))
    }

    /// The top-level names that it reads or changes.
    pub fn uses(&self) -> impl Iterator<Item = (&str, Act)> {
        let used = self.mentions.iter().filter(|(_, act)| matches!(act, Act::Reads | Act::Changes));
        used.map(|(name, act)| (name.text(), *act))
    }

    pub fn is_function(&self) -> bool {
        matches!(self.form, Form::Fn | Form::Lambda)
    }

    /// Whether it may print or check something. Of a used file's functions that is not known.
    pub fn speaks(&self) -> bool {
        let may_speak =
            |name: &str| library::forms(name).all(|form| form.has_effect && !form.changes_first());
        let mut borrowed =
            self.mentions.iter().filter(|(_, act)| matches!(act, Act::Borrows { .. }));
        borrowed.any(|(name, _)| may_speak(name.text()))
    }
}

impl Journal {
    pub fn is_empty(&self) -> bool {
        self.statements.is_empty() && self.endings.is_empty() && self.waiting_comments.is_empty()
    }

    /// Adds an entry that has just run in `session`.
    pub fn record(
        &mut self,
        entry: Entry,
        script: &Script,
        program: &Program,
        session: &Session,
        was_shown: bool,
    ) {
        let (entry, entry_start) = (Rc::new(entry), self.statements.len());
        let (names, text) = (session.names(), &entry.source.text);
        let mut mentions = own_mentions(program, &entry.source).into_iter().peekable();
        let mut done = 0;
        for (index, item) in script.items.iter().enumerate() {
            let (end, is_last) = (item.span.range().end, index + 1 == script.items.len());
            let rest_of_line = text[end..].lines().next().unwrap_or_default();
            let has_remark = rest_of_line.trim_start_matches([' ', '\t', ';']).starts_with('#');
            let extent = done..end + if has_remark { rest_of_line.len() } else { 0 };
            done = extent.end;
            let within = || mentions.next_if(|(span, _)| span.range().start < end);
            let mut statement = Statement {
                form: form_of(item, was_shown && is_last),
                span: item.span.clone(),
                extent,
                mentions: std::iter::from_fn(within).collect(),
                entry: Rc::clone(&entry),
                entry_start,
                holds_function: false,
                is_outdated: false,
                answer: None,
            };
            let is_declared = |name: &str| statement.declares().any(|declared| declared == name);
            statement.holds_function = !statement.is_function()
                && names.iter().any(|(name, value)| is_declared(name) && holds_function(value));
            self.statements.push(statement);
        }
        if text[done..].contains('#') {
            self.endings.push(Span::new(&entry.source, done..text.len()));
        }
    }

    /// Notes what the newest part of that name gave. `rerun` is how long it took, if it ran
    /// apart from its entry.
    pub fn answered(&mut self, part: &str, answer: Value, rerun: Option<Duration>) {
        let (now, form) = (self.statements.len(), Form::Part(part.into()));
        let mut statements = self.statements.iter_mut().enumerate();
        if let Some((index, statement)) = statements.rfind(|(_, it)| it.form == form) {
            statement.answer = Some((answer, if rerun.is_some() { now } else { index }));
            statement.entry.time.update(|before| before + rerun.unwrap_or_default());
        }
    }

    /// The functions before `first_new` that took from the library a name which a `fn` from there on
    /// has declared. Each is given as a source of its own.
    pub fn outdone_by(&self, first_new: usize) -> Vec<Rc<Source>> {
        let (old, new) = self.statements.split_at(first_new);
        let names: Vec<&str> =
            new.iter().filter(|it| it.form == Form::Fn).flat_map(Statement::declares).collect();
        let borrows = |it: &Statement| {
            it.mentions.iter().any(|(name, act)| {
                matches!(act, Act::Borrows { .. }) && names.contains(&name.text())
            })
        };
        let is_newest = |index: usize| {
            let mut later = self.statements[index + 1..].iter().flat_map(Statement::declares);
            !later.any(|name| old[index].declares().any(|own| own == name))
        };
        let outdone = old
            .iter()
            .enumerate()
            .filter(|&(index, it)| it.is_function() && borrows(it) && is_newest(index));
        let alone = |(_, it): (usize, &Statement)| {
            without(
                &it.entry.source,
                [0..it.extent.start, it.extent.end..it.entry.source.text.len()],
            )
        };
        outdone.map(alone).collect()
    }

    pub fn outdate(&mut self, script: &str) {
        for statement in &mut self.statements {
            statement.is_outdated |= statement.entry.source.name == script;
        }
        self.endings.retain(|ending| ending.source.name != script);
    }
}

/// A source with those stretches blanked out, so that all else keeps its place.
pub fn without(source: &Source, stretches: impl IntoIterator<Item = Range<usize>>) -> Rc<Source> {
    let mut text = source.text.clone();
    for stretch in stretches {
        let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
        let blanks: String = text[stretch.clone()].bytes().map(blank).collect();
        text.replace_range(stretch, &blanks);
    }
    Source::starting_later(&source.name, text, source.lines_skipped)
}

/// Those outside any used file. A place that is both read and changed counts as changed.
fn own_mentions(program: &Program, source: &Source) -> Vec<(Span, Act)> {
    let own = program.mentions.iter().filter(|mention| mention.span.source.name == source.name);
    let mut mentions: Vec<_> = own.map(|mention| (mention.span.clone(), mention.act)).collect();
    mentions.sort_by_key(|(span, act)| (span.range().start, *act != Act::Changes));
    mentions.dedup_by_key(|(span, _)| span.range().start);
    mentions
}

fn form_of(item: &Item, was_shown: bool) -> Form {
    match &item.kind {
        ItemKind::Use { path } => Form::Use(path.clone()),
        ItemKind::Param(_) => Form::Param,
        ItemKind::Part(part) => Form::Part(part.name.clone()),
        ItemKind::Show { title, .. } => Form::Show(title.clone()),
        ItemKind::Example(example) => Form::Example(example.name.clone()),
        ItemKind::Stmt(stmt) => match &stmt.kind {
            StmtKind::Fn(_) => Form::Fn,
            StmtKind::Let { mutable: false, value, .. }
                if matches!(value.kind, ExprKind::Lambda { .. }) =>
            {
                Form::Lambda
            }
            StmtKind::Let { .. } => Form::Let,
            StmtKind::Expr(_) if was_shown => Form::Shown,
            StmtKind::Expr(_) => Form::Expression,
            _ => Form::Action,
        },
    }
}

pub fn holds_function(value: &Value) -> bool {
    let (mut pending, mut budget) = (vec![value.clone()], SEARCH_BUDGET);
    while let Some(value) = pending.pop() {
        let inside: Vec<Value> = match &value {
            Value::Function(_) => return true,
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
