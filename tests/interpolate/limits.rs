//! Input past a limit is refused, within a gigabyte of address space.

#[path = "../../src/source/limits.rs"]
#[allow(dead_code)]
mod stated;

use self::stated::{ANCHORS, FAILED_OPERATIONS, FILE_BYTES, NODES};
use crate::support::{Outcome, Run, Scratch, assert_mentions};

const MIB: usize = 1 << 20;

/// Runs on the manifest `m`, with `other` as the file `f`.
fn capped(manifest: &str, other: &str, flags: &[&str]) -> Outcome {
    let scratch = Scratch::with(&[("m", manifest), ("f", other)]);
    scratch.jobsmith_after("ulimit -v 1000000", &["int", "m"]).args(flags).run()
}

#[track_caller]
fn assert_over(outcome: Outcome, what: &str) {
    assert_mentions(&outcome.refused(), &["error[limit]", what]);
}

/// A list with aliases, of about 60% of the values that a document may have.
fn most_of_the_limit() -> String {
    format!("[&a [{}], {}]", "1, ".repeat(NODES / 100), "*a, ".repeat(59))
}

#[test]
fn a_huge_or_endless_file_is_refused() {
    assert_over(capped(&"a".repeat(FILE_BYTES + 1), "", &[]), "m is over the limit of 32 MiB");
    assert_over(capped("", "", &["--var-file=a=/dev/zero"]), "/dev/zero is over");
}

#[test]
fn deep_nesting_is_refused_in_every_style() {
    for opening in ["[", "{a: ", "- ", "? "] {
        assert_over(capped(&opening.repeat(100_000), "", &[]), "nesting");
    }
    let nested = |inner: &str| format!("{}{inner}{}", "[".repeat(200), "]".repeat(200));
    assert_over(capped(&format!("- &a {}\n- {}", nested(""), nested("*a")), "", &[]), "nesting");
    assert_over(capped("a: 1", "", &["--path", &"/a".repeat(300)]), "segments");
}

#[test]
fn the_deepest_document_that_the_limits_allow_is_printed() {
    let nested = |inner: &str| format!("{}{inner}{}", "{a: ".repeat(250), "}".repeat(250));
    let operation = format!("- {{type: replace, path: '{}', value: {}}}", "/a".repeat(250), nested("((x))"));
    let outcome = capped(&nested("1"), &operation, &["-o=f", "-v", &format!("x={}", nested("end"))]);
    assert_eq!(outcome.succeeded().stdout.lines().count(), 750);
}

#[test]
fn growth_through_aliases_is_refused() {
    let doubling: String = (1..60).map(|level| format!("- &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    assert_over(capped(&format!("- &a0 x\n{doubling}"), "", &[]), "aliases");
    assert_over(capped(&format!("- {0}\n- {0}", most_of_the_limit()), "", &[]), "values");
    assert_over(capped(&format!("- &a {}\n{}", "x".repeat(MIB), "- *a\n".repeat(200)), "", &[]), "128 MiB");
    assert_over(capped(&"- &a x\n".repeat(ANCHORS + 2), "", &[]), "anchors");
}

#[test]
fn growth_through_operations_is_refused_and_replacing_is_not_growth() {
    let operation = |path| format!("- {{type: replace, path: {path}, value: {}}}", most_of_the_limit());
    assert_over(capped("[]", &operation("/-"), &["-o=f"; 3]), "after this operation");
    assert_eq!(capped("[0]", &operation("/0"), &["-o=f", "-o=f", "--path=/0/0/0"]).succeeded().stdout, "1\n");
    let long = format!("- &o {{type: remove, path: '{}'}}\n", "/a?".repeat(250));
    assert_over(capped("{}", &(long + &"- {<<: *o}\n".repeat(10_000)), &["-o=f"]), "path segments");
}

#[test]
fn growth_through_variables_is_refused() {
    assert_over(
        capped(&"- ((a))\n".repeat(1000), &format!("a: {}", most_of_the_limit()), &["-l=f"]),
        "values",
    );
    assert_over(capped(&"((a))".repeat(1000), &"x".repeat(MIB), &["--var-file=a=f"]), "128 MiB");
}

#[test]
fn growth_through_indentation_is_refused() {
    let manifest = format!("{}{}{}", "{a: ".repeat(250), "word ".repeat(MIB), "}".repeat(250));
    assert_over(capped(&manifest, "", &[]), "the printed document");
}

#[test]
fn a_flood_of_failed_operations_is_cut_short() {
    let message = capped("a: 1", &"- {type: remove, path: /b}\n".repeat(5000), &["-o=f"]).refused();
    assert_eq!(message.matches("error[operation]").count(), FAILED_OPERATIONS);
    assert_mentions(&message, &["were not tried"]);
}

#[test]
fn keys_are_generated_on_many_threads_under_the_cap() {
    let keys: String = (0..8).map(|number| format!("- {{name: k{number}, type: rsa}}\n")).collect();
    let scratch = Scratch::with(&[("m", &format!("variables:\n{keys}"))]);
    let mut command = scratch.jobsmith_after("ulimit -v 1000000", &["int", "m", "--vars-store=s"]);
    assert_eq!(command.env("RAYON_NUM_THREADS", "8").run().succeeded().stdout, "variables: []\n");
}
