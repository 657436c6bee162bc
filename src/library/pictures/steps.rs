//! A step of `solve steps` as a board: what is known, what is new, and what the reasons mention.

use super::convert::{picture_of, spot};
use super::strokes;
use crate::picture::{Colour, Picture, Recorder, Spot, StrokeKind, Window};
use crate::runtime::limits::afford;
use crate::value::print::{display, shortened};
use crate::value::{FieldName, Grid, Record, Result, StepNotes, Value};

/// Every frame has room for the longest caption, and the first step has a reason for each clue.
const MOST_REASONS: usize = 6;
const LONGEST_VALUE: usize = 100;

/// The cell that a key is, or the two that it joins.
fn spots_of(key: &Value) -> Vec<Spot> {
    let ends = || key.as_seq_of(2)?.iter().map(|end| spot(end).ok()).collect();
    let spots: Vec<Spot> = spot(key).map(|it| vec![it]).ok().or_else(ends).unwrap_or_default();
    spots.into_iter().filter(|it| it.x >= 0 && it.y >= 0).collect()
}

fn captioned(number: usize, reasons: &[Value]) -> Result<String> {
    let mut lines = vec![format!("Step {number}, because")];
    let shown = if reasons.len() > MOST_REASONS { MOST_REASONS - 1 } else { reasons.len() };
    for reason in &reasons[..shown] {
        lines.push(display(reason)?);
    }
    lines.extend((shown < reasons.len()).then(|| format!("and {} more", reasons.len() - shown)));
    Ok(lines.join("\n"))
}

pub(super) fn record(recorder: &mut Recorder, step: &Record, notes: &StepNotes) -> Result<()> {
    let mut picture = board(step, notes)?;
    let because = step.fields().last().map_or(Ok(Vec::new()), |(_, it)| it.items()?.into_vec())?;
    let frame = &mut picture.frames_mut()[0];
    (frame.caption, frame.reasons) = (captioned(notes.number, &because)?, notes.reasons.clone());
    Ok(recorder.append(&picture)?)
}

/// A line for each declared name, where there is no board to draw.
fn listing(step: &Record) -> String {
    let line = |(name, value): (FieldName, &Value)| {
        let value = if value.is_none() { "?".into() } else { shortened(value, LONGEST_VALUE) };
        format!("{} = {value}", name.as_str())
    };
    let unknowns = step.fields().filter(|(name, _)| name.as_str() != "because");
    unknowns.map(line).collect::<Vec<_>>().join("\n")
}

fn board(step: &Record, notes: &StepNotes) -> Result<Picture> {
    let (mut cells, mut lines, mut all) = (Vec::new(), Vec::new(), Vec::new());
    for (_, field) in step.fields() {
        if matches!(field, Value::Grid(_) | Value::Dict(_)) {
            for entry in field.items()?.into_vec()? {
                let [key, value] = [0, 1].map(|at| entry.item_at(at).unwrap_or_default());
                let spots = spots_of(&key);
                match spots[..] {
                    [at] if !value.is_none() => cells.push((at, value)),
                    [_, _] if matches!(value, Value::True) => lines.push(key),
                    _ => {}
                }
                all.extend(spots);
            }
        }
    }
    let Some(Window { greatest: corner, .. }) = Window::around(all) else {
        return Ok(picture_of(&listing(step).into())?.marked(&[])?);
    };
    let marks = [(&notes.mentioned, Colour::Wash), (&notes.found, Colour::Yellow)];
    let marks = marks
        .iter()
        .flat_map(|(keys, colour)| keys.iter().flat_map(spots_of).map(|at| (at, *colour)));
    let marks: Vec<(Spot, Colour)> = marks.collect();
    let (width, height) = (corner.x as usize + 1, corner.y as usize + 1);
    afford::<Value>(width.saturating_mul(height))?;
    let mut board = vec![Value::None; width * height];
    let clues = notes.clues.iter().filter_map(|(point, clue)| Some((spot(point).ok()?, clue)));
    clues.for_each(|(at, clue)| board[at.y as usize * width + at.x as usize] = clue.clone());
    // The first field wins. A bool is a sign, as a mark would hide a black cell.
    for (at, value) in cells.into_iter().rev() {
        let cell = &mut board[at.y as usize * width + at.x as usize];
        *cell = match value {
            Value::False if !cell.is_none() => continue,
            Value::False => "×".into(),
            Value::True => "■".into(),
            value => value,
        };
    }
    let lines = strokes::edges(&lines.into(), StrokeKind::Line)?;
    let picture = picture_of(&Grid::new(width, height, board).into())?;
    Ok(picture.marked(&marks)?.on_board(&lines)?)
}
