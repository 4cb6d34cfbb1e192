//! Finds the provider of each link that a job or a variable consumes.
//!
//! A [`Linker`] indexes the providers of this deployment and of those linked to it. Each answer comes
//! with a [`Wiring`], which says how it was reached.

use std::sync::Arc;

use foldhash::HashMap;

use super::context::{Naming, PlacedDeployment};
use super::dns::Query;
use super::group_jobs::GroupJob;
use super::link_data;
use super::model::{Link, VariableLinks, Wiring};
use super::providers::{Provider, Supply};
use crate::bosh::manifest::Consume;
use crate::bosh::release::Consumed;
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Subject};
use crate::source::{Name, Origin};
use crate::yaml::Node;

/// The providers that an error lists.
const MOST_NOTES: usize = 20;

pub(super) struct Linker<'a> {
    naming: &'a Naming<'a>,
    own: &'a PlacedDeployment<'a>,
    deployments: &'a [PlacedDeployment<'a>],
    providers: HashMap<ProviderKey<'a>, Vec<&'a Provider>>,
    /// Consumers that ask alike share one link.
    made: HashMap<LinkKey<'a>, Arc<Link>>,
    /// Whether the spec of every job is known, without which a missing provider proves nothing.
    is_complete: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct ProviderKey<'a> {
    deployment: &'a str,
    kind: &'a str,
    /// `None` for all of that type.
    name: Option<&'a str>,
}

/// A provider, and what a consumer wants of it.
#[derive(PartialEq, Eq, Hash)]
struct LinkKey<'a> {
    provider: *const Provider,
    network: Option<&'a str>,
    ip_addresses: Option<bool>,
}

pub(super) enum Resolution {
    Linked(Arc<Link>),
    Absent,
    /// A job whose spec is not known may provide it.
    Unknown,
    /// With the error, unless that has been reported already.
    Failed(Option<Diagnostic>),
}

/// What a consumer asks for.
struct Request<'a> {
    /// The link and its consumer, as messages name them.
    subject: String,
    origin: &'a Origin,
    kind: &'a str,
    is_optional: bool,
    name: Option<&'a str>,
    deployment: Option<&'a Name>,
    network: Option<&'a str>,
    ip_addresses: Option<bool>,
}

/// A provider and its deployment.
type Found<'a> = (&'a PlacedDeployment<'a>, &'a Provider);

impl<'a> Request<'a> {
    /// For any provider of a type.
    fn new(subject: String, origin: &'a Origin, kind: &'a str) -> Self {
        let (name, deployment, network, ip_addresses) = Default::default();
        Self { subject, origin, kind, is_optional: false, name, deployment, network, ip_addresses }
    }

    fn error(&self, rule: Rule, problem: &str) -> Diagnostic {
        Diagnostic::new(rule, format!("{} {problem}", self.subject)).at(self.origin)
    }

    fn can_use(&self, provider: &Provider) -> bool {
        !matches!(provider.supply, Supply::Blocked) && (provider.shared || self.deployment.is_none())
    }
}

