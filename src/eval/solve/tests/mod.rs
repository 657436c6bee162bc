//! Random blocks over every form, against trying every choice of values.

mod blocks;
mod bools;
mod crowded;
mod pencil;
mod setters;

use std::cell::RefCell;
use std::rc::Rc;

use num_bigint::BigInt;

use self::blocks::{Choice, Maker, Piece};
use crate::diagnostic::{Diagnostic, Source, decode_script};
use crate::eval::Host;
use crate::session::{Session, Setup};

const NAMES: [&str; 6] = ["x", "y", "z", "p", "q", "c"];

/// The line of a script's first statement, counted from 0.
const FIRST_LINE: usize = 3;

#[derive(Default)]
struct Listener {
    printed: RefCell<String>,
    explanation: RefCell<Option<Diagnostic>>,
}

impl Host for Listener {
    fn print(&self, line: &str) -> Result<(), Diagnostic> {
        self.printed.replace(line.into());
        Ok(())
    }

    fn note(&self, _: &str) {}

    fn open(&self, _: &str, _: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        Err(Diagnostic::error("no files"))
    }

    fn wants_explanations(&self) -> bool {
        true
    }

    fn explain(&self, explanation: &Diagnostic) {
        self.explanation.replace(Some(explanation.clone()));
    }
}

/// What a script prints or its error, and its explanation.
fn run(script: &str) -> (String, Option<Diagnostic>) {
    let listener = Rc::new(Listener::default());
    let mut session = Session::new(listener.clone());
    let source = decode_script("block.puz", script.into()).unwrap();
    let program =
        session.compile(&source).unwrap_or_else(|errors| panic!("{script}\n{}", errors[0].message));
    let outcome = session.run(&program, &Setup::default(), &mut |_| Ok(()));
    let answer = outcome.map_or_else(|error| error.message, |()| listener.printed.take());
    (answer, listener.explanation.take())
}

struct Block {
    head: String,
    /// Two lines that come before the statements.
    start: String,
    choices: Vec<Choice>,
    statements: Vec<Piece<bool>>,
    objective: Piece<BigInt>,
}

fn shown(choice: &Choice) -> Vec<String> {
    let numbers = choice.numbers.iter().map(ToString::to_string);
    numbers
        .chain(choice.flags.map(|flag| flag.to_string()))
        .chain([format!("\"{}\"", choice.letter)])
        .collect()
}

fn record(values: &[String]) -> String {
    let fields: Vec<String> =
        NAMES.iter().zip(values).map(|(name, value)| format!("{name}: {value}")).collect();
    format!("({})", fields.join(", "))
}

impl Block {
    fn new(seed: u64) -> Block {
        let mut maker =
            Maker { seed, has_helper: seed.is_multiple_of(3), is_unbounded: seed % 5 == 1 };
        let [mut x, y, z] = [(); 3].map(|()| maker.domain());
        let mut start =
            if maker.has_helper { "let h = unknown([2, -1, 0])\n" } else { "\n" }.to_string();
        if maker.is_unbounded {
            // No bounds follow from this, so the linear engine is in charge of `x`.
            x = ("int".into(), (-2..=1).map(BigInt::from).collect());
            start += "x * 2 == -4 or -1 <= x <= 1";
        }
        // Every step with such numbers is the linear engine's, which is slow.
        let is_huge = [&x, &y, &z].iter().flat_map(|domain| &domain.1).any(|n| n.bits() > 30);
        let mut choices = Vec::new();
        for numbers in x.1.iter().flat_map(|x| {
            y.1.iter().flat_map(|y| z.1.iter().map(|z| [&*x, &*y, z].map(Clone::clone)))
        }) {
            for flags in [[false, false], [false, true], [true, false], [true, true]] {
                for letter in "ba".chars() {
                    let helpers = [2, -1, 0].into_iter().take(if maker.has_helper { 3 } else { 1 });
                    choices.extend(helpers.map(|h| Choice {
                        numbers: numbers.clone(),
                        flags,
                        letter,
                        helper: h.into(),
                    }));
                }
            }
        }
        Block {
            head: format!("x: {}, y: {}, z: {}, p, q: bool, c: \"ba\"", x.0, y.0, z.0),
            start,
            choices,
            statements: (0..=maker.below(if is_huge { 1 } else { 4 }))
                .map(|_| maker.statement())
                .collect(),
            objective: maker.unknown(if is_huge { 1 } else { 2 }),
        }
    }

