//! Each limit, just below and just above its value. Those of nesting and chains are also run,
//! as a tree that deep must get through every stage.

use std::fs::{self, File};

use crate::program::{check_all, puz, run};

/// A script for a size, the greatest size allowed, what that prints, and what the error names.
type Limit = (fn(usize) -> String, usize, &'static str, &'static str);

const LIMITS: [Limit; 13] = [
    (
        |n| format!("fn depth(n) = if n == 1 {{ 1 }} else {{ 1 + depth(n - 1) }}\ndepth({n})"),
        200_000,
        "200000",
        "200,000",
    ),
    (
        |n| {
            format!(
                "fn depth(n) = if n == 1 {{ 1 }} else {{ 1 + [n - 1].max(key: depth) * 0 }}\ndepth({n})"
            )
        },
        200_000,
        "1",
        "200,000",
    ),
    (|n| format!("{}1{}", "(".repeat(n), ")".repeat(n)), 200, "1", "200"),
    (|n| format!("{}1{}", "if true { ".repeat(n), " }".repeat(n)), 200, "1", "200"),
    (|n| format!("{}true", "not ".repeat(n)), 200, "true", "200"),
    (|n| format!("(\"[\" * {n} + \"]\" * {n}).parse().len()"), 200, "1", "200"),
    (|n| format!("var one = 1\none{}", " + one".repeat(n)), 10_000, "10001", "10,000"),
    (|n| format!("[1]{}", ".map(x => x + 1)".repeat(n)), 10_000, "[10001]", "10,000"),
    (
        |n| format!("if false {{ 0 }}{} else {{ 1 }}", " else if false { 0 }".repeat(n)),
        10_000,
        "1",
        "10,000",
    ),
    (|n| format!("(1 << {n} - 1) > 0"), 1 << 26, "true", "2^26"),
    (|n| format!("2 ** ({n} - 1) > 0"), 1 << 26, "true", "2^26"),
    (|n| format!("let half = 1 << {n} - 2\nhalf + half > 0"), 1 << 26, "true", "2^26"),
    (|n| format!("1 #{}", "-".repeat(n - 3)), 16 << 20, "1", "16 MiB"),
];

#[test]
fn each_limit_is_where_the_manual_says() {
    check(&LIMITS);
}

#[test]
#[ignore = "slow"]
fn a_picture_may_have_100_million_cells() {
    let script = |n| format!("{{(1, 1), ({n}, 10_000)}}.render().len()");
    check(&[(script, 10_000, "100009999", "100 million")]);
}

fn check(limits: &[Limit]) {
    check_all(limits, |&(script, most, printed, named)| {
        let folder = tempfile::tempdir().unwrap();
        let [below, above] = [most, most + 1].map(|size| {
            fs::write(folder.path().join("script.puz"), script(size)).unwrap();
            run(puz(folder.path()).arg("script.puz"))
        });
        if below.out.trim_end() == printed && above.status == Some(1) && above.err.contains(named) {
            return Ok(());
        }
        Err(format!(
            "{:.80}\nbelow: {:.80}{:.600}\nabove: {:.80}{:.600}",
            script(most),
            below.out,
            below.err,
            above.out,
            above.err
        ))
    });
}

#[test]
#[ignore = "slow"]
fn an_input_may_hold_a_gibibyte() {
    let folder = tempfile::tempdir().unwrap();
    let [below, above] = [1 << 30, (1 << 30) + 1].map(|size| {
        // A sparse file costs no disk. Its zeros are not text, which shows that it was read.
        File::create(folder.path().join("input.txt")).unwrap().set_len(size).unwrap();
        run(puz(folder.path()).args(["-e", "input.len()", "input.txt", "--max-memory", "4G"])).err
    });
    assert!(below.contains("not text") && !below.contains("1 GiB"), "{below}");
    assert!(above.contains("1 GiB"), "{above}");
}

#[test]
fn memory_is_refused_at_the_limit_given() {
    let folder = tempfile::tempdir().unwrap();
    let with = |limit| {
        run(puz(folder.path()).args(["-e", "([0] * (100 << 16)).len()", "--max-memory", limit]))
    };
    assert_eq!(with("101M").out, "6553600\n");
    assert!(with("99M").err.contains("limit of 99 MiB"));
}
