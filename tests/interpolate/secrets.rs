//! No message or excerpt shows a secret.

use crate::support::{Run, Scratch, assert_mentions, assert_omits};

const SECRET: &str = "Zq8hunter2Zq8hunter2";

/// `@` stands for the secret in the manifest `m`, the file `f` and the flags.
#[track_caller]
fn assert_hidden(manifest: &str, other: &str, flags: &[&str], says: &str) {
    let fill = |text: &str| text.replace('@', SECRET);
    let scratch = Scratch::with(&[("m", &fill(manifest)), ("f", &fill(other))]);
    for format in ["--no-color", "--json"] {
        let mut command = scratch.jobsmith(&["int", "m", format]);
        let outcome = command.args(flags.iter().map(|flag| fill(flag))).env("P_x", fill("[@")).run();
        assert_mentions(&outcome.stderr, &[says]);
        assert_omits(&outcome.stderr, &[&SECRET[2..10]]);
        if outcome.status != Some(0) {
            assert_omits(&outcome.stdout, &[&SECRET[2..10]]);
        }
    }
}

#[test]
fn a_value_that_does_not_parse_is_not_quoted() {
    for text in ["x: [@", "x: *@", "x: @\nx: @2", "x: !!int @", "x: !@", "@", "x: \"@\\q\""] {
        assert_hidden("a: ((x))", text, &["-l=f"], "f:");
        assert_hidden("a: ((x))", text, &["--vars-store=f"], "f:");
    }
    for flag in ["-vx=[@", "-vx=*@", "-vx=#@", "-vx=&@", "-vx=@: @"] {
        assert_hidden("a: ((x))", "", &[flag], "--var-string");
    }
    assert_hidden("a: ((x))", "", &["-v", "@"], "needs a name");
    assert_hidden("a: ((x))", "", &["--vars-env=P"], "$P_x");
}

#[test]
fn a_value_of_the_wrong_shape_is_not_quoted() {
    assert_hidden("a: ((x.key))", "x: @", &["-l=f"], "without `key`");
    assert_hidden("a: p-((x))", "x: [@]", &["-l=f"], "part of a string");
    assert_hidden("l: [{name: ((x))}]", "x: @", &["-l=f", "--path=/l/name=b"], "((x))");
    assert_hidden("{((x)): 1, ((z)): 2}", "{x: @, z: @}", &["-l=f"], "same as another");
    let leaf = "variables: [{name: c, type: certificate, options: {ca: x}}]";
    assert_hidden(leaf, "x: {certificate: @}", &["--vars-store=f"], "PEM");
}

#[test]
fn reading_a_store_as_a_manifest_quotes_none_of_it() {
    assert_hidden("nats: @", "", &["--path=/nats/password"], "m:1");
    assert_hidden("tls:\n  private_key: |\n    -----BEGIN\n  @\n    more\n", "", &[], "m:4");
    assert_hidden("admin_password: *@", "", &[], "m:1");
}

#[test]
fn a_credential_written_in_a_manifest_or_an_operation_is_masked() {
    assert_hidden(
        "db: {password: @}",
        "- {type: test, path: /db/password, value: x}",
        &["-o=f"],
        "((password))",
    );
    assert_hidden("a: 1", "- {type: replace, path: /db/password, value: @}", &["-o=f"], "((password))");
    assert_hidden("token: @\ntoken: @2", "", &[], "((token))");
}
