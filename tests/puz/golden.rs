//! Every script in `examples` prints its `.out` file. `PUZ_REFRESH=1 cargo test` rewrites those.

use std::fs;

use crate::program::{check_all, files, is_refreshing, project, puz, run_in_both_modes};

#[test]
fn every_example_prints_its_golden_output() {
    check_all(&files("examples", "puz"), |script| {
        let ran = run_in_both_modes(puz(project()).arg(script))?;
        let golden = script.with_extension("out");
        if ran.status != Some(0) || !ran.err.is_empty() {
            return Err(format!("{} failed:\n{}", script.display(), ran.err));
        }
        if is_refreshing() {
            fs::write(&golden, &ran.out).unwrap();
        }
        match fs::read_to_string(&golden) {
            Ok(expected) if expected == ran.out => Ok(()),
            expected => Err(format!(
                "{} printed\n{}instead of\n{}",
                script.display(),
                ran.out,
                expected.unwrap_or_default()
            )),
        }
    });
}
