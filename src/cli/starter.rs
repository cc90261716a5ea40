//! `driftproof new`.

use std::io::ErrorKind;
use std::path::Path;

use super::finding::Status;
use super::{Fatal, files, output};

pub fn run(path: &Path) -> Result<Status, Fatal> {
    let has_extension = path.extension().is_some_and(|extension| extension == "drift");
    let path = if has_extension { path.into() } else { path.with_added_extension("drift") };
    files::create(&path, include_str!("starter.drift")).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Fatal::Call(format!("{} already exists; give another name", path.display())),
        _ => Fatal::File(path.clone(), error),
    })?;
    output::write(&format!("Wrote {0}. Prove it with: driftproof verify {0}\n", path.display()))?;
    Ok(Status::Proved)
}
