//! Splits arguments into flags as the programs do.

use super::Flag;
use super::program::Program;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::{Origin, Role, Source};
use crate::yaml::Node;

/// Arguments, or variables, as a source with one on each line.
pub(crate) fn place<'a>(name: &str, words: &'a [String]) -> Vec<(&'a str, Origin)> {
    let source = Source::new(name, Role::Other, words.join("\n"));
    let mut start = 0;
    let located = words.iter().map(|word| {
        let origin = source.at(start..start + word.len());
        start += word.len() + 1;
        (word.as_str(), origin)
    });
    located.collect()
}

/// `name=value` or `name`, which is the end of the word at `origin`.
pub(crate) fn assignment(text: &str, origin: &Origin) -> Flag {
    let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
    with_value(Flag { name: name.to_owned(), origin: origin.clone(), ..Flag::default() }, value, origin)
}

fn with_value(flag: Flag, value: Option<&str>, word: &Origin) -> Flag {
    let end = word.bytes().end;
    let place = word.source().map(|source| source.at(end - value.map_or(0, str::len)..end));
    Flag { value: value.map(str::to_owned), written: Node::new(value, &place.unwrap_or_default()), ..flag }
}

pub(crate) fn flags(program: &Program, args: &[String], findings: &Findings) -> Vec<Flag> {
    let mut flags = Vec::new();
    let mut words = place("command line", args).into_iter().peekable();
    while let Some((word, origin)) = words.next() {
        let mut flag = match word.strip_prefix('-').filter(|rest| !rest.is_empty()) {
            Some("-") => break,
            Some(rest) if rest.starts_with('-') => assignment(&rest[1..], &origin),
            Some(rest) if program.rules.go_flags => assignment(rest, &origin),
            Some("h") => assignment("help", &origin),
            Some(rest) if rest == "v" || rest.starts_with("v=") => assignment(rest, &origin),
            Some(rest) if rest.starts_with('v') => {
                with_value(assignment("v", &origin), Some(&rest[1..]), &origin)
            }
            Some(_) => {
                let error = Diagnostic::new(Rule::UnknownFlag, "a flag's name takes two dashes");
                findings.push(error.at(&origin));
                continue;
            }
            None => {
                findings.push(stray(program, &origin, flags.last()));
                continue;
            }
        };
        let spec = program.flag(&flag.name);
        let takes_next = |(next, _): &(&str, _)| match spec {
            Some((_, spec)) => !spec.kind.may_be_bare(),
            None => !next.starts_with('-'),
        };
        if let Some((value, origin)) = words.next_if(|next| flag.value.is_none() && takes_next(next)) {
            if value.starts_with("--") {
                let message = format!("`--{}` needs a value, and would take the next flag for it", flag.name);
                findings.push(Diagnostic::new(Rule::FlagValue, message).at(&flag.origin));
                continue;
            }
            flag = with_value(flag, Some(value), &origin);
        }
        flags.push(flag);
    }
    words.for_each(|(_, origin)| findings.push(stray(program, &origin, None)));
    flags
}

fn stray(program: &Program, origin: &Origin, before: Option<&Flag>) -> Diagnostic {
    let error =
        Diagnostic::new(Rule::FlagValue, format!("{} takes nothing but flags", program.name())).at(origin);
    match before.filter(|flag| flag.value.is_none()) {
        Some(flag) => error.help(format!("a boolean takes its value after `=`: `--{}=false`", flag.name)),
        None => error,
    }
}
