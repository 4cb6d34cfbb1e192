//! Numbers, kept as text so that `1.10` and `0123` print as they were written.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Number {
    text: Arc<str>,
    integer: bool,
}

impl Number {
    /// An integer in decimal, or in octal after a leading zero.
    pub(super) fn integer(text: &str) -> Self {
        Self { text: text.into(), integer: true }
    }

    pub(super) fn float(text: &str) -> Self {
        Self { text: text.into(), integer: false }
    }

    /// The spelling to print.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_integer(&self) -> bool {
        self.integer
    }

    pub fn as_i128(&self) -> Option<i128> {
        if self.integer { parse_integer(&self.text) } else { None }
    }

    pub fn as_f64(&self) -> f64 {
        if let Some(integer) = self.as_i128() {
            return integer as f64;
        }
        let text = self.text.to_lowercase().replace('_', "");
        text.replace(".inf", "inf").parse().unwrap_or(f64::NAN)
    }

    fn identity(&self) -> (bool, Result<i128, u64>) {
        (self.integer, self.as_i128().ok_or_else(|| self.as_f64().to_bits()))
    }

    /// What the bosh CLI prints for this number: `1.1` for `1.10`, `83` for `0123`.
    pub fn as_bosh_prints(&self) -> String {
        if self.integer {
            return self.as_i128().map_or_else(|| self.text.to_string(), |integer| integer.to_string());
        }
        let float = self.as_f64();
        if let Some(special) = special(float) {
            return special.to_owned();
        }
        let scientific = format!("{float:e}");
        match scientific.split_once('e').map(|(digits, power)| (digits, power.parse::<i32>())) {
            Some((digits, Ok(power))) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
            _ => float.to_string(),
        }
    }
}

fn special(float: f64) -> Option<&'static str> {
    match float {
        f64::INFINITY => Some(".inf"),
        f64::NEG_INFINITY => Some("-.inf"),
        _ => float.is_nan().then_some(".nan"),
    }
}

/// Reads Go's spellings of an integer: a sign, `_` anywhere, and `0x`, `0o`, `0b` or `0` for the base.
pub(super) fn parse_integer(text: &str) -> Option<i128> {
    if let (Some(b'1'..=b'9'), Ok(decimal)) = (text.bytes().next(), text.parse::<u64>()) {
        return Some(decimal.into());
    }
    if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-_".contains(&byte)) {
        return None;
    }
    let plain = text.replace('_', "");
    let unsigned = plain.strip_prefix(['-', '+']).unwrap_or(&plain);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    // yaml.v2 retries what follows `0b` on its own, so a sign is allowed there and nowhere else.
    if digits.starts_with(['-', '+']) && !plain.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    Some(if plain.starts_with('-') { -magnitude } else { magnitude })
}

/// Equal by type and value: `010` is `8`, and `2` is not `2.0`.
impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::integer(&value.to_string())
    }
}

impl From<usize> for Number {
    fn from(value: usize) -> Self {
        Self::integer(&value.to_string())
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        special(value).map_or_else(|| Self::float(&format!("{value:?}")), Self::float)
    }
}
