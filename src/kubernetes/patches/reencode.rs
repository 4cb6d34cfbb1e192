//! Changes an API object as Go does when it decodes it and writes it again, except that unknown fields stay.

use crate::kubernetes::catalog::{Field, Quantity, Record, Scalar, Type, Types, is_zero};
use crate::yaml::{Map, Node, Value};

pub(super) fn reencode(node: &mut Node, of: &Type, types: &Types) {
    if let Some(inner) = of.inner() {
        let items: Vec<&mut Node> = match node.as_list() {
            Some(_) => node.as_list_mut().into_iter().flatten().collect(),
            None => node.as_map_mut().into_iter().flat_map(Map::values_mut).collect(),
        };
        for item in items {
            if item.is_null() {
                item.value = inner.zero();
            }
            reencode(item, inner, types);
        }
    } else if let Some((record, map)) = types.record(of).zip(node.as_map_mut()) {
        reencode_fields(map, record, types);
    } else if *of == Type::Scalar(Scalar::Quantity)
        && let Some(amount) = Quantity::of_node(node)
    {
        node.value = amount.canonical().into();
    }
}

fn reencode_fields(map: &mut Map, record: &Record, types: &Types) {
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
            reencode(given, &field.of, types);
        }
    }
}

/// Go's `omitempty` never omits a struct.
fn is_always_written(field: &Field) -> bool {
    let is_struct =
        matches!(field.of, Type::Record(_) | Type::Scalar(Scalar::Quantity | Scalar::IntOrString));
    field.always || is_struct && !field.optional
}
