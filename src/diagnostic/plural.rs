//! Counts in messages and captions.

/// A number with its noun: "1 dot", "2 dots".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
