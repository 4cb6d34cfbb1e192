//! A process's environment: the job's defaults, overlaid with the operator's `extra-env`.

use indexmap::IndexMap;

use super::flags::{pairs, problem, scalar};
use super::model::{Kind, Setting};
use super::operator::Operator;
use super::ownership::is_set;
use crate::diagnostic::{Findings, Result, Rule};
use crate::kubernetes::flags::variable_clashes;
use crate::source::{Name, Origin};
use crate::yaml::{Fields, Node};

/// Names that dash or bash will not pass on as they were set.
const SHELL_VARIABLES: &str = "_ BASHOPTS BASHPID BASH_VERSINFO EPOCHREALTIME EPOCHSECONDS EUID GROUPS HISTCMD \
                              LINENO OPTIND PPID RANDOM SECONDS SHELLOPTS SHLVL SRANDOM UID";

/// The variables that `process.env` describes. The last of a name wins, as in kubeadm, and null
/// takes a name away.
pub(super) fn env(
    section: &Node,
    operator: &Operator,
    flags: &[Setting],
    findings: &Findings,
) -> Option<Vec<Setting>> {
    let fields = Fields::of(section, "`process.env`", findings)?;
    let defaults = ("`defaults`".to_owned(), fields.any("defaults").cloned().unwrap_or_default());
    let mut env = IndexMap::new();
    for (kind, (what, node)) in [(Kind::Default, defaults), (Kind::Operator, operator.property(&fields))] {
        for (name, value) in pairs(&node, &what, findings) {
            if value.is_null() {
                env.shift_remove(&name.value);
            } else if let Some(variable) = findings.ok(variable(&name, &value, kind)) {
                env.insert(name.value, variable);
            }
        }
    }
    env.retain(|_, variable| variable.kind == Kind::Operator || is_set(variable));
    let env: Vec<Setting> = env.into_values().collect();
    if let Some(prefix) = fields.text("flag-prefix") {
        for clash in variable_clashes(Rule::Process, &prefix, &names(flags), &names(&env)) {
            findings.push(clash);
        }
    }
    fields.deny_unknown();
    Some(env)
}

fn names(settings: &[Setting]) -> Vec<(&str, &Origin)> {
    settings.iter().map(|setting| (setting.name.as_str(), &setting.origin)).collect()
}

fn variable(name: &Name, value: &Node, kind: Kind) -> Result<Setting> {
    let valid = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !valid {
        return Err(problem("this is not the name of an environment variable", &name.origin)
            .help("use letters, digits and `_`, and do not start with a digit"));
    }
    if SHELL_VARIABLES.split(' ').any(|reserved| reserved == name.value) {
        return Err(problem(format!("the launcher's shell keeps `{name}` for itself"), &name.origin));
    }
    let text = scalar(value, || format!("the value of `{name}`"))?;
    Ok(Setting::new(name, Some(text.to_owned()), kind, &value.origin))
}
