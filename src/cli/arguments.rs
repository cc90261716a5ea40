//! The commands and their options.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use driftproof::arith::Rational;
use driftproof::bound::MAX_STEPS;
use driftproof::script::{self, Settings};

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let is_fused = cfg!(any(target_arch = "aarch64", target_feature = "fma"));
    format!(
        "{} (arithmetic: doubles {} CPU flags, and MPFR)",
        env!("CARGO_PKG_VERSION"),
        if is_fused { "with" } else { "without" }
    )
});

const STATUSES: &str = "Exit status: 0 proved, 1 refuted or invalid, 2 error, 3 undecided. \
                        Over several claims it is the first of 2, 1, 3, 0 that occurs.";

#[derive(Parser)]
#[command(about, version = VERSION.as_str(), after_help = STATUSES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// The number of threads, which changes no result [default: one for each core]
    #[arg(long, short, global = true, value_name = "N", value_parser = jobs, display_order = 100)]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Prove the claims of scripts
    #[command(after_help = STATUSES)]
    Verify(Verify),
    /// Replay certificates, without any search
    Check(Check),
    /// Check a certificate, then write its theorem for a paper or as a page with plots
    Report(Report),
    /// Enclose V, KV, KU and the margin of each claim at one point
    Eval(Eval),
    /// Write a commented starter script
    New {
        /// Where to write it; an existing file is never replaced
        #[arg(default_value = "proofs/chain.drift")]
        path: PathBuf,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Verify {
    /// Scripts, or folders that are searched recursively for .drift files
    #[arg(default_value = "proofs", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub questions: Questions,
    /// How far a constant that is found may be from the best, as a share of 1 - r or of delta
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub tolerance: Option<f64>,
    /// Leave a claim undecided after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Multiply the fixed budget of work for each claim
    #[arg(long, value_name = "FACTOR", value_parser = positive_double)]
    pub effort: Option<f64>,
    /// Write DIR/NAME.cert.json for each script whose claims are all proved
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Take every Nth script, beginning with the Kth
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub shard: Option<Shard>,
    /// Print the V that `V = auto` found, as a definition for a script
    #[arg(long)]
    pub emit_weight: bool,
    #[command(flatten)]
    pub style: Style,
}

#[derive(Args)]
pub struct Check {
    /// Certificates, or folders of .cert.json files
    #[arg(required = true, value_name = "CERT")]
    pub paths: Vec<PathBuf>,
    /// Replay on MPFR alone, with this many bits
    #[arg(long, value_name = "BITS", value_parser = clap::value_parser!(u32).range(53..=65536))]
    pub precision: Option<u32>,
    /// Also confirm that the certificate is for this script and its data
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    #[command(flatten)]
    pub allowance: Allowance,
    #[command(flatten)]
    pub questions: Questions,
    #[command(flatten)]
    pub style: Style,
}

#[derive(Args)]
pub struct Report {
    #[arg(value_name = "CERT")]
    pub certificate: PathBuf,
    #[arg(long, value_enum, default_value_t = Markup::Markdown)]
    pub format: Markup,
    /// The rows of the table of bounds
    #[arg(long, value_name = "N,N,...", value_delimiter = ',', value_parser = steps)]
    pub steps: Vec<u64>,
    /// Write to this file and not to standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub allowance: Allowance,
}

#[derive(Args)]
pub struct Eval {
    #[arg(value_name = "FILE")]
    pub script: PathBuf,
    /// The value of each state and parameter
    #[arg(long, required = true, value_name = "NAME=VALUE,...", value_delimiter = ',', value_parser = coordinate)]
    pub at: Vec<(String, Rational)>,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

/// What one certificate may take.
#[derive(Args)]
pub struct Allowance {
    /// Give up on a certificate after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Multiply the fixed budget of work for the replay of each claim
    #[arg(long, value_name = "FACTOR", value_parser = positive_double, default_value = "1")]
    pub effort: f64,
}

#[derive(Args)]
pub struct Overrides {
    /// Override a constant of the script; may be repeated
    #[arg(long, value_name = "NAME=EXPR", value_parser = assignment)]
    set: Vec<(String, String)>,
}

impl Overrides {
    pub fn settings(&self) -> Settings {
        Settings { constants: self.set.iter().cloned().collect() }
    }
}

/// What is asked of the bounds.
#[derive(Args, Clone, Default)]
pub struct Questions {
    /// Print the bound at these steps
    #[arg(long, value_name = "N,N,...", value_delimiter = ',', value_parser = steps)]
    pub steps: Vec<u64>,
    /// Print the first step at which the bound is at most EPS
    #[arg(long, value_name = "EPS", value_parser = positive)]
    pub within: Option<Rational>,
}

#[derive(Args)]
pub struct Style {
    /// How to print the verdicts
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl Style {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// One object a line for each claim
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// JUnit XML
    Junit,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Markup {
    Latex,
    Markdown,
    Html,
}

/// The `index`th of `count` interleaved parts, counted from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub fn holds(self, position: usize) -> bool {
        position % self.count + 1 == self.index
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let parts = text.split_once('/').and_then(|(k, n)| Some(Shard { index: k.parse().ok()?, count: n.parse().ok()? }));
    parts.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or("expected K/N with K from 1 to N, such as 2/4")
}

fn jobs(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= 1024).ok_or("expected a whole number from 1 to 1024")
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected a name, `=` and a value, such as x=1/2")?;
    Ok((name.trim().into(), value.trim().into()))
}

fn coordinate(text: &str) -> Result<(String, Rational), String> {
    let (name, value) = assignment(text)?;
    Ok((name, number(&value)?))
}

fn number(text: &str) -> Result<Rational, String> {
    let value = script::read_constant(text).map_err(|error| error.message)?;
    value.as_number().cloned().ok_or("expected an exact decimal or fraction".into())
}

fn steps(text: &str) -> Result<u64, String> {
    let whole = number(text)?.to_i64().and_then(|whole| u64::try_from(whole).ok());
    whole.filter(|&whole| whole <= MAX_STEPS).ok_or("expected a whole number from 0 to 1e18".into())
}

fn positive(text: &str) -> Result<Rational, String> {
    Some(number(text)?).filter(Rational::is_positive).ok_or("expected a positive number".into())
}

fn positive_double(text: &str) -> Result<f64, String> {
    Some(positive(text)?.to_f64()).filter(|value| value.is_normal()).ok_or("the number is out of range".into())
}

fn share(text: &str) -> Result<f64, String> {
    Some(positive_double(text)?).filter(|&share| share < 1.0).ok_or("expected a number between 0 and 1".into())
}

/// A longer time could overflow the clock, and would never pass anyway.
fn seconds(text: &str) -> Result<Duration, String> {
    Ok(Duration::from_secs_f64(positive_double(text)?.min(1e9)))
}
