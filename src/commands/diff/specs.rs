//! What a new version of a job's spec means for the manifest.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::Changes;
use super::model::{ChangedDefault, RemovedProperty};
use crate::bosh::release::Property;
use crate::diagnostic::Secrets;
use crate::workspace::deployment::Deployment;
use crate::yaml;

pub(super) fn compare(old: &Deployment, new: &Deployment, secrets: &Secrets, changes: &mut Changes) {
    let earlier = old.plan.groups.iter().flat_map(|group| &group.jobs);
    let earlier: HashMap<_, _> =
        earlier.map(|job| ((&job.release, job.spec.name.as_str()), &job.spec)).collect();
    let mut defaults = IndexMap::new();
    for (group, job) in new.plan.jobs() {
        let Some(before) = earlier.get(&(&job.release, job.spec.name.as_str())) else { continue };
        let declared: HashMap<_, _> =
            job.spec.properties.iter().map(|property| (property.name.as_str(), property)).collect();
        for was in &before.properties {
            let given = job.given.dig(&was.name).filter(|value| !value.is_null());
            match (declared.get(was.name.as_str()), given) {
                // It may now be declared in parts, or as part of a map.
                (None, Some(value)) if job.properties.dig(&was.name).is_none() => {
                    changes.removed_properties.push(RemovedProperty {
                        group: group.name.value.clone(),
                        job: job.spec.name.value.clone(),
                        property: was.name.value.clone(),
                        file: value.origin.file().to_owned(),
                        line: value.origin.line(),
                    })
                }
                (Some(is), None) if is.default != was.default => {
                    let show = |property: &Property| {
                        property
                            .default
                            .as_ref()
                            .map_or("none".into(), |default| secrets.mask(&yaml::brief(default)).into_owned())
                    };
                    let changed = || ChangedDefault {
                        groups: Vec::new(),
                        job: job.spec.name.value.clone(),
                        property: was.name.value.clone(),
                        old: show(was),
                        new: show(is),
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
