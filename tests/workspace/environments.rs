//! Environments, and the way between settings and the arguments of `bosh deploy`.

use crate::fixture::{MANIFEST, SETTINGS, WEB, json, replace, shop};
use crate::support::{BINARY, Run, Scratch, assert_mentions, assert_omits};

const ENVIRONMENTS: &str = "\
vars: {title: Shop}
ops-files: [all.yml]
environments:
  staging: {vars: {title: Staging}, vars-store: staging/creds.yml}
  prod: {ops-files: [prod.yml]}
";

fn with_environments() -> Scratch {
    shop().and(&[
        ("shop.yml", &MANIFEST.replace("title: Shop", "title: ((title))")),
        ("jobsmith.yml", &format!("{SETTINGS}{ENVIRONMENTS}")),
        ("all.yml", &replace(&format!("{WEB}/server/workers?"), "2")),
        ("prod.yml", &replace(&format!("{WEB}/server/workers?"), "16")),
    ])
}

#[test]
fn lists_add_to_those_at_the_top_and_single_values_replace_them() {
    let shop = with_environments();
    for (name, lines) in
        [("staging", ["title: \"Staging\"", "workers: 2\n"]), ("prod", ["title: \"Shop\"", "workers: 16\n"])]
    {
        shop.run(&["render", "--env", name]).succeeded();
        assert_mentions(&shop.read("rendered/web/0/jobs/web/config/web.yml"), &lines);
    }
    assert_ne!(shop.read("staging/creds.yml"), shop.read("creds.yml"));
}

#[test]
fn an_environment_is_never_guessed() {
    let shop = with_environments();
    assert_mentions(&shop.run(&["render"]).refused(), &["jobsmith.yml:7", "`staging`, `prod`", "--env NAME"]);
    assert_mentions(&shop.run(&["render", "--env", "prd"]).refused(), &["did you mean `prod`?"]);
    shop.write("jobsmith.yml", "manifest: shop.yml\nenvironments:\n  prod: {lint: {strict: true}}\n");
    assert_mentions(&shop.run(&["lint"]).refused(), &["jobsmith.yml:3", "cannot have `lint`"]);
}

