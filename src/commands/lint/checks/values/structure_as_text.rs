//! Maps that an ERB template prints as if they were text, which gives Ruby's `{"key" => "value"}`.
//!
//! The usual cause is `((tls))` for `((tls.ca))`, which also puts the private key into a public file.

use memchr::memmem;

use crate::bosh::release::Engine;
use crate::commands::lint::checks::reads;
use crate::commands::lint::checks::rendered::{self, Text, is_operators};
use crate::diagnostic::{Diagnostic, Rule, list};
use crate::workspace::render::RenderedJob;
use crate::yaml::Node;

pub(crate) fn check(job: &RenderedJob) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for file in rendered::distinct(job) {
        let source = &file.template.source.text;
        let is_meant = || file.path().ends_with(".rb") || source.contains(".inspect");
        let only_validates = || source.contains("raise") && !rendered::is_read(job, file.path());
        if file.template.engine == Engine::Erb
            && memmem::find(file.text.as_bytes(), b"=>").is_some()
            && !is_meant()
            && let Some((map, offset)) = printed_map(&file)
            && (map.get("private_key").is_some() || !only_validates())
        {
            found.push(finding(&file, map, offset));
        }
    }
    found
}

/// The operator's map that is in the file, and where.
fn printed_map<'a>(file: &Text<'a>) -> Option<(&'a Node, usize)> {
    let job = file.job;
    // Certificates all start alike, so look first at those that this template names.
    let mut named = Vec::new();
    for read in reads::scan(file.template) {
        let linked = job.links.iter().filter_map(|(_, link)| link.data.get("properties")?.dig(read.name));
        match read.kind {
            reads::Kind::Property => named.extend(job.properties.dig(read.name)),
            reads::Kind::LinkProperty => named.extend(linked),
            reads::Kind::Link => {}
        }
    }
    let mut maps = Vec::new();
    for value in named.into_iter().chain([&job.properties]) {
        value.walk(&mut |node| {
            if node.as_map().is_some() && is_operators(&node.origin) {
                maps.push(node);
            }
        });
    }
    // Inside a quoted string the same text has backslashes, and Ruby before 3.4 prints no spaces.
    let squeezed = |text: &str| {
        text.chars().take(200).filter(|character| !"\\ ".contains(*character)).collect::<String>()
    };
    let arrows = file.text.match_indices("=>").filter_map(|(arrow, _)| {
        let from = file.text.floor_char_boundary(arrow.saturating_sub(100));
        Some(from + file.text[from..arrow].rfind('{')?)
    });
    for offset in arrows.take(100) {
        let printed = squeezed(&file.text[offset..]);
        if let Some(map) =
            maps.iter().find(|map| opening(map).is_some_and(|start| printed.starts_with(&squeezed(&start))))
        {
            return Some((map, offset));
        }
    }
    None
}

/// How Ruby's notation of a map begins.
fn opening(map: &Node) -> Option<String> {
    let (key, value) = map.entries().next()?;
    let is_plain = |character: &char| character.is_ascii_alphanumeric() || " -_.:/".contains(*character);
    let start = value
        .as_str()
        .map(|text| format!("\"{}", String::from_iter(text.chars().take(40).take_while(is_plain))));
    Some(format!("{{\"{}\"=>{}", key.as_str()?, start.unwrap_or_default()))
}

fn finding(file: &Text, map: &Node, offset: usize) -> Diagnostic {
    let message = format!(
        "the job `{}` wants text here, and writes this map into {} in Ruby's notation",
        file.job.spec.name,
        file.path()
    );
    let mut error = Diagnostic::new(Rule::StructureAsText, message)
        .at(&map.origin)
        .note_at("written here", &file.origin(offset));
    if map.get("private_key").is_some() {
        error = error.note("the private key is written with it");
    }
    let parts = ["ca", "certificate", "private_key", "public_key", "username", "password"];
    let parts: Vec<&str> = parts.into_iter().filter(|part| map.get(part).is_some()).collect();
    if parts.is_empty() {
        // A few programs, such as Logstash, read this notation.
        error.into_warning().help("give it text; if this is text with a colon, write it in quotes")
    } else {
        error.help(format!("give it only one of {}, as in ((NAME.{}))", list(&parts), parts[0]))
    }
}
