//! A release of one job, `app`, and a deployment of it.

use serde_json::{Value, json};

use crate::support::{Outcome, Run, Scratch};

pub const RELEASE: &str = env!("CARGO_MANIFEST_DIR");
pub const LAUNCHER: &str = "{% from 'process.j2' import launcher %}\n{{ launcher() }}\n";

/// Prints its arguments, each followed by a NUL.
pub const PRINT_ARGUMENTS: &str = "#!/bin/sh\nprintf '%s\\0' \"$@\"\n";

const CLOUD: &str = "
vm_types: [{name: default}]
networks: [{name: default, type: manual, subnets: [{range: 10.0.0.0/16, gateway: 10.0.0.1}]}]
";

pub struct Job {
    pub scratch: Scratch,
    pub root: String,
    pub instances: usize,
}

impl Job {
    /// `spec` is the rest of the job's spec. Each template is its destination and its text.
    pub fn new(spec: &str, templates: &[(&str, &str)]) -> Self {
        let scratch = Scratch::with(&[("cloud.yml", CLOUD)]);
        let mut listed = String::new();
        for (destination, text) in templates {
            let name = format!("{}.j2", destination.rsplit('/').next().unwrap());
            scratch.write(&format!("jobs/app/templates/{name}"), text);
            listed += &format!("{name}: {destination}, ");
        }
        scratch.write("jobs/app/spec", format!("name: app\ntemplates: {{{listed}}}\n{spec}"));
        Self { root: scratch.path("root").display().to_string(), scratch, instances: 1 }
    }

    /// A job whose one property is `value`.
    pub fn with_templates(templates: &[(&str, &str)]) -> Self {
        Self::new("properties: {value: {}}\n", templates)
    }

    /// A job that runs `app/bin/app`. `process` is the rest of its description, indented by two.
    pub fn with_process(process: &str) -> Self {
        let properties =
            "properties: {k8s-args: {}, extra-env: {}, extra-volumes: {}, kubernetes-version: {}}";
        let spec = format!("{properties}\nprocess:\n  executable: app/bin/app\n{process}");
        let job = Self::new(&spec, &[("bin/app_ctl", LAUNCHER)]);
        job.install(PRINT_ARGUMENTS);
        job
    }

    pub fn install(&self, program: &str) {
        self.scratch.write_executable(&format!("{}/packages/app/bin/app", self.root), program);
    }

    /// `properties` is YAML, and starts on line 2 of `properties.yml`.
    pub fn render(&self, properties: &str) -> Outcome {
        let group = json!({
            "name": "web", "instances": self.instances, "networks": [{"name": "default"}],
            "jobs": [{"name": "app", "release": "app"}],
        });
        let manifest = json!({"name": "test", "releases": [{"name": "app"}], "instance_groups": [group]});
        self.scratch.write("manifest.yml", manifest.to_string());
        let operation = "- {type: replace, path: '/instance_groups/0/jobs/0/properties?', value:";
        self.scratch
            .write("properties.yml", format!("{operation}\n  {}}}\n", properties.replace('\n', "\n  ")));
        let mut command = self.scratch.jobsmith(&["render", "manifest.yml", "-o", "properties.yml"]);
        command.args(["--release", "app=.", "--cloud-config", "cloud.yml", "--root", &self.root]).run()
    }

    pub fn render_json(&self, properties: &Value) -> Outcome {
        // YAML would take some of JSON's characters for line breaks.
        let escape = |part: char| match part {
            '\u{7f}'..='\u{ffff}' => format!("\\u{:04x}", u32::from(part)),
            _ => part.to_string(),
        };
        self.render(&properties.to_string().chars().map(escape).collect::<String>())
    }

    pub fn path(&self, destination: &str) -> String {
        self.scratch.path(&format!("rendered/web/0/jobs/app/{destination}")).display().to_string()
    }

    pub fn file(&self, destination: &str) -> String {
        self.scratch.read(&self.path(destination))
    }

    pub fn control(&self, verb: &str) -> Outcome {
        self.scratch.command(self.path("bin/app_ctl")).arg(verb).run()
    }

    /// What the process is given when the launcher runs it.
    #[track_caller]
    pub fn arguments(&self, properties: &str) -> Vec<String> {
        self.render(properties).succeeded();
        records(self.control("run"))
    }
}

/// The NUL-terminated records that a program printed.
#[track_caller]
pub fn records(outcome: Outcome) -> Vec<String> {
    outcome.succeeded().stdout.split_terminator('\0').map(str::to_owned).collect()
}
