//! Every way to choose or order items.

use crate::library::framework::{
    Blamed, Builtin, Gives, Iterable, LIST, Natural, Produced, SEQUENCE, Variadic, builtin,
};
use crate::value::{Extent, Items, Result, Rows, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("combinations(items, k)", combinations)
        .doc("Every choice of `k` items, as a tuple that keeps their order.")
        .example("combinations(1..4, 2)", "[(1, 2), (1, 3), (2, 3)]"),
    builtin!("subsets(items)", subsets)
        .doc("The sequence of every choice of any size: shortest first, then as `combinations`.")
        .example("subsets([3, 1]).list()", "[(), (3,), (1,), (3, 1)]"),
    builtin!("permutations(items)", |mut items: Iterable| Ok(orders(items.vec()?, None)))
        .doc("Every order of the items, as a tuple. Those that start with the first come first.")
        .example(
            r#""abc".permutations().map(join)"#,
            r#"["abc", "acb", "bac", "bca", "cab", "cba"]"#,
        ),
    builtin!("permutations(items, k)", |mut items: Iterable, k: Natural| Ok(orders(
        items.vec()?,
        Some(k.count())
    )))
    .doc("Every order of every choice of `k` items.")
    .example(r#""abc".permutations(2).map(join)"#, r#"["ab", "ac", "ba", "bc", "ca", "cb"]"#),
    builtin!("cartesian(a, b, …)", |sides: Variadic<Iterable>| cartesian(sides)
        .map(Produced::<LIST>::Items))
    .doc("Every tuple of one item from each argument. The last place changes fastest.")
    .example("cartesian(0..2, [5, 6])", "[(0, 5), (0, 6), (1, 5), (1, 6)]"),
];

/// The tuples that `indices` pick, as `advance` moves them on from each to the next.
struct Picks<F> {
    left: usize,
    indices: Vec<usize>,
    /// The last serves every place from its own on.
    sources: Vec<Vec<Value>>,
    /// Gives the first place that it changed.
    advance: F,
    row: Vec<Value>,
    /// The first place of `row` that is behind `indices`.
    stale: usize,
}

impl<F: FnMut(&mut [usize]) -> usize> Rows for Picks<F> {
    fn next_row(&mut self) -> Result<Option<&[Value]>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        for (at, part) in self.row.iter_mut().enumerate().skip(self.stale) {
            part.set(self.sources[at.min(self.sources.len() - 1)][self.indices[at]].clone());
        }
        self.stale = (self.advance)(&mut self.indices);
        Ok(Some(&self.row))
    }
}

fn tuples(
    count: usize,
    (indices, width): (Vec<usize>, usize),
    sources: Vec<Vec<Value>>,
    advance: impl FnMut(&mut [usize]) -> usize + 'static,
) -> Items {
    let row = vec![Value::Unset; width];
    Items::Rows(Box::new(Picks { left: count, indices, sources, advance, row, stale: 0 }), count)
}

/// `usize::MAX` if it is that or more. `k` must be at most `n`.
fn binomial(n: usize, k: usize) -> usize {
    let grown = |ways: usize, i: usize| {
        usize::try_from(ways as u128 * (n - i) as u128 / (i as u128 + 1)).ok()
    };
    (0..k.min(n - k)).try_fold(1, grown).unwrap_or(usize::MAX)
}

fn combinations(mut items: Iterable, k: Natural) -> Result<Produced> {
    Ok(Produced::Items(choices(items.vec()?, k.count())))
}

fn subsets(mut items: Iterable) -> Result<Gives<SEQUENCE>> {
    let items = items.vec()?;
    Ok(Gives(Value::sequence(move || {
        let items = items.clone();
        let mut all = (0..=items.len()).flat_map(move |k| choices(items.clone(), k));
        Ok(Items::made(Extent::Unknown, move || all.next().transpose()))
    })))
}

fn choices(items: Vec<Value>, k: usize) -> Items {
    let Some(spare) = items.len().checked_sub(k) else { return Items::NONE };
    let advance = move |indices: &mut [usize]| {
        let Some(at) = (0..k).rfind(|&at| indices[at] < at + spare) else { return 0 };
        let from = indices[at] + 1;
        indices[at..].iter_mut().zip(from..).for_each(|(index, next)| *index = next);
        at
    };
    tuples(binomial(items.len(), k), ((0..k).collect(), k), vec![items], advance)
}

fn orders(items: Vec<Value>, k: Option<usize>) -> Produced {
    let (n, k) = (items.len(), k.unwrap_or(items.len()));
    let Some(spare) = n.checked_sub(k) else { return Produced::Items(Items::NONE) };
    let count = (spare + 1..=n).try_fold(1, usize::checked_mul).unwrap_or(usize::MAX);
    // Each place swaps in the items after it one by one, and is then rotated back to their order.
    let mut swapped = vec![0; k];
    let advance = move |indices: &mut [usize]| {
        for at in (0..k).rev() {
            swapped[at] += 1;
            if at + swapped[at] < n {
                indices.swap(at, at + swapped[at]);
                return at;
            }
            swapped[at] = 0;
            indices[at..].rotate_left(1);
        }
        0
    };
    Produced::Items(tuples(count, ((0..n).collect(), k), vec![items], advance))
}

fn cartesian(Variadic(mut sides): Variadic<Iterable>) -> Result<Items> {
    let mut count = 1usize;
    for side in &mut sides {
        *side.value = side.value.take().stored().blame(side.slot)?;
        count = count.saturating_mul(side.read(|side| side.items()?.must_end())?);
    }
    if count == 0 {
        return Ok(Items::NONE);
    }
    if let [xs, ys] = &sides[..]
        && let (xs @ Value::Range(_), ys @ Value::Range(_)) = (&*xs.value, &*ys.value)
        && let (Items::Ints(xs), Items::Ints(ys)) = (xs.items()?, ys.items()?)
    {
        let (mut x, mut y) = (xs.start, ys.start);
        return Ok(Items::made(Extent::Exactly(count), move || {
            (x, y) = if y == ys.end { (x + 1, ys.start + 1) } else { (x, y + 1) };
            Ok((x < xs.end).then(|| Value::point(x, y - 1)))
        }));
    }
    let sources = sides.iter_mut().map(Iterable::vec).collect::<Result<Vec<_>>>()?;
    let sizes: Vec<usize> = sources.iter().map(Vec::len).collect();
    let advance = move |indices: &mut [usize]| {
        for (at, (index, size)) in indices.iter_mut().zip(&sizes).enumerate().rev() {
            *index += 1;
            if *index < *size {
                return at;
            }
            *index = 0;
        }
        0
    };
    Ok(tuples(count, (vec![0; sources.len()], sources.len()), sources, advance))
}
