//! What must stay in step with the source: rule pages, the schema of the settings, help, and the order of stages.

use std::collections::BTreeMap;
use std::path::Path;

use jobsmith::Rule;
use regex::Regex;

use crate::support::{Run, Scratch, assert_mentions, assert_omits};

const TOP: &str = env!("CARGO_MANIFEST_DIR");

fn sources() -> BTreeMap<String, String> {
    let mut sources = Scratch::new().tree(&format!("{TOP}/src"));
    sources.retain(|path, _| path.ends_with(".rs"));
    sources
}

#[test]
fn every_rule_in_the_source_has_a_page_and_every_page_a_rule() {
    let source: String = sources().into_values().collect();
    for rule in Rule::ALL {
        let default = format!("Default: {:?}.", rule.severity()).to_lowercase();
        assert!(
            rule.page().to_lowercase().starts_with(&default),
            "the page of {} must start: {default}",
            rule.name()
        );
        assert!(
            Regex::new(&format!(r"(Rule|Self)::{rule:?}\b")).unwrap().is_match(&source),
            "nothing reports {rule:?}"
        );
    }
    let manual: String = Scratch::new().tree(&format!("{TOP}/docs")).into_values().collect();
    let heading = Regex::new(r"\n## ([a-z0-9-]+)\n\nDefault: ").unwrap();
    let mut pages: Vec<_> = heading.captures_iter(&manual).map(|found| found[1].to_owned()).collect();
    pages.sort();
    assert_eq!(pages, Vec::from_iter(Rule::ALL.iter().map(|rule| rule.name())));
}

/// The table in docs/architecture.md is the order.
#[test]
fn a_folder_imports_only_those_above_it() {
    let page = std::fs::read_to_string(Path::new(TOP).join("docs/architecture.md")).unwrap();
    let order: Vec<&str> =
        page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0)).collect();
    let rank = |name: &str| {
        order.iter().position(|known| *known == name).unwrap_or_else(|| panic!("{name} is not in the table"))
    };
    let import = Regex::new(r"(?m)^[^/\n]*crate::(\w+)").unwrap();
    for (path, text) in sources().iter().filter(|(path, _)| path.contains('/')) {
        let folder = path.split('/').next().unwrap();
        for found in import.captures_iter(text) {
            let is_front_end = ["cli", "lsp"].contains(&folder);
            assert!(is_front_end || rank(&found[1]) <= rank(folder), "{path} imports {}", &found[1]);
        }
    }
}

/// `UPDATE_SCHEMA=1` rewrites it.
#[test]
fn the_schema_of_the_settings_is_current() {
    let schema = schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<jobsmith::Settings>();
    let (path, text) = (Path::new(TOP).join("schemas/jobsmith.json"), format!("{:#}\n", schema.as_value()));
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
    let validator = jsonschema::validator_for(schema.as_value()).unwrap();
    assert!(validator.is_valid(&serde_yaml::from_str(include_str!("../../jobsmith.yml")).unwrap()));
    assert!(!validator.is_valid(&serde_json::json!({"ops_files": []})));
}

#[test]
fn every_command_has_examples_a_man_page_and_completions() {
    let scratch = Scratch::new();
    scratch.run(&["man", "man1"]).succeeded();
    let completions = scratch.run(&["completions", "bash"]).succeeded().stdout;
    scratch
        .write("completions.bash", &completions)
        .command("bash")
        .args(["-n", "completions.bash"])
        .run()
        .succeeded();
    for command in [
        "interpolate",
        "render",
        "lint",
        "explain",
        "diff",
        "test",
        "patch",
        "flags check",
        "flags import",
        "init",
        "fetch",
        "vars",
        "args",
        "certs",
        "certs renew",
        "certs rotate-ca",
        "ops diff",
        "ops set",
        "spec",
        "lsp",
    ] {
        let words: Vec<_> = command.split(' ').chain(["--help"]).collect();
        assert_mentions(&scratch.run(&words).succeeded().stdout, &["Examples:"]);
        assert_mentions(
            &scratch.read(&format!("man1/jobsmith-{}.1", command.replace(' ', "-"))),
            &["SYNOPSIS"],
        );
        assert_mentions(&completions, &[words[0]]);
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let scratch = Scratch::new();
    let on_terminal = || {
        let mut script = scratch.command("script");
        script
            .args(["-qec", &format!("'{}' lint absent.yml", crate::support::BINARY), "/dev/null"])
            .env("TERM", "xterm");
        script
    };
    assert_mentions(&on_terminal().env_remove("NO_COLOR").run().stdout, &["\u{1b}[", "absent.yml"]);
    assert_omits(&on_terminal().run().stdout, &["\u{1b}["]);
    assert_omits(
        &scratch.jobsmith(&["lint", "absent.yml"]).env_remove("NO_COLOR").run().stdout,
        &["\u{1b}["],
    );
}
