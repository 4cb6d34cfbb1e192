//! What the cursor is on, and where that is in the manifest.
//!
//! In an ops file that place is the operation's path and then the keys of its value, in the manifest as it stands
//! before the operation.

use std::ops::Range;
use std::sync::Arc;

use camino::Utf8Path;

use super::known::{Known, Offer, place};
use super::project::{Freshness, Part, Project};
use super::{Editor, names, settings, template};
use crate::bosh::Layers;
use crate::bosh::ops::{self, Pointer};
use crate::diagnostic::{Findings, code_block};
use crate::source::{Files, Role, Source};
use crate::workspace::deployment::Deployment;
use crate::workspace::secrets::Survey;
use crate::workspace::{Inputs, Settings};
use crate::yaml::position::{Cursor, Item, Slot, Step};
use crate::yaml::{self, Node};

/// The lines of a value that a hover shows.
const PREVIEW_LINES: usize = 20;

impl Editor {
    /// The names that may be written at an offset.
    pub(super) fn offer(&self, file: &Utf8Path, offset: usize, freshness: Freshness) -> Option<Offer> {
        let files = self.workspace.files();
        let source = files.text(file, Role::Other).ok()?;
        let deployment = || self.deployment(file, Some(offset), freshness);
        if let Some(offer) = template::offer(&files, file, &source.text, offset, deployment) {
            return Some(offer);
        }
        let cursor = Cursor::at(&source.text, offset)?;
        let offer = |names, bytes: Range<usize>| {
            Some(Offer { names, written: source.text.get(bytes.clone())?.to_owned(), bytes })
        };
        if file.file_name() == Some(Settings::FILE) {
            return offer(settings::names(&cursor, deployment), cursor.bytes);
        }
        let (part, inputs) = Project::of(&files, file)?.place(&files, file)?;
        let deployment = deployment();
        let deployment = deployment.as_deref();
        if let Some((name, bytes)) = placeholder_at(&source.text, &cursor.bytes, offset) {
            return offer(names::of_placeholder(deployment?, name), bytes);
        }
        match part {
            Part::OpsFile(position) => {
                let operation =
                    Operation { files: &files, inputs: &inputs, position, source: &source, deployment };
                let (names, bytes) = operation.names(&cursor, offset, freshness)?;
                offer(names, bytes)
            }
            Part::VarsFile if cursor.path.is_empty() => {
                offer(names::of_placeholder(deployment?, ""), cursor.bytes)
            }
            Part::VarsFile | Part::Settings => None,
            _ => offer(names::at(deployment, part, &cursor.path, cursor.slot), cursor.bytes),
        }
    }
}

/// Inside `((`: the name up to the part that the cursor is in, and the bytes of that part.
fn placeholder_at<'a>(
    text: &'a str,
    scalar: &Range<usize>,
    offset: usize,
) -> Option<(&'a str, Range<usize>)> {
    let is_inside = |character: char| character.is_alphanumeric() || "_-/".contains(character);
    let (_, typed) = text.get(scalar.start..offset)?.rsplit_once("((")?;
    let typed = typed.trim_start_matches([' ', '!']);
    let (above, part) = typed.rsplit_once('.').unwrap_or(("", typed));
    let end = scalar.end - text.get(offset..scalar.end)?.trim_start_matches(is_inside).len();
    typed
        .chars()
        .all(|character| is_inside(character) || character == '.')
        .then_some((above, offset - part.len()..end))
}

/// The operation that the cursor is in.
struct Operation<'a> {
    files: &'a Files,
    inputs: &'a Inputs,
    /// Of its file, among the ops files.
    position: usize,
    source: &'a Arc<Source>,
    deployment: Option<&'a Deployment>,
}

