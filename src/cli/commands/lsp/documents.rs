//! The editor's buffers, which stand in for the files of the same names.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use serde_json::Value as Json;

use super::nearby::{self, Nearby};
use super::places::{path_of, uri_of};
use crate::cli::files::host::read_all;
use crate::cli::files::paths::{is_script, reason, shown};
use crate::diagnostic::{Diagnostic, FileKind, Source, decode_script, line_end, normalize};
use crate::resolve::Declaration;
use crate::tooling::analysis::Analysis;

pub struct Document {
    pub uri: String,
    pub version: Option<i64>,
    pub line_end: &'static str,
    /// Cleaning it moves no line and no column.
    pub source: Rc<Source>,
    /// With the saved files that it rests on.
    analysis: OnceCell<(Analysis, Vec<Saved>)>,
}

/// A file as it was just before it was read. It may have been missing.
#[derive(PartialEq)]
struct Saved {
    path: PathBuf,
    stamp: Option<(SystemTime, u64)>,
}

impl Saved {
    fn now(path: PathBuf) -> Saved {
        let stamp = path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
        Saved { path, stamp }
    }
}

#[derive(Default)]
pub struct Documents {
    /// By the name of their source.
    open: BTreeMap<String, Document>,
    folders: Vec<PathBuf>,
}

/// The scripts in which a name may be in sight.
pub struct Users {
    pub scripts: Vec<Analysis>,
    /// Why there may be more.
    pub gap: Option<String>,
}

/// One file has one name, however its path is spelt, and also before it is first saved.
fn name_of(path: &Path) -> String {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    shown(
        &path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.components().collect()),
    )
}

fn name_of_uri(uri: &str) -> String {
    path_of(uri).map_or_else(|| uri.into(), |path| name_of(&path))
}

fn path_beside(path: &str, from: &Source) -> PathBuf {
    Path::new(&from.name).with_file_name("").join(path)
}

/// The name of the file that `from` asks for as `path`.
pub fn name_beside(path: &str, from: &Source) -> String {
    name_of(&path_beside(path, from))
}

/// The bytes of a saved file, which a script asks for as `path`.
pub fn read_saved(path: &str, name: &str) -> Result<Vec<u8>, Diagnostic> {
    let cannot = |why: &str| Diagnostic::error(format!("cannot open {path}: {why}"));
    // A pipe or a device would keep the server waiting, or take its messages.
    if !Path::new(name).metadata().map_err(|error| cannot(&reason(&error)))?.is_file() {
        return Err(cannot("it is not a plain file"));
    }
    let file = std::fs::File::open(name).map_err(|error| cannot(&reason(&error)))?;
    let kind = if is_script(Path::new(name)) { FileKind::Script } else { FileKind::Input };
    read_all(path, file, 0, kind).map_err(|mut failure| failure.diagnostics.remove(0))
}

fn folders_in(list: &Json) -> impl Iterator<Item = PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| path_of(folder["uri"].as_str()?))
}

impl Documents {
    /// The protocol has had three ways to name them, and an editor may use any.
    pub fn set_folders(&mut self, params: &Json) {
        self.folders = folders_in(&params["workspaceFolders"]).collect();
        self.folders.extend(params["rootUri"].as_str().and_then(path_of));
        self.folders.extend(params["rootPath"].as_str().map(PathBuf::from));
    }

    pub fn change_folders(&mut self, event: &Json) {
        self.folders.retain(|folder| folders_in(&event["removed"]).all(|gone| gone != *folder));
        self.folders.extend(folders_in(&event["added"]));
    }

    pub fn open(&mut self, uri: &str, text: &str, version: Option<i64>) {
        let source = Source::new(name_of_uri(uri), normalize(text.into()));
        let document = Document {
            uri: uri.into(),
            version,
            line_end: line_end(text),
            source,
            analysis: OnceCell::new(),
        };
        self.forget_users();
        self.open.insert(document.source.name.clone(), document);
    }

