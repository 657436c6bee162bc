//! What each mistake in `mistakes/*.txt` is told. Scripts there are parted by `---` lines.

use super::parse_text;

pub const FAMILIES: [(&str, &str); 5] = [
    ("python", include_str!("mistakes/python.txt")),
    ("rust_and_javascript", include_str!("mistakes/rust_and_javascript.txt")),
    ("unclosed", include_str!("mistakes/unclosed.txt")),
    ("puz", include_str!("mistakes/puz.txt")),
    ("warnings", include_str!("mistakes/warnings.txt")),
];

pub fn scripts(family: &str) -> impl Iterator<Item = &str> {
    family.trim_end().split("\n---\n")
}

#[test]
fn each_mistake_is_explained() {
    for (name, family) in FAMILIES {
        let told: Vec<String> = scripts(family)
            .map(|script| {
                let found = parse_text(script).map_or_else(|error| vec![error], |ok| ok.warnings);
                let [diagnostic] = &found[..] else {
                    panic!("{} remarks on {script}", found.len())
                };
                assert_eq!(diagnostic.is_error(), name != "warnings", "for {script}");
                format!("{script}\n\n{}", diagnostic.render(false, 100))
            })
            .collect();
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, told.join("\n────────\n"));
        });
    }
}
