//! What version 0.1.0 wrote still works. It wrote the baseline, catalogue, store and output in `released/`.

use jobsmith::{
    Details, Diagnostic, Diff, Explain, Format, Inputs, Level, Lint, Outcome, Settings, Severity,
};

use crate::support::{Scratch, assert_mentions};

fn released() -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in scratch.tree(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/workspace/released")) {
        scratch.write(&name, text);
    }
    scratch
}

#[test]
fn its_settings_store_and_output_give_the_same_files_again() {
    let scratch = released();
    let (store, before) = (scratch.read("creds.yml"), scratch.tree("output/web"));
    scratch.run(&["render"]).succeeded();
    assert_eq!((scratch.read("creds.yml"), scratch.tree("output/web")), (store, before));
}

#[test]
fn its_baseline_hides_its_findings_whatever_their_words_are_now() {
    let scratch = released();
    // That version had no such rule, so its baseline has no such finding.
    let settings =
        scratch.read("jobsmith.yml").replace("rules: {", "rules: {certificate-untrusted: \"off\", ");
    scratch.write("jobsmith.yml", settings);
    let lint = || scratch.run(&["lint", "-o", "mistakes.yml"]);
    assert_mentions(&lint().succeeded().stderr, &["known.yml hides 8 known findings"]);

    let reworded = scratch
        .read("known.yml")
        .replace(" is ", " was ")
        .replace(" has no ", " lacks ")
        .replace("failed", "broke");
    scratch.write("known.yml", reworded);
    assert_mentions(&lint().succeeded().stderr, &["known.yml hides 8 known findings"]);

    let mistakes = scratch.read("mistakes.yml");
    scratch.write("mistakes.yml", mistakes.replace("prot?", "pol?").replace("smal}", "smll}"));
    assert_mentions(&lint().exited(1).stdout, &["`pol`", "`smll`"]);

    scratch
        .write("mistakes.yml", mistakes)
        .run(&["lint", "-o", "mistakes.yml", "--update-baseline"])
        .succeeded();
    assert_mentions(&scratch.read("known.yml"), &["version: 2"]);
    assert_mentions(&lint().succeeded().stderr, &["known.yml hides 8 known findings"]);
}

#[test]
fn its_catalogue_is_read() {
    let scratch = released();
    scratch.write(
        "catalogs/etcd-3.4.yml",
        scratch.read("catalogs/etcd-3.4.yml").replace("auth-token-ttl:", "own-ttl:"),
    );
    let check = |flag| {
        scratch.run(&[
            "flags",
            "check",
            "etcd",
            "--catalogs",
            "catalogs",
            "--kubernetes-version",
            "3.4",
            "--",
            flag,
        ])
    };
    check("--own-ttl=5").succeeded();
    assert_mentions(&check("--own-ttl=soon").exited(1).stdout, &["flag-value"]);
}

#[test]
fn a_program_written_against_its_library_compiles() {
    let scratch = released();
    let settings = Settings::read(scratch.path("jobsmith.yml").as_path().try_into().unwrap()).unwrap();
    let mut inputs: Inputs = settings.inputs();
    inputs.ops_files.push(settings.path("mistakes.yml"));
    let mut lint = Lint { baseline: None, ..Lint::from_settings(&settings).unwrap() };
    lint.rules.insert("unknown-reference".to_owned(), Level::Warning);
    let mut outcome: Outcome<bool> = lint.run(&inputs, &());
    outcome.diagnostics.push(Diagnostic::warning("house-rule", "of the caller's own").help("mend it"));
    let severities = outcome.diagnostics.iter().filter_map(|found| {
        let Details { rule, severity, .. } = &**found;
        matches!(*rule, "unknown-reference" | "house-rule").then_some(*severity)
    });
    assert_eq!(Vec::from_iter(severities), [Severity::Warning; 2]);
    assert_mentions(&outcome.report(Format::Json), &["house-rule"]);
    assert_eq!(outcome.secrets.mask("it is not-a-real-one"), "it is ((password))");

    inputs.ops_files.clear();
    assert!(Explain::Links.run(&inputs, &()).value.is_some());
    assert!(
        Diff { earlier: Some(inputs.clone()), ..Diff::default() }.run(&inputs, &()).value.unwrap().is_empty()
    );
}
