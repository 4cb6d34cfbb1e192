//! The tree to and from serde's data model.

use serde::ser::{Serialize, Serializer};

use super::{Node, Number, Value};

/// Keys become strings, and numbers lose their spelling.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Number(number) => {
                match number.as_i128().map(|integer| (integer.try_into(), integer.try_into())) {
                    Some((Ok(signed), _)) => serializer.serialize_i64(signed),
                    Some((_, Ok(unsigned))) => serializer.serialize_u64(unsigned),
                    _ => serializer.serialize_f64(number.as_f64()),
                }
            }
            Value::String(_) | Value::Binary(_) => serializer.serialize_str(&self.key_text()),
            Value::List(items) => serializer.collect_seq(items.iter()),
            Value::Map(map) => serializer.collect_map(map.iter().map(|(key, value)| (key.key_text(), value))),
        }
    }
}

impl Node {
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// A computed tree.
    pub fn from_json(json: &serde_json::Value) -> Node {
        use serde_json::Value as Json;
        match json {
            Json::Null => Node::default(),
            Json::Bool(value) => (*value).into(),
            Json::Number(number) if number.is_f64() => number.as_f64().into(),
            Json::Number(number) => Number::integer(&number.to_string()).into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Node::list(items.iter().map(Node::from_json)),
            Json::Object(map) => {
                Node::map(map.iter().map(|(key, value)| (key.as_str(), Node::from_json(value))))
            }
        }
    }
}
