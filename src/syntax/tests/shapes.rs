//! What scripts parse to.

use super::{outline, parsed, refusal};
use crate::diagnostic::Source;
use crate::syntax::ast::ItemKind;
use crate::syntax::{is_unfinished, parse_expression};

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let parsed = parsed(text);
        assert_eq!(outline::script(&parsed.script), *expected, "for {text}");
        assert!(parsed.warnings.is_empty(), "{text} got a warning");
    }
}

#[test]
fn precedence() {
    check(&[
        ("a or b and not c == d", "(a or (b and (not (c == d))))"),
        ("a < b ?? c", "(a < (b ?? c))"),
        ("a..b ?? c ?? -d", "(((a .. b) ?? c) ?? (- d))"),
        ("a..b | c ^ d & e << f + g * h", "(a .. (b | (c ^ (d & (e << (f + (g * h)))))))"),
        ("a * b + c >> d & e ^ f | g..=h", "(((((((a * b) + c) >> d) & e) ^ f) | g) ..= h)"),
        ("a - b - c // d % e / f", "((a - b) - (((c // d) % e) / f))"),
        ("-a ** b ** -c * d", "((- (a ** (b ** (- c)))) * d)"),
        ("- -a.b[0]", "(- (- a.b[0]))"),
        ("not not a in b", "(not (not (a in b)))"),
        ("0 <= x < n not  in s", "(0 <= x < n not in s)"),
        ("(a < b) == c", "((a < b) == c)"),
        ("a ?? (0 + 1)", "(a ?? (0 + 1))"),
        ("a ?? return 0 + 1", "(a ?? (return (0 + 1)))"),
        ("x => y => x or y", "(<x> => (<y> => (x or y)))"),
        ("x <<= 1; x ??= 2; x **= 3; x //= 4", "(x <<= 1); (x ??= 2); (x **= 3); (x //= 4)"),
        ("x=-1; x--y; x<-1", "(x = (- 1)); (x - (- y)); (x < (- 1))"),
    ]);
}

#[test]
fn numbers_ranges_and_dots() {
    check(&[
        ("[1_000, 0xff, 0b101, 1.25, 2.0, 007]", "(list 1000 255 5 5/4 2 7)"),
        ("9223372036854775808", "9223372036854775808"),
        (
            "1..n; 1.5..2; 3.double(); 1.5.floor()",
            "(1 .. n); (3/2 .. 2); (.double 3); (.floor 3/2)",
        ),
        (
            "xs[..-1]; xs[..]; xs[1..]; xs[3..-1]",
            "xs[(.. (- 1))]; xs[(..)]; xs[(1 ..)]; xs[(3 .. (- 1))]",
        ),
        ("for i in 0.. { break }", "(for i (0 ..) {break})"),
        (
            "[n for n in 1.. if a for m in 2.. let b = m]",
            "(List n (for n (1 ..)) (if a) (for m (2 ..)) (let b m))",
        ),
        ("let r = 0..\nf(r)", "(let r (0 ..)); (call f r)"),
        ("r?.a.b(1)[2] ?? 7", "((chain (.b r?.a 1)[2]) ?? 7)"),
        ("(r?.f()).b; (r.f)(1)", "(chain (.f r?)).b; (call r.f 1)"),
    ]);
}

#[test]
fn brackets() {
    check(&[
        ("(); (1); (1,); (1, 2,)", "(tuple); 1; (tuple 1); (tuple 1 2)"),
        ("(a: 1); (a: 1, b: 2,)", "(record a:1); (record a:1 b:2)"),
        ("{}; {1,}; {a: 1, 2: b}; []", "(dict); (set 1); (dict a:1 2:b); (list)"),
        ("{k: v for (k, v) in d}", "(Dict (tuple k v) (for [k v] d))"),
        ("{x for x in xs}", "(Set x (for x xs))"),
        ("max(p for p in ps, key: f)", "(call max (Bare p (for p ps)) key:f)"),
        ("a.zip(p for p in ps)", "(.zip a (List p (for p ps)))"),
        ("if x in {1} { {2} }", "(if (x in (set 1)) {(set 2)})"),
    ]);
}

