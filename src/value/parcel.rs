//! Copies of values that can go to another thread. Values themselves never do, so that their
//! counts need not be atomic.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Source, SourceCopy, Span};
use crate::engine::number::Num;
use crate::runtime::stack::deeper;
use crate::value::{
    Dict, FieldName, Function, Grid, GridOrigin, Heap, Packed, Point, Range, Record, Set,
    SetOrigin, Short, Target, Value,
};

/// Each container comes after what it holds.
#[derive(Default)]
pub struct Parcel(Vec<Token>);

enum Token {
    Unset,
    Released,
    None,
    Bool(bool),
    Int(i64),
    Point(Point),
    Packed(Packed),
    Short(Short),
    /// A value that has passed before, by its number.
    BackRef(usize),
    Tuple(usize),
    List(usize),
    Heap(usize),
    Other(Box<Other>),
}

type Place = (Arc<SourceCopy>, std::ops::Range<usize>);

enum Other {
    Big(IBig),
    Rat(RBig),
    Text(String),
    Piece(Place),
    /// After its start, its end or `none`, and its step.
    Range,
    Set(usize, Option<(Vec<Place>, String)>),
    /// After its keys and values in turn, and its default or `Unset`.
    Dict(usize),
    Record(Vec<&'static str>),
    Grid(usize, usize, Option<Vec<Place>>),
    Function(Option<String>, Target, usize),
}

/// One thread's sources, each with the copy that the threads share.
#[derive(Default)]
pub struct Sources(RefCell<Vec<(Rc<Source>, Arc<SourceCopy>)>>);

impl Sources {
    fn place_of(&self, span: &Span) -> Place {
        let mut known = self.0.borrow_mut();
        let at = known
            .iter()
            .position(|(source, _)| Rc::ptr_eq(source, &span.source))
            .unwrap_or_else(|| {
                known.push((Rc::clone(&span.source), Arc::new(span.source.copy())));
                known.len() - 1
            });
        (Arc::clone(&known[at].1), span.range())
    }

    fn span_of(&self, (copy, range): &Place) -> Span {
        let mut known = self.0.borrow_mut();
        let at =
            known.iter().position(|(_, other)| Arc::ptr_eq(other, copy)).unwrap_or_else(|| {
                known.push((copy.source(), Arc::clone(copy)));
                known.len() - 1
            });
        Span::new(&known[at].0, range.clone())
    }

    fn places_of(&self, origin: &GridOrigin) -> Vec<Place> {
        origin.rows.iter().map(|row| self.place_of(row)).collect()
    }

    fn origin_of(&self, rows: &[Place]) -> Rc<GridOrigin> {
        Rc::new(GridOrigin { rows: rows.iter().map(|row| self.span_of(row)).collect() })
    }
}

/// Why a value was not packed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unsent {
    TooLarge,
    /// It holds a sequence, a shared `var`, an unknown, or an object of the library's. Or it is
    /// nested very deep.
    Unfit,
}

/// The values on the heap that have passed between two threads. Each has its list, in the same
/// order, so what is sent again or sent back is named rather than copied, and stays shared.
#[derive(Default)]
pub struct BackRefs {
    values: Vec<Value>,
    /// The numbers of the first `indexed` values, by their addresses.
    numbers: FxHashMap<Option<usize>, usize>,
    indexed: usize,
}

impl BackRefs {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Takes out all but the first `len` values.
    pub fn split_off(&mut self, len: usize) -> Vec<Value> {
        for value in self.values.get(len..self.indexed).unwrap_or_default() {
            self.numbers.remove(&value.address());
        }
        self.indexed = self.indexed.min(len);
        self.values.split_off(len)
    }

    pub fn put_back(&mut self, values: Vec<Value>) {
        self.values.extend(values);
    }

    fn number_of(&mut self, value: &Value) -> Option<usize> {
        let addresses = self.values[self.indexed..].iter().map(Value::address);
        self.numbers.extend(addresses.zip(self.indexed..));
        self.indexed = self.values.len();
        self.numbers.get(&value.address()).copied()
    }
}

pub struct Packer<'a> {
    tokens: Vec<Token>,
    sources: &'a Sources,
    refs: &'a mut BackRefs,
    /// About how many more values it may take.
    budget: usize,
    /// How many values hold the one at hand.
    depth: usize,
    /// The script's functions that it has met.
    pub functions: Vec<usize>,
}

