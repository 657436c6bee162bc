//! The Text section.

mod building;
mod bytes;
mod cutting;
mod digests;
mod ints;
mod parse;
mod patterns;
mod regexes;

pub(super) use patterns::places;

use super::Topic;

pub static TOPIC: Topic = Topic {
    title: "Text",
    intro: "A character is a text of length 1, and a text's items are its characters, so the \
        functions of Collections work on texts too. Pieces cut from `input` remember where they \
        came from, and an error about one points into the input file.",
    builtins: &[
        cutting::BUILTINS,
        ints::BUILTINS,
        building::BUILTINS,
        patterns::BUILTINS,
        regexes::BUILTINS,
        parse::BUILTINS,
        bytes::BUILTINS,
        digests::BUILTINS,
    ],
};
