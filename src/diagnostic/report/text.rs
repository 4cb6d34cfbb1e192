//! One diagnostic with excerpts of its sources.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Renderer, Snippet};

use crate::diagnostic::{Diagnostic, Secrets};
use crate::source::{Origin, Role};

/// Longer lines, as in minified JSON, are named but not quoted.
const LONGEST_EXCERPT: usize = 1000;

pub(crate) fn render(diagnostic: &Diagnostic, secrets: &Secrets) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(diagnostic.headline()).id(diagnostic.rule);
    let mut main = Group::with_title(title).elements(place(&diagnostic.origin, secrets));
    let mut others = Vec::new();
    for (note, origin) in &diagnostic.notes {
        match place(origin, secrets) {
            Some(place) => others.push(Group::with_title(Level::NOTE.primary_title(note)).element(place)),
            None => main = main.element(Level::NOTE.message(note)),
        }
    }
    others.insert(0, main.elements(diagnostic.help.as_ref().map(|help| Level::HELP.message(help))));
    Renderer::styled().render(&others) + "\n\n"
}

fn place<'a>(origin: &'a Origin, secrets: &Secrets) -> Option<Element<'a>> {
    let source = origin.source()?;
    let bytes = source.line_bytes(origin.line());
    if source.role == Role::Variable {
        return Some(annotate_snippets::Origin::path(&source.name).into());
    }
    if source.role.is_secret() || bytes.len() > LONGEST_EXCERPT || bytes.is_empty() {
        return Some(annotate_snippets::Origin::path(&source.name).line(origin.line()).into());
    }
    let line = &source.text[bytes.clone()];
    let shown = secrets.line(source, origin.line());
    let within = |at: usize| line.floor_char_boundary(at.clamp(bytes.start, bytes.end) - bytes.start);
    let marked: Range<usize> = if shown == line {
        within(origin.bytes().start)..within(origin.bytes().end)
    } else {
        shown.len() - shown.trim_start().len()..shown.len()
    };
    let snippet = Snippet::source(shown).path(&source.name).line_start(origin.line());
    Some(snippet.annotation(AnnotationKind::Primary.span(marked)).into())
}
