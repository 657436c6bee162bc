//! Every way to choose or order items.

use crate::engine::limits::{afford, poll};
use crate::library::args::Blamed;
use crate::library::gather::room_for;
use crate::library::{Args, Builtin};
use crate::value::{Result, Tuple, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("combinations(items, k)", combinations)
        .doc("Every choice of `k` items, as a tuple that keeps their order.")
        .example("combinations(1..4, 2)", "[(1, 2), (1, 3), (2, 3)]"),
    Builtin::plain("permutations(items)", permutations)
        .doc("Every order of the items, as a tuple. Those that start with the first come first.")
        .example(
            r#""abc".permutations().map(join)"#,
            r#"["abc", "acb", "bac", "bca", "cab", "cba"]"#,
        ),
    Builtin::plain("cartesian(a, b, …)", cartesian)
        .doc("Every tuple of one item from each argument. The last place changes fastest.")
        .example("cartesian(0..2, [5, 6])", "[(0, 5), (0, 6), (1, 5), (1, 6)]"),
];

/// The `count` tuples that `indices` pick, as `advance` moves them on from each to the next.
#[inline(always)]
fn tuples<'a>(
    count: usize,
    mut indices: Vec<usize>,
    item: impl Fn(usize, usize) -> &'a Value,
    advance: impl Fn(&mut [usize]),
) -> Result<Value> {
    let picked = |indices: &[usize]| match *indices {
        [a, b] => Value::pair(item(0, a).clone(), item(1, b).clone()),
        _ => Value::tuple(indices.iter().enumerate().map(|(at, &index)| item(at, index).clone())),
    };
    if count > 0 && !picked(&indices).is_inline() {
        let each = size_of::<Value>() + size_of::<Tuple>().max(size_of::<Value>() * indices.len());
        afford::<u8>(count.saturating_mul(each))?;
    }
    let mut all = room_for(count)?;
    for _ in 0..count {
        poll()?;
        all.push(picked(&indices));
        advance(&mut indices);
    }
    Ok(all.into())
}

/// `usize::MAX` if it is that or more. `k` must be at most `n`.
fn binomial(n: usize, k: usize) -> usize {
    let grown = |ways: usize, i: usize| {
        usize::try_from(ways as u128 * (n - i) as u128 / (i as u128 + 1)).ok()
    };
    (0..k.min(n - k)).try_fold(1, grown).unwrap_or(usize::MAX)
}

fn combinations(args: &mut Args) -> Result<Value> {
    let (items, k) = (args.vec(0)?, args.count(1)?);
    let Some(spare) = items.len().checked_sub(k) else { return Ok(Vec::new().into()) };
    let advance = |indices: &mut [usize]| {
        if let Some(at) = (0..k).rfind(|&at| indices[at] < at + spare) {
            let from = indices[at] + 1;
            indices[at..].iter_mut().zip(from..).for_each(|(index, next)| *index = next);
        }
    };
    tuples(binomial(items.len(), k), (0..k).collect(), |_, index| &items[index], advance)
}

fn permutations(args: &mut Args) -> Result<Value> {
    let items = args.vec(0)?;
    let count = (1..=items.len()).try_fold(1, usize::checked_mul).unwrap_or(usize::MAX);
    tuples(count, (0..items.len()).collect(), |_, index| &items[index], next_order)
}

/// Moves on to the next order in the dictionary, if there is one.
fn next_order(indices: &mut [usize]) {
    let Some(pivot) = indices.windows(2).rposition(|pair| pair[0] < pair[1]) else { return };
    let successor = indices.iter().rposition(|&index| index > indices[pivot]).unwrap_or(pivot);
    indices.swap(pivot, successor);
    indices[pivot + 1..].reverse();
}

fn cartesian(args: &mut Args) -> Result<Value> {
    let mut count = 1usize;
    for (at, source) in args.0.iter().enumerate() {
        count =
            count.saturating_mul(source.items().and_then(|items| items.finite_len()).blame(at)?);
    }
    if count == 0 {
        return Ok(Vec::new().into());
    }
    afford::<Value>(count)?;
    let sources = (0..args.0.len()).map(|at| args.vec(at)).collect::<Result<Vec<_>>>()?;
    let advance = |indices: &mut [usize]| {
        for (index, source) in indices.iter_mut().zip(&sources).rev() {
            *index += 1;
            if *index < source.len() {
                break;
            }
            *index = 0;
        }
    };
    tuples(count, vec![0; sources.len()], |at, index| &sources[at][index], advance)
}
