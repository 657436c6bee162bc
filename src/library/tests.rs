//! What must hold for every function of the library, checked by running scripts.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use proptest::prelude::Rng;
use proptest::test_runner::TestRunner;

use super::framework::has_kind;
use super::{Builtin, Call, Overload, Quick, all, fitting_overloads};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::engine::seeded;
use crate::eval::Host;
use crate::session::{Event, Program, Session, Setup};
use crate::value::print::{display, literal};
use crate::value::{self, Fault, Runtime, Sealed, Sink, Value};

/// Keeps what is printed, and has no files.
#[derive(Default)]
struct Printed(RefCell<Vec<String>>);

impl Host for Printed {
    fn print(&self, line: &str) -> Result<(), Diagnostic> {
        self.0.borrow_mut().push(line.into());
        Ok(())
    }

    fn note(&self, _: &str) {}

    fn open(&self, path: &str, _: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        Err(Diagnostic::error(format!("cannot open {path}: there is no such file")))
    }
}

struct Script {
    printed: Rc<Printed>,
    session: Session,
    program: Program,
}

impl Script {
    fn new(text: &str) -> Script {
        let printed = Rc::new(Printed::default());
        let mut session = Session::new(printed.clone());
        let compiled = session.compile(&Source::new("test.puz", text));
        let program = compiled.unwrap_or_else(|errors| panic!("{text}: {}", errors[0].message));
        Script { printed, session, program }
    }

    /// A call of `name` on the params `p0`, `p1` and so on, each after its prefix.
    fn calling(name: &str, prefixes: &[String], changes_first: bool) -> Script {
        let mut lines: Vec<_> = (0..prefixes.len()).map(|n| format!("param p{n} = 0")).collect();
        let mut args: Vec<_> =
            prefixes.iter().zip(0..).map(|(it, n)| format!("{it}p{n}")).collect();
        if changes_first {
            lines.push("var changed = p0".into());
            args[0] = "changed".into();
        }
        Script::new(&format!("{}\n{name}({})", lines.join("\n"), args.join(", ")))
    }

    fn run(&mut self, params: Vec<Value>) -> Result<Value, String> {
        let params = params.into_iter().zip(0..).map(|(value, n)| (format!("p{n}"), value));
        let setup = Setup { params: params.collect(), ..Setup::default() };
        let mut result = Value::None;
        let ran = self.session.run(&self.program, &setup, &mut |event| {
            if let Event::Result(value) = event {
                result = value;
            }
            Ok(())
        });
        ran.map(|()| result).map_err(|error| error.message)
    }
}

pub fn evaluate(text: &str) -> Value {
    Script::new(text).run(Vec::new()).unwrap()
}

/// The literal of what a script gives, or else its error's message.
pub fn outcome(text: &str) -> String {
    Script::new(text).run(Vec::new()).map_or_else(|message| message, |it| literal(&it).unwrap())
}

pub fn call(name: &str, args: Vec<Value>) -> Value {
    Script::calling(name, &vec![String::new(); args.len()], false).run(args).unwrap()
}

/// None is a function or an endless range: with those, a loop need not end.
const EDGE_VALUES: &str = r#"[
  none, true, false, 0, 1, 2, -1, 2**32, 2**63 - 1, -2**63, 2**70, -2**70, 1/2, -7/3,
  "", "a", "7", "-", "-12", "x", "^", "é😀b", "99999999999999999999", "1, 2\n\n3", "ab\ncd",
  (1,), (0, 0), (1, 0), (-2**31, 2**31 - 1), (2**63 - 1, -2**63), (1/2, 2**70), (1, 2, 3), ("x", 1),
  [], [1, 2, 1], [2**63 - 1, 1], [1, "a"], ["a", "é"], [[1], [2, 3]], [[1, 2], [3, 4]], [(1, 0), (0, 0)],
  [true, true], [false, false], [true, false, 1], [false, true, 1], (true, 1), [false, none],
  [("x", 1)], [0..3, 2..5], set(), {1, 2}, {(0, 0), (1, 0)}, {(2**63 - 1, -2**63), (-2**63, 0)},
  {}, {1: 2}, {1: [2]}, dict(default: 0), (a: 1), 0..0, -2..3, (0..9).step(2), 2**63 - 2..2**63 + 1,
  grid("a#\n#d"), filled(2, 1, 0), heap([1]), grid("..").walk((0, 0), right), bfs([(0, 0)], {}),
  bfs([1], {1: [2]}, goal: 2), draw("a", {}), (n for n in 1..3), ((n, n) for n in 1..3),
]"#;

