//! The borders, lines and fences of a board, from a script's values.

use super::convert::spot;
use crate::picture::{Spot, Stroke, StrokeKind};
use crate::runtime::limits::{afford, poll};
use crate::value::{Fault, Grid, Result, Table, Value};

const EDGES: &str = "a dict from pairs of points to bools, or a set or list of such pairs";

/// The borders between unequal cells, and round the outside.
pub(super) fn borders(rooms: &Grid) -> Result<Vec<Stroke>> {
    afford::<(usize, [Stroke; 2])>((rooms.width() + 1) * (rooms.height() + 1))?;
    // As keys, values of any kinds can be told apart.
    let (mut seen, mut numbers) = (Table::<()>::default(), Vec::new());
    for room in rooms.rows().flatten() {
        poll()?;
        numbers.push(seen.find_or_add(room.clone(), || ())?.0);
    }
    let room = |x, y| rooms.index(x, y).map(|index| numbers[index]);
    let mut borders = Vec::new();
    for y in 0..=rooms.height() as i64 {
        for x in 0..=rooms.width() as i64 {
            poll()?;
            for (dx, dy) in [(1, 0), (0, 1)] {
                if room(x, y) != room(x - dy, y - dx) {
                    let ends = [Spot::new(x, y), Spot::new(x + dx, y + dy)];
                    borders.push(Stroke { kind: StrokeKind::Border, ends });
                }
            }
        }
    }
    Ok(borders)
}

/// A stroke for each true edge of a dict, or for each pair of a collection.
pub(super) fn edges(edges: &Value, kind: StrokeKind) -> Result<Vec<Stroke>> {
    let mut strokes = Vec::new();
    if let Value::Dict(dict) = edges {
        for (pair, is_on) in dict.iter() {
            poll()?;
            let ends = ends(pair)?;
            match is_on {
                Value::True => strokes.push(Stroke { kind, ends }),
                Value::False | Value::None => {}
                _ => {
                    return Err(Fault::expected(&format!("a bool for the edge {pair:?}"), is_on)
                        .hint("an edge is drawn if it is `true`, and not if `false` or `none`"));
                }
            }
        }
    } else if matches!(edges, Value::Set(_)) || edges.as_seq().is_some() || edges.is_lazy() {
        let pairs = edges.items()?;
        pairs.must_end()?;
        for pair in pairs {
            poll()?;
            strokes.push(Stroke { kind, ends: ends(&pair?)? });
        }
    } else {
        return Err(Fault::expected(EDGES, edges));
    }
    Ok(strokes)
}

fn ends(pair: &Value) -> Result<[Spot; 2]> {
    let ends = match pair {
        Value::Set(set) if set.len() == 2 => Some(set.keys().cloned().collect()),
        _ => pair.as_seq_of(2).map(|ends| ends.to_vec()),
    };
    match ends.as_deref() {
        Some([from, to]) if !from.is_number() => Ok([spot(from)?, spot(to)?]),
        _ => Err(Fault::expected("a pair of points", pair)
            .hint("an edge is `(p, q)`, and `path.windows(2)` gives those of a list of points")),
    }
}
