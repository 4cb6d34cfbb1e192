//! Finds the provider of each consumed link.

use std::sync::Arc;

use foldhash::HashMap;

use super::context::{Naming, Site};
use super::dns::{self, Form, GroupAddress};
use super::providers::{Provider, Supply};
use super::roster::Member;
use super::{Link, Wiring};
use crate::bosh::manifest::{Consume, NetworkKind};
use crate::bosh::release::Consumed;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Name, Origin};
use crate::yaml::Node;

/// A provider, with the `network` and `ip_addresses` that a consumer wants of it.
type Asked = (*const Provider, Option<String>, Option<bool>);

pub(super) struct Linker<'a> {
    naming: &'a Naming<'a>,
    own: &'a Site<'a>,
    sites: &'a [Site<'a>],
    /// By deployment and type, and by those and name.
    providers: HashMap<(&'a str, &'a str, Option<&'a str>), Vec<&'a Provider>>,
    /// Consumers that ask alike share one link.
    made: HashMap<Asked, Arc<Link>>,
    /// Whether the spec of every job is known, without which a missing provider proves nothing.
    complete: bool,
}

pub(super) enum Resolution {
    Linked(Arc<Link>),
    Absent,
    /// With the error to report, unless it has been already or may not be one.
    Failed(Option<Diagnostic>),
}

/// What a manifest asks of a link that a provider supplies.
#[derive(Default)]
struct Request<'a> {
    name: Option<&'a str>,
    deployment: Option<&'a Name>,
    network: Option<&'a Name>,
    ip_addresses: Option<bool>,
}

