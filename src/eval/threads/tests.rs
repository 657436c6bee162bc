//! Loops and parts give on several threads just what they give on one.

use crate::api::{transcript, transcript_on_threads};

/// `expected` is in what the script shows.
#[track_caller]
fn agrees(script: &str, expected: &str) {
    let alone = transcript(script, false);
    assert!(alone.contains(expected), "{alone}");
    assert_eq!(alone, transcript_on_threads(script));
}

#[test]
fn every_kind_of_value_goes_there_and_back() {
    agrees(
        r#"
        let shared = [1, [2]]
        var d = dict(default: shared)
        d["k"] = 2**70
        let k = 3
        let values = [
          none, true, 1/3, "a text of some length", (1, 2), (1, 2, 3), ("a", shared), shared, {3, 1}, d,
          (hp: 1, at: shared), (0..).step(2), 2**70..2**71, grid("ab\ncd"), heap([3, 1, 2]), abs, n => n + k,
        ]
        let back = [[v, values[i]] for _ in 0..3 for (i, v) in values.enumerate()].flatten()
        let sent = [v for v in values + values]
        print(back, sent, sent.last()(1), sent[9]["missing"], sent[8].list(), sent[10].hp)
        "#,
        "4 [1, [2]] [3, 1] 1",
    );
}

#[test]
fn every_kind_of_loop_keeps_its_order() {
    agrees(
        r#"
        var offset = 1
        fn local() { var k = 2; k += 1; fn get() = k; fn set() { k = 4 }; set(); [n * get() for n in 0..40] }
        let lines = join(f"{n}-{n % 3}\n" for n in 0..50)
        print({n % 7: n for n in 0..99}, {n // 9 for n in 0..99}.list(), local(), [n + offset for n in 0..40])
        print([a * b for f"{a:int}-{b:int}" in lines], [i * x for (i, x) in (5..60).enumerate()])
        print((0..500).map(n => n * n).filter(n => n % 3 == 1).sum(), max(n % 17 for n in 0..99))
        print(join(n for n in 0..50), sum(n for n in (m * 2 for m in 0..99)), (0..99).count(n => n % 2 == 0))
        "#,
        "9702 50",
    );
}

#[test]
fn work_past_the_deciding_item_neither_fails_nor_hangs() {
    let stuck = "fn f(n) { while n > 40 {}; n == 40 }\n";
    agrees(&format!("{stuck}first(n for n in 0.. if f(n))"), "40");
    agrees(&format!("{stuck}(0..).any(f)"), "true");
    agrees("all(1 // (41 - n) == 0 for n in 0..)", "false");
}

#[test]
fn the_first_error_is_that_of_one_thread() {
    let stuck = "fn f(n) { while n > 40 {}; [0][n // 40] }\n";
    agrees(&format!("{stuck}[f(n) for n in 0..99]"), "no index 1");
    agrees("sum(if n == 70 { \"a\" } else { 1 // (n - 80) } for n in 0..99)", "to add up");
    agrees("[1 // (a - 30) for (a, b) in [(n, n) for n in 0..40] + [0]]", "division by zero");
    agrees("[a for (a, b) in [(n, n) for n in 0..40] + [0]]", "a tuple or list of 2");
}

#[test]
fn what_cannot_be_sent_stays_here() {
    agrees("[(m for m in 0..n) for n in 0..30].map(s => s.sum()).sum()", "4060");
    agrees("let ps = primes()\n[ps[n] for n in 0..30].last()", "113");
}

#[test]
fn parts_start_from_the_same_values_and_end_in_order() {
    let script = "
        var xs = [0]
        memo fn fib(n) = if n < 2 { n } else { fib(n - 1) + fib(n - 2) }
        part 1 { for n in 0..2000 { xs.push(n) }; xs.len() }
        part 2 { xs.push(fib(80)); xs }
        part 3 { print(xs); sum(n for n in 0..900) }
        part 4 = ";
    agrees(&format!("{script}xs.len()"), "[0, 23416728348467685]");
    agrees(&format!("{script}xs[1]\npart 5 {{ while true {{}} }}"), "no index 1");
}

#[test]
fn a_loop_goes_on_where_it_was_after_each_look_at_the_clock() {
    // A sequence cannot be sent, so these loops look again and again, or give up.
    let script = "
        let (ps, xs) = (primes(), list(1000..1040))
        let rows = [[n] for n in xs]
        print(sum(i * x + ps[0] for (i, x) in xs.enumerate()), sum(n + ps[0] for n in 0..40))
        print(sum(row[0] + ps[0] for row in rows.map(row => row + [0]).list()))";
    agrees(script, "800620 860\n40860");
}
