//! Running `puz` and reading what it did.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

/// Keeps a test from the user's own files and login. An empty address is an error, so that only a
/// test which sets its own reaches any server. So is a move that fails the verifier.
pub const APART: [(&str, &str); 4] =
    [("PUZ_HOME", ".puz"), ("PUZ_AOC_URL", ""), ("AOC_SESSION", ""), ("PUZ_VERIFY", "1")];

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The program that Cargo has built, unless `PUZ_PROGRAM` names another, such as a release's.
pub fn program() -> &'static str {
    static NAMED: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("PUZ_PROGRAM").ok());
    NAMED.as_deref().unwrap_or(env!("CARGO_BIN_EXE_puz"))
}

/// The program, to be run in `folder` with an empty standard input.
pub fn puz(folder: &Path) -> Command {
    let mut command = Command::new(program());
    command.current_dir(folder).stdin(Stdio::null()).env_remove("NO_COLOR");
    command.envs(APART);
    for name in ["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY", "NO_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command
}

pub fn run(command: &mut Command) -> Run {
    let output = command.output().expect("puz starts");
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
}

/// Runs it, and again in the plain mode, which must show just the same. It moves no value,
/// so its trace may show more of them.
pub fn run_in_both_modes(command: &mut Command) -> Result<Run, String> {
    let (optimised, plain) = (run(command), run(command.env("PUZ_PLAIN", "1")));
    let lists_values = |line: &&str| line.starts_with("  where ") || line.starts_with("    with ");
    let shown = |ran: &Run| {
        let err: Vec<&str> = ran.err.lines().filter(|line| !lists_values(line)).collect();
        format!("{:?}\n{}{}", ran.status, ran.out, err.join("\n"))
    };
    let lists =
        optimised.err.lines().filter(lists_values).filter_map(|it| it.trim().split_once(' '));
    let mut values = lists.flat_map(|(_, values)| values.split(", "));
    let both_say = |words| optimised.err.contains(words) && plain.err.contains(words);
    let are_alike = shown(&optimised) == shown(&plain)
        && (both_say("memory") || values.all(|it| plain.err.contains(it)));
    // The time runs out at a different place in each run.
    if are_alike || both_say("time limit") && optimised.status == plain.status {
        return Ok(optimised);
    }
    Err(format!(
        "{command:?} gave\n{:.1500}\nbut in the plain mode\n{:.1500}",
        optimised.out + &optimised.err,
        plain.out + &plain.err
    ))
}

/// The files of a project folder that have this extension, by name.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = project().join(folder).read_dir().expect("the folder exists");
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| entry.expect("it can be listed").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    assert!(!paths.is_empty(), "there are no .{extension} files in {folder}");
    paths
}

/// Whether the expected files are to be written afresh rather than compared.
pub fn is_refreshing() -> bool {
    std::env::var_os("PUZ_REFRESH").is_some()
}

/// Checks every item, on a few threads, and fails with all that is wrong.
pub fn check_all<T: Sync>(items: &[T], check: impl Fn(&T) -> Result<(), String> + Sync) {
    const THREADS: usize = 3;
    let faults: Vec<String> = std::thread::scope(|scope| {
        let check = &check;
        let share = |first| {
            move || {
                items
                    .iter()
                    .skip(first)
                    .step_by(THREADS)
                    .filter_map(|item| check(item).err())
                    .collect::<Vec<_>>()
            }
        };
        let threads: Vec<_> = (0..THREADS).map(|first| scope.spawn(share(first))).collect();
        threads.into_iter().flat_map(|thread| thread.join().expect("no check panics")).collect()
    });
    assert!(
        faults.is_empty(),
        "{} of {} failed:\n\n{}",
        faults.len(),
        items.len(),
        faults.join("\n\n")
    );
}
