//! Tuples, texts and heaps against plain models, and arithmetic against another crate's.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any};
use proptest::{prop_oneof, proptest};

use super::order::{compare, sort_by};
use super::print::literal;
use super::{Heap, Packed, Result, Set, Value, access, arithmetic, equal};
use crate::diagnostic::{Source, Span};
use crate::engine::number::Num;
use crate::engine::seeded;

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
    fn small_tuples_are_added_item_by_item(pairs in vec((0..8usize, 0..8usize), 3..5)) {
        let most = if pairs.len() == 3 { 1 << 20 } else { 1 << 14 };
        let ints = [0, 1, -1, 5, -77, most / 2, most - 1, -most];
        let (a, b): (Vec<i64>, Vec<i64>) = pairs.iter().map(|&(a, b)| (ints[a], ints[b])).unzip();
        let expected = |op: fn(i64, i64) -> i64| {
            let ints: Vec<i64> = a.iter().zip(&b).map(|(a, b)| op(*a, *b)).collect();
            Packed::checked(&ints)
        };
        let [x, y] = [&a, &b].map(|ints| Packed::checked(ints).unwrap());
        assert_eq!(x.checked_add(y), expected(|a, b| a + b));
        assert_eq!(x.checked_sub(y), expected(|a, b| a - b));
    }

    #[test]
    fn a_heap_and_a_sort_give_the_standard_order(mut items in vec((0..9i64, 0..99i64), 0..200), in_order in 0..200usize) {
        let in_order = in_order.min(items.len());
        items[..in_order].sort_by_key(|item| item.0);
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
        assert_eq!(format!("{:?}", &*tuple.as_seq().unwrap()), format!("{a:?}"));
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
            forms = forms.map(|form| access::slice(form, start, Some(end), false).unwrap());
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
