//! Gives a boolean one spelling. The engine writes `True`, and every other tool of BOSH `true`.

use std::fmt;
use std::sync::Arc;

use minijinja::value::{Object, ObjectRepr, ValueKind};
use minijinja::{Error, State, Value};

use crate::engines::jinja::value::{check_depth, is_tree};

/// A value that is about to become text, with each boolean in it replaced by one that prints in
/// lower case.
pub(super) fn spelled(state: &State, value: &Value) -> Result<Value, Error> {
    Ok(replaced(state, value, 0)?.unwrap_or_else(|| value.clone()))
}

/// Returns `None` if the value holds no boolean, or prints its own.
fn replaced(state: &State, value: &Value, depth: usize) -> Result<Option<Value>, Error> {
    let kind = value.kind();
    if kind == ValueKind::Bool {
        return Ok(Some(Value::from_object(LowerCase(value.is_true()))));
    }
    if is_tree(value) || value.is_kwargs() || !matches!(kind, ValueKind::Seq | ValueKind::Map) {
        return Ok(None);
    }
    check_depth(depth)?;
    let (mut parts, mut has_boolean) = (Vec::new(), false);
    for item in value.try_iter()? {
        let entry = if kind == ValueKind::Map { Some(value.get_item(&item)?) } else { None };
        for part in std::iter::once(item).chain(entry) {
            state.consume_fuel(1)?;
            let replacement = replaced(state, &part, depth + 1)?;
            has_boolean |= replacement.is_some();
            parts.push(replacement.unwrap_or(part));
        }
    }
    Ok(has_boolean.then(|| match kind {
        ValueKind::Map => {
            Value::from_pairs(parts.chunks(2).map(|entry| (entry[0].clone(), entry[1].clone())))
        }
        _ => Value::from(parts),
    }))
}

#[derive(Debug)]
struct LowerCase(bool);

impl Object for LowerCase {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}
