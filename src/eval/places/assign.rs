//! Declaring variables, and changing them or the places inside them.

use super::path::{change_inside, eval_keys, store_inside};
use super::reads::Route;
use crate::diagnostic::Span;
use crate::eval::expr::operators::{General, general};
use crate::eval::frames::fill;
use crate::eval::operand::Child;
use crate::eval::typed::typed_store;
use crate::eval::{Builder, Eval, Frame, Machine, Site, Stmt, closure};
use crate::ir::{Node, Pattern, PatternKind, Place, VarId};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

/// `place = value`, or `place += value` and its like.
pub struct Assignment {
    pub route: Route,
    operator: Option<General>,
    pub site: Box<Site>,
}

impl Assignment {
    /// The old value is moved into the operator, so that it can be changed in place.
    #[inline(never)]
    pub fn finish(&self, m: &mut Machine, f: &mut Frame, keys: &[Value], value: Value) -> Eval<()> {
        let Route { root, hops } = &self.route;
        let outcome = root.change(m, f, |base| {
            let Some(operator) = self.operator else {
                return store_inside(base, hops, keys, value);
            };
            change_inside(base, hops, keys, |target| {
                let old = std::mem::replace(target, Value::None);
                operator(old, value)
                    .map(|new| fill(target, new))
                    .map_err(|fault| (fault, &*self.site))
            })
        })?;
        outcome.map_err(|(fault, site)| m.fail_at(fault, site))
    }
}

impl Builder<'_> {
    pub fn let_statement(&mut self, pattern: &Pattern, value: &Node) -> Stmt {
        let (matcher, operand) = (self.matcher(pattern), self.operand(value));
        let general = closure(move |m, f| {
            let value = operand.eval(m, f)?;
            matcher.bind(m, f, value)
        });
        let PatternKind::Bind(var) = pattern.kind else { return general };
        typed_store(self, (self.slot(var), None, value), general)
    }

    pub fn default(&mut self, parameter: VarId, value: &Node) -> Stmt {
        let (slot, value) = (self.frame_index(parameter), self.operand(value));
        closure(move |m, f| {
            if f[slot].is_unset() {
                f[slot] = value.eval(m, f)?;
            }
            Ok(())
        })
    }

    pub fn assignment(
        &mut self,
        place: &Place,
        op: Option<BinaryOp>,
        value: &Node,
        span: &Span,
    ) -> Assignment {
        let site = Site::new(span, [place.span(), &value.span]);
        Assignment { route: self.route(place), operator: op.map(general), site }
    }

    pub fn assign(
        &mut self,
        place: &Place,
        op: Option<BinaryOp>,
        value: &Node,
        span: &Span,
    ) -> Stmt {
        let (assignment, value) = (self.assignment(place, op, value, span), self.operand(value));
        closure(move |m, f| {
            let (keys, value) = (eval_keys(&assignment.route.hops, m, f)?, value.eval(m, f)?);
            assignment.finish(m, f, &keys, value)
        })
    }
}
