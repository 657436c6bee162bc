//! Follows the hints: the code that one offers is put into the script, which must then be right.
//!
//! Each line of `tests/hints/*.txt` is a script, `⟹`, and what it gives once it is mended. `⏎` is a
//! line break. `«wrong»` is replaced by the hint's first piece of code. In `«wrong│right»`, `$2`
//! stands for its second piece, and each `‹code›` after that fills one of the piece's `…`.

use std::cell::RefCell;
use std::rc::Rc;

use regex::{Captures, Regex};

use crate::diagnostic::{Diagnostic, Source};
use crate::eval::Host;
use crate::session::{Event, Session, Setup};
use crate::value::print::display;

#[derive(Default)]
struct Lines(RefCell<Vec<String>>);

impl Host for Lines {
    fn print(&self, line: &str) -> Result<(), Diagnostic> {
        self.0.borrow_mut().push(line.into());
        Ok(())
    }

    fn note(&self, _: &str) {}

    fn open(&self, path: &str, _: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        assert_eq!(path, "helpers.puz");
        Ok((path.into(), "let helped = 7".into()))
    }
}

/// What a script prints and gives, or its first error or warning.
fn run(script: &str) -> Result<String, Diagnostic> {
    let lines = Rc::new(Lines::default());
    let mut session = Session::new(lines.clone());
    let program =
        session.compile(&Source::new("case.puz", script)).map_err(|mut all| all.remove(0))?;
    if let Some(warning) = program.warnings.first() {
        return Err(warning.clone());
    }
    session.run(&program, &Setup::default(), &mut |event| {
        if let Event::Answer(_, value) | Event::Result(value) = event {
            lines.0.borrow_mut().push(display(&value)?);
        }
        Ok(())
    })?;
    Ok(lines.0.take().join("\n"))
}

struct Follower {
    mark: Regex,
    piece: Regex,
}

impl Follower {
    fn follow(&self, case: &str) -> Result<(), String> {
        let case = case.replace('⏎', "\n");
        let (script, expected) = case.split_once(" ⟹ ").ok_or("it expects nothing")?;
        let error = run(&self.mark.replace_all(script, "$1")).err().ok_or("it is not wrong")?;
        let hint = error.hint.ok_or(format!("there is no hint for: {}", error.message))?;
        let pieces: Vec<&str> = hint.split('`').skip(1).step_by(2).collect();
        let offered = |found: &Captures| {
            let piece = pieces.get(found[1].parse::<usize>().unwrap() - 1).unwrap_or(&"$");
            let fillings = found[2].split('‹').skip(1).map(|filling| filling.trim_end_matches('›'));
            fillings.fold((*piece).to_owned(), |piece, filling| piece.replacen('…', filling, 1))
        };
        let mended = self.mark.replace_all(script, |found: &Captures| {
            self.piece
                .replace_all(found.get(2).map_or("$1", |right| right.as_str()), offered)
                .into_owned()
        });
        match run(&mended).map_err(|error| error.message) {
            Ok(result) if result == expected => Ok(()),
            other => Err(format!("after the hint {hint:?},\n    {mended:?} gives {other:?}")),
        }
    }
}

#[test]
fn each_hint_leads_to_a_script_that_is_right() {
    let follower = Follower {
        mark: Regex::new("«([^│»]*)(?:│([^»]*))?»").unwrap(),
        piece: Regex::new(r"\$([1-9])((?:‹[^›]*›)*)").unwrap(),
    };
    let mut faults = Vec::new();
    for family in ["syntax", "names", "values", "library"] {
        let path = format!("{}/tests/hints/{family}.txt", env!("CARGO_MANIFEST_DIR"));
        for case in std::fs::read_to_string(path).unwrap().lines() {
            faults.extend(follower.follow(case).err().map(|fault| format!("{case}\n    {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
