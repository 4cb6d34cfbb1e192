//! Bounds the values that a template keeps. The engine's fuel pays for making a list, but not for
//! printing, comparing or freeing one that a loop has nested or doubled, or one that holds itself.

use minijinja::value::ValueKind;
use minijinja::{Error, State, Value};

use super::error::invalid;
use super::value::{check_depth, is_tree};
use crate::diagnostic::Diagnostic;
use crate::source::limits;

/// What each part of a value counts for, beside its text.
const PART_BYTES: usize = 16;

/// The value of a `set`, unless it is too large or holds the namespace that it goes into.
pub(super) fn keep(state: &State, value: &Value, holder: Option<&Value>) -> Result<Value, Error> {
    let mut measure = Measure { holder, parts: 0, bytes: 0 };
    measure.add(value, 0)?;
    state.consume_fuel(measure.parts / 8)?;
    Ok(value.clone())
}

struct Measure<'a> {
    holder: Option<&'a Value>,
    parts: u64,
    bytes: usize,
}

impl Measure<'_> {
    fn add(&mut self, value: &Value, depth: usize) -> Result<(), Error> {
        self.parts += 1;
        self.bytes += PART_BYTES + value.as_bytes().map_or(0, <[u8]>::len);
        check_depth(depth)?;
        if self.bytes > limits::OUTPUT_BYTES {
            return Err(Diagnostic::over_limit("a value", limits::OUTPUT_BYTES, "bytes").into());
        }
        let kind = value.kind();
        if is_tree(value) || !matches!(kind, ValueKind::Seq | ValueKind::Map | ValueKind::Iterable) {
            return Ok(());
        }
        if self.holder.is_some_and(|holder| minijinja::tests::is_sameas(holder, value)) {
            return Err(invalid("a namespace cannot hold itself"));
        }
        for item in value.try_iter().into_iter().flatten() {
            if kind == ValueKind::Map {
                self.add(&value.get_item(&item)?, depth + 1)?;
            }
            self.add(&item, depth + 1)?;
        }
        Ok(())
    }
}
