//! `jobsmith vars`.

use crate::site::{APP, SETTINGS, json, set, site};
use crate::support::Scratch;

#[test]
fn every_variable_is_listed_with_its_source_and_uses_and_no_value() {
    let site = site();
    site.write(
        "jobsmith.yml",
        format!("{SETTINGS}external-vars: {{kept: password}}\nvars-files: [vars.yml]\n"),
    );
    site.write("vars.yml", "given: hunter2\nspare: 1\n").write("creds.yml", "old: hunter3\n");
    set(
        &site,
        &[(
            &format!("{APP}/extra?"),
            "[((given)), ((kept)), ((/abs)), ((lost.key)), ((old)), ((jobsmith_root))]",
        )],
    );
    let expected = "\
NAME           TYPE         SOURCE     FROM            USED AT
/abs           -            external   ops.yml:1       ops.yml:1
app_tls        certificate  generated  site.yml:31     site.yml:25
ca             certificate  generated  site.yml:27     site.yml:30 and 1 more
given          -            supplied   vars.yml:1      ops.yml:1
jobsmith_root  -            built in   -               ops.yml:1
kept           -            external   jobsmith.yml:6  ops.yml:1
lost           -            missing    -               ops.yml:1
old            -            stored     creds.yml:1     ops.yml:1
spare          -            supplied   vars.yml:2      unused
store_tls      certificate  generated  site.yml:28     site.yml:15
";
    assert_eq!(site.run(&["vars"]).succeeded().stdout, expected);
    let missing = serde_json::json!([{"name": "lost", "type": null, "source": "missing", "place": null, "uses": ["ops.yml:1"]}]);
    assert_eq!(json(&site, &["vars", "--missing"])["variables"], missing);
    assert_eq!(site.run(&["vars", "--missing", "-v", "lost.key=1"]).succeeded().stdout, "");
    assert_eq!(site.read("creds.yml"), "old: hunter3\n");
}

#[test]
fn a_spaced_name_in_a_script_stays_and_counts_as_used_as_in_bosh() {
    let scratch = Scratch::with(&[("m.yml", "a: echo $(( port + 1 )) $(( port ))\n")]);
    let printed = scratch.run(&["int", "m.yml", "-v", "port=80", "--var-errs", "--var-errs-unused"]);
    assert_eq!(printed.succeeded().stdout, scratch.read("m.yml"));
}
