//! Printing, checking and reading files.

use super::{Args, Builtin, Intrinsic, Quick, Topic};
use crate::diagnostic::Span;
use crate::library::framework::args::Blamed;
use crate::value::print::{display, shortened, write_display};
use crate::value::{Fault, Result, Runtime, Value};

pub static TOPIC: Topic = Topic { title: "Basics", intro: "", builtins: &[BUILTINS] };

static BUILTINS: &[Builtin] = &[
    Builtin::calling("print(…)", print)
        .with_effect()
        .reaching_out()
        .doc("Prints its arguments on one line, parted by spaces.")
        .example(r#"print("sum:", 1 + 2, ["a"])"#, r#"sum: 3 ["a"]"#),
    Builtin::calling("debug(x)", debug)
        .with_effect()
        .reaching_out()
        .intrinsic(Intrinsic::Debug)
        .doc("Gives `x`, after printing its place, source text and value to standard error.")
        .example("debug(2 * 3) + 1", "7"),
    Builtin::plain(r#"assert(cond, message = "")"#, assert)
        .with_effect()
        .doc("An error at the call, unless `cond` is true.")
        .example(r#"assert(1 > 2, "one is too small")"#, "error: one is too small"),
    Builtin::plain("fail(message)", |args| Err(failure(&args[0])?))
        .with_effect()
        .doc("An error at the call.")
        .example(r#"none ?? fail("no way out")"#, "error: no way out"),
    Builtin::plain("kind(x)", |args| kind(&args[0]).ok_or_else(|| args.wrong(0, "a known value")))
        .quick(Quick::One(kind))
        .doc("The name of a value's kind.")
        .example("[1, 1/2, [], none].map(kind)", r#"["int", "rat", "list", "none"]"#),
    Builtin::calling("read(path)", read)
        .reaching_out()
        .doc("A file's text, cleaned as `input` is. The path is relative to the script.")
        .example(r#"read("missing.txt")"#, "error: cannot open missing.txt: there is no such file"),
];

fn kind(value: &Value) -> Option<Value> {
    (!value.is_unknown()).then(|| value.kind().into())
}

fn print(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut line = String::new();
    for (i, value) in args.0.iter().enumerate() {
        line.extend((i > 0).then_some(' '));
        if value.holds_unknown() {
            line.push_str(&shortened(value, 10_000));
        } else {
            write_display(value, &mut line)?;
        }
    }
    runtime.print(&line)?;
    Ok(Value::None)
}

fn debug(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let value = shortened(&args[0], 10_000);
    let line = match runtime.first_argument() {
        Some(span) => format!("[{span}] {} = {value}", span.text()),
        None => value,
    };
    runtime.note(&line);
    Ok(args.take(0))
}

fn assert(args: &mut Args) -> Result<Value> {
    if args.bool(0)? {
        Ok(Value::None)
    } else if args.has(1) && args[1].as_str() != Some("") {
        Err(failure(&args[1])?.argument(0))
    } else {
        Err(Fault::new("this assertion is false").argument(0))
    }
}

fn failure(message: &Value) -> Result<Fault> {
    Ok(Fault::new(display(message)?).about(message))
}

fn read(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    Ok(Span::whole(&runtime.read(args.text(0)?).blame(0)?).into())
}
