//! What to offer at the cursor: completions, and the signature of the call being typed.

use super::commands::COMMANDS;
use super::globals::{Global, Shape};
use crate::cli::commands::doc;
use crate::library::{self, Builtin};
use crate::runtime::stack::deeper;
use crate::syntax::tokens::{Kind, Token, tokens};
use crate::tooling::analysis::Kind::{Function, Variable};
use crate::tooling::completion::{self, Completions, Offer, Scope};
use crate::tooling::cursor::{Call, code_before, open_call};

pub enum Completion {
    /// For the word that starts at this byte.
    Words(usize, Vec<String>),
    Path,
}

/// `typed` is all that stands before the cursor.
pub fn complete(typed: &str, globals: &[Global]) -> Completion {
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
                globals.iter().map(|it| it.name.clone()).collect(),
            );
        }
        _ => {}
    }
    let is_in_text =
        tokens(typed).last().is_some_and(|it| it.kind == Kind::Text { is_closed: false });
    if is_in_text && code_before(typed).is_none() {
        return Completion::Path;
    }
    let Completions { start, offers } = completion::complete(typed, &globals);
    // Tab fills in only what all offers share. So a label wins over a name that starts like it, as
    // `keys` does like `key`, and over every name while nothing is typed.
    let labels: Vec<&str> = offers.iter().filter_map(|it| it.text.strip_suffix(": ")).collect();
    let is_rival =
        |word: &str| labels.iter().any(|it| start == typed.len() || word.starts_with(it));
    let offers = offers.iter().map(|offer| offer.text.clone());
    words(start, offers.filter(|it| it.ends_with(": ") || !is_rival(it)).collect())
}

impl Scope for &[Global] {
    fn names(&self) -> Vec<Offer> {
        let takes_receiver = |it: &Global| it.params.as_ref().is_some_and(|it| !it.is_empty());
        let kind = |it| if takes_receiver(it) { Function } else { Variable };
        self.iter().map(|it| Offer::plain(&it.name, kind(it))).collect()
    }

    fn labels(&self, call: &Call) -> Option<Vec<String>> {
        let params = own_function(call.name, self)?.params.iter().flatten();
        Some(params.filter(|it| it.is_name && !it.required).map(|it| it.text.to_string()).collect())
    }

    fn fields(&self, receiver: &[Token]) -> Vec<String> {
        let fields = shape_of(receiver, self).into_iter().flat_map(|it| &it.fields);
        fields.map(|(name, _)| name.clone()).collect()
    }

    fn may_call(&self, receiver: &[Token], function: &Builtin) -> bool {
        shape_of(receiver, self).is_none_or(|shape| function.takes_first(shape.kind))
    }
}

/// That of the text, name or chain of fields that the tokens end in. Nothing is run to find out.
fn shape_of<'a>(tokens: &[Token], globals: &'a [Global]) -> Option<&'a Shape> {
    static TEXT: Shape = Shape { kind: "text", fields: Vec::new() };
    match tokens {
        [.., Token { kind: Kind::Text { .. }, .. }] => Some(&TEXT),
        [record @ .., Token { text: ".", .. }, field] => {
            let fields = &deeper(|| shape_of(record, globals))?.fields;
            fields.iter().find(|(name, _)| name == field.text).map(|(_, shape)| shape)
        }
        [.., name] => globals.iter().find(|it| it.name == name.text).map(|it| &it.shape),
        [] => None,
    }
}

fn own_function<'a>(name: &str, globals: &'a [Global]) -> Option<&'a Global> {
    globals.iter().find(|it| it.name == name && it.params.is_some())
}

/// The overloads of the function being called that have room for the argument being typed.
pub fn signature(typed: &str, globals: &[Global]) -> Option<String> {
    let call = open_call(&tokens(typed))?;
    if let Some(own) = own_function(call.name, globals) {
        return own.signature();
    }
    let mut overloads: Vec<_> = library::overloads(call.name).collect();
    let has_room = |overload: &&Builtin| {
        let signature = overload.parameters();
        signature.variadic || signature.parameters.len() > call.given
    };
    if overloads.iter().any(has_room) {
        overloads.retain(has_room);
    }
    let signatures: Vec<&str> = overloads.iter().map(|overload| overload.signature).collect();
    (!signatures.is_empty()).then(|| signatures.join("  "))
}

#[cfg(test)]
mod tests {
    use super::{Completion, Global, Shape, complete, signature};
    use crate::ir::Param;

    fn globals() -> Vec<Global> {
        let param = |text: &str, required| Param {
            text: text.into(),
            is_name: true,
            is_inout: false,
            required,
        };
        let params = Some(vec![param("wide", true), param("high", false)]);
        let plain = |kind| Shape { kind, fields: Vec::new() };
        let record = Shape { kind: "record", fields: vec![("depth".into(), plain("int"))] };
        vec![
            Global { name: "sorrow".into(), params: None, shape: record },
            Global { name: "sorcery".into(), params, shape: plain("function") },
        ]
    }

    fn offered(typed: &str) -> String {
        match complete(typed, &globals()) {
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
        assert_eq!(offered("sorrow.depth.di"), "sorrow.depth.digits|divisors");
        assert_eq!(offered("\"a\".is_"), "\"a\".is_digit|is_empty|is_letter");
        assert_eq!(offered("xs.max(ke"), "xs.max(key: ");
        assert_eq!(offered("sorcery(1, hi"), "sorcery(1, high: ");
        assert_eq!(offered("whi"), "while");
        assert_eq!(offered("let f\"{n:num"), "let f\"{n:number|numbers");
        assert_eq!(offered("f\"{sorr"), "f\"{sorrow");
        assert_eq!([offered("for inou"), offered("solve forc")], ["for inout", "solve forced"]);
        assert_eq!(offered(":re"), ":reload|reset");
        assert_eq!(offered(":help dijk"), ":help dijkstra");
        assert_eq!(offered(":time sorr"), ":time sorrow");
        assert_eq!(offered("# sor"), "# ");
        assert_eq!([offered(":load da"), offered("use \"he")], ["a path", "a path"]);
    }

    #[test]
    fn the_signature_is_that_of_the_innermost_open_call() {
        let hint = |typed| signature(typed, &globals()).unwrap_or_default();
        assert_eq!(hint("xs.map(x => sorcery([1, (2"), "sorcery(wide, high?)");
        assert_eq!(hint("isqrt(len(\"(\")"), "isqrt(n)");
        assert_eq!(hint("isqrt(4)"), "");
        assert_eq!(hint("fn isqrt("), "");
    }
}
