//! `NAME.answers`: a script's accepted answers, in the form that a run prints them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::host::Files;
use super::saving::replace;
use crate::cli::failure::{Outcome, cannot_write};
use crate::diagnostic::{Diagnostic, Source, Span, printable};

pub struct Recorded {
    source: Rc<Source>,
    entries: Vec<Entry>,
    /// Of the first line that belongs to no answer.
    pub warning: Option<Diagnostic>,
}

struct Entry {
    part: String,
    answer: String,
    place: Range<usize>,
}

pub fn path_for(script: &Path) -> PathBuf {
    script.with_extension("answers")
}

/// The lines that record one answer.
pub fn entry(part: &str, answer: &str) -> String {
    let (part, answer) = (plain_name(part), plain(answer));
    if !answer.contains('\n') {
        return format!("part {part}: {answer}").trim_end().to_owned() + "\n";
    }
    let mark = |line| if is_like_heading(line) { "\\" } else { "" };
    let lines: String = answer.lines().flat_map(|line| [mark(line), line, "\n"]).collect();
    format!("part {part}:\n{lines}")
}

/// Without what an editor may add or take away unseen, so that answers compare equal after it.
fn plain(answer: &str) -> String {
    let answer = answer.replace("\r\n", "\n").replace('\r', "\n");
    let answer = printable(&answer).replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ");
    let lines = answer.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let lines = lines.trim_matches('\n');
    if lines.contains('\n') { lines } else { lines.trim_start() }.into()
}

fn plain_name(part: &str) -> String {
    plain(part).replace('\n', " ")
}

/// What follows the word `part`, on a line that starts with it.
fn after_part(line: &str) -> Option<&str> {
    let (word, rest) = line.trim_start().split_at_checked(4)?;
    let is_word = rest.starts_with(|next: char| next.is_whitespace() || next.is_ascii_digit());
    (word.eq_ignore_ascii_case("part") && is_word).then(|| rest.trim())
}

/// The part's name and the rest of the line. A name of `parts` may itself hold a colon.
fn heading<'a>(line: &'a str, parts: &[String]) -> Option<(&'a str, &'a str)> {
    let line = after_part(line)?;
    let splits = || line.match_indices(':').map(|(at, _)| (line[..at].trim(), &line[at + 1..]));
    splits().rfind(|(name, _)| parts.iter().any(|part| part == name)).or_else(|| splits().next())
}

/// Within an answer, such a line gets a backslash before it.
fn is_like_heading(line: &str) -> bool {
    heading(line.trim_start_matches('\\'), &[]).is_some()
}

