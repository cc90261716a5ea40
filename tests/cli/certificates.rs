//! Writing certificates, and checking them.

use crate::{HALVING, Project, QUEUE};

#[test]
fn a_certificate_replays_with_nothing_else() {
    let project = Project::with(&[("a.drift", HALVING)]);
    let verified = project.run("verify a.drift --out out --set a=1/4 --json", 0).objects();
    let referee = Project::with(&[("paper.json", &project.read("out/a.cert.json"))]);
    referee.run("check paper.json", 0).says(&["f(x) = a*x + z", "a = 1/4", "SHA-256"]);
    referee.write("windows.json", &format!("\u{feff}{}", referee.read("paper.json").replace('\n', "\r\n")));
    referee.run("check windows.json", 0);
    assert_eq!(referee.run("check paper.json --precision 128 --json", 0).objects()[0]["bounds"], verified[0]["bounds"]);
}

#[test]
fn a_certificate_that_does_not_hold_is_invalid() {
    let project = Project::with(&[("a.drift", HALVING), ("b.drift", QUEUE)]);
    project.run("verify a.drift --out .", 0);
    project.run("check a.cert.json --script a.drift", 0);
    assert_eq!(project.run("check a.cert.json --script b.drift --json", 1).verdicts(), ["invalid"]);

    let certificate = project.read("a.cert.json");
    project.write("forged.json", &certificate.replace("a = 1/2", "a = 3/4"));
    assert_eq!(project.run("check forged.json --json", 1).verdicts(), ["invalid"]);
    project.run("check forged.json", 1).says(&["does not hold"]);
    assert_eq!(project.run("report forged.json", 1).out, "");

    project.write("cut.json", &certificate[..certificate.len() / 2]);
    assert_eq!(project.run("check cut.json --json", 2).verdicts(), ["error"]);
}

#[test]
fn a_failed_run_leaves_the_certificate_and_calls_it_stale() {
    let project = Project::with(&[("a.drift", HALVING)]);
    assert!(!project.run("verify a.drift --out out --set a=2", 1).out.contains("stale"));
    project.run("verify a.drift --out out", 0);
    let before = project.read("out/a.cert.json");
    project.run("verify a.drift --out out --set a=2", 1).says(&["a.cert.json is stale"]);
    project.write("a.drift", "state");
    let run = project.run("verify a.drift --out out --json", 2);
    assert!(run.verdicts() == ["error"] && run.err.contains("stale"));
    assert_eq!(project.read("out/a.cert.json"), before);
}

#[test]
fn an_edited_or_moved_script_keeps_its_certificate() {
    let project = Project::with(&[("old/a.drift", HALVING)]);
    project.run("verify old --out out", 0);
    project.write("old/a.drift", QUEUE);
    project.run("verify old --out out", 0);
    std::fs::rename(project.path("old"), project.path("new")).unwrap();
    project.run("verify new --out out", 0);
    assert_eq!(project.run("check out --script new/a.drift --json", 0).verdicts(), ["proved"]);
}

#[test]
fn scripts_with_one_name_never_overwrite_each_other() {
    let third = HALVING.replace("x = 3", "x = 4");
    let files = [("p/x/a.drift", HALVING), ("p/y/a.drift", QUEUE), ("p/z/y/A.drift", &third)];
    let plans: [&[&str]; 4] = [
        &["p", "p"],
        &["p --shard 1/3", "p --shard 2/3", "p --shard 3/3"],
        &["p/x", "p/y", "p/z", "p/y"],
        &["p/y", "p", "p/x"],
    ];
    for plan in plans {
        let project = Project::with(&files);
        plan.iter().for_each(|paths| drop(project.run(&format!("verify {paths} --out out"), 0)));
        for (script, _) in files {
            let mut verdicts = project.run(&format!("check out --json --script {script}"), 1).verdicts();
            verdicts.sort();
            assert_eq!(verdicts, ["invalid", "invalid", "proved"], "{plan:?}");
        }
    }
}

#[test]
fn a_certificate_that_cannot_be_written_is_an_error() {
    let project = Project::with(&[("a.drift", HALVING), ("file", ""), ("out/a.cert.json/in-the-way", "")]);
    project.run("verify a.drift --out file", 2).says(&["cannot use the folder file"]);
    project.run("verify a.drift --out out", 2).says(&["cannot write the certificate"]);
}
