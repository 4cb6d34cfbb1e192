//! What a shell would do to a piece of a script. Nothing is run.

use std::ops::Range;

/// The command around `bytes`: its line, and those joined to it by backslashes.
pub(crate) fn command(script: &str, bytes: &Range<usize>) -> Range<usize> {
    let ends_command = |&at: &usize| !script[..at].trim_end_matches('\r').ends_with('\\');
    let start = script[..bytes.start].rmatch_indices('\n').map(|(at, _)| at).find(ends_command);
    let end = script[bytes.end..].match_indices('\n').map(|(at, _)| bytes.end + at).find(ends_command);
    start.map_or(0, |at| at + 1)..end.unwrap_or(script.len())
}

/// How the shell would change `value`, which follows `before` in a command. A value that the
/// operator has wrapped in quotes or escaped is taken to be written for the shell.
pub(crate) fn hazard(before: &str, value: &str) -> Option<String> {
    let mut scanner = Scanner::default();
    for character in before.chars() {
        scanner.step(character);
    }
    let (outer, last) = (scanner.quote, value.len().saturating_sub(1));
    let is_wrapped = outer.is_none()
        && last > 0
        && ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    for (at, character) in value.char_indices() {
        let effect = match scanner.step(character) {
            Some(Effect::Quotes) if is_wrapped && (at == 0 || at == last) => continue,
            Some(Effect::Expands)
                if character == '{'
                    && !value[at..].split_once('}').is_some_and(|(inner, _)| inner.contains(',')) =>
            {
                continue;
            }
            None => continue,
            Some(effect) => effect,
        };
        return Some(match effect {
            Effect::Splits => "split it at its white space".to_owned(),
            Effect::Quotes => format!("take its {character} as a quote"),
            Effect::Redirects => format!("take its `{character}` as a redirection"),
            Effect::Ends if character == '\n' => "end the command at its line break".to_owned(),
            Effect::Ends => format!("end the command at its `{character}`"),
            Effect::Expands => format!("expand what follows its {character}"),
            Effect::Unescapes => "drop its backslash".to_owned(),
        });
    }
    (scanner.escaped || scanner.quote != outer).then(|| "join it to what follows".to_owned())
}

enum Effect {
    Splits,
    Quotes,
    Redirects,
    Ends,
    Expands,
    Unescapes,
}

#[derive(Default)]
struct Scanner {
    quote: Option<char>,
    escaped: bool,
}

impl Scanner {
    fn step(&mut self, character: char) -> Option<Effect> {
        if std::mem::take(&mut self.escaped) {
            let needless = character.is_alphanumeric() || character == '.';
            return (self.quote.is_none() && needless).then_some(Effect::Unescapes);
        }
        match (self.quote, character) {
            (None, '"' | '\'') => self.quote = Some(character),
            (Some(quote), _) if quote == character => self.quote = None,
            (Some('\''), _) => return None,
            (_, '\\') => {
                self.escaped = true;
                return None;
            }
            (_, '$' | '`') | (None, '{') => return Some(Effect::Expands),
            (None, ' ' | '\t') => return Some(Effect::Splits),
            (None, '<' | '>') => return Some(Effect::Redirects),
            (None, '\n' | ';' | '&' | '|' | '(' | ')') => return Some(Effect::Ends),
            _ => return None,
        }
        Some(Effect::Quotes)
    }
}
