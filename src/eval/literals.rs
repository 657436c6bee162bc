//! Building texts, tuples, collections and ranges from their parts.

use std::rc::Rc;

use smallvec::SmallVec;

use super::operand::{Child, Fixed, Operand, fixing};
use super::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::diagnostic::Span;
use crate::engine::number::Num;
use crate::ir::{Bounds, Node};
use crate::value::print::write_display;
use crate::value::{Dict, Fault, FieldName, Format, Point, Range, Record, Set, Value};

/// Past this length, copying a text costs more than allocating one.
const LONG_TEXT: usize = 256;

#[inline(always)]
pub fn eval_all(
    operands: &[Operand],
    m: &mut Machine,
    f: &mut Frame,
) -> Eval<SmallVec<[Value; 4]>> {
    let mut values = SmallVec::with_capacity(operands.len());
    for operand in operands {
        values.push(operand.eval(m, f)?);
    }
    Ok(values)
}

fn pair<A: Fixed, B: Fixed>(a: A, b: B) -> Expr {
    #[inline(never)]
    fn of_any(a: &impl Fixed, b: &impl Fixed, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        Ok(Value::pair(a.eval(m, f)?, b.eval(m, f)?))
    }
    closure(move |m, f| {
        if !(A::IS_LEAF && B::IS_LEAF) {
            return Ok(Value::pair(a.eval(m, f)?, b.eval(m, f)?));
        }
        if let Some(point) =
            a.peek_int(m, f).zip(b.peek_int(m, f)).and_then(|(x, y)| Point::checked(x, y))
        {
            return Ok(Value::Point(point));
        }
        of_any(&a, &b, m, f)
    })
}

/// The two ends of a range or a slice.
pub struct Ends {
    start: Operand,
    end: Option<Operand>,
    pub inclusive: bool,
    site: Box<Site>,
}

impl Ends {
    #[inline(always)]
    pub fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<(Value, Option<Value>)> {
        Ok((self.start.eval(m, f)?, self.end.as_ref().map(|end| end.eval(m, f)).transpose()?))
    }

    /// The end at `index`, 0 or 1, which must be an int.
    #[inline]
    pub fn whole(&self, m: &mut Machine, index: usize, value: &Value) -> Eval<Num> {
        value.as_whole().ok_or_else(|| {
            let fault = Fault::expected("an int at each end of a range", value).argument(index);
            let fault = match value {
                Value::Rat(_) => fault.hint("`/` is exact; `//` divides and rounds down"),
                _ if value.as_char().is_some() => {
                    fault.hint("`ord(c)` gives a character's number, and `chr(n)` the character")
                }
                _ => fault,
            };
            m.fail_at(fault, &self.site)
        })
    }

    /// The same, as the nearest machine int.
    #[inline(always)]
    pub fn clamped(&self, m: &mut Machine, index: usize, value: Value) -> Eval<i64> {
        let Value::Int(n) = value else { return Ok(self.whole(m, index, &value)?.saturated()) };
        std::mem::forget(value);
        Ok(n)
    }

    pub fn range(&self, m: &mut Machine, start: &Value, end: Option<&Value>) -> Eval<Value> {
        let start = self.whole(m, 0, start)?;
        let end = end.map(|end| self.whole(m, 1, end)).transpose()?;
        Ok(Range::new(start, end.map(|end| if self.inclusive { &end + &Num::ONE } else { end }))
            .into())
    }
}

impl Builder<'_> {
    pub(super) fn ends(&mut self, Bounds { start, end, inclusive }: &Bounds) -> Ends {
        let site = Site::new(&start.span, [start].into_iter().chain(end).map(|node| &node.span));
        Ends {
            start: self.operand(start),
            end: end.as_ref().map(|end| self.operand(end)),
            inclusive: *inclusive,
            site,
        }
    }

    pub(super) fn range(&mut self, bounds: &Bounds) -> Expr {
        let ends = self.ends(bounds);
        closure(move |m, f| {
            let (start, end) = ends.eval(m, f)?;
            ends.range(m, &start, end.as_ref())
        })
    }

    pub(super) fn format(&mut self, pieces: &[Node], span: &Span) -> Expr {
        let (pieces, span) = (self.operands(pieces), span.clone());
        closure(move |m, f| {
            let mut text = std::mem::take(&mut m.spare_text);
            let mut head = None;
            for (i, piece) in pieces.iter().enumerate() {
                let value = piece.eval(m, f)?;
                // So that `s = f"{s}…"` grows a long text where it is.
                if i == 0 && value.char_count().is_some_and(|count| count > LONG_TEXT) {
                    head = Some(value);
                    continue;
                }
                write_display(&value, &mut text).map_err(|fault| m.fail(fault, &span))?;
                value.discard();
                m.poll(&span)?;
            }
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

    pub(super) fn formatted(&mut self, value: &Node, format: Format) -> Expr {
        let (value, span) = (self.operand(value), value.span.clone());
        closure(move |m, f| format.apply(&value.eval(m, f)?).map_err(|fault| m.fail(fault, &span)))
    }

    pub(super) fn tuple(&mut self, items: &[Node]) -> Expr {
        match items {
            [a, b] => {
                let (a, b) = (self.shape(a), self.shape(b));
                fixing!(a => fixing!(b => pair(a, b)))
            }
            [a, b, c] => self.short_tuple([a, b, c]),
            [a, b, c, d] => self.short_tuple([a, b, c, d]),
            _ => {
                let items = self.operands(items);
                closure(move |m, f| Ok(Value::tuple_of(eval_all(&items, m, f)?)))
            }
        }
    }

    fn short_tuple<const N: usize>(&mut self, items: [&Node; N]) -> Expr {
        let items = items.map(|item| self.operand(item));
        closure(move |m, f| {
            let mut values = [const { Value::Unset }; 4];
            for (value, item) in values.iter_mut().zip(&items) {
                std::mem::forget(std::mem::replace(value, item.eval(m, f)?));
            }
            Ok(Value::short_tuple::<N>(values))
        })
    }

    pub(super) fn list(&mut self, items: &[Node]) -> Expr {
        let items = self.operands(items);
        closure(move |m, f| {
            let mut values = Vec::with_capacity(items.len());
            for item in &items {
                values.push(item.eval(m, f)?);
            }
            Ok(values.into())
        })
    }

    pub(super) fn set(&mut self, items: &[Node]) -> Expr {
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

    pub(super) fn dict(&mut self, parts: &[Node]) -> Expr {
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

    pub(super) fn record(&mut self, names: &Rc<[FieldName]>, values: &[Node]) -> Expr {
        let (names, values) = (Rc::clone(names), self.operands(values));
        closure(move |m, f| Ok(Record::new(Rc::clone(&names), eval_all(&values, m, f)?).into()))
    }
}
