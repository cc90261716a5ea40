//! Words for a statement that the grammar does not match. Nothing here can make a script pass.

use itertools::Itertools;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::parser::Rule;
use super::{ScriptError, Span};

const STATEMENTS: [&str; 7] = ["state", "noise", "param", "tune", "norm", "start", "prove"];
const OTHER_KEYWORDS: [&str; 10] = ["in", "for", "if", "then", "else", "and", "or", "not", "inf", "auto"];

/// Characters, and what to do about them.
const ADVICE: &[(&str, &str)] = &[
    ("–—‐‑‒", "write `-`"),
    ("÷⁄∕", "write `/`"),
    ("∗•∙", "write `*`"),
    ("²", "write `^2`"),
    ("³", "write `^3`"),
    ("⁰¹⁴⁵⁶⁷⁸⁹⁻", "write powers with `^`"),
    ("½⅓⅔¼¾", "write fractions with `/`, as in `1/2`"),
    ("√", "write `sqrt(…)`"),
    ("ℝ", "write a range, such as `(-inf, inf)` or `[0, inf)`"),
    ("∈", "write `in`"),
    ("∼", "write `~`"),
    ("≦", "write `<=`"),
    ("≧", "write `>=`"),
    ("“”„‘’'", "a path goes in straight double quotes, and names have no primes"),
    ("{}", "write round brackets"),
    ("|", "write `abs(…)` for an absolute value, and `or` in a test"),
    ("&", "write `and`"),
    ("!≠", "tests compare with `<`, `<=`, `>` and `>=`, and are negated with `not`"),
    (";", "put each statement on a line of its own"),
    ("%", "comments start with `#`, and 5% is written `0.05`"),
];

/// `statement` is the part of `code` that was parsed.
pub(super) fn explain(error: &Error<Rule>, code: &str, statement: &Span) -> ScriptError {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let ErrorVariant::ParsingError { positives: expected, .. } = &error.variant else {
        return ScriptError::at(statement, "this statement nests too deeply");
    };
    let (before, rest) = code[statement.clone()].split_at(at);
    let found = first_token(rest);
    let span = statement.start + at..statement.start + at + found.len();
    if let Some(error) = found.chars().next().and_then(|character| foreign(character, &span)) {
        return error;
    }
    let first = before.trim();
    if is_word(first) && is_word(found) && !STATEMENTS.contains(&first) && expected.contains(&Rule::equals) {
        return ScriptError::at(
            &(statement.start..statement.start + first.len()),
            format!("unknown statement `{first}`"),
        )
        .help(format!("a statement is a definition with `=`, or starts with one of {}", STATEMENTS.join(", ")))
        .suggest(first, STATEMENTS);
    }
    let is_implied = |rule: &Rule| *rule == Rule::name && expected.contains(&Rule::number);
    let wanted =
        expected.iter().filter(|rule| !is_implied(rule)).filter_map(|rule| describe(*rule)).unique().join(" or ");
    let wanted = if wanted.is_empty() { "the end of the statement" } else { &wanted };
    let shown = if found.is_empty() { "the end of the statement".into() } else { format!("`{found}`") };
    let error = ScriptError::at(&span, format!("expected {wanted}, found {shown}"));
    match advice(before, found, expected) {
        Some(help) => error.help(help),
        None => error,
    }
}

fn advice(before: &str, found: &str, expected: &[Rule]) -> Option<String> {
    let is_reserved = |word| STATEMENTS.contains(&word) || OTHER_KEYWORDS.contains(&word);
    let (last, follows_operand) = (before.trim_end(), expected.contains(&Rule::times));
    let starts_line = before[last.len()..].contains('\n');
    let keywords = [(Rule::then_word, "then"), (Rule::else_word, "else"), (Rule::in_word, "in")];
    let misspelt = keywords.iter().find(|(rule, word)| {
        expected.contains(rule) && (2..6).contains(&found.len()) && strsim::osa_distance(found, word) == 1
    });
    Some(match found {
        _ if starts_line && expected.contains(&Rule::EOI) => {
            "a line that is indented deeper continues the statement above it".into()
        }
        _ if let Some((_, word)) = misspelt => format!("did you mean `{word}`?"),
        "" if expected.contains(&Rule::else_word) => "every `if` needs an `else`".into(),
        "" if !follows_operand => "to continue a statement on the next line, indent that line".into(),
        "=" if is_reserved(last) => format!("`{last}` is a reserved word: choose another name"),
        "=" if follows_operand => "comparisons are `<`, `<=`, `>` and `>=`".into(),
        "," if follows_operand => "decimals take a point, and the components of a vector go in round brackets".into(),
        "[" if follows_operand => "square brackets are for ranges and `E[…]`: write round ones".into(),
        "/" if last.is_empty() || last.ends_with('/') => "comments start with `#`".into(),
        "+" | "-" | "*" if last.is_empty() => "to continue the statement above, indent this line".into(),
        _ if is_reserved(found) => (!follows_operand).then(|| format!("`{found}` is a reserved word"))?,
        _ if follows_operand && (found == "(" || is_word(found)) => {
            format!("there is no implicit product: write `*` before `{found}`")
        }
        _ => return None,
    })
}

fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character.is_ascii_digit() || character == '_'
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_letter)
}

/// The start of a word, or else one character.
fn first_token(text: &str) -> &str {
    let word: usize = text.chars().take(40).take_while(|character| is_letter(*character)).map(char::len_utf8).sum();
    &text[..word.max(text.chars().next().map_or(0, char::len_utf8))]
}

/// The error for a character that has no place in the language.
fn foreign(character: char, span: &Span) -> Option<ScriptError> {
    let advice = ADVICE.iter().find(|(characters, _)| characters.contains(character)).map(|(_, advice)| *advice);
    let is_known = character.is_ascii_graphic() || character.is_alphabetic() || "−·×⋅≤≥⩽⩾∞".contains(character);
    let advice = advice.or((!is_known).then_some("delete it, or type it again in ASCII"))?;
    let shown = if character == '\'' { character.to_string() } else { character.escape_debug().to_string() };
    let message = format!("the character `{shown}` (U+{:04X}) is not part of the language", u32::from(character));
    Some(ScriptError::at(span, message).help(advice))
}

fn describe(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::expression | Rule::arm | Rule::number | Rule::atom => "an expression",
        Rule::name | Rule::names | Rule::position => "a name",
        Rule::times => "an operator",
        Rule::state_word | Rule::statement => "a statement",
        Rule::range | Rule::opening => "a range such as `[0, 1]`",
        Rule::matrix | Rule::row => "a matrix such as `[[1, 0], [0, 2]]`",
        Rule::rows => "`rows(\"file.csv\")`",
        Rule::path => "a path in double quotes",
        Rule::in_word => "`in`",
        Rule::then_word => "`then`",
        Rule::else_word => "`else`",
        Rule::scaled_word => "`scaled`",
        Rule::equals => "`=`",
        Rule::tilde => "`~`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::close => "`)`",
        Rule::close_square | Rule::closing => "`]`",
        _ => return None,
    })
}
