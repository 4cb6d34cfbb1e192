//! `--from git`, with bosh.io's URLs sent to a repository on disk by git's `insteadOf`.

use std::thread;

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256};
use serde_json::json;

use crate::project::{GIT_CONFIG, Project, SETTINGS, SPEC, hex_digest, sha256};
use crate::server::{Server, send_status};
use crate::support::{Run, assert_mentions, assert_omits};

const ALLOW_HTTP: &str = "[protocol \"http\"]\nallow = always\n";
const TEMPLATE: &str = "home/origin/jobs/web/templates/out.erb";

/// A project that pins 1.0 at bosh.io, and whose release has an empty history in `home/origin`.
fn project() -> Project {
    let url = "https://bosh.io/d/github.com/example/shop-release?v=1.0";
    let project = Project::pinning(url, b"never downloaded");
    let origin = project.path("home/origin");
    let rewrite = format!("[url {origin:?}]\ninsteadOf = https://github.com/example/shop-release\n");
    project.write("home/gitconfig", format!("{GIT_CONFIG}{rewrite}"));
    project.write("home/origin/jobs/web/spec", SPEC).write("home/origin/jobs/web/monit", "");
    in_origin(&project, "git init -q -b main . && git config uploadpack.allowFilter true");
    project
}

#[track_caller]
fn in_origin(project: &Project, script: &str) -> String {
    project.shell(&format!("cd home/origin; {script}"))
}

fn commit(project: &Project) -> String {
    in_origin(project, "git add -A; git commit -q --allow-empty -m change; git rev-parse --short HEAD")
}

fn fingerprint(template: &str, mode: &str) -> String {
    let (spec, monit, template) = (sha256(SPEC.as_bytes()), sha256(b""), sha256(template.as_bytes()));
    let text = format!("v2job.MF{spec}100644monit{monit}100644templates/out.erb{template}{mode}");
    hex_digest(&SHA256, text.as_bytes())
}

/// Commits the release's manifest, after the commit that it names.
fn record(project: &Project, version: &str, fingerprint: &str) {
    let built_from = commit(project);
    let manifest = format!(
        "name: shop\nversion: '{version}'\ncommit_hash: {built_from}\njobs: [{{name: web, fingerprint: {fingerprint}}}]\n"
    );
    project.write(&format!("home/origin/releases/shop/shop-{version}.yml"), manifest);
    commit(project);
}

fn release(project: &Project, version: &str, template: &str) {
    project.write(TEMPLATE, template);
    record(project, version, &fingerprint(template, "100644"));
}

#[track_caller]
fn assert_fetches(project: &Project, template: &str) {
    assert!(project.fetch("--from git")[0].ends_with("fetched"));
    assert_eq!(project.rendered(), template);
}

#[test]
fn a_tagged_release_needs_neither_other_history_nor_other_blobs() {
    let project = project();
    project.write("home/origin/src/big", "source code");
    release(&project, "0.9", "older");
    release(&project, "1.0", "one");
    in_origin(&project, "git tag -a -m tag v1.0");
    release(&project, "2.0", "two");
    // The server fails if it is asked for any of these.
    let remove = "rm .git/objects/$(git rev-parse $object | sed 's|..|&/|')";
    in_origin(
        &project,
        &format!(
            "for object in v1.0~2^{{tree}} HEAD:jobs/web/templates/out.erb HEAD:src/big; do {remove}; done"
        ),
    );
    assert_fetches(&project, "one");
}

#[test]
fn a_server_that_cannot_filter_will_do() {
    let project = project();
    release(&project, "1.0", "one");
    in_origin(&project, "git config uploadpack.allowFilter false");
    assert_fetches(&project, "one");
}

#[test]
fn an_untagged_release_is_found_however_old_it_is() {
    let project = project();
    release(&project, "1.0", "one");
    release(&project, "2.0", "two");
    in_origin(&project, "for n in $(seq 55); do git commit -q --allow-empty -m $n; done");
    assert_fetches(&project, "one");
}

#[test]
fn a_tag_at_the_wrong_commit_is_not_believed() {
    let project = project();
    release(&project, "1.0", "one");
    release(&project, "2.0", "two");
    in_origin(&project, "git tag v1.0");
    assert_fetches(&project, "one");
}

#[test]
fn a_release_that_was_reverted_or_is_on_another_branch_is_found() {
    for removal in
        ["git rm -qr releases jobs; git commit -qm revert", "git branch old; git reset -q --hard HEAD~2"]
    {
        let project = project();
        commit(&project);
        release(&project, "1.0", "one");
        in_origin(&project, removal);
        assert_fetches(&project, "one");
    }
}

#[test]
fn symlinks_are_followed_to_the_manifest_and_to_templates() {
    let project = project();
    project.write("home/origin/shared/real.erb", "linked");
    in_origin(&project, "mkdir releases jobs/web/templates; ln -s . releases/shop; ln -s shared common");
    in_origin(&project, "ln -s ../../../common/real.erb jobs/web/templates/out.erb");
    record(&project, "1.0", &fingerprint("linked", "100755"));
    assert_fetches(&project, "linked");
}