impl<'a> Linker<'a> {
    pub(crate) fn new(naming: &'a Naming<'a>, own: &'a Site<'a>, sites: &'a [Site<'a>]) -> Self {
        let mut providers = HashMap::<_, Vec<_>>::default();
        for (site, provider) in
            sites.iter().flat_map(|site| site.providers.iter().map(move |provider| (site, provider)))
        {
            for name in [None, Some(provider.name.as_str())]
                .into_iter()
                .filter(|_| !matches!(provider.supply, Supply::Manual))
            {
                providers
                    .entry((site.manifest.name.as_str(), provider.kind.as_str(), name))
                    .or_default()
                    .push(provider);
            }
        }
        Self {
            naming,
            own,
            sites,
            providers,
            made: HashMap::default(),
            complete: own.unknown_job().is_none(),
        }
    }

    pub(crate) fn resolve(&mut self, member: &'a Member, link: &'a Consumed) -> (Resolution, Wiring) {
        let written = member.entry.consumes.iter().find(|(name, _)| **name == *link.name);
        let origin = written.map_or(&member.entry.name.origin, |(name, _)| &name.origin);
        let consumer = format!("{}/{}", self.own.manifest.groups[member.group].name, member.entry.name);
        let subject = format!("the link `{}` (type `{}`) of {consumer}", link.name, link.kind);
        let wiring = |provider: Option<String>, reason: &str| Wiring {
            consumer: consumer.clone(),
            link: link.name.value.clone(),
            kind: link.kind.value.clone(),
            provider,
            reason: reason.to_owned(),
            origin: origin.clone(),
        };
        let request = match written.map(|(_, how)| how) {
            None => Request::default(),
            Some(Consume::From { from, deployment, network, ip_addresses }) => Request {
                name: from.as_ref().unwrap_or(&link.name).rsplit('.').next(),
                deployment: deployment.as_ref().filter(|name| ***name != *self.own.manifest.name),
                network: network.as_ref(),
                ip_addresses: *ip_addresses,
            },
            Some(Consume::Manual(node)) => {
                return (
                    Resolution::Linked(self.manual(node, link)),
                    wiring(None, "written out in the manifest"),
                );
            }
            Some(Consume::Invalid) => {
                return (Resolution::Failed(None), wiring(None, "its entry is not valid"));
            }
            Some(Consume::Blocked) => {
                let error = Diagnostic::new(
                    Rule::UnresolvedLink,
                    format!("{subject} is required, so it cannot be `nil`"),
                )
                .at(origin);
                return (
                    if link.optional { Resolution::Absent } else { Resolution::Failed(Some(error)) },
                    wiring(None, "turned off with `nil`"),
                );
            }
        };
        let (site, provider) = match self.find(&request, link, &subject, origin) {
            Ok(Some(found)) => found,
            Ok(None) => return (Resolution::Absent, wiring(None, "optional, and nothing provides its type")),
            Err(error) => {
                let certain = self.complete || error.is(Rule::AmbiguousLink);
                return (Resolution::Failed(certain.then_some(error)), wiring(None, "unresolved"));
            }
        };
        let reason = match (request.name, request.deployment) {
            (None, _) => "the only provider of its type".to_owned(),
            (Some(name), None) => format!("the provider of its type named `{name}`"),
            (Some(name), Some(deployment)) => format!("shared as `{name}` by the deployment `{deployment}`"),
        };
        let prefix = request.deployment.map(|deployment| format!("{deployment}:")).unwrap_or_default();
        let wiring = wiring(Some(format!("{prefix}{}", describe(site, provider))), &reason);
        let key = (
            std::ptr::from_ref(provider),
            request.network.map(|network| network.value.clone()),
            request.ip_addresses,
        );
        let made = self
            .made
            .get(&key)
            .cloned()
            .map_or_else(|| self.make(site, provider, &request).map(Arc::new), Ok);
        match made {
            Ok(link) => (Resolution::Linked(self.made.entry(key).or_insert(link).clone()), wiring),
            Err(why) => (
                Resolution::Failed(Some(
                    Diagnostic::new(Rule::UnresolvedLink, format!("{subject} {why}")).at(origin),
                )),
                wiring,
            ),
        }
    }

    fn find(
        &self,
        request: &Request<'a>,
        link: &'a Consumed,
        subject: &str,
        origin: &Origin,
    ) -> Result<Option<(&'a Site<'a>, &'a Provider)>> {
        let site = match request.deployment {
            None => self.own,
            Some(name) => self.sites.iter().find(|site| *site.manifest.name == **name).ok_or_else(|| {
                Diagnostic::new(
                    Rule::LinkedDeployment,
                    format!("{subject} comes from the deployment `{name}`, whose manifest was not given"),
                )
                .at(&name.origin)
                .help("pass that deployment's interpolated manifest with --linked")
            })?,
        };
        let among = |name| {
            self.providers
                .get(&(site.manifest.name.as_str(), link.kind.as_str(), name))
                .map_or(&[][..], Vec::as_slice)
        };
        let usable = |provider: &&&Provider| {
            !matches!(provider.supply, Supply::Blocked) && (provider.shared || request.deployment.is_none())
        };
        let candidates: Vec<&Provider> =
            among(request.name).iter().filter(usable).copied().take(20).collect();
        let with_notes = |error: Diagnostic, providers: &[&Provider]| {
            providers.iter().take(20).fold(error.at(origin), |error, provider| {
                let state = match provider.supply {
                    Supply::Blocked => ", but it is turned off with `nil`",
                    _ if !usable(&provider) => ", but it is not `shared: true`",
                    _ => "",
                };
                error.note(format!(
                    "{} provides one as `{}`{state} ({})",
                    describe(site, provider),
                    provider.name,
                    provider.origin
                ))
            })
        };
        match candidates.as_slice() {
            [only] => Ok(Some((site, *only))),
            [] if let Some(unknown) = request.deployment.and_then(|_| site.unknown_job()) => {
                let (deployment, release) = (&site.manifest.name, &unknown.release);
                let message = format!(
                    "{subject} comes from the deployment `{deployment}`, whose job `{}` is not known",
                    unknown.name
                );
                Err(Diagnostic::new(Rule::LinkedDeployment, message)
                    .at(origin)
                    .help(format!("give its release with --release {release}=PATH")))
            }
            [] if link.optional && request.name.is_none() => Ok(None),
            [] => {
                let named = request.name.map(|name| format!(" named `{name}`")).unwrap_or_default();
                let error = with_notes(Diagnostic::new(Rule::UnresolvedLink, format!("{subject} has no provider{named}")), among(None));
                Err(match request.name {
                    Some(name) if !among(None).is_empty() => error.suggest(name, among(None).iter().map(|provider| &provider.name)),
                    _ => error.help("add a job that provides this type, or write the link out under `consumes`"),
                })
            }
            several => Err(with_notes(Diagnostic::new(Rule::AmbiguousLink, format!("{subject} has more than one provider")), several)
                .help(format!("name one with `provides: {{LINK: {{as: NAME}}}}`, and choose it with `consumes: {{{}: {{from: NAME}}}}`", link.name))),
        }
    }

    fn manual(&self, node: &Node, link: &Consumed) -> Arc<Link> {
        let given = ["instances", "properties", "address"]
            .map(|key| (key, node.get(key).cloned().unwrap_or_default()));
        let names = [
            ("deployment_name", self.own.manifest.name.as_str().into()),
            ("group_name", format!("{}-{}", link.name, link.kind).into()),
        ];
        let address = node.get("address").and_then(Node::text).map(str::to_owned);
        Arc::new(Link {
            data: Node::map(given.into_iter().chain(names)),
            group_address: GroupAddress(Form::Fixed(address)),
        })
    }

    fn make(&self, site: &Site, provider: &Provider, request: &Request) -> Result<Link, String> {
        let (manifest, group_name) = (site.manifest, provider.group_name());
        let group = &manifest.groups[provider.group];
        let deployment = ("deployment_name", manifest.name.as_str().into());
        let Supply::Job(properties) = &provider.supply else {
            let properties = Node::map([("name", provider.name.as_str().into())]);
            let data = [
                deployment,
                ("properties", properties),
                ("instances", Vec::<Node>::new().into()),
                ("group_name", group_name.into()),
            ];
            return Ok(Link { data: Node::map(data), group_address: GroupAddress(Form::Fixed(None)) });
        };
        let network = request
            .network
            .or(group.default_network().map(|used| &used.name))
            .map_or("", |name| name.as_str());
        let position = group.networks.iter().position(|used| *used.name == network);
        if position.is_none() && request.network.is_some() {
            return Err(format!(
                "asks for the network `{network}`, which its provider {} is not on",
                describe(site, provider)
            ));
        }
        let placed = &site.placed[provider.group];
        let waits_for_ip = |used: &crate::bosh::manifest::NetworkUse| {
            used.static_ips.is_none() && self.naming.networks.get(&used.name).kind == NetworkKind::Manual
        };
        if group.errand && !placed.is_empty() && group.networks.iter().any(waits_for_ip) {
            return Err(format!(
                "comes from {}, an errand, which has no IP until it runs",
                describe(site, provider)
            ));
        }
        let group_address = self.naming.group_address(manifest, &group.name, network, Some(&group_name));
        let use_dns =
            request.ip_addresses.map_or(manifest.features.dns_addresses.unwrap_or(true), |ips| !ips);
        let instances = placed.iter().map(|instance| {
            Node::map([
                ("name", group.name.as_str().into()),
                ("id", instance.id.as_str().into()),
                ("index", instance.index.into()),
                ("bootstrap", instance.bootstrap.into()),
                ("az", instance.az.as_deref().into()),
                (
                    "address",
                    self.naming.address(&group_address, group, position.unwrap_or(0), instance, use_dns),
                ),
            ])
        });
        let data = Node::map([
            deployment,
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
}

fn describe(site: &Site, provider: &Provider) -> String {
    let group = &site.manifest.groups[provider.group].name;
    if matches!(provider.supply, Supply::Disk) {
        format!("{group}/disk")
    } else {
        format!("{group}/{}", provider.owner)
    }
}
