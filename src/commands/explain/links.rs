//! Who consumes what from whom, and why.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::Notation;
use super::sources::Place;
use crate::bosh::plan::Wiring;
use crate::diagnostic::Findings;
use crate::diagnostic::report::layout::{inert, table};
use crate::workspace::deployment::{Deployment, Purpose};
use crate::workspace::{Inputs, Run};

#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Links(Vec<Link>);

#[derive(Serialize)]
struct Link {
    consumer: String,
    link: String,
    #[serde(rename = "type")]
    kind: String,
    provider: Option<String>,
    reason: String,
    #[serde(flatten)]
    place: Place,
}

impl Links {
    pub(crate) fn of(inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Self> {
        let documents = run.documents(&run.files, inputs, Purpose::Inspect).report(findings)?;
        let deployment = Deployment::plan(inputs, documents, &|| {}).report(findings)?;
        findings.ok(deployment.needs_some_release("there are no links to explain"))?;
        if !deployment.plan.absent_releases.is_empty() {
            for line in &deployment.skipped {
                run.skip(line);
            }
        }
        let link = |wiring: &Wiring| Link {
            consumer: wiring.consumer.clone(),
            link: wiring.link.clone(),
            kind: wiring.kind.clone(),
            provider: wiring.provider.clone(),
            reason: wiring.reason.clone(),
            place: Place::from(&wiring.origin),
        };
        Some(Self(deployment.plan.wiring.iter().map(link).collect()))
    }

    pub(crate) fn text(&self) -> String {
        let row = |Link { consumer, link, kind, provider, reason, place }: &Link| {
            let provider = provider.as_deref().unwrap_or("-");
            [consumer, link, kind, provider, reason, &place.to_string()].map(str::to_owned)
        };
        let heading = ["CONSUMER", "LINK", "TYPE", "PROVIDER", "WHY", "WHERE"].map(str::to_owned);
        table("", [heading].into_iter().chain(self.0.iter().map(row)))
    }

    /// Arrows point from consumer to provider, and each group's jobs are boxed together.
    pub(crate) fn graph(&self, notation: Notation) -> String {
        let mut jobs = IndexSet::new();
        let mut edges = Vec::new();
        for (link, provider) in self.0.iter().filter_map(|link| Some((link, link.provider.as_ref()?))) {
            edges.push((
                jobs.insert_full(&link.consumer).0,
                jobs.insert_full(provider).0,
                notation.quote(&link.link),
            ));
        }
        let mut groups = IndexMap::<&str, Vec<(usize, String)>>::new();
        for (id, name) in jobs.iter().enumerate() {
            let (group, job) = name.rsplit_once('/').unwrap_or(("", name));
            groups.entry(group).or_default().push((id, notation.quote(job)));
        }
        let mut lines = Vec::new();
        for (number, (group, jobs)) in groups.iter().enumerate() {
            let group = notation.quote(group);
            match notation {
                Notation::Mermaid => {
                    lines.push(format!("  subgraph g{number}[{group}]"));
                    lines.extend(jobs.iter().map(|(id, job)| format!("    j{id}[{job}]")));
                    lines.push("  end".to_owned());
                }
                Notation::Dot => {
                    lines.push(format!("  subgraph cluster_{number} {{\n    label={group};"));
                    lines.extend(jobs.iter().map(|(id, job)| format!("    j{id} [label={job}];")));
                    lines.push("  }".to_owned());
                }
            }
        }
        lines.extend(edges.iter().map(|(from, to, link)| match notation {
            Notation::Mermaid => format!("  j{from} -->|{link}| j{to}"),
            Notation::Dot => format!("  j{from} -> j{to} [label={link}];"),
        }));
        match notation {
            Notation::Mermaid => format!("flowchart LR\n{}\n", lines.join("\n")),
            Notation::Dot => {
                format!("digraph links {{\n  rankdir=LR;\n  node [shape=box];\n{}\n}}\n", lines.join("\n"))
            }
        }
    }
}

impl Notation {
    fn quote(self, text: &str) -> String {
        let escape = |character: char| match (self, character) {
            (Self::Dot, '"' | '\\') => format!("\\{character}"),
            (Self::Dot, '&') => "&amp;".to_owned(),
            (Self::Mermaid, _) if !character.is_alphanumeric() && !"-_. ".contains(character) => {
                format!("#{};", u32::from(character))
            }
            _ => character.to_string(),
        };
        format!("\"{}\"", inert(text).chars().map(escape).collect::<String>())
    }
}
