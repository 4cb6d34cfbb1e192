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
//! The names on this page are the API. The modules behind them are the stages that the `jobsmith` command
//! is built from, and change freely.

pub use deployment::Inputs;
pub use diagnostic::{Details, Diagnostic, Severity};
pub use diff::{Change, Changes, Diff, Revision, Status};
pub use explain::{Explain, Explanation, Notation};
pub use interpolate::Interpolation;
pub use lint::Lint;
pub use outcome::Outcome;
pub use output::{Render, Written};
pub use progress::Progress;
pub use release::ReleaseSources;
pub use render::Selector;
pub use report::Format;
pub use secrets::Secrets;
pub use settings::{Level, Settings};
pub use source::Origin;
pub use starter::init;
pub use vars::VarSources;

#[doc(hidden)]
pub mod deployment;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod erb;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod interpolate;
#[doc(hidden)]
pub mod jinja;
#[doc(hidden)]
pub mod kubernetes;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod lint;
#[doc(hidden)]
pub mod manifest;
#[doc(hidden)]
pub mod ops;
#[doc(hidden)]
pub mod outcome;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod process;
#[doc(hidden)]
pub mod progress;
#[doc(hidden)]
pub mod release;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod scratch;
#[doc(hidden)]
pub mod secrets;
#[doc(hidden)]
pub mod settings;
#[doc(hidden)]
pub mod silence;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod spec_test;
#[doc(hidden)]
pub mod starter;
#[doc(hidden)]
pub mod vars;
#[doc(hidden)]
pub mod yaml;
