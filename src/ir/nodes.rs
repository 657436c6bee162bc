//! Making nodes, and asking what one is.

use super::{
    Access, Bounds, Clause, Collect, Comprehension, FnId, Key, Kind, Node, Passing, Pattern,
    PatternKind, Place, Solve, VarId, access, binder, branch, call, jump, looping, operation,
};
use crate::diagnostic::Span;
use crate::library::Intrinsic;
use crate::runtime::stack::deeper;
use crate::value::{FieldName, Value};

impl Kind {
    pub fn at(self, span: &Span) -> Node {
        Node { kind: self, span: span.clone() }
    }

    pub fn read(var: VarId, span: &Span) -> Kind {
        Kind::Read(Place::whole(var, span))
    }

    /// The one read of a variable, which takes its value even in the plain mode.
    pub fn moved(var: VarId, span: &Span) -> Kind {
        Kind::Read(Place { is_last_use: true, ..Place::whole(var, span) })
    }
}

impl Access {
    pub fn at_index(index: Node, span: &Span) -> Access {
        let through_last = index.through_last();
        Access { key: Key::Index(index), span: span.clone(), through_last }
    }

    pub fn at_field(name: FieldName, span: &Span) -> Access {
        Access { key: Key::Field(name), span: span.clone(), through_last: [false; 2] }
    }

    pub fn index(&self) -> Option<&Node> {
        if let Key::Index(index) = &self.key { Some(index) } else { None }
    }

    pub fn index_mut(&mut self) -> Option<&mut Node> {
        if let Key::Index(index) = &mut self.key { Some(index) } else { None }
    }

    /// Whether it is a field or a constant index.
    pub fn is_fixed(&self) -> bool {
        self.index().is_none_or(|index| index.constant().is_some())
    }
}

impl Passing {
    /// Whether no argument is named, spread or lent.
    pub fn is_in_order(&self) -> bool {
        self.names.is_empty() && !self.is_spread && self.lent.is_empty()
    }
}

impl Clause {
    pub fn node(&self) -> &Node {
        let (Clause::For(_, node) | Clause::If(node) | Clause::Let(_, node)) = self;
        node
    }

    pub fn node_mut(&mut self) -> &mut Node {
        let (Clause::For(_, node) | Clause::If(node) | Clause::Let(_, node)) = self;
        node
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        if let Clause::For(pattern, _) | Clause::Let(pattern, _) = self {
            Some(pattern)
        } else {
            None
        }
    }
}

impl Solve {
    pub fn unknowns(&self) -> impl Iterator<Item = (VarId, FieldName)> {
        self.groups.iter().flat_map(|group| &group.unknowns).map(|(var, name, _)| (*var, *name))
    }
}

impl Comprehension {
    /// Whether an endless range is written in any of its loops.
    pub fn is_endless(&self) -> bool {
        let is_endless = |items: &Node| matches!(items.kind, Kind::Range(Bounds { end: None, .. }));
        self.clauses.iter().any(|it| matches!(it, Clause::For(_, items) if is_endless(items)))
    }

    /// Whether it has a `Kind::StopItems`.
    pub fn stops_itself(&self) -> bool {
        self.clauses.iter().any(|clause| {
            matches!(&clause.node().kind, Kind::Or(_, last) if matches!(last.kind, Kind::StopItems))
        })
    }
}

impl Clone for Node {
    fn clone(&self) -> Node {
        deeper(|| self.kind.clone()).at(&self.span)
    }
}

impl Place {
    /// Where all of it is written.
    pub fn span(&self) -> &Span {
        self.path.last().map_or(&self.var_span, |step| &step.span)
    }

    pub fn whole(var: VarId, span: &Span) -> Place {
        Place {
            var,
            var_span: span.clone(),
            path: Vec::new(),
            is_last_use: false,
            may_lack_key: false,
        }
    }
}

impl Node {
    pub fn none(span: &Span) -> Node {
        Kind::Const(Value::None).at(span)
    }

    /// The statement that declares a variable with this value.
    pub fn named(self, var: VarId) -> Node {
        let span = self.span.clone();
        Kind::Let(Pattern::bind(var, &span), Box::new(self)).at(&span)
    }

    /// Moves the node out, leaving `none`.
    pub fn take(&mut self) -> Node {
        std::mem::replace(&mut self.kind, Kind::Const(Value::None)).at(&self.span)
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Kind::Const(value) = &self.kind { Some(value) } else { None }
    }