impl<'a> Linker<'a> {
    pub(super) fn new(
        naming: &'a Naming<'a>,
        own: &'a PlacedDeployment<'a>,
        deployments: &'a [PlacedDeployment<'a>],
    ) -> Self {
        let mut providers = HashMap::<_, Vec<_>>::default();
        for deployment in deployments {
            for provider in deployment.providers.iter().filter(|it| !matches!(it.supply, Supply::Manual)) {
                for name in [None, Some(provider.name.as_str())] {
                    let key =
                        ProviderKey { deployment: &deployment.manifest.name, kind: &provider.kind, name };
                    providers.entry(key).or_default().push(provider);
                }
            }
        }
        let is_complete = own.unknown_job().is_none();
        Self { naming, own, deployments, providers, made: HashMap::default(), is_complete }
    }

    pub(super) fn resolve(&mut self, job: &'a GroupJob, link: &'a Consumed) -> (Resolution, Wiring) {
        let written = job.entry.consumes.iter().find(|(name, _)| **name == *link.name);
        let origin = written.map_or(&job.entry.name.origin, |(name, _)| &name.origin);
        let consumer = format!("{}/{}", self.own.manifest.groups[job.group].name, job.entry.name);
        let subject = format!("the link `{}` (type `{}`) of {consumer}", link.name, link.kind);
        let wiring = |provider: Option<String>, reason: &str| Wiring {
            consumer: consumer.clone(),
            link: link.name.value.clone(),
            kind: link.kind.value.clone(),
            provider,
            reason: reason.to_owned(),
            origin: origin.clone(),
        };
        let failed =
            |error: Diagnostic| Resolution::Failed(Some(error.about(Subject::Link(link.name.to_string()))));

        let mut request = Request { is_optional: link.optional, ..Request::new(subject, origin, &link.kind) };
        match written.map(|(_, how)| how) {
            None => {}
            Some(Consume::From { from, deployment, network, ip_addresses }) => {
                request.name = from.as_ref().unwrap_or(&link.name).rsplit('.').next();
                request.deployment = deployment.as_ref().filter(|name| ***name != *self.own.manifest.name);
                request.network = network.as_ref().map(|name| name.as_str());
                request.ip_addresses = *ip_addresses;
            }
            Some(Consume::Manual(node)) => {
                let manual = link_data::manual(&self.own.manifest.name, node, link);
                return (Resolution::Linked(Arc::new(manual)), wiring(None, "written out in the manifest"));
            }
            Some(Consume::Invalid) => {
                return (Resolution::Failed(None), wiring(None, "its entry is not valid"));
            }
            Some(Consume::Blocked) => {
                let error = request.error(Rule::UnresolvedLink, "is required, so it cannot be `nil`");
                let resolution = if link.optional { Resolution::Absent } else { failed(error) };
                return (resolution, wiring(None, "turned off with `nil`"));
            }
        }
        let (deployment, provider) = match self.find(&request) {
            Ok(Some(found)) => found,
            Ok(None) => {
                let resolution = if self.is_complete { Resolution::Absent } else { Resolution::Unknown };
                return (resolution, wiring(None, "optional, and nothing provides its type"));
            }
            Err(error) if self.is_certain(&error) => return (failed(error), wiring(None, "unresolved")),
            Err(_) => return (Resolution::Unknown, wiring(None, "unresolved")),
        };
        let reason = match (request.name, request.deployment) {
            (None, _) => "the only provider of its type".to_owned(),
            (Some(name), None) => format!("the provider of its type named `{name}`"),
            (Some(name), Some(deployment)) => format!("shared as `{name}` by the deployment `{deployment}`"),
        };
        let prefix = request.deployment.map(|deployment| format!("{deployment}:")).unwrap_or_default();
        let wiring = wiring(Some(format!("{prefix}{}", provider.describe(deployment.manifest))), &reason);
        (self.link_to((deployment, provider), &request).map_or_else(failed, Resolution::Linked), wiring)
    }

    /// Finds the DNS name of each link that a certificate takes a name from. Rendering can do without
    /// them, so failures are left to `lint`.
    pub(super) fn resolve_for_variables(
        &mut self,
        variables: &'a [Node],
        findings: &Findings,
    ) -> VariableLinks {
        let mut names = VariableLinks::default();

        for variable in variables {
            let name = variable.get("name").and_then(Node::text).unwrap_or_default();
            for (key, how) in variable.get("consumes").into_iter().flat_map(Node::entries) {
                let from = how.get("from").unwrap_or(key);
                let Some(provider) = from.text().filter(|text| !placeholder::is_in(text)) else { continue };
                let kind = how.get("link_type").and_then(Node::text).unwrap_or("address");
                let subject =
                    format!("the link `{}` (type `{kind}`) of the variable `{name}`", key.key_text());
                let request = Request { name: Some(provider), ..Request::new(subject, &from.origin, kind) };
                match self.dns_name(&request) {
                    Ok(found) => {
                        names.extend(found.map(|found| ((provider.to_owned(), kind.to_owned()), found)))
                    }
                    Err(error) if self.is_certain(&error) => findings.advise(error),
                    Err(_) => {}
                }
            }
        }
        names
    }

    fn dns_name(&mut self, request: &Request<'a>) -> Result<Option<String>> {
        let Some(found) = self.find(request)? else { return Ok(None) };
        Ok(self.link_to(found, request)?.address(&Query::default()).ok().flatten())
    }

    /// Whether an error would stand whatever the jobs that are not known provide.
    fn is_certain(&self, error: &Diagnostic) -> bool {
        self.is_complete || error.is(Rule::AmbiguousLink)
    }

    fn link_to(&mut self, (deployment, provider): Found<'a>, request: &Request<'a>) -> Result<Arc<Link>> {
        let Request { network, ip_addresses, .. } = *request;
        let key = LinkKey { provider, network, ip_addresses };
        if let Some(link) = self.made.get(&key) {
            return Ok(link.clone());
        }
        let link = link_data::provided(self.naming, deployment, provider, network, ip_addresses)
            .map_err(|problem| request.error(Rule::UnresolvedLink, &problem))?;
        Ok(self.made.entry(key).or_insert(Arc::new(link)).clone())
    }

    /// The one provider that fits. `None` for an optional link that nothing provides.
    fn find(&self, request: &Request<'a>) -> Result<Option<Found<'a>>> {
        let deployment = self.deployment_for(request)?;
        let among = |name| {
            let key = ProviderKey { deployment: &deployment.manifest.name, kind: request.kind, name };
            self.providers.get(&key).map_or(&[][..], Vec::as_slice)
        };
        let usable = among(request.name).iter().copied().filter(|provider| request.can_use(provider));
        let candidates: Vec<&Provider> = usable.take(MOST_NOTES).collect();
        let listing = |mut error: Diagnostic, providers: &[&Provider]| {
            for provider in providers.iter().take(MOST_NOTES) {
                let state = match provider.supply {
                    Supply::Blocked => ", but it is turned off with `nil`",
                    _ if !request.can_use(provider) => ", but it is not `shared: true`",
                    _ => "",
                };
                let (job, Provider { name, origin, .. }) = (provider.describe(deployment.manifest), provider);
                error = error.note(format!("{job} provides one as `{name}`{state} ({origin})"));
            }
            error
        };
        match candidates.as_slice() {
            [only] => Ok(Some((deployment, *only))),
            [] if let (Some(name), Some(unknown)) = (request.deployment, deployment.unknown_job()) => {
                let problem =
                    format!("comes from the deployment `{name}`, whose job `{}` is not known", unknown.name);
                let help = format!("give its release with --release {}=PATH", unknown.release);
                Err(request.error(Rule::LinkedDeployment, &problem).help(help))
            }
            [] if request.is_optional && request.name.is_none() => Ok(None),
            [] => {
                let named = request.name.map(|name| format!(" named `{name}`")).unwrap_or_default();
                let others = among(None);
                let error =
                    listing(request.error(Rule::UnresolvedLink, &format!("has no provider{named}")), others);
                Err(match request.name {
                    Some(name) if !others.is_empty() => error.suggest(name, others.iter().map(|it| &it.name)),
                    _ => error
                        .help("add a job that provides this type, or write the link out under `consumes`"),
                })
            }
            several => {
                let help = "name one with `provides: {LINK: {as: NAME}}`, and choose it with \
                            `consumes: {LINK: {from: NAME}}`";
                Err(listing(request.error(Rule::AmbiguousLink, "has more than one provider"), several)
                    .help(help))
            }
        }
    }

    fn deployment_for(&self, request: &Request) -> Result<&'a PlacedDeployment<'a>> {
        let Some(name) = request.deployment else { return Ok(self.own) };
        self.deployments.iter().find(|deployment| *deployment.manifest.name == **name).ok_or_else(|| {
            let problem = format!("comes from the deployment `{name}`, whose manifest was not given");
            let error = request.error(Rule::LinkedDeployment, &problem).at(&name.origin);
            error.help("pass that deployment's interpolated manifest with --linked")
        })
    }
}
