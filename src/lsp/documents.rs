//! The open documents, and the protocol's way of naming files and places.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use jobsmith::{Edit, Origin, Role, Source};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Default)]
pub struct Documents(BTreeMap<Utf8PathBuf, Document>);

#[derive(Clone)]
pub struct Document {
    /// As the editor spells it.
    uri: String,
    pub version: Option<i64>,
    pub source: Arc<Source>,
}

impl Documents {
    /// Opens, changes or closes a document. Returns its path, unless it is not a file.
    pub fn set(&mut self, uri: &str, text: Option<&str>, version: Option<i64>) -> Option<Utf8PathBuf> {
        let path = path_of(uri)?;
        match text {
            Some(text) => {
                let source = Source::new(path.as_str(), Role::Other, text);
                self.0.insert(path.clone(), Document { uri: uri.to_owned(), version, source })
            }
            None => self.0.remove(&path),
        };
        Some(path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        self.0.keys()
    }

    /// The document that a file is open as, under whatever name.
    pub fn find(&self, file: &Utf8Path) -> Option<&Document> {
        self.0.get(file).or_else(|| {
            let real = file.canonicalize_utf8().ok()?;
            self.0
                .iter()
                .find(|(open, _)| open.canonicalize_utf8().is_ok_and(|open| open == real))
                .map(|(_, document)| document)
        })
    }

    pub fn uri(&self, file: &Utf8Path) -> String {
        self.find(file).map_or_else(
            || format!("file://{}", utf8_percent_encode(file.as_str(), ESCAPED)),
            |open| open.uri.clone(),
        )
    }

    /// Returns `None` for a place that is in no file, such as one inside a tarball.
    pub fn location(&self, origin: &Origin) -> Option<Value> {
        let file = Utf8Path::new(origin.file());
        let exists = file.is_absolute() && (file.is_file() || self.find(file).is_some());
        exists.then_some(json!({"uri": self.uri(file), "range": range(origin.source()?, origin.bytes())}))
    }

    /// Returns `None` if a file has changed since the edits were worked out.
    pub fn workspace_edit(&self, edits: &[Edit]) -> Option<Value> {
        let mut changes = BTreeMap::<String, Vec<Value>>::new();
        for Edit { origin, replacement } in edits {
            let (file, source) = (Utf8Path::new(origin.file()), origin.source()?);
            if self.find(file).is_some_and(|open| open.source.text != source.text) {
                return None;
            }
            changes
                .entry(self.uri(file))
                .or_default()
                .push(json!({"range": range(source, origin.bytes()), "newText": replacement}));
        }
        Some(json!({"changes": changes}))
    }
}

pub fn path_of(uri: &str) -> Option<Utf8PathBuf> {
    let (_host, path) = uri.strip_prefix("file://")?.split_once('/')?;
    Some(format!("/{}", percent_decode_str(path).decode_utf8().ok()?).into())
}

/// The protocol counts lines from 0, and columns in units of UTF-16.
pub fn range(source: &Arc<Source>, bytes: Range<usize>) -> Value {
    let position = |offset: usize| {
        let line = source.at(offset..offset).line();
        let before = source.text.get(source.line_bytes(line).start..offset).unwrap_or_default();
        // An editor does not show a byte order mark.
        json!({"line": line - 1, "character": before.trim_start_matches('\u{feff}').encode_utf16().count()})
    };
    json!({"start": position(bytes.start), "end": position(bytes.end)})
}

/// The offset of a position. One past the end of its line is that end.
pub fn offset(source: &Source, position: &Value) -> Option<usize> {
    let line = source.line_bytes(usize::try_from(position["line"].as_u64()?).ok()?.saturating_add(1));
    let mut units = position["character"].as_u64()?;
    for (at, character) in source.text[line.clone()].char_indices() {
        let Some(left) = units.checked_sub(character.len_utf16() as u64) else {
            return Some(line.start + at);
        };
        units = left;
    }
    Some(line.end)
}