#[test]
fn sequences_spreads_and_updates() {
    check(&[
        ("(x for x in xs)", "(Sequence x (for x xs))"),
        ("sum((x for x in xs))", "(call sum (Sequence x (for x xs)))"),
        ("[0, ..xs + ys, ..0..3]", "(list 0 (spread (xs + ys)) (spread (0 .. 3)))"),
        ("(..p); (..p, 0)", "(tuple (spread p)); (tuple (spread p) 0)"),
        ("{..s, 1}; {..d, k: 1}", "(set (spread s) 1); (merge d k:1)"),
        ("f(..xs, c: 1); a.f(..b)", "(call f (spread xs) c:1); (.f a (spread b))"),
        ("(..r.s, hp: 3, at:)", "(update r.s hp:3 at:at)"),
        ("(a:, b: # short\n); (a:\n b)", "(record a:a b:b); (record a:b)"),
        ("(hp:, at: p) => hp; [.., z] => z", "(<(hp:hp at:p)> => hp); (<[.. z]> => z)"),
        ("g[x, y]; g[..2, 1..-1]", "g[(tuple x y)]; g[(tuple (.. 2) (1 .. (- 1)))]"),
    ]);
}

#[test]
fn is_and_inout() {
    check(&[
        ("not a ?? b is 1 | 2 and c", "((not ((a ?? b) is (1 | 2))) and c)"),
        ("is is [is]; part is (_, _)", "(is is [is]); (part is [Ignore Ignore])"),
        ("a\nis (2); 0.. is", "a; (call is 2); (0 .. is)"),
        ("match v { x if x is [y] => y }", "(match v (x (x is [y]) -> y))"),
        ("fn f(inout m, inout, b = inout) = m", "(fn f <inout:m inout b=inout> m)"),
        ("for (p, inout c) in g {}", "(for [p inout:c] g {})"),
        ("for inout in xs {}", "(for inout xs {})"),
        ("f(inout for inout in xs)", "(call f (Bare inout (for inout xs)))"),
    ]);
}

#[test]
fn lines_go_on_only_where_they_may() {
    check(&[
        ("a +\n\n b", "(a + b)"),
        ("a\n  - b # note\n  # more\n  * c", "(a - (b * c))"),
        ("a\n-b", "a; (- b)"),
        ("a\n  // b", "(a // b)"),
        ("a\n// 2", "(a // 2)"),
        ("a\n  and b\n  not in c", "(a and (b not in c))"),
        ("a\nnot b\norder\ninput", "a; (not b); order; input"),
        ("a\n  .f()\n  ?.g", "(chain (.f a)?.g)"),
        ("a\n(b)\n[c]", "a; b; (list c)"),
        ("let a =\n x =>\n 1", "(let a (<x> => 1))"),
        ("f(\n a,\n b:\n 2\n)", "(call f a b:2)"),
        ("[\n x\n for x in xs\n if x\n]", "(List x (for x xs) (if x))"),
        ("if a { 1 }\nelse if b { 2 }\n\nelse { 3 }", "(if a {1} b {2} {3})"),
        ("fn f() { return\n 1 }", "(fn f <> {(return); 1})"),
        (";a;;b;\r\n# end", "a; b"),
        ("", ""),
    ]);
    for text in ["a\n..b", "a\n= 1", "a b", "[a\n b]", "if a\n{ }"] {
        refusal(text);
    }
}

#[test]
fn functions_and_patterns() {
    check(&[
        ("memo fn f(var xs, (a, b), h = 1,) = h", "(memo f <var:xs [a b] h=1> h)"),
        ("() => 1; _ => _; (x) => { x + 1 }", "(<> => 1); (<Ignore> => _); (<x> => {(x + 1)})"),
        ("(var a, [b, ..c]) => a", "(<var:a [b ..c]> => a)"),
        ("((a, b)) => a; (cost: c) => c", "(<[a b]> => a); (<(cost:c)> => c)"),
        ("xs.map(f\"{n:int} {_}\" => n)", "(.map xs (<(f n:Int \" \" :Any)> => n))"),
        ("let [.., (a), (b,), -1 | none] = x", "(let [.. a [b] (-1 | none)] x)"),
        ("var (.._, z) = x", "(var [.. z] x)"),
        (
            "match v {\n 1\n | 2 => a\n -1 if b => c += 1, _ => { d }\n [] => break\n}",
            "(match v ((1 | 2) -> a) (-1 b -> {(c += 1)}) (Ignore -> {d}) ([] -> break))",
        ),
        ("match v { x if (ok) => y => y }", "(match v (x ok -> (<y> => y)))"),
        ("while a { (a, b) = (b, a) }", "(while a {((tuple a b) = (tuple b a))})"),
    ]);
}