    pub fn close(&mut self, uri: &str) {
        self.open.retain(|_, document| document.uri != uri);
        self.forget_users();
    }

    /// Has each script that uses a file analysed afresh.
    pub fn forget_users(&mut self) {
        let is_user = |it: &&mut Document| it.analysis.get().is_some_and(|it| it.0.uses_files());
        self.open.values_mut().filter(is_user).for_each(|document| drop(document.analysis.take()));
    }

    /// Whether a used file has changed on disk. Not every editor would tell: Neovim on Linux
    /// watches no files, and others only those of the workspace.
    pub fn is_outdated(&self) -> bool {
        let mut saved = self.all().filter_map(|it| it.analysis.get()).flat_map(|(_, saved)| saved);
        saved.any(|then| *then != Saved::now(then.path.clone()))
    }

    pub fn all(&self) -> impl Iterator<Item = &Document> {
        self.open.values()
    }

    pub fn get(&self, uri: &Json) -> Option<&Document> {
        self.all()
            .find(|document| *uri == document.uri)
            .or_else(|| self.open.get(&name_of_uri(uri.as_str()?)))
    }

    pub fn uri(&self, name: &str) -> String {
        self.open.get(name).map_or_else(|| uri_of(Path::new(name)), |document| document.uri.clone())
    }

    pub fn analysis<'a>(&self, document: &'a Document) -> &'a Analysis {
        let analyse = || {
            let mut saved = Vec::new();
            let analysis = Analysis::new(&document.source, &mut |path, from| {
                if !self.open.contains_key(&name_beside(path, from)) {
                    saved.push(Saved::now(path_beside(path, from)));
                }
                self.load(path, from)
            });
            (analysis, saved)
        };
        &document.analysis.get_or_init(analyse).0
    }

    fn analyse(&self, source: &Rc<Source>) -> Analysis {
        Analysis::new(source, &mut |path, from| self.load(path, from))
    }

    pub fn load(&self, path: &str, from: &Source) -> Result<Rc<Source>, Diagnostic> {
        let name = name_beside(path, from);
        match self.open.get(&name) {
            Some(document) => Ok(Rc::clone(&document.source)),
            None => decode_script(&name, read_saved(path, &name)?),
        }
    }

    /// The script that declares a name of `asker`, and each that uses it and holds one of `words`.
    pub fn users_of(&self, asker: &Analysis, declared: &Declaration, words: &[&str]) -> Users {
        let home = &declared.name.source;
        if !asker.is_shared(declared) {
            return Users { scripts: vec![self.analyse(home)], gap: None };
        }
        let mut sources = BTreeMap::from([(home.name.clone(), Rc::clone(home))]);
        sources.extend(self.open.iter().map(|(name, it)| (name.clone(), Rc::clone(&it.source))));
        // A buffer that is no file has a URI for its name.
        let beside = sources.keys().filter_map(|name| Path::new(name).parent());
        let folders = beside.chain(self.folders.iter().map(PathBuf::as_path));
        let Nearby { scripts, mut gap } = nearby::search(folders.filter(|it| it.is_absolute()));
        let has_word = |source: &Rc<Source>| words.iter().any(|word| source.text.contains(word));
        for (path, is_in_project) in scripts {
            let name = name_of(&path);
            if sources.contains_key(&name) {
                continue;
            }
            match read_saved(&name, &name) {
                // What is no text, such as a crossword, cannot run and so uses nothing.
                Ok(bytes) => {
                    let source = decode_script(&name, bytes).ok().filter(has_word);
                    sources.extend(source.map(|source| (name, source)));
                }
                Err(error) if is_in_project => gap = Some(error.message),
                Err(_) => {}
            }
        }
        let analyses = sources.into_values().filter(has_word).map(|source| self.analyse(&source));
        let is_user = |it: &Analysis| it.source.name == home.name || it.uses(&home.name);
        Users { scripts: analyses.filter(is_user).collect(), gap }
    }
}
