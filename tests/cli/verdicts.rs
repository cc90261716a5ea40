//! Verdicts, exit statuses and the small commands.

use crate::{FALSE, HALVING, Project, QUEUE};

fn too_ambitious() -> String {
    format!("{HALVING}prove distance(n = 1) <= 1e-9\n")
}

#[test]
fn a_proof_shows_its_laws_constants_and_bound() {
    let run = Project::with(&[("proofs/deep/halving.drift", HALVING)]).run("verify --steps 0,1e18 --within 1e-6", 0);
    run.says(&["normal(mean = 0, sd = 1)", "r = 0.5", "r^n/(1 - r)", "unique", "e-301029995663981195", "from n = 22"]);
}

#[test]
fn the_status_is_the_first_of_2_1_3_0() {
    let undecided = too_ambitious();
    let project = Project::with(&[("0", HALVING), ("1", FALSE), ("2", "state"), ("3", &undecided)]);
    assert_eq!(project.run("verify --json 3 0", 3).verdicts(), ["proved", "undecided", "proved"]);
    project.run("verify 3 1 0", 1);
    assert_eq!(project.run("verify --json 1 2 gone 0", 2).verdicts(), ["error", "refuted", "error", "proved"]);
}

#[test]
fn a_refuted_drift_blames_the_weight_alone() {
    let project = Project::with(&[("a.drift", HALVING)]);
    project.run("verify a.drift --set a=3/4", 1).says(&["is false at x = ", "nothing against the chain"]);
    let objects = project.run("verify a.drift --set a=3/4 --json", 1).objects();
    assert!(objects[0]["obligation"] == "drift" && objects[0]["witness"]["x"].is_string());
}

#[test]
fn an_error_shows_the_place_and_a_suggestion() {
    let project = Project::with(&[("a.drift", &HALVING.replace("normal", "nromal"))]);
    project.run("verify a.drift", 2).says(&["a.drift:3:11", "noise z ~ nromal(0, 1)", "did you mean `normal`?"]);
    assert_eq!(project.run("verify a.drift --json", 2).objects()[0]["line"], 3);
}

#[test]
fn bad_calls_are_errors() {
    let project = Project::with(&[("a.drift", HALVING), ("empty/notes.txt", "")]);
    for options in ["--steps 1.5", "--steps 2e18", "--within 0", "--shard 3/2", "--jobs 0", "--timeout 0", "--set a"] {
        project.run(&format!("verify a.drift {options}"), 2);
    }
    for line in ["verify --json", "verify empty --json", "verify a.drift --set typo=1 --json", "check gone --json"] {
        assert_eq!(project.run(line, 2).verdicts(), ["error"]);
    }
}

#[test]
fn shards_take_each_script_once_and_share_settings() {
    let project = Project::with(&[("proofs/a.drift", HALVING), ("proofs/b.drift", QUEUE), ("proofs/c.drift", HALVING)]);
    let files = |shard: &str| -> Vec<_> {
        let objects = project.run(&format!("verify --json --set a=1/4 --shard {shard}"), 0).objects();
        objects.iter().map(|object| object["file"].clone()).collect()
    };
    assert_eq!(files("1/2"), ["proofs/a.drift", "proofs/c.drift"]);
    assert_eq!(files("2/2"), ["proofs/b.drift"]);
    assert!(files("4/4").is_empty());
}

#[test]
fn several_rates_give_the_best_bound() {
    let script = format!("{HALVING}prove geometric(r = 0.9)\nprove distance(n = 20) <= 1e-5\n");
    let objects = Project::with(&[("a.drift", &script)]).run("verify a.drift --json --steps 20", 0).objects();
    let best = &objects[0]["bounds"][0]["distance"];
    assert_ne!(&objects[1]["bounds"][0]["distance"], best);
    assert_eq!(&objects[1]["bounds"][0]["best"], best);
    assert_eq!(&objects[2]["bounds"][0]["distance"], best);
}

#[test]
fn a_scaled_norm_gives_the_unscaled_bound_too() {
    let project = Project::with(&[("a.drift", &format!("norm l2 scaled [[1/10]]\n{HALVING}"))]);
    let objects = project.run("verify a.drift --json --steps 5", 0).objects();
    let value = |key: &str| objects[0]["bounds"][0][key].as_str().unwrap().parse::<f64>().unwrap();
    assert!((value("unscaled") / value("distance") - 10.0).abs() < 0.1);
}

#[test]
fn eval_encloses_the_kernel() {
    let project = Project::with(&[("a.drift", HALVING)]);
    let objects = project.run("eval a.drift --at x=1/3 --set a=1/3 --json", 0).objects();
    let [low, high] = [0, 1].map(|end| driftproof::arith::Rational::parse(objects[0]["KV"][end].as_str().unwrap()));
    let third = Some(driftproof::arith::Rational::new(1, 3));
    assert!(low <= third && third <= high);
    project.run("eval a.drift --at y=1", 2);
}

#[test]
fn the_starter_script_proves_and_replaces_nothing() {
    let project = Project::with(&[]);
    project.run("new", 0);
    project.run("verify", 0);
    project.write("mine.drift", "mine");
    project.run("new mine", 2).says(&["already exists"]);
    assert_eq!(project.read("mine.drift"), "mine");
}

#[test]
fn the_program_describes_itself() {
    let project = Project::with(&[]);
    project.run("--version", 0).says(&["arithmetic"]);
    project.run("completions bash", 0).says(&["--emit-weight"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_or_a_full_disk_is_an_error() {
    use std::process::{Command, Stdio};
    let project = Project::with(&[("proofs/a.drift", HALVING)]);
    for words in [&["verify"][..], &["verify", "--json"], &["completions", "zsh"]] {
        let closed = Stdio::from(std::io::pipe().unwrap().1);
        for sink in [closed, std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap().into()] {
            let mut command = Command::new(env!("CARGO_BIN_EXE_driftproof"));
            let output = command.current_dir(&project.0).args(words).stdout(sink).output().unwrap();
            assert_eq!(output.status.code(), Some(2));
            assert!(output.stderr.starts_with(b"error: cannot write the output"));
        }
    }
}
