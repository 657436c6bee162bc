//! Names and calls from other languages, and what puz has in their place.

use super::names::Lookup;
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, Literal};

const MD5: &str = "`md5(text)` takes a text and gives its hash in hex";
const PI: &str = "`pi(6)` is π to six decimals";
const RANDOM: &str =
    "`random(1..=6, seed)` is an infinite sequence of throws, which an int decides";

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
        &["itertools", "re", "sys", "collections", "functools", "heapq"],
        "the library has no modules: `puz doc` lists its functions",
    ),
    (
        &["math", "Math"],
        "the library has no modules: write `pi(6)`, `log(x, 6)` or `sqrt(x, 6)` for six decimals; \
         `puz doc` lists the rest",
    ),
    (&["PI"], PI),
    (&["hashlib"], MD5),
    (&["ascii_lowercase"], "write `letters`"),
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
    (&["collect", "to_list", "toList", "to_vec"], "`list(…)` and `set(…)` collect items"),
    (&["append", "push_back"], "write `xs.push(x)`"),
    (&["appendleft", "unshift"], "write `xs.push_front(x)`"),
    (&["popleft"], "write `xs.pop_front()`"),
    (
        &["heappush", "heappop", "heapify"],
        "`var h = heap()` makes a heap; `h.push(x)` adds to it, and `h.pop()` takes its least item",
    ),
    (&["extend", "concat"], "write `xs += ys`"),
    (&["update"], "sets and dicts are joined with `a | b` or `a |= b`"),
    (&["difference"], "write `a - b`"),
    (&["issubset", "is_subset"], "for two sets, write `a <= b`"),
    (&["issuperset", "is_superset"], "for two sets, write `a >= b`"),
    (&["isdisjoint", "is_disjoint"], "write `(a & b).is_empty()`"),
    (&["discard", "delete"], "write `s.remove(x)`, which gives none if it was not there"),
    (
        &["sort", "sort_by", "sort_by_key"],
        "`xs.sorted()` gives a sorted copy: write `xs = xs.sorted()`, or `xs.sorted(key: f)`",
    ),
    (&["reverse", "rev"], "`xs.reversed()` gives a reversed copy"),
    (&["contains", "includes", "has", "contains_key", "has_key"], "write `x in xs`"),
    (&["index", "indexOf"], "write `xs.index_of(x)`"),
    (&["position", "findIndex"], "write `xs.map(f).index_of(true)`"),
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
    (&["bin"], "write `f\"{n:b}\"`, or `f\"{n:08b}\"` for a fixed width"),
    (&["oct"], "write `f\"{n:o}\"`"),
    (&["hex"], "write `f\"{n:x}\"`"),
    (&["hexdigest"], MD5),
    (&["encode"], "a text needs no encoding for `md5(text)`; `text.bytes()` gives its UTF-8"),
    (&["decode"], "write `from_bytes(ints)`"),
    (&["findall"], "write `text.matches(r\"…\")`"),
    (&["sub", "gsub"], "write `text.replace_matches(r\"…\", \"…\")`"),
    (&["format"], "a template builds a text: f\"{a} and {b}\""),
    (&["to_string", "toString", "String", "repr"], "write `str(x)`"),
    (&["parseInt", "to_i", "Number"], "write `int(text)`"),
    (
        &["float"],
        "there are no floats: `7 / 2` is the exact fraction 7/2, and `text.parse()` reads \"1.5\"",
    ),
    (&["divmod"], "write `(a // b, a % b)`"),
    (&["prod"], "write `xs.product()`"),
    (&["comb"], "write `choose(n, k)`"),
    (&["accumulate", "cumsum"], "write `xs.running_sums()`, or `xs.scan(f)`"),
    (&["ln"], "`log(x, 6)` rounds to six decimals"),
    (&["log2"], "`log(x, 6, base: 2)` rounds to six decimals, and `ilog(x, 2)` down to an int"),
    (&["log10"], "`log(x, 6, base: 10)` rounds to six decimals, and `ilog(x, 10)` down to an int"),
    (&["tan"], "for six decimals, write `round(sin(x, 20) / cos(x, 20), 6)`"),
    (&["asin"], "for six decimals, write `round(2 * atan(x / (1 + sqrt(1 - x * x, 20)), 20), 6)`"),
    (
        &["acos"],
        "for six decimals, write `round(pi(20) / 2 - 2 * atan(x / (1 + sqrt(1 - x * x, 20)), 20), 6)`",
    ),
    (
        &["atan2"],
        "for six decimals, write `round(if x > 0 { atan(y / x, 20) } else if y != 0 \
         { sign(y) * pi(20) / 2 - atan(x / y, 20) } else { -sign(x) * pi(20) }, 6)`",
    ),
    (&["radians"], "write `x * pi(20) / 180`"),
    (&["degrees"], "write `x * 180 / pi(20)`"),
    (&["Fraction"], "`a / b` is already an exact fraction"),
    (&["weekday"], "`(day_number((year, month, day)) + 3) % 7` is 0 for a Monday"),
    (&["number"], "write `text.parse()`"),
    (&["numbers", "floats"], "write `text.matches(r\"-?[\\d.]+\").map(parse)`"),
    (&["sample"], "write `xs.shuffled(seed).take(k)`"),
    (&["hypot"], "for six decimals, write `sqrt(x * x + y * y, 6)`"),
    (&["shuffle"], "`xs.shuffled(seed)` gives a copy in the order that an int decides"),
    (&["rand", "randint", "randrange", "choice", "choices"], RANDOM),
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
    (&["println", "puts"], "write `print(x)`"),
    (&["open"], "the puzzle's text is `input`, and `read(path)` gives another file's"),
    (&["neighbours"], "it is spelt `neighbors`"),
];

