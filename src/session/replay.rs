//! A log of all that a session has compiled, from which a worker builds the same closures.

use std::rc::Rc;
use std::sync::Arc;

use super::Session;
use crate::diagnostic::{Diagnostic, Source, SourceCopy};
use crate::eval::{Host, Machine, Threads};
use crate::runtime::limits::give_up_task;

#[derive(Clone, Default)]
pub struct Replay {
    /// Each script or lone expression, with whether it is a script.
    pub units: Vec<(Arc<SourceCopy>, bool)>,
    files: Vec<Arc<UsedFile>>,
}

struct UsedFile {
    path: String,
    asked_by: String,
    name: String,
    bytes: Vec<u8>,
}

impl Replay {
    pub fn note_file(&mut self, path: &str, from: &Source, (name, bytes): &(String, Vec<u8>)) {
        let (path, asked_by) = (path.into(), from.name.clone());
        self.files.push(Arc::new(UsedFile {
            path,
            asked_by,
            name: name.clone(),
            bytes: bytes.clone(),
        }));
    }

    /// A machine with the same functions as the session that wrote this.
    pub fn machine(&self) -> Option<Machine> {
        let mut session = Session::new(Rc::new(self.clone()));
        for (copy, is_script) in &self.units {
            if *is_script {
                session.compile(&copy.source()).ok()?;
            } else {
                session.expression(&copy.source()).ok()?;
            }
        }
        Some(session.machine)
    }
}

/// A worker's host. Code that prints or reads a file is never sent to a worker.
impl Host for Replay {
    fn threads(&self) -> Option<Threads> {
        Some(Threads::ALL_CORES)
    }

    fn print(&self, _: &str) -> Result<(), Diagnostic> {
        Err(Diagnostic::error("only the main thread prints"))
    }

    /// The warning is the main thread's to give, so this has it do the work again.
    fn note(&self, _: &str) {
        give_up_task();
    }

    fn open(&self, path: &str, from: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        let file = self.files.iter().find(|file| file.path == path && file.asked_by == from.name);
        let file = file.ok_or_else(|| Diagnostic::error("only the main thread reads files"))?;
        Ok((file.name.clone(), file.bytes.clone()))
    }
}
