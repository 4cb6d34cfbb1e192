//! Numbers the templates, properties and links that workers are sent, so that equal ones are sent and run once.

use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use crate::source::lock;

/// Counts the runs of a workspace that rendered anything.
pub(super) type RunNumber = u64;

/// Bytes, and a number that equal bytes share.
#[derive(Clone)]
pub(super) struct Text {
    pub id: usize,
    pub bytes: Arc<[u8]>,
}

/// The texts of recent runs. The number of one that is forgotten is never given again.
#[derive(Default)]
pub(super) struct Texts(Mutex<Numbered>);

#[derive(Default)]
struct Numbered {
    /// Each text's number, and the last run that used it.
    known: HashMap<Arc<[u8]>, (usize, RunNumber)>,
    next_id: usize,
}

impl Texts {
    pub(super) fn number(&self, bytes: Arc<[u8]>, run: RunNumber) -> Text {
        let Numbered { known, next_id } = &mut *lock(&self.0);
        let entry = known.entry(bytes);
        let bytes = entry.key().clone();
        let (id, last_used) = entry.or_insert_with(|| {
            *next_id += 1;
            (*next_id, run)
        });
        *last_used = run;
        Text { id: *id, bytes }
    }

    /// Forgets the texts that were last used before the run `oldest`, and returns the numbers of the rest.
    pub(super) fn forget_before(&self, oldest: RunNumber) -> HashSet<usize> {
        let known = &mut lock(&self.0).known;
        known.retain(|_, (_, last_used)| *last_used >= oldest);
        known.values().map(|(id, _)| *id).collect()
    }
}
