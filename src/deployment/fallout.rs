//! Problems that only follow from a variable having no value, which is reported already.

use foldhash::HashSet;

use crate::diagnostic::Diagnostic;
use crate::plan::Plan;
use crate::source::Origin;
use crate::vars::Variables;
use crate::yaml::Node;

pub struct Fallout {
    /// The strings that still hold a placeholder.
    unfilled: HashSet<Origin>,
    /// The dotted names of the properties that are given such a string.
    properties: HashSet<String>,
}

impl Fallout {
    pub(super) fn new(variables: &Variables, plan: Option<&Plan>) -> Self {
        let unfilled = variables.uses.iter().filter(|used| !used.found).map(|used| used.origin.clone());
        let mut fallout = Self { unfilled: unfilled.collect(), properties: HashSet::default() };
        if !fallout.unfilled.is_empty() {
            let jobs = plan.into_iter().flat_map(|plan| &plan.groups).flat_map(|group| &group.jobs);
            jobs.for_each(|job| fallout.collect("", &job.given));
        }
        fallout
    }

    pub fn explains(&self, found: &Diagnostic) -> bool {
        let is_below_unfilled =
            |name: &str| name.match_indices('.').any(|(dot, _)| self.properties.contains(&name[..dot]));
        (self.unfilled.contains(&found.origin) && found.rule != "undefined-variable")
            || (found.rule == "missing-property" && found.message.split('`').any(is_below_unfilled))
    }

    /// Where a value that a job is given still holds a placeholder.
    pub fn within(&self, given: &Node) -> Option<Origin> {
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
