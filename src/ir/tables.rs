//! What is known about each variable and function.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{FnId, Kind, Node, VarId};
use crate::diagnostic::Span;
use crate::library::{Parameter, Signature};
use crate::value::FieldName;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Global(usize),
    Local { owner: FnId, slot: usize },
}

#[derive(Clone)]
pub struct Variable {
    pub name: Rc<str>,
    pub home: Home,
    pub mutable: bool,
    /// Whether a function other than its owner mentions it.
    pub captured: bool,
    /// Whether its slot holds a cell that functions share, rather than the value.
    pub is_shared: bool,
    pub used: bool,
    /// The byte of the script from which a local has its value.
    pub ready_at: usize,
    /// The `fn` that a name of the REPL stands for.
    pub function: Option<FnId>,
    /// The functions written out in the value that it was declared with.
    pub holds: Vec<FnId>,
}

impl Variable {
    /// Whether only its own frame can reach it.
    pub fn is_private(&self) -> bool {
        !self.is_global() && !self.is_shared
    }

    pub fn is_global(&self) -> bool {
        matches!(self.home, Home::Global(_))
    }
}

#[derive(Clone)]
pub struct Param {
    /// As written; only a plain name can be named in a call.
    pub text: Rc<str>,
    pub is_name: bool,
    pub required: bool,
    pub is_inout: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memo {
    /// One cache for the whole run.
    TopLevel,
    /// A cache for each time its block runs, held in this variable.
    Local(VarId),
}

/// What running some code may do besides giving a value.
#[derive(Clone, Default)]
pub struct Effects {
    /// The `var`s around it that it reads, and those that it changes.
    pub reads: FxHashSet<VarId>,
    pub writes: FxHashSet<VarId>,
    /// It prints, or reads a file.
    pub reaches_out: bool,
    pub calls_unknown: bool,
    /// It calls a `memo fn`. Of equal sets the first to come decides the result, so order matters.
    pub remembers: bool,
    /// That `memo fn` is of the top level, so that its cache outlasts the code.
    pub remembers_globally: bool,
    /// It may change a collection in place.
    pub grows: bool,
}

impl Effects {
    /// Whether nothing but its value shows that the code ran.
    pub fn is_quiet(&self) -> bool {
        self.writes.is_empty() && !self.reaches_out
    }

    pub fn uses_any_var(&self) -> bool {
        !(self.reads.is_empty() && self.writes.is_empty())
    }

    pub fn uses(&self, var: VarId) -> bool {
        self.reads.contains(&var) || self.writes.contains(&var)
    }

    /// Adds the other's effects, but only those on the variables that `matters` accepts.
    pub fn include(&mut self, other: &Effects, matters: impl Fn(VarId) -> bool) {
        self.reads.extend(other.reads.iter().filter(|&&var| matters(var)));
        self.writes.extend(other.writes.iter().filter(|&&var| matters(var)));
        self.reaches_out |= other.reaches_out;
        self.calls_unknown |= other.calls_unknown;
        self.remembers |= other.remembers;
        self.remembers_globally |= other.remembers_globally;
        self.grows |= other.grows;
    }

    /// How many effects there are.
    pub fn size(&self) -> usize {
        let flags = [
            self.reaches_out,
            self.calls_unknown,
            self.remembers,
            self.remembers_globally,
            self.grows,
        ];
        self.reads.len() + self.writes.len() + flags.into_iter().filter(|&flag| flag).count()
    }
}

/// A `fn`, a lambda, a sequence, or one step of the top level.
///
/// Its frame holds the parameters, then its other variables, then those it captures.
#[derive(Clone, Default)]
pub struct Function {
    pub name: Option<Rc<str>>,
    pub params: Vec<Param>,
    pub memo: Option<Memo>,
    pub is_step: bool,
    /// Whether it is a step whose value is dropped.
    pub is_statement: bool,
    pub is_sequence: bool,
    /// Where each `return` and its value are written, which a pass may turn into a branch's value.
    pub returns: Vec<[Span; 2]>,
    /// The variable that each argument arrives in.
    pub arguments: Vec<VarId>,
    pub locals: usize,
    /// The lambdas inlined in it, each with the slot at which its variables start.
    pub guests: Vec<(FnId, usize)>,
    pub captures: Vec<VarId>,
    /// The variables around it that it mentions itself.
    pub mentions: Vec<(VarId, Span)>,
    /// The functions that it calls by name or makes values of.
    pub names: Vec<(FnId, Span)>,
    pub effects: Effects,
    /// A `var` around it that it uses, itself or through the functions that it names.
    pub var_used: Option<VarId>,
}

impl Function {
    pub fn frame_size(&self) -> usize {
        self.locals + self.captures.len()
    }

