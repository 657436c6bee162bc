//! A reminder of each form that the language has beyond the usual ones.

use super::entry::Entry;

pub static KEYWORDS: &[Entry] = &[
    Entry {
        name: "input",
        form: "input",
        doc: if cfg!(target_family = "wasm") {
            "The puzzle's input, as a text: what is in the Input pane, or in the part's own tab \
             there. If that is empty, it is the first example's input."
        } else {
            "The puzzle's input, as a text. It is the file named after the script, or else what \
             is piped in, `NAME.PART.txt` or `NAME.txt` beside the script, or the first example's \
             input."
        },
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
              text apart; its holes may be `int`, `number`, `digit`, `hex`, `bin`, `ints`, `point`, \
              `char`, `word`, `words` or `text`.",
        example: "match \"add 5\" { \"noop\" => 0, f\"add {n:int}\" => n }",
        result: "5",
    },
    Entry {
        name: "is",
        form: "value is pattern",
        doc: "Whether the value fits, as in an arm of `match`. The pattern's names last through the \
              `and`s after it, and into the body of its `if` or `while` or the rest of its \
              comprehension.",
        example: "[n for line in [\"add 5\", \"noop\"] if line is f\"add {n:int}\"]",
        result: "[5]",
    },
    Entry {
        name: "inout",
        form: "fn name(inout x) { … }",
        doc: "A parameter that changes the caller's `var`, or a place inside one, as `push` does.",
        example: "fn double(inout n) { n *= 2 }\nvar xs = [1, 2]\nxs[1].double()\nxs",
        result: "[1, 4]",
    },
    Entry {
        name: "inout",
        form: "for inout x in xs { … }",
        doc: "A loop that changes each item of a list. For a dict or a grid, write \
              `for (key, inout value) in …`.",
        example: "var xs = [1, 2]\nfor inout x in xs { x += 10 }\nxs",
        result: "[11, 12]",
    },
    Entry {
        name: "for",
        form: "[item for x in xs if test let name = value]",
        doc: "A comprehension. Square brackets make a list, and braces a set or a dict. Round \
              brackets make a sequence, whose items are worked out as they are asked for, so it may \
              be endless.",
        example: "let squares = (n * n for n in 1..)\nsquares.take(4)",
        result: "[1, 4, 9, 16]",
    },
    Entry {
        name: "..",
        form: "[0, ..items]",
        doc: "Spreads items into a list, a tuple, a set, a dict or a call. Between two numbers, `..` \
              makes a range that leaves out its end, and `..=` one that holds it.",
        example: "let xs = [1, 2]\n[0, ..xs, ..3..=4]",
        result: "[0, 1, 2, 3, 4]",
    },
    Entry {
        name: "..",
        form: "(..record, field: value)",
        doc: "The record with those fields changed. Here and in any record, `hp:` alone is short \
              for `hp: hp`.",
        example: "let (unit, hp) = ((hp: 9, mana: 2), 3)\n(..unit, hp:)",
        result: "(hp: 3, mana: 2)",
    },
    Entry {
        name: "solve",
        form: "solve a, b: nat { constraints; minimize … }",
        doc: "The one choice of values that makes every statement true, a best one with `minimize` \
              or `maximize`, or `none`. `solve any` gives some solution, `solve all` lists them, \
              `solve count` counts them, `solve forced` gives what they all agree on, and \
              `solve steps` the deductions that find that. `any(seed: 7)` picks by a seed, and \
              `all(limit: 5)` and `count(limit: 2)` stop at so many. A domain \
              is `nat`, `int`, `rat`, `bool`, a range or any other items. `x[n]` declares a list of \
              unknowns, `x[g]` a grid, and `x[keys]` a dict.",
        example: "solve a, b: nat { 3 * a + 5 * b == 22; minimize a + b }",
        result: "(a: 4, b: 2, value: 6)",
    },
];
