//! Making grids, and saying what is wrong with a text that is none.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dropped_rows::warn_of_dropped_rows;
use crate::diagnostic::{Span, plural};
use crate::library::framework::{
    Arg, Blamed, Builtin, Callback, GRID, Gives, LIST, Natural, OneOf, SEQUENCE, TEXT, TUPLE, Text,
    builtin, parameter,
};
use crate::runtime::limits::{afford, poll};
use crate::value::{
    Fault, Grid, GridOrigin, List, Result, Runtime, Slice, Value, glyphs, look_alike,
};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("grid(text, cells: allowed, pad: char)", from_text)
        .doc(
            "A grid of characters, each what a person sees as one, such as a flag or a letter with \
             its accent. Blank lines, common indentation and space at line ends are \
             dropped. A row of another length, or a character not in `cells`, is an error at that \
             place in the input; a letter is read in the case that `cells` has. With `pad`, all \
             space is kept and short rows are filled; a first or last row of only spaces, which reading a \
             file drops, gets a warning.",
        )
        .example(r#"grid("ab\nc", pad: ".").rows()"#, r#"[["a", "b"], ["c", "."]]"#),
    builtin!("grid(rows)", from_rows)
        .doc("A grid of any values. A row is any items, a text too.")
        .example("grid([[1, 2], [3, 4]])[(0, 1)]", "3"),
    builtin!("grid(width, height, f)", from_function)
        .doc("The grid of what `f` returns for each point, called in reading order.")
        .example("grid(3, 2, (x, y) => x * y).rows()", "[[0, 0, 0], [0, 1, 2]]"),
    builtin!("filled(width, height, value)", filled)
        .doc("A grid with the same value in every cell.")
        .example(r#"filled(3, 2, ".")"#, "...\n..."),
];

const RAGGED: &str = r#"mend the row; for a ragged grid, `pad: " "` fills short rows"#;

/// The characters that may be cells.
struct Alphabet<'a> {
    allowed: Option<&'a str>,
    pad: Option<&'a str>,
    /// What each ASCII character is read as, filled in as they are met.
    known: [Option<&'a str>; 128],
}

impl<'a> Alphabet<'a> {
    #[inline(always)]
    fn read(&mut self, glyph: &'a str) -> Option<&'a str> {
        let Some(allowed) = self.allowed else { return Some(glyph) };
        let pad = self.pad;
        let find = || pad.filter(|&pad| pad == glyph).or_else(|| Alphabet::find(allowed, glyph));
        let &[ascii] = glyph.as_bytes() else { return find() };
        let known = &mut self.known[usize::from(ascii)];
        *known = known.or_else(find);
        *known
    }

    #[inline(never)]
    fn find(allowed: &'a str, glyph: &str) -> Option<&'a str> {
        let is_alike = |it: &&str| look_alike(&it.to_lowercase(), &glyph.to_lowercase());
        glyphs(allowed).find(|&it| it == glyph).or_else(|| glyphs(allowed).find(is_alike))
    }
}

#[inline(always)]
fn cell_of(glyph: &str) -> Value {
    if let &[ascii] = glyph.as_bytes() { char::from(ascii).into() } else { glyph.into() }
}

/// The lines of a text that are to be rows.
struct Rows<'a> {
    text: &'a Value,
    lines: Vec<&'a str>,
    allowed: Option<&'a str>,
}

struct Glyph<'a>(&'a str);

parameter!(Glyph<'a>: TEXT, "one character", |value| value.as_glyph().map(Glyph));

fn from_text(
    Arg { value: Text { text, value }, slot }: Arg<Text>,
    allowed: Option<&str>,
    pad: Option<Glyph>,
    runtime: &mut dyn Runtime,
) -> Result<Grid> {
    let pad = pad.map(|Glyph(pad)| pad);
    afford::<Value>(text.len())?;
    let lines = if pad.is_some() { text.lines().collect() } else { tidy_lines(text) };
    let grid = Rows { text: value, lines, allowed }.read(pad).blame(slot)?;
    if pad.is_some() {
        warn_of_dropped_rows(&grid, true, runtime);
    }
    Ok(grid)
}

fn tidy_lines(text: &str) -> Vec<&str> {
    let lines: Vec<&str> =
        text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let indentation = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().map(indentation).min().unwrap_or(0);
    lines.into_iter().map(|line| &line[common..]).collect()
}

fn length(line: &str) -> usize {
    if line.is_ascii() { line.len() } else { glyphs(line).count() }
}

impl Rows<'_> {
    fn read(&self, pad: Option<&str>) -> Result<Grid> {
        let (height, lengths) = (self.lines.len(), self.lines.iter().map(|line| length(line)));
        let width = if pad.is_some() { lengths.max().unwrap_or(0) } else { commonest(lengths) };
        let area = if pad.is_some() { width.saturating_mul(height) } else { self.text_length() };
        afford::<Value>(area)?;
        let mut alphabet = Alphabet { allowed: self.allowed, pad, known: [None; 128] };
        let mut cells = Vec::with_capacity(area);
        for (y, line) in self.lines.iter().enumerate() {
            poll()?;
            for glyph in glyphs(line) {
                match alphabet.read(glyph) {
                    Some(cell) => cells.push(cell_of(cell)),
                    None => return Err(self.foreign_cell(y, glyph, width)),
                }
            }
            if let Some(pad) = pad {
                cells.resize((y + 1) * width, pad.into());
            } else if cells.len() != (y + 1) * width {
                return Err(self.uneven_row(y, width));
            }
        }
        let mut grid = Grid::new(width, height, cells);
        grid.origin = origin(self.lines.iter().map(|line| self.span(line)));
        Ok(grid)
    }

    fn text_length(&self) -> usize {
        self.text.char_count().unwrap_or(0)
    }

    /// Where in a file this part of the text lies.
    fn span(&self, part: &str) -> Option<Span> {
        let whole = self.text.origin()?;
        let start = part.as_ptr().addr() - whole.text().as_ptr().addr();
        Some(whole.part(start..start + part.len()))
    }

    /// Points at a part of row `y`, or quotes the row if it is not from a file.
    fn point_at(&self, fault: Fault, y: usize, part: &str, label: &str) -> Fault {
        match self.span(part) {
            Some(span) => fault.in_data(&span, label),
            None => fault.detail(format!("line {}: {:?}", y + 1, Value::from(self.lines[y]))),
        }
    }

    #[cold]
    fn foreign_cell(&self, y: usize, cell: &str, width: usize) -> Fault {
        if let Some(fault) = self.title().or_else(|| self.uneven_indentation(width)) {
            return fault;
        }
        let allowed = Value::from(self.allowed.unwrap_or_default());
        let fault = Fault::new(format!("{:?} is not a cell of this grid", Value::from(cell)))
            .hint("mend the text, or add the character to `cells`");
        self.point_at(fault, y, cell, &format!("expected one of {allowed:?}"))
    }

    #[cold]
    fn uneven_row(&self, y: usize, width: usize) -> Fault {
        if let Some(fault) = self.title().or_else(|| self.uneven_indentation(width)) {
            return fault;
        }
        let line = self.lines[y];
        let fault = Fault::new(format!(
            "this row has {}, but the grid is {width} wide",
            plural(length(line), "cell")
        ));
        let at = glyphs(line).take(width).map(str::len).sum();
        if at < line.len() {
            return self.point_at(fault.hint(RAGGED), y, &line[at..], "this is past the edge");
        }
        let hint = if y + 1 == self.lines.len() {
            "it is the last row, so the text may have been cut off; `pad: \" \"` fills short rows"
        } else {
            RAGGED
        };
        self.point_at(
            fault.hint(hint),
            y,
            line,
            &format!("{} missing", plural(width - length(line), "cell")),
        )
    }

    /// The error for a first line that is words, above lines that are not.
    fn title(&self) -> Option<Fault> {
        let (first, rest) = self.lines.split_first()?;
        let first = first.trim();
        let below: FxHashSet<&str> = rest.iter().flat_map(|line| glyphs(line)).collect();
        let is_foreign = |glyph: &str| match self.allowed {
            Some(allowed) => Alphabet::find(allowed, glyph).is_none(),
            None => !below.contains(glyph),
        };
        let is_letter = |glyph: &&str| glyph.starts_with(char::is_alphabetic);
        let written = glyphs(first).filter(|&glyph| glyph != " ");
        let foreign = written.clone().filter(|glyph| is_foreign(glyph));
        let is_words =
            foreign.clone().filter(is_letter).count() >= 2 && 2 * foreign.count() > written.count();
        let last = rest.last()?;
        let is_above_rows = if self.allowed.is_some() {
            !glyphs(last.trim()).any(is_foreign)
        } else {
            // In a grid of letters, one word may just be a row of the wrong length.
            let mostly_signs = 2 * below.iter().copied().filter(is_letter).count() < below.len();
            rest.iter().all(|line| length(line) == length(last))
                && (mostly_signs || first.contains([' ', ':']))
        };
        (is_words && is_above_rows).then(|| {
            let fault = Fault::new("this line looks like a title, not a row of the grid")
                .hint("remove it, so that the text holds only the grid");
            self.point_at(fault, 0, first, "the grid starts below this")
        })
    }

    /// The error for rows that would fit but for the space before them.
    fn uneven_indentation(&self, width: usize) -> Option<Fault> {
        let bare_width = length(self.lines[0].trim_start());
        if self.lines.iter().any(|line| length(line.trim_start()) != bare_width) {
            return None;
        }
        let y = self.lines.iter().position(|line| length(line) != width)?;
        let fault = Fault::new("this row is not indented like the others")
            .hint("give every row the same space before it, or none");
        Some(self.point_at(fault, y, self.lines[y], "this row"))
    }
}

/// Of several that are as common, the earliest.
fn commonest(lengths: impl Iterator<Item = usize> + Clone) -> usize {
    let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
    for length in lengths.clone() {
        *counts.entry(length).or_default() += 1;
    }
    if counts.len() == 1 {
        return counts.into_keys().next().unwrap_or(0);
    }
    lengths.min_by_key(|length| Reverse(counts[length])).unwrap_or(0)
}

fn origin(rows: impl Iterator<Item = Option<Span>>) -> Option<Rc<GridOrigin>> {
    let rows: Vec<Span> = rows.collect::<Option<_>>()?;
    (!rows.is_empty()).then(|| Rc::new(GridOrigin { rows }))
}

fn from_rows(
    mut source: OneOf<{ LIST | TUPLE | SEQUENCE | GRID }>,
    runtime: &mut dyn Runtime,
) -> Result<Gives<GRID>> {
    match source.value {
        Value::Grid(_) => return Ok(Gives(source.value.take())),
        Value::Dict(_) | Value::Set(_) => {
            return Err(source.wrong("a text or a list of rows").hint(
                "to draw points, use `render()`, or set the cells of `filled(width, height, value)`",
            ));
        }
        _ => {}
    }
    let (rows, slot) = (source.vec()?, source.slot);
    let (mut width, mut all) = (None, Vec::new());
    for (y, row) in rows.iter().enumerate() {
        poll()?;
        let items = match row.as_str().filter(|text| !text.is_ascii()) {
            Some(text) => glyphs(text).map(Value::from).collect::<Value>().into_items(),
            None => row.clone().stored().blame(slot)?.into_items(),
        };
        let items = items.map_err(|_| Fault::expected("a row of items", row)).blame(slot)?;
        let length = items.must_end().blame(slot)?;
        let width = *width.get_or_insert(length);
        if length != width {
            let fault = Fault::new(format!(
                "row {y} has {}, but row 0 has {width}",
                plural(length, "cell")
            ));
            return Err(fault.about(row).argument(slot));
        }
        if y == 0 {
            afford::<Value>(width.saturating_mul(rows.len()))?;
            all.reserve_exact(width * rows.len());
        }
        items.append_to(&mut all)?;
    }
    let mut grid = Grid::new(width.unwrap_or(0), rows.len(), all);
    grid.origin = origin(rows.iter().map(|row| row.origin().cloned()));
    warn_of_dropped_rows(&grid, false, runtime);
    Ok(Gives(grid.into()))
}

/// The width and height, if a grid of that size fits in memory.
fn size(width: &Natural, height: &Natural) -> Result<(usize, usize)> {
    let (width, height) = (width.count(), height.count());
    // A grid with no cells still has its rows or columns, which a script may ask for.
    afford::<Value>(width.max(1).saturating_mul(height.max(1)))?;
    Ok((width, height))
}

fn filled(width: Natural, height: Natural, value: Value) -> Result<Grid> {
    let (width, height) = size(&width, &height)?;
    Ok(Grid::new(width, height, List::repeated(Slice::Values(&[value]), width * height)))
}

fn from_function(
    width: Natural,
    height: Natural,
    f: Result<Callback>,
    runtime: &mut dyn Runtime,
) -> Result<Grid> {
    let (width, height) = size(&width, &height)?;
    let hint = "`filled(width, height, value)` puts one value in every cell";
    let f = f.map_err(|fault| fault.hint(hint))?;
    let mut cells = Vec::with_capacity(width * height);
    for y in 0..height as i64 {
        for x in 0..width as i64 {
            poll()?;
            cells.push(f.call(runtime, [Value::point(x, y)])?);
        }
    }
    Ok(Grid::new(width, height, cells))
}
