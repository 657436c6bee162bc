//! `--profile`: samples which line is running, and reports those that took the most time.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::cli::files::lines::Lines;
use crate::cli::terminal::columns::fitted;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::cli::terminal::status::duration;
use crate::diagnostic::{Diagnostic, Span};
use crate::runtime::profile::{self, Copies};
use crate::syntax::ast::{ItemKind, StmtKind};
use crate::syntax::parse;

const BETWEEN_SAMPLES: Duration = Duration::from_millis(1);
const FEWEST_SAMPLES: u32 = 10;
const MOST_LINES: usize = 10;
const LEAST_SHARE: f64 = 0.01;
/// Fewer copies are not "again and again", and fewer items in all take no time to speak of.
const FEWEST_COPIES: u64 = 20;
const FEWEST_ITEMS: u64 = 1_000_000;
const MOST_WARNINGS: usize = 3;

/// The time spent on each line, by its number in `Lines`.
pub struct Profile(FxHashMap<usize, Duration>);

impl Profile {
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Profile) {
        let (running, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let sampler = scope.spawn(move || {
                let (mut times, mut last) =
                    (FxHashMap::<usize, Duration>::default(), Instant::now());
                while ended.recv_timeout(BETWEEN_SAMPLES) == Err(RecvTimeoutError::Timeout) {
                    let since = std::mem::replace(&mut last, Instant::now());
                    *times.entry(profile::running_line()).or_default() += last - since;
                }
                times
            });
            let outcome = work();
            drop(running);
            (outcome, Profile(sampler.join().unwrap_or_default()))
        })
    }

    pub fn report(&self, lines: &Lines) {
        let total: Duration = self.0.values().sum();
        if total < BETWEEN_SAMPLES * FEWEST_SAMPLES {
            return console::notice("the run was too short to profile");
        }
        let mut times: Vec<(usize, Duration)> =
            self.0.iter().map(|(&line, &time)| (line, time)).collect();
        times.sort_by_key(|&(line, time)| (std::cmp::Reverse(time), line));
        let row = |(line, time): (usize, Duration)| {
            let share = time.div_duration_f64(total);
            let span = lines.span(line).filter(|_| share >= LEAST_SHARE)?;
            let place = format!("{}:{}", span.source.name, span.line_and_column().0);
            Some((format!("{:3.0}%", 100.0 * share), place, owner(&span), span))
        };
        let rows: Vec<_> = times.into_iter().take(MOST_LINES).filter_map(row).collect();
        let places = rows.iter().map(|row| row.1.chars().count()).max().unwrap_or(0);
        let owners = rows.iter().map(|row| row.2.chars().count()).max().unwrap_or(0);
        let title = format!("the lines that took the most of {}:", duration(total));
        console::write_err(&(Stream::Err.styled(Style::Bold, &title) + "\n"));
        for (share, place, owner, span) in rows {
            let line = format!("{share}  {place:places$}  {owner:owners$}  {}", span.text());
            console::write_err(
                &(fitted(&line, Stream::Err.width().max(places + owners + 40)) + "\n"),
            );
        }
        console::report(&copy_warnings(lines));
    }
}

/// The `fn` or the part that a line is in.
fn owner(line: &Span) -> String {
    let items = parse(&line.source).map(|parsed| parsed.script.items).unwrap_or_default();
    let item = items.iter().find(|item| item.span.range().end > line.range().start);
    match item.map(|item| &item.kind) {
        Some(ItemKind::Part(part)) => format!("part {}", part.name),
        Some(ItemKind::Stmt(stmt)) if let StmtKind::Fn(decl) = &stmt.kind => {
            format!("fn {}", decl.name.text())
        }
        _ => "top level".into(),
    }
}

fn copy_warnings(lines: &Lines) -> Vec<Diagnostic> {
    let mut copies: Vec<(usize, Copies)> = profile::take_copies().into_iter().collect();
    copies.retain(|(_, it)| it.count >= FEWEST_COPIES && it.items >= FEWEST_ITEMS);
    copies.sort_by_key(|(_, it)| std::cmp::Reverse(it.items));
    let warning = |(line, Copies { count, items }): (usize, Copies)| {
        let size = items / count;
        let message = format!("a collection of about {size} items was copied {count} times");
        let hint = "it is changed while another name or collection still holds it; \
                    if the old value is not needed, keep only one";
        Some(Diagnostic::warning(message).at(&lines.span(line)?).hint(hint))
    };
    copies.into_iter().take(MOST_WARNINGS).filter_map(warning).collect()
}
