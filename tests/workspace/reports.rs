//! Every format says what was skipped, and names files as git does.

use serde_json::Value;

use crate::fixture::{WEB, commit, replace, shop};
use crate::support::{Run, assert_mentions};

#[test]
fn every_format_says_what_was_skipped() {
    let shop = shop();
    for format in ["json", "sarif", "github", "junit"] {
        let printed = shop.run(&["lint", "shop.yml", "--release", "shop=release", "--format", format]).stdout;
        assert_mentions(&printed, &["there is no --cloud-config"]);
    }
}

#[test]
fn annotations_name_a_file_from_the_top_of_the_repository() {
    let shop = shop();
    shop.write("ops/typo.yml", replace(&format!("{WEB}/titel?"), "a"));
    commit(shop.write(
        "envs/prod/jobsmith.yml",
        "manifest: ../../shop.yml\nops-files: [../../ops/typo.yml]\nreleases: [shop=../../release]",
    ));
    let from_top = shop.run(&["lint", "--settings", "envs/prod/jobsmith.yml", "--format", "github"]);
    let from_below = shop.jobsmith(&["lint", "--format", "github"]).current_dir(shop.path("envs/prod")).run();
    for outcome in [from_top, from_below] {
        assert_mentions(&outcome.stdout, &["::error file=ops/typo.yml,line=2,"]);
    }
}

#[test]
fn every_sarif_result_has_a_file() {
    let shop = shop();
    for (args, file) in
        [(["-o", "gone.yml"], "gone.yml"), (["-v", "spare=1"], "."), (["--kubernetes-version", "x"], ".")]
    {
        let printed = shop.jobsmith(&["lint", "--format", "sarif"]).args(args).run().stdout;
        let report: Value = serde_json::from_str(&printed).unwrap();
        assert_eq!(
            report["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            file
        );
    }
}
