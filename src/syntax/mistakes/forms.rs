//! Statements and brackets that are shaped as in other languages.

use super::site::{Site, as_tuple, first_word, is_word, last_operand, one_item, split, up_to};
use super::{Habit, quote, teach};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;

pub const HABITS: &[Habit] = &[
    set_after_arrow,
    statement_in_braces,
    bare_tuple,
    loop_head,
    annotation,
    missing_braces,
    declaration_alone,
    trailing_if,
    index,
    foreign_arm,
];

fn set_after_arrow(site: &Site<'_>) -> Option<Diagnostic> {
    let first = site.form().strip_prefix('{')?.trim();
    let is_first_statement = site.inside() == Rule::block && first == site.previous;
    let is_assignment = site.token == "," && split(site.ahead(), "=").is_some();
    if !is_first_statement || !matches!(site.token, "," | ":" | "for") || is_assignment {
        return None;
    }
    let what = if site.token == ":" { "dict" } else { "set" };
    let brace = site.span(&site.form()[..1]);
    let inside = up_to(&brace.source.text[brace.range().end..], &[]);
    let literal = format!("{{{}}}", quote(inside));
    match site.outside(1) {
        Rule::lambda | Rule::arm => Some(teach(
            format!("after `=>` a `{{` opens a block, so a {what} there needs parentheses"),
            &brace,
            format!("=> ({literal})"),
        )),
        Rule::part | Rule::function if site.token != "," => Some(teach(
            format!("this `{{` opens a block, not a {what}"),
            &brace,
            format!("= {literal}"),
        )),
        _ => None,
    }
}

fn statement_in_braces(site: &Site<'_>) -> Option<Diagnostic> {
    let is_statement =
        matches!(site.token, "let" | "var" | "while" | "fn" | ";" | "=" | "+=" | "-=")
            || site.token == "for" && site.form().trim_end() == "{"
            || site.token == "{" && site.previous.starts_with("for");
    if site.kind != Rule::no_close || site.inside() != Rule::braces || !is_statement {
        return None;
    }
    // A set that merely lacks its `}` starts on the line of its `{` and ends before the fault's.
    let first_line = site.form().lines().next().unwrap_or_default();
    if site.form().contains('\n') && !up_to(&first_line[1..], &[]).trim().is_empty() {
        return None;
    }
    let head = site.outer_form(2);
    let head = head[..head.len() - site.form().len()].trim_end().strip_suffix('=');
    let hint = match (site.outside(2), head) {
        (Rule::function | Rule::part, Some(head)) => {
            format!("for a block drop the `=`: `{} {{ … }}`", quote(head))
        }
        _ if site.token == "=" => "a dict is written `{\"key\": value}`".to_owned(),
        _ => {
            "a block belongs to a `fn`, `part`, `if`, loop or `=>`; make this one a `fn`".to_owned()
        }
    };
    let error = Diagnostic::error("these braces make a set or a dict, which holds no statements");
    Some(error.at(&site.here()).label(&site.span(&site.form()[..1]), "not a block").hint(hint))
}

/// `for i, x in`, `let a, b =`, `a, b = b, a` and `return a, b`.
fn bare_tuple(site: &Site<'_>) -> Option<Diagnostic> {
    if site.token != "," || site.previous.is_empty() || site.after_token().is_empty() {
        return None;
    }
    let start = site.span(site.previous);
    let code = up_to(&start.source.text[start.range().start..], &[]);
    let keyword = first_word(site.form());
    let form = match site.kind {
        Rule::no_in => format!("for {} in …", as_tuple(split(code, " in ")?.0)),
        Rule::no_equals => {
            let (names, values) = split(code, "=")?;
            format!("{keyword} {} = {}", as_tuple(names), as_tuple(values))
        }
        Rule::no_end => match (split(code, "="), code.strip_prefix("return ")) {
            (_, Some(values)) => format!("return {}", as_tuple(values)),
            (Some((_, values)), _) if split(values, "=").is_some() => return None,
            (Some((names, values)), _) => format!("{} = {}", as_tuple(names), as_tuple(values)),
            (None, None) => as_tuple(code),
        },
        _ => return None,
    };
    Some(teach("a tuple needs parentheses", &site.here(), form))
}

