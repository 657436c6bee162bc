//! Random programs give the same output with and without moves, inlining and joined loops.

use proptest::prelude::{RngExt, any};
use proptest::proptest;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::api::transcript;
use crate::engine::seeded;

/// Writes programs whose variables all hold lists of ints, but for records `r` of two, so that none of them fails.
struct Writer {
    rng: TestRng,
    /// Each name in sight, and whether it is a `var`.
    lists: Vec<(String, bool)>,
    ints: Vec<String>,
    functions: Vec<String>,
    names: usize,
    in_loop: bool,
    in_function: bool,
}

impl Writer {
    fn below(&mut self, n: usize) -> usize {
        self.rng.random_range(0..n)
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let before = (
            self.lists.len(),
            self.ints.len(),
            self.functions.len(),
            self.in_loop,
            self.in_function,
        );
        let text = write(self);
        self.lists.truncate(before.0);
        self.ints.truncate(before.1);
        self.functions.truncate(before.2);
        (self.in_loop, self.in_function) = (before.3, before.4);
        text
    }

    /// Code that sees one more int, given to `write` by name.
    fn with_int(&mut self, write: impl FnOnce(&mut Self, &str) -> String) -> String {
        self.scoped(|writer| {
            let name = writer.fresh();
            writer.ints.push(name.clone());
            write(writer, &name)
        })
    }

    fn lambda(&mut self, body: impl FnOnce(&mut Self) -> String) -> String {
        self.with_int(|writer, x| {
            (writer.in_loop, writer.in_function) = (false, false);
            format!("{x} => ({})", body(writer))
        })
    }

    fn variable(&mut self, must_be_mutable: bool) -> String {
        loop {
            let at = self.below(self.lists.len());
            if self.lists[at].1 || !must_be_mutable {
                return self.lists[at].0.clone();
            }
        }
    }

