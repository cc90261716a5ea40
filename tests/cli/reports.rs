//! Theorems and pages.

use std::process::Command;

use crate::{HALVING, Project, QUEUE};

const ODD_FILE: &str = "a&b_%#<i>`$x{.csv";

fn report(project: &Project, options: &str, format: &str) -> crate::Run {
    project.run(&format!("verify a.drift --out .{options}"), 0);
    project.run(&format!("report a.cert.json --steps 1000 --format {format}"), 0)
}

fn odd_project() -> Project {
    let script = format!(
        "# </pre><script>\nγ = 1/4\nstep_size = 1e-30\nшаг = 3\nr = 1\nstate x1 in [0, 10]\n\
         noise ξ ~ rows(\"{ODD_FILE}\")\nf(x1) = γ*x1 + step_size*шаг + r*ξ\nV(x1) = 1\nstart x1 = 0\nprove geometric\n"
    );
    Project::with(&[("a.drift", &script), (ODD_FILE, "ξ\n1\n2\n")])
}

#[test]
fn the_proposition_states_the_chain_the_bound_and_the_digest() {
    let project = Project::with(&[("a.drift", QUEUE)]);
    for format in ["latex", "markdown"] {
        let run = report(&project, "", format);
        let digest = driftproof::report::sha256(&project.read("a.cert.json"));
        run.says(&[r"\mathrm{max}(x + z,", "normal(mean = ", "V(x) = (x + 4)^{3}", "U = 1", "Lipschitz", &digest]);
        // C_3(1000), and 9/(1001·1002).
        run.says(&[r"3.98", r"8.974 \cdot 10^{-6}"]);
    }
}

#[test]
fn the_proposition_has_the_values_that_were_set() {
    report(&Project::with(&[("a.drift", HALVING)]), " --set a=1/3", "markdown").says(&["$a = 1/3$"]);
}

#[test]
fn formulas_keep_their_grouping() {
    let cases = [
        ("-x^2 - (x - 1)", "-x^{2} -(x -1)"),
        ("(-x)^2*-1", r"(-x)^{2}\,(-1)"),
        ("-x/2/(1 + x)*3", r"\frac{-x \cdot 3}{2\,(1 + x)}"),
        ("1e-9^2^(1/2)", r"(10^{-9})^{2^{1/2}}"),
        ("x*(x - 1)", r"x \cdot (x -1)"),
    ];
    let claims: String = cases.iter().map(|(formula, _)| format!("prove {formula} <= 9\n")).collect();
    let project = Project::with(&[("a.drift", &format!("state x in [0, 1]\n{claims}"))]);
    report(&project, "", "latex").says(&cases.map(|(_, tex)| tex));
}

#[test]
fn the_page_has_its_plots_and_loads_nothing() {
    let plane = "state x, y in [0, 1]\nnoise z ~ uniform(0, 1/2)\nf(x, y) = (x/2 + z, x*y/4)\nV(x, y) = 1\n\
                 start x = 1, y = 1\nprove geometric(r = 0.9)\n";
    for script in [QUEUE, plane] {
        let page = report(&Project::with(&[("a.drift", script)]), "", "html");
        page.says(&["<math", "certified margin", "Simulated, not certified"]);
        assert_eq!(page.out.matches("<svg").count(), 4);
        assert!(["<script", "src=", "href=", "url(", "class=\"tex\""].iter().all(|tag| !page.out.contains(tag)));
    }
}

#[test]
fn a_users_text_stays_text() {
    let project = odd_project();
    let page = report(&project, "", "html");
    page.says(&["&lt;/pre&gt;&lt;script&gt;", "a&amp;b_%#&lt;i&gt;"]);
    assert!(["<script", "<i>", "class=\"tex\""].iter().all(|tag| !page.out.contains(tag)));
    report(&project, "", "markdown").says(&[&format!("`` {ODD_FILE} ``"), r"\tilde{r} = 1"]);
    let latex = report(&project, "", "latex");
    latex.says(&[r"{\gamma}", r"a\symbol{38}b\symbol{95}\symbol{37}\symbol{35}"]);
    assert!(latex.out.is_ascii());
}

#[test]
#[ignore = "needs pdflatex"]
fn the_latex_compiles() {
    for project in [odd_project(), Project::with(&[("a.drift", QUEUE)])] {
        report(&project, "", "latex --out a.tex");
        let output =
            Command::new("pdflatex").args(["-halt-on-error", "a.tex"]).current_dir(&project.0).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}
