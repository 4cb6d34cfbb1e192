//! The rules' pages, which are sections of the manual.

use crate::diagnostic::{Diagnostic, Result, nearest};

const MANUALS: [&str; 2] =
    [include_str!("../../docs/lint-rules.md"), include_str!("../../docs/kubernetes-rules.md")];

pub struct Rule {
    pub name: &'static str,
    /// Markdown that starts with the default severity.
    pub page: &'static str,
}

/// Every rule, in the manual's order.
pub fn all() -> impl Iterator<Item = Rule> {
    let sections = MANUALS.into_iter().flat_map(|manual| manual.split("\n## ").skip(1));
    let rules = sections.filter_map(|section| {
        let (name, page) = section.split_once('\n')?;
        Some(Rule { name: name.trim(), page: page.split("\n# ").next()?.trim() })
    });
    rules.filter(|rule| rule.page.starts_with("Default: "))
}

pub fn find(name: &str) -> Result<Rule> {
    all().find(|rule| rule.name == name).ok_or_else(|| {
        Diagnostic::error("unknown-rule", format!("there is no rule `{name}`")).help(
            match nearest(name, all().map(|rule| rule.name)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`jobsmith lint --explain` lists the rules".to_owned(),
            },
        )
    })
}
