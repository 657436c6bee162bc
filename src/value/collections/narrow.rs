//! The forms in which a list stores its items: as values, or in four bytes or one.

use std::ops::Range;

use crate::value::{Borrowed, Short, Value};

/// How an item is stored.
pub trait Slot: Default + Clone {
    /// `None` if it does not fit.
    fn checked(item: &Value) -> Option<Self>;

    fn get(&self) -> Borrowed<'_>;

    /// For an item that is known to fit.
    #[inline(always)]
    fn of(item: Value) -> Self {
        let slot = Self::checked(&item).expect("the list was widened to hold it");
        item.discard();
        slot
    }

    #[inline(always)]
    fn into_value(self) -> Value {
        self.get().clone()
    }
}

impl Slot for Value {
    #[inline(always)]
    fn checked(item: &Value) -> Option<Value> {
        Some(item.clone())
    }

    #[inline(always)]
    fn get(&self) -> Borrowed<'_> {
        self.borrowed()
    }

    #[inline(always)]
    fn of(item: Value) -> Value {
        item
    }

    #[inline(always)]
    fn into_value(self) -> Value {
        self
    }
}

impl Slot for i32 {
    #[inline(always)]
    fn checked(item: &Value) -> Option<i32> {
        if let Value::Int(n) = *item { n.try_into().ok() } else { None }
    }

    #[inline(always)]
    fn get(&self) -> Borrowed<'_> {
        Borrowed::int((*self).into())
    }
}

/// An int from -29 to 127 as itself, or one of the codes between: a printable ASCII character,
/// `none` or a bool.
pub type Code = u8;

/// What is added to a character.
const CHARS: u8 = 128 - b' ';
const NONE: u8 = 224;
const FALSE: u8 = 225;
const TRUE: u8 = 226;

/// Looking a code up needs no branch on its kind.
const MEANINGS: &[Value; 256] = &{
    let (mut meanings, mut code) = ([const { Value::Unset }; 256], 0);
    while code < meanings.len() {
        let meaning = match code as u8 {
            char @ 128..NONE => Value::Short(Short::of_ascii(char - CHARS)),
            NONE => Value::None,
            FALSE => Value::False,
            TRUE => Value::True,
            int => Value::Int(int as i8 as i64),
        };
        std::mem::forget(std::mem::replace(&mut meanings[code], meaning));
        code += 1;
    }
    meanings
};

impl Slot for Code {
    #[inline(always)]
    fn checked(item: &Value) -> Option<Code> {
        // Kept apart, as a `match` on all the kinds would jump through a table.
        #[inline(never)]
        #[expect(clippy::needless_pass_by_value, reason = "so that it stays in registers")]
        fn of_symbol(item: Borrowed) -> Option<Code> {
            item.as_bool().map(|truth| FALSE + u8::from(truth)).or(item.is_none().then_some(NONE))
        }
        match item {
            &Value::Int(n) => (-29..128).contains(&n).then_some(n as u8),
            Value::Short(short) => match short.as_str().as_bytes() {
                [char @ b' '..128] => Some(char + CHARS),
                _ => None,
            },
            _ => of_symbol(item.borrowed()),
        }
    }

    #[inline(always)]
    fn get(&self) -> Borrowed<'_> {
        MEANINGS[usize::from(*self)].borrowed()
    }
}

/// Some items as they are stored.
#[derive(Clone, Copy)]
pub enum Slice<'a> {
    Values(&'a [Value]),
    Ints(&'a [i32]),
    Codes(&'a [Code]),
}

/// Evaluates `$body` on the slots, and `Form` is the variant that they are of.
macro_rules! with_slots {
    ($slice:expr, $slots:ident => $body:expr) => {
        with_slots!($slice, _form($slots) => $body)
    };
    ($slice:expr, $form:ident($slots:ident) => $body:expr) => {
        match $slice {
            Slice::Values($slots) => { let $form = Slice::Values; $body }
            Slice::Ints($slots) => { let $form = Slice::Ints; $body }
            Slice::Codes($slots) => { let $form = Slice::Codes; $body }
        }
    };
}

impl<'a> Slice<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        with_slots!(self, slots => slots.len())
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<Borrowed<'a>> {
        with_slots!(self, slots => slots.get(index).map(Slot::get))
    }

    /// The range must lie within it.
    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Slice<'a> {
        with_slots!(self, form(slots) => form(&slots[range]))
    }

    #[inline(always)]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Borrowed<'a>> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |index| self.get(index).unwrap_or(Borrowed::UNSET))
    }

    /// Like `iter().try_fold`, but with a loop for each form.
    #[inline(always)]
    pub fn try_fold<T, E>(
        self,
        start: T,
        mut step: impl FnMut(T, &Value) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut so_far = start;
        with_slots!(self, slots => for slot in slots {
            so_far = step(so_far, &slot.get())?;
        });
        Ok(so_far)
    }

    /// Where an item first is, if the form is narrow and could hold it.
    #[expect(clippy::option_option, reason = "the inner one is the answer")]
    pub fn position_of(self, item: &Value) -> Option<Option<usize>> {
        Some(match self {
            Slice::Values(_) => return None,
            Slice::Codes(codes) => memchr::memchr(Code::checked(item)?, codes),
            Slice::Ints(ints) => {
                let wanted = i32::checked(item)?;
                ints.iter().position(|&n| n == wanted)
            }
        })
    }

    /// The items in one form, with room for `room` of them, if they all fit.
    #[inline]
    pub(super) fn narrowed<T: Slot>(self, room: usize) -> Option<Vec<T>> {
        self.try_fold((), |(), item| T::checked(item).map(drop).ok_or(())).ok()?;
        let mut narrow = Vec::with_capacity(room);
        with_slots!(self, slots => narrow.extend(slots.iter().map(|slot| T::checked(&slot.get()).unwrap_or_default())));
        Some(narrow)
    }

    pub fn append_to(self, values: &mut Vec<Value>) {
        with_slots!(self, slots => values.extend(slots.iter().map(|slot| slot.get().clone())));
    }

    pub fn to_vec(self) -> Vec<Value> {
        let mut values = Vec::with_capacity(self.len());
        self.append_to(&mut values);
        values
    }

    /// Those that could hold other values: none of a narrow form.
    #[inline(always)]
    pub fn wide(self) -> &'a [Value] {
        if let Slice::Values(values) = self { values } else { &[] }
    }
}
