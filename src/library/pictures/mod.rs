//! Pictures: what `show` plays, and the functions that make them.

mod convert;
mod folding;
mod graph;
mod search;
mod steps;
mod strokes;
mod walk;

use std::rc::Rc;

pub use convert::picture_of;
use convert::{spot, spots};

use super::Topic;
use crate::diagnostic::plural;
use crate::library::framework::{
    Arg, Blamed, Builtin, COLLECTION, Callback, DICT, FUNCTION, GRID, Kinds, LIST, OneOf, PICTURE,
    RECORD, SEARCH, SET, TEXT, WALK, builtin, parameter, results, wrong,
};
use crate::library::points::coordinates::Point;
use crate::picture::{Colour, Frame, Picture, Spot, StrokeKind, Window, text};
use crate::runtime::limits::MAX_PICTURE_CELLS;
use crate::value::print::display;
use crate::value::{Fault, Grid, Opaque, Result, Runtime, Value};

pub static TOPIC: Topic = Topic {
    title: "Pictures",
    intro: "`show` takes a point set, a grid, a text, a walk (played step by step), a search \
            over points, a dict of neighbours, a picture, or a list of them as frames. So do `draw` and `crop`.",
    builtins: &[BUILTINS],
};

static BUILTINS: &[Builtin] = &[
    builtin!("folding(points, creases)", folding::folding)
        .doc("A picture of the sheet before each fold, with its crease and count of dots, and of the result.")
        .example(r#"{(0, 0), (4, 1)}.folding([("x", 2)])"#, "<picture of 2 frames>"),
    builtin!("draw(base, marks = {}, borders: rooms, lines: on, fences: on, caption: text)", draw)
        .doc(
            "A picture of `base` with each point set of the dict `marks` drawn over it, in the \
             colour named by its key: red, orange, yellow, green, cyan, blue, purple, magenta, \
             gray, black or white. Plain text shows a colour's first letter, but `X` for gray \
             and `K` for black. Any of the other three makes it a board, with square cells and \
             grid lines. `borders` are thick, between the unequal cells of a grid and round it. \
             `lines` join the centres of cells and `fences` their top left corners; each is a \
             dict from pairs of points to bools, or a set or list of pairs. `caption` is a text \
             for every frame, or a function of a frame's index, from 0.",
        )
        .example(
            r#"grid("1.2").draw({"red": {(2, 0)}}, borders: grid("aab")).render()"#,
            "┏━━━━━━━┳━━━┓\n┃ 1 │   ┃R2 ┃\n┗━━━━━━━┻━━━┛",
        ),
    builtin!("crop(picture, least, greatest)", crop)
        .doc("A picture with every frame cut to the window between two corners, both included.")
        .example(r#"grid("abc\ndef").crop((1, 0), (2, 1)).render()"#, "bc\nef"),
    builtin!("render(picture)", render)
        .doc("A text of the picture's last frame.")
        .example(r#"{(0, 0), (3, 1)}.folding([("x", 2)]).render()"#, "#.\n.#"),
];

/// A picture as a script's value.
struct PictureValue(Rc<Picture>);

impl Opaque for PictureValue {
    fn kind(&self) -> &'static str {
        "picture"
    }

    fn summary(&self) -> String {
        format!("<picture of {}>", plural(self.0.frames().len(), "frame"))
    }
}

/// What `picture_of` takes.
const DRAWABLE: Kinds = RECORD | PICTURE | GRID | SET | LIST | TEXT | DICT | WALK | SEARCH;

parameter!(Rc<Picture>: DRAWABLE, picture_of);
parameter!(&'a PictureValue: PICTURE, "a picture", Value::as_object);
results!(Picture: PICTURE, |picture| Value::object(PictureValue(Rc::new(picture))););

/// Refuses frames that are too large for text or a terminal.
pub fn check_area(frames: &[Frame]) -> Result<()> {
    match frames.iter().map(|frame| frame.window).find(|window| window.area() > MAX_PICTURE_CELLS) {
        Some(window) => Err(Fault::new(format!(
            "this picture would be {} by {}, past the limit of 100 million cells",
            window.width(),
            window.height()
        ))
        .hint("`crop` keeps a part of it, and `puz show --html` draws any size")),
        None => Ok(()),
    }
}

fn render(Arg { value: PictureValue(picture), slot }: Arg<&PictureValue>) -> Result<String> {
    check_area(&picture.frames()[picture.last_index()..]).blame(slot)?;
    Ok(text::last_frame(picture)?)
}

type Edges<'a> = OneOf<'a, { DICT | COLLECTION }>;

fn draw(
    base: OneOf<DRAWABLE>,
    colours: Option<OneOf<DICT>>,
    rooms: Option<Arg<&Rc<Grid>>>,
    lines: Option<Edges>,
    fences: Option<Edges>,
    caption: Option<OneOf<{ TEXT | FUNCTION }>>,
    runtime: &mut dyn Runtime,
) -> Result<Picture> {
    let picture = base.read(picture_of)?;
    let mut picture = picture.marked(&colours.map_or(Ok(Vec::new()), marks)?)?;
    if let Some(caption) = caption {
        for (index, frame) in picture.frames_mut().iter_mut().enumerate() {
            frame.caption = caption_at(index, &caption, runtime)?;
        }
    }
    if rooms.is_none() && lines.is_none() && fences.is_none() {
        return Ok(picture);
    }
    let mut strokes = Vec::new();
    if let Some(rooms) = rooms {
        check_rooms(base.value, &rooms)?;
        strokes = strokes::borders(&rooms).blame(rooms.slot)?;
    }
    for (edges, kind) in [(lines, StrokeKind::Line), (fences, StrokeKind::Fence)] {
        if let Some(edges) = edges {
            strokes.extend(edges.read(|edges| strokes::edges(edges, kind))?);
        }
    }
    Ok(picture.on_board(&strokes)?)
}

fn caption_at(
    index: usize,
    caption: &OneOf<{ TEXT | FUNCTION }>,
    runtime: &mut dyn Runtime,
) -> Result<String> {
    match &*caption.value {
        function @ Value::Function(_) => {
            display(&Callback { function, slot: caption.slot }.call(runtime, [index.into()])?)
        }
        other => Ok(other.as_str().ok_or_else(|| caption.wrong("a text or a function"))?.into()),
    }
}

fn check_rooms(base: &Value, rooms: &Arg<&Rc<Grid>>) -> Result<()> {
    let size = |grid: &Grid| format!("{} by {}", grid.width(), grid.height());
    match base {
        Value::Grid(base) if size(base) != size(rooms) => Err(rooms
            .fault(format!("these rooms are {}, but the board is {}", size(rooms), size(base)))
            .hint("`borders` takes a grid that has the room of each cell")),
        _ => Ok(()),
    }
}

fn marks(mut colours: OneOf<DICT>) -> Result<Vec<(Spot, Colour)>> {
    if !matches!(colours.value, Value::Dict(_)) {
        let hint = r#"name a colour for the points: `{"red": points}`"#;
        return Err(colours.wrong("a dict from colours to point sets").hint(hint));
    }
    let (mut entries, mut marks) = (colours.items()?, Vec::new());
    while let Some((name, points)) = entries.pull_entry()? {
        let colour = name.as_str().and_then(Colour::named).ok_or_else(|| {
            let names = Colour::NAMED.map(|named| named.1).join(", ");
            wrong(&name, colours.slot, "a colour").hint(format!("the colours are {names}"))
        })?;
        marks.extend(spots(&points).blame(colours.slot)?.into_iter().map(|spot| (spot, colour)));
    }
    Ok(marks)
}

fn crop(picture: Rc<Picture>, from: Point, to: Point) -> Result<Picture> {
    let (least, greatest) = (from.read(spot)?, to.read(spot)?);
    if least.x > greatest.x || least.y > greatest.y {
        return Err(to
            .fault(format!("no cell lies from {:?} to {:?}", from.value, to.value))
            .hint("give the top left corner, then the bottom right one"));
    }
    Ok(picture.cropped(Window { least, greatest })?)
}