/// Each gives the same for any arguments, so whatever repeats one soon sees a repeat.
const EDGE_FUNCTIONS: &str = "[x => true, x => [], x => 1, x => none, (a, b) => 0, () => 0]";

fn edge_values() -> Vec<Value> {
    evaluate(EDGE_VALUES).into_vec().unwrap()
}

#[test]
fn every_function_has_a_doc_and_an_example_that_gives_its_result() {
    let shown = |builtin: &Builtin| {
        let mut script = Script::new(builtin.example);
        let outcome = script.run(Vec::new());
        let mut lines = script.printed.0.take();
        match outcome {
            Ok(Value::None) => {}
            Ok(value) => lines.push(display(&value).unwrap()),
            Err(message) => lines.push(format!("error: {message}")),
        }
        lines.join("\n")
    };
    for builtin in all() {
        assert!(!builtin.doc.is_empty(), "{} has no doc", builtin.signature);
        assert!(builtin.example.contains(builtin.name), "{} has no example", builtin.signature);
        assert_eq!(shown(builtin), builtin.result, "{}", builtin.example);
    }
}

#[test]
fn every_signature_agrees_with_its_types() {
    for builtin in all() {
        let signature = builtin.parameters();
        let mut optional: Vec<bool> = signature.parameters.iter().map(|it| !it.required).collect();
        if signature.variadic {
            optional.retain(|is_optional| *is_optional);
            optional.insert(0, false);
        }
        let by_type: Vec<bool> = builtin.types.iter().map(|it| it.is_optional).collect();
        assert_eq!(by_type, optional, "{}", builtin.signature);
    }
}

#[test]
fn every_fast_path_agrees_with_its_general_path() {
    let values = edge_values();
    let thirds = &[&values[..12], &[Value::point(1, 1)]].concat();
    let pairs = || values.iter().flat_map(|a| values.iter().map(move |b| (a, b)));
    let fast_paths = all().flat_map(|builtin| builtin.quick.map(|quick| Some((builtin, quick?))));
    for (builtin, quick) in fast_paths.flatten() {
        let answers: Vec<(Vec<&Value>, Value)> = match quick {
            Quick::One(quick) => values.iter().filter_map(|a| Some((vec![a], quick(a)?))).collect(),
            Quick::Two(quick) => {
                pairs().filter_map(|(a, b)| Some((vec![a, b], quick(a, b)?))).collect()
            }
            Quick::Three(quick) => pairs()
                .flat_map(|(a, b)| {
                    thirds.iter().filter_map(move |c| Some((vec![a, b, c], quick(a, b, c)?)))
                })
                .collect(),
        };
        assert!(!answers.is_empty(), "no value tries the fast path of {}", builtin.signature);
        for (args, answer) in answers {
            let general = generally(builtin, &args).and_then(|value| literal(&value));
            assert_eq!(general.ok(), literal(&answer).ok(), "{} of {args:?}", builtin.signature);
        }
    }
}

/// Runs an overload itself, so that no fast path can stand in for it.
fn generally(builtin: &Builtin, args: &[&Value]) -> value::Result<Value> {
    let (_, width) = builtin.parameters().bind(args.len(), &[]).unwrap();
    let mut slots: Vec<Value> = args.iter().copied().cloned().collect();
    slots.resize(width, Value::Unset);
    (builtin.run)(Call::new(&mut slots, &mut NoScript))
}

/// A fast path has no script to call back, so the call that it stands for needs none either.
struct NoScript;

impl Runtime for NoScript {
    fn call(&mut self, _: &Value, _: &mut [Value]) -> value::Result<Value> {
        unreachable!()
    }

    fn feed(&mut self, _: bool, _: &mut Sink) -> value::Result<()> {
        unreachable!()
    }

    fn sealed(&mut self, _: &Value) -> value::Result<Sealed> {
        Err(Fault::new("no sequence runs here"))
    }

