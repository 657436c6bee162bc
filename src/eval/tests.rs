//! Every specialised node against the general operation that it stands in for.

use super::expr::conditions::holds;
use super::expr::operators::general;
use crate::engine::number::Num;
use crate::syntax::ast::{BinaryOp, CompareOp};
use crate::value::print::literal;
use crate::value::{Result, Value, access, arithmetic};

const OPERATORS: [BinaryOp; 12] = {
    use BinaryOp as B;
    [
        B::Add,
        B::Subtract,
        B::Multiply,
        B::Divide,
        B::FloorDivide,
        B::Modulo,
        B::Power,
        B::BitOr,
        B::BitXor,
        B::BitAnd,
        B::ShiftLeft,
        B::ShiftRight,
    ]
};

const COMPARISONS: [CompareOp; 8] = {
    use CompareOp as C;
    [C::Equal, C::NotEqual, C::Less, C::LessOrEqual, C::Greater, C::GreaterOrEqual, C::In, C::NotIn]
};

fn edge_ints() -> Vec<Value> {
    let mut ints: Vec<Value> =
        [0, 1, -1, 2, -7, 8, 63, 64, 1 << 32, i64::MAX, i64::MIN].map(Value::Int).into();
    ints.extend([1 << 63, i128::MIN].map(|n| Num::from(n).into()));
    ints
}

fn edge_values() -> Vec<Value> {
    let wide = i64::from(i32::MAX);
    let others = [
        Value::point(1, -1),
        Value::point(wide, -wide - 1),
        Value::point(wide + 1, 0),
        Value::tuple([1, -2, (1 << 20) - 1].map(Value::Int)),
        Value::tuple([3, 2, 1].map(Value::Int)),
        "a".into(),
        "a longer téxt".into(),
        vec![Value::Int(1), Value::Int(-1)].into(),
        Value::None,
    ];
    edge_ints().into_iter().chain(others).collect()
}

/// The two operands as constants, globals, locals, shared `var`s and calls, in every pairing.
fn in_every_shape(
    a: &Value,
    b: &Value,
    write: impl Fn(&str, &str) -> Vec<String>,
    expected: Result<Value>,
) {
    let (a, b) = (literal(a).unwrap(), literal(b).unwrap());
    let shapes = |name: &str, value: &str| {
        [
            format!("({value})"),
            format!("g{name}"),
            name.into(),
            format!("s{name}"),
            format!("same({name})"),
        ]
    };
    let (lefts, rights) = (shapes("a", &a), shapes("b", &b));
    let uses: Vec<String> =
        lefts.iter().flat_map(|x| rights.iter().flat_map(|y| write(x, y))).collect();
    let script = |uses: &[String]| {
        let items =
            uses.iter().map(|code| format!("if true {{ {code} }}")).collect::<Vec<_>>().join(",\n");
        format!(
            "var (ga, gb) = ({a}, {b})\nfn same(x) = x\n\
             fn all(var a, var b) {{ var (sa, sb) = (a, b); let keep = () => (sa, sb); [{items}] }}\nall(ga, gb)"
        )
    };
    match expected {
        Ok(value) => {
            let all = literal(&vec![value; uses.len()].into()).unwrap();
            assert_eq!(
                crate::run(&script(&uses), "").unwrap().value.unwrap(),
                all,
                "{a} and {b} in {}",
                uses[0]
            );
        }
        Err(fault) => {
            let message = fault.into_diagnostic().message;
            // One failure ends a script, so only a spread of the shapes is tried.
            for code in uses.chunks(1).step_by(uses.len().div_ceil(3) | 1) {
                assert_eq!(
                    crate::run(&script(code), "").unwrap_err().message(),
                    message,
                    "{a} and {b} in {code:?}"
                );
            }
        }
    }
}

fn each_pair(values: &[Value], mut check: impl FnMut(&Value, &Value)) {
    values.iter().for_each(|a| values.iter().for_each(|b| check(a, b)));
}

fn is_variable(shape: &str) -> bool {
    !shape.contains('(')
}

#[test]
#[ignore = "slow"]
fn operators_agree_with_the_general_ones() {
    for op in OPERATORS {
        let (general, symbol) = (general(op), op.symbol());
        let is_for_points = matches!(
            op,
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Modulo
        );
        let mut values = if is_for_points { edge_values() } else { edge_ints() };
        // These would be repeated until the memory is full.
        values.retain(|value| op != BinaryOp::Multiply || value.is_number() || value.is_tuple());
        each_pair(&values, |a, b| {
            let write = |x: &str, y: &str| {
                let mut uses = vec![format!("{x} {symbol} {y}")];
                if is_variable(x) {
                    uses.push(format!(
                        "let old = {x}; {x} {symbol}= {y}; let new = {x}; {x} = old; new"
                    ));
                } else {
                    uses.push(format!("var xs = [{x}]; xs[0] {symbol}= {y}; xs[0]"));
                }
                uses
            };
            in_every_shape(a, b, write, general(a.clone(), b.clone()));
        });
    }
}

#[test]
#[ignore = "slow"]
fn comparisons_agree_with_the_general_ones() {
    let values = edge_values();
    let some: Vec<Value> = values[..3].iter().chain(&values[9..]).cloned().collect();
    for op in COMPARISONS {
        let symbol = op.symbol();
        each_pair(&some, |a, b| {
            let write = |x: &str, y: &str| {
                vec![format!("{x} {symbol} {y}"), format!("{x} == {x} {symbol} {y}")]
            };
            in_every_shape(a, b, write, holds(op, a, b).map(Value::from));
        });
    }
}

