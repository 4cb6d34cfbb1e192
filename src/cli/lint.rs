//! `jobsmith lint`.

use camino::Utf8PathBuf;
use jobsmith::diagnostic::count;
use jobsmith::lint::{Lint, rules};
use jobsmith::report::Format;

use super::progress::Bar;
use super::{Status, inputs, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith lint --strict
  jobsmith lint cf.yml -o scale.yml -v system_domain=example.com --releases-dir releases
  jobsmith lint --kubernetes-version 1.34 --format github
  jobsmith lint --explain undeclared-property")]
pub struct Args {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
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
    let (inputs, settings) = args.deployment.read()?;
    let set = Lint::from_settings(&settings)?;
    let lint = Lint {
        strict: args.strict || set.strict,
        baseline: args.baseline.or(set.baseline),
        update_baseline: args.update_baseline,
        kubernetes_version: args.kubernetes_version.or(set.kubernetes_version),
        catalogs: args.catalogs.or(set.catalogs),
        rules: set.rules,
    };
    if lint.update_baseline && lint.baseline.is_none() {
        super::misuse("--update-baseline needs --baseline PATH, or `lint.baseline` in jobsmith.yml");
    }
    let outcome = lint.run(&inputs, &Bar::default());
    print::findings(&outcome.diagnostics, args.format, &outcome.secrets)?;
    print::notes(&outcome);
    let errors = outcome.diagnostics.iter().filter(|found| found.is_error()).count();
    match outcome.diagnostics.len() {
        0 => print::note("No findings"),
        all => print::note(format_args!("{}, {}", count(errors, "error"), count(all - errors, "warning"))),
    }
    Ok(if outcome.value == Some(true) { Status::Fine } else { Status::Problems })
}

fn explain(name: Option<&str>) -> anyhow::Result<Status> {
    let summary = |rule: rules::Rule| {
        let opening = rule.page.split("\n\n").take(2).collect::<Vec<_>>().join(" ").replace('\n', " ");
        let mut sentences = opening
            .trim_start_matches("Default: ")
            .split(". ")
            .map(|sentence| sentence.trim_end_matches(['.', ':']));
        format!("{:24} {:8} {}\n", rule.name, sentences.next().unwrap_or(""), sentences.next().unwrap_or(""))
    };
    print::result(match name {
        Some(name) => format!("# {name}\n\n{}\n", rules::find(name)?.page),
        None => rules::all().map(summary).collect(),
    })?;
    Ok(Status::Fine)
}
