//! What the mistakes in `tests/mistakes` are told, beside their source. Scripts there are parted
//! by `---` lines. Mistakes of syntax have their snapshots in `src/syntax`.

use std::fs;

use crate::program::{files, puz, run};

#[test]
fn each_mistake_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    for family in files("tests/mistakes", "txt") {
        let tell = |script: &str| {
            fs::write(folder.path().join("script.puz"), script).unwrap();
            let ran = run(puz(folder.path()).arg("script.puz"));
            assert!(
                matches!(ran.status, Some(0 | 1)) && !ran.err.is_empty(),
                "nothing is said of {script}"
            );
            format!("{script}\n\n{}", ran.err)
        };
        let told: Vec<String> =
            fs::read_to_string(&family).unwrap().trim_end().split("\n---\n").map(tell).collect();
        insta::with_settings!({ snapshot_path => "../mistakes", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(family.file_stem().unwrap().to_str(), told.join("\n────────\n"));
        });
    }
}
