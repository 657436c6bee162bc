//! Reading scripts and inputs, and the `Host` that lets a script print and read.

use std::cell::{Cell, RefCell};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::console;
use super::failure::{Failure, Outcome};
use super::tokens::{text_argument, tokens};
use crate::diagnostic::{Diagnostic, Source, decode_input, decode_script, printable};
use crate::eval::Host;
use crate::runtime::limits::{self, MAX_INPUT_BYTES, MAX_SCRIPT_BYTES};
use crate::value::Fault;

#[derive(Clone, Copy)]
pub enum Kind {
    Script,
    Input,
}

impl Kind {
    fn limit(self) -> u64 {
        match self {
            Kind::Script => MAX_SCRIPT_BYTES as u64,
            Kind::Input => MAX_INPUT_BYTES as u64,
        }
    }

    /// Refuses a size that is past a limit.
    fn admit(self, name: &str, size: u64) -> Result<(), Diagnostic> {
        if size <= self.limit() {
            return limits::afford::<u8>(size as usize).map_err(|halt| {
                let error = Fault::from(halt).into_diagnostic();
                Diagnostic { message: error.message.replacen("this", name, 1), ..error }
            });
        }
        Err(match self {
            Kind::Script => Diagnostic::error(format!("{name} is past a script's limit of 16 MiB"))
                .hint("keep large data in the input file"),
            Kind::Input => Diagnostic::error(format!("{name} is past an input's limit of 1 GiB")),
        })
    }
}

/// Where a script's `print` goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Prints {
    #[default]
    Out,
    /// To standard error, because standard output is for another program to read.
    Aside,
    Nowhere,
}

/// Is told of each file just before it is read.
type Observer = Box<dyn Fn(&Path)>;

/// The files that a script and its command have asked for.
#[derive(Default)]
pub struct Files {
    prints: Cell<Prints>,
    observer: Option<Observer>,
    /// The path behind each source's name.
    paths: RefCell<FxHashMap<String, PathBuf>>,
    /// The name of each file that a script has asked for, by its canonical path.
    names: RefCell<FxHashMap<PathBuf, String>>,
    /// Inputs and the files of `use` and `read`, which nothing may be written over.
    protected: RefCell<FxHashSet<PathBuf>>,
}

impl Files {
    pub fn new(prints_aside: bool) -> Rc<Files> {
        let prints = if prints_aside { Prints::Aside } else { Prints::Out };
        Rc::new(Files { prints: prints.into(), ..Files::default() })
    }

    pub fn observed(observer: impl Fn(&Path) + 'static) -> Rc<Files> {
        Rc::new(Files { observer: Some(Box::new(observer)), ..Files::default() })
    }

    /// Runs `work` with the script's `print` and `debug` silenced.
    pub fn muted<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.prints.replace(Prints::Nowhere);
        let outcome = work();
        self.prints.set(before);
        outcome
    }

    /// The folder that the paths in a source start from.
    pub fn folder_of(&self, source: &Source) -> PathBuf {
        let paths = self.paths.borrow();
        paths.get(&source.name).and_then(|path| path.parent()).unwrap_or(Path::new("")).into()
    }

    pub fn script(&self, path: &Path) -> Outcome<Rc<Source>> {
        let name = path.display().to_string();
        let source = decode_script(&name, self.read(&name, path, Kind::Script)?)?;
        self.protect_reads(&self.folder_of(&source), &source.text);
        Ok(source)
    }

    /// A script as it would be if it were saved at `path`.
    pub fn unsaved(&self, path: &Path, text: &str) -> Rc<Source> {
        self.paths.borrow_mut().insert(shown(path), path.into());
        Source::new(shown(path), text)
    }

    pub fn input(&self, path: &Path) -> Outcome<Rc<Source>> {
        let name = path.display().to_string();
        self.protect(path);
        Ok(decode_input(&name, self.read(&name, path, Kind::Input)?)?)
    }

    pub fn protect(&self, path: &Path) {
        self.protected.borrow_mut().insert(path.into());
    }

    /// Protects the file of each `read("…")`, as one in a part or an example may not have run.
    pub fn protect_reads(&self, folder: &Path, code: &str) {
        if !code.contains("read(") {
            return;
        }
        for call in tokens(code).windows(4).filter(|call| call[0].text == "read") {
            if let Some((_, path)) = text_argument(&call[1..]) {
                self.protect(&folder.join(path));
            }
        }
    }

    pub fn is_protected(&self, target: &Path) -> bool {
        self.protected.borrow().iter().any(|path| is_same_file(path, target))
    }

    fn read(&self, name: &str, path: &Path, kind: Kind) -> Outcome<Vec<u8>> {
        self.observer.iter().for_each(|observer| observer(path));
        self.paths.borrow_mut().insert(name.into(), path.into());
        let file = File::open(path).map_err(|error| cannot_open(name, &error))?;
        let size = file.metadata().map_or(0, |facts| facts.len());
        read_all(name, file, size, kind)
    }

    /// The name that the file at `path` was first known by.
    fn name_of(&self, path: &Path, name: String) -> String {
        match path.canonicalize() {
            Ok(identity) => self.names.borrow_mut().entry(identity).or_insert(name).clone(),
            Err(_) => name,
        }
    }
}

