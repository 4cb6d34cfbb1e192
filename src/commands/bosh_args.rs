//! `args` and `init --from`: between a deployment's inputs and the arguments of `bosh deploy`.

use std::fs::{self, OpenOptions};
use std::io::Write;

use camino::{Utf8Path, Utf8PathBuf};

use crate::bosh::vars::{flag_text, flag_value};
use crate::diagnostic::secrets::{holds_credential, names_credential, variable_names_credential};
use crate::diagnostic::{Diagnostic, Outcome, Result, Rule, list};
use crate::source::{STANDARD_INPUT, paths};
use crate::workspace::{Inputs, Settings};
use crate::yaml::{self, Map, Node};

/// The arguments that make `bosh deploy` or `bosh interpolate` read the same manifest, operations and variables.
///
/// They hold the values of variables as they were given, secret or not.
pub fn bosh_args(inputs: &Inputs) -> Result<Vec<String>> {
    // A path that starts with a dash would be taken for a flag.
    let word = |path: &Utf8PathBuf| match path.as_str().starts_with('-') && path != STANDARD_INPUT {
        true => format!("./{path}"),
        false => path.to_string(),
    };
    let sources = &inputs.variables;
    let mut args = vec![word(&inputs.manifest)];
    let mut add = |flag: &str, value: String| args.extend([flag.to_owned(), value]);
    for path in &inputs.ops_files {
        add("-o", word(path));
    }
    if let Some(path) = &sources.store {
        add("--vars-store", word(path));
    }
    for prefix in &sources.env_prefixes {
        add("--vars-env", prefix.clone());
    }
    for path in &sources.vars_files {
        add("-l", word(path));
    }
    for (name, path) in &sources.var_files {
        add("--var-file", format!("{name}={path}"));
    }
    for setting in &sources.from_settings {
        // bosh would put a `-v` over a `--var-file`, which wins here.
        if sources.var_files.iter().all(|(name, _)| *name != *setting.name) {
            add(
                "-v",
                assignment(&setting.name, &setting.value).map_err(|error| error.at(&setting.name.origin))?,
            );
        }
    }
    for (name, text) in &sources.vars {
        add("-v", format!("{name}={text}"));
    }
    for (name, text) in &sources.strings {
        add("-v", assignment(name, &text.as_str().into())?);
    }
    Ok(args)
}

fn assignment(name: &str, value: &Node) -> Result<String> {
    flag_text(value).map(|text| format!("{name}={text}")).ok_or_else(|| {
        Diagnostic::new(Rule::Variable, format!("no `-v` gives bosh the value of `{name}`"))
            .help("move it to a vars file")
    })
}

/// Writes a `jobsmith.yml` that names `inputs` into `directory`. The value is its path. It overwrites nothing.
///
/// A value that looks like a credential is not written, since the file is meant to be committed. Its variable is
/// listed under `external-vars`, and a note says so.
pub fn init_from(directory: &Utf8Path, inputs: &Inputs) -> Outcome<Utf8PathBuf> {
    let path = paths::simplified(&directory.join(Settings::FILE));
    let written = settings_for(directory, inputs).and_then(|(settings, withheld)| {
        let create = || OpenOptions::new().write(true).create_new(true).open(&path);
        let mut file = fs::create_dir_all(directory).and_then(|()| create()).map_err(|error| {
            Diagnostic::io("write", &path, &error).help("`init` overwrites nothing: choose another directory")
        })?;
        file.write_all(yaml::write(&settings).as_bytes()).map_err(|error| {
            let _ = fs::remove_file(&path);
            Diagnostic::io("write", &path, &error)
        })?;
        Ok(withheld)
    });
    match written {
        Ok(withheld) if withheld.is_empty() => Outcome::new(Some(path), Vec::new()),
        Ok(withheld) => {
            let note = format!(
                "left out the values of {}, which look like credentials; they are under `external-vars`, so keep passing them to bosh",
                list(withheld)
            );
            Outcome { notes: vec![note], ..Outcome::new(Some(path), Vec::new()) }
        }
        Err(error) => Outcome::new(None, vec![error]),
    }
}

/// The settings, and the names of the variables whose values are left out of them.
fn settings_for(directory: &Utf8Path, inputs: &Inputs) -> Result<(Node, Vec<String>)> {
    let path = |path: &Utf8PathBuf| -> Result<Node> {
        if path == STANDARD_INPUT || path.starts_with("/dev") || path.starts_with("/proc") {
            let error =
                Diagnostic::new(Rule::File, format!("{path} is not a file, so the settings cannot name it"));
            return Err(error.help("save its text in a file, and name that"));
        }
        Ok(if path.is_absolute() { path.clone() } else { paths::relative(path, directory) }.as_str().into())
    };
    let paths = |all: &[Utf8PathBuf]| all.iter().map(path).collect::<Result<Vec<_>>>().map(Node::from);
    let sources = &inputs.variables;
    let (mut values, mut external, mut var_files) = (Map::default(), Map::default(), Map::default());
    let typed = sources.vars.iter().map(|(name, text)| Ok((name, flag_value(name, text)?)));
    for given in typed
        .chain(sources.strings.iter().map(|(name, text)| Ok::<_, Diagnostic>((name, text.as_str().into()))))
    {
        let (name, value) = given?;
        let mut is_secret = variable_names_credential(name) && value.as_bool().is_none();
        value.walk(&mut |part| is_secret |= part.as_str().is_some_and(holds_credential));
        is_secret |= value.keys().any(|key| names_credential(&key));
        match is_secret {
            true => external.insert(name.as_str().into(), value.map_scalars(&mut |_| "password".into())),
            false => values.insert(name.as_str().into(), value),
        };
    }
    for (name, file) in &sources.var_files {
        var_files.insert(name.as_str().into(), path(file)?);
    }
    let releases = inputs.releases.paths.iter().map(|(name, release)| {
        let release = path(release)?.key_text().into_owned();
        Ok(Node::from(name.as_ref().map_or(release.clone(), |name| format!("{name}={release}"))))
    });
    let withheld = external.keys().map(|name| name.key_text().into_owned()).collect();
    let keys = [
        ("manifest", path(&inputs.manifest)?),
        ("ops-files", paths(&inputs.ops_files)?),
        ("vars", values.into()),
        ("vars-files", paths(&sources.vars_files)?),
        ("var-files", var_files.into()),
        ("vars-env", Node::list(sources.env_prefixes.iter().map(String::as_str))),
        ("vars-store", sources.store.as_ref().map(path).transpose()?.unwrap_or_default()),
        ("external-vars", external.into()),
        ("releases", releases.collect::<Result<Vec<_>>>()?.into()),
        ("releases-dirs", paths(&inputs.releases.directories)?),
        ("cloud-configs", paths(&inputs.cloud_configs)?),
        ("runtime-configs", paths(&inputs.runtime_configs)?),
    ];
    let is_set = |value: &Node| {
        value.as_str().is_some() || !value.items().is_empty() || value.entries().next().is_some()
    };
    Ok((Node::map(keys.into_iter().filter(|(_, value)| is_set(value))), withheld))
}
