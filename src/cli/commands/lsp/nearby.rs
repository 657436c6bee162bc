//! The scripts that may use a file. Nothing lists them, so folders are searched.
//!
//! Each folder has a reach: how many steps up or down the search goes on from it. A project's
//! folders are searched to any depth, and what cannot be read in them is a gap. Around them lies
//! much that is not the user's, so there the search takes a few steps and what it can get.

use std::collections::{BTreeMap, BinaryHeap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, io};

use rustc_hash::FxHashSet;

use crate::cli::files::paths::{is_script, reason, shown};

const ANY_DEPTH: usize = usize::MAX;
/// From `lib` to `../puzzles/2024/day01`.
const STEPS_AROUND: usize = 4;
/// The home folder and the one for temporary files hold many projects, and are none themselves.
/// The search goes no higher.
const STEPS_IN_SHARED: usize = 2;

/// Of folders and scripts together.
const MOST_FOUND: usize = 20_000;
/// For a slow disk, or very many other files.
const LONGEST: Duration = Duration::from_secs(10);

const NEVER_SEARCHED: [&str; 2] = [".git", "node_modules"];

#[derive(Default)]
pub struct Nearby {
    /// With whether each lies in a project.
    pub scripts: BTreeMap<PathBuf, bool>,
    /// Why a script of a project may be missing.
    pub gap: Option<String>,
}

struct Search {
    found: Nearby,
    /// The furthest reach first, so that a folder's first visit is the only one needed.
    waiting: BinaryHeap<(usize, PathBuf)>,
    shared: Vec<PathBuf>,
    started: Instant,
}

/// The projects are `folders` and the repositories that they lie in.
pub fn search<'a>(folders: impl Iterator<Item = &'a Path>) -> Nearby {
    let shared = dirs::home_dir().into_iter().chain([env::temp_dir()]);
    let mut search = Search {
        found: Nearby::default(),
        waiting: BinaryHeap::new(),
        shared: shared.filter_map(|folder| folder.canonicalize().ok()).collect(),
        started: Instant::now(),
    };
    for folder in folders {
        let repositories = folder.ancestors().filter(|above| above.join(".git").exists());
        repositories.chain([folder]).for_each(|project| search.add(project, ANY_DEPTH));
    }
    let mut seen = FxHashSet::default();
    while let Some((reach, folder)) = search.waiting.pop() {
        if !seen.insert(folder.clone()) {
            continue;
        }
        if let (Err(error), ANY_DEPTH) = (search.visit(&folder, reach), reach) {
            search.found.gap = Some(format!("cannot open {}: {}", shown(&folder), reason(&error)));
        }
        if seen.len() + search.found.scripts.len() > MOST_FOUND || search.is_late() {
            search.found.gap =
                Some(format!("there are too many files to search, as in {}", shown(&folder)));
            break;
        }
    }
    search.found
}

impl Search {
    fn is_late(&self) -> bool {
        self.started.elapsed() > LONGEST
    }

    /// Links are followed, and a folder is known by its true path, so that a loop of them ends.
    fn add(&mut self, folder: &Path, reach: usize) {
        let Ok(folder) = folder.canonicalize() else { return };
        let most = if self.shared.contains(&folder) {
            STEPS_IN_SHARED
        } else if folder.parent().is_none() {
            0
        } else {
            ANY_DEPTH
        };
        self.waiting.push((reach.min(most), folder));
    }

    fn visit(&mut self, folder: &Path, reach: usize) -> io::Result<()> {
        let is_project = reach == ANY_DEPTH;
        let around = reach.min(STEPS_AROUND).checked_sub(1);
        let above = folder.parent().filter(|_| self.shared.iter().all(|it| it != folder));
        if let Some((above, reach)) = above.zip(around) {
            self.add(above, reach);
        }
        let below = if is_project { Some(ANY_DEPTH) } else { around };
        for entry in folder.read_dir()? {
            let entry = entry?;
            let (name, path, kind) = (entry.file_name(), entry.path(), entry.file_type()?);
            let is_hidden = name.as_encoded_bytes().starts_with(b".");
            if self.is_late() {
                break;
            } else if is_hidden && !is_project || NEVER_SEARCHED.iter().any(|it| name == *it) {
                continue;
            }
            if kind.is_dir() || kind.is_symlink() && path.is_dir() {
                below.into_iter().for_each(|reach| self.add(&path, reach));
            } else if is_script(&path) && (kind.is_file() || path.is_file()) {
                self.found.scripts.insert(path, is_project);
            }
        }
        Ok(())
    }
}
