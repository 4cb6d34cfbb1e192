//! The places that name a variable, and renaming it in all of them.

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::{IndexMap, IndexSet};

use super::project::Project;
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Edit, Result, Rule};
use crate::source::{Files, Origin, Role};
use crate::workspace::Workspace;
use crate::yaml::{self, Node};

/// Every place in a project that names any variable. Each origin is the name alone.
struct Mentions {
    project: Project,
    places: IndexSet<Origin>,
    /// Why some file could not be searched.
    unread: Option<Diagnostic>,
    /// The names in the vars stores.
    stored: Vec<Origin>,
}

pub(super) fn references(workspace: &Workspace, file: &Utf8Path, offset: usize) -> Vec<Origin> {
    let files = workspace.files();
    Mentions::of(&files, file)
        .map(|mentions| mentions.of_variable_at(&files, file, offset))
        .unwrap_or_default()
}

pub(super) fn edits(
    workspace: &Workspace,
    file: &Utf8Path,
    offset: usize,
    new_name: &str,
) -> Result<Vec<Edit>> {
    let refusal = |message: String| Diagnostic::new(Rule::Variable, message);
    let files = workspace.files();
    let mentions = Mentions::of(&files, file).ok_or_else(|| refusal(format!("{file} is in no project")))?;
    if let Some(unread) = mentions.unread {
        return Err(unread);
    }
    let places = mentions.of_variable_at(&files, file, offset);
    let name =
        places.first().map(Origin::text).ok_or_else(|| refusal("only a variable can be renamed".into()))?;
    if placeholder::find(&format!("(({new_name}))")).all(|found| found.root() != new_name) {
        return Err(refusal(format!("`{new_name}` cannot be the name of a variable")));
    } else if let Some(taken) =
        mentions.places.iter().chain(&mentions.stored).find(|place| place.text() == new_name)
    {
        return Err(refusal(format!("there is a variable `{new_name}` already")).at(taken));
    } else if let Some(stored) = mentions.stored.iter().find(|place| place.text() == name) {
        return Err(refusal(format!(
            "`{name}` is in the vars store, and under a new name it would be generated anew"
        ))
        .at(stored));
    } else if let Some(vendored) =
        places.iter().find(|place| mentions.project.lint.is_vendored(place.file().into()))
    {
        return Err(refusal(format!("a vendored file names `{name}`")).at(vendored));
    }
    Ok(places
        .iter()
        .map(|origin| Edit { origin: origin.clone(), replacement: new_name.to_owned() })
        .collect())
}

impl Mentions {
    fn of(files: &Files, file: &Utf8Path) -> Option<Self> {
        let project = Project::of(files, file)?;
        let own = project.place(files, file).map(|(_, inputs)| inputs);
        let (mut documents, mut stores) = (IndexMap::<Utf8PathBuf, Role>::new(), IndexSet::new());
        for inputs in project.environments.iter().map(|environment| &environment.inputs).chain(&own) {
            let manifests =
                [&inputs.manifest].into_iter().chain(&inputs.cloud_configs).chain(&inputs.runtime_configs);
            documents.extend(manifests.map(|path| (path.clone(), Role::Manifest)));
            documents.extend(inputs.ops_files.iter().map(|path| (path.clone(), Role::OpsFile)));
            documents.extend(inputs.variables.vars_files.iter().map(|path| (path.clone(), Role::VarsFile)));
            stores.extend(inputs.variables.store.clone().filter(|path| files.exists(path)));
        }
        let settings = project.settings.document.clone();
        let mut mentions = Self { project, places: IndexSet::new(), unread: None, stored: Vec::new() };
        for (path, role) in
            documents.into_iter().chain(stores.iter().map(|path| (path.clone(), Role::VarsFile)))
        {
            match yaml::load(files, &path, role) {
                Ok(document) if stores.contains(&path) => {
                    mentions.stored.extend(document.entries().filter_map(|(key, _)| name_in(key)));
                }
                Ok(document) if role == Role::VarsFile => mentions.add_keys(Some(&document)),
                Ok(document) => mentions.add_document(&document),
                Err(error) => mentions.unread = Some(error),
            }
        }
        let environments = settings.get("environments").into_iter().flat_map(Node::entries);
        for section in environments.map(|(_, section)| section).chain([&settings]) {
            for key in ["vars", "var-files", "external-vars"] {
                mentions.add_keys(section.get(key));
            }
            let listed = ["public-vars", "secret-vars"]
                .into_iter()
                .filter_map(|key| section.get(key))
                .flat_map(Node::items);
            mentions.places.extend(listed.filter_map(name_in));
        }
        Some(mentions)
    }

