//! The grammar's trees of a script's sections, kept from one keystroke to the next.
//!
//! A section starts at a line that cannot go on from the line before. So if it has no fault when
//! read alone, it reads the same in its script.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::grammar::{self, Pair, Rule};

const FIRST_WORDS: [&str; 6] = ["fn ", "memo fn ", "let ", "var ", "part ", "example "];

/// Once the kept sections are this long in all, they are forgotten.
const MOST_BYTES: usize = 1 << 20;

self_cell::self_cell! {
    pub struct Section {
        owner: Rc<str>,
        #[covariant]
        dependent: Pair,
    }
}

#[derive(Default)]
struct Kept {
    sections: FxHashMap<Rc<str>, Rc<Section>>,
    bytes: usize,
}

thread_local! {
    static KEPT: RefCell<Kept> = RefCell::default();
}

impl Section {
    /// The one that `text` starts with, unless it has a fault.
    pub fn first_of(text: &str) -> Option<Rc<Section>> {
        let starts_section = |&at: &usize| FIRST_WORDS.iter().any(|it| text[at..].starts_with(it));
        let end = text.match_indices('\n').map(|(at, _)| at + 1).find(starts_section);
        let text = &text[..end.unwrap_or(text.len())];
        KEPT.with_borrow_mut(|kept| kept.sections.get(text).cloned().or_else(|| kept.read(text)))
    }

    pub fn bytes(&self) -> usize {
        self.borrow_owner().len()
    }

    pub fn tree(&self) -> Pair<'_> {
        self.borrow_dependent().clone()
    }
}

impl Kept {
    fn read(&mut self, text: &str) -> Option<Rc<Section>> {
        let section = Section::try_new(text.into(), |text| grammar::read(Rule::script, text));
        let section = Rc::new(section.ok()?);
        if self.bytes > MOST_BYTES {
            *self = Kept::default();
        }
        self.bytes += text.len();
        self.sections.insert(Rc::clone(section.borrow_owner()), Rc::clone(&section));
        Some(section)
    }
}
