//! A template as a row of elements, each a literal or a small automaton over characters.

use super::{Piece, Strictness};
use crate::engine::number::is_minus;

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    Literal(String),
    /// With the number of its hole, if it is one.
    Run(Run, Option<usize>),
}

/// A stretch of text of varying length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    /// Spaces, or none at the end of a line.
    Spaces,
    MaybeSpaces,
    LineBreak,
    Any,
    Char,
    Word,
    Words,
    Int,
    Ints,
    Point,
    Hex,
    Bin,
    Digit,
    Number,
    Numbers,
    /// Like `Any`, but across lines.
    Text,
    /// Anything up to a space. It stands in for what did not fit, to find where that is.
    Misfit,
}

pub type State = u8;

pub const START: State = 0;
/// Just after a digit, a letter, or whatever else the run is made of.
const INSIDE: State = 1;
const TRAILING_SPACE: State = 2;
const AFTER_SIGN: State = 3;
const AFTER_COMMA: State = 4;
const AFTER_DOT: State = 5;
const IN_DECIMALS: State = 6;
const AFTER_E: State = 7;
const AFTER_EXPONENT_SIGN: State = 8;
const IN_EXPONENT: State = 9;

#[inline(always)]
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[inline(always)]
pub fn is_space(c: char) -> bool {
    c == ' ' || c == '\t'
}

impl Run {
    /// The state after `c`, unless the run cannot take it.
    #[inline(always)]
    pub fn step(self, state: State, c: char, strictness: Strictness) -> Option<State> {
        let is_list = self.is_spaced_list() || self == Run::Point;
        let may_start_item = match state {
            START | AFTER_COMMA => true,
            TRAILING_SPACE => self.is_spaced_list(),
            _ => false,
        };
        let inside_if = |fits: bool| fits.then_some(INSIDE);
        match self {
            Run::Spaces | Run::MaybeSpaces => inside_if(is_space(c)),
            Run::LineBreak if c == '\n' => Some(INSIDE),
            Run::LineBreak => is_space(c).then_some(state),
            Run::Any => (c != '\n').then_some(START),
            Run::Char => inside_if(state == START && c != '\n'),
            Run::Text => Some(START),
            Run::Misfit => inside_if(!c.is_whitespace()),
            Run::Hex => inside_if(c.is_ascii_hexdigit()),
            Run::Bin => inside_if(matches!(c, '0' | '1')),
            Run::Digit => inside_if(state == START && c.is_ascii_digit()),
            Run::Numbers if c == '.' && may_start_item => Some(AFTER_DOT),
            Run::Numbers if c == ',' && matches!(state, IN_DECIMALS | IN_EXPONENT) => {
                Some(AFTER_COMMA)
            }
            Run::Number | Run::Numbers if state >= AFTER_DOT || matches!(c, '.' | 'e' | 'E') => {
                past_whole_part(state, c)
            }
            Run::Word => inside_if(is_word_char(c)),
            Run::Words if is_word_char(c) => Some(INSIDE),
            _ if c.is_ascii_digit() => inside_if(may_start_item || state != TRAILING_SPACE),
            _ if is_space(c) => match state {
                INSIDE => Some(TRAILING_SPACE),
                AFTER_SIGN => (strictness == Strictness::Forgiving && !is_list).then_some(state),
                _ => Some(state),
            },
            _ if c == ',' => {
                (is_list && matches!(state, INSIDE | TRAILING_SPACE)).then_some(AFTER_COMMA)
            }
            _ => ((c == '+' || is_minus(c)) && may_start_item && self != Run::Words)
                .then_some(AFTER_SIGN),
        }
    }

    /// Whether `byte` surely leaves the run in `state`, which may end it. This spares most steps.
    #[inline(always)]
    pub fn goes_on(self, state: State, byte: u8) -> bool {
        state == INSIDE
            && match self {
                Run::Int | Run::Ints | Run::Point => byte.is_ascii_digit(),
                Run::Word | Run::Words => byte.is_ascii_alphanumeric(),
                _ => false,
            }
    }

    /// Whether the run may end in `state`, with `rest` of the text still to come.
    #[inline(always)]
    pub fn may_end(self, state: State, rest: &[u8]) -> bool {
        match (state, self) {
            (INSIDE | TRAILING_SPACE | IN_DECIMALS | IN_EXPONENT, _)
            | (START, Run::MaybeSpaces | Run::Any | Run::Text) => true,
            (START, Run::Spaces) => matches!(rest.first(), None | Some(b'\n')),
            (START, _) => self.is_spaced_list(),
            _ => false,
        }
    }

