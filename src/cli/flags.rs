//! `jobsmith flags`.

use anyhow::Context;
use camino::Utf8PathBuf;
use jobsmith::kubernetes::import;

use super::{Status, print};

/// Check the flags of a Kubernetes component, or learn those of a new version
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Import(Import),
}

/// Make a flag catalogue from a real binary
///
/// The binary is run many times, always with arguments that make it exit before it starts.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  jobsmith flags import /opt/kubernetes/bin/kubelet --out catalogs")]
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
        Command::Import(args) => import(args),
    }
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