    fn int(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 3 } else { 8 }) {
            0 if !self.ints.is_empty() => {
                let at = self.below(self.ints.len());
                self.ints[at].clone()
            }
            0 | 1 => self.below(4).to_string(),
            2 => format!("{}.len()", self.variable(false)),
            3 => format!("({}.get({}) ?? 1)", self.variable(false), self.int(depth - 1)),
            4 => format!("({} + {}) % 7", self.int(depth - 1), self.int(depth - 1)),
            5 => format!("{}.sum() % 5", self.list(depth - 1)),
            6 => format!(
                "({}.first({}) ?? 2)",
                self.list(depth - 1),
                self.lambda(|w| w.condition(depth - 1))
            ),
            _ => format!("min({}, {})", self.int(depth - 1), self.int(depth - 1)),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 2 } else { 5 }) {
            0 => format!("{} < {}", self.int(depth), self.int(depth)),
            1 => format!("{} in {}", self.int(depth), self.variable(false)),
            2 => format!("({} and {})", self.condition(depth - 1), self.condition(depth - 1)),
            3 => format!("({} or {})", self.condition(depth - 1), self.condition(depth - 1)),
            _ => format!(
                "{} <= {} <= {}",
                self.list(depth - 1),
                self.list(depth - 1),
                self.list(depth - 1)
            ),
        }
    }

    fn list(&mut self, depth: usize) -> String {
        let d = depth.saturating_sub(1);
        match self.below(if depth == 0 { 3 } else { 15 }) {
            14 => {
                let (items, start, so_far) = (self.list(d), self.list(d), self.fresh());
                self.scoped(|w| {
                    w.lists.push((so_far.clone(), false));
                    let step = w.lambda(|w| w.list(d)).replacen(" =>", ") =>", 1);
                    format!("{items}.reduce({start}, ({so_far}, {step})")
                })
            }
            0 | 1 if self.below(4) == 0 => ["r.p", "r.q"][self.below(2)].into(),
            0 | 1 => self.variable(false),
            12 => format!("zip({}, {}).flat_map(list)[..4]", self.list(d), self.list(d)),
            13 => format!(
                "[{}.windows(2).count({}), {}.map({}).index_of(1) ?? 0]",
                self.list(d),
                self.list(d),
                self.list(d),
                self.lambda(|w| w.int(d))
            ),
            2 => format!("[{}, {}]", self.int(d), self.int(d)),
            3 => format!("({} + {})[..4]", self.list(d), self.list(d)),
            4 => format!("{}.map({})", self.list(d), self.lambda(|w| w.int(d))),
            5 => format!("{}.filter({})", self.list(d), self.lambda(|w| w.condition(d))),
            6 => {
                let items = self.list(d);
                self.with_int(|w, x| {
                    let (condition, inner) = (w.condition(d), w.list(d));
                    w.with_int(|w, y| {
                        format!(
                            "[{} for {x} in {items} if {condition} for {y} in {inner}][..4]",
                            w.int(d)
                        )
                    })
                })
            }
            7 | 8 if !self.functions.is_empty() => {
                let at = self.below(self.functions.len());
                format!("{}({})", self.functions[at].clone(), self.list(d))
            }
            9 => format!(
                "(if {} {} else {})",
                self.condition(d),
                self.valued_block(d),
                self.valued_block(d)
            ),
            10 => format!(
                "({}.get(1)?.max({})?.digits() ?? {})",
                self.list(d),
                self.int(d),
                self.list(d)
            ),
            _ => format!("{}[1..]", self.list(d)),
        }
    }

    fn statements(&mut self, depth: usize) -> String {
        (0..=self.below(3)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn block(&mut self, depth: usize) -> String {
        self.scoped(|w| format!("{{\n{}}}", w.statements(depth)))
    }

    fn valued_block(&mut self, depth: usize) -> String {
        self.scoped(|w| format!("{{\n{}{}\n}}", w.statements(depth), w.list(depth)))
    }

    fn function(&mut self, depth: usize) -> String {
        let (name, parameter) = (self.fresh(), self.fresh());
        let body = self.scoped(|w| {
            (w.in_loop, w.in_function) = (false, true);
            w.lists.push((parameter.clone(), true));
            let own_record = ["", "var r = (p: [4], q: [5, 6])\n"][w.below(2)];
            w.valued_block(depth).replacen('\n', &format!("\n{own_record}"), 1)
        });
        self.functions.push(name.clone());
        match self.below(2) {
            0 => format!("fn {name}(var {parameter}) {body}"),
            _ => format!("let {name} = (var {parameter}) => {body}"),
        }
    }

    fn statement(&mut self, depth: usize) -> String {
        let d = depth.saturating_sub(1);
        match self.below(if depth == 0 { 8 } else { 14 }) {
            0 => {
                let (value, name, mutable) = (self.list(depth), self.fresh(), self.below(2) == 0);
                self.lists.push((name.clone(), mutable));
                format!("{} {name} = {value}", if mutable { "var" } else { "let" })
            }
            1 if self.below(2) == 0 => {
                format!("r = (p: {}, q: {})", self.list(depth), self.list(depth))
            }
            3 if self.below(4) == 0 => ["print(r)", "r.q.push(1)"][self.below(2)].into(),
            1 | 2 => format!("{} = {}", self.variable(true), self.list(depth)),
            3 => format!("{}.push({})", self.variable(true), self.int(depth)),
            4 => format!(
                "({}, {}) = ({}, {})",
                self.variable(true),
                self.variable(true),
                self.list(d),
                self.list(d)
            ),
            5 if self.in_loop => {
                format!("if {} {{ {} }}", self.condition(d), ["break", "continue"][self.below(2)])
            }
            6 if self.in_function => {
                format!("if {} {{ return {} }}", self.condition(d), self.list(d))
            }
            5..=7 => format!("print({})", self.list(depth)),
            8 => format!("if {} {} else {}", self.condition(d), self.block(d), self.block(d)),
            9 => {
                let items = self.list(d);
                self.with_int(|w, x| {
                    w.in_loop = true;
                    format!("for {x} in {items}[..3] {}", w.block(d))
                })
            }
            10 => self.scoped(|w| {
                let (count, condition) = (w.fresh(), w.condition(0));
                w.in_loop = true;
                format!(
                    "var {count} = 0\nwhile {count} < 3 and {condition} {{\n{count} += 1\n{}\n}}",
                    w.statements(d)
                )
            }),
            11 => {
                let (subject, other) = (self.list(d), self.block(d));
                self.with_int(|w, x| {
                    format!(
                        "match {subject} {{\n[{x}, ..] if {} => {}\n_ => {other}\n}}",
                        w.condition(d),
                        w.block(d)
                    )
                })
            }
            _ => self.function(d),
        }
    }
}

fn program(seed: [u8; 32]) -> String {
    let mut writer = Writer {
        rng: TestRng::from_seed(RngAlgorithm::ChaCha, &seed),
        lists: vec![("a".into(), true), ("b".into(), true)],
        ints: Vec::new(),
        functions: Vec::new(),
        names: 0,
        in_loop: false,
        in_function: false,
    };
    let top = writer.statements(3);
    let function = writer.function(3);
    format!(
        "var (a, b, r) = ([1, 2], [3], (p: [2], q: [1, 0]))\n{top}{function}\na = {}(a)\nprint(a, b, r)",
        writer.functions.last().unwrap()
    )
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn rewriting_the_tree_changes_no_output(seed in any::<[u8; 32]>()) {
        let script = program(seed);
        let plain = transcript(&script, true);
        assert!(!plain.contains('×'), "{script}\n{plain}");
        assert_eq!(plain, transcript(&script, false), "{script}");
    }
}
