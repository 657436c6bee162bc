//! What to offer at the cursor: completions, and the signature of the call being typed.

use super::commands::COMMANDS;
use super::known::{Known, Outline};
use super::receiver::takes;
use crate::cli::commands::doc;
use crate::library;
use crate::runtime::stack::deeper;
use crate::syntax::tokens::{CONSTANTS, FORMS, KEYWORDS, Kind, Token, tokens};
use crate::tooling::cursor::{open_call, solve_words};

pub enum Completion {
    /// For the word that starts at this byte.
    Words(usize, Vec<String>),
    Path,
}

/// `typed` is all that stands before the cursor.
pub fn complete(typed: &str, known: &[Known]) -> Completion {
    let words = |start: usize, mut words: Vec<String>| {
        words.retain(|word| word.starts_with(&typed[start..]));
        words.sort();
        words.dedup();
        Completion::Words(start, words)
    };
    match typed.strip_prefix(':').map(|command| command.split_once(' ')) {
        Some(None) => {
            return words(1, COMMANDS.iter().map(|command| command.name.into()).collect());
        }
        Some(Some(("load" | "input" | "save", _))) => return Completion::Path,
        Some(Some(("help", name))) => return words(typed.len() - name.len(), doc::subjects()),
        Some(Some(("edit", name))) => {
            return words(
                typed.len() - name.len(),
                known.iter().map(|it| it.name.clone()).collect(),
            );
        }
        _ => {}
    }
    let tokens = tokens(typed);
    let (before, start) = match &tokens[..] {
        [.., last] if last.kind == (Kind::Text { is_closed: false }) => return Completion::Path,
        [before @ .., last] if last.end() == typed.len() && last.kind == Kind::Word => {
            (before, last.start)
        }
        [.., last] if last.end() == typed.len() && last.kind != Kind::Mark => {
            return words(typed.len(), Vec::new());
        }
        all => (all, typed.len()),
    };
    let special = solve_words(before).iter().map(|&word| word.into());
    words(start, special.chain(candidates(before, start == typed.len(), known)).collect())
}

fn candidates(before: &[Token], is_blank: bool, known: &[Known]) -> Vec<String> {
    let name_of = |known: &Known| known.name.clone();
    if let [receiver @ .., Token { text: ".", .. }] = before {
        let outline = outline_of(receiver, known);
        let fields = outline.iter().flat_map(|it| &it.fields).map(|(name, _)| name.clone());
        let own =
            known.iter().filter(|known| known.params.as_ref().is_some_and(|it| !it.is_empty()));
        let functions = library::all().filter(|it| {
            !it.is_constant() && outline.is_none_or(|outline| takes(it, outline.kind))
        });
        return functions.map(|it| it.name.into()).chain(own.map(name_of)).chain(fields).collect();
    }
    let starts_argument = before.last().is_some_and(|last| matches!(last.text, "(" | ","));
    let call = open_call(before).filter(|_| starts_argument);
    let labels = call.map(|call| labels(call.name, known)).unwrap_or_default();
    if is_blank && !labels.is_empty() {
        return labels;
    }
    let words = [KEYWORDS, CONSTANTS, FORMS, &["input"]].concat().into_iter();
    let words = words.chain(library::all().map(|builtin| builtin.name)).map(String::from);
    // A label wins over a name that only starts like it, as `keys` does like `key`.
    let is_rival =
        |word: &String| labels.iter().any(|label| word.starts_with(label.trim_end_matches(": ")));
    let words: Vec<String> = words.filter(|word| !is_rival(word)).collect();
    [words, known.iter().map(name_of).collect(), labels].concat()
}

/// That of the text, name or chain of fields that the tokens end in. Nothing is run to find out.
fn outline_of<'a>(tokens: &[Token], known: &'a [Known]) -> Option<&'a Outline> {
    static TEXT: Outline = Outline { kind: "text", fields: Vec::new() };
    match tokens {
        [.., Token { kind: Kind::Text { .. }, .. }] => Some(&TEXT),
        [record @ .., Token { text: ".", .. }, field] => {
            let fields = &deeper(|| outline_of(record, known))?.fields;
            fields.iter().find(|(name, _)| name == field.text).map(|(_, outline)| outline)
        }
        [.., name] => known.iter().find(|it| it.name == name.text).map(|it| &it.outline),
        [] => None,
    }
}

