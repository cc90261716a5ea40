//! The text of a script, to its model and the obligations of its claims.
#![no_main]

use driftproof::input::parse_columns;
use driftproof::prover::phase;
use driftproof::script::{self, Settings};
use driftproof::theory::{Chain, Choices};
use driftproof_fuzz::{EFFORT, with_stack};

/// A script's data file is the text after its first form feed, if it has one.
const DATA: &str = "a,b\n1,2\n2,0\n6,4\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        with_stack(|| _ = phase(EFFORT, || read(text)));
    }
});

fn read(text: &str) {
    let (text, data) = text.split_once('\x0c').unwrap_or((text, DATA));
    match script::read(text, &Settings::default(), &|_, names| parse_columns(data, names)) {
        Ok(model) => {
            let chain = Chain::new(&model);
            model.claims.iter().for_each(|claim| drop(chain.obligations(&claim.assertion, &Choices::default())));
        }
        Err(error) => assert!(error.span.is_none_or(|span| text.get(span).is_some()), "the span is not in the text"),
    }
}
