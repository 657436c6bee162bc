use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::{Strategy, prop_assert, prop_assert_eq, proptest};
use unicode_width::UnicodeWidthStr;

use super::terminal::{Size, View, Zoom};
use super::{
    Colour, Frame, Ground, Ink, Picture, Recorder, Show, Spot, Stage, Stroke, StrokeKind, Window,
    json, text,
};
use crate::engine::seeded;

/// A frame stored whole.
type Cells = BTreeMap<Spot, &'static str>;

const TEXTS: [&str; 5] = ["#", "a", "123", "日", "\x1b"];

fn spots() -> impl Strategy<Value = Spot> {
    (-6..6_i64, -6..6_i64).prop_map(|(x, y)| Spot::new(x, y))
}

fn films() -> impl Strategy<Value = Vec<Cells>> {
    vec(btree_map(spots(), proptest::sample::select(&TEXTS[..]), 0..20), 1..6)
}

fn strokes() -> impl Strategy<Value = Vec<Stroke>> {
    let kinds =
        proptest::sample::select(&[StrokeKind::Border, StrokeKind::Fence, StrokeKind::Line][..]);
    let far = Spot::REACH / 6;
    let scales =
        proptest::sample::select(vec![(1, 1), (1, 1), (0, 1), (1, 0), (far, 0), (far, far)]);
    let stroke = |(kind, ends, (across, down)): (_, [Spot; 2], (i64, i64))| Stroke {
        kind,
        ends: ends.map(|end| Spot::new(end.x * across, end.y * down)),
    };
    vec((kinds, [spots(), spots()], scales).prop_map(stroke), 0..8)
}

fn record(frames: &[Cells], ground: Ground) -> Picture {
    let mut recorder = Recorder::new();
    for cells in frames {
        let cells = cells.iter().map(|(&spot, text)| (spot, recorder.ink(Ink::of_cell(text))));
        let cells: Vec<_> = cells.collect();
        recorder.replace_cells(&cells).unwrap();
        let window = Window::around(cells.iter().map(|cell| cell.0));
        recorder.shoot(Frame::new(window.unwrap_or(Window::of_size(1, 1)), ground)).unwrap();
    }
    recorder.finish()
}

fn seen(stage: &Stage) -> BTreeMap<Spot, String> {
    stage.cells().map(|(spot, id)| (spot, stage.picture.ink(id).plain_text().into())).collect()
}

fn expected(cells: &Cells) -> BTreeMap<Spot, String> {
    cells.iter().map(|(&spot, text)| (spot, text.replace('\x1b', "␛"))).collect()
}

fn dots(spots: &[(i64, i64)]) -> Picture {
    record(&[spots.iter().map(|&(x, y)| (Spot::new(x, y), "#")).collect()], Ground::Plane)
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_order_of_seeking_gives_the_frames_recorded(
        first in films(), second in films(), visits in vec(0..12_usize, 12),
    ) {
        let mut joined = Recorder::new();
        joined.append(&record(&first, Ground::Grid)).unwrap();
        joined.append(&record(&second, Ground::Grid)).unwrap();
        let (picture, frames) = (joined.finish(), [first, second].concat());
        let mut stage = Stage::new(&picture, 0);
        for index in visits {
            stage.seek(index);
            prop_assert_eq!(seen(&stage), expected(&frames[index.min(frames.len() - 1)]));
        }
    }

    #[test]
    fn marks_and_crops_apply_to_every_frame(
        frames in films(), marks in vec(spots(), 0..8), corners in [spots(), spots()],
    ) {
        let window = Window::around(corners).unwrap();
        let red: Vec<_> = marks.iter().map(|&spot| (spot, Colour::Red)).collect();
        let picture = record(&frames, Ground::Grid).marked(&red).unwrap().cropped(window).unwrap();
        for (index, mut cells) in frames.into_iter().enumerate() {
            cells.extend(marks.iter().map(|&spot| (spot, "R")));
            cells.retain(|&spot, _| window.contains(spot));
            prop_assert_eq!(seen(&Stage::new(&picture, index)), expected(&cells));
        }
    }

    #[test]
    fn no_zoom_outgrows_its_room(
        frames in films(), columns in 1..30_usize, rows in 1..15_usize, centre in spots(),
        ground in proptest::sample::select(&[Ground::Grid, Ground::Text][..]),
    ) {
        let (picture, room) = (record(&frames, ground), Size { columns, rows });
        let stage = Stage::new(&picture, 0);
        let fitting = View::fitting(&stage, room);
        prop_assert_eq!(fitting.sight(&stage, room), stage.frame().window);
        for zoom in std::iter::successors(Some(fitting.zoom), |zoom| Some(zoom.closer())).take(6) {
            let drawing = View { zoom, centre }.draw(&stage, room, false);
            prop_assert!(drawing.columns <= columns && drawing.rows.len() <= rows);
            for row in drawing.rows {
                prop_assert!(row.width() == drawing.columns && !row.contains('\x1b'));
            }
        }
    }

    #[test]
    fn no_board_outgrows_its_room(
        frames in films(), strokes in strokes(), columns in 1..60_usize, rows in 1..30_usize,
        centre in spots(),
    ) {
        let picture = record(&frames, Ground::Grid).on_board(&strokes).unwrap();
        let (stage, room) = (Stage::new(&picture, 0), Size { columns, rows });
        for zoom in [Zoom::Wide, Zoom::Narrow, Zoom::Dots(2)] {
            let drawing = View { zoom, centre }.draw(&stage, room, false);
            prop_assert!(drawing.columns <= columns && (1..=rows).contains(&drawing.rows.len()));
            for row in drawing.rows {
                prop_assert!(row.width() == drawing.columns && !row.contains('\x1b'));
            }
        }
    }

    #[test]
    fn quoted_text_is_json_that_cannot_end_a_script(text in "[\\x00-\\x7f\u{85}é😀]{0,20}") {
        let quoted = json::quoted(&text);
        prop_assert!(!quoted.contains('<'));
        prop_assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), text);
    }
}

