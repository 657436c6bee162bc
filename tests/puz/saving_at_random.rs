//! Seeded random runs of the REPL, each of which loads a script and saves over it.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::{Strategy, prop_assert, prop_assert_eq};
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

use crate::folder::Folder;

const START: &str = "\
# A title.

let (a, b) = (1, 2)
var v = 3 # beside v
var xs = [4]
# Above f.
fn f(n) = n + a
fn g(n) = b
let h = n => n + v
let fs = [n => n + 1]
";

/// In these, `@` is any sum, `$` one that a `memo fn` may have, and `%` a number of its own.
const OF_A_SCRIPT: &[&str] = &[
    "let c% = @",
    "let c% = @; v -= c%",
    "v += @",
    "xs.push(@) # pushed %",
    "# Above %.\nfor i in 0..2 { v -= @ }",
    "\n# Section %.\n",
    "fn e%(n) { v += n; @ }",
    "print(@)",
    "part % = @",
    "part % { v += 1; @ }",
];

const OF_THE_REPL: &[&str] = &[
    "let a = @",
    "let (a, b) = (b, @)",
    "let (b:) = (b: @, a:)",
    "let sign = @",
    "param b = @",
    "var v = @",
    "var xs = [@]",
    "v += @",
    "xs.push(@)",
    "xs.push(@); xs.pop()",
    "for i in 0..2 { v -= @ }",
    "fn f(n) = n + $",
    "fn f(n) { v += n; $ }",
    "fn f(n) = xs.len() + v",
    "memo fn g(n) = n * $",
    "fn g(n) = f(n) - $",
    "fn abs(n) = n + $",
    "let h = n => n + $ + f(n)",
    "let a = @; fn g(n) = a; g(0)",
    "@",
    "@ + _ - __",
    "(a:, b:, v:, xs:)",
    "part % = @",
    ":parts",
    ":reload",
];

/// A script cannot always follow these, and `:save` must then say so.
const WITH_FUNCTIONS_IN_VALUES: &[&str] =
    &["let fs = [n => n + $ + v]", "let fs = [f]", "let fs = [n => f(n)]", "let fs = [h]"];

fn statements(forms: Vec<&'static str>, most: usize) -> impl Strategy<Value = Vec<String>> {
    let terms =
        ["a", "b", "v", "xs.sum()", "f(2)", "3.g()", "h(1)", "fs[0](1)", "sign(-4)", "abs(a)"];
    let term = || select(terms.to_vec());
    let fixed = select(vec!["a", "b", "7", "sign(-2)"]);
    let statement =
        (select(forms), term(), term(), fixed).prop_map(|(form, left, right, fixed)| {
            form.replace('@', &format!("{left} + 2 * {right}")).replace('$', fixed)
        });
    vec(statement, 0..most)
}

fn scripts() -> impl Strategy<Value = String> {
    let lists = (statements(OF_A_SCRIPT.to_vec(), 9), select(vec!["", "", "(v, xs)\n"]), 0..3);
    lists.prop_map(|(mut statements, ending, kind)| {
        statements.retain(|it| kind > 0 || !it.starts_with("part"));
        let numbered = statements.iter().zip(1..).map(|(it, n)| it.replace('%', &n.to_string()));
        format!(
            "{START}{}\n{ending}",
            numbered.chain(["v += 1".into()]).collect::<Vec<_>>().join("\n")
        )
    })
}

fn entries(forms: Vec<&'static str>) -> impl Strategy<Value = Vec<String>> {
    statements(forms, 14).prop_map(|entries| {
        entries
            .iter()
            .zip([1, 2, 3].iter().cycle())
            .map(|(it, n)| it.replace('%', &n.to_string()))
            .collect()
    })
}