impl<'a> Packer<'a> {
    pub fn new(sources: &'a Sources, refs: &'a mut BackRefs, budget: usize) -> Packer<'a> {
        Packer { tokens: Vec::new(), sources, refs, budget, depth: 0, functions: Vec::new() }
    }

    pub fn finish(self) -> Parcel {
        Parcel(self.tokens)
    }

    /// After an error the packer is of no use.
    #[inline]
    pub fn add(&mut self, value: &Value) -> Result<(), Unsent> {
        self.tokens.push(match *value {
            Value::Unset => Token::Unset,
            Value::Released => Token::Released,
            Value::None => Token::None,
            Value::False => Token::Bool(false),
            Value::True => Token::Bool(true),
            Value::Int(n) => Token::Int(n),
            Value::Point(point) => Token::Point(point),
            Value::Packed(packed) => Token::Packed(packed),
            Value::Short(short) => Token::Short(short),
            _ => return deeper(|| self.add_from_heap(value)),
        });
        Ok(())
    }

    pub fn add_all(
        &mut self,
        values: impl IntoIterator<Item: Deref<Target = Value>>,
    ) -> Result<usize, Unsent> {
        values.into_iter().try_fold(0, |count, value| {
            self.spend(1)?;
            self.add(&value).map(|()| count + 1)
        })
    }

    fn spend(&mut self, amount: usize) -> Result<(), Unsent> {
        self.budget = self.budget.checked_sub(amount).ok_or(Unsent::TooLarge)?;
        Ok(())
    }

    fn add_from_heap(&mut self, value: &Value) -> Result<(), Unsent> {
        const ALLOCATION: usize = 8;
        /// The stack for a long chain would take many times the memory of the chain itself.
        const DEEPEST: usize = 5_000;
        if let Some(number) = self.refs.number_of(value) {
            self.tokens.push(Token::BackRef(number));
            return Ok(());
        }
        self.spend(ALLOCATION)?;
        if self.depth == DEEPEST {
            return Err(Unsent::Unfit);
        }
        self.depth += 1;
        let token = self.token_of(value)?;
        self.depth -= 1;
        self.refs.values.push(value.clone());
        self.tokens.push(token);
        Ok(())
    }

    fn token_of(&mut self, value: &Value) -> Result<Token, Unsent> {
        Ok(Token::Other(Box::new(match value {
            Value::List(list) => return Ok(Token::List(self.add_all(list.as_slice().iter())?)),
            Value::Heap(heap) => return Ok(Token::Heap(self.add_all(heap.items())?)),
            _ if let Some(items) = value.stored_items() => {
                return Ok(Token::Tuple(self.add_all(items)?));
            }
            Value::Big(n) => Other::Big(IBig::clone(n)),
            Value::Rat(r) => Other::Rat(RBig::clone(r)),
            _ if let Some(span) = value.origin() => Other::Piece(self.sources.place_of(span)),
            _ if let Some(text) = value.as_str() => {
                self.spend(text.len() / 16)?;
                Other::Text(text.into())
            }
            Value::Range(range) => {
                let Range { start, end, step } = Range::clone(range);
                self.add_all(&[start.into(), end.into(), step.into()])?;
                Other::Range
            }
            Value::Set(set) => {
                self.spend(set.len())?;
                let origin = set
                    .origin
                    .as_ref()
                    .map(|it| (self.sources.places_of(&it.grid), it.sought.clone()));
                Other::Set(self.add_all(set.keys())?, origin)
            }
            Value::Dict(dict) => {
                self.add_all(dict.iter().flat_map(|(key, value)| [key, value]))?;
                self.add(dict.default.as_ref().unwrap_or(&Value::Unset))?;
                Other::Dict(dict.len())
            }
            Value::Record(record) => {
                self.add_all(record.fields().map(|(_, value)| value))?;
                Other::Record(record.fields().map(|(name, _)| name.as_str()).collect())
            }
            Value::Grid(grid) => {
                self.add_all(grid.cells().as_slice().iter())?;
                let origin = grid.origin.as_ref().map(|origin| self.sources.places_of(origin));
                Other::Grid(grid.width(), grid.height(), origin)
            }
            Value::Function(function) => {
                if let Target::Script(index) = function.target {
                    self.functions.push(index);
                }
                let name = function.name.as_deref().map(String::from);
                Other::Function(name, function.target, self.add_all(&function.captures)?)
            }
            _ => return Err(Unsent::Unfit),
        })))
    }
}

