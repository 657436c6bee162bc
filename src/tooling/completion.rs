//! What may be typed at the cursor, in an editor and in the REPL.

use rustc_hash::FxHashSet;

use super::analysis::{Description, Kind};
use super::cursor::{Call, after_colon_of_hole, code_before, open_call, solve_words};
use super::reference::{self, Entry};
use crate::library::{self, Builtin};
use crate::syntax::ast::HoleKind;
use crate::syntax::tokens::{CONSTANTS, FORMS, KEYWORDS, Token, is_in_word};

/// What is known of the user's own code at the cursor. A `receiver` is the code before a dot.
pub trait Scope {
    /// The innermost first.
    fn names(&self) -> Vec<Offer>;

    /// Words that may be names, and come last.
    fn guesses(&self) -> Vec<&str> {
        Vec::new()
    }

    /// The arguments that may be named, if the function is the user's own.
    fn labels(&self, call: &Call) -> Option<Vec<String>>;

    fn fields(&self, receiver: &[Token]) -> Vec<String>;

    fn may_call(&self, _receiver: &[Token], _function: &Builtin) -> bool {
        true
    }
}

pub struct Completions {
    /// Where the word starts that an offer replaces.
    pub start: usize,
    /// The likeliest first, and not yet narrowed down to those that fit the word.
    pub offers: Vec<Offer>,
}

pub struct Offer {
    pub text: String,
    pub kind: Kind,
    pub description: Option<Description>,
}

impl Offer {
    pub fn plain(text: &str, kind: Kind) -> Offer {
        Offer { text: text.into(), kind, description: None }
    }
}

/// `typed` is all that stands before the cursor.
pub fn complete(typed: &str, scope: &impl Scope) -> Completions {
    let start = typed.trim_end_matches(is_in_word).len();
    let is_number = typed[start..].starts_with(|first: char| first.is_ascii_digit());
    let mut offers = Vec::new();
    match code_before(&typed[..start]).filter(|_| !is_number).as_deref() {
        None => {}
        Some(_) if let Some(written) = after_colon_of_hole(&typed[..start]) => {
            offers.extend(kinds_and_formats().filter(|_| written.trim().is_empty()));
        }
        Some([receiver @ .., Token { text: ".", .. }]) => {
            offers.extend(scope.fields(receiver).iter().map(|it| Offer::plain(it, Kind::Field)));
            let functions = library::all().filter(|it| scope.may_call(receiver, it));
            let names = scope.names().into_iter().chain(functions.map(of_library));
            offers.extend(names.filter(|offer| offer.kind == Kind::Function));
        }
        Some(before) => {
            let starts_argument = before.last().is_some_and(|last| matches!(last.text, "(" | ","));
            let call = open_call(before).filter(|_| starts_argument);
            let labels = call.map(|call| labels(&call, scope)).unwrap_or_default();
            offers.extend(labels.iter().map(|it| Offer::plain(&format!("{it}: "), Kind::Field)));
            offers.extend(solve_words(before).iter().map(|it| Offer::plain(it, Kind::Keyword)));
            offers.extend(scope.names());
            offers.extend(library::all().map(of_library));
            offers
                .extend([KEYWORDS, CONSTANTS, FORMS, &["input"]].concat().into_iter().map(keyword));
            offers.extend(scope.guesses().iter().map(|it| Offer::plain(it, Kind::Variable)));
        }
    }
    let mut seen = FxHashSet::default();
    offers.retain(|offer| seen.insert((offer.text.clone(), offer.kind == Kind::Field)));
    offers.sort_by_key(|offer| offer.text != typed[start..]);
    Completions { start, offers }
}

fn kinds_and_formats() -> impl Iterator<Item = Offer> {
    const FORMATS: [(&str, &str); 6] = [
        ("b", "Writes an int in binary."),
        ("o", "Writes an int in octal."),
        ("x", "Writes an int in hex."),
        ("X", "Writes an int in hex, with capitals."),
        (".2", "Writes a number with that many decimals."),
        (">4", "Pads to that width: `>` with spaces before, `<` after, and `0` with zeros."),
    ];
    HoleKind::NAMED.map(|(name, _, doc)| (name, doc)).into_iter().chain(FORMATS).map(
        |(name, doc)| {
            let description =
                Description { form: format!("{{x:{name}}}"), doc: doc.into(), is_own: false };
            Offer { description: Some(description), ..Offer::plain(name, Kind::Keyword) }
        },
    )
}

fn labels(call: &Call, scope: &impl Scope) -> Vec<String> {
    scope.labels(call).unwrap_or_else(|| {
        let all =
            library::overloads(call.name).flat_map(|overload| overload.parameters().parameters);
        all.filter(|it| it.by_name).map(|it| it.name.into()).collect()
    })
}

fn of_library(builtin: &Builtin) -> Offer {
    let kind = if builtin.is_constant() { Kind::Constant } else { Kind::Function };
    Offer { description: Some(Entry::from(builtin).into()), ..Offer::plain(builtin.name, kind) }
}

fn keyword(word: &str) -> Offer {
    let entry = reference::KEYWORDS.iter().find(|entry| entry.name == word);
    Offer { description: entry.map(|&entry| entry.into()), ..Offer::plain(word, Kind::Keyword) }
}
