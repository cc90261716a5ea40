//! Names and numbers in TeX's mathematics.

use std::fmt::Display;

use itertools::Itertools;

/// The letters that have a command, by the name that a script would spell out.
const GREEK: &str = "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho \
    σsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega";

fn greek() -> impl Iterator<Item = (char, &'static str)> {
    GREEK.split(' ').filter_map(|entry| Some((entry.chars().next()?, entry.get(2..)?)))
}

pub fn greek_letter(letter: char) -> Option<String> {
    greek().find(|entry| entry.0 == letter).map(|(_, name)| format!("\\{name}"))
}

pub fn greek_named(name: &str) -> Option<char> {
    greek().find(|entry| entry.1 == name).map(|(letter, _)| letter)
}

/// A user's name, with final digits as a subscript. No character of it can act as a command.
pub fn name(name: &str) -> String {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match &name[stem.len()..] {
        "" => word(name),
        digits => format!("{}_{{{digits}}}", word(stem)),
    }
}

fn word(word: &str) -> String {
    if greek_named(word).is_some() {
        return format!("{{\\{word}}}");
    }
    let run = |(is_plain, letters): (bool, String)| match letters.len() {
        1 if is_plain => letters,
        _ if is_plain => format!("\\mathrm{{{letters}}}"),
        _ => letters.chars().map(symbol).collect(),
    };
    let runs = word.chars().chunk_by(char::is_ascii_alphanumeric);
    runs.into_iter().map(|(is_plain, letters)| run((is_plain, letters.collect()))).collect()
}

fn symbol(letter: char) -> String {
    match (letter, greek_letter(letter)) {
        (_, Some(command)) => format!("{{{command}}}"),
        ('_', _) => r"\_".into(),
        ('₀'..='₉', _) => format!("{{}}_{{{}}}{{}}", u32::from(letter) - u32::from('₀')),
        _ if letter.is_alphanumeric() => format!("\\text{{{letter}}}"),
        _ => format!("\\text{{[U+{:04X}]}}", u32::from(letter)),
    }
}

/// A number that prints as `12`, `-9/10`, `1.25e-400` or `inf`.
pub fn number(value: impl Display) -> String {
    let text = value.to_string();
    match text.split_once(['e', 'E']) {
        Some(("1", exponent)) => format!("10^{{{exponent}}}"),
        Some((mantissa, exponent)) => format!("{mantissa} \\cdot 10^{{{exponent}}}"),
        None => text.replace("inf", r"\infty"),
    }
}

/// A step, as a power of ten where that is easier to read.
pub fn step(n: u64) -> String {
    match n.checked_ilog10() {
        Some(power @ 5..) if 10u64.pow(power) == n => format!("10^{{{power}}}"),
        _ => n.to_string(),
    }
}
