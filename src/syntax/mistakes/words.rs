//! Keywords of other languages, and puz's own words in the wrong place.

use super::site::{Site, as_tuple, first_word, is_word, last_word, one_item, split, up_to};
use super::{Habit, quote, teach};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::{self, Rule};

pub const HABITS: &[Habit] = &[
    else_if,
    anonymous_function,
    raw_template,
    foreign_statement,
    let_mut,
    for_var,
    reserved_word,
    unquoted_title,
];

fn else_if(site: &Site<'_>) -> Option<Diagnostic> {
    let is_else_if = |word: &&str| matches!(*word, "elif" | "elsif" | "elseif");
    let word = [site.token, first_word(site.previous)].into_iter().find(is_else_if)?;
    let at = site.span(word);
    let condition = up_to(&at.source.text[at.range().end..], &[":", " {"]);
    let form = format!("else if {} {{ … }}", quote(condition));
    Some(teach(format!("`{word}` is written `else if`"), &at, form))
}

fn anonymous_function(site: &Site<'_>) -> Option<Diagnostic> {
    let keyword = first_word(site.previous);
    let (at, parameters, body) = if site.previous == "lambda" {
        let (parameters, body) = split(site.rest, ":")?;
        (site.previous, parameters, one_item(body))
    } else if site.token == "|" && !site.before.trim_end().ends_with('|') {
        let (parameters, body) = split(&site.ahead()[1..], "|")?;
        (site.token, parameters, one_item(body))
    } else if matches!(keyword, "function" | "func") && site.token == "{" {
        (keyword, parenthesized(&site.previous[keyword.len()..])?, "{ … }")
    } else if site.token == "fn" {
        (site.token, parenthesized(site.after_token())?, "…")
    } else if site.kind == Rule::no_name && site.inside() == Rule::function {
        (site.form().trim_end(), parenthesized(site.rest)?, "…")
    } else {
        return None;
    };
    let head = match parameters {
        "" => "()".to_owned(),
        _ => as_tuple(parameters),
    };
    let form = format!("{head} => {}", quote(body));
    Some(teach("a function with no name is written with `=>`", &site.span(at), form))
}

/// Python's `rf"…"`.
fn raw_template(site: &Site<'_>) -> Option<Diagnostic> {
    let prefix = last_word(site.before);
    if !matches!(prefix, "rf" | "fr") || site.token != "\"" {
        return None;
    }
    let error = Diagnostic::error("a template cannot be raw").at(&site.span(prefix));
    let line = site.rest.lines().next().unwrap_or_default();
    // Between triple quotes a backslash is no escape.
    let quotes = if line.starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
    let inside = line[quotes.len()..].split_once(quotes).map_or("…", |(inside, _)| inside);
    let inside = if quotes.len() == 1 { inside.replace('\\', "\\\\") } else { inside.to_owned() };
    Some(error.hint(format!(
        "write `f{quotes}{}{quotes}`",
        if inside.len() > 60 { "…" } else { &inside }
    )))
}

fn parenthesized(code: &str) -> Option<&str> {
    code.trim_start().strip_prefix('(').map(|inside| up_to(inside, &[]))
}

