//! The flags in a program's help and log, with the types that it shows when it is given wrong values.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::executable::Executable;
use super::recipe::{Recipe, pattern};
use crate::diagnostic::Result;
use crate::kubernetes::catalog::{Catalog, FlagKind, FlagSpec, Words};

/// A flag as the program shows it.
#[derive(Default)]
struct HelpEntry {
    type_word: Option<String>,
    default: Option<String>,
    prose: String,
}

/// Fills in a catalogue's flags and values.
pub(super) fn read(program: &Executable, help: &str, recipe: &Recipe, catalog: &mut Catalog) -> Result<()> {
    let mut shown = if recipe.untyped_help { untyped(help)? } else { typed(help)? };
    if !recipe.refused.is_empty() {
        let log = program.ask(recipe.refused.iter().chain(["-v=2"]))?.text;
        for found in pattern(r#"FLAG: --([\w-]+)="(.*)""#)?.captures_iter(&log) {
            let default = Some(found[2].to_owned());
            shown.entry(found[1].to_owned()).or_insert(HelpEntry { default, ..HelpEntry::default() });
        }
    }
    for name in recipe.hidden.iter() {
        let answer = program.try_flag(name, "1")?.text;
        if !answer.contains("not defined") && !answer.contains("unknown flag") {
            shown.entry(name.to_owned()).or_default();
        }
    }
    let specs = shown.par_iter().map(|(name, shown)| Ok((name.clone(), spec(program, name, shown)?)));
    catalog.flags = specs.collect::<Result<_>>()?;
    let list =
        pattern(r"(?:Preferred values|Insecure values|Possible values|All controllers|list of): ([\w, -]+)")?;
    for (name, shown) in shown.iter().filter(|(name, _)| recipe.listed.contains(name)) {
        let lists = list.captures_iter(&shown.prose).map(|found| found.extract::<1>().1[0]);
        let values: Words = lists.flat_map(|list| list.split(',')).map(str::trim).collect();
        if !values.is_empty() {
            catalog.values.insert(name.clone(), values);
        }
    }
    Ok(())
}

/// The help of Kubernetes: `--name type   prose (default x)`, with more prose indented below.
fn typed(help: &str) -> Result<BTreeMap<String, HelpEntry>> {
    let start = pattern(r"(?m)^(?: {6}|  -\w, )--([\w-]+)(?: (\S+))?(?:  |$)")?;
    let default = pattern(r#"(?m)\(default (?:"([^"]*)"|([^ ]*))\)(?: \(DEPRECATED: .*)?$"#)?;
    let starts: Vec<_> = start.captures_iter(help).collect();
    let ends = starts.iter().skip(1).map(|next| next.get_match().start()).chain([help.len()]);
    let flags = starts.iter().zip(ends).map(|(found, end)| {
        let prose = help[found.get_match().end()..end].split("\n\n").next().unwrap_or("").trim();
        let default = default.captures_iter(prose).last().and_then(|found| found.get(1).or(found.get(2)));
        let shown = HelpEntry {
            type_word: Some(found.get(2).map_or("bool", |word| word.as_str()).to_owned()),
            default: default.map(|default| default.as_str().to_owned()),
            prose: prose.to_owned(),
        };
        (found[1].to_owned(), shown)
    });
    Ok(flags.collect())
}

/// The help of etcd, which is written by hand: `--name 'default'`.
fn untyped(help: &str) -> Result<BTreeMap<String, HelpEntry>> {
    let line = pattern(r"(?m)^  --([\w-]+)(?: '?([^'\n]*)'?)?(.*)$")?;
    let flags = line.captures_iter(help).map(|found| {
        let default =
            found.get(2).map(|default| default.as_str().to_owned()).filter(|text| !text.contains('$'));
        (found[1].to_owned(), HelpEntry { type_word: None, default, prose: found[3].to_owned() })
    });
    Ok(flags.collect())
}

fn spec(program: &Executable, name: &str, shown: &HelpEntry) -> Result<FlagSpec> {
    let accepts = |value| program.try_flag(name, value).map(|answer| answer.accepted);
    let kind = match shown.type_word.as_deref().unwrap_or("") {
        _ if name == "version" || name == "help" => FlagKind::Switch,
        "bool" => FlagKind::Bool,
        "int" => FlagKind::Int,
        "int32" => FlagKind::Int32,
        "Level" => FlagKind::Level,
        "float" | "float32" => FlagKind::Float,
        "duration" => FlagKind::Duration,
        "quantity" => FlagKind::Quantity,
        "ip" => FlagKind::Ip,
        "ipport" => FlagKind::IpPort,
        "portRange" => FlagKind::PortRange,
        "string" => FlagKind::String,
        "strings" => FlagKind::List,
        "stringArray" | "namedCertKey" | "reserved-memory" => FlagKind::Repeated,
        "[]v1.Taint" => FlagKind::Taints,
        "mapStringBool" => FlagKind::Gates,
        "colonSeparatedMultimapStringString" if name == "feature-gates" => FlagKind::ComponentGates,
        "stringToString" => FlagKind::Pair,
        // One type word stands for four ways to read a map.
        "mapStringString" if accepts("a")? => FlagKind::LooseMap,
        "mapStringString" if accepts("a<b")? => FlagKind::Thresholds,
        "mapStringString" if accepts("a=b,c")? => FlagKind::Pair,
        "mapStringString" => FlagKind::Map,
        _ => probe_kind(program, name)?,
    };
    let deprecated = match shown.type_word {
        Some(_) => shown.prose.contains("DEPRECATED"),
        None => program
            .try_flag(name, if kind == FlagKind::Duration { "1s" } else { "1" })?
            .text
            .contains("deprecated"),
    };
    let default = shown.default.as_deref().map(|default| default.trim_matches(['[', ']']));
    // No rule reads a path, and a default one can depend on the machine.
    let default =
        default.filter(|text| !["", "0", "0s", "false", "<nil>"].contains(text) && !text.starts_with('/'));
    Ok(FlagSpec { kind, deprecated, default: default.map(str::to_owned) })
}

/// Finds a flag's type by the values that it accepts.
fn probe_kind(program: &Executable, name: &str) -> Result<FlagKind> {
    let accepts = |value| program.try_flag(name, value).map(|answer| answer.accepted);
    let answer = program.try_flag(name, "@")?;
    Ok(if answer.accepted {
        FlagKind::String
    } else if answer.text.contains("URL scheme") {
        FlagKind::Urls
    } else if accepts("true")? {
        FlagKind::Bool
    } else if accepts("1s")? {
        FlagKind::Duration
    } else if accepts("1.5")? {
        FlagKind::Float
    } else if accepts("-1")? {
        FlagKind::Int
    } else if accepts("1")? {
        FlagKind::Uint
    } else {
        FlagKind::String
    })
}
