//! What has been learnt by reading a long text, so that it is not read again.
//!
//! All of it is about the text's start, and so stays true when the text grows.

use std::cell::{Cell, RefCell};

/// How many characters lie between two offsets.
const STRIDE: usize = 32;

#[derive(Default)]
pub struct TextIndex {
    /// The byte at which every `STRIDE`th character starts, as far as any was asked for.
    offsets: RefCell<Vec<usize>>,
    /// How many bytes are known to hold no line break.
    unbroken: Cell<usize>,
    /// How often one character in place of another has moved those after it.
    shifts: usize,
}

#[inline]
pub fn nth_boundary(text: &str, mut n: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let mut passed = 0;
    // Eight bytes at a time. Those that go on a character start with the bits 10.
    for word in text.as_bytes().as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)) {
        let going_on = ((word & !(word << 1)) >> 7 & ONES).wrapping_mul(ONES) >> 56;
        let Some(left) = n.checked_sub(8 - going_on as usize) else { break };
        (n, passed) = (left, passed + 8);
    }
    let rest = text.as_bytes()[passed..].iter().enumerate();
    rest.filter(|&(_, byte)| byte & 0xc0 != 0x80).nth(n).map_or(text.len(), |(at, _)| passed + at)
}

impl TextIndex {
    /// The byte at which character `index` starts.
    pub fn byte_of(&self, text: &str, index: usize) -> usize {
        let mut offsets = self.offsets.borrow_mut();
        while offsets.len() <= index / STRIDE {
            let next = offsets.last().map_or(0, |&at| at + nth_boundary(&text[at..], STRIDE));
            offsets.push(next);
        }
        let at = offsets[index / STRIDE];
        at + nth_boundary(&text[at..], index % STRIDE)
    }

    pub fn is_one_line(&self, text: &str) -> bool {
        let known = self.unbroken.get();
        let line_break = memchr::memchr(b'\n', &text.as_bytes()[known..]);
        self.unbroken.set(line_break.map_or(text.len(), |at| known + at));
        line_break.is_none()
    }

    /// The text is changed from this byte on. If only one character took the place of another,
    /// `shift` is how far those after it have moved.
    pub fn note_change(&mut self, byte: usize, shift: Option<isize>) {
        self.unbroken.set(self.unbroken.get().min(byte));
        let offsets = self.offsets.get_mut();
        let kept = || offsets.partition_point(|&at| at <= byte);
        match shift {
            Some(0) => {}
            Some(shift) => {
                let kept = kept();
                self.shifts += 1;
                offsets[kept..].iter_mut().for_each(|at| *at = at.wrapping_add_signed(shift));
            }
            None => offsets.truncate(kept()),
        }
    }

    /// Whether those moves have cost about as much as changing the text's form would.
    pub fn has_moved_often(&self) -> bool {
        self.shifts > if cfg!(test) { 0 } else { 200 }
    }

    /// Takes over what `other`, the index of `whole`, knows about this one's `part` of it.
    pub fn inherit(&self, other: &TextIndex, whole: &str, part: &str) {
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        self.unbroken.set(other.unbroken.get().saturating_sub(start).min(part.len()));
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::proptest;

    use crate::engine::seeded;
    use crate::value::Value;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn characters_of_any_width_replace_each_other(
            start in "[aé😀]{300}",
            steps in vec((0..300_usize, "[aé😀]", 0..12), 40),
        ) {
            let mut plain: Vec<char> = start.chars().collect();
            let mut text = Value::from(start);
            for (index, with, then) in steps {
                text = text.replaced(index..index + 1, &with);
                plain[index] = with.parse().unwrap();
                match then {
                    0 => assert_eq!(text.as_str().unwrap(), String::from_iter(&plain)),
                    1 => text = text.appended(""),
                    2 => assert_eq!(text.substring(9..299).as_str().unwrap(), String::from_iter(&plain[9..299])),
                    _ => assert_eq!(text.char_at(299 - index).unwrap().as_char(), Some(plain[299 - index])),
                }
            }
            assert_eq!(text.as_str().unwrap(), String::from_iter(&plain));
        }

        #[test]
        fn a_text_that_is_cut_changed_and_grown_reads_like_a_list_of_characters(
            start in "[aé😀]{300,600}\n?[aé]{0,300}",
            steps in vec((0..40_usize, 0..40_usize, "[aé]{0,60}\n?", 0..1000_usize), 12),
        ) {
            let mut plain: Vec<char> = start.chars().collect();
            let mut text = Value::from(start);
            for (front, back, tail, index) in steps {
                assert_eq!(text.is_one_line(), !plain.contains(&'\n'));
                assert_eq!(text.char_at(index).and_then(|c| c.as_char()), plain.get(index).copied());
                if front % 3 == 1 && index + back <= plain.len() {
                    let (len, with) = if back % 2 == 1 { (1, "ñ") } else { (back, tail.as_str()) };
                    text = text.replaced(index..index + len, with);
                    plain.splice(index..index + len, with.chars());
                } else if front % 3 == 0 || plain.len() < front + back {
                    text = text.appended(&tail);
                    plain.extend(tail.chars());
                } else {
                    text = text.substring(front..plain.len() - back);
                    plain = plain[front..plain.len() - back].to_vec();
                }
                assert_eq!(text.as_str().unwrap(), String::from_iter(&plain));
                assert_eq!(text.char_count(), Some(plain.len()));
            }
        }
    }
}
