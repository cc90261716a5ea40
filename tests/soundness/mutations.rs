//! No change to a certificate gets a false statement accepted.

use driftproof::certificate::{Certificate, CertificateError};
use driftproof::prover::{Options, Script, Verdict, check, verify};
use serde_json::{Value, json};

use super::{DATA, accepts};

const QUEUE: &str = "state x in [0, inf); noise z ~ normal(-1/2, 1); f(x) = max(x + z, 0); V(x) = (x + 4)^3; \
    start x = 0; prove polynomial(b = 3)";
const DESCENT: &str = "state x; noise (a, b) ~ rows(\"data.csv\"); f(x) = x - a*(a*x - b)/40; V(x) = 1; \
    start x = 0; prove geometric(r = 0.7)";

/// True scripts, each with a change of its text that makes it false.
const NEAR_MISSES: [(&str, &str, &str); 5] = [
    (QUEUE, "normal(-1/2", "normal(1/100"),
    (DESCENT, "r = 0.7", "r = 0.65"),
    ("state x; prove x*sin(x) <= x^2/4 + 0.97", "0.97", "0.96"),
    ("state x in [0, 3]; noise z ~ normal(0, 1); prove E[sin(x + z)] <= 0.61", "0.61", "0.606"),
    ("state x in [0, inf); noise k ~ poisson(1); prove E[1/(1 + x + k)] <= 0.64", "0.64", "0.632"),
];

fn certificate(script: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data.csv"), DATA).unwrap();
    let script = Script { text: script.replace("; ", "\n"), directory: folder.path().into() };
    let (verification, certificate) = verify(&script, &Options::default()).unwrap();
    let file = certificate.unwrap_or_else(|| panic!("{:?}", verification.outcomes)).to_json();
    let file = serde_json::from_str(&file).unwrap();
    assert!(holds(&file));
    file
}

fn holds(file: &Value) -> bool {
    let verification = Certificate::from_json(&file.to_string()).and_then(|certificate| check(&certificate, None));
    verification.is_ok_and(|all| all.outcomes.iter().all(|outcome| matches!(outcome.verdict, Verdict::Proved(_))))
}

fn changed(file: &Value, change: impl FnOnce(&mut Value)) -> Value {
    let mut file = file.clone();
    change(&mut file);
    file
}

fn obligations(file: &mut Value) -> &mut Vec<Value> {
    file["claims"][0]["obligations"].as_array_mut().unwrap()
}

fn covers(file: &Value) -> Vec<String> {
    obligations(&mut file.clone()).iter().map(|record| record["cover"].as_str().unwrap().into()).collect()
}

fn with_cover(file: &Value, index: usize, cover: &str) -> Value {
    changed(file, |file| obligations(file)[index]["cover"] = cover.into())
}

#[test]
fn every_claim_and_obligation_is_needed_once() {
    let file = certificate(QUEUE);
    for index in 0..covers(&file).len() {
        assert!(!holds(&changed(&file, |file| drop(obligations(file).remove(index)))));
        let surplus = obligations(&mut file.clone())[index].clone();
        assert!(!holds(&changed(&file, |file| obligations(file).push(surplus))));
    }
    assert!(!holds(&changed(&file, |file| file["claims"] = json!([]))));
    assert!(!holds(&changed(&file, |file| obligations(file).clear())));
}

#[test]
fn a_dropped_leaf_leaves_a_gap() {
    let (file, mut dropped) = (certificate(NEAR_MISSES[2].0), 0);
    for (index, cover) in covers(&file).iter().enumerate() {
        for (start, _) in cover.match_indices(' ') {
            let end = start + 1 + cover[start + 1..].find([' ', '(', ')']).unwrap();
            if !cover[end..].starts_with('(') {
                assert!(!holds(&with_cover(&file, index, &[&cover[..start], &cover[end..]].concat())));
                dropped += 1;
            }
        }
    }
    assert!(dropped > 0);
}

#[test]
fn a_better_constant_is_refused() {
    let (file, mut tried) = (certificate(QUEUE), 0);
    for (index, record) in obligations(&mut file.clone()).iter().enumerate() {
        let Some(constant) = record["constant"].as_str() else { continue };
        let constant = driftproof::arith::Rational::parse(constant).unwrap().to_f64();
        for better in [json!((constant - constant.abs() / 10.0).to_string()), Value::Null] {
            assert!(!holds(&changed(&file, |file| obligations(file)[index]["constant"] = better)));
        }
        tried += 1;
    }
    assert_eq!(tried, 3, "the floor, delta and the first step");
}

#[test]
fn a_rate_of_one_is_refused_though_its_cover_holds() {
    let file = certificate(&DESCENT.replace("(r = 0.7)", ""));
    let index = obligations(&mut file.clone()).iter().position(|record| record["name"] == "drift").unwrap();
    let with_rate = |r: &str| changed(&file, |file| obligations(file)[index]["constant"] = r.into());
    assert!(holds(&with_rate("0.99")) && !holds(&with_rate("1")));
}

#[test]
fn changed_data_and_settings_are_replayed() {
    let file = certificate(&format!("scale = 40; {}", DESCENT.replace("/40", "/scale")));
    for rows in [json!(["1 2", "2 0", "1 4"]), json!([]), json!(["1 2", "2"]), json!(["1 2", "2 1/0"])] {
        assert!(!holds(&changed(&file, |file| file["data"][0]["rows"] = rows)));
    }
    assert!(!holds(&changed(&file, |file| file["data"] = json!([]))));
    assert!(!holds(&changed(&file, |file| file["settings"] = json!({"scale": "400"}))));
}

