//! Condenses a plan into rows of what happens, to whom, and why.
//!
//! Instances that share a reason share a row. The summary has the rows that decide an action, and
//! shortens long ones. Whatever it leaves out or shortens is in [`Rows::in_full`].

use indexmap::{IndexMap, IndexSet};

use super::model::{Action, Changes, DiskAction, Errand, Reason, Step};
use crate::diagnostic::count;

/// More rows of one kind than this are counted, and listed in full below. Lost data is never left out.
const MOST_ROWS: usize = 8;
/// The same for errands.
const MOST_ERRANDS: usize = 2;
/// The reasons shown in one row of updates or of an errand.
const MOST_REASONS: usize = 2;
/// A list of instances that is wider is replaced by its length.
const WIDEST_NAMES: usize = 30;

/// What a row says will happen, in the order that rows are shown.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Label {
    DiskOrphaned,
    Delete,
    DiskMigrated,
    Recreate,
    MayRecreate,
    Create,
    Update,
    MayUpdate,
    Errand,
}

#[derive(Clone)]
pub(super) struct Row {
    pub label: Label,
    /// The instances, or the errand's group.
    pub who: String,
    /// Each with its location.
    pub reasons: Vec<String>,
}

#[derive(Default)]
pub(super) struct Rows {
    pub summary: Vec<Row>,
    pub in_full: Vec<Row>,
}

impl Label {
    fn of(reason: &Reason) -> Self {
        match (reason.disk, reason.action, reason.certain) {
            (Some(DiskAction::Orphan), ..) => Self::DiskOrphaned,
            (Some(DiskAction::Migrate), ..) => Self::DiskMigrated,
            (_, Action::Delete, _) => Self::Delete,
            (_, Action::Create, _) => Self::Create,
            (_, Action::Recreate, true) => Self::Recreate,
            (_, Action::Recreate, false) => Self::MayRecreate,
            (_, Action::Update, true) => Self::Update,
            (_, Action::Update, false) => Self::MayUpdate,
        }
    }

    pub(super) fn text(self) -> &'static str {
        match self {
            Self::DiskOrphaned => "DISK ORPHANED",
            Self::Delete => "delete",
            Self::DiskMigrated => "migrate disk",
            Self::Recreate => "recreate",
            Self::MayRecreate => "may recreate",
            Self::Create => "create",
            Self::Update => "update",
            Self::MayUpdate => "may update",
            Self::Errand => "errand",
        }
    }

    fn is_minor(self) -> bool {
        self >= Self::Update
    }
}

impl Rows {
    pub(super) fn of(changes: &Changes) -> Self {
        // An update of a VM that is recreated anyway decides nothing.
        let decides = |step: &Step, reason: &Reason| {
            reason.action == step.action || reason.disk.is_some() || !step.certain
        };
        let mut rows = Self::default();
        let mut by_label = IndexMap::<Label, Vec<_>>::new();
        for (row, instances) in shared(&changes.plan, decides) {
            by_label.entry(row.label).or_default().push((row, instances));
        }
        for (label, mut shown) in by_label {
            let fits = if label == Label::DiskOrphaned { shown.len() } else { shown.len().min(MOST_ROWS) };
            let rest = shown.split_off(fits);
            for (row, instances) in shown {
                rows.add(row, brief(instances));
            }
            if !rest.is_empty() {
                let who = brief(rest.iter().flat_map(|(_, instances)| instances).copied());
                let more = count(rest.iter().map(|(row, _)| row.reasons.len()).sum(), "more reason");
                rows.summary.push(Row { label, who, reasons: vec![format!("{more}, listed below")] });
                rows.in_full.extend(rest.into_iter().map(|(row, _)| row));
            }
        }
        rows.add_errands(&changes.errands);
        let others = shared(&changes.plan, |step, reason| !decides(step, reason));
        rows.in_full.extend(others.into_iter().map(|(row, _)| row));
        rows.in_full.sort_by_key(|row| row.label);
        rows
    }

    fn add_errands(&mut self, errands: &[Errand]) {
        let rows = errands.iter().map(|errand| Row {
            label: Label::Errand,
            who: errand.group.clone(),
            reasons: errand.reasons.iter().map(located).collect(),
        });
        if errands.len() <= MOST_ERRANDS && errands.iter().all(|errand| errand.reasons.len() <= MOST_REASONS)
        {
            self.summary.extend(rows);
            return;
        }
        let who = match errands {
            [only] => only.group.clone(),
            _ => count(errands.len(), "errand"),
        };
        let reasons = vec!["the next run differs, as listed below".to_owned()];
        self.summary.push(Row { label: Label::Errand, who, reasons });
        self.in_full.extend(rows);
    }

    fn add(&mut self, row: Row, who: String) {
        let mut short = Row { who, ..row.clone() };
        if row.label.is_minor() && row.reasons.len() > MOST_REASONS + 1 {
            short.reasons.truncate(MOST_REASONS);
            short.reasons.push(format!("{} more below", row.reasons.len() - MOST_REASONS));
        }
        if short.who != row.who || short.reasons != row.reasons {
            self.in_full.push(row);
        }
        self.summary.push(short);
    }
}

/// A row for each set of instances that share reasons, with those instances.
fn shared(plan: &[Step], is_wanted: impl Fn(&Step, &Reason) -> bool) -> Vec<(Row, Vec<&String>)> {
    let mut by_reason = IndexMap::<_, (&Reason, Vec<usize>)>::new();
    for (position, step) in plan.iter().enumerate() {
        for reason in step.reasons.iter().filter(|reason| is_wanted(step, reason)) {
            let key = (Label::of(reason), &reason.text, &reason.location);
            by_reason.entry(key).or_insert((reason, Vec::new())).1.push(position);
        }
    }
    let mut by_steps = IndexMap::<(Label, Vec<usize>), Vec<String>>::new();
    for (reason, steps) in by_reason.into_values() {
        by_steps.entry((Label::of(reason), steps)).or_default().push(located(reason));
    }
    by_steps.sort_by_cached_key(|(label, _), _| *label);
    let row = |((label, steps), reasons): ((Label, Vec<usize>), _)| {
        let instances: Vec<_> = steps.into_iter().map(|step| &plan[step].instance).collect();
        (Row { label, who: ranges(instances.iter().copied()).join(", "), reasons }, instances)
    };
    by_steps.into_iter().map(row).collect()
}

fn located(reason: &Reason) -> String {
    match &reason.location {
        Some(location) => format!("{} ({location})", reason.text),
        None => reason.text.to_string(),
    }
}

/// The instances as ranges, or their number if that is too long.
pub(super) fn brief<'a>(instances: impl IntoIterator<Item = &'a String>) -> String {
    let instances: IndexSet<&String> = instances.into_iter().collect();
    let names = ranges(instances.iter().copied()).join(", ");
    if names.len() > WIDEST_NAMES && instances.len() > 1 { count(instances.len(), "VM") } else { names }
}

/// Writes `web/0`, `web/1` and `web/2` as `web/0-2`, with one text for each group.
pub(super) fn ranges<'a>(instances: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut groups = IndexMap::<&str, Vec<usize>>::new();
    for (group, index) in instances.into_iter().filter_map(|name| name.rsplit_once('/')) {
        groups.entry(group).or_default().extend(index.parse::<usize>());
    }
    let of_group = |(group, mut indexes): (&str, Vec<usize>)| {
        indexes.sort_unstable();
        indexes.dedup();
        let run = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        format!("{group}/{}", indexes.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(","))
    };
    groups.into_iter().map(of_group).collect()
}
