//! `driftproof verify`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use driftproof::certificate::Certificate;
use driftproof::input;
use driftproof::prover::{self, Options, Verification};
use itertools::Itertools;

use super::arguments::Verify;
use super::finding::{Fault, Finding, Status};
use super::output::Printer;
use super::store::Store;
use super::{Fatal, files, progress};

pub fn run(arguments: &Verify) -> Result<Status, Fatal> {
    let mut printer = Printer::new(arguments.style.format(), &arguments.questions, arguments.emit_weight);
    let mut scripts = Vec::new();
    for path in &arguments.paths {
        match input::find_scripts(path) {
            Ok(found) => scripts.extend(found),
            Err(reason) => printer.print(&Finding::new(path, Err(Fault::error(reason))))?,
        }
    }
    let scripts = scripts.into_iter().unique().collect_vec();
    match prepare(arguments, &scripts) {
        Ok(store) => {
            let in_shard = |(position, _): &(usize, _)| arguments.shard.is_none_or(|shard| shard.holds(*position));
            for (_, path) in scripts.iter().enumerate().filter(in_shard) {
                verify_one(path, arguments, store.as_ref(), &mut printer)?;
            }
        }
        Err(reason) => printer.print(&Finding::bad_call(reason))?,
    }
    printer.finish()
}

/// Finds the faults of the call before any long work is done. It looks at the scripts of all shards.
fn prepare(arguments: &Verify, scripts: &[PathBuf]) -> Result<Option<Store>, String> {
    if let Some(name) = unused_setting(&options(arguments), scripts) {
        return Err(format!("--set names `{name}`, but no script has such a constant"));
    }
    let open = |folder: &PathBuf| {
        Store::open(folder, scripts).map_err(|error| format!("cannot use the folder {}: {error}", folder.display()))
    };
    arguments.out.as_ref().map(open).transpose()
}

/// A script that cannot be read might use any setting, and gets an error of its own.
fn unused_setting(options: &Options, scripts: &[PathBuf]) -> Option<String> {
    let mut unused: BTreeSet<_> = options.settings.constants.keys().collect();
    for path in scripts {
        unused.first()?;
        let used = files::read_model(path, options).ok()?.settings_used;
        unused.retain(|name| !used.contains(name));
    }
    unused.pop_first().filter(|_| !scripts.is_empty()).cloned()
}

fn verify_one(path: &Path, arguments: &Verify, store: Option<&Store>, printer: &mut Printer) -> Result<(), Fatal> {
    let (result, certificate) = match prove(path, arguments) {
        Ok((verification, certificate)) => (Ok(verification), certificate),
        Err(fault) => (Err(fault), None),
    };
    let Some(store) = store else { return printer.print(&Finding::new(path, result)) };
    // Saved first, so that a closed pipe does not cost the proof.
    let saved = certificate.map(|certificate| store.save(path, &certificate.to_json()));
    printer.print(&Finding::new(path, result))?;
    match saved {
        Some(Ok(saved)) => return printer.note("certificate", &saved.display().to_string()),
        Some(Err(error)) => {
            printer.print(&Finding::new(path, Err(Fault::error(format!("cannot write the certificate: {error}")))))?;
        }
        None => {}
    }
    store.earlier(path).map_or(Ok(()), |earlier| {
        printer
            .note("warning", &format!("{} is stale: an earlier run wrote it, and it is left intact", earlier.display()))
    })
}

fn prove(path: &Path, arguments: &Verify) -> Result<(Verification, Option<Certificate>), Fault> {
    let script = files::read_script(path)?;
    let options = Options { progress: progress::listener(path.display().to_string()), ..options(arguments) };
    prover::verify(&script, &options).map_err(|error| Fault::in_script(error, &script.text))
}

fn options(arguments: &Verify) -> Options {
    Options {
        settings: arguments.overrides.settings(),
        tolerance: arguments.tolerance,
        timeout: arguments.timeout,
        effort: arguments.effort,
        steps: arguments.questions.steps.clone(),
        within: arguments.questions.within.clone(),
        progress: None,
    }
}
