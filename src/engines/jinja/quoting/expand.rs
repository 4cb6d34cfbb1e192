//! Turns marked text into a [`Draft`], and a draft into the finished file.
//!
//! A macro's text is code where code may stand: its own text goes into the draft, with a hole for each
//! of its values. Inside quotes, a comment or a block it is text, and is one hole.

use std::sync::Arc;

use foldhash::HashMap;

use super::draft::{Draft, HOLE, Refusal, Setting, Site, Slot, Written};
use super::language::Language;
use super::recording::{Content, Fragment, Item, Piece, Recording, pieces};
use super::text::indentation;
use super::{grammar, yaml};
use crate::diagnostic::Diagnostic;
use crate::source::{Origin, limits};
use crate::yaml::Node;

/// The work that a marker counts as, in bytes. It is about the memory that its hole takes.
const MARKER_BYTES: usize = 256;

/// How many bytes before a macro's text tell one use of it from another.
const CONTEXT_BYTES: usize = 2;

/// Marked text with each value quoted for where it stands.
pub(crate) fn finish(recording: &Recording, language: Language, marked: &str) -> Written<String> {
    filled(language, &Expander::new(recording, language, 0).expand(marked)?)
}

/// A fragment as a string for a filter such as `base64`: finished if it is a command or a document,
/// and otherwise with its values as they are.
pub(crate) fn finish_if_code(
    recording: &Recording,
    language: Language,
    fragment: &Fragment,
) -> Written<String> {
    let draft = Expander::new(recording, language, 0).expand(&fragment.marked)?;
    if grammar::is_code(language, &draft.text) {
        filled(language, &draft)
    } else {
        Ok(fragment.text.to_string())
    }
}

/// The same marked text with no fragment in it, so that a filter sees all of its lines.
pub(crate) fn flatten(recording: &mut Recording, language: Language, marked: &str) -> Written<String> {
    let draft = Expander::new(recording, language, 0).expand(marked)?;
    let (mut flat, mut copied) = (String::new(), 0);
    for hole in draft.holes {
        let (stand_in, slot) = (hole.stand_in.unwrap_or_default(), hole.slot);
        flat.push_str(&draft.text[copied..hole.bytes.start - stand_in.before.len()]);
        copied = hole.bytes.end + stand_in.after.len();
        let content = match slot.spelling {
            Some(spelling) => Content::Spelled(slot.node, spelling),
            None if slot.keeps_layout => Content::Lines(slot.node),
            None => Content::Value(slot.node),
        };
        let site = slot.site.origin.is_known().then_some(slot.site);
        flat.push_str(&recording.mark(Item { content, site, language }));
    }
    Ok(flat + &draft.text[copied..])
}

/// Marked text of the `inner` language as marked text of the `outer`: each value is quoted for the
/// first, and that is a value of the second.
pub(crate) fn quote_values(
    recording: &mut Recording,
    inner: Language,
    outer: Language,
    marked: &str,
) -> Written<String> {
    let draft = Expander::new(recording, inner, 0).expand(marked)?;
    let (mut quoted, mut copied) = (String::new(), 0);
    for edit in grammar::edits(inner, &draft)? {
        quoted.push_str(&draft.text[copied..edit.bytes.start]);
        copied = edit.bytes.end;
        let (content, site) = (Content::Value(edit.text.into()), Some(edit.slot.site.clone()));
        quoted.push_str(&recording.mark(Item { content, site, language: outer }));
    }
    Ok(quoted + &draft.text[copied..])
}

fn filled(language: Language, draft: &Draft) -> Written<String> {
    Ok(draft.fill(&grammar::edits(language, draft)?).text)
}

struct Expander<'r> {
    recording: &'r Recording,
    language: Language,
    draft: Draft,
    /// What was found where a `{{ … }}` wrote after the same bytes before. A loop then costs one parse.
    /// A wrong answer from here cannot misquote a value, since the whole draft is parsed in the end.
    settings: HashMap<(*const Site, Vec<u8>), Setting>,
    /// How many quoted fragments this one is inside.
    depth: usize,
}

/// Marked text that is being copied into the draft.
struct Frame<'r> {
    pieces: Box<dyn Iterator<Item = Result<Piece<'r>, Diagnostic>> + 'r>,
    site: Arc<Site>,
    /// The spaces that each of its lines is moved by.
    shift: usize,
}

impl<'r> Expander<'r> {
    fn new(recording: &'r Recording, language: Language, depth: usize) -> Self {
        Self { recording, language, draft: Draft::default(), settings: HashMap::default(), depth }
    }

    fn expand(mut self, marked: &'r str) -> Written<Draft> {
        let site = Arc::new(Site { origin: Origin::default(), is_indented: false, is_safe: false });
        // A loop can nest fragments thousands deep, so this keeps its own stack.
        let mut frames = vec![Frame { pieces: Box::new(pieces(marked)), site, shift: 0 }];
        while let Some(frame) = frames.last_mut() {
            let Some(piece) = frame.pieces.next() else {
                frames.pop();
                continue;
            };
            let refuse = |why| Refusal { why, at: frame.site.origin.clone() };
            match piece.map_err(refuse)? {
                Piece::Text(text) => {
                    self.recording.spend(text.len()).map_err(refuse)?;
                    for line in text.split_inclusive('\n') {
                        self.begin_line(if line == "\n" { 0 } else { frame.shift }).map_err(refuse)?;
                        self.draft.text.push_str(line);
                    }
                }
                Piece::Marker(number) => {
                    self.recording.spend(MARKER_BYTES).map_err(refuse)?;
                    let item = self.recording.item(number).map_err(refuse)?;
                    self.begin_line(frame.shift).map_err(refuse)?;
                    let site = item.site.as_ref().unwrap_or(&frame.site).clone();
                    let inner = self.item(&item.content, site, frame.shift)?;
                    frames.extend(inner);
                }
            }
        }
        Ok(self.draft)
    }

