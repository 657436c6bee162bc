//! Which of a function's names have a meaning where, so that an error can show their values.
//!
//! A run keeps no record for this: the values are read from each frame as the error leaves it.

use std::ops::Range;
use std::rc::Rc;

use super::{Builder, Frame, Machine};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Binding, Kind, Node, Scope, VarId};
use crate::runtime::stack::deeper;
use crate::value::Value;
use crate::value::print::shortened;

const LONGEST_VALUE: usize = 40;
const MOST_VALUES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Parameter,
    Loop,
    Other,
}

struct Name {
    text: Rc<str>,
    slot: usize,
    role: Role,
    /// The bytes of the source in which it has a meaning. A comprehension's item stands apart.
    reach: [Range<usize>; 2],
}

/// Those of one function, in the order of their declarations.
pub struct Names {
    all: Vec<Name>,
    body: Span,
    is_named: bool,
}

const EVERYWHERE: Range<usize> = 0..usize::MAX;

impl Builder<'_> {
    /// Only a run that is inspected needs more than parameters and loops.
    pub fn names(&self, body: &Node, wants_all: bool) -> Names {
        let (facts, mut spoilt) = (&self.tables[self.function], Vec::new());
        let mut found: Vec<Declared> = Vec::new();
        found.extend(facts.captures.iter().map(|&var| (var, Role::Other, [EVERYWHERE, 0..0])));
        found.extend(facts.arguments.iter().map(|&var| (var, Role::Parameter, [EVERYWHERE, 0..0])));
        self.find_names(body, usize::MAX, &mut found, &mut spoilt);
        let name = |(var, role, reach): Declared| {
            let (text, is_local) = (&self.tables[var].name, !self.tables[var].is_global());
            (is_local
                && !text.is_empty()
                && (wants_all || role != Role::Other)
                && !spoilt.contains(&var))
            .then(|| Name { text: Rc::clone(text), slot: self.frame_index(var), role, reach })
        };
        let all = found.into_iter().filter_map(name).collect();
        Names { all, body: body.span.clone(), is_named: facts.name.is_some() }
    }

    /// `end` is that of the node around this one. What is `spoilt` may have lost a part of itself.
    fn find_names(
        &self,
        node: &Node,
        end: usize,
        found: &mut Vec<Declared>,
        spoilt: &mut Vec<VarId>,
    ) {
        match &node.kind {
            Kind::Release { places, .. } => {
                spoilt.extend(places.iter().filter(|it| !it.path.is_empty()).map(|it| it.var));
            }
            // An error in the fast side is met again in the other.
            Kind::Fused { plain, .. } => {
                return deeper(|| self.find_names(plain, end, found, spoilt));
            }
            _ => {}
        }
        for Binding { pattern, value, is_loop, scope } in node.bindings() {
            // A parameter's parts stand where their argument does, to be listed in that order.
            let argument = value.filter(|value| {
                matches!(node.kind, Kind::Let(..)) && self.tables.is_argument(value)
            });
            let at = argument
                .and_then(|value| found.iter().position(|it| Some(it.0) == value.variable()));
            let role = if is_loop { Role::Loop } else { Role::Other };
            let (role, reach) = match scope {
                _ if argument.is_some() => (Role::Parameter, [EVERYWHERE, 0..0]),
                Scope::From(start) => (role, [start..end, 0..0]),
                Scope::Within(reach) => (role, reach),
            };
            let (at, mut names) = (at.unwrap_or(found.len()), Vec::new());
            pattern.each_var(&mut |var| names.push((var, role, reach.clone())));
            found.splice(at..at, names);
        }
        let is_scope = matches!(node.kind, Kind::Block(_) | Kind::If { .. }) || node.is_loop();
        let end = if is_scope { node.span.range().end } else { end };
        for child in node.children() {
            deeper(|| self.find_names(child, end, found, spoilt));
        }
    }
}

type Declared = (VarId, Role, [Range<usize>; 2]);

impl Names {
    /// Those in sight of the error that still hold their values.
    fn in_sight<'a>(
        &'a self,
        error: &Diagnostic,
        frame: &'a Frame,
    ) -> impl DoubleEndedIterator<Item = (&'a Name, Value)> + use<'a> {
        let is_here = |span: &&Span| {
            Rc::ptr_eq(&span.source, &self.body.source)
                && self.body.range().contains(&span.range().start)
        };
        let place = match error.trace.last() {
            Some(call) => Some(&call.called_at).filter(is_here),
            None => error.labels.iter().map(|label| &label.span).find(is_here),
        };
        let at = place.map(|span| span.range().start);
        let reaches = move |range: &Range<usize>| {
            *range == EVERYWHERE || at.is_some_and(|at| range.contains(&at))
        };
        self.all.iter().filter(move |name| name.reach.iter().any(reaches)).filter_map(|name| {
            let value = match frame.get(name.slot)? {
                // A cell holds `none` if an operator that was changing it has failed.
                Value::Shared(cell) => {
                    Some(cell.value.try_borrow().ok()?.clone()).filter(|it| !it.is_none())?
                }
                value => value.clone(),
            };
            (!value.is_vacant()).then_some((name, value))
        })
    }

    /// Those of one role, as `n = 4, xs = [1, 2]`.
    pub fn listed(&self, role: Role, error: &Diagnostic, frame: &Frame) -> String {
        let shown = self.in_sight(error, frame).filter(|(name, _)| name.role == role);
        let listed: Vec<String> =
            shown.take(MOST_VALUES).map(|(name, value)| describe(&name.text, &value)).collect();
        listed.join(", ")
    }
}

fn describe(name: &str, value: &Value) -> String {
    let part_of_a_file = value.origin().filter(|span| span.range().len() < span.source.text.len());
    let line = part_of_a_file
        .map(|span| format!(" (line {} of {})", span.line_and_column().0, span.source.name));
    format!("{name} = {}{}", shortened(value, LONGEST_VALUE), line.unwrap_or_default())
}

impl Machine {
    /// Adds what this frame knows to the error on its way out.
    #[cold]
    #[inline(never)]
    pub(super) fn note_names(&mut self, names: &Names, frame: &Frame) {
        let (host, is_main) = (Rc::clone(&self.context.host), self.seal.number == 0);
        if let Some(post_mortem) = host.post_mortem().filter(|_| is_main) {
            post_mortem.borrow_mut().globals.clone_from(&self.globals);
        }
        let Some(error) = self.error_mut() else { return };
        if let Some(mut post_mortem) =
            host.post_mortem().map(|post_mortem| post_mortem.borrow_mut())
        {
            if error.trace.is_empty() && error.loops.is_empty() {
                (post_mortem.names, post_mortem.is_whole) = (Vec::new(), false);
            }
            if !post_mortem.is_whole {
                post_mortem.is_whole = names.is_named;
                let seen = names.in_sight(error, frame).rev();
                post_mortem.names.extend(seen.map(|(name, value)| (Rc::clone(&name.text), value)));
            }
        }
        let outer = names.listed(Role::Loop, error, frame);
        let comma = if outer.is_empty() || error.loops.is_empty() { "" } else { ", " };
        error.loops = format!("{outer}{comma}{}", error.loops);
    }
}
