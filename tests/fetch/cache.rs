//! Which releases are fetched, and how the other commands find them.

use serde_json::{Value, json};

use crate::project::{Project, SETTINGS, sha256, tarball};
use crate::server::{Server, send};
use crate::support::{Run, assert_mentions};

/// Serves `/VERSION`, whose job renders "made of VERSION".
fn versions() -> Server {
    Server::new(|request, out| {
        let version = &request.path()[1..];
        send(out, &tarball(version, &format!("made of {version}\n")));
    })
}

fn pin(server: &Server, version: &str) -> Value {
    json!({"version": version, "url": server.url(version)})
}

#[test]
fn a_missing_release_is_named_with_the_command_that_gets_it_and_fails_strict() {
    let server = versions();
    let project = Project::new(pin(&server, "1.0"));
    let says = ["the release `shop` 1.0 is missing", "jobsmith fetch"];
    assert_mentions(&project.run("lint").succeeded().stdout, &says);
    assert_mentions(&project.run("render").refused(), &says);
    project.run("lint --strict").exited(1);
    assert_eq!(project.fetch("--list"), ["1.0 missing"]);
    assert!(server.requests().is_empty());
    project.fetch("");
    project.run("lint --strict").succeeded();
}

#[test]
fn a_fetched_release_never_stands_for_another_version() {
    let server = versions();
    for flags in ["", "--into vendor"] {
        let project = Project::new(pin(&server, "1.0"));
        project.write("vendor/.keep", "").write("jobsmith.yml", format!("{SETTINGS}releases-dirs: [vendor]"));
        project.fetch(flags);
        project.pin(pin(&server, "2.0"));
        assert_mentions(&project.run("render").refused(), &["`shop` 2.0 is missing"]);
    }
}

#[test]
fn the_cache_wins_over_a_tarball_of_another_version_which_is_otherwise_named() {
    let project = Project::new(pin(&versions(), "2.0"));
    project.write("old/shop.tgz", tarball("1.0", "old"));
    project.write("jobsmith.yml", format!("{SETTINGS}releases-dirs: [old]"));
    assert_mentions(&project.run("render").succeeded().stderr, &["should be version 2.0", "jobsmith fetch"]);
    assert_eq!(project.fetch(""), ["2.0 fetched"]);
    assert_eq!(project.rendered(), "made of 2.0\n");
}

#[test]
fn a_fork_with_the_same_name_and_version_is_kept_apart() {
    let files = [tarball("1.0", "upstream"), tarball("1.0", "fork")];
    let servers = files.each_ref().map(|file| Server::of(file));
    let project = Project::new(json!({}));
    for with_digest in [true, false] {
        for ((server, file), text) in servers.iter().zip(&files).zip(["upstream", "fork"]) {
            project.pin(
                json!({"version": "1.0", "url": server.url("a"), "sha1": with_digest.then(|| sha256(file))}),
            );
            assert_eq!(project.fetch(""), ["1.0 fetched"]);
            assert_eq!(project.rendered(), text);
        }
    }
}

