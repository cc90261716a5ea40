//! `driftproof check`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use driftproof::certificate::Certificate;
use driftproof::prover::{self, Verification};
use driftproof::report::sha256;
use itertools::Itertools;

use super::arguments::Check;
use super::finding::{Fault, Finding, Replay, Status};
use super::output::Printer;
use super::{Fatal, files, store};

const MAX_MEBIBYTES: u64 = 256;

pub fn run(arguments: &Check) -> Result<Status, Fatal> {
    let mut printer = Printer::new(arguments.style.format(), &arguments.questions, false);
    for path in &arguments.paths {
        match certificates_at(path) {
            Ok(found) => found
                .iter()
                .try_for_each(|path| printer.print(&replay(path, arguments.precision, arguments.script.as_deref())))?,
            Err(error) => printer.print(&Finding::new(path, Err(Fault::error(error))))?,
        }
    }
    printer.finish()
}

fn certificates_at(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let all: Vec<_> = path.read_dir()?.map_ok(|entry| entry.path()).try_collect()?;
    let found = all.into_iter().filter(|path| path.to_string_lossy().ends_with(store::SUFFIX)).sorted().collect_vec();
    if found.is_empty() {
        Err(io::Error::other(format!("the folder has no {} file", store::SUFFIX)))
    } else {
        Ok(found)
    }
}

/// Replays one certificate.
pub fn replay(path: &Path, precision: Option<u32>, script: Option<&Path>) -> Finding {
    match decide(path, precision, script) {
        Ok((verification, replay)) => Finding { replay: Some(replay), ..Finding::new(path, Ok(verification)) },
        Err(fault) => Finding::new(path, Err(fault)),
    }
}

fn decide(path: &Path, precision: Option<u32>, script: Option<&Path>) -> Result<(Verification, Replay), Fault> {
    let text = read(path).map_err(|error| Fault::error(format!("cannot read the certificate: {error}")))?;
    let certificate = Certificate::from_json(&text).map_err(Fault::error)?;
    if let Some(path) = script {
        let script = files::read_script(path)?;
        certificate
            .is_for(&script.text, &files::columns_of(&script))
            .map_err(|reason| Fault::invalid(format!("the certificate is not for {}: {reason}", path.display())))?;
    }
    let verification = prover::check(&certificate, precision).map_err(Fault::error)?;
    let settings = certificate.settings().clone().into_iter().collect();
    Ok((verification, Replay { script: certificate.script().into(), settings, sha256: sha256(&text) }))
}

fn read(path: &Path) -> io::Result<String> {
    let mut reader = File::open(path)?.take(MAX_MEBIBYTES << 20);
    let text = io::read_to_string(&mut reader)?;
    if reader.limit() == 0 { Err(io::Error::other(format!("it is over {MAX_MEBIBYTES} MiB"))) } else { Ok(text) }
}
