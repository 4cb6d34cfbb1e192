//! What a plain scalar means to the director, which reads YAML with Ruby's Psych.

use std::sync::LazyLock;

use regex::Regex;

use super::number::parse_integer;
use super::{Node, Number, Value, write};
use crate::source::Role;

/// The value of an unquoted scalar in a job spec. A symbol becomes a string, as it does when the
/// director stores the spec as JSON.
pub(crate) fn resolve(text: &str) -> Value {
    typed(text).unwrap_or_else(|| match text.strip_prefix(':') {
        Some(symbol) if !symbol.is_empty() => symbol_name(symbol).into(),
        _ => text.into(),
    })
}

/// The name of the symbol `:text`. Psych takes what is between a leading quote and the last like it.
fn symbol_name(text: &str) -> String {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''));
    match quote.and_then(|quote| text[1..].rsplit_once(quote)) {
        Some((name, _)) => name.strip_prefix(':').unwrap_or(name).to_owned(),
        None => text.to_owned(),
    }
}

/// The tree as the director holds it. A manifest is printed by the bosh CLI and read again by Ruby,
/// so `1.10` arrives as 1.1, `2.0` as 2, the string `80,443` as 80443 and the string `:8080` as `8080`.
pub(crate) fn as_director_reads(node: &Node) -> Node {
    node.map_scalars(&mut |scalar| {
        let through_cli = scalar.origin.role().is_some_and(|role| role != Role::Spec);
        match &scalar.value {
            Value::Number(number) if through_cli => resolve(&number.as_bosh_prints()),
            Value::String(text) if through_cli && text.starts_with(':') && write::is_plain(text) => {
                resolve(text)
            }
            Value::String(text) if through_cli && write::is_plain(text) => {
                typed(text).unwrap_or_else(|| scalar.value.clone())
            }
            other => other.clone(),
        }
    })
}

fn typed(text: &str) -> Option<Value> {
    let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is(&["", "~", "null"]) {
        Some(Value::Null)
    } else if is(&["yes", "true", "on"]) {
        Some(true.into())
    } else if is(&["no", "false", "off"]) {
        Some(false.into())
    } else if is(&[".inf", "+.inf", "-.inf", ".nan"]) {
        Some(Number::float(text).as_f64().into())
    } else if text.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.')) {
        number(text)
    } else {
        None
    }
}

fn number(text: &str) -> Option<Value> {
    static FORMS: LazyLock<Regex> = LazyLock::new(|| {
        let forms = r"(?x-u)^[-+]?(?:
              (?<base60> [0-9][0-9_]* (?::[0-5]?[0-9]){1,2} (?:\.[0-9_]*)? )
            | (?<float> (?:[0-9][0-9_,]*)? \.[0-9]* (?:[eE][-+][0-9]+)? )
            | 0b[01_,]+ | 0x[0-9a-fA-F_,]+ | 0[0-7_,]+ | 0 | [1-9](?:[,_]?[0-9])* )$";
        Regex::new(forms).expect("the pattern is valid")
    });
    // The common case, answered without compiling the pattern.
    if let Some(integer) = text.parse::<i64>().ok().filter(|integer| integer.to_string() == text) {
        return Some(integer.into());
    }
    let form = FORMS.captures(text)?;
    let digits = text.replace([',', '_'], "");
    if form.name("base60").is_some() {
        // Psych weighs the parts from the left, so `1:30` is an hour and a half.
        let parts = digits.split(':').zip([3600.0, 60.0, 1.0]);
        let seconds =
            parts.map(|(part, weight)| Some(part.parse::<f64>().ok()? * weight)).sum::<Option<f64>>()?;
        return Some(if digits.contains('.') { seconds.into() } else { (seconds as i64).into() });
    }
    if form.name("float").is_some() {
        return digits.parse::<f64>().ok().map(Value::from);
    }
    let decimal = digits.trim_start_matches('+');
    match parse_integer(&digits) {
        Some(integer) => Some(Number::integer(&integer.to_string()).into()),
        None if !decimal.trim_start_matches('-').starts_with('0') => Some(Number::integer(decimal).into()),
        None => None,
    }
}
