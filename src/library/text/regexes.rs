//! Regular expressions.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::library::framework::{
    Arg, Blamed, Builtin, FUNCTION, TEXT, Text, builtin, parameter, wrong,
};
use crate::runtime::limits::{afford, memory_limit, poll};
use crate::value::print::write_display;
use crate::value::{Fault, Result, Runtime, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("matches(text, regex)", matches)
        .doc(
            "Every match of a regular expression, or regex, without overlaps: its text, or with \
             groups a tuple of them, with `none` for one that took no part. The syntax is that \
             of Rust's `regex` crate, which never backtracks. Look-around and backreferences \
             work too, by backtracking. It is then an error to backtrack ten million times (more \
             in a long text), or for one match to repeat something a million times.",
        )
        .example(r#""a=1, b=22".matches(r"(\w)=(\d+)")"#, r#"[("a", "1"), ("b", "22")]"#),
    builtin!("replace_matches(text, regex, with)", replace_matches)
        .doc(
            "The text with every match replaced. `with` is a text, in which `$1` is nothing \
             special, or a function from what `matches` would return to a text or a number.",
        )
        .example(r#""3x4, 5x1".replace_matches(r"(\d)x(\d)", (a, b) => int(a) * int(b))"#, "12, 5"),
];

/// `fancy_regex` alone would do, but it reads `a*+` as possessive and refuses `(?-u)`. Scripts are
/// promised the syntax of `regex`.
enum Regex {
    Linear(regex::Regex),
    /// With the number of steps back that it was built to allow.
    Backtracking(fancy_regex::Regex, usize),
}

fn matches(text: Text, regex: Arg<&str>) -> Result<Vec<Value>> {
    let mut all = Vec::new();
    each_match(text, regex, |_, found| {
        all.push(found);
        Ok(())
    })?;
    Ok(all)
}

/// A text, or a function that makes one of each match.
struct Replacement<'a>(&'a Value, usize);

parameter!(Replacement<'a>: TEXT | FUNCTION, Role::Called, |with, slot| match with {
    _ if with.is_text() || with.is_function() => Ok(Replacement(with, slot)),
    _ => Err(wrong(with, slot, "a text or a function")),
});

fn replace_matches(
    whole: Text,
    regex: Arg<&str>,
    Replacement(with, slot): Replacement,
    runtime: &mut dyn Runtime,
) -> Result<String> {
    let (text, mut replaced, mut copied) = (whole.text, String::new(), 0);
    each_match(whole, regex, |matched, found| {
        let new =
            if with.is_text() { with.clone() } else { runtime.apply(with, found).blame(slot)? };
        if !new.is_text() && !new.is_number() {
            return Err(wrong(&new, slot, "this to give a text or a number"));
        }
        let start = matched.as_ptr().addr() - text.as_ptr().addr();
        afford::<u8>(new.as_str().map_or(0, str::len))?;
        replaced.push_str(&text[copied..start.max(copied)]);
        copied = copied.max(start + matched.len());
        write_display(&new, &mut replaced)
    })?;
    replaced.push_str(&text[copied..]);
    Ok(replaced)
}

/// Visits the text of each match, and what `matches` gives for it.
fn each_match(
    Text { text, value }: Text,
    Arg { value: pattern, slot }: Arg<&str>,
    mut visit: impl FnMut(&str, Value) -> Result<()>,
) -> Result<()> {
    let mut found = |all: &mut dyn Iterator<Item = Option<&str>>, has_groups: bool| {
        poll()?;
        let piece = |part: &str| value.piece(part);
        let whole = all.next().flatten().unwrap_or(&text[..0]);
        let groups = all.map(|group| group.map(piece).into());
        visit(whole, if has_groups { Value::tuple(groups) } else { piece(whole) })
    };
    match &*compiled(pattern, text.len()).blame(slot)? {
        Regex::Linear(regex) if regex.captures_len() == 1 => regex
            .find_iter(text)
            .try_for_each(|whole| found(&mut std::iter::once(Some(whole.as_str())), false)),
        Regex::Linear(regex) => regex.captures_iter(text).try_for_each(|groups| {
            found(&mut groups.iter().map(|group| Some(group?.as_str())), true)
        }),
        Regex::Backtracking(regex, _) => regex.captures_iter(text).try_for_each(|groups| {
            let groups = groups.map_err(|error| runaway(&error)).blame(slot)?;
            found(&mut groups.iter().map(|group| Some(group?.as_str())), groups.len() > 1)
        }),
    }
}

