//! Reading a file drops blank lines at its ends, but in a drawing a line of spaces is a row.

use crate::value::{Grid, Runtime};

/// Warns, once for a file, if the grid lies next to a dropped line that could be one of its rows.
pub fn warn_of_dropped_rows(grid: &Grid, is_padded: bool, runtime: &mut dyn Runtime) {
    let Some(origin) = &grid.origin else { return };
    let (Some(top), Some(bottom)) = (origin.rows.first(), origin.rows.last()) else { return };
    let (file, width) = (&top.source, grid.width().max(1));
    let [before, after] = file.spaces_dropped.get();
    // A few stray spaces at the end of a file are common, and mean nothing.
    let lost_first = top.range().start == 0 && (before == width || is_padded && before > 0);
    let lost_last =
        bottom.range().end == file.text.len() && (after == width || is_padded && after > width);
    let (rows, moves) = match (lost_first, lost_last) {
        (false, false) => return,
        (true, false) => ("its first row", ", and every y is less"),
        (false, true) => ("its last row", ""),
        (true, true) => ("its first row and its last row", ", and every y is less"),
    };
    file.spaces_dropped.take();
    runtime.note(&format!(
        "warning: reading {} dropped a line of only spaces, so this grid may lack {rows}{moves}; \
         to keep a row, write a character in it",
        file.name
    ));
}
