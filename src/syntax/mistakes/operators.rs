//! Operators of other languages.

use super::forms::lead_and_value;
use super::site::{Site, first_word, is_word, last_operand, last_word, one_item, split, up_to};
use super::{Habit, quote, teach};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::precedence::binary_op;

pub const HABITS: &[Habit] = &[
    respelt,
    operator_as_value,
    step_by_one,
    prefix,
    optional_index,
    question_mark,
    misplaced_assignment,
    word_operator,
    is_not,
    dot,
];

fn respelt(site: &Site<'_>) -> Option<Diagnostic> {
    const SPELLINGS: [(&str, &str); 11] = [
        ("&&", "and"),
        ("||", "or"),
        ("===", "=="),
        ("!==", "!="),
        ("<>", "!="),
        ("~=", "!="),
        ("=<", "<="),
        (":=", "="),
        ("->", "=>"),
        ("..<", ".."),
        (">>>", ">>"),
    ];
    let (at, ours) =
        SPELLINGS.iter().find_map(|&(theirs, ours)| Some((site.across(theirs)?, ours)))?;
    let text = at.source.text.as_str();
    let left = text[..at.range().start].rsplit('\n').next().unwrap_or_default().trim();
    let right = text[at.range().end..].lines().next().unwrap_or_default().trim();
    let space = if ours == ".." { "" } else { " " };
    let keyword = if at.text() == ":=" && is_word(left) { "let " } else { "" };
    let line = format!("{keyword}{left}{space}{ours}{space}{right}");
    let form = match quote(&line) {
        "…" => ours.to_owned(),
        line => line.replace(&format!(" {} ", at.text()), &format!(" {ours} ")),
    };
    Some(teach(format!("`{}` is written `{ours}`", at.text()), &at, form))
}

/// `(+)` and `xs.reduce(*)`.
fn operator_as_value(site: &Site<'_>) -> Option<Diagnostic> {
    let is_sign = |character| "+-*/%&|^<>=!".contains(character);
    let start = site.before.trim_end_matches(is_sign).len();
    let (before, rest) = site.read.text().split_at(start);
    let (operator, after) = rest.split_at(rest.len() - rest.trim_start_matches(is_sign).len());
    let is_alone = before.trim_end().ends_with(['(', ',', ':'])
        && after.trim_start().starts_with([')', ',', '}']);
    let is_known =
        binary_op(operator).is_some() || ["==", "!=", "<", "<=", ">", ">="].contains(&operator);
    let form = format!("(a, b) => a {operator} b");
    (is_alone && is_known)
        .then(|| teach("an operator is not a function", &site.span(operator), form))
}

fn step_by_one(site: &Site<'_>) -> Option<Diagnostic> {
    let at = site.across("++").or_else(|| site.across("--"))?;
    let text = at.source.text.as_str();
    let (before, after) = (&text[..at.range().start], &text[at.range().end..]);
    let sign = &at.text()[..1];
    let message = format!("puz has no `{}`", at.text());
    if before.ends_with(' ') && after.starts_with(' ') {
        let hint =
            if sign == "+" { "`+` joins texts and lists" } else { "a comment starts with `#`" };
        return Some(Diagnostic::error(message).at(&at).hint(hint));
    }
    let place = before.rsplit([' ', '\t', '\n', '(', '{', ';']).next().unwrap_or_default();
    let place = if place.is_empty() { first_word(after) } else { place };
    Some(teach(message, &at, format!("{} {sign}= 1", quote(place))))
}

fn prefix(site: &Site<'_>) -> Option<Diagnostic> {
    let after = site.after_token();
    let operand = quote(up_to(after, &[" ", ","]));
    let (message, hint) = match site.token {
        "!" if site.before.ends_with(site.previous)
            && is_word(site.previous)
            && after.starts_with(['(', '[']) =>
        {
            let form = match site.previous {
                "vec" => quote(after).to_owned(),
                "println" | "format" => "print(f\"… {x} …\")".to_owned(),
                name => format!("{name}{operand}"),
            };
            ("a call has no `!`", format!("write `{form}`"))
        }
        "!" if first_word(after) == "in" => {
            ("`!in` is written `not in`", "write `not in`".to_owned())
        }
        "!" if !after.is_empty() => ("`!` is written `not`", format!("write `not {operand}`")),
        "~" => ("puz has no `~`", format!("to flip every bit, write `(-1 ^ {operand})`")),
        "+" => ("a number needs no `+` before it", format!("write `{operand}`")),
        "&" => {
            ("puz has no references", format!("write `{operand}`; passing a value copies nothing"))
        }
        "**" if site.inside() == Rule::arguments => {
            ("a dict gives no named arguments", "name each one, or pass a record".to_owned())
        }
        "*" | "**" if site.kind == Rule::no_close => {
            ("items are spread with `..`", format!("write `..{operand}`"))
        }
        "." if site.before.ends_with("..") => {
            ("puz has no `...`", "a range is `a..b` or `a..=b`, and a spread is `..xs`".to_owned())
        }
        "@" if after.contains("cache") || after.contains("memo") => {
            ("puz has no decorators", "to remember results, write `memo fn`".to_owned())
        }
        "::" => ("puz has no `::`", "call a function by its name alone, as in `set()`".to_owned()),
        _ => return None,
    };
    let is_binary = matches!(site.token, "+" | "&") && !site.rest[1..].starts_with(|c| c != ' ');
    (!is_binary).then(|| Diagnostic::error(message).at(&site.here()).hint(hint))
}

