//! The ir as text, for snapshots and for whoever works on a pass.
//!
//! A node is its name and then its children, in the order they run: in brackets if they fit on the
//! line, and otherwise indented. A variable has its number, and `move` marks a last use.

use super::{Clause, FnId, Key, Kind, Node, Pattern, PatternKind, Place, Tables, VarId};
use crate::runtime::stack::deeper;

const WIDTH: usize = 90;

pub fn listing(tables: &Tables, bodies: &[(FnId, Node)]) -> String {
    let (lister, mut lines) = (Lister(tables), Vec::new());
    for (function, body) in bodies {
        let arguments = tables[*function].arguments.iter().map(|&var| lister.variable(var));
        lines.push(format!("{}({}):", lister.function(*function), commas(arguments)));
        lines.extend(indented(lister.lines(body)));
    }
    lines.join("\n")
}

fn commas(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}

struct Lister<'a>(&'a Tables);

impl Lister<'_> {
    fn lines(&self, node: &Node) -> Vec<String> {
        let head = self.head(node);
        let children: Vec<Vec<String>> =
            Lister::shown_children(node).map(|child| deeper(|| self.lines(child))).collect();
        if children.is_empty() {
            return vec![head];
        }
        let is_short = children.iter().all(|lines| lines.len() == 1)
            && children.iter().map(|lines| lines[0].len() + 2).sum::<usize>() + head.len() <= WIDTH;
        if is_short {
            return vec![format!("{head}({})", commas(children.into_iter().flatten()))];
        }
        [head].into_iter().chain(children.into_iter().flat_map(indented)).collect()
    }

    /// Indices are shown as part of their place.
    fn shown_children(node: &Node) -> impl Iterator<Item = &Node> {
        let read = node.place().filter(|_| matches!(node.kind, Kind::Read(_)));
        let steps = read.into_iter().chain(node.changed_places()).flat_map(|place| &place.path);
        node.children().into_iter().skip(steps.filter(|step| step.index().is_some()).count())
    }

    fn head(&self, node: &Node) -> String {
        let places = |places: &[Place]| commas(places.iter().map(|place| self.place(place)));
        match &node.kind {
            Kind::Const(value) => format!("{value:?}"),
            Kind::Read(place) if place.is_last_use => format!("move {}", self.place(place)),
            Kind::Read(place) => self.place(place),
            Kind::Record(names, _) => {
                format!("record<{}>", commas(names.iter().map(|name| name.as_str().into())))
            }
            Kind::Updated(_, fields) => {
                let steps = fields.iter().map(|field| self.step(&field.access.key));
                format!("updated<{}>", commas(steps))
            }
            Kind::Spliced(brackets, _) => format!("spliced<{brackets:?}>"),
            Kind::Comprehension(inner) => {
                let clauses = inner.clauses.iter().map(|clause| match clause {
                    Clause::For(pattern, _) => format!("for {}", self.pattern(pattern)),
                    Clause::Let(pattern, _) => format!("let {}", self.pattern(pattern)),
                    Clause::If(_) => "if".into(),
                });
                format!("loops<{:?}: {}>", inner.collect, commas(clauses))
            }
            Kind::Range(bounds) => if bounds.inclusive { "..=" } else { ".." }.into(),
            Kind::Slice(_, bounds) => {
                let name = if bounds.is_fleeting { "view" } else { "slice" };
                format!("{name}{}", if bounds.inclusive { "=" } else { "" })
            }
            Kind::Field(_, name) => format!(".{}", name.as_str()),
            Kind::Binary(op, ..) => op.symbol().into(),
            Kind::Compare(_, links) => commas(links.iter().map(|(op, _)| op.symbol().into())),
            Kind::Is(_, pattern) => format!("is<{}>", self.pattern(pattern)),
            Kind::Closure(function) | Kind::Sequence(function) => self.function(*function),
            Kind::CallFn { function, .. } => format!("call {}", self.function(*function)),
            Kind::CallLibrary { overloads, .. } => overloads[0].builtin.name.into(),
            Kind::Change { overloads, place, .. } => {
                format!("{}<{}>", overloads[0].builtin.name, self.place(place))
            }
            Kind::Match { arms, .. } => {
                format!("match<{}>", commas(arms.iter().map(|arm| self.pattern(&arm.pattern))))
            }
            Kind::For { pattern, .. } => format!("for<{}>", self.pattern(pattern)),
            Kind::ForInout(each) => format!("for inout<{}>", self.pattern(&each.pattern)),
            Kind::Let(pattern, _) => format!("let<{}>", self.pattern(pattern)),
            Kind::Default(var, _) => format!("default<{}>", self.variable(*var)),
            Kind::NewCache(var) => format!("cache<{}>", self.variable(*var)),
            Kind::Assign { place, op, .. } => {
                format!("assign{}<{}>", op.map_or("", |op| op.symbol()), self.place(place))
            }
            Kind::Lend(lend) => {
                let loan =
                    |(place, var): &_| format!("{} as {}", self.place(place), self.variable(*var));
                format!("lend<{}>", commas(lend.loans.iter().map(loan)))
            }
            Kind::Release { places: released, .. } => format!("then release<{}>", places(released)),
            Kind::Fused { given_up, .. } => format!("fused<{}>", places(given_up)),
            Kind::Solve(solve) => {
                let unknowns = solve.unknowns().map(|(var, _)| self.variable(var));
                format!("solve<{:?}: {}>", solve.form, commas(unknowns))
            }
            Kind::Objective { maximize, .. } => {
                if *maximize { "maximize" } else { "minimize" }.into()
            }
            Kind::Format(_) => "format".into(),
            Kind::Formatted(..) => "formatted".into(),
            Kind::Tuple(_) => "tuple".into(),
            Kind::List(_) => "list".into(),
            Kind::Set(_) => "set".into(),
            Kind::Dict(_) => "dict".into(),
            Kind::Index(..) => "index".into(),
            Kind::Negate(_) => "negate".into(),
            Kind::Not(_) => "not".into(),
            Kind::And(..) => "and".into(),
            Kind::Or(..) => "or".into(),
            Kind::Optional(_) => "optional".into(),
            Kind::OptionalChain(_) => "chain".into(),
            Kind::CallValue { .. } => "call".into(),
            Kind::Block(_) => "block".into(),
            Kind::If { .. } => "if".into(),
            Kind::While { .. } => "while".into(),
            Kind::Returnable(_) => "returnable".into(),
            Kind::Return(_) => "return".into(),
            Kind::Break => "break".into(),
            Kind::Continue => "continue".into(),
            Kind::StopItems => "stop".into(),
            Kind::Stored { .. } => "stored".into(),
            Kind::Require { .. } => "require".into(),
            Kind::Known(_) => "known".into(),
        }
    }

    fn function(&self, function: FnId) -> String {
        let facts = &self.0[function];
        let unnamed = match (facts.is_step, facts.is_sequence) {
            (true, _) => "step",
            (_, true) => "sequence",
            _ => "lambda",
        };
        format!("{}#{}", facts.name.as_deref().unwrap_or(unnamed), function.0)
    }

    fn variable(&self, var: VarId) -> String {
        let cell = if self.0[var].is_shared { "shared " } else { "" };
        format!("{cell}{}${}", self.0[var].name, var.0)
    }

    fn place(&self, place: &Place) -> String {
        let steps = place.path.iter().map(|step| self.step(&step.key));
        [self.variable(place.var)].into_iter().chain(steps).collect()
    }

    fn step(&self, key: &Key) -> String {
        match key {
            Key::Field(name) => format!(".{}", name.as_str()),
            Key::Index(index) => format!("[{}]", deeper(|| self.lines(index)).join(" ")),
        }
    }

    fn pattern(&self, pattern: &Pattern) -> String {
        let mut names = Vec::new();
        pattern.each_var(&mut |var| names.push(self.variable(var)));
        match pattern.kind {
            PatternKind::Bind(_) => names.concat(),
            PatternKind::Ignore => "_".into(),
            PatternKind::Literal(ref value) => format!("{value:?}"),
            _ => format!("({})", names.join(", ")),
        }
    }
}
