//! A link as templates see it, with its keys in the director's order.

use super::context::{Naming, PlacedDeployment};
use super::dns::{self, Form, GroupAddress};
use super::model::Link;
use super::providers::{Provider, Supply};
use crate::bosh::manifest::{NetworkKind, NetworkUse};
use crate::bosh::release::Consumed;
use crate::yaml::Node;

/// A link that the manifest writes out under `consumes`.
pub(super) fn manual(deployment: &str, written: &Node, link: &Consumed) -> Link {
    let given = ["instances", "properties", "address"]
        .map(|key| (key, written.get(key).cloned().unwrap_or_default()));
    let names = [
        ("deployment_name", deployment.into()),
        ("group_name", format!("{}-{}", link.name, link.kind).into()),
    ];
    let address = written.get("address").and_then(Node::text).map(str::to_owned);
    Link {
        data: Node::map(given.into_iter().chain(names)),
        group_address: GroupAddress(Form::Fixed(address)),
    }
}

/// The link to a job or a disk, for a consumer that may ask for a `network` and for `ip_addresses`.
/// The error completes a sentence about the link.
pub(super) fn provided(
    naming: &Naming,
    deployment: &PlacedDeployment,
    provider: &Provider,
    network: Option<&str>,
    ip_addresses: Option<bool>,
) -> Result<Link, String> {
    let (manifest, group_name) = (deployment.manifest, provider.group_name());
    let (group, placed) = (&manifest.groups[provider.group], &deployment.placed[provider.group]);
    let deployment_name = ("deployment_name", manifest.name.as_str().into());
    let Supply::Job(properties) = &provider.supply else {
        let data = [
            deployment_name,
            ("properties", Node::map([("name", provider.name.as_str().into())])),
            ("instances", Vec::<Node>::new().into()),
            ("group_name", group_name.into()),
        ];
        return Ok(Link { data: Node::map(data), group_address: GroupAddress(Form::Fixed(None)) });
    };
    let position = match network {
        None => group.default_network().unwrap_or(0),
        Some(name) => group.networks.iter().position(|used| *used.name == name).ok_or_else(|| {
            let provider = provider.describe(manifest);
            format!("asks for the network `{name}`, which its provider {provider} is not on")
        })?,
    };
    let network = group.networks.get(position).map_or("", |used| used.name.as_str());
    let waits_for_ip = |used: &NetworkUse| {
        used.static_ips.is_none() && naming.networks.get(&used.name).kind == NetworkKind::Manual
    };
    if group.errand && !placed.is_empty() && group.networks.iter().any(waits_for_ip) {
        let provider = provider.describe(manifest);
        return Err(format!("comes from {provider}, an errand, which has no IP until it runs"));
    }
    let group_address = naming.group_address(manifest, &group.name, network, Some(&group_name));
    let use_dns = ip_addresses.map_or(manifest.features.dns_addresses.unwrap_or(true), |ips| !ips);
    let instances = placed.iter().map(|instance| {
        Node::map([
            ("name", group.name.as_str().into()),
            ("id", instance.id.as_str().into()),
            ("index", instance.index.into()),
            ("bootstrap", instance.bootstrap.into()),
            ("az", instance.az.as_deref().into()),
            ("address", naming.address(&group_address, group, position, instance, use_dns)),
        ])
    });
    let data = Node::map([
        deployment_name,
        ("domain", dns::DOMAIN.into()),
        ("default_network", network.into()),
        ("instance_group", group.name.as_str().into()),
        ("properties", properties.clone()),
        ("use_short_dns_addresses", manifest.features.short_dns_addresses.into()),
        ("use_link_dns_names", manifest.features.link_dns_names.into()),
        ("instances", Node::list(instances)),
        ("group_name", group_name.into()),
    ]);
    Ok(Link { data, group_address })
}
