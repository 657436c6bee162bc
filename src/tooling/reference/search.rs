//! Finding entries of the reference by the words in them.

use super::{Entry, entries};

/// Too common in a question to say anything of its answer.
const FILLERS: &[&str] =
    &["a", "an", "the", "of", "in", "to", "and", "or", "by", "with", "how", "do", "i", "is", "for"];

/// The entries that have the most of the words, those that have them in their name first.
pub fn search(question: &str) -> Vec<Entry> {
    let asked: Vec<String> = words(question).filter(|it| !FILLERS.contains(&&**it)).collect();
    let stems: Vec<&str> = asked.iter().map(|word| stem(word)).collect();
    let has = |text: &str, stem: &str| {
        words(text).any(|it| it == stem || stem.len() > 2 && it.starts_with(stem))
    };
    let score = |entry: &Entry| {
        // A name is often a word cut short, as `lower` is.
        let is_name = |stem: &str| has(entry.name, stem) || has(stem, entry.name);
        let anywhere = stems.iter().filter(|stem| is_name(stem) || has(entry.doc, stem));
        (anywhere.count(), stems.iter().filter(|stem| is_name(stem)).count())
    };
    let mut found: Vec<_> = entries().map(|entry| (score(&entry), entry)).collect();
    let most = found.iter().map(|((anywhere, _), _)| *anywhere).max().unwrap_or(0);
    found.retain(|((anywhere, _), _)| *anywhere == most.max(1));
    found.sort_by_key(|((_, in_name), _)| std::cmp::Reverse(*in_name));
    found.into_iter().map(|(_, entry)| entry).collect()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

/// Without an ending, so that `sorting` finds `sorted`.
fn stem(word: &str) -> &str {
    let endings = ["ing", "ion", "ed", "es", "s", "e", "y"].into_iter();
    endings.filter_map(|it| word.strip_suffix(it)).find(|stem| stem.len() > 3).unwrap_or(word)
}
