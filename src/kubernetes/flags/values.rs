//! Values that have the right type and are still refused.

use foldhash::HashSet;
use regex::Regex;

use super::effective::{Author, Effective, Setting};
use super::relations;
use super::rules::Allowed;
use super::syntax::{quoted, quoted_key};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result, list, nearest};
use crate::kubernetes::quantity::{Quantity, duration};
use crate::yaml::{Node, Value};

pub(crate) fn check(effective: &mut Effective, findings: &Findings) -> Result<()> {
    let mut refused = HashSet::default();
    for allowed in effective.program.allowed() {
        for setting in allowed.of.iter().filter_map(|name| effective.get(name)) {
            let Some(value) = setting.value.as_ref().filter(|_| setting.author != Author::Program) else {
                continue;
            };
            if !allowed.when.as_ref().map_or(Ok(true), |when| relations::is_true(when, effective))? {
                continue;
            }
            for (part, problem) in Judge::new(allowed, &setting, effective)?.problems(value) {
                if refused.insert((part.origin.clone(), part.value.clone().into()) as (_, Node)) {
                    findings
                        .push(problem.at(part.origin.or(&setting.origin).or(&effective.invocation.origin)));
                }
            }
        }
    }
    effective.refused.extend(refused.into_iter().map(|(origin, _)| origin));
    Ok(())
}

impl Setting {
    /// A number, or the seconds of a duration.
    pub(crate) fn amount(&self) -> Option<f64> {
        amount(self.value.as_ref()?, self.is_duration)
    }
}

fn amount(node: &Node, is_duration: bool) -> Option<f64> {
    match &node.value {
        Value::Number(number) => Some(number.as_f64()),
        Value::String(text) if is_duration => duration(text),
        Value::String(text) => Quantity::parse(text).map(|quantity| quantity.as_f64()),
        _ => None,
    }
}

struct Judge<'a> {
    allowed: &'a Allowed,
    setting: &'a Setting,
    effective: &'a Effective<'a>,
    words: Vec<&'a str>,
    pattern: Option<Regex>,
    never: Option<Regex>,
}

impl<'a> Judge<'a> {
    fn new(allowed: &'a Allowed, setting: &'a Setting, effective: &'a Effective<'a>) -> Result<Self> {
        let compile = |pattern: &Option<String>| {
            let compiled =
                pattern.as_ref().map(|pattern| Regex::new(&format!("^(?:{pattern})$"))).transpose();
            compiled.map_err(|error| {
                Diagnostic::new(Rule::Catalog, format!("rules.yml has a wrong pattern: {error}"))
            })
        };
        let listed = allowed.listed.as_ref().and_then(|key| effective.program.catalog.values.get(key));
        let words = listed.into_iter().chain([&allowed.one_of]).flat_map(|words| words.iter());
        // Without the catalogue's list, the other words alone would refuse too much.
        let words = words.filter(|_| listed.is_some() == allowed.listed.is_some()).collect();
        Ok(Self {
            allowed,
            setting,
            effective,
            words,
            pattern: compile(&allowed.pattern)?,
            never: compile(&allowed.never)?,
        })
    }

    fn problems<'n>(&self, value: &'n Node) -> Vec<(&'n Node, Diagnostic)> {
        let Allowed { keys, filled, unique, dual_stack, .. } = *self.allowed;
        let parts: Vec<&Node> = match &value.value {
            Value::List(items) => items.iter().collect(),
            Value::Map(map) => map.iter().map(|(key, value)| if keys { key } else { value }).collect(),
            _ if value.as_str() == Some("") && !filled => Vec::new(),
            _ => vec![value],
        };
        let (label, mut seen, mut families) = (&self.setting.label, HashSet::default(), HashSet::default());
        let problems = parts.into_iter().filter_map(|part| {
            let text = part.key_text();
            let error = |message| Some((part, Diagnostic::new(Rule::FlagValue, message)));
            if !self.fits(part, &text) {
                Some((part, self.refusal(part, &text)))
            } else if unique && !seen.insert(part) {
                error(format!("`{label}` has {} twice", quoted(part).as_deref().unwrap_or("an item")))
            } else if dual_stack && !families.insert(text.contains(':')) {
                error(format!("`{label}` takes at most one of IPv4 and one of IPv6"))
            } else {
                None
            }
        });
        problems.collect()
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
        let is_within = |amount: f64| {
            min.is_none_or(|min| amount >= min)
                && above.is_none_or(|low| amount > low)
                && max.is_none_or(|max| amount <= max)
        };
        // A field can hold records where its flag holds text.
        (shapes.contains(&Some(true)) || !shapes.contains(&Some(false)) || part.is_collection())
            && amount(part, self.setting.is_duration).is_none_or(is_within)
    }

    fn refusal(&self, part: &Node, text: &str) -> Diagnostic {
        let Allowed { kind, min, above, max, keys, .. } = *self.allowed;
        let (label, program) = (&self.setting.label, &self.effective.program);
        let unit = if self.setting.is_duration { "s" } else { "" };
        let bounds = [("at least", min), ("above", above), ("at most", max)];
        let bounds = bounds.iter().filter_map(|(words, bound)| Some(format!("{words} {}{unit}", (*bound)?)));
        let bounds = Some(bounds.collect::<Vec<_>>().join(" and ")).filter(|bounds| !bounds.is_empty());
        let words = (1..=8).contains(&self.words.len()).then(|| format!("one of {}", list(&self.words)));
        let expected =
            self.allowed.means.clone().or(kind.map(|kind| kind.expected().to_owned())).or(bounds).or(words);
        let shown = if keys { quoted_key(part) } else { quoted(part) };
        let subject = if keys { format!("a key of `{label}`") } else { format!("`{label}`") };
        let mut error = Diagnostic::new(
            Rule::FlagValue,
            match (expected, shown) {
                (Some(expected), Some(shown)) => format!("{subject} must be {expected}, not {shown}"),
                (Some(expected), None) => format!("{subject} must be {expected}"),
                (None, shown) => {
                    format!(
                        "{} does not know {} in `{label}`",
                        program.name(),
                        shown.as_deref().unwrap_or("a value")
                    )
                }
            },
        );
        let near = || nearest(text, &self.words).map(|near| format!("did you mean `{near}`?"));
        if self.allowed.warning {
            error.set_rule(Rule::DoubtfulValue);
        }
        error.help = program.rules.advice.get(text).cloned().or_else(near);
        error
    }
}
