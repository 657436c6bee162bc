//! From the syntax tree to the resolved tree, with the checks made before anything runs.

mod assignments;
mod calls;
mod comprehensions;
mod expressions;
mod field_calls;
mod foreign_names;
mod functions;
mod inout;
mod mentions;
mod names;
mod patterns;
mod solve;
mod statements;
mod top_level;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use foreign_names::habit_for;
pub use mentions::{Act, Declaration, Mention};
pub use names::nearest;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::ir::{FnId, INPUT, Kind, Node, Tables, VarId, Variable};
use crate::syntax::ast;
use mentions::Recorder;
use names::{Binding, Namespace, Scopes};

/// The REPL's names for the values that it showed last, newest first.
pub const LAST_VALUES: [&str; 3] = ["_", "__", "___"];

/// Finds the file that a `use` in `from` names. One file must always get one name.
pub type Loader<'a> = dyn FnMut(&str, &Rc<Source>) -> Result<Rc<Source>, Diagnostic> + 'a;

/// Something that the top level does, as a function of no arguments.
#[derive(Clone)]
pub struct Step {
    pub role: Role,
    pub code: FnId,
    pub span: Span,
}

#[derive(Clone)]
pub enum Role {
    Statement,
    /// The last statement, when it is an expression.
    Result,
    Param(String, VarId),
    Part(String),
    Show(String),
}

pub struct Example {
    pub name: Option<String>,
    pub span: Span,
    pub input: Option<Step>,
    /// The value of each `Role::Param` and the expected answer of each `Role::Part`.
    pub entries: Vec<Step>,
}

/// A script, or one entry of the REPL.
#[derive(Default)]
pub struct Unit {
    pub steps: Vec<Step>,
    pub examples: Vec<Example>,
    /// The body of every function that is new in this unit.
    pub bodies: Vec<(FnId, Node)>,
    /// Errors and warnings. With an error, the tree has gaps.
    pub diagnostics: Vec<Diagnostic>,
    pub uses_input: bool,
    /// Only if the resolver `records_names`. One place may be listed more than once.
    pub mentions: Vec<Mention>,
    pub declarations: Vec<Declaration>,
}

/// Keeps the top-level names from one unit to the next.
#[derive(Clone)]
pub struct Resolver {
    pub tables: Tables,
    pub records_names: bool,
    /// In the REPL a name may be declared again, so even a `fn` is looked up when it is called.
    interactive: bool,
    /// Whether the next unit is a whole script that the REPL loads.
    is_loading: bool,
    top: Namespace,
    /// The names of each file brought in by `use`; `None` while it is still being read.
    used_files: FxHashMap<String, Option<Namespace>>,
    /// The fields of the records written so far, gathered only where an error may need them.
    fields: FxHashSet<&'static str>,
}

/// What the names meant at some moment.
pub struct Declarations {
    variables: Vec<Variable>,
    top: Namespace,
    used_files: FxHashMap<String, Option<Namespace>>,
}

impl Resolver {
    pub fn new(interactive: bool) -> Resolver {
        let mut tables = Tables { is_open_ended: interactive, ..Tables::default() };
        tables.new_variable("input", None, false);
        let mut top = Namespace::default();
        if interactive {
            top.own.insert("input".into(), Binding::fixed(INPUT));
            for name in LAST_VALUES {
                top.own.insert(name.into(), Binding::fixed(tables.new_variable(name, None, false)));
            }
        }
        let (used_files, fields) = (FxHashMap::default(), FxHashSet::default());
        let records_names = interactive;
        Resolver { tables, records_names, interactive, is_loading: false, top, used_files, fields }
    }

    pub fn declarations(&self) -> Declarations {
        let variables = self.tables.variables.clone();
        Declarations { variables, top: self.top.clone(), used_files: self.used_files.clone() }
    }

    /// What was made since keeps its number, unused.
    pub fn go_back_to(&mut self, earlier: Declarations) {
        let known = earlier.variables.len();
        self.tables.variables[known..].iter_mut().for_each(|variable| variable.function = None);
        self.tables.variables.splice(..known, earlier.variables);
        (self.top, self.used_files) = (earlier.top, earlier.used_files);
        self.is_loading = false;
    }

    /// A new top-level name, which hides any other from later entries only.
    pub fn declare_afresh(&mut self, name: &str) -> VarId {
        let var = self.tables.new_variable(name, None, false);
        self.top.own.insert(name.into(), Binding::fixed(var));
        var
    }

