//! Writes random programs of loops and functions on ints, which the evaluator runs in registers.
//! They now and then overflow, change a kind, share a list or fail, so that it has to give up.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

const START: &str = "var (a, b, c, on) = (3, -7, 100, true)
var (xs, rows, flags) = (list(0..9), [[1, 2, 3], [4, 5, 6]], [false] * 9)
var (g, d, kept) = (filled(3, 3, 1), dict(default: 2), [])";
const END: &str = "print(a, b, c, on, xs, rows, flags, g.rows(), d, kept)";

struct Writer {
    rng: TestRng,
    /// The ints in sight. The first three may be changed.
    names: Vec<String>,
    /// What can be called with two ints.
    functions: Vec<&'static str>,
    /// Whether the collections are in sight.
    has_collections: bool,
    in_loop: bool,
}

pub fn program(seed: u64) -> String {
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed.to_le_bytes(); 4].concat());
    let names = ["a", "b", "c"].map(String::from).into();
    let mut w =
        Writer { rng, names, functions: Vec::new(), has_collections: false, in_loop: false };
    let (body, result, test) = (w.statements(2), w.int(2), w.test(2));
    let functions = format!(
        "var level = 1\nfn f(var a, var b) {{ var (c, on) = (level, true)\n{body}\n{result} }}\n\
         fn odd(a, b) {{ let (c, on) = (5, false); {test} }}\n\
         fn down(a, b) = if a % 7 == 0 {{ b }} else {{ down(a - 1, b + a) + 1 }}"
    );
    (w.functions, w.has_collections) = (vec!["f", "down", "h"], true);
    let (lambda, loops) =
        (w.pick(&["a - b", "a * 2", "a / 2", "level"]), [w.a_loop(3), w.a_loop(2)]);
    let main = format!("let h = (a, b) => {lambda}\n{START}\n{}\n{END}", loops.join("\n"));
    if seed.is_multiple_of(2) {
        format!("{functions}\n{main}")
    } else {
        format!("{functions}\nfn main() {{\n{main}\n}}\nmain()")
    }
}

