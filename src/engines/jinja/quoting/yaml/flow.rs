//! A value as one line of YAML, which can stand wherever a value may.

use base64::prelude::{BASE64_STANDARD, Engine as _};

use crate::engines::jinja::quoting::json;
use crate::yaml::{self, Node};

pub(crate) fn flow(node: &Node) -> String {
    match &node.value {
        yaml::Value::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        yaml::Value::Map(_) => format!("{{{}}}", entries(node).join(", ")),
        yaml::Value::String(text) if is_simple(text) && reads_as_itself(text) => text.to_string(),
        yaml::Value::String(text) => json::string(text),
        yaml::Value::Binary(bytes) => format!("!!binary {}", BASE64_STANDARD.encode(bytes)),
        _ => yaml::brief(node),
    }
}

/// A line for each entry of a map, or for each item of a list.
pub(super) fn entries(node: &Node) -> Vec<String> {
    let items = node.items().iter().map(|item| format!("- {}", flow(item)));
    items.chain(node.entries().map(|(key, value)| format!("{}: {}", flow(key), flow(value)))).collect()
}

fn is_simple(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '/')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
}

/// Whether both Go's and Ruby's readers take the text, without quotes, for that string.
pub(super) fn reads_as_itself(text: &str) -> bool {
    yaml::brief(&Node::from(text)) == text
        && matches!(yaml::ruby::resolve(text), yaml::Value::String(read) if *read == *text)
        && !matches!(text, "<<" | "=")
}
