//! Reads Kubernetes' quantities and Go's durations, as their own parsers do.

use crate::yaml::{Node, Value};

/// An amount such as `500m` or `1Gi`.
pub(crate) struct Quantity {
    nanos: i128,
    notation: Notation,
}

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Binary,
    Decimal,
    Exponent,
}

const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const NANO: i128 = 1_000_000_000;

/// Splits text after its leading digits and points.
fn split_number(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()))
}

fn split_sign(text: &str) -> (i8, &str) {
    (if text.starts_with('-') { -1 } else { 1 }, text.strip_prefix(['-', '+']).unwrap_or(text))
}

impl Quantity {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (sign, unsigned) = split_sign(text);
        let (number, suffix) = split_number(unsigned);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
        let place = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix);
        let (notation, factor, power) = match (place(&DECIMAL), place(&BINARY)) {
            (Some(place), _) => (Notation::Decimal, 1, place as i64 * 3 - 9),
            (_, Some(place)) => (Notation::Binary, 1 << (10 * place), 0),
            _ => (Notation::Exponent, 1, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into()),
        };
        let shift = power + 9 - fraction.len() as i64;
        let scale = 10u128.saturating_pow(shift.unsigned_abs().min(64) as u32);
        let digits = digits.checked_mul(factor)?;
        // Kubernetes rounds away from zero, so that a small request never becomes none.
        let nanos = if shift < 0 { digits.div_ceil(scale) } else { digits.checked_mul(scale)? };
        Some(Self { nanos: i128::try_from(nanos).ok()? * i128::from(sign), notation })
    }

    /// The quantity in a document, which may write it as a number.
    pub(crate) fn of_node(node: &Node) -> Option<Self> {
        match &node.value {
            Value::Number(number) => Self::parse(&number.as_f64().to_string()),
            _ => Self::parse(node.as_str()?.trim()),
        }
    }

    pub(crate) fn as_f64(&self) -> f64 {
        self.nanos as f64 / NANO as f64
    }

    /// The spelling that Kubernetes writes: a whole number with the largest suffix that allows one.
    pub(crate) fn canonical(&self) -> String {
        let reduce = |mut amount: i128, base: i128, most: usize| {
            let mut steps = 0;
            while amount % base == 0 && steps < most {
                (amount, steps) = (amount / base, steps + 1);
            }
            (amount, steps)
        };
        if self.nanos == 0 {
            return "0".to_owned();
        }
        if self.notation == Notation::Binary && self.nanos % NANO == 0 && self.nanos.abs() >= 1024 * NANO {
            let (amount, steps) = reduce(self.nanos / NANO, 1024, BINARY.len() - 1);
            return format!("{amount}{}", BINARY[steps]);
        }
        let (amount, steps) = reduce(self.nanos, 1000, DECIMAL.len() - 1);
        match steps as i32 * 3 - 9 {
            power if power != 0 && self.notation == Notation::Exponent => format!("{amount}e{power}"),
            _ => format!("{amount}{}", DECIMAL[steps]),
        }
    }
}

/// The seconds in a duration such as `1m30s`.
pub(crate) fn duration(text: &str) -> Option<f64> {
    let (sign, mut rest) = split_sign(text);
    if rest == "0" {
        return Some(0.0);
    }
    let mut nanos = 0.0;
    loop {
        let (number, tail) = split_number(rest);
        let (unit, tail) =
            tail.split_at(tail.find(|c: char| c.is_ascii_digit() || c == '.').unwrap_or(tail.len()));
        let unit = match unit {
            "ns" => 1.0,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1e3,
            "ms" => 1e6,
            "s" => 1e9,
            "m" => 60e9,
            "h" => 3600e9,
            _ => return None,
        };
        nanos += number.parse::<f64>().ok()? * unit;
        if tail.is_empty() {
            return (nanos <= i64::MAX as f64).then(|| f64::from(sign) * nanos / 1e9);
        }
        rest = tail;
    }
}
