//! Functions of texts, collections, points, grids and graphs against plain versions written in puz.

use proptest::collection::vec;
use proptest::proptest;

use super::tests::{evaluate, outcome};
use crate::engine::seeded;
use crate::value::print::literal;

/// The script must give a pair of values that print alike.
fn agree(script: &str) {
    let pair = evaluate(script);
    let [ours, plain] = [0, 1].map(|at| literal(&pair.item_at(at).unwrap()).unwrap());
    assert_eq!(ours, plain, "{script}");
}

/// Calls that can do without their collection, each with a comprehension that builds it.
const PRODUCERS: [(&str, &str); 13] = [
    ("d.keys()", "[k for (k, _) in d]"),
    ("d.values()", "[v for (_, v) in d]"),
    ("g.points()", "{p for (p, _) in g}"),
    ("g.values()", "[cell for (_, cell) in g]"),
    ("g.rows()", "[[g[x, y] for x in 0..w] for y in 0..h]"),
    ("g.columns()", "[[g[x, y] for y in 0..h] for x in 0..w]"),
    ("xs.reversed()", "[xs[-1 - i] for i in 0..xs.len()]"),
    ("(w..9).step(2).reversed()", "[8 - i for i in 0..9 - w if (8 - i - w) % 2 == 0]"),
    ("t.chars()", "[c for c in t]"),
    ("t.windows(2)", "[t[i..i + 2] for i in 0..t.len() - 1]"),
    ("xs.chunks(2)", "[xs[i..i + 2] for i in (0..xs.len()).step(2)]"),
    ("t.enumerate()", "[(i, t[i]) for i in 0..t.len()]"),
    ("zip(xs, 1..)", "[(xs[i], i + 1) for i in 0..xs.len()]"),
];

