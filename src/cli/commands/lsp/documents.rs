//! The editor's buffers, which stand in for the files of the same names.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value as Json;

use super::places::{path_of, uri_of};
use crate::cli::files::host::{Kind, read_all};
use crate::cli::files::paths::{is_script, reason, shown};
use crate::cli::files::search::scripts_in;
use crate::diagnostic::{Diagnostic, Source, decode_script, line_end, normalize};
use crate::tooling::server::Analysis;

pub struct Document {
    pub uri: String,
    pub version: Option<i64>,
    pub line_end: &'static str,
    /// Cleaning it moves no line and no column.
    pub source: Rc<Source>,
    analysis: OnceCell<Analysis>,
}

#[derive(Default)]
pub struct Documents {
    /// By the name of their source.
    open: BTreeMap<String, Document>,
    folders: Vec<PathBuf>,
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

/// The name of the file that `from` asks for as `path`.
pub fn name_beside(path: &str, from: &Source) -> String {
    name_of(&Path::new(&from.name).with_file_name("").join(path))
}

/// The bytes of a saved file, which a script asks for as `path`.
pub fn read_saved(path: &str, name: &str) -> Result<Vec<u8>, Diagnostic> {
    let cannot = |why: &str| Diagnostic::error(format!("cannot open {path}: {why}"));
    // A pipe or a device would keep the server waiting, or take its messages.
    if !Path::new(name).metadata().map_err(|error| cannot(&reason(&error)))?.is_file() {
        return Err(cannot("it is not a plain file"));
    }
    let file = std::fs::File::open(name).map_err(|error| cannot(&reason(&error)))?;
    let kind = if is_script(Path::new(name)) { Kind::Script } else { Kind::Input };
    read_all(path, file, 0, kind).map_err(|mut failure| failure.diagnostics.remove(0))
}

impl Documents {
    pub fn set_folders(&mut self, params: &Json) {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        self.folders = uris.filter_map(|uri| path_of(uri.as_str()?)).collect();
        self.folders.dedup();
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
        let is_user = |it: &&mut Document| it.analysis.get().is_some_and(Analysis::uses_files);
        self.open.values_mut().filter(is_user).for_each(|document| drop(document.analysis.take()));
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
        document.analysis.get_or_init(|| self.analyse(&document.source))
    }

    fn analyse(&self, source: &Rc<Source>) -> Analysis {
        Analysis::new(source, &mut |path, from| self.load(path, from))
    }

    pub fn load(&self, path: &str, from: &Source) -> Result<Rc<Source>, Diagnostic> {
        self.source(path, &name_beside(path, from))
    }

    fn source(&self, path: &str, name: &str) -> Result<Rc<Source>, Diagnostic> {
        match self.open.get(name) {
            Some(document) => Ok(Rc::clone(&document.source)),
            None => decode_script(name, read_saved(path, name)?),
        }
    }

    /// The script `home`, and each that uses it and holds `word`: among the open ones, those of the
    /// workspace, and those beside it.
    pub fn users_of(&self, home: &str, word: &str) -> Vec<Analysis> {
        let beside = Path::new(home).with_file_name("").read_dir().into_iter().flatten().flatten();
        let beside = beside.map(|entry| entry.path()).filter(|path| is_script(path));
        let saved = self
            .folders
            .iter()
            .flat_map(|folder| scripts_in(std::slice::from_ref(folder)).unwrap_or_default());
        let mut names: Vec<String> = saved.chain(beside).map(|path| name_of(&path)).collect();
        names.extend(self.open.keys().cloned().chain([home.to_owned()]));
        names.sort();
        names.dedup();
        let sources = names.iter().filter_map(|name| self.source(name, name).ok());
        let analyses =
            sources.filter(|source| source.text.contains(word)).map(|source| self.analyse(&source));
        analyses.filter(|analysis| analysis.source.name == home || analysis.uses(home)).collect()
    }
}
