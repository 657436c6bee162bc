//! Expressions of a given type. Each may be followed by a `.`, and none grows without bound.

use super::Writer;
use super::types::Type;

/// Around where an int no longer fits a byte, a point or a word.
const EDGE_INTS: [&str; 10] = [
    "255",
    "256",
    "32768",
    "2147483647",
    "(-2147483649)",
    "4611686018427387904",
    "9223372036854775807",
    "(-9223372036854775807)",
    "(-9223372036854775808)",
    "9223372036854775808",
];

impl Writer {
    pub(super) fn value(&mut self, of: &Type, depth: usize) -> String {
        if self.risks(300) {
            let other = self.some_type();
            return self.literal(&other, 0);
        }
        let d = depth.saturating_sub(1);
        let written = match self.below(if depth == 0 { 6 } else { 20 }) {
            0..5 => self.place(Some(of), false).map(|(place, _)| place),
            5 => None,
            _ if !of.is_data() => None,
            6 | 7 => self.call(Some(of), d),
            8 => self.changing_call(Some(of), d),
            9 | 10 => Some(self.choice(of, d)),
            _ => self.operation(of, d),
        };
        written.unwrap_or_else(|| self.literal(of, d))
    }

    /// Some values with commas between them.
    fn values(&mut self, of: &Type, count: usize, depth: usize) -> String {
        let first = |w: &mut Self, at| w.value(of, if at == 0 { depth } else { 0 });
        (0..count).map(|at| first(self, at)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn literal(&mut self, of: &Type, d: usize) -> String {
        let count = self.below(4);
        match of {
            Type::Int if self.below(8) == 0 => self.word(&EDGE_INTS),
            Type::Int => self.word(&["0", "1", "2", "3", "(-1)"]),
            Type::Number => self.word(&["2", "(1 / 3)", "(2.5)"]),
            Type::Maybe => self.word(&["none", "1"]),
            Type::Bool => self.word(&["true", "false"]),
            Type::Text => self.word(&[r#""""#, r#""é""#, r#""x 12""#, r#""a longer text, 3""#]),
            Type::Range => format!("({}..{count})", self.value(&Type::Bit, d)),
            Type::Bit => self.word(&["0", "1"]),
            Type::Name => self.word(&[r#""a""#, r#""b""#]),
            Type::Spot => format!("({})", self.values(&Type::Bit, 2, d)),
            Type::Heap => format!("heap([{}])", self.values(&Type::Int, count, d)),
            Type::List(item) => format!("[{}]", self.values(item, count, d)),
            Type::Set(item) => format!("({{{}}})", self.values(item, count.max(1), d)),
            Type::Dict(item) => {
                format!(
                    r#"dict([("a", {})], default: {})"#,
                    self.value(item, d),
                    self.value(item, 0)
                )
            }
            Type::Two(item) => format!("[{}]", self.values(item, 2, d)),
            Type::Table(item) => {
                format!(r#"({{"b": {}, "a": {}}})"#, self.value(item, d), self.value(item, 0))
            }
            Type::Grid(item) => format!("filled(2, 2, {})", self.value(item, d)),
            Type::Tuple(a, b) => format!("({}, {})", self.value(a, d), self.value(b, d)),
            Type::Record(p, q) => format!("(p: {}, q: {})", self.value(p, d), self.value(q, d)),
            Type::Function => format!("({})", self.lambda(&[&Type::Int], &Type::Int, d)),
            Type::Sequence => self.sequence(d),
        }
    }

    fn sequence(&mut self, d: usize) -> String {
        let items = self.place(Some(&Type::Int.list()), false).map_or("[2, 1]".into(), |it| it.0);
        self.scoped(|w| {
            w.hide_vars();
            match w.below(4) {
                0 => format!(
                    "(0..).filter(n => n % 3 > 0).map({})",
                    w.lambda(&[&Type::Int], &Type::Int, d)
                ),
                1 => format!("iterate(1, {})", w.lambda(&[&Type::Int], &Type::Int, d)),
                _ => w.with(&Type::Int, |w, x| {
                    format!("({} for {x} in {items})", w.value(&Type::Int, d))
                }),
            }
        })
    }

    pub(super) fn call(&mut self, result: Option<&Type>, d: usize) -> Option<String> {
        let mut functions = self.scope.functions.clone();
        functions.retain(|it| result.is_none_or(|result| it.result == *result));
        let function = self.one_of(&functions)?;
        let argument = if function.is_inout {
            self.place(Some(&function.parameter), true)?.0
        } else {
            self.value(&function.parameter, d)
        };
        Some(format!("{}({argument})", function.name))
    }

    /// One of the forms that give any type.
    fn choice(&mut self, of: &Type, d: usize) -> String {
        let (other, item) = (self.value(of, 0), self.some_type());
        match self.below(6) {
            0 if let Some(exit) = self.exit() => {
                format!("(if {} {{ {exit} }} else {{ {other} }})", self.value(&Type::Bool, d))
            }
            1 => format!(
                "({}.get({}) ?? {other})",
                self.value(&of.list(), d),
                self.value(&Type::Int, 0)
            ),
            2 => {
                let subject = self.value(&item, d);
                self.scoped(|w| {
                    let (pattern, test) = (w.pattern(&item), w.value(&Type::Bool, 0));
                    format!(
                        "(if [{subject}] is [{pattern}] and {test} {{ ({}) }} else {{ {other} }})",
                        w.value(of, d)
                    )
                })
            }
            3 => format!(
                "{}.reduce({other}, {})",
                self.few(&item, d),
                self.lambda(&[of, &item], of, d)
            ),
            4 if d > 0 => format!("iterate({other}, {}, 3)", self.lambda(&[of], of, d - 1)),
            _ => format!(
                "(if {} {} else {{ {other} }})",
                self.value(&Type::Bool, d),
                self.valued_block(of, d)
            ),
        }
    }

    /// A list that is short enough to run code for each of its items.
    pub(super) fn few(&mut self, item: &Type, d: usize) -> String {
        let items = self.value(&item.list(), d);
        if self.below(2) == 0 && d == 0 && !self.scope.in_loop {
            items
        } else {
            format!("{items}[..3]")
        }
    }

    fn operation(&mut self, of: &Type, d: usize) -> Option<String> {
        let own = self.value(of, d);
        Some(match (of, self.below(3)) {
            (Type::Int, _) => self.int(&own, d),
            (Type::Bool, _) => self.condition(&own, d),
            (Type::List(item), _) => self.list(item, &own, d),
            (Type::Number, _) => format!("(({own} + {}) / 2)", self.value(&Type::Int, d)),
            (Type::Maybe, 0) => format!("({own}?.max({}))", self.value(&Type::Int, d)),
            (Type::Maybe, _) => {
                format!(
                    "{}.first({})",
                    self.few(&Type::Int, d),
                    self.lambda(&[&Type::Int], &Type::Bool, d)
                )
            }
            (Type::Text, 0) => format!("({own} + {})[-12..]", self.value(of, d)),
            (Type::Text, _) => {
                let (text, any) = (self.place(Some(of), false)?.0, self.place(None, false)?.0);
                format!(r#"f"{{{text}}} {{{any}}}"[..20]"#)
            }
            (Type::Range, _) => format!("({own} & {})", self.value(of, d)),
            (Type::Bit, 0) => format!("(1 - {own})"),
            (Type::Bit, _) => format!("({} % 2)", self.value(&Type::Int, d)),
            (Type::Name, _) => {
                let (table, _) =
                    self.place_where(false, |it| matches!(it, Type::Table(_) | Type::Dict(_)))?;
                format!("({table}.keys().first() ?? {own})")
            }
            (Type::Spot, _) => format!("((1, 1) - {own})"),
            (Type::Set(item), 0) => format!("({{..{own}, {}}})", self.value(item, d)),
            (Type::Set(item), 1) => format!("set({})", self.value(&item.list(), d)),
            (Type::Set(_), _) => {
                format!("({own} {} {})", self.word(&["|", "&", "-", "^"]), self.value(of, d))
            }
            (Type::Two(item), 0) => format!("{own}.map({})", self.lambda(&[item], item, d)),
            (Type::Two(item), 1) => self
                .with(item, |w, x| format!("[{} for {x} in {own}.reversed()]", w.value(item, d))),
            (Type::Two(item), _) => {
                let (other, both) = (self.value(of, 0), self.lambda(&[item, item], item, d));
                format!("zip({own}, {other}).map({both}).filter(_ => true)")
            }
            (Type::Table(item), 0) => format!(r#"({{..{own}, "a": {}}})"#, self.value(item, d)),
            (Type::Table(item), _) => {
                let key = self.fresh();
                self.with(item, |w, x| {
                    format!("({{{key}: {} for ({key}, {x}) in {own}}})", w.value(item, d))
                })
            }
            (Type::Grid(item), _) => format!("{own}.map_cells({})", self.lambda(&[item], item, d)),
            (Type::Record(_, q), _) => format!("(..{own}, q: {})", self.value(q, d)),
            _ => own,
        })
    }

    fn int(&mut self, own: &str, d: usize) -> String {
        let (int, item) = (&Type::Int, self.some_type());
        if self.risks(8) {
            return format!(
                "({own} {} {})",
                self.word(&["//", "%", "<<", ">>"]),
                self.value(&Type::Bit, d)
            );
        }
        match self.below(12) {
            0 => format!("{}.len()", self.value(&item.list(), d)),
            1 => format!("({} ?? {own})", self.value(&Type::Maybe, d)),
            2 => format!("{}.sum({})", self.few(&item, d), self.lambda(&[&item], int, d)),
            3 => format!("{}.count({})", self.few(&item, d), self.lambda(&[&item], &Type::Bool, d)),
            4 => format!("min({own}, {})", self.value(int, d)),
            5 => format!("{}({own})", self.value(&Type::Function, d)),
            6 => format!("({own} * {} % 1000003)", self.value(int, d)),
            7 => format!("(-{own} // {})", self.word(&["2", "(-1)"])),
            8 => format!("bfs([0], n => [n + 1, n * 2], goal: {own} % 5).cost()"),
            9 => format!(r#"grid("..\n..").walk({}, right).steps()"#, self.value(&Type::Spot, d)),
            _ => format!("({own} {} {})", self.word(&["+", "-", "&", "^"]), self.value(int, d)),
        }
    }

    fn condition(&mut self, own: &str, d: usize) -> String {
        let (int, item) = (&Type::Int, self.some_type());
        match self.below(8) {
            0 => format!(
                "({own} {} {})",
                self.word(&["and", "or", "and not"]),
                self.value(&Type::Bool, d)
            ),
            1 => format!("({} in {})", self.value(&item, d), self.value(&item.list(), d)),
            2 => format!(
                "({} {} {})",
                self.value(&item, d),
                self.word(&["==", "!="]),
                self.value(&item, d)
            ),
            3 => format!(
                "({} <= {} < {})",
                self.value(int, d),
                self.value(int, d),
                self.value(int, d)
            ),
            4 => format!("{}.any({})", self.few(&item, d), self.lambda(&[&item], &Type::Bool, d)),
            5 => format!("({} not in {})", self.value(int, d), self.value(&Type::Range, d)),
            _ => format!("({} < {})", self.value(int, d), self.value(int, d)),
        }
    }

    fn list(&mut self, item: &Type, own: &str, d: usize) -> String {
        let source = self.some_type();
        match self.below(11) {
            0 => format!("({own} + {})[-4..]", self.value(&item.list(), d)),
            1 => format!("({own} + [{}])", self.value(item, d)),
            2 => format!("[..{own}, {}]", self.value(item, d)),
            3 => format!("{}.map({})", self.few(&source, d), self.lambda(&[&source], item, d)),
            4 => {
                let items = self.few(&source, d);
                let (test, new) =
                    (self.lambda(&[&source], &Type::Bool, d), self.lambda(&[&source], item, d));
                format!("{items}.filter({test}).map({new})")
            }
            5 => format!(
                "{}.flat_map({})[..4]",
                self.few(&source, d),
                self.lambda(&[&source], &item.list(), d)
            ),
            6 => {
                let items = self.few(&source, d);
                self.with(&source, |w, x| {
                    let (test, inner) = (w.value(&Type::Bool, d), w.few(item, d));
                    w.with(item, |w, y| {
                        format!(
                            "[{} for {x} in {items} if {test} for {y} in {inner}][..4]",
                            w.value(item, d)
                        )
                    })
                })
            }
            7 => {
                let (numbers, new) =
                    (self.value(&Type::Sequence, d), self.lambda(&[&Type::Int], item, d));
                format!("{numbers}.take(3).map({new})")
            }
            8 => {
                format!("(0..).take_while(n => n < 3).map({})", self.lambda(&[&Type::Int], item, d))
            }
            9 => format!("list({})", self.value(&Type::Set(item.clone().into()), d)),
            _ => format!("{own}[1..]"),
        }
    }

    /// A pattern that some values of the type fit. Its names are in sight from now on.
    pub(super) fn pattern(&mut self, of: &Type) -> String {
        match of {
            Type::List(item) => format!("[{}, ..{}]", self.pattern(item), self.declare(of, false)),
            Type::Two(item) => format!("[_, {}]", self.pattern(item)),
            Type::Tuple(a, b) => format!("({}, {})", self.pattern(a), self.declare(b, false)),
            Type::Record(p, q) => {
                format!("(q: {}, p: {})", self.pattern(q), self.declare(p, false))
            }
            Type::Spot => format!("(0 | 1, {})", self.declare(&Type::Bit, false)),
            Type::Text => {
                format!(
                    r#"f"{{{}}} {{{}:int}}""#,
                    self.declare(of, false),
                    self.declare(&Type::Int, false)
                )
            }
            _ => self.declare(of, false),
        }
    }
}