fn loop_head(site: &Site<'_>) -> Option<Diagnostic> {
    let is_in_parentheses =
        site.inside() == Rule::round_pattern && site.outside(2) == Rule::for_loop;
    let (at, head) = match site.kind {
        Rule::no_close if is_in_parentheses => {
            let opening = site.span(&site.form()[..1]);
            let head = opening.source.text[opening.range().end..].lines().next()?.to_owned();
            (opening, head)
        }
        Rule::no_in if matches!(site.token, "of" | ":" | "=") => {
            (site.here(), format!("{} {}", site.previous, up_to(site.rest, &[" {"])))
        }
        _ => return None,
    };
    let head = head.trim_start_matches("let ").trim_start_matches("const ");
    let head = head.trim_start_matches("var ").trim_start_matches("int ");
    let form = match [" in ", " of ", " : "].iter().find_map(|word| split(head, word)) {
        Some((name, items)) if !is_in_parentheses || !name.contains(',') => {
            format!("for {} in {} {{ … }}", quote(name), quote(up_to(items, &[])))
        }
        None if head.contains('=') => {
            let range = counted_range(head).unwrap_or_else(|| "start..end".to_owned());
            format!("for {} in {range} {{ … }}", quote(first_word(head)))
        }
        _ => return None,
    };
    Some(teach("a `for` loop names its item, then `in` and the items", &at, form))
}

/// The range that `i = 1; i <= n; i++` counts through.
fn counted_range(head: &str) -> Option<String> {
    let mut parts = head.splitn(3, ';');
    let (start, test, step) = (parts.next()?.split_once('=')?.1, parts.next()?, parts.next()?);
    let end = test.trim().strip_prefix(first_word(head))?.trim().strip_prefix('<')?;
    let (dots, end) = end.strip_prefix('=').map_or(("..", end), |end| ("..=", end));
    up_to(step, &[]).contains("++").then(|| format!("{}{dots}{}", quote(start), quote(end)))
}

fn annotation(site: &Site<'_>) -> Option<Diagnostic> {
    let is_annotation = match (site.kind, site.inside(), site.token) {
        (Rule::no_equals, Rule::binding | Rule::param, ":") => split(site.rest, "=").is_some(),
        (Rule::no_close, Rule::parameters, ":") | (Rule::no_body, Rule::function, "->") => true,
        (Rule::no_body, Rule::function, ":") => split(site.rest, "{").is_some(),
        (Rule::no_end, _, ":") => is_word(site.previous) && split(site.rest, "=").is_some(),
        _ => false,
    };
    if !is_annotation {
        return None;
    }
    let written = up_to(site.rest, &[",", "=", "{"]).trim_end();
    let error = Diagnostic::error("puz has no type annotations").at(&site.span(written));
    Some(error.hint(format!("remove `{}`", quote(written))))
}

fn missing_braces(site: &Site<'_>) -> Option<Diagnostic> {
    if !matches!(site.kind, Rule::no_block | Rule::no_body) {
        return None;
    }
    let is_else = site.before.trim_end().ends_with("else");
    let last_branch = site.form().rfind("else if ").map_or(site.form(), |at| &site.form()[at..]);
    let head = if is_else { "else" } else { quote(last_branch) };
    let (message, body) = match site.token {
        ":" if site.kind == Rule::no_body && !site.after_token().is_empty() => {
            let form = format!("{head} = {}", quote(site.after_token()));
            return Some(teach("a value follows `=`, not a colon", &site.here(), form));
        }
        ":" => ("a block goes in braces, not after a colon", site.after_token()),
        "then" | "do" => ("a block goes in braces", up_to(site.after_token(), &[" else ", " end"])),
        "" if site.rest.trim_start().starts_with('{') => {
            ("a block's `{` stays on the line that it belongs to", "")
        }
        "return" | "break" | "continue" => ("a block needs braces, however short", site.ahead()),
        _ if is_else && is_word(site.token) => {
            ("a block needs braces, however short", site.ahead())
        }
        _ => return None,
    };
    Some(teach(message, &site.here(), format!("{head} {{ {} }}", quote(body))))
}

fn declaration_alone(site: &Site<'_>) -> Option<Diagnostic> {
    if site.token == "let" && site.kind == Rule::no_value && site.inside() == Rule::if_else {
        let error = Diagnostic::error("puz has no `if let`").at(&site.here());
        return Some(
            error.hint("test a pattern with `is`, as in `if xs is [first, ..rest] { … }`"),
        );
    }
    if site.kind != Rule::no_equals || site.inside() != Rule::binding {
        return None;
    }
    match site.token {
        "" | ";" => Some(teach(
            "a name gets its first value where it is declared",
            &site.here(),
            format!("var {} = none", quote(site.previous)),
        )),
        "[" | "." | "+=" | "-=" | "*=" => Some(teach(
            format!("`{}` declares a new name; a change needs no keyword", first_word(site.form())),
            &site.span(first_word(site.form())),
            quote(site.span(site.previous).to(&site.span(site.ahead())).text()),
        )),
        "(" => Some(teach(
            "a function is declared with `fn`",
            &site.span(first_word(site.form())),
            format!("fn {}{}", quote(site.previous), quote(site.ahead())),
        )),
        _ => None,
    }
}

