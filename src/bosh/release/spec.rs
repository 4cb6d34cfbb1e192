//! Reads a job from its `spec`.

use std::sync::{Arc, OnceLock};

use super::contents::{Contents, confined};
use super::job::{Consumed, Engine, Job, Macros, Property, Provided, Template};
use super::names::report_duplicates;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::{Name, Role, Source};
use crate::yaml::{self, Fields, Node};

/// Returns `None`, and reports why, if the job cannot be used.
pub(super) fn read(
    contents: &Contents,
    name: &str,
    macros: &dyn Fn() -> Macros,
    findings: &Findings,
) -> Option<Job> {
    let file = |path: &str, role| {
        contents.text(&format!("jobs/{name}/{path}"), role)?.as_ref().map(yaml::parse).transpose()
    };
    let missing =
        || Diagnostic::io("read", contents.name(&format!("jobs/{name}/spec")), &"it does not exist");
    let document = findings.ok(file("spec", Role::Spec).and_then(|spec| spec.ok_or_else(missing)))?;
    let fields = Fields::of(&document, "a job spec", findings)?;
    let declared = fields.required_text("name")?;
    if *declared != name {
        let message =
            format!("the spec in the directory `{name}` names its job `{declared}`; the two must agree");
        findings.push(Diagnostic::new(Rule::JobSpec, message).at(&declared.origin));
        return None;
    }
    let listed = fields.map("templates").into_iter().flat_map(Node::entries);
    let templates: Vec<_> = listed
        .map(|(source, destination)| findings.ok(template(contents, name, source, destination)))
        .collect();
    let mut templates: Vec<Template> = templates.into_iter().collect::<Option<_>>()?;
    let process = fields.any("process").cloned();
    let native = process.is_some() || templates.iter().any(|template| template.engine == Engine::Jinja);
    let monit = format!("jobs/{name}/monit");
    if let Some(bytes) = findings.ok(contents.bytes(&monit))? {
        let jinja = native && !has_erb_tag(&bytes);
        templates.insert(
            0,
            findings.ok(load(contents.name(&monit), "monit".into(), "monit".into(), bytes, jinja))?,
        );
    }
    let properties: Vec<_> =
        fields.map("properties").into_iter().flat_map(Node::entries).map(property).collect();
    let provides: Vec<_> =
        fields.list("provides").iter().filter_map(|node| Provided::read(node, findings)).collect();
    let consumes: Vec<_> =
        fields.list("consumes").iter().filter_map(|node| consumed(node, findings)).collect();
    report_duplicates("provided link", provides.iter().map(|link| &link.name), findings);
    report_duplicates("consumed link", consumes.iter().map(|link| &link.name), findings);
    Some(Job {
        name: declared,
        spec: document.clone(),
        packages: document.get("packages").map_or(&[][..], Node::items).iter().map(Node::to_name).collect(),
        positions: properties.iter().map(|property| property.name.value.clone()).zip(0..).collect(),
        properties,
        provides,
        consumes,
        templates,
        schema: findings.ok(file("properties_schema.json", Role::Other))?,
        process,
        macros: if native { macros() } else { Arc::default() },
        words: OnceLock::new(),
    })
}

fn property((name, definition): (&Node, &Node)) -> Property {
    Property {
        name: name.to_name(),
        description: definition.get("description").and_then(Node::text).map(str::to_owned),
        // The director stores a spec as JSON.
        default: definition.get("default").filter(|default| !default.is_null()).map(Node::with_text_keys),
        kind: definition.get("type").filter(|kind| kind.as_str().is_some()).map(Node::to_name),
    }
}

impl Provided {
    /// From a spec's `provides` or a manifest's `custom_provider_definitions`.
    pub fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "a provided link", findings)?;
        Some(Self {
            name: fields.required_text("name")?,
            kind: fields.required_text("type")?,
            properties: fields.texts("properties"),
        })
    }
}

fn consumed(node: &Node, findings: &Findings) -> Option<Consumed> {
    let fields = Fields::of(node, "a consumed link", findings)?;
    let optional = fields.any("optional").is_some_and(|optional| optional.as_bool() != Some(false));
    Some(Consumed { name: fields.required_text("name")?, kind: fields.required_text("type")?, optional })
}

fn template(contents: &Contents, job: &str, source: &Node, destination: &Node) -> Result<Template> {
    let name: Name = source.to_name();
    let path = destination.text().and_then(confined).ok_or_else(|| {
        Diagnostic::new(
            Rule::UnsafePath,
            format!("the destination of the template `{name}` must be a path inside its job's directory"),
        )
        .at(&destination.origin)
        .help("write a relative path without `..`, such as `config/app.yml`")
    })?;
    let file = format!("jobs/{job}/templates/{name}");
    let bytes = contents.bytes(&file).map_err(|error| error.at(&name.origin))?.ok_or_else(|| {
        Diagnostic::new(Rule::JobSpec, format!("the template {} does not exist", contents.name(&file)))
            .at(&name.origin)
            .suggest(&name, contents.list(&format!("jobs/{job}/templates")).unwrap_or_default().keys())
    })?;
    // A file that keeps its `.j2` is meant for some other program's Jinja.
    let jinja = name.ends_with(".j2") && !path.ends_with(".j2");
    load(contents.name(&file), name.value, path, bytes, jinja)
}

fn load(shown: String, name: String, destination: String, bytes: Arc<[u8]>, jinja: bool) -> Result<Template> {
    let (engine, source) = if jinja {
        (Engine::Jinja, Source::decode(&shown, Role::Template, &bytes)?)
    } else {
        let engine = if has_erb_tag(&bytes) { Engine::Erb } else { Engine::Verbatim };
        (engine, Source::new(shown, Role::Template, String::from_utf8_lossy(&bytes)))
    };
    Ok(Template { name, destination, engine, bytes, source })
}

fn has_erb_tag(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, b"<%").is_some()
}
