//! `jobsmith certs`, with `renew` and `rotate-ca`.

use std::time::Duration;

use jobsmith::{CertificateChanges, CertificateList, Certs, Inputs, Outcome, Renew, RotateCa};

use super::format::Format;
use super::progress::Bar;
use super::{Status, inputs, print};

#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "\
Examples:
  jobsmith certs
  jobsmith certs --vars-store creds.yml --expires-within 90d
  jobsmith certs cf.yml --vars-store creds.yml --format json"
)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// List only what expires within this time, such as 90d, 12w or 48h, and exit with 1 if anything does
    #[arg(long, value_name = "TIME", value_parser = duration)]
    expires_within: Option<Duration>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Subcommand)]
enum Command {
    Renew(RenewArgs),
    RotateCa(RotateArgs),
}

/// Reissue certificates, with the options that the manifest has today
///
/// A leaf gets a new key. A CA keeps its key and subject, so that what it signed stays valid. Without a
/// manifest, each is reissued as it was. The old values stay in the store.
#[derive(clap::Args)]
#[command(
    mut_arg("manifest", as_flag),
    after_help = "\
Examples:
  jobsmith certs renew kube_apiserver etcd_member
  jobsmith certs renew --leaves --vars-store creds.yml
  jobsmith certs renew router_ssl --manifest cf.yml -l vars.yml --vars-store creds.yml"
)]
struct RenewArgs {
    /// The certificates' variables
    #[arg(value_name = "NAME", required_unless_present = "leaves", conflicts_with = "leaves")]
    names: Vec<String>,
    /// Renew every certificate that is not a CA
    #[arg(long)]
    leaves: bool,
    #[command(flatten)]
    shared: Shared,
}

/// Take the next of the three steps that replace a CA
///
/// Step 1 trusts a new CA beside the old. Step 2 signs with the new one. Step 3 drops the old one.
/// Deploy after each step, before the next.
#[derive(clap::Args)]
#[command(
    mut_arg("manifest", as_flag),
    after_help = "\
Examples:
  jobsmith certs rotate-ca kubernetes_ca
  jobsmith certs rotate-ca nats_ca --step 2 --vars-store creds.yml"
)]
struct RotateArgs {
    /// The CA's variable
    name: String,
    /// Refuse unless this is the next step
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=3))]
    step: Option<u8>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct Shared {
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

/// The positional arguments are the certificates' names.
fn as_flag(manifest: clap::Arg) -> clap::Arg {
    manifest.long("manifest").value_name("PATH")
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    match args.command {
        None => list(&args.shared, args.expires_within),
        Some(Command::Renew(args)) => {
            let renew = if args.leaves { Renew::Leaves } else { Renew::Named(args.names) };
            args.shared.print_changes(&renew.run(&args.shared.inputs()?, &Bar::default()))
        }
        Some(Command::RotateCa(args)) => {
            let mut rotate = RotateCa::new(args.name);
            rotate.step = args.step.map(usize::from);
            args.shared.print_changes(&rotate.run(&args.shared.inputs()?, &Bar::default()))
        }
    }
}

fn list(shared: &Shared, expires_within: Option<Duration>) -> anyhow::Result<Status> {
    let mut certs = Certs::default();
    certs.expires_within = expires_within;
    let outcome = certs.run(&shared.inputs()?, &());
    let status = print::remarks(&outcome);
    let Some(list) = &outcome.value else { return Ok(status) };
    shared.format.print(list, CertificateList::text)?;
    match (list.certificates.is_empty(), expires_within) {
        (true, Some(_)) => print::note("No certificate expires within that time"),
        (true, None) => print::note("There are no certificates"),
        (false, Some(_)) => return Ok(Status::Problems),
        (false, None) => {}
    }
    Ok(status)
}

impl Shared {
    fn inputs(&self) -> anyhow::Result<Inputs> {
        let (inputs, _) = self.deployment.read_optional()?;
        if inputs.variables.store.is_none() && inputs.variables.vars_files.is_empty() {
            super::misuse(
                "name the store with --vars-store FILE, or run where a jobsmith.yml has `vars-store`",
            );
        }
        Ok(inputs)
    }

    fn print_changes(&self, outcome: &Outcome<CertificateChanges>) -> anyhow::Result<Status> {
        let status = print::remarks(outcome);
        if let Some(changes) = &outcome.value {
            self.format.print(changes, CertificateChanges::text)?;
        }
        Ok(status)
    }
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let (number, unit) =
        text.split_at(text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len()));
    let hours = match unit {
        "h" => Some(1),
        "d" | "" => Some(24),
        "w" => Some(24 * 7),
        "y" => Some(24 * 365),
        _ => None,
    };
    let both = number.parse::<u32>().ok().zip(hours);
    let (number, hours) = both.ok_or("write a whole number and h, d, w or y, as in 90d")?;
    Ok(Duration::from_secs(u64::from(number) * hours * 3600))
}