    /// Whether it takes any number of items, with commas or spaces between them.
    #[inline(always)]
    pub fn is_spaced_list(self) -> bool {
        matches!(self, Run::Ints | Run::Numbers | Run::Words)
    }

    /// Whether it takes as little as it can, rather than as much.
    #[inline(always)]
    pub fn is_lazy(self) -> bool {
        matches!(self, Run::Any | Run::Text)
    }

    /// What an error says was expected.
    pub fn description(self) -> &'static str {
        match self {
            Run::Spaces | Run::MaybeSpaces => "a space",
            Run::LineBreak => "a new line",
            Run::Any | Run::Text | Run::Misfit | Run::Char => "a character",
            Run::Word | Run::Words => "a word",
            Run::Int | Run::Ints | Run::Point | Run::Number | Run::Numbers => "a number",
            Run::Hex => "a hex digit",
            Run::Bin => "a 0 or a 1",
            Run::Digit => "a digit",
        }
    }
}

/// A step of a number's decimals or of its exponent.
fn past_whole_part(state: State, c: char) -> Option<State> {
    Some(match (state, c) {
        (START | AFTER_SIGN | INSIDE, '.') => AFTER_DOT,
        (AFTER_DOT | IN_DECIMALS, '0'..='9') => IN_DECIMALS,
        (INSIDE | IN_DECIMALS, 'e' | 'E') => AFTER_E,
        (AFTER_E, _) if c == '+' || is_minus(c) => AFTER_EXPONENT_SIGN,
        (AFTER_E | AFTER_EXPONENT_SIGN | IN_EXPONENT, '0'..='9') => IN_EXPONENT,
        (IN_DECIMALS | IN_EXPONENT, _) if is_space(c) => TRAILING_SPACE,
        _ => return None,
    })
}

fn is_punctuation(c: char) -> bool {
    !c.is_alphanumeric() && !c.is_whitespace()
}

/// The first line of a template of several, if that has words of its own to be known by.
pub fn header(elements: &[Element]) -> Option<&[Element]> {
    let end =
        elements.iter().position(|it| matches!(it, Element::Run(Run::LineBreak | Run::Text, _)))?;
    let has_words = elements[..end].iter().any(|it| matches!(it, Element::Literal(_)));
    (has_words && elements[end] == Element::Run(Run::LineBreak, None)).then(|| &elements[..end])
}

pub fn of(pieces: &[Piece], strictness: Strictness) -> Vec<Element> {
    let mut elements = Vec::new();
    let mut holes = 0..;
    for piece in pieces {
        match piece {
            Piece::Text(text) => {
                text.chars().for_each(|c| add_char(&mut elements, c, strictness));
            }
            Piece::Hole(run) => {
                elements.push(Element::Run(*run, holes.next()));
            }
        }
    }
    // Space at both ends of the text is ignored, so the template's must be too.
    let is_gap = |element: &Element| matches!(element, Element::Run(_, None));
    elements.pop_if(|last| is_gap(last));
    elements.drain(..usize::from(elements.first().is_some_and(is_gap)));
    elements
}

fn add_char(elements: &mut Vec<Element>, c: char, strictness: Strictness) {
    let is_loose = c == '\t' || strictness == Strictness::Forgiving && is_punctuation(c);
    match c {
        '\n' => return add_gap(elements, Run::LineBreak),
        ' ' => return add_gap(elements, Run::Spaces),
        _ if is_loose => add_gap(elements, Run::MaybeSpaces),
        _ => {}
    }
    match elements.last_mut() {
        Some(Element::Literal(text)) => text.push(c),
        _ => elements.push(Element::Literal(c.into())),
    }
    if is_loose {
        add_gap(elements, Run::MaybeSpaces);
    }
}

/// Gaps side by side are one: a line break takes in spaces, and optional spaces take in others.
fn add_gap(elements: &mut Vec<Element>, gap: Run) {
    match elements.last_mut() {
        Some(Element::Run(last, None)) if *last == Run::LineBreak || gap == Run::Spaces => {}
        Some(Element::Run(last, None)) => *last = gap,
        _ => elements.push(Element::Run(gap, None)),
    }
}
