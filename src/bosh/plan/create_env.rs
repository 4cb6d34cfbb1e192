//! What `bosh create-env` gives to templates: one instance, no links, and far less in `spec`.

use super::group_jobs::GroupJob;
use super::model::{Group, Instance, PlannedJob};
use super::{placement, properties};
use crate::bosh::manifest::{Deployer, InstanceGroup, Manifest};
use crate::diagnostic::Findings;
use crate::yaml::Node;

/// The address of a VM on a dynamic network, which only its agent knows.
const UNKNOWN_ADDRESS: &str = "127.0.0.1";

pub(super) fn groups(manifest: &Manifest, jobs: &[GroupJob], findings: &Findings) -> Vec<Group> {
    let plan_group = |(position, group): (usize, &InstanceGroup)| {
        let listed: Vec<GroupJob> = jobs.iter().filter(|job| job.group == position).cloned().collect();
        Group {
            name: group.name.clone(),
            jobs: listed.iter().filter_map(|job| planned_job(manifest, group, job, findings)).collect(),
            listed,
            instances: vec![instance(manifest, group)],
        }
    };
    manifest.groups.iter().enumerate().map(plan_group).collect()
}

fn instance(manifest: &Manifest, group: &InstanceGroup) -> Instance {
    let id = placement::new_id(&manifest.name, &group.name, 0);
    let ips: Vec<_> =
        group.networks.iter().map(|used| Some(used.static_ips.as_ref()?.first()?.first)).collect();
    let blank = Node::map(["ip", "netmask", "gateway"].map(|key| (key, "".into())));
    let mut context = vec![
        ("index", Node::from(0_usize)),
        ("id", id.as_str().into()),
        ("az", "unknown".into()),
        ("bootstrap", true.into()),
        ("networks", Node::map([("default", blank)])),
    ];
    if let Some(position) = group.default_network() {
        let address = ips[position].map_or(UNKNOWN_ADDRESS.to_owned(), |ip| ip.to_string());
        context.push(("address", address.into()));
    }
    Instance { index: 0, id, context: Node::map(context), ips, vm: Default::default(), existing: None }
}

fn planned_job(
    manifest: &Manifest,
    group: &InstanceGroup,
    job: &GroupJob,
    findings: &Findings,
) -> Option<PlannedJob> {
    let spec = job.spec.as_ref()?;
    let keys = ["index", "id", "az", "bootstrap", "job", "deployment", "address", "networks"];
    let value = |key| match key {
        // It is the name of the release's job here, where a director gives the group's.
        "job" => Some(Node::map([("name", spec.name.as_str().into())])),
        "deployment" => Some(manifest.name.as_str().into()),
        "address" if group.is_cloud_provider => None,
        _ => Some(Node::default()),
    };
    Some(PlannedJob {
        spec: spec.clone(),
        deployer: Deployer::CreateEnv,
        release: job.entry.release.value.clone(),
        origin: job.entry.name.origin.clone(),
        given: job.given.clone(),
        properties: properties::for_create_env(spec, &job.given, findings),
        links: Vec::new(),
        unresolved: Vec::new(),
        has_doubtful_links: false,
        context: Node::map(keys.into_iter().filter_map(|key| Some((key, value(key)?)))),
        links_json: None,
    })
}