impl Host for Files {
    fn print(&self, line: &str) -> Result<(), Diagnostic> {
        match self.prints.get() {
            Prints::Out => console::print(line),
            Prints::Aside => console::write_err(&format!("{line}\n")),
            Prints::Nowhere => {}
        }
        Ok(())
    }

    fn note(&self, line: &str) {
        if self.prints.get() != Prints::Nowhere {
            console::write_err(&format!("{}\n", printable(line)));
        }
    }

    fn open(&self, path: &str, from: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        if let Some(asker) = self.paths.borrow().get(&from.name) {
            self.name_of(asker, from.name.clone());
        }
        let path = self.folder_of(from).join(path);
        let name = self.name_of(&path, tidy(&path).display().to_string());
        let kind = if is_script(&path) { Kind::Script } else { Kind::Input };
        self.protect(&path);
        let bytes =
            self.read(&name, &path, kind).map_err(|mut failure| failure.diagnostics.remove(0))?;
        if let (Kind::Script, Some(folder)) = (kind, path.parent()) {
            self.protect_reads(folder, &String::from_utf8_lossy(&bytes));
        }
        Ok((name, bytes))
    }
}

/// Reads no further than the limit. `size` is 0 where it is not known.
pub fn read_all(name: &str, reader: impl Read, size: u64, kind: Kind) -> Outcome<Vec<u8>> {
    kind.admit(name, size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    let read = reader.take(kind.limit() + 1).read_to_end(&mut bytes);
    if read.map_err(|error| cannot_open(name, &error))? as u64 > kind.limit() {
        kind.admit(name, u64::MAX)?;
    }
    Ok(bytes)
}

pub fn cannot_open(name: &str, error: &io::Error) -> Failure {
    Failure::usage(Diagnostic::error(format!("cannot open {name}: {}", reason(error))))
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    let is_missing = error.kind() == ErrorKind::NotFound;
    let reason = if is_missing { "there is no such folder".into() } else { reason(error) };
    Failure::usage(Diagnostic::error(format!("cannot write {}: {reason}", shown(path))))
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Whether the file has that text, once it is cleaned.
pub fn has_text(path: &Path, text: &str) -> bool {
    path.is_file() && Files::default().input(path).is_ok_and(|source| source.text == text)
}

/// An existing file is either replaced whole or left as it was.
pub fn replace(target: &Path, contents: &str) -> io::Result<()> {
    if !target.is_file() {
        return fs::write(target, contents);
    }
    let target = target.canonicalize()?;
    let permissions = fs::OpenOptions::new().write(true).open(&target)?.metadata()?.permissions();
    let draft = target.with_added_extension(format!("{}.part", std::process::id()));
    let written = fs::write(&draft, contents)
        .and_then(|()| fs::set_permissions(&draft, permissions))
        .and_then(|()| fs::rename(&draft, &target));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}

pub fn reason(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "there is no such file".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        ErrorKind::PermissionDenied => "you do not have permission".into(),
        ErrorKind::InvalidInput => "that is not a file's name".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}

/// The path without any `./`.
fn tidy(path: &Path) -> PathBuf {
    let tidied: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidied.as_os_str().is_empty() { path.into() } else { tidied }
}

pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("puz"))
}

/// `path`, with `.puz` added unless it ends so.
pub fn as_script(path: &Path) -> PathBuf {
    if is_script(path) { path.into() } else { path.with_added_extension("puz") }
}

/// Each path that is not a folder, and the scripts in each that is, at any depth.
pub fn scripts_in(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for path in paths {
        let before = scripts.len();
        if path.is_dir() {
            search(path, &mut scripts).map_err(|error| cannot_open(&shown(path), &error))?;
        } else {
            scripts.push(path.clone());
        }
        if scripts.len() == before {
            let place = if path == Path::new(".") { "this folder".into() } else { shown(path) };
            let error = Diagnostic::error(format!("there are no .puz scripts in {place}"));
            return Err(Failure::usage(error.hint("`puz new NAME` starts one")));
        }
    }
    Ok(scripts)
}

pub fn shown(path: &Path) -> String {
    path.display().to_string()
}

/// Leaves out hidden files and folders, and follows no link to a folder.
fn search(folder: &Path, scripts: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = tidy(&entry.path());
        if entry.file_type()?.is_dir() {
            if let Err(error) = search(&path, scripts) {
                console::notice(&format!("skipping {}: {}", shown(&path), reason(&error)));
            }
        } else if is_script(&path) {
            scripts.push(path);
        }
    }
    Ok(())
}
