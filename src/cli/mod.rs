//! The `puz` command: the only place that touches files, the terminal or the clock.

mod alarms;
mod allocator;
mod arguments;
mod console;
mod failure;
mod files;
mod input;
mod job;
mod status;
mod system;

mod check;
mod player;
mod run;
mod show;
mod test;

use clap::ArgMatches;

pub use allocator::Allocator;
use failure::Outcome;

pub fn main() -> ! {
    alarms::install();
    let matches = arguments::command().get_matches();
    let (command, args) = matches.subcommand().unwrap_or(("", &matches));
    console::set_up(arguments::color(args));
    alarms::limit_memory(arguments::max_memory(args));
    let status = dispatch(command, args).map_or_else(|failure| failure.report(), |()| 0);
    console::exit(status)
}

fn dispatch(command: &str, args: &ArgMatches) -> Outcome {
    match command {
        "check" => check::check(args),
        "show" => show::show(args),
        "test" => test::test(args),
        _ => run::run(args),
    }
}
