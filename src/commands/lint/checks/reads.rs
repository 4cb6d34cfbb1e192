//! The properties and links that a template asks for by a literal name, as in `if_p("tls.port")`.
//!
//! This is a scan of the text, so that it costs next to nothing and needs no Ruby. It misses computed names.

use std::ops::Range;

use memchr::memmem::Finder;

use crate::bosh::release::{Engine, Job, Template};
use crate::source::Origin;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Property,
    /// A `p` or `if_p` that is called on something, which is a link or one of its instances.
    LinkProperty,
    Link,
}

pub(super) struct Read<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub template: &'a Template,
    /// Of the name in the template.
    pub bytes: Range<usize>,
}

impl Read<'_> {
    pub(super) fn origin(&self) -> Origin {
        self.template.source.at(self.bytes.clone())
    }
}

/// The job's own properties that its templates read.
pub(super) fn properties_of(job: &Job) -> Vec<Read<'_>> {
    job.templates.iter().flat_map(scan).filter(|read| read.kind == Kind::Property).collect()
}

pub(super) fn scan(template: &Template) -> Vec<Read<'_>> {
    let text = template.source.text.as_str();
    let mut reads = Vec::new();
    for code in code(template) {
        for open in memchr::memchr_iter(b'(', text[code.clone()].as_bytes()).map(|at| code.start + at) {
            let before = &text[code.start..open];
            if !matches!(before.as_bytes().last(), Some(b'p' | b'k')) {
                continue;
            }
            let receiver = before.trim_end_matches(|last: char| last.is_alphanumeric() || last == '_');
            let function = &before[receiver.len()..];
            let kind = match function {
                // `else_if_p` follows a dot too, but reads the job's own.
                "p" | "if_p" if receiver.ends_with('.') => Kind::LinkProperty,
                "p" | "if_p" | "else_if_p" => Kind::Property,
                "link" | "if_link" | "else_if_link" => Kind::Link,
                _ => continue,
            };
            if receiver.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('#')) {
                continue;
            }
            let arguments = text[open + 1..code.end].trim_start();
            // The second argument of `p` is a default. Alternative names come as a list.
            let (mut rest, has_several) = match arguments.strip_prefix('[') {
                Some(list) => (list, true),
                None => (arguments, function.ends_with("if_p")),
            };
            while let Some((name, after)) = literal(rest) {
                let end = code.end - after.len() - 1;
                reads.push(Read { kind, name, template, bytes: end - name.len()..end });
                rest = after.trim_start().strip_prefix(',').filter(|_| has_several).unwrap_or("");
            }
        }
    }
    reads
}

/// Whether `name` is the dotted name `outer` or lies below it.
pub(super) fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The parts of a template that are code.
fn code(template: &Template) -> Vec<Range<usize>> {
    let text = template.source.text.as_str();
    match template.engine {
        Engine::Verbatim => Vec::new(),
        Engine::Jinja => std::iter::once(0..text.len()).collect(),
        Engine::Erb => {
            let (opening, closing) = (Finder::new("<%"), Finder::new("%>"));
            let (mut tags, mut done) = (Vec::new(), 0);
            while let Some(start) = opening.find(&text.as_bytes()[done..]).map(|at| done + at + 2) {
                done = closing.find(&text.as_bytes()[start..]).map_or(text.len(), |at| start + at);
                if !text[start..].starts_with(['#', '%']) {
                    tags.push(start..done);
                }
            }
            tags
        }
    }
}

/// The quoted name that `code` starts with, if it is a whole argument, and what follows its closing quote.
pub(super) fn literal(code: &str) -> Option<(&str, &str)> {
    let code = code.trim_start();
    let quote = code.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let (name, after) = code[1..].split_once(quote)?;
    let is_plain = !name.is_empty() && !name.contains(['#', '\\', '\n']);
    (is_plain && after.trim_start().starts_with([',', ')', ']'])).then_some((name, after))
}
