//! Random rules of pencil puzzles about the unknowns `v`, each with its meaning in plain Rust.

use super::blocks::Maker;

/// `None` stands for a `none` that is used as a number, a bad index or a division by zero.
pub type Meaning<T> = Box<dyn Fn(&[i64]) -> Option<T>>;

pub type Term<T> = (String, Meaning<T>);

fn term<T>(text: String, meaning: impl Fn(&[i64]) -> Option<T> + 'static) -> Term<T> {
    (text, Box::new(meaning))
}

/// For each node, the least that the edges join it to.
fn pieces(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut pieces: Vec<usize> = (0..count).collect();
    for &(a, b) in edges.iter().cycle().take(count * edges.len()) {
        (pieces[a], pieces[b]) = (pieces[a].min(pieces[b]), pieces[a].min(pieces[b]));
    }
    pieces
}

fn sides(count: usize) -> Vec<(usize, usize)> {
    let pairs = (0..count).flat_map(|a| [(a, a + 1), (a, a + 3)]);
    pairs.filter(|&(a, b)| b < count && (b == a + 3 || b % 3 > 0)).collect()
}

fn region_sums(cells: &[i64], weights: &[i64]) -> Vec<i64> {
    let mut edges = sides(cells.len());
    edges.retain(|&(a, b)| cells[a] == cells[b]);
    let pieces = pieces(cells.len(), &edges);
    let sum =
        |own: &usize| pieces.iter().zip(weights).filter(|it| it.0 == own).map(|it| it.1).sum();
    pieces.iter().map(sum).collect()
}

