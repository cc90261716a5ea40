//! Finding scripts, and reading text.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::script::limits;

const CERTIFICATE_BYTES: usize = 256 << 20;

/// The text of a script, or a message that names the file and the fault.
pub fn read_script(path: &Path) -> Result<String, String> {
    read_text(path, limits::SCRIPT_BYTES)
}

/// The text of a certificate, likewise.
pub fn read_certificate(path: &Path) -> Result<String, String> {
    read_text(path, CERTIFICATE_BYTES)
}

pub(super) fn read_text(path: &Path, most_bytes: usize) -> Result<String, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    if bytes.len() > most_bytes {
        return Err(format!("{} is larger than {} MB", path.display(), most_bytes >> 20));
    }
    String::from_utf8(bytes).map_err(|_| format!("{} is not UTF-8 text: save it as UTF-8", path.display()))
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    format!("cannot read {}: {error}", path.display())
}

/// The file at `path`, or the `.drift` files under the folder there, in sorted order. Finding none is an error.
pub fn find_scripts(path: &Path) -> Result<Vec<PathBuf>, String> {
    let mut scripts = Vec::new();
    visit(path, &mut HashSet::new(), &mut scripts)?;
    if scripts.is_empty() {
        return Err(format!("there is no .drift script in {}", path.display()));
    }
    Ok(scripts)
}

fn visit(path: &Path, seen: &mut HashSet<PathBuf>, scripts: &mut Vec<PathBuf>) -> Result<(), String> {
    let fault = |error| unreadable(path, &error);
    if !fs::metadata(path).map_err(fault)?.is_dir() {
        scripts.push(path.into());
        return Ok(());
    }
    // Links can lead back to a folder.
    if !seen.insert(fs::canonicalize(path).map_err(fault)?) {
        return Ok(());
    }
    let entries: Vec<_> = fs::read_dir(path).and_then(Iterator::collect).map_err(fault)?;
    let is_script = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("drift"));
    let inside = entries.iter().map(fs::DirEntry::path).filter(|path| is_script(path) || path.is_dir());
    inside.sorted().try_for_each(|path| visit(&path, seen, scripts))
}
