//! Reading indices, slices and fields. What lies inside a variable is read where it is.

use super::path::{Hop, eval_keys, follow};
use crate::diagnostic::Span;
use crate::eval::operand::{Child, Shape};
use crate::eval::variables::Variable;
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::ir::{Bounds, Node, Place};
use crate::value::unknown::{self, End};
use crate::value::{FieldName, Value, access};

/// A variable, with the way to a place inside it.
pub struct Route {
    pub root: Variable,
    pub hops: Vec<Hop>,
}

impl Route {
    #[inline(never)]
    pub fn read(&self, m: &mut Machine, f: &mut Frame, keys: &[Value]) -> Eval<Value> {
        let found = self.root.look(m, f, |base| follow(base, &self.hops, keys))?;
        found.map_err(|(fault, site)| m.fail_at(fault, site))
    }

    /// Whether the last key is one that its dict does not have.
    fn lacks(&self, m: &mut Machine, f: &mut Frame, keys: &[Value]) -> Eval<bool> {
        let (Some((Hop { field: None, .. }, before)), Some(key)) =
            (self.hops.split_last(), keys.last())
        else {
            return Ok(false);
        };
        self.root.look(m, f, |base| {
            matches!(follow(base, before, keys), Ok(Value::Dict(dict)) if matches!(dict.get(key), Ok(None)))
        })
    }
}

impl Builder<'_> {
    pub fn route(&mut self, place: &Place) -> Route {
        Route { root: self.variable(place), hops: self.hops(&place.var_span, &place.path) }
    }

    pub fn read(&mut self, place: &Place) -> Expr {
        let (route, may_lack_key) = (self.route(place), place.may_lack_key);
        if route.hops.is_empty() {
            return Shape::Variable(route.root).into_expr();
        }
        if let ([Hop { field: None, .. }], false) = (&route.hops[..], may_lack_key) {
            return closure(move |m, f| {
                let key = route.hops[0].index.eval(m, f)?;
                let found = route.read(m, f, std::slice::from_ref(&key));
                key.discard();
                found
            });
        }
        closure(move |m, f| {
            let keys = eval_keys(&route.hops, m, f)?;
            if may_lack_key && route.lacks(m, f, &keys)? {
                Ok(Value::None)
            } else {
                route.read(m, f, &keys)
            }
        })
    }

    pub fn index(&mut self, base: &Node, key: &Node, span: &Span) -> Expr {
        let hop = self.hop_to_index(&base.span, key, span, key.through_last());
        match base.produces_list().then(|| self.items_call(base, false)).flatten() {
            Some(call) => Builder::index_of_produced(call, hop),
            None => self.inside(base, hop),
        }
    }

    pub fn field(&mut self, base: &Node, name: FieldName, span: &Span) -> Expr {
        self.inside(base, Hop::to_field(name, span))
    }

    fn inside(&mut self, base: &Node, hop: Hop) -> Expr {
        let base = self.operand(base);
        closure(move |m, f| {
            let base = base.eval(m, f)?;
            let found = hop.index.look(m, f, |key| hop.read(&base, key))?;
            base.discard();
            found.map_err(|(fault, site)| m.fail_at(fault, site))
        })
    }

    pub fn slice(&mut self, base: &Node, bounds: &Bounds, span: &Span) -> Expr {
        let &Bounds { runs_through_last, is_fleeting, .. } = bounds;
        let site = Site::new(span, [&base.span]);
        let (base, ends) = (self.operand(base), self.ends(bounds));
        closure(move |m, f| {
            let (base, (start, end)) = (base.eval(m, f)?, ends.eval(m, f)?);
            if let Value::Dict(_) = base {
                let key = ends.range(m, &start, end.as_ref())?;
                return m.check(access::index(&base, &key), &site);
            }
            let unknown = || [&base, &start].into_iter().chain(&end).find(|it| it.is_unknown());
            if !m.solving.is_empty()
                && let Some(owner) = unknown().and_then(Value::owner).cloned()
            {
                let end =
                    end.map(|value| End { value, is_inclusive: ends.inclusive, runs_through_last });
                return m.check(unknown::slice(&owner, &base, &start, end), &site);
            }
            let start = ends.clamped(m, 0, start)?;
            let end = match end.map(|end| ends.clamped(m, 1, end)).transpose()? {
                Some(-1) if runs_through_last => None,
                end => end.map(|end| end.saturating_add(ends.inclusive.into())),
            };
            m.check(access::slice(base, start, end, is_fleeting), &site)
        })
    }
}
