//! A new `fn` that hides one of the library or of a used file reaches earlier functions and parts.

use std::rc::Rc;

use super::{Workspace, keep_parts};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::repl::journal::{Entry, Kind, Statement, own_mentions};
use crate::cli::terminal::console;
use crate::diagnostic::Source;
use crate::runtime::stack::deeper;
use crate::session::Setup;
use crate::syntax::parse;

impl Workspace {
    /// `first_new` is where the newest entry starts in the journal.
    pub(super) fn rebind(&mut self, first_new: usize) {
        let (old, new) = self.journal.statements.split_at(first_new);
        let names: Vec<&str> =
            new.iter().filter(|it| it.kind == Kind::Fn).flat_map(Statement::declares).collect();
        if names.is_empty() {
            return;
        }
        let imports = |&index: &usize| imported_by(&old[index]).any(|it| names.contains(&it));
        let shadowed: Vec<usize> = (0..first_new).filter(imports).collect();
        for index in shadowed {
            let (statement, later) =
                (&self.journal.statements[index], &self.journal.statements[index + 1..]);
            let is_replaced =
                || later.iter().flat_map(Statement::declares).any(|it| statement.has_declared(it));
            if statement.is_function() && !is_replaced() {
                if let Err(failure) = self.enter_again(index) {
                    console::report(&failure.diagnostics);
                }
            } else if let Kind::Part(_) = statement.kind {
                self.journal.statements[index].is_shadowed = true;
            }
        }
        self.rebind_parts();
    }

    /// Declares a function again, so that its names are looked up afresh.
    fn enter_again(&mut self, index: usize) -> Outcome {
        let statement = &self.journal.statements[index];
        let source = &alone(statement);
        let script = deeper(|| parse(source))?.script;
        let program = self.session.atomically(|session| {
            let program = session.compile_without(source, imported_by(statement))?;
            session.run(&program, &Setup::default(), &mut |_| Ok(()))?;
            Ok::<_, Failure>(program)
        })?;
        let folder = self.files.folder_of(source);
        let entry = Entry { source: Rc::clone(source), folder, is_loaded: false };
        self.journal.record(entry, &script, &program, &self.session, None);
        Ok(())
    }

    /// Looks up afresh the names of each such part, once no answer of it rests on the old ones.
    pub(super) fn rebind_parts(&mut self) {
        let mut newer = Vec::new();
        for part in self.journal.statements.iter_mut().rev() {
            if !matches!(part.kind, Kind::Part(_)) || newer.contains(&part.kind) {
                continue;
            }
            newer.push(part.kind.clone());
            if part.is_shadowed && part.ran_at.is_none() {
                match self.session.compile_without(&alone(part), imported_by(part)) {
                    Ok(program) => {
                        part.mentions = own_mentions(&program, &part.entry.source);
                        keep_parts(&mut self.parts, program);
                    }
                    Err(errors) => {
                        console::report(&errors);
                        part.is_shadowed = false;
                    }
                }
            }
        }
    }
}

fn alone(statement: &Statement) -> Rc<Source> {
    let (source, extent) = (&statement.entry.source, &statement.extent);
    source.without([0..extent.start, extent.end..source.text.len()])
}

/// The names that it took from outside. A later `fn` takes their place, but no later variable.
fn imported_by(statement: &Statement) -> impl Iterator<Item = &str> {
    statement.imports().filter(|name| !statement.has_declared(name))
}
