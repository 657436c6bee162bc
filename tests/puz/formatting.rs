//! `puz fmt`.

use std::fs;

use crate::folder::Folder;
use crate::program::{files, project, puz, run};

const UNTIDY: &str = "let  a=1 # é\npart 1=a\n";
const TIDY: &str = "let a = 1  # é\npart 1 = a\n";

#[test]
fn the_examples_are_formatted() {
    run(puz(project()).args(["fmt", "--check", "examples"])).prints("");
}

#[test]
fn every_script_of_the_project_can_be_formatted_once_and_for_all() {
    let read = |folder, extension| {
        files(folder, extension).into_iter().map(|path| fs::read_to_string(path).unwrap())
    };
    let mut scripts: Vec<String> = read("benches/workloads", "puz").collect();
    for page in read("docs", "md").chain(read("", "md")) {
        let blocks = page.split("```puz\n").skip(1);
        scripts.extend(blocks.map(|block| block.split("```").next().unwrap().to_owned()));
    }
    for cases in read("tests/cases", "cases") {
        let cases =
            cases.split("\n=== ").filter_map(|case| case.split("\n--- ").next()?.split_once('\n'));
        scripts.extend(cases.map(|(_, script)| script.to_owned()));
    }
    let folder = Folder::with(&[]);
    for (index, script) in scripts.iter().enumerate() {
        folder.write(&format!("{index}.puz"), script);
    }
    // Some cases are about syntax errors.
    let first = folder.run(&["fmt", "."]);
    assert!(!first.err.contains("cannot be formatted"), "{}", first.err);
    assert!(first.err.matches('×').count() < scripts.len() / 5);
    assert_eq!(folder.run(&["fmt", "--check", "."]).out, "");
}

#[test]
fn check_only_reports() {
    let folder = Folder::with(&[("a.puz", UNTIDY), ("b.puz", TIDY)]);
    folder.run(&["fmt", "--check", "."]).ends(1, "a.puz is not formatted\n", &[]);
    assert_eq!(folder.read("a.puz"), UNTIDY);
    folder.run(&["fmt", "--check", "b.puz"]).prints("");
}

#[test]
fn standard_input_is_filtered() {
    let folder = Folder::with(&[]);
    folder.pipe(&["fmt", "-"], UNTIDY).prints(TIDY);
    folder.pipe(&["fmt", "-"], TIDY).prints(TIDY);
    folder.pipe(&["fmt", "--check", "-"], TIDY).prints("");
    folder.pipe(&["fmt", "-"], "f(").ends(1, "", &["never closed"]);
}

#[test]
fn a_script_with_an_error_is_left_alone_and_the_rest_are_done() {
    let folder = Folder::with(&[("a.puz", "let  = 1"), ("b.puz", UNTIDY)]);
    folder.run(&["fmt", "a.puz", "b.puz"]).ends(1, "", &["a.puz:1"]);
    assert_eq!((folder.read("a.puz"), folder.read("b.puz")), ("let  = 1".into(), TIDY.into()));
    folder.run(&["fmt", "c.puz"]).ends(2, "", &["cannot open c.puz"]);
}

#[test]
fn a_file_keeps_its_line_ends_and_encoding() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = Folder::with(&[]);
    let path = folder.path().join("a.puz");
    for saved in ways {
        fs::write(&path, saved(UNTIDY)).unwrap();
        folder.run(&["fmt", "a.puz"]).prints("");
        assert_eq!(fs::read(&path).unwrap(), saved(TIDY));
        folder.run(&["fmt", "--check", "a.puz"]).prints("");
    }
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_and_keeps_its_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("a.puz", UNTIDY)]);
    let (script, link) = (folder.path().join("a.puz"), folder.path().join("link.puz"));
    fs::set_permissions(&script, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("a.puz", &link).unwrap();
    let reader = fs::File::open(&script).unwrap();
    folder.run(&["fmt", "link.puz"]).prints("");
    assert_eq!(std::io::read_to_string(reader).unwrap(), UNTIDY);
    assert_eq!(folder.read("a.puz"), TIDY);
    assert_eq!(fs::metadata(&script).unwrap().permissions().mode() & 0o777, 0o750);
    assert!(link.is_symlink());
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
