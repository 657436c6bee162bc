//! One numbering of the lines of all of a run's scripts, from 1.

use std::cell::RefCell;
use std::rc::Rc;

use crate::diagnostic::{Source, Span};

/// Each source, with where each of its lines starts.
#[derive(Default)]
pub struct Lines(RefCell<Vec<(Rc<Source>, Vec<usize>)>>);

impl Lines {
    pub fn number(&self, source: &Rc<Source>, byte: usize) -> usize {
        let mut all = self.0.borrow_mut();
        let index =
            all.iter().position(|(known, _)| Rc::ptr_eq(known, source)).unwrap_or_else(|| {
                let later = source.text.match_indices('\n').map(|(at, _)| at + 1);
                all.push((Rc::clone(source), std::iter::once(0).chain(later).collect()));
                all.len() - 1
            });
        let before: usize = all[..index].iter().map(|(_, starts)| starts.len()).sum();
        before + all[index].1.partition_point(|&start| start <= byte)
    }

    /// Without its indent.
    pub fn span(&self, number: usize) -> Option<Span> {
        let all = self.0.borrow();
        let mut lines =
            all.iter().flat_map(|(source, starts)| starts.iter().map(move |&it| (source, it)));
        let (source, start) = lines.nth(number.checked_sub(1)?)?;
        let line = source.text[start..].lines().next().unwrap_or_default();
        let start = start + line.len() - line.trim_start().len();
        Some(Span::new(source, start..start + line.trim().len()))
    }
}
