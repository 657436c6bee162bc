//! Fitting a row of elements to a text by backtracking.
//!
//! Once it has backtracked a little, the search remembers each (element, byte, state) that it
//! has been in and never goes on from one twice, which bounds it by template times text.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Strictness;
use super::elements::{Element, Run, START, State, header, is_space};
use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;

/// How many runs may fail before the search starts to remember.
const FORGETFUL_FAILURES: usize = 16;

/// Where a match must end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Text,
    /// The end of a text that is known to have no line break.
    OnlyLine,
    Line,
}

#[derive(Clone, Copy)]
pub struct Rules {
    pub ending: Ending,
    pub strictness: Strictness,
    /// See `Compiled::has_tab`.
    pub has_tab: bool,
}

/// Of two failures the greater says more: the one that got further through the template, and then
/// through the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Failure {
    elements_passed: usize,
    at: usize,
    element: usize,
    /// How many bytes of a literal did fit.
    fitted: usize,
}

pub struct Search<'a> {
    pub elements: &'a [Element],
    pub text: &'a str,
    rules: Rules,
    /// Where the match ends, if there is one.
    pub end: Option<usize>,
    pub holes: SmallVec<[Range<usize>; 8]>,
    furthest: Failure,
    failures: usize,
    /// A bit for each of 64 bytes, by element, state and block of bytes.
    visited: FxHashMap<(usize, State, usize), u64>,
}

#[inline(always)]
fn char_at(text: &str, at: usize) -> Option<char> {
    match *text.as_bytes().get(at)? {
        byte @ ..0x80 => Some(char::from(byte)),
        _ => text.get(at..)?.chars().next(),
    }
}