impl Parcel {
    /// `budget` is for what the values hold.
    pub fn of(
        values: &[Value],
        sources: &Sources,
        refs: &mut BackRefs,
        budget: usize,
    ) -> Option<Parcel> {
        let mut packer = Packer::new(sources, refs, budget);
        packer.tokens.reserve(values.len());
        values.iter().try_for_each(|value| packer.add(value)).ok()?;
        Some(packer.finish())
    }

    /// The values that were packed; `None` if a limit of the run is in the way.
    pub fn open(&self, sources: &Sources, refs: &mut BackRefs) -> Option<Vec<Value>> {
        let mut stack = Vec::new();
        for token in &self.0 {
            let mut last = |count: usize| stack.split_off(stack.len() - count);
            let value = match *token {
                Token::Unset => Value::Unset,
                Token::Released => Value::Released,
                Token::None => Value::None,
                Token::Bool(truth) => truth.into(),
                Token::Int(n) => Value::Int(n),
                Token::Point(point) => Value::Point(point),
                Token::Packed(packed) => Value::Packed(packed),
                Token::Short(short) => Value::Short(short),
                Token::BackRef(number) => refs.values[number].clone(),
                Token::Tuple(len) => Value::tuple(last(len)),
                Token::List(len) => last(len).into(),
                Token::Heap(len) => {
                    let mut heap = Heap::default();
                    last(len).into_iter().try_for_each(|item| heap.push(item)).ok()?;
                    heap.into()
                }
                Token::Other(ref other) => other.open(last, sources)?,
            };
            if matches!(token, Token::Tuple(_) | Token::List(_) | Token::Heap(_) | Token::Other(_))
            {
                refs.values.push(value.clone());
            }
            stack.push(value);
        }
        Some(stack)
    }
}

impl Other {
    fn open(&self, mut last: impl FnMut(usize) -> Vec<Value>, sources: &Sources) -> Option<Value> {
        Some(match self {
            Other::Big(n) => Value::Big(Rc::new(n.clone())),
            Other::Rat(r) => Value::Rat(Rc::new(r.clone())),
            Other::Text(text) => text.as_str().into(),
            Other::Piece(place) => sources.span_of(place).into(),
            Other::Range => {
                let [start, end, step]: [Option<Num>; 3] =
                    <[Value; 3]>::try_from(last(3)).ok()?.map(|it| it.as_number());
                Range { start: start?, end, step: step? }.into()
            }
            Other::Set(len, origin) => {
                let mut set = Set::of(last(*len)).ok()?;
                set.origin = origin.as_ref().map(|(rows, sought)| {
                    Rc::new(SetOrigin { grid: sources.origin_of(rows), sought: sought.clone() })
                });
                set.into()
            }
            Other::Dict(len) => {
                let mut dict = Dict::default();
                dict.default = last(1).pop().filter(|default| !default.is_unset());
                for entry in last(2 * len).chunks_mut(2) {
                    dict.insert(entry[0].take(), entry[1].take()).ok()?;
                }
                dict.into()
            }
            Other::Record(names) => Record::new(
                names.iter().map(|name| FieldName::new(name)).collect(),
                last(names.len()).into(),
            )
            .into(),
            Other::Grid(width, height, origin) => {
                let mut grid = Grid::new(*width, *height, last(width * height));
                grid.origin = origin.as_ref().map(|rows| sources.origin_of(rows));
                grid.into()
            }
            Other::Function(name, target, captures) => Function {
                name: name.as_deref().map(Rc::from),
                target: *target,
                captures: last(*captures),
            }
            .into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{BackRefs, Parcel, Sources, Value};

    fn send(values: &[Value], from: &mut BackRefs, to: &mut BackRefs) -> Vec<Value> {
        let sources = Sources::default();
        Parcel::of(values, &sources, from, usize::MAX).unwrap().open(&sources, to).unwrap()
    }

    #[test]
    fn a_value_that_comes_back_is_the_one_that_was_sent_until_it_is_struck_out() {
        let (mut here, mut there) = (BackRefs::default(), BackRefs::default());
        let sent = [1, 2].map(|n| Value::from(vec![Value::Int(n)]));
        let copies = send(&sent, &mut here, &mut there);
        let back = send(&copies, &mut there, &mut here);
        assert!(back[0].is_same_allocation(&sent[0]) && back[1].is_same_allocation(&sent[1]));

        here.split_off(1);
        there.split_off(1);
        let back = send(&copies, &mut there, &mut here);
        assert!(back[0].is_same_allocation(&sent[0]) && !back[1].is_same_allocation(&sent[1]));
        assert_eq!(format!("{back:?}"), "[[1], [2]]");
    }
}
