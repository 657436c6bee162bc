//! The body of a function that changes only its own variables. It runs on a copy of them, which
//! owns nothing, so a miss has nothing to undo.

use super::terms::{Leaf, Term, node};
use super::{Locals, Part, Typer, arithmetic};
use crate::eval::Machine;
use crate::eval::frames::NOWHERE;
use crate::eval::variables::Slot;
use crate::ir::{Bounds, Kind, Node, Pattern, PatternKind, VarId};
use crate::runtime::limits::poll;
use crate::value::{Borrowed, Value, access};

pub(super) const MOST_LOCALS: usize = 12;
/// The slot after them takes the result.
const RESULT: usize = MOST_LOCALS;

type Scratch<'a> = [Borrowed<'a>; MOST_LOCALS + 1];

#[inline(always)]
pub(super) fn scratch<'a>(locals: &Locals<'a>) -> Scratch<'a> {
    let mut copy = [Borrowed::UNSET; MOST_LOCALS + 1];
    copy.iter_mut().zip(locals).for_each(|(copy, local)| *copy = local.again());
    copy
}

enum Statement {
    /// With what it does next.
    Set(usize, Term, Exit),
    /// A slot for each item of a tuple, which is `NOWHERE` for `_`.
    Unpack(Box<[usize]>, Term),
    If(Term, Vec<Statement>, Vec<Statement>),
    While(Term, Vec<Statement>),
    /// The ends, and whether the second is included.
    Count(usize, [Term; 2], bool, Vec<Statement>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    None,
    Break,
    Continue,
    Return,
}

#[inline(always)]
fn run<'a>(statements: &'a [Statement], m: &'a Machine, f: &mut Scratch<'a>) -> Option<Exit> {
    for statement in statements {
        let exit = match statement {
            Statement::Set(slot, value, exit) => {
                *f.get_mut(*slot)? = value.get(m, f).filter(|value| !value.is_vacant())?;
                *exit
            }
            Statement::If(test, body, otherwise) => {
                match &(if test.get(m, f)?.as_bool()? { body } else { otherwise })[..] {
                    [] => Exit::None,
                    chosen => run_apart(chosen, m, f)?,
                }
            }
            other => other.run(m, f)?,
        };
        if exit != Exit::None {
            return Some(exit);
        }
    }
    Some(Exit::None)
}

#[inline(never)]
fn run_apart<'a>(statements: &'a [Statement], m: &'a Machine, f: &mut Scratch<'a>) -> Option<Exit> {
    run(statements, m, f)
}

/// Runs `body` for as long as `goes_on` says so.
#[inline(always)]
fn repeat<'a>(
    (body, m, f): (&'a [Statement], &'a Machine, &mut Scratch<'a>),
    mut goes_on: impl FnMut(&mut Scratch<'a>) -> Option<bool>,
) -> Option<Exit> {
    while goes_on(f)? {
        m.burn_fuel();
        poll().ok()?;
        match run(body, m, f)? {
            Exit::Break => break,
            Exit::Return => return Some(Exit::Return),
            Exit::None | Exit::Continue => {}
        }
    }
    Some(Exit::None)
}

impl Statement {
    #[inline(never)]
    fn run<'a>(&'a self, m: &'a Machine, f: &mut Scratch<'a>) -> Option<Exit> {
        match self {
            Statement::While(test, body) => repeat((body, m, f), |f| test.get(m, f)?.as_bool()),
            Statement::Count(slot, [start, end], is_inclusive, body) => {
                let mut ints =
                    start.int(m, f)?..end.int(m, f)?.checked_add((*is_inclusive).into())?;
                repeat((body, m, f), |f| {
                    Some(ints.next().map(|n| f[*slot] = Borrowed::int(n)).is_some())
                })
            }
            Statement::Unpack(slots, whole) => {
                let whole = whole.get(m, f).filter(|it| it.as_seq_of(slots.len()).is_some())?;
                for (index, &slot) in slots.iter().enumerate().filter(|it| *it.1 != NOWHERE) {
                    f[slot] = whole.inside(|whole| access::item(whole, &index.into()))?;
                }
                Some(Exit::None)
            }
            Statement::Set(..) | Statement::If(..) => run_apart(std::slice::from_ref(self), m, f),
        }
    }
}

