//! Combines the job's flags with the operator's.
//!
//! The operator may replace one of the job's `defaults`, may add keys to a `merged` flag, and may not set
//! an `owned` one at all.

use super::flags::{Syntax, pairs, problem, same_flag};
use super::model::{Kind, Setting};
use super::operator::Operator;
use super::version::minor_version;
use crate::diagnostic::{Diagnostic, Findings, Rule, list};
use crate::kubernetes::Version;
use crate::source::Name;
use crate::yaml::{Fields, Node};

/// The flags that `process.flags` describes. The operator's come last, so that a bare one which
/// needed a value cannot swallow one of the job's.
pub(super) fn flags(
    section: &Node,
    operator: &Operator,
    version: Option<Version>,
    findings: &Findings,
) -> Option<Vec<Setting>> {
    let fields = Fields::of(section, "`process.flags`", findings)?;
    let map = |key| fields.map(key).cloned().unwrap_or_default();
    let syntax = Syntax { repeated: fields.texts("repeated"), separators: map("separators") };
    let (what, args) = operator.property(&fields);
    let mut given = syntax.read(&args, &what, Kind::Operator, findings);
    let mut flags = syntax.read(&map("defaults"), "`defaults`", Kind::Default, findings);
    flags.retain(|flag| is_set(flag) && !given.iter().any(|other| same_flag(&other.name, &flag.name)));

    let mut take = |name: &str| given.extract_if(.., |flag| same_flag(&flag.name, name)).collect::<Vec<_>>();
    for (name, entry) in pairs(&map("owned"), "`owned`", findings) {
        let owned = Owned::read(&entry, findings);
        for flag in take(&name) {
            let message =
                format!("job `{}` owns `--{name}`, so {what} cannot set it", operator.job.spec.name);
            let instead = owned.instead.as_ref().map_or("remove it", |instead| instead);
            findings.push(refusal(message, &flag, &name).help(instead));
        }
        if owned.until.zip(version).is_none_or(|(last, version)| version <= last) {
            let settings = findings.ok(syntax.settings(&name, &owned.value, Kind::Owned));
            flags.extend(settings.into_iter().flatten().filter(is_set));
        }
    }
    for (name, keys) in pairs(&map("merged"), "`merged`", findings) {
        flags.extend(merged(&name, &keys, &take(&name), operator, &syntax, findings));
    }
    fields.deny_unknown();
    flags.append(&mut given);
    Some(flags)
}

/// A flag of the job's that comes out empty is left out, which is how a spec makes one conditional.
pub(super) fn is_set(setting: &Setting) -> bool {
    setting.value.as_deref() != Some("")
}

fn refusal(message: String, flag: &Setting, owner: &Name) -> Diagnostic {
    Diagnostic::new(Rule::OwnedFlag, message)
        .at(&flag.origin)
        .note_at("the job claims it here", &owner.origin)
}

struct Owned {
    value: Node,
    /// The last version of the program that has the flag.
    until: Option<Version>,
    instead: Option<Name>,
}

impl Owned {
    /// A value alone, or a map of `value`, `until` and `instead`.
    fn read(entry: &Node, findings: &Findings) -> Self {
        let Some(fields) = entry.as_map().and_then(|_| Fields::of(entry, "an owned flag", findings)) else {
            return Self { value: entry.clone(), until: None, instead: None };
        };
        let owned = Self {
            value: fields.raw("value").cloned().unwrap_or_else(|| "".into()),
            until: fields.text("until").and_then(|until| findings.ok(minor_version(&until, "`until`"))),
            instead: fields.text("instead"),
        };
        fields.deny_unknown();
        owned
    }
}

/// One flag with the job's keys, then the operator's.
fn merged(
    name: &Name,
    keys: &Node,
    given: &[Setting],
    operator: &Operator,
    syntax: &Syntax,
    findings: &Findings,
) -> Vec<Setting> {
    let mut own = keys.clone();
    let Some(entries) = own.as_map_mut() else {
        findings.push(keys.mismatch("a merged flag", "a map"));
        return Vec::new();
    };
    entries.retain(|_, value| value.as_str() != Some(""));
    for flag in given {
        let Some(value) = &flag.value else {
            findings.push(problem(format!("`--{name}` needs a value"), &flag.origin));
            continue;
        };
        // The program splits at commas, whatever shape the operator wrote.
        let added = value.split(',').filter_map(|item| item.split(['=', '<']).next());
        for (key, _) in added.filter_map(|key| keys.entry(key.trim())) {
            let (job, key) = (&operator.job.spec.name, key.key_text());
            let mut refusal = refusal(format!("job `{job}` owns the key `{key}` of `--{name}`"), flag, name)
                .help(format!("use another key; the job's are {}", list(keys.keys())));
            if let Some(written) = operator.key_of(flag, &key) {
                refusal.origin = written;
            }
            findings.push(refusal);
        }
    }
    let mut flags = findings.ok(syntax.settings(name, &own, Kind::Merged)).unwrap_or_default();
    flags.extend(given.iter().map(|flag| Setting { kind: Kind::Merged, ..flag.clone() }));
    flags.retain(is_set);
    if syntax.repeats(name) {
        return flags;
    }
    let value = flags.iter().filter_map(|flag| flag.value.as_deref()).collect::<Vec<_>>().join(",");
    flags.pop().map(|last| Setting { value: Some(value), ..last }).into_iter().collect()
}
