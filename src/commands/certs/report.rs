//! What a renewal or a step of a rotation did, and what the operator must do next.

use serde::Serialize;

use super::holders::abbreviated;
use crate::diagnostic::report::layout::inert;
use crate::diagnostic::{count, list};

/// What `certs renew` or `certs rotate-ca` changed in the store.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CertificateChanges {
    /// The vars store.
    pub store: String,
    /// The variables that got a new certificate.
    pub renewed: Vec<String>,
    /// The step of a rotation that was taken.
    pub rotation: Option<RotationStep>,
    /// The instances whose files change, as `group/index`. `None` without a manifest and all its releases.
    pub deploy: Option<Vec<String>>,
}

/// One of the three steps that replace a CA.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RotationStep {
    /// The CA's variable.
    pub ca: String,
    /// 1 to trust both, 2 to sign with the new, 3 to drop the old.
    pub step: usize,
}

impl CertificateChanges {
    /// A few lines for a terminal.
    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        if let Some(RotationStep { ca, step }) = &self.rotation {
            lines.push(match step {
                1 => format!("Step 1 of 3: a new `{ca}` is trusted beside the old one, which still signs."),
                2 => format!("Step 2 of 3: the new `{ca}` signs, and the old one is still trusted."),
                _ => format!("Step 3 of 3: the old `{ca}` is no longer trusted."),
            });
        }
        if !self.renewed.is_empty() {
            let renewed = count(self.renewed.len(), "certificate");
            lines.push(format!("Renewed {renewed} in {}: {}", self.store, list(&self.renewed)));
            lines.push("The old values are kept there, under `jobsmith_previous`.".to_owned());
        } else if self.rotation.is_none() {
            return format!("{} has no certificate to renew.\n", inert(&self.store));
        }
        lines.push(match self.deploy.as_deref() {
            None => "Now deploy everything that uses this store.".to_owned(),
            Some([]) => "No instance of this deployment is affected.".to_owned(),
            Some(instances) => format!("Now deploy {}.", abbreviated(instances)),
        });
        if let Some(RotationStep { ca, step: step @ (1 | 2) }) = &self.rotation {
            if *step == 2 {
                lines.push(
                    "Replace any certificate that the old CA signed and the store does not hold.".to_owned(),
                );
            }
            lines.push(format!(
                "Once all of that is running, take step {}: jobsmith certs rotate-ca {ca}",
                step + 1
            ));
        }
        lines.iter().map(|line| format!("{}\n", inert(line))).collect()
    }
}
