//! Writes values into a shell script.
//!
//! Each value is quoted for the place that the shell parser gives its hole. The result is then parsed
//! again, and refused unless the template's own text is read as before and every value is only text.

use super::draft::{Draft, Edit, HOLE, Hole, Setting, Slot, Written, substitute};
use super::language::Language;
use super::text::{items, words};
use crate::diagnostic::Result;
use crate::engines::jinja::shell::{self, Place, Role, Script, Word};
use crate::yaml::Node;

/// No keyword or file descriptor is longer, even with a hole for each character.
const SHORT_WORD: usize = 32;

const OTHER_SHELLS: [&str; 8] = ["csh", "elvish", "fish", "pwsh", "tclsh", "tcsh", "wish", "xonsh"];

/// One word, or one for each item of a list.
pub(crate) fn quote(node: &Node) -> Result<String> {
    words(node, single_quoted)
}

pub(super) fn setting(text: &str) -> Setting {
    match shell::parse(&format!("{text}{HOLE}")).places.last() {
        Some(Place::SingleQuoted | Place::DoubleQuoted | Place::Comment | Place::HereDocument { .. }) => {
            Setting::Quotes
        }
        _ => Setting::Code,
    }
}

/// Whether the text is more than one unquoted word.
pub(super) fn is_code(text: &str) -> bool {
    let script = shell::parse(text.trim());
    script.error.is_none() && script.places.iter().any(|place| *place != Place::Word)
}

pub(super) fn edits(draft: &Draft) -> Written<Vec<Edit<'_>>> {
    if is_for_another_shell(&draft.text) {
        return draft.holes.iter().map(|hole| Ok(hole.edit(hole.slot.unquotable()?))).collect();
    }
    let script = shell::parse(&draft.text);
    // What follows the last value has no bearing on it, and may be an archive's payload.
    if let Some(error) = &script.error
        && draft.holes.last().is_some_and(|last| error.at < last.bytes.end)
    {
        return Err(draft.not_understood(Language::Shell, error.at, error.message));
    }
    let mut edits = Vec::new();
    for hole in &draft.holes {
        edits.push(hole.edit(write(draft, &script, hole)?));
    }
    check_evaluated(draft, &script)?;
    check_here_documents(draft, &script)?;
    verify(draft, &script, &edits)?;
    Ok(edits)
}

/// Whether the `#!` line names a shell whose quoting is not POSIX's, so that only a plain word is safe.
fn is_for_another_shell(script: &str) -> bool {
    let line = script.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
    line.split([' ', '\t', '/']).any(|word| OTHER_SHELLS.contains(&word))
}

fn write(draft: &Draft, script: &Script, hole: &Hole) -> Written<String> {
    let slot = &hole.slot;
    let text = || match slot.text()? {
        text if text.contains('\0') => Err(slot.unwritable("in a shell script", "a shell cannot hold NUL")),
        text => Ok(text),
    };
    match script.places[hole.bytes.start] {
        Place::Word => write_word(draft, script.word_at(hole.bytes.start), slot),
        Place::SingleQuoted => Ok(in_single_quotes(text()?)),
        Place::DoubleQuoted => Ok(escaped(text()?, "\\$`\"")),
        Place::HereDocument { expands } => Ok(escaped(text()?, if expands { "\\$`" } else { "" })),
        Place::Comment => slot.in_comment(),
        Place::Unquotable => slot.unquotable(),
        Place::Escaped => Err(slot.follows_backslash()),
        _ => {
            Err(slot.refuse("a value cannot be the delimiter of a here-document", "write the delimiter out"))
        }
    }
}

fn write_word(draft: &Draft, word: Option<&Word>, slot: &Slot) -> Written<String> {
    let quoted = slot.locate(quote(&slot.node))?;
    let Some(word) = word else { return Ok(quoted) };
    if word.role == Role::Single && items(&slot.node).len() > 1 {
        let why = "a list is several words, and an assignment or a redirection takes one";
        return Err(slot.refuse(why, "pass it through `join`, or write `name=({{ list }})`"));
    }
    if !would_be_syntax(draft, word, &quoted) {
        return Ok(quoted);
    }
    let always_quoted = items(&slot.node).iter().map(|item| single_quoted(item.text().unwrap_or_default()));
    Ok(always_quoted.collect::<Vec<_>>().join(" "))
}

/// Whether a value that needs no quotes in most words would be more than text in this one.
fn would_be_syntax(draft: &Draft, word: &Word, value: &str) -> bool {
    if word.has_brace && (value.contains(',') || value.contains("..")) {
        return true;
    }
    let is_number = |text: &str| text.parse::<i64>().is_ok();
    match word.role {
        Role::Condition => value.starts_with('-') && !is_number(value),
        Role::Regex => value.contains(['.', '+']),
        Role::First => {
            short_word(draft, word).is_some_and(|text| text.split(' ').next().is_some_and(shell::is_keyword))
        }
        Role::Argument | Role::Single => {
            draft.text[word.bytes.end..].starts_with(['<', '>'])
                && short_word(draft, word).is_some_and(|text| text.rsplit(' ').next().is_some_and(is_number))
        }
        Role::ArgumentOfExec => false,
    }
}

