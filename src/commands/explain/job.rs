//! What one job ends up with: its properties, its command line and its patches.

use serde::Serialize;

use super::annotated::Annotated;
use super::sources::Place;
use crate::bosh::plan::Task;
use crate::bosh::release::Engine;
use crate::commands::lint;
use crate::diagnostic::report::layout::{inert, table};
use crate::diagnostic::secrets::ShownText;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::engines::jinja;
use crate::engines::process::{self, Kind, Process};
use crate::kubernetes::flags::{Catalogs, Winner};
use crate::source::Role;
use crate::workspace::deployment::{Deployment, Purpose};
use crate::workspace::render::Selector;
use crate::workspace::secrets::{StandIns, Variant};
use crate::workspace::{Inputs, Run};
use crate::yaml::Node;

#[derive(Serialize)]
pub(crate) struct JobFacts {
    job: String,
    release: String,
    /// Nothing in a group without instances, which has no process either.
    instance: Option<String>,
    #[serde(flatten)]
    place: Place,
    properties: Vec<Property>,
    /// With its subcommand.
    command: Vec<String>,
    flags: Vec<Setting>,
    env: Vec<Setting>,
    overlaps: Vec<Overlap>,
    patches: Vec<Patch>,
}

#[derive(Serialize)]
struct Property {
    name: String,
    description: Option<String>,
    value: Node,
    /// `operator`, `default` or `unset`.
    kind: &'static str,
    #[serde(flatten)]
    place: Place,
    #[serde(skip)]
    parts: Annotated,
}

#[derive(Serialize)]
struct Setting {
    name: String,
    value: Option<String>,
    kind: Kind,
    #[serde(flatten)]
    place: Place,
}