impl<'a> Search<'a> {
    /// One that has not begun.
    #[inline(always)]
    pub fn new(elements: &'a [Element], text: &'a str, start: usize, rules: Rules) -> Self {
        Search {
            elements,
            text,
            rules,
            end: None,
            holes: SmallVec::new(),
            furthest: Failure { elements_passed: 0, at: start, element: 0, fitted: 0 },
            failures: 0,
            visited: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn run(elements: &'a [Element], text: &'a str, start: usize, rules: Rules) -> Self {
        let mut search = Search::new(elements, text, start, rules);
        search.from(0, start);
        search
    }

    /// A search of the same text for other elements.
    pub fn again<'b>(&'b self, elements: &'b [Element], start: usize) -> Search<'b> {
        Search::run(elements, self.text, start, self.rules)
    }

    /// Whether the elements fit from another byte. What has failed before is not tried again.
    pub fn fits_from(&mut self, start: usize) -> bool {
        self.from(0, start)
    }

    pub fn stuck_element(&self) -> usize {
        self.furthest.element
    }

    /// The furthest byte reached, and what was expected there.
    pub fn stuck(&self) -> (usize, String) {
        let Failure { at, element, fitted, .. } = self.furthest;
        let expected = match self.elements.get(element) {
            Some(Element::Literal(text)) if text[fitted..].starts_with('\t') => "a tab".into(),
            Some(Element::Literal(text)) => format!("{:?}", &text[fitted..]),
            Some(Element::Run(run, _)) => run.description().into(),
            None => "the end of the line".into(),
        };
        (at, expected)
    }

    #[inline(always)]
    fn fail(&mut self, at: usize, element: usize, fitted: usize) -> bool {
        self.furthest =
            self.furthest.max(Failure { elements_passed: element, at, element, fitted });
        false
    }

    /// A list that went wrong after some items got as far as whatever follows it.
    #[cold]
    fn fail_in_run(&mut self, at: usize, element: usize, has_items: bool) {
        let gaps = self.elements[element + 1..]
            .iter()
            .take_while(|next| matches!(next, Element::Run(_, None)));
        let elements_passed = if has_items { element + 1 + gaps.count() } else { element };
        self.furthest = self.furthest.max(Failure { elements_passed, at, element, fitted: 0 });
    }

    /// Whether the elements from `index` on fit the text from byte `at`.
    fn from(&mut self, mut index: usize, mut at: usize) -> bool {
        let (run, hole) = loop {
            match self.elements.get(index..).unwrap_or_default() {
                [] => return self.finish(index, at),
                [Element::Literal(literal), ..] => match self.literal_end(literal, at) {
                    Ok(end) => at = end,
                    Err((stuck, fitted)) => return self.fail(stuck, index, fitted),
                },
                // One space or line break before a literal leaves nothing to choose.
                [Element::Run(run, _), Element::Literal(_), ..]
                    if let (Run::Spaces, [b' ', b'!'..=u8::MAX, ..])
                    | (Run::LineBreak, [b'\n', b'!'..=u8::MAX, ..]) =
                        (run, &self.text.as_bytes()[at..]) =>
                {
                    at += 1;
                }
                // The last of a run of matches may have nothing under its first line.
                [Element::Run(Run::LineBreak, _), Element::Run(Run::Text, _)]
                    if self.rules.ending == Ending::Line
                        && at == self.text.len()
                        && header(self.elements).is_some() => {}
                [Element::Run(Run::Number | Run::Numbers, _), ..]
                    if self.is_dot_of_earlier_hole(index, at) =>
                {
                    return self.fail(at, index, 0);
                }
                [Element::Run(Run::Int, Some(hole)), rest @ ..]
                    if let Some(end) = self.only_int_end(at, rest.first()) =>
                {
                    self.holes.truncate(*hole);
                    self.holes.push(at..end);
                    at = end;
                }
                [Element::Run(run, hole), ..] => break (*run, *hole),
            }
            index += 1;
        };
        if let Some(hole) = hole {
            self.holes.truncate(hole);
            self.holes.push(at..at);
        }
        let end = if index % 64 == 63 {
            deeper(|| self.run_end(run, index, at))
        } else {
            self.run_end(run, index, at)
        };
        match (end, hole) {
            (Some(end), Some(hole)) => self.holes[hole].end = end,
            (None, _) => self.failures += 1,
            _ => {}
        }
        end.is_some()
    }

    fn finish(&mut self, index: usize, at: usize) -> bool {
        let spaces = self.text.as_bytes()[at..].iter().take_while(|&&byte| is_space(byte.into()));
        let end = at + spaces.count();
        let next = self.text.as_bytes().get(end);
        let fits = next.is_none_or(|&byte| self.rules.ending == Ending::Line && byte == b'\n');
        self.end = fits.then_some(end);
        fits || self.fail(end, index, 0)
    }

    /// A tab that parts fields ends a run, but for one that can take all the rest of the line.
    #[inline(always)]
    fn step(&self, run: Run, index: usize, state: State, c: char) -> Option<State> {
        let takes_tabs = || {
            let is_last = index + 1 == self.elements.len();
            run == Run::Text || is_last && (run == Run::Any || run.is_spaced_list())
        };
        let is_separator = c == '\t' && self.rules.has_tab && !takes_tabs();
        if is_separator { None } else { run.step(state, c, self.rules.strictness) }
    }

    /// Whether a dot at this byte goes with what the hole before is taking, as in `Rs.50`.
    fn is_dot_of_earlier_hole(&self, index: usize, at: usize) -> bool {
        self.text[at..].starts_with('.')
            && matches!(self.elements[..index], [.., Element::Run(_, Some(_))])
            && self.text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '.')
    }

    /// Where a literal ends; or where it stops fitting, and how much of it did.
    #[inline(always)]
    fn literal_end(&self, literal: &str, mut at: usize) -> Result<usize, (usize, usize)> {
        let rest = &self.text.as_bytes()[at..];
        if rest.len() >= literal.len()
            && literal.bytes().zip(rest).all(|(wanted, &byte)| wanted == byte)
        {
            return Ok(at + literal.len());
        }
        for (fitted, wanted) in literal.char_indices() {
            let is_same = |&c: &char| {
                c == wanted
                    || self.rules.strictness == Strictness::Forgiving
                        && c.to_lowercase().eq(wanted.to_lowercase())
            };
            at += char_at(self.text, at).filter(is_same).ok_or((at, fitted))?.len_utf8();
        }
        Ok(at)
    }

    /// Where a run ends such that the rest fits too. The common runs each get their own loop.
    #[inline(always)]
    fn run_end(&mut self, run: Run, index: usize, start: usize) -> Option<usize> {
        let takes_the_rest = match run {
            Run::Any => self.rules.ending == Ending::OnlyLine,
            Run::Text => self.rules.ending != Ending::Line && !self.rules.has_tab,
            _ => false,
        };
        if takes_the_rest && index + 1 == self.elements.len() {
            self.end = Some(self.text.len());
            return self.end;
        }
        if self.failures > FORGETFUL_FAILURES {
            return self.any_end(run, index, start, usize::MAX);
        }
        let (mut longest, stuck) = match run {
            Run::Any | Run::Text => return self.any_end(run, index, start, usize::MAX),
            Run::Int => self.longest(Run::Int, index, start),
            Run::Point => self.longest(Run::Point, index, start),
            Run::Ints => self.longest(Run::Ints, index, start),
            Run::Spaces => self.longest(Run::Spaces, index, start),
            Run::Word => self.longest(Run::Word, index, start),
            _ => self.longest(run, index, start),
        };
        if longest != Some(stuck) {
            self.fail_in_run(stuck, index, longest.is_some_and(|end| end > start));
        }
        // Spaces that a list or an int could take are left to the gap after it, which ends alike.
        if let Some(end) = &mut longest
            && (run.is_spaced_list() || matches!(run, Run::Int | Run::Number | Run::Point))
            && let Some(Element::Run(_, None)) = self.elements.get(index + 1)
        {
            *end -= self.text.as_bytes()[start..*end]
                .iter()
                .rev()
                .take_while(|&&byte| is_space(char::from(byte)))
                .count();
        }
        if longest.is_some_and(|end| self.from(index + 1, end)) {
            return longest;
        }
        self.any_end(run, index, start, longest?)
    }

    /// Where a short int ends, if what comes `next` cannot start inside it or leave it a space.
    #[inline(always)]
    fn only_int_end(&self, start: usize, next: Option<&Element>) -> Option<usize> {
        const MOST_DIGITS: usize = 20;
        let bytes = self.text.as_bytes();
        let first = start + usize::from(matches!(bytes.get(start)?, b'+' | b'-'));
        let digits = bytes[first..].iter().take(MOST_DIGITS).take_while(|it| it.is_ascii_digit());
        let end = first + digits.count();
        let is_only = match (next, bytes.get(end)) {
            (_, Some(b'0'..=b'9')) => false,
            (Some(Element::Run(run, _)), _) => matches!(run, Run::Spaces | Run::LineBreak),
            (_, Some(b' ' | b'\t')) => false,
            (Some(Element::Literal(text)), _) => !matches!(text.as_bytes(), [b'0'..=b'9', ..]),
            (None, _) => true,
        };
        (is_only && end > first).then_some(end)
    }

    /// The last byte at which a run may end, and the byte at which it can take no more.
    #[inline(always)]
    fn longest(&self, run: Run, index: usize, mut at: usize) -> (Option<usize>, usize) {
        let (mut state, mut longest) = (START, None);
        while poll().is_ok() {
            at += self.text.as_bytes()[at..]
                .iter()
                .take_while(|&&byte| run.goes_on(state, byte))
                .count();
            if run.may_end(state, &self.text.as_bytes()[at..]) {
                longest = Some(at);
            }
            let Some(c) = char_at(self.text, at) else { break };
            let Some(next) = self.step(run, index, state, c) else { break };
            (state, at) = (next, at + c.len_utf8());
        }
        (longest, at)
    }

    /// Tries each end before `limit`: the shortest first for a plain hole, else the longest.
    #[inline(never)]
    fn any_end(&mut self, run: Run, index: usize, mut at: usize, limit: usize) -> Option<usize> {
        let mut ends = Vec::new();
        let mut state = START;
        while at < limit && self.is_new(index, state, at) {
            poll().ok()?;
            let may_end = run.may_end(state, &self.text.as_bytes()[at..]);
            if may_end && !run.is_lazy() {
                ends.push(at);
            } else if may_end && self.may_start(index + 1, at) && self.from(index + 1, at) {
                return Some(at);
            }
            let Some((c, next)) =
                char_at(self.text, at).and_then(|c| Some((c, self.step(run, index, state, c)?)))
            else {
                if !may_end {
                    self.fail_in_run(at, index, ends.len() > 1);
                }
                break;
            };
            (state, at) = (next, at + c.len_utf8());
        }
        ends.into_iter().rev().take_while(|_| poll().is_ok()).find(|&end| self.from(index + 1, end))
    }

    /// False if the element surely fails at this byte. The end of a line is always tried, so the
    /// furthest failure is still noted.
    #[inline(always)]
    fn may_start(&self, index: usize, at: usize) -> bool {
        let byte = self.text.as_bytes().get(at);
        let is_empty_gap =
            matches!(self.elements.get(index), Some(Element::Run(Run::MaybeSpaces, _)))
                && byte.is_some_and(|&byte| !is_space(char::from(byte)));
        match (self.elements.get(index + usize::from(is_empty_gap)), byte) {
            (_, None | Some(b'\n' | 0x80..)) => true,
            (Some(Element::Literal(literal)), Some(byte)) => {
                let first = literal.as_bytes().first();
                first.is_none_or(|first| !first.is_ascii() || first.eq_ignore_ascii_case(byte))
            }
            (Some(Element::Run(Run::Spaces, _)), Some(&byte)) => is_space(char::from(byte)),
            _ => true,
        }
    }

    #[inline(always)]
    fn is_new(&mut self, index: usize, state: State, at: usize) -> bool {
        if self.failures <= FORGETFUL_FAILURES {
            return true;
        }
        let (block, bit) =
            (self.visited.entry((index, state, at / 64)).or_default(), 1 << (at % 64));
        std::mem::replace(block, *block | bit) & bit == 0
    }
}
