//! The commands and their options.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, ColorChoice, Command, ValueHint, value_parser};
use clap_complete::Shell;

const USAGE: &str = "\
puz [OPTIONS] SCRIPT [INPUT]
       puz [OPTIONS] -e CODE [INPUT]
       puz [COMMAND]";

const EXAMPLES: &str = "\
Examples:
  puz                                Try things out in the REPL
  puz new day1                       Start day1.puz
  puz day1.puz                       Run it on day1.txt
  puz day1.puz other.txt --part 2    Run one part on another input
  puz watch day1.puz                 Test and run it on each save
  puz all                            Run, time and check a whole folder
  puz -e 'input.ints().sum()' a.txt  Add up the numbers in a file
  puz doc sorted                     Read about a function";

const FMT_PATHS: &str = "Scripts, folders of them, or - for standard input";
const DOC_WORDS: &str = "A function, a topic such as grids, a keyword, or words to look for";
const LSP_LIMITS: &str =
    "The limits are for each example that is run, and are otherwise 10 s and 1G.";

pub fn command() -> Command {
    let sub = |name, about| Command::new(name).about(about);
    let file = |name, help| path(name, help).long(name).value_name("FILE");
    let puz = Command::new("puz")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A small language for programming puzzles, with exact answers")
        .override_usage(USAGE)
        .after_help(EXAMPLES)
        .args_conflicts_with_subcommands(true)
        .subcommands([
            run_options(sub("run", "Run a script and print its answers")),
            sub("repl", "Try things out, with a script's names and input loaded")
                .args(script_and_input(false))
                .arg(explain_option())
                .args(common_options()),
            sub("watch", "On each save, run the examples and then the input")
                .args(script_and_input(true))
                .args(answer_options())
                .args(common_options()),
            sub("test", "Run the examples in scripts or folders")
                .args([paths_argument().default_value("."), explain_option()])
                .args(common_options()),
            all_options(sub("all", "Run a folder of solutions, and check their answers")),
            sub("check", "Report errors and warnings without running anything")
                .args([paths_argument().required(true), color_option()]),
            sub("fmt", "Rewrite scripts in the one style").args([
                paths_argument().required(true).help(FMT_PATHS),
                switch("check", "Only name the scripts that would change"),
                color_option(),
            ]),
            sub("show", "Play a script's pictures in the terminal, or save them")
                .args(script_and_input(true))
                .arg(file("html", "Write them as one self-contained web page"))
                .arg(file("svg", "Write the last frame as an SVG image"))
                .args([set_option(), explain_option()])
                .args(common_options()),
            sub("new", "Write a starter script")
                .arg(path("NAME", "The script's name, with or without .puz").required(true)),
            sub("doc", "Read about the library, or search it").args([
                Arg::new("WORDS").help(DOC_WORDS).action(ArgAction::Append),
                color_option(),
            ]),
            // Many editors add `--stdio`. The server starts a `--trial` for each example.
            sub("lsp", "Serve an editor, as a language server on standard input and output")
                .args(["stdio", "trial"].map(|name| switch(name, "").hide(true)))
                .args(common_options())
                .after_help(LSP_LIMITS),
            sub("completions", "Print the completions for a shell")
                .arg(Arg::new("SHELL").required(true).value_parser(value_parser!(Shell))),
        ]);
    #[cfg(feature = "fetch")]
    let puz = puz.subcommands([
        fetch_options(sub("fetch", "Save a day's input from Advent of Code")),
        submit_options(sub("submit", "Send a part's answer to Advent of Code")),
    ]);
    run_options(puz)
}

fn all_options(command: Command) -> Command {
    let each = "Stop each script after this long";
    command
        .arg(paths_argument().default_value("."))
        .arg(switch("record", "Write the answers that are missing to .answers files"))
        .arg(switch("json", "Print the table as one JSON object"))
        .arg(switch("markdown", "Print the table as Markdown").conflicts_with("json"))
        .args(common_options())
        .mut_arg("timeout", |timeout| timeout.help(each).default_value("60"))
}

#[cfg(feature = "fetch")]
fn fetch_options(command: Command) -> Command {
    let number =
        |name, help| Arg::new(name).help(help).required(true).value_parser(value_parser!(u32));
    let patience = "Wait this long for the site's reply [default: 30]";
    command.args([
        number("YEAR", "The year, from 2015"),
        number("DAY", "The day of December"),
        path("SCRIPT", "The day's script [default: dayNN.puz]").value_hint(ValueHint::FilePath),
        switch("wait", "Wait until the puzzle opens"),
        option("timeout", "SECONDS", patience).value_parser(seconds),
        color_option(),
    ])
}

#[cfg(feature = "fetch")]
fn submit_options(command: Command) -> Command {
    let help = "The part, 1 or 2. YEAR and DAY go before it, unless puz fetched the input. SCRIPT \
                goes after it [default: dayNN.puz, or with no day, the one saved last]";
    let what = Arg::new("WHAT").value_name("PART").help(help).required(true).num_args(1..);
    command
        .override_usage("puz submit [OPTIONS] [YEAR DAY] PART [SCRIPT]")
        .arg(what.action(ArgAction::Append).value_parser(value_parser!(std::ffi::OsString)))
        .arg(switch("yes", "Send it without asking"))
        .arg(switch("wait", "Sleep through a wait that the site has asked for"))
        .arg(switch("force", "Send it even where puz holds that to be in vain"))
        .args(common_options())
}

