//! Names and calls from other languages, and what puz has in their place.

use super::names::Lookup;

const MD5: &str = "`md5(text)` takes a text and gives its hash in hex";

/// Each row: the foreign names, and the puz form.
static NAMES: &[(&[&str], &str)] = &[
    (&["True", "TRUE"], "write `true`"),
    (&["False", "FALSE"], "write `false`"),
    (&["None", "null", "nil", "undefined", "NULL"], "write `none`"),
    (&["pass"], "an empty block is written `{}`"),
    (
        &["inf", "Infinity", "INF"],
        "there is no infinity: start from `none`, or take the `min` of the candidates",
    ),
    (&["_"], "`_` only stands in patterns; a function of one argument is `x => …`"),
    (&["self", "this"], "a function takes what it works on as its first parameter"),
    (
        &["math", "Math", "itertools", "re", "sys", "collections", "functools", "heapq"],
        "the library has no modules: `puz doc` lists its functions",
    ),
    (&["hashlib"], MD5),
];

static FUNCTIONS: &[(&[&str], &str)] = &[
    (
        &["range", "xrange"],
        "a range is written `0..n`, `a..b` or `a..=b`, and `(a..b).step(2)` skips",
    ),
    (&["items", "entries"], "a dict gives its pairs by itself: `for (key, value) in d`"),
    (
        &["iter", "into_iter"],
        "anything with items is gone over directly: `xs.map(…)`, `for x in xs`",
    ),
    (
        &["collect", "to_list", "toList", "to_vec"],
        "`map` and `filter` already give lists; `list(…)` and `set(…)` convert",
    ),
    (&["append", "push_back", "heappush"], "write `xs.push(x)`"),
    (&["appendleft", "unshift"], "write `xs.push_front(x)`"),
    (&["popleft"], "write `xs.pop_front()`"),
    (&["heappop"], "`var h = heap()` makes a heap, and `h.pop()` takes its least item"),
    (&["extend", "concat"], "write `xs += ys`"),
    (&["update", "union"], "sets and dicts are joined with `a | b` or `a |= b`"),
    (&["intersection"], "write `a & b`"),
    (&["difference"], "write `a - b`"),
    (&["issubset", "is_subset"], "`(a - b).is_empty()` says whether all of the set `a` is in `b`"),
    (
        &["issuperset", "is_superset"],
        "`(b - a).is_empty()` says whether the set `a` holds all of `b`",
    ),
    (&["isdisjoint", "is_disjoint"], "write `(a & b).is_empty()`"),
    (&["discard", "delete"], "write `s.remove(x)`, which gives none if it was not there"),
    (
        &["sort", "sort_by", "sort_by_key"],
        "`xs.sorted()` gives a sorted copy: write `xs = xs.sorted()`, or `xs.sorted(key: f)`",
    ),
    (&["reverse", "rev"], "`xs.reversed()` gives a reversed copy"),
    (&["contains", "includes", "has", "contains_key", "has_key"], "write `x in xs`"),
    (&["index", "indexOf", "position", "findIndex"], "write `xs.index_of(x)`"),
    (&["length"], "write `xs.len()`"),
    (&["strip", "rstrip", "lstrip"], "write `text.trim()`"),
    (&["splitlines", "readlines"], "write `text.lines()`"),
    (&["split_whitespace"], "write `text.words()`"),
    (&["startswith", "startsWith"], "write `text.starts_with(prefix)`"),
    (&["endswith", "endsWith"], "write `text.ends_with(suffix)`"),
    (&["isdigit", "isnumeric"], "write `text.is_digit()`"),
    (&["isalpha"], "write `text.is_letter()`"),
    (&["isupper", "is_upper"], "write `text == text.upper() and text != text.lower()`"),
    (&["islower", "is_lower"], "write `text == text.lower() and text != text.upper()`"),
    (
        &["swapcase", "swap_case"],
        "write `text.map(c => if c == c.upper() { c.lower() } else { c.upper() }).join()`",
    ),
    (&["bin"], "write `n.digits(2).join()`, and `.pad_left(8, \"0\")` after it for a fixed width"),
    (&["oct"], "write `n.digits(8).join()`"),
    (&["hex"], "write `n.digits(16).map(d => \"0123456789abcdef\"[d]).join()`"),
    (&["hexdigest"], MD5),
    (&["encode"], "a text needs no encoding for `md5(text)`; `text.map(ord)` gives its numbers"),
    (&["findall"], "write `text.matches(r\"…\")`"),
    (&["format"], "a template builds a text: f\"{a} and {b}\""),
    (&["to_string", "toString", "String", "repr"], "write `str(x)`"),
    (&["parseInt", "to_i", "Number"], "write `int(text)`"),
    (
        &["float"],
        "there are no floats: `7 / 2` is the exact fraction 7/2, and `text.parse()` reads \"1.5\"",
    ),
    (&["pow"], "write `a ** b`, or `pow_mod(a, b, m)`"),
    (&["divmod"], "write `(a // b, a % b)`"),
    (&["prod"], "write `xs.product()`"),
    (&["copy", "deepcopy", "clone"], "assigning already copies: `var b = a`"),
    (&["Counter"], "write `xs.tally()`"),
    (
        &["defaultdict", "setdefault"],
        "`dict(default: 0)` makes a dict whose missing keys read as 0",
    ),
    (&["deque"], "a list is cheap at both ends: `push`, `pop`, `push_front`, `pop_front`"),
    (&["frozenset"], "any set can be a key: write `set(…)`"),
    (
        &["groupby"],
        "`xs.runs()` gives the lists of equal neighbours, and `xs.group_by(f)` a dict of all the \
         items by key",
    ),
    (&["pairwise"], "write `xs.windows(2)`"),
    (&["next"], "`first(…)` gives the first item"),
    (&["skip"], "write `xs.drop(n)`"),
    (&["slice", "substring", "substr"], "write `xs[a..b]`"),
    (&["some"], "write `xs.any(f)`"),
    (&["every"], "write `xs.all(f)`"),
    (&["forEach", "for_each", "each"], "write `for x in xs { … }`"),
    (&["unwrap", "unwrap_or"], "a value needs no unwrapping; `x ?? other` replaces none"),
    (&["type", "isinstance", "typeof"], "`kind(x)` gives \"int\", \"text\", \"list\" and so on"),
    (&["println", "puts", "log"], "write `print(x)`"),
    (&["open"], "the puzzle's text is `input`, and `read(path)` gives another file's"),
    (&["neighbours"], "it is spelt `neighbors`"),
];

