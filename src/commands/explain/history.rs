//! Every step that made the value at one path.

use serde::Serialize;

use super::annotated::Annotated;
use super::replay::Replay;
use super::sources::{Place, Supply};
use crate::bosh::ops::{self, Operation, Pointer};
use crate::bosh::vars::placeholder;
use crate::diagnostic::Findings;
use crate::diagnostic::report::layout::{inert, table};
use crate::source::{Origin, Role};
use crate::workspace::{Inputs, Run};
use crate::yaml::{self, Node};

/// Characters of a value in one step.
const GLIMPSE: usize = 100;

#[derive(Serialize)]
pub(crate) struct History {
    path: String,
    /// Absent if there is none in the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Node>,
    steps: Vec<Step>,
    variables: Vec<Supply>,
    #[serde(skip)]
    parts: Option<Annotated>,
}

#[derive(Serialize)]
struct Step {
    /// `base`, `set`, `replaced`, `edited`, `removed`, `addon` or `default`.
    action: &'static str,
    #[serde(flatten)]
    place: Place,
    /// The path of the operation.
    operation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Node>,
}

impl History {
    pub(crate) fn of(text: &str, inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Self> {
        let path = findings.ok(Pointer::parse(text.trim_end_matches('/')))?.required();
        let (mut steps, mut before) = (Vec::new(), None);
        let replay = Replay::read(inputs, run, findings)?;
        replay.steps(|operation, patcher| {
            let (followed, is_changed) = patcher.follow(&path);
            let now = written(followed);
            steps.extend(Step::between(before.as_ref(), now, is_changed, operation));
            // Holding the value itself would make each operation copy it.
            before = now.map(|now| now.origin.clone());
        });
        let (manifest, variables) = (&replay.documents.written.manifest, &replay.documents.variables);
        let (reached, is_end) = ops::follow(manifest, &path);
        let last = written((reached, is_end));
        let mut texts = Vec::new();
        if let Some(written) = last {
            written.walk(&mut |node| texts.extend(node.as_str()));
        }
        let supplies = Supply::of(texts, variables);

        let mut value = last.map(|written| replay.show(written));
        if !is_end {
            // The path may lead into a variable, or by a name that a variable gives.
            let filled = replay.show(manifest);
            value = written(ops::follow(&filled, &path)).cloned();
            if last.is_none()
                && let Some(found) = value.as_ref()
            {
                steps.extend(Step::between(None, Some(found), false, None));
            }
        }
        if value.as_ref().is_none_or(Node::is_null)
            && let Some(default) = default(text, &replay)
        {
            steps.push(Step {
                action: "default",
                place: Place::from(&default.origin),
                operation: None,
                value: Some(default.clone()),
            });
            value = Some(default);
        }
        for step in &mut steps {
            step.value = step.value.as_ref().map(|value| replay.show(value));
        }
        if steps.is_empty() {
            if let Some(step) = by_addon(text, &replay) {
                value.clone_from(&step.value);
                steps.push(step);
            } else {
                findings.ok(ops::find(manifest, &path))?;
            }
        }
        let parts = value
            .as_ref()
            .filter(|value| value.is_collection())
            .map(|value| Annotated::new(value, variables));
        let parts = findings.ok(parts.transpose())?;
        Some(Self { path: text.to_owned(), value, steps, variables: supplies, parts })
    }

    pub(crate) fn text(&self) -> String {
        let row = |Step { action, place, operation, value }: &Step| {
            let what = match (value, operation) {
                (Some(value), _) if *action != "edited" => glimpse(value),
                (_, operation) => format!("at {}", operation.as_deref().unwrap_or("")),
            };
            [place.to_string(), (*action).to_owned(), what]
        };
        let mut text = format!("{}\n{}", inert(&self.path), table("  ", self.steps.iter().map(row)));
        text += &table("  ", self.variables.iter().map(|supply| [supply.to_string()]));
        text + &match (&self.parts, &self.value) {
            (Some(parts), _) => format!("is\n{}", parts.text("  ")),
            (None, Some(value)) => format!("is {}\n", inert(&yaml::brief(value))),
            (None, None) => "is absent\n".to_owned(),
        }
    }
}

impl Step {
    fn between(
        before: Option<&Origin>,
        after: Option<&Node>,
        is_changed: bool,
        operation: Option<&Operation>,
    ) -> Option<Self> {
        let (action, origin) = match (before, after) {
            (None, Some(new)) => (if operation.is_some() { "set" } else { "base" }, &new.origin),
            (Some(old), Some(new)) if *old != new.origin => ("replaced", &new.origin),
            (Some(_), Some(_)) if is_changed => ("edited", &operation?.origin),
            (Some(_), None) => ("removed", &operation?.origin),
            _ => return None,
        };
        // When an operation shifts a list, the value that arrives was written somewhere else.
        let origin = operation
            .map(|operation| &operation.origin)
            .filter(|own| own.file() != origin.file())
            .unwrap_or(origin);
        let value = if action == "edited" { None } else { after.cloned() };
        Some(Self {
            action,
            place: origin.into(),
            operation: operation.map(|operation| operation.path.to_string()),
            value,
        })
    }
}

/// The value at the end of a path, or the placeholder that it is a part of.
fn written((node, is_end): (&Node, bool)) -> Option<&Node> {
    (is_end || node.as_str().is_some_and(placeholder::is_whole)).then_some(node)
}

/// What a job gets for a property that its entry does not set, if its release was given.
fn default(text: &str, replay: &Replay) -> Option<Node> {
    let (entry, property) = text.split_once("/properties")?;
    let entry = value_at(&replay.documents.filled.manifest, entry)?;
    let deployment = replay.deployment()?;
    let (_, job) = deployment
        .plan
        .jobs()
        .find(|(_, job)| entry.get("name").is_some_and(|name| name.origin == job.origin))?;
    let found = value_at(&job.properties, property.trim_start_matches('?'))?;
    let mut from_spec = true;
    found.walk(&mut |node| from_spec &= node.origin.role() == Some(Role::Spec));
    Some(found).filter(|found| from_spec && !found.is_null())
}

/// The property of a job that the path names in a group, where only an addon puts it.
fn by_addon(text: &str, replay: &Replay) -> Option<Step> {
    let (entry, property) = text.split_once("/properties").unwrap_or((text, ""));
    let (group, name) = entry.strip_prefix("/instance_groups/name=")?.split_once("/jobs/name=")?;
    if value_at(&replay.documents.filled.manifest, entry).is_some() {
        return None;
    }
    let deployment = replay.deployment()?;
    let (_, job) = deployment.plan.jobs().find(|(its_group, job)| {
        its_group.name.value == group.trim_end_matches('?')
            && job.spec.name.value == name.trim_end_matches('?')
    })?;
    let found = value_at(&job.properties, property.trim_start_matches('?').trim_end_matches('/'))?;
    let place = if found.origin.is_known() { &found.origin } else { &job.origin };
    Some(Step {
        action: if place.role() == Some(Role::Spec) { "default" } else { "addon" },
        place: place.into(),
        operation: None,
        value: Some(deployment.shown(&found)),
    })
}

fn value_at(node: &Node, path: &str) -> Option<Node> {
    ops::find(node, &Pointer::parse(path).ok()?.required()).ok()
}

fn glimpse(value: &Node) -> String {
    let text = yaml::brief(value);
    match text.char_indices().nth(GLIMPSE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
