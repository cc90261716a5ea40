//! `driftproof eval`.

use driftproof::arith::Range;
use driftproof::prover::{self, Options, Readings};
use driftproof::report::{rounded_down, rounded_up};
use itertools::Itertools;
use serde_json::json;

use super::arguments::{Eval, Format, Questions};
use super::finding::{Fault, Finding, Status};
use super::output::{self, Printer};
use super::{Fatal, files};

const DIGITS: i32 = 12;

pub fn run(arguments: &Eval) -> Result<Status, Fatal> {
    let readings = match prover::within(arguments.timeout, || read(arguments)).unwrap_or_else(|cause| Err(cause.into()))
    {
        Ok(readings) => readings,
        Err(fault) => {
            let format = if arguments.json { Format::Json } else { Format::Text };
            let mut printer = Printer::new(format, &Questions::default(), false);
            printer.print(&Finding::new(&arguments.script, Err(fault)))?;
            return printer.finish();
        }
    };
    output::write(&if arguments.json { as_json(&readings) } else { as_text(&readings) })?;
    Ok(Status::Proved)
}

fn read(arguments: &Eval) -> Result<Readings, Fault> {
    let options = Options { settings: arguments.overrides.settings(), ..Options::default() };
    let model = files::read_model(&arguments.script, &options)?;
    if let Some(name) = options.settings.constants.keys().find(|name| !model.settings_used.contains(name)) {
        return Err(Fault::error(format!("--set names `{name}`, but the script has no such constant")));
    }
    prover::evaluate(&model, &arguments.at).map_err(Fault::error)
}

/// The ends of an enclosure, rounded outward.
fn ends(range: &Range) -> [String; 2] {
    [
        range.lower().map_or("-inf".into(), |end| rounded_down(end, DIGITS).to_string()),
        range.upper().map_or("inf".into(), |end| rounded_up(end, DIGITS).to_string()),
    ]
}

fn as_json(readings: &Readings) -> String {
    let object: serde_json::Value = readings.iter().map(|(name, range)| (name, json!(ends(range)))).collect();
    format!("{object}\n")
}

fn as_text(readings: &Readings) -> String {
    let width = readings.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let line = |(name, range): &(String, Range)| match ends(range) {
        [low, high] if low == high => format!("{name:width$}  = {low}\n"),
        [low, high] => format!("{name:width$} in [{low}, {high}]\n"),
    };
    readings.iter().map(line).join("")
}
