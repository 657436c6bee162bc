//! `puz completions`.

use clap::ArgMatches;
use clap_complete::Shell;

use crate::cli::arguments;
use crate::cli::failure::Outcome;
use crate::cli::terminal::console;

pub fn completions(args: &ArgMatches) -> Outcome {
    let mut script = Vec::new();
    if let Some(shell) = arguments::one::<Shell>(args, "SHELL") {
        clap_complete::generate(shell, &mut arguments::command(), "puz", &mut script);
    }
    console::print(String::from_utf8_lossy(&script).trim_end());
    Ok(())
}