#[test]
fn a_cut_off_file_or_another_version_is_no_certificate() {
    let file = certificate(DESCENT);
    let text = file.to_string();
    assert!((0..text.len()).all(|length| Certificate::from_json(&text[..length]).is_err()));
    for (field, value) in [("version", json!(2)), ("format", json!("other"))] {
        let text = changed(&file, |file| file[field] = value).to_string();
        assert!(matches!(Certificate::from_json(&text), Err(CertificateError::Version { .. })));
    }
    assert!(!holds(&changed(&file, |file| file["proved"] = json!(true))));
}

#[test]
fn deep_nesting_is_refused() {
    let file = certificate("state x in [0, 1]; noise u ~ uniform(0, 1); prove E[sin(u)] <= 1");
    let last = covers(&file).len() - 1;
    let nested = |depth: usize| format!("{}Rp{}", "B(".repeat(depth), ")".repeat(depth));
    assert!(holds(&with_cover(&file, last, &nested(1000))));
    assert!(!holds(&with_cover(&file, last, &nested(100_000))));
    assert!(!holds(&with_cover(&file, last, &format!("Tp2[{}]", "h".repeat(100_000)))));
}

#[test]
fn no_edit_of_a_cover_proves_a_false_script() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet = b"0123456789-/.,;()[] <>@hwkpsbRTGSCABZKMPNIQDOHLX";
    for (script, old, new) in NEAR_MISSES {
        let file = certificate(script);
        let file = changed(&file, |file| file["script"] = file["script"].as_str().unwrap().replace(old, new).into());
        assert!(!holds(&file), "{script}");
        let covers = covers(&file);
        let places: Vec<_> =
            covers.iter().enumerate().flat_map(|(index, cover)| (0..cover.len()).map(move |at| (index, at))).collect();
        for _ in 0..150 {
            let ((index, at), byte) = (places[random.usize(..places.len())], alphabet[random.usize(..alphabet.len())]);
            let mut cover = covers[index].clone();
            let (removed, inserted) = [(0, 1), (1, 0), (1, 1)][random.usize(..3)];
            cover.replace_range(at..at + removed, &char::from(byte).to_string().repeat(inserted));
            assert!(!holds(&with_cover(&file, index, &cover)), "{script}: {cover}");
        }
    }
}

/// A tree of steps with any arguments, in which each has as many children as it usually needs.
fn random_cover(random: &mut fastrand::Rng, depth: usize) -> String {
    let leaves = "Rp Rs Gp Gs Tp0 Ts3 Tp4b64[w.] Ts4[.] Ts6[w.] Gs[wh..] Ts2[<] Ts4[@1;.>] Gp[@-1;<@1;.>] Ts1[k9;]";
    let steps = [
        "B Z P O H K K[.] K[w.] X2 X4 N# I#< I#> L#,2,2,1/2,1 L#,4,1,9,3 L#,1,7/2,1,1/2",
        "S# S#,$ C#,$ A# Mp#< Ms#< Mp#> Ms#> Q0,1 D1,0",
        "C#,$",
    ];
    let children: usize = if depth == 0 { 0 } else { [0, 1, 1, 1, 1, 2, 2, 3][random.usize(..8)] };
    let words: Vec<_> = children.checked_sub(1).map_or(leaves, |index| steps[index]).split(' ').collect();
    let point = ["0", "1", "-1", "1/2", "2", "1e400"][random.usize(..6)];
    let step = words[random.usize(..words.len())].replace('#', ["0", "0", "1"][random.usize(..3)]).replace('$', point);
    let covers: Vec<_> = (0..children).map(|_| random_cover(random, depth - 1)).collect();
    if covers.is_empty() { step } else { format!("{step}({})", covers.join(" ")) }
}

#[test]
fn no_random_cover_proves_a_false_claim() {
    let claims = [
        "state x in [0, 1]; prove sign(x) >= 1",
        "state x in [0, 1]; noise z ~ uniform(0, 1); prove E[if z < x then cos(z)/x else 0] >= 1/2",
        "state x in [0, 1]; noise z ~ discrete(0: 1/2, 1: 1/2); prove E[sign(x + z)] >= 1",
        "state x in [2, inf); prove sqrt(x^2 + x) <= x + 0.4999",
        "state x in [2, inf); prove atan(x) + sin(x^2) <= 2.57",
        "state x, y in [2, inf); prove log(x + y) <= log(x) + 1e9",
        "state x in [2, inf); noise z ~ normal(0, 1); prove E[sqrt(1 + (x + z)^2)] <= sqrt(1 + x^2)",
        "state x in [2, inf); noise z ~ pareto(1, 3/2); prove E[max(z - x, 0)] <= 100/x",
        "state x in [2, inf); noise z ~ exponential(1); prove E[if z > x then sin(z) else 0] >= 0",
        "state x in [2, inf); noise z ~ poisson(1); prove E[log(x + z)] <= log(x) + 0.99/x",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for (claim, _) in itertools::iproduct!(claims, 0..super::formula::seeded(300).cases) {
        let cover = random_cover(&mut random, 4);
        assert!(!accepts(claim, &cover), "{claim}: {cover}");
    }
}
