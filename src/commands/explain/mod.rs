//! `explain`: where a value, a flag or a link came from.

mod annotated;
mod history;
mod job;
mod links;
mod operations;
mod replay;
mod sources;

use serde::Serialize;

use crate::diagnostic::{Outcome, Rule, Staged};
use crate::source::Progress;
use crate::workspace::{Inputs, Run, Workspace};

/// What to explain.
#[derive(Clone, Debug)]
pub enum Explain {
    /// The interpolated manifest, with the origin of each value.
    Manifest,
    /// The history of the value at a path such as `/instance_groups/name=web/instances`.
    Path(String),
    /// The properties and the process of `GROUP/JOB` or `GROUP/INDEX/JOB`.
    Job(String),
    /// How each consumed link resolves.
    Links,
    /// The operations that do nothing, or that a later one undoes.
    Operations,
}

/// An answer. It holds no secret, unless the inputs ask for them.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Explanation(Answer);

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Manifest { values: annotated::Annotated },
    Path(history::History),
    Job(job::JobFacts),
    Links { links: links::Links },
    Operations(operations::Operations),
}

/// A notation for the graph of links.
#[derive(Clone, Copy, Debug)]
pub enum Notation {
    /// A Mermaid flowchart.
    Mermaid,
    /// Graphviz.
    Dot,
}

impl Explain {
    /// It needs no credentials and writes nothing. Jobs and links are explained as far as they can be,
    /// so an answer can come with errors.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<Explanation> {
        self.run_in(&Workspace::new(), inputs, progress)
    }

    /// As [`Explain::run`], in a workspace that is kept.
    pub fn run_in(
        &self,
        workspace: &Workspace,
        inputs: &Inputs,
        progress: &dyn Progress,
    ) -> Outcome<Explanation> {
        let run = Run::new(workspace, progress);
        let answer = Staged::run(|findings| {
            Some(Explanation(match self {
                Self::Manifest => {
                    Answer::Manifest { values: annotated::of_manifest(inputs, &run, findings)? }
                }
                Self::Path(path) => Answer::Path(history::History::of(path, inputs, &run, findings)?),
                Self::Job(name) => Answer::Job(job::JobFacts::of(name, inputs, &run, findings)?),
                Self::Operations => Answer::Operations(operations::Operations::of(inputs, &run, findings)?),
                Self::Links => Answer::Links { links: links::Links::of(inputs, &run, findings)? },
            }))
        });
        run.finish(answer.downgrade(Rule::UndefinedVariable))
    }
}

impl Explanation {
    /// For a terminal.
    pub fn text(&self) -> String {
        match &self.0 {
            Answer::Manifest { values } => values.text(""),
            Answer::Path(history) => history.text(),
            Answer::Job(job) => job.text(),
            Answer::Links { links } => links.text(),
            Answer::Operations(operations) => operations.text(),
        }
    }

    /// Of a job, keeps only the properties, flags and variables that the operator set.
    pub fn keep_only_set(&mut self) {
        if let Answer::Job(job) = &mut self.0 {
            job.keep_only_set();
        }
    }

    /// The graph, if this explains links.
    pub fn graph(&self, notation: Notation) -> Option<String> {
        if let Answer::Links { links } = &self.0 { Some(links.graph(notation)) } else { None }
    }
}
