//! A CA that the other end does not trust.
//!
//! A manifest does not say who connects to whom. So these checks go by links, and by properties that are named after
//! another job, and they report only when none of a job's certificates could do. They judge only the CAs that the
//! deployment defines: any other may stand for a load balancer or an outside service.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::holdings::{Holdings, PemValue};
use super::purpose::{self, End, FILLER_WORDS};
use crate::bosh::vars::{Certificate, Variables};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, list, words};
use crate::workspace::deployment::Deployment;

/// Longer chains than this are taken to be trusted.
const CHAIN_LENGTH: usize = 8;

pub(super) fn check(deployment: &Deployment, holdings: &[Holdings], findings: &Findings) {
    let defined = Defined::of(&deployment.documents.variables);
    if defined.authorities.is_empty() {
        return;
    }
    let jobs = Jobs::of(deployment, holdings);
    let mut found = Vec::new();
    for job in holdings {
        for (peers, values) in jobs.sections(job) {
            found.extend(defined.check_pair(job, &values, &peers));
        }
        // A server's certificates are for its own clients, and those in a named section are for what that names.
        let is_for_links = |value| subject(job, value).is_none() && purpose::is_for_connections(value);
        if servers(&[job]).next().is_none() && job.values.iter().any(is_for_links) {
            let values: Vec<_> = job.values.iter().chain(&job.linked).collect();
            found.extend(defined.check_pair(job, &values, &jobs.providers(job, |_| true)));
        }
    }
    found.extend(defined.check_unknown_clients(holdings));
    found.extend(defined.check_idle_authorities(holdings));
    let mut places = HashSet::default();
    findings.extend(found.into_iter().filter(|found| places.insert(found.origin.clone())));
}

/// The certificates that the deployment defines.
struct Defined<'a> {
    variables: &'a Variables,
    authorities: Vec<(&'a str, Certificate)>,
    leaves: Vec<Certificate>,
}

impl<'a> Defined<'a> {
    fn of(variables: &'a Variables) -> Self {
        let mut defined = Self { variables, authorities: Vec::new(), leaves: Vec::new() };
        for (name, value) in variables.all_values() {
            // Other deployments share a variable whose name is absolute.
            if variables.type_of(name) != Some("certificate") || name.starts_with('/') {
                continue;
            }
            match Certificate::of_value(value) {
                Some(certificate) if certificate.is_ca => defined.authorities.push((name, certificate)),
                leaf => defined.leaves.extend(leaf),
            }
        }
        defined
    }

