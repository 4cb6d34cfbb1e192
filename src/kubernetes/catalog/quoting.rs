//! Decides whether a message may quote a value.
//!
//! Findings often concern one item of a flag's text. If that text came from a variable, the item is part of a
//! secret that masking would not know.

use crate::diagnostic::secrets::{is_address, is_inline_secret};
use crate::source::Role;
use crate::yaml::Node;

/// A value in backquotes, or `None` if it is long or may be secret.
pub(crate) fn quoted(node: &Node) -> Option<String> {
    let text = node.text()?;
    let is_public = |role: Role| !role.is_secret() && node.origin.text().contains(text);
    let is_plain = node.as_str().is_none() || is_address(text) || node.origin.role().is_none_or(is_public);
    (is_plain && text.len() <= 100 && !is_inline_secret("", text)).then(|| format!("`{text}`"))
}

/// The same for a map's key, which is no secret if it was written as one.
pub(crate) fn quoted_key(key: &Node) -> Option<String> {
    let is_key = key.origin.source().is_some_and(|source| {
        key.origin.text().trim_matches(['"', '\'']) == key.key_text()
            && source.text.get(key.origin.bytes().end..).is_some_and(|rest| rest.starts_with(':'))
    });
    quoted(key).or_else(|| is_key.then(|| format!("`{}`", key.key_text())))
}
