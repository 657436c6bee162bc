//! The syntax tree: a script as it was written, with every name still a word.

use crate::diagnostic::Span;
use crate::engine::number::Num;
use crate::syntax::format::Format;

#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Name(pub Span);

impl Name {
    pub fn text(&self) -> &str {
        self.0.text()
    }
}

/// A top-level statement.
#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    Stmt(Stmt),
    Part(Part),
    Param(Setting),
    Example(Example),
    Show { title: String, value: Expr },
    Use { path: String },
}

/// `part 1 = value`. The value of `part "name" { … }` is a block.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub name_span: Span,
    pub value: Expr,
}

/// `name = value`
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub name: Option<String>,
    /// `input` and the params.
    pub settings: Vec<Setting>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StmtKind {
    /// `let`, or `var` when mutable.
    Let {
        mutable: bool,
        pattern: Pattern,
        value: Expr,
    },
    /// The target is any expression; the resolver checks that it is a place.
    Assign {
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
    },
    Fn(FnDecl),
    For {
        pattern: Pattern,
        items: Expr,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    /// `minimize` or `maximize`, only inside `solve`.
    Objective {
        maximize: bool,
        value: Expr,
    },
    Expr(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct FnDecl {
    pub name: Name,
    pub memo: bool,
    pub params: Vec<Param>,
    pub body: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub mutable: bool,
    pub pattern: Pattern,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    pub fn is_spread(&self) -> bool {
        matches!(self.kind, ExprKind::Spread(_))
    }

    /// What follows the `..` of a spread, and any other expression as it is.
    pub fn without_spread(self) -> Expr {
        if let ExprKind::Spread(items) = self.kind { *items } else { self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    Number(Num),
    /// With escapes read and indentation removed.
    Text(String),
}

/// Parentheses leave no node: they only widen the span of what they hold.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Literal(Literal),
    Template(Vec<TemplatePiece>),
    Name(Name),
    Tuple(Vec<Expr>),
    /// The value of a short field, `(hp:)`, is a `Name` at the field's own span.
    Record(Vec<(Name, Expr)>),
    /// `(..base, hp: 3)`, with at least one field.
    Update {
        base: Box<Expr>,
        fields: Vec<(Name, Expr)>,
    },
    List(Vec<Expr>),
    /// Braces with no `key: value`. If all they hold is spread, only a run tells set from dict.
    Set(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    /// `{..d, "k": 1}`: a dict with at least one entry of each kind.
    Merge(Vec<Entry>),
    /// `..items`. Only as an item of a `Tuple`, `List` or `Set`, or as an argument with no name.
    Spread(Box<Expr>),
    Comprehension(Box<Comprehension>),
    /// `start..end`; a slice may leave out the start.
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        inclusive: bool,
    },
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary {
        op: BinaryOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// `first < a <= b`, with at least one link.
    Compare {
        first: Box<Expr>,
        links: Vec<(CompareOp, Expr)>,
    },
    /// `subject is pattern`
    Is {
        subject: Box<Expr>,
        pattern: Box<Pattern>,
    },
    Lambda {
        params: Vec<Param>,
        body: Box<Expr>,
    },
    Call {
        callee: Box<Expr>,
        args: Vec<Arg>,
    },
    Method {
        receiver: Box<Expr>,
        name: Name,
        args: Vec<Arg>,
    },
    /// The index of `g[x, y]` is a `Tuple`, whose ranges may leave out the start as a slice may.
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    Field {
        base: Box<Expr>,
        name: Name,
    },
    /// What stands before a `?.`: if it is `none`, so is the enclosing `OptionalChain`.
    Optional(Box<Expr>),
    /// A whole run of calls, indices and fields that holds a `?.`.
    OptionalChain(Box<Expr>),
    Block(Block),
    /// `if`, each `else if`, and the `else`.
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Option<Block>,
    },
    Match {
        subject: Box<Expr>,
        arms: Vec<Arm>,
    },
    Solve(Box<Solve>),
    Return(Option<Box<Expr>>),
    Break,
    Continue,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TemplatePiece {
    Text(String),
    Hole(Expr),
    /// `{n:08b}`
    Formatted(Expr, Format),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Pair(Expr, Expr),
    /// What follows the `..`.
    Spread(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arg {
    pub name: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collect {
    List,
    Set,
    /// The item is a two-item `Tuple` of the key and the value.
    Dict,
    /// No brackets: a call's first argument.
    Bare,
    /// Round brackets of its own.
    Sequence,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comprehension {
    pub collect: Collect,
    pub item: Expr,
    /// The first is a `for`.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    For { pattern: Pattern, items: Expr },
    If(Expr),
    Let { pattern: Pattern, value: Expr },
}

/// An arm that is a statement other than an expression has a one-statement block as its body.
#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolveForm {
    One,
    Any,
    All,
    Count,
    Forced,
    Steps,
}

impl SolveForm {
    /// The name of the argument that it may have.
    pub fn option(self) -> Option<&'static str> {
        match self {
            SolveForm::Any => Some("seed"),
            SolveForm::All | SolveForm::Count => Some("limit"),
            SolveForm::One | SolveForm::Forced | SolveForm::Steps => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Solve {
    pub form: SolveForm,
    /// Its `limit` or `seed`.
    pub option: Option<Expr>,
    pub groups: Vec<UnknownGroup>,
    pub body: Block,
    /// From `solve` to the last domain.
    pub head: Span,
}

/// `a, presses[n]: nat`
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownGroup {
    /// Each name, with its length if it is a list.
    pub unknowns: Vec<(Name, Option<Expr>)>,
    pub domain: Domain,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Nat,
    Int,
    Rat,
    Range(Expr),
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PatternKind {
    Ignore,
    Name(Name),
    /// `inout name`. Only in the pattern of a `for` statement, outside any `|`, or as the whole of
    /// a parameter that has no `var` and no default, in a `fn` that is not `memo`.
    Inout(Name),
    Literal(Literal),
    Either(Vec<Pattern>),
    /// `(a, b)` or `[a, b]`, with at most one `Rest`.
    Sequence(Vec<Pattern>),
    /// `..rest`; `..` and `.._` have no name. Only directly inside a `Sequence`.
    Rest(Option<Name>),
    Record(Vec<(Name, Pattern)>),
    Template(Vec<PatternPiece>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum PatternPiece {
    /// With escapes read and indentation removed.
    Text(String),
    /// `{_}` has no name.
    Hole { name: Option<Name>, kind: HoleKind },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoleKind {
    Any,
    Int,
    Word,
    Char,
    Ints,
    Point,
    Words,
    Hex,
    Bin,
    Digit,
    Number,
    Numbers,
    Text,
}

impl HoleKind {
    /// Each kind that has a name, and what it takes. One stands before those that start like it.
    pub const NAMED: [(&str, HoleKind, &str); 12] = [
        ("int", HoleKind::Int, "Digits, with an optional sign."),
        ("number", HoleKind::Number, "An int, or a number such as `1.5` or `2e-3`."),
        ("digit", HoleKind::Digit, "One digit."),
        ("hex", HoleKind::Hex, "Hex digits, as an int."),
        ("bin", HoleKind::Bin, "Binary digits, as an int."),
        ("ints", HoleKind::Ints, "A list of ints, separated by commas or spaces."),
        ("numbers", HoleKind::Numbers, "A list of numbers, separated by commas or spaces."),
        ("point", HoleKind::Point, "A tuple of ints, separated by commas."),
        ("char", HoleKind::Char, "One character."),
        ("word", HoleKind::Word, "Letters, digits and `_`."),
        ("words", HoleKind::Words, "A list of words, separated by commas or spaces."),
        ("text", HoleKind::Text, "Any text, across lines."),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Coalesce,
    BitOr,
    BitXor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            BinaryOp::Coalesce => "??",
            BinaryOp::BitOr => "|",
            BinaryOp::BitXor => "^",
            BinaryOp::BitAnd => "&",
            BinaryOp::ShiftLeft => "<<",
            BinaryOp::ShiftRight => ">>",
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::FloorDivide => "//",
            BinaryOp::Modulo => "%",
            BinaryOp::Power => "**",
        }
    }
}

impl CompareOp {
    pub fn symbol(self) -> &'static str {
        match self {
            CompareOp::Equal => "==",
            CompareOp::NotEqual => "!=",
            CompareOp::Less => "<",
            CompareOp::LessOrEqual => "<=",
            CompareOp::Greater => ">",
            CompareOp::GreaterOrEqual => ">=",
            CompareOp::In => "in",
            CompareOp::NotIn => "not in",
        }
    }
}