    fn name_of(&self, ca: &Certificate) -> Option<&'a str> {
        self.authorities.iter().find(|(_, own)| own.der == ca.der).map(|(name, _)| *name)
    }

    fn issuer(&self, certificate: &Certificate) -> Option<&(&'a str, Certificate)> {
        self.authorities.iter().find(|(_, ca)| certificate.is_issued_by(ca))
    }

    /// Whether `ca` is `certificate`, or above it in its chain.
    fn leads_to(&self, certificate: &Certificate, ca: &Certificate) -> bool {
        let chain = std::iter::successors(Some(certificate), |below| {
            self.issuer(below).map(|(_, issuer)| issuer).filter(|issuer| issuer.der != below.der)
        });
        chain
            .enumerate()
            .any(|(depth, link)| depth == CHAIN_LENGTH || link.der == ca.der || link.is_issued_by(ca))
    }

    /// Whether it is certain that none of `presented` verifies against any of `trusted`.
    fn none_verifies(&self, presented: &[&PemValue], trusted: &[&PemValue]) -> bool {
        let leaves: Vec<_> = presented.iter().filter_map(|value| value.presented()).collect();
        let roots: Vec<_> = trusted.iter().flat_map(|value| value.trusted()).collect();
        !leaves.is_empty()
            && !roots.is_empty()
            && leaves.iter().all(|leaf| self.issuer(leaf).is_some())
            && roots.iter().all(|root| self.name_of(root).is_some())
            && !leaves.iter().any(|leaf| roots.iter().any(|root| self.leads_to(leaf, root)))
    }

    /// Checks both directions between some `values` of a client and the jobs that it may connect to with them.
    fn check_pair(&self, job: &Holdings, values: &[&PemValue], peers: &[&Holdings]) -> Option<Diagnostic> {
        let served: Vec<_> = servers(peers).collect();
        let peer = peers.iter().find(|peer| servers(&[peer]).next().is_some())?.job;
        let trusted: Vec<_> = values.iter().copied().filter(|value| !value.trusted().is_empty()).collect();
        if self.none_verifies(&served, &trusted) {
            let message = format!(
                "`{}` trusts {}, which did not sign the certificate of `{peer}`",
                job.job,
                self.names(&trusted)
            );
            let (issuer, _) = self.issuer(served[0].presented()?)?;
            let warning = self
                .warning(message, trusted[0])
                .note_at(format!("`{issuer}` signed this"), served[0].origin);
            return Some(self.with_ca_option(warning, served[0]).help(format!("trust `{issuer}` here")));
        }
        let is_client = |value: &&PemValue| value.presented().is_some_and(|it| it.allows_client);
        let presented: Vec<_> = values.iter().copied().filter(is_client).collect();
        let accepted = peers.iter().flat_map(|peer| peer.values.iter().chain(&peer.linked));
        let accepted: Vec<_> = accepted.filter(|value| !value.trusted().is_empty()).collect();
        if self.none_verifies(&presented, &accepted) {
            let (issuer, _) = self.issuer(presented[0].presented()?)?;
            let message =
                format!("`{peer}` does not trust `{issuer}`, which signed {}", presented[0].title());
            let note = format!("it trusts {}", self.names(&accepted));
            let warning = self.warning(message, presented[0]).note_at(note, accepted[0].origin);
            return Some(warning.help(format!("sign it with a CA that `{peer}` trusts")));
        }
        None
    }

    /// A client's certificate whose CA no server trusts.
    fn check_unknown_clients(&self, holdings: &[Holdings]) -> Vec<Diagnostic> {
        // By each trusted certificate: whether a server trusts it, and the jobs that do.
        let mut trusting = HashMap::<&[u8], (&Certificate, bool, HashSet<&str>)>::default();
        for job in holdings {
            let is_server = servers(&[job]).next().is_some();
            for ca in job.values.iter().chain(&job.linked).flat_map(PemValue::trusted) {
                let (_, by_server, jobs) = trusting.entry(&ca.der).or_insert((ca, false, HashSet::default()));
                *by_server |= is_server;
                jobs.insert(job.job);
            }
        }
        let mut found = Vec::new();
        for job in holdings {
            for value in job.values.iter().filter(|value| purpose::is_for_connections(value)) {
                if let Some(leaf) = value.presented().filter(|leaf| leaf.allows_client && !leaf.allows_server)
                    && let Some((issuer, _)) = self.issuer(leaf)
                    && !trusting.values().any(|(ca, by_server, jobs)| {
                        (*by_server || jobs.iter().any(|other| *other != job.job)) && self.leads_to(leaf, ca)
                    })
                {
                    let message = format!("no other job trusts `{issuer}`, which signed {}", value.title());
                    found.push(self.warning(message, value).help("sign it with a CA that its server trusts"));
                }
            }
        }
        found
    }

    /// A property that trusts only CAs that have signed nothing that anyone presents.
    fn check_idle_authorities(&self, holdings: &[Holdings]) -> Vec<Diagnostic> {
        let values = || holdings.iter().flat_map(|job| &job.values);
        let keys: HashSet<&Vec<u8>> =
            values().filter_map(|value| value.contents.private_key.as_ref()).collect();
        // A client's certificate that no job has may be an operator's.
        let in_use = self.leaves.iter().filter(|leaf| leaf.allows_client || keys.contains(&leaf.public_key));
        let signers = self.authorities.iter().map(|(_, ca)| ca).filter(|ca| keys.contains(&ca.public_key));
        let in_use: Vec<&Certificate> =
            in_use.chain(signers).chain(values().filter_map(PemValue::presented)).collect();
        let is_busy = |ca: &Certificate| in_use.iter().any(|certificate| self.leads_to(certificate, ca));
        let idle: Vec<_> =
            self.authorities.iter().filter(|(_, ca)| !is_busy(ca)).map(|(_, ca)| &ca.der).collect();

        let mut found = Vec::new();
        for job in holdings {
            for property in job.values.chunk_by(|a, b| a.path == b.path) {
                let mut trusted = property.iter().flat_map(PemValue::trusted).peekable();
                if trusted.peek().is_some() && trusted.all(|ca| idle.contains(&&ca.der)) {
                    let names = self.names(&Vec::from_iter(property));
                    let message =
                        format!("`{}` trusts {names}, which has signed nothing that a job presents", job.job);
                    let help = "trust the CA of the certificate at the other end";
                    found.push(self.warning(message, &property[0]).help(help));
                }
            }
        }
        found
    }

    /// The CAs that `trusted` holds.
    fn names(&self, trusted: &[&PemValue]) -> String {
        let names = trusted.iter().flat_map(|value| value.trusted()).filter_map(|ca| self.name_of(ca));
        list(names.collect::<indexmap::IndexSet<_>>())
    }

    fn warning(&self, message: String, value: &PemValue) -> Diagnostic {
        let warning = Diagnostic::new(Rule::CertificateUntrusted, message).at(value.origin);
        self.with_ca_option(warning.about(Subject::Property(vec![value.name()])), value)
    }

    fn with_ca_option(&self, warning: Diagnostic, value: &PemValue) -> Diagnostic {
        match value.variable.and_then(|name| Some((name, self.variables.written_options(name)?.get("ca")?))) {
            Some((name, ca)) => warning.note_at(format!("the CA of `{name}` is chosen here"), &ca.origin),
            None => warning,
        }
    }
}

