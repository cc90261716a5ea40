//! Reading scripts and writing results.

use std::io::{self, Write};
use std::path::Path;

use driftproof::input;
use driftproof::prover::{Options, Script};
use driftproof::script::Model;
use tempfile::NamedTempFile;

use super::finding::Fault;
use super::signals::uninterrupted;

pub fn read_script(path: &Path) -> Result<Script, Fault> {
    Ok(Script { text: input::read_script(path).map_err(Fault::error)?, directory: folder_of(path).into() })
}

pub fn read_model(path: &Path, options: &Options) -> Result<Model, Fault> {
    let script = read_script(path)?;
    script.read(options).map_err(|error| Fault::in_script(error, &script.text))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Readers see the old file or the whole new one, whenever the program is stopped.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    uninterrupted(|| Ok(draft(path, text)?.persist(path).map(drop)?))
}

/// As [`replace`], but fails with `AlreadyExists` if there is such a file.
pub fn create(path: &Path, text: &str) -> io::Result<()> {
    uninterrupted(|| Ok(draft(path, text)?.persist_noclobber(path).map(drop)?))
}

fn draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    std::fs::create_dir_all(folder_of(path))?;
    // Opened as any other file, since a temporary one could be read by its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder_of(path), |path| std::fs::File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
