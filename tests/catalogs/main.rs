//! kubeadm patches, flag catalogues and the Kubernetes rules.

#[path = "../support/mod.rs"]
mod support;

mod flags;
mod import;
mod linting;
mod patch_properties;
mod patches;
mod rendering;

/// The cases of a file in `recorded/`.
fn recorded(lines: &str) -> Vec<serde_json::Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
