//! `jobsmith fetch`.

use camino::Utf8PathBuf;
use jobsmith::{Fetch, FetchFrom, Inputs, PinnedRelease, ReleaseState, Revision, Settings};

use super::format::Format;
use super::progress::FetchBars;
use super::{Status, inputs, print};

#[derive(clap::Args)]
#[command(after_help = "\
Releases are kept in $JOBSMITH_CACHE, or else in ~/.cache/jobsmith, where every command finds them.

Examples:
  jobsmith fetch --from git
  jobsmith fetch --rev main
  jobsmith fetch cf.yml -o use-postgres.yml --into releases
  jobsmith fetch --list --format json")]
pub(super) struct Args {
    /// Where to take each release's jobs from
    #[arg(long, value_enum, default_value_t = Origin::Tarball)]
    from: Origin,
    /// Keep the releases in this directory, to commit it and name it with --releases-dir
    #[arg(long, value_name = "DIR")]
    into: Option<Utf8PathBuf>,
    /// Also fetch what the same files pin at a git revision, for `diff --rev`
    #[arg(long)]
    rev: Option<String>,
    /// Fetch nothing, and say what is needed and what is there
    #[arg(long)]
    list: bool,
    /// How to print the releases
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Origin {
    /// The tarball at its `url`, checked against its `sha1`
    Tarball,
    /// Its repository, checked against the fingerprints of its jobs; far less to download
    Git,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let (environments, settings) = args.deployment.read_all()?;
    let deployments: Vec<Inputs> = environments.into_iter().map(|environment| environment.inputs).collect();
    let earlier = args.rev.as_ref().map(|name| at_revision(name, &args.deployment, &deployments, &settings));
    let from = match args.from {
        Origin::Tarball => FetchFrom::Tarball,
        Origin::Git => FetchFrom::Git,
    };
    let fetch = Fetch { from, into: args.into, list: args.list, earlier: earlier.transpose()? };
    let outcome = fetch.run(&deployments, &FetchBars::new());
    if let Some(releases) = &outcome.value {
        match args.format {
            Format::Text => print::result(table(releases))?,
            Format::Json => print::json(&serde_json::json!({ "releases": releases }))?,
        }
    }
    Ok(print::remarks(&outcome))
}

/// The deployments that the settings had at a revision. An environment that is new had none.
fn at_revision(
    name: &str,
    flags: &inputs::Deployment,
    deployments: &[Inputs],
    settings: &Settings,
) -> anyhow::Result<(Revision, Vec<Inputs>)> {
    let revision = Revision::open(name, &deployments[0].manifest)?;
    let earlier = match settings.file().map(|file| revision.settings(file)).transpose()?.flatten() {
        Some(then)
            if flags.env.as_ref().is_some_and(|env| then.environment_names().all(|old| old != env)) =>
        {
            Vec::new()
        }
        Some(then) => flags.all_of(&then)?.into_iter().map(|environment| environment.inputs).collect(),
        None => deployments.to_vec(),
    };
    Ok((revision, earlier))
}

/// A local release is shown with its path, and any other with where it comes from.
fn table(releases: &[PinnedRelease]) -> String {
    let width = |cell: fn(&PinnedRelease) -> &str| {
        releases.iter().map(|release| cell(release).len()).max().unwrap_or(0)
    };
    let (name_width, version_width) = (width(|release| &release.name), width(version));
    let row = |release: &PinnedRelease| {
        let state = match release.state {
            ReleaseState::Fetched => "fetched",
            ReleaseState::Present => "present",
            ReleaseState::Local => "local",
            ReleaseState::Missing => "missing",
        };
        let place = release.source.as_deref().or(release.path.as_ref().map(|path| path.as_str()));
        let row = format!(
            "{:name_width$}  {:version_width$}  {state:7}  {}",
            release.name,
            version(release),
            place.unwrap_or("")
        );
        format!("{}\n", row.trim_end())
    };
    releases.iter().map(row).collect()
}

fn version(release: &PinnedRelease) -> &str {
    release.version.as_deref().unwrap_or("-")
}
