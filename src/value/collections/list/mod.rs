//! Lists: cheap to change at both ends, and stored as narrowly as their items allow.
//!
//! A list that is long or is copied takes a narrow form, and widens when it is given an item that
//! does not fit. Code that must have values side by side gets them from `Deref`. A narrow list
//! spells them out for that, and stays wide from its next change on, so no loop goes to and fro.

use std::cell::{Cell, OnceCell};
use std::ops::{Deref, DerefMut, Range};
use std::rc::Rc;

use super::deque::Deque;
use super::narrow::{Code, Slice, Slot};
use crate::runtime::stack::deeper;
use crate::value::{Borrowed, Value};

/// A list is narrowed when it has this many items.
const LONG: usize = if cfg!(test) { 6 } else { 64 };
/// A copy is narrowed sooner, as it is likely to be one of many states.
const LONG_COPY: usize = if cfg!(test) { 3 } else { 8 };

pub struct List {
    store: Store,
    /// What `hash` has worked out since the last change, or 0.
    pub(in crate::value) hash: Cell<u64>,
    /// A narrow list's items as values, once something has needed those.
    #[expect(clippy::box_collection, reason = "it keeps a list within one line of memory")]
    spelt_out: OnceCell<Box<Vec<Value>>>,
}

/// The first three each hold a `Deque`. The last tag is far from theirs, so that a `match` compares
/// them: a jump through a table costs as much as the rest of reading an item.
#[repr(u8)]
enum Store {
    Values {
        stays_wide: bool,
        gap: u32,
        slots: Vec<Value>,
    },
    Ints {
        gap: u32,
        slots: Vec<i32>,
    },
    Codes {
        gap: u32,
        slots: Vec<Code>,
    },
    /// Another list's items, until this one is changed. That list is no view.
    View(Rc<List>, Range<usize>) = 200,
}

/// Evaluates `$body` on the `Deque` of a list that has been through `own`.
macro_rules! with_deque {
    ($list:expr, $deque:ident => $body:expr) => {
        match &mut $list.store {
            Store::Values { gap, slots, .. } => {
                let $deque = &mut Deque { slots, gap };
                $body
            }
            Store::Ints { gap, slots } => {
                let $deque = &mut Deque { slots, gap };
                $body
            }
            Store::Codes { gap, slots } => {
                let $deque = &mut Deque { slots, gap };
                $body
            }
            Store::View(..) => unreachable!("a view is copied before it is changed"),
        }
    };
}

mod changes;

impl Store {
    #[inline(always)]
    fn wide(slots: Vec<Value>, stays_wide: bool) -> Store {
        Store::Values { stays_wide, gap: 0, slots }
    }

    fn narrow(items: &[Value], room: usize) -> Option<Store> {
        let codes = Slice::Values(items).narrowed(room).map(|slots| Store::Codes { gap: 0, slots });
        codes.or_else(|| Some(Store::Ints { gap: 0, slots: Slice::Values(items).narrowed(room)? }))
    }

    #[inline(always)]
    fn holds(&self, item: &Value) -> bool {
        match self {
            Store::Ints { .. } => i32::checked(item).is_some(),
            Store::Codes { .. } => Code::checked(item).is_some(),
            Store::Values { .. } | Store::View(..) => true,
        }
    }
}

impl From<Store> for List {
    #[inline(always)]
    fn from(store: Store) -> List {
        List { store, hash: Cell::new(0), spelt_out: OnceCell::new() }
    }
}

// Reading.
impl List {
    #[inline(always)]
    pub fn len(&self) -> usize {
        match &self.store {
            Store::Values { gap, slots, .. } => slots.len() - *gap as usize,
            Store::Ints { gap, slots } => slots.len() - *gap as usize,
            Store::Codes { gap, slots } => slots.len() - *gap as usize,
            Store::View(_, range) => range.end - range.start,
        }
    }

    /// The items, in whichever form they have.
    #[inline(always)]
    pub fn as_slice(&self) -> Slice<'_> {
        #[inline(never)]
        fn otherwise(list: &List) -> Slice<'_> {
            match &list.store {
                Store::Values { .. } => list.as_slice(),
                Store::Ints { gap, slots } => Slice::Ints(&slots[*gap as usize..]),
                Store::Codes { gap, slots } => Slice::Codes(&slots[*gap as usize..]),
                Store::View(whole, range) => whole.as_slice().part(range.clone()),
            }
        }
        match &self.store {
            Store::Values { gap, slots, .. } => Slice::Values(&slots[*gap as usize..]),
            _ => otherwise(self),
        }
    }

    /// `item`, unless it is a view.
    #[inline(always)]
    pub fn own_item(&self, index: usize) -> Option<Borrowed<'_>> {
        #[inline(always)]
        fn get<T: Slot>(slots: &[T], gap: u32, index: usize) -> Option<Borrowed<'_>> {
            slots.get(index.checked_add(gap as usize)?).map(Slot::get)
        }
        match &self.store {
            Store::Values { gap, slots, .. } => get(slots, *gap, index),
            Store::Ints { gap, slots } => get(slots, *gap, index),
            Store::Codes { gap, slots } => get(slots, *gap, index),
            Store::View(..) => None,
        }
    }

    #[inline(always)]
    pub fn item(&self, index: usize) -> Option<Borrowed<'_>> {
        #[cold]
        #[inline(never)]
        fn otherwise(list: &List, index: usize) -> Option<Borrowed<'_>> {
            list.as_slice().get(index)
        }
        self.own_item(index).or_else(|| otherwise(self, index))
    }

    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        !matches!(self.as_slice(), Slice::Values(_))
    }

    /// An item that will not be asked for again, moved out if nothing else holds the list.
    #[inline(always)]
    pub fn pass_on(self: &mut Rc<List>, index: usize) -> Option<Value> {
        match Rc::get_mut(self) {
            Some(List { store: Store::Values { gap, slots, .. }, .. }) => {
                slots.get_mut(index.checked_add(*gap as usize)?).map(Value::take)
            }
            _ => self.item(index).as_deref().cloned(),
        }
    }

    /// The items, moved out if nothing else holds the list.
    pub fn into_vec(mut self: Rc<List>) -> Vec<Value> {
        let Some(List { store: Store::Values { gap, slots, .. }, .. }) = Rc::get_mut(&mut self)
        else {
            return self.as_slice().to_vec();
        };
        if *gap > 0 {
            let start = *gap as usize;
            Deque { slots, gap }.close_gap(start);
        }
        std::mem::take(slots)
    }
}

