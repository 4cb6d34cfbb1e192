//! Finds the patches of a directory by kubeadm's rules: `target[suffix][+type].yaml`, in byte order.

use camino::Utf8Path;

use super::model::{Applied, Strategy, TARGETS, Target, problem};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, list, nearest};
use crate::source::{Files, Role};
use crate::yaml::{self, Node};

pub(super) fn read(files: &Files, dir: &Utf8Path, findings: &Findings) -> Vec<(Applied, Node)> {
    let mut patches = Vec::new();
    for entry in findings.ok(files.list(dir)).unwrap_or_default() {
        let path = dir.join(&entry.name);
        if entry.is_directory {
            patches.extend(read(files, &path, findings));
        } else {
            patches.extend(findings.ok(read_file(files, &path, &entry.name)).unwrap_or_default());
        }
    }
    patches
}

fn read_file(files: &Files, path: &Utf8Path, name: &str) -> Result<Vec<(Applied, Node)>> {
    if !files.is_file(path) {
        return Err(Diagnostic::new(Rule::Patch, format!("{path} is neither a file nor a link to one")));
    }
    let bytes = files.bytes(path)?;
    let target = TARGETS.iter().find(|target| name.starts_with(target.name));
    let has_extension = name.ends_with(".yaml") || name.ends_with(".json");
    let (Some(target), true) = (target, has_extension) else {
        return if bytes.trim_ascii().is_empty() { Ok(Vec::new()) } else { Err(misnamed(path, name)) };
    };
    let strategy = strategy(path, name)?;
    let documents = yaml::parse_all(&files.text(path, Role::Patch)?)?;
    let patch = |body: &Node| {
        check_shape(body, strategy, target)?;
        // kubeadm turns a patch into JSON, where the keys `1` and `"1"` are the same.
        Ok((Applied { target: target.name, strategy, origin: body.origin.clone() }, body.with_text_keys()))
    };
    documents.iter().filter(|body| !body.is_null()).map(patch).collect()
}

/// The type is read only before the first dot, and only its start counts: `+jsonpatch` is `+json`.
fn strategy(path: &Utf8Path, name: &str) -> Result<Strategy> {
    let Some((_, written)) = name.split('.').next().and_then(|stem| stem.split_once('+')) else {
        return Ok(Strategy::Strategic);
    };
    Strategy::ALL.into_iter().find(|strategy| written.starts_with(strategy.name())).ok_or_else(|| {
        Diagnostic::new(Rule::Patch, format!("{path} has an unknown patch type after `+`"))
            .suggest(written, Strategy::ALL.map(Strategy::name))
    })
}

fn check_shape(body: &Node, strategy: Strategy, target: &Target) -> Result<()> {
    let (expected, other) = match strategy {
        Strategy::Json if body.as_list().is_none() => ("a list of operations", ""),
        Strategy::Strategic | Strategy::Merge if body.as_map().is_none() => ("a map", "+json"),
        _ => return Ok(()),
    };
    let message = format!("a {} patch must be {expected}, not {}", strategy.name(), body.kind());
    let error = problem(message, &body.origin);
    if !body.is_collection() {
        return Err(error);
    }
    Err(error.help(format!("the name sets the type: try `{}{other}.yaml`", target.name)))
}

/// The error for a file that kubeadm would skip without a word.
fn misnamed(path: &Utf8Path, name: &str) -> Diagnostic {
    let error = Diagnostic::new(Rule::Patch, format!("{path} would never be applied, because of its name"));
    let move_out = "if it is not a patch, move it out of the directory";
    match intended_name(name) {
        Some(intended) => error.help(format!("name it `{intended}`; {move_out}")),
        None => error
            .note(format!("a name starts with one of {}", list(TARGETS.map(|target| target.name))))
            .note("it ends with `.yaml` or `.json`")
            .help(move_out),
    }
}

fn intended_name(name: &str) -> Option<String> {
    const SHORT: [(&str, &str); 7] = [
        ("apiserver", "kube-apiserver"),
        ("controller-manager", "kube-controller-manager"),
        ("scheduler", "kube-scheduler"),
        ("coredns", "corednsdeployment"),
        ("kubelet", "kubeletconfiguration"),
        ("kube-proxy", "kubeproxyconfiguration"),
        ("kubeproxy", "kubeproxyconfiguration"),
    ];
    let name = name.to_lowercase();
    let extension = if name.ends_with(".json") { "json" } else { "yaml" };
    let stem = name.trim_start_matches('.').split('.').next()?;
    let (stem, strategy) = stem.split_at(stem.find('+').unwrap_or(stem.len()));
    let full = TARGETS.map(|target| (target.name, target.name));
    let within = full.into_iter().chain(SHORT).find_map(|(written, target)| {
        let (before, after) = stem.split_once(written)?;
        // A number in front was meant to set the order, which a suffix does.
        let before = before.trim_matches(['-', '_']);
        Some(format!("{target}{}{before}{after}", if before.is_empty() { "" } else { "-" }))
    });
    let stem = within.or_else(|| nearest(stem, full.map(|(name, _)| name)).map(str::to_owned))?;
    Some(format!("{stem}{strategy}.{extension}"))
}