pub fn for_name(name: &str, lookup: Lookup) -> Option<&'static str> {
    // A test is often passed by name, as in `filter(isupper)`; a bare `index` is likelier a variable.
    let table = if lookup == Lookup::Value && !name.starts_with("is") { NAMES } else { FUNCTIONS };
    table.iter().find(|(names, _)| names.contains(&name)).map(|(_, form)| *form)
}

/// For a call of a library function that fits none of its forms.
pub fn for_call(function: &str, positional: usize, names: &[&str]) -> Option<&'static str> {
    Some(match (function, positional) {
        ("sorted", _) if names.contains(&"reverse") => {
            "write `xs.sorted().reversed()`, or `xs.sorted(key: x => -x)`"
        }
        ("min" | "max", _) if names.contains(&"default") => {
            "put the default among the items: `(xs + [0]).max()`"
        }
        ("cartesian" | "product", _) if names.contains(&"repeat") => {
            "write `cartesian(xs, xs, xs)`, or for any `n`, \
             `(0..n).reduce([[]], (ways, _) => [way + [x] for way in ways for x in xs])`"
        }
        ("md5", 2) => MD5,
        ("print", _) => "build the line first, with `join` or a template: `print(xs.join(\",\"))`",
        ("split", 1) => "`text.words()` splits at white space, and `text.chars()` into characters",
        ("reduce" | "scan", 2) => {
            "give the value to start from: `xs.reduce(0, (so_far, x) => so_far + x)`"
        }
        ("enumerate", 2) => "to count from 1, write `zip(1.., xs)`",
        ("pop", 2) => "`xs.pop_front()` takes the first item, and `remove` takes any index or key",
        ("insert", 2) => "a set grows with `s.add(x)`, and a dict with `d[key] = value`",
        ("trim", 2) => "`trim` removes white space; `replace` or a slice removes other characters",
        ("round", 2) => "to keep two decimals, write `round(x * 100) / 100`",
        ("sqrt", 1) => "`sqrt(x, 3)` rounds to three decimals, and `isqrt(n)` down to an int",
        ("list", 0) => "an empty list is `[]`",
        _ => return None,
    })
}
