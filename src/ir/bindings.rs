//! The variables that each node declares.

use std::borrow::Cow;
use std::ops::Range;

use super::{Arm, Clause, Kind, Node, Pattern, VarId, access, branch, call, jump, operation};

pub struct Binding<'a> {
    pub pattern: Cow<'a, Pattern>,
    /// What the pattern is fitted to or, in a loop, to whose items.
    pub value: Option<&'a Node>,
    pub is_loop: bool,
    pub scope: Scope,
}

/// The bytes of the source in which a name has a meaning.
pub enum Scope {
    /// To the end of the block, branch or loop around it.
    From(usize),
    /// A comprehension's item stands apart from its clauses.
    Within([Range<usize>; 2]),
}

impl Node {
    /// Those of this node itself.
    pub fn bindings(&self) -> Vec<Binding<'_>> {
        let end = |node: &Node| node.span.range().end;
        let within = |range| Scope::Within([range, 0..0]);
        let named = |pattern, value, is_loop, scope| Binding {
            pattern: Cow::Borrowed(pattern),
            value,
            is_loop,
            scope,
        };
        let nameless = |var| Binding {
            pattern: Cow::Owned(Pattern::bind(var, &self.span)),
            value: None,
            is_loop: false,
            scope: within(0..0),
        };
        match &self.kind {
            Kind::Let(pattern, value) => {
                vec![named(pattern, Some(&**value), false, Scope::From(end(value)))]
            }
            Kind::Is(value, pattern) => {
                vec![named(pattern, Some(value), false, Scope::From(end(self)))]
            }
            Kind::For { pattern, items, body } => {
                vec![named(pattern, Some(items), true, within(body.span.range()))]
            }
            Kind::ForInout(each) => {
                vec![named(&each.pattern, None, true, within(each.body.span.range()))]
            }
            Kind::Match { subject, arms } => {
                let scope = |arm: &Arm| within(arm.pattern.span.range().end..end(&arm.body));
                arms.iter()
                    .map(|arm| named(&arm.pattern, Some(subject), false, scope(arm)))
                    .collect()
            }
            Kind::Comprehension(inner) => {
                let bindings = inner.clauses.iter().filter_map(|clause| {
                    let later = end(clause.node())..end(inner.clauses.last()?.node());
                    let scope = Scope::Within([later, inner.item.span.range()]);
                    let is_loop = matches!(clause, Clause::For(..));
                    Some(named(clause.pattern()?, Some(clause.node()), is_loop, scope))
                });
                bindings.collect()
            }
            Kind::Lend(lend) => lend.loans.iter().map(|(_, var)| nameless(*var)).collect(),
            Kind::Solve(solve) => solve.unknowns().map(|(var, _)| nameless(var)).collect(),
            Kind::NewCache(var) => vec![nameless(*var)],
            Kind::While { .. } | operation!() | access!() | call!() | branch!() | jump!() => {
                Vec::new()
            }
        }
    }

    pub fn each_declared(&self, visit: &mut impl FnMut(VarId)) {
        self.bindings().iter().for_each(|binding| binding.pattern.each_var(visit));
    }
}
