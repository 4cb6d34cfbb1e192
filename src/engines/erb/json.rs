//! Values as the workers read them: JSON, with what Ruby adds to it.

use crate::yaml::{Node, Number, Value};

/// Unlike plain JSON this keeps integers of any size, `NaN`, `Infinity` and bytes that are not UTF-8.
pub(super) fn encode(node: &Node) -> Vec<u8> {
    let mut out = Vec::new();
    write(node, &mut out);
    out
}

/// An object from values that are encoded already.
pub(super) fn object<K: AsRef<str>, V: AsRef<[u8]>>(entries: impl IntoIterator<Item = (K, V)>) -> Vec<u8> {
    let mut out = Vec::new();
    members(entries, &mut out, |value, out| out.extend(value.as_ref()));
    out
}

fn write(node: &Node, out: &mut Vec<u8>) {
    match &node.value {
        Value::Null => out.extend(b"null"),
        Value::Bool(_) => out.extend(node.key_text().as_bytes()),
        Value::Number(value) => out.extend(number(value).as_bytes()),
        Value::String(text) => string(text.as_bytes(), out),
        Value::Binary(bytes) => string(bytes, out),
        Value::List(items) => sequence(*b"[]", items.iter(), out, write),
        Value::Map(map) => members(map.iter().map(|(key, value)| (key.key_text(), value)), out, write),
    }
}

fn members<K: AsRef<str>, V>(
    entries: impl IntoIterator<Item = (K, V)>,
    out: &mut Vec<u8>,
    write: impl Fn(V, &mut Vec<u8>),
) {
    sequence(*b"{}", entries, out, |(key, value), out| {
        string(key.as_ref().as_bytes(), out);
        out.push(b':');
        write(value, out);
    });
}

fn sequence<T>(
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>),
) {
    out.push(open);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(item, out);
    }
    out.push(close);
}

fn number(number: &Number) -> String {
    if number.is_integer() {
        return number.as_bosh_prints();
    }
    format!("{:?}", number.as_f64()).replace("inf", "Infinity")
}

fn string(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b'\n' => out.extend(b"\\n"),
            ..b' ' => out.extend(format!("\\u{byte:04x}").as_bytes()),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}
