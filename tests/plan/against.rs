//! `--against` a deployed manifest, other settings or a rendered directory, and `--against-env`.

use crate::fixture::*;
use crate::support::{Run, assert_mentions, assert_omits};

#[test]
fn the_output_of_bosh_manifest_stands_for_the_manifest_and_its_ops_files() {
    let shop = shop();
    shop.write("large.yml", set(&format!("{DB}/vm_type"), "large"));
    shop.write("jobsmith.yml", format!("{SETTINGS}ops-files: [large.yml]\n")).write("deployed.yml", MANIFEST);
    let expected = ["recreate db/0-1 vm_type small -> large (large.yml:1)"];
    assert_eq!(rows(&shop.run(&["diff", "--against", "deployed.yml"]).succeeded().stdout), expected);
    let piped = shop
        .command("sh")
        .args(["-c", "cat deployed.yml | \"$0\" diff --against /dev/stdin", crate::support::BINARY])
        .run();
    assert_eq!(rows(&piped.succeeded().stdout), expected);
}

#[test]
fn a_secret_that_bosh_wrote_into_the_deployed_manifest_stays_hidden() {
    let shop = shop();
    shop.write("shop.yml", MANIFEST.replace("title: Shop", "title: Other\n      extra: ((api_token))"));
    for (deployed, says) in [("current-value", "+title=Other"), ("former-value", "extra changed (secret)")] {
        shop.write(
            "deployed.yml",
            MANIFEST.replace("title: Shop", &format!("title: Shop\n      extra: {deployed}")),
        );
        let text = shop
            .run(&["diff", "--against", "deployed.yml", "-v", "api_token=current-value"])
            .succeeded()
            .stdout;
        assert_mentions(&text, &["-title=Shop\n", says]);
        assert_omits(&text, &["-value"]);
    }
}

#[test]
fn each_side_uses_its_own_release() {
    let (old, new) = (shop(), shop());
    new.write("release/jobs/db/templates/db.erb", "port = <%= p('port') %>\n");
    let settings = old.path("jobsmith.yml");
    let text = new.run(&["diff", "--against", settings.to_str().unwrap()]).succeeded().stdout;
    assert_eq!(rows(&text), ["update db/0-1 job db edited (release/jobs/db/templates/db.erb)"]);
    assert_mentions(&text, &["-port=5432\n+port = 5432\n"]);
}

#[test]
fn one_environment_is_compared_with_another() {
    let shop = shop();
    shop.write("scale.yml", set(&format!("{WEB}/instances"), "3"));
    shop.write(
        "jobsmith.yml",
        format!("{SETTINGS}environments: {{staging: {{}}, prod: {{ops-files: [scale.yml]}}}}\n"),
    );
    let text = shop.run(&["diff", "--env", "prod", "--against-env", "staging"]).succeeded().stdout;
    assert_eq!(rows(&text), ["create web/2 instances 2 -> 3 (scale.yml:1)"]);
    assert_mentions(
        &shop.run(&["diff", "--env", "prod", "--against-env", "stagin"]).refused(),
        &["`staging`"],
    );
}

#[test]
fn a_rendered_directory_shows_a_renewed_credential_without_its_value() {
    for form in [&[][..], &["--tar"]] {
        let shop = shop();
        shop.write("creds.yml", "web_password: former-password\n")
            .run(&[&["render"], form].concat())
            .succeeded();
        let same = shop.run(&["diff", "--against", "rendered", "--exit-code"]).succeeded().stdout;
        assert_mentions(&same, &["Nothing differs in what could be compared", "stemcells"]);

        shop.write("creds.yml", "web_password: renewed-password\n");
        shop.write(
            "ops.yml",
            set(&format!("{WEB_PROPERTIES}/workers?"), "8") + &set(&format!("{DB}/instances"), "1"),
        );
        let text =
            shop.run(&["diff", "--against", "rendered", "-o", "ops.yml", "--exit-code"]).exited(1).stdout;
        assert_eq!(
            rows(&text),
            ["delete db/1 the manifest does not ask for it", "update web/0-1 web/web.conf changed"]
        );
        assert_mentions(&text, &["-workers=4\n+workers=8\n", "-((withheld))\n+password=((web_password))\n"]);
        assert_omits(&text, &["former-", "renewed-"]);
    }
}

#[test]
fn old_text_of_a_rendered_directory_is_withheld_since_it_may_be_a_secret() {
    let shop = shop();
    shop.write("ops.yml", set(&format!("{WEB_PROPERTIES}/extra?"), "((api_token))"));
    shop.run(&["render", "-o", "ops.yml", "-v", "api_token=dropped-token"]).succeeded();
    let text = shop.run(&["diff", "--against", "rendered"]).succeeded().stdout;
    assert_mentions(&text, &["-extra=((withheld))\n+extra=none\n"]);
    let shown = shop.run(&["diff", "--against", "rendered", "--show-secrets"]).succeeded().stdout;
    assert_mentions(&shown, &["-extra=dropped-token\n"]);
    shop.write(WEB_TEMPLATE, "");
    assert_omits(&shop.run(&["diff", "--against", "rendered"]).succeeded().stdout, &["dropped-token"]);
}

#[test]
fn a_path_that_is_none_of_these_is_refused() {
    let shop = shop();
    assert_mentions(&shop.run(&["diff", "--against", "release"]).refused(), &["release"]);
    assert_mentions(&shop.run(&["diff", "--against", "absent.yml"]).refused(), &["absent.yml"]);
    assert_mentions(
        &shop.run(&["diff", "--against", "cloud.yml"]).refused(),
        &["cloud.yml", "`bosh manifest`"],
    );
}
