//! `certs`: lists, renews and rotates the certificates of a vars store.
//!
//! All three work on any BOSH vars store. With a manifest they also know today's options for each certificate, and
//! which instances hold it. `inventory` reads both, `list` makes the tree, and `change` has the edits that `renew`
//! and `rotate` share. A change is saved whole or not at all, and what it replaces stays in the store.

mod change;
mod holders;
mod inventory;
mod list;
mod renew;
mod report;
mod rotate;

use std::time::Duration;

use self::change::Change;
use self::inventory::Inventory;
pub use self::list::{CertificateList, ListedCertificate};
pub use self::report::{CertificateChanges, RotationStep};
use crate::diagnostic::{Outcome, Result, Staged};
use crate::source::Progress;
use crate::workspace::{Inputs, Run, Workspace};

/// Lists the certificates of the vars store and the vars files. The manifest of the inputs may be empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Certs {
    /// List only those that have expired, or will within this time.
    pub expires_within: Option<Duration>,
}

impl Certs {
    /// Writes nothing.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<CertificateList> {
        with_inventory(inputs, progress, |inventory, _| Ok(list::list(inventory, self.expires_within)))
    }
}

/// Which certificates of the vars store to reissue.
#[derive(Clone, Debug)]
pub enum Renew {
    /// These. A CA keeps its key and subject, so that what it signed stays valid.
    Named(Vec<String>),
    /// Every one that is no CA, and whose CA can sign.
    Leaves,
}

impl Renew {
    /// Reissues them with the options that the manifest has today, or without one as they were.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<CertificateChanges> {
        with_inventory(inputs, progress, |inventory, run| {
            let mut change = Change::begin(inventory, run)?;
            match self {
                Self::Named(names) => renew::named(&mut change, names)?,
                Self::Leaves => renew::leaves(&mut change)?,
            }
            change.save(None)
        })
    }
}

/// Replaces a CA in three steps, with a deploy after each: trust both, sign with the new, drop the old.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RotateCa {
    /// The CA's variable.
    pub name: String,
    /// Refuse unless this is the next step, so that a script that runs twice skips no deploy.
    pub step: Option<usize>,
}

impl RotateCa {
    /// Whichever step is next for this CA.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), step: None }
    }

    /// Takes one step.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<CertificateChanges> {
        with_inventory(inputs, progress, |inventory, run| {
            let mut change = Change::begin(inventory, run)?;
            let step = rotate::advance(&mut change, &self.name, self.step)?;
            change.save(Some(RotationStep { ca: self.name.clone(), step }))
        })
    }
}

fn with_inventory<T>(
    inputs: &Inputs,
    progress: &dyn Progress,
    command: impl FnOnce(&Inventory, &Run) -> Result<T>,
) -> Outcome<T> {
    let workspace = Workspace::new();
    let run = Run::new(&workspace, progress);
    let result = Staged::run(|findings| {
        let inventory = Inventory::read(inputs, &run, findings)?;
        findings.ok(command(&inventory, &run))
    });
    run.finish(result)
}
