//! kube-apiserver's audit, encryption, authentication, authorization and admission files.

use jobsmith::{Diagnostic, FlagCheck, Rule};

use crate::support::{Scratch, assert_mentions};
use crate::{findings, set, verdict};

/// Each case was given to kube-apiserver 1.34.3, and is `accepted` if the server went on to load its plugins.
#[test]
fn it_refuses_what_the_real_server_exits_on_and_nothing_else() {
    let scratch = Scratch::new();
    let path = scratch.path("file.yml").display().to_string();
    let mut wrong = Vec::new();
    for case in crate::recorded(include_str!("recorded/documents.jsonl")) {
        let text = |key: &str| case[key].as_str().unwrap().to_owned();
        scratch.write("file.yml", text("document"));
        let file_flag = match &*text("property") {
            "authentication-configuration" => "--authentication-config=file.yml",
            "admission-configuration" => "--admission-control-config-file=file.yml",
            _ => "--v=0",
        };
        let base = [
            "--etcd-servers=http://127.0.0.1:2379",
            "--service-account-issuer=https://127.0.0.1:2",
            "--service-account-key-file=key",
            "--service-account-signing-key-file=key",
            file_flag,
        ];
        let more = case["args"].as_array().unwrap().iter().filter_map(|arg| arg.as_str());
        let check = FlagCheck {
            component: "kube-apiserver".to_owned(),
            args: base.into_iter().chain(more).map(str::to_owned).collect(),
            documents: vec![(text("property"), path.clone().into())],
            version: "1.34".parse().ok(),
            complete: true,
            ..FlagCheck::default()
        };
        let found = check.run().unwrap().diagnostics;
        // The server starts with an unknown field in an audit policy, which is an error all the same.
        let is_fatal = |it: &&Diagnostic| {
            it.is_error() && !(it.is(Rule::UnknownField) && text("property") == "audit-policy")
        };
        let fatal: Vec<_> = found.iter().filter(is_fatal).map(|it| it.message.clone()).collect();
        if fatal.is_empty() != case["accepted"] {
            wrong.push(format!("{}: {fatal:?}", case["name"]));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_file_is_judged_by_the_servers_version() {
    let head = "apiVersion: apiserver.config.k8s.io/v1beta1\nkind: AuthenticationConfiguration\n";
    let scratch = Scratch::with(&[
        ("any.yml", "{apiVersion: audit.k8s.io/v1, rules: [{level: None, resources: [{group: '*'}]}]}"),
        ("anonymous.yml", &format!("{head}anonymous: {{enabled: false}}\n")),
    ]);
    for (document, version, wanted) in [
        ("audit-policy=any.yml", "1.35", "error config-value"),
        ("audit-policy=any.yml", "1.36", ""),
        ("authentication-configuration=anonymous.yml", "1.29", "error config-type"),
        ("authentication-configuration=anonymous.yml", "1.30", "error unknown-field"),
        ("authentication-configuration=anonymous.yml", "1.31", ""),
    ] {
        let arguments = format!("kube-apiserver --kubernetes-version={version} --document={document}");
        assert_eq!(verdict(&scratch, &arguments), wanted, "{arguments}");
    }
    let misnamed = scratch.run(&["flags", "check", "kube-apiserver", "--document=audit-polic=any.yml"]);
    assert_mentions(&misnamed.refused(), &["did you mean `audit-policy`?"]);
}

#[test]
fn a_finding_points_at_the_operation_and_a_placeholder_is_not_judged() {
    let with = |rules: &str| {
        let scratch =
            Scratch::starter().and(&[("ops.yml", &set("kube-apiserver", "audit-policy/rules", rules))]);
        findings(&scratch, &["-o=ops-files/audit-logging.yml", "-o=ops.yml"])
    };
    assert_eq!(with("[{level: metadata}]"), ["config-value ops.yml:1"]);
    let unknown = with("[{level: ((level))}, ((rule))]");
    assert!(unknown.iter().all(|found| found.contains("variable")), "{unknown:?}");
}

#[test]
fn a_key_of_the_wrong_length_is_never_shown() {
    let key = "c2hvcnRlc3Qga2V5IG9mIGFsbA";
    let file = format!(
        "apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\n\
         resources: [{{resources: [secrets], providers: [{{aescbc: {{keys: [{{name: a, secret: {key}==}}]}}}}]}}]\n"
    );
    let scratch =
        Scratch::starter().and(&[("keys.yml", &file), ("vars.yml", &format!("encryption_key: {key}="))]);
    for command in [
        ["flags", "check", "kube-apiserver", "--document=encryption-configuration=keys.yml"],
        ["lint", "-o=ops-files/encryption-at-rest.yml", "-l", "vars.yml"],
    ] {
        let printed = scratch.run(&command).exited(1).stdout;
        assert_mentions(&printed, &["[config-value]", "32 bytes, not of 19"]);
        assert!(!printed.contains(key), "{printed}");
    }
}

#[test]
fn the_stand_in_for_a_key_in_credhub_is_not_judged() {
    let secret = "encryption-configuration/resources/0/providers/0/secretbox/keys/0/secret";
    let scratch = Scratch::starter().and(&[("ops.yml", &set("kube-apiserver", secret, "((/cluster/key))"))]);
    let outcome = scratch.run(&["lint", "-o=ops-files/encryption-at-rest.yml", "-o=ops.yml"]).succeeded();
    assert_mentions(&outcome.stderr, &["skipped the values of `/cluster/key`"]);
}

#[test]
fn a_file_is_read_however_it_was_saved_and_an_empty_one_is_refused() {
    let scratch = Scratch::new();
    for (text, wanted) in [
        ("\u{feff}apiVersion: audit.k8s.io/v1\r\n\r\nrules:\r\n- level: None\r\n", ""),
        (r#"{"apiVersion":"audit.k8s.io/v1","rules":[{"level":"none"}]}"#, "error config-value"),
        ("# To do\n", "error config-type"),
        ("- level: None\n", "error config-type"),
    ] {
        scratch.write("policy.yml", text);
        assert_eq!(verdict(&scratch, "kube-apiserver --document=audit-policy=policy.yml"), wanted, "{text}");
    }
}