/// A flag that meets the configuration file.
#[derive(Serialize)]
struct Overlap {
    flag: String,
    field: Option<String>,
    obeys: Winner,
    /// Where the field is set, if the operator set it.
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Patch {
    destination: String,
    target: &'static str,
    strategy: &'static str,
    #[serde(flatten)]
    place: Place,
}

impl JobFacts {
    pub(crate) fn of(name: &str, inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Self> {
        let documents = run.documents(&run.files, inputs, Purpose::Inspect).report(findings)?;
        let deployment = Deployment::plan(inputs, documents, &|| {}).report(findings)?;
        let real = findings.ok(select(&deployment, name))?;
        let property = |declared: &crate::bosh::release::Property| {
            let value = deployment.shown(real.job.properties.dig(&declared.name).unwrap_or(&Node::default()));
            let kind = match value.origin.role() {
                _ if value.is_null() => "unset",
                Some(Role::Spec) => "default",
                _ => "operator",
            };
            let entry = Node::map([(declared.name.as_str(), value.clone())]);
            Ok(Property {
                name: declared.name.value.clone(),
                description: declared.description.as_ref().map(|text| text.trim().to_owned()),
                parts: Annotated::new(&entry, &deployment.documents.variables)?,
                place: Place::from(&value.origin),
                value,
                kind,
            })
        };
        let mut facts = Self {
            job: format!("{}/{}", real.group.name, real.job.spec.name),
            release: real.job.release.clone(),
            instance: real
                .instances
                .first()
                .map(|instance| format!("{}/{}", real.group.name, instance.index)),
            place: Place::from(&real.job.origin),
            properties: findings.ok(real.job.spec.properties.iter().map(property).collect::<Result<_>>())?,
            command: Vec::new(),
            flags: Vec::new(),
            env: Vec::new(),
            overlaps: Vec::new(),
            patches: Vec::new(),
        };
        if !real.instances.is_empty()
            && real.job.spec.templates.iter().any(|template| template.engine == Engine::Jinja)
        {
            facts.describe_process(&deployment, &real);
            let jobs = run.renderer.render(&deployment, vec![real]).report(findings);
            let catalogs = Catalogs::new(&run.files, None);
            for found in jobs.iter().flat_map(|job| lint::kubernetes::overlaps(&deployment, job, &catalogs)) {
                let place = found.field_origin.as_ref().map(Place::from).unwrap_or_default();
                facts.overlaps.push(Overlap {
                    flag: found.flag,
                    field: found.field,
                    obeys: found.winner,
                    place,
                });
            }
            for patched in jobs.iter().flat_map(|job| &job.patched) {
                facts.patches.extend(patched.applied.iter().map(|applied| Patch {
                    destination: patched.destination.clone(),
                    target: applied.target,
                    strategy: applied.strategy.name(),
                    place: Place::from(&applied.origin),
                }));
            }
        }
        Some(facts)
    }

    /// Values pass through templates on their way to the command line, so stand-ins say what may be shown.
    fn describe_process(&mut self, deployment: &Deployment, task: &Task) {
        let resolve = |task: &Task| {
            jinja::resolve(task.job, task.instances[0], deployment.inputs.root()).ok().flatten()
        };
        let Some(real) = resolve(task) else { return };
        let twins = deployment.masking().map(|masking| {
            [Variant::First, Variant::Second].map(|variant| {
                let stand_ins = StandIns::new(masking, variant, std::slice::from_ref(task));
                let twin =
                    deployment.with_stand_ins(&stand_ins).and_then(|twin| resolve(&twin.plan.twin(task)?));
                (stand_ins, twin.unwrap_or_default())
            })
        });
        let show = |text_of: &dyn Fn(&Process) -> Option<&str>| {
            let text = text_of(&real)?;
            let Some(twins) = &twins else { return Some(text.to_owned()) };
            Some(match twins.each_ref().map(|(stand_ins, twin)| Some(stand_ins.pieces(text_of(twin)?))) {
                [Some(first), Some(second)] => ShownText::new(text, first, second).text(),
                _ => "((hidden))".to_owned(),
            })
        };
        let settings = |list: fn(&Process) -> &[process::Setting]| {
            let all = list(&real);
            let setting = |(position, setting): (usize, &process::Setting)| {
                let is_namesake = |other: &&process::Setting| other.name == setting.name;
                let repeat = all[..position].iter().filter(is_namesake).count();
                // A name that differs with stand-ins was made of a secret.
                let name = show(&|process| Some(&list(process).iter().find(is_namesake)?.name));
                let value =
                    show(&|process| list(process).iter().filter(is_namesake).nth(repeat)?.value.as_deref());
                Setting {
                    name: name.unwrap_or_default(),
                    value,
                    kind: setting.kind,
                    place: Place::from(&setting.origin),
                }
            };
            all.iter().enumerate().map(setting).collect()
        };
        (self.flags, self.env) = (settings(|process| &process.flags), settings(|process| &process.env));
        self.command.extend(show(&|process| Some(&process.executable)));
        for position in 0..real.subcommand.len() {
            self.command.extend(show(&|process| Some(process.subcommand.get(position)?)));
        }
    }

    /// Drops the properties, flags and variables that the operator did not set.
    pub(crate) fn keep_only_set(&mut self) {
        self.properties.retain(|property| property.kind == "operator");
        for settings in [&mut self.flags, &mut self.env] {
            settings.retain(|setting| matches!(setting.kind, Kind::Operator | Kind::Merged));
        }
    }

    pub(crate) fn text(&self) -> String {
        let on = self.instance.as_ref().map(|instance| format!(", as on {instance}")).unwrap_or_default();
        let mut text =
            inert(&format!("{} of release {} ({}){on}\n", self.job, self.release, self.place)).into_owned();
        let property = |Property { description, parts, .. }: &Property| {
            let description = description.iter().flat_map(|text| text.lines());
            table("  ", description.map(|line| [format!("# {line}")])) + &parts.text("  ")
        };
        let rows = |settings: &[Setting], prefix: &str| {
            let row = |Setting { name, value, kind, place }: &Setting| {
                let value = value.as_ref().map(|value| format!("={value}")).unwrap_or_default();
                [format!("{kind:?}").to_lowercase(), place.to_string(), format!("{prefix}{name}{value}")]
            };
            table("  ", settings.iter().map(row))
        };
        let patch = |Patch { destination, strategy, place, .. }: &Patch| {
            [place.to_string(), (*strategy).to_owned(), destination.clone()]
        };
        let overlap = |Overlap { flag, field, obeys, place }: &Overlap| {
            let verdict = match obeys {
                Winner::Flag => "the flag wins",
                Winner::File => "the file wins",
                Winner::Both => "they merge, and the flag's keys win",
            };
            [format!("--{flag}"), field.clone().unwrap_or_default(), verdict.to_owned(), place.to_string()]
        };
        let sections = [
            ("Properties".to_owned(), self.properties.iter().map(property).collect::<Vec<_>>().join("\n")),
            (format!("Flags of {}", self.command.join(" ")), rows(&self.flags, "--")),
            ("Environment".to_owned(), rows(&self.env, "")),
            (
                "Flags that meet the configuration file".to_owned(),
                table("  ", self.overlaps.iter().map(overlap)),
            ),
            ("Patches".to_owned(), table("  ", self.patches.iter().map(patch))),
        ];
        for (heading, body) in sections.iter().filter(|(_, body)| !body.is_empty()) {
            text += &format!("\n{}:\n{body}", inert(heading));
        }
        text
    }
}

/// The job on the instance that `GROUP/INDEX/JOB` names, or on the first of `GROUP/JOB`.
fn select<'a>(deployment: &'a Deployment, name: &str) -> Result<Task<'a>> {
    let (instance, job) = name.rsplit_once('/').ok_or_else(|| {
        let homes = deployment
            .plan
            .jobs()
            .filter(|(_, job)| *job.spec.name == name)
            .map(|(group, _)| format!("{}/{name}", group.name));
        Diagnostic::new(Rule::UnknownReference, "a job is named as GROUP/JOB").suggest("", homes)
    })?;
    let (group, index) =
        instance.split_once('/').map_or((instance, None), |(group, index)| (group, Some(index)));
    let group = deployment.plan.group(group)?;
    let selector = Selector::from(instance);
    index.map(|_| selector.check(&deployment.plan)).transpose()?;
    let job = group.jobs.iter().find(|planned| *planned.spec.name == job).ok_or_else(|| {
        let mut entries = deployment
            .manifest
            .groups
            .iter()
            .filter(|written| *written.name == *group.name)
            .flat_map(|written| &written.jobs);
        match entries.find(|entry| *entry.name == job && deployment.releases.get(&entry.release).is_none()) {
            Some(entry) => deployment.needed_release(&entry.release),
            None => Diagnostic::new(
                Rule::UnknownJob,
                format!("the instance group `{}` has no job `{job}`", group.name),
            )
            .suggest(job, group.jobs.iter().map(|planned| planned.spec.name.as_str())),
        }
    })?;
    let instances =
        group.instances.iter().filter(|instance| selector.matches(group, instance)).take(1).collect();
    Ok(Task { group, job, instances })
}
