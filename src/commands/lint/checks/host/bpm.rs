//! A job's `config/bpm.yml`, checked as bpm reads and validates it.

use super::paths::{self, Usage};
use super::{BPM_CONFIG, Host};
use crate::commands::lint::checks::nodes::{items, text};
use crate::commands::lint::checks::rendered::Text;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, nearest};
use crate::source::{Role, Source};
use crate::yaml::{self, Node};

/// A `bpm.yml` that bpm is run with, and can read.
pub(super) struct Config<'a> {
    pub file: Text<'a>,
    /// The origins of its nodes are places in the rendered text, and must not reach a finding.
    document: Node,
}

/// What bpm decodes a value into. Null fits all of them.
enum Shape {
    /// Any scalar.
    Text,
    Boolean,
    Number,
    List(&'static Shape),
    MapOf(&'static Shape),
    Fields(&'static [(&'static str, Shape)]),
}

const VOLUMES: Shape = Shape::List(&Shape::Fields(&[
    ("path", Shape::Text),
    ("writable", Shape::Boolean),
    ("allow_executions", Shape::Boolean),
    ("mount_only", Shape::Boolean),
    ("shared", Shape::Boolean),
]));

const PROCESS: Shape = Shape::Fields(&[
    ("name", Shape::Text),
    ("executable", Shape::Text),
    ("args", Shape::List(&Shape::Text)),
    ("env", Shape::MapOf(&Shape::Text)),
    ("workdir", Shape::Text),
    ("shutdown_signal", Shape::Text),
    ("capabilities", Shape::List(&Shape::Text)),
    ("ephemeral_disk", Shape::Boolean),
    ("persistent_disk", Shape::Boolean),
    ("additional_volumes", VOLUMES),
    ("hooks", Shape::Fields(&[("pre_start", Shape::Text)])),
    (
        "limits",
        Shape::Fields(&[
            ("memory", Shape::Text),
            ("open_files", Shape::Number),
            ("processes", Shape::Number),
            ("core_file_size", Shape::Number),
        ]),
    ),
    (
        "unsafe",
        Shape::Fields(&[
            ("privileged", Shape::Boolean),
            ("host_pid_namespace", Shape::Boolean),
            ("unrestricted_volumes", VOLUMES),
        ]),
    ),
]);

const FILE: Shape = Shape::Fields(&[("processes", Shape::List(&PROCESS))]);

/// Returns the configs that are in use and have the right shape. One that is not YAML is `invalid-output`.
pub(super) fn check<'a>(host: &Host<'a>, findings: &Findings) -> Vec<Config<'a>> {
    let mut configs = Vec::new();
    for file in host.files.iter().filter(|file| file.path() == BPM_CONFIG && is_used(host, file)) {
        let Ok(document) = yaml::parse(&Source::new(BPM_CONFIG, Role::Other, file.text)) else { continue };
        let config = Config { file: *file, document };
        if config.check_shape(&config.document, &FILE, "the file", findings) {
            for process in config.processes() {
                config.check_process(process, findings);
                config.check_paths(host, process, findings);
            }
            configs.push(config);
        }
    }
    configs
}

/// Many jobs render a `bpm.yml` whether or not they are set to use bpm.
fn is_used(host: &Host, config: &Text) -> bool {
    let own = host.files.iter().filter(|file| std::ptr::eq(file.job, config.job));
    own.filter(|file| super::is_monit(file.path()) || file.path() == "bin/run")
        .any(|file| file.text.contains("bpm start ") || file.text.contains("bpm run "))
}