#[test]
fn texts() {
    check(&[
        (r#""a\n\t\r\\\"\u{41}{#""#, r#""a\n\t\r\\\"A{#""#),
        (r#"r"\d+"; """#, r#""\\d+"; """#),
        ("\"\"\"\n    a\\n\n\n      \"b\"\n  \"\"\"", r#""a\\n\n\n  \"b\"""#),
        (r#""""say "hi"""""#, r#""say \"hi\"""#),
        ("\"\"\"\n  \"\"\"", r#""""#),
        ("\"\"\"\n\n  a\n\n  \"\"\"", r#""\na\n""#),
        (r#"f"{{{a + 1}}} \u{41}{d["}"]}""#, r#"(f "{" (a + 1) "} A" d["}"])"#),
        ("f\"\"\"\n  {a}\n    b {c} \\n\n  \"\"\"", r#"(f a "\n  b " c " \\n")"#),
        (r#"f"{f"{x}"}""#, "(f (f x))"),
    ]);
}

#[test]
fn top_level_forms() {
    check(&[
        ("part 1 = a; part \"b c\" { d }", "(part 1 a); (part b c {d})"),
        ("part 1 = {1}; part 2 = ({f()})", "(part 1 (set 1)); (part 2 (set (call f)))"),
        ("param n = 7; use \"a.puz\"; show \"t\" = g", "(param n 7); (use a.puz); (show t g)"),
        (
            "example \"e\" { input = \"x\"; n = 2\n part 1 = 3 }",
            "(example e input=\"x\" n=2 (part 1 3))",
        ),
        ("example {}", "(example)"),
    ]);
}

#[test]
fn solve_blocks() {
    check(&[
        ("solve x, y: int, t: rat { x == y }.x", "(solve One x,y:Int t:Rat {(x == y)}).x"),
        ("solve all p[n]: 0..=1 { } == x", "((solve All p[n]:(0 ..= 1) {}) == x)"),
        ("solve any x: nat { }", "(solve Any x:Nat {})"),
        ("solve count x: nat { }", "(solve Count x:Nat {})"),
        ("solve forced c[g]: {1, 2} { }", "(solve Forced c[g]:(set 1 2) {})"),
        ("solve count(limit: n) x: bool { }", "(solve Count:n x:bool {})"),
        ("solve steps steps: bool { }", "(solve Steps steps:bool {})"),
        ("solve count, forced: bool { }", "(solve One count,forced:bool {})"),
        ("solve any, all: 0.. { }", "(solve One any,all:(0 ..) {})"),
        ("solve x: nat { minimize -x }", "(solve One x:Nat {(Min (- x))})"),
        ("solve x: nat { maximize (x + 1) * 2 }", "(solve One x:Nat {(Max ((x + 1) * 2))})"),
        (
            "solve x: nat { fn f() { minimize(x) } }",
            "(solve One x:Nat {(fn f <> {(call minimize x)})})",
        ),
    ]);
}

#[test]
fn form_words_are_names_elsewhere() {
    check(&[
        ("fn solve(part, example = 2) = part", "(fn solve <part example=2> part)"),
        (
            "solve(4); show(x); part[0] = use; memo += 1",
            "(call solve 4); (call show x); (part[0] = use); (memo += 1)",
        ),
        ("part in parts; param - 1; example.x", "(part in parts); (param - 1); example.x"),
        ("minimize(f, key: g); maximize - 1", "(call minimize f key:g); (maximize - 1)"),
        ("minimize[0] = 1; maximize = 2", "(minimize[0] = 1); (maximize = 2)"),
        (
            "letter; iffy; format; nothing; größe; r; f",
            "letter; iffy; format; nothing; größe; r; f",
        ),
    ]);
}

#[test]
fn a_span_covers_its_text_and_no_more() {
    let script = parsed("  (a + b) * c.f(1)  # note\npart 1 = 0..  \nfn f() { return  }  ").script;
    let texts: Vec<&str> = script.items.iter().map(|item| item.span.text()).collect();
    assert_eq!(texts, ["(a + b) * c.f(1)", "part 1 = 0..", "fn f() { return  }"]);
    let ItemKind::Part(part) = &script.items[1].kind else { panic!("a part was expected") };
    assert_eq!((part.name_span.text(), part.value.span.text()), ("1", "0.."));
}

#[test]
fn a_lone_expression() {
    let read = |text| parse_expression(&Source::new("--set", text)).map(|e| outline::expr(&e)).ok();
    assert_eq!(read(" (1, 2) \n").as_deref(), Some("(tuple 1 2)"));
    assert_eq!([read(""), read("1; 2"), read("let x = 1")], [None, None, None]);
}

#[test]
fn unfinished_entries() {
    for text in ["f(1,", "[1", "a +", "let x =", "x =>", "fn f() {\n a", "\"\"\"\na", "{a: # b"] {
        assert!(is_unfinished(text), "{text}");
    }
    for text in ["", "a", "0..", "\"a", "f(1]", "a b (", "if a", "# (", "\"(\"", "x++"] {
        assert!(!is_unfinished(text), "{text}");
    }
}