    /// Makes it the last of a block, after these statements.
    pub fn precede_with(&mut self, mut statements: Vec<Node>) {
        if !statements.is_empty() {
            statements.push(self.take());
            self.kind = Kind::Block(statements);
        }
    }

    /// The one node in it that does anything, if it is a block of no more.
    pub fn unwrapped(&self) -> &Node {
        match &self.kind {
            Kind::Block(nodes)
                if let [before @ .., last] = &nodes[..]
                    && before.iter().all(|it| it.constant().is_some()) =>
            {
                last.unwrapped()
            }
            _ => self,
        }
    }

    /// The variable, if it reads a whole one.
    pub fn variable(&self) -> Option<VarId> {
        match &self.kind {
            Kind::Read(place) if place.path.is_empty() => Some(place.var),
            _ => None,
        }
    }

    /// Whether it is a constant or a whole variable.
    pub fn is_leaf(&self) -> bool {
        self.constant().is_some() || self.variable().is_some()
    }

    /// The script's function that it calls by name, or makes a value of.
    pub fn function(&self) -> Option<FnId> {
        match self.kind {
            Kind::Closure(function) | Kind::Sequence(function) | Kind::CallFn { function, .. } => {
                Some(function)
            }
            Kind::CallValue { .. }
            | Kind::CallLibrary { .. }
            | Kind::Lend(_)
            | operation!()
            | access!()
            | branch!()
            | looping!()
            | jump!()
            | binder!() => None,
        }
    }

    /// Whether it is a function as a value: a lambda, or the name of a `fn` or of the library's.
    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Closure(_) | Kind::Const(Value::Function(_)))
    }

    /// The tag of the library function that it calls.
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        match &self.kind {
            Kind::CallLibrary { overloads, .. } | Kind::Change { overloads, .. } => {
                overloads.iter().find_map(|overload| overload.builtin.intrinsic)
            }
            _ => None,
        }
    }

    /// `Access::through_last`, for this as an index.
    pub fn through_last(&self) -> [bool; 2] {
        let does =
            |node: &Node| matches!(&node.kind, Kind::Range(bounds) if bounds.runs_through_last);
        match &self.kind {
            Kind::Tuple(ranges) if let [xs, ys] = &ranges[..] => [does(xs), does(ys)],
            _ => [does(self), false],
        }
    }

    /// Whether it is a loop statement, whose last child is its body.
    pub fn has_loop_body(&self) -> bool {
        matches!(self.kind, looping!())
    }

    pub fn is_loop(&self) -> bool {
        self.has_loop_body() || matches!(self.kind, Kind::Comprehension(_))
    }

    pub fn is_stream(&self) -> bool {
        matches!(&self.kind, Kind::Comprehension(inner)
            if matches!(inner.collect, Collect::Stream | Collect::WholeStream))
    }

    /// Whether it is a library call whose items need not all be made first.
    pub fn produces_items(&self) -> bool {
        matches!(&self.kind, Kind::CallLibrary { overloads, args }
            if overloads.iter().all(|overload| overload.builtin.produces && overload.is_in_order)
                && !args.iter().any(Node::is_stream))
    }

    /// The same, where those are the items of a list.
    pub fn produces_list(&self) -> bool {
        matches!(&self.kind, Kind::CallLibrary { overloads, .. }
            if self.produces_items() && overloads.iter().all(|it| it.builtin.may_give_list()))
    }

    /// The variable that this node itself reads or changes.
    pub fn place(&self) -> Option<&Place> {
        match &self.kind {
            Kind::Read(place) | Kind::Change { place, .. } | Kind::Assign { place, .. } => {
                Some(place)
            }
            operation!()
            | call!()
            | branch!()
            | looping!()
            | jump!()
            | binder!()
            | Kind::Lend(_) => None,
        }
    }

    /// The places that this node itself changes.
    pub fn changed_places(&self) -> impl Iterator<Item = &Place> {
        let loans = match &self.kind {
            Kind::Lend(lend) => &lend.loans[..],
            operation!() | access!() | call!() | branch!() | looping!() | jump!() | binder!() => {
                &[]
            }
        };
        let own = self.place().filter(|_| !matches!(self.kind, Kind::Read(_)));
        own.into_iter().chain(loans.iter().map(|(place, _)| place))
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
