//! The deployment in which a test's job runs: one instance, with the links that the test gives.

use std::sync::Arc;

use camino::Utf8Path;

use super::setup::{Instance, Link, Peer, Setup};
use crate::bosh::plan;
use crate::diagnostic::Findings;
use crate::source::{Files, Name};
use crate::workspace::Inputs;
use crate::workspace::deployment::{Deployment, Documents};
use crate::yaml::Node;

const RELEASE: &str = "release-under-test";
const DEFAULT_ZONE: &str = "z1";

pub(super) fn plan(
    files: &Files,
    release: &Utf8Path,
    job: &Name,
    setup: &Setup,
    findings: &Findings,
) -> Option<Deployment> {
    let mut inputs = Inputs::new(job.origin.file());
    inputs.releases.paths.push((Some(RELEASE.into()), release.to_owned()));
    inputs.root = setup.root.as_ref().map_or(inputs.root, |root| root.as_str().into());
    let mut deployment = Deployment::plan(&inputs, Documents::literal(files, manifest(job, setup)), &|| ())
        .report(findings)?;

    // No manifest can say these things: a director decides them.
    let group = deployment.plan.groups.first_mut()?;
    let own = own_instance(&setup.instance, job);
    place(group.instances.first_mut()?, &own, &setup.instance);
    for (name, link) in &mut group.jobs.first_mut()?.links {
        let given =
            setup.links.iter().find(|(given, _)| **given == *name).and_then(|(_, link)| link.as_ref());
        fill_in(Arc::make_mut(link), name, given, &own);
    }
    Some(deployment)
}

fn manifest(job: &Name, setup: &Setup) -> Node {
    let text = |name: &Name| Node::new(name.as_str(), &name.origin);
    let consumed = |(name, link): &(Name, Option<Link>)| {
        let manual = |link: &Link| {
            let address = link.address.as_ref().map(text).unwrap_or_default();
            Node::map([("instances", Vec::<Node>::new().into()), ("address", address)])
        };
        (text(name), link.as_ref().map_or("nil".into(), manual))
    };
    let entry = Node::map([
        ("name", text(job)),
        ("release", RELEASE.into()),
        ("properties", setup.properties.clone().unwrap_or_else(|| Node::map::<Node>([]))),
        ("consumes", Node::map(setup.links.iter().map(consumed))),
    ]);
    let group = Node::map([
        ("name", text(setup.instance.peer.name.as_ref().unwrap_or(job))),
        ("instances", 1_usize.into()),
        ("azs", Node::list([setup.instance.peer.az.as_ref().map_or(DEFAULT_ZONE.into(), text)])),
        ("networks", Node::list([Node::map([("name", "default".into())])])),
        ("jobs", Node::list([entry])),
    ]);
    Node::map([
        ("name", setup.instance.deployment.as_ref().map_or("test".into(), text)),
        ("releases", Node::list([Node::map([("name", RELEASE.into()), ("version", "latest".into())])])),
        ("instance_groups", Node::list([group])),
    ])
}

fn own_instance(instance: &Instance, job: &Name) -> Node {
    let peer =
        Peer { address: instance.peer.address.clone().or(instance.ip.clone()), ..instance.peer.clone() };
    described(&peer, job, 0, "192.0.2")
}

/// An instance as a link shows it. Its default address is in a network that is kept for examples.
fn described(peer: &Peer, group: &str, position: usize, network: &str) -> Node {
    let index = peer.index.unwrap_or(position);
    let or = |given: &Option<Name>, default: &str| Node::from(given.as_ref().map_or(default, |name| name));
    let group = peer.name.as_ref().map_or(group, |name| name);
    Node::map([
        ("name", group.into()),
        ("id", or(&peer.id, &format!("{group}-{index}"))),
        ("index", index.into()),
        ("bootstrap", peer.bootstrap.unwrap_or(index == 0).into()),
        ("az", or(&peer.az, DEFAULT_ZONE)),
        ("address", or(&peer.address, &format!("{network}.{}", index % 254 + 1))),
    ])
}

fn place(instance: &mut plan::Instance, own: &Node, given: &Instance) {
    let default = || described(&Peer { index: given.peer.index, ..Peer::default() }, "", 0, "192.0.2");
    let ip = given.ip.as_ref().map_or_else(|| field(&default(), "address"), |ip| ip.as_str().into());
    let networks = given.networks.clone().unwrap_or_else(|| {
        let with_ip = Node::map([("default", Node::map([("ip", ip.clone())]))]);
        field(&instance.context, "networks").merged(&with_ip)
    });
    let own = ["index", "bootstrap", "id", "az", "address"].map(|key| (key, field(own, key)));
    set(&mut instance.context, own.into_iter().chain([("ip", ip), ("networks", networks)]));
}

/// A link that the test does not give is the job's own, and has the one instance.
fn fill_in(link: &mut plan::Link, name: &str, given: Option<&Link>, own: &Node) {
    let Some(given) = given else { return set(&mut link.data, [("instances", Node::list([own.clone()]))]) };
    let group = given.instance_group.as_ref().map_or(name, |group| group);
    let peers = given.instances.clone().unwrap_or_else(|| vec![Peer::default()]);
    let instances =
        peers.iter().enumerate().map(|(position, peer)| described(peer, group, position, "198.51.100"));
    let properties = given.properties.clone().unwrap_or_else(|| Node::map::<Node>([]));
    set(
        &mut link.data,
        [("instance_group", group.into()), ("properties", properties), ("instances", Node::list(instances))],
    );
}

fn field(node: &Node, key: &str) -> Node {
    node.get(key).cloned().unwrap_or_default()
}

fn set<'a>(node: &mut Node, entries: impl IntoIterator<Item = (&'a str, Node)>) {
    if let Some(map) = node.as_map_mut() {
        map.extend(entries.into_iter().map(|(key, value)| (key.into(), value)));
    }
}
