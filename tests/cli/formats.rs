//! Output for CI systems.

use crate::{FALSE, HALVING, Project};

#[test]
fn annotations_point_at_the_claim() {
    let project = Project::with(&[("proofs/a.drift", HALVING), ("proofs/b.drift", FALSE), ("proofs/c.drift", "\n?")]);
    project.run("verify --format github", 2).says(&[
        "::notice file=proofs/a.drift,line=7,title=proved%3A geometric(r = 1/2)::",
        "::error file=proofs/b.drift,line=2,title=refuted%3A x <= 1/2::",
        "::error file=proofs/c.drift,line=2,",
    ]);
}

#[test]
fn junit_counts_failures_and_errors() {
    let project = Project::with(&[("proofs/a.drift", HALVING), ("proofs/b.drift", FALSE), ("proofs/c.drift", "?")]);
    let run = project.run("verify --format junit --out out", 2);
    run.says(&[r#"tests="3" failures="1" errors="1">"#, r#"name="line 2: x &lt;= 1/2""#, r#"<failure type="refuted""#]);
    assert!(run.out.starts_with("<?xml") && run.out.ends_with("</testsuites>\n"));
}

#[test]
#[cfg(unix)]
fn a_file_name_stays_text() {
    let project = Project::with(&[("proofs/a,b%0A\n::warning::<i>&\"\u{1b}.drift", FALSE)]);
    let annotations = project.run("verify --format github", 1).out;
    assert!(annotations.lines().count() == 1 && annotations.contains("a%2Cb%250A\u{fffd}%3A%3Awarning"));
    project.run("verify --format junit", 1).says(&["&lt;i&gt;&amp;&quot;\u{fffd}.drift"]);
    assert!(!project.run("verify", 1).out.contains('\u{1b}'));
}
