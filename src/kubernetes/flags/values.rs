//! Reports values that have the right type and are still refused, by the `values` of `rules.yml`.

use foldhash::HashSet;
use regex::Regex;

use super::effective::Effective;
use super::expression;
use super::program::Program;
use super::setting::{Author, Setting};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, list, nearest};
use crate::kubernetes::catalog::{Allowed, quoted, quoted_key};
use crate::yaml::{self, Node, Value};

/// Also records the refused values, so that nothing is concluded from them.
pub(super) fn check(effective: &mut Effective, findings: &Findings) -> Result<()> {
    let mut refused = HashSet::default();
    let program = &effective.program;
    for allowed in program.allowed() {
        for setting in allowed.of.iter().filter_map(|name| effective.get(name)) {
            let Some(value) = &setting.value else { continue };
            if setting.author == Author::Program {
                continue;
            }
            if let Some(condition) = &allowed.when
                && !expression::is_true(condition, &|name| effective.get(name), program)?
            {
                continue;
            }
            for (part, problem) in ValueCheck::new(allowed, &setting, program)?.problems(value) {
                if refused.insert((part.origin.clone(), part.clone())) {
                    findings
                        .push(problem.at(part.origin.or(&setting.origin).or(&effective.invocation.origin)));
                }
            }
        }
    }
    effective.refused.extend(refused.into_iter().map(|(origin, _)| origin));
    Ok(())
}

/// One entry of `values`, ready to be applied to one setting.
struct ValueCheck<'a> {
    allowed: &'a Allowed,
    setting: &'a Setting,
    program: &'a Program<'a>,
    words: Vec<&'a str>,
    pattern: Option<Regex>,
    never: Option<Regex>,
}

fn compile(pattern: Option<&str>) -> Result<Option<Regex>> {
    let compiled = pattern.map(|pattern| Regex::new(&format!("^(?:{pattern})$"))).transpose();
    compiled
        .map_err(|error| Diagnostic::new(Rule::Catalog, format!("rules.yml has a wrong pattern: {error}")))
}

impl<'a> ValueCheck<'a> {
    fn new(allowed: &'a Allowed, setting: &'a Setting, program: &'a Program<'a>) -> Result<Self> {
        let words = match allowed.listed.as_ref().map(|key| program.catalog.values.get(key)) {
            None => allowed.one_of.iter().collect(),
            Some(Some(listed)) => listed.iter().chain(allowed.one_of.iter()).collect(),
            // Without the catalogue's list, the other words alone would refuse too much.
            Some(None) => Vec::new(),
        };
        let (pattern, never) = (compile(allowed.pattern.as_deref())?, compile(allowed.never.as_deref())?);
        Ok(Self { allowed, setting, program, words, pattern, never })
    }

    /// Each part of the value that is refused, with its finding.
    fn problems<'n>(&self, value: &'n Node) -> Vec<(&'n Node, Diagnostic)> {
        let Allowed { keys, filled, unique, dual_stack, .. } = *self.allowed;
        let parts: Vec<&Node> = match &value.value {
            Value::List(items) => items.iter().collect(),
            Value::Map(map) => map.iter().map(|(key, value)| if keys { key } else { value }).collect(),
            _ if value.as_str() == Some("") && !filled => Vec::new(),
            _ => vec![value],
        };
        let label = &self.setting.label;
        let (mut seen, mut families, mut problems) = (HashSet::default(), HashSet::default(), Vec::new());
        for part in parts {
            let text = part.key_text();
            let problem = if !self.fits(part, &text) {
                self.refusal(part, &text)
            } else if unique && !seen.insert(part) {
                let item = quoted(part).unwrap_or_else(|| "an item".to_owned());
                Diagnostic::new(Rule::FlagValue, format!("`{label}` has {item} twice"))
            } else if dual_stack && !families.insert(text.contains(':')) {
                Diagnostic::new(
                    Rule::FlagValue,
                    format!("`{label}` takes at most one of IPv4 and one of IPv6"),
                )
            } else {
                continue;
            };
            problems.push((part, problem));
        }
        problems
    }

    fn fits(&self, part: &Node, text: &str) -> bool {
        let Allowed { kind, min, above, max, .. } = *self.allowed;
        let text = self.allowed.strip.as_ref().and_then(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
        let shapes = [
            (!self.words.is_empty()).then(|| self.words.contains(&text)),
            kind.map(|kind| kind.scalar(text).is_some()),
            self.pattern.as_ref().map(|pattern| pattern.is_match(text)),
            self.never.as_ref().map(|never| !never.is_match(text)),
        ];
        // A field can hold records where its flag holds text.
        let has_shape =
            shapes.contains(&Some(true)) || !shapes.contains(&Some(false)) || part.is_collection();
        let is_within = |amount: f64| {
            min.is_none_or(|min| amount >= min)
                && above.is_none_or(|low| amount > low)
                && max.is_none_or(|max| amount <= max)
        };
        has_shape && self.setting.amount_of(part).is_none_or(is_within)
    }

    /// What follows "must be" in a message. Returns `None` if that is a long list.
    fn expected(&self) -> Option<String> {
        let Allowed { kind, min, above, max, .. } = *self.allowed;
        let unit = if self.setting.is_duration { "s" } else { "" };
        let mut bounds = Vec::new();
        for (words, bound) in [("at least", min), ("above", above), ("at most", max)] {
            bounds.extend(bound.map(|bound| format!("{words} {bound}{unit}")));
        }
        match (&self.allowed.means, kind) {
            (Some(means), _) => Some(means.clone()),
            (None, Some(kind)) => Some(kind.expected().to_owned()),
            _ if !bounds.is_empty() => Some(bounds.join(" and ")),
            _ if (1..=8).contains(&self.words.len()) => Some(format!("one of {}", list(&self.words))),
            _ => None,
        }
    }

    fn refusal(&self, part: &Node, text: &str) -> Diagnostic {
        let (label, program, keys) = (&self.setting.label, self.program, self.allowed.keys);
        let shown = if keys { quoted_key(part) } else { quoted(part) };
        let subject = if keys { format!("a key of `{label}`") } else { format!("`{label}`") };
        let message = match (self.expected(), shown) {
            (Some(expected), Some(shown)) => format!("{subject} must be {expected}, not {shown}"),
            (Some(expected), None) => format!("{subject} must be {expected}"),
            (None, shown) => {
                format!(
                    "{} does not know {} in `{label}`",
                    program.name(),
                    shown.as_deref().unwrap_or("a value")
                )
            }
        };
        let mut finding = Diagnostic::new(
            if self.allowed.warning { Rule::DoubtfulValue } else { Rule::FlagValue },
            message,
        );
        if let Some(advice) = program.rules.advice.get(text) {
            // The value is known to be gone, however the catalogue was made.
            return finding.help(advice);
        }
        finding.help = nearest(text, &self.words).map(|near| format!("did you mean `{near}`?"));
        if !self.allowed.warning {
            finding = finding.with_fix(yaml::edit::correct(&part.origin, text, &self.words));
        }
        if self.allowed.listed.is_some() { program.as_sure_as(&program.catalog, finding) } else { finding }
    }
}
