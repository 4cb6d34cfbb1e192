//! Lists the releases that deployments pin, each once, and whether it is at hand.

use camino::Utf8PathBuf;
use indexmap::IndexMap;

use super::store::{self, Contents};
use crate::bosh::release::{Finder, Pin, Release, cache_directory, version};
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::Files;
use crate::workspace::deployment::{Documents, Purpose};
use crate::workspace::{Inputs, Run};
use crate::yaml::Node;

/// Whether a pinned release is at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ReleaseState {
    /// This run fetched it.
    Fetched,
    /// An earlier run did.
    Present,
    /// It needs no fetch: the inputs give it, or its `url` is a path.
    Local,
    /// It has not been fetched, or could not be.
    Missing,
}

pub(super) struct Need {
    pub pin: Pin,
    pub state: ReleaseState,
    /// Where it is, or is to be kept. `None` if there is nowhere to fetch it from.
    pub path: Option<Utf8PathBuf>,
    /// Each key of its entry that holds a variable with no value, and that variable.
    pub unset_variables: Vec<(&'static str, String)>,
}

impl Need {
    pub(super) fn is_wanted(&self) -> bool {
        self.state == ReleaseState::Missing || (self.state == ReleaseState::Present && self.may_have_moved())
    }

    /// The release from the cache, for a directory of the user's.
    pub(super) fn copy_at_hand(&self) -> Option<Contents> {
        if self.may_have_moved() {
            return None;
        }
        store::read(&cache_directory()?.join(self.pin.fetched_name()?))
    }

    /// Whether the pin could mean another release today, as `latest` with no digest can.
    fn may_have_moved(&self) -> bool {
        let is_exact = self.pin.version.as_ref().is_some_and(|asked| version::is_exact(asked));
        !is_exact && self.pin.download_digest().is_none()
    }
}

pub(super) struct Needs<'a> {
    run: &'a Run<'a>,
    /// Where fetched releases are kept.
    directory: Utf8PathBuf,
    /// Whether that is a directory of the user's, and not the cache.
    is_own_directory: bool,
    /// By the release's name and version, and its path.
    needs: IndexMap<(String, Option<Utf8PathBuf>), Need>,
}

impl<'a> Needs<'a> {
    pub(super) fn new(run: &'a Run<'a>, directory: Utf8PathBuf, is_own_directory: bool) -> Self {
        Self { run, directory, is_own_directory, needs: IndexMap::new() }
    }

    /// Adds the releases of a deployment, of its runtime configs, and of the deployments that it links to.
    pub(super) fn add(&mut self, files: &Files, inputs: &Inputs, findings: &Findings) {
        // These pin nothing, and CI may download them only after this step.
        let inputs = &Inputs { cloud_configs: Vec::new(), instances: Vec::new(), ..inputs.clone() };
        let read = self.run.documents(files, inputs, Purpose::Inspect).retain(Diagnostic::is_error);
        // An operation that failed may be the one that pins a release.
        let has_errors = read.has_errors();
        let Some(documents) = read.report(findings) else { return };
        if has_errors {
            return;
        }
        let (pins, written): (Vec<Pin>, Vec<_>) = entries(&documents, inputs).into_iter().unzip();
        // The commands that use the user's own releases report their faults.
        let ignored = Findings::default();
        let finder = Finder::new(files, &inputs.releases, &inputs.manifest, &ignored);
        for pin in Pin::one_for_each_name(&pins) {
            let (state, path) = match finder.find(pin, &pins) {
                Some(release) if self.needs_no_fetch(pin, &release) => {
                    (ReleaseState::Local, Some(release.path().to_owned()))
                }
                _ => (ReleaseState::Missing, pin.fetched_name().map(|name| self.directory.join(name))),
            };
            let written = pins.element_offset(pin).and_then(|position| written[position]);
            let unset_variables =
                written.map(|written| unset_variables(written, &documents)).unwrap_or_default();
            let need = Need { pin: pin.clone(), state, path, unset_variables };
            let key = (pin.to_string(), need.path.clone());
            // Only one environment may have the password of a mirror that all of them use.
            if self.needs.get(&key).is_none_or(|known| !known.unset_variables.is_empty()) {
                self.needs.insert(key, need);
            }
        }
    }

    fn needs_no_fetch(&self, pin: &Pin, found: &Release) -> bool {
        let is_kept_by_fetch =
            found.is_fetched() && (self.is_own_directory || found.path().starts_with(&self.directory));
        !is_kept_by_fetch && found.version.as_ref().is_none_or(|version| pin.takes(version))
    }

    pub(super) fn into_list(self) -> Vec<Need> {
        let mut needs: Vec<Need> = self.needs.into_values().collect();
        for need in &mut needs {
            if need.state == ReleaseState::Missing && need.path.as_deref().and_then(store::read).is_some() {
                need.state = ReleaseState::Present;
            }
        }
        needs.sort_by(|a, b| a.pin.name.as_str().cmp(b.pin.name.as_str()));
        needs
    }
}

/// The pin of each entry of `releases:`, and that entry as it was written.
fn entries<'d>(documents: &'d Documents, inputs: &Inputs) -> Vec<(Pin, Option<&'d Node>)> {
    let [filled, written] = [&documents.filled, &documents.written]
        .map(|set| [&set.manifest].into_iter().chain(&set.linked).chain(&set.runtime));
    let listed = |document: &'d Node| document.get("releases").map_or(&[][..], Node::items);
    let mut entries = Vec::new();
    for (filled, written) in filled.zip(written) {
        for (position, entry) in listed(filled).iter().enumerate() {
            let Some(mut pin) = Pin::read(entry, &inputs.release_sources) else { continue };
            let written = listed(written).get(position);
            // A URL hides its own credentials, but cannot know what else a variable has put in it.
            if let Some((url, node)) = pin.url.as_mut().zip(entry.get("url"))
                && written.and_then(|written| written.get("url")?.as_str()) != node.as_str()
            {
                url.mask(&documents.shown(node).key_text());
            }
            entries.push((pin, written));
        }
    }
    entries
}

/// A stand-in counts as no value, since a server would not take it.
fn unset_variables(written: &Node, documents: &Documents) -> Vec<(&'static str, String)> {
    let mut unset = Vec::new();
    for key in ["name", "version", "url", "sha1"] {
        for found in placeholder::find(written.get(key).and_then(Node::as_str).unwrap_or_default()) {
            let variables = &documents.variables;
            if variables.origin(found.root()).is_none() && !variables.is_built_in(found.root()) {
                unset.push((key, found.name.to_owned()));
            }
        }
    }
    unset
}