    fn begin_line(&mut self, shift: usize) -> Result<(), Diagnostic> {
        if self.draft.text.len() > limits::OUTPUT_BYTES {
            return Err(Diagnostic::over_limit("its result", limits::OUTPUT_BYTES, "bytes"));
        }
        if self.draft.text.ends_with('\n') {
            self.draft.text.extend(std::iter::repeat_n(' ', shift));
        }
        Ok(())
    }

    /// Adds a hole, or returns the frame of a fragment that is to be copied.
    fn item(&mut self, content: &'r Content, site: Arc<Site>, shift: usize) -> Written<Option<Frame<'r>>> {
        let (node, spelling) = match content {
            Content::Fragment(fragment) => return self.fragment(fragment, site, shift),
            Content::Spelled(node, spelling) => (node.clone(), Some(spelling.clone())),
            Content::Value(node) | Content::Lines(node) => (node.clone(), None),
        };
        let slot = Slot { node, spelling, keeps_layout: !matches!(content, Content::Value(_)), site };
        let mut stand_in = None;
        if slot.spelling.is_some() {
            stand_in = grammar::stand_in(self.language, &self.draft.text, &slot);
        }
        if stand_in.is_some() && self.setting(&slot.site)? != Setting::Code {
            stand_in = None;
        }
        self.draft.push_hole(slot, stand_in);
        Ok(None)
    }

    fn fragment(
        &mut self,
        fragment: &'r Fragment,
        site: Arc<Site>,
        shift: usize,
    ) -> Written<Option<Frame<'r>>> {
        let (mut marked, mut text) = (fragment.marked.as_str(), &*fragment.text);
        // Spaces that `indent` put at the start of a line are the line's indentation.
        if self.language == Language::Yaml && self.draft.text.ends_with('\n') {
            let lead = fragment.lead.min(indentation(text));
            self.draft.text.push_str(&text[..lead]);
            (marked, text) = (&marked[lead.min(indentation(marked))..], &text[lead..]);
        }
        let setting = if site.is_safe { Setting::Code } else { self.setting(&site)? };
        if matches!(setting, Setting::Quotes | Setting::Block) {
            let is_spelled = fragment.is_spelled(self.recording);
            let is_finished = is_spelled && pieces(marked).count() == 1;
            let document = if is_finished { None } else { self.embedded_document(marked, setting, &site)? };
            let text = document.unwrap_or_else(|| text.to_owned());
            let keeps_layout = is_spelled || marked.contains('\n');
            self.draft.push_hole(Slot { node: Node::from(text), spelling: None, keeps_layout, site }, None);
            return Ok(None);
        }
        let lays_out =
            self.language == Language::Yaml && setting == Setting::Code && !site.is_safe && !site.is_indented;
        let column = if lays_out { yaml::block_column(&self.draft.text) } else { None };
        let shift =
            column.filter(|column| yaml::needs_moving(marked, column.saturating_sub(shift))).unwrap_or(shift);
        Ok(Some(Frame { pieces: Box::new(pieces(marked)), site, shift }))
    }

    /// A macro's text with its values quoted, if it is a document of its own inside a string of this one.
    fn embedded_document(&self, marked: &'r str, setting: Setting, site: &Site) -> Written<Option<String>> {
        let opens_collection = marked.trim_start().starts_with(['{', '[']);
        let may_be_document = matches!(self.language, Language::Yaml | Language::Json)
            && (setting == Setting::Block || opens_collection)
            && marked.contains(HOLE);
        if !may_be_document {
            return Ok(None);
        }
        if self.depth == limits::DEPTH {
            let why = Diagnostic::over_limit("the nesting of a value", limits::DEPTH, "levels");
            return Err(Refusal { why, at: site.origin.clone() });
        }
        let draft = Expander::new(self.recording, self.language, self.depth + 1).expand(marked)?;
        if !grammar::is_code(self.language, &draft.text) {
            return Ok(None);
        }
        filled(self.language, &draft).map(Some)
    }

    /// What surrounds the end of the draft.
    fn setting(&mut self, site: &Arc<Site>) -> Written<Setting> {
        let text = &self.draft.text;
        if text.is_empty() {
            return Ok(Setting::Code);
        }
        let key = (Arc::as_ptr(site), text.as_bytes()[text.len().saturating_sub(CONTEXT_BYTES)..].to_vec());
        if let Some(setting) = self.settings.get(&key) {
            return Ok(*setting);
        }
        self.recording.spend(text.len()).map_err(|why| Refusal { why, at: site.origin.clone() })?;
        Ok(*self.settings.entry(key).or_insert(grammar::setting(self.language, text)))
    }
}
