//! How one script came out.

use std::path::Path;

use super::child::Ran;
use crate::cli::failure::{Outcome, cannot_write};
use crate::cli::files::answers::{Recorded, entry, path_for};
use crate::cli::files::host::has_text;
use crate::cli::files::inputs::{has_own, of_part};
use crate::cli::files::paths::shown;
use crate::cli::files::saving::create;
use crate::cli::terminal::console::{self, Stream, Style};

pub struct Row {
    pub script: String,
    pub ran: Ran,
    /// The recorded answer of each part that ended.
    pub recorded: Vec<Option<String>>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Ok,
    Recorded,
    Unchecked,
    Differs,
    Failed,
}

impl Verdict {
    pub const ALL: [Verdict; 5] =
        [Verdict::Ok, Verdict::Recorded, Verdict::Unchecked, Verdict::Differs, Verdict::Failed];

    pub fn word(self) -> &'static str {
        match self {
            Verdict::Ok => "ok",
            Verdict::Recorded => "recorded",
            Verdict::Unchecked => "unchecked",
            Verdict::Differs => "differs",
            Verdict::Failed => "failed",
        }
    }

    pub fn is_sound(self) -> bool {
        !matches!(self, Verdict::Differs | Verdict::Failed)
    }
}

impl Row {
    /// Says on standard error whatever is wrong.
    pub fn judge(script: &Path, ran: Ran, may_record: bool) -> Row {
        let mut row =
            Row { script: shown(script), ran, recorded: Vec::new(), verdict: Verdict::Failed };
        if let Some(error) = &row.ran.error {
            let title = Stream::Err.styled(Style::Red, &format!("{} failed:", row.script));
            console::write_err(&format!("{title}\n{error}"));
        }
        match row.compare(script, may_record) {
            Ok(verdict) => row.verdict = verdict,
            Err(failure) => {
                console::report(&failure.diagnostics);
                let drawn = || failure.diagnostics.iter().map(|it| it.render(false, 100)).collect();
                row.ran.error.get_or_insert_with(drawn);
            }
        }
        row
    }

    fn compare(&mut self, script: &Path, may_record: bool) -> Outcome<Verdict> {
        let (parts, file) = (&self.ran.parts, path_for(script));
        let names = || parts.iter().map(|part| &*part.name);
        let skipped = || self.ran.skipped.iter().map(String::as_str);
        let read = || Recorded::of(script, names().chain(skipped()));
        let recorded = read()?;
        self.recorded = names().map(|name| recorded.answer(name).map(String::from)).collect();
        if self.ran.error.is_some() {
            return Ok(Verdict::Failed);
        }
        // An empty input is one that has yet to be pasted.
        let is_empty = |name| of_part(script, name).is_some_and(|input| has_text(&input, ""));
        if may_record && !file.exists() && !names().any(is_empty) {
            let text: String = parts.iter().map(|part| entry(&part.name, &part.answer)).collect();
            create(&file, text).map_err(|error| cannot_write(&file, &error))?;
            return Ok(Verdict::Recorded);
        }
        let mut differences = recorded.missing_from(names().chain(skipped()));
        differences.extend(parts.iter().filter_map(|it| recorded.difference(&it.name, &it.answer)));
        console::report(recorded.warning.as_slice());
        console::report(&differences);
        if !differences.is_empty() {
            return Ok(Verdict::Differs);
        }
        // A part with an input of its own may have come after the file was written.
        let is_new = |name| may_record && recorded.answer(name).is_none() && has_own(script, name);
        let new: Vec<_> = parts.iter().filter(|part| is_new(&part.name)).collect();
        for part in &new {
            read()?.save_with(script, &part.name, &part.answer)?;
        }
        Ok(if !new.is_empty() {
            Verdict::Recorded
        } else if self.recorded.contains(&None) || skipped().any(|it| recorded.answer(it).is_some())
        {
            Verdict::Unchecked
        } else {
            Verdict::Ok
        })
    }
}
