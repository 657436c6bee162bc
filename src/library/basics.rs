//! Printing, checking and reading files.

use super::Topic;
use crate::diagnostic::Span;
use crate::library::framework::{
    ANY, Arg, Blamed, Builtin, Gives, Intrinsic, OneOf, Quick, TEXT, Variadic, builtin,
};
use crate::value::print::{display, shortened, write_display};
use crate::value::{Fault, Result, Runtime, Value};

pub static TOPIC: Topic = Topic { title: "Basics", intro: "", builtins: &[BUILTINS] };

static BUILTINS: &[Builtin] = &[
    builtin!("print(…)", print)
        .with_effect()
        .reaching_out()
        .doc("Prints its arguments on one line, separated by spaces.")
        .example(r#"print("sum:", 1 + 2, ["a"])"#, r#"sum: 3 ["a"]"#),
    builtin!("debug(x)", debug)
        .with_effect()
        .reaching_out()
        .intrinsic(Intrinsic::Debug)
        .doc("Returns `x`, after printing its place, source text and value to standard error.")
        .example("debug(2 * 3) + 1", "7"),
    builtin!(r#"assert(cond, message = "")"#, assert)
        .with_effect()
        .doc("An error at the call, unless `cond` is true.")
        .example(r#"assert(1 > 2, "one is too small")"#, "error: one is too small"),
    builtin!("fail(message)", |message: &Value| Err::<Value, _>(failure(message)?))
        .with_effect()
        .doc("An error at the call.")
        .example(r#"none ?? fail("no way out")"#, "error: no way out"),
    builtin!("kind(x)", |x: OneOf<ANY>| kind(x.value).ok_or_else(|| x.wrong("a known value")))
        .quick(Quick::One(|x| kind(x).map(Value::from)))
        .doc("The name of a value's kind.")
        .example("[1, 1/2, [], none].map(kind)", r#"["int", "rat", "list", "none"]"#),
    builtin!("read(path)", read)
        .reaching_out()
        .doc("A file's text, cleaned as `input` is. The path is relative to the script.")
        .example(r#"read("missing.txt")"#, "error: cannot open missing.txt: there is no such file"),
];

fn kind(value: &Value) -> Option<&'static str> {
    (!value.is_unknown()).then(|| value.kind())
}

fn print(Variadic(values): Variadic<&Value>, runtime: &mut dyn Runtime) -> Result<()> {
    let mut line = String::new();
    for (i, value) in values.iter().enumerate() {
        line.extend((i > 0).then_some(' '));
        if value.holds_unknown() {
            line.push_str(&shortened(value, 10_000));
        } else {
            write_display(value, &mut line)?;
        }
    }
    runtime.print(&line)
}

fn debug(x: Value, runtime: &mut dyn Runtime) -> Value {
    let value = shortened(&x, 10_000);
    let line = match runtime.first_argument() {
        Some(span) => format!("[{span}] {} = {value}", span.text()),
        None => value,
    };
    runtime.note(&line);
    x
}

fn assert(cond: Arg<bool>, message: Option<&Value>) -> Result<()> {
    match message.filter(|message| message.as_str() != Some("")) {
        _ if *cond => Ok(()),
        Some(message) => Err(failure(message)?.argument(cond.slot)),
        None => Err(cond.fault("this assertion is false")),
    }
}

fn failure(message: &Value) -> Result<Fault> {
    Ok(Fault::new(display(message)?).about(message))
}

fn read(path: Arg<&str>, runtime: &mut dyn Runtime) -> Result<Gives<TEXT>> {
    Ok(Gives(Span::whole(&runtime.read(&path).blame(path.slot)?).into()))
}
