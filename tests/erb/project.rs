//! A manifest and a release of small jobs, in a scratch directory.

use std::ops::Deref;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BINARY, Run, Scratch};

pub const RENDER: [&str; 6] =
    ["render", "manifest.yml", "--cloud-config", "cloud.yml", "--release", "demo=release"];

const CLOUD_CONFIG: &str = "
azs: [{name: z1}, {name: z2}]
networks:
- name: private
  subnets: [{range: 10.0.0.0/16, gateway: 10.0.0.1, azs: [z1, z2]}]
vm_types: [{name: small}]
";

/// Every job has these properties, provides them as a link, and consumes that link as `peers`.
const PROPERTIES: &str = "
properties:
  word: {default: hello}
  list: {default: [1, 2]}
  tree: {default: {leaf: green, class: first, inner: {depth: 2}}}
  db.port: {default: 5432}
  unset: {}
";

/// One group, `web`, whose jobs have templates named `0`, `1` and so on.
pub struct Project {
    directory: Scratch,
    instances: usize,
    jobs: Vec<(String, usize)>,
    properties: String,
}

impl Deref for Project {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.directory
    }
}

impl Project {
    pub fn new(instances: usize) -> Self {
        let directory = Scratch::new();
        let project = Self { directory, instances, jobs: Vec::new(), properties: "{}".into() };
        project.write("cloud.yml", CLOUD_CONFIG);
        project
    }

    pub fn job<S: AsRef<str>>(mut self, name: &str, templates: &[S]) -> Self {
        let mut listed = serde_json::Map::new();
        for (number, template) in templates.iter().enumerate() {
            self.write(&format!("release/jobs/{name}/templates/{number}.erb"), template.as_ref());
            listed.insert(format!("{number}.erb"), number.to_string().into());
        }
        let spec = format!(
            "name: {name}\ntemplates: {}\nconsumes: [{{name: peers, type: {name}}}]\n\
             provides: [{{name: {name}, type: {name}, properties: [word, list]}}]{PROPERTIES}",
            Value::from(listed)
        );
        self.write(&format!("release/jobs/{name}/spec"), &spec);
        self.write(&format!("release/jobs/{name}/monit"), "");
        self.jobs.push((name.into(), templates.len()));
        self
    }

    /// Sets every job's properties, as YAML on one line.
    pub fn properties(mut self, yaml: &str) -> Self {
        self.properties = yaml.into();
        self
    }

    /// Writes the manifest, and gives a command that runs beside it.
    pub fn command(&self, program: &str) -> Command {
        let jobs =
            self.jobs.iter().map(|(name, _)| json!({"name": name, "release": "demo", "properties": "?"}));
        let manifest = json!({
            "name": "shop",
            "releases": [{"name": "demo", "version": "1.0"}],
            "stemcells": [{"alias": "default", "os": "ubuntu-jammy", "version": "latest"}],
            "instance_groups": [{
                "name": "web", "instances": self.instances, "azs": ["z1", "z2"], "vm_type": "small",
                "stemcell": "default", "networks": [{"name": "private"}], "jobs": jobs.collect::<Vec<_>>(),
            }],
        });
        self.write("manifest.yml", format!("{manifest:#}").replace("\"?\"", &self.properties));
        self.directory.command(program)
    }

    pub fn render_command(&self) -> Command {
        let mut command = self.command(BINARY);
        command.args(RENDER);
        command
    }

    pub fn render(self) -> Self {
        self.render_command().run().succeeded();
        self
    }

    pub fn errors(&self) -> String {
        self.render_command().run().refused()
    }

    /// For each instance, a job's files joined by `|`.
    pub fn files(&self, job: &str) -> Vec<String> {
        let (_, count) = self.jobs.iter().find(|(name, _)| name == job).unwrap();
        let file = |index, number| self.read(&format!("rendered/web/{index}/jobs/{job}/{number}"));
        let files = |index| (0..*count).map(move |number| file(index, number));
        (0..self.instances).map(|index| files(index).collect::<Vec<_>>().join("|")).collect()
    }
}

/// What one job's templates give on each of three instances.
pub fn on_three(templates: &[&str]) -> Vec<String> {
    Project::new(3).job("app", templates).render().files("app")
}

/// Checks Ruby expressions against the text that each should give.
#[track_caller]
pub fn assert_values(project: Project, cases: &[(&str, &str)]) {
    let templates: Vec<_> = cases.iter().map(|(code, _)| format!("<%= {code} %>")).collect();
    let files = project.job("app", &templates).render().files("app");
    for ((code, wanted), got) in cases.iter().zip(files[0].split('|')) {
        assert_eq!(got, *wanted, "{code}");
    }
}
