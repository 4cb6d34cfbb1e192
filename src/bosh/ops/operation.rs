//! Reads an ops file into [`Operation`]s, each an [`Action`] at a [`Pointer`].

use super::pointer::Pointer;
use crate::diagnostic::{Diagnostic, Findings, Rule, nearest};
use crate::source::{Origin, limits};
use crate::yaml::{Fields, Node, edit};

/// The keys that bosh reads.
const KEYS: [&str; 5] = ["type", "path", "value", "absent", "error"];

#[derive(Clone, Debug)]
pub(crate) struct Operation {
    pub action: Action,
    pub path: Pointer,
    /// The first line of the operation.
    pub origin: Origin,
    pub path_origin: Origin,
    /// The author's own words for a failure.
    pub error: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Replace(Node),
    Remove,
    Test(Node),
    TestAbsent,
}

/// The operations of a parsed ops file. Those that are wrong are reported and left out.
pub(crate) fn parse(document: &Node, findings: &Findings) -> Vec<Operation> {
    if !document.is_null() && document.as_list().is_none() {
        findings.push(
            document
                .mismatch("an ops file", "a list of operations")
                .help("each operation starts with `- type:`"),
        );
    }
    // A segment can create a value, and an alias repeats a long path for a few bytes.
    let paths = document.items().iter().filter_map(|item| item.get("path")?.as_str());
    if paths.map(|path| path.bytes().filter(|byte| *byte == b'/').count()).sum::<usize>() > limits::NODES {
        findings.push(
            Diagnostic::over_limit("this ops file", limits::NODES, "path segments").at(&document.origin),
        );
        return Vec::new();
    }
    document.items().iter().filter_map(|item| operation(item, findings)).collect()
}

fn operation(node: &Node, findings: &Findings) -> Option<Operation> {
    let fields = Fields::of(node, "an operation", findings)?;
    let (kind, path) = (fields.required_text("type"), fields.required_text("path"));
    let (value, absent) = (fields.raw("value"), fields.bool("absent"));
    // bosh takes any scalar for `error`.
    let error = fields.any("error").and_then(|error| {
        findings.ok(error
            .text()
            .map(str::to_owned)
            .ok_or_else(|| error.mismatch("`error` of an operation", "a string")))
    });
    advise_on_other_keys(node, findings);
    let (kind, path) = (kind?, path?);
    let invalid = |message: &str| Diagnostic::new(Rule::Operation, message).at(&kind.origin);
    // A blank `value:` is more likely a mistake in indentation than a wish for null.
    let value = value.filter(|value| !value.is_blank());
    let action = match (kind.as_str(), value, absent) {
        ("replace", Some(value), _) => Ok(Action::Replace(value.clone())),
        ("replace", None, _) => {
            Err(invalid("`replace` needs a `value`").help("to set null, write `value: null`"))
        }
        ("remove", Some(value), _) if !value.is_null() => {
            Err(invalid("`remove` takes no `value`")
                .help("choose the item in the path, as in `/jobs/name=web`"))
        }
        ("remove", ..) => Ok(Action::Remove),
        ("test", _, Some(true)) => Ok(Action::TestAbsent),
        ("test", None, None) => Err(invalid("`test` needs a `value` or `absent: true`")),
        ("test", value, _) => Ok(Action::Test(value.cloned().unwrap_or_default())),
        (other, ..) => Err(invalid(&format!("bosh has no `{other}` operation"))
            .note("the types are `replace`, `remove` and `test`")
            .help(match other {
                "move" => "use a `replace` with the value, then a `remove`",
                "add" | "copy" => "use a `replace`; a `?` after a key creates it, and `/-` appends to a list",
                _ => "check its spelling and case",
            })),
    };
    if let Ok(Action::Replace(value)) = &action {
        advise_if_null_word(value, findings);
    }
    let pointer = findings.ok(Pointer::parse(&path).map_err(|error| error.at(&path.origin)));
    Some(Operation {
        action: findings.ok(action)?,
        path: pointer?,
        origin: node.origin.clone(),
        path_origin: path.origin,
        error,
    })
}

/// bosh ignores other keys, and people use them as labels. Only those that look like mistakes are reported.
fn advise_on_other_keys(operation: &Node, findings: &Findings) {
    let block = operation.get("value").filter(|value| value.is_collection());
    for (key, value) in operation.entries() {
        let name = key.key_text();
        if KEYS.contains(&&*name) {
            continue;
        }
        let unset = || KEYS.into_iter().filter(|known| operation.get(known).is_none());
        let message = format!("`{name}` is not a key of an operation");
        let found = if let Some(meant) = nearest(&name, unset()) {
            // Without its `error`, an operation still does what was meant.
            let rule = if meant == "error" { Rule::UnknownOperationKey } else { Rule::UnknownKey };
            Diagnostic::new(rule, message).suggest(&name, [meant]).with_fix(edit::correct(
                &key.origin,
                &name,
                unset(),
            ))
        } else if value.is_collection() || block.is_some_and(|block| block.origin.is_above(&key.origin)) {
            Diagnostic::new(Rule::UnknownOperationKey, message + ", so bosh ignores it")
                .help("if it belongs to the value, indent it; if it is a label, put it above `value`")
        } else {
            continue;
        };
        findings.advise(found.at(&key.origin));
    }
}

/// As an operation's value, bosh takes these for no value at all, and cannot parse them in quotes.
pub(super) fn is_null_word(text: &str) -> bool {
    matches!(text, "null" | "~")
}

fn advise_if_null_word(value: &Node, findings: &Findings) {
    let written = value.origin.text().trim_matches(['"', '\'']);
    if !value.is_collection() && is_null_word(written) {
        let warning = Diagnostic::new(
            Rule::JobsmithOnly,
            format!("bosh refuses `{written}` as the value of an operation"),
        );
        findings.advise(
            if value.is_null() { warning.help("`Null` works in both") } else { warning }.at(&value.origin),
        );
    }
}
