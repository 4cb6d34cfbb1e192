//! The networks of the cloud configs, and their subnets.

use std::net::IpAddr;

use foldhash::HashMap;
use ipnet::{IpNet, Ipv4Subnets, Ipv6Subnets};

use super::keys::{check_zone_list, fields, refuse_empty, report_unknown};
use crate::bosh::manifest::{IpRange, parse_cidr};
use crate::bosh::plan::dns_label;
use crate::commands::lint::checks::nodes::{items, text};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::yaml::Node;

pub(super) fn check(networks: &[&Node], findings: &Findings) {
    let mut by_label = HashMap::<String, &Node>::default();
    for network in networks {
        refuse_empty(network, &["type", "subnets"], findings);
        match text(network, "type").unwrap_or("manual") {
            "manual" => check_manual(network, findings),
            "dynamic" => check_dynamic(network, findings),
            "vip" => check_vip(network, findings),
            _ => {}
        }
        let Some(name) = network.get("name") else { continue };
        let label = dns_label(&name.key_text());
        if label.starts_with('-') || label.ends_with('-') {
            findings.push(error("a network's name cannot start or end with `-` or `_`", name));
        }
        let first = *by_label.entry(label).or_insert(name);
        if first != name {
            let message =
                format!("the networks `{}` and `{}` have one name in DNS", first.key_text(), name.key_text());
            let error = Diagnostic::new(Rule::DuplicateName, message).at(&name.origin);
            findings.push(error.note_at("the other network", &first.origin));
        }
    }
}

/// Whether a VM in `zone`, or in none, can be on the network.
pub(super) fn serves(network: &Node, zone: Option<&str>) -> bool {
    let subnets = items(network, "subnets");
    match zone {
        _ if text(network, "type") == Some("vip") => true,
        Some(zone) => subnets.iter().any(|subnet| zones(subnet).contains(&zone)),
        None => subnets.is_empty() || subnets.iter().any(|subnet| zones(subnet).is_empty()),
    }
}

fn zones(subnet: &Node) -> Vec<&str> {
    items(subnet, "azs").iter().chain(subnet.get("az")).filter_map(Node::text).collect()
}

fn error(message: impl Into<String>, place: &Node) -> Diagnostic {
    Diagnostic::new(Rule::Network, message).at(&place.origin)
}

fn check_manual(node: &Node, findings: &Findings) {
    let Some(network) = fields(node, "a manual network", findings) else { return };
    report_unknown(node, "a manual network", &["name", "type", "subnets", "managed"], findings);
    if node.get("subnets").is_none() {
        network.require("subnets");
    }
    let is_managed = node.get("managed").and_then(Node::as_bool) == Some(true);
    let keys = [
        "name",
        "range",
        "gateway",
        "dns",
        "reserved",
        "static",
        "az",
        "azs",
        "prefix",
        "netmask_bits",
        "cloud_properties",
    ];
    let subnets = items(node, "subnets");
    for subnet in subnets {
        check_subnet(subnet, &keys, findings);
        if !is_managed && let Some(subnet) = fields(subnet, "a subnet", findings) {
            subnet.require("gateway");
        }
        check_addresses(subnet, findings);
        if zones(subnet).is_empty() != zones(&subnets[0]).is_empty()
            && subnet.get("azs").is_none_or(|azs| !azs.items().is_empty())
        {
            let error = error("either all subnets of a network have zones, or none has", subnet);
            findings.push(error.note_at("the first subnet", &subnets[0].origin));
        }
        if let (Some(own), Some(first)) = (prefix(subnet), prefix(&subnets[0]))
            && own != first
        {
            let error = error(
                "all subnets of a network must have the same `prefix`, and be all IPv4 or all IPv6",
                subnet,
            );
            findings.push(error.note_at("the first subnet", &subnets[0].origin));
        }
    }
}

/// The length of the block that each instance gets.
fn prefix(subnet: &Node) -> Option<&str> {
    let single_address = if text(subnet, "range")?.contains(':') { "128" } else { "32" };
    Some(text(subnet, "prefix").unwrap_or(single_address))
}

