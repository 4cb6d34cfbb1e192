//! Comments that silence findings: `# jobsmith: ignore RULE, RULE` and `# jobsmith: ignore-file RULE`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::Diagnostic;
use crate::source::{Origin, Source};

pub(crate) struct Directive {
    pub rules: Vec<String>,
    pub origin: Origin,
    lines: RangeInclusive<usize>,
}

/// The directives of the files met so far.
#[derive(Default)]
pub(crate) struct Silencer(HashMap<*const Source, Vec<Directive>>);

impl Silencer {
    pub(crate) fn silences(&mut self, found: &Diagnostic) -> bool {
        let Some(source) = found.origin.source() else { return false };
        let line = found.origin.line();
        (self.0.entry(Arc::as_ptr(source)).or_insert_with(|| directives(source)).iter()).any(|directive| {
            directive.lines.contains(&line) && directive.rules.iter().any(|rule| rule == found.rule)
        })
    }
}

pub(crate) fn directives(source: &Arc<Source>) -> Vec<Directive> {
    const MARK: &str = "jobsmith:";
    let directive = |at: usize| {
        let origin = source.at(at..at + MARK.len());
        let line = source.line_bytes(origin.line());
        let before = source.text[line.start..at].trim_end().strip_suffix('#')?.trim_start_matches('\u{feff}');
        // A reason may follow the rules, after ` -- `.
        let after = source.text[at + MARK.len()..line.end].split(" -- ").next()?;
        let mut words = after.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let lines = match words.next()? {
            "ignore-file" => 0..=usize::MAX,
            "ignore" => block(source, origin.line() + usize::from(before.trim().is_empty())),
            _ => return None,
        };
        Some(Directive { rules: words.map(str::to_owned).collect(), origin, lines })
    };
    memchr::memmem::find_iter(source.text.as_bytes(), MARK).filter_map(directive).collect()
}

/// The first line of YAML from `start` on, and the lines that are nested in it.
fn block(source: &Source, start: usize) -> RangeInclusive<usize> {
    let lines = (start..).zip(source.text[source.line_bytes(start).start..].lines());
    let mut lines = lines.filter_map(|(number, line)| {
        let content = line.trim_start_matches([' ', '\u{feff}']);
        let is_item = content == "-" || content.starts_with("- ");
        (!content.is_empty() && !content.starts_with('#')).then_some((
            number,
            line.len() - content.len(),
            is_item,
        ))
    });
    let Some((first, depth, is_item)) = lines.next() else { return start..=start };
    // A key's list may be indented no further than the key.
    let nested =
        lines.take_while(|&(_, indent, item)| indent > depth || (indent == depth && item && !is_item));
    first..=nested.last().map_or(first, |(last, ..)| last)
}
