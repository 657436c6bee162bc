//! Links the binary at a fixed address on Linux. Otherwise the loader rewrites over a hundred pages
//! of pointers at each start, which is a large share of a small run.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