/// A statement that only says what to do next, and gives `none` if that is to return.
fn leave(exit: Exit) -> Statement {
    Statement::Set(RESULT, Leaf::constant(Value::None).into(), exit)
}

impl Typer<'_, '_> {
    pub(super) fn body(&mut self, body: &Node) -> Option<Term> {
        self.term(body).or_else(|| {
            Some(node(self.statements(body, true)?, |statements, m, f| {
                let mut locals = scratch(f);
                run(statements, m, &mut locals)?;
                Some(locals[RESULT].again())
            }))
        })
    }

    fn local(&self, var: VarId) -> Option<usize> {
        if let Slot::Local(slot) = self.builder.slot(var) { Some(slot) } else { None }
    }

    /// The slot of a pattern that is one name, or `NOWHERE` for `_`.
    fn name(&self, pattern: &Pattern) -> Option<usize> {
        self.builder.matcher(pattern).plain_slot()
    }

    /// Nothing here is changed in place, so nothing need be let go of.
    fn value(&mut self, node: &Node) -> Option<Term> {
        match &node.unwrapped().kind {
            Kind::Release { value, .. } => self.term(value),
            _ => self.term(node),
        }
    }

    /// If `node` is the `last` that the function runs, they end by returning its value.
    fn statements(&mut self, node: &Node, last: bool) -> Option<Vec<Statement>> {
        self.nested(|typer| match &node.kind {
            Kind::Block(nodes) if let [before @ .., end] = &nodes[..] => {
                let mut all = Vec::new();
                for node in before {
                    all.extend(typer.statements(node, false)?);
                }
                all.extend(typer.statements(end, last)?);
                Some(all)
            }
            Kind::Returnable(body) if last => typer.statements(body, true),
            Kind::Release { value, .. } => typer.statements(value, last),
            Kind::Const(_) if !last => Some(Vec::new()),
            Kind::If { branches, otherwise } if typer.depth + branches.len() < super::DEEPEST => {
                let mut rest = typer.statements(otherwise, last)?;
                for (test, body) in branches.iter().rev() {
                    rest =
                        vec![Statement::If(typer.term(test)?, typer.statements(body, last)?, rest)];
                }
                Some(rest)
            }
            _ if last && let Some(value) = typer.value(node) => {
                Some(vec![Statement::Set(RESULT, value, Exit::Return)])
            }
            _ => {
                let end = last.then(|| leave(Exit::Return));
                Some([typer.statement(node)?].into_iter().chain(end).collect())
            }
        })
    }

    fn statement(&mut self, node: &Node) -> Option<Statement> {
        Some(match &node.kind {
            Kind::Let(Pattern { kind: PatternKind::Sequence { items, rest: None }, .. }, whole) => {
                let slots = items.iter().map(|item| self.name(item)).collect::<Option<_>>()?;
                Statement::Unpack(slots, self.value(whole)?)
            }
            Kind::Let(name, value) => {
                Statement::Set(self.name(name)?.min(RESULT), self.value(value)?, Exit::None)
            }
            Kind::Assign { place, op, value } if place.path.is_empty() => {
                let (slot, mut value) = (self.local(place.var)?, self.value(value)?);
                if let Some(op) = *op {
                    value = arithmetic::binary(
                        op,
                        Leaf::variable(Slot::Local(slot).into()).into(),
                        value,
                    );
                }
                Statement::Set(slot, value, Exit::None)
            }
            Kind::While { condition, body } => {
                Statement::While(self.term(condition)?, self.statements(body, false)?)
            }
            Kind::For { pattern, items, body }
                if let Kind::Range(Bounds { start, end: Some(end), inclusive, .. }) =
                    &items.kind =>
            {
                let (slot, ends) =
                    (self.name(pattern)?.min(RESULT), [self.value(start)?, self.value(end)?]);
                Statement::Count(slot, ends, *inclusive, self.statements(body, false)?)
            }
            Kind::Return(value) => Statement::Set(RESULT, self.value(value)?, Exit::Return),
            Kind::Break => leave(Exit::Break),
            Kind::Continue => leave(Exit::Continue),
            _ => return None,
        })
    }
}
