//! Fixtures: files in `spec/fixtures/` with what several tests give their job.

use camino::{Utf8Path, Utf8PathBuf};

use super::setup::Setup;
use crate::bosh::release::check_directory_name;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Files, Name, Role};
use crate::yaml::{self, Fields, Node};

pub(super) const DIRECTORY: &str = "fixtures";

const EXTENSIONS: [&str; 2] = ["yml", "yaml"];

/// The fixtures of one release.
pub(super) struct Fixtures<'a> {
    files: &'a Files,
    directory: Utf8PathBuf,
}

impl<'a> Fixtures<'a> {
    pub(super) fn new(files: &'a Files, release: &Utf8Path) -> Self {
        let directory = release.join("spec").join(DIRECTORY);
        Self { files, directory: directory.strip_prefix(".").unwrap_or(&directory).to_owned() }
    }

    /// A setup on top of the fixtures that it names, which are on top of `below` in their order.
    pub(super) fn layer(&self, setup: &Setup, below: &Setup, findings: &Findings) -> Setup {
        let mut layered = below.clone();
        for name in &setup.fixtures {
            if let Some(fixture) = self.load(name, findings).and_then(|node| read(&node, findings)) {
                layered = fixture.over(&layered);
            }
        }
        setup.over(&layered)
    }

    fn load(&self, name: &Name, findings: &Findings) -> Option<Node> {
        findings.ok(check_directory_name("a fixture", name))?;
        let paths = EXTENSIONS.map(|extension| self.directory.join(format!("{name}.{extension}")));
        if let Some(path) = paths.iter().find(|path| self.files.exists(path)) {
            return findings.ok(yaml::load(self.files, path, Role::Manifest));
        }
        let entries = self.files.list(&self.directory).unwrap_or_default();
        let known = entries.iter().filter_map(|entry| Utf8Path::new(&entry.name).file_stem());
        let missing = Diagnostic::new(Rule::JobTest, format!("there is no fixture {}", paths[0]));
        findings.push(missing.at(&name.origin).suggest(name, known));
        None
    }
}

fn read(node: &Node, findings: &Findings) -> Option<Setup> {
    let fields = Fields::of(node, "a fixture", findings)?;
    let setup = Setup::read(&fields, findings);
    fields.deny_unknown();
    if let Some(name) = setup.fixtures.first() {
        let nested = Diagnostic::new(Rule::JobTest, "a fixture cannot name another").at(&name.origin);
        findings.push(nested.help("name both in the test"));
    }
    Some(setup)
}
