//! Addons, in a manifest or a runtime config, and the filters that choose their instance groups.

use foldhash::HashMap;

use super::group::InstanceGroup;
use super::job::{JobEntry, ReleaseRef};
use super::stemcell::Stemcell;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Name;
use crate::yaml::{Fields, Node};

pub(crate) struct RuntimeConfig {
    pub releases: Vec<ReleaseRef>,
    pub addons: Vec<Addon>,
}

impl RuntimeConfig {
    pub(crate) fn read(document: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(document, "a runtime config", findings)?;
        let config = Self {
            releases: ReleaseRef::read_all(&fields, findings),
            addons: Addon::read_all(&fields, true, findings),
        };
        fields.allow(&["variables", "tags"]);
        fields.advise_unknown();
        Some(config)
    }
}

pub(crate) struct Addon {
    pub jobs: Vec<JobEntry>,
    /// For jobs that have none of their own; null if there are none.
    pub properties: Node,
    include: Filter,
    exclude: Filter,
}

/// An instance group as an addon's filters see it.
pub(crate) struct AddonTarget<'a> {
    pub deployment: &'a str,
    pub group: &'a InstanceGroup,
    pub stemcell: Option<&'a Stemcell>,
    /// The group's jobs so far by name, with those of earlier addons.
    pub jobs: &'a HashMap<&'a str, &'a JobEntry>,
}

/// Each criterion is a list of alternatives, and an empty one does not count.
#[derive(Default)]
struct Filter {
    stemcells: Vec<Name>,
    /// Name and release.
    jobs: Vec<(Name, Name)>,
    groups: Vec<Name>,
    networks: Vec<Name>,
    azs: Vec<Name>,
    lifecycles: Vec<Name>,
    deployments: Vec<Name>,
    teams: Vec<Name>,
}

impl Addon {
    pub(super) fn read_all(parent: &Fields, runtime: bool, findings: &Findings) -> Vec<Self> {
        let read = |node| {
            let fields = Fields::of(node, "an addon", findings)?;
            let filter = |key| {
                fields.any(key).and_then(|node| Filter::read(node, runtime, findings)).unwrap_or_default()
            };
            fields.required_text("name");
            let addon = Self {
                jobs: fields
                    .list("jobs")
                    .iter()
                    .filter_map(|job| JobEntry::read(job, true, findings))
                    .collect(),
                properties: fields.map("properties").cloned().unwrap_or_default(),
                include: filter("include"),
                exclude: filter("exclude"),
            };
            fields.advise_unknown();
            Some(addon)
        };
        parent.list("addons").iter().filter_map(read).collect()
    }

    pub(crate) fn applies(&self, target: &AddonTarget) -> bool {
        self.include.matches(target).unwrap_or(true) && !self.exclude.matches(target).unwrap_or(false)
    }
}

impl Filter {
    fn read(node: &Node, runtime: bool, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "an addon's filter", findings)?;
        let each =
            |key, what| fields.list(key).iter().filter_map(move |item| Fields::of(item, what, findings));
        let teams = fields.texts("teams");
        let filter = Self {
            stemcells: each("stemcell", "a filter's stemcell")
                .filter_map(|stemcell| stemcell.required_text("os"))
                .collect(),
            jobs: each("jobs", "a filter's job")
                .filter_map(|job| job.required_text("name").zip(job.required_text("release")))
                .collect(),
            groups: fields.texts("instance_groups"),
            networks: fields.texts("networks"),
            azs: fields.texts("azs"),
            lifecycles: Vec::from_iter(fields.text("lifecycle").filter(|lifecycle| !lifecycle.is_empty())),
            deployments: fields.texts("deployments"),
            teams: if runtime { teams } else { Vec::new() },
        };
        if !runtime && let Some(deployment) = filter.deployments.first() {
            findings.push(
                Diagnostic::new(Rule::Manifest, "only a runtime config's addon can filter by `deployments`")
                    .at(&deployment.origin),
            );
        }
        fields.advise_unknown();
        Some(filter)
    }

    /// Returns `None` if the filter is empty.
    fn matches(&self, target: &AddonTarget) -> Option<bool> {
        fn any<T>(alternatives: &[T], holds: impl Fn(&T) -> bool) -> Option<bool> {
            (!alternatives.is_empty()).then(|| alternatives.iter().any(holds))
        }
        let AddonTarget { deployment, group, stemcell, jobs } = *target;
        let criteria = [
            any(&self.stemcells, |os| stemcell.is_some_and(|stemcell| stemcell.has_os(os))),
            any(&self.jobs, |(name, release)| {
                jobs.get(name.as_str()).is_some_and(|job| *job.release == **release)
            }),
            any(&self.groups, |name| **name == *group.name),
            any(&self.networks, |name| group.networks.iter().any(|network| *network.name == **name)),
            any(&self.azs, |name| group.azs.iter().any(|az| **az == **name)),
            any(&self.lifecycles, |lifecycle| **lifecycle == if group.errand { "errand" } else { "service" }),
            any(&self.deployments, |name| **name == deployment),
            // Teams come from whoever deploys, and here nobody does.
            any(&self.teams, |_| false),
        ];
        criteria.into_iter().flatten().reduce(|all, holds| all && holds)
    }
}
