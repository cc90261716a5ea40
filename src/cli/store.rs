//! The folder of certificates, in which no script takes the name of another.
//!
//! A certificate does not say where its script lives, so `.sources/NAME` records that for later runs.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use driftproof::report::sha256;
use itertools::Itertools;

use super::files;

pub const SUFFIX: &str = ".cert.json";

pub struct Store {
    folder: PathBuf,
    /// How many scripts of the run, over all shards, could ask for each name. Some file systems ignore case.
    demand: HashMap<String, usize>,
}

impl Store {
    pub fn open(folder: &Path, scripts: &[PathBuf]) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        let mut store = Self { folder: folder.into(), demand: HashMap::new() };
        let sources = scripts.iter().filter_map(|script| store.source(script).ok()).unique();
        store.demand = sources.flat_map(|source| names(&source)).map(|name| name.to_lowercase()).counts();
        Ok(store)
    }

    /// Writes the certificate of a script, and says where.
    pub fn save(&self, script: &Path, certificate: &str) -> io::Result<PathBuf> {
        let source = self.source(script)?;
        for name in self.free_names(&source) {
            if self.reserve(&name, &source)? {
                let path = self.certificate(&name);
                return files::replace(&path, certificate).map(|()| path);
            }
        }
        Err(io::Error::other("other scripts have taken every name for this certificate"))
    }

    /// The certificate that an earlier run wrote for a script.
    pub fn earlier(&self, script: &Path) -> Option<PathBuf> {
        let source = self.source(script).ok()?;
        let own = self.free_names(&source).into_iter().filter(|name| !self.is_taken(name, &source));
        own.map(|name| self.certificate(&name)).find(|path| path.exists())
    }

    /// The names that a script may use: first one that it already has, then those that no other in the run wants.
    fn free_names(&self, source: &str) -> Vec<String> {
        let is_own = |name: &String| self.owner(name).is_some_and(|owner| owner == source);
        let is_unshared = |name: &String| self.demand.get(&name.to_lowercase()).is_none_or(|&count| count == 1);
        let (own, others): (Vec<_>, Vec<_>) = names(source).into_iter().partition(is_own);
        own.into_iter().chain(others.into_iter().filter(is_unshared)).collect()
    }

    /// Creating the record is atomic, so of two runs at once only one gets the name.
    fn reserve(&self, name: &str, source: &str) -> io::Result<bool> {
        let (path, line) = (self.record(name), format!("{source}\n"));
        match files::create(&path, &line) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && self.is_taken(name, source) => Ok(false),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => files::replace(&path, &line).map(|()| true),
            created => created.map(|()| true),
        }
    }

    /// A script that was moved or deleted gives up its name.
    fn is_taken(&self, name: &str, source: &str) -> bool {
        self.owner(name).is_some_and(|owner| owner != source && self.folder.join(owner).exists())
    }

    fn owner(&self, name: &str) -> Option<String> {
        Some(std::fs::read_to_string(self.record(name)).ok()?.trim_end_matches(['\r', '\n']).into())
    }

    fn record(&self, name: &str) -> PathBuf {
        self.folder.join(".sources").join(name)
    }

    fn certificate(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}{SUFFIX}"))
    }

    /// The path from the folder to a script, which is the same in every checkout.
    fn source(&self, script: &Path) -> io::Result<String> {
        let from = self.folder.canonicalize()?;
        let to = files::folder_of(script).canonicalize()?.join(script.file_name().unwrap_or_default());
        let shared = from.components().zip(to.components()).take_while(|(left, right)| left == right).count();
        let parts = from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
        Ok(parts.map(|part| part.as_os_str().to_string_lossy()).join("/"))
    }
}

/// NAME, then FOLDER-NAME, then NAME with a digest of the whole path.
fn names(source: &str) -> Vec<String> {
    let path = Path::new(source);
    let stem = path.file_stem().unwrap_or_default().display();
    let in_folder = path.parent().and_then(Path::file_name).map(|folder| format!("{}-{stem}", folder.display()));
    let digested = format!("{stem}-{}", &sha256(source)[..12]);
    [Some(stem.to_string()), in_folder, Some(digested)].into_iter().flatten().collect()
}