fn run_options(command: Command) -> Command {
    let code = Arg::new("code").short('e').value_name("CODE").allow_hyphen_values(true);
    let json = switch("json", "Print the answers as one JSON object").conflicts_with("quiet");
    command
        .args(script_and_input(false))
        .arg(code.help("Run this code instead of a script"))
        .args(answer_options())
        .arg(json)
        .arg(switch("profile", "Say which lines took the most time"))
        .arg(
            switch("inspect", "At an error, open the REPL with the names there")
                .conflicts_with_all(["json", "profile"]),
        )
        // `puz all` starts each script so.
        .arg(switch("row", "").hide(true))
        .arg(path("EXTRA", "").action(ArgAction::Append).hide(true))
        .args(common_options())
}

fn path(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).help(help).value_parser(value_parser!(PathBuf))
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn script_and_input(is_required: bool) -> [Arg; 2] {
    let input = "Its input, or - for standard input [default: NAME.PART.txt or NAME.txt]";
    [path("SCRIPT", "A .puz script").required(is_required), path("INPUT", input)]
        .map(|arg| arg.value_hint(ValueHint::FilePath))
}

fn paths_argument() -> Arg {
    path("PATH", "Scripts, or folders of them").action(ArgAction::Append)
}

fn set_option() -> Arg {
    option("set", "NAME=EXPR", "Give a param another value")
        .action(ArgAction::Append)
        .value_parser(setting)
}

fn explain_option() -> Arg {
    switch("explain", "Say which constraints clash when a solve has no solution")
}

fn answer_options() -> [Arg; 5] {
    [
        option("part", "NAME", "Run only this part").action(ArgAction::Append),
        set_option(),
        switch("quiet", "Print bare answers"),
        switch("time", "Say how long each part took"),
        explain_option(),
    ]
}

fn color_option() -> Arg {
    option("color", "WHEN", "Use colour").value_parser(value_parser!(ColorChoice))
}

fn common_options() -> [Arg; 4] {
    let memory = "Use at most this much memory, such as 200M or 4G";
    [
        option("timeout", "SECONDS", "Stop after this long").value_parser(seconds),
        option("max-memory", "SIZE", memory).value_parser(size),
        option("threads", "N", "Use this many threads [default: one for each core]")
            .value_parser(value_parser!(u16).range(1..=1024)),
        color_option(),
    ]
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=EXPR, such as size=7")?;
    Ok((name.trim().into(), value.into()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|time| !time.is_zero())
        .ok_or("give a number of seconds above 0, such as 10 or 0.5")
}

fn size(text: &str) -> Result<u64, &'static str> {
    const FORM: &str = "give a size of at least 1M, such as 200M or 4G";
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit: u64 = match unit.to_ascii_uppercase().as_str() {
        "" | "B" => 1,
        "K" | "KB" | "KIB" => 1 << 10,
        "M" | "MB" | "MIB" => 1 << 20,
        "G" | "GB" | "GIB" => 1 << 30,
        "T" | "TB" | "TIB" => 1 << 40,
        _ => return Err(FORM),
    };
    let bytes = (amount.trim().parse::<f64>().map_err(|_| FORM)? * unit as f64) as u64;
    if bytes < 1 << 20 { Err(FORM) } else { Ok(bytes) }
}

/// `None` also where the command has no such option.
pub fn one<T: Clone + Send + Sync + 'static>(args: &ArgMatches, name: &str) -> Option<T> {
    args.try_get_one(name).ok().flatten().cloned()
}

pub fn many<T: Clone + Send + Sync + 'static>(args: &ArgMatches, name: &str) -> Vec<T> {
    args.try_get_many(name).ok().flatten().into_iter().flatten().cloned().collect()
}

pub fn flag(args: &ArgMatches, name: &str) -> bool {
    one(args, name).unwrap_or(false)
}

pub fn color(args: &ArgMatches) -> ColorChoice {
    one(args, "color").unwrap_or_default()
}

pub fn max_memory(args: &ArgMatches) -> Option<u64> {
    one(args, "max-memory")
}

pub fn threads(args: &ArgMatches) -> Option<u16> {
    one(args, "threads")
}

pub fn timeout(args: &ArgMatches) -> Option<Duration> {
    one(args, "timeout")
}

pub fn paths(args: &ArgMatches) -> Vec<PathBuf> {
    many(args, "PATH")
}

/// Whether there is neither a script nor any option that only makes sense with one.
pub fn asks_for_repl(args: &ArgMatches) -> bool {
    ["SCRIPT", "code", "part", "set"].iter().all(|name| !args.contains_id(name))
        && ["quiet", "time", "json", "profile", "inspect"].iter().all(|name| !flag(args, name))
}
