//! What becomes of an API object when Go decodes it and writes it again, except that unknown fields stay.

use crate::kubernetes::schema::{Field, Scalar, Type, Types, is_zero, quantity};
use crate::yaml::{Map, Node, Value};

pub(crate) fn value(node: &mut Node, of: &Type, types: &Types) {
    if let Some(inner) = of.inner() {
        let each = |item: &mut Node| {
            if item.is_null() {
                item.value = inner.zero();
            }
            value(item, inner, types);
        };
        match node.as_list_mut() {
            Some(items) => items.iter_mut().for_each(each),
            None => node.as_map_mut().into_iter().flat_map(Map::values_mut).for_each(each),
        }
    } else if let Some((record, map)) = types.record(of).zip(node.as_map_mut()) {
        for (name, field) in record {
            match map.get(name.as_str()).filter(|given| !given.is_null()) {
                Some(given) if is_always_written(field) || field.optional || !is_zero(given) => {}
                None if is_always_written(field) => {
                    let empty = if field.optional { Value::Null } else { field.of.zero() };
                    map.insert(name.as_str().into(), empty.into());
                }
                _ => drop(map.shift_remove(name.as_str())),
            }
            if let Some(given) = map.get_mut(name.as_str()) {
                value(given, &field.of, types);
            }
        }
    } else if *of == Type::Scalar(Scalar::Quantity)
        && let Some(amount) = quantity(node)
    {
        node.value = amount.canonical().into();
    }
}

/// Go's `omitempty` never omits a struct.
fn is_always_written(field: &Field) -> bool {
    let is_struct =
        matches!(field.of, Type::Record(_) | Type::Scalar(Scalar::Quantity | Scalar::IntOrString));
    field.always || is_struct && !field.optional
}
