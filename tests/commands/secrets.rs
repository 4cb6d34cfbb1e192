//! Marker secrets from every source appear in no result and no message.

use crate::fixture::{WEB, commit, replace, shop};
use crate::support::{Outcome, Run, Scratch, assert_mentions, assert_omits};

/// Every secret has this in it. The others are its base64 at each alignment, its reverse and its lower case.
const TRACES: [&str; 6] = ["MARKER", "TUFSS0VS", "1BUktF", "NQVJLRV", "REKRAM", "marker"];

fn planted() -> Scratch {
    let shop = shop();
    shop.write("creds.yml", "db_password: MARKERstore\n")
        .write("vars.yml", "in_file: {deep: [MARKERfile]}\n")
        .write("key.txt", "MARKERkey\n");
    let ops = [
        replace(&format!("{WEB}/title"), "((in_flag)) ((in_env)) ((in_string))"),
        // This brings the line with a base64 password into the diff's context.
        replace(&format!("{WEB}/server/workers?"), "8"),
        replace(
            &format!("{WEB}/k8s-args"),
            "{port: 80, a: ((in_file.deep.0)), b: ((in_key)), admin-password: MARKERinline}",
        ),
    ];
    shop.write("secrets.yml", ops.concat());
    shop
}

fn run(shop: &Scratch, args: &[&str]) -> Outcome {
    let sources = [
        "-o",
        "secrets.yml",
        "-l",
        "vars.yml",
        "-v",
        "in_flag=MARKERflag",
        "--var-string",
        "in_string=MARKERstring",
        "--var-file",
        "in_key=key.txt",
        "--vars-env",
        "SHOP",
    ];
    shop.jobsmith(&args[..1]).args(sources).args(&args[1..]).env("SHOP_in_env", "MARKERenv").run()
}

/// All that every command prints, given `more` arguments.
fn everything(shop: &Scratch, more: &[&str]) -> String {
    let path = format!("{WEB}/title");
    let mut commands = vec![vec!["render"], vec!["lint", "--baseline", "known.yml", "--update-baseline"]];
    commands
        .extend(["text", "json", "sarif", "github", "junit"].map(|format| vec!["lint", "--format", format]));
    commands.extend(
        ["text", "json", "markdown"]
            .map(|format| vec!["diff", "--without", "secrets.yml", "--format", format]),
    );
    for subject in [
        &[][..],
        &["--path", &path],
        &["--path", WEB],
        &["--job", "web/web"],
        &["--job", "db/db"],
        &["--links"],
    ] {
        commands.extend(["text", "json"].map(|format| [&["explain", "--format", format], subject].concat()));
    }
    let printed = commands
        .iter()
        .map(|command| run(shop, &[command, more].concat()))
        .map(|outcome| outcome.stdout + &outcome.stderr);
    printed.collect::<String>() + &std::fs::read_to_string(shop.path("known.yml")).unwrap_or_default()
}

#[test]
fn results_show_secrets_by_name() {
    let shop = planted();
    let printed = everything(&shop, &[]);
    assert_omits(&printed, &TRACES);
    assert_mentions(
        &printed,
        &["+title: \"((in_flag)) ((in_env)) ((in_string))\"", "--a=((in_file.deep.0))", "((db_password))"],
    );
    assert_mentions(
        &shop.read("rendered/web/0/jobs/web/config/web.yml"),
        &["MARKERflag MARKERenv", "TUFSS0VS"],
    );
    assert_mentions(
        &everything(&shop, &["--show-secrets"]),
        &["MARKERflag", "MARKERstore", "MARKERinline", "TUFSS0VS"],
    );
}

#[test]
fn a_failing_template_gives_none_away_in_any_form() {
    let failures = [
        "raise p('title') + p('k8s-args').inspect + link('db').p('password')",
        "raise Base64.strict_encode64(p('title')) + link('db').p('password').reverse",
        "abort p('title').downcase if p('title').include?('MARK' + 'ER')",
        "p(p('title').reverse)",
        "Integer(p('k8s-args')['admin-password'])",
    ];
    for failure in failures {
        let shop = planted();
        let printed = everything(shop.write("release/jobs/web/monit", format!("<% {failure} %>")), &[]);
        assert_mentions(&printed, &["release/jobs/web/monit:1"]);
        assert_omits(&printed, &TRACES);
    }
}

#[test]
fn a_mistake_beside_a_secret_does_not_quote_it() {
    let mistakes = [
        replace("/instance_groups/0/vm_type", "((db_password))"),
        replace("/instance_groups/0/instances", "((in_env))"),
        replace("/instance_groups/0/azs", "[((db_password))]"),
        replace(&format!("{WEB}/((in_flag))?"), "1"),
        replace(&format!("{WEB}/k8s-args/config?"), "((in_file.deeper))"),
        format!("- {{type: test, path: {WEB}/k8s-args/admin-password, value: other}}\n"),
        "- {type: replace, path: /absent/password, value: MARKERunapplied}\n".to_owned(),
        "- type: replace\n  value: {password: MARKERbroken\n".to_owned(),
    ];
    for mistake in mistakes {
        let shop = planted();
        assert_omits(&everything(shop.write("mistake.yml", mistake), &["-o", "mistake.yml"]), &TRACES);
    }
    assert_omits(
        &everything(planted().write("vars.yml", "in_file: [MARKERfile\nb: MARKERfile: c\n"), &[]),
        &TRACES,
    );
}

#[test]
fn a_changed_secret_is_a_change() {
    let shop = planted();
    commit(&shop);
    let diff = run(
        shop.write("creds.yml", "db_password: MARKERrotated\n"),
        &["diff", "--rev", "HEAD", "--exit-code"],
    )
    .exited(1);
    assert_mentions(
        &diff.stdout,
        &[
            "3 to update",
            "-password=((db_password))\n+password=((db_password, changed))",
            "-auth: ((hidden))\n+auth: ((hidden, changed))",
        ],
    );
    assert_omits(&(diff.stdout + &diff.stderr), &TRACES);
}