/// Compiling takes far longer than matching a line, so recent expressions are kept.
fn compiled(pattern: &str, text_len: usize) -> Result<Rc<Regex>> {
    const KEPT: usize = 512;
    thread_local! {
        static CACHE: RefCell<FxHashMap<Box<str>, Rc<Regex>>> = RefCell::default();
    }
    // Moving on to the next character counts as a step back.
    let steps = text_len.next_power_of_two().saturating_mul(32).max(10_000_000);
    CACHE.with_borrow_mut(|cache| {
        if let Some(regex) = cache.get(pattern)
            && !matches!(**regex, Regex::Backtracking(_, allowed) if allowed != steps)
        {
            return Ok(Rc::clone(regex));
        }
        let regex = Rc::new(compile(pattern, steps)?);
        // Dropping the oldest would miss every time on a few too many that are used in turn.
        if cache.len() == KEPT {
            let unlucky =
                cache.keys().nth(FxBuildHasher.hash_one(pattern) as usize % KEPT).cloned();
            cache.remove(&unlucky.unwrap_or_default());
        }
        cache.insert(pattern.into(), Rc::clone(&regex));
        Ok(regex)
    })
}

fn compile(pattern: &str, steps: usize) -> Result<Regex> {
    // A counted repeat is written out in full, and each `\w` takes some 50 kB.
    let size = (memory_limit() / 8).clamp(10 << 20, 256 << 20);
    let report = match regex::RegexBuilder::new(pattern).size_limit(size).build() {
        Ok(regex) => return Ok(Regex::Linear(regex)),
        Err(regex::Error::Syntax(report)) => report,
        Err(_) => {
            return Err(Fault::new("this regular expression is too large")
                .hint(r"`\w` and `\d` cover every alphabet; `[a-z]` and `[0-9]` are far smaller"));
        }
    };
    let mut builder = fancy_regex::RegexBuilder::new(pattern);
    match builder.backtrack_limit(steps).delegate_size_limit(size).build() {
        Ok(regex) => Ok(Regex::Backtracking(regex, steps)),
        Err(error) => Err(unreadable(&report, &error)),
    }
}

/// The linear engine's `report` is the clearer, unless it only says what that engine lacks.
fn unreadable(report: &str, error: &fancy_regex::Error) -> Fault {
    // The report is a heading, the pattern with a mark under it, and the reason.
    let (drawing, reason) = report.rsplit_once("\nerror: ").unwrap_or(("", report));
    let refused = |reason: &str| Fault::new(format!("this is no regular expression: {reason}"));
    match (error, drawing.split_once('\n')) {
        (fancy_regex::Error::CompileError(error), _) if reason.contains("not supported") => {
            match **error {
                fancy_regex::CompileError::VariableLookBehindRequiresFeature => {
                    refused("what a look-behind matches must have a fixed length")
                }
                _ => refused(&error.to_string()),
            }
        }
        (fancy_regex::Error::ParseError(_, error), _) if reason.contains("not supported") => {
            refused(&error.to_string())
        }
        (_, Some((_, marked))) if marked.len() < 200 => refused(reason).detail(marked),
        _ => refused(reason),
    }
}

#[cold]
fn runaway(error: &fancy_regex::Error) -> Fault {
    if let fancy_regex::Error::RuntimeError(fancy_regex::RuntimeError::StackOverflow) = error {
        return Fault::new("one match of this regular expression has over a million repeats").hint(
            "only look-around and backreferences have that limit; `runs` finds runs of any length",
        );
    }
    Fault::new("this regular expression backtracks too much on this text")
        .hint("avoid repeats that can share the same characters, as in `(a|aa)+`")
}
