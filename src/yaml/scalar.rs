//! What a plain scalar means to the bosh CLI: YAML 1.1 as Go's yaml.v2 reads it.

use super::number::parse_integer;
use super::{Number, Value};

/// The value of an unquoted scalar.
pub(crate) fn resolve(text: &str) -> Value {
    typed(text).unwrap_or_else(|| text.into())
}

/// The value of an unquoted scalar that is not a string.
fn typed(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Some(true.into())
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Some(false.into())
        }
        _ if text.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.')) => {
            number(text).map(Value::Number)
        }
        _ => None,
    }
}

fn number(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Some(Number::float(text));
    }
    let most = if text.starts_with('+') { i64::MAX.into() } else { u64::MAX.into() };
    if let Some(integer) = parse_integer(text).filter(|integer| (i64::MIN.into()..=most).contains(integer)) {
        let leading_zero = matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]);
        return Some(if leading_zero {
            Number::integer(text)
        } else {
            Number::integer(&integer.to_string())
        });
    }
    let numeric = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-._eE".contains(&byte));
    // After a leading point Go reads the text as it is, and takes `_` only between digits.
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let stray = text.starts_with('.')
        && text.match_indices('_').any(|(at, _)| !is_digit(at - 1) || !is_digit(at + 1));
    let float = numeric && !stray && text.replace('_', "").parse().is_ok_and(f64::is_finite);
    float.then(|| Number::float(text))
}

/// What the bosh CLI refuses in a scalar as it is written, and what to write instead.
pub(super) fn refused_by_bosh(written: &str, bare_in_flow: bool) -> Option<(&'static str, &'static str)> {
    if bare_in_flow && (written.contains('?') || written.starts_with(':')) {
        return Some(("an unquoted `?` or leading `:` inside `[]` or `{}`", "quote the value"));
    }
    let mut rest = written.strip_prefix('"')?;
    loop {
        rest = rest.split_once('\\')?.1;
        match rest.as_bytes() {
            [b'/', ..] => return Some(("JSON's escape `\\/`", "write `/`")),
            [b'u', b'd' | b'D', b'8'..=b'9' | b'a'..=b'b' | b'A'..=b'B', ..] => {
                return Some(("a pair of `\\u` escapes for one character", "write the character itself"));
            }
            _ => rest = rest.strip_prefix('\\').unwrap_or(rest),
        }
    }
}

/// Whether the bosh CLI quotes this string so that it is not read back as another type.
pub(super) fn looks_typed(text: &str) -> bool {
    typed(text).is_some() || is_base_60(text) || is_timestamp(text)
}

fn is_base_60(text: &str) -> bool {
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let sixtieth = |part: &str| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    whole.split_once(':').is_some_and(|(first, rest)| digits(first) && rest.split(':').all(sixtieth))
        && digits(fraction)
}

/// A real date, alone, with a time after a space, or with a time and a zone after `T`.
pub(super) fn is_timestamp(text: &str) -> bool {
    fn field(text: &mut &str, widths: (usize, usize), most: u16, then: &str) -> Option<u16> {
        let width = text.bytes().take(widths.1).take_while(u8::is_ascii_digit).count();
        let value = text[..width].parse().ok().filter(|value| width >= widths.0 && *value <= most)?;
        *text = text[width..].strip_prefix(then)?;
        Some(value)
    }
    fn check(mut text: &str) -> Option<()> {
        let rest = &mut text;
        let year = field(rest, (4, 4), 9999, "-")?;
        let month = time::Month::try_from(field(rest, (1, 2), 12, "-")? as u8).ok()?;
        time::Date::from_calendar_date(year.into(), month, field(rest, (1, 2), 31, "")? as u8).ok()?;
        if rest.is_empty() {
            return Some(());
        }
        let zoned = !rest.starts_with(' ');
        *rest = if zoned { rest.strip_prefix(['T', 't'])? } else { rest.trim_start_matches(' ') };
        field(rest, (1, 2), 23, ":")?;
        field(rest, (1, 2), 59, ":")?;
        field(rest, (1, 2), 59, "")?;
        if let Some(fraction) = rest.strip_prefix(['.', ',']) {
            *rest = fraction.trim_start_matches(|digit: char| digit.is_ascii_digit());
            (rest.len() < fraction.len()).then_some(())?;
        }
        if zoned && *rest == "Z" {
            return Some(());
        } else if zoned {
            *rest = rest.strip_prefix(['+', '-'])?;
            field(rest, (2, 2), 24, ":")?;
            field(rest, (2, 2), 60, "")?;
        }
        rest.is_empty().then_some(())
    }
    text.as_bytes().get(4) == Some(&b'-') && check(text).is_some()
}
