use std::fmt::Write;
use std::path::Path;

use super::{NOTATION, TOPICS, entries};
use crate::cli::files::host::Files;
use crate::diagnostic::Source;
use crate::session::{Event, Session, Setup};
use crate::tooling::reference::KEYWORDS;
use crate::value::print::display;

fn reference_page() -> String {
    let mut page = format!(
        "# The library\n\n{NOTATION}\n\n\
         `puz doc NAME` shows the same in a terminal.\n\n\
         <!-- Made from src/library/ by `PUZ_REFRESH=1 cargo test`. -->\n\n\
         | Topic | Functions |\n| --- | --- |\n"
    );
    for topic in TOPICS {
        let mut names: Vec<String> =
            entries(topic).map(|entry| format!("`{}`", entry.name)).collect();
        names.dedup();
        let anchor = topic.title.to_lowercase().replace(' ', "-");
        writeln!(page, "| [{}](#{anchor}) | {} |", topic.title, names.join(" ")).unwrap();
    }
    for topic in TOPICS {
        writeln!(page, "\n## {}", topic.title).unwrap();
        if !topic.intro.is_empty() {
            writeln!(page, "\n{}", topic.intro.trim_end()).unwrap();
        }
        for entry in entries(topic) {
            let (form, doc, example) = (entry.form, entry.description(), entry.worked_example());
            writeln!(page, "\n### `{form}`\n\n{doc}\n\n```puz\n{example}\n```").unwrap();
        }
    }
    page
}

#[test]
fn the_reference_page_is_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/library.md");
    if std::env::var_os("PUZ_REFRESH").is_some() {
        std::fs::write(&path, reference_page()).unwrap();
    }
    let is_fresh = std::fs::read_to_string(path).is_ok_and(|page| page == reference_page());
    assert!(is_fresh, "docs/library.md is stale; `PUZ_REFRESH=1 cargo test` rewrites it");
}

#[test]
fn each_keyword_has_an_example_that_is_right() {
    for entry in KEYWORDS.iter().filter(|entry| !entry.example.is_empty()) {
        let mut session = Session::new(Files::new(false));
        let program = session.compile(&Source::new(entry.name, entry.example)).unwrap();
        let mut said = String::new();
        let mut listener = |event: Event| {
            match event {
                Event::Answer(name, value) => said = format!("part {name}: {}", display(&value)?),
                Event::Result(value) => said = display(&value)?,
                Event::PartStarted(_) | Event::Show(..) => {}
            }
            Ok(())
        };
        session.run(&program, &Setup::default(), &mut listener).unwrap();
        assert_eq!(said, entry.result);
    }
}
