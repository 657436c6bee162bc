//! Reading scripts and inputs, and the `Host` that lets a script print and read.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::is_input;
use super::lines::Lines;
use super::paths::{is_same_file, is_script, shown, tidy};
use crate::cli::failure::{Outcome, cannot_open};
use crate::cli::terminal::console::{self, Stream};
use crate::diagnostic::{Diagnostic, FileKind, Source, decode_input, decode_script, printable};
use crate::eval::{Host, PostMortem, Threads};
use crate::runtime::limits;
use crate::syntax::tokens::{paths_read, tokens};
use crate::value::Fault;

static THREADS: OnceLock<Option<u16>> = OnceLock::new();

/// `None` stands for one on each core.
pub fn limit_threads(count: Option<u16>) {
    THREADS.get_or_init(|| count);
}

static IS_EXPLAINING: AtomicBool = AtomicBool::new(false);

/// Sets whether a `solve` with no solution says why, and gives what it was before.
pub fn set_explaining(is_on: bool) -> bool {
    IS_EXPLAINING.swap(is_on, Relaxed)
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
    /// Only with `--profile`.
    pub lines: Option<Lines>,
    /// Only with `--inspect`.
    post_mortem: Option<RefCell<PostMortem>>,
    /// The path behind each source's name.
    paths: RefCell<FxHashMap<String, PathBuf>>,
    /// The name of each file that a script has asked for, by its canonical path.
    names: RefCell<FxHashMap<PathBuf, String>>,
    /// Inputs and the files of `use` and `read`, which nothing may be written over.
    protected: RefCell<FxHashSet<PathBuf>>,
}

impl Files {
    pub fn new(prints_aside: bool) -> Rc<Files> {
        Rc::new(Files::printing(prints_aside))
    }

    fn printing(is_aside: bool) -> Files {
        let prints = if is_aside { Prints::Aside } else { Prints::Out };
        Files { prints: prints.into(), ..Files::default() }
    }

    /// With the script's `print` and `debug` silenced.
    pub fn silent() -> Rc<Files> {
        Rc::new(Files { prints: Prints::Nowhere.into(), ..Files::default() })
    }

    pub fn profiled(prints_aside: bool) -> Rc<Files> {
        Rc::new(Files { lines: Some(Lines::default()), ..Files::printing(prints_aside) })
    }

    pub fn inspected() -> Rc<Files> {
        Rc::new(Files { post_mortem: Some(RefCell::default()), ..Files::default() })
    }

    pub fn observed(observer: impl Fn(&Path) + 'static) -> Rc<Files> {
        Rc::new(Files { observer: Some(Box::new(observer)), ..Files::default() })
    }

    /// Silences the script's `print` and `debug`, or lets them be heard again.
    pub fn set_muted(&self, is_muted: bool) {
        self.prints.set(if is_muted { Prints::Nowhere } else { Prints::Out });
    }

    /// The folder that the paths in a source start from.
    pub fn folder_of(&self, source: &Source) -> PathBuf {
        let paths = self.paths.borrow();
        paths.get(&source.name).and_then(|path| path.parent()).unwrap_or(Path::new("")).into()
    }

    pub fn script(&self, path: &Path) -> Outcome<Rc<Source>> {
        let name = shown(path);
        let source = decode_script(&name, self.read(&name, path, FileKind::Script)?)?;
        self.protect_reads(&self.folder_of(&source), &source.text);
        Ok(source)
    }

    /// A script as it would be if it were saved at `path`.
    pub fn unsaved(&self, path: &Path, text: &str) -> Rc<Source> {
        self.paths.borrow_mut().insert(shown(path), path.into());
        Source::new(shown(path), text)
    }

    pub fn input(&self, path: &Path) -> Outcome<Rc<Source>> {
        let name = shown(path);
        self.protect(path);
        Ok(decode_input(&name, self.read(&name, path, FileKind::Input)?)?)
    }

    pub fn protect(&self, path: &Path) {
        self.protected.borrow_mut().insert(path.into());
    }

    /// Protects the file of each `read("…")`, as one in a part or an example may not have run.
    pub fn protect_reads(&self, folder: &Path, code: &str) {
        paths_read(&tokens(code)).for_each(|(_, path)| self.protect(&folder.join(path)));
    }