pub fn for_name(name: &str, lookup: Lookup) -> Option<&'static str> {
    // A test is often passed by name, as in `filter(isupper)`; a bare `index` is likelier a variable.
    let table = if lookup == Lookup::Value && !name.starts_with("is") { NAMES } else { FUNCTIONS };
    table.iter().find(|(names, _)| names.contains(&name)).map(|(_, form)| *form)
}

/// What puz has in place of another language's function or constant.
pub fn habit_for(name: &str) -> Option<&'static str> {
    for_name(name, Lookup::Call).or_else(|| for_name(name, Lookup::Value))
}

/// For a call of a library function that fits none of its overloads.
pub fn for_call(function: &str, positional: usize, names: &[&str]) -> Option<&'static str> {
    Some(match (function, positional) {
        ("cartesian" | "product", _) if names.contains(&"repeat") => {
            "write `cartesian(xs, xs, xs)`, or for any `n`, \
             `(0..n).reduce([[]], (ways, _) => [way + [x] for way in ways for x in xs])`"
        }
        ("union", 2) => "write `a | b`, or `union([a, b])` for any number of groups",
        ("intersection", 2) => "write `a & b`, or `intersection([a, b])` for any number of groups",
        ("md5", 2) => MD5,
        ("print", _) => "build the line first, with `join` or a template: `print(xs.join(\",\"))`",
        ("split", 1) => "`text.words()` splits at white space, and `text.chars()` into characters",
        ("enumerate", 2) => "to count from 1, write `zip(1.., xs)`",
        ("pop", 2) => "`xs.pop_front()` takes the first item, and `remove` takes any index or key",
        ("insert", 2) => "a set grows with `s.add(x)`, and a dict with `d[key] = value`",
        ("trim", 2) => "`trim` removes white space; `replace` or a slice removes other characters",
        ("pow", 2) => "write `a ** b`, or `pow(a, b, 6)` for any exponent and six decimals",
        ("log", 1) => "`log(x, 6)` rounds to six decimals; `print(x)` shows a value",
        ("pi", 0) => PI,
        ("random", 0 | 1) => RANDOM,
        ("sqrt", 1) => "`sqrt(x, 3)` rounds to three decimals, and `isqrt(n)` down to an int",
        ("list", 0) => "an empty list is `[]`",
        _ => return None,
    })
}

/// For a call that fits, but means something else in other languages: the argument and a cure.
pub fn for_look_alike<'a>(function: &str, args: &[&'a Expr]) -> Option<(&'a Expr, &'static str)> {
    let is_named = |arg: &Expr, names: &[&str]| matches!(&arg.kind, ExprKind::Name(name) if names.contains(&&*name.0.text().to_lowercase()));
    let is_fraction = |arg: &Expr| match &arg.kind {
        ExprKind::Literal(Literal::Number(n)) => !n.is_whole(),
        kind => matches!(kind, ExprKind::Binary { op: BinaryOp::Divide, .. }),
    };
    let is_large = |arg: &Expr| matches!(&arg.kind, ExprKind::Literal(Literal::Number(n)) if n.saturated() > 50);
    match (function, args) {
        ("pow", &[x, y, last])
            if is_named(last, &["m", "mod", "modulus"])
                || is_large(last) && !is_fraction(x) && !is_fraction(y) =>
        {
            Some((last, "for a remainder, write `pow_mod(a, b, m)`"))
        }
        ("log", &[_, last]) if is_named(last, &["b", "base"]) => {
            Some((last, "write `log(x, 6, base: base)`, or `ilog(x, base)` for an int"))
        }
        _ => None,
    }
}
