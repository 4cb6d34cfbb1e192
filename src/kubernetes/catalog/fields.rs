//! Compares a document with the [`Types`] of a catalogue, to find unknown fields and values of the wrong type.

use super::quantity::{Quantity, duration};
use super::schema::{Record, Scalar, Type, Types};
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Rule, nearest};
use crate::yaml::{self, Node, Value};

/// Whether Go holds this as its zero value.
pub(crate) fn is_zero(node: &Node) -> bool {
    match &node.value {
        Value::Null | Value::Bool(false) => true,
        Value::Number(number) => number.as_f64() == 0.0,
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.is_empty(),
        _ => false,
    }
}

/// An error for each unknown field and wrong type of a document that should be the record `root`.
pub(crate) fn check_fields(types: &Types, root: &str, document: &Node) -> Vec<Diagnostic> {
    let mut walk = Walk { types, root, found: Vec::new() };
    walk.value(document, &Type::Record(root.to_owned()), "");
    walk.found
}

/// The dotted path of `key`, in the map at `path`.
pub(super) fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

struct Walk<'a> {
    types: &'a Types,
    root: &'a str,
    found: Vec<Diagnostic>,
}

impl Walk<'_> {
    fn value(&mut self, node: &Node, of: &Type, path: &str) {
        if node.is_null() || node.as_str().is_some_and(placeholder::is_in) {
            return;
        }
        if let Some(expected) = expected_instead(of, node) {
            let name = if path.is_empty() { self.root } else { path };
            self.found.push(mismatch(node, of, name, expected));
        } else if let Some(inner) = of.inner() {
            for (index, item) in node.items().iter().enumerate() {
                self.value(item, inner, &format!("{path}[{index}]"));
            }
            for (key, value) in node.entries() {
                self.value(value, inner, &join(path, &key.key_text()));
            }
        } else if let Some(record) = self.types.record(of) {
            self.record(node, record, path);
        }
    }

    fn record(&mut self, node: &Node, record: &Record, path: &str) {
        for (key, value) in node.entries() {
            let name = key.key_text();
            let path = join(path, &name);
            match record.get(&*name).map(|field| &field.of) {
                Some(Type::Scalar(Scalar::Args)) => {
                    let args = format!("{}Args", node.get("name").and_then(Node::as_str).unwrap_or(""));
                    if self.types.0.contains_key(&args) {
                        self.value(value, &Type::Record(args), &path);
                    }
                }
                Some(of) => self.value(value, of, &path),
                None if placeholder::is_in(&name) => {}
                None => self.found.push(self.unknown(key, record, &path)),
            }
        }
    }

    fn unknown(&self, key: &Node, record: &Record, path: &str) -> Diagnostic {
        let name = key.key_text();
        let unknown = Diagnostic::new(Rule::UnknownField, format!("{} has no field `{path}`", self.root))
            .at(&key.origin)
            .with_fix(yaml::edit::correct(&key.origin, &name, record.keys()));
        match nearest(&name, record.keys()).cloned().or_else(|| self.path_elsewhere(&name)) {
            Some(near) => unknown.help(format!("did you mean `{near}`?")),
            None => unknown,
        }
    }

    /// The path of a field with this name, for one that is written at the wrong level.
    fn path_elsewhere(&self, name: &str) -> Option<String> {
        let mut level = vec![(String::new(), self.types.0.get(self.root)?)];
        for _ in 0..3 {
            let mut below = Vec::new();
            for (path, record) in level {
                if record.contains_key(name) {
                    return Some(join(&path, name));
                }
                for (key, field) in record {
                    if let Some(inner) = self.types.record(field.of.inner().unwrap_or(&field.of)) {
                        below.push((join(&path, key), inner));
                    }
                }
            }
            level = below;
        }
        None
    }
}

/// What the node should have been, if it is not of the type.
fn expected_instead(of: &Type, node: &Node) -> Option<&'static str> {
    let text = node.as_str();
    // The file becomes JSON first, where `50.0` is written `50`.
    let whole = |least: f64, most: f64| match &node.value {
        Value::Number(number) => number.as_f64().fract() == 0.0 && (least..=most).contains(&number.as_f64()),
        _ => false,
    };
    let int32 = || whole(i32::MIN.into(), i32::MAX.into());
    let int = || whole(i64::MIN as f64, i64::MAX as f64);
    let is_number = matches!(node.value, Value::Number(_));
    let (fits, expected) = match of {
        Type::List(_) => (node.as_list().is_some(), "a list"),
        Type::Map(_) | Type::Record(_) => (node.as_map().is_some(), "a map"),
        Type::Scalar(scalar) => match scalar {
            Scalar::Any | Scalar::Args => return None,
            Scalar::Bool => (node.as_bool().is_some(), "true or false"),
            Scalar::Duration => (text.and_then(duration).is_some(), "a duration such as 30s"),
            Scalar::DurationOrInt => (int() || text.and_then(duration).is_some(), "a duration such as 30s"),
            Scalar::Float => (is_number, "a number"),
            Scalar::Int => (int(), "an integer"),
            Scalar::Int32 => (int32(), "a 32-bit integer"),
            Scalar::IntOrString => (int32() || text.is_some(), "an integer or a string"),
            Scalar::Quantity => (Quantity::of_node(node).is_some(), "a quantity such as 100m or 1Gi"),
            Scalar::String => (text.is_some(), "a string"),
            Scalar::Uint => (whole(0.0, u64::MAX as f64), "an integer that is not negative"),
        },
    };
    if fits { None } else { Some(expected) }
}

fn mismatch(node: &Node, of: &Type, path: &str, expected: &str) -> Diagnostic {
    // A duration or a quantity is a string too, so "not a string" would mislead.
    let is_wrong_text = node.as_str().is_some()
        && matches!(of, Type::Scalar(Scalar::Duration | Scalar::DurationOrInt | Scalar::Quantity));
    let found = if is_wrong_text { String::new() } else { format!(", not {}", node.kind()) };
    let error =
        Diagnostic::new(Rule::FieldType, format!("`{path}` must be {expected}{found}")).at(&node.origin);
    match (of, node.as_str()) {
        _ if node.is_collection() => error,
        (Type::Scalar(Scalar::String), _) => error.help("quote it"),
        (Type::List(_), _) => error.help("put it in brackets"),
        (_, Some(text)) if expected_instead(of, &yaml::resolve(text).into()).is_none() => {
            error.help("remove the quotes")
        }
        _ => error,
    }
}
