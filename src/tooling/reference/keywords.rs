//! A reminder of each form that the language has beyond the usual ones.

use super::entry::Entry;

pub static KEYWORDS: &[Entry] = &[
    Entry {
        name: "input",
        form: "input",
        doc: "The puzzle's input, as a text. It is the file named after the script, or else what \
              is piped in, the `.txt` file beside the script, or the first example's input.",
        example: "",
        result: "",
    },
    Entry {
        name: "part",
        form: "part NAME = value",
        doc: "An answer. Its name is a number or a text. Whatever it does to a `var` is undone \
              when it ends.",
        example: "part 1 = 6 * 7",
        result: "part 1: 42",
    },
    Entry {
        name: "param",
        form: "param name = value",
        doc: "A `let` that an example or `--set name=…` may replace.",
        example: "param size = 71\nsize * size",
        result: "5041",
    },
    Entry {
        name: "example",
        form: "example \"name\" { input = …; part 1 = … }",
        doc: "A test for `puz test`: an input, any params, and the answers that they must give. \
              The name may be left out.",
        example: "",
        result: "",
    },
    Entry {
        name: "show",
        form: "show \"title\" = value",
        doc: "A picture or an animation for `puz show`: a point set, a grid, a text, a walk, a \
              search, a picture or a list of them.",
        example: "",
        result: "",
    },
    Entry {
        name: "use",
        form: "use \"helpers.puz\"",
        doc: "Brings in that file's top-level `fn`s and `let`s. The path is relative to the script.",
        example: "",
        result: "",
    },
    Entry {
        name: "memo",
        form: "memo fn name(…) = value",
        doc: "A function that remembers its results. It may not use a `var` from around it.",
        example: "memo fn ways(n) = if n < 2 { 1 } else { ways(n - 1) + ways(n - 2) }\nways(90)",
        result: "4660046610375530309",
    },
    Entry {
        name: "match",
        form: "match value { pattern => result, … }",
        doc: "The result of the first arm that fits. A template such as `f\"add {n:int}\"` takes a \
              text apart; its holes may be `int`, `ints`, `word`, `words`, `char` or `point`.",
        example: "match \"add 5\" { \"noop\" => 0, f\"add {n:int}\" => n }",
        result: "5",
    },
    Entry {
        name: "solve",
        form: "solve a, b: nat { constraints; minimize … }",
        doc: "The one solution of linear constraints, a best one with `minimize` or `maximize`, or \
              `none`. `solve any` gives some solution and `solve all` lists them. A domain is \
              `nat`, `int`, `rat` or a range.",
        example: "solve a, b: nat { 3 * a + 5 * b == 22; minimize a + b }",
        result: "(a: 4, b: 2, value: 6)",
    },
];
