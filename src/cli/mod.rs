//! The `puz` command: the only place that touches files, the terminal or the clock.

mod alarms;
mod allocator;
mod arguments;
mod colors;
mod console;
mod failure;
mod files;
mod input;
mod job;
mod status;
mod system;
mod tokens;

mod check;
mod completions;
mod doc;
mod new;
mod player;
mod repl;
mod run;
mod show;
mod test;
mod watch;

use clap::ArgMatches;

pub use allocator::Allocator;
use failure::Outcome;

pub fn main() -> ! {
    system::stack_left().into_iter().for_each(crate::runtime::stack::assume_room);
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
        "completions" => completions::completions(args),
        "doc" => doc::doc(args),
        "new" => new::new(args),
        "repl" => repl::repl(args),
        "" if arguments::asks_for_repl(args) => repl::repl(args),
        "watch" => watch::watch(args),
        "test" => test::test(args),
        _ => run::run(args),
    }
}
