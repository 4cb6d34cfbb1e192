//! Results, kept under everything that could have decided them.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;

use super::failure::Failure;
use crate::bosh::plan::{PlannedJob, Query};

/// The keys of `spec` from this one on share a bit, in the workers too.
const LAST_BIT: usize = 61;

/// What running a template once gave.
pub(crate) struct Evaluation {
    pub outcome: Result<Arc<[u8]>, Failure>,
    /// A bit for each key of `spec` that it read.
    pub reads: u64,
    /// Whether it used the clock or randomness.
    pub volatile: bool,
    pub left: Left,
}

/// What a template leaves for the job's later templates.
pub(crate) enum Left {
    Nothing,
    /// Methods, by name and place. They hold no data, so equal lists have equal effects.
    Methods(Vec<u8>),
    /// Anything else, which is known to be equal only when this very evaluation is repeated.
    Data,
}

/// Stands for all that the earlier templates have left. The default is nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct State(usize);

/// An evaluation and the state after it.
pub(crate) type Step = (Arc<Evaluation>, State);

/// The answer to `link.address`, or why there is none.
pub(crate) type Address = Result<Option<String>, String>;

/// The results of one job with one set of properties and links.
#[derive(Default)]
pub(crate) struct Memo {
    /// By the template's position, the state before it, the keys that it read and their values.
    steps: HashMap<(usize, State, u64, Vec<u8>), Step>,
    /// The sets of keys that each template has been seen to read.
    reads: HashMap<usize, Vec<u64>>,
    states: usize,
    after_methods: HashMap<(State, Vec<u8>), State>,
    /// By link name and query.
    addresses: HashMap<(Vec<u8>, Vec<u8>), Address>,
}

impl Memo {
    pub(crate) fn find(&self, template: usize, before: State, spec: &[Cow<[u8]>]) -> Option<Step> {
        let mut known = self.reads.get(&template)?.iter();
        known.find_map(|&reads| self.steps.get(&(template, before, reads, values(spec, reads)))).cloned()
    }

    pub(crate) fn record(
        &mut self,
        template: usize,
        before: State,
        spec: &[Cow<[u8]>],
        result: Evaluation,
    ) -> Step {
        self.states += 1;
        let unique = State(self.states);
        let after = match &result.left {
            Left::Nothing => before,
            Left::Methods(list) if !result.volatile => {
                *self.after_methods.entry((before, list.clone())).or_insert(unique)
            }
            Left::Methods(_) | Left::Data => unique,
        };
        let (reads, step) = (result.reads, (Arc::new(result), after));
        if !step.0.volatile {
            let known = self.reads.entry(template).or_default();
            if !known.contains(&reads) {
                known.push(reads);
            }
            self.steps.insert((template, before, reads, values(spec, reads)), step.clone());
        }
        step
    }

    /// Answers a template's question, and notes that results now depend on the answer.
    pub(crate) fn address(&mut self, job: &PlannedJob, link: &[u8], query: &[u8]) -> Address {
        self.addresses.entry((link.into(), query.into())).or_insert_with(|| address(job, link, query)).clone()
    }

    /// Whether this job's links would give every answer that was given so far.
    pub(crate) fn holds_for(&self, job: &PlannedJob) -> bool {
        self.addresses.iter().all(|((link, query), answer)| address(job, link, query) == *answer)
    }
}

fn values(spec: &[Cow<[u8]>], reads: u64) -> Vec<u8> {
    let read = spec.iter().enumerate().filter(|(key, _)| reads >> key.min(&LAST_BIT) & 1 == 1);
    read.map(|(_, value)| &**value).collect::<Vec<_>>().join(&0)
}

fn address(job: &PlannedJob, link: &[u8], query: &[u8]) -> Address {
    let query: Query = serde_json::from_slice(query).map_err(|error| error.to_string())?;
    let (_, link) = job.links.iter().find(|(name, _)| name.as_bytes() == link).ok_or("no such link")?;
    link.address(&query)
}
