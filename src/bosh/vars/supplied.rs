//! Values that the user supplies with flags, files and the environment.

use camino::Utf8PathBuf;

use super::external::ExternalVar;
use super::store;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::{Files, Name, Role, Source};
use crate::yaml::{self, Node, Value};

pub(super) const AS_TEXT: &str = "to pass it as text, use --var-string NAME=TEXT";

/// Where variables come from, weakest first. Within a field, later entries win.
#[derive(Clone, Debug, Default)]
pub struct VarSources {
    /// `--vars-store`: read, and extended with what is generated.
    pub store: Option<Utf8PathBuf>,
    /// `--vars-env`: prefixes of environment variables.
    pub env_prefixes: Vec<String>,
    /// `--vars-file`: YAML maps of names to values.
    pub vars_files: Vec<Utf8PathBuf>,
    /// `vars` in the settings.
    pub from_settings: Vec<SettingVar>,
    /// `--var-file`: names whose values are the contents of files.
    pub var_files: Vec<(String, Utf8PathBuf)>,
    /// `--var`: names whose values are read as YAML.
    pub vars: Vec<(String, String)>,
    /// `--var-string`: names whose values are text.
    pub strings: Vec<(String, String)>,
    /// `external-vars` of the settings: what only CredHub has. Anything above supplies such a variable.
    pub external: Vec<ExternalVar>,
}

/// A variable's value under `vars` in the settings, with its place there.
#[derive(Clone, Debug)]
pub struct SettingVar {
    pub(crate) name: Name,
    pub(crate) value: Node,
}

impl VarSources {
    /// Every supplied name and value, weakest first. The store is not among them.
    pub(super) fn read(&self, files: &Files, findings: &Findings) -> Vec<(Name, Node)> {
        let named = |name: &str, value: Result<Node>| {
            findings
                .ok(value.map_err(Diagnostic::unread))
                .map(|value| (Name { value: name.to_owned(), origin: value.origin.clone() }, value))
        };
        let verbatim =
            |value: Value, label: String| Node::new(value, &Source::new(label, Role::Variable, "").at(0..0));
        let mut supplied = Vec::new();
        for prefix in &self.env_prefixes {
            for (key, text) in std::env::vars_os() {
                let key = key.to_string_lossy();
                let Some(name) = key.strip_prefix(&format!("{prefix}_")) else { continue };
                let source = Source::decode(&format!("${key}"), Role::Variable, text.as_encoded_bytes())
                    .map_err(Diagnostic::from);
                supplied.extend(named(name, source.and_then(|source| from_text(&source, false, findings))));
            }
        }
        for path in &self.vars_files {
            let document = yaml::load_with_advice(files, path, Role::VarsFile, findings);
            let entries = document.and_then(|document| findings.ok(store::variables(&document)));
            supplied.extend(entries.into_iter().flatten());
        }
        supplied
            .extend(self.from_settings.iter().map(|setting| (setting.name.clone(), setting.value.clone())));
        for (name, path) in &self.var_files {
            supplied.extend(named(
                name,
                files
                    .bytes(path)
                    .map(|bytes| verbatim(bytes.to_vec().into(), files.name(path)))
                    .map_err(Into::into),
            ));
        }
        for (name, text) in &self.vars {
            supplied.extend(named(
                name,
                from_text(&Source::new(format!("--var {name}"), Role::Variable, text), true, findings),
            ));
        }
        for (name, text) in &self.strings {
            supplied.extend(named(name, Ok(verbatim(text.as_str().into(), format!("--var-string {name}")))));
        }
        supplied
    }
}

/// The value that `-v name=text` gives.
pub(crate) fn flag_value(name: &str, text: &str) -> Result<Node> {
    from_text(&Source::new(format!("--var {name}"), Role::Variable, text), true, &Findings::default())
}

/// The text after `-v name=` that gives `value`, if any does.
pub(crate) fn flag_text(value: &Node) -> Option<String> {
    let written = match value.text() {
        Some(text) => vec![text.to_owned(), format!("\"{text}\""), format!("'{text}'")],
        None => vec![value.to_json().to_string(), yaml::write(value)],
    };
    written.into_iter().find(|text| flag_value("", text).is_ok_and(|read| read == *value))
}

/// The value of a flag or an environment variable: YAML, except that a string keeps its raw text.
fn from_text(source: &std::sync::Arc<Source>, is_flag: bool, findings: &Findings) -> Result<Node> {
    let text = source.text.as_str();
    let whole = source.at(0..text.len());
    let is_quoted = text.trim_start().starts_with(['"', '\'', '|', '>']);
    if (is_flag || !is_quoted) && yaml::opens_with_string(text) {
        let unquoted =
            ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
        return Ok(Node::new(unquoted.unwrap_or(text), &whole));
    }
    let value = yaml::parse(source).map_err(|error| error.help(AS_TEXT))?;
    if value.as_str().is_some() {
        return Ok(value);
    }
    let typed = text.trim();
    if is_flag && typed.is_empty() {
        return Err(Diagnostic::new(Rule::Variable, format!("{} has no value", source.name))
            .help("for an empty string, use --var-string NAME="));
    }
    if typed.starts_with('&')
        || (!value.is_collection() && value.origin.text() != typed && !typed.starts_with("!!"))
    {
        let message = "YAML would read part of this value as a comment or an anchor, and lose it";
        return Err(Diagnostic::new(Rule::Variable, message).at(&whole).help(AS_TEXT));
    }
    let changed =
        !typed.starts_with("!!") && value.text().is_some_and(|read| !read.eq_ignore_ascii_case(typed));
    if changed || (value.as_map().is_some() && !typed.starts_with('{') && !typed.contains('\n')) {
        let message = format!("YAML reads this value as {}, not as the text that was typed", value.kind());
        findings.push(Diagnostic::new(Rule::SurprisingScalar, message).at(&whole).help(AS_TEXT));
    }
    Ok(value)
}
