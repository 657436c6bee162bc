//! In these scripts `¦` is the cursor.

use std::rc::Rc;

use super::{Analysis, rename};
use crate::diagnostic::{Diagnostic, Source};

const HELPERS: &str = "# Twice `n`, *exactly*.\nfn double(n, by = 2) = n * by\nlet limit = 9";

fn load(path: &str, _: &Rc<Source>) -> Result<Rc<Source>, Diagnostic> {
    match path {
        "helpers.puz" => Ok(Source::new(path, HELPERS)),
        "broken.puz" => Ok(Source::new(path, "fn f() = nope")),
        _ => Err(Diagnostic::error(format!("cannot open {path}"))),
    }
}

fn at_cursor(script: &str) -> (Analysis, usize) {
    let source = Source::new("case.puz", script.replace('¦', ""));
    (Analysis::new(&source, &mut load), script.find('¦').unwrap_or(0))
}

/// The line of each problem, counted from 1.
fn lines_at_fault(script: &str) -> Vec<usize> {
    let (analysis, _) = at_cursor(script);
    analysis
        .problems()
        .iter()
        .map(|it| script[..it.range.start].matches('\n').count() + 1)
        .collect()
}

fn offered(script: &str) -> Vec<String> {
    let (analysis, at) = at_cursor(script);
    let completions = analysis.complete(at);
    let typed = &analysis.text()[completions.start..at];
    completions
        .offers
        .into_iter()
        .map(|offer| offer.text)
        .filter(|text| text.starts_with(typed))
        .collect()
}

fn hovered(script: &str) -> Option<(String, String)> {
    let (analysis, at) = at_cursor(script);
    let first = analysis.hover(at)?.1.remove(0);
    Some((first.form, first.doc))
}

fn renamed(script: &str, new: &str) -> Result<String, String> {
    let (analysis, at) = at_cursor(script);
    let declared = analysis.declaration(at).ok_or("nothing")?;
    let mut text = analysis.text().to_owned();
    for edit in rename(declared, new, std::slice::from_ref(&analysis), &mut load)?.iter().rev() {
        text.replace_range(edit.span.range(), &edit.text);
    }
    Ok(text)
}

#[test]
fn every_error_is_found_and_none_made_up() {
    for (script, lines) in [
        ("let a = 1 +* 2\nlet b = a + nope\nlet c = (1, 2]\nprint(a, b, c)", &[1, 2, 3][..]),
        ("fn f(a) {\n  let b = a.\n  b + nope\n}\nf(1)\nf()", &[2, 3, 6]),
        ("fn f(a) {\n  for x in a. {\n    print(x)\n  }\n  a\n}\nf(1)", &[2]),
        ("let a = max(1,\nlet b = 2\na + b", &[1]),
        ("fn f() {\n  if true {\n    1\n}\n\nfn g() = f()", &[1]),
        ("let a = \"é\\q\"\nlet b = 0b2\nnope", &[1, 2, 3]),
        ("match 1 {\n  1 -> 2\n  _ => nope\n}", &[2, 3]),
        ("part 1 = 1 +* 2\nexample { part 1 = 3 }", &[1]),
        ("let a = [\n1,\n$\n]\nprint(a)", &[1]),
        ("}\nnope", &[1, 2]),
        ("let = \"\"\"\nlet q = a\n\"\"\"\nlet b = \"\"\"\nhi\n\"\"\"\nb + nope", &[1, 7]),
        ("fn f() {\n  1 +* f\"\"\"\n# a\nb\"\"\"\n  # \"\"\"\n}\nnope", &[2, 7]),
        ("let note = \"\"\"\nfoo\n", &[1]),
        ("let = 1 # not \"\"\" here\nnope", &[1, 2]),
        ("let = \"\"\"say \"a\"\"\"\" + \"\"\"\nb\n\"\"\"\nnope", &[1, 4]),
        ("let a = 1\nuse \"helpers.puz\"\nuse \"broken.puz\"\nuse \"absent.puz\"", &[3, 4]),
    ] {
        assert_eq!(lines_at_fault(script), lines, "for\n{script}");
    }
}

