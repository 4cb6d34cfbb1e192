//! A program's feature gates. Its help lists the alpha and beta ones; the rest are guessed and then tried.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::executable::Executable;
use super::go_binary::GoBinary;
use super::recipe::{Recipe, pattern};
use crate::diagnostic::Result;
use crate::kubernetes::catalog::{Gate, Gates, Stage};

/// `earlier` are the gates of the version before, which may have left the help by graduating.
pub(super) fn read(
    program: &Executable,
    binary: &GoBinary,
    help: &str,
    recipe: &Recipe,
    earlier: &Gates,
) -> Result<Gates> {
    let mut gates = Gates::new();
    for found in pattern(r"(\w+)=true\|false \((ALPHA|BETA) - default=(true|false)\)")?.captures_iter(help) {
        let stage = if &found[2] == "ALPHA" { Stage::Alpha } else { Stage::Beta };
        gates.insert(found[1].to_owned(), Gate { stage, locked: false, default: found[3].parse().ok() });
    }
    // Go's compiler keeps the keys of a large map literal in one array, so each gate lies beside others.
    let is_name =
        |text: &str| text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphanumeric);
    let mut guesses: BTreeSet<&str> = earlier.keys().map(String::as_str).collect();
    guesses.extend(binary.strings_around(&gates.keys().map(String::as_str).collect(), is_name));
    // If the map's values are computed, code adds its entries one after another.
    for near in binary.string_arguments().windows(6) {
        if near.iter().any(|name| gates.contains_key(*name)) {
            guesses.extend(near.iter().copied().filter(|name| is_name(name)));
        }
    }
    guesses.retain(|name| !gates.contains_key(*name));
    let tried = guesses
        .into_par_iter()
        .map(|name| Ok(try_gate(program, recipe, name)?.map(|gate| (name.to_owned(), gate))));
    gates.extend(tried.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(gates)
}

/// Sets a guessed gate both ways. Returns `None` if the program has no such gate.
fn try_gate(program: &Executable, recipe: &Recipe, name: &str) -> Result<Option<Gate>> {
    let set = |value| program.ask(recipe.refused.iter().chain([&*format!("--feature-gates={name}={value}")]));
    let off = set(false)?.text;
    if off.contains("unrecognized feature gate") || off.contains("PreAlpha") {
        return Ok(None);
    }
    let both = off + &set(true)?.text;
    let default = [true, false].into_iter().find(|value| both.contains(&format!("is locked to {value}")));
    let stage = if both.contains("deprecated feature gate") { Stage::Deprecated } else { Stage::Ga };
    Ok(Some(Gate { stage, locked: default.is_some(), default }))
}
