//! The message for a fault that is no known habit.

use super::site::{Site, first_word};
use super::{quote, too_deep};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;

pub fn explain(site: &Site<'_>) -> Diagnostic {
    let (wanted, sample) = match site.kind {
        Rule::too_deep => return too_deep(&site.here()),
        _ if site.is_within(Rule::lambda_head) => return bad_parameters(site),
        Rule::no_quote => return unclosed_text(site),
        Rule::no_close => return unclosed_bracket(site),
        Rule::no_end | Rule::no_statement => return stray(site),
        Rule::no_value => return missing_value(site),
        Rule::no_arrow => ("`=>`", "pattern => value"),
        Rule::no_block => ("`{`", sample(site)),
        Rule::no_body => ("`=` or `{`", sample(site)),
        Rule::no_domain => {
            ("`:` and `nat`, `int`, `rat`, `bool`, a range or items", "solve a, b: nat { … }")
        }
        Rule::no_equals => ("`=`", sample(site)),
        Rule::no_in => ("`in`", "for x in xs"),
        Rule::no_name => ("a name", sample(site)),
        Rule::no_parameters => ("`(`", sample(site)),
        Rule::no_title => ("a text in double quotes", sample(site)),
        _ => ("a name or a pattern", sample(site)),
    };
    expected(site, wanted).hint(format!("the form is `{sample}`"))
}

fn expected(site: &Site<'_>, wanted: &str) -> Diagnostic {
    let found = match site.token {
        "" if site.rest.trim().is_empty() => "nothing follows".to_owned(),
        "" => "the line ends".to_owned(),
        " " | "\t" => "found a space".to_owned(),
        "\"" => "found a text".to_owned(),
        token => format!("found `{}`", quote(token)),
    };
    Diagnostic::error(format!("expected {wanted}, but {found}")).at(&site.here())
}

fn sample(site: &Site<'_>) -> &'static str {
    match site.inside() {
        Rule::if_else => "if a { … } else { … }",
        Rule::match_on => "match x { pattern => value }",
        Rule::for_loop | Rule::for_clause => "for x in xs { … }",
        Rule::while_loop => "while condition { … }",
        Rule::function => "fn area(w, h) = w * h",
        Rule::solve | Rule::unknowns => "solve a, b: nat { … }",
        Rule::part => "part 1 = answer",
        Rule::param => "param size = 71",
        Rule::example => "example \"name\" { … }",
        Rule::show => "show \"title\" = picture",
        Rule::import => "use \"helpers.puz\"",
        Rule::field | Rule::optional_field => "value.name",
        Rule::pattern => "a | b",
        Rule::is_test => "xs is [first, ..rest]",
        Rule::field_pattern => "(cost: c)",
        Rule::parameter => "var name",
        _ => "let name = value",
    }
}

fn missing_value(site: &Site<'_>) -> Diagnostic {
    if site.inside() == Rule::hole && matches!(site.token, "}" | ":") {
        return Diagnostic::error("this hole is empty").at(&site.span(site.form())).hint(
            "put a value or a name in it, as in `{x}` or `{_:int}`; for a brace itself, write `{{`",
        );
    }
    let written = site.before.trim_end();
    if site.before[written.len()..].contains('\n') && !site.token.is_empty() {
        return expected(site, "a value")
            .label(&site.span(&written[written.len()..]), "this line is not finished");
    }
    expected(site, "a value")
}

fn unclosed_text(site: &Site<'_>) -> Diagnostic {
    let form = site.form();
    let is_long = matches!(site.inside(), Rule::long_text | Rule::long_template);
    let opening = &form[..first_word(form).len() + if is_long { 3 } else { 1 }];
    let hint = if is_long {
        "end it with `\"\"\"`"
    } else if site.is_within(Rule::hole) {
        "it starts inside a template's hole; for a brace itself, write `{{`"
    } else if site.rest.starts_with('\\') || form.contains("\\\"") {
        "end it with `\"`; for a backslash itself, write `\\\\`"
    } else {
        "end it with `\"`; a text of several lines goes between `\"\"\"`"
    };
    Diagnostic::error("this text is never closed")
        .label(&site.span(opening), "it opens here")
        .hint(hint)
}

fn unclosed_bracket(site: &Site<'_>) -> Diagnostic {
    let opener = &site.form()[..1];
    let opening = site.span(opener);
    let closer = match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    if site.rest.trim().is_empty() {
        return Diagnostic::error(format!("this `{opener}` is never closed"))
            .label(&opening, format!("no `{closer}` matches it"));
    }
    let is_mismatch = matches!(site.token, ")" | "]" | "}");
    let wanted = match site.inside() {
        _ if is_mismatch => format!("`{closer}`"),
        Rule::block => return stray(site),
        Rule::arms => format!("a pattern or `{closer}`"),
        Rule::index | Rule::hole => format!("`{closer}`"),
        _ if !site.before.trim_end().ends_with([',', '(', '[', '{']) => {
            format!("`,` or `{closer}`")
        }
        Rule::parameters | Rule::round_pattern | Rule::list_pattern => {
            format!("a name or `{closer}`")
        }
        _ => format!("a value or `{closer}`"),
    };
    let mut error =
        expected(site, &wanted).label(&opening, format!("this `{opener}` is still open"));
    if site.line_before().is_empty() && !is_mismatch {
        // A later line is likely right, so the bracket is the cause.
        error.labels.reverse();
    }
    if site.inside() == Rule::hole {
        return error.hint("for a brace in a template, write `{{`");
    }
    error
}

/// Something stands where a statement should end or start.
fn stray(site: &Site<'_>) -> Diagnostic {
    let token = quote(site.token);
    match site.token {
        ")" | "]" | "}" => Diagnostic::error(format!("this `{token}` closes nothing"))
            .at(&site.here())
            .hint("remove it, or look for a missing opening bracket before it"),
        "else" => Diagnostic::error("this `else` follows no `if`")
            .at(&site.here())
            .hint("the form is `if a { … } else { … }`"),
        _ if site.kind != Rule::no_end => expected(site, "a statement"),
        _ if site.inside() == Rule::lone_expression => expected(site, "the end of the value"),
        _ if site.inside() == Rule::arms => {
            expected(site, "the end of the arm").hint("part arms with a line break or a comma")
        }
        _ => expected(site, "the end of the statement")
            .hint("is an operator missing? Two statements on one line need a `;` between them"),
    }
}

fn bad_parameters(site: &Site<'_>) -> Diagnostic {
    Diagnostic::error("what stands before `=>` must be a function's parameters")
        .at(site.read)
        .hint("write `x => …` or `(a, b) => …`; after an operator, put the function in parentheses")
}