/// `SESSIONS=2000 cargo test at_random` tries more.
fn check<S: Strategy>(strategy: &S, test: impl Fn(S::Value) -> TestCaseResult) {
    let cases = std::env::var("SESSIONS").map_or(60, |count| count.parse().unwrap());
    let seed = std::env::var("PUZ_SEED").map_or(0, |seed| seed.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    };
    if let Err(error) = TestRunner::new(config).run(strategy, test) {
        panic!("{error}");
    }
}

/// The last answer of each part, and the other lines.
fn answers_and_values(out: &str) -> (BTreeMap<&str, &str>, Vec<&str>) {
    let (answers, values): (Vec<_>, _) = out.lines().partition(|line| line.starts_with("part "));
    (answers.into_iter().filter_map(|line| line.split_once(": ")).collect(), values)
}

#[test]
fn a_script_that_is_loaded_and_saved_is_as_it_was() {
    check(&scripts(), |script| {
        let folder = Folder::with(&[("a.puz", &script)]);
        let before = folder.run(&["a.puz"]);
        let repl = folder.pipe(&["repl", "a.puz"], ":parts\n:save a\ny");
        prop_assert!(before.status == Some(0) && repl.err.ends_with("runs it\n"), "{}", repl.err);
        prop_assert_eq!(answers_and_values(&repl.out).0, answers_and_values(&before.out).0);
        prop_assert_eq!(folder.read("a.puz"), script);
        Ok(())
    });
}

fn check_saved(script: &str, entries: &[String], may_refuse: bool) -> TestCaseResult {
    let folder = Folder::with(&[("a.puz", script)]);
    let repl = folder.pipe(&["repl", "a.puz"], &format!("{}\n:save b", entries.join("\n")));
    let story = format!("{script}---\n{}\n---\n{}", entries.join("\n"), repl.err);
    if !folder.path().join("b.puz").exists() {
        prop_assert!(may_refuse && repl.err.contains("b.puz is not written"), "{}", story);
        return Ok(());
    }
    let (saved, (answers, shown)) = (folder.read("b.puz"), answers_and_values(&repl.out));
    // A reload puts the script's own parts back, unrun, and a failed rerun takes answers back.
    let is_reloaded = entries.iter().any(|it| it == ":reload");
    let is_rerun = entries.last().is_some_and(|it| it == ":parts");
    let may_have_failed = repl.err.contains("hides the library's");
    let are_current = (is_rerun || !is_reloaded) && !may_have_failed;
    let parts = answers.keys().filter(|_| are_current).map(|it| ["--part", &it[5..]]);
    let options: Vec<&str> = parts.flatten().collect();
    let ran = folder.run(&[&["b.puz"][..], &options].concat());
    let story = format!("{story}---\n{saved}---\n{}", ran.err);
    let (given, mut printed) = answers_and_values(&ran.out);
    prop_assert!(options.is_empty() || given == answers, "{:?}\n{:?}\n{}", answers, given, story);
    if !saved.lines().any(|line| line.starts_with("part ")) && !is_reloaded {
        if script.ends_with("(v, xs)\n") {
            printed.remove(script.matches("print(").count());
        }
        prop_assert_eq!(printed, shown, "{}", story);
    }
    for comment in script.lines().filter_map(|line| Some(&line[line.find('#')?..])) {
        prop_assert!(saved.contains(comment), "{} is lost:\n{}", comment, story);
    }
    Ok(())
}

#[test]
fn a_saved_script_gives_the_answers_and_values_that_the_repl_gave() {
    check(&(scripts(), entries(OF_THE_REPL.to_vec())), |(script, mut entries)| {
        check_saved(&script, &entries, false)?;
        entries.push(":parts".into());
        check_saved(&script, &entries, false)
    });
}

#[test]
fn a_script_that_would_give_other_values_is_not_saved() {
    let forms = [OF_THE_REPL, WITH_FUNCTIONS_IN_VALUES].concat();
    check(&(scripts(), entries(forms)), |(script, entries)| check_saved(&script, &entries, true));
}
