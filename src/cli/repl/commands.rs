//! The REPL's `:commands`.

use std::path::PathBuf;

use super::edit::edited;
use super::globals::globals;
use super::inputs::Origin;
use super::journal::Kind;
use super::save::{Script, keep_unsaved, save};
use super::state::Repl;
use super::workspace::{Output, Workspace};
use crate::cli::commands::doc;
use crate::cli::commands::test::Tally;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::set_explaining;
use crate::cli::files::paths::as_script;
use crate::cli::process::exit::FAILED;
use crate::cli::terminal::columns::fitted;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::cli::terminal::status::duration;
use crate::diagnostic::{Diagnostic, Source, decode_input, plural, printable};
use crate::resolve::nearest;
use crate::value::print::shortened;

pub struct Command {
    pub name: &'static str,
    /// In brackets if it may be left out.
    argument: &'static str,
    about: &'static str,
    run: fn(&mut Repl, &str) -> Outcome,
}

const fn command(
    name: &'static str,
    argument: &'static str,
    about: &'static str,
    run: fn(&mut Repl, &str) -> Outcome,
) -> Command {
    Command { name, argument, about, run }
}

pub static COMMANDS: &[Command] = &[
    command("help", "[WORDS]", "This list, or what the library has under those words", help),
    command("load", "SCRIPT", "Run a script's statements, but not its parts", load),
    command("reload", "", "Read the script and the input again", |repl, _| repl.workspace.reload()),
    command("input", "FILE", "Take the input from a file", input),
    command("paste", "", "Type or paste the input", paste),
    command("edit", "[NAME]", "Open the last entry, a declaration or a part in your editor", edit),
    command("parts", "", "Run the parts", |repl, _| repl.workspace.run_parts()),
    command("test", "", "Run the examples", test),
    command("show", "EXPR", "Play a value as a picture", |repl, code| {
        repl.enter(code, Output::Play(code)).map(drop)
    }),
    command("time", "EXPR", "Say how long it takes", time),
    command("explain", "[EXPR]", "Say why a solve has no solution, here or from now on", explain),
    command("names", "", "List the names and their values", names),
    command("history", "", "List what has been entered", history),
    command("save", "FILE", "Write what succeeded as a script", write),
    command("reset", "", "Forget all names, parts and the input", |repl, _| {
        if repl.is_on_terminal {
            keep_unsaved(&repl.workspace);
        }
        repl.workspace = Workspace::new();
        Ok(())
    }),
    command("quit", "", "Leave, as Ctrl-D does", |repl, _| {
        repl.has_quit = true;
        Ok(())
    }),
];

/// `line` is what follows the colon. Any start of a name will do, if only one command has it.
pub fn run(repl: &mut Repl, line: &str) -> Outcome {
    let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let name = match name {
        "exit" => "quit",
        "?" | "h" => "help",
        name => name,
    };
    let fitting: Vec<&Command> = COMMANDS.iter().filter(|it| it.name.starts_with(name)).collect();
    let [command] = fitting[..] else {
        let near = nearest(name, COMMANDS.iter().map(|it| it.name));
        let hint =
            near.map_or("`:help` lists the commands".into(), |it| format!("did you mean `:{it}`?"));
        return Err(Diagnostic::error(format!("there is no command `:{name}`")).hint(hint).into());
    };
    let (Command { name, argument: wanted, .. }, argument) = (command, argument.trim());
    match (wanted.chars().next(), argument) {
        (None, "") | (Some('['), _) => (command.run)(repl, argument),
        (None, _) => Err(Diagnostic::error(format!("`:{name}` takes nothing after it")).into()),
        (Some(_), "") => Err(Diagnostic::error(format!("write it as `:{name} {wanted}`")).into()),
        (Some(_), _) => (command.run)(repl, argument),
    }
}

/// A path as a shell would take it, which is also how Tab completes one.
fn path(argument: &str) -> PathBuf {
    let bare = argument.trim_matches(['"', '\'']);
    let bare = rustyline::completion::unescape(bare, cfg!(unix).then_some('\\'));
    match (bare.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(&*bare),
    }
}

