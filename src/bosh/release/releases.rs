//! The [`Releases`] of one run, and what the user is told about those that are missing or of another version.

use std::collections::BTreeMap;

use super::finder::Finder;
use super::opened::Release;
use super::pin::Pin;
use super::url::Location;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::source::Name;

/// Each pin and the release that was found for it, by the name that manifests use.
#[derive(Default)]
pub(crate) struct Releases(BTreeMap<String, (Pin, Option<Release>)>);

impl Releases {
    /// Finds a release for each name.
    pub(crate) fn find(finder: &Finder, pins: &[Pin], findings: &Findings) -> Self {
        let mut releases = BTreeMap::new();
        for pin in Pin::one_for_each_name(pins) {
            let release = finder.find(pin, pins);
            findings.extend(release.as_ref().and_then(|release| other_version(pin, release)));
            releases.insert(pin.name.value.clone(), (pin.clone(), release));
        }
        Self(releases)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Release> {
        self.0.get(name)?.1.as_ref()
    }

    /// The name and version of each release that has one.
    pub(crate) fn versions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .filter_map(|(name, (_, release))| Some((name.as_str(), release.as_ref()?.version.as_deref()?)))
    }

    /// The `missing-release` warning for a release that was not found, with how to get it. `name` is a use of it.
    pub(crate) fn missing(&self, name: &Name) -> Diagnostic {
        let unlisted = Pin::named(name);
        let pin = self.0.get(name.as_str()).map_or(&unlisted, |(pin, _)| pin);
        let by_hand = format!("pass --release {name}=PATH or --releases-dir DIR");
        let missing = Diagnostic::new(Rule::MissingRelease, format!("the release {pin} is missing"))
            .at(&pin.name.origin)
            .about(Subject::Name(name.value.clone()));
        match &pin.url {
            _ if pin.fetched_name().is_some() => missing.help("run `jobsmith fetch` with the same inputs"),
            Some(url) if matches!(url.location(), Location::Local(_)) => {
                missing.note("its `url` names no tarball or directory of that release").help(by_hand)
            }
            _ => missing.help(format!(
                "give it a `url` or an entry in `release-sources`, and run `jobsmith fetch`; or {by_hand}"
            )),
        }
    }
}

fn other_version(pin: &Pin, release: &Release) -> Option<Diagnostic> {
    let (asked, actual) = (pin.version.as_ref()?, release.version.as_ref()?);
    if pin.takes(actual) {
        return None;
    }
    let message =
        format!("the release `{}` should be version {asked}, but {} is {actual}", pin.name, release.path());
    let warning = Diagnostic::new(Rule::ReleaseVersion, message).at(&asked.origin);
    Some(match pin.fetched_name() {
        Some(_) => {
            warning.help("run `jobsmith fetch` to get that version, and leave out any --release for it")
        }
        None => warning,
    })
}