// Copying.
impl List {
    /// Its items `times` over.
    pub fn repeated(items: Slice, times: usize) -> List {
        let (items, len) = (items.to_vec(), items.len() * times);
        match Store::narrow(&items, 0).filter(|_| len >= LONG) {
            Some(Store::Ints { gap, slots }) => Store::Ints { gap, slots: slots.repeat(times) },
            Some(Store::Codes { gap, slots }) => Store::Codes { gap, slots: slots.repeat(times) },
            _ if let [item] = &items[..] => Store::wide(vec![item.clone(); len], false),
            _ => Store::wide(items.iter().cycle().take(len).cloned().collect(), false),
        }
        .into()
    }

    /// A list of the items at `range`, with room for `more`.
    pub fn copy_of(&self, range: Range<usize>, more: usize) -> List {
        fn copy<T: Clone>(items: &[T], room: usize) -> Vec<T> {
            let mut slots = Vec::with_capacity(room);
            slots.extend_from_slice(items);
            slots
        }
        let stays_wide = self.spelt_out.get().is_some()
            || matches!(self.store, Store::Values { stays_wide: true, .. });
        let (room, narrows) = (range.len() + more, range.len() >= LONG_COPY && !stays_wide);
        match self.as_slice().part(range) {
            Slice::Ints(items) if narrows => Store::Ints { gap: 0, slots: copy(items, room) },
            Slice::Codes(items) if narrows => Store::Codes { gap: 0, slots: copy(items, room) },
            Slice::Values(items) if narrows && let Some(store) = Store::narrow(items, room) => {
                store
            }
            items => {
                let mut slots = Vec::with_capacity(room);
                items.append_to(&mut slots);
                Store::wide(slots, stays_wide)
            }
        }
        .into()
    }

    /// The items at `range`. They are shared rather than copied if they are most of the list, so
    /// that recursion on `xs[1..]` copies it about twice in all, or if the slice `is_fleeting`, and
    /// so cannot keep a long list alive.
    pub fn slice(mut self: Rc<List>, range: Range<usize>, is_fleeting: bool) -> Value {
        if let Some(list) = Rc::get_mut(&mut self)
            && !matches!(list.store, Store::View(..))
        {
            list.own();
            with_deque!(list, deque => deque.keep(range));
            return Value::List(self);
        }
        let (whole, offset) = match &self.store {
            Store::View(whole, part) => (whole, part.start),
            _ => (&self, 0),
        };
        if !is_fleeting && range.len() < (whole.len() / 2).max(4) {
            return self.copy_of(range, 0).into();
        }
        List::from(Store::View(Rc::clone(whole), offset + range.start..offset + range.end)).into()
    }
}

impl Default for List {
    #[inline]
    fn default() -> List {
        List::with_capacity(0)
    }
}

/// A list is mostly copied to be changed, so the copy has room for one more item.
impl Clone for List {
    fn clone(&self) -> List {
        self.copy_of(0..self.len(), 1)
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        #[inline(never)]
        fn otherwise(list: &List) -> &[Value] {
            match (&list.store, list.as_slice()) {
                (_, Slice::Values(values)) => values,
                // Each of a run of long views would spell out much the same items.
                (Store::View(whole, range), _) if range.len() >= whole.len() / 2 => {
                    &whole[range.clone()]
                }
                (_, narrow) => list.spelt_out.get_or_init(|| Box::new(narrow.to_vec())),
            }
        }
        match &self.store {
            Store::Values { gap, slots, .. } => &slots[*gap as usize..],
            _ => otherwise(self),
        }
    }
}

impl DerefMut for List {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Value] {
        // Only the wide form can hold this.
        self.admit(&Value::Unset);
        match &mut self.store {
            Store::Values { gap, slots, .. } => &mut slots[*gap as usize..],
            _ => unreachable!("it has just been widened"),
        }
    }
}

impl Drop for List {
    fn drop(&mut self) {
        let Store::Values { slots, .. } = &mut self.store else { return };
        if slots.iter().all(Value::is_inline) {
            slots.drain(..).for_each(std::mem::forget);
        } else {
            deeper(|| slots.drain(..).for_each(Value::discard));
        }
    }
}

impl From<Vec<Value>> for List {
    #[inline]
    fn from(mut slots: Vec<Value>) -> List {
        Deque { slots: &mut slots, gap: &mut 0 }.give_back_room();
        let len = slots.len();
        let mut list = List::from(Store::wide(slots, false));
        if len >= LONG {
            list.try_narrowing(len);
        }
        list
    }
}

/// A list.
impl From<Vec<Value>> for Value {
    #[inline]
    fn from(slots: Vec<Value>) -> Value {
        List::from(slots).into()
    }
}

/// Collects a list.
impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Value {
        Vec::from_iter(items).into()
    }
}