    /// So are the inputs and the recorded answers of any script.
    pub fn is_protected(&self, target: &Path) -> bool {
        let is_data = |path: &Path| {
            is_input(path) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("answers"))
        };
        is_data(target)
            || target.canonicalize().is_ok_and(|real| is_data(&real))
            || self.protected.borrow().iter().any(|path| is_same_file(path, target))
    }

    /// Tells the observer of a file that matters, whether or not it is there.
    pub fn look_for(&self, path: &Path) {
        self.observer.iter().for_each(|observer| observer(path));
    }

    fn read(&self, name: &str, path: &Path, kind: FileKind) -> Outcome<Vec<u8>> {
        self.look_for(path);
        self.paths.borrow_mut().insert(name.into(), path.into());
        // Windows refuses a folder as if for lack of permission.
        let explain = |error| if path.is_dir() { ErrorKind::IsADirectory.into() } else { error };
        let file = File::open(path).map_err(|error| cannot_open(name, &explain(error)))?;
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

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

impl Host for Files {
    fn threads(&self) -> Option<Threads> {
        if self.lines.is_some() || self.post_mortem.is_some() {
            return None;
        }
        Some(Threads { count: THREADS.get()?.map(usize::from), ..Threads::ALL_CORES })
    }

    fn is_plain(&self) -> bool {
        // Each pass of a sequence asks.
        static IS_PLAIN: LazyLock<bool> = LazyLock::new(|| is_set("PUZ_PLAIN"));
        self.post_mortem.is_some() || *IS_PLAIN
    }

    fn wants_ir(&self) -> bool {
        is_set("PUZ_IR")
    }

    fn wants_verified_moves(&self) -> bool {
        is_set("PUZ_VERIFY")
    }

    fn is_profiled(&self) -> bool {
        self.lines.is_some()
    }

    fn line_number(&self, source: &Rc<Source>, byte: usize) -> usize {
        self.lines.as_ref().map_or(0, |lines| lines.number(source, byte))
    }

    fn post_mortem(&self) -> Option<&RefCell<PostMortem>> {
        self.post_mortem.as_ref()
    }

    fn print(&self, line: &str) -> Result<(), Diagnostic> {
        match self.prints.get() {
            Prints::Out => {
                console::print(line);
                console::end_if_unread(Stream::Out);
            }
            Prints::Aside => {
                console::write_err(&format!("{line}\n"));
                console::end_if_unread(Stream::Err);
            }
            Prints::Nowhere => {}
        }
        Ok(())
    }

    fn note(&self, line: &str) {
        if self.prints.get() != Prints::Nowhere {
            console::write_err(&format!("{}\n", printable(line)));
            console::end_if_unread(Stream::Err);
        }
    }

    fn warn(&self, warning: &Diagnostic) {
        if self.prints.get() != Prints::Nowhere {
            console::report(std::slice::from_ref(warning));
        }
    }

    fn wants_explanations(&self) -> bool {
        IS_EXPLAINING.load(Relaxed) && self.prints.get() != Prints::Nowhere
    }

    fn explain(&self, explanation: &Diagnostic) {
        console::report(std::slice::from_ref(explanation));
    }

    fn open(&self, path: &str, from: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        if let Some(asker) = self.paths.borrow().get(&from.name) {
            self.name_of(asker, from.name.clone());
        }
        let path = self.folder_of(from).join(path);
        let name = self.name_of(&path, shown(&tidy(&path)));
        let kind = if is_script(&path) { FileKind::Script } else { FileKind::Input };
        self.protect(&path);
        let bytes =
            self.read(&name, &path, kind).map_err(|mut failure| failure.diagnostics.remove(0))?;
        if let (FileKind::Script, Some(folder)) = (kind, path.parent()) {
            self.protect_reads(folder, &String::from_utf8_lossy(&bytes));
        }
        Ok((name, bytes))
    }
}

/// Reads no further than the limit. `size` is 0 where it is not known.
pub fn read_all(name: &str, reader: impl Read, size: u64, kind: FileKind) -> Outcome<Vec<u8>> {
    kind.check_size(name, size)?;
    limits::afford::<u8>(size as usize).map_err(|halt| {
        let error = Fault::from(halt).into_diagnostic();
        Diagnostic { message: error.message.replacen("this", name, 1), ..error }
    })?;
    let mut bytes = Vec::with_capacity(size as usize);
    let read = reader.take(kind.max_bytes() + 1).read_to_end(&mut bytes);
    kind.check_size(name, read.map_err(|error| cannot_open(name, &error))? as u64)?;
    Ok(bytes)
}

/// Whether the file has that text, once it is cleaned.
pub fn has_text(path: &Path, text: &str) -> bool {
    path.is_file() && Files::default().input(path).is_ok_and(|source| source.text == text)
}