    /// The places of its `inout` parameters.
    pub fn lent(&self) -> Vec<usize> {
        (0..self.params.len()).filter(|&at| self.params[at].is_inout).collect()
    }

    pub fn signature(&self) -> Signature<'_> {
        signature_of(&self.params)
    }
}

pub fn signature_of(params: &[Param]) -> Signature<'_> {
    let parameters = params.iter().map(|param| Parameter {
        name: &param.text,
        required: param.required,
        by_position: true,
        by_name: param.is_name,
    });
    Signature { parameters: parameters.collect(), variadic: false }
}

#[derive(Clone, Default)]
pub struct Tables {
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub globals: usize,
    /// Whether functions may yet be added that those here will call, as in the REPL.
    pub is_open_ended: bool,
    pub has_solve: bool,
    /// What a call of a function held as a value may do.
    pub indirect: Effects,
    /// What just going over some value may do, as it may be a sequence. That uses no `var`.
    pub of_sequences: Effects,
    /// The head of each `solve` that gives a record or `none`, and the record's fields.
    pub solves: Vec<(Span, Vec<FieldName>)>,
    pub solution_uses: Vec<SolutionUse>,
}

/// A place that fails on `none`, and may be given the result of a `solve`.
#[derive(Clone)]
pub struct SolutionUse {
    pub span: Span,
    pub head: Span,
    /// Whether nothing else can be given there.
    pub is_certain: bool,
}

impl Tables {
    pub fn new_function(&mut self, function: Function) -> FnId {
        self.functions.push(function);
        FnId(self.functions.len() - 1)
    }

    /// A variable of `owner`, or a global one.
    pub fn new_variable(&mut self, name: &str, owner: Option<FnId>, mutable: bool) -> VarId {
        let count = match owner {
            Some(owner) => &mut self[owner].locals,
            None => &mut self.globals,
        };
        let slot = std::mem::replace(count, *count + 1);
        self.variables.push(Variable {
            name: name.into(),
            home: owner.map_or(Home::Global(slot), |owner| Home::Local { owner, slot }),
            mutable,
            captured: false,
            is_shared: false,
            used: false,
            ready_at: 0,
            function: None,
            holds: Vec::new(),
        });
        VarId(self.variables.len() - 1)
    }

    /// Moves a value into a new temporary, and gives the statement that declares that.
    pub fn hoist(&mut self, owner: FnId, value: &mut Node) -> Node {
        let (var, span) = (self.new_variable("", Some(owner), false), value.span.clone());
        std::mem::replace(value, Kind::read(var, &span).at(&span)).named(var)
    }

    /// Makes room in a function's frame for the variables of a lambda that is inlined there.
    pub fn take_in(&mut self, host: FnId, lambda: FnId) {
        let (start, Function { locals, guests, .. }) = (self[host].locals, &self[lambda]);
        let (locals, inner) = (*locals, guests.clone());
        let guests = [(lambda, 0)].into_iter().chain(inner).map(|(guest, at)| (guest, start + at));
        self[host].guests.extend(guests);
        self[host].locals += locals;
    }

    /// Whether this is what a `var` parameter starts as: a read of the call's nameless slot.
    pub fn is_argument(&self, value: &Node) -> bool {
        value.variable().is_some_and(|var| {
            let Home::Local { owner, .. } = self[var].home else { return false };
            self[var].name.is_empty() && self[owner].arguments.contains(&var)
        })
    }

    pub fn owns(&self, function: FnId, var: VarId) -> bool {
        matches!(self[var].home, Home::Local { owner, .. } if owner == function)
    }
}

macro_rules! indexed_by {
    ($id:ident, $list:ident, $item:ident) => {
        impl Index<$id> for Tables {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0]
            }
        }

        impl IndexMut<$id> for Tables {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0]
            }
        }
    };
}

indexed_by!(VarId, variables, Variable);
indexed_by!(FnId, functions, Function);