/// The editor must show what a run would say, and survive each key on the way to a whole script.
#[test]
fn a_script_is_analysed_at_every_stage_of_typing() {
    let whole = "fn größe(p) {\n  let (a:, b:) = p  # é\n  f\"{a + b}\".len()\n}\n\
                 part 1 = [größe((a: n, b: 1)) for n in 0..3 if n is 1 | 2]\n";
    for (at, _) in whole.char_indices() {
        let end_of_line = at + whole[at..].find('\n').unwrap();
        for text in [whole[..at].to_owned(), format!("{}{}", &whole[..at], &whole[end_of_line..])] {
            let (analysis, _) = at_cursor(&text);
            let problems = analysis.problems();
            if let Err(error) = crate::syntax::parse(&analysis.source) {
                assert!(problems.iter().any(|it| it.diagnostic.message == error.message), "{text}");
            }
            assert!(problems.iter().all(|it| text.get(it.range.clone()).is_some()), "{text}");
            assert!(text.get(analysis.complete(at).start..at).is_some());
            drop((analysis.hover(at), analysis.signatures(at), analysis.symbols()));
        }
    }
}

#[test]
fn a_misspelt_name_has_its_fix() {
    let (analysis, _) = at_cursor("let total = 1\n[totl].sortd()");
    let fixes: Vec<_> =
        analysis.problems().iter().map(|it| (&analysis.text()[it.range.clone()], it.fix)).collect();
    assert_eq!(fixes, [("totl", Some("total")), ("sortd", Some("sorted"))]);
}

#[test]
fn what_is_offered_is_in_sight() {
    for (script, expected) in [
        (
            "let qa = 1\nfn f(qb) {\n  let qc = 1\n  q¦\n  let qd = 2\n}\nfn g(qe) = 1",
            &["qc", "qb", "qa"][..],
        ),
        ("fn f(qb) {\n  for qc in qb {\n    print(1, q¦\n  }\n}", &["qc", "qb"]),
        ("[q¦ for qa in 0..3]", &["qa"]),
        ("let f\"{w:wo¦}\" = input", &["word", "words"]),
        ("[n for f\"{a:int} {n: num¦", &["number", "numbers"]),
        ("f\"{[f\"{1:b¦", &["b", "bin"]),
        ("f\"{1:0>4.s¦", &[]),
        ("f\"{max([1], key: nume¦", &["numerator"]),
        ("let sum_qa = 1\nsum¦", &["sum", "sum_qa"]),
        ("[1].map(qa => max(qa, q¦", &["qa"]),
        ("let qa = 1\nprint(f\"is {1 + q¦", &["qa"]),
        ("fn qa(x) = x\nlet qb = (qc: 1)\nqb.q¦", &["qc", "qa"]),
        ("let qa = 1\n0..q¦", &["qa"]),
        ("use \"helpers.puz\"\nlimi¦", &["limit"]),
        ("use \"helpers.puz\"\ndouble(1, by¦", &["by: ", "bytes"]),
        ("[1].sorted(compa¦", &["compare: "]),
        ("solve forc¦", &["forced"]),
        ("solve ste¦", &["steps", "step"]),
        ("solve any(see¦", &["seed"]),
        ("solve x: na¦", &["nat"]),
        ("fn f(inou¦", &["inout"]),
        ("# sor¦", &[]),
        ("print(\"sor¦\")", &[]),
    ] {
        assert_eq!(offered(script), expected, "for\n{script}");
    }
    assert!(offered("fn f(xs) {\n  xs.¦\n}").contains(&"sorted".to_owned()));
}