impl Writer {
    fn below(&mut self, n: usize) -> usize {
        self.rng.random_range(0..n)
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.below(options.len())]
    }

    fn name(&mut self) -> String {
        let at = self.below(self.names.len());
        self.names[at].clone()
    }

    /// It is seldom out of range.
    fn place(&mut self) -> String {
        let (i, j, len) = (self.name(), self.name(), if self.below(40) == 0 { 11 } else { 9 });
        match self.below(6) {
            0 => format!("rows[{i} % 2][{j} % 3]"),
            1 => format!("g[{i} % 3, {j} % 3]"),
            2 => format!("xs[{i} % 9 - 9]"),
            3 => format!("d[{i} % 4]"),
            _ => format!("xs[{i} % {len}]"),
        }
    }

    fn int(&mut self, depth: usize) -> String {
        if depth == 0 || self.below(5) == 0 {
            let constant =
                self.pick(&["0", "1", "2", "(-1)", "127", "2147483647", "9223372036854775807"]);
            return if self.below(4) == 0 { constant.into() } else { self.name() };
        }
        let (x, y) = (self.int(depth - 1), self.int(depth - 1));
        match self.below(14) {
            0..=3 => format!("({x} {} {y})", self.pick(&["+", "-", "+", "-", "&", "|", "^"])),
            4 => format!(
                "({x} {})",
                self.pick(&["* 3", "* -1", "<< 5", ">> 2", "// 3", "// -2", "% -5"])
            ),
            5 => format!("({x} * {y} % {})", self.pick(&["1000003", "256", "-97"])),
            6 => format!("({x} {} ({y} | 1))", self.pick(&["%", "//"])),
            7 => format!("(if {} {{ {x} }} else {{ {y} }})", self.test(depth - 1)),
            8 => format!("{}({x}, {y})", self.pick(&["min", "max"])),
            9 => format!("(-abs({x}))"),
            10 if let Some(function) = self.functions.clone().get(self.below(3)) => {
                format!("{function}({x}, {y})")
            }
            11 | 12 if self.has_collections => self.place(),
            13 if self.has_collections => "xs.len()".into(),
            _ => format!("({x} % 1000)"),
        }
    }

    fn test(&mut self, depth: usize) -> String {
        let (x, y) = (self.int(depth), self.int(depth));
        match self.below(12) {
            0 => format!("{x} % 5 {} 1..{}3", self.pick(&["in", "not in"]), self.pick(&["", "="])),
            1 => format!("{x} in [{y}, {}]", self.name()),
            2 => format!("{x} <= {y} < {}", self.name()),
            3 => "on".into(),
            4 | 5 if depth > 0 => {
                let (left, right) = (self.test(depth - 1), self.test(depth - 1));
                format!(
                    "{}({left} {} {right})",
                    self.pick(&["", "not "]),
                    self.pick(&["and", "or"])
                )
            }
            6 if self.has_collections => format!("flags[{x} % 9]"),
            7 if self.has_collections => format!("odd({x}, {y})"),
            8 if self.has_collections => format!("{x} in {}", self.pick(&["xs", "d"])),
            _ => format!("{x} {} {y}", self.pick(&["<", "<=", ">", ">=", "==", "!="])),
        }
    }

    fn statements(&mut self, depth: usize) -> String {
        let in_sight = self.names.len();
        let all: Vec<String> = (0..=self.below(4)).map(|_| self.statement(depth)).collect();
        self.names.truncate(in_sight);
        all.join("\n")
    }

    fn a_loop(&mut self, depth: usize) -> String {
        let name = format!("i{}_{}", self.names.len(), self.below(1000));
        let (passes, was_in_loop) =
            (1 + depth * self.below(6), std::mem::replace(&mut self.in_loop, true));
        self.names.push(name.clone());
        let body = self.statements(depth - 1);
        self.names.pop();
        self.in_loop = was_in_loop;
        match self.below(3) {
            0 => format!("var {name} = 0\nwhile {name} < {passes} {{\n{name} += 1\n{body}\n}}"),
            1 => format!("for {name} in -1..down(6, 0) % 2 + {passes} {{\n{body}\n}}"),
            _ => format!("for {name} in -1..={passes} {{\n{body}\n}}"),
        }
    }

    fn statement(&mut self, depth: usize) -> String {
        let (name, op) = (self.pick(&["a", "b", "c"]), self.pick(&["=", "=", "+=", "-=", "^="]));
        let (value, test) = (self.int(2), self.test(1));
        match self.below(13) {
            0 => {
                let name = format!("n{}_{}", self.names.len(), self.below(1000));
                self.names.push(name.clone());
                format!("let {name} = {value}")
            }
            1 => format!("on = {test}"),
            2 if depth > 0 => self.a_loop(depth),
            3 if depth > 0 => {
                format!(
                    "if {test} {{\n{}\n}} else {{\n{}\n}}",
                    self.statements(depth - 1),
                    self.statements(0)
                )
            }
            4 if self.in_loop => {
                format!("if {name} % 9 == 4 {{ {} }}", self.pick(&["break", "continue"]))
            }
            5 if !self.has_collections => format!("if {test} {{ return {value} }}"),
            5..=7 if self.has_collections => format!("{} {op} {value}", self.place()),
            8 if self.has_collections => format!("flags[{name} % 9] = {test}"),
            9 if self.has_collections => {
                let rare = self.pick(&[
                    "kept.push(xs)",
                    "kept.push(rows[0])",
                    "print(a, xs)",
                    "xs.push(b)",
                ]);
                format!("if {name} % 7 == 1 {{ {rare} }}")
            }
            10 if self.has_collections => "level += 1".into(),
            _ => format!("{name} {op} {value}"),
        }
    }
}
