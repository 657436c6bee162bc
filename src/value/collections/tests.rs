//! Lists and tables against plain vectors, across every change of form.

use std::rc::Rc;

use proptest::collection::vec;
use proptest::proptest;

use super::list::List;
use crate::engine::seeded;
use crate::value::print::literal;
use crate::value::{Dict, Set, Slice, Table, Value, access, equal};

/// The items on each side of each form's limits. Later ones need wider forms.
fn item(number: usize) -> Value {
    match number {
        0..6 => Value::Int([0, 1, 127, -29, 5, -1][number]),
        6..11 => Value::Int([128, -30, 1000, i32::MAX.into(), i32::MIN.into()][number - 6]),
        11..14 => [" ", "\u{7f}", "#"][number - 11].into(),
        14..17 => [Value::None, Value::False, Value::True][number - 14].clone(),
        17..20 => ["\u{1f}", "é", "ab"][number - 17].into(),
        20 => Value::Int(1 << 31),
        _ => vec![Value::Int(1)].into(),
    }
}

/// Which items a list is mostly given: small ints, any ints, symbols, or anything.
const KINDS: [std::ops::Range<usize>; 4] = [0..6, 0..11, 11..17, 0..22];

fn shown(items: impl IntoIterator<Item: std::ops::Deref<Target = Value>>) -> Vec<String> {
    items.into_iter().map(|item| literal(&item).unwrap()).collect()
}

fn as_list(value: Value) -> List {
    let Value::List(list) = value else { panic!("a slice of a list is a list") };
    Rc::into_inner(list).unwrap()
}

/// Whether the two are one key, which also has each keep its hash.
fn are_one_key(a: &Value, b: &Value) -> bool {
    Set::of([a.clone(), b.clone()]).unwrap().len() == 1
}

/// Keys of each kind that a lookup treats in its own way.
fn key(number: i64) -> Value {
    match number % 5 {
        0 => Value::point(number, 1),
        1 => vec![Value::Int(number), Value::Int(2)].into(),
        2 => format!("the key {number}").into(),
        3 if number < 10 => (number == 3).into(),
        _ => Value::Int(number),
    }
}

#[test]
fn a_list_fits_one_line_of_memory_with_its_counts() {
    assert_eq!(size_of::<List>() + 2 * size_of::<usize>(), 64);
}

