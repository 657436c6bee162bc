//! The resolved tree: what a script means, with every name settled.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::library::Overload;
use crate::syntax::ast::{BinaryOp, CompareOp, PatternPiece, SolveForm};
use crate::syntax::format::Format;
use crate::value::{FieldName, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(pub usize);

/// The global that holds the puzzle's input.
pub const INPUT: VarId = VarId(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FnId(pub usize);

pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

/// A statement is a node whose value is `none`.
#[derive(Clone)]
pub enum Kind {
    Const(Value),
    Read(Place),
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
    /// `(..r, hp: 3)`
    Updated(Box<Node>, Vec<NewField>),
    /// A literal with a spread in it.
    Spliced(Brackets, Vec<Piece>),
    Comprehension(Box<Comprehension>),
    /// The function's body is the comprehension.
    Sequence(FnId),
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
    Is(Box<Node>, Pattern),
    Optional(Box<Node>),
    OptionalChain(Box<Node>),

    Closure(FnId),
    CallValue {
        callee: Box<Node>,
        args: Vec<Node>,
        passing: Passing,
    },
    /// `slots` says which parameter each argument is for.
    CallFn {
        function: FnId,
        args: Vec<Node>,
        slots: Vec<usize>,
    },
    CallLibrary {
        overloads: Vec<Overload>,
        args: Vec<Node>,
    },
    /// A library call that changes its first argument. `args` are the others.
    Change {
        overloads: Vec<Overload>,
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
    ForInout(Box<ForInout>),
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
    Lend(Box<Lend>),

    /// `value`, after which the places let go of what they hold. It never fails.
    Release {
        places: Vec<Place>,
        value: Box<Node>,
        /// Whether that is only of use if `value` is a collection.
        needs_value: bool,
    },
    /// `fast` gives what `plain` gives, unless it declines or fails. Neither has any effect.
    Fused {
        fast: Box<Node>,
        plain: Box<Node>,
        /// Places whose items `plain` may change in place. `fast` must leave them whole.
        given_up: Vec<Place>,
        /// Whether `fast` skips items on which `plain` could fail. Both modes then start with it.
        stops_early: bool,
    },
    /// Ends the comprehension that has it in the condition of a clause.
    StopItems,
    /// The items of a fused loop, which declines if they are a sequence.
    Stored {
        items: Box<Node>,
        /// Whether a grid gives its cells, without their points.
        as_cells: bool,
    },

    Solve(Box<Solve>),
    /// A constraint of the innermost `solve`.
    Require {
        /// Reads of the names of the block's loops around it, for `--explain`.
        loop_names: Vec<Node>,
        constraint: Box<Node>,
    },
    Objective {
        maximize: bool,
        value: Box<Node>,
    },
    /// A value that leaves a `solve` block, and so must hold no unknown.
    Known(Box<Node>),
}

/// A variable, or something inside one. The variable is read after the indices are evaluated.
#[derive(Clone)]
pub struct Place {
    pub var: VarId,
    pub var_span: Span,
    pub path: Vec<Access>,
    /// Whether nothing reads this value of the whole variable again, so that it may be moved out.
    pub is_last_use: bool,
    /// Whether a dict's missing key at the last step reads as `none`.
    pub may_lack_key: bool,
}

/// One step into a value.
#[derive(Clone)]
pub struct Access {
    pub key: Key,
    /// The place up to and including this step.
    pub span: Span,
    /// `Bounds::runs_through_last` of each range written in the index.
    pub through_last: [bool; 2],
}

#[derive(Clone)]
pub enum Key {
    Index(Node),
    Field(FieldName),
}

#[derive(Clone)]
pub struct Bounds {
    pub start: Box<Node>,
    pub end: Option<Box<Node>>,
    pub inclusive: bool,
    /// Whether it ends in `..=-k`, where -1 is a slice's last item. `xs[0..=i - 1]` does not, and
    /// so is empty when `i` is 0.
    pub runs_through_last: bool,
    /// Whether it is of a slice that is let go of before its list is changed.
    pub is_fleeting: bool,
}

#[derive(Clone)]
pub struct NewField {
    pub access: Access,
    pub value: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    Round,
    Square,
    Curly,
}

#[derive(Clone)]
pub enum Piece {
    Item(Node),
    Entry(Node, Node),
    Spread(Node),
}

/// How a call of a value hands over its arguments.
#[derive(Clone, Default)]
pub struct Passing {
    /// Those of the last arguments.
    pub names: Vec<Span>,
    /// Whether the first argument is the list of all that have no name.
    pub is_spread: bool,
    /// The parameters that are taken to be `inout`.
    pub lent: Vec<usize>,
}

/// Moves what is in each place into a variable while `body` runs, and then back. Meanwhile the
/// places' own variables have no value.
#[derive(Clone)]
pub struct Lend {
    pub loans: Vec<(Place, VarId)>,
    pub body: Node,
}

/// `for inout u in units`, inside the `Lend` of `units`.
#[derive(Clone)]
pub struct ForInout {
    pub collection: VarId,
    pub collection_span: Span,
    pub pattern: Pattern,
    /// Each `inout` name, with the way from the item to what it stands for.
    pub changed: Vec<(VarId, Vec<Access>)>,
    pub body: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collect {
    List,
    Set,
    /// The item is a pair.
    Dict,
    /// Fed to a library function, after its other arguments are evaluated.
    Stream,
    /// Only run for what its items do.
    Discarded,
    /// The body of a sequence's function, which gives its items as they are asked for.
    Lazy,
    /// A list that need not be built: it is fed likewise, but always runs to its end.
    WholeStream,
}

#[derive(Clone)]
pub struct Comprehension {
    pub collect: Collect,
    pub clauses: Vec<Clause>,
    pub item: Node,
}

#[derive(Clone)]
pub enum Clause {
    For(Pattern, Node),
    If(Node),
    Let(Pattern, Node),
}

#[derive(Clone)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Node>,
    pub body: Node,
}

#[derive(Clone)]
pub struct Solve {
    pub form: SolveForm,
    /// Its `limit` or `seed`.
    pub option: Option<Node>,
    pub groups: Vec<UnknownGroup>,
    pub body: Node,
    /// The block's own variables, which are emptied when it ends.
    pub locals: Vec<VarId>,
    pub head: Span,
}

#[derive(Clone)]
pub struct UnknownGroup {
    /// Each with what gives its shape, if it is a list, grid or dict.
    pub unknowns: Vec<(VarId, FieldName, Option<Node>)>,
    pub domain: Domain,
}

#[derive(Clone)]
pub enum Domain {
    Nat,
    Int,
    Rat,
    Bool,
    Items(Node),
}

#[derive(Clone)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone)]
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
