//! Pictures: what `show` plays, and the functions that make them.

mod convert;
mod folding;
mod graph;
mod search;
mod walk;

use std::rc::Rc;

pub use convert::picture_of;
use convert::{spot, spots};

use super::{Args, Builtin, Topic};
use crate::diagnostic::plural;
use crate::library::framework::args::Blamed;
use crate::picture::{Colour, Frame, Picture, Window, text};
use crate::runtime::limits::MAX_PICTURE_CELLS;
use crate::value::{Fault, Opaque, Result, Value};

pub static TOPIC: Topic = Topic {
    title: "Pictures",
    intro: "`show` takes a point set, a grid, a text, a walk (played step by step), a search \
            over points, a dict of neighbours, a picture, or a list of them as frames. So do `draw` and `crop`.",
    builtins: &[BUILTINS],
};

static BUILTINS: &[Builtin] = &[
    Builtin::plain("folding(points, creases)", |args| Ok(wrap(folding::folding(args)?)))
        .doc("A picture of the sheet before each fold, with its crease and count of dots, and of the result.")
        .example(r#"{(0, 0), (4, 1)}.folding([("x", 2)])"#, "<picture of 2 frames>"),
    Builtin::plain("draw(base, marks)", draw)
        .doc(
            "A picture of `base` with each point set of the dict `marks` drawn over it, in the \
             colour named by its key: red, orange, yellow, green, cyan, blue, purple, magenta, \
             gray, black or white. Plain text shows a colour's first letter, but `X` for gray \
             and `K` for black.",
        )
        .example(r##"grid("#..\n..#").draw({"red": {(1, 0), (1, 1)}}).render()"##, "#R.\n.R#"),
    Builtin::plain("crop(picture, least, greatest)", crop)
        .doc("A picture with every frame cut to the window between two corners, both included.")
        .example(r#"grid("abc\ndef").crop((1, 0), (2, 1)).render()"#, "bc\nef"),
    Builtin::plain("render(picture)", render)
        .when(|args| args.first().is_some_and(|first| first.as_object::<PictureValue>().is_some()))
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

fn wrap(picture: Picture) -> Value {
    Value::object(PictureValue(Rc::new(picture)))
}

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

fn render(args: &mut Args) -> Result<Value> {
    let picture = picture_of(&args[0])?;
    check_area(&picture.frames()[picture.last_index()..]).blame(0)?;
    Ok(text::last_frame(&picture)?.into())
}

fn draw(args: &mut Args) -> Result<Value> {
    let base = picture_of(&args[0]).blame(0)?;
    if !matches!(args[1], Value::Dict(_)) {
        let hint = r#"name a colour for the points: `{"red": points}`"#;
        return Err(args.wrong(1, "a dict from colours to point sets").hint(hint));
    }
    let (mut entries, mut marks) = (args.items(1)?, Vec::new());
    while let Some((name, points)) = entries.pull_entry()? {
        let colour = name.as_str().and_then(Colour::named).ok_or_else(|| {
            let names = Colour::NAMED.map(|named| named.1).join(", ");
            Fault::expected("a colour", &name).hint(format!("the colours are {names}")).argument(1)
        })?;
        marks.extend(spots(&points).blame(1)?.into_iter().map(|spot| (spot, colour)));
    }
    Ok(wrap(base.marked(&marks)?))
}

fn crop(args: &mut Args) -> Result<Value> {
    let picture = picture_of(&args[0]).blame(0)?;
    let (least, greatest) = (spot(&args[1]).blame(1)?, spot(&args[2]).blame(2)?);
    if least.x > greatest.x || least.y > greatest.y {
        return Err(Fault::new(format!("no cell lies from {:?} to {:?}", args[1], args[2]))
            .hint("give the top left corner, then the bottom right one")
            .argument(2));
    }
    Ok(wrap(picture.cropped(Window { least, greatest })?))
}
