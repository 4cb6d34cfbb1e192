//! Splits a command line into flags, as the programs do. Each word is a text [`Node`], so it has a place.

use super::invocation::Flag;
use super::program::Program;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Origin, Role, Source};
use crate::yaml::Node;

/// Gives words a place, in a source called `name` that has one on each line.
pub(crate) fn words(name: &str, texts: &[String]) -> Vec<Node> {
    let source = Source::new(name, Role::Other, texts.join("\n"));
    let (mut words, mut start) = (Vec::new(), 0);
    for text in texts {
        words.push(Node::new(text.as_str(), &source.at(start..start + text.len())));
        start += text.len() + 1;
    }
    words
}

/// Reads `name=value` or `name`, which is the end of the word at `origin`.
pub(crate) fn assignment(text: &str, origin: &Origin) -> Flag {
    let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
    with_value(Flag { name: name.to_owned(), origin: origin.clone(), ..Flag::default() }, value, origin)
}

fn with_value(flag: Flag, value: Option<&str>, word: &Origin) -> Flag {
    let text = value.unwrap_or("");
    // In a YAML file the word may be quoted or come from a variable, and then the value has no place of its own.
    let place = match word.source() {
        Some(source) if word.text().ends_with(text) && !source.role.is_secret() => {
            source.at(word.bytes().end - text.len()..word.bytes().end)
        }
        _ => word.clone(),
    };
    Flag { value: value.map(str::to_owned), written: Node::new(value, &place), ..flag }
}

pub(super) fn flags(program: &Program, words: &[Node], findings: &Findings) -> Vec<Flag> {
    let mut flags = Vec::new();
    let mut words = words.iter().map(|word| (word.text().unwrap_or(""), &word.origin)).peekable();
    while let Some((word, origin)) = words.next() {
        let mut flag = match word.strip_prefix('-').filter(|rest| !rest.is_empty()) {
            Some("-") => break,
            Some(rest) if rest.starts_with('-') => assignment(&rest[1..], origin),
            Some(rest) if program.rules.go_flags => assignment(rest, origin),
            Some("h") => assignment("help", origin),
            Some(rest) if rest == "v" || rest.starts_with("v=") => assignment(rest, origin),
            Some(rest) if rest.starts_with('v') => {
                with_value(assignment("v", origin), Some(&rest[1..]), origin)
            }
            Some(_) => {
                findings
                    .push(Diagnostic::new(Rule::UnknownFlag, "a flag's name takes two dashes").at(origin));
                continue;
            }
            None => {
                findings.push(stray(program, origin, flags.last()));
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
            flag = with_value(flag, Some(value), origin);
        }
        flags.push(flag);
    }
    findings.extend(words.map(|(_, origin)| stray(program, origin, None)));
    flags
}

/// The finding for a word that is neither a flag nor a flag's value.
fn stray(program: &Program, origin: &Origin, before: Option<&Flag>) -> Diagnostic {
    let error =
        Diagnostic::new(Rule::FlagValue, format!("{} takes nothing but flags", program.name())).at(origin);
    match before.filter(|flag| flag.value.is_none()) {
        Some(flag) => error.help(format!("a boolean takes its value after `=`: `--{}=false`", flag.name)),
        None => error,
    }
}
