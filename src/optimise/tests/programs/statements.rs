//! Statements, blocks and functions.

use super::types::{Type, Way};
use super::{Signature, Writer};

impl Writer {
    pub(super) fn statements(&mut self, depth: usize) -> String {
        (0..=self.below(4)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn block(&mut self, depth: usize) -> String {
        self.scoped(|w| format!("{{\n{}}}", w.statements(depth)))
    }

    fn loop_body(&mut self, depth: usize) -> String {
        self.scoped(|w| {
            w.scope.in_loop = true;
            w.block(depth)
        })
    }

    pub(super) fn valued_block(&mut self, of: &Type, depth: usize) -> String {
        self.scoped(|w| format!("{{\n{}{}\n}}", w.statements(depth), w.value(of, depth)))
    }

    pub(super) fn declaration(&mut self, of: &Type, is_mutable: bool, depth: usize) -> String {
        let value = self.value(of, depth);
        format!(
            "{} {} = {value}",
            if is_mutable { "var" } else { "let" },
            self.declare(of, is_mutable)
        )
    }

    pub(super) fn function(&mut self, depth: usize) -> String {
        let (name, parameter, form) = (self.fresh(), self.some_type(), self.below(6));
        let result = if self.below(2) == 0 { parameter.clone() } else { self.some_type() };
        let (is_inout, is_sealed) = (form == 0, form < 2);
        let text = self.scoped(|w| {
            if is_sealed {
                w.hide_vars();
            }
            (w.scope.in_loop, w.scope.result) = (false, Some(result.clone()));
            let (own, body) = (w.declare(&parameter, true), w.valued_block(&result, depth));
            match form {
                0 => format!("fn {name}(inout {own}) {body}"),
                1 => format!("memo fn {name}(var {own}) {body}"),
                2 => format!("let {name} = (var {own}) => {body}"),
                _ => format!("fn {name}(var {own}) {body}"),
            }
        });
        self.scope.functions.push(Signature { name, parameter, result, is_inout, is_sealed });
        text
    }

    fn statement(&mut self, depth: usize) -> String {
        let (d, of) = (depth.saturating_sub(1), self.some_type());
        let written = match self.below(if depth == 0 { 16 } else { 25 }) {
            0..3 => {
                let is_mutable = self.below(2) == 0;
                Some(self.declaration(&of, is_mutable, depth))
            }
            3 => {
                let of =
                    self.one_of(&[Type::Function, Type::Sequence, Type::Name, Type::Bit]).unwrap();
                Some(self.declaration(&of, false, depth))
            }
            4..7 => self.changing_call(None, depth),
            7..12 => self.assignment(depth),
            12 => self.detour(),
            13 => self.call(None, d),
            14 => self.exit().map(|exit| format!("if {} {{ {exit} }}", self.value(&Type::Bool, d))),
            15 if self.below(2) == 0 => self.under_own_key(d),
            15 => None,
            16 => Some(format!(
                "if {} {} else {}",
                self.value(&Type::Bool, d),
                self.block(d),
                self.block(d)
            )),
            17 => {
                let items = self.few(&of, d);
                Some(self.with(&of, |w, x| format!("for {x} in {items} {}", w.loop_body(d))))
            }
            18 => {
                let (count, test, body) =
                    (self.fresh(), self.value(&Type::Bool, 0), self.loop_body(d));
                let body = body.replacen('{', &format!("{{ {count} += 1"), 1);
                Some(format!("var {count} = 0\nwhile {count} < 3 and {test} {body}"))
            }
            19 => {
                let (subject, other) = (self.value(&of, d), self.block(d));
                Some(self.scoped(|w| {
                    let (pattern, test) = (w.pattern(&of), w.value(&Type::Bool, d));
                    format!(
                        "match {subject} {{\n{pattern} if {test} => {}\n_ => {other}\n}}",
                        w.block(d)
                    )
                }))
            }
            20 => self.inout_loop(d),
            21 => Some(self.scoped(|w| {
                let (n, word) = (w.declare(&Type::Int, false), w.declare(&Type::Text, false));
                let template =
                    format!(r#"f"{{{n}:int}}: {{{word}}}" | f"{{{word}}} = {{{n}:int}}""#);
                format!(r#"for {template} in "1: one\nsomething long=2" {}"#, w.loop_body(d))
            })),
            _ => Some(self.function(d)),
        };
        written.unwrap_or_else(|| format!("print({})", self.value(&of, depth)))
    }

    fn assignment(&mut self, depth: usize) -> Option<String> {
        let ((place, of), d) = (self.place(None, true)?, depth.saturating_sub(1));
        Some(match (&of, self.below(6)) {
            (Type::List(item), 0) => format!("{place} = {place} + [{}]", self.value(item, d)),
            (Type::List(_) | Type::Text, 1) => format!("{place} += {}[..2]", self.value(&of, d)),
            (Type::List(_) | Type::Text, 2) => {
                format!("{place}[1..2] = {}[..2]", self.value(&of, d))
            }
            (Type::Int | Type::Number, 0..3) => format!("{place} -= {}", self.value(&Type::Int, d)),
            (Type::Set(_), 0..3) => format!("{place} |= {}", self.value(&of, d)),
            (Type::Maybe, 0..3) => format!("{place} ??= {}", self.value(&of, d)),
            (Type::Dict(item), 0..3) => {
                format!("{place}[{}] ??= {}", self.key(&Type::Name), self.value(item, d))
            }
            (Type::Record(_, q), 0..3) => {
                let old = format!("{place}.q");
                format!("{place} = (..{place}, q: {})", self.remade(&old, q, d))
            }
            (_, 3) => {
                let (other, of_other) = self.place(None, true)?;
                format!(
                    "({place}, {other}) = ({}, {})",
                    self.value(&of, d),
                    self.value(&of_other, d)
                )
            }
            (_, 4) => format!("{place} = {}", self.remade(&place, &of, d)),
            _ => format!("{place} = {}", self.value(&of, depth)),
        })
    }

    /// A new value made of an old one, which may then be changed where it is.
    fn remade(&mut self, old: &str, of: &Type, d: usize) -> String {
        let mut functions = self.scope.functions.clone();
        functions.retain(|it| it.parameter == *of && it.result == *of && !it.is_inout);
        match of {
            _ if let Some(function) = self.one_of(&functions) => {
                format!("{}({old})", function.name)
            }
            Type::List(item) | Type::Two(item) if matches!(**item, Type::List(_)) => {
                self.scoped(|w| {
                    (w.scope.in_loop, w.scope.result) = (false, None);
                    w.with(item, |w, row| format!("{old}.map({row} => {})", w.remade(row, item, 0)))
                })
            }
            Type::List(_) | Type::Text => format!("({old} + {})[-4..]", self.value(of, d)),
            _ => format!("({})({old})", self.lambda(&[of], of, d)),
        }
    }

    /// Changes a dict under a key that was taken from it, as a walk through a graph does.
    fn under_own_key(&mut self, d: usize) -> Option<String> {
        let is_dict = |of: &Type| matches!(of, Type::Table(_) | Type::Dict(_));
        let (dict, _) = self.place_where(true, is_dict)?;
        let root = dict.split(['.', '[']).next()?;
        let key = self.declare(&Type::Name, false);
        let change = self.scoped(|w| {
            w.scope.variables.retain(|it| it.name == root || it.name == key);
            w.changing_call(None, d).or_else(|| w.assignment(d)).unwrap_or_default()
        });
        Some(format!("let {key} = {dict}.keys().first() ?? \"b\"\n{change}"))
    }

    /// Takes a list out of a place, and puts it back after a loop that changes it or leaves.
    fn detour(&mut self) -> Option<String> {
        let (place, Type::List(item)) = self.place_where(true, |of| matches!(of, Type::List(_)))?
        else {
            return None;
        };
        let (list, n, exit, new) = (self.fresh(), self.fresh(), self.exit(), self.value(&item, 0));
        let test = format!("if {n} == {} {{ {} }}", self.below(4), exit.unwrap_or_default());
        Some(match self.below(2) {
            0 => format!(
                "var {list} = {place}\nfor {n} in 0..3 {{ {test}; {list}.push({new}) }}\n{place} = {list}"
            ),
            _ => format!(
                "{place} = [{list} + [{new}] for {list} in [{place}] for {n} in 0..3 if (({test}) == none)][0]"
            ),
        })
    }

    fn inout_loop(&mut self, d: usize) -> Option<String> {
        let (place, of) =
            self.place_where(true, |of| matches!(of.parts()[..], [(Way::ByKey(_), _), ..]))?;
        let root = place.split(['.', '[']).next()?;
        Some(self.scoped(|w| {
            w.scope.variables.retain(|it| it.name != root);
            if !w.risks(4) {
                w.scope.variables.retain(|it| it.of != Type::Function);
                w.scope.functions.retain(|it| it.is_sealed);
            }
            format!("for inout {} in {place} {}", w.declare(of.parts()[0].1, true), w.loop_body(d))
        }))
    }
}
