//! Draws a diagnostic with miette.

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeStyles};

use super::excerpt::{Excerpt, excerpts};
use super::{Diagnostic, Severity, printable, trace};

const MAX_LABELS: usize = 40;
/// The columns that line numbers and the frame take from a line of source.
const GUTTER: usize = 10;

impl Diagnostic {
    /// The lines to print, each with its line break, for a terminal `width` columns wide.
    pub fn render(&self, color: bool, width: usize) -> String {
        let width = width.clamp(40, 1000);
        let mut theme = GraphicalTheme::unicode();
        theme.styles = if color { ThemeStyles::ansi() } else { ThemeStyles::none() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_width(width)
            .with_break_words(false)
            .without_primary_span_start();
        let draw = |section: Section<'_>| {
            let mut drawn = String::new();
            handler.render_report(&mut drawn, &section).expect("a String takes any text");
            drawn
        };
        // miette starts each report with its message, which only the first section has.
        let draw_body = |section| draw(section).lines().skip(1).map(tidy).collect::<Vec<_>>();

        let mut lines: Vec<String> =
            draw(Section::Message(self.severity, &self.message)).lines().map(tidy).collect();
        let (shown, left_out) = self.labels.split_at(self.labels.len().min(MAX_LABELS));
        let excerpts = excerpts(shown, width - GUTTER);
        for (index, excerpt) in excerpts.iter().enumerate() {
            if index > 0 {
                // One closing rule is enough for all the excerpts.
                lines.pop();
            }
            lines.extend(draw_body(Section::Excerpt(excerpt)));
        }
        if !left_out.is_empty() {
            lines.push(format!("  … and {} more", left_out.len()));
        }
        if let Some(detail) = &self.detail {
            lines.extend(printable(detail).lines().map(|line| tidy(&format!("  {line}"))));
        }
        if let Some(hint) = &self.hint {
            lines.extend(draw_body(Section::Hint(hint)));
        }
        lines.extend(
            trace::lines(&self.trace)
                .into_iter()
                .chain(trace::values("where", &self.loops))
                .map(|line| format!("  {line}")),
        );
        lines.join("\n") + "\n"
    }
}

fn tidy(line: &str) -> String {
    line.trim_end_matches(' ').to_owned()
}

/// miette draws one source to a report, so each section of ours is a report of its own.
enum Section<'a> {
    Message(Severity, &'a str),
    Excerpt(&'a Excerpt),
    Hint(&'a str),
}

impl fmt::Display for Section<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Section::Message(_, message) => out.write_str(&printable(message)),
            Section::Excerpt(_) | Section::Hint(_) => Ok(()),
        }
    }
}

impl fmt::Debug for Section<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Section<'_> {}

impl miette::Diagnostic for Section<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        matches!(self, Section::Message(Severity::Warning, _)).then_some(miette::Severity::Warning)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let Section::Hint(hint) = self else { return None };
        Some(Box::new(printable(hint)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        let Section::Excerpt(excerpt) = self else { return None };
        Some(*excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let Section::Excerpt(excerpt) = self else { return None };
        Some(Box::new(excerpt.marks.iter().cloned()))
    }
}
