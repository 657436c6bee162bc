//! Replies to the script's editor, as JSON. `playground/page/assistant.js` describes the fields.
//!
//! The editor counts a place in UTF-16 units from the start of the script.

use std::ops::Range;
use std::rc::Rc;

use super::messages::severity;
use super::no_files;
use crate::diagnostic::Source;
use crate::picture::json::{array, object, quoted};
use crate::runtime::stack::deeper;
use crate::syntax::ast::ItemKind;
use crate::syntax::parse_past_errors;
use crate::tooling;
use crate::tooling::analysis::{Analysis, Description, Kind, Problem};
use crate::tooling::highlight::{Class, Highlight, highlights};

const MOST_PROBLEMS: usize = 100;

fn analysis(script: &Rc<Source>) -> Analysis {
    Analysis::new(script, &mut |path, _| Err(no_files(path)))
}

fn byte_at(script: &Source, mut units: usize) -> usize {
    let is_reached = |character: char| {
        let is_reached = units == 0;
        units = units.saturating_sub(character.len_utf16());
        is_reached
    };
    script.text.find(is_reached).unwrap_or(script.text.len())
}

fn units(script: &Source, bytes: &Range<usize>) -> String {
    array([bytes.start, bytes.end].map(|byte| script.text[..byte].encode_utf16().count()))
}

fn or_null(json: Option<String>) -> String {
    json.unwrap_or_else(|| "null".into())
}

fn description(Description { form, doc, is_own }: &Description) -> String {
    object(&[("form", &quoted(form)), ("doc", &quoted(doc)), ("isOwn", is_own)])
}

pub(super) fn problems(script: &Rc<Source>) -> String {
    let problem = |Problem { range, diagnostic, fix }: &Problem| {
        let lines = [&diagnostic.message].into_iter().chain(&diagnostic.detail);
        let lines: Vec<&str> = lines.chain(&diagnostic.hint).map(String::as_str).collect();
        object(&[
            ("range", &units(script, range)),
            ("severity", &severity(diagnostic)),
            ("message", &quoted(&lines.join("\n"))),
            ("fix", &or_null(fix.map(quoted))),
        ])
    };
    array(analysis(script).problems().iter().take(MOST_PROBLEMS).map(problem))
}

pub(super) fn complete(script: &Rc<Source>, at: usize) -> String {
    let at = byte_at(script, at);
    let completions = analysis(script).complete(at);
    let offers = completions.offers.iter().map(|offer| {
        let kind = match offer.kind {
            Kind::Function => "function",
            Kind::Variable | Kind::Output | Kind::Example => "variable",
            Kind::Constant => "constant",
            Kind::Field => "property",
            Kind::Keyword => "keyword",
        };
        object(&[
            ("text", &quoted(&offer.text)),
            ("kind", &quoted(kind)),
            ("description", &or_null(offer.description.as_ref().map(description))),
        ])
    });
    object(&[("range", &units(script, &(completions.start..at))), ("offers", &array(offers))])
}

pub(super) fn hover(script: &Rc<Source>, at: usize) -> String {
    or_null(analysis(script).hover(byte_at(script, at)).map(|(word, descriptions)| {
        let descriptions = array(descriptions.iter().map(description));
        object(&[("range", &units(script, &word)), ("descriptions", &descriptions)])
    }))
}

pub(super) fn colours(script: &Rc<Source>) -> String {
    let (mut bytes, mut units) = (0, 0);
    let mut units_at = |byte| {
        units += script.text[std::mem::replace(&mut bytes, byte)..byte].encode_utf16().count();
        units
    };
    array(highlights(&script.text).into_iter().map(|(range, class)| {
        let class = match class {
            Class::Comment => "comment",
            Class::Text => "text",
            Class::Constant => "constant",
            Class::Keyword => "keyword",
            Class::Kind => "kind",
            Class::Call => "call",
        };
        let range = array([units_at(range.start), units_at(range.end)]);
        object(&[("range", &range), ("kind", &quoted(class))])
    }))
}

pub(super) fn outline(script: &Rc<Source>) -> String {
    let items = deeper(|| parse_past_errors(script)).script.items;
    let parts = items.iter().filter_map(|item| match &item.kind {
        ItemKind::Part(part) => Some(quoted(&part.name)),
        _ => None,
    });
    let is_solve =
        |(range, class): Highlight| class == Class::Keyword && &script.text[range] == "solve";
    let has_solve = highlights(&script.text).into_iter().any(is_solve);
    object(&[("parts", &array(parts)), ("hasSolve", &has_solve)])
}

pub(super) fn format(script: &Rc<Source>) -> String {
    match deeper(|| tooling::format::format(script)) {
        Ok(text) => object(&[("text", &quoted(&text))]),
        Err(error) => {
            let place = error.labels.first().map(|label| units(script, &label.span.range()));
            object(&[("refusal", &quoted(&error.message)), ("range", &or_null(place))])
        }
    }
}