    fn choices_that_meet<'a>(
        &'a self,
        statements: &'a [usize],
    ) -> impl Iterator<Item = &'a Choice> {
        self.choices.iter().filter(|choice| {
            statements.iter().all(|at| self.statements[*at].at(choice) == Some(true))
        })
    }

    /// The script, what it prints or its error, and its explanation.
    fn ask(&self, form: &str, last_line: &str) -> (String, String, Option<Diagnostic>) {
        let statements: Vec<&str> = self.statements.iter().map(|it| it.text.as_str()).collect();
        let script = format!(
            "print(solve {form} {} {{\n{}\n{}\n{last_line}\n}})",
            self.head,
            self.start,
            statements.join("\n")
        );
        let (answer, explanation) = run(&script);
        (script, answer, explanation)
    }

    fn expect(&self, form: &str, expected: &str) {
        let (script, answer, _) = self.ask(form, "");
        assert_eq!(answer, expected, "\n{script}");
    }

    /// Gives whether it has a solution.
    fn check(&self) -> bool {
        let every: Vec<usize> = (0..self.statements.len()).collect();
        let mut solutions: Vec<Vec<String>> = self.choices_that_meet(&every).map(shown).collect();
        solutions.dedup();
        let records: Vec<String> = solutions.iter().map(|values| record(values)).collect();
        self.expect("all", &format!("[{}]", records.join(", ")));
        self.expect("count", &records.len().to_string());
        let agreed = |at: usize| {
            Some(solutions[0][at].clone())
                .filter(|first| solutions.iter().all(|it| it[at] == *first))
        };
        let forced = (!solutions.is_empty())
            .then(|| record(&[0, 1, 2, 3, 4, 5].map(|at| agreed(at).unwrap_or("none".into()))));
        self.expect("forced", forced.as_deref().unwrap_or("none"));
        self.expect(
            "",
            if records.len() > 1 {
                "there are several solutions"
            } else {
                records.first().map_or("none", |it| it)
            },
        );
        self.check_minimum(&every);
        let (script, answer, explanation) = self.ask("any", "");
        match explanation {
            None => assert!(records.contains(&answer), "{answer}\n{script}"),
            Some(explanation) => self.check_explanation(&script, &explanation),
        }
        !records.is_empty()
    }

    fn check_minimum(&self, every: &[usize]) {
        let costs: Vec<_> = self
            .choices_that_meet(every)
            .filter_map(|choice| Some((self.objective.at(choice)?, choice)))
            .collect();
        let least = costs.iter().map(|(cost, _)| cost).min();
        let (script, answer, _) = self.ask("", &format!("minimize {}", self.objective.text));
        let mut best = costs.iter().filter(|(cost, _)| Some(cost) == least);
        let is_it = |(cost, choice): &(BigInt, &Choice)| {
            answer == record(&shown(choice)).replace(')', &format!(", value: {cost})"))
        };
        assert!(
            if least.is_some() { best.any(is_it) } else { answer == "none" },
            "{answer}, not {least:?}\n{script}"
        );
    }

    /// Checked where the blame falls on whole lines, which the branches of an `if` are not.
    fn check_explanation(&self, script: &str, explanation: &Diagnostic) {
        if self.start.contains("or")
            || self.statements.iter().any(|it| it.text.trim_start_matches('(').starts_with("if"))
        {
            return;
        }
        let lines = explanation
            .labels
            .iter()
            .map(|label| script[..label.span.range().start].matches('\n').count());
        let members: Vec<usize> = lines.filter_map(|line| line.checked_sub(FIRST_LINE)).collect();
        assert!(
            self.choices_that_meet(&members).next().is_none(),
            "{members:?} do not clash\n{script}"
        );
        for spared in &members {
            let others: Vec<usize> =
                members.iter().copied().filter(|member| member != spared).collect();
            assert!(
                self.choices_that_meet(&others).next().is_some(),
                "{spared} of {members:?} is not needed\n{script}"
            );
        }
    }
}

/// `PUZ_BLOCKS=2000` tries more.
#[test]
fn random_blocks_agree_with_trying_every_choice() {
    let count = std::env::var("PUZ_BLOCKS").map_or(60, |count| count.parse().unwrap());
    let solvable =
        crate::engine::seeds(count).filter(|seed| Block::new(*seed).check()).count() as u64;
    assert!(
        count / 5 < solvable && solvable < count * 4 / 5,
        "{solvable} of {count} have a solution"
    );
}
