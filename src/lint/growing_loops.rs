//! Warns of Python's worklist idiom: growing a list so that the `for` over it goes on.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Kind, Node, Pattern, PatternKind, Tables, VarId};
use crate::library::Intrinsic;
use crate::runtime::stack::deeper;
use crate::syntax::ast::BinaryOp;
use crate::syntax::quote;

pub fn warnings(tables: &Tables, bodies: &[(FnId, Node)]) -> Vec<Diagnostic> {
    let mut loops = Loops {
        tables,
        is_top_level: false,
        depths: FxHashMap::default(),
        lists: FxHashSet::default(),
        warnings: Vec::new(),
    };
    for (function, body) in bodies {
        loops.is_top_level = tables[*function].is_step;
        loops.depths.clear();
        loops.visit(body, 0);
    }
    loops.warnings
}

struct Loops<'a> {
    tables: &'a Tables,
    is_top_level: bool,
    /// How many loops are around the declaration of each `var` of this body.
    depths: FxHashMap<VarId, usize>,
    /// The `var`s that plainly start as lists, since `+=` also grows a text.
    lists: FxHashSet<VarId>,
    warnings: Vec<Diagnostic>,
}

impl Loops<'_> {
    fn visit(&mut self, node: &Node, depth: usize) {
        match &node.kind {
            Kind::Let(Pattern { kind: PatternKind::Bind(var), .. }, value)
                if self.tables[*var].mutable && !self.tables.is_argument(value) =>
            {
                self.depths.insert(*var, depth);
                self.lists.extend(is_list(value).then_some(*var));
            }
            Kind::For { pattern, items, body } => {
                if let Kind::Read(list) = &items.kind
                    && list.path.is_empty()
                    && self.is_gone_over_once(list.var, depth)
                    && let Some(growth) = self.growth(body, list.var)
                    && !would_never_end(body, growth)
                    && !body.any(&mut |node| pops(node, list.var))
                {
                    self.warnings.push(warning(pattern, items, growth));
                }
            }
            _ => {}
        }
        let is_loop =
            matches!(node.kind, Kind::For { .. } | Kind::While { .. } | Kind::Comprehension(_));
        for child in node.children() {
            deeper(|| self.visit(child, depth + usize::from(is_loop)));
        }
    }

    /// An outer loop may come back for the new items, and so may the caller of a function that
    /// did not make the list.
    fn is_gone_over_once(&self, list: VarId, depth: usize) -> bool {
        match self.depths.get(&list) {
            Some(&declared) => declared == depth,
            None => self.is_top_level && self.tables[list].is_global() && depth == 0,
        }
    }

    /// The first place that grows the list with no `break` or `return` to follow.
    fn growth<'n>(&self, node: &'n Node, list: VarId) -> Option<&'n Node> {
        let is_on_list = node.place().is_some_and(|it| it.var == list && it.path.is_empty());
        let grows = match &node.kind {
            Kind::Change { .. } => node.intrinsic() == Some(Intrinsic::Push),
            Kind::Assign { op: Some(BinaryOp::Add), value, .. } => {
                is_list(value) || self.lists.contains(&list)
            }
            Kind::Block(statements) if statements.iter().any(leaves) => return None,
            _ => false,
        };
        if is_on_list && grows {
            return Some(node);
        }
        deeper(|| node.children().into_iter().find_map(|child| self.growth(child, list)))
    }
}

fn is_list(node: &Node) -> bool {
    matches!(node.kind, Kind::List(_) | Kind::Comprehension(_))
}

/// What is pushed and popped again was never meant to be visited.
fn pops(node: &Node, list: VarId) -> bool {
    node.intrinsic() == Some(Intrinsic::Pop) && node.place().is_some_and(|place| place.var == list)
}

fn leaves(node: &Node) -> bool {
    matches!(node.kind, Kind::Break | Kind::Return(_))
}

/// If every pass adds an item, nobody expects the loop to reach them all.
fn would_never_end(body: &Node, growth: &Node) -> bool {
    let adds_an_item = match &growth.kind {
        Kind::Assign { value, .. } => matches!(value.kind, Kind::List(_)),
        _ => true,
    };
    adds_an_item
        && body.children().into_iter().any(|statement| std::ptr::eq(statement, growth))
        && !body.any(&mut |node| leaves(node) || matches!(node.kind, Kind::Continue))
}

fn warning(pattern: &Pattern, items: &Node, growth: &Node) -> Diagnostic {
    let (item, list) = (quote(pattern.span.text()), quote(items.span.text()));
    Diagnostic::warning(format!("this loop never visits the items that it adds to `{list}`"))
        .label(&growth.span, "added here")
        .label(&items.span, "taken as it is when the loop starts")
        .hint(format!(
            "to visit them, write `while not {list}.is_empty() {{ let {item} = {list}.pop_front() … }}`; \
             to leave them out, go over `list({list})`"
        ))
}
