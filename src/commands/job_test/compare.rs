//! Holds a text or a value to what a test says of it, and shows how it differs.

use std::borrow::Cow;
use std::time::Duration;

use foldhash::HashSet;
use regex::Regex;
use similar::TextDiff;

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Located, Origin};
use crate::yaml::{self, Node};

/// How many lines of what was rendered a failure quotes.
const EXCERPT_LINES: usize = 20;

/// What an expectation looks at.
pub(super) struct Actual {
    /// Its name in messages.
    pub what: String,
    pub value: Node,
}

pub(super) fn failure(message: impl Into<String>, origin: &Origin) -> Diagnostic {
    Diagnostic::new(Rule::JobTest, message).at(origin)
}

impl Actual {
    /// A string as it is, and anything else as YAML.
    pub(super) fn text(&self) -> Cow<'_, str> {
        self.value.as_str().map_or_else(|| yaml::write(&self.value).into(), Cow::from)
    }

    pub(super) fn equals(&self, expected: &Node) -> Result<()> {
        if self.value == *expected {
            return Ok(());
        }
        let difference = match expected.as_str().zip(self.value.as_str()) {
            Some((expected, actual)) => difference(expected, actual),
            None => difference(&yaml::write(expected), &yaml::write(&self.value)),
        };
        Err(failure(format!("{} is not as expected", self.what), &expected.origin).note(difference))
    }

    pub(super) fn contains(&self, expected: &Node) -> Result<()> {
        let mut items = self.value.items().iter();
        for part in parts(expected) {
            let lack = if !self.has(part)? {
                "lacks"
            } else if self.value.as_list().is_some() && !items.any(|item| includes(item, part)) {
                "has, but not in this order,"
            } else {
                continue;
            };
            return Err(self.mismatch(lack, part));
        }
        Ok(())
    }

    pub(super) fn omits(&self, unwanted: &Node) -> Result<()> {
        for part in parts(unwanted) {
            if self.has(part)? {
                return Err(self.mismatch("has", part));
            }
        }
        Ok(())
    }

    pub(super) fn has_lines(&self, expected: &Node) -> Result<()> {
        self.line_that_is(false, expected).map_or(Ok(()), |line| Err(self.mismatch("lacks the line", &line)))
    }

    pub(super) fn omits_lines(&self, unwanted: &Node) -> Result<()> {
        self.line_that_is(true, unwanted).map_or(Ok(()), |line| Err(self.mismatch("has the line", &line)))
    }

    pub(super) fn has_only_lines(&self, expected: &Node) -> Result<()> {
        let wanted: String = given_lines(expected).map(|line| format!("{}\n", line.key_text())).collect();
        let found: String = trimmed_lines(&self.text()).map(|line| format!("{line}\n")).collect();
        if found == wanted {
            return Ok(());
        }
        Err(failure(format!("{} has other lines", self.what), &expected.origin)
            .note(difference(&wanted, &found)))
    }

    /// The first of the given lines that is `present` in the text, or that is not.
    fn line_that_is(&self, present: bool, given: &Node) -> Option<Node> {
        let text = self.text();
        let lines: HashSet<&str> = trimmed_lines(&text).collect();
        given_lines(given).find(|line| lines.contains(&*line.key_text()) == present)
    }

    pub(super) fn omits_match(&self, pattern: &Located<Regex>) -> Result<()> {
        match pattern.find(&self.text()) {
            Some(found) => Err(self.mismatch("has", &Node::new(found.as_str(), &pattern.origin))),
            None => Ok(()),
        }
    }

    pub(super) fn matches(&self, pattern: &Located<Regex>) -> Result<()> {
        if pattern.is_match(&self.text()) {
            return Ok(());
        }
        Err(failure(format!("{} does not match", self.what), &pattern.origin)
            .note(self.excerpt(pattern.as_str())))
    }

    fn has(&self, part: &Node) -> Result<bool> {
        match (&self.value.value, part.text()) {
            (yaml::Value::List(items), _) => Ok(items.iter().any(|item| includes(item, part))),
            (yaml::Value::Map(_), Some(key)) => Ok(self.value.keys().any(|known| known == key)),
            (yaml::Value::Map(_), None) => Ok(includes(&self.value, part)),
            (_, Some(piece)) => Ok(self.text().contains(piece)),
            (_, None) => Err(failure(
                format!("{} is {}, which cannot hold {}", self.what, self.value.kind(), part.kind()),
                &part.origin,
            )),
        }
    }

    pub(super) fn mismatch(&self, verb: &str, part: &Node) -> Diagnostic {
        let shown =
            part.text().map_or_else(|| serde_json::to_string(part).unwrap_or_default(), str::to_owned);
        failure(format!("{} {verb} `{}`", self.what, shown.replace('\n', "\\n")), &part.origin)
            .note(self.excerpt(&shown))
    }

    /// The lines around the one most like `wanted`.
    fn excerpt(&self, wanted: &str) -> String {
        let (text, wanted) = (self.text(), wanted.lines().next().unwrap_or(""));
        let lines: Vec<&str> = text.lines().collect();
        let likeness =
            |line: &str| (line.contains(wanted), (strsim::sorensen_dice(line, wanted) * 1000.0) as u32);
        let nearest = (0..lines.len()).rev().max_by_key(|&number| likeness(lines[number])).unwrap_or(0);
        let first = nearest.saturating_sub(EXCERPT_LINES / 2).min(lines.len().saturating_sub(EXCERPT_LINES));
        let shown = &lines[first..lines.len().min(first + EXCERPT_LINES)];
        match lines.len() {
            0 => "it is empty".to_owned(),
            1..=EXCERPT_LINES => format!("it is:\n{}", shown.join("\n")),
            all => format!(
                "lines {} to {} of its {all} are:\n{}",
                first + 1,
                first + shown.len(),
                shown.join("\n")
            ),
        }
    }
}

fn parts(node: &Node) -> &[Node] {
    node.as_list().unwrap_or(std::slice::from_ref(node))
}

/// The lines that are not blank, without white space at either end.
fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// The lines of a text or of a list of texts, each with the place where it was given.
fn given_lines(node: &Node) -> impl Iterator<Item = Node> {
    parts(node).iter().flat_map(|part| {
        trimmed_lines(part.text().unwrap_or_default()).map(|line| Node::new(line, &part.origin))
    })
}

/// A map includes those that have some of its entries. Anything else includes only its equal.
fn includes(whole: &Node, part: &Node) -> bool {
    match whole.as_map().zip(part.as_map()) {
        Some((whole, part)) => {
            part.iter().all(|(key, value)| whole.get(key).is_some_and(|own| includes(own, value)))
        }
        None => whole == part,
    }
}

pub(super) fn difference(expected: &str, actual: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(expected, actual);
    format!("- is expected, + was rendered\n{}", diff.unified_diff().to_string().trim_end_matches('\n'))
}
