//! Comments, quotes and pasted characters from elsewhere.

use super::site::{Site, is_word, up_to};
use super::{Habit, quote, teach};
use crate::diagnostic::{Diagnostic, Span, printable};
use crate::syntax::grammar::Rule;

pub const HABITS: &[Habit] = &[comment, other_quotes, backslash, look_alike];

pub fn slash_comment(slashes: &Span) -> Diagnostic {
    let words = slashes.source.text[slashes.range().end..].lines().next().unwrap_or_default();
    let words = words.trim_start_matches('/');
    Diagnostic::error("a comment starts with `#`")
        .label(slashes, "this divides, rounding down")
        .hint(format!("write `# {}`", quote(words)))
}

fn comment(site: &Site<'_>) -> Option<Diagnostic> {
    if let Some(opening) = site.across("/*") {
        let error = Diagnostic::error("a comment starts with `#`").at(&opening);
        return Some(error.hint("start each of its lines with `#`"));
    }
    let line = site.line_before();
    let code = up_to(line, &["//"]);
    let slashes = if line.starts_with("//") || site.token == "//" {
        if line.starts_with("//") { line } else { site.rest }
    } else {
        // After code, `//` is a comment only if plain words follow it up to the fault.
        let at =
            if line[code.len()..].starts_with("//") { code.len() } else { line.rfind(" //")? + 1 };
        let mut words = line[at + 2..].split([' ', ',']).filter(|word| !word.is_empty());
        let is_choice = site.token == "if" && site.ahead().contains(" else ");
        let is_prose = is_word(site.token) && !is_choice
            || matches!(site.token, "'" | "," | "!" | ":") && site.kind == Rule::no_end
            || site.token.is_empty() && site.kind == Rule::no_name;
        (is_prose && words.all(|word| is_word(word.trim_end_matches('.'))))
            .then_some(&line[at..])?
    };
    Some(slash_comment(&site.span(&slashes[..2])))
}

fn other_quotes(site: &Site<'_>) -> Option<Diagnostic> {
    let (message, closers): (_, &[char]) = match site.token {
        "'" => ("a text goes in double quotes, even a single character", &['\'']),
        "`" => ("a text goes in double quotes", &['`']),
        "“" | "”" | "„" | "‘" | "’" => {
            ("these quotes are curly, as a web page sets them", &['“', '”', '‘', '’', '"'])
        }
        _ => return None,
    };
    if site.rest.starts_with("'''") {
        return Some(teach(message, &site.span(&site.rest[..3]), "\"\"\"…\"\"\""));
    }
    let line = site.rest[site.token.len()..].lines().next().unwrap_or_default();
    let Some((inside, _)) = line.split_once(closers) else {
        return Some(teach(message, &site.here(), "\"…\""));
    };
    let closer = line[inside.len()..].chars().next().map_or(0, char::len_utf8);
    let whole = site.span(&site.rest[..site.token.len() + inside.len() + closer]);
    let (prefix, inside) = match site.previous {
        _ if inside.len() > 60 => ("", "…".to_owned()),
        _ if inside.contains("${") => ("f", inside.replace("${", "{")),
        prefix @ ("f" | "r") => (prefix, inside.to_owned()),
        _ => ("", inside.replace('"', "\\\"")),
    };
    Some(teach(message, &whole, format!("{prefix}\"{inside}\"")))
}

fn backslash(site: &Site<'_>) -> Option<Diagnostic> {
    let after = site.rest.strip_prefix('\\')?;
    let (message, hint) = if after.starts_with('"') && site.is_within(Rule::hole) {
        ("quotes inside a hole need no backslash", "write them plainly, as in `f\"{d[\"a\"]}\"`")
    } else if site.after_token().is_empty() {
        (
            "a line goes on without a backslash",
            "end it with an operator or a comma, or start the next line with an operator",
        )
    } else {
        return None;
    };
    Some(Diagnostic::error(message).at(&site.here()).hint(hint))
}

fn look_alike(site: &Site<'_>) -> Option<Diagnostic> {
    let character = site.token.chars().next()?;
    let plain = match character {
        '−' | '–' | '—' | '‐' => "-",
        '×' | '·' | '∗' => "*",
        '÷' => "/",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '…' => "..",
        '⇒' | '→' => "=>",
        '²' => "**2",
        '³' => "**3",
        ' ' | '\t' => return None,
        _ if character.is_whitespace() || printable(site.token) != site.token => {
            let code = u32::from(character);
            let error = Diagnostic::error(format!("an invisible character, U+{code:04X}, is here"));
            return Some(error.at(&site.here()).hint("delete it, or type a plain space for it"));
        }
        _ => return None,
    };
    Some(teach(format!("`{character}` is not an operator of puz"), &site.here(), plain))
}
