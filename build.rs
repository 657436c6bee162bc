//! Link settings that shorten the start of the binary, which is most of a small run.

use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name| std::env::var(name).unwrap_or_default();
    let is_static = setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if setting("TARGET") != setting("HOST")
        || !setting("TARGET").ends_with("linux-gnu")
        || is_static
    {
        return;
    }
    // At a fixed address, the loader need not rewrite sixty pages of pointers.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // With the unwinder inside, there is one shared library fewer to load.
    if let Ok(found) = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output()
        && let archive = String::from_utf8_lossy(&found.stdout).trim()
        && Path::new(archive).is_absolute()
    {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,{archive},--no-whole-archive");
    }
}
