//! Links the binary statically where that works, as loading libraries is a sixth of a small run.
//!
//! Rust's own switch, `crt-static`, cannot be set by a package, so this asks the linker directly.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Each library that rustc asks for, and the archive that stands in for it.
const ARCHIVES: [(&str, &str); 3] =
    [("libc.a", "libc.a"), ("libm.a", "libm.a"), ("libgcc_s.a", "libgcc_eh.a")];

const TRIAL: &str = "fn main() { std::thread::spawn(|| {}).join().unwrap() }";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_static = setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if setting("TARGET") != setting("HOST")
        || !setting("TARGET").ends_with("linux-gnu")
        || is_static
    {
        return;
    }
    // At a fixed address, the loader need not rewrite sixty pages of pointers.
    let fixed = || vec!["-no-pie".to_owned()];
    for argument in static_arguments(Path::new(&setting("OUT_DIR"))).unwrap_or_else(fixed) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// The linker looks in `folder` first, and so finds the archives before the shared libraries.
fn static_arguments(folder: &Path) -> Option<Vec<String>> {
    for (name, archive) in ARCHIVES {
        let stand_in = format!("INPUT(\"{}\")", installed(archive)?.display());
        std::fs::write(folder.join(name), stand_in).ok()?;
    }
    let search = format!("-L{}", folder.display());
    let arguments =
        ["-no-pie", "-static", &search, "-Wl,--start-group,-lc,-lgcc_s,-lgcc,--end-group"];
    let arguments = arguments.map(String::from).to_vec();
    trial_runs(folder, &arguments)?.then_some(arguments)
}

fn installed(archive: &str) -> Option<PathBuf> {
    let found = Command::new("cc").arg(format!("-print-file-name={archive}")).output().ok()?;
    let path = PathBuf::from(String::from_utf8(found.stdout).ok()?.trim());
    path.is_absolute().then_some(path)
}

/// Whether a small program, built with the user's own linker and flags, links so and runs.
fn trial_runs(folder: &Path, arguments: &[String]) -> Option<bool> {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    std::fs::write(&source, TRIAL).ok()?;
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program);
    rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(std::env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|run| run.status.success());
    Some(succeeds(&mut rustc) && succeeds(&mut Command::new(program)))
}
