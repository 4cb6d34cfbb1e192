//! Which values are secret, and documents with stand-ins in their place.

use super::substitute::Substituter;
use super::{Variables, stand_in};
use crate::diagnostic::Findings;
use crate::diagnostic::secrets::{self, Secrets};
use crate::yaml::{Node, Value};

/// Rewrites a secret scalar, given the name that it is shown as.
type Replace<'a> = dyn FnMut(&str, &Node) -> Value + 'a;

impl Variables {
    /// The secrets among the variables, and those written inline in `documents`, which are not filled in.
    pub(crate) fn secrets(&self, documents: &[&Node]) -> Secrets {
        let mut secrets = Secrets::default();
        let mut collect = |name: &str, real: &Node| {
            secrets.add(name, &real.key_text());
            real.value.clone()
        };
        self.replace_secrets(&mut collect);
        documents.iter().for_each(|document| collect_inline(document, "", &mut secrets));
        secrets
    }

    /// Fills `documents` in with a stand-in for each secret among their `properties`, where
    /// templates can reach it. Elsewhere a value may be a name that other files have to match.
    /// Returns the stand-ins, so that they can be shown by name.
    pub(crate) fn fill_with_stand_ins(&self, documents: &mut [&mut Node]) -> Secrets {
        let mut stand_ins = Secrets::default();
        let mut replace = |name: &str, real: &Node| {
            let stand_in = Node::from(stand_in::for_secret(name, real));
            stand_ins.add(name, &stand_in.key_text());
            stand_in.value
        };
        let (values, ignored) = (self.replace_secrets(&mut replace), Findings::default());
        for document in documents {
            let mut hidden = document.clone();
            replace_inline(&mut hidden, "", &mut replace);
            Substituter::new(&values, &ignored).node(&mut hidden);
            Substituter::new(&self.values, &ignored).node(document);
            take_properties(document, &hidden);
            document.sort_keys();
        }
        stand_ins
    }

    /// Fills a value in for display: every secret stays as `((name))`.
    pub(crate) fn masker(&self) -> impl Fn(&Node, &str) -> Node + use<> {
        let name = |name: &str, _: &Node| format!("(({name}))").into();
        let values = self.replace_secrets(&mut { name });
        move |node, key| {
            let mut node = node.clone();
            replace_inline(&mut node, key, &mut { name });
            Substituter::new(&values, &Findings::default()).node(&mut node);
            node.sort_keys();
            node
        }
    }

    fn replace_secrets(&self, replace: &mut Replace) -> super::values::Values {
        let mut values = self.values.clone();
        for (name, variable) in &mut values.0 {
            // What is neither supplied nor defined is built in.
            let defined = self.definition(name).is_some();
            if variable.origin.is_known() || defined {
                replace_below(&mut variable.value, name, defined, replace);
            }
        }
        values
    }
}

fn replace_below(node: &mut Node, name: &str, defined: bool, replace: &mut Replace) {
    // A long name would be copied for every value below it.
    let below = |part: &str| format!("{}.{part}", &name[..name.floor_char_boundary(200)]);
    if let Some(map) = node.as_map_mut() {
        map.iter_mut()
            .for_each(|(key, value)| replace_below(value, &below(&key.key_text()), defined, replace));
    } else if let Some(items) = node.as_list_mut() {
        for (index, item) in items.iter_mut().enumerate() {
            replace_below(item, &below(&index.to_string()), defined, replace);
        }
    } else {
        let always = || defined || secrets::mentions_credential(name);
        let secret = match &node.value {
            Value::String(text) => !text.is_empty() && (!secrets::is_address(text) || always()),
            Value::Number(_) => always(),
            other => matches!(other, Value::Binary(_)),
        };
        if secret {
            node.value = replace(name, node);
        }
    }
}

fn collect_inline(node: &Node, key: &str, secrets: &mut Secrets) {
    node.entries().for_each(|(key, value)| collect_inline(value, &key.key_text(), secrets));
    node.items().iter().for_each(|item| collect_inline(item, key, secrets));
    if let Some(text) = node.as_str().filter(|text| secrets::is_inline_secret(key, text)) {
        secrets.add(key, text);
    }
}

fn replace_inline(node: &mut Node, key: &str, replace: &mut Replace) {
    if let Some(map) = node.as_map_mut() {
        map.iter_mut().for_each(|(key, value)| replace_inline(value, &key.key_text(), replace));
    } else if let Some(items) = node.as_list_mut() {
        items.iter_mut().for_each(|item| replace_inline(item, key, replace));
    } else if node.as_str().is_some_and(|text| secrets::is_inline_secret(key, text)) {
        node.value = replace(key, node);
    }
}

/// Copies the `properties` of `hidden` over those of `real`, which has the same shape.
fn take_properties(real: &mut Node, hidden: &Node) {
    if let Some(items) = real.as_list_mut() {
        items.iter_mut().zip(hidden.items()).for_each(|(real, hidden)| take_properties(real, hidden));
    } else if let Some(map) = real.as_map_mut() {
        for ((key, real), (_, hidden)) in map.iter_mut().zip(hidden.entries()) {
            if key.as_str().is_some_and(|key| key.ends_with("properties")) {
                *real = hidden.clone()
            } else {
                take_properties(real, hidden)
            }
        }
    }
}