impl Operation<'_> {
    fn names(
        &self,
        cursor: &Cursor,
        offset: usize,
        freshness: Freshness,
    ) -> Option<(Vec<Known>, Range<usize>)> {
        let [Step::Item(item), below @ ..] = &cursor.path[..] else { return None };
        let names = match below {
            [] => Known::all(&["type", "path", "value", "absent", "error"]),
            [Step::Key(key)] if key == "type" => Known::all(&["replace", "remove", "test"]),
            [Step::Key(key)] if key == "path" => {
                return self.segments(item, &cursor.bytes, offset, freshness);
            }
            [Step::Key(key), inside @ ..] if key == "value" => {
                let (_, manifest) = self.manifest_before(item)?;
                let mut path = steps(&manifest, item.field("path")?);
                // A value that is a whole item says which job or group it is.
                if let Some(Step::Item(target)) = path.last_mut() {
                    target.fields.splice(..0, self.fields_of_value(item, offset));
                }
                path.extend_from_slice(inside);
                names::at(self.deployment, Part::Manifest, &path, cursor.slot)
            }
            _ => return None,
        };
        Some((names, cursor.bytes.clone()))
    }

    /// The scalars directly below `value`, read as if that were an item of a list.
    fn fields_of_value(&self, item: &Item, offset: usize) -> Vec<(String, String)> {
        let mut text = self.source.text.clone();
        let Some((key, _)) = text[item.start..offset].match_indices("value:").next() else {
            return Vec::new();
        };
        text.replace_range(item.start + key..item.start + key + "value:".len(), "-     ");
        let path = Cursor::at(&text, offset).map(|cursor| cursor.path).unwrap_or_default();
        let mut items =
            path.into_iter().filter_map(|step| if let Step::Item(item) = step { Some(item) } else { None });
        items.nth(1).map(|value| value.fields).unwrap_or_default()
    }

    /// What the segment of the path that the cursor is in may be.
    fn segments(
        &self,
        item: &Item,
        path: &Range<usize>,
        offset: usize,
        freshness: Freshness,
    ) -> Option<(Vec<Known>, Range<usize>)> {
        let text = &self.source.text;
        let slash = path.start + text[path.start..offset].rfind('/')?;
        let bytes = slash + 1..text[offset..path.end].find('/').map_or(path.end, |length| offset + length);
        let (layers, manifest) = self.manifest_before(item)?;
        let (above, written) = (&text[path.start..slash], &text[bytes.clone()]);
        let parent = ops::get(&manifest, &Pointer::parse(above).ok()?.required());
        let mut names = Vec::new();
        for (index, item) in parent.into_iter().flat_map(Node::items).enumerate() {
            names.push(Known::new(ops::label(index, item)).at(&item.origin));
        }
        if parent.is_some_and(|parent| parent.as_list().is_some()) {
            names.push(Known::new("-").detail("a new last item"));
        }
        let mut declared = names::at(self.deployment, Part::Manifest, &steps(&manifest, above), Slot::Key);
        for (key, _) in parent.into_iter().flat_map(Node::entries) {
            let known =
                declared.iter().position(|known| known.label == key.key_text()).map(|at| declared.remove(at));
            let label = Pointer::escape(&key.key_text());
            names.push(Known { label, ..known.unwrap_or_default() }.at(&key.origin));
        }
        // A key that is not there yet needs a `?`, unless an earlier segment has one.
        let mark = if above.contains('?') { "" } else { "?" };
        names.extend(
            declared.into_iter().map(|known| Known { label: Pointer::escape(&known.label) + mark, ..known }),
        );

        if freshness == Freshness::Current {
            let target = Pointer::parse(&text[path.start..bytes.end])
                .ok()
                .and_then(|path| ops::get(&manifest, &path.required()));
            let known = names
                .iter()
                .position(|known| known.label.trim_end_matches('?') == written.trim_end_matches('?'));
            let known = known.map(|at| names.remove(at)).unwrap_or_default();
            let mut known = Known { label: written.to_owned(), ..known };
            if let Some(target) = target {
                known.defined_at = known.defined_at.or(&target.origin).clone();
                known.documentation += &self.preview(&layers, &manifest, target).unwrap_or_default();
            }
            names = vec![known];
        }
        Some((names, bytes))
    }

    fn preview(&self, layers: &Layers, manifest: &Node, target: &Node) -> Option<String> {
        let deployment = self.deployment?;
        let (variables, plan) = (&deployment.documents.variables, Some(&deployment.plan));
        let masking = Survey { inputs: self.inputs, layers, documents: &[manifest], variables, plan }.run();
        let text = yaml::write(&masking.show_written(target));
        let mut lines: Vec<&str> = text.lines().collect();
        if lines.len() > PREVIEW_LINES {
            lines.splice(PREVIEW_LINES.., ["# …"]);
        }
        Some(format!(
            "\n\nBefore this operation, from {}:\n\n{}",
            place(&target.origin),
            code_block("yaml", &lines.join("\n"))
        ))
    }

    /// The operations before `item`, and the manifest with those applied.
    fn manifest_before(&self, item: &Item) -> Option<(Layers, Node)> {
        let ignored = Findings::default();
        let mut layers = Layers::read(
            self.files,
            &self.inputs.manifest,
            &self.inputs.ops_files[..self.position],
            &ignored,
        )?;
        let above = &self.source.text[..item.start];
        // In a list in brackets, the earlier operations need their bracket closed.
        let mut texts = [above.to_owned(), format!("{above}]")].into_iter();
        let earlier =
            texts.find_map(|text| yaml::parse(&Source::new(&self.source.name, Role::OpsFile, text)).ok());
        layers.operations.extend(ops::parse(&earlier.unwrap_or_default(), &ignored));
        let manifest = layers.apply(layers.base.clone(), &ignored);
        Some((layers, manifest))
    }
}

/// An operation's path as steps. An item has the fields that its segment gives, and those that the manifest has.
fn steps(manifest: &Node, path: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut end = 0;
    for segment in path.split('/').skip(1) {
        end += 1 + segment.len();
        let plain = segment.split([':', '?']).next().unwrap_or("");
        if plain != "-" && !plain.contains('=') && plain.parse::<i64>().is_err() {
            steps.push(Step::Key(plain.replace("~1", "/").replace("~7", ":").replace("~0", "~")));
            continue;
        }
        let is_beside = segment.ends_with(":before") || segment.ends_with(":after");
        let mut item = Item::default();
        if !is_beside {
            item.fields.extend(plain.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())));
            let found =
                path.get(..end).and_then(|path| ops::get(manifest, &Pointer::parse(path).ok()?.required()));
            let scalars = found
                .into_iter()
                .flat_map(Node::entries)
                .filter_map(|(key, value)| Some((key.text()?.into(), value.text()?.into())));
            item.fields.extend(scalars);
        }
        steps.push(Step::Item(item));
    }
    steps
}
