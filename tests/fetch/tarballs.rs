//! What is kept of a tarball, and which tarballs are refused.

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA512};
use serde_json::json;

use crate::project::{Project, SPEC, hex_digest, job_archive, release_manifest, sha256, tarball, tgz};
use crate::server::Server;
use crate::support::assert_mentions;

#[test]
fn only_the_manifest_and_the_jobs_are_kept_and_render_finds_them() {
    let file = tarball("1.0", "one");
    let server = Server::of(&file);
    let project = Project::pinning(&server.url("shop.tgz"), &file);
    let printed = project.run("fetch").succeeded().stdout;
    assert_eq!(printed, format!("shop  1.0  fetched  {}\n", server.url("shop.tgz")));
    let kept = project.tree(&format!("home/cache/releases/{}", project.cached()[0]));
    let wanted = ".gitattributes .gitignore fetched.yml jobs/web/monit jobs/web/spec jobs/web/templates/out.erb release.MF";
    assert_eq!(Vec::from_iter(kept.into_keys()).join(" "), wanted);
    assert_eq!(project.rendered(), "one");
    assert_eq!(project.fetch(""), ["1.0 present"]);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn the_strongest_digest_decides() {
    let file = tarball("1.0", "one");
    let server = Server::of(&file);
    let project =
        |digest: &str| Project::new(json!({"version": "1.0", "url": server.url("a"), "sha1": digest}));
    let (sha1, wrong_sha1) = (hex_digest(&SHA1_FOR_LEGACY_USE_ONLY, &file), "a".repeat(40));
    let sha512 = format!("sha512:{}", hex_digest(&SHA512, &file));
    for digest in [&sha1, &format!("sha1:{sha1}"), &sha512, &format!("{wrong_sha1};{}", sha256(&file))] {
        assert_eq!(project(digest).fetch(""), ["1.0 fetched"], "{digest}");
    }
    for digest in [wrong_sha1, format!("{};{sha1}", sha256(b"other"))] {
        assert_mentions(
            &project(&digest).fetch_fails(""),
            &["release-digest", "`shop` 1.0", "manifest.yml:1"],
        );
    }
}

#[test]
fn the_digest_covers_the_packages_too() {
    let file = tarball("1.0", "one");
    let mut changed = file.clone();
    changed[file.len() - 10_000] ^= 1;
    let server = Server::of(&changed);
    let printed = Project::pinning(&server.url("a"), &file).fetch_fails("");
    assert_mentions(&printed, &[&sha256(&file), &sha256(&changed)]);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_malformed_digest_is_refused_before_the_download() {
    let server = Server::of(b"");
    for digest in ["abc", "md5:00", &"a".repeat(64)] {
        let project = Project::new(json!({"version": "1.0", "url": server.url("a"), "sha1": digest}));
        assert_mentions(&project.fetch_fails(""), &["`sha1` is not a digest"]);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_tarball_of_another_version_is_refused() {
    let file = tarball("2.0", "two");
    let printed = Project::pinning(&Server::of(&file).url("a"), &file).fetch_fails("");
    assert_mentions(&printed, &["cannot fetch `shop` 1.0", "leads to `shop` 2.0"]);
}

#[test]
fn a_login_page_is_no_release() {
    let url = Server::of(b"<html>Sign in</html>").url("a");
    assert_mentions(&Project::pinning(&url, b"other").fetch_fails(""), &["not a release tarball"]);
    assert_mentions(
        &Project::new(json!({"version": "1.0", "url": url})).fetch_fails(""),
        &["release tarball"],
    );
}

#[test]
fn the_jobs_may_come_after_the_packages() {
    let file = tgz(&[
        ("./compiled_packages/big.tgz", &vec![b'x'; 1 << 20]),
        ("./jobs/web.tgz", &job_archive("late")),
        ("./release.MF", release_manifest("1.0").as_bytes()),
    ]);
    let project = Project::pinning(&Server::of(&file).url("a"), &file);
    project.fetch("");
    assert_eq!(project.rendered(), "late");
}

#[test]
fn a_job_that_was_packed_with_its_repository_is_kept_without_it() {
    let job = tgz(&[("job.MF", SPEC.as_bytes()), ("templates/out.erb", b"one"), (".git/config", b"")]);
    let file = tgz(&[("release.MF", release_manifest("1.0").as_bytes()), ("jobs/web.tgz", &job)]);
    let project = Project::pinning(&Server::of(&file).url("a"), &file);
    project.fetch("--into vendor");
    assert!(project.tree("vendor").keys().all(|path| !path.contains(".git/")));
}

#[test]
fn latest_is_fetched_again_unless_a_digest_fixes_it() {
    let server = Server::new(|request, out| {
        let version = format!("1.{}", request.number);
        crate::server::send(out, &tarball(&version, &version));
    });
    let project = Project::new(json!({"version": "latest", "url": server.url("a")}));
    for version in ["1.0", "1.1"] {
        assert_eq!(project.fetch(""), ["latest fetched"]);
        assert_eq!(project.rendered(), version);
    }
    assert_eq!(project.cached().len(), 1);
    project.pin(json!({"version": "latest", "url": server.url("a"), "sha1": sha256(&tarball("1.2", "1.2"))}));
    assert_eq!([project.fetch(""), project.fetch("")].concat(), ["latest fetched", "latest present"]);
}
