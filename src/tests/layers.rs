//! Imports run down the layers of docs/architecture.md, never up.

use std::path::{Path, PathBuf};

use regex::Regex;

/// From the top down.
const LAYERS: &str = "lib main cli web fuzzing api tooling session eval solve optimise lower lint \
                      analyse resolve ir syntax library value picture engine runtime diagnostic";

/// Tests may use any layer, and are left out.
fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        _ if path.file_stem().is_some_and(|name| name == "tests") => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|&it| it == "rs").map(|_| path.into())),
    }
}

#[test]
fn no_import_runs_upwards() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let depth = |name: &str| LAYERS.split(' ').position(|layer| layer == name);
    let (paths, heads) = (r"\bcrate::(\w+|\{[^;]*)", r"(?:^|[{,]\s*)(\w+)");
    let [paths, heads] = [paths, heads].map(|regex| Regex::new(regex).unwrap());
    let (mut imports, mut upwards) = (0, Vec::new());
    for file in sources(&src) {
        let name = file.strip_prefix(&src).unwrap();
        let layer = Path::new(name.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        let own = depth(layer).unwrap_or_else(|| panic!("`{layer}` is in no layer"));
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("mod tests {").next().unwrap();
        for path in paths.captures_iter(code) {
            for head in heads.captures_iter(&path[1]) {
                imports += 1;
                // What is no layer is exported at the root, by `api`.
                if depth(&head[1]).or(depth("api")) < Some(own) {
                    upwards.push(format!("{} uses {}", name.display(), &head[1]));
                }
            }
        }
    }
    assert!(imports > 0 && upwards.is_empty(), "{upwards:#?}");
}
