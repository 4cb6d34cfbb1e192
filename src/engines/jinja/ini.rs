//! INI as git and Go's gcfg read it, which is how Kubernetes' cloud providers take their settings.

use super::format::{text, unwritable};
use crate::diagnostic::Result;
use crate::yaml::Node;

/// A map of sections, each a map of settings. A list repeats its setting, and null leaves it out.
pub(super) fn document(sections: &Node) -> Result<String> {
    if sections.as_map().is_none() {
        return Err(sections.mismatch("an INI file", "a map of sections"));
    }
    let mut written = Vec::new();
    for (name, settings) in sections.entries() {
        let mut lines = vec![header(name)?];
        if settings.as_map().is_none() && !settings.is_null() {
            return Err(settings.mismatch("an INI section", "a map"));
        }
        for (key, values) in settings.entries().filter(|(_, values)| !values.is_null()) {
            let key = identifier(text(key)?, key)?;
            for item in values.as_list().unwrap_or(std::slice::from_ref(values)) {
                lines.push(format!("{key} = {}", value(item)?));
            }
        }
        written.push(lines.join("\n"));
    }
    Ok(written.join("\n\n"))
}

/// `Global`, or with a subsection, `VirtualCenter "10.0.0.1"`.
fn header(node: &Node) -> Result<String> {
    let Some((section, rest)) = text(node)?.split_once(' ') else {
        return Ok(format!("[{}]", identifier(text(node)?, node)?));
    };
    let subsection = rest.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(rest);
    if subsection.contains(char::is_control) {
        return Err(unwritable(node, "the name of an INI section cannot hold a control character"));
    }
    Ok(format!("[{} {}]", identifier(section, node)?, quoted(subsection)))
}

fn identifier<'a>(name: &'a str, node: &Node) -> Result<&'a str> {
    let valid = name.starts_with(char::is_alphabetic)
        && name.chars().all(|part| part.is_alphanumeric() || part == '-');
    valid
        .then_some(name)
        .ok_or_else(|| unwritable(node, "an INI name is a letter, then letters, digits and `-`"))
}

/// The right-hand side of one setting.
pub(super) fn value(node: &Node) -> Result<String> {
    if node.is_collection() {
        return Err(unwritable(node, format!("INI cannot hold a nested value, and this is {}", node.kind()))
            .help("write a subsection as a section of its own: `Section \"name\"`"));
    }
    match text(node)? {
        text if text.contains(['\0', '\r']) => {
            Err(unwritable(node, "INI cannot hold a NUL or a carriage return"))
        }
        text if node.as_str().is_some() => Ok(quoted(text)),
        text => Ok(text.to_owned()),
    }
}

fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\t', r"\t");
    format!("\"{escaped}\"")
}
