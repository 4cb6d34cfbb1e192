//! `flags`: checks one command line of a Kubernetes program, or learns the flags of a new version.

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};

use crate::diagnostic::{Diagnostic, Findings, Outcome, Result};
pub use crate::kubernetes::Version as KubernetesVersion;
use crate::kubernetes::flags::{Catalogs, Invocation};
use crate::kubernetes::import;
use crate::source::{Files, Role};
use crate::yaml;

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
    /// The version to check against, if not the newest known.
    pub version: Option<KubernetesVersion>,
    /// A directory of catalogues, beside those that are built in.
    pub catalogs: Option<Utf8PathBuf>,
    /// These are all of the arguments, so flags that are missing are reported.
    pub complete: bool,
}

impl FlagCheck {
    /// The findings are the outcome's diagnostics. The error is that there is nothing to check against.
    pub fn run(&self) -> Result<Outcome<()>> {
        let (files, findings) = (Files::default(), Findings::default());
        let catalogs = Catalogs::new(&files, self.catalogs.as_deref());
        let config = self.config.as_ref().map(|path| files.text(path, Role::Other)).transpose()?;
        let mut invocation = Invocation {
            component: self.component.clone(),
            version: self.version,
            origin: config.as_ref().map(|source| source.at_line(1)).unwrap_or_default(),
            config: config.and_then(|source| findings.ok(yaml::parse(&source))),
            complete: self.complete,
            ..Invocation::default()
        };
        catalogs.parse(&mut invocation, &self.args, &self.env, &findings)?;
        catalogs.check(&invocation, &findings)?;
        let mut found = findings.take();
        found.sort_by_key(|finding| (finding.origin.file().to_owned(), finding.origin.bytes().start));
        Ok(Outcome::new(Some(()), found))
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
