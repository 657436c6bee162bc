//! Seeded random scripts, with comments and line breaks wherever the grammar allows them.

use super::formatted;

/// A capital letter is one of its forms, and `·` a gap. Each letter's first form ends the recursion.
#[rustfmt::skip]
const FORMS: [(char, &[&str]); 9] = [
    ('T', &[
        "S", "S", "S", "part 1 =·E", "part \"a\" B", "param n =·E", "show \"t\" =·E", "use \"a#\"",
        "example {·n =·E\n·part 1 =·E\n·}",
    ]),
    ('S', &[
        "f(·E·)", "let P =·E", "var P =·E", "a[·E·] +=·E", "for P·in·V B", "for inout u in V B",
        "while V B", "fn f(·P·,·var b =·E·) B", "memo fn f() =·E", "fn f(·inout m·,·) B",
    ]),
    ('B', &[
        "{·}", "{ S }", "{·S\n·}", "{·S;·S\n·S;·}",
    ]),
    ('E', &[
        "V", "V", "V", "V·+·V·*·V", "V·- V //·V", "V·and·not·V·or·V", "V·not in·V", "V·**·-·V",
        "V..(E)", "V·??·V", "V is·[·P·]·and V", "x =>·E", "(·a·,·var b·) =>·B", "(·a:·) =>·V",
        "(return E)",
    ]),
    ('V', &[
        "N", "N", "N", "V·.f(·E·)", "V·.a_long_method_name(·E·,·key:·E·,·)·?.b·.c()",
        "V[·E·,·..N·]", "f(·E·C·,·..E·)", "(·E·)", "(·E·,·)", "(·E·C·)", "(·..V·,·a:·,·b:·E·)",
        "[·]", "[·E·,·E·,·E·]", "[·E·,·..E·,·]", "[·E·C·]", "({·V:·E·,·..E·})", "({·V:·E·C·})",
        "if V B", "if V B·else if V B·else B", "match V {·P =>·S,·P if V =>·B\n·}",
        "solve all a·,·b[·E·]:·N·,·c:·0..9 {·minimize V\n}",
        "solve count(·limit:·E·) a:·0..9 {·V\n}", "solve steps a:·0..9 {}",
    ]),
    ('C', &[
        " for P·in·V", " for P in V·if V·let P =·V",
    ]),
    ('P', &[
        "_", "(·P·,·P·)", "(·P·,·)", "(·P·)", "[·P·,·..·]", "(·k:·P·,·v:·)", "1·|·-2·|·\"#\"",
        "f\"{_:int}\"", "a_name",
    ]),
    ('N', &[
        "a", "a_name_that_takes_some_room", "größe", "1.5", "none", "\"# no comment\"", "r\"\\\"",
        "f\"{ a[\"#\"] }\"", "L",
    ]),
    ('L', &[
        "\"\"\"a\"\"\"", "\"\"\"\n\t# a \n\n\t   \n\t b\n\"\"\"", "\"\"\"a\n     b\"\"\"",
        "f\"\"\" \n {a}\n  b\"\"\"", "f\"\"\"\n   {f(\na)}\n\"\"\"",
    ]),
];

struct Writer {
    seed: u64,
    /// One gap in this many is more than a space.
    rarity: usize,
    text: String,
    comments: Vec<String>,
}

impl Writer {
    fn choose(&mut self, count: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) as usize % count
    }

    fn write(&mut self, form: &str, depth: usize) {
        for character in form.chars() {
            match FORMS.iter().find(|(letter, _)| *letter == character) {
                Some((_, forms)) => {
                    let choice = if depth > 5 { 0 } else { self.choose(forms.len()) };
                    self.write(forms[choice], depth + 1);
                }
                None if character == '·' => self.gap(),
                None => self.text.push(character),
            }
        }
    }

    fn gap(&mut self) {
        const GAPS: [&str; 6] = ["\n  ", "\n\n\n  ", " @\n  ", "\n@\n  ", "@\n\n@\n\n  ", "@\n  "];
        let gap = if self.choose(self.rarity) == 0 { GAPS[self.choose(GAPS.len())] } else { " " };
        for character in gap.chars() {
            if character == '@' {
                self.comments.push(format!("# note {};", self.comments.len()));
                self.text += self.comments.last().unwrap();
            } else {
                self.text.push(character);
            }
        }
    }
}

#[test]
fn a_random_script_keeps_its_tree_and_its_comments() {
    for seed in crate::engine::seeds(300) {
        let rarity = [1, 4, 30, 1000][seed as usize % 4];
        let mut writer = Writer { seed, rarity, text: String::new(), comments: Vec::new() };
        writer.write("·T\n·T;·", 0);
        let result = formatted(&writer.text);
        let kept = result.lines().filter_map(|line| Some(&line[line.find("# note")?..]));
        assert_eq!(kept.collect::<Vec<_>>(), writer.comments);
    }
}
