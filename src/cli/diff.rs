//! `jobsmith diff`.

use camino::{Utf8Path, Utf8PathBuf};
use jobsmith::{
    Action, Against, Changes, Diff, DiskAction, Inputs, Outcome, RenderedDiff, Revision, Settings, Step,
};

use super::inputs::{self, Assignment};
use super::progress::Bar;
use super::{Status, print};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("earlier").required(true).multiple(true),
    after_help = "\
Examples:
  jobsmith diff --rev main --format markdown
  jobsmith diff --rev main --fail-on delete,orphan
  jobsmith diff --against <(bosh manifest) --instances <(bosh instances --details --json)
  jobsmith diff --env prod --against-env staging
  jobsmith diff --against rendered
  jobsmith diff -o ops-files/audit-logging.yml --without ops-files/audit-logging.yml
  jobsmith diff --old-release routing=routing-0.300.0.tgz"
)]
pub struct Args {
    /// Compare with the same files at a git revision
    #[arg(long, group = "earlier")]
    rev: Option<String>,
    /// Compare with the output of `bosh manifest`, another jobsmith.yml, or a directory that `render` wrote
    #[arg(long, value_name = "PATH", group = "earlier", conflicts_with = "rev")]
    against: Option<Utf8PathBuf>,
    /// Compare with another environment
    #[arg(long, value_name = "NAME", group = "earlier")]
    against_env: Option<String>,
    /// Compare with the same inputs less this ops file; repeatable
    #[arg(long, value_name = "FILE", group = "earlier")]
    without: Vec<Utf8PathBuf>,
    /// Compare with another version of a release; repeatable
    #[arg(long, value_name = "NAME=PATH", value_parser = Assignment, group = "earlier")]
    old_release: Vec<(String, String)>,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Exit with 1 if there are changes
    #[arg(long)]
    exit_code: bool,
    /// Exit with 1 if the plan has any of these, with commas between
    #[arg(long, value_name = "KINDS", value_enum, value_delimiter = ',')]
    fail_on: Vec<Kind>,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// For a pull request comment
    Markdown,
    Json,
}

/// Something that a step of the plan does.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Create,
    Delete,
    Recreate,
    Update,
    /// The data of a persistent disk leaves its instance
    Orphan,
}

impl Kind {
    fn is_in(self, step: &Step) -> bool {
        match self {
            Self::Create => step.action == Action::Create,
            Self::Delete => step.action == Action::Delete,
            Self::Recreate => step.action == Action::Recreate,
            Self::Update => step.action == Action::Update,
            Self::Orphan => step.disk == Some(DiskAction::Orphan),
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let outcome = args.compare()?;
    let status = print::remarks(&outcome);
    let Some(changes) = outcome.value else { return Ok(Status::Problems) };
    match args.format {
        Format::Text => {
            for line in &changes.assumptions {
                print::note(format_args!("assumed: {line}"));
            }
            print::styled_result(&changes.text())?;
        }
        Format::Markdown => print::result(changes.markdown())?,
        Format::Json => print::json(&changes)?,
    }
    let refused = changes.plan.iter().filter(|step| args.fail_on.iter().any(|kind| kind.is_in(step))).count();
    if refused > 0 {
        print::note(format_args!("--fail-on matches {refused} of the plan's instances"));
    }
    Ok(if refused > 0 || (args.exit_code && !changes.is_empty()) { Status::Problems } else { status })
}

impl Args {
    fn compare(&self) -> anyhow::Result<Outcome<Changes>> {
        let (inputs, settings) = self.deployment.read()?;
        let revision = self.rev.as_ref().map(|name| Revision::open(name, &inputs.manifest)).transpose()?;
        let against = self.against.as_deref().map(Against::detect).transpose()?;
        let earlier = match &against {
            Some(Against::Settings(file)) => Some(self.other(&Settings::read(file)?)?),
            _ => self.at(revision.as_ref(), settings.file())?,
        };
        let old_releases = self.old_release.iter().map(|(name, path)| (name.clone(), path.into())).collect();
        let diff = Diff { earlier, revision, without: self.without.clone(), old_releases };
        Ok(match against {
            Some(Against::Rendered(_))
                if self.against_env.is_some() || !self.without.is_empty() || !self.old_release.is_empty() =>
            {
                super::misuse(
                    "a rendered directory has no inputs for --against-env, --without or --old-release to change",
                )
            }
            Some(Against::Rendered(directory)) => RenderedDiff::new(directory).run(&inputs, &Bar::default()),
            Some(Against::Manifest(manifest)) => {
                diff.run_against_manifest(&manifest, &inputs, &Bar::default())
            }
            Some(Against::Settings(_)) | None => diff.run(&inputs, &Bar::default()),
        })
    }

    /// The inputs of `--against-env`, or of the settings `file` at a revision. `None` stands for the current ones.
    fn at(&self, revision: Option<&Revision>, file: Option<&Utf8Path>) -> anyhow::Result<Option<Inputs>> {
        let then = revision.zip(file).map(|(revision, file)| revision.settings(file)).transpose()?.flatten();
        Ok(match (then, &self.against_env) {
            (Some(then), None) => {
                Some(self.deployment.added_to(&then.environment(self.deployment.env.as_deref())?)?)
            }
            (Some(then), Some(_)) => Some(self.other(&then)?),
            (None, Some(_)) => Some(self.other(&self.deployment.settings()?)?),
            (None, None) => None,
        })
    }

    /// The inputs of other settings. The flags add to them, but not MANIFEST and ops files, which are the change.
    fn other(&self, settings: &Settings) -> anyhow::Result<Inputs> {
        let has_environments = settings.environment_names().next().is_some();
        let same = if has_environments { self.deployment.env.as_deref() } else { None };
        let settings = settings.environment(self.against_env.as_deref().or(same))?;
        let (own, mut inputs) = (settings.inputs(), self.deployment.added_to(&settings)?);
        if own.manifest != "" {
            inputs.manifest = own.manifest;
        }
        if !own.cloud_configs.is_empty() {
            inputs.cloud_configs = own.cloud_configs;
        }
        inputs.ops_files = own.ops_files;
        inputs.releases.paths.extend(own.releases.paths);
        Ok(inputs)
    }
}
