//! A [`Memo`] keeps the results of one job's templates, under everything that could have decided them.
//!
//! The pool has a memo for each set of templates, properties and links. Within one, a result depends only on the
//! keys of `spec` that the template was seen to read, and on the [`State`] that earlier templates left.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::failure::Failure;
use super::texts::RunNumber;
use crate::bosh::plan::{PlannedJob, Query};

/// The keys of `spec` from this one on share a bit, in the workers too.
const LAST_BIT: usize = 61;

/// What running a template once gave.
pub(super) struct Evaluation {
    pub outcome: Result<Arc<[u8]>, Failure>,
    /// A bit for each key of `spec` that it read.
    pub reads: u64,
    /// Whether it used the clock or randomness.
    pub is_volatile: bool,
    pub leftover: Leftover,
}

/// What a template leaves for the job's later templates.
pub(super) enum Leftover {
    Nothing,
    /// Methods, by name and place. They hold no data, so equal lists have equal effects.
    Methods(Vec<u8>),
    /// Anything else, which is known to be equal only when this very evaluation is repeated.
    Data,
}

/// Stands for all that the earlier templates have left. The default stands for nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct State(usize);

/// An evaluation and the state after it.
#[derive(Clone)]
pub(super) struct Step {
    pub evaluation: Arc<Evaluation>,
    pub after: State,
    last_used: RunNumber,
}

#[derive(PartialEq, Eq, Hash)]
struct StepKey {
    /// The template's position in its job.
    template: usize,
    before: State,
    /// The keys of `spec` that it read, and their values.
    reads: u64,
    values: Vec<u8>,
}

/// The answer to `link.address`, or why there is none.
pub(super) type Address = Result<Option<String>, String>;

#[derive(Default)]
pub(super) struct Memo {
    /// The run that is using it.
    pub run: RunNumber,
    steps: HashMap<StepKey, Step>,
    /// The sets of keys that each template has been seen to read.
    reads: HashMap<usize, Vec<u64>>,
    /// How many states have been numbered.
    states: usize,
    after_methods: HashMap<(State, Vec<u8>), State>,
    /// By link name and query.
    addresses: HashMap<(Vec<u8>, Vec<u8>), Address>,
}

impl Memo {
    pub(super) fn find(&mut self, template: usize, before: State, spec: &[Cow<[u8]>]) -> Option<Step> {
        for &reads in self.reads.get(&template)? {
            if let Some(step) = self.steps.get_mut(&StepKey::new(template, before, reads, spec)) {
                step.last_used = self.run;
                return Some(step.clone());
            }
        }
        None
    }

    pub(super) fn record(
        &mut self,
        template: usize,
        before: State,
        spec: &[Cow<[u8]>],
        evaluation: Evaluation,
    ) -> Step {
        self.states += 1;
        let unique = State(self.states);
        let after = match &evaluation.leftover {
            Leftover::Nothing => before,
            Leftover::Methods(list) if !evaluation.is_volatile => {
                *self.after_methods.entry((before, list.clone())).or_insert(unique)
            }
            Leftover::Methods(_) | Leftover::Data => unique,
        };
        let reads = evaluation.reads;
        let step = Step { evaluation: Arc::new(evaluation), after, last_used: self.run };
        if !step.evaluation.is_volatile {
            let known = self.reads.entry(template).or_default();
            if !known.contains(&reads) {
                known.push(reads);
            }
            self.steps.insert(StepKey::new(template, before, reads, spec), step.clone());
        }
        step
    }

    /// Answers a template's question, and notes that results now depend on the answer.
    pub(super) fn address(&mut self, job: &PlannedJob, link: &[u8], query: &[u8]) -> Address {
        self.addresses.entry((link.into(), query.into())).or_insert_with(|| address(job, link, query)).clone()
    }

    /// Whether this job's links would give every answer that was given so far.
    pub(super) fn holds_for(&self, job: &PlannedJob) -> bool {
        self.addresses.iter().all(|((link, query), answer)| address(job, link, query) == *answer)
    }

    /// Forgets the results that were last used before the run `oldest`. Returns whether any is left.
    pub(super) fn forget_before(&mut self, oldest: RunNumber) -> bool {
        let before = self.steps.len();
        self.steps.retain(|_, step| step.last_used >= oldest);
        if self.steps.len() < before {
            let reached: HashSet<State> = self.steps.values().map(|step| step.after).collect();
            self.after_methods.retain(|_, after| reached.contains(after));
        }
        !self.steps.is_empty()
    }
}

impl StepKey {
    fn new(template: usize, before: State, reads: u64, spec: &[Cow<[u8]>]) -> Self {
        let read = spec.iter().enumerate().filter(|(key, _)| reads >> key.min(&LAST_BIT) & 1 == 1);
        Self { template, before, reads, values: read.map(|(_, value)| &**value).collect::<Vec<_>>().join(&0) }
    }
}

fn address(job: &PlannedJob, link: &[u8], query: &[u8]) -> Address {
    let query: Query = serde_json::from_slice(query).map_err(|error| error.to_string())?;
    let (_, link) = job.links.iter().find(|(name, _)| name.as_bytes() == link).ok_or("no such link")?;
    link.address(&query)
}