#[test]
fn indices_agree_with_the_general_one() {
    let values = edge_values();
    for base in &values[12..] {
        for key in &values[..14] {
            let write = |x: &str, y: &str| {
                vec![format!("{x}[{y}]"), format!("let rows = [{x}]; rows[0][{y}]")]
            };
            in_every_shape(base, key, write, access::index(base, key));
        }
    }
}

/// A place is read by nodes of its own, but the same steps from a call's result are not.
#[test]
fn places_agree_with_the_steps_one_by_one() {
    let bases = [
        "[[1, 2], \"a long text\", (3, 4), [5]]",
        "[0, [1], [2], [3], [4], [5]][1..]",
        "{1: [7], \"ab\": 2, (0, 1): 3, \"a longer key\": (x: 4)}",
        "dict([(input.words()[0], 1), ([0, 1], 2)], default: [9])",
        "grid([[[1], 2], [\"é\", 4]])",
        "(x: [1, 2], y: (x: 5))",
        "(7, 8)",
        "(7, [8], 9)",
        "input",
    ];
    let keys =
        ["0", "1", "-1", "4", "-9", "\"ab\"", "input.words()[1]", "(0, 1)", "[0, 1]", "none"];
    let uses = ["B[k]", "B[k][j]", "B.x", "B.y.x", "B[k].x", "B.x[k]", "k in B", "k not in B"];
    for (base, key, written) in bases
        .iter()
        .flat_map(|base| keys.iter().flat_map(move |key| uses.map(|it| (base, key, it))))
    {
        let outcome = |place: &str| {
            // The second use finds hashes cached, and is the last of a local.
            let read = written.replace('B', place);
            let script = format!(
                "fn same(x) = x\nvar g = {base}\nfn twice(b, k, j) {{ var s = b; let keep = () => s\n\
                 [{read}, {read}] }}\n(twice(g, {key}, 0), twice({base}, {key}, 1), g)"
            );
            let ran = crate::run(&script, "ab ab");
            ran.map(|output| output.value).map_err(|error| error.message().to_string())
        };
        let general = outcome("same(g)");
        for place in ["g", "b", "s"] {
            assert_eq!(outcome(place), general, "{written} of {place} = {base} and k = {key}");
        }
    }
}

#[test]
fn the_size_of_an_overlap_agrees_with_that_of_the_set() {
    let sides = [
        "set()",
        "{1}",
        "{2, 1}",
        "{3, [1, 2], 2}",
        "{(1, 2), 5}",
        "(0..3)",
        "(2..5)",
        "(1, 2)",
        "6",
    ];
    for (a, b) in sides.iter().flat_map(|a| sides.map(|b| (a, b))) {
        for (op, call) in [("-", "len"), ("&", "len"), ("-", "is_empty"), ("&", "is_empty")] {
            let outcome = |made: &str| {
                let ran = crate::run(&format!("fn same(x) = x\n{made}({a} {op} {b}).{call}()"), "");
                ran.map(|output| output.value).map_err(|error| error.message().to_string())
            };
            assert_eq!(outcome(""), outcome("same"), "({a} {op} {b}).{call}()");
        }
    }
}

#[test]
fn pairs_agree_with_the_general_ones() {
    each_pair(&edge_values(), |a, b| {
        let write = |x: &str, y: &str| {
            vec![format!("({x}, {y})"), format!("let (p, q) = same(({x}, {y})); (p, q)")]
        };
        in_every_shape(a, b, write, Ok(Value::tuple([a.clone(), b.clone()])));
    });
}

#[test]
fn a_product_modulo_agrees_with_its_two_steps() {
    for modulus in [1_000_000_007, i64::MAX, -7, 0] {
        each_pair(&edge_ints(), |a, b| {
            let expected = arithmetic::multiply(a.clone(), b.clone())
                .and_then(|n| arithmetic::modulo(n, modulus.into()));
            in_every_shape(a, b, |x, y| vec![format!("{x} * {y} % {modulus}")], expected);
        });
    }
}

#[test]
fn plain_sums_state_what_the_general_operators_do() {
    let statements = [
        "a * x + y * b == c",
        "y * b - a * x == c; maximize x - y",
        "c >= x * a + b * y - c; minimize a * x + b",
        "x * a + x * b <= c",
        "x + a == y - b; maximize c * y; minimize x",
    ];
    let values = ["0", "-3", "2", "-(2**63)", "1/2", "(2, 0)", "(-4, 2**40)", "[2, 0]"];
    let triples = values.iter().flat_map(|a| {
        values.iter().flat_map(move |b| [[*a, *b, *a], [*a, *b, "(-2, 0)"], [*a, *b, "4"]])
    });
    for ([a, b, c], plain) in
        triples.flat_map(|triple| statements.map(|statement| (triple, statement)))
    {
        let form = if plain.contains("imize") { "solve" } else { "solve all" };
        let outcome = |body: &str| {
            let script = format!(
                "let (a, b, c) = ({a}, {b}, {c})\nfn same(v) = v\n{form} x, y: -2..3 {{ {body} }}"
            );
            crate::run(&script, "")
                .map(|output| output.value)
                .map_err(|error| error.message().to_string())
        };
        let general = plain.replace(" x", " same(x)").replace("y ", "same(y) ");
        assert_eq!(outcome(plain), outcome(&general), "{plain} with {a}, {b}, {c}");
    }
}

#[test]
fn counting_loops_reach_the_edges_of_machine_ints() {
    let script = "let top = 2**63 - 1\n\
        [[n - top for n in top - 1..=top], [n - top for n in top..top + 2], [n + top for n in -top - 2..-top]]";
    assert_eq!(crate::run(script, "").unwrap().value.unwrap(), "[[-1, 0], [0, 1], [-2, -1]]");
}
