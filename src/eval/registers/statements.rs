//! Statements on registers.

use super::conditions::{Relation, Test};
use super::terms::{Part, Term};
use super::{Allocator, Register, Sort, State};
use crate::ir::{Bounds, Kind, Node, Pattern, PatternKind, Place};
use crate::syntax::ast::BinaryOp;

/// Why the statements under way are being left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    None,
    Miss,
    Continue,
    Break,
    /// With `Register::Result`.
    Return,
    Pause,
}

/// Each statement fills a register, if only `Register::Sink`.
#[derive(Default)]
pub(super) struct Block(pub Vec<(Register, Term)>);

impl Block {
    #[inline(always)]
    pub fn run(&self, s: &mut State) {
        for (register, term) in &self.0 {
            s[*register] = term.get(s);
            if s.exit != Exit::None {
                return;
            }
        }
    }

    fn into_term(mut self) -> Term {
        match &self.0[..] {
            [] => 0.into(),
            [(Register::Sink, _)] => self.0.remove(0).1,
            _ => Term::node(move |s| {
                self.run(s);
                0
            }),
        }
    }
}

/// A miss on the way to it comes first.
fn leave(exit: Exit, result: Term) -> Term {
    Term::node(move |s| {
        s[Register::Result] = result.get(s);
        if s.exit == Exit::None {
            s.exit = exit;
        }
        0
    })
}

impl Allocator<'_, '_> {
    /// The value of a function's body, if it does not return before its end.
    pub(super) fn result(&mut self, node: &Node, block: &mut Block) -> Option<Term> {
        let sort = self.gives?;
        self.nested(|it| match &node.kind {
            Kind::Block(nodes) if let [before @ .., last] = &nodes[..] => {
                before.iter().try_for_each(|node| it.add(node, block))?;
                it.result(last, block)
            }
            Kind::Returnable(body) | Kind::Release { value: body, .. } => it.result(body, block),
            Kind::If { branches, otherwise } => {
                it.branches(branches, otherwise, &mut |it, body| {
                    let mut block = Block::default();
                    let result = it.result(body, &mut block)?;
                    if block.0.is_empty() {
                        return Some(result);
                    }
                    Some(Term::node(move |s| {
                        block.run(s);
                        if s.exit == Exit::None { result.get(s) } else { 0 }
                    }))
                })
            }
            // What ends without a value gives `none`.
            _ if node.is_loop() => it.add(node, block).map(|()| Term::checked(|_| None)),
            _ => it.term(node, sort),
        })
    }

    pub(super) fn block(&mut self, node: &Node) -> Option<Block> {
        let mut block = Block::default();
        self.add(node, &mut block).map(|()| block)
    }

    fn add(&mut self, node: &Node, block: &mut Block) -> Option<()> {
        self.nested(|it| {
            let term = match &node.kind {
                Kind::Const(_) => return Some(()),
                Kind::Block(nodes) => return nodes.iter().try_for_each(|node| it.add(node, block)),
                Kind::Release { value, .. } => return it.add(value, block),
                Kind::Let(pattern, value) => return it.declaration(pattern, value, block),
                Kind::Assign { place, op, value } => {
                    return it.assignment(place, *op, value).map(|set| block.0.push(set));
                }
                Kind::If { branches, otherwise } => {
                    it.branches(branches, otherwise, &mut Self::branch)?
                }
                Kind::While { condition, body } => {
                    let test = it.test(condition)?;
                    it.inner_loop(test, body, Register::Sink)?
                }
                Kind::For { pattern, items, body }
                    if let Kind::Range(Bounds { start, end: Some(end), inclusive, .. }) =
                        &items.kind =>
                {
                    // Declared first, so that a call for the end saves the start.
                    let (test, registers) = it.counting(pattern)?;
                    let ends = [it.int(start)?, it.past(end, *inclusive)?];
                    block.0.extend(registers.into_iter().zip(ends));
                    it.inner_loop(test, body, registers[0])?
                }
                Kind::Return(value) => leave(Exit::Return, it.term(value, it.gives?)?),
                Kind::Break => leave(Exit::Break, 0.into()),
                Kind::Continue => leave(Exit::Continue, 0.into()),
                _ => return None,
            };
            block.0.push((Register::Sink, term));
            Some(())
        })
    }

    /// A loop can leave a branch that is seldom taken to the general closures.
    fn branch(&mut self, body: &Node) -> Option<Term> {
        let (names, held, loops) = (self.names.len(), self.held.clone(), self.loops);
        self.block(body).map(Block::into_term).or_else(|| {
            self.names.truncate(names);
            (self.held, self.loops) = (Some(held?), loops);
            Some(Term::checked(|_| None))
        })
    }

    /// The test of a `for` over a range, and the registers for its int and its end.
    pub(super) fn counting(&mut self, pattern: &Pattern) -> Option<(Test, [Register; 2])> {
        let var = match pattern.kind {
            PatternKind::Ignore => None,
            PatternKind::Bind(var) if !self.builder.tables[var].mutable => Some(var),
            _ => return None,
        };
        let [next, end] = [self.declare(var, Sort::Int)?, self.declare(None, Sort::Int)?];
        Some((Test(Relation::Less(next.into(), end.into()), true), [next, end]))
    }

    fn inner_loop(&mut self, test: Test, body: &Node, counter: Register) -> Option<Term> {
        self.loops += 1;
        let body = self.block(body)?;
        self.loops -= 1;
        Some(test.repeating(body, counter, false))
    }

    fn declaration(&mut self, pattern: &Pattern, value: &Node, block: &mut Block) -> Option<()> {
        let (tables, sort) = (self.builder.tables, self.sort_of(value));
        let PatternKind::Bind(var) = pattern.kind else { return None };
        (!tables[var].is_global()).then_some(())?;
        // A `var` parameter takes over its argument's register.
        if tables.is_argument(value) && !tables[var].is_shared && self.held.is_none() {
            return self
                .names
                .iter_mut()
                .find(|it| it.var == value.variable())
                .map(|it| it.var = Some(var));
        }
        let value = self.term(value, sort)?;
        block.0.push((self.declare(Some(var), sort)?, value));
        Some(())
    }

    fn assignment(
        &mut self,
        place: &Place,
        op: Option<BinaryOp>,
        value: &Node,
    ) -> Option<(Register, Term)> {
        // In the REPL, a `var` may have become a `let` since a function that changes it was made.
        let tables = self.builder.tables;
        let may_be_fixed = tables.is_open_ended && !tables[self.builder.function].is_statement;
        (!may_be_fixed || !tables[place.var].is_global()).then_some(())?;
        let sort = if op.is_some() { Sort::Int } else { self.sort_of(value) };
        let value = self.term(value, sort)?;
        if !place.path.is_empty() {
            return Some((Register::Sink, self.write(place, op, (value, sort))?));
        }
        let register = self.register(place.var, sort)?;
        let at = register as usize - self.bank()[0] as usize;
        self.names[at].is_changed = true;
        Some((
            register,
            match op {
                Some(op) => Term::binary(op, register.into(), value),
                None => value,
            },
        ))
    }
}