/// `x?[i]` and `x?.[i]`.
fn optional_index(site: &Site<'_>) -> Option<Diagnostic> {
    let at = site.across("?[").or_else(|| site.across("?.["))?;
    let is_choice = site.before.ends_with(' ') && split(site.ahead(), ":").is_some();
    let index = quote(up_to(&at.source.text[at.range().end..], &[]));
    let base = if site.token == "?" { site.previous } else { site.outer_form(1) };
    let base = last_operand(base.trim_end_matches("?."));
    let form = format!("{base}?.get({index})");
    (!is_choice).then(|| teach(format!("puz has no `{}…]`", at.text()), &at, form))
}

fn question_mark(site: &Site<'_>) -> Option<Diagnostic> {
    if site.token != "?" {
        return None;
    }
    let Some((yes, no)) = split(site.after_token(), ":") else {
        let error = Diagnostic::error("`?` alone is not an operator").at(&site.here());
        return Some(error.hint("for a value that may be `none`, write `x?.name` or `x ?? other`"));
    };
    let (lead, condition) = lead_and_value(site.previous);
    let (yes, no) = (quote(yes), quote(one_item(no)));
    let form = format!("{lead}if {condition} {{ {yes} }} else {{ {no} }}");
    Some(teach("a choice between values starts with `if`", &site.here(), form))
}

fn misplaced_assignment(site: &Site<'_>) -> Option<Diagnostic> {
    let is_assignment = matches!(site.token, "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "|=");
    if !is_assignment || site.previous.is_empty() {
        return None;
    }
    let (lead, target) = lead_and_value(site.previous);
    if lead.trim_end().ends_with("=>") {
        let form = format!("{lead}{{ {target} {} }}", quote(one_item(site.ahead())));
        return Some(teach("after `=>`, an assignment needs a block", &site.here(), form));
    }
    if site.token != "=" {
        return None;
    }
    let value = quote(up_to(site.after_token(), &[" {", ":", "=>"]));
    if site.kind == Rule::no_end {
        let error = Diagnostic::error("a statement sets one thing").at(&site.here());
        return Some(error.hint("to compare, write `==`; to set several, write `(a, b) = (0, 0)`"));
    }
    let condition = match site.previous.rsplit_once(" if ") {
        Some((_, condition)) if site.previous.starts_with("for") => condition,
        _ if site.kind == Rule::no_block || site.kind == Rule::no_arrow => site.previous,
        _ => return None,
    };
    let form = format!("{} == {value}", quote(condition));
    Some(teach("`=` sets a value, and `==` compares", &site.here(), form))
}

fn word_operator(site: &Site<'_>) -> Option<Diagnostic> {
    let left = last_operand(site.previous);
    let right = up_to(site.after_token(), &[" {", ":", ",", " and ", " or "]);
    if site.previous.is_empty() {
        return None;
    }
    if left == "new" {
        let error = Diagnostic::error("puz has no `new`").at(&site.span(left));
        return Some(
            error.hint("an empty list is `[]`, an empty dict `{}` and an empty set `set()`"),
        );
    }
    let form = match site.token {
        "mod" => format!("{left} % {}", quote(right)),
        "div" => format!("{left} // {}", quote(right)),
        "xor" => format!("{left} ^ {}", quote(right)),
        "to" => format!("{left}..={}", quote(right)),
        "step" | "by" => format!("(start..end).step({})", quote(right)),
        "as" if matches!(first_word(right), "str" | "String" | "string") => format!("str({left})"),
        "as" if right.starts_with(['i', 'u', 'I']) => format!("int({left})"),
        _ => return None,
    };
    Some(teach(format!("puz has no `{}`", site.token), &site.here(), form))
}

fn is_not(site: &Site<'_>) -> Option<Diagnostic> {
    if site.inside() != Rule::is_test || site.token != "not" {
        return None;
    }
    let test = site.outer_form(1);
    let subject = last_operand(test[..test.len() - site.form().len()].trim_end());
    let right = quote(up_to(site.after_token(), &[" {", ":", ",", " and ", " or "]));
    let form = match right {
        "None" | "True" | "False" => format!("{subject} != {}", right.to_lowercase()),
        _ if is_word(right) => format!("{subject} != {right}"),
        _ => format!("not {subject} is {right}"),
    };
    Some(teach("puz has no `is not`", &site.here(), form))
}

fn dot(site: &Site<'_>) -> Option<Diagnostic> {
    let is_digits = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if site.token == "." && is_digits(&site.rest[1..]) {
        let form = format!("0.{}", quote(first_word(&site.rest[1..])));
        return Some(teach("a number starts with a digit", &site.here(), form));
    }
    if site.kind != Rule::no_name || site.inside() != Rule::field {
        return None;
    }
    let base = last_word(site.before.strip_suffix('.')?);
    if is_digits(site.token) {
        let form = format!("{}[{}]", quote(base), quote(site.token));
        return Some(teach("a tuple's item is taken by its index", &site.here(), form));
    }
    is_digits(base)
        .then(|| teach("a number does not end in a dot", &site.span(site.form()), quote(base)))
}