    /// Takes the variables of these names out of sight. The result brings them back.
    pub fn hide(&mut self, names: &[&str]) -> impl FnOnce(&mut Resolver) + use<> {
        let is_hidden = |name: &Rc<str>, binding: &mut Binding| {
            matches!(binding, Binding::Variable { .. }) && names.contains(&&**name)
        };
        let hidden: Vec<_> = self.top.own.extract_if(is_hidden).collect();
        |resolver| resolver.top.own.extend(hidden)
    }

    /// Has the next unit read as a script of its own, which reads each used file afresh.
    pub fn prepare_to_load(&mut self) {
        self.used_files.clear();
        self.is_loading = true;
    }

    pub fn own_global(&self, name: &str) -> Option<VarId> {
        self.top.own.get(name)?.var()
    }

    /// The top-level names declared so far that hold a value, in the order of their slots.
    pub fn globals(&self) -> Vec<(&str, VarId)> {
        let mut globals: Vec<_> = self.top.variables().collect();
        globals.sort_by_key(|&(_, var)| var);
        globals
    }

    pub fn script(&mut self, source: &Rc<Source>, script: &ast::Script, load: &mut Loader) -> Unit {
        let top = std::mem::take(&mut self.top);
        self.used_files.insert(source.name.clone(), None);
        let mut pass = Pass::new(self, top);
        pass.unit.steps = pass.file(script, load, true);
        pass.resolver.top = std::mem::take(&mut pass.file);
        pass.resolver.used_files.remove(&source.name);
        pass.resolver.is_loading = false;
        pass.finish()
    }

    /// An expression that sees only the library, as the unit's one step.
    pub fn lone_expression(&mut self, expr: &ast::Expr) -> Unit {
        let mut pass = Pass::new(self, Namespace::default());
        pass.unit.steps = vec![pass.value_step(Role::Result, expr)];
        pass.finish()
    }
}

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Kept,
    Dropped,
    /// It is a statement of a `solve` block.
    Constraint,
}

/// Where in the script the resolver stands.
#[derive(Clone, Copy)]
struct Context {
    function: FnId,
    in_loop: bool,
    /// `None` where `return` is not allowed; otherwise whether one has been met.
    returns: Option<bool>,
    visibility: names::Visibility,
    /// The innermost `solve` of this function: its form, and the first of its variables.
    solve: Option<(ast::SolveForm, VarId)>,
}

/// The work of resolving one unit.
struct Pass<'a> {
    resolver: &'a mut Resolver,
    unit: Unit,
    diagnostics: Vec<Diagnostic>,
    file: Namespace,
    scopes: Scopes,
    context: Context,
    /// Each unknown name is reported once.
    reported: Vec<String>,
    /// Each name after a dot that is no function, with the index of its error.
    unknown_methods: Vec<(Span, usize)>,
    /// Innermost last.
    sequences: Vec<comprehensions::OpenSequence>,
    /// The names after `is` that hide others, to be checked once all their uses are known.
    hiding: Vec<(Span, VarId)>,
    /// The names of the `for` statements so far.
    loop_names: Vec<VarId>,
    recorder: Option<Recorder>,
}

impl Pass<'_> {
    fn new(resolver: &mut Resolver, file: Namespace) -> Pass<'_> {
        let context = Context::of(FnId(0), names::Visibility::Earlier);
        let (unit, scopes) = (Unit::default(), Scopes::default());
        Pass {
            recorder: resolver.records_names.then(Recorder::default),
            resolver,
            unit,
            diagnostics: Vec::new(),
            file,
            scopes,
            context,
            reported: Vec::new(),
            unknown_methods: Vec::new(),
            sequences: Vec::new(),
            hiding: Vec::new(),
            loop_names: Vec::new(),
        }
    }

    fn tables(&mut self) -> &mut Tables {
        &mut self.resolver.tables
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports an error, and gives a node to stand in for what was wrong.
    fn fail(&mut self, diagnostic: Diagnostic) -> Kind {
        self.report(diagnostic);
        Kind::Const(crate::value::Value::None)
    }

    fn finish(mut self) -> Unit {
        self.explain_field_calls();
        for (name, var) in std::mem::take(&mut self.hiding) {
            self.refuse_if_unused(&name, var, |text| {
                format!("a new name here and `and name == {text}` after it")
            });
        }
        let (declarations, mentions) = self.recorder.map(Recorder::finish).unwrap_or_default();
        Unit { diagnostics: self.diagnostics, mentions, declarations, ..self.unit }
    }
}

impl Context {
    fn of(function: FnId, visibility: names::Visibility) -> Context {
        Context { function, in_loop: false, returns: None, visibility, solve: None }
    }
}
