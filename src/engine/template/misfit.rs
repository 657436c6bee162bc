//! Which word of a text to blame when a template does not fit.
//!
//! After a plain hole, the element that fails is tried at every later word, and the furthest try
//! is seldom the one meant. The word to blame is the one that the rest of the template fits around.

use super::elements::{Element, Run};
use super::search::Search;

/// How many faulty words in one text are looked past.
const MOST_MISFITS: usize = 4;

/// The byte at which the text stops fitting, and what was expected there.
#[cold]
pub fn locate_misfit(failed: &Search, start: usize) -> (usize, String) {
    match word_to_blame(failed, start) {
        Some(word) => {
            failed.again(&renumbered(&failed.elements[failed.stuck_element()..]), word).stuck()
        }
        None => failed.stuck(),
    }
}

fn word_to_blame(failed: &Search, start: usize) -> Option<usize> {
    let mut stuck = failed.stuck_element();
    let before = &failed.elements[..stuck];
    before.iter().find(|element| matches!(element, Element::Run(run, _) if run.is_lazy()))?;
    let hole = before.iter().filter(|element| is_hole(element)).count();
    let mut elements = failed.elements.to_vec();
    for _ in 0..MOST_MISFITS {
        let is_word = match elements.get(stuck.checked_sub(1)?..=stuck)? {
            [Element::Run(Run::Spaces, _), Element::Literal(_)] => true,
            [_, element] => is_hole(element),
            _ => false,
        };
        // A fault before the first would shift the number of its hole.
        if !is_word || stuck < before.len() {
            return None;
        }
        elements[stuck] = Element::Run(Run::Misfit, Some(0));
        let numbered = renumbered(&elements);
        let search = failed.again(&numbered, start);
        if search.end.is_some() {
            return Some(search.holes[hole].start);
        }
        stuck = search.stuck_element();
    }
    None
}

fn is_hole(element: &Element) -> bool {
    matches!(element, Element::Run(_, Some(_)))
}

fn renumbered(elements: &[Element]) -> Vec<Element> {
    let mut holes = 0..;
    let numbered = |element: &Element| match element {
        Element::Run(run, Some(_)) => Element::Run(*run, holes.next()),
        other => other.clone(),
    };
    elements.iter().map(numbered).collect()
}
