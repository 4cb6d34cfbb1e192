//! Judges the conditions that must hold between several settings, of one program or of two.

use super::effective::Effective;
use super::expression::{self, Lookup};
use super::setting::{Author, Setting};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Subject};
use crate::kubernetes::catalog::{Relation, is_zero, quoted};
use crate::source::Role;
use crate::yaml;

/// Checks one program's required flags and its relations.
pub(super) fn check(effective: &Effective, findings: &Findings) -> Result<()> {
    let (program, invocation) = (&effective.program, effective.invocation);
    for name in program.rules.required.iter() {
        if invocation.complete && effective.get(name).is_some_and(|setting| setting.author == Author::Program)
        {
            let message = format!("{} does not start without `--{name}`", program.name());
            let missing = Diagnostic::new(Rule::MissingFlag, message).at(&invocation.origin);
            findings.push(missing.about(Subject::Name(name.to_owned())));
        }
    }
    for relation in program.relations() {
        findings.extend(judge(relation, &[effective], &|name| effective.get(name))?);
    }
    Ok(())
}

/// The programs of a relation that names its settings `program/setting`.
pub(super) fn programs(relation: &Relation) -> Option<[&str; 2]> {
    let mut programs = expression::names(&relation.holds).filter_map(|name| Some(name.split_once('/')?.0));
    let first = programs.next()?;
    Some([first, programs.find(|other| *other != first)?])
}

/// Checks each of `relations` on every pair of its two programs.
pub(super) fn check_across(relations: &[Relation], all: &[Effective], findings: &Findings) -> Result<()> {
    let of = |component| all.iter().filter(move |effective| effective.invocation.component == component);
    for relation in relations {
        let Some([first, second]) = programs(relation) else { continue };
        for one in of(first) {
            for other in of(second) {
                let get = |name: &str| {
                    let (component, name) = name.split_once('/')?;
                    let setting = if component == first { one } else { other }.get(name)?;
                    Some(Setting { label: format!("{component} {}", setting.label), ..setting })
                };
                findings.extend(judge(relation, &[one, other], &get)?);
            }
        }
    }
    Ok(())
}

/// Returns a finding if the relation applies to these programs and is known to be broken.
fn judge(relation: &Relation, among: &[&Effective], get: Lookup) -> Result<Option<Diagnostic>> {
    let applies = among.iter().all(|Effective { program, invocation, .. }| {
        (invocation.complete || !relation.complete) && program.is_between(relation.since, relation.until)
    });
    if !applies {
        return Ok(None);
    }
    let Effective { program, invocation, .. } = among[0];
    let Some(settings) = expression::settings(&relation.holds, get) else { return Ok(None) };
    let blamed = likeliest_cause(&settings);
    let place = match blamed {
        // These rules are broken by one item, and others by a list as a whole.
        Some(setting) if relation.rule.is_some() => {
            setting.item_added_by(&[Role::OpsFile]).unwrap_or(setting.place())
        }
        Some(setting) => setting.place(),
        None if relation.rule.is_some() && invocation.complete => &invocation.origin,
        None => return Ok(None),
    };
    if expression::evaluate(&relation.holds, &settings, program)? != Some(false) {
        return Ok(None);
    }
    if let Some(excuse) = &relation.unless
        && expression::is_true(excuse, get, program)?
    {
        return Ok(None);
    }
    let labelled = |text| {
        expression::replace_names(text, |_, name| {
            format!("`{}`", get(name).map_or(name.to_owned(), |it| it.label))
        })
    };
    let names: Vec<_> = expression::names(&relation.holds).collect();
    let mut finding = Diagnostic::new(relation.reported_as(), labelled(&relation.says))
        .at(place)
        .about(Subject::Name(names.join(" ")));
    finding.help = relation.help.as_deref().map(labelled);
    let mut noted = Vec::from_iter(blamed.map(|setting| &setting.label));
    for setting in &settings {
        if !noted.contains(&&setting.label) {
            noted.push(&setting.label);
            finding.notes.extend(describe(setting).map(|note| (note, setting.place().clone())));
        }
    }
    Ok(Some(finding))
}

/// The operator's first setting that an ops file or a patch made, or else their first.
fn likeliest_cause(settings: &[Setting]) -> Option<&Setting> {
    let given = settings.iter().filter(|setting| setting.author == Author::Operator);
    given.min_by_key(|setting| !matches!(setting.place().role(), Some(Role::OpsFile | Role::Patch)))
}

fn describe(setting: &Setting) -> Option<String> {
    let (label, value) = (&setting.label, setting.value.as_ref()?);
    match setting.author {
        Author::Program if value.as_bool().is_none() && is_zero(value) => None,
        Author::Program => Some(format!("`{label}` is {} by default", yaml::brief(value))),
        _ => Some(format!("`{label}` is {}", quoted(value).as_deref().unwrap_or("set here"))),
    }
}
