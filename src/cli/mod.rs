//! The `puz` command: the only place that touches files, the terminal or the clock.

#![expect(clippy::disallowed_methods, clippy::disallowed_types)]

mod arguments;
mod commands;
mod failure;
mod files;
mod job;
mod process;
mod repl;
#[cfg(feature = "fetch")]
mod site;
mod terminal;

use clap::ArgMatches;

use commands::{check, completions, doc, fmt, new, run, show, test, watch};
use failure::Outcome;
pub use process::allocator::Allocator;
use process::interrupts;
use terminal::console;

pub fn main() -> ! {
    interrupts::install();
    let matches = arguments::command().get_matches();
    let (command, args) = matches.subcommand().unwrap_or(("", &matches));
    console::set_up(arguments::color(args));
    interrupts::limit_memory(arguments::max_memory(args));
    files::host::limit_threads(arguments::threads(args));
    files::host::set_explaining(arguments::flag(args, "explain"));
    let status = crate::runtime::stack::deeper(|| dispatch(command, args))
        .map_or_else(|failure| failure.report(), |()| 0);
    console::exit(status)
}

fn dispatch(command: &str, args: &ArgMatches) -> Outcome {
    match command {
        "all" => commands::all::all(args),
        #[cfg(feature = "fetch")]
        "fetch" => commands::fetch::fetch(args),
        #[cfg(feature = "fetch")]
        "submit" => commands::submit::submit(args),
        "check" => check::check(args),
        "show" => show::show(args),
        "completions" => completions::completions(args),
        "doc" => doc::doc(args),
        "fmt" => fmt::fmt(args),
        "lsp" => commands::lsp::lsp(args),
        "new" => new::new(args),
        "repl" => repl::repl(args),
        "" if arguments::asks_for_repl(args) => repl::repl(args),
        "watch" => watch::watch(args),
        "test" => test::test(args),
        _ if arguments::flag(args, "inspect") => repl::inspect(args),
        _ => run::run(args),
    }
}