/// `a if c else b`, `return if c`, and an `if` or a `for` out of place in a comprehension.
fn trailing_if(site: &Site<'_>) -> Option<Diagnostic> {
    if site.previous.is_empty() || !matches!(site.token, "if" | "for") {
        return None;
    }
    let (lead, value) = lead_and_value(site.previous);
    if site.token == "for" {
        let form = format!("{lead}[{value} {}]", quote(site.ahead()));
        let is_comprehension = site.kind == Rule::no_end && !site.ahead().contains('{');
        return is_comprehension
            .then(|| teach("a comprehension needs brackets", &site.here(), form));
    }
    let after = site.after_token();
    let (message, form) = if let Some((condition, otherwise)) = split(after, " else ") {
        let (condition, otherwise) = (quote(condition), quote(one_item(otherwise)));
        let form = format!("{lead}if {condition} {{ {value} }} else {{ {otherwise} }}");
        ("a choice between values starts with `if`", form)
    } else if let Some((condition, clause)) = split(after, " for ") {
        let form = format!("{value} for {} if {}", quote(clause), quote(condition));
        ("a comprehension's `if` comes after its `for`", form)
    } else if site.kind == Rule::no_end {
        let form = format!("if {} {{ {} }}", quote(after), quote(site.previous));
        ("`if` comes before what it guards", form)
    } else {
        return None;
    };
    (split(after, " {").is_none_or(|(condition, _)| condition.contains(" else")))
        .then(|| teach(message, &site.here(), form))
}

/// Parts `let x = a` into `let x = ` and `a`.
pub fn lead_and_value(code: &str) -> (&str, &str) {
    let mut value = code;
    while let Some((_, right)) = [" = ", " += ", "=>"].iter().find_map(|sign| split(value, sign)) {
        value = right;
    }
    value = value.strip_prefix("return ").unwrap_or(value);
    let lead = code.trim_end().strip_suffix(value).unwrap_or_default();
    (if lead.len() > 60 { "" } else { lead }, quote(value))
}

fn index(site: &Site<'_>) -> Option<Diagnostic> {
    if site.inside() == Rule::list && site.token == ";" {
        let count = quote(up_to(&site.rest[1..], &[]));
        let form = format!("[{}] * {count}", quote(site.previous));
        return Some(teach("a list is repeated with `*`", &site.here(), form));
    }
    if site.inside() != Rule::index || !matches!(site.token, ":" | "::") {
        return None;
    }
    let operand = site.outer_form(1);
    let base = last_operand(&operand[..operand.len() - site.form().len()]);
    let opening = site.span(&site.form()[..1]);
    let inside = up_to(&opening.source.text[opening.range().end..], &[]);
    let (start, rest) = split(inside, ":")?;
    let (end, step) = split(rest, ":").unwrap_or((rest, ""));
    let slice = |start: &str, end: &str| match (start, end) {
        ("", "") if !step.is_empty() => base.to_owned(),
        _ => format!("{base}[{}]", quote(&format!("{start}..{end}"))),
    };
    let form = match (step, step.starts_with('-')) {
        ("", _) => slice(start, end),
        ("-1", _) if start.is_empty() && end.is_empty() => format!("{base}.reversed()"),
        (_, true) => format!("{base}.reversed()[start..end]"),
        (_, false) => format!("{}.step({})", slice(start, end), quote(step)),
    };
    let message =
        if step.is_empty() { "a slice is written with `..`" } else { "a slice has no step" };
    Some(teach(message, &site.here(), form))
}

fn foreign_arm(site: &Site<'_>) -> Option<Diagnostic> {
    let pattern = quote(site.previous);
    let (message, form) = match (site.kind, site.inside(), site.token) {
        (Rule::no_close, Rule::arms, "else") => {
            ("the arm that always fits is `_`", "_ => …".into())
        }
        (Rule::no_arrow, Rule::arm, _) if pattern == "default" => {
            ("the arm that always fits is `_`", "_ => …".into())
        }
        (Rule::no_arrow, Rule::arm, _) if pattern == "case" => {
            ("an arm needs no `case`", format!("{} => …", quote(up_to(site.rest, &[":", "=>"]))))
        }
        (Rule::no_arrow, Rule::arm, ":" | "->" | "=") => (
            "an arm is written with `=>`",
            format!("{pattern} => {}", quote(one_item(site.after_token()))),
        ),
        (Rule::no_arrow, Rule::arm, "," | "or") => {
            let other = quote(up_to(site.after_token(), &["=>", ","]));
            ("an arm's patterns are joined by `|`", format!("{pattern} | {other} => …"))
        }
        (Rule::no_arrow, Rule::arm, ".." | "..=") => {
            let range = format!("{pattern}{}", quote(up_to(site.rest, &["=>"])));
            ("a range is not a pattern", format!("n if n in {range} => …"))
        }
        (Rule::no_close, Rule::list_pattern | Rule::round_pattern, "*") => (
            "the rest of the items is taken with `..`",
            format!("..{}", first_word(&site.rest[1..])),
        ),
        _ => return None,
    };
    Some(teach(message, &site.here(), form))
}
