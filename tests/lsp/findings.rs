//! The server's findings are `lint`'s.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::Client;
use crate::fixture::{SETTINGS, WEB, json, replace, shop};
use crate::serve;

/// Each as `file:line rule headline`.
fn published(client: &Client) -> Vec<String> {
    let describe = |file: &str, found: &Value| {
        let (line, message) =
            (found["range"]["start"]["line"].as_u64().unwrap() + 1, found["message"].as_str().unwrap());
        format!("{file}:{line} {} {}", found["code"], message.lines().next().unwrap())
    };
    let mut all: Vec<_> = client
        .findings
        .iter()
        .flat_map(|(file, all)| all.iter().map(|found| describe(file, found)))
        .collect();
    all.sort();
    all
}

fn linted(report: &Value) -> Vec<String> {
    let describe = |found: &Value| {
        let (file, message) = (found["file"].as_str().unwrap(), found["message"].as_str().unwrap());
        format!("{file}:{} {} {}", found["line"], found["rule"], message.lines().next().unwrap())
    };
    let mut all: Vec<_> = report["findings"].as_array().unwrap().iter().map(describe).collect();
    all.sort();
    all
}

#[test]
fn after_any_edits_the_findings_are_those_of_lint_on_the_same_text() {
    let files = [
        ("jobsmith.yml", format!("{SETTINGS}ops-files: [my ops.yml]\nvars-files: [vars.yml]\n")),
        (
            "my ops.yml",
            replace(&format!("{WEB}/title"), "((title))") + &replace(&format!("{WEB}/debug?"), "true"),
        ),
        ("vars.yml", "title: Café\n".to_owned()),
    ];
    let files = files.each_ref().map(|(name, text)| (*name, text.as_str()));
    // The server's copy is never saved.
    let (unsaved, saved) = (shop().and(&files), shop().and(&files));
    let (mut client, mut rng) = (serve(&unsaved), Rng::with_seed(18));
    let names = [
        "my ops.yml",
        "shop.yml",
        "vars.yml",
        "cloud.yml",
        "release/jobs/web/spec",
        "release/jobs/web/templates/web.yml.erb",
    ];
    let mut different = std::collections::BTreeSet::new();
    for _ in 0..40 {
        // Several edits in a row cancel each other's runs.
        for _ in 0..rng.usize(1..4) {
            let name = rng.choice(names).unwrap();
            let mut text: Vec<char> =
                if rng.u8(..3) == 0 { saved.read(name) } else { unsaved.read(name) }.chars().collect();
            let at = rng.usize(..text.len());
            match rng.u8(..4) {
                0 => drop(text.remove(at)),
                1 => text.insert(at, rng.choice(['x', 'é', '😀', ' ', ':', '\n']).unwrap()),
                _ => {}
            }
            let text: String = text.into_iter().collect();
            saved.write(name, &text);
            client.type_in(name, &text);
        }
        client.settle();
        let found = linted(&json(&saved, &["lint"]));
        let root = format!("{}/", unsaved.root().display());
        assert_eq!(Vec::from_iter(published(&client).iter().map(|found| found.replace(&root, ""))), found);
        different.insert(found);
    }
    assert!(different.len() > 10, "{different:?}");
    assert!(!unsaved.path("creds.yml").exists());
}

#[test]
fn an_ops_file_that_nothing_lists_is_tried_on_the_first_environment() {
    let shop = shop();
    let mut client = serve(&shop);
    client.type_in("new.yml", &format!("- type: remove\n  path: {WEB}/title\n"));
    client.type_in("other.yml", "path: no operation\n");
    client.settle();
    let found = published(&client);
    assert!(found.len() == 1 && found[0].starts_with("new.yml:2 \"missing-property\""), "{found:?}");
}

#[test]
fn a_runaway_template_holds_up_neither_answers_nor_the_next_edit() {
    let (shop, template) = (shop(), "release/jobs/db/templates/db.erb");
    let mut client = serve(&shop);
    let hover = client.ask("hover", template, "<% loop {} %><%= p('pass‸word') %>", json!({})).unwrap();
    assert!(hover["contents"]["value"].as_str().unwrap().contains("no default"));
    client.type_in(template, "<%= p('pasword') %>");
    client.settle();
    assert_eq!(client.findings[template][0]["code"], "missing-property");
}

#[test]
fn a_fix_is_offered_at_its_place_after_wide_characters_but_not_in_a_vendored_file() {
    let text = replace(WEB, "{title: '😀é', debgu‸: true}");
    for (vendored, count) in [("", 1), ("ops.yml", 0)] {
        let shop = shop().and(&[(
            "jobsmith.yml",
            &format!("{SETTINGS}ops-files: [ops.yml]\nlint: {{vendored: [{vendored}]}}"),
        )]);
        let mut client = serve(shop.write("ops.yml", "[]"));
        client.type_in("ops.yml", &text.replace('‸', ""));
        client.settle();
        let actions = client.ask_again("codeAction", "ops.yml", &text, json!({})).unwrap();
        assert_eq!(actions.as_array().unwrap().len(), count, "{actions}");
        if let Some(action) = actions.get(0) {
            let range = json!({"start": {"line": 2, "character": 24}, "end": {"line": 2, "character": 29}});
            assert_eq!(
                action["edit"]["changes"][client.uri("ops.yml")],
                json!([{"range": range, "newText": "debug"}])
            );
        }
    }
}
