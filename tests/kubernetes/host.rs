//! A host for a test: namespaces with their own network, processes and system directories.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::support::{Outcome, Run, Scratch, program};

pub const RELEASE: &str = env!("CARGO_MANIFEST_DIR");

/// Writes to the system's directories stay in memory, and the kernel's shared settings are read-only,
/// or copies where a kubelet insists on writing them.
/// The shell ends when the test closes its input, and takes every process of the host with it.
const BOOT: &str = r#"
set -eu
hostname "$1"
ip link set lo up
mkdir "$1.layers"
mount -t tmpfs layers "$1.layers"
for directory in etc opt usr var; do
  layers=$PWD/$1.layers/$directory
  mkdir "$layers" "$layers.work"
  mount -t overlay overlay -o "lowerdir=/$directory,upperdir=$layers,workdir=$layers.work" "/$directory"
done
for directory in /run /var/vcap /var/lib/containerd; do
  mkdir -p "$directory"
  mount -t tmpfs tmpfs "$directory"
done
for directory in /proc/sys/kernel /proc/sys/vm /sys/module; do
  mount --bind -o ro "$directory" "$directory"
done
for setting in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops kernel/keys/root_maxkeys \
  kernel/keys/root_maxbytes; do
  cat "/proc/sys/$setting" >"$1.layers/${setting##*/}"
  mount --bind "$1.layers/${setting##*/}" "/proc/sys/$setting"
done
mount --make-rshared /
echo up
read -r _
"#;

/// A control plane keeps two cores busy, and its members give up on each other if they are starved.
pub fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Renders manifests/kubernetes.yml into `rendered`.
pub fn render(scratch: &Scratch, ops_files: &[&str], args: &[&str]) {
    let mut command = scratch.jobsmith(&["render", &format!("{RELEASE}/manifests/kubernetes.yml")]);
    command.args(["--release", RELEASE, "--vars-store", "creds.yml"]);
    command.args(["--cloud-config", &format!("{RELEASE}/manifests/cloud-config.yml")]);
    for name in ops_files {
        command.args(["-o", &format!("{RELEASE}/ops-files/{name}.yml")]);
    }
    command.args(args).run().succeeded();
}

pub struct Host<'a> {
    pub name: String,
    scratch: &'a Scratch,
    keeper: Child,
}

impl<'a> Host<'a> {
    pub fn boot(scratch: &'a Scratch, name: &str) -> Self {
        let mut keeper = scratch
            .command("unshare")
            .args(["--net", "--mount", "--uts", "--ipc", "--pid", "--mount-proc", "--kill-child"])
            .args(["sh", "-c", BOOT, "sh", name])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(keeper.stdout.take().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "up\n", "cannot make namespaces; these tests need root");
        Self { name: name.to_owned(), scratch, keeper }
    }

    /// Links the programs into `root/packages`, where the jobs look for them.
    pub fn install_packages(&self, root: &str) {
        let kubernetes = [
            "kube-apiserver",
            "kube-controller-manager",
            "kube-scheduler",
            "kubelet",
            "kube-proxy",
            "kubectl",
        ];
        for (package, programs) in [("etcd", &["etcd", "etcdctl"][..]), ("kubernetes", &kubernetes)] {
            let script = format!(
                "mkdir -p {root}/packages/{package}/bin && ln -s \"$@\" {root}/packages/{package}/bin"
            );
            self.command(&script).args(programs.iter().map(|name| program(name))).run().succeeded();
        }
    }

    /// Lays a cable from this host's `eth0` to an interface of the router that has the host's name.
    pub fn connect(&self, router: &Host) {
        let mut pair = self.scratch.command("nsenter");
        pair.arg(format!("--net={}", router.network()));
        pair.args(["ip", "link", "add", &self.name, "up", "type", "veth"]);
        pair.args(["peer", "name", "eth0", "netns", &self.network()]).run().succeeded();
        self.sh("ip link set eth0 up");
    }

    /// The file that stands for the host's network.
    fn network(&self) -> String {
        format!("/proc/{}/ns/net", self.keeper.id())
    }

    /// A shell script on the host, in the scratch directory. Further arguments are its `$1` and so on.
    pub fn command(&self, script: &str) -> Command {
        let keeper = self.keeper.id();
        let mut command = self.scratch.command("nsenter");
        command.args(["--target", &keeper.to_string(), "--net", "--mount", "--uts", "--ipc"]);
        command.arg(format!("--pid=/proc/{keeper}/ns/pid_for_children"));
        command.args(["sh", "-ec", &format!("cd \"$0\"\n{script}")]).arg(self.scratch.root());
        // Nothing of the machine's, such as a proxy or a kubeconfig, reaches the programs.
        command.env_clear().env("HOME", self.scratch.root());
        command.env("PATH", format!("{}:/usr/sbin:/sbin", env::var("PATH").unwrap()));
        command
    }

    pub fn attempt(&self, script: &str) -> Outcome {
        self.command(script).run()
    }

    /// The output of a script that must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        self.attempt(script).succeeded().stdout.trim_end().to_owned()
    }

    /// Runs a script again and again until it prints `expected`.
    #[track_caller]
    pub fn until(&self, script: &str, expected: &str) {
        let deadline = Instant::now() + Duration::from_secs(300);
        loop {
            let outcome = self.attempt(script);
            if outcome.stdout.trim_end() == expected {
                return;
            }
            assert!(Instant::now() < deadline, "`{script}` never printed {expected:?}: {outcome:#?}");
            thread::sleep(Duration::from_secs(1));
        }
    }
}

impl Drop for Host<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            let logs =
                self.attempt("find /var/vcap . -name '*.stderr.log' -exec tail -v -n 25 {} + | cut -c 1-300");
            eprintln!("logs of {}:\n{}", self.name, logs.stdout);
        }
        // Waiting closes the keeper's input.
        self.keeper.wait().unwrap();
    }
}