#[test]
fn hover_tells_of_what_the_name_stands_for() {
    let told = |form: &str, doc: &str| Some((form.to_owned(), doc.to_owned()));
    assert_eq!(
        hovered("use \"helpers.puz\"\n3.dou¦ble("),
        told("fn double(n, by = 2)", "Twice `n`, \\*exactly\\*.")
    );
    assert_eq!(hovered("let len = 3  # A side.\nle¦n"), told("let len = 3", "A side."));
    assert_eq!(hovered("# Of f.\nmemo fn f(\n  a,\n  (b, c),\n) = ¦a\n").unwrap().1, "");
    assert_eq!(
        hovered("memo fn f(\n  a,\n  (b, c),\n) = ¦f(a, a)"),
        told("memo fn f(a, (b, c))", "")
    );
    assert_eq!(hovered("let isqrt = 3\n4.isq¦rt()").unwrap().0, "isqrt(n)");
    assert_eq!(hovered("pa¦rt 1 = 2").unwrap().0, "part NAME = value");
    assert_eq!(
        [hovered("# le¦n"), hovered("\"le¦n\""), hovered("(le¦n: 1)"), hovered("(a: 1).le¦n")],
        [const { None }; 4]
    );
}

#[test]
fn signature_help_marks_the_argument_being_typed() {
    let active = |script| {
        let (analysis, at) = at_cursor(script);
        let signature = analysis.signatures(at).into_iter().next()?;
        Some(signature.description.form[signature.parameters[signature.active?].clone()].to_owned())
    };
    assert_eq!(active("fn f((a, b), c = [1, 2]) = a\nf(¦").as_deref(), Some("(a, b)"));
    assert_eq!(active("fn f((a, b), c = [1, 2]) = a\n(1, 2).f(¦").as_deref(), Some("c = [1, 2]"));
    assert_eq!(active("fn f(a = 1, b = 2) = a\nf(b: [1, ¦").as_deref(), Some("b = 2"));
    assert_eq!(active("f\"{isqrt(¦").as_deref(), Some("n"));
    assert_eq!([active("isqrt(1, ¦"), active("isqrt(1)¦")], [None, None]);
}

#[test]
fn a_rename_changes_just_that_name() {
    // `@` is the name that is renamed, and `n` another that is spelt the same.
    for marked in [
        "let ¦@ = 1\nfn f(n) = n\nprint(@, f\"{@}\", (n: @).n, \"n\")  # n",
        "fn f(n) {\n  let ¦@ = n + 1\n  [n for n in 0..@]\n}",
        "fn f(a, ¦@ = 1) = @\nfn g(n = 1) = f(n, @: 2) + g(n: 3)",
        "param @ = 1\npart 1 = ¦@\nexample { @ = 2; part 1 = 2 }",
        "match (1, 2) { (@, 1) | (1, @) => ¦@ }",
        "var ¦@ = [1]\n@[0] += 1\n@.push(2)\nlet s = (x for x in @)\nfor inout x in @ { x = 1 }",
        "if \"1\" is f\"{¦@:int}\" and @ > 0 { @ }",
        "fn @(x) = x\n[1.¦@(), @(2), [3].map(@)]",
        "fn f(inout ¦@) { @ += 1 }",
        "solve ¦@: 0..3 { @ == 1 }",
    ] {
        let expected = marked.replace('@', "fresh").replace('¦', "");
        assert_eq!(renamed(&marked.replace('@', "n"), "fresh"), Ok(expected));
    }
    assert_eq!(
        renamed("let (¦hp:) = (hp: 1)\n(hp:, b: hp)", "n").unwrap(),
        "let (hp: n) = (hp: 1)\n(hp: n, b: n)"
    );
    assert_eq!(
        renamed("fn f(¦a = 1) = a\nlet a = 2\nf(a:)", "b").unwrap(),
        "fn f(b = 1) = b\nlet a = 2\nf(b: a)"
    );
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    for (script, new, why) in [
        ("let a = 1\nfn f(¦b) = a + b", "a", "clash"),
        ("let ¦a = 1\nfn f(b) = a + b", "b", "clash"),
        ("fn ¦f(x) = 0\nlen([])", "len", "clash"),
        ("let ¦a = 1\nlet b = 2", "b", "clash"),
        ("let ¦a = 1", "if", "cannot be a name"),
        ("let ¦a = 1", "b + c", "cannot be a name"),
        ("let ¦a = 1\nprint(a,", "b", "syntax errors"),
        ("solve ¦n: 0..3 { n == 1 }.n", "m", "field"),
    ] {
        assert!(renamed(script, new).unwrap_err().contains(why), "for\n{script}");
    }
}
