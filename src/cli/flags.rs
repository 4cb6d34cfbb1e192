//! `jobsmith flags`: checks one command line, or makes a catalogue.

use camino::Utf8PathBuf;
use jobsmith::{FlagCheck, FlagImport, Format, KubernetesVersion};

use super::{Status, print};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(Check),
    Import(Import),
}

/// Lint one command line
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith flags check kube-apiserver --kubernetes-version 1.33 -- --cloud-provider=external
  jobsmith flags check kubelet --config kubelet.yml -- --max-pods=50
  jobsmith flags check kube-apiserver --document audit-policy=policy.yml
  jobsmith flags check etcd --etcd-version 3.6 -- --enable-v2=false
  jobsmith flags check k3s-server --config /etc/rancher/k3s/config.yaml")]
struct Check {
    /// kube-apiserver, kube-controller-manager, kube-scheduler, kubelet, kube-proxy, etcd, k3s-server or k3s-agent
    component: String,
    /// The program's configuration file
    #[arg(long, value_name = "FILE")]
    config: Option<Utf8PathBuf>,
    /// A variable of the program's environment; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// A file of kube-apiserver's; repeatable
    ///
    /// NAME is audit-policy, encryption-configuration, authentication-configuration,
    /// authorization-configuration or admission-configuration.
    #[arg(long, value_name = "NAME=FILE", value_parser = document)]
    document: Vec<(String, Utf8PathBuf)>,
    /// The version to check against [default: the newest that was imported from a real program]
    #[arg(long, value_name = "VERSION")]
    kubernetes_version: Option<KubernetesVersion>,
    /// The same for etcd
    #[arg(long, value_name = "VERSION")]
    etcd_version: Option<KubernetesVersion>,
    /// A directory of catalogues from `flags import`
    #[arg(long, value_name = "DIR")]
    catalogs: Option<Utf8PathBuf>,
    /// These are all of the arguments, so report flags that are missing
    #[arg(long)]
    complete: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The program's arguments
    #[arg(last = true)]
    args: Vec<String>,
}

/// Make a flag catalogue from a real binary
///
/// The binary is run many times, always with arguments that make it exit before it starts.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  jobsmith flags import /opt/kubernetes/bin/kubelet --out catalogs")]
struct Import {
    /// kube-apiserver, kube-controller-manager, kube-scheduler, kubelet, kube-proxy or etcd
    binary: Utf8PathBuf,
    /// Write COMPONENT-VERSION.yml in this directory, not to standard output
    #[arg(long, value_name = "DIR")]
    out: Option<Utf8PathBuf>,
    /// Which program the binary is [default: its file name]
    #[arg(long, value_name = "NAME")]
    component: Option<String>,
    /// Leave out the feature gates, so that those of the same version's kube-apiserver are used
    #[arg(long)]
    without_gates: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    match args.command {
        Command::Check(args) => check(args),
        Command::Import(args) => import(args),
    }
}

fn document(text: &str) -> Result<(String, Utf8PathBuf), &'static str> {
    let (name, path) =
        text.split_once('=').ok_or("write it as NAME=FILE, such as audit-policy=policy.yml")?;
    Ok((name.to_owned(), path.into()))
}

fn check(args: Check) -> anyhow::Result<Status> {
    let check = FlagCheck {
        component: args.component,
        args: args.args,
        config: args.config,
        env: args.env,
        documents: args.document,
        version: args.kubernetes_version,
        etcd_version: args.etcd_version,
        catalogs: args.catalogs,
        complete: args.complete,
    };
    let outcome = check.run()?;
    for line in &outcome.notes {
        print::note(format_args!("note: {line}"));
    }
    let status = print::findings(&outcome, args.format)?;
    Ok(if args.strict && !outcome.diagnostics.is_empty() { Status::Problems } else { status })
}

fn import(Import { binary, out, component, without_gates }: Import) -> anyhow::Result<Status> {
    let import = FlagImport { binary, component, without_gates };
    match out {
        Some(directory) => print::note(format_args!("wrote {}", import.write_to(&directory)?)),
        None => print::result(import.run()?)?,
    }
    Ok(Status::Fine)
}
