//! Building texts, tuples and collections from their parts.

use std::rc::Rc;

use super::formats;
use crate::diagnostic::Span;
use crate::eval::operand::{Child, eval_all};
use crate::eval::{Builder, Expr, closure};
use crate::ir::Node;
use crate::syntax::format::Format;
use crate::value::print::write_display;
use crate::value::{Dict, FieldName, Record, Set, Value};

/// Past this length, copying a text costs more than allocating one.
const LONG_TEXT: usize = 256;

impl Builder<'_> {
    pub fn format(&mut self, pieces: &[Node], span: &Span) -> Expr {
        let (pieces, span) = (self.operands(pieces), span.clone());
        closure(move |m, f| {
            let mut text = std::mem::take(&mut m.spare_text);
            let mut head = None;
            for (i, piece) in pieces.iter().enumerate() {
                let value = piece.eval(m, f)?;
                // So that `s = f"{s}…"` grows a long text where it is.
                if matches!(value, Value::Text(_)) && i == 0 && value.char_count() > Some(LONG_TEXT)
                {
                    head = Some(value);
                    continue;
                }
                write_display(&value, &mut text).map_err(|fault| m.fail(fault, &span))?;
                value.discard();
            }
            m.poll(&span)?;
            let built = match head {
                Some(head) => head.appended(&text),
                None if text.len() > LONG_TEXT => return Ok(text.into()),
                None => text.as_str().into(),
            };
            text.clear();
            m.spare_text = text;
            Ok(built)
        })
    }

    pub fn formatted(&mut self, value: &Node, format: Format) -> Expr {
        let (value, span) = (self.operand(value), value.span.clone());
        closure(move |m, f| {
            formats::apply(format, &value.eval(m, f)?).map_err(|fault| m.fail(fault, &span))
        })
    }

    pub fn tuple(&mut self, items: &[Node]) -> Expr {
        let items = self.operands(items);
        closure(move |m, f| Ok(Value::tuple_of(eval_all(&items, m, f)?)))
    }

    pub fn list(&mut self, items: &[Node]) -> Expr {
        let items = self.operands(items);
        closure(move |m, f| {
            let mut values = Vec::with_capacity(items.len());
            for item in &items {
                values.push(item.eval(m, f)?);
            }
            Ok(values.into())
        })
    }

    pub fn set(&mut self, items: &[Node]) -> Expr {
        let items: Box<[_]> =
            items.iter().map(|item| (self.operand(item), item.span.clone())).collect();
        closure(move |m, f| {
            let mut set = Set::with_capacity(items.len());
            for (item, span) in &items {
                set.add(item.eval(m, f)?).map_err(|fault| m.fail(fault, span))?;
            }
            Ok(set.into())
        })
    }

    pub fn dict(&mut self, parts: &[Node]) -> Expr {
        let entries = parts
            .chunks(2)
            .map(|entry| (self.operand(&entry[0]), self.operand(&entry[1]), entry[0].span.clone()));
        let entries: Box<[_]> = entries.collect();
        closure(move |m, f| {
            let mut dict = Dict::default();
            for (key, value, span) in &entries {
                dict.insert(key.eval(m, f)?, value.eval(m, f)?)
                    .map_err(|fault| m.fail(fault, span))?;
            }
            Ok(dict.into())
        })
    }

    pub fn record(&mut self, names: &Rc<[FieldName]>, values: &[Node]) -> Expr {
        let (names, values) = (Rc::clone(names), self.operands(values));
        closure(move |m, f| Ok(Record::new(Rc::clone(&names), eval_all(&values, m, f)?).into()))
    }
}
