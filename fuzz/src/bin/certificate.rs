//! The text of a certificate, to its replay and its report.
#![no_main]

use driftproof::certificate::Certificate;
use driftproof::kernel::Cover;
use driftproof::prover::{check_with_effort, phase};
use driftproof::report::Report;
use driftproof_fuzz::{EFFORT, with_stack};
use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use serde_json::Value;

/// Steps of every kind, where `#` stands for a variable, `$` for a number, `%` for a count and `_` for a cover.
const STEPS: &str = "B(_)|Z(_)|P(_)|O(_)|H(_)|K(_)|K[w.](_)|K[k%;](_)|X%(_)|N#(_)|I#<(_)|I#>(_)|L#,%,$,$,$(_)|S#(_ _)|\
    S#,$(_ _)|C#,$(_ _)|C#,$(_ _ _)|A#(_ _)|Mp#<(_ _)|Ms#>(_ _)|Q#,#(_ _)|D#,#(_ _)|Rp|Rs|Gs|Gp[@$;<@$;.>]|\
    Ts%[h..]|Tp%b%[w.]|Ts%[k%;]|Ts%[@$;<>]|Ts%{#-#+-}(_)|Tp%{#--}";
const NUMBERS: [&str; 12] = ["0", "1", "-1", "2", "3", "0.5", "1/3", "7.5", "1e6", "1e-30", "1e300", "1e19999"];
const COUNTS: [&str; 10] = ["0", "1", "2", "2", "3", "4", "8", "16", "4096", "1048576"];

fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        with_stack(|| _ = phase(EFFORT, || replay(text)));
    }
});

fn replay(text: &str) -> Option<[String; 2]> {
    let certificate = Certificate::from_json(text).ok()?;
    let verification = check_with_effort(&certificate, None, EFFORT).ok()?;
    let report = Report::new(&verification, certificate.script(), "", &[]).ok()?;
    Some([report.latex(), report.markdown()])
}

// Most changes of a byte would only break the JSON, so most mutations work inside one string.
fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    match mutated(&bytes[..size], &mut Rng::with_seed(seed.into())).filter(|text| text.len() <= most) {
        Some(text) => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(bytes, size, most),
    }
});

fn mutated(bytes: &[u8], random: &mut Rng) -> Option<String> {
    let mut file: Value = serde_json::from_slice(bytes).ok().filter(|_| random.u8(..10) > 0)?;
    let mut fields = strings("", &mut file);
    fields.retain(|(key, _)| !["format", "name"].contains(key));
    let wanted = ["cover", "cover", "script", ""][random.usize(..4)];
    fields.retain(|(key, _)| key.starts_with(wanted));
    let (key, text) = random.choice(fields)?;
    *text = match text.parse::<Cover>() {
        Ok(mut cover) if random.bool() => {
            graft(&mut cover, random);
            cover.to_string()
        }
        _ if !["cover", "script"].contains(&key) && random.bool() => random.choice(NUMBERS)?.into(),
        _ => {
            let mut buffer = [text.as_bytes(), &[0; 32]].concat();
            let size = fuzzer_mutate(&mut buffer, text.len(), text.len() + 32);
            String::from_utf8_lossy(&buffer[..size]).into()
        }
    };
    Some(file.to_string())
}

/// Each string in a value, with the key that it stands under.
fn strings<'a>(key: &'a str, value: &'a mut Value) -> Vec<(&'a str, &'a mut String)> {
    match value {
        Value::String(text) => vec![(key, text)],
        Value::Array(items) => items.iter_mut().flat_map(|item| strings(key, item)).collect(),
        Value::Object(fields) => fields.iter_mut().flat_map(|(key, item)| strings(key, item)).collect(),
        _ => Vec::new(),
    }
}

/// Puts a random step above some part of a cover, or in its place.
fn graft(cover: &mut Cover, random: &mut Rng) {
    if random.u8(..4) > 0
        && let Some(child) = random.choice(&mut cover.children)
    {
        return graft(child, random);
    }
    let steps: Vec<_> = STEPS.split('|').collect();
    let filled = steps[random.usize(..steps.len())].chars().map(|letter| match letter {
        '#' => random.u8(..4).to_string(),
        '$' => NUMBERS[random.usize(..NUMBERS.len())].into(),
        '%' => COUNTS[random.usize(..COUNTS.len())].into(),
        '_' => cover.to_string(),
        _ => letter.into(),
    });
    if let Ok(grafted) = filled.collect::<String>().parse() {
        *cover = grafted;
    }
}
