//! Makes a catalogue from a real program, which never gets as far as starting.
//!
//! A `Recipe` says what to ask the program. Its help and its answers to wrong values give the flags and the
//! gates. The fields of its configuration come from the Go types in its file.

mod executable;
mod gates;
mod go_binary;
mod go_types;
mod help;
mod recipe;

use camino::Utf8Path;
use executable::Executable;
use go_binary::GoBinary;
use recipe::{Recipes, failure, pattern};

use super::catalog::{Catalog, FORMAT, Store, file_name};
use crate::diagnostic::Result;
use crate::source::Files;

/// What to import.
pub(crate) struct Request<'a> {
    pub binary: &'a Utf8Path,
    /// The program's name, if the file has another.
    pub component: Option<&'a str>,
    /// Whether to list the feature gates. A catalogue without them uses kube-apiserver's.
    pub gates: bool,
    /// The user's catalogues, for the gates of the version before.
    pub catalogs: Option<&'a Utf8Path>,
}

/// A catalogue, ready to store.
pub(crate) struct Imported {
    /// The name by which it is found in a directory of catalogues.
    pub file_name: String,
    pub text: String,
}

pub(crate) fn import(request: &Request) -> Result<Imported> {
    let store = Store::new(&Files::default(), request.catalogs);
    let component = request.component.or(request.binary.file_name()).unwrap_or("");
    let recipes = store.read::<Recipes>("import.yml")?.ok_or_else(|| failure("import.yml is missing"))?;
    let recipe = recipes.programs.get(component).ok_or_else(|| {
        failure(format!("jobsmith does not know how to question `{component}` without starting it"))
            .note("if the file has another name than its program, give `--component`")
            .suggest(component, recipes.programs.keys())
    })?;
    let program = Executable::new(request.binary)?;
    let said =
        program.ask(recipe.version.as_ref().map_or(vec!["--version"], |args| args.iter().collect()))?.text;
    let release = pattern(r"\d+\.\d+\.\d+")?.find(&said).map_or("", |found| found.as_str());
    let version = release.parse().map_err(|_| failure(format!("{} prints no version", request.binary)))?;
    let mut catalog =
        Catalog { format: FORMAT, component: component.to_owned(), version, ..Catalog::default() };
    let binary = || {
        GoBinary::new(program.bytes()?)
            .ok_or_else(|| failure(format!("{} is not a 64-bit Linux program", request.binary)))
    };
    if !recipe.types_only {
        let help = program.ask(["--help"])?.text;
        // What stops one program could start another.
        if !pattern(&format!(r"(?m)^(Usage:)?\s+{} \[flags\]", regex::escape(component)))?.is_match(&help) {
            return Err(failure(format!("the help of {} is not that of {component}", request.binary)));
        }
        help::read(&program, &help, recipe, &mut catalog)?;
        if request.gates && !recipe.untyped_help {
            let before = store.versions("kube-apiserver")?.into_iter().rfind(|other| *other < version);
            let earlier = store.catalog("kube-apiserver", before.unwrap_or_default())?.unwrap_or_default();
            catalog.gates = gates::read(&program, &binary()?, &help, recipe, &earlier.gates)?;
        }
    }
    if !recipe.types.is_empty() {
        catalog.types = go_types::read(&binary()?, recipe.types.iter()).unwrap_or_default();
    }
    let body = serde_yaml::to_string(&catalog).map_err(|error| failure(error.to_string()))?;
    Ok(Imported {
        file_name: file_name(component, version),
        text: format!("# Made by `jobsmith flags import` from {component} {release} (Apache-2.0).\n{body}"),
    })
}
