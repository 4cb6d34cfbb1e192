//! The limits on a deployment, which are lower than those on a document that is only printed. A diff holds two
//! deployments, their plans and their copies with stand-ins, and all of that has to fit in a gigabyte.

use crate::diagnostic::{Diagnostic, Result};
use crate::source::limits::{DEFINITIONS, DEPLOYMENT_VALUES, GROUPS, MAP_WEIGHT};
use crate::yaml::Node;

/// Refuses a manifest and its configs if together they are past a limit.
pub(super) fn check(documents: &[&Node]) -> Result<()> {
    let mut values = 0;
    for document in documents {
        for (key, most, unit) in
            [("instance_groups", GROUPS, "instance groups"), ("variables", DEFINITIONS, "variables")]
        {
            if let Some(first_over) = document.get(key).and_then(|list| list.items().get(most)) {
                return Err(Diagnostic::over_limit("the deployment", most, unit).at(&first_over.origin));
            }
        }
        let mut first_over = None;
        document.walk(&mut |node| {
            values += if node.as_map().is_some() { MAP_WEIGHT } else { 1 };
            if values > DEPLOYMENT_VALUES {
                first_over.get_or_insert(&node.origin);
            }
        });
        if let Some(origin) = first_over {
            let error = Diagnostic::over_limit("the deployment", DEPLOYMENT_VALUES, "values");
            return Err(error.at(origin).note(format!("a map counts as {MAP_WEIGHT}")));
        }
    }
    Ok(())
}