impl Recorded {
    /// What is recorded for a script with these parts. With no file, that is nothing.
    pub fn of<'a>(script: &Path, parts: impl Iterator<Item = &'a str>) -> Outcome<Recorded> {
        let path = path_for(script);
        let source =
            if path.exists() { Files::default().script(&path)? } else { Source::new("", "") };
        Ok(Recorded::read(source, &parts.map(plain_name).collect::<Vec<_>>())?)
    }

    fn read(source: Rc<Source>, parts: &[String]) -> Result<Recorded, Diagnostic> {
        const FORM: &str = "write each answer as a run prints it: `part 1: 41`";
        let (mut entries, mut stray, mut is_open) = (Vec::<Entry>::new(), None, false);
        let mut start = 0;
        for line in source.text.split('\n') {
            let place = start..start + line.len();
            start = place.end + 1;
            if let Some((part, answer)) = heading(line, parts) {
                is_open = answer.is_empty();
                entries.push(Entry { part: part.into(), answer: answer.into(), place });
            } else if let Some(entry) = entries.last_mut().filter(|_| is_open) {
                entry.answer.extend(["\n", if is_like_heading(line) { &line[1..] } else { line }]);
                entry.place.end = place.end;
            } else if after_part(line).is_some() {
                let error = Diagnostic::error("this answer has no colon after its part");
                return Err(error.at(&Span::new(&source, place)).hint(FORM));
            } else if !line.trim().is_empty() {
                stray.get_or_insert(Span::new(&source, place));
            }
        }
        entries.iter_mut().for_each(|entry| entry.answer = plain(&entry.answer));
        if let (Some(line), []) = (&stray, &entries[..]) {
            let error = Diagnostic::error(format!("{} holds no answer", source.name));
            return Err(error.at(line).hint(FORM));
        }
        let warning = stray.map(|line| {
            Diagnostic::warning("this line is no answer, so it is passed over").at(&line).hint(FORM)
        });
        Recorded { source, entries, warning }.without_conflicts()
    }

    fn without_conflicts(self) -> Result<Recorded, Diagnostic> {
        for entry in &self.entries {
            if let Some(first) = self.find(&entry.part).filter(|it| it.answer != entry.answer) {
                return Err(Diagnostic::error(format!("part {} has two answers", entry.part))
                    .label(&self.span(first), "one")
                    .label(&self.span(entry), "another")
                    .hint("delete the wrong one"));
            }
        }
        Ok(self)
    }

    fn find(&self, part: &str) -> Option<&Entry> {
        let part = plain_name(part);
        self.entries.iter().find(|entry| entry.part == part)
    }

    fn span(&self, entry: &Entry) -> Span {
        Span::new(&self.source, entry.place.clone())
    }

    pub fn answer(&self, part: &str) -> Option<&str> {
        self.find(part).map(|entry| &*entry.answer)
    }

    /// Says so if another answer is recorded for the part.
    pub fn difference(&self, part: &str, answer: &str) -> Option<Diagnostic> {
        let entry = self.find(part).filter(|entry| entry.answer != plain(answer))?;
        let warning = Diagnostic::warning(format!("part {part} differs from its recorded answer"));
        Some(warning.label(&self.span(entry), "recorded here"))
    }

    /// Says so of each recorded part that is not among these.
    pub fn missing_from<'a>(&self, parts: impl Iterator<Item = &'a str>) -> Vec<Diagnostic> {
        let parts: Vec<String> = parts.map(plain_name).collect();
        let missing = self.entries.iter().filter(|entry| !parts.contains(&entry.part));
        let warn = |entry: &Entry| {
            let warning = Diagnostic::warning(format!("the script has no part {}", entry.part));
            warning.label(&self.span(entry), "recorded here")
        };
        missing.map(warn).collect()
    }

    /// Writes the file with this answer in it, and all else as it was.
    pub fn save_with(&self, script: &Path, part: &str, answer: &str) -> Outcome {
        let (mut text, line) = (self.source.text.clone(), entry(part, answer));
        match self.find(part) {
            Some(_) => self.entries.iter().rev().filter(|old| old.part == part).for_each(|old| {
                text.replace_range(old.place.clone(), line.trim_end());
            }),
            None => text.extend(["\n", &line]),
        }
        let path = path_for(script);
        let text = text.trim_matches('\n').to_owned() + "\n";
        replace(&path, text).map_err(|error| cannot_write(&path, &error))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::proptest;
    use proptest::sample::select;

    use super::{Recorded, entry};
    use crate::diagnostic::decode_script;
    use crate::engine::seeded;

    const PIECES: &[&str] =
        &["part 2: ", "part a:", "Part", "\\", "\n", "\r", " ", "\u{a0}", "\0", "#", ":", "é"];

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn any_answer_survives_and_no_other_matches(pieces in vec(select(PIECES), 0..12)) {
            let (answer, parts) = (pieces.concat(), ["a: b".to_owned(), "2".to_owned()]);
            let text = entry(&parts[0], &answer) + &entry("2", "7");
            let source = decode_script("a.answers", text.replace('\n', "\r\n").into()).unwrap();
            let recorded = Recorded::read(source, &parts).unwrap();
            assert!(recorded.warning.is_none() && recorded.entries.len() == 2);
            assert!(recorded.difference("a: b", &answer).is_none());
            assert!(recorded.difference("a: b", &format!("{answer}x")).is_some());
            assert_eq!(recorded.answer("2"), Some("7"));
        }
    }
}
