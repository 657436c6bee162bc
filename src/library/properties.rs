//! Functions of texts, points, grids and graphs against plain versions written in puz.

use proptest::collection::vec;
use proptest::proptest;

use super::tests::evaluate;
use crate::engine::seeded;
use crate::value::print::literal;

/// The script must give a pair of values that print alike.
fn agree(script: &str) {
    let pair = evaluate(script);
    let [ours, plain] = [0, 1].map(|at| literal(&pair.item_at(at).unwrap()).unwrap());
    assert_eq!(ours, plain, "{script}");
}

proptest! {
    #![proptest_config(seeded(40))]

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