#[test]
fn a_symlink_out_of_the_repository_or_in_a_circle_leads_to_nothing() {
    for target in ["../../../../outside", "$PWD/../outside", "out.erb"] {
        let project = project();
        project.write("home/outside", "outside");
        in_origin(&project, &format!("mkdir jobs/web/templates; ln -s {target} jobs/web/templates/out.erb"));
        record(&project, "1.0", &fingerprint("outside", "100755"));
        assert_mentions(&project.fetch_fails("--from git"), &["release-fingerprint"]);
    }
}

#[test]
fn the_fingerprints_of_older_bosh_clis_are_known() {
    let sha1 = |text: &str| hex_digest(&SHA1_FOR_LEGACY_USE_ONLY, text.as_bytes());
    let (spec, monit, template) = (sha1(SPEC), sha1(""), sha1("one"));
    for text in [
        format!("v2job.MF{spec}100644monit{monit}100644templates/out.erb{template}100644"),
        format!("v2out.erb{template}100644monit{monit}100644spec{spec}100644"),
    ] {
        let project = project();
        project.write(TEMPLATE, "one");
        record(&project, "1.0", &sha1(&text));
        assert_fetches(&project, "one");
    }
}

#[test]
fn a_release_that_was_built_with_uncommitted_changes_is_refused() {
    let project = project();
    project.write(TEMPLATE, "committed");
    record(&project, "1.0", &fingerprint("uncommitted", "100644"));
    assert_mentions(&project.fetch_fails("--from git"), &["release-fingerprint", "`web`", "--from tarball"]);
}

#[test]
fn a_version_that_was_never_released_is_named() {
    let project = project();
    release(&project, "0.9", "older");
    assert_mentions(&project.fetch_fails("--from git"), &["releases/shop/shop-1.0.yml"]);
}

#[test]
fn a_git_url_or_a_source_in_the_settings_needs_no_flag() {
    let project = project();
    for version in ["1.9", "1.10", "2.0-rc.1+b"] {
        release(&project, version, version);
    }
    let origin = project.path("home/origin").display().to_string();
    project.pin(json!({"version": "1.latest", "url": format!("git+file://{origin}"), "sha1": "ignored"}));
    project.fetch("");
    assert_eq!(project.rendered(), "1.10");

    project.pin(json!({"version": "2.0-rc.1+b"}));
    project.write("jobsmith.yml", format!("{SETTINGS}release-sources: {{shop: {origin}}}"));
    project.fetch("");
    assert_eq!(project.rendered(), "2.0-rc.1+b");
}

#[test]
fn a_url_that_names_no_repository_needs_a_source_and_is_not_downloaded() {
    let (project, server) = (project(), Server::of(b""));
    release(&project, "1.0", "one");
    project.pin(json!({"version": "1.0", "url": server.url("compiled.tgz")}));
    assert_mentions(&project.fetch_fails("--from git"), &["release-sources"]);
    let sources = "release-sources: {shop: 'https://github.com/example/shop-release'}";
    project.write("jobsmith.yml", format!("{SETTINGS}{sources}"));
    assert_fetches(&project, "one");
    assert!(server.requests().is_empty());
}

#[test]
fn a_hook_of_the_users_repository_can_fetch_and_that_repository_is_untouched() {
    let project = project();
    release(&project, "1.0", "one");
    project.shell("git init -q .");
    let before = project.tree(".git");
    let mut fetch = project.jobsmith("fetch --from git");
    fetch.env("GIT_DIR", project.path(".git")).env("GIT_OBJECT_DIRECTORY", project.path(".git/objects"));
    fetch.env("GIT_INDEX_FILE", project.path(".git/index")).run().succeeded();
    assert_eq!(project.tree(".git"), before);
}

#[test]
fn what_git_says_is_shown_without_credentials() {
    let server = Server::new(|_, out| send_status(out, 403));
    let url = format!("git+http://me:hunter2@{}/shop?token=hunter3", server.address);
    let project = Project::new(json!({"version": "1.0", "url": url}));
    project.write("home/gitconfig", format!("{GIT_CONFIG}{ALLOW_HTTP}"));
    let printed = project.fetch_fails("");
    assert_mentions(&printed, &["returned error: 403"]);
    assert_omits(&printed, &["hunter"]);
}

#[test]
fn a_git_server_that_falls_silent_is_given_up() {
    let server = Server::new(|_, _| thread::park());
    let project = Project::new(json!({"version": "1.0", "url": format!("git+{}", server.url("shop"))}));
    project.write("home/gitconfig", format!("{GIT_CONFIG}{ALLOW_HTTP}"));
    let printed = project.fails(project.jobsmith("fetch").env("JOBSMITH_FETCH_SECONDS", "1"));
    assert_mentions(&printed, &["sent nothing for 1s"]);
}

#[test]
fn a_missing_git_is_named() {
    let project = project();
    assert_mentions(
        &project.fails(project.jobsmith("fetch --from git").env("PATH", "/nonexistent")),
        &["`git` was not found"],
    );
}