#[test]
fn a_long_list_is_as_narrow_as_its_items_allow() {
    let form = |list: &List| match list.as_slice() {
        Slice::Codes(_) => 1,
        Slice::Ints(_) => 4,
        Slice::Values(_) => 16,
    };
    let mut list = List::default();
    (0..100).for_each(|n| list.push(Value::Int(n)));
    assert_eq!(form(&list), 1);
    list.set(0, Value::Int(1000));
    assert_eq!((form(&list), form(&list.clone())), (4, 4));
    list.push(Value::True);
    assert_eq!(form(&list), 16);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_list_is_a_vector_in_every_form(
        kind in 0..4usize,
        steps in vec((0..20, 0..999usize, 0..999usize, 0..999usize), 0..150),
    ) {
        let (mut list, mut model) = (List::default(), Vec::<Value>::new());
        let mut earlier: Vec<(Value, Vec<String>)> = Vec::new();
        for (step, a, b, pick) in steps {
            let among = &KINDS[if pick % 60 == 0 { 3 } else { kind }];
            let new = item(among.start + pick / 7 % among.len());
            let (at, len) = (a % (model.len() + 1), model.len());
            let range = at..at + b % (len - at + 1);
            let more = Value::from(vec![new.clone(); b % 12]);
            match step {
                0..=4 => { list.push(new.clone()); model.push(new); }
                5 => { list.push_front(new.clone()); model.insert(0, new); }
                6 => { list.insert(at, new.clone()); model.insert(at, new); }
                7 => assert_eq!(shown(&list.pop()), shown(&model.pop())),
                8 => assert_eq!(shown(&list.pop_front()), shown(&(len > 0).then(|| model.remove(0)))),
                9 => assert_eq!(shown(&list.remove(at)), shown(&(at < len).then(|| model.remove(at)))),
                10 | 11 if at < len => {
                    if list.replace_inline(at, |_| new.is_inline().then(|| new.clone())).is_none() {
                        list.set(at, new.clone());
                    }
                    model[at] = new;
                }
                12 => { list.roll(at); model.rotate_right(at); }
                13 => {
                    list.splice(range.clone(), more.as_slice().unwrap());
                    model.splice(range, vec![new; b % 12]);
                }
                14 => { list.append(more.as_slice().unwrap()); model.extend(vec![new; b % 12]); }
                15 => {
                    let (whole, range) = (Rc::new(list), if b % 3 == 0 { range } else { at.min(1)..len });
                    earlier.extend((a % 2 == 0).then(|| (Value::List(Rc::clone(&whole)), shown(&model))));
                    list = as_list(whole.slice(range.clone(), pick % 2 == 0));
                    model = model[range].to_vec();
                }
                16 => list = list.clone(),
                17 if a % 4 == 0 => assert_eq!(shown(&list[..]), shown(&model)),
                18 if len < 30 => {
                    list = List::repeated(list.as_slice(), b % 3);
                    model = model.iter().cycle().take(len * (b % 3)).cloned().collect();
                }
                _ => {
                    let (ours, plain) = (Value::from(list), Value::tuple(model.clone()));
                    assert!(are_one_key(&ours, &plain) && equal(&ours, &plain).unwrap());
                    let is_there = shown(&model).contains(&literal(&new).unwrap());
                    assert_eq!(access::contains(&ours, &new).unwrap(), is_there);
                    for (other, items) in &earlier {
                        assert_eq!(are_one_key(&ours, other), *items == shown(&model));
                        assert_eq!(equal(&ours, other).unwrap(), *items == shown(&model));
                    }
                    list = as_list(ours);
                }
            }
            assert_eq!(list.len(), model.len());
            assert_eq!(shown(list.as_slice().iter()), shown(&model));
            assert_eq!(shown(list.item(at)), shown(model.get(at)));
        }
        for (other, items) in earlier {
            assert_eq!(shown(&other.into_vec().unwrap()), items);
        }
    }

    #[test]
    fn a_table_keeps_the_order_that_a_vector_would(
        keys in 1..200i64,
        steps in vec((0..6, 0..200i64), 0..600),
    ) {
        let (mut table, mut model) = (Table::<Value>::default(), Vec::<(i64, i64)>::new());
        let half = steps.len() as i64 / 2;
        for (n, (step, number)) in (0..).zip(steps) {
            // It grows, and then shrinks.
            let (step, number) = (if n < half { step + 1 } else { step / 2 + step / 5 }, number % keys);
            let at = model.iter().position(|entry| entry.0 == number);
            let found = match (step, at) {
                (0, _) => { at.map(|at| model.swap_remove(at)); table.remove(&key(number)).unwrap().is_some() }
                (1, _) => { at.map(|at| model.remove(at)); table.remove_in_order(&key(number)).unwrap().is_some() }
                (2, _) => { table = table.clone(); table.contains(&key(number)).unwrap() }
                _ => {
                    match at {
                        Some(at) => model[at].1 = n,
                        None => model.push((number, n)),
                    }
                    let (position, is_new) = table.find_or_add(key(number), Value::default).unwrap();
                    table.value_at_mut(position).set(Value::Int(n));
                    !is_new
                }
            };
            assert_eq!((found, table.len()), (at.is_some(), model.len()));
        }
        let entries = || model.iter().map(|&(number, n)| Value::pair(key(number), Value::Int(n)));
        let ours: Vec<Value> = table.iter().map(|(key, n)| Value::pair(key.clone(), n.clone())).collect();
        assert_eq!(shown(&ours), shown(&entries().collect::<Vec<_>>()));
        for number in 0..keys {
            assert_eq!(table.contains(&key(number)).unwrap(), model.iter().any(|entry| entry.0 == number));
        }
        let mut afresh = Dict::default();
        model.iter().rev().for_each(|&(number, n)| afresh.insert(key(number), Value::Int(n)).unwrap());
        assert_eq!(table.digest(), afresh.digest());
        assert!(are_one_key(&Dict::new(table, None).into(), &afresh.into()));
    }
}
