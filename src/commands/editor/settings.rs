//! The keys and values of `jobsmith.yml`.

use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::known::Known;
use super::names;
use crate::diagnostic::Rule;
use crate::workspace::Settings;
use crate::workspace::deployment::Deployment;
use crate::yaml::position::{Cursor, Slot, Step};

/// What may be written at a place of `jobsmith.yml`.
pub(super) fn names(cursor: &Cursor, deployment: impl FnOnce() -> Option<Arc<Deployment>>) -> Vec<Known> {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Settings).to_value());
    let shape = cursor.path.iter().map(|step| if let Step::Key(key) = step { key.as_str() } else { "-" });
    let shape: Vec<&str> = shape.collect();
    let fields = |schema: &Value| {
        let known = |(key, field): (&String, &Value)| Known {
            documentation: field["description"].as_str().unwrap_or_default().to_owned(),
            ..Known::new(key)
        };
        schema["properties"].as_object().into_iter().flatten().map(known).collect::<Vec<_>>()
    };
    let rule = |rule: &Rule| Known { documentation: rule.page().to_owned(), ..Known::new(rule.name()) };
    match (&shape[..], cursor.slot) {
        (["lint", "rules", _], Slot::Value) => Known::all(&["error", "warning", "off"]),
        ([.., "public-vars" | "secret-vars", "-"], _)
        | ([.., "vars" | "var-files" | "external-vars"], Slot::Key | Slot::Either) => {
            deployment().map(|deployment| names::of_placeholder(&deployment, "")).unwrap_or_default()
        }
        (_, Slot::Value) => Vec::new(),
        ([], _) => fields(&SCHEMA),
        (["environments", _], _) => fields(&SCHEMA)
            .into_iter()
            .filter(|known| !["lint", "environments"].contains(&&*known.label))
            .collect(),
        (["lint"], _) => fields(&SCHEMA["$defs"]["LintSettings"]),
        (["lint", "rules"], _) => Rule::ALL.iter().map(rule).collect(),
        _ => Vec::new(),
    }
}