#[test]
fn every_environment_and_runtime_config_is_fetched_for_and_each_release_once() {
    let server = versions();
    let project = Project::new(pin(&server, "((version))"));
    project.write("bare.yml", "releases: [{name: shop, version: 4}]");
    project
        .write("runtime.yml", format!("releases: [{{name: shop, version: 4, url: '{}'}}]", server.url("4")));
    let environments = "
environments:
  dev: {vars: {version: 2}}
  staging: {vars: {version: 1}}
  prod: {vars: {version: 1}}
  other: {manifest: bare.yml, runtime-configs: [runtime.yml]}";
    project.write("jobsmith.yml", format!("{SETTINGS}{environments}"));
    assert_eq!(project.fetch("--env dev"), ["2 fetched"]);
    let mut all = project.fetch("");
    all.sort();
    assert_eq!(all, ["1 fetched", "2 present", "4 fetched"]);
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_revision_has_its_own_releases_on_its_side_of_a_diff() {
    let server = versions();
    let project = Project::new(pin(&server, "1.0"));
    project.shell("git init -q . && git add . && git commit -qm first");
    project.pin(pin(&server, "2.0"));
    project.fetch("");
    let outcome = project.run("diff --rev HEAD");
    assert_mentions(&(outcome.stdout + &outcome.stderr), &["`shop`", "jobsmith fetch", "--rev"]);
    assert_eq!(project.fetch("--rev HEAD"), ["2.0 present", "1.0 fetched"]);
    assert_mentions(&project.run("diff --rev HEAD").succeeded().stdout, &["-made of 1.0", "+made of 2.0"]);
}

#[test]
fn a_directory_of_fetched_releases_survives_a_commit_and_needs_no_cache() {
    let file = tarball("1.0", "line\r\n");
    let server = Server::of(&file);
    let project = Project::pinning(&server.url("a"), &file);
    project.write("jobsmith.yml", format!("{SETTINGS}releases-dirs: [vendor]"));
    project.write(".gitignore", "/home\n*.erb\n").write(".gitattributes", "* text=auto\n");
    assert_eq!(project.fetch("--into vendor"), ["1.0 fetched"]);
    assert_eq!(project.cached(), [""; 0]);
    project.shell("git init -q . && git add . && git commit -qm first && rm -r vendor && git checkout -q .");
    assert_eq!(project.rendered(), "line\r\n");
    assert_eq!([project.fetch("--into vendor"), project.fetch("")].concat(), ["1.0 present", "1.0 local"]);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_directory_is_filled_from_the_cache() {
    let server = versions();
    let project = Project::new(pin(&server, "1.0"));
    project.fetch("");
    project.fetch("--into vendor");
    assert_eq!(project.tree("vendor"), project.tree("home/cache/releases"));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn the_cache_is_in_the_users_cache_directory_by_default() {
    let project = Project::new(pin(&versions(), "1.0"));
    for words in ["fetch", "render"] {
        let mut command = project.jobsmith(words);
        command.env_remove("JOBSMITH_CACHE").env("XDG_CACHE_HOME", project.path("xdg")).run().succeeded();
    }
    assert!(project.path("xdg/jobsmith/releases").is_dir());
}

#[test]
fn a_file_url_needs_no_fetch() {
    let project = Project::new(json!({"version": "1.0", "url": "file://built/shop.tgz"}));
    assert_mentions(&project.fetch_fails(""), &["file://built/shop.tgz is no tarball or directory"]);
    project.write("built/shop.tgz", tarball("1.0", "built"));
    assert_eq!(project.fetch(""), ["1.0 local"]);
    assert_eq!(project.rendered(), "built");

    project.pin(json!({"version": "create", "url": "file://source"}));
    project
        .write("source/jobs/web/spec", crate::project::SPEC)
        .write("source/jobs/web/templates/out.erb", "source");
    assert_eq!(project.fetch(""), ["create local"]);
    assert_eq!(project.rendered(), "source");
}

#[test]
fn a_file_that_was_saved_from_bosh_io_is_found_under_its_name() {
    let project = Project::new(json!({"version": "1.10"}));
    project.write("shop-release?v=1.10", tarball("1.10", "saved"));
    for flags in ["--release shop-release?v=1.10", "--releases-dir ."] {
        assert_eq!(project.fetch(flags), ["1.10 local"]);
    }
}

#[test]
fn a_release_with_no_url_is_an_error_that_says_what_to_do() {
    let printed = Project::new(json!({"version": "1.0"})).fetch_fails("");
    assert_mentions(&printed, &["cannot fetch `shop` 1.0: it has no `url`", "release-sources"]);
}

#[test]
fn an_operation_that_fails_stops_the_fetch() {
    let server = versions();
    let project = Project::new(pin(&server, "1.0"));
    project.write("bump.yml", "- {type: replace, path: /releases/name=shpo/version, value: 2}");
    assert_mentions(&project.fetch_fails("-o bump.yml"), &["bump.yml:1"]);
    assert!(server.requests().is_empty());
}