fn help(repl: &mut Repl, subject: &str) -> Outcome {
    if !subject.is_empty() && !subject.starts_with(':') {
        let mut statements = repl.workspace.journal.statements.iter();
        let own = statements.rfind(|it| it.has_declared(subject));
        let Some(own) = own else { return doc::explain(subject) };
        console::print(&printable(&[own.comments_above(), own.span.text()].concat()));
        return Ok(());
    }
    for Command { name, argument, about, .. } in COMMANDS {
        let usage = format!("{:16}", format!(":{name} {argument}"));
        console::print(&format!("{}{about}", Stream::Out.styled(Style::Bold, &usage)));
    }
    let held = if cfg!(windows) { "Shift" } else { "Alt" };
    console::print(&format!(
        "\n`_` is the last value, and `__` the one before. `name?` explains a name.\n\
         Tab completes, Up finds entries that start with what is typed, and {held}-Enter adds a line."
    ));
    console::print(&format!("Topics: {}", doc::topic_words().join(", ")));
    Ok(())
}

fn edit(repl: &mut Repl, name: &str) -> Outcome {
    let mut statements = repl.workspace.journal.statements.iter();
    let part = Kind::Part(name.trim_start_matches("part ").trim_matches('"').into());
    let code = match statements.rfind(|it| it.kind == part || it.has_declared(name)) {
        _ if name.is_empty() => &repl.last_entry,
        Some(statement) => &statement.entry.source.text[statement.extent.clone()],
        None => {
            let error = Diagnostic::error(format!("`{name}` was not declared here"));
            return Err(error.hint("`:names` lists the names").into());
        }
    };
    repl.edited = Some(edited(code)?).filter(|code| !code.is_empty());
    Ok(())
}

fn load(repl: &mut Repl, argument: &str) -> Outcome {
    let path = path(argument);
    repl.workspace.load(&if path.exists() { path } else { as_script(&path) })
}

fn input(repl: &mut Repl, argument: &str) -> Outcome {
    let path = path(argument);
    let source = repl.workspace.files.input(&path)?;
    describe(repl, &source);
    repl.workspace.set_input(source, Origin::File(path))
}

fn paste(repl: &mut Repl, _: &str) -> Outcome {
    let Some(text) = repl.reader.text() else { return Ok(()) };
    let source = decode_input("the pasted input", text.into())?;
    describe(repl, &source);
    repl.guarded(|repl| repl.workspace.set_input(source, Origin::Paste))
}

fn describe(repl: &Repl, input: &Source) {
    if repl.is_on_terminal {
        console::notice(&format!("`input` has {}", plural(input.text.lines().count(), "line")));
    }
}

fn test(repl: &mut Repl, _: &str) -> Outcome {
    let mut script = Script::for_running(&repl.workspace)?;
    console::report(&script.warnings);
    let mut tally = Tally::default();
    tally.run_examples("the REPL", &mut script.session, &script.program)?;
    console::print(&tally.summary());
    Failure::already_told(if tally.failed > 0 { FAILED } else { 0 })
}

fn time(repl: &mut Repl, code: &str) -> Outcome {
    let time = repl.enter(code, Output::Print)?;
    console::notice(&format!("took {}", duration(time)));
    Ok(())
}

fn explain(repl: &mut Repl, code: &str) -> Outcome {
    let was_on = set_explaining(true);
    if code.is_empty() {
        set_explaining(!was_on);
        console::notice(if was_on { "explanations are off" } else { "explanations are on" });
        return Ok(());
    }
    let outcome = repl.enter(code, Output::Print);
    set_explaining(was_on);
    outcome.map(drop)
}

fn names(repl: &mut Repl, _: &str) -> Outcome {
    let (session, width) = (&repl.workspace.session, Stream::Out.width());
    for (known, (name, value)) in globals(session).iter().zip(session.names()) {
        let line = match known.signature() {
            Some(signature) => format!("fn {signature}"),
            None => format!("{name} = {}", shortened(&value, width.saturating_sub(name.len() + 5))),
        };
        console::print(&fitted(&line, width));
    }
    Ok(())
}

fn history(repl: &mut Repl, _: &str) -> Outcome {
    let earlier = repl.entries.iter().take(repl.entries.len() - 1);
    earlier.filter(|it| !it.is_empty()).for_each(|entry| console::print(&printable(entry)));
    Ok(())
}

fn write(repl: &mut Repl, argument: &str) -> Outcome {
    let path = path(argument);
    let path = if path.extension().is_some() { path } else { as_script(&path) };
    if repl.workspace.journal.is_empty() && repl.workspace.pastes.is_empty() {
        return Err(Diagnostic::error("there is nothing to save yet").into());
    }
    save(&mut repl.workspace, &path, |question| repl.reader.confirm(question))
}