#[test]
fn a_frame_stores_only_what_differs() {
    let row = |from: i64| (from..from + 100).map(|x| (Spot::new(x, 0), "#")).collect();
    let picture = record(&[row(0), row(1), row(1)], Ground::Plane);
    assert_eq!([0, 1, 2].map(|frame| picture.changes_of(frame).len()), [100, 2, 0]);
}

#[test]
fn a_frame_shrinks_to_half_blocks_and_then_to_braille() {
    let diagonal = dots(&[(0, 0), (1, 1), (2, 2), (3, 3)]);
    let fitted = |columns, rows| text::fitted(&Stage::new(&diagonal, 0), Size { columns, rows });
    assert_eq!(fitted(4, 4).unwrap(), "#...\n.#..\n..#.\n...#");
    assert_eq!(fitted(4, 3).unwrap(), "▀▄\n  ▀▄\n(4 by 4, shrunk to fit)");
    assert_eq!(fitted(2, 2).unwrap(), "⠑⢄\n(4 by 4, shrunk to fit)");
}

#[test]
fn a_board_loses_its_grid_lines_and_is_then_cut() {
    let fence = |ends: [(i64, i64); 2]| Stroke {
        kind: StrokeKind::Fence,
        ends: ends.map(|(x, y)| Spot::new(x, y)),
    };
    let clues = Cells::from([(Spot::new(0, 0), "a"), (Spot::new(2, 1), "b")]);
    let fences = [[(1, 0), (2, 0)], [(1, 0), (1, 1)], [(1, 1), (0, 1)]].map(fence);
    let board = record(&[clues], Ground::Grid).on_board(&fences).unwrap();
    let fitted = |columns, rows| text::fitted(&Stage::new(&board, 0), Size { columns, rows });
    assert_eq!(
        fitted(13, 4).unwrap(),
        "  ___\n_a\u{332}│\u{332}· ·\n · · b\n(3 by 2, shrunk to fit)"
    );
    assert!(fitted(5, 4).unwrap().ends_with("(3 by 2, cut to fit)"));
}

#[test]
fn a_caption_of_several_lines_is_printed_under_the_title() {
    let mut picture = dots(&[(0, 0)]);
    picture.frames_mut()[0].caption = "one\n\x1btwo".into();
    let picture = picture.into();
    let mut printed = String::new();
    text::each_frame(&Show { title: "T".into(), picture }, |frame| printed += frame).unwrap();
    assert_eq!(printed, "T\n  one\n  ␛two\n#");
}

#[test]
fn the_furthest_points_fit_the_smallest_room() {
    let corners = dots(&[(-Spot::REACH, -Spot::REACH), (Spot::REACH, Spot::REACH)]);
    let fitted = text::fitted(&Stage::new(&corners, 0), Size { columns: 0, rows: 0 }).unwrap();
    assert_eq!(fitted.lines().next(), Some("⠑"));
}