    fn is_pure(&self, _: &Value) -> bool {
        false
    }

    fn apply_watched(&mut self, _: &Value, _: Value) -> value::Result<(Value, value::SideEffects)> {
        unreachable!()
    }

    fn placed(&self, fault: Fault) -> Fault {
        fault
    }

    fn first_argument(&self) -> Option<&Span> {
        None
    }

    fn print(&mut self, _: &str) -> value::Result<()> {
        unreachable!()
    }

    fn note(&mut self, _: &str) {}

    fn read(&mut self, _: &str) -> value::Result<Rc<Source>> {
        unreachable!()
    }
}

/// Every list of `len` values, or a seeded sample if those are too many.
fn argument_lists(values: &[Value], len: usize, runner: &mut TestRunner) -> Vec<Vec<Value>> {
    const MOST: usize = 5_000;
    let n = values.len();
    match n.checked_pow(len as u32).filter(|&count| count <= MOST) {
        Some(count) => (0..count)
            .map(|list| (0..len).map(|at| values[list / n.pow(at as u32) % n].clone()).collect())
            .collect(),
        None => (0..MOST)
            .map(|_| {
                (0..len).map(|_| values[runner.rng().next_u32() as usize % n].clone()).collect()
            })
            .collect(),
    }
}

#[test]
fn no_arguments_make_a_function_panic_or_belie_its_kinds() {
    let plain = edge_values();
    let (mut runner, mut lies) = (TestRunner::new(seeded(1)), BTreeMap::new());
    for builtin in all().filter(|builtin| !builtin.is_constant()) {
        let signature = builtin.parameters();
        let prefixes: Vec<String> = (signature.parameters.iter())
            .map(|it| if it.by_position { String::new() } else { format!("{}: ", it.name) })
            .collect();
        for len in signature.parameters.iter().filter(|parameter| parameter.required).count()
            ..=prefixes.len()
        {
            let mut script =
                Script::calling(builtin.name, &prefixes[..len], builtin.changes_first());
            let named = signature.parameters[..len].iter().filter(|it| !it.by_position);
            let names: Vec<&str> = named.map(|it| it.name).collect();
            let overloads = fitting_overloads(builtin.name, len - names.len(), &names).unwrap();
            // A function runs only in the session that made it.
            let functions = script.session.evaluate(&Source::new("test.puz", EDGE_FUNCTIONS));
            let values = [plain.clone(), functions.unwrap().into_vec().unwrap()].concat();
            for args in argument_lists(&values, len, &mut runner) {
                let ran = catch_unwind(AssertUnwindSafe(|| script.run(args.clone())));
                let ran =
                    ran.unwrap_or_else(|_| panic!("{} panics on {args:?}", builtin.signature));
                if let Ok(result) = ran {
                    lies.extend(lie(Overload::chosen(&overloads, &args), &args, &result));
                }
            }
        }
    }
    assert!(lies.is_empty(), "{lies:#?}");
}

/// What a call that succeeded shows to be untrue of its declaration, and the arguments.
fn lie(overload: &Overload, args: &[Value], result: &Value) -> Option<(String, String)> {
    // Where there are no items, none can be of the wrong kind. A `key` may be `none`.
    let is_nothing =
        |arg: &Value| arg.is_none() || arg.items().is_ok_and(|it| it.total() == Some(0));
    let fits = |at: usize| has_kind(&args[at], overload.type_of(at).kinds) || is_nothing(&args[at]);
    let untrue = match (0..args.len()).find(|&at| !fits(at)) {
        Some(at) => format!("takes {} as argument {at}", args[at].a_kind()),
        None if has_kind(result, overload.builtin.gives) => return None,
        None => format!("gives {}", result.a_kind()),
    };
    Some((format!("{} {untrue}", overload.builtin.signature), format!("{args:?}")))
}

#[test]
fn the_declaration_that_the_docs_show_is_a_real_one() {
    let page = include_str!("../../docs/architecture.md");
    let shown = page.split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    let squeezed = |code: &str| code.split_whitespace().collect::<String>();
    let source = squeezed(include_str!("text/cutting.rs"));
    shown.split("\n\n").for_each(|part| assert!(source.contains(&squeezed(part)), "{part}"));
}