const USES: [&str; 10] = [
    "@[n]",
    "@[x]",
    "x in @",
    "x not in @",
    "@.len()",
    "@.is_empty()",
    "@.first()",
    "@.last()",
    "@.take(abs(n)).take(2)",
    "[it for it in @]",
];

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn unique_keeps_the_first_for_each_key(xs in vec(0..30, 0..12), m in 1..6) {
        let plain = format!("[x for (i, x) in xs.enumerate() if xs.take(i).all(y => y % {m} != x % {m})]");
        agree(&format!("let xs = {xs:?}; (xs.unique(x => x % {m}), {plain})"));
        agree(&format!("let xs = {xs:?}; (xs.cached().unique(x => x % {m}).list(), {plain})"));
    }

    #[test]
    fn bytes_are_utf_8(text in "[a-zé€😀 ]{0,9}") {
        agree(&format!(r#"([bytes("{text}"), from_bytes({0:?})], [{0:?}, "{text}"])"#, text.as_bytes()));
    }

    #[test]
    fn chance_picks_the_same_places_of_any_items(xs in vec(0..30, 1..12), seed in -99..99) {
        let start = format!("let (xs, seed) = ({xs:?}, {seed}); let places = 0..xs.len();");
        agree(&format!("{start} (xs.random(seed).take(9), places.random(seed).take(9).map(i => xs[i]))"));
        agree(&format!("{start} (xs.shuffled(seed), places.shuffled(seed).map(i => xs[i]))"));
        agree(&format!("{start} (xs.shuffled(seed).sorted(), xs.sorted())"));
    }

    #[test]
    fn a_collection_that_is_not_built_answers_as_one_that_is(
        xs in vec(0..6, 0..9), t in "[aé]{0,9}", (w, h) in (0..4, 0..4), n in -5..5,
        x in r#"[0-5]|\([0-3], [0-2]\)|\[[01], [01]\]|"[aé]{1,2}"|len|0\.\.2"#,
    ) {
        let values = format!(
            r#"let (xs, t, w, h, n, x) = ({xs:?}, "{t}", {w}, {h}, {n}, {x})
            let g = grid(w, h, (x, y) => x + y)
            var d = {{k: k // 2 for k in xs}}
            d.remove(2, keep_order: true)"#
        );
        for ((call, plain), usage) in PRODUCERS.iter().flat_map(|it| USES.map(|usage| (it, usage))) {
            let built = format!("{values}\nlet built = {plain}\n{}", usage.replace('@', "built"));
            let script = format!("{values}\n{}", usage.replace('@', call));
            assert_eq!(outcome(&script), outcome(&built), "{script}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn skipping_finds_the_items_that_counting_does(t in "[abé]{1,9}", first in 0..12, stride in 1..5, far in 0..1_i64 << 50) {
        agree(&format!(
            r#"let t = "{t}"
            let (xs, n) = (list(t), t.len())
            let spaced = [xs[i] for i in {first}..n if (i - {first}) % {stride} == 0]
            let round = [xs[({far} + i * {stride}) % n] for i in 0..3]
            let kinds = [t, xs, tuple(xs)]
            ([(it.drop({first}).step({stride}), it.repeat().drop({far}).step({stride}).take(3)) for it in kinds], [(spaced, round)] * 3)"#
        ));
    }

    #[test]
    fn a_part_is_found_where_the_standard_library_finds_it(text in "[abé]{0,70}", old in "[abé]{1,3}", new in "[aé]{0,2}") {
        let found = text.find(&old).map_or("none".into(), |at| text[..at].chars().count().to_string());
        let (count, replaced) = (text.matches(&old).count(), text.replace(&old, &new));
        let swapped: String = text.chars().rev().map(|c| if c == 'a' { 'x' } else { c }).collect();
        agree(&format!(
            r#"let t = "{text}"
            ((t.index_of("{old}"), t.count("{old}"), t.replace("{old}", "{new}"), t.translate("a", "x").reversed()),
             ({found}, {count}, "{replaced}", "{swapped}"))"#
        ));
    }

    #[test]
    fn pieces_are_joined_as_the_standard_library_joins_them(pieces in vec("[a€😀]{0,9}", 0..9), sep in "[,é]{0,9}") {
        let joined = pieces.join(&sep);
        agree(&format!(
            r#"let (xs, sep) = ({pieces:?}, "{sep}")
            ([xs.join(sep), join(f"{{x}}" for x in xs, sep)], ["{joined}"] * 2)"#
        ));
    }

    #[test]
    fn what_is_nearly_in_order_is_sorted(len in 0..300_usize, moved in vec((0..300_usize, 0..99_usize), 0..5)) {
        let mut keys: Vec<usize> = (0..len).map(|at| at / 3).collect();
        moved.into_iter().filter(|it| it.0 < len).for_each(|(at, key)| keys[at] = key);
        let mut rows: Vec<_> = keys.iter().enumerate().map(|(at, key)| (key.to_string(), *key, at)).collect();
        let given = format!("{rows:?}");
        rows.sort_by_key(|row| row.1);
        let by_key = format!("{rows:?}");
        let ints: Vec<_> = rows.iter().map(|row| row.1).collect();
        let ints = format!("{ints:?}");
        rows.sort();
        agree(&format!(
            "let rows = {given}
            (({keys:?}.sorted(), rows.sorted(it => (it[1], 1/2, 0)), rows.sorted()), ({ints}, {by_key}, {rows:?}))"
        ));
    }

    #[test]
    fn a_few_nodes_of_many_are_ordered_as_by_their_own_edges(few in vec(0..40, 0..5), m in 2..5) {
        agree(&format!(
            "let (few, after) = ({few:?}, {{a: {{b for b in a + 1..99 if (a + b) % {m} != 0}} for a in 0..40}})
            [after, a => [b for b in after[a] if b in few]].map(next => (toposort(few, next), components(few, next)))"
        ));
    }

    #[test]
    fn iterate_skips_to_the_state_that_a_loop_reaches(t in "[abé]{1,12}", pad in 0..90, n in 0..200) {
        agree(&format!(
            r#"fn next(r) = if r.n == 0 {{ (t: r.t.roll(1), n: 2) }} else {{ (n: r.n - 1, t: r.t) }}
            let start = (t: "{t}" + "." * {pad}, n: 0)
            var state = start
            for _ in 0..{n} {{ state = next(state) }}
            (iterate(start, next, {n}), state)"#
        ));
    }

    #[test]
    fn translate_looks_each_character_up(text in "[a-cé😀]{0,12}", to in "[xñ😀]{3}") {
        agree(&format!(
            r#"let (text, to) = ("{text}", "{to}")
            let swaps = dict(zip("aé😀", to))
            (text.translate("aé😀", to), join(swaps.get(c) ?? c for c in text))"#
        ));
    }

    #[test]
    fn both_regex_engines_replace_alike(text in "[abé ]{0,16}", regex in r"(a|é|\.|\(b\)|\\w)[*+?]?(b|\(é\))?") {
        agree(&format!(
            r#"[r"{regex}", r"(?!z){regex}"].map(regex => "{text}".replace_matches(regex, m => f"<{{m}}>"))"#
        ));
    }

    #[test]
    fn bearing_sorts_as_the_angle_does(mut points in vec((-9..9, -9..9), 0..20)) {
        points.retain(|&point| point != (0, 0));
        let angle = |&(x, y): &(i32, i32)| f64::from(x).atan2(f64::from(-y)).rem_euclid(std::f64::consts::TAU);
        let mut sorted = points.clone();
        sorted.sort_by_key(|point| (angle(point) * 1e9).round() as i64);
        agree(&format!("({points:?}.sorted(bearing), {sorted:?})"));
    }

    #[test]
    fn a_power_of_a_matrix_is_its_repeated_product(a in vec(vec(-99..99, 3), 3), n in 0..25, m in 1..1_i64 << 62) {
        agree(&format!(
            "let a = {a:?}
            var power = [[int(x == y) for x in 0..3] for y in 0..3]
            for _ in 0..{n} {{ power = [[sum(row[k] * a[k][x] for k in 0..3) for x in 0..3] for row in power] }}
            ((a.matpow({n}), a.matpow({n}, {m}), a.matmul(a.matpow({n})).matmul([0, 1, 0])),
             (power, [[it % {m} for it in row] for row in power], [sum(row[k] * a[k][1] for k in 0..3) for row in power]))"
        ));
    }

    #[test]
    fn symmetries_are_what_rotate_and_mirror_reach(rows in vec(vec(0..2, 3), 1..4)) {
        agree(&format!(
            r#"let g = grid({rows:?})
            let dots = g.points(1)
            fn forms(shape) = [form for n in 0..4 for form in [shape.rotate(n), shape.mirror("x").rotate(n)]]
            fn cornered(ps) = if ps.is_empty() {{ ps }} else {{ ps.shift(-ps.bounds()[0]) }}
            fn tidy(all) = (all[0], all.map(str).sorted())
            ([g.symmetries(), dots.symmetries()].map(tidy), [forms(g), forms(dots).map(cornered)].map(unique).map(tidy))"#
        ));
    }

    #[test]
    fn a_tile_holds_the_cells_at_its_place(width in 1..4, height in 1..4, across in 1..4, down in 1..4) {
        agree(&format!(
            "let g = grid({width} * {across}, {height} * {down}, p => p)
            let tiles = g.tiles({width}, {height})
            ((tiles.stitch(), [cell for (_, tile) in tiles for (_, cell) in tile]),
             (g, [at * ({width}, {height}) + p for (at, tile) in tiles for (p, _) in tile]))"
        ));
    }

    #[test]
    fn a_spanning_tree_keeps_the_edges_that_no_cheaper_ones_bypass(edges in vec((0..7, 0..7, -3..4), 0..16)) {
        agree(&format!(
            "let edges = {edges:?}
            let sorted = edges.sorted(edge => edge[2])
            fn is_bypassed(i) = bfs([sorted[i][0]], graph((a, b) for (a, b, _) in sorted[..i]), goal: sorted[i][1]).cost() != none
            (edges.spanning_tree(), [edge for (i, edge) in sorted.enumerate() if not is_bypassed(i)])"
        ));
    }
}
