//! Problems that only follow from a variable having no value, which is reported already, or a guessed one.

use foldhash::{HashMap, HashSet};

use crate::bosh::plan::Plan;
use crate::bosh::vars::Variables;
use crate::diagnostic::{Diagnostic, Rule};
use crate::source::Origin;
use crate::yaml::Node;

pub(crate) struct FollowOnErrors {
    /// The strings that still hold a placeholder.
    unfilled: HashSet<Origin>,
    /// The dotted names of the properties that are given such a string.
    properties: HashSet<String>,
    /// The strings that name an external variable whose shape is a guess, with its name.
    guessed: HashMap<Origin, String>,
}

impl FollowOnErrors {
    pub(super) fn new(variables: &Variables, plan: Option<&Plan>) -> Self {
        let unfilled = variables.uses.iter().filter(|used| !used.found).map(|used| used.origin.clone());
        let guessed = variables.guessed_uses().map(|used| (used.origin.clone(), used.name.clone())).collect();
        let mut follow_on_errors =
            Self { unfilled: unfilled.collect(), properties: HashSet::default(), guessed };
        if !follow_on_errors.unfilled.is_empty() {
            let jobs = plan.into_iter().flat_map(|plan| &plan.groups).flat_map(|group| &group.jobs);
            for job in jobs {
                follow_on_errors.collect("", &job.given);
            }
        }
        follow_on_errors
    }

    pub(crate) fn explains(&self, found: &Diagnostic) -> bool {
        let is_below_unfilled =
            |name: &str| name.match_indices('.').any(|(dot, _)| self.properties.contains(&name[..dot]));
        (self.unfilled.contains(&found.origin) && !found.is(Rule::UndefinedVariable))
            || (found.is(Rule::MissingProperty)
                && found
                    .subject
                    .as_ref()
                    .is_some_and(|subject| subject.names().into_iter().any(is_below_unfilled)))
    }

    /// Makes an error a warning if it may only follow from guessing the shape of a variable in `given`.
    pub(crate) fn doubt(&self, found: Diagnostic, given: &Node) -> Diagnostic {
        let mut name = None;
        given.walk(&mut |node| name = name.or(self.guessed.get(&node.origin)));
        match name {
            Some(name) if found.unread.is_none() => found.into_warning().help(format!(
                "the shape of (({name})) is a guess: declare it under `external-vars` in jobsmith.yml"
            )),
            _ => found,
        }
    }

    /// Where a value that a job is given still holds a placeholder.
    pub(crate) fn within(&self, given: &Node) -> Option<Origin> {
        let mut first = None;
        given.walk(&mut |node| first = first.or(self.unfilled.get(&node.origin)));
        first.cloned()
    }

    fn collect(&mut self, prefix: &str, given: &Node) {
        for (key, value) in given.entries() {
            let name = format!("{prefix}{}", key.key_text());
            self.collect(&format!("{name}."), value);
            if self.unfilled.contains(&value.origin) {
                self.properties.insert(name);
            }
        }
    }
}
