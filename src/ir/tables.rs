//! What is known about each variable and function.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use super::{FnId, VarId};
use crate::diagnostic::Span;
use crate::library::{Parameter, Signature};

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
    pub used: bool,
    /// The byte of the script from which a local has its value.
    pub ready_at: usize,
    /// The `fn` that a name of the REPL stands for.
    pub function: Option<FnId>,
    /// The functions written out in the value that it was declared with.
    pub holds: Vec<FnId>,
}

impl Variable {
    /// Whether its slot holds a cell that functions share, rather than the value.
    pub fn is_shared(&self) -> bool {
        self.mutable && self.captured && !self.is_global()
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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memo {
    /// One cache for the whole run.
    TopLevel,
    /// A cache for each time its block runs, held in this variable.
    Local(VarId),
}

/// A `fn`, a lambda, or one step of the top level.
///
/// Its frame holds the parameters, then its other variables, then those it captures.
#[derive(Clone, Default)]
pub struct Function {
    pub name: Option<Rc<str>>,
    pub params: Vec<Param>,
    pub memo: Option<Memo>,
    pub is_step: bool,
    pub locals: usize,
    pub captures: Vec<VarId>,
    /// The variables around it that it mentions itself.
    pub mentions: Vec<(VarId, Span)>,
    /// The functions that it calls by name or makes values of.
    pub names: Vec<(FnId, Span)>,
    /// Whether it may print, or read or change a `var` around it.
    pub has_effects: bool,
}

impl Function {
    pub fn frame_size(&self) -> usize {
        self.locals + self.captures.len()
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
            used: false,
            ready_at: 0,
            function: None,
            holds: Vec::new(),
        });
        VarId(self.variables.len() - 1)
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
