//! JSON, SARIF, GitHub annotations and JUnit.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use crate::diagnostic::{Diagnostic, Severity};
use crate::secrets::Secrets;
use crate::source::Origin;

#[derive(Serialize)]
pub struct Finding {
    rule: &'static str,
    severity: Severity,
    #[serde(flatten)]
    main: Remark,
    help: Option<String>,
    notes: Vec<Remark>,
}

/// Without a place, `file` is empty and `line` is 0.
#[derive(Serialize)]
struct Remark {
    message: String,
    file: String,
    line: usize,
    column: usize,
}

impl Finding {
    pub fn new(diagnostic: &Diagnostic, secrets: &Secrets) -> Self {
        let remark = |message: &str, origin: &Origin| Remark {
            message: secrets.mask(message).into_owned(),
            file: origin.file().to_owned(),
            line: origin.line(),
            column: origin.column(),
        };
        Self {
            rule: diagnostic.rule,
            severity: diagnostic.severity,
            main: remark(&diagnostic.headline(), &diagnostic.origin),
            help: diagnostic.help.as_ref().map(|help| secrets.mask(help).into_owned()),
            notes: diagnostic.notes.iter().map(|(note, origin)| remark(note, origin)).collect(),
        }
    }

    fn full_text(&self) -> String {
        let notes = self.notes.iter().map(|note| match note.line {
            0 => format!("\nnote: {}", note.message),
            line => format!("\nnote: {} ({}:{line})", note.message, note.file),
        });
        let help = self.help.iter().map(|help| format!("\nhelp: {help}"));
        std::iter::once(self.main.message.clone()).chain(notes).chain(help).collect()
    }

    /// A GitHub Actions workflow command. Escaping keeps the user's text from starting another.
    pub fn annotation(&self) -> String {
        let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let level = if self.severity == Severity::Error { "error" } else { "warning" };
        let Remark { file, line, column, .. } = &self.main;
        let file = escape(file).replace(':', "%3A").replace(',', "%2C");
        let place = if *line == 0 { String::new() } else { format!("file={file},line={line},col={column},") };
        format!("::{level} {place}title={}::{}\n", self.rule, escape(&self.full_text()))
    }
}

pub fn sarif(findings: &[Finding]) -> String {
    let rules: BTreeSet<_> = findings.iter().map(|finding| finding.rule).collect();
    let result = |finding: &Finding| {
        let Remark { file, line, column, .. } = &finding.main;
        let location = json!({"physicalLocation": {
            "artifactLocation": {"uri": uri(file)},
            "region": {"startLine": line, "startColumn": column},
        }});
        json!({
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": {"text": finding.full_text()},
            "locations": Vec::from_iter((*line > 0).then_some(location)),
        })
    };
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "jobsmith",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(rules.iter().map(|rule| json!({"id": rule}))),
            }},
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(findings.iter().map(result)),
        }],
    });
    format!("{log:#}\n")
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}

/// One case of a JUnit report.
pub struct TestCase {
    pub class: String,
    pub name: String,
    /// Why it failed. The first line is the summary.
    pub failure: Option<String>,
}

pub fn findings_as_junit(findings: &[Finding]) -> String {
    let case = |finding: &Finding| TestCase {
        class: finding.rule.to_owned(),
        name: format!("{}:{}", finding.main.file, finding.main.line),
        failure: Some(finding.full_text()),
    };
    let mut cases: Vec<_> = findings.iter().map(case).collect();
    // Some CI systems take a report without cases for a broken one.
    if cases.is_empty() {
        cases.push(TestCase { class: "lint".into(), name: "no findings".into(), failure: None });
    }
    junit("jobsmith lint", &cases)
}

/// A JUnit report of one suite.
pub fn junit(suite: &str, cases: &[TestCase]) -> String {
    let failures = cases.iter().filter(|case| case.failure.is_some()).count();
    let mut report = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    report +=
        &format!("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{failures}\">\n", xml(suite), cases.len());
    for case in cases {
        report += &format!("    <testcase classname=\"{}\" name=\"{}\">", xml(&case.class), xml(&case.name));
        if let Some(failure) = &case.failure {
            let summary = failure.lines().next().unwrap_or("");
            report += &format!("<failure message=\"{}\">{}</failure>", xml(summary), xml(failure));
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
