//! Which instances are given each certificate, to present or to trust.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::bosh::vars::Certificate;
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

pub(super) struct Holders {
    /// Whether every job's links are known, and so every holder.
    pub is_complete: bool,
    /// Each group's name and the indexes of its instances.
    groups: Vec<(String, Vec<usize>)>,
    /// By a certificate's bytes, the positions of the groups that hold it.
    holding: HashMap<Vec<u8>, BTreeSet<usize>>,
}

impl Holders {
    pub(super) fn of(deployment: &Deployment) -> Self {
        let mut holders =
            Self { is_complete: deployment.plan.complete, groups: Vec::new(), holding: HashMap::default() };
        let mut holding_text = HashMap::<&str, BTreeSet<usize>>::default();
        for (position, (group, entry)) in
            deployment.plan.groups.iter().zip(&deployment.manifest.groups).enumerate()
        {
            let indexes = group.instances.iter().map(|instance| instance.index).collect();
            holders.groups.push((group.name.value.clone(), indexes));

            let mut values: Vec<&Node> = Vec::from_iter(entry.node.get("env"));
            values.extend(group.listed.iter().filter(|job| job.spec.is_none()).map(|job| &job.given));
            for job in &group.jobs {
                values.push(&job.properties);
                values.extend(job.links.iter().filter_map(|(_, link)| link.data.get("properties")));
            }
            for value in values {
                value.walk(&mut |node| {
                    if let Some(text) = node.as_str().filter(|text| text.contains("CERTIFICATE-----")) {
                        holding_text.entry(text).or_default().insert(position);
                    }
                });
            }
        }
        for (text, groups) in holding_text {
            for certificate in Certificate::all(text) {
                holders.holding.entry(certificate.der).or_default().extend(&groups);
            }
        }
        holders
    }

    /// The instances that hold any of the certificates, as `group/index`, in the manifest's order.
    pub(super) fn instances<'a>(
        &self,
        certificates: impl IntoIterator<Item = &'a Certificate>,
    ) -> Vec<String> {
        let positions = certificates.into_iter().filter_map(|certificate| self.holding.get(&certificate.der));
        let mut instances = Vec::new();
        for position in positions.flatten().collect::<BTreeSet<_>>() {
            let (group, indexes) = &self.groups[*position];
            instances.extend(indexes.iter().map(|index| format!("{group}/{index}")));
        }
        instances
    }
}

/// Instances for a reader: `web/0-2, db/0`.
pub(super) fn abbreviated(instances: &[String]) -> String {
    let group = |instance: &String| instance.rsplit_once('/').map(|(group, _)| group.to_owned());
    let range = |run: &[String]| match run {
        [first, .., last] => format!("{first}-{}", last.rsplit('/').next().unwrap_or(last)),
        _ => run.concat(),
    };
    instances.chunk_by(|a, b| group(a) == group(b)).map(range).collect::<Vec<_>>().join(", ")
}
