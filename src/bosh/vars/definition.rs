//! The `variables:` of a manifest, and the order that they depend on each other in.

use foldhash::HashMap;

use super::placeholder;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::{Name, limits};
use crate::yaml::{Fields, Node};

#[derive(Clone)]
pub(super) struct Definition {
    pub name: Name,
    pub kind: Option<Name>,
    /// Null if there are none. Placeholders are not filled in.
    pub options: Node,
    /// The links that were to give a certificate its names, and have not. Null if there are none.
    consumes: Node,
}

pub(super) fn read(document: &Node, findings: &Findings) -> Vec<Definition> {
    let Some(list) = document.get("variables").filter(|list| !list.is_null()) else { return Vec::new() };
    if list.as_list().is_none() {
        findings.push(list.mismatch("`variables`", "a list of definitions"));
    }
    let definition = |item: &Node| {
        let fields = Fields::of(item, "a variable's definition", findings)?;
        let (name, kind, options) = (fields.text("name"), fields.text("type"), fields.any("options"));
        if let Some(number) = item.get("name").filter(|name| name.as_i64().is_some()) {
            findings.push(number.mismatch("the name of a variable", "a string").help("quote it"));
        }
        let consumes = fields.any("consumes").cloned().unwrap_or_default();
        fields.allow(&["update_mode", "update"]);
        fields.advise_unknown();
        let name = name.filter(|name| !placeholder::is_in(name))?;
        if name.contains('.') {
            let message =
                format!("the variable `{name}` has a dot in its name, so (({name})) would never find it");
            findings.push(
                Diagnostic::new(Rule::Variable, message)
                    .at(&name.origin)
                    .help("a dot selects a subkey; use `_` or `-`"),
            );
        }
        Some(Definition { name, kind, options: options.cloned().unwrap_or_default(), consumes })
    };
    list.items().iter().filter(|item| !item.is_null()).filter_map(definition).collect()
}

impl Definition {
    /// The variables that the options refer to.
    pub(crate) fn references(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.options.walk(&mut |node| {
            names.extend(placeholder::find(node.as_str().unwrap_or("")).map(|found| found.root()))
        });
        names
    }

    /// Refuses a certificate that would lack the name of a link that it consumes.
    pub(super) fn check_links(&self) -> Result<()> {
        let is_certificate = self.kind.as_ref().is_some_and(|kind| **kind == "certificate");
        let (true, Some((key, link))) = (is_certificate, self.consumes.entries().next()) else {
            return Ok(());
        };
        let from = link.get("from").unwrap_or(key);
        let message = format!(
            "`{}` would lack the name of the link `{}`, whose address is not known",
            self.name,
            from.key_text()
        );
        let help = "one job must provide that link, and its release must be given";
        Err(Diagnostic::new(Rule::CertificateLink, message).at(&from.origin).help(help))
    }
}

/// Groups definitions so that each needs only those of earlier groups.
pub(super) fn in_waves<'a>(
    definitions: &[&'a Definition],
    needs: impl Fn(&'a Definition) -> Vec<String>,
) -> Result<Vec<Vec<&'a Definition>>> {
    struct Sorter<'a, F> {
        by_name: HashMap<&'a str, &'a Definition>,
        needs: F,
        /// `None` while a definition's own needs are being visited.
        waves: HashMap<&'a str, Option<usize>>,
    }
    impl<'a, F: Fn(&'a Definition) -> Vec<String>> Sorter<'a, F> {
        fn wave(&mut self, definition: &'a Definition, depth: usize) -> Result<usize> {
            let name = &definition.name;
            match self.waves.get(name.as_str()) {
                Some(Some(wave)) => return Ok(*wave),
                Some(None) => {
                    let message = format!("the variable `{name}` needs its own value, through its options");
                    return Err(Diagnostic::new(Rule::Variable, message).at(&name.origin));
                }
                None if depth > limits::DEPTH => {
                    return Err(Diagnostic::over_limit("this chain of variables", limits::DEPTH, "links")
                        .at(&name.origin));
                }
                None => self.waves.insert(name, None),
            };
            let mut wave = 0;
            for needed in (self.needs)(definition) {
                if let Some(&needed) = self.by_name.get(needed.as_str()) {
                    wave = wave.max(self.wave(needed, depth + 1)? + 1);
                }
            }
            self.waves.insert(name, Some(wave));
            Ok(wave)
        }
    }
    let by_name = definitions.iter().map(|definition| (definition.name.as_str(), *definition)).collect();
    let mut sorter = Sorter { by_name, needs, waves: HashMap::default() };
    let mut waves: Vec<Vec<&Definition>> = Vec::new();
    for definition in definitions {
        let wave = sorter.wave(definition, 0)?;
        waves.resize_with(waves.len().max(wave + 1), Vec::new);
        waves[wave].push(definition);
    }
    Ok(waves)
}

/// Says which variable an error arose in.
pub(super) fn while_making(name: &Name, error: Diagnostic) -> Diagnostic {
    let origin = error.origin.or(&name.origin).clone();
    error.at(&origin).note(format!("while making the variable `{name}`"))
}
