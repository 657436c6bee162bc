//! `puz doc` and the REPL's `:help`: the library's declarations, set for a terminal.

#[cfg(test)]
mod tests;

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::colors;
use crate::cli::terminal::columns::wrapped;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::diagnostic::Diagnostic;
use crate::library::{TOPICS, Topic};
use crate::resolve::{habit_for, nearest};
use crate::tooling::reference::{self, Entry};

const INDENT: &str = "    ";
const WIDEST: usize = 96;
const MOST_FOUND: usize = 12;

const NOTATION: &str = "\
Call a function as `f(x, y)` or as `x.f(y)`. A parameter shown as `x?` may be left out, one shown \
as `x = 1` may also be named, one shown as `x: v` must be named, and `…` takes any more. The line \
under a signature has the kinds of its arguments and its result: a `number` is an int or a rat, a \
`collection` is a list, tuple, set or sequence, and `items` are anything that `for` goes over. A \
function that streams its result builds no list when a loop or another function goes straight \
over it. A function that cannot answer raises an error, unless it may return `none`.";

impl Entry {
    fn print(&self) {
        console::print(&Stream::Out.styled(Style::Bold, self.form));
        print_prose(&self.description().replace("\n\n", "\n"), INDENT);
        if !self.example.is_empty() {
            let example = self.worked_example();
            let example =
                if Stream::Out.has_color() { colors::code(&example, None) } else { example };
            example.lines().for_each(|line| console::print(&format!("{INDENT}  {line}")));
        }
    }
}

fn entries(topic: &Topic) -> impl Iterator<Item = Entry> {
    topic.builtins.iter().copied().flatten().map(Entry::from)
}

/// The word that asks for a topic: the first of its title.
fn topic_word(topic: &Topic) -> String {
    topic.title.split(' ').next().unwrap_or_default().to_lowercase()
}

pub fn topic_words() -> Vec<String> {
    TOPICS.iter().map(|topic| topic_word(topic)).collect()
}

/// Everything that `explain` knows.
pub fn subjects() -> Vec<String> {
    reference::entries().map(|entry| entry.name.into()).chain(topic_words()).collect()
}

pub fn doc(args: &ArgMatches) -> Outcome {
    let words = arguments::many::<String>(args, "WORDS");
    if !words.is_empty() {
        return explain(&words.join(" "));
    }
    print_prose(NOTATION, "");
    for topic in TOPICS {
        console::print("");
        print_heading(topic);
        for entry in entries(topic) {
            console::print("");
            entry.print();
        }
    }
    Ok(())
}

/// Prints what there is to say of a function, a keyword or a topic, or else lists the entries
/// that have those words.
pub fn explain(subject: &str) -> Outcome {
    let name = subject.trim_start_matches('.').trim_end_matches(['(', ')', '!']);
    let found: Vec<Entry> = reference::entries().filter(|entry| entry.name == name).collect();
    let is_asked = |topic: &&&Topic| {
        topic_word(topic) == name.to_lowercase() || topic.title.eq_ignore_ascii_case(name)
    };
    let topic = TOPICS.iter().find(is_asked);
    if found.is_empty() && topic.is_none() {
        return search(name);
    }
    for (index, entry) in found.iter().enumerate() {
        if index > 0 {
            console::print("");
        }
        entry.print();
    }
    if let Some(topic) = topic {
        if !found.is_empty() {
            console::print("");
        }
        print_heading(topic);
        entries(topic).for_each(|entry| console::print(&format!("{INDENT}{}", entry.form)));
    }
    Ok(())
}

fn search(question: &str) -> Outcome {
    let (found, habit) = (reference::search(question), habit_for(question));
    if let Some(habit) = habit {
        print_prose(&format!("puz has no `{question}`: {habit}."), "");
    } else if found.is_empty() {
        let hint = match nearest(question, subjects().iter().map(String::as_str)) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("the topics are {}", topic_words().join(", ")),
        };
        let error = Diagnostic::error(format!("the library has no `{question}`"));
        return Err(Failure::usage(error.hint(hint)));
    }
    let (first, rest) = found.split_at(found.len().min(MOST_FOUND));
    for entry in first {
        console::print(&Stream::Out.styled(Style::Bold, entry.form));
        print_prose(entry.doc, INDENT);
    }
    if !rest.is_empty() {
        let mut names: Vec<&str> = rest.iter().map(|entry| entry.name).collect();
        names.dedup();
        print_prose(&format!("\nAlso: {}", names.join(", ")), "");
    }
    Ok(())
}

fn print_heading(topic: &Topic) {
    console::print(&Stream::Out.styled(Style::Bold, &topic.title.to_uppercase()));
    print_prose(topic.intro, "");
}

/// Wraps each line of Markdown to the terminal.
fn print_prose(markdown: &str, indent: &str) {
    let width = Stream::Out.width().min(WIDEST).saturating_sub(indent.len());
    for paragraph in markdown.lines() {
        let words = paragraph.split_whitespace().flat_map(|word| [word, " "]).collect::<String>();
        for line in wrapped(words.split_inclusive(' '), width).split('\n') {
            console::print(format!("{indent}{line}").trim_end());
        }
    }
}
