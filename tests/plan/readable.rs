//! File diffs that a reviewer can read.

use crate::fixture::*;
use crate::support::assert_mentions;

/// The hunks for going from 4 workers to 8, in a file made by this template.
fn hunks(template: &str) -> String {
    let shop = shop();
    let changes =
        diff_json(shop.write(WEB_TEMPLATE, template), &set(&format!("{WEB_PROPERTIES}/workers?"), "8"), &[]);
    changes["changes"][0]["diff"].as_str().unwrap().to_owned()
}

#[test]
fn json_on_one_line_is_compared_as_a_document() {
    let template = "<%= {a: (1..50).to_a, secret: p('password'), pool: {workers: p('workers')}}.to_json %>";
    assert_eq!(
        hunks(template),
        "@@ -53,6 +53,6 @@ JSON, indented\n   ],\n   \"secret\": \"((web_password))\",\n   \"pool\": {\n\
         -    \"workers\": 4\n+    \"workers\": 8\n   }\n }\n"
    );
}

#[test]
fn a_long_line_shows_only_its_changed_parts() {
    let padding = "<%= (1..200).map { |n| \"--flag-#{n}\" }.join(' ') %>";
    let hunks = hunks(&format!("run {padding} -w <%= p('workers') %> {padding} -t <%= p('workers') %>\n"));
    assert_mentions(&hunks, &["\n-…", " -w 4 --flag-1 ", " -t 4\n+…", " -w 8 --flag-1 ", " -t 8\n"]);
    assert!(hunks.len() < 400, "{hunks}");
}

#[test]
fn a_file_with_a_timestamp_shows_its_other_changes() {
    let shop = shop();
    shop.write(
        "release/jobs/db/templates/db.erb",
        "# <%= Time.now.year %>\ndisk=<%= spec.persistent_disk %>\n",
    );
    let outcome = diff(&shop, &set(&format!("{DB}/persistent_disk_type"), "big"), &[]).succeeded();
    assert_mentions(&outcome.stdout, &["-disk=1024\n+disk=4096\n"]);
    assert_mentions(&outcome.stderr, &["the clock", "`db/db.conf`"]);
}
