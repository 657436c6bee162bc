//! What each pass makes of a script that it is for. A snapshot changes if its pass stops firing.

use super::checked;
use crate::ir::listing;
use crate::optimise::optimise;

const SCRIPTS: [(&str, &str); 11] = [
    ("blocks", "fn f(n) { let (a, b) = (n, n); if a < 0 { return 0 }; return b }"),
    ("constants", "fn f(p) = p + (1, -2) * 2 ** 3 in {(0, 0), (1, 1)}"),
    ("copied_vars", "fn f(xs) { var least = 0; least += 1; xs.sorted(key: x => x - least) }"),
    ("fuse", "fn f(xs) = xs.filter(x => x > 0).map(x => x * x).sum()"),
    (
        "fuse_keeps_memo_calls_in_order",
        "memo fn m(x) = x\nfn f(xs) = xs.map(x => m(x)).map(x => m(x)).sum()",
    ),
    ("keys", "fn f(var d, x) { d[x.len()] = d[x.len()] + [x]; d }"),
    ("moves", "fn f(var g) { let v = g.keys().first(); if g[v] != [] { g[v].pop() }; g }"),
    ("moves_keeps_texts", "fn f(line, other) = (line.words(), other.reversed())"),
    ("temporaries", "fn f(var xs, i) { (xs[i], xs[0]) = (xs[0], xs[i]); xs }"),
    ("updates", "fn f(r, x) = (..r, log: r.log + [x])"),
    ("views", "fn f(var xs, i) { for x in xs[..i] { xs[0] = x }; (xs[i..].first(), xs[i..]) }"),
];

#[test]
fn each_pass_makes_what_it_made() {
    for (pass, script) in SCRIPTS {
        let (mut tables, mut unit) = checked(script);
        let before = listing(&tables, &unit.bodies);
        assert!(optimise(&mut tables, &mut unit.bodies).is_empty());
        let after = listing(&tables, &unit.bodies);
        insta::assert_snapshot!(
            pass,
            format!("{script}\n\n--- plain\n{before}\n\n--- optimised\n{after}")
        );
    }
}
