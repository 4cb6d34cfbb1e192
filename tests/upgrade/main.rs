//! `init --upgrade`. first-release.tar.gz is what the first release's `init` wrote, with the `creds.yml` of its
//! render for 192.168.1.10. tests/kubernetes/upgrade.rs upgrades a running cluster from it.

#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use support::{Run, Scratch, assert_mentions, assert_omits};

const MANIFEST: &str = "manifests/kubernetes.yml";
const RECORD: &str = "config/bundled.sha256";

fn first_release() -> Scratch {
    let scratch = Scratch::new();
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/upgrade/first-release.tar.gz");
    scratch.command("tar").args(["-xzf", archive]).run().succeeded();
    scratch
}

fn upgrade(scratch: &Scratch) -> Value {
    let outcome = scratch.run(&["init", ".", "--upgrade", "--format", "json"]).succeeded();
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn edit(scratch: &Scratch, name: &str) -> String {
    let text = scratch.read(name) + "# mine\n";
    scratch.write(name, &text);
    text
}

/// The directory without what only a user or a render puts there.
fn release(scratch: &Scratch) -> BTreeMap<String, String> {
    let mut files = scratch.tree(".");
    files.retain(|name, _| name != "creds.yml" && name != ".gitignore");
    files
}

/// Makes the record say that an earlier version wrote these contents.
fn pretend_written(scratch: &Scratch, name: &str, text: &str) {
    scratch.write(name, text);
    let line = scratch.command("sha256sum").arg(name).run().succeeded().stdout;
    scratch.write(RECORD, scratch.read(RECORD) + &line);
}

#[test]
fn an_unedited_directory_becomes_what_init_writes_and_keeps_its_credentials() {
    let scratch = first_release();
    let store = scratch.read("creds.yml");
    let outcome = scratch.run(&["init", ".", "--upgrade"]).succeeded();
    assert_mentions(&outcome.stdout, &["updated  jobs/etcd/spec\n", "added    ops-files/hostnames.yml\n"]);
    assert_omits(&outcome.stderr, &["warning"]);
    assert_eq!(release(&scratch), release(&Scratch::starter()));
    assert_eq!(scratch.read("creds.yml"), store);

    let again = scratch.run(&["init", ".", "--upgrade"]).succeeded();
    assert_eq!((again.stdout.as_str(), again.stderr.as_str()), ("", ". is up to date.\n"));
}

#[test]
fn an_edited_file_is_kept_and_named_until_its_merge_is_done() {
    let scratch = first_release();
    // This version changes only the first of these.
    let mine = [MANIFEST, "manifests/cloud-config.yml"].map(|name| (name, edit(&scratch, name)));
    let outcome = scratch.run(&["init", ".", "--upgrade"]).succeeded();
    assert_mentions(&outcome.stdout, &["kept     manifests/kubernetes.yml: you edited it"]);
    assert_mentions(&outcome.stderr, &["warning: "]);
    let mut expected = release(&Scratch::starter());
    expected.insert(format!("{MANIFEST}.new"), expected[MANIFEST].clone());
    expected.extend(mine.map(|(name, text)| (name.to_owned(), text)));
    assert_eq!(release(&scratch), expected);

    assert_eq!(upgrade(&scratch)["to_merge"], json!([MANIFEST]));
    fs::remove_file(scratch.path("manifests/kubernetes.yml.new")).unwrap();
    assert_eq!(upgrade(&scratch)["to_merge"], json!([]));
}

#[test]
fn a_manifest_and_specs_that_were_kept_still_render() {
    for edited in [&[MANIFEST][..], &["jobs/etcd/spec", "jobs/kubelet/spec", "jobs/cluster-admin/spec"]] {
        let scratch = first_release();
        for name in edited {
            edit(&scratch, name);
        }
        upgrade(&scratch);
        scratch.run(&["certs", "renew", "--leaves"]).succeeded();
        scratch.run(&["render"]).succeeded();
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_are_no_edit() {
    let scratch = first_release();
    scratch.write(MANIFEST, format!("\u{feff}{}", scratch.read(MANIFEST).replace('\n', "\r\n")));
    assert_eq!(upgrade(&scratch)["to_merge"], json!([]));
    assert_eq!(scratch.read(MANIFEST), Scratch::starter().read(MANIFEST));

    scratch.write(RECORD, format!("\u{feff}{}\r\n", scratch.read(RECORD).replace('\n', "\r\n")));
    assert_eq!(upgrade(&scratch)["updated"], json!([]));
}

#[test]
fn what_the_user_deleted_added_or_linked_stays_so() {
    let scratch = first_release();
    fs::remove_dir_all(scratch.path("jobs/etcd")).unwrap();
    scratch.write("ops-files/hostnames.yml", "[]\n");
    fs::rename(scratch.path(MANIFEST), scratch.path("shared.yml")).unwrap();
    symlink("../shared.yml", scratch.path(MANIFEST)).unwrap();
    let shared = scratch.read("shared.yml");

    let report = upgrade(&scratch);
    assert_eq!(report["to_merge"], json!([MANIFEST, "ops-files/hostnames.yml"]));
    assert!(report["deleted"].as_array().unwrap().contains(&json!("jobs/etcd/spec")));
    assert!(!scratch.path("jobs/etcd").exists());
    assert!(scratch.path(MANIFEST).is_symlink());
    assert_eq!(
        (scratch.read("shared.yml"), scratch.read("ops-files/hostnames.yml")),
        (shared, "[]\n".into())
    );
}

#[test]
fn a_later_upgrade_goes_by_the_directorys_own_record() {
    let scratch = Scratch::starter();
    for name in [MANIFEST, "ops-files/dropped.yml", "ops-files/dropped-and-edited.yml"] {
        pretend_written(&scratch, name, "earlier\n");
    }
    edit(&scratch, "ops-files/dropped-and-edited.yml");
    scratch.command("chmod").args(["640", MANIFEST]).run().succeeded();
    let expected = json!({
        "updated": [MANIFEST], "added": [], "removed": ["ops-files/dropped.yml"], "to_merge": [],
        "obsolete": ["ops-files/dropped-and-edited.yml"], "deleted": [],
    });
    assert_eq!(upgrade(&scratch), expected);
    assert_eq!(scratch.mode(MANIFEST), 0o640);
    assert!(!scratch.path("ops-files/dropped.yml").exists());
}

#[test]
fn a_refused_upgrade_changes_nothing() {
    let refusal = |scratch: &Scratch| {
        let before = scratch.tree(".");
        let message = scratch.run(&["init", ".", "--upgrade"]).refused();
        assert_eq!(scratch.tree("."), before);
        message
    };
    let other_release =
        Scratch::with(&[("config/final.yml", "name: other\n"), ("jobs/etcd/spec", "name: etcd\n")]);
    assert_mentions(&refusal(&other_release), &["holds no release that `init` wrote"]);

    let scratch = first_release();
    edit(&scratch, MANIFEST);
    scratch.write("manifests/kubernetes.yml.new", "my draft\n");
    assert_mentions(&refusal(&scratch), &["manifests/kubernetes.yml.new is in the way"]);

    let scratch = Scratch::starter();
    let record = scratch.read(RECORD);
    scratch.write(RECORD, record.replacen(env!("CARGO_PKG_VERSION"), "99.0.0", 1));
    assert_mentions(&refusal(&scratch), &["is from jobsmith 99.0.0"]);
    for line in ["<<<<<<< HEAD".to_owned(), format!("{}  ../elsewhere", "0".repeat(64))] {
        scratch.write(RECORD, format!("\n{line}\n{record}"));
        assert_mentions(&refusal(&scratch), &["bundled.sha256:2: "]);
    }
}
