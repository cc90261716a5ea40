//! Scripts to models: values, conditions, errors and limits.

use std::path::Path;

use driftproof::arith::Rational;
use driftproof::expr::{Expr, NormKind, Op, Var};
use driftproof::input::{find_scripts, parse_columns, read_columns, read_script};
use driftproof::script::{Assertion, Model, ScriptError, Settings, Written, read, read_constant};
use itertools::Itertools;

const DATA: &str = "a,b\n1,2\n2,0\n6,4\n";
const CHAIN: &str = "state x\nnoise z ~ normal(0, 1)\nf(x) = x/2 + z\nV(x) = 1\nstart x = 0\n";

fn read_with(text: &str, set: &[(&str, &str)]) -> Result<Model, ScriptError> {
    let settings =
        Settings { constants: set.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect() };
    let work = || read(text, &settings, &|_, names| parse_columns(DATA, names));
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

fn model(text: &str) -> Model {
    read_with(text, &[]).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn excess(text: &str) -> Written {
    match model(text).claims.pop().unwrap().assertion {
        Assertion::Inequality { excess, .. } => excess,
        other => panic!("{other:?}"),
    }
}

/// A formula in the state x.
fn formula(definitions: &str, text: &str) -> Written {
    excess(&format!("state x\n{definitions}\nprove {text} <= 0"))
}

fn number(text: &str) -> Expr {
    Rational::parse(text).unwrap().into()
}

/// The value at x, with sums over rows written out.
fn at(expr: &Expr, x: &str) -> Expr {
    expr.at(Var(0), &number(x)).rewrite(&|node, again| {
        let Op::Rows(table) = node.op() else { return None };
        let row = |(row, weight)| again(&node.args()[0].substitute(&table.assignment(row))).scale(weight);
        Some(table.weights().iter().enumerate().map(row).sum())
    })
}

fn is_defined(written: &Written, x: &str) -> bool {
    written.conditions.iter().all(|condition| !at(&condition.fault, x).as_number().unwrap().is_positive())
}

/// Checks the marked text of the error, and some words of its message or help.
fn assert_error(text: &str, marked: &str, words: &str) {
    let error = read_with(text, &[]).err().unwrap_or_else(|| panic!("accepted: {text}"));
    let said = format!("{error}; {}", error.help.as_deref().unwrap_or_default());
    assert!(said.contains(words), "{text}: {said}");
    assert_eq!(error.span.map_or("", |span| &text[span]), marked, "{text}: {said}");
}

#[test]
fn every_case_is_read_unless_it_expects_an_error() {
    for path in find_scripts(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap() {
        let text = read_script(&path).unwrap();
        let columns = |file: &str, names: &[String]| read_columns(path.parent().unwrap(), file, names);
        let error = read(&text, &Settings::default(), &columns).err();
        assert_eq!(error.is_some(), text.contains("# expect: error"), "{}: {error:?}", path.display());
    }
}

#[test]
fn constants_are_exact_and_follow_precedence() {
    for (text, value) in [
        ("0.1 + 0.2", "3/10"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2**-1*4", "2"),
        ("2^-2^2", "1/16"),
        ("8/4/2", "1"),
        ("8/4*2", "4"),
        ("1 - 2 - 3", "-4"),
        ("1 - -+-2", "-1"),
        ("(-2)^(6/2)", "-8"),
        ("0^0", "1"),
        ("256^(3/2)", "4096"),
        (".5 + 1E-3 + 2.", "2.501"),
        ("3·2×2 − 1e−1", "11.9"),
        ("sign(0) + sign(-3) + abs(-5)", "4"),
        ("min(3, 1, 2) + max(3, 7, 5)", "8"),
        ("clip(5, 0, 2) + clip(-5, 1, 2)", "3"),
        ("ln(exp(2)) + log1p(expm1(3))", "5"),
        ("cosh(log(2)) - 2*sinh(log(2))", "-1/4"),
        ("tanh(0) + cos(π) + Phi(0)", "-1/2"),
        ("2*if 1 < 2 then 3 else 4 + 5", "6"),
        ("if 1 < 2 or 1 < 2 and 2 < 1 then 1 else 0", "1"),
        ("if not 1 < 2 and 2 < 1 then 1 else 0", "0"),
        ("if 1 > 2 then 1/0 else 7", "7"),
    ] {
        assert_eq!(read_constant(text), Ok(number(value)), "{text}");
    }
    for text in ["", "x", "1/0", "0*log(0)", "(-8)^(1/3)", "0^-1", "(1, 2)", "1 < 2", "inf", "1 2", "(-2)^pi"] {
        assert!(read_constant(text).is_err(), "{text}");
    }
}

#[test]
fn tests_pass_at_the_right_points() {
    for (test, passes) in [
        ("x < 0", "10000"),
        ("x <= 0", "11000"),
        ("x >= 1", "00011"),
        ("1 > x", "11100"),
        ("0 < x <= 1", "00110"),
        ("x < 0 or x > 1", "10001"),
        ("not (x < 0 or x > 1) and x < 1", "01100"),
    ] {
        let value = formula("", &format!("(if {test} then 1 else 0)")).value;
        assert_eq!(["-1", "0", "1/2", "1", "2"].map(|x| format!("{:?}", at(&value, x))).concat(), passes, "{test}");
    }
}

#[test]
fn the_domain_is_that_of_the_text() {
    let definitions = "raise(u, p) = u^p\nsafe(u) = if u > 0 then log(u) else 0\nfirst(u, w) = u";
    for (text, defined) in [
        ("x/x", "1101"),
        ("0*log(x)", "0001"),
        ("exp(log(x))", "0001"),
        ("log1p(x)", "0011"),
        ("sqrt(x)^2", "0011"),
        ("x^(3/2)", "0011"),
        ("x^(-1/2)", "0001"),
        ("x^-2*x^2", "1101"),
        ("x^x", "0001"),
        ("x^0", "1111"),
        ("(1/x)^0", "1101"),
        ("1/(1/x)", "1101"),
        ("raise(x, 2)", "1111"),
        ("raise(x, 1/2)", "0011"),
        ("safe(x)", "1111"),
        ("first(1, 1/x)", "1101"),
        ("(if x > 0 then raise(x, -1) else 0) + raise(x, -1)", "1101"),
        ("(if x >= 0 then 1/x else 1/(x + 1))", "1001"),
        ("(if x < 0 then 1/0 else 1)", "0011"),
        ("(if 1/x > 0 then 1 else 1)", "1101"),
        ("(if x > 0 and 1/x > 1 then 1 else 0)", "1111"),
        ("(if x >= 0 and 1/x > 1 then 1 else 0)", "1101"),
        ("(if x <= 0 or 1/x > 1 then 1 else 0)", "1111"),
        ("(if x < 0 or 1/x > 1 then 1 else 0)", "1101"),
        ("(if 0 < x < 1/x then 1 else 0)", "1111"),
        ("(if 0 <= x < 1/x then 1 else 0)", "1101"),
        ("0*sum(1/(x + a) for a in rows(\"d\"))", "0011"),
        ("sum(if b > 0 then x/b else 0 for b in rows(\"d\"))", "1111"),
        ("mean(x/b for b in rows(\"d\"))", "0000"),
    ] {
        let written = formula(definitions, text);
        let found = ["-2", "-1", "0", "1"].map(|x| u8::from(is_defined(&written, x)).to_string());
        assert_eq!(found.concat(), defined, "{text}");
    }
    assert_eq!(formula("", "log(x - 1)").conditions[0].demand, "the argument of `log(x - 1)` is positive");
}

#[test]
fn an_expectation_must_be_finite_even_if_it_cancels() {
    let written = formula("noise z ~ cauchy(0, 1)", "E[1/z] - E[1/z]");
    assert!(written.value.is_zero());
    let [divisor, finite] = &written.conditions[..] else { panic!("{written:?}") };
    assert!(divisor.fault.depends_on(Var(1)));
    assert_eq!((finite.fault.op(), finite.demand.as_str()), (&Op::Finite, "the expectation `E[1/z]` is finite"));
}

#[test]
fn names_mean_what_they_meant_where_they_were_written() {
    let definitions = "c = 10\nold(u) = abs(u) + c\nabs(c) = 2*abs(c)\npi = 3\nγ = 1";
    assert_eq!(at(&formula(definitions, "old(x) + abs(x) + pi + γ").value, "-1"), number("17"));
    assert_eq!(at(&formula("distance(u) = 2*u", "distance(x)").value, "4"), number("8"));
    assert_eq!(at(&excess("state x\nprove x >= 1").value, "5"), number("-4"));
}

#[test]
fn sums_run_over_rows() {
    let definitions = "g(u) = sum(a*u + b for (a, b) in rows(\"d\"))\nm = mean(a for a in rows(\"d\"))";
    assert_eq!(formula(definitions, "m").value, number("3"));
    assert_eq!(at(&formula(definitions, "g(g(x))").value, "1"), number("141"));
    assert_eq!(at(&formula(definitions, "mean(g(a*x) for a in rows(\"d\"))").value, "1"), number("33"));
}

#[test]
fn a_vector_fills_the_arguments() {
    let text = "state x, y\nf(x, y) = if x < 0 then (y, x) else (x, 2*y)\nV(x, y) = x + 10*y\nprove V(f(x, 3)) <= 0";
    assert_eq!(["-1", "1"].map(|x| at(&excess(text).value, x)), ["-7", "61"].map(number));
}

#[test]
fn the_slope_is_in_the_final_norm_and_inside_the_space() {
    let text = "state x, y in [0, 1]\nf(x, y) = (y/2, 0)\nprove Df(x, 0) <= 0\nnorm l1 scaled [[1, 0], [0, 4]]";
    let written = excess(text);
    assert_eq!(written.value, number("1/8"));
    assert_eq!(["-1", "0", "1", "2"].map(|x| is_defined(&written, x)), [false, true, true, false]);
    let own = model("state x\nf(x) = x/2\nDf(x) = 3\ng(x) = Df(x)\nprove g(x) <= 0\nprove g(x) <= 1\nprove x <= 1");
    let calls = |assertion: &Assertion| matches!(assertion, Assertion::Inequality { calls_slope: true, .. });
    assert_eq!(own.claims.iter().map(|claim| calls(&claim.assertion)).collect_vec(), [true, true, false]);
}

#[test]
fn a_model_has_all_that_the_script_says() {
    let model = model(
        "param p in [1/4, 1/2]\nstate x in [0, inf)\nstate y in (-inf, p]\nnoise z ~ normal(sd = 2, mean = p)\n\
         f(x, y) = (x/2,  # first\ny + z)\nV(x, y) = 1\n    + x\nnorm linf scaled [[0, 2], [1, 1]]\n\
         start y = p, x in [1, 2]\n\nprove polynomial(delta = p, b = 1/2)  # refuted later\nprove distance(n = 1e3) <= 1",
    );
    let [p, x, y, z] = [0, 1, 2, 3].map(|index| Expr::from(Var(index)));
    assert_eq!((&model.states[0].high, &model.states[1].high), (&None, &Some(p.clone())));
    assert_eq!(model.noises[0].description, "normal(mean = p, sd = 2)");
    assert_eq!([&model.map[0].value, &model.map[1].value], [&(x / number("2")), &(y + &p + number("2") * z)]);
    assert_eq!([&model.start[0].high.value, &model.start[1].low.value], [&number("2"), &p]);
    assert_eq!(model.norm.kind, NormKind::Linf);
    assert_eq!(model.norm.scaling.unwrap().1.iter().join(" "), "-0.5 1 0.5 0");
    assert_eq!(model.definitions[..2], ["f(x, y) = (x/2, y + z)", "V(x, y) = 1 + x"]);
    assert_eq!((model.claims[0].line, model.claims[0].text.as_str()), (12, "polynomial(delta = p, b = 1/2)"));
    assert!(matches!(&model.claims[0].assertion, Assertion::Polynomial { b, .. } if *b == Rational::new(1, 2)));
    assert!(matches!(model.claims[1].assertion, Assertion::Distance { n: 1000, .. }));
}

#[test]
fn settings_replace_constants_and_fix_tunables() {
    let text = "a = 2\nb = 1\ntune m in [1, 3]\nstate x\nf(x) = b + m\nprove x <= 1";
    let open = read_with(text, &[("b", "5*a"), ("other", "1")]).unwrap();
    assert_eq!((&open.map[0].value, open.tunables.len()), (&number("12"), 1));
    assert_eq!((open.settings_used, open.definitions[1].as_str()), (vec!["b".into()], "b = 5*a"));
    let fixed = read_with(text, &[("m", "3")]).unwrap();
    assert_eq!((&fixed.map[0].value, fixed.tunables.len()), (&number("4"), 0));
    for set in [("m", "3.1"), ("x", "1"), ("f", "1"), ("a", "b"), ("a", "1/0"), ("a", "1 +"), ("a", "1\nb = 2")] {
        assert!(read_with(text, &[set]).is_err(), "{set:?}");
    }
}

#[test]
fn scripts_are_read_as_people_type_them() {
    let plain = "# note\nstate x in [0, inf)\ng(x) = 2*x\n  - 1\nprove g(x) <= log(x)\n";
    for typed in [
        plain.replace('\n', "\r\n"),
        format!("\u{feff}{}", &plain[7..]),
        plain.replace(' ', "\t"),
        plain.replace(' ', "\u{a0}"),
        plain.trim_end().into(),
        plain.replace("2*x", ".2E1*x").replace("- 1", "- 1000*1E-3"),
        plain.lines().map(|line| format!("    {line}")).join("\n"),
        plain.replace('-', "−").replace('*', "·").replace("<=", "≤").replace("inf", "∞").replace("log", "ln"),
        plain.replace('x', "θ₁"),
        plain.replace('x', "index").replace("g(index) ", "iffy(index) "),
    ] {
        assert_eq!(excess(&typed).value, excess(plain).value, "{typed:?}");
    }
}

#[test]
fn syntax_errors_show_the_place_and_a_remedy() {
    for (text, marked, words) in [
        ("c = 2x", "x", "write `*` before `x`"),
        ("c = 2(1 + 3)", "(", "no implicit product"),
        ("stat x", "stat", "did you mean `state`?"),
        ("Prove geometric", "Prove", "did you mean `prove`?"),
        ("state x [0, 1]", "[", "`in`"),
        ("state x in (0, 1]", "(", "cannot be open"),
        ("state x in [0, inf]", "]", "round bracket"),
        ("noise z = normal(0, 1)", "=", "`~`"),
        ("c = (1 + 2\nstate x", "(", "never closed"),
        ("c = 1 + 2)", ")", "closes no bracket"),
        ("c = 1 +\n2", "", "indent"),
        ("c = 1\n  d = 2", "d", "indented deeper"),
        ("c = if 1 < 2 then 3", "", "needs an `else`"),
        ("c = if 1 < 2 than 3 else 4", "than", "did you mean `then`?"),
        ("c = if 1 == 2 then 3 else 4", "=", "comparisons are"),
        ("start = 1", "=", "reserved"),
        ("c = 0,5", ",", "decimals take a point"),
        ("c = 2²", "²", "write `^2`"),
        ("state x in ℝ", "ℝ", "`(-inf, inf)`"),
        ("\u{1b}[32mstate x", "\u{1b}", "colour code"),
        ("c = 2 – 1", "–", "U+2013"),
        ("c = \u{200b}1", "\u{200b}", "U+200B"),
        ("# note\rprove 1 <= 0", "\r", "line ends"),
        ("norm l3", "l3", "`linf`"),
    ] {
        assert_error(text, marked, words);
    }
}

#[test]
fn errors_of_meaning_show_the_place_and_a_remedy() {
    for (text, marked, words) in [
        ("", "", "no claim"),
        ("alpha = 1\ng(u) = alpah", "alpah", "did you mean `alpha`?"),
        ("g(u) = g(u)", "g", "cannot call itself"),
        ("g(u) = u + x\nprove g(1) <= 1", "x", "only through its arguments"),
        ("g(u, u) = u", "u", "declared twice"),
        ("z = 1", "z", "declared twice"),
        ("c = 0*log(0)", "0*log(0)", "`log(0)` is positive"),
        ("c = z", "z", "is noise"),
        ("noise w ~ normall(0, 1)", "normall", "did you mean `normal`?"),
        ("noise w ~ normal(x, 1)", "x", "move the dependence into f"),
        ("noise w ~ normal(0, -1)", "-1", "`sd` of `normal` must be positive"),
        ("noise w ~ normal(0, var = 1)", "var", "sd = …"),
        ("noise w ~ normal(0, mean = 1)", "1", "given twice"),
        ("noise w ~ normal(0)", "normal", "needs `sd`"),
        ("noise w ~ discrete(0: 0.5, 1: 0.4)", "0.4", "add up to 0.9"),
        ("noise w ~ rows(\"d\")", "\"d\"", "column `w`"),
        ("param p in [1, 0]", "[1, 0]", "is empty"),
        ("param p in [0, 2]\nstate y in [p, 1]", "[p, 1]", "may be empty"),
        ("param p in [0, inf)", "[0, inf)", "infinite end"),
        ("param p in [0, 1]\nc = 1/p", "1/p", "is not 0"),
        ("param p in [1, 2]\ng(u) = 2^u\nprove g(p) <= 1", "u", "cannot be in an exponent"),
        ("param p in [2, 3]\nprove polynomial(b = p)", "p", "is a parameter"),
        ("U(x) = 1 + 0*z", "z", "V and U may not use"),
        ("U = 2\nprove polynomial(b = 2)", "polynomial", "write `U(x) = …`"),
        ("norm l2 scaled [[0]]", "norm l2 scaled [[0]]", "singular"),
        ("norm l2 scaled [[1, 0]]", "norm l2 scaled [[1, 0]]", "1 by 1"),
        ("start x = 1", "x", "two starts"),
        ("state y", "f", "write `f(x, y)`"),
        ("prove geometrc", "geometrc", "did you mean `geometric`?"),
        ("prove polynomial(b = sqrt(2))", "sqrt(2)", "exact fraction"),
        ("prove distance(n = 1) <= 1\nprove geometric", "distance", "rate claim above"),
        ("prove geometric\nprove distance(n = 1/2) <= 1", "1/2", "whole number"),
        ("prove x < 1", "x < 1", "strict"),
        ("prove 0 <= x <= 1", "0 <= x <= 1", "one comparison"),
        ("prove E[f(x)] <= f(x)", "z", "only inside `E[…]`"),
        ("prove E[z*E[z]] <= 1", "E[z]", "inside another"),
        ("g(u) = E[z]\nprove g(x) <= 1", "E[z]", "only be written in `prove"),
        ("prove max(x) <= 1", "max", "2 or more"),
    ] {
        assert_error(&format!("{CHAIN}{text}"), marked, words);
    }
    for (line, words) in [("f(x) = x/2 + z\n", "`f`"), ("V(x) = 1\n", "`V`"), ("start x = 0\n", "`start`")] {
        assert_error(&(CHAIN.replace(line, "") + "prove geometric"), "geometric", words);
    }
    assert_error("state x, y\nf(y, x) = (x, y)", "y", "in the place of the state `x`");
    assert_error("state x, y\nf(x, y) = x", "x", "1 component");
    assert_error("state x, y\nstart x = 0", "start x = 0", "`y` has no start");
    let text = "state x\n\nprove y <= 1";
    assert_eq!(read_with(text, &[]).unwrap_err().place(text), Some((3, 7)));
}

#[test]
fn scripts_past_the_limits_are_refused() {
    let tower = |step: &str, count: usize| {
        let functions =
            (0..count).map(|index| format!("g{}(x) = {}", index + 1, step.replace('g', &format!("g{index}"))));
        format!("g0(x) = x*x + 1/3\n{}\nprove g{count}(2) <= 1", functions.format("\n"))
    };
    for (text, words) in [
        (" ".repeat(5 << 20), "larger than"),
        (format!("c = {}1{}", "(".repeat(100_000), ")".repeat(100_000)), "nest"),
        (format!("c = {}1", "if 1 < 2 then 1 else ".repeat(100_000)), "nest"),
        (format!("c = {}1", "1^".repeat(1000)), "tower"),
        ("c = 1e999999999".into(), "too long"),
        (format!("c = {}1", "1e19999 + ".repeat(2000)), "too long"),
        ("c = 9^9^9".into(), "too large"),
        (tower("g(g(x))", 60), "too long"),
        (tower("sin(g(x))", 500), "operations deep"),
        (tower("g(x)", 5000), "too deeply"),
        (tower("(g(x), g(x))", 60), "too large"),
        (format!("state x\nprove log({}) <= 1", (1..60).map(|k| format!("(x + {k})")).join("*")), "too many cases"),
        (format!("state {}", (0..2000).map(|k| format!("x{k}")).join(", ")), "more than 1984"),
    ] {
        let error = read_with(&text, &[]).unwrap_err();
        assert!(format!("{error:?}").contains(words), "{words}: {error:?}");
    }
    assert!(read_with(&tower("g(x) + g(x)", 200), &[]).is_ok());
}

#[test]
fn large_scripts_within_the_limits_are_read() {
    assert_eq!(at(&formula("", "0.5^1100*x^1000").value, "2"), number("2").powi(-100));
    assert_eq!(
        at(&formula("", &(1..=10_000).map(|k| format!("abs(x + {k})")).join(" + ")).value, "0"),
        number("50005000")
    );
    let states = (0..500).map(|k| format!("x{k}")).join(", ");
    let map = (0..500).map(|k| format!("x{k}/2 + x{}/4", (k + 1) % 500)).join(",\n");
    let model = model(&format!("state {states}\nf({states}) = ({map})\nprove x0 <= 1"));
    assert_eq!(model.map[499].value, Expr::from(Var(499)) / number("2") + Expr::from(Var(0)) / number("4"));
}

proptest::proptest! {
    #[test]
    fn a_damaged_script_never_panics(
        edits in proptest::collection::vec((0_usize..400, 0_usize..4, "[-+*/^(),\\[\\]<=:\"#\n\r xz01é−∞²]{0,2}"), 1..4),
    ) {
        let more = "noise a ~ discrete(1: 1/2, 2: 1/2)\ng(u) = if 0 < u < 1 then log(u) else sum(b/u for b in rows(\"d\"))\n\
            norm l1 scaled [[2]]\nparam p in [0, 1]\nprove E[g(a*x)*Df(x)] <= p^2\nprove geometric(r = 0.5)\n";
        let mut characters = CHAIN.chars().chain(more.chars()).collect_vec();
        for (at, removed, inserted) in edits {
            let at = at % (characters.len() - removed);
            characters.splice(at..at + removed, inserted.chars());
        }
        let text = String::from_iter(characters);
        if let Err(ScriptError { span: Some(span), .. }) = read_with(&text, &[]) {
            assert!(text.get(span).is_some());
        }
    }
}
