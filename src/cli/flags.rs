//! `jobsmith flags`.

use anyhow::Context;
use camino::Utf8PathBuf;
use jobsmith::diagnostic::Findings;
use jobsmith::kubernetes::flags::{Catalogs, Invocation};
use jobsmith::kubernetes::{Version, import};
use jobsmith::report::Format;
use jobsmith::secrets::Secrets;
use jobsmith::source::Role;
use jobsmith::{files, yaml};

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
  jobsmith flags check kubelet --config kubelet.yml -- --max-pods=50")]
struct Check {
    /// kube-apiserver, kube-controller-manager, kube-scheduler, kubelet, kube-proxy or etcd
    component: String,
    /// The program's configuration file
    #[arg(long, value_name = "FILE")]
    config: Option<Utf8PathBuf>,
    /// A variable of the program's environment; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// The version to check against [default: the newest known]
    #[arg(long, value_name = "VERSION")]
    kubernetes_version: Option<Version>,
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

fn check(args: Check) -> anyhow::Result<Status> {
    let (catalogs, findings) = (Catalogs::new(args.catalogs.as_deref()), Findings::default());
    let config = args.config.map(|path| files::read(&path, Role::Other)).transpose()?;
    let mut invocation = Invocation {
        component: args.component,
        version: args.kubernetes_version,
        origin: config.as_ref().map(|source| source.at_line(1)).unwrap_or_default(),
        config: config.and_then(|source| findings.ok(yaml::parse(&source))),
        complete: args.complete,
        ..Invocation::default()
    };
    catalogs.parse(&mut invocation, &args.args, &args.env, &findings)?;
    catalogs.check(&invocation, &findings)?;
    let mut found = findings.take();
    found.sort_by_key(|finding| (finding.origin.file().to_owned(), finding.origin.bytes().start));
    let status = print::findings(&found, args.format, &Secrets::default())?;
    Ok(if args.strict && !found.is_empty() { Status::Problems } else { status })
}

fn import(args: Import) -> anyhow::Result<Status> {
    let imported = import::import(&import::Request {
        binary: &args.binary,
        component: args.component.as_deref(),
        gates: !args.without_gates,
        catalogs: args.out.as_deref().filter(|dir| dir.exists()),
    })?;
    match args.out {
        Some(dir) => {
            let path = dir.join(imported.file_name);
            std::fs::create_dir_all(dir)
                .and_then(|()| std::fs::write(&path, imported.text))
                .with_context(|| format!("cannot write {path}"))?;
            print::note(format_args!("wrote {path}"));
        }
        None => print::result(imported.text)?,
    }
    Ok(Status::Fine)
}
