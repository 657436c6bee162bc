//! Random programs show the same in the plain mode, in the optimised one, and on several threads.

use proptest::prelude::{RngExt, any};
use proptest::proptest;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::api::{transcript, transcript_on_threads};
use crate::engine::seeded;

/// Writes programs whose variables all hold lists of ints, but for records `r`, lists `rows` of
/// two such, and a `nest` of both. None of them fails, unless the writer `takes_risks`.
struct Writer {
    rng: TestRng,
    /// Each name in sight, and whether it is a `var`.
    lists: Vec<(String, bool)>,
    ints: Vec<String>,
    functions: Vec<String>,
    names: usize,
    in_loop: bool,
    in_function: bool,
    takes_risks: bool,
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

    /// A `var`, or a place inside one, that holds a list.
    fn place(&mut self) -> String {
        match self.below(6) {
            0 => format!("{}.{}", self.record(), ["p", "q"][self.below(2)]),
            1 => format!("{}[{}]", self.rows(), self.key()),
            _ => self.variable(true),
        }
    }

    fn key(&mut self) -> &'static str {
        ["0", "1", "-1", "at", "1 - at", "a.len() % 2"][self.below(6)]
    }

    fn record(&mut self) -> String {
        if self.below(2) == 0 { "r".into() } else { format!("nest.rs[{}]", self.key()) }
    }

    fn rows(&mut self) -> &'static str {
        ["rows", "nest.rows"][self.below(2)]
    }

    /// Makes new rows of old ones.
    fn remade_rows(&mut self, depth: usize) -> String {
        let (to, from, row) = (self.rows(), self.rows(), self.fresh());
        let new = self.scoped(|w| {
            (w.in_loop, w.in_function) = (false, false);
            w.lists.push((row.clone(), false));
            format!("({row} + {})[-4..]", w.list(depth))
        });
        match self.below(5) {
            0 => format!("{to} = {from}.map({row} => {new})"),
            1 => format!("{to} = [{new} for {row} in {from}.reversed()]"),
            2 => format!("{to} = zip({from}, {to}).map(({row}, _) => {new}).filter(_ => true)"),
            3 => format!("{to} = {from}.reduce([], (all, {row}) => all + [{new}])"),
            _ => format!("{to} = {{k: {new} for (k, {row}) in dict({from}.enumerate())}}.values()"),
        }
    }

    /// A way to leave from here, if there is one.
    fn exit(&mut self) -> Option<String> {
        match self.below(3) {
            0 if self.in_loop => Some("break".into()),
            1 if self.in_loop => Some("continue".into()),
            _ => self.in_function.then(|| format!("return {}", self.variable(false))),
        }
    }

    /// Takes a list out of a place, and puts it back after a loop that changes it or leaves.
    fn detour(&mut self) -> String {
        let (place, list, n, exit) = (self.place(), self.fresh(), self.fresh(), self.exit());
        let test = format!("if {n} == {} {{ {} }}", self.below(4), exit.unwrap_or_default());
        match self.below(2) {
            0 => format!(
                "var {list} = {place}\nfor {n} in 0..3 {{ {test}; {list}.push({n}) }}\n{place} = {list}"
            ),
            _ => format!(
                "{place} = [{list} + [{n}] for {list} in [{place}] for {n} in 0..3 if (({test}) == none)][0]"
            ),
        }
    }

    fn risky_int(&mut self, depth: usize) -> String {
        let (a, b) = (self.int(depth), self.int(depth));
        match self.below(7) {
            0 => format!("(6 // ({a} - 3)) % 5"),
            1 => format!("{}[{a}]", self.list(depth)),
            2 => format!("({a} + 9223372036854775805 + {b}) % 5"),
            3 => format!("(-9223372036854775806 - {a} - {b}) % 5"),
            4 => format!("({a} * 4611686018427387904 % 1000003) % 5"),
            5 => format!("({a} << 61 >> {b}) % 5"),
            _ => format!("(if {a} == 5 {{ none }} else {{ {b} }})"),
        }
    }

    fn int(&mut self, depth: usize) -> String {
        if self.takes_risks && self.below(12) == 0 {
            return self.risky_int(depth.saturating_sub(1));
        }
        match self.below(if depth == 0 { 3 } else { 9 }) {
            8 if let Some(exit) = self.exit() => {
                format!("(if {} {{ {exit} }} else {{ 1 }})", self.condition(0))
            }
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
        match self.below(if depth == 0 { 3 } else { 21 }) {
            19 => format!(
                "(0..).filter(n => n % 3 > 0).take_while(n => n < 9).map({})[..4]",
                self.lambda(|w| w.int(0))
            ),
            20 => format!("[{}.reduce(0, (n, m) => (n + m + {}) % 5)]", self.list(d), self.int(0)),
            15 => format!("[..{}, {}][..4]", self.list(d), self.int(d)),
            16 => format!("({} + [{}])", self.place(), self.int(d)),
            17 => {
                let (items, x) = (self.variable(false), self.fresh());
                format!("({x} + 1 for {x} in {items}).map({x} => {x} % 3).take(3)")
            }
            18 => format!(
                "{}.filter({}).map({})",
                self.list(d),
                self.lambda(|w| w.condition(0)),
                self.lambda(|w| w.int(0))
            ),
            14 => {
                let (items, start, so_far) = (self.list(d), self.list(d), self.fresh());
                self.scoped(|w| {
                    w.lists.push((so_far.clone(), false));
                    let step = w.lambda(|w| w.list(d)).replacen(" =>", ") =>", 1);
                    format!("{items}.reduce({start}, ({so_far}, {step})")
                })
            }
            0 | 1 if self.below(2) == 0 => self.place(),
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
        match self.below(30) {
            0 | 7 => {
                let r = self.record();
                return format!("{r} = (..{r}, q: ({r}.q + {})[-4..])", self.list(d));
            }
            8 | 9 => return self.remade_rows(d),
            11 | 12 => return self.detour(),
            10 => {
                let place = self.place();
                return format!("{place} = {place} + [{}]", self.int(d));
            }
            1 => return format!("{}[1..{}] = {}", self.place(), self.int(d), self.list(d)),
            2 => return format!("extend({}, {})", self.place(), self.list(d)),
            3 => return "at = 1 - at".into(),
            4 => {
                return format!("for inout row in rows {{ row = row[..3] + [{}] }}", self.below(4));
            }
            5 | 6 => {
                let place = self.place();
                return format!(
                    "{place} = {}({place})",
                    self.functions.last().map_or("grown", String::as_str)
                );
            }
            _ => {}
        }
        match self.below(if depth == 0 { 8 } else { 14 }) {
            0 => {
                let (value, name, mutable) = (self.list(depth), self.fresh(), self.below(2) == 0);
                self.lists.push((name.clone(), mutable));
                format!("{} {name} = {value}", if mutable { "var" } else { "let" })
            }
            1 if self.below(2) == 0 => {
                format!("r = (p: {}, q: {})", self.list(depth), self.list(depth))
            }
            3 if self.below(4) == 0 => {
                ["print(r, rows, nest)", "r.q.push(1)"][self.below(2)].into()
            }
            1 | 2 => format!("{} = {}", self.place(), self.list(depth)),
            3 => format!("{}.push({})", self.place(), self.int(depth)),
            4 => format!(
                "({}, {}) = ({}, {})",
                self.place(),
                self.place(),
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

fn program(seed: [u8; 32], takes_risks: bool) -> String {
    let mut writer = Writer {
        rng: TestRng::from_seed(RngAlgorithm::ChaCha, &seed),
        lists: vec![("a".into(), true), ("b".into(), true)],
        ints: Vec::new(),
        functions: Vec::new(),
        names: 0,
        in_loop: false,
        in_function: false,
        takes_risks,
    };
    let top = writer.statements(3);
    let function = writer.function(3);
    format!(
        "var (a, b, r, rows, at) = ([1, 2], [3], (p: [2], q: [1, 0]), [[0], [3, 1]], 0)
        var nest = (rows: [[at], [2, at]], rs: [(p: [at], q: [1]), (p: [3], q: [at])])
        fn grown(var xs) {{ xs.push(at); xs }}
        fn extend(inout xs, more) {{ xs += more[..2] }}
        {top}{function}\na = {}(a)\nprint(a, b, r, rows, nest)",
        writer.functions.last().unwrap()
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn optimising_changes_no_output(seed in any::<[u8; 32]>()) {
        let script = program(seed, false);
        let plain = transcript(&script, true);
        assert!(!plain.contains('×'), "{script}\n{plain}");
        assert_eq!(plain, transcript(&script, false), "{script}");
    }

    #[test]
    fn optimising_changes_no_error(seed in any::<[u8; 32]>()) {
        let script = program(seed, true);
        assert_eq!(transcript(&script, true), transcript(&script, false), "{script}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn threads_change_nothing(seed in any::<[u8; 32]>()) {
        let script = program(seed, true);
        assert_eq!(transcript(&script, true), transcript_on_threads(&script), "{script}");
    }
}
