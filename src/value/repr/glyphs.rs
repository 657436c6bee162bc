//! What a person sees as one character, which is what a cell of a grid holds. An emoji with its
//! variation selector, or a letter with its accent, is several of a text's characters.

use unicode_segmentation::UnicodeSegmentation;

use crate::value::Value;

/// The grapheme clusters of a text.
#[inline]
pub fn glyphs(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let is_ascii = matches!(text.as_bytes(), [..0x80] | [..0x80, ..0x80, ..]);
        let len = if is_ascii { 1 } else { text.graphemes(true).next()?.len() };
        let glyph;
        (glyph, text) = text.split_at(len);
        Some(glyph)
    })
}

/// An emoji looks the same with or without its variation selector, and is typed either way.
#[inline]
pub fn look_alike(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|glyph| glyph.strip_suffix('\u{fe0f}').unwrap_or(glyph));
    a == b
}

impl Value {
    /// The text, if it is one glyph.
    #[inline]
    pub fn as_glyph(&self) -> Option<&str> {
        self.as_str().filter(|text| text.len() == 1 || glyphs(text).next() == Some(text))
    }
}

#[cfg(test)]
mod tests {
    use proptest::proptest;

    use super::*;
    use crate::engine::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_quick_way_finds_the_same_clusters(
            text in "[ a#1é█→\u{301}\u{fe0f}\u{20e3}\u{200d}❄👩🇳🇴\u{600}]{0,12}",
        ) {
            assert!(glyphs(&text).eq(text.graphemes(true)));
        }
    }
}
