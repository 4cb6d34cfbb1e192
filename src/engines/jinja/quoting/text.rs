//! What the languages share: a scalar as text, and the classes of characters that matter to them.

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::yaml::Node;

pub(crate) fn unwritable(node: &Node, why: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Rule::TemplateError, why).at(&node.origin)
}

/// A scalar as text. Null is empty, as in ERB.
pub(crate) fn scalar_text(node: &Node) -> Result<&str> {
    node.text().or(node.is_null().then_some("")).ok_or_else(|| {
        unwritable(node, format!("{} cannot be printed as text", node.kind()))
            .help("give a string, or pass it through `join`, `to_yaml`, `to_json` or `base64`")
    })
}

/// The items of a list, or any other value alone.
pub(super) fn items(node: &Node) -> &[Node] {
    node.as_list().unwrap_or(std::slice::from_ref(node))
}

/// One word, or one for each item of a list. Those that need it go through `quote`.
pub(super) fn words(node: &Node, quote: impl Fn(&str) -> String) -> Result<String> {
    let mut words = Vec::new();
    for item in items(node) {
        let word = scalar_text(item)?;
        if word.contains('\0') {
            return Err(unwritable(item, "an argument cannot hold a NUL character"));
        }
        // `a=b` could be an assignment, and `-a=b` not.
        let is_bare = word.bytes().all(|byte| is_plain(byte) || byte == b'=' && word.starts_with('-'));
        words.push(if is_bare && !word.is_empty() { word.to_owned() } else { quote(word) });
    }
    Ok(words.join(" "))
}

/// Whether a character means itself to a shell and to systemd.
pub(super) fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_./:,+".contains(&byte)
}

/// Whether YAML takes a character that JSON allows for a line break, or refuses it.
pub(super) fn is_unsafe_in_yaml(character: char) -> bool {
    matches!(character, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether a text is free of line breaks, as any of the languages knows them, and of what YAML bans.
pub(super) fn is_one_line(text: &str) -> bool {
    !text.contains(|part: char| part.is_control() && part != '\t' || is_unsafe_in_yaml(part))
}

/// Whether the text ends with a backslash that escapes what comes next.
pub(super) fn ends_in_escape(text: &str) -> bool {
    text.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
}

/// How many spaces a line starts with.
pub(crate) fn indentation(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b' ').count()
}

/// Indents each line after the first, unless it is empty.
pub(crate) fn indent_rest(text: &str, width: usize) -> String {
    let mut indented = String::new();
    for (number, line) in text.split_inclusive('\n').enumerate() {
        if number > 0 && line != "\n" {
            indented.extend(std::iter::repeat_n(' ', width));
        }
        indented.push_str(line);
    }
    indented
}