fn own_function<'a>(name: &str, known: &'a [Known]) -> Option<&'a Known> {
    known.iter().find(|known| known.name == name && known.params.is_some())
}

/// Each argument of a function that can be named, as it would be typed.
fn labels(function: &str, known: &[Known]) -> Vec<String> {
    if let Some(own) = own_function(function, known) {
        let params = own.params.iter().flatten().filter(|param| param.is_name && !param.required);
        return params.map(|param| format!("{}: ", param.text)).collect();
    }
    let parameters = library::forms(function).flat_map(|form| form.parameters().parameters);
    parameters.filter(|it| it.by_name).map(|it| format!("{}: ", it.name)).collect()
}

/// The forms of the function being called that have room for the argument being typed.
pub fn signature(typed: &str, known: &[Known]) -> Option<String> {
    let call = open_call(&tokens(typed))?;
    if let Some(own) = own_function(call.name, known) {
        return own.signature();
    }
    let mut forms: Vec<_> = library::forms(call.name).collect();
    let has_room = |form: &&library::Builtin| {
        let signature = form.parameters();
        signature.variadic || signature.parameters.len() > call.given
    };
    if forms.iter().any(has_room) {
        forms.retain(has_room);
    }
    let signatures: Vec<&str> = forms.iter().map(|form| form.signature).collect();
    (!signatures.is_empty()).then(|| signatures.join("  "))
}

#[cfg(test)]
mod tests {
    use super::{Completion, Known, Outline, complete, signature};
    use crate::ir::Param;

    fn known() -> Vec<Known> {
        let param = |text: &str, required| Param {
            text: text.into(),
            is_name: true,
            is_inout: false,
            required,
        };
        let params = Some(vec![param("wide", true), param("high", false)]);
        let plain = |kind| Outline { kind, fields: Vec::new() };
        let record = Outline { kind: "record", fields: vec![("depth".into(), plain("int"))] };
        vec![
            Known { name: "sorrow".into(), params: None, outline: record },
            Known { name: "sorcery".into(), params, outline: plain("function") },
        ]
    }

    fn offered(typed: &str) -> String {
        match complete(typed, &known()) {
            Completion::Words(start, words) => format!("{}{}", &typed[..start], words.join("|")),
            Completion::Path => "a path".into(),
        }
    }

    #[test]
    fn what_is_offered_fits_the_place() {
        assert_eq!(offered("1 + sor"), "1 + sorcery|sorrow|sorted");
        assert_eq!(offered("xs.sor"), "xs.sorcery|sorted");
        assert_eq!(offered("0..sorr"), "0..sorrow");
        assert_eq!(offered("xs.sorted("), "xs.sorted(compare: |key: |reverse: ");
        assert_eq!(offered("sorrow.dep"), "sorrow.depth");
        assert_eq!(offered("sorrow.sor"), "sorrow.sorcery");
        assert_eq!(offered("sorrow.depth.is_"), "sorrow.depth.is_prime");
        assert_eq!(offered("\"a\".is_"), "\"a\".is_digit|is_empty|is_letter");
        assert_eq!(offered("xs.max(ke"), "xs.max(key: ");
        assert_eq!(offered("sorcery(1, hi"), "sorcery(1, high: ");
        assert_eq!(offered("whi"), "while");
        assert_eq!([offered("for inou"), offered("solve forc")], ["for inout", "solve forced"]);
        assert_eq!(offered(":re"), ":reload|reset");
        assert_eq!(offered(":help dijk"), ":help dijkstra");
        assert_eq!(offered(":time sorr"), ":time sorrow");
        assert_eq!(offered("# sor"), "# sor");
        assert_eq!([offered(":load da"), offered("use \"he")], ["a path", "a path"]);
    }

    #[test]
    fn the_signature_is_that_of_the_innermost_open_call() {
        let hint = |typed| signature(typed, &known()).unwrap_or_default();
        assert_eq!(hint("xs.map(x => sorcery([1, (2"), "sorcery(wide, high?)");
        assert_eq!(hint("isqrt(len(\"(\")"), "isqrt(n)");
        assert_eq!(hint("isqrt(4)"), "");
        assert_eq!(hint("fn isqrt("), "");
    }
}
