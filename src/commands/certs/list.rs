//! The certificates as a tree, each below the CA that signed it.

use std::time::Duration;

use foldhash::HashSet;
use serde::Serialize;
use time::OffsetDateTime;

use super::holders::abbreviated;
use super::inventory::Inventory;
use crate::bosh::vars::Certificate;
use crate::diagnostic::count;
use crate::diagnostic::report::layout::table;
use crate::yaml::Node;

/// What `certs` lists.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CertificateList {
    /// Each CA comes before what it signed.
    pub certificates: Vec<ListedCertificate>,
}

/// One certificate of a [`CertificateList`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ListedCertificate {
    /// Its variable. One that is only trusted is named after a variable that holds it, as in `web_tls.ca`.
    pub name: String,
    /// The name of its CA in the list. `None` if it signed itself, or its CA is not known.
    pub signed_by: Option<String>,
    /// Whether it may sign others.
    pub is_ca: bool,
    /// The common name of its subject.
    pub common_name: Option<String>,
    /// The hosts and addresses that it is for.
    pub alternative_names: Vec<String>,
    /// In the form of RFC 3339, in UTC.
    pub expires: String,
    /// The whole days until then; negative once it has expired.
    pub days_left: i64,
    /// For a CA that is being rotated, the last step that was taken.
    pub rotation_step: Option<usize>,
    /// The instances that are given it, as `group/index`. `None` without a manifest.
    pub instances: Option<Vec<String>>,
    #[serde(skip)]
    depth: usize,
}

impl CertificateList {
    /// A table for a terminal. It is empty if the list is.
    pub fn text(&self) -> String {
        let Some(first) = self.certificates.first() else { return String::new() };
        let heading = ["NAME", "EXPIRES", "LEFT", if first.instances.is_some() { "HELD BY" } else { "" }];
        let row = |listed: &ListedCertificate| {
            let step = listed.rotation_step.map(|step| format!(" (rotation: step {step} of 3)"));
            [
                format!("{}{}{}", "  ".repeat(listed.depth.min(8)), listed.name, step.unwrap_or_default()),
                listed.expires.split('T').next().unwrap_or_default().to_owned(),
                usize::try_from(listed.days_left)
                    .map_or_else(|_| "expired".to_owned(), |days| count(days, "day")),
                match listed.instances.as_deref() {
                    Some([]) => "nothing".to_owned(),
                    instances => abbreviated(instances.unwrap_or_default()),
                },
            ]
        };
        table("", [heading.map(str::to_owned)].into_iter().chain(self.certificates.iter().map(row)))
    }
}

struct Found {
    name: String,
    certificate: Certificate,
}

pub(super) fn list(inventory: &Inventory, expires_within: Option<Duration>) -> CertificateList {
    let found = find(inventory);
    let authorities: Vec<usize> =
        (0..found.len()).filter(|position| found[*position].certificate.is_ca).collect();
    let issuer = |Found { certificate, .. }: &Found| {
        let issuer = authorities.iter().copied().find(|ca| certificate.is_issued_by(&found[*ca].certificate));
        if certificate.is_self_signed() { None } else { issuer }
    };
    let issuers: Vec<Option<usize>> = found.iter().map(issuer).collect();

    let now = OffsetDateTime::now_utc();
    let mut certificates = Vec::new();
    for (position, depth) in tree_order(&issuers) {
        let Found { name, certificate } = &found[position];
        let left = certificate.expires - now;
        if expires_within.is_some_and(|within| left > within) {
            continue;
        }
        certificates.push(ListedCertificate {
            name: name.clone(),
            signed_by: issuers[position].map(|ca| found[ca].name.clone()),
            is_ca: certificate.is_ca,
            common_name: certificate.common_name.clone(),
            alternative_names: certificate.alternative_names.clone(),
            expires: timestamp(certificate.expires),
            days_left: left.whole_seconds().div_euclid(86_400),
            rotation_step: inventory.store.as_ref().and_then(|store| Some(store.rotation(name)?.step)),
            instances: inventory.holders.as_ref().map(|holders| holders.instances([certificate])),
            // With some left out, indentation would put one below a CA that did not sign it.
            depth: if expires_within.is_some() { 0 } else { depth },
        });
    }
    CertificateList { certificates }
}

/// The certificate of each variable that has one, then every other certificate that a variable holds.
fn find(inventory: &Inventory) -> Vec<Found> {
    let given = inventory.given();
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    for (name, value) in &given {
        if let Some(certificate) = Certificate::of_value(value) {
            seen.insert(certificate.der.clone());
            found.push(Found { name: (*name).to_owned(), certificate });
        }
        if let Some(rotation) = inventory.store.as_ref().and_then(|store| store.rotation(name)) {
            seen.extend(Certificate::first(rotation.other_certificate()).map(|other| other.der));
        }
    }
    for (name, value) in given {
        let mut others = usize::from(Certificate::of_value(value).is_some());
        value.walk(&mut |node: &Node| {
            let is_ca_field = value.get("ca").is_some_and(|ca| std::ptr::eq(ca, node));
            for (index, certificate) in Certificate::all(node.as_str().unwrap_or("")).into_iter().enumerate()
            {
                if !seen.insert(certificate.der.clone()) {
                    continue;
                }
                others += usize::from(!is_ca_field);
                let name = match (is_ca_field, index, others) {
                    (true, 0, _) => format!("{name}.ca"),
                    (true, ..) => format!("{name}.ca #{}", index + 1),
                    (false, _, 1) => name.to_owned(),
                    (false, ..) => format!("{name} #{others}"),
                };
                found.push(Found { name, certificate });
            }
        });
    }
    found
}

/// Each position with its depth, a CA before what it signed.
fn tree_order(issuers: &[Option<usize>]) -> Vec<(usize, usize)> {
    let mut signed = vec![Vec::new(); issuers.len()];
    for (position, issuer) in issuers.iter().enumerate() {
        if let Some(issuer) = issuer {
            signed[*issuer].push(position);
        }
    }
    let (mut order, mut visited) = (Vec::new(), vec![false; issuers.len()]);
    let roots = (0..issuers.len()).filter(|position| issuers[*position].is_none());
    // CAs that sign each other have no root.
    for start in roots.chain(0..issuers.len()) {
        let mut pending = vec![(start, 0)];
        while let Some((position, depth)) = pending.pop() {
            if !std::mem::replace(&mut visited[position], true) {
                order.push((position, depth));
                pending.extend(signed[position].iter().rev().map(|below| (*below, depth + 1)));
            }
        }
    }
    order
}

fn timestamp(time: OffsetDateTime) -> String {
    format!("{}T{:02}:{:02}:{:02}Z", time.date(), time.hour(), time.minute(), time.second())
}
