//! Changes the text of a vars store, and keeps the comments, spelling and layout of what stays.
//!
//! Each way of making a change is only a candidate. The first whose text reads back as the wanted document is used.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Role, Source};
use crate::yaml::{self, Map, Node};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text of `source`, changed to read as `wanted`.
pub(super) fn rewrite(source: &std::sync::Arc<Source>, wanted: &Node) -> Result<String> {
    let text = source.text.trim_start_matches(BYTE_ORDER_MARK);
    let mark = &source.text[..source.text.len() - text.len()];
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let editor = Editor { wanted, newline };
    let changed = editor.change_entries(text).and_then(|changed| editor.add_entries(&changed));
    changed.or_else(|| editor.write_anew(text)).map(|changed| format!("{mark}{changed}")).ok_or_else(|| {
        Diagnostic::new(Rule::Variable, "the vars store is laid out in a way that cannot be edited")
            .at(&source.at(0..0))
            .help("write it as a plain YAML map, with each name at the start of a line and no anchors")
    })
}

struct Editor<'a> {
    wanted: &'a Node,
    newline: &'static str,
}

type Edit = (Range<usize>, String);

impl Editor<'_> {
    /// Replaces or removes the entries whose values are not the wanted ones.
    fn change_entries(&self, text: &str) -> Option<String> {
        let mut edits = Vec::new();
        collect_edits(text, &parse(text)?, self.wanted.as_map()?, &mut edits)?;
        edits.sort_by_key(|(place, _)| place.start);
        self.apply(text, &edits)
    }

    /// Adds the wanted entries that are missing.
    fn add_entries(&self, text: &str) -> Option<String> {
        let document = parse(text)?;
        let is_new = |key: &Node| document.as_map().is_none_or(|old| !old.contains_key(key));
        let added = self.wanted.entries().filter(|(key, _)| is_new(key));
        let mut added = Node::map(added.map(|(key, value)| (key.clone(), value.clone())));
        if added.entries().next().is_none() {
            return self.checked(text.to_owned());
        }
        added.sort_keys();

        let (root, is_empty) = (document.origin.bytes(), document.entries().next().is_none());
        let indent = if is_empty { 0 } else { document.origin.column() - 1 };
        let block = indented(&added, indent);
        let line_break = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        let empty_root =
            if text[root.start..].starts_with("{}") { root.start..root.start + 2 } else { root.clone() };
        let json = format!("{:#}", added.to_json());
        let json = json.strip_suffix('}')?.trim_end();
        let candidates = [
            (text.len()..text.len(), format!("{line_break}{block}")),
            // The file ends in `...`, or in a block scalar that a line break would change.
            (root.start..root.start, format!("{}{}", &block[indent..], " ".repeat(indent))),
            // It says `null` or `{}`.
            (empty_root, block.trim_end().to_owned()),
            // It is JSON.
            (root, format!("{json}{}", if is_empty { "" } else { "," })),
        ];
        candidates.into_iter().find_map(|edit| self.checked(self.apply(text, &[edit])?))
    }

    /// For JSON, and for YAML with anchors. It would lose comments, so a file that may have some is refused.
    fn write_anew(&self, old: &str) -> Option<String> {
        let text = if serde_json::from_str::<serde::de::IgnoredAny>(old).is_ok() {
            format!("{:#}\n", self.wanted.to_json())
        } else if old.starts_with('#') || [" #", "\t#", "\n#"].iter().any(|start| old.contains(start)) {
            return None;
        } else {
            yaml::write(self.wanted)
        };
        self.checked(text.replace('\n', self.newline))
    }

    /// Returns `None` if two of the edits, which are in order, overlap.
    fn apply(&self, text: &str, edits: &[Edit]) -> Option<String> {
        let (mut changed, mut done) = (String::new(), 0);
        for (place, new) in edits {
            changed += text.get(done..place.start)?;
            changed += &new.replace('\n', self.newline);
            done = place.end;
        }
        Some(changed + text.get(done..)?)
    }

    fn checked(&self, text: String) -> Option<String> {
        (parse(&text)? == *self.wanted).then_some(text)
    }
}

/// Edits the smallest entries that hold each change. Returns `None` if one of them is not on lines of its own.
fn collect_edits(text: &str, old: &Node, wanted: &Map, edits: &mut Vec<Edit>) -> Option<()> {
    for (key, value) in old.entries() {
        let new = wanted.get(key);
        if new == Some(value) {
            continue;
        }
        let is_block = value.entries().next().is_some_and(|(first, _)| indent_of(text, first).is_some());
        match new.and_then(Node::as_map) {
            Some(map)
                if is_block
                    && map.keys().all(|key| value.as_map().is_some_and(|old| old.contains_key(key))) =>
            {
                collect_edits(text, value, map, edits)?;
            }
            _ => {
                let indent = indent_of(text, key)?;
                let entry = new.map(|new| indented(&Node::map([(key.clone(), new.clone())]), indent));
                edits.push((
                    entry_lines(text, key.origin.bytes().start - indent, indent),
                    entry.unwrap_or_default(),
                ));
            }
        }
    }
    Some(())
}

/// Returns `None` if the key is not the first thing on its line.
fn indent_of(text: &str, key: &Node) -> Option<usize> {
    let before = text.get(..key.origin.bytes().start)?.rsplit('\n').next()?;
    before.bytes().all(|byte| byte == b' ').then_some(before.len())
}

/// The lines of the entry whose first line begins at `start`, without the blank lines and comments that follow.
fn entry_lines(text: &str, start: usize, indent: usize) -> Range<usize> {
    let (mut end, mut position) = (start, start);
    for line in text[start..].split_inclusive('\n') {
        let content = line.trim_start_matches(' ');
        let depth = line.len() - content.len();
        let is_inside = position == start || depth > indent || (depth == indent && content.starts_with("- "));
        position += line.len();
        if content.trim().is_empty() || (content.starts_with('#') && !is_inside) {
            continue;
        }
        if !is_inside {
            break;
        }
        end = position;
    }
    start..end
}

fn indented(map: &Node, indent: usize) -> String {
    yaml::write(map).lines().map(|line| format!("{:indent$}{line}\n", "")).collect()
}

fn parse(text: &str) -> Option<Node> {
    yaml::parse(&Source::new("", Role::VarsFile, text)).ok()
}
