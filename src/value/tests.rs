//! The containers against plain models, and arithmetic against another crate's.

use std::collections::VecDeque;
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any};
use proptest::{prop_oneof, proptest};

use super::order::{compare, sort_by};
use super::print::literal;
use super::{Heap, List, Result, Set, Table, Value, access, arithmetic, equal};
use crate::diagnostic::{Source, Span};
use crate::engine::number::Num;
use crate::engine::seeded;

fn int_of(value: &Value) -> i64 {
    value.as_number().and_then(|n| n.to_i64()).unwrap()
}

#[test]
fn a_value_is_two_words_with_room_for_a_failure() {
    assert_eq!(size_of::<Value>(), 16);
    assert_eq!(size_of::<std::result::Result<Value, ()>>(), 16);
}

/// Ints near the edges of each packed form.
fn edgy() -> impl Strategy<Value = i64> {
    let edge = prop_oneof![Just(0), Just(14), Just(20), Just(31), Just(62)];
    (edge, -2..=2i64, any::<bool>())
        .prop_map(|(bits, off, negative)| ((1i64 << bits) + off) * if negative { -1 } else { 1 })
}

fn fraction() -> impl Strategy<Value = (i128, i64)> {
    (
        (edgy(), edgy()).prop_map(|(a, b)| i128::from(a) * i128::from(b)),
        prop_oneof![Just(1), 1..9i64],
    )
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_table_keeps_the_order_that_a_list_would(steps in vec((0..5, 0..60i64), 0..400)) {
        let (mut table, mut model) = (Table::<Value>::default(), Vec::<(i64, i64)>::new());
        for (n, (step, key)) in (0..).zip(steps) {
            let at = model.iter().position(|entry| entry.0 == key);
            match (step, at) {
                (0, _) => assert_eq!(table.remove(&key.into()).unwrap().map(|entry| int_of(&entry.1)), at.map(|at| model.swap_remove(at).1)),
                (1 | 2, _) => assert_eq!(table.remove_in_order(&key.into()).unwrap().is_some(), at.map(|at| model.remove(at)).is_some()),
                (_, Some(at)) => model[at].1 = n,
                (_, None) => model.push((key, n)),
            }
            if step > 2 {
                table.insert(key.into(), Value::Int(n)).unwrap();
            }
            assert_eq!(table.iter().map(|(key, value)| (int_of(key), int_of(value))).collect::<Vec<_>>(), model);
            assert_eq!(table.len(), model.len());
        }
        for key in 0..60 {
            assert_eq!(table.contains(&Value::Int(key)).unwrap(), model.iter().any(|entry| entry.0 == key));
        }
    }

    #[test]
    fn a_list_is_a_deque(steps in vec((0..9, 0..200usize), 0..300)) {
        let (mut list, mut model) = (List::default(), VecDeque::new());
        for (n, (step, at)) in (0..).zip(steps) {
            let at = at % (model.len() + 1);
            match step {
                0..=2 => { list.push(Value::Int(n)); model.push_back(n); }
                3 => { list.push_front(Value::Int(n)); model.push_front(n); }
                4 => { list.insert(at, Value::Int(n)); model.insert(at, n); }
                5 => assert_eq!(list.pop().as_ref().map(int_of), model.pop_back()),
                6 => assert_eq!(list.pop_front().as_ref().map(int_of), model.pop_front()),
                7 => assert_eq!(list.remove(at).as_ref().map(int_of), model.remove(at)),
                _ => {
                    let whole = Rc::new(list);
                    let _sharer = (at % 2 == 0).then(|| Rc::clone(&whole));
                    let Value::List(rest) = whole.slice(at.min(1)..model.len()) else { panic!("a slice of a list is a list") };
                    list = Rc::into_inner(rest).unwrap();
                    model.drain(..at.min(1));
                }
            }
            assert!(list.iter().map(int_of).eq(model.iter().copied()));
        }
    }

    #[test]
    fn a_packed_list_is_a_list(steps in vec((0..16, -2..270i64), 0..40)) {
        let (mut list, mut model) = (List::default(), Vec::new());
        for (step, n) in steps {
            let at = n.unsigned_abs() as usize % (model.len() + 1);
            match step {
                0 => assert!(list.iter().map(int_of).eq(model.iter().copied())),
                1 => assert_eq!(list.pop().as_ref().map(int_of), model.pop()),
                2 => {
                    let whole = Rc::new(list);
                    let _sharer = (n % 2 == 0).then(|| Rc::clone(&whole));
                    let Value::List(rest) = whole.slice(at..model.len()) else { panic!("a slice of a list is a list") };
                    list = Rc::into_inner(rest).unwrap();
                    model.drain(..at);
                }
                3 => { list.extend([n, n / 2].map(Value::Int)); model.extend([n, n / 2]); }
                _ => { list.push(Value::Int(n)); model.push(n); }
            }
            assert_eq!(list.len(), model.len());
            assert!(Rc::new(list.clone()).into_vec().iter().map(int_of).eq(model.iter().copied()));
            if list.is_packed() {
                assert_eq!(list.own_item(at as i64).map(int_of), model.get(at).copied());
                assert_eq!(list.own_item(-1 - at as i64).map(int_of), model.iter().rev().nth(at).copied());
            }
        }
    }

    #[test]
    fn a_heap_and_a_sort_give_the_standard_order(mut items in vec((0..9i64, 0..99i64), 0..80)) {
        let mut heap = Heap::default();
        items.iter().for_each(|&(x, y)| heap.push(Value::point(x, y)).unwrap());
        let mut by_first = items.clone();
        sort_by(&mut by_first, |a, b| Ok(a.0 < b.0)).unwrap();
        items.sort_by_key(|item| item.0);
        assert_eq!(by_first, items);
        items.sort_unstable();
        assert_eq!(std::iter::from_fn(|| heap.pop().unwrap()?.as_xy()).collect::<Vec<_>>(), items);
    }

    #[test]
    fn a_tuple_and_a_list_of_its_items_are_one_key(a in vec(edgy(), 0..6), b in vec(edgy(), 0..6)) {
        let values = |ints: &[i64]| ints.iter().copied().map(Value::Int).collect::<Vec<_>>();
        let (tuple, other) = (Value::tuple(values(&a)), Value::tuple(values(&b)));
        assert!(tuple.as_seq().unwrap().iter().map(int_of).eq(a.iter().copied()));
        assert_eq!(Set::of([tuple.clone(), values(&a).into()]).unwrap().len(), 1);
        assert_eq!(equal(&tuple, &other).unwrap(), a == b);
        assert_eq!(compare(&tuple, &other).unwrap(), a.cmp(&b));
    }

    #[test]
    fn a_text_is_its_characters_in_every_form(text in "[aé🎄]{0,9}|[ab]{70,90}|[aé]{70,90}", cuts in vec((0..9i64, -9..99i64), 1..5)) {
        let mut model: Vec<char> = text.chars().collect();
        let mut forms = [Value::from(text.clone()), Span::whole(&Source::new("file", text)).into()];
        for (start, end) in cuts {
            let len = model.len() as i64;
            let (from, to) = (start.min(len), if end < 0 { (len + end).max(0) } else { end.min(len) });
            model = model[from as usize..to.max(from) as usize].to_vec();
            forms = forms.map(|form| access::slice(form, start, Some(end)).unwrap());
            let plain = Value::from(String::from_iter(&model));
            assert_eq!(Set::of(forms.iter().cloned().chain([plain])).unwrap().len(), 1);
            for form in &forms {
                assert_eq!(form.char_count(), Some(model.len()));
                for at in (0..=model.len()).rev().chain((0..model.len()).step_by(7)) {
                    assert_eq!(form.char_at(at).and_then(|c| c.as_char()), model.get(at).copied());
                }
            }
        }
    }

    #[test]
    fn arithmetic_is_exact(a in fraction(), b in fraction(), small in 0..70usize) {
        let ours = |(n, d): (i128, i64)| Value::from(&Num::from(n) / &Num::from(d));
        let theirs = |(n, d): (i128, i64)| BigRational::new(n.into(), d.into());
        let check = |op: fn(Value, Value) -> Result<Value>, a, b, expected: String| {
            assert_eq!(literal(&op(a, b).unwrap()).unwrap(), expected);
        };
        let (x, y) = (theirs(a), theirs(b));
        check(arithmetic::add, ours(a), ours(b), (&x + &y).to_string());
        check(arithmetic::subtract, ours(a), ours(b), (&x - &y).to_string());
        check(arithmetic::multiply, ours(a), ours(b), (&x * &y).to_string());
        check(arithmetic::power, ours(a), (small % 5).into(), x.pow(small as i32 % 5).to_string());
        assert_eq!(compare(&ours(a), &ours(b)).unwrap(), x.cmp(&y));
        if b.0 != 0 {
            check(arithmetic::divide, ours(a), ours(b), (&x / &y).to_string());
            check(arithmetic::floor_divide, ours(a), ours(b), (&x / &y).floor().to_string());
            check(arithmetic::modulo, ours(a), ours(b), (&x - (&x / &y).floor() * &y).to_string());
        }
        let (p, q) = (BigInt::from(a.0), BigInt::from(b.0));
        let (m, n) = (|| ours((a.0, 1)), || ours((b.0, 1)));
        check(arithmetic::bit_and, m(), n(), (&p & &q).to_string());
        check(arithmetic::bit_or, m(), n(), (&p | &q).to_string());
        check(arithmetic::bit_xor, m(), n(), (&p ^ &q).to_string());
        check(arithmetic::shift_left, m(), small.into(), (&p << small).to_string());
        check(arithmetic::shift_right, m(), small.into(), (&p >> small).to_string());
        assert_eq!(Num::from(a.0).gcd(&Num::from(b.0)).to_string(), p.gcd(&q).to_string());
    }
}