    fn of_variable_at(&self, files: &Files, file: &Utf8Path, offset: usize) -> Vec<Origin> {
        let real = files.real_path(file).ok();
        let is_here = |place: &&Origin| {
            (place.bytes().start..=place.bytes().end).contains(&offset)
                && files.real_path(place.file().into()).ok() == real
        };
        let Some(here) = self.places.iter().find(is_here) else { return Vec::new() };
        self.places.iter().filter(|place| place.text() == here.text()).cloned().collect()
    }

    fn add_keys(&mut self, map: Option<&Node>) {
        self.places.extend(map.into_iter().flat_map(Node::entries).filter_map(|(key, _)| name_in(key)));
    }

    fn add_document(&mut self, document: &Node) {
        document.walk(&mut |node| {
            for name in placeholder::find(node.as_str().unwrap_or("")).map(|found| found.root()) {
                for before in ["((", "(( ", "((!"] {
                    self.add_after(&node.origin, before, name);
                }
            }
        });
        self.add_definitions(document.get("variables"));
        for operation in document.items() {
            let Some(path) = operation.get("path") else { continue };
            let segments: Vec<&str> = path
                .as_str()
                .unwrap_or("")
                .split('/')
                .map(|segment| segment.split([':', '?']).next().unwrap_or(""))
                .collect();
            let ["", "variables", below @ ..] = &segments[..] else { continue };
            if let Some(name) = below.first().and_then(|segment| segment.strip_prefix("name=")) {
                self.add_after(&path.origin, "name=", name);
            }
            let value = operation.get("value");
            match below {
                [] | [_] => self.add_definitions(value),
                [_, "name"] | [_, "options", "ca"] => self.places.extend(value.and_then(name_in)),
                [_, "options"] => self.places.extend(value.and_then(|options| name_in(options.get("ca")?))),
                _ => {}
            }
        }
    }

    /// `written` is one definition, or a list of them.
    fn add_definitions(&mut self, written: Option<&Node>) {
        for definition in written.into_iter().flat_map(Node::items).chain(written) {
            self.places
                .extend(["name", "options.ca"].into_iter().filter_map(|key| name_in(definition.dig(key)?)));
        }
    }

    /// Adds each whole `name` that follows `before` in a scalar.
    fn add_after(&mut self, scalar: &Origin, before: &str, name: &str) {
        let Some(source) = scalar.source() else { return };
        for (at, found) in scalar.text().match_indices(&format!("{before}{name}")) {
            let end = scalar.bytes().start + at + found.len();
            let goes_on = source.text[end..].starts_with(|next: char| {
                next.is_alphanumeric() || "_-".contains(next) || (next == '/' && before != "name=")
            });
            if !goes_on {
                self.places.insert(source.at(end - name.len()..end));
            }
        }
    }
}

/// The variable's name in a scalar that starts with it.
fn name_in(scalar: &Node) -> Option<Origin> {
    let name = placeholder::root(scalar.as_str().filter(|text| !placeholder::is_in(text))?);
    let start = scalar.origin.bytes().start + scalar.origin.text().find(name)?;
    Some(scalar.origin.source()?.at(start..start + name.len()))
}
