//! Releases and manifests that try to leave their place, or to exhaust the machine.

use std::os::unix::fs::symlink;

use serde_json::json;
use tar::EntryType;

use super::site::{Site, group, job, web};
use super::tarballs::{self, SPEC, file, gzip, header, release_mf};
use crate::support::{assert_mentions, assert_omits};

fn with_job(entries: &[Vec<u8>]) -> Vec<u8> {
    gzip(&[release_mf("1.0"), file("jobs/app.tgz", &gzip(&entries.concat()))].concat())
}

fn render_app(site: &Site) -> String {
    let errors = site.render(json!([web(json!({}))]), &[]).refused();
    assert!(!site.path("rendered").exists());
    errors
}

#[test]
fn a_tarballs_entries_stay_inside_it() {
    for tarball in [
        gzip(&file("../escaped", b"")),
        with_job(&[file("/escaped", b"")]),
        with_job(&[file("a/../../b", b"")]),
    ] {
        assert_mentions(&tarballs::render(&tarball).1.refused(), &["leads outside the release"]);
    }
}

#[test]
fn a_symlink_in_a_tarball_is_not_followed() {
    let mut link = tar::Header::new_gnu();
    link.set_entry_type(EntryType::Symlink);
    link.set_size(0);
    let mut archive = tar::Builder::new(file("job.MF", SPEC));
    archive.append_link(&mut link, "templates/out.erb", "../../../cloud.yml").unwrap();
    let (_, outcome) = tarballs::render(&with_job(&[archive.into_inner().unwrap()]));
    assert_mentions(&outcome.refused(), &["out.erb does not exist"]);
}

#[test]
fn a_tarball_that_expands_too_far_is_refused_before_it_has() {
    let regular = |name, size| header(EntryType::Regular, name, size);
    let long_name = [header(EntryType::GNULongName, "././@LongLink", 1 << 32), vec![b'a'; 17 << 20]];
    for (tarball, says) in [
        (gzip(&regular("packages/bomb.tgz", 1 << 32)), "100 times its size"),
        (with_job(&[regular("templates/bomb", 1 << 30)]), "128 MiB"),
        (with_job(&vec![regular("a", 0); 50_001]), "50000 entries"),
        (with_job(&long_name), "16 MiB"),
        (gzip(&long_name.concat()), "16 MiB"),
    ] {
        assert_mentions(&tarballs::render(&tarball).1.refused(), &["over the limit", says]);
    }
}

#[test]
fn a_template_is_not_read_from_outside_its_release() {
    for source in ["../../../../creds.yml", "link", "linked/creds.yml"] {
        let site = Site::showing("1");
        site.write("creds.yml", "hunter2");
        site.write("demo/jobs/app/spec", format!("name: app\ntemplates: {{{source}: out}}"));
        symlink(site.path("creds.yml"), site.path("demo/jobs/app/templates/link")).unwrap();
        symlink(site.root(), site.path("demo/jobs/app/templates/linked")).unwrap();
        let errors = render_app(&site);
        assert_mentions(&errors, &["leads outside its release", "jobs/app/spec:2"]);
        assert_omits(&errors, &["hunter2"]);
    }
}

#[test]
fn a_symlink_may_lead_anywhere_in_its_release() {
    let site = Site::showing("1");
    site.write("demo/shared/common.erb", "<%= 1 + 1 %>");
    site.write("demo/jobs/app/spec", "name: app\ntemplates: {link: out}");
    symlink("../../../shared/common.erb", site.path("demo/jobs/app/templates/link")).unwrap();
    site.render(json!([web(json!({}))]), &[]).succeeded();
    assert_eq!(site.shown("web", "app"), ["2"]);
}

#[test]
fn a_template_is_not_written_outside_its_job() {
    for destination in ["../escaped", "bin/../../escaped", "''", "."] {
        let site = Site::showing("1");
        site.write("demo/jobs/app/spec", format!("name: app\ntemplates: {{out.erb: {destination}}}"));
        assert_mentions(&render_app(&site), &["inside its job's directory", "jobs/app/spec:2"]);
    }
}

#[test]
fn group_and_job_names_are_single_directories() {
    for name in ["../escaped", "a/b", "..", ""] {
        for groups in
            [json!([web(json!({"name": name}))]), json!([group("web", job(name, json!({})), json!({}))])]
        {
            assert_mentions(&Site::showing("1").render(groups, &[]).refused(), &["names a directory"]);
        }
    }
}

#[test]
fn too_many_instances_are_refused() {
    let errors = Site::showing("1").render(json!([web(json!({"instances": 1_000_000_000}))]), &[]).refused();
    assert_mentions(&errors, &["over the limit of 20000 instances", "manifest.yml:"]);
}