impl Config<'_> {
    pub(super) fn processes(&self) -> &[Node] {
        items(&self.document, "processes")
    }

    pub(super) fn has_process(&self, name: &str) -> bool {
        self.processes().iter().any(|process| text(process, "name") == Some(name))
    }

    fn problem(&self, node: &Node, key: &str, message: String) -> Diagnostic {
        Diagnostic::new(
            Rule::Bpm,
            format!("in {BPM_CONFIG} of the job `{}`, {message}", self.file.job.spec.name),
        )
        .at(&self.file.origin(node.origin.bytes().start))
        .about(Subject::Name(key.to_owned()))
        .note_at("the job is configured here", &self.file.job.origin)
    }

    /// Returns whether `node`, which is called `what`, fits.
    fn check_shape(&self, node: &Node, shape: &Shape, what: &str, findings: &Findings) -> bool {
        let (fits, expected) = match shape {
            Shape::Text => (!node.is_collection(), "text"),
            Shape::Boolean => (node.as_bool().is_some(), "true or false"),
            Shape::Number => (node.as_i64().is_some(), "a whole number"),
            Shape::List(_) => (node.as_list().is_some(), "a list"),
            Shape::MapOf(_) | Shape::Fields(_) => (node.as_map().is_some(), "a map"),
        };
        if !fits && !node.is_null() {
            findings.push(self.problem(
                node,
                what,
                format!("{what} must be {expected}, not {}", node.kind()),
            ));
            return false;
        }
        let mut all_fit = true;
        match shape {
            Shape::List(inner) | Shape::MapOf(inner) => {
                let what = format!("each entry of {what}");
                for item in node.items().iter().chain(node.entries().map(|(_, value)| value)) {
                    all_fit &= self.check_shape(item, inner, &what, findings);
                }
            }
            Shape::Fields(fields) => {
                for (key, value) in node.entries() {
                    let written = key.key_text();
                    if let Some((name, inner)) = fields.iter().find(|(name, _)| *name == written) {
                        all_fit &= self.check_shape(value, inner, &format!("`{name}`"), findings);
                    } else if let Some(near) = nearest(&written, fields.iter().map(|(name, _)| name)) {
                        let message = format!("bpm ignores {}", self.file.quote(&written, "a key"));
                        let warning = self.problem(key, near, message).into_warning();
                        findings.push(warning.help(format!("did you mean `{near}`?")));
                    }
                }
            }
            _ => {}
        }
        all_fit
    }

    fn check_process(&self, process: &Node, findings: &Findings) {
        for key in ["name", "executable"] {
            if text(process, key).is_none_or(str::is_empty) {
                findings.push(self.problem(process, key, format!("a process needs `{key}`")));
            }
        }
        let check = |node: Option<&Node>, key: &str, is_valid: &dyn Fn(&str) -> bool, expected: &str| {
            if let Some(node) = node.filter(|node| node.text().is_some_and(|text| !is_valid(text))) {
                findings.push(self.problem(node, key, format!("`{key}` must be {expected}")));
            }
        };
        let is_signal = |signal: &str| ["", "TERM", "INT"].contains(&signal);
        check(process.get("shutdown_signal"), "shutdown_signal", &is_signal, "`TERM` or `INT`");
        check(process.dig("limits.memory"), "memory", &is_size, "a size with a unit, such as `512M`");
        let job = &self.file.job.spec.name;
        let is_volume = |path: &str| {
            let Some(rest) = path.strip_prefix("/var/vcap/") else { return false };
            let is_own = rest == format!("data/{job}") || rest == format!("store/{job}");
            !is_own && rest.split('/').all(|part| !["", ".", ".."].contains(&part))
        };
        for volume in items(process, "additional_volumes") {
            let expected =
                "below /var/vcap, without `..` or a slash at its end, and not the job's own data or store";
            check(volume.get("path"), "path", &is_volume, expected);
        }
    }

    fn check_paths(&self, host: &Host, process: &Node, findings: &Findings) {
        let programs = [process.get("executable"), process.dig("hooks.pre_start")].into_iter().flatten();
        let arguments = items(process, "args").iter().map(|argument| (argument, Usage::Argument));
        for (node, usage) in programs.map(|program| (program, Usage::Program)).chain(arguments) {
            let (text, offset) = (node.as_str().unwrap_or(""), node.origin.bytes().start);
            paths::check_in_file(host, &self.file, text, offset, usage, findings);
        }
    }
}

fn is_size(text: &str) -> bool {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) =
        text.split_at(text.find(|character: char| character.is_ascii_alphabetic()).unwrap_or(0));
    let is_unit = unit == "B"
        || unit
            .strip_prefix(['K', 'M', 'G', 'T', 'P', 'E'])
            .is_some_and(|rest| ["", "B", "IB"].contains(&rest));
    is_unit && number.parse::<f64>().is_ok()
}