fn check_dynamic(network: &Node, findings: &Findings) {
    let everywhere = ["az", "azs", "managed", "prefix"];
    let beside_subnets = ["dns", "cloud_properties"];
    for (key, _) in network.entries() {
        let name = key.key_text();
        if everywhere.contains(&&*name) {
            findings.push(error(format!("a dynamic network cannot have `{name}`"), key));
        } else if beside_subnets.contains(&&*name) && network.get("subnets").is_some() {
            let error = error(format!("a dynamic network with `subnets` cannot have `{name}`"), key);
            findings.push(error.help("move it into each subnet"));
        }
    }
    let keys = [&["name", "type", "subnets"], &beside_subnets[..], &everywhere].concat();
    report_unknown(network, "a dynamic network", &keys, findings);
    refuse_empty(network, &beside_subnets, findings);
    check_name_servers(network, findings);
    for subnet in items(network, "subnets") {
        check_subnet(subnet, &["name", "dns", "az", "azs", "prefix", "cloud_properties"], findings);
        if let Some(prefix) = subnet.get("prefix").filter(|prefix| prefix.as_i64() != Some(32)) {
            findings.push(error("the subnet of a dynamic network cannot have a `prefix`", prefix));
        }
    }
}

fn check_vip(network: &Node, findings: &Findings) {
    report_unknown(network, "a vip network", &["name", "type", "subnets", "cloud_properties"], findings);
    refuse_empty(network, &["cloud_properties"], findings);
    for subnet in items(network, "subnets") {
        check_subnet(subnet, &["static", "az", "azs", "prefix"], findings);
        refuse_empty(subnet, &["static"], findings);
        if let Some(subnet) = fields(subnet, "the subnet of a vip network", findings) {
            subnet.list("static");
        }
    }
}

/// What the subnets of every type of network have in common.
fn check_subnet(subnet: &Node, keys: &[&str], findings: &Findings) {
    report_unknown(subnet, "this type of subnet", keys, findings);
    for key in ["az", "azs", "dns", "cloud_properties"].into_iter().filter(|key| keys.contains(key)) {
        refuse_empty(subnet, &[key], findings);
    }
    if let (Some((key, _)), Some(_)) = (subnet.entry("azs"), subnet.get("az")) {
        findings.push(error("a subnet may have only one of `az` and `azs`", key));
    }
    check_zone_list(subnet, findings);
    if keys.contains(&"dns") {
        check_name_servers(subnet, findings);
    }
}

fn check_name_servers(owner: &Node, findings: &Findings) {
    let Some(owner) = fields(owner, "a subnet", findings) else { return };
    for server in owner.list("dns") {
        if IpRange::read(server).is_ok_and(|range| range.first != range.last) {
            findings.push(error("a `dns` server must be a single address", server));
        }
    }
}

fn check_addresses(subnet: &Node, findings: &Findings) {
    let Some(written) = subnet.get("range") else { return };
    let Some(range) = written.as_str().and_then(parse_cidr).map(IpRange::from) else { return };
    if range.first == range.last {
        findings.push(error("a subnet's `range` must have at least two addresses", written));
        return;
    }
    let mut reserved = vec![IpNet::from(range.first), IpNet::from(range.last)];
    for (written, gateway) in ranges(subnet, "gateway") {
        if gateway.first != gateway.last {
            findings.push(error("`gateway` must be a single address", written));
        } else if [range.first, range.last].contains(&gateway.first) {
            findings.push(error("`gateway` cannot be the first or the last address of its subnet", written));
        }
        reserved.push(gateway.first.into());
    }
    reserved.extend(ranges(subnet, "reserved").flat_map(|(_, range)| blocks(range)));
    reserved.sort();
    // A director cuts each range into CIDR blocks, and refuses only a static block that is wholly in a reserved one.
    let is_reserved = |block: &IpNet| {
        std::iter::successors(Some(*block), IpNet::supernet)
            .any(|outer| reserved.binary_search(&outer).is_ok())
    };
    for (written, range) in ranges(subnet, "static") {
        if blocks(range).iter().any(is_reserved) {
            let error = error("these `static` addresses include some that are reserved", written);
            findings.push(error.note("the gateway and both ends of the subnet's range are reserved too"));
        }
    }
}

/// The valid ranges under `key`, which holds one or a list.
fn ranges<'a>(subnet: &'a Node, key: &str) -> impl Iterator<Item = (&'a Node, IpRange)> {
    let nodes = subnet.get(key).map_or(&[][..], |node| node.as_list().unwrap_or(std::slice::from_ref(node)));
    nodes.iter().filter_map(|node| Some((node, IpRange::read(node).ok()?)))
}

fn blocks(range: IpRange) -> Vec<IpNet> {
    match (range.first, range.last) {
        (IpAddr::V4(first), IpAddr::V4(last)) => Ipv4Subnets::new(first, last, 0).map(IpNet::V4).collect(),
        (IpAddr::V6(first), IpAddr::V6(last)) => Ipv6Subnets::new(first, last, 0).map(IpNet::V6).collect(),
        _ => Vec::new(),
    }
}
