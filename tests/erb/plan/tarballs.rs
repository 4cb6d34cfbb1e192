//! Release tarballs.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;
use tar::{EntryType, Header};

use super::site::{Site, web};
use crate::support::{Outcome, assert_mentions};

pub const SPEC: &[u8] = b"name: app\ntemplates: {./out.erb: out}";

/// A header with any name and size, which the tar library would check.
pub fn header(kind: EntryType, name: &str, size: u64) -> Vec<u8> {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header.as_bytes().to_vec()
}

pub fn file(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut entry = [&header(EntryType::Regular, name, bytes.len() as u64), bytes].concat();
    entry.resize(entry.len().next_multiple_of(512), 0);
    entry
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn release_mf(version: &str) -> Vec<u8> {
    file("./release.MF", format!("name: demo\nversion: {version}\njobs: [{{name: app}}]").as_bytes())
}

fn job_tar() -> Vec<u8> {
    let template = file("./templates/out.erb", b"<%= spec.release.version %>");
    [
        header(EntryType::Directory, "./", 0),
        file("./job.MF", SPEC),
        file("./monit", b""),
        template,
        vec![0; 1024],
    ]
    .concat()
}

fn source(version: &str) -> Vec<u8> {
    gzip(&[release_mf(version), file("jobs/app.tgz", &gzip(&job_tar()))].concat())
}

pub fn render(tarball: &[u8]) -> (Site, Outcome) {
    let site = Site::showing("1");
    site.write("demo.tgz", tarball);
    let outcome = site.render_from("demo.tgz", json!([web(json!({}))]), &[]);
    (site, outcome)
}

#[test]
fn source_compiled_and_uncompressed_tarballs_render() {
    let job = file("./jobs/app.tgz", &gzip(&job_tar()));
    let package = file("./compiled_packages/big.tgz", &vec![7; 40 << 20]);
    for tarball in [
        source("1.0"),
        gzip(&[package, file("./jobs/._app.tgz", b"macOS"), job, release_mf("1.0")].concat()),
        [release_mf("1.0"), file("jobs/app.tgz", &job_tar())].concat(),
    ] {
        let (site, outcome) = render(&tarball);
        assert!(!outcome.succeeded().stderr.contains("warning"));
        assert_eq!(site.shown("web", "app"), ["1.0"]);
    }
}

#[test]
fn packages_after_the_jobs_are_never_read() {
    let package = header(EntryType::Regular, "packages/absent.tgz", 500 << 20);
    let (site, outcome) =
        render(&gzip(&[release_mf("1.0"), file("jobs/app.tgz", &job_tar()), package].concat()));
    outcome.succeeded();
    assert_eq!(site.shown("web", "app"), ["1.0"]);
}

#[test]
fn a_tarball_of_another_version_is_used_with_a_warning() {
    let (site, outcome) = render(&source("1.10"));
    assert_mentions(
        &outcome.succeeded().stderr,
        &["warning", "version 1.0", "demo.tgz is 1.10", "manifest.yml:"],
    );
    assert_eq!(site.shown("web", "app"), ["1.10"]);
}

#[test]
fn a_directory_of_releases_gives_the_version_that_the_manifest_asks_for() {
    let site = Site::showing("1");
    for version in ["1.9", "1.10", "2.0-rc.1", "2.0"] {
        site.write(&format!("releases/{version}.tgz"), source(version));
    }
    for (asked, wanted) in [("1.9", "1.9"), ("1.latest", "1.10"), ("latest", "2.0")] {
        let releases = json!([{"name": "demo", "version": asked}]);
        site.manifest("manifest.yml", json!({"releases": releases, "instance_groups": [web(json!({}))]}));
        site.run(&["render", "manifest.yml", "--cloud-config", "cloud.yml", "--releases-dir", "releases"])
            .succeeded();
        assert_eq!(site.shown("web", "app"), [wanted]);
    }
}

#[test]
fn a_damaged_tarball_is_refused() {
    let whole = source("1.0");
    let mut job = gzip(&job_tar());
    let checksum = job.len() - 8;
    job[checksum] ^= 1;
    for (tarball, says) in [
        (whole[..whole.len() / 2].to_vec(), "demo.tgz"),
        (b"<html>Not Found</html>".to_vec(), "demo.tgz"),
        (gzip(&file("stemcell.MF", b"")), "no release.MF"),
        (gzip(&release_mf("1.0")), "lacks jobs/app.tgz"),
        ([release_mf("1.0"), file("jobs/app.tgz", &job)].concat(), "checksum"),
    ] {
        assert_mentions(&render(&tarball).1.refused(), &["cannot read", says]);
    }
}
