//! YAML with the origin beside each value.

use serde::Serialize;

use super::replay::Replay;
use super::sources::{Place, Supply};
use crate::bosh::ops::{self, Pointer};
use crate::bosh::vars::Variables;
use crate::diagnostic::report::layout::inert;
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::source::{Role, limits};
use crate::workspace::{Inputs, Run};
use crate::yaml::{self, Node};

/// Origins start in this column, unless the value reaches it.
const COLUMN: usize = 64;

#[derive(Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Annotated {
    leaves: Vec<Leaf>,
    /// Of the paths and indentation, which grow with the depth of each value.
    #[serde(skip)]
    bytes: usize,
}

#[derive(Serialize)]
struct Leaf {
    path: String,
    value: Node,
    #[serde(flatten)]
    place: Place,
    variables: Vec<Supply>,
    /// The YAML between the last value and this one.
    #[serde(skip)]
    lead: String,
    /// The indentation of its key or dash.
    #[serde(skip)]
    depth: usize,
}

pub(crate) fn of_manifest(inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Annotated> {
    let replay = Replay::read(inputs, run, findings)?;
    findings.ok(Annotated::new(&replay.show(&replay.documents.written.manifest), &replay.documents.variables))
}

impl Annotated {
    pub(crate) fn new(node: &Node, variables: &Variables) -> Result<Self> {
        let mut annotated = Self::default();
        annotated.add(node, String::new(), String::new(), 0, variables);
        if annotated.bytes > limits::EXPANDED_BYTES {
            return Err(Diagnostic::over_limit("the explanation", limits::EXPANDED_BYTES, "bytes")
                .help("explain a part of it with --path"));
        }
        Ok(annotated)
    }

    /// `lead` has brought the line to `depth`, where the node's first key or dash goes.
    fn add(&mut self, node: &Node, path: String, mut lead: String, depth: usize, variables: &Variables) {
        if self.bytes > limits::EXPANDED_BYTES {
            return;
        }
        if !has_parts(node) {
            let lines = node.as_str().map_or(1, |text| text.lines().count());
            self.bytes += path.len() + depth * lines;
            let texts = (node.origin.role() != Some(Role::Spec)).then(|| node.origin.text());
            let (place, variables) = (Place::from(&node.origin), Supply::of(texts, variables));
            return self.leaves.push(Leaf {
                path,
                value: node.clone(),
                place,
                variables,
                lead,
                depth: depth.saturating_sub(2),
            });
        }
        let mut next = || std::mem::replace(&mut lead, " ".repeat(depth));
        for (index, item) in node.items().iter().enumerate() {
            self.add(
                item,
                format!("{path}/{}", ops::label(index, item)),
                next() + "- ",
                depth + 2,
                variables,
            );
        }
        for (key, value) in node.entries() {
            let inner = if value.items().is_empty() { depth + 2 } else { depth };
            let gap = if has_parts(value) { format!("\n{:inner$}", "") } else { " ".to_owned() };
            let path = format!("{path}/{}", Pointer::escape(&key.key_text()));
            self.add(value, path, format!("{}{}:{gap}", next(), yaml::brief(key)), inner, variables);
        }
    }

    /// Each line starts with `indent`.
    pub(crate) fn text(&self, indent: &str) -> String {
        let mut text = String::new();
        for Leaf { value, place, variables, lead, depth, .. } in &self.leaves {
            let written = yaml::write(value);
            let written =
                written.strip_suffix('\n').unwrap_or(&written).replace('\n', &format!("\n{:depth$}", ""));
            // A block's comment follows its `|`.
            let (before, after) = written
                .split_at(written.find('\n').filter(|_| written.starts_with('|')).unwrap_or(written.len()));
            let line = format!("{lead}{before}");
            let gap = COLUMN.saturating_sub(
                line.rsplit('\n').next().map_or(0, |last| last.chars().count()) + indent.len(),
            );
            let origins: Vec<_> =
                [place.to_string()].into_iter().chain(variables.iter().map(Supply::to_string)).collect();
            let entry = format!("{line}{:gap$} # {}{after}", "", origins.join(", ").replace('\n', " "));
            text.extend(inert(&entry).split('\n').map(|line| format!("{indent}{line}\n")));
        }
        text
    }
}

fn has_parts(node: &Node) -> bool {
    !node.items().is_empty() || node.entries().next().is_some()
}
