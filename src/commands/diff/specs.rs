//! What a new version of a job's spec means for the manifest: properties that it sets in vain, and
//! defaults that change under it.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::model::{ChangedDefault, Changes, RemovedProperty};
use crate::bosh::release::Property;
use crate::workspace::deployment::Deployment;
use crate::yaml;

pub(super) fn compare(old: &Deployment, new: &Deployment, changes: &mut Changes) {
    let earlier: HashMap<_, _> =
        old.plan.jobs().map(|(_, job)| ((&job.release, job.spec.name.as_str()), &job.spec)).collect();
    let mut defaults = IndexMap::new();
    for (group, job) in new.plan.jobs() {
        let Some(before) = earlier.get(&(&job.release, job.spec.name.as_str())) else { continue };
        if Arc::ptr_eq(before, &job.spec) {
            continue;
        }
        for was in &before.properties {
            let given = job.given.dig(&was.name).filter(|value| !value.is_null());
            match (job.spec.property(&was.name), given) {
                // It may now be declared in parts, or as part of a map.
                (None, Some(value)) if job.properties.dig(&was.name).is_none() => {
                    changes.removed_properties.push(RemovedProperty {
                        group: group.name.value.clone(),
                        job: job.spec.name.value.clone(),
                        property: was.name.value.clone(),
                        file: value.origin.file().to_owned(),
                        line: value.origin.line(),
                    });
                }
                (Some(is), None) if is.default != was.default => {
                    let changed = || ChangedDefault {
                        groups: Vec::new(),
                        job: job.spec.name.value.clone(),
                        property: was.name.value.clone(),
                        old: shown_default(old, was),
                        new: shown_default(new, is),
                    };
                    let key = (&job.release, job.spec.name.as_str(), was.name.as_str());
                    defaults.entry(key).or_insert_with(changed).groups.push(group.name.value.clone());
                }
                _ => {}
            }
        }
    }
    changes.changed_defaults = defaults.into_values().collect();
}

fn shown_default(side: &Deployment, property: &Property) -> String {
    property.default.as_ref().map_or("none".into(), |default| yaml::brief(&side.shown(default)))
}