/// The word with its values in it, if it is short enough to be a keyword or a file descriptor.
fn short_word(draft: &Draft, word: &Word) -> Option<String> {
    if word.bytes.len() > SHORT_WORD {
        return None;
    }
    let values: Option<Vec<_>> =
        draft.holes_in(&word.bytes).iter().map(|hole| quote(&hole.slot.node).ok()).collect();
    Some(substitute(&draft.text[word.bytes.clone()], &values?))
}

/// Bash runs a `$(…)` that it finds in a subscript, however the subscript was quoted.
fn check_evaluated(draft: &Draft, script: &Script) -> Written<()> {
    for hole in script.evaluated.iter().flat_map(|bytes| draft.holes_in(bytes)) {
        if items(&hole.slot.node)
            .iter()
            .filter_map(Node::text)
            .any(|text| text.contains(['$', '`', '[', ']']))
        {
            let help = "bash would run what follows a `$` or a backquote there, even in quotes";
            return Err(hole.slot.unwritable("in a subscript or a comparison of numbers", help));
        }
    }
    Ok(())
}

/// A shell changes the lines of a here-document before it reads the quotes in them.
fn check_here_documents(draft: &Draft, script: &Script) -> Written<()> {
    for document in &script.here_documents {
        for hole in draft.holes_in(&document.body) {
            let slot = &hole.slot;
            let Ok(text) = slot.text() else { continue };
            let is_nested = !matches!(script.places[hole.bytes.start], Place::HereDocument { .. });
            if is_nested && text.contains('\n') {
                let help = "put the value in a variable before the here-document";
                return Err(slot.unwritable("in a `$(…)` inside a here-document", help));
            }
            if document.strips_tabs && loses_tabs(draft, hole, text) {
                return Err(
                    slot.unwritable("after `<<-`, which drops tabs at the start of a line", "use `<<`")
                );
            }
        }
    }
    Ok(())
}

/// Whether `<<-` would drop a tab of the value, or one that the value moves to the start of a line.
fn loses_tabs(draft: &Draft, hole: &Hole, text: &str) -> bool {
    let before = draft.text[..hole.bytes.start].trim_end_matches('\t');
    let may_start_line = before.ends_with(['\n', HOLE]);
    let then_tab = draft.text[hole.bytes.end..].starts_with('\t');
    text.contains("\n\t")
        || may_start_line && (text.starts_with('\t') || text.is_empty() && then_tab)
        || text.ends_with('\n') && then_tab
}

fn verify(draft: &Draft, script: &Script, edits: &[Edit]) -> Written<()> {
    let filled = draft.fill(edits);
    let places = shell::parse(&filled.text).places;
    for (number, (edit, inserted)) in edits.iter().zip(&filled.inserted).enumerate() {
        let (place, own) = (script.places[edit.bytes.start], &places[inserted.clone()]);
        // A value answers for the template's text after it, and for the byte before it: a `$` or a
        // backslash there would take on a meaning from the value.
        let end = edits.get(number + 1).map_or(draft.text.len(), |next| next.bytes.start - 1);
        let after = &script.places[edit.bytes.end..end.max(edit.bytes.end)];
        let before = &draft.text[..edit.bytes.start];
        let keeps_before = before.is_empty()
            || before.ends_with(HOLE)
            || places[inserted.start - 1] == script.places[edit.bytes.start - 1];
        if keeps_before && is_only_text(place, own) && places[inserted.end..].starts_with(after) {
            continue;
        }
        let slot = edit.slot;
        return Err(if !keeps_before && before.ends_with('\\') {
            slot.follows_backslash()
        } else if own.first() == Some(&Place::Expansion) || before.ends_with('$') {
            let help = "write `${name}` before it, or `\\$` for a dollar sign";
            slot.refuse("the value would be read as a part of the `$` before it", help)
        } else if matches!(place, Place::HereDocument { .. }) {
            slot.refuse("a line of the value would end the here-document", "use another delimiter")
        } else {
            slot.refuse("the value would change how a shell reads this command", "put it in a variable first")
        });
    }
    Ok(())
}

/// Whether a value that was written for `place` is read as text, with only its own quotes and escapes.
fn is_only_text(place: Place, found: &[Place]) -> bool {
    let has_own_quotes = matches!(place, Place::Word | Place::SingleQuoted);
    let is_text = |found: &Place| match found {
        Place::Escape | Place::Escaped => true,
        Place::Word | Place::Blank | Place::Quote | Place::SingleQuoted => has_own_quotes,
        other => *other == place,
    };
    found.first() != Some(&Place::Escaped) && found.iter().all(is_text)
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", in_single_quotes(text))
}

fn in_single_quotes(text: &str) -> String {
    text.replace('\'', r"'\''")
}

fn escaped(text: &str, special: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if special.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
