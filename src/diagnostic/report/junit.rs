//! JUnit XML, for findings and for job tests.

use super::full_text;
use crate::diagnostic::Diagnostic;

/// One case of a report.
pub(crate) struct TestCase {
    pub class: String,
    pub name: String,
    pub verdict: Verdict,
}

pub(crate) enum Verdict {
    Passed,
    /// With the reason, whose first line is the summary.
    Failed(String),
    Skipped,
}

pub(super) fn render(diagnostics: &[Diagnostic], skipped: &[String]) -> String {
    let failed = diagnostics.iter().map(|found| TestCase {
        class: found.rule.to_owned(),
        name: format!("{}:{}", found.origin.file(), found.origin.line()),
        verdict: Verdict::Failed(full_text(found)),
    });
    let case = |name: &str, verdict| TestCase { class: "lint".into(), name: name.into(), verdict };
    let mut cases: Vec<_> = failed.chain(skipped.iter().map(|line| case(line, Verdict::Skipped))).collect();
    // Some CI systems take a report without cases for a broken one.
    if cases.is_empty() {
        cases.push(case("no findings", Verdict::Passed));
    }
    junit("jobsmith lint", &cases)
}

/// A report of one suite.
pub(crate) fn junit(suite: &str, cases: &[TestCase]) -> String {
    let failures = cases.iter().filter(|case| matches!(case.verdict, Verdict::Failed(_))).count();
    let mut report = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    report +=
        &format!("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{failures}\">\n", xml(suite), cases.len());
    for case in cases {
        report += &format!("    <testcase classname=\"{}\" name=\"{}\">", xml(&case.class), xml(&case.name));
        match &case.verdict {
            Verdict::Passed => {}
            Verdict::Failed(reason) => {
                let summary = reason.lines().next().unwrap_or("");
                report += &format!("<failure message=\"{}\">{}</failure>", xml(summary), xml(reason));
            }
            Verdict::Skipped => report += "<skipped/>",
        }
        report += "</testcase>\n";
    }
    report + "  </testsuite>\n</testsuites>\n"
}

fn xml(text: &str) -> String {
    // XML has no way to write most control characters.
    let legal = text.replace(
        |character| matches!(character, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    );
    legal.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
