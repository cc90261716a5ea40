//! The JSON file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arith::Rational;
use crate::arith::meter::Runaway;
use crate::kernel::Cover;
use crate::script::{self, Columns, Model, ReadColumns, ScriptError, Settings};
use crate::theory::Choices;

const FORMAT: &str = "driftproof certificate";
const VERSION: u32 = 1;

/// A script, and proofs of all its claims. Nothing in it is trusted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    /// Always "driftproof certificate".
    format: String,
    /// The version of this format.
    version: u32,
    /// The text of the script.
    script: String,
    /// The constants that were set or tuned, each as an expression.
    settings: BTreeMap<String, String>,
    /// The columns of data that the script reads.
    data: Vec<DataRecord>,
    /// The weight, if the script says `V = auto`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) weight: Option<super::WeightRecord>,
    /// One for each `prove` statement, in their order.
    pub(super) claims: Vec<ClaimRecord>,
}

/// Columns of one data file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DataRecord {
    /// The path as the script gives it.
    file: String,
    /// The names as the script gives them.
    columns: Vec<String>,
    /// Each row as exact numbers, with a space between them.
    rows: Vec<String>,
}

/// The proof of one claim.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClaimRecord {
    /// The drift uses the Df that is derived from f, even though the script gives one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) derives_slope: bool,
    /// Where the polynomial that bounds the length of the first step touches it, if there is one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub(super) lengths: Vec<Rational>,
    /// One for each obligation, in the order in which they are derived from the script.
    pub(super) obligations: Vec<ObligationRecord>,
}

/// The proof of one obligation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObligationRecord {
    /// The kind of obligation.
    pub(super) name: String,
    /// The exact constant of an obligation that has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub(super) constant: Option<Rational>,
    /// The tree of cells, with the rule at each.
    pub(super) cover: String,
}

/// Why a file gets no verdicts.
#[derive(Debug, thiserror::Error)]
pub enum CertificateError {
    /// It is not JSON of the right shape.
    #[error("this is not a whole certificate: {0}")]
    Malformed(#[from] serde_json::Error),
    /// It has another format or version.
    #[error("this is `{format}`, version {version}, but only `{FORMAT}`, version {VERSION}, can be read")]
    Version {
        /// The format that it names.
        format: String,
        /// The version that it names.
        version: u32,
    },
    /// Its script cannot be read.
    #[error("the script in the certificate is in error: {0}")]
    Script(#[from] ScriptError),
    /// Reading it was broken off.
    #[error("{0} while the certificate was read")]
    Unread(#[from] Runaway),
    /// The replay of a claim was broken off, so it may hold or not.
    #[error("{cause} while the claim on line {line} was replayed")]
    Unfinished {
        /// The limit that was reached.
        cause: Runaway,
        /// The line of the claim in the script.
        line: usize,
    },
}

/// The JSON Schema of a certificate.
pub fn schema() -> String {
    pretty(&schemars::schema_for!(Certificate))
}

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("all keys are strings") + "\n"
}

impl ClaimRecord {
    pub(crate) fn new(choices: &Choices, obligations: Vec<ObligationRecord>) -> Self {
        Self { derives_slope: choices.derives_slope, lengths: choices.lengths.clone(), obligations }
    }
}

impl ObligationRecord {
    pub(crate) fn new(name: &str, constant: Option<Rational>, cover: &Cover) -> Self {
        Self { name: name.into(), constant, cover: cover.to_string() }
    }
}

impl From<&Columns> for DataRecord {
    fn from(data: &Columns) -> Self {
        let rows = data.rows.iter().map(|row| itertools::join(row, " ")).collect();
        Self { file: data.file.clone(), columns: data.names.clone(), rows }
    }
}

impl Certificate {
    pub(crate) fn new(
        script: &str,
        settings: &Settings,
        model: &Model,
        weight: Option<super::WeightRecord>,
        claims: Vec<ClaimRecord>,
    ) -> Self {
        let used = settings.constants.iter().filter(|(name, _)| model.settings_used.contains(name));
        let settings = used.map(|(name, value)| (name.clone(), value.clone())).collect();
        Self {
            format: FORMAT.into(),
            version: VERSION,
            script: script.into(),
            settings,
            data: model.data.iter().map(Into::into).collect(),
            weight,
            claims,
        }
    }

    /// The text of the file.
    pub fn to_json(&self) -> String {
        pretty(self)
    }

    /// Reads the text of a file, without checking any proof.
    pub fn from_json(text: &str) -> Result<Self, CertificateError> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u32,
        }
        let text = text.trim_start_matches('\u{feff}');
        let Header { format, version } = serde_json::from_str(text)?;
        if format != FORMAT || version != VERSION {
            return Err(CertificateError::Version { format, version });
        }
        Ok(serde_json::from_str(text)?)
    }

    /// The text of the script.
    pub fn script(&self) -> &str {
        &self.script
    }

    /// The constants that were set or tuned.
    pub fn settings(&self) -> &BTreeMap<String, String> {
        &self.settings
    }

    fn read(&self, text: &str, columns: ReadColumns) -> Result<Model, ScriptError> {
        script::read(text, &Settings { constants: self.settings.clone() }, columns)
    }

    /// The script, read with the settings and the data in the certificate.
    pub(crate) fn model(&self) -> Result<Model, ScriptError> {
        self.read(&self.script, &|file, names| {
            let record = self.data.iter().find(|record| record.file == file && record.columns == names);
            let row = |row: &String| {
                row.split(' ').map(Rational::parse).collect::<Option<Vec<_>>>().filter(|row| row.len() == names.len())
            };
            let rows = record.and_then(|record| record.rows.iter().map(row).collect::<Option<Vec<_>>>());
            rows.filter(|rows| !rows.is_empty()).ok_or_else(|| format!("the certificate lacks these columns of {file}"))
        })
    }

    /// Is this a certificate for that script and its data? Line ends and a byte-order mark do not count.
    pub fn is_for(&self, text: &str, columns: ReadColumns) -> Result<(), String> {
        let lines =
            |text: &str| text.trim_start_matches('\u{feff}').trim_end().lines().map(String::from).collect::<Vec<_>>();
        let (own, theirs) = (lines(&self.script), lines(text));
        if let Some(line) = (0..own.len().max(theirs.len())).find(|line| own.get(*line) != theirs.get(*line)) {
            return Err(format!("the scripts differ at line {}", line + 1));
        }
        let model = self.read(text, columns).map_err(|error| error.to_string())?;
        let own = self.model().map_err(|error| error.to_string())?;
        let changed = model.data.iter().find(|data| !own.data.contains(data));
        changed.map_or(Ok(()), |data| Err(format!("the data in {} differ", data.file)))
    }
}