#[test]
fn lint_checks_them_all_and_reports_a_shared_finding_once() {
    let shop = with_environments();
    shop.run(&["lint", "--strict"]).succeeded();
    shop.write("all.yml", replace(&format!("{WEB}/titel?"), "a"))
        .write("prod.yml", replace(&format!("{WEB}/debgu?"), "a"));
    let report = json(&shop, &["lint"]);
    let found = report["findings"].as_array().unwrap().iter();
    let found = found.map(|found| (found["file"].as_str().unwrap(), found["notes"][0]["message"].as_str()));
    assert_eq!(Vec::from_iter(found), [("all.yml", None), ("prod.yml", Some("in the environment `prod`"))]);
    assert_eq!(json(&shop, &["lint", "--env", "staging"])["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_value_is_unused_only_if_no_environment_uses_it() {
    let shop = with_environments();
    shop.write(
        "jobsmith.yml",
        format!("{SETTINGS}{}", ENVIRONMENTS.replace("{title: Shop}", "{title: Shop, size: 8, spare: 1}")),
    );
    let printed =
        shop.write("prod.yml", replace(&format!("{WEB}/server/workers?"), "((size))")).run(&["lint"]).stdout;
    assert_mentions(&printed, &["`spare`", "jobsmith.yml:5"]);
    assert_omits(&printed, &["`size`"]);
}

#[test]
fn warnings_in_vendored_files_are_counted_and_errors_are_listed() {
    let shop = shop();
    shop.write(
        "jobsmith.yml",
        format!("{SETTINGS}ops-files: [upstream/ops.yml]\nlint: {{vendored: [upstream/], strict: true}}"),
    );
    shop.write("upstream/ops.yml", replace(&format!("{WEB}/retired_long_ago?"), "1"));
    assert_mentions(&shop.run(&["lint"]).succeeded().stderr, &["1 warning in vendored files not listed"]);
    shop.write("upstream/ops.yml", replace("/instance_groups/0/vm_type", "huge"));
    assert_mentions(&shop.run(&["lint"]).exited(1).stdout, &["upstream/ops.yml"]);
}

#[test]
fn the_printed_arguments_give_the_manifest_that_the_settings_give() {
    let values = r#"{a: "1.10", b: 1.5, c: "it's $HOME", d: [z1, {k: "no"}], e: "two\nlines", f: "", g: "no", h: "x: y"}"#;
    let scratch = Scratch::with(&[
        ("-m.yml", "all: [((a)), ((b)), ((c)), ((d)), ((e)), ((f)), ((g)), ((h)), ((i)), ((j))]"),
        ("my ops.yml", &replace("/more?", "1")),
        ("i.txt", "text"),
        ("j.yml", "{j: 1, a: weaker}"),
        (
            "jobsmith.yml",
            &format!(
                "manifest: -m.yml\nvars: {values}\nvar-files: {{i: i.txt}}\nenvironments:\n  prod: {{ops-files: [my ops.yml], vars-files: [j.yml]}}"
            ),
        ),
    ]);
    let direct =
        scratch.run(&["int", "--settings", "jobsmith.yml", "--env", "prod", "--var-errs"]).succeeded().stdout;
    let script = "eval \"'$0' int $('$0' args --env prod)\"".replace("'$0' args", "\"$0\" args");
    assert_eq!(scratch.command("sh").args(["-c", &script, BINARY]).run().succeeded().stdout, direct);
    assert_mentions(&direct, &["- \"1.10\"", "it's $HOME", "more: 1"]);
}

#[test]
fn init_from_writes_settings_that_mean_the_same_and_hold_no_credential() {
    let scratch = Scratch::with(&[
        ("m.yml", "{a: ((a)), b: ((b)), c: ((db_password))}"),
        ("o.yml", &replace("/d?", "1")),
        ("v.yml", "b: 2"),
    ]);
    let deploy = ["m.yml", "-o", "o.yml", "--vars-file=v.yml", "-v", "a=[z1]"];
    let bosh = [
        "init",
        "ci",
        "--from",
        "--",
        "bosh",
        "-n",
        "-d",
        "shop",
        "deploy",
        "--recreate",
        "--fix",
        "--max-in-flight",
        "2",
    ];
    let outcome = scratch.jobsmith(&bosh).args(deploy).args(["-v", "db_password=hunter2"]).run().succeeded();
    assert_mentions(&outcome.stderr, &["left out the values of `db_password`"]);
    assert_eq!(
        scratch.read("ci/jobsmith.yml"),
        "manifest: ../m.yml\nops-files:\n- ../o.yml\nvars:\n  a:\n  - z1\nvars-files:\n- ../v.yml\nexternal-vars:\n  db_password: password\n"
    );
    let direct = scratch.jobsmith(&["int"]).args(deploy).run().succeeded().stdout;
    assert_eq!(scratch.run(&["int", "--settings", "ci/jobsmith.yml"]).succeeded().stdout, direct);
    assert_mentions(
        &scratch.run(&["init", "ci", "--from", "--", "m.yml"]).refused(),
        &["overwrites nothing"],
    );
}

#[test]
fn too_many_environments_are_refused_at_the_first_one_over() {
    let settings = |count| {
        let each: String = (0..count).map(|number| format!("  e{number}: {{}}\n")).collect();
        format!("manifest: shop.yml\nenvironments:\n{each}")
    };
    let shop = shop();
    let args = |count| shop.write("jobsmith.yml", settings(count)).run(&["args", "--env", "e0"]);
    assert_eq!(args(250).succeeded().stdout, "shop.yml\n");
    assert_mentions(&args(251).refused(), &["error[limit]", "250 environments", "jobsmith.yml:253"]);
}
