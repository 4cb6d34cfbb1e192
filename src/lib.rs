//! Renders and lints BOSH deployment manifests without a director.
//!
//! Describe a deployment with [`Inputs`], or read them from a `jobsmith.yml` with [`Settings`]. Then run one
//! of [`Render`], [`Lint`], [`Explain`] and [`Diff`] on it. [`Interpolation`] is `bosh interpolate`.
//! Nothing here prints: each returns an [`Outcome`] with its result and its [`Diagnostic`]s.
//!
//! ```
//! use jobsmith::{Format, Lint, Render, Settings};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let directory = camino::Utf8Path::from_path(scratch.path()).unwrap();
//! jobsmith::init(directory)?;
//! let settings = Settings::read(&directory.join("jobsmith.yml"))?;
//! let mut inputs = settings.inputs();
//! inputs.ops_files.push(directory.join("ops-files/local.yml"));
//!
//! // `&()` takes no notice of progress.
//! let lint = Lint::default().run(&inputs, &());
//! eprint!("{}", lint.report(Format::Text));
//! assert_eq!(lint.value, Some(true));
//!
//! let render = Render::new(settings.out()).run(&inputs, &());
//! assert_eq!(render.value.map(|written| written.instances), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To run more than once, keep a [`Workspace`] and call a command's `run_in`. The default feature `cli` is
//! only for the `jobsmith` command; turn it off to leave out clap.

#![warn(missing_docs, unreachable_pub)]

mod bosh;
mod commands;
mod diagnostic;
mod engines;
mod kubernetes;
mod source;
mod workspace;
mod yaml;

pub use bosh::release::ReleaseSources;
pub use bosh::vars::{ExternalVar, SettingVar, VarSources};
pub use commands::bosh_args::{bosh_args, init_from};
pub use commands::certs::{
    CertificateChanges, CertificateList, Certs, ListedCertificate, Renew, RotateCa, RotationStep,
};
pub use commands::diff::{
    Action, Against, Change, ChangedDefault, Changes, Diff, DiskAction, Errand, Host, Reason, ReleaseChange,
    RemovedProperty, Renamed, RenderedDiff, Status, Step, VariableChanges,
};
pub use commands::editor::{Completion, Editor};
pub use commands::explain::{Explain, Explanation, Notation};
pub use commands::fetch::{Fetch, FetchFrom, FetchProgress, PinnedRelease, ReleaseState};
pub use commands::fix::FixPreview;
pub use commands::flags::{FlagCheck, FlagImport, KubernetesVersion};
pub use commands::init::{Upgrade, init, upgrade};
pub use commands::interpolate::Interpolation;
pub use commands::job_test::{JobTests, TestReport, TestResult};
pub use commands::lint::{Environment, Lint};
pub use commands::ops::OpsFile;
pub use commands::patch::{Patch, Patched};
pub use commands::render::{Render, Written};
pub use commands::spec::{Declarations, Spec};
pub use commands::vars::{ListedVariable, VariableList, VariableSource, Vars};
pub use diagnostic::report::Format;
pub use diagnostic::{Details, Diagnostic, Edit, Fix, Outcome, Rule, Secrets, Severity, Subject, Unread};
pub use source::{Cancellation, Origin, Progress, Role, Source};
pub use workspace::render::Selector;
pub use workspace::settings::{Level, LintSettings};
pub use workspace::{Inputs, Revision, Settings, Workspace};

// What must hold for any input, which the seeded tests and the fuzzers both check. It needs the private modules.
#[cfg(any(test, fuzzing))]
#[path = "../tests/laws/laws.rs"]
#[allow(missing_docs, unreachable_pub)]
pub mod laws;
#[cfg(test)]
#[path = "../tests/laws/seeded.rs"]
mod seeded;
