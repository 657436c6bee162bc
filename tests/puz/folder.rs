//! A temporary folder to run `puz` in.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use tempfile::TempDir;

use crate::program::{Run, puz, run};

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        run(puz(self.path()).args(args))
    }

    /// Runs `puz` with `text` coming down a pipe.
    pub fn pipe(&self, args: &[&str], text: &str) -> Run {
        let (reader, mut writer) = std::io::pipe().unwrap();
        std::thread::scope(|scope| {
            // A pipe holds only a few kilobytes on Windows, and `puz` need not read it all.
            scope.spawn(move || writer.write_all(text.as_bytes()));
            run(puz(self.path()).args(args).stdin(Stdio::from(reader)))
        })
    }
}

impl Run {
    /// It succeeded, printed just that, and said nothing else.
    #[track_caller]
    pub fn prints(&self, out: &str) {
        assert_eq!((self.status, &*self.out, &*self.err), (Some(0), out, ""));
    }

    /// It ended with that status and printed that, with each of `remarks` on standard error.
    #[track_caller]
    pub fn ends(&self, status: i32, out: &str, remarks: &[&str]) {
        assert_eq!((self.status, &*self.out), (Some(status), out), "it said:\n{}", self.err);
        for remark in remarks {
            assert!(self.err.contains(remark), "{remark:?} is not in:\n{}", self.err);
        }
    }
}