/// `v` is a grid, three cells wide.
pub fn about_regions(maker: &mut Maker, count: usize) -> Term<bool> {
    let [a, b, k] = [count, count, 5].map(|limit| maker.below(limit));
    let (k, symbol) = (k as i64, maker.symbol());
    let weights: Vec<i64> = (0..count).map(|_| maker.below(3) as i64).collect();
    let (cells, label): (_, fn(&i64) -> i64) = maker.pick(&[
        ("v", (|n| *n) as fn(&i64) -> i64),
        ("v.map(n => n > 1)", |n| i64::from(*n > 1)),
        (r#"v.map(n => "abba"[n])"#, |n| [0, 1, 1, 0][*n as usize]),
        ("v.map(n => (n % 2, 0))", |n| n % 2),
    ]);
    let (grid, ones) = (format!("{cells}.chunks(3).grid()"), vec![1; count]);
    let sums = move |v: &[i64], weights: &[i64]| {
        region_sums(&v.iter().map(label).collect::<Vec<_>>(), weights)
    };
    let holds = move |a: i64, b: i64| super::bools::holds(symbol, &a, &b);
    let is_one_piece = |v: &[i64], is_own: &dyn Fn(i64) -> bool| {
        let own: Vec<i64> = v.iter().map(|n| i64::from(is_own(*n))).collect();
        region_sums(&own, &own).iter().all(|n| [0, own.iter().sum()].contains(n))
    };
    match maker.below(7) {
        6 => {
            let text =
                |only| format!("connected(v.map(n => n % 2 == 0).chunks(3).grid(), only: {only})");
            term(format!("{} and {}", text(true), text(false)), move |v| {
                Some(is_one_piece(v, &|n| n % 2 == 0) && is_one_piece(v, &|n| n % 2 == 1))
            })
        }
        0 => {
            term(format!("{grid}.region_sizes().values() == v"), move |v| Some(sums(v, &ones) == v))
        }
        1 => term(format!("{grid}.region_sizes().values()[{a}] {symbol} {k}"), move |v| {
            Some(holds(sums(v, &ones)[a], k))
        }),
        2 => term(format!("{grid}.region_sizes().all(n => n {symbol} {k})"), move |v| {
            Some(sums(v, &ones).into_iter().all(|n| holds(n, k)))
        }),
        3 | 4 => {
            let text = format!("{grid}.region_sums({weights:?}.chunks(3).grid()).values()");
            term(format!("{text}[{a}] {symbol} {text}[{b}] + v[{a}] - 1"), move |v| {
                Some(holds(sums(v, &weights)[a], sums(v, &weights)[b] + v[a] - 1))
            })
        }
        _ => term(format!("connected(v.chunks(3).grid(), only: {})", k % 3), move |v| {
            Some(is_one_piece(v, &|n| n == k % 3))
        }),
    }
}

/// Each of `v` says whether one of some edges among nine points is there. They may cross.
pub fn about_edges(maker: &mut Maker, count: usize) -> Term<bool> {
    let mut edges = sides(9);
    edges.extend([(0, 4), (1, 3), (4, 8), (2, 6)].into_iter().take(maker.below(5)));
    while edges.len() > count {
        edges.remove(maker.below(edges.len()));
    }
    let point = |node: usize| (node % 3, node / 3);
    let keys: Vec<_> = edges.iter().map(|&(a, b)| (point(a), point(b))).collect();
    let dict = format!("dict(zip({keys:?}, v.map(n => n > 0)))");
    let on = move |v: &[i64]| -> Vec<_> {
        edges.iter().zip(v).filter(|it| *it.1 > 0).map(|it| *it.0).collect()
    };
    let degree =
        |on: &[(usize, usize)], node| on.iter().filter(|it| it.0 == node || it.1 == node).count();
    // Each edge beyond those of a forest closes one.
    let loops = |on: &[(usize, usize)]| {
        on.len()
            + pieces(9, on).into_iter().enumerate().filter(|(node, least)| node == least).count()
            - 9
    };
    let [a, b, k] = [9, 9, 3].map(|limit| maker.below(limit));
    match maker.below(6) {
        0 | 1 => term(format!("one_loop({dict})"), move |v| {
            Some(loops(&on(v)) == 1 && (0..9).all(|node| matches!(degree(&on(v), node), 0 | 2)))
        }),
        2 | 3 => term(format!("no_loop({dict})"), move |v| Some(loops(&on(v)) == 0)),
        4 => term(format!("{dict}.degree({:?}) == {k}", point(a)), move |v| {
            Some(degree(&on(v), a) == k)
        }),
        _ => term(format!("{dict}.linked({:?}, {:?})", point(a), point(b)), move |v| {
            Some(on(v).contains(&(a.min(b), a.max(b))))
        }),
    }
}

/// A test of `n`.
fn test(maker: &mut Maker, count: usize) -> (String, impl Fn(&[i64], i64) -> Option<bool> + use<>) {
    let (at, symbol, divides) = (maker.below(count), maker.symbol(), maker.below(5) == 0);
    let text = format!("{} {symbol} v[{at}]", if divides { "4 // n" } else { "n" });
    (text, move |v: &[i64], n: i64| {
        let n = if divides { (n != 0).then(|| num_integer::div_floor(4, n))? } else { n };
        Some(super::bools::holds(symbol, &n, &v[at]))
    })
}

fn list(maker: &mut Maker, count: usize, depth: usize) -> Term<Vec<i64>> {
    if depth == 0 {
        return if maker.below(4) == 0 {
            term("[2, 0, 3, 1, 2].filter(n => n != v[0])".into(), |v| {
                Some([2, 0, 3, 1, 2].into_iter().filter(|n| *n != v[0]).collect())
            })
        } else {
            term("v".into(), |v| Some(v.to_vec()))
        };
    }
    let ((list, items), (test, passes)) = (list(maker, count, depth - 1), test(maker, count));
    let [a, b, form] = [count, count, 8].map(|limit| maker.below(limit));
    let text = match form {
        0 => format!("{list}.filter(n => {test})"),
        1 => format!("[n for n in {list} if {test}]"),
        2 | 3 => format!("{list}.take_while(n => {test})"),
        4 => format!("{list}.map(n => 3 - n)"),
        5 => format!("{list}[v[{a}] - 2..]"),
        6 => format!("{list}[v[{a}] - 1..v[{b}] - 2]"),
        _ => format!("{list}[..=-v[{b}]]"),
    };
    term(text, move |v| {
        let (items, mut kept) = (items(v)?, Vec::new());
        let len = items.len() as i64;
        let place = |at: i64| if at < 0 { at + len } else { at };
        for (at, n) in (0..).zip(items) {
            match form {
                0..=3 if passes(v, n)? => kept.push(n),
                2 | 3 => break,
                4 => kept.push(3 - n),
                5 if at >= place(v[a] - 2) => kept.push(n),
                6 if (place(v[a] - 1)..place(v[b] - 2)).contains(&at) => kept.push(n),
                7 if at <= place(-v[b]) => kept.push(n),
                _ => {}
            }
        }
        Some(kept)
    })
}

/// A number that a list gives, or `none`.
fn found(maker: &mut Maker, count: usize) -> Term<Option<i64>> {
    let depth = maker.below(3);
    let ((list, items), (test, passes)) = (list(maker, count, depth), test(maker, count));
    let [a, form] = [count, 14].map(|limit| maker.below(limit));
    let text = match form {
        0 => format!("{list}.len()"),
        1 => format!("{list}.sum()"),
        2 => format!("{list}.count(n => {test})"),
        3 => format!("{list}.min()"),
        4 => format!("{list}.max(default: -1)"),
        5 => format!("{list}.min(key: n => n % 2)"),
        6 => format!("first(n for n in {list} if {test})"),
        7 => format!("{list}.first(n => {test})"),
        8 => format!("{list}.index_of(n => {test})"),
        9 => format!("{list}.index_of(v[{a}])"),
        10 => format!("int({list}.any(n => {test}))"),
        11 => format!("int(distinct({list}) and not {list}.is_empty())"),
        12 => format!("int(v[{a}] in {list})"),
        _ => format!("v.get({list}.len() + v[{a}] - 2)"),
    };
    term(text, move |v| {
        let items = items(v)?;
        let is_sought = |at: &usize| passes(v, items[*at]) != Some(false);
        let first = || {
            (0..items.len())
                .find(is_sought)
                .map_or(Some(None), |at| passes(v, items[at]).map(|_| Some(at)))
        };
        Some(match form {
            0 => Some(items.len() as i64),
            1 => Some(items.iter().sum()),
            2 => Some(items.iter().map(|n| passes(v, *n).map(i64::from)).sum::<Option<i64>>()?),
            3 => Some(*items.iter().min()?),
            4 => Some(*items.iter().max().unwrap_or(&-1)),
            5 => Some(*items.iter().min_by_key(|n| n.rem_euclid(2))?),
            6 | 7 => first()?.map(|at| items[at]),
            8 => first()?.map(|at| at as i64),
            9 => items.iter().position(|n| *n == v[a]).map(|at| at as i64),
            10 => Some(first()?.is_some().into()),
            11 => Some((super::crowded::all_differ(&items) && !items.is_empty()).into()),
            12 => Some(items.contains(&v[a]).into()),
            _ => usize::try_from(items.len() as i64 + v[a] - 2)
                .ok()
                .and_then(|at| v.get(at).copied()),
        })
    })
}

pub fn about_lists(maker: &mut Maker, count: usize) -> Term<bool> {
    let ((x, of_x), (y, of_y)) = (found(maker, count), found(maker, count));
    let (symbol, k) = (maker.symbol(), maker.below(3) as i64);
    let holds = move |a: i64, b: i64| super::bools::holds(symbol, &a, &b);
    match maker.below(6) {
        0 if x.contains("index_of") || x.starts_with("v.get") => {
            term(format!("{x} == none"), move |v| Some(of_x(v)?.is_none()))
        }
        1 => {
            term(format!("({x} ?? 1) {symbol} {k}"), move |v| Some(holds(of_x(v)?.unwrap_or(1), k)))
        }
        2 => term(format!("min({x}, {y}) + 0 {symbol} {k}"), move |v| {
            Some(holds(of_x(v)??.min(of_y(v)??), k))
        }),
        3 => term(format!("v[1] ** v[2] {symbol} {x} + 0"), move |v| {
            Some(holds(v[1].pow(v[2] as u32), of_x(v)??))
        }),
        _ => term(format!("{x} + 0 {symbol} {y} - {k}"), move |v| {
            Some(holds(of_x(v)??, of_y(v)?? - k))
        }),
    }
}

/// Tables, and what one unknown looks up.
pub fn about_tables(maker: &mut Maker, count: usize) -> Term<bool> {
    let [a, b, c] = [count; 3].map(|limit| maker.below(limit));
    let [xs, ys] = [(); 2].map(|()| [(); 4].map(|()| maker.below(5) as i64 - 1));
    let (width, symbol) = (2 + maker.below(2), maker.symbol());
    let rows: Vec<Vec<i64>> =
        (0..maker.below(30)).map(|_| (0..width).map(|_| maker.below(4) as i64).collect()).collect();
    let at = |list: [i64; 4], n: i64| list[n as usize];
    match maker.below(4) {
        0 | 1 => {
            term(format!("[v[{a}], {xs:?}[v[{b}]], v[{c}]].take({width}) in {rows:?}"), move |v| {
                Some(rows.iter().any(|row| row[..] == [v[a], at(xs, v[b]), v[c]][..width]))
            })
        }
        2 => term(
            format!("{xs:?}[v[{a}]] * {ys:?}[v[{b}]] {symbol} {ys:?}[v[{a}]] + v[{a}]"),
            move |v| {
                Some(super::bools::holds(
                    symbol,
                    &(at(xs, v[a]) * at(ys, v[b])),
                    &(at(ys, v[a]) + v[a]),
                ))
            },
        ),
        _ => term(
            format!("(37 * v[{a}] - 100 * v[{b}] + v[{c}]) % -7 == {}", -at(xs, 0)),
            move |v| Some(num_integer::mod_floor(37 * v[a] - 100 * v[b] + v[c], -7) == -at(xs, 0)),
        ),
    }
}

/// Tasks that must not overlap, and differences that must differ.
pub fn about_intervals(maker: &mut Maker, count: usize) -> Term<bool> {
    let lengths: Vec<i64> = (0..count).map(|_| 1 + maker.below(3) as i64).collect();
    let pairs: Vec<_> = (0..count).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
    let [a, b, k] = [count, count, 9].map(|limit| maker.below(limit));
    match maker.below(4) {
        0 | 1 => {
            let apart = |&(a, b): &(usize, usize)| {
                format!("(v[{a}] + {} <= v[{b}] or v[{b}] + {} <= v[{a}])", lengths[a], lengths[b])
            };
            term(pairs.iter().map(apart).collect::<Vec<_>>().join(" and "), move |v| {
                Some(
                    pairs
                        .iter()
                        .all(|&(a, b)| v[a] + lengths[a] <= v[b] || v[b] + lengths[b] <= v[a]),
                )
            })
        }
        2 => term(
            format!("distinct([{k} - 4, ..v.combinations(2).map((a, b) => b - a)])"),
            move |v| {
                let differences = pairs.iter().map(|&(a, b)| v[b] - v[a]).chain([k as i64 - 4]);
                Some(super::crowded::all_differ(&differences.collect::<Vec<_>>()))
            },
        ),
        _ => term(format!("v[{a}] + v[{b}] != {k} + v[{a}] * 2"), move |v| {
            Some(v[b] - v[a] != k as i64)
        }),
    }
}
