//! [`Catalogs`], through which the commands run the checks of this folder.

use camino::Utf8Path;

use super::effective::Effective;
use super::invocation::{Flag, Invocation};
use super::keys::{self, KnownKey};
use super::overlaps::{self, Overlap};
use super::program::Program;
use super::skew::{self, Deployed};
use super::{command_line, defaults, documents, embedded, file, gates, given, relations, values};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Staged};
use crate::kubernetes::catalog::{Store, Version};
use crate::source::Files;
use crate::yaml::Node;

/// The built-in catalogues and those of a user's directory. Each is parsed when it is first needed.
pub(crate) struct Catalogs(Store);

impl Catalogs {
    pub(crate) fn new(files: &Files, users_directory: Option<&Utf8Path>) -> Self {
        Self(Store::new(files, users_directory))
    }

    /// The programs whose flags are known.
    pub(crate) fn components(&self) -> Result<Vec<String>> {
        Ok(self.0.rules()?.programs.keys().cloned().collect())
    }

    /// Whether the program is numbered apart from Kubernetes, as etcd is.
    pub(crate) fn has_own_versions(&self, component: &str) -> Result<bool> {
        Ok(self.0.rules()?.programs.get(component).is_some_and(|section| section.own_versions))
    }

    /// Fails if no catalogue can judge the invocation. If one of an earlier version will, returns a line that
    /// says so.
    pub(crate) fn coverage(&self, invocation: &Invocation) -> Result<Option<String>> {
        let program = self.program(invocation)?;
        let newest = program.catalog.version;
        Ok((newest < program.version).then(|| {
            format!("judged {} by the catalogue of {newest}, which is the newest known", program.name())
        }))
    }

    /// Fails unless the program reads a file that goes by this name, such as `audit-policy`.
    pub(crate) fn expect_document(&self, invocation: &Invocation, name: &str) -> Result<()> {
        let program = self.program(invocation)?;
        if documents::record_of(&program, name).is_some() {
            return Ok(());
        }
        let message = format!("{} reads no document called `{name}`", program.name());
        Err(Diagnostic::new(Rule::ConfigType, message).suggest(name, program.rules.documents.keys()))
    }

    /// Splits a command line into flags, as the invocation's program does.
    pub(crate) fn split(
        &self,
        invocation: &Invocation,
        words: &[Node],
        findings: &Findings,
    ) -> Result<Vec<Flag>> {
        Ok(command_line::flags(&self.program(invocation)?, words, findings))
    }

    /// Checks one program, as if the others of its cluster had their defaults.
    pub(crate) fn check(&self, invocation: &Invocation, findings: &Findings) -> Result<()> {
        let mut all = vec![invocation.clone()];
        for pair in self.0.rules()?.across.iter().filter_map(relations::programs) {
            if !pair.contains(&invocation.component.as_str()) {
                continue;
            }
            for component in pair {
                let peer = Invocation {
                    component: component.to_owned(),
                    version: invocation.version,
                    ..Invocation::default()
                };
                if all.iter().all(|other| other.component != component) && self.program(&peer).is_ok() {
                    all.push(peer);
                }
            }
        }
        self.check_together(&all, findings)
    }

    /// Checks each program of a cluster, and the relations between them.
    pub(crate) fn check_together(&self, invocations: &[Invocation], findings: &Findings) -> Result<()> {
        let mut expanded = Vec::new();
        for invocation in invocations {
            let program = self.program(invocation)?;
            let staged = Staged::run(|own| embedded::expand(&program, invocation, own));
            findings.extend(invocation.point_at_uses(staged.diagnostics));
            expanded.extend(staged.value);
        }
        let mut all = Vec::new();
        for invocation in &expanded {
            let staged = Staged::run(|own| self.check_alone(invocation, own));
            findings.extend(invocation.point_at_uses(staged.diagnostics));
            all.push(staged.value?);
        }
        relations::check_across(&self.0.rules()?.across, &all, findings)
    }

    /// Reports programs whose versions are too far apart to work together.
    pub(crate) fn check_skew(&self, deployed: &[Deployed], findings: &Findings) -> Result<()> {
        skew::check(&*self.0.rules()?, deployed, findings);
        Ok(())
    }

    /// Each flag that the configuration file silences or yields to.
    pub(crate) fn overlaps(&self, invocation: &Invocation) -> Result<Vec<Overlap>> {
        Ok(overlaps::list(&Staged::run(|findings| self.effective(invocation, findings)).value?))
    }

    /// The keys that the map at `path` may have, among the properties of a job that runs `component`.
    ///
    /// The path leaves out the indexes of lists. The result is empty if nothing is known of the map.
    pub(crate) fn keys_at(
        &self,
        component: &str,
        version: Option<Version>,
        path: &[&str],
    ) -> Result<Vec<KnownKey>> {
        if self.0.versions(component)?.is_empty() {
            return Ok(Vec::new());
        }
        keys::at(&Program::load(&self.0, component, version, None)?, version, path)
    }

    fn check_alone<'a>(&'a self, invocation: &'a Invocation, findings: &Findings) -> Result<Effective<'a>> {
        let mut effective = self.effective(invocation, findings)?;
        file::check(&mut effective, findings);
        overlaps::check(&effective, findings);
        gates::check(&effective, findings)?;
        values::check(&mut effective, findings)?;
        relations::check(&effective, findings)?;
        defaults::check(&effective, findings);
        documents::check(&effective, findings);
        Ok(effective)
    }

    fn program(&self, invocation: &Invocation) -> Result<Program<'_>> {
        Program::load(&self.0, &invocation.component, invocation.version, invocation.own_version)
    }

    fn effective<'a>(&'a self, invocation: &'a Invocation, findings: &Findings) -> Result<Effective<'a>> {
        let program = self.program(invocation)?;
        let flags = given::read(&program, invocation, findings)?;
        Ok(Effective::new(program, invocation, flags))
    }
}
