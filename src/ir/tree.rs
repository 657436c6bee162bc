//! The resolved tree: what a script means, with every name settled.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::library::{Builtin, OneByOne};
use crate::syntax::ast::{BinaryOp, CompareOp, PatternPiece, SolveForm};
use crate::value::{FieldName, Format, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FnId(pub usize);

pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

/// A statement is a node whose value is `none`.
pub enum Kind {
    Const(Value),
    Read(Place),
    /// Moves out what is in a place that is about to be assigned.
    Take(Place),
    /// A template that builds a text.
    Format(Vec<Node>),
    /// The text for a hole such as `{n:08b}`.
    Formatted(Box<Node>, Format),
    Tuple(Vec<Node>),
    List(Vec<Node>),
    Set(Vec<Node>),
    /// Keys and values in turn.
    Dict(Vec<Node>),
    Record(Rc<[FieldName]>, Vec<Node>),
    Comprehension(Box<Comprehension>),
    Range(Bounds),
    Slice(Box<Node>, Bounds),
    Index(Box<Node>, Box<Node>),
    Field(Box<Node>, FieldName),
    Negate(Box<Node>),
    Not(Box<Node>),
    Binary(BinaryOp, Box<Node>, Box<Node>),
    And(Box<Node>, Box<Node>),
    Or(Box<Node>, Box<Node>),
    Compare(Box<Node>, Vec<(CompareOp, Node)>),
    Optional(Box<Node>),
    OptionalChain(Box<Node>),

    Closure(FnId),
    /// `names` are those of the last arguments.
    CallValue {
        callee: Box<Node>,
        args: Vec<Node>,
        names: Vec<Span>,
    },
    /// `slots` says which parameter each argument is for.
    CallFn {
        function: FnId,
        args: Vec<Node>,
        slots: Vec<usize>,
    },
    CallLibrary {
        forms: Vec<Form>,
        args: Vec<Node>,
    },
    /// A library call that changes its first argument. `args` are the others.
    Change {
        forms: Vec<Form>,
        place: Place,
        args: Vec<Node>,
    },

    Block(Vec<Node>),
    If {
        branches: Vec<(Node, Node)>,
        otherwise: Box<Node>,
    },
    Match {
        subject: Box<Node>,
        arms: Vec<Arm>,
    },
    For {
        pattern: Pattern,
        items: Box<Node>,
        body: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    /// Where a `Return` inside it ends.
    Returnable(Box<Node>),
    Return(Box<Node>),
    Break,
    Continue,

    Let(Pattern, Box<Node>),
    /// Gives a parameter that was left out its value.
    Default(VarId, Box<Node>),
    /// Makes the cache of a local `memo fn`.
    NewCache(VarId),
    Assign {
        place: Place,
        op: Option<BinaryOp>,
        value: Box<Node>,
    },

    Solve(Box<Solve>),
    /// A constraint of the innermost `solve`.
    Require(Box<Node>),
    Objective {
        maximize: bool,
        value: Box<Node>,
    },
    /// A value that leaves a `solve` block, and so must hold no unknown.
    Known(Box<Node>),
}

/// A variable, or something inside one. The variable is read after the indices are evaluated.
pub struct Place {
    pub var: VarId,
    pub var_span: Span,
    /// Each with the span of the place up to and including it.
    pub steps: Vec<(Step, Span)>,
    /// Whether nothing reads this value of the variable again, so that it may be moved out.
    pub is_last_use: bool,
    /// The same of the field that is its first step.
    pub is_last_use_of_field: bool,
    /// Whether a dict's missing key at the last step reads as `none`.
    pub may_lack_key: bool,
}

pub enum Step {
    Index(Node),
    Field(FieldName),
}

pub struct Bounds {
    pub start: Box<Node>,
    pub end: Option<Box<Node>>,
    pub inclusive: bool,
}

/// A form of a library function that fits a call.
#[derive(Clone)]
pub struct Form {
    pub builtin: &'static Builtin,
    /// The slot of each argument.
    pub slots: Vec<usize>,
    pub width: usize,
    /// Whether each argument's slot is its place in the call.
    pub is_in_order: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Collect {
    List,
    Set,
    /// The item is a pair.
    Dict,
    /// Fed to a library function, after its other arguments are evaluated.
    Stream,
    /// A list that need not be built: it is fed likewise, but always runs to its end.
    WholeStream,
}

pub struct Comprehension {
    pub collect: Collect,
    pub clauses: Vec<Clause>,
    pub item: Node,
}

pub enum Clause {
    For(Pattern, Node),
    If(Node),
    Let(Pattern, Node),
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Node>,
    pub body: Node,
}

pub struct Solve {
    pub form: SolveForm,
    pub groups: Vec<UnknownGroup>,
    pub body: Node,
    /// The block's own variables, which are emptied when it ends.
    pub locals: Vec<VarId>,
    pub head: Span,
}

pub struct UnknownGroup {
    /// Each with its length if it is a list.
    pub unknowns: Vec<(VarId, FieldName, Option<Node>)>,
    pub domain: Domain,
}

pub enum Domain {
    Nat,
    Int,
    Rat,
    Range(Node),
}

pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

pub enum PatternKind {
    Ignore,
    Bind(VarId),
    Literal(Value),
    Either(Vec<Pattern>),
    /// `rest` is the index of the item that takes all the others leave, as a list.
    Sequence {
        items: Vec<Pattern>,
        rest: Option<usize>,
    },
    Record(Vec<(FieldName, Pattern)>),
    /// With the variable of each hole.
    Template(Vec<PatternPiece>, Vec<Option<VarId>>),
}

impl Kind {
    pub fn at(self, span: &Span) -> Node {
        Node { kind: self, span: span.clone() }
    }

    pub fn read(var: VarId, span: &Span) -> Kind {
        Kind::Read(Place::whole(var, span))
    }
}

impl Place {
    pub fn whole(var: VarId, span: &Span) -> Place {
        Place {
            var,
            var_span: span.clone(),
            steps: Vec::new(),
            is_last_use: false,
            is_last_use_of_field: false,
            may_lack_key: false,
        }
    }
}

impl Node {
    pub fn none(span: &Span) -> Node {
        Kind::Const(Value::None).at(span)
    }

    /// Moves the node out, leaving `none`.
    pub fn take(&mut self) -> Node {
        std::mem::replace(&mut self.kind, Kind::Const(Value::None)).at(&self.span)
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Kind::Const(value) = &self.kind { Some(value) } else { None }
    }

    /// Whether it is a constant or a whole variable.
    pub fn is_leaf(&self) -> bool {
        self.constant().is_some()
            || matches!(&self.kind, Kind::Read(place) if place.steps.is_empty())
    }

    pub fn is_stream(&self) -> bool {
        matches!(&self.kind, Kind::Comprehension(inner)
            if matches!(inner.collect, Collect::Stream | Collect::WholeStream))
    }

    /// What gives the items of this library call, if they need not all be made first.
    pub fn one_by_one(&self) -> Option<OneByOne> {
        let Kind::CallLibrary { forms, args } = &self.kind else { return None };
        let [form] = &forms[..] else { return None };
        let is_plain = form.is_in_order && form.width == args.len();
        form.builtin.one_by_one.filter(|_| is_plain && !args.iter().any(Node::is_stream))
    }

    /// The variable that this node itself reads or changes.
    pub fn place(&self) -> Option<&Place> {
        match &self.kind {
            Kind::Read(place)
            | Kind::Take(place)
            | Kind::Change { place, .. }
            | Kind::Assign { place, .. } => Some(place),
            _ => None,
        }
    }
}

impl Pattern {
    pub fn bind(var: VarId, span: &Span) -> Pattern {
        Pattern { kind: PatternKind::Bind(var), span: span.clone() }
    }

    /// Whether it is a template, or a choice of them.
    pub fn is_template(&self) -> bool {
        match &self.kind {
            PatternKind::Either(options) => options.iter().all(Pattern::is_template),
            other => matches!(other, PatternKind::Template(..)),
        }
    }

    pub fn each_var(&self, visit: &mut impl FnMut(VarId)) {
        match &self.kind {
            PatternKind::Ignore | PatternKind::Literal(_) => {}
            PatternKind::Bind(var) => visit(*var),
            PatternKind::Either(items) | PatternKind::Sequence { items, .. } => {
                items.iter().for_each(|item| item.each_var(visit));
            }
            PatternKind::Record(fields) => {
                fields.iter().for_each(|(_, field)| field.each_var(visit));
            }
            PatternKind::Template(_, holes) => holes.iter().flatten().for_each(|&var| visit(var)),
        }
    }
}
