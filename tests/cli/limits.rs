//! Input that would take without end is refused, and a run that is stopped leaves only whole files.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{HALVING, Project, Run};

/// A slope that takes a sum over the rows at each state.
const OVER_ROWS: &str = "state x
noise z ~ normal(0, 1)
f(x) = 0.9*x + mean(tanh(a*x) for a in rows(\"data.csv\"))/100 + z
V(x) = 1
start x = 0
prove geometric(r = 0.99)
";
/// True, but so nearly false on so many cells that the search does not end.
const ENDLESS: &str = "state x, y, w in [1, 9]\nprove sin(x*y*w)^2 <= 1 - cos(x*y*w*(1 + 1e-14))^2 + 1e-9\n";

impl Project {
    /// Runs with 4 GB of address space, after the shell commands in `setup`. The time only guards against a hang.
    #[track_caller]
    fn run_capped(&self, setup: &str, line: &str, status: i32) -> Run {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args([
            "-c",
            &format!("ulimit -v 4000000; {setup} exec \"$0\" --jobs 2 {line}"),
            env!("CARGO_BIN_EXE_driftproof"),
        ]);
        self.expect(shell.timeout(Duration::from_secs(120)), status)
    }

    fn with_rows(files: &[(&str, &str)]) -> Self {
        let project = Self::with(files);
        project.write("data.csv", &format!("a\n{}", (0..50_000).map(|row| format!("0.{row:05}")).join("\n")));
        project
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).sorted().collect()
    }
}

/// A certificate for an inequality with this many conditions, each of which an exact range settles.
fn certificate(script: &str, conditions: usize, cover: &str) -> Value {
    let defined = std::iter::repeat_n(json!({"name": "defined", "cover": "Rp"}), conditions);
    let obligations = defined.chain([json!({"name": "inequality", "cover": cover})]).collect_vec();
    json!({
        "format": "driftproof certificate", "version": 1, "script": script.replace("; ", "\n"),
        "settings": {}, "data": [], "claims": [{"obligations": obligations}],
    })
}

fn halved(times: usize, piece: &str) -> String {
    (0..times).fold(piece.into(), |plan, _| format!("h{plan}{plan}"))
}

#[test]
fn a_small_certificate_cannot_stall_its_replay() {
    let poisson = "state x in [0, 1]; noise j ~ poisson(1); noise k ~ poisson(1); prove E[sin(x + j*k)] <= 2";
    let series = "state x in [2, inf); prove sqrt(x^2 + x) + log(x + sqrt(x + 1))*atan(x) <= 9*x";
    let double = "state x in [0, 1]; noise u ~ uniform(0, 1); noise v ~ uniform(0, 1); prove E[Phi(x + sin(u*v))] <= 2";
    for file in [
        certificate(poisson, 1, &format!("Tp2[{}]", "k1048576;".repeat(300))),
        certificate(series, 3, &format!("{}Gs{}", "X8(".repeat(40), ")".repeat(40))),
        certificate(double, 1, &format!("Tp12b4096[{}]", halved(6, &format!(".{}", halved(6, "."))))),
    ] {
        let project = Project::with(&[("a.json", &file.to_string())]);
        project.run_capped("", "check a.json --effort 0.01", 3).says(&[
            "budget of work ran out",
            "on line",
            "--effort",
        ]);
        for command in ["check", "report"] {
            let line = format!("{command} a.json --effort 1e9 --timeout 0.2");
            project.run_capped("", &line, 3).says(&["the time ran out", "--timeout"]);
        }
    }
}

#[test]
fn a_certificate_cannot_fill_the_memory() {
    let plain = || certificate("state x in [0, 1]; prove x <= sum(a for a in rows(\"d\"))", 0, "Rp");
    let (huge, mut lengths, mut data) = (json!(vec!["1e19999"; 1_000_000]), plain(), plain());
    lengths["claims"][0]["lengths"] = huge.clone();
    data["data"] = json!([{"file": "d", "columns": ["a"], "rows": huge}]);
    let wide = certificate("state x in [0, 1]; prove x <= 2", 0, &format!("B({}Rp)", "Rp ".repeat(1_000_000)));
    for file in [lengths, data, wide] {
        let project = Project::with(&[("a.json", &file.to_string())]);
        project.run_capped("", "check a.json --effort 0.1", 3).says(&["budget of work ran out"]);
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    let terms = |inner: &str| (1..=100).map(|k| format!("sin({k}*{inner})")).join(" + ");
    let nested = (0..5).map(|k| format!("c{} = {}", k + 1, terms(&format!("c{k}")))).join("\n");
    for (script, words) in [
        ("c = 1e999999999".into(), "too long"),
        ("c = 9^9^9".into(), "too large"),
        (format!("c = {}1", "1 + ".repeat(600_000)), "longer than 2 MB"),
        ("prove 1 <= 2\n".repeat(1001), "more than 1000 claims"),
        (format!("c0 = 1\n{nested}\nnoise z ~ normal(c5, 1)"), "while the script was read"),
        ("noise a ~ rows(\"/dev/zero\")".into(), "larger than 64 MB"),
        ("noise a ~ rows(\"gone.csv\")".into(), "gone.csv"),
    ] {
        Project::with(&[("a.drift", &script)]).run_capped("", "verify a.drift --json", 2).says(&[words]);
    }
    let project = Project::with(&[]);
    project.run_capped("", "verify /dev/zero", 2).says(&["larger than 4 MB"]);
    project.run_capped("", "check /dev/zero", 2).says(&["larger than 256 MB"]);
}

#[test]
fn a_timeout_ends_each_phase() {
    let (auto, tune) = (OVER_ROWS.replace("V(x) = 1", "V = auto"), format!("tune c in [1, 2]\n{ENDLESS}"));
    let project = Project::with_rows(&[("rows", OVER_ROWS), ("auto", &auto), ("search", ENDLESS), ("tune", &tune)]);
    project.run_capped("", "verify rows --timeout 1e-6", 2).says(&["the time ran out while the script was read"]);
    for script in ["search", "tune"] {
        project.run_capped("", &format!("verify {script} --effort 1e9 --timeout 1"), 3).says(&["the time ran out"]);
    }
    project.run_capped("", "verify auto --effort 1e9 --timeout 4", 3).says(&["the time ran out in the search for V"]);
    project.run_capped("", "eval auto --at x=1 --timeout 1", 3).says(&["the time ran out"]);

    project.run("verify rows --out .", 0);
    let line = "report rows.cert.json --format html --out page.html --timeout 0.5";
    project.run_capped("", line, 3).says(&["the time ran out"]);
    assert!(!project.path("page.html").exists());
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file() {
    let project = Project::with(&[("a.drift", HALVING)]);
    project.run("verify a.drift --out out", 0);
    let before = project.read("out/a.cert.json");
    project.write("a.drift", &format!("# {}\n{HALVING}", "long ".repeat(1000)));
    // As on a full disk, writing fails after the first block.
    project.run_capped("trap '' XFSZ; ulimit -f 1;", "verify a.drift --out out", 2).says(&["cannot write"]);
    assert_eq!(project.names_in("out"), [".sources", "a.cert.json"]);
    assert_eq!(project.read("out/a.cert.json"), before);
}

#[test]
fn ctrl_c_leaves_only_whole_files() {
    let project = Project::with(&[("proofs/last.drift", ENDLESS)]);
    // Most of the time for these goes into writing their certificates.
    (0..50).for_each(|index| project.write(&format!("proofs/a{index}.drift"), "prove 1 <= 2"));
    for lines in [1, 2, 3, 4, 5, 6, 7, 8, 50] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_driftproof"));
        command.current_dir(&project.0).args(["verify", "--json", "--out", "out", "--timeout", "120"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        output.nth(lines - 1).unwrap().unwrap();
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(2));

        let names = [project.names_in("out"), project.names_in("out/.sources")].concat();
        assert!(names.iter().all(|name| name.starts_with('a') || name == ".sources"), "{names:?}");
        project.run("check out", 0);
    }
}