/// A statement of which only a first word, taken for a name, could be read.
fn foreign_statement(site: &Site<'_>) -> Option<Diagnostic> {
    let word = first_word(site.previous);
    if site.kind != Rule::no_end || word.is_empty() {
        return None;
    }
    let at = site.span(word);
    let tail = up_to(&at.source.text[at.range().end..], &[]).trim();
    if word.len() < site.previous.len() && !matches!(site.token, "{" | ":") {
        return None;
    }
    let head = quote(up_to(tail, &[":", "{", "->"]));
    let write = |form: String| format!("write `{form}`");
    let hint = match word {
        "def" | "function" | "func" | "fun" => {
            format!("write `fn {head} {{ … }}` or `fn {head} = …`")
        }
        "const" | "val" | "final" => write(format!("let {}", quote(tail))),
        "int" | "long" | "auto" | "local" | "mut" | "static" if split(tail, "=").is_some() => {
            format!("write `let {}`, or `var` for one that changes", quote(tail))
        }
        "loop" | "do" | "repeat" => {
            "write `while true { … }`, and leave it with `break`".to_owned()
        }
        "foreach" => write("for x in xs { … }".to_owned()),
        "unless" => write(format!("if not ({head}) {{ … }}")),
        "until" => write(format!("while not ({head}) {{ … }}")),
        "switch" | "when" => write(format!("match {head} {{ pattern => value }}")),
        "import" | "from" if first_word(tail) == "hashlib" => {
            "the whole library is always there, and `md5(text)` gives the hash in hex".to_owned()
        }
        "import" | "from" | "require" | "include" => {
            "the whole library is always there; for a file of your own, write `use \"helpers.puz\"`"
                .to_owned()
        }
        "class" | "struct" | "enum" | "type" | "interface" | "impl" => {
            "a record needs no declaration: write `(cost: 3, at: p)`, and a `fn` for each method"
                .to_owned()
        }
        "try" | "catch" | "except" | "finally" => {
            "an error ends the run; `.get(…)` and `match` handle what may be missing".to_owned()
        }
        "raise" | "throw" => write("fail(\"what went wrong\")".to_owned()),
        "global" | "nonlocal" => "remove it: a function may change any `var` around it".to_owned(),
        "pub" | "export" | "async" => write(quote(tail).to_owned()),
        "yield" => "a sequence gives its items as they are asked for: `(n for …)`".to_owned(),
        "with" => "the puzzle's input is `input`, and a file's text is `read(path)`".to_owned(),
        "del" | "delete" => {
            let (collection, key) = tail.strip_suffix(']')?.rsplit_once('[')?;
            write(format!("{}.remove({})", quote(collection), quote(key)))
        }
        "print" | "assert" | "debug" if word == site.previous && !tail.is_empty() => {
            let message = format!("`{word}` is a function, so it needs parentheses");
            return Some(teach(message, &at, format!("{word}({})", quote(tail))));
        }
        "memo" => return Some(teach("`memo` goes before `fn`", &at, "memo fn name(…) = …")),
        _ => return None,
    };
    Some(Diagnostic::error(format!("puz has no `{word}`")).at(&at).hint(hint))
}

fn let_mut(site: &Site<'_>) -> Option<Diagnostic> {
    (site.previous == "mut" && (is_word(site.token) || site.kind == Rule::no_equals)).then(|| {
        let named = if site.kind == Rule::no_equals { site.ahead() } else { site.token };
        let form = format!("var {}", quote(named));
        teach("a name that may change is declared with `var`", &site.span(site.previous), form)
    })
}

fn for_var(site: &Site<'_>) -> Option<Diagnostic> {
    if !matches!(site.token, "var" | "let") || last_word(site.before.trim_end()) != "for" {
        return None;
    }
    let (name, items) = split(site.after_token(), " in ")?;
    let (name, items) = (quote(name), quote(up_to(items, &[" {", " if ", " for "])));
    let hint = if site.token == "var" && site.inside() == Rule::for_loop {
        format!(
            "to change the items, write `for inout {name} in {items}`; \
             to change only a copy, start the body with `var {name} = {name}`"
        )
    } else {
        format!("write `for {name} in {items}`")
    };
    let error = Diagnostic::error(format!("a loop's name takes no `{}`", site.token));
    Some(error.at(&site.here()).hint(hint))
}

fn reserved_word(site: &Site<'_>) -> Option<Diagnostic> {
    let wants_name = matches!(site.kind, Rule::no_name | Rule::no_pattern)
        || site.inside() == Rule::parameters && site.before.trim_end().ends_with(['(', ',']);
    if !wants_name || site.inside() == Rule::is_test || !grammar::is_keyword(site.token) {
        return None;
    }
    if site.token == "in" && last_word(site.before.trim_end()) == "for" {
        return None;
    }
    let word = site.token;
    let error = Diagnostic::error(format!("`{word}` is a reserved word, so it cannot be a name"));
    Some(error.at(&site.here()).hint(format!("choose another, such as `{word}_`")))
}

fn unquoted_title(site: &Site<'_>) -> Option<Diagnostic> {
    if site.kind != Rule::no_title {
        return None;
    }
    let keyword = first_word(site.form());
    let title = quote(up_to(site.rest, &["=", "{", ":"]));
    let (message, form) = match site.inside() {
        Rule::import if site.ahead().contains("::") => return None,
        Rule::import => (
            "`use` takes a file's path in double quotes".to_owned(),
            format!("use \"{}.puz\"", title.trim_end_matches(".puz")),
        ),
        Rule::show if split(site.rest, "=").is_none() => {
            ("`show` needs a title".to_owned(), format!("show \"title\" = {}", quote(site.ahead())))
        }
        _ => (
            format!("this name after `{keyword}` needs double quotes"),
            format!("{keyword} \"{title}\""),
        ),
    };
    Some(teach(message, &site.here(), form))
}
