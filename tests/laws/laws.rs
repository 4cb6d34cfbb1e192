//! What must hold for any input. The fuzz targets and the seeded tests both call these.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::bosh::ops::{self, Patcher, Pointer};
use crate::bosh::vars::{Credentials, VarSources, Variables, placeholder};
use crate::diagnostic::report::{self, Format};
use crate::diagnostic::{Diagnostic, Findings, Secrets};
use crate::kubernetes::patches::Patches;
use crate::source::{Cache, Disk, Files, Role, Source};
use crate::yaml::{self, Node};

fn parse(text: &str, role: Role) -> Option<Node> {
    yaml::parse(&Source::new("input", role, text)).map_err(|error| show(&[error])).ok()
}

fn show(diagnostics: &[Diagnostic]) {
    let text = report::render(diagnostics, &[], Format::Text, &Secrets::default());
    assert_eq!(text.is_empty(), diagnostics.is_empty());
}

#[track_caller]
pub(crate) fn reads_back(tree: &Node) {
    let text = yaml::write(tree);
    let read = yaml::parse(&Source::new("written", Role::Manifest, &text));
    assert!(read.as_ref().is_ok_and(|read| read == tree), "{tree:?}\nis written {text:?}\nand read {read:?}");
}

/// Text is refused with a message, or gives a tree that survives sorting and printing.
pub fn yaml(text: &str) {
    if let Some(spec) = parse(text, Role::Spec) {
        spec.to_json();
    }
    if let Some(tree) = parse(text, Role::Manifest) {
        let mut sorted = tree.clone();
        sorted.sort_keys();
        assert_eq!(sorted, tree);
        reads_back(&sorted);
        yaml::ruby::as_director_reads(&sorted);
    }
}

/// Each line is an operation: `r`, `d` or `t` for replace, remove or test, then its path.
/// One that fails changes nothing, and what a path finds is what testing it expects.
pub fn operations(lines: &str) {
    let long: String = (0..40).map(|number| format!("{{name: n{number}}},")).collect();
    let base = format!("{{a: &x {{b: c, 1: [2, ~]}}, l: [{{name: p, v: *x}}, {{name: 3}}, q], m: [{long}]}}");
    let mut patcher = Patcher::new(parse(&base, Role::Manifest).unwrap());
    let findings = Findings::default();
    for (kind, path) in lines.lines().filter_map(|line| line.split_at_checked(1)).take(50) {
        let before = patcher.document().clone();
        let found = Pointer::parse(path).and_then(|path| ops::find(&before, &path)).ok();
        let (kind, value) = match kind {
            "r" => ("replace", Node::map([("name", "n7".into())])),
            "d" => ("remove", Node::default()),
            _ => ("test", found.clone().unwrap_or_default()),
        };
        let written = Node::map([("type", kind.into()), ("path", path.into()), ("value", value)]);
        for operation in ops::parse(&Node::list([written]), &findings) {
            patcher.apply(&operation, &findings);
        }
        let failed = findings.errors() > 0;
        show(&findings.take());
        assert!(kind != "test" || failed == found.is_none(), "testing {path}");
        assert!(!(failed || kind == "test") || *patcher.document() == before, "{kind} {path}");
    }
    patcher.finish(&findings);
    show(&findings.take());
}

/// Placeholders are where the bosh CLI's pattern finds them, and filling them in changes nothing else.
pub fn placeholders(text: &str) {
    static BOSH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\(\( ?!?([-/.0-9_\pL]+) ?\)\)$|\(\(!?([-/.0-9_\pL]+)\)\)").unwrap());
    let name = |found: &regex::Captures| found.get(1).or(found.get(2)).unwrap().as_str().to_owned();
    let expected: Vec<_> =
        BOSH.captures_iter(text).map(|found| (found.get_match().range(), name(&found))).collect();
    let found: Vec<_> = placeholder::find(text).map(|found| (found.bytes, found.name.to_owned())).collect();
    assert_eq!(found, expected);

    let assign = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    let sources = VarSources {
        strings: vec![assign("a", "((a))")],
        vars: vec![assign("b", "{c: [d, 1.50], '0': ~}"), assign("unused", text)],
        ..VarSources::default()
    };
    let (findings, mut document) = (Findings::default(), Node::from(text));
    let mut variables =
        Variables::resolve(&Files::default(), &sources, &[], &[], Credentials::StandIn, &(), &findings);
    variables.fill(&mut document, &findings);
    let diagnostics = [findings.take(), variables.undefined()].concat();
    show(&diagnostics);
    if found.iter().all(|(_, name)| name == "a" || !["a", "b", "unused"].contains(&placeholder::root(name))) {
        let fill = |found: &regex::Captures| {
            if name(found) == "a" { "((a))".to_owned() } else { found[0].to_owned() }
        };
        assert_eq!(document.as_str(), Some(&*BOSH.replace_all(text, fill)));
    }
}

/// A Pod, `---`, and a strategic merge patch give a message or a tree that can be printed.
pub fn strategic_merge(text: &str) {
    // It keeps the parsed catalogue, and one directory keeps it small.
    static CACHE: LazyLock<Arc<Cache>> = LazyLock::new(Arc::default);
    thread_local!(static DIRECTORY: Arc<tempfile::TempDir> = Arc::new(tempfile::tempdir().unwrap()));
    let Some((pod, patch)) = text.split_once("---\n") else { return };
    let Some(pod) = parse(pod, Role::Other) else { return };
    let (directory, findings) = (DIRECTORY.with(Arc::clone), Findings::default());
    std::fs::write(directory.path().join("etcd.yaml"), patch).unwrap();
    let files = Files::new(Arc::new(Disk), Some(CACHE.clone()));
    let patches = Patches::load(&files, directory.path().try_into().unwrap(), &findings);
    if let Some((patched, _)) = findings.ok(patches.apply("etcd", pod)) {
        reads_back(&patched);
    }
    show(&findings.take());
}

/// The ops file that is written for two documents is one that bosh takes, and turns the first into the second.
#[track_caller]
pub(crate) fn ops_file_between(old: &Node, new: &Node) {
    let drafts = ops::between(old, new);
    let text = ops::Draft::write_all(&drafts);
    let findings = Findings::default();
    let mut patcher = Patcher::new(old.clone());
    for operation in ops::parse(&parse(&text, Role::OpsFile).unwrap(), &findings) {
        patcher.apply(&operation, &findings);
    }
    let story =
        || format!("from\n{}to\n{}by\n{text}{:?}", yaml::write(old), yaml::write(new), findings.take());
    assert!(findings.errors() == 0 && patcher.document().is_identical(new), "{}", story());
    assert!(!new.is_collection() || findings.take_advice().is_empty(), "{}", story());
}
