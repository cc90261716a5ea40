//! What the docs say of the file is true.

use std::path::Path;

use driftproof::certificate::{Certificate, schema};
use driftproof::kernel::Cover;
use driftproof::prover::{Verdict, check};

#[test]
fn the_schema_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/certificate.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, schema()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema(), "run this test with UPDATE_SCHEMA=1");
}

#[test]
fn the_example_holds() {
    let (_, rest) = include_str!("../../docs/certificates.md").split_once("```json").unwrap();
    let certificate = Certificate::from_json(rest.split_once("```").unwrap().0).unwrap();
    for precision in [None, Some(256)] {
        let verdict = check(&certificate, precision).unwrap().outcomes.remove(0).verdict;
        assert!(matches!(verdict, Verdict::Proved(_)), "{verdict:?}");
    }
}

#[test]
fn a_cover_is_written_as_it_is_read() {
    let text = "S0(C1,-1/3(Rp Ts4b128[wh@1e-9;<.k12;] Gp[@2;.>]) S0,0.5(A2(B(Z(P(O(H(X4(Rs))))))) \
        K[.][h..](Ms0<(N0(I1>(Rp)) Q0,1(D1,0(Rp Rp) L0,4,3.5,0.5,1(Gs))))))";
    assert_eq!(text.parse::<Cover>().unwrap().to_string(), text);
    for malformed in ["", "Rp ", "S0()", "S0(Rp  Rp)", "S0(Rp Rp", "S65536", "C0,1/0", "Tp2[@1.]"] {
        assert!(malformed.parse::<Cover>().is_err(), "{malformed}");
    }
}
