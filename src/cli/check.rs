//! `driftproof check`.

use std::io;
use std::path::{Path, PathBuf};

use driftproof::certificate::{Certificate, CertificateError};
use driftproof::report::sha256;
use driftproof::{input, prover};
use itertools::Itertools;

use super::arguments::Check;
use super::finding::{Fault, Finding, Replay, Status};
use super::output::Printer;
use super::{Fatal, files, store};

pub fn run(arguments: &Check) -> Result<Status, Fatal> {
    let mut printer = Printer::new(arguments.style.format(), &arguments.questions, false);
    for path in &arguments.paths {
        match certificates_at(path) {
            Ok(found) => found.iter().try_for_each(|path| {
                let Check { precision, script, allowance, .. } = arguments;
                let replay = || replay(path, *precision, script.as_deref(), allowance.effort);
                let finding = prover::within(allowance.timeout, replay);
                printer.print(&finding.unwrap_or_else(|cause| Finding::new(path, Err(cause.into()))))
            })?,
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
pub fn replay(path: &Path, precision: Option<u32>, script: Option<&Path>, effort: f64) -> Finding {
    let decide = || {
        let text = input::read_certificate(path).map_err(Fault::error)?;
        let certificate = prover::phase(effort, || read(&text, script)).map_err(CertificateError::from)??;
        let verification = prover::check_with_effort(&certificate, precision, effort)?;
        let settings = certificate.settings().clone().into_iter().collect();
        Ok((verification, Replay { script: certificate.script().into(), settings, sha256: sha256(&text) }))
    };
    match decide() {
        Ok((verification, replay)) => Finding { replay: Some(replay), ..Finding::new(path, Ok(verification)) },
        Err(fault) => Finding::new(path, Err(fault)),
    }
}

/// The certificate in a text, if it is for the script.
fn read(text: &str, script: Option<&Path>) -> Result<Certificate, Fault> {
    let certificate = Certificate::from_json(text)?;
    if let Some(path) = script {
        let script = files::read_script(path)?;
        certificate
            .is_for(&script.text, &|file, names| script.columns(file, names))
            .map_err(|reason| Fault::invalid(format!("the certificate is not for {}: {reason}", path.display())))?;
    }
    Ok(certificate)
}
