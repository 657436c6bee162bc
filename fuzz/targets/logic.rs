//! The bytes pick the constraints of a `solve` block. Both modes must find the solutions that
//! trying every value finds.

#![no_main]

/// In each form, `N` stands for a number and `B` for a bool. None can fail on known values.
const NUMBERS: &[&str] = &[
    "x",
    "y",
    "z",
    "2",
    "(-3)",
    "(N + N)",
    "(N - N)",
    "(N * N)",
    "(N // 2)",
    "(N % -3)",
    "abs(N)",
    "min(N, N)",
    "int(B)",
    "(if B { N } else { N })",
    "[N, 1, N][z]",
    "sum([N, ..[N, 1]])",
    "[N, N, N].filter(n => n > y).sum()",
    "[B, B, B].take_while(it => it).len()",
    "([N, N].index_of(N) ?? 5)",
    "[N, N, 1][x..y].max(default: 0)",
    "[N, 1].get(x, 3)",
    "[[B, B], [B, B]].grid().region_sizes()[0, 0]",
];
const BOOLS: &[&str] = &[
    "b",
    "(x < y)",
    "(N == N)",
    "(N != N)",
    "(N <= N)",
    "(N < N <= N)",
    "(not B)",
    "(B and B)",
    "(B or B)",
    "(B == B)",
    "(N in [N, 1, 4])",
    "distinct([N, N, N])",
    "((N, N) == (N, 1))",
    "any([B, B])",
    "(count([B, B, B], true) == N)",
    "has_runs([B, B, B], [2])",
    "no_loop({(1, 2): B, (2, 3): B, (1, 3): B})",
    "((N, N) in [(0, 1), (1, 1), (2, -1)])",
];
/// The first forms of each kind have no holes.
const LEAVES: usize = 2;
const DEEPEST: usize = 4;

fn pick(forms: &[&str], bytes: &mut impl Iterator<Item = u8>, depth: usize) -> String {
    let choices = if depth < DEEPEST { forms.len() } else { LEAVES };
    let form = forms[usize::from(bytes.next().unwrap_or(0)) % choices];
    let fill = |letter| match letter {
        'N' => pick(NUMBERS, bytes, depth + 1),
        'B' => pick(BOOLS, bytes, depth + 1),
        other => other.to_string(),
    };
    form.chars().map(fill).collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut bytes = data.iter().copied();
    let [first, second] = [(); 2].map(|()| pick(BOOLS, &mut bytes, 0));
    let block = format!("x, y: -2..=2, z: 0..3, b: bool {{\n{first}\n{second}\n}}");
    let script = format!(
        "let tried = [(x: x, y: y, z: z, b: b) for x in -2..=2 for y in -2..=2 for z in 0..3 \
         for b in [false, true] if {first} and {second}]\n\
         let found = solve all {block}\nlet counted = solve count {block}\n\
         found == tried and counted == tried.len()"
    );
    if let Some(shown) = puz::fuzzing::run_both_ways(&script) {
        assert!(shown.ends_with("Some(\"true\")"), "{script}\n{shown}");
    }
});