/// The certificates that jobs can serve with.
fn servers<'a, 'h>(jobs: &[&'h Holdings<'a>]) -> impl Iterator<Item = &'h PemValue<'a>> {
    jobs.iter().flat_map(|job| {
        job.values.iter().filter(move |value| {
            value.presented().is_some_and(|certificate| certificate.allows_server)
                && purpose::is_for_connections(value)
                && purpose::end(job, value) != Some(End::Client)
        })
    })
}

/// Finds the jobs that a job may connect to.
struct Jobs<'h, 'a> {
    /// By the words of their name.
    by_name: IndexMap<Vec<String>, Vec<&'h Holdings<'a>>>,
    /// By `group/job`: the name of each link that it consumes, and its provider.
    links: HashMap<&'a str, Vec<(&'a str, &'h Holdings<'a>)>>,
}

impl<'h, 'a> Jobs<'h, 'a> {
    fn of(deployment: &'a Deployment, holdings: &'h [Holdings<'a>]) -> Self {
        let mut jobs = Self { by_name: IndexMap::new(), links: HashMap::default() };
        let mut by_place = HashMap::default();
        for job in holdings {
            jobs.by_name.entry(words(job.job)).or_default().push(job);
            by_place.insert(place(job), job);
        }
        for wiring in &deployment.plan.wiring {
            if let Some(provider) = wiring.provider.as_ref().and_then(|provider| by_place.get(provider)) {
                jobs.links.entry(&wiring.consumer).or_default().push((&wiring.link, *provider));
            }
        }
        jobs
    }

    /// The other jobs that provide the links of `job` whose names are `wanted`.
    fn providers(&self, job: &Holdings, wanted: impl Fn(&str) -> bool) -> Vec<&'h Holdings<'a>> {
        let links = self.links.get(place(job).as_str()).into_iter().flatten();
        links
            .filter(|(link, provider)| wanted(link) && provider.job != job.job)
            .map(|(_, provider)| *provider)
            .collect()
    }

    /// The values of `job` that are named after another job or after a link, as in `etcd.tls` or `uaa_ca`. Each set
    /// comes with the jobs that it may mean.
    fn sections(&self, job: &'h Holdings<'a>) -> Vec<(Vec<&'h Holdings<'a>>, Vec<&'h PemValue<'a>>)> {
        let mut by_subject = IndexMap::<Vec<String>, Vec<&PemValue>>::new();
        for value in &job.values {
            if let Some(subject) = subject(job, value) {
                by_subject.entry(subject).or_default().push(value);
            }
        }
        let mut sections = Vec::new();
        for (subject, values) in by_subject {
            let mut peers = self.providers(job, |link| words(link).starts_with(&subject));
            if self.by_name.contains_key(&subject) || !peers.is_empty() {
                let named = self.by_name.iter().filter(|(name, _)| name.starts_with(&subject));
                peers.extend(named.flat_map(|(_, jobs)| jobs));
                sections.push((peers, values));
            }
        }
        sections
    }
}

fn place(job: &Holdings) -> String {
    format!("{}/{}", job.group, job.job)
}

/// The words of whatever a value's property is named after. `None` if that is nothing, or the job itself.
fn subject(job: &Holdings, value: &PemValue) -> Option<Vec<String>> {
    let is_filler =
        |word: &str| FILLER_WORDS.contains(&word) || matches!(word, "ca" | "client" | "private" | "key");
    let mut subjects = value.path.iter().rev().map(|name| {
        let mut words = words(name);
        words.retain(|word| !is_filler(word));
        words
    });
    let subject = subjects.find(|words| !words.is_empty())?;
    let is_own = words(job.job).windows(subject.len()).any(|part| part == subject);
    (!is_own).then_some(subject)
}
