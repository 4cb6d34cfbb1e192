//! Text stays text, in templates that nobody wrote: seeded templates and values are rendered, and real
//! shells and parsers read the results. Each gives its values back, or is refused at its line.
//!
//! `JOBSMITH_SEED=7 JOBSMITH_CASES=5000` tries other templates, and more of them.

mod data;
mod shell;
mod writer;

use std::collections::BTreeMap;

use serde_json::json;

use self::writer::Writer;
use crate::job::Job;

/// A generated template, with what a reader of its result must find.
struct Case<T> {
    template: String,
    expected: T,
    /// The rendered file.
    path: String,
}

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Renders the templates that `generate` makes, and returns those that were not refused. No more than
/// `refused_percent` may be, so that refusing everything does not pass.
fn rendered<T>(
    extension: &str,
    refused_percent: usize,
    generate: impl Fn(&mut Writer) -> (String, T),
) -> (Job, Vec<Case<T>>) {
    let (mut writer, count) =
        (Writer::new(setting("JOBSMITH_SEED", 1) as u64), setting("JOBSMITH_CASES", 200));
    let mut cases = BTreeMap::new();
    for number in 0..count {
        let (body, expected) = generate(&mut writer);
        cases.insert(format!("t{number}.{extension}"), (writer.take_definitions() + &body, expected));
    }
    let properties = json!({"value": writer.values});
    let render = |cases: &BTreeMap<String, (String, T)>| {
        let templates: Vec<_> =
            cases.iter().map(|(name, (text, _))| (name.as_str(), text.as_str())).collect();
        let job = Job::with_templates(&templates);
        let outcome = job.render_json(&properties);
        (job, outcome)
    };

    let (_, outcome) = render(&cases);
    for error in outcome.stderr.split("error[").skip(1) {
        let name = error.split('`').nth(1).and_then(|name| name.strip_suffix(".j2")).unwrap_or_default();
        let (template, _) = cases.remove(name).unwrap_or_else(|| panic!("{error}"));
        let is_about_a_value =
            ["cannot be written", "the value", "would end"].iter().any(|words| error.contains(words));
        assert!(is_about_a_value && error.contains(&format!("templates/{name}.j2:")), "{template}\n{error}");
    }
    assert!((count - cases.len()) * 100 <= count * refused_percent, "{}", outcome.stderr);

    let (job, outcome) = render(&cases);
    outcome.succeeded();
    let case = |(name, (template, expected)): (String, (String, T))| Case {
        template,
        expected,
        path: job.path(&name),
    };
    let cases = cases.into_iter().map(case).collect();
    (job, cases)
}

impl<T: PartialEq + std::fmt::Debug> Case<T> {
    #[track_caller]
    fn assert_read_as(&self, found: &T, reader: &str) {
        let text = std::fs::read_to_string(&self.path).unwrap();
        assert_eq!(*found, self.expected, "{reader} misread\n{text}\nwhich came from\n{}", self.template);
    }
}

/// Pieces of every language, and of Jinja, to be put together with no regard for any of them.
const SYNTAX: [&str; 58] = [
    "{{ v }}",
    "{{ v }}",
    "{{ v }}",
    "{{ '' }}",
    "{{ [] }}",
    "{{ m() }}",
    "{{ m() | indent(2, true) }}",
    "{{ m() | trim ~ v }}",
    "{{ {'a': v, 'b': [1]} | to_yaml }}",
    "{{ [v] | to_yaml }}",
    "{{ v | to_json }}",
    "{{ {'a': {'b': v} } | to_toml }}",
    "\n",
    "\n",
    "\n  ",
    " ",
    " ",
    "\t",
    "a",
    "é",
    "a: ",
    "a = ",
    "- ",
    "? ",
    "|\n  ",
    ">+\n ",
    "---\n",
    "&a ",
    "*a",
    "#",
    " #",
    "\"",
    "'",
    "'''",
    "\\",
    "[",
    "]",
    "{ ",
    " }",
    ",",
    "(",
    ")",
    "$",
    "$(",
    "${",
    "$((",
    "`",
    "<<E\n",
    "\nE\n",
    "case a in ",
    ";;",
    "esac",
    "[[ ",
    "=",
    "ExecStart=",
    "%",
    ":",
    "\r",
];

#[test]
fn any_text_around_a_value_is_written_or_refused_without_a_panic() {
    let mut writer = Writer::new(setting("JOBSMITH_SEED", 1) as u64);
    let mut templates = Vec::new();
    for number in 0..3 * setting("JOBSMITH_CASES", 200) {
        let mut text =
            |pieces: &[&str]| (0..writer.random.usize(1..7)).map(|_| writer.pick(pieces)).collect::<String>();
        let (body, rest) = (text(&SYNTAX[8..]), text(&SYNTAX));
        let value = writer.string();
        let head = format!("{{% set v = {} %}}{{% macro m() %}}{body}{{% endmacro %}}", writer.given(value));
        let extension = writer.pick(&["sh", "sh", "yml", "yml", "json", "toml", "ini", "service"]);
        templates.push((format!("t{number}.{extension}"), format!("{head}{rest}{{{{ v }}}}\n")));
    }
    let templates: Vec<_> = templates.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let messages = Job::with_templates(&templates).render_json(&json!({"value": writer.values})).refused();
    let refusals = messages.matches("error[template-error]").count();
    assert_eq!(refusals, messages.matches("error[").count(), "{messages}");
    assert!(refusals < templates.len() * 3 / 4, "{refusals} were refused");
}
