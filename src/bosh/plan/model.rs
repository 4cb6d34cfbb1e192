//! What planning produces: a [`Plan`] of groups, each with a context that its instances share for
//! every job, and a small part for each instance.

use std::net::IpAddr;
use std::sync::Arc;

use foldhash::HashMap;

use super::dns::{GroupAddress, Query};
use super::existing::DirectorState;
use super::group_jobs::GroupJob;
use crate::bosh::manifest::{Deployer, LiveInstance, Vm};
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Name, Origin};
use crate::yaml::Node;

/// The DNS names of the links that variables consume, by the provider's name and type.
pub(super) type VariableLinks = HashMap<(String, String), String>;

#[derive(Default)]
pub(crate) struct Plan {
    pub deployment: String,
    pub deployer: Deployer,
    /// One for each of the manifest's, in its order.
    pub groups: Vec<Group>,
    pub wiring: Vec<Wiring>,
    /// The releases that jobs come from and that were not given, each where it is first named.
    pub absent_releases: Vec<Name>,
    /// Whether the spec of every job is known.
    pub complete: bool,
    /// The properties of the addons that apply to no group. A director leaves their variables alone.
    pub unused_properties: Vec<Node>,
    /// The existing instances that the deploy deletes.
    pub deleted: Vec<Arc<LiveInstance>>,
    /// What the next deploy would find.
    pub state: DirectorState,
    pub(super) variable_links: VariableLinks,
}

impl Plan {
    /// Every job, with its group.
    pub(crate) fn jobs(&self) -> impl Iterator<Item = (&Group, &PlannedJob)> {
        self.groups.iter().flat_map(|group| group.jobs.iter().map(move |job| (group, job)))
    }

    /// The job and instances of a task from another plan, as they are in this one.
    pub(crate) fn twin(&self, task: &Task) -> Option<Task<'_>> {
        let group = self.groups.iter().find(|group| *group.name == *task.group.name)?;
        let job = group.jobs.iter().find(|job| *job.spec.name == *task.job.spec.name)?;
        let instances = task
            .instances
            .iter()
            .map(|wanted| group.instances.iter().find(|instance| instance.index == wanted.index));
        Some(Task { group, job, instances: instances.collect::<Option<_>>()? })
    }

    /// The name that a certificate gets from a link under its `consumes`. `kind` is the link's type.
    /// Returns `None` if no variable consumes such a link, or it did not resolve.
    pub(crate) fn link_dns_name(&self, from: &str, kind: &str, wildcard: bool) -> Option<String> {
        let name = self.variable_links.get(&(from.to_owned(), kind.to_owned()))?;
        Some(if wildcard { format!("*.{}", name.split_once('.')?.1) } else { name.clone() })
    }

    /// The group that a user names.
    pub(crate) fn group(&self, name: &str) -> Result<&Group> {
        self.groups.iter().find(|group| *group.name == name).ok_or_else(|| {
            Diagnostic::new(Rule::UnknownReference, format!("the deployment has no instance group `{name}`"))
                .suggest(name, self.groups.iter().map(|group| group.name.as_str()))
        })
    }
}

/// How one consumed link was resolved.
pub(crate) struct Wiring {
    /// `group/job`.
    pub consumer: String,
    pub link: String,
    pub kind: String,
    /// `group/job`, after `deployment:` if it is in another.
    pub provider: Option<String>,
    pub reason: String,
    pub origin: Origin,
}

pub(crate) struct Group {
    pub name: Name,
    /// Those whose spec is known.
    pub jobs: Vec<PlannedJob>,
    /// All its jobs, addons included.
    pub listed: Vec<GroupJob>,
    /// By index.
    pub instances: Vec<Instance>,
}

/// A job on a group: all that its instances share.
#[derive(Clone)]
pub struct PlannedJob {
    pub spec: Arc<Job>,
    pub(crate) deployer: Deployer,
    pub release: String,
    /// The job's entry in the manifest.
    pub origin: Origin,
    /// The properties that the manifest gives, declared or not.
    pub given: Node,
    /// The declared properties with defaults filled in. Each value keeps its origin.
    pub properties: Node,
    /// The links that resolved, under the names that the spec consumes.
    pub links: Vec<(String, Arc<Link>)>,
    /// The links that failed to resolve. A template that misses one has nothing new to report.
    pub unresolved: Vec<String>,
    /// Whether a template might take a branch, for want of one of those, that no deploy would take.
    pub has_doubtful_links: bool,
    /// A template's `spec` with its keys in the director's order. `properties`, `links` and the
    /// keys of [`Instance::context`] are null here.
    pub context: Node,
    /// The text of `.bosh/links.json`, which only a director writes.
    pub links_json: Option<String>,
}

pub(crate) struct Instance {
    pub index: usize,
    pub id: String,
    /// The keys of `spec` that differ between instances: `index`, `bootstrap`, `id`, `az`,
    /// `networks`, `address` and `ip`.
    pub context: Node,
    /// One for each of the group's networks.
    pub ips: Vec<Option<IpAddr>>,
    pub vm: Arc<Vm>,
    /// The instance that it was before this deploy; `None` if it is new.
    pub existing: Option<Arc<LiveInstance>>,
}

/// One resolved link. Consumers of the same link share one, so its pointer identifies it.
#[derive(Clone)]
pub struct Link {
    /// The link as the director gives it to templates, with `properties` and `instances`.
    pub data: Node,
    pub group_address: GroupAddress,
}

impl Link {
    /// The answer to `link.address`, or why there is none. A manual link may have no address.
    pub fn address(&self, query: &Query) -> Result<Option<String>, String> {
        self.group_address.encode(query)
    }
}

/// What an engine is asked to render: one job on some instances of its group.
#[derive(Clone)]
pub(crate) struct Task<'a> {
    pub group: &'a Group,
    pub job: &'a PlannedJob,
    pub instances: Vec<&'a Instance>,
}
