//! `spec`.

use serde_json::{Value, json};

use crate::shop::{pack, shop};
use crate::support::assert_mentions;

const TLS: &str = "\
web of release shop
Serves the shop.

Properties:
  tls.enabled
      default: false
  tls.certificate
      type: certificate
      example: PEM
";

#[test]
fn a_job_is_found_by_name_or_by_path() {
    let scratch = shop();
    for subject in ["shop/web", "./shop/web", "shop/jobs/web/", "shop/jobs/web/spec"] {
        assert_eq!(scratch.run(&["spec", subject, "TLS"]).succeeded().stdout, TLS, "{subject}");
    }
    std::fs::rename(scratch.path("shop"), scratch.path("elsewhere")).unwrap();
    std::fs::remove_file(scratch.path("jobsmith.yml")).unwrap();
    assert_eq!(scratch.run(&["spec", "shop/web", "tls.*", "--releases-dir", "."]).succeeded().stdout, TLS);
}

#[test]
fn a_tarball_shows_its_version_and_a_release_alone_lists_its_jobs() {
    let scratch = shop();
    pack(&scratch, "shop.tgz");
    let listed = scratch.run(&["spec", "shop.tgz"]).succeeded().stdout;
    assert_eq!(listed, "Release shop 1.2, 1 job\n  web  7 properties  Serves the shop.\n");
    let job = scratch.run(&["spec", "shop.tgz/web"]).succeeded().stdout;
    assert_mentions(
        &job,
        &["Consumes:\n  db  type database  optional\n", "Provides:\n  web  type http  port\n"],
    );
}

#[test]
fn json_has_each_property_with_its_place() {
    let outcome = shop().run(&["spec", "shop/web", "port", "--format", "json"]).succeeded();
    let port = json!({
        "name": "port", "description": "The port to listen on.", "type": null, "default": 80, "example": null,
        "file": "shop/jobs/web/spec", "line": 9,
    });
    assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap()["properties"], json!([port]));
}

#[test]
fn what_is_not_found_gets_a_suggestion() {
    let scratch = shop();
    assert_mentions(&scratch.run(&["spec", "shpo/web"]).refused(), &["did you mean `shop`?"]);
    assert_mentions(&scratch.run(&["spec", "shop/wbe"]).refused(), &["did you mean `web`?"]);
    assert_mentions(&scratch.run(&["spec", "shop/web", "baner"]).refused(), &["did you mean `banner`?"]);
}
