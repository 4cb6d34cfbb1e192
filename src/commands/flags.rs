//! `flags`: checks one command line of a Kubernetes program, or learns the flags of a new version.

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};

use crate::diagnostic::{Diagnostic, Findings, Outcome, Result, Rule, Staged, tidy};
pub use crate::kubernetes::Version as KubernetesVersion;
use crate::kubernetes::flags::{Catalogs, Invocation, assignment, words};
use crate::kubernetes::import;
use crate::source::{Files, Role};
use crate::yaml::{self, Map, Node};

/// Lints one command line.
#[derive(Clone, Debug, Default)]
pub struct FlagCheck {
    /// The program, such as `kubelet`.
    pub component: String,
    /// Its arguments.
    pub args: Vec<String>,
    /// Its configuration file.
    pub config: Option<Utf8PathBuf>,
    /// Its environment, as `NAME=VALUE` words.
    pub env: Vec<String>,
    /// kube-apiserver's other files, each under the name of its property, such as `audit-policy`.
    pub documents: Vec<(String, Utf8PathBuf)>,
    /// The version of Kubernetes. The default is the newest whose catalogue was made from the real program.
    pub version: Option<KubernetesVersion>,
    /// The same for etcd, which is numbered apart.
    pub etcd_version: Option<KubernetesVersion>,
    /// A directory of catalogues, beside those that are built in.
    pub catalogs: Option<Utf8PathBuf>,
    /// These are all of the arguments, so flags that are missing are reported.
    pub complete: bool,
}

impl FlagCheck {
    /// The findings are the outcome's diagnostics. The error is that a file cannot be read, or that there is no
    /// catalogue to check against.
    pub fn run(&self) -> Result<Outcome<()>> {
        let Staged { value, mut diagnostics, .. } = Staged::run(|findings| self.check(findings));
        let skipped = Vec::from_iter(value?);
        tidy(&mut diagnostics);
        Ok(Outcome { notes: skipped.clone(), skipped, ..Outcome::new(Some(()), diagnostics) })
    }

    /// Returns a line to say so if an earlier version's catalogue had to do.
    fn check(&self, findings: &Findings) -> Result<Option<String>> {
        let files = Files::default();
        let catalogs = Catalogs::new(&files, self.catalogs.as_deref());
        let config = self.config.as_ref().map(|path| files.text(path, Role::Other)).transpose()?;
        let env = words("environment", &self.env);
        let mut invocation = Invocation {
            component: self.component.clone(),
            version: self.version,
            own_version: if self.component == "etcd" { self.etcd_version } else { None },
            origin: config.as_ref().map(|source| source.at_line(1)).unwrap_or_default(),
            config: config.and_then(|source| findings.ok(yaml::parse(&source))),
            env: env.iter().map(|word| assignment(&word.key_text(), &word.origin)).collect(),
            complete: self.complete,
            ..Invocation::default()
        };
        invocation.flags = catalogs.split(&invocation, &words("command line", &self.args), findings)?;
        let mut documents = Vec::new();
        for (name, path) in &self.documents {
            catalogs.expect_document(&invocation, name)?;
            // An encryption configuration holds keys, and no report quotes a file in this role.
            let role = if name == "encryption-configuration" { Role::VarsFile } else { Role::Other };
            let source = files.text(path, role)?;
            let Some(document) = findings.ok(yaml::parse(&source)) else { continue };
            // As a job's property, an empty document means that there is no file. Here there is one.
            if document.is_null() || document.as_map().is_some_and(Map::is_empty) {
                findings.push(
                    Diagnostic::new(Rule::ConfigType, format!("{path} is empty")).at(&source.at_line(1)),
                );
            }
            documents.push((name.as_str(), document));
        }
        invocation.documents = Node::map(documents);
        catalogs.check(&invocation, findings)?;
        catalogs.coverage(&invocation)
    }
}

/// Makes a catalogue from a real binary, which is run only with arguments that make it exit before it starts.
#[derive(Clone, Debug, Default)]
pub struct FlagImport {
    /// The program.
    pub binary: Utf8PathBuf,
    /// Its name, if the file has another.
    pub component: Option<String>,
    /// Leave out the feature gates, so that those of the same version's kube-apiserver are used.
    pub without_gates: bool,
}

impl FlagImport {
    /// The text of the catalogue.
    pub fn run(&self) -> Result<String> {
        Ok(self.import(None)?.text)
    }

    /// Adds the catalogue to a directory of them, and returns its path.
    pub fn write_to(&self, directory: &Utf8Path) -> Result<Utf8PathBuf> {
        let imported = self.import(directory.exists().then_some(directory))?;
        let path = directory.join(imported.file_name);
        let written = fs::create_dir_all(directory).and_then(|()| fs::write(&path, imported.text));
        written.map_err(|error| Diagnostic::io("write", &path, &error))?;
        Ok(path)
    }

    fn import(&self, catalogs: Option<&Utf8Path>) -> Result<import::Imported> {
        let component = self.component.as_deref();
        import::import(&import::Request {
            binary: &self.binary,
            component,
            gates: !self.without_gates,
            catalogs,
        })
    }
}
