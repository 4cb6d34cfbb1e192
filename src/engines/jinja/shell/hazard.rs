//! Tells what a shell would do to a value that was pasted into a script without quoting.

use std::ops::Range;

use super::parser::parse;
use super::script::Place;

/// The command around `bytes`: its line, and those joined to it by backslashes.
pub(crate) fn command_around(script: &str, bytes: &Range<usize>) -> Range<usize> {
    let ends_command = |&at: &usize| !script[..at].trim_end_matches('\r').ends_with('\\');
    let start = script[..bytes.start].rmatch_indices('\n').map(|(at, _)| at).find(ends_command);
    let end = script[bytes.end..].match_indices('\n').map(|(at, _)| bytes.end + at).find(ends_command);
    start.map_or(0, |at| at + 1)..end.unwrap_or(script.len())
}

/// How the shell would change `value`, which follows `before` in a command, in words that can follow
/// "the shell would". A value that is wrapped in quotes or escaped is taken to be written for the shell.
pub(crate) fn hazard(before: &str, value: &str) -> Option<String> {
    // Where a full stop would stand shows which quote is open.
    let place_after = |text: &str| parse(&format!("{text}.")).places.pop();
    // A line that is cut from its script, such as a branch of `case`, may not parse. Its last word does.
    let before = match place_after(before) {
        Some(Place::Unread) => before.rsplit([' ', '\t', '\n']).next().unwrap_or(before),
        _ => before,
    };
    let outer = place_after(before);
    let is_unquoted = outer == Some(Place::Word);
    let mut places = parse(&format!("{before}{value}.")).places;
    let end = places.pop();
    let places = &places[before.len()..];

    let last = value.len().saturating_sub(1);
    let is_wrapped = is_unquoted
        && last > 0
        && ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    for (at, character) in value.char_indices() {
        let rest = &value[at + character.len_utf8()..];
        let is_brace_list = || rest.split_once('}').is_some_and(|(inner, _)| inner.contains(','));
        return Some(match (places[at], character) {
            (Place::Quote, _) if is_wrapped && (at == 0 || at == last) => continue,
            (Place::Quote, _) => format!("take its {character} as a quote"),
            (Place::Blank, ' ' | '\t') => "split it at its white space".to_owned(),
            (Place::Operator, '\n') => "end the command at its line break".to_owned(),
            (Place::Operator, '<' | '>') => format!("take its `{character}` as a redirection"),
            (Place::Operator | Place::Unread, _) => format!("end the command at its `{character}`"),
            (Place::Expansion, _) => format!("expand what follows its {character}"),
            (Place::Word, '{') if is_brace_list() => "expand what follows its {".to_owned(),
            (Place::Escape, _) if rest.starts_with(|next: char| next.is_alphanumeric() || next == '.') => {
                "drop its backslash".to_owned()
            }
            _ => continue,
        });
    }
    (end != outer).then(|| "join it to what follows".to_owned())
}
