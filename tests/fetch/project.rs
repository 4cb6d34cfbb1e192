//! A deployment of the release `shop`, with a cache and a git configuration of its own.

use std::io::Write;
use std::ops::Deref;
use std::process::Command;

use aws_lc_rs::digest::{self, Algorithm};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::{BINARY, Outcome, Run, Scratch};

pub const SPEC: &str = "name: web\ntemplates: {out.erb: out}\n";

const CLOUD_CONFIG: &str = "
azs: [{name: z1}]
vm_types: [{name: small}]
networks: [{name: private, subnets: [{range: 10.0.0.0/24, gateway: 10.0.0.1, az: z1}]}]
";

pub const SETTINGS: &str = "manifest: manifest.yml\ncloud-configs: [cloud.yml]\n";

/// git can reach nothing but directories.
pub const GIT_CONFIG: &str = "
[protocol]
allow = never
[protocol \"file\"]
allow = always
[user]
name = test
email = test@example.com
";

pub struct Project(Scratch);

impl Deref for Project {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Project {
    /// `pin` has the keys of the release's entry but its name.
    pub fn new(pin: Value) -> Self {
        let files = [("cloud.yml", CLOUD_CONFIG), ("jobsmith.yml", SETTINGS), ("home/gitconfig", GIT_CONFIG)];
        let project = Self(Scratch::with(&files));
        project.write(".gitignore", "/home\n/rendered\n");
        project.pin(pin);
        project
    }

    /// Pins version 1.0 of `tarball` at `url`, with its digest.
    pub fn pinning(url: &str, tarball: &[u8]) -> Self {
        Self::new(json!({"version": "1.0", "url": url, "sha1": sha256(tarball)}))
    }

    pub fn pin(&self, mut pin: Value) {
        pin["name"] = "shop".into();
        let manifest = json!({
            "name": "demo",
            "releases": [pin],
            "stemcells": [{"alias": "default", "os": "ubuntu-jammy", "version": "latest"}],
            "update": {"canaries": 1, "max_in_flight": 1, "canary_watch_time": 1000, "update_watch_time": 1000},
            "instance_groups": [{
                "name": "app", "instances": 1, "azs": ["z1"], "vm_type": "small", "stemcell": "default",
                "networks": [{"name": "private"}], "jobs": [{"name": "web", "release": "shop"}],
            }],
        });
        self.write("manifest.yml", manifest.to_string());
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = self.0.command(program);
        command.env("JOBSMITH_CACHE", self.path("home/cache"));
        command.env("GIT_CONFIG_GLOBAL", self.path("home/gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
        for variable in ["all_proxy", "http_proxy", "https_proxy", "no_proxy"] {
            command.env_remove(variable).env_remove(variable.to_uppercase());
        }
        command
    }

    pub fn jobsmith(&self, words: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(words.split(' '));
        command
    }

    pub fn run(&self, words: &str) -> Outcome {
        self.jobsmith(words).run()
    }

    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        self.command("sh").args(["-ec", script]).run().succeeded().stdout.trim().to_owned()
    }

    /// Runs `fetch` with these flags, and returns "VERSION STATE" for each release.
    #[track_caller]
    pub fn fetch(&self, flags: &str) -> Vec<String> {
        let outcome = self.run(format!("fetch --format json {flags}").trim()).succeeded();
        let listing: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
        let row = |release: &Value| format!("{} {}", text(&release["version"]), text(&release["state"]));
        listing["releases"].as_array().unwrap().iter().map(row).collect()
    }

    /// Runs a `fetch` that must fail and keep nothing, and returns all that it printed.
    #[track_caller]
    pub fn fails(&self, command: &mut Command) -> String {
        let outcome = command.run().exited(1);
        assert_eq!(self.cached(), [""; 0]);
        outcome.stdout + &outcome.stderr
    }

    #[track_caller]
    pub fn fetch_fails(&self, flags: &str) -> String {
        self.fails(&mut self.jobsmith(format!("fetch {flags}").trim()))
    }

    /// The names in the cache, hidden ones included.
    pub fn cached(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.path("home/cache/releases")).into_iter().flatten();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    /// Renders, and returns the job's one file.
    #[track_caller]
    pub fn rendered(&self) -> String {
        self.run("render").succeeded();
        self.read("rendered/app/0/jobs/web/out")
    }
}

pub fn hex_digest(algorithm: &'static Algorithm, bytes: &[u8]) -> String {
    hex::encode(digest::digest(algorithm, bytes))
}

pub fn sha256(bytes: &[u8]) -> String {
    format!("sha256:{}", hex_digest(&digest::SHA256, bytes))
}

pub fn tgz(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(&archive.into_inner().unwrap()).unwrap();
    encoder.finish().unwrap()
}

pub fn job_archive(template: &str) -> Vec<u8> {
    tgz(&[("./job.MF", SPEC.as_bytes()), ("./monit", b""), ("./templates/out.erb", template.as_bytes())])
}

pub fn release_manifest(version: &str) -> String {
    format!("name: shop\nversion: '{version}'\njobs: [{{name: web, fingerprint: abc}}]\n")
}

/// A release of `shop` whose job renders `template`. A package of a megabyte comes last.
pub fn tarball(version: &str, template: &str) -> Vec<u8> {
    tgz(&[
        ("release.MF", release_manifest(version).as_bytes()),
        ("jobs/web.tgz", &job_archive(template)),
        ("packages/big.tgz", &vec![b'x'; 1 << 20]),
    ])
}
