//! `jobsmith lint`.

use camino::Utf8PathBuf;
use jobsmith::{Format, Lint, Rule, Workspace};

use super::progress::Bar;
use super::{Status, inputs, print};

const MANIFEST_HELP: &str = "The deployment manifest, or a release directory or tarball [default: the manifest that ./jobsmith.yml names]";

#[derive(clap::Args)]
#[command(mut_arg("manifest", |manifest| manifest.help(MANIFEST_HELP)), after_help = "\
Examples:
  jobsmith lint --strict
  jobsmith lint cf.yml -o scale.yml -v system_domain=example.com --releases-dir releases
  jobsmith lint --kubernetes-version 1.34 --format github
  jobsmith lint --fix --diff
  jobsmith lint ~/src/routing-release
  jobsmith lint --explain undeclared-property")]
pub struct Args {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Apply the fixes that are certain to your own files, and report what remains
    #[arg(long)]
    fix: bool,
    /// With --fix, print the fixes as a diff and change nothing
    #[arg(long, requires = "fix", conflicts_with_all = ["update_baseline", "format"])]
    diff: bool,
    /// Do not report the findings listed in this file
    #[arg(long, value_name = "PATH")]
    baseline: Option<Utf8PathBuf>,
    /// Write the present findings to the baseline
    #[arg(long)]
    update_baseline: bool,
    /// Check every job that has `k8s-args` against this version, such as 1.34
    #[arg(long, value_name = "VERSION")]
    kubernetes_version: Option<String>,
    /// A directory of catalogues from `flags import`
    #[arg(long, value_name = "DIR")]
    catalogs: Option<Utf8PathBuf>,
    /// Print the page of a rule, or with no RULE list them all
    #[arg(long, value_name = "RULE")]
    explain: Option<Option<String>>,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    if let Some(rule) = args.explain {
        return explain(rule.as_deref());
    }
    let (environments, settings) = args.deployment.read_all()?;
    let set = Lint::from_settings(&settings)?;
    let lint = Lint {
        strict: args.strict || set.strict,
        baseline: args.baseline.or(set.baseline),
        update_baseline: args.update_baseline,
        kubernetes_version: args.kubernetes_version.or(set.kubernetes_version),
        catalogs: args.catalogs.or(set.catalogs),
        ..set
    };
    if lint.update_baseline && lint.baseline.is_none() {
        super::misuse("--update-baseline needs --baseline PATH, or `lint.baseline` in jobsmith.yml");
    }
    let outcome = if args.diff {
        let preview = lint.preview_fixes(&environments, &Bar::default());
        print::result(preview.diff)?;
        preview.outcome
    } else {
        let outcome = if args.fix {
            lint.fix(&environments, &Bar::default())
        } else {
            lint.run_all(&Workspace::new(), &environments, &Bar::default())
        };
        print::findings(&outcome, args.format)?;
        outcome
    };
    print::notes(&outcome);
    print::note(outcome.summary());
    Ok(if outcome.value == Some(true) { Status::Fine } else { Status::Problems })
}

fn explain(name: Option<&str>) -> anyhow::Result<Status> {
    let row = |rule: &Rule| {
        let severity = format!("{:?}", rule.severity()).to_lowercase();
        format!("{:28} {severity:8} {}\n", rule.name(), rule.summary())
    };
    print::result(match name {
        Some(name) => format!("# {name}\n\n{}\n", Rule::named(name)?.page()),
        None => Rule::ALL.iter().map(row).collect(),
    })?;
    Ok(Status::Fine)
}
