//! Completion, hover, definitions, references and renaming. `‸` marks the cursor.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::Client;
use crate::fixture::{MANIFEST, SETTINGS, WEB, replace, shop};
use crate::serve;
use crate::support::{Scratch, assert_mentions, assert_omits};

const TEMPLATE: &str = "release/jobs/web/templates/web.yml.erb";

fn labels(client: &mut Client, name: &str, text: &str) -> Vec<String> {
    let items = client.ask("completion", name, text, json!({})).unwrap();
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

fn hover(client: &mut Client, name: &str, text: &str) -> String {
    client.ask("hover", name, text, json!({})).unwrap()["contents"]["value"].as_str().unwrap_or("").to_owned()
}

fn place(client: &Client, location: &Value) -> String {
    format!("{}:{}", client.name(&location["uri"]), location["range"]["start"]["line"].as_u64().unwrap() + 1)
}

fn path(text: &str) -> String {
    format!("- type: replace\n  path: {text}")
}

#[test]
fn a_path_is_completed_from_the_manifest_as_it_stands_before_the_operation() {
    let shop = shop();
    let mut client = serve(&shop);
    let (added, removed) = (
        replace("/instance_groups/-", "{name: cache}"),
        "- {type: remove, path: /instance_groups/name=db}\n",
    );
    let later = replace("/instance_groups/-", "{name: later}");
    let text = format!("{added}{removed}{}\n  value: {{half\n{later}", path("/instance_groups/‸"));
    assert_eq!(labels(&mut client, "ops.yml", &text), ["name=web", "name=cache", "-"]);
    assert_eq!(
        labels(&mut client, "ops.yml", &path(&format!("{WEB}/‸"))),
        ["title", "server", "k8s-args", "debug?"]
    );
    assert_eq!(
        labels(
            &mut client,
            "ops.yml",
            "[{type: remove, path: '/instance_groups/0/jobs/0/properties/server/w‸"
        ),
        ["drain_wait", "workers?"]
    );
}

#[test]
fn what_may_be_written_is_offered_in_files_that_do_not_parse() {
    let in_manifest = |old: &str, new: &str| ("shop.yml", MANIFEST.replacen(old, new, 1));
    let in_ops = |at: &str, value: &str| ("ops.yml", replace(at, value));
    let cases = [
        (in_manifest("title: Shop", "title: '😀é'\n      de‸"), "debug"),
        (in_manifest("{drain_wait: 5}", "{'😀': é, w‸"), "workers"),
        (in_manifest("  vm_type: small", "  vm_‸\n  vm_type: ["), "vm_extensions"),
        (in_manifest("vm_type: small", "vm_type: ‸"), "small"),
        (in_manifest("azs: [z1]", "azs: [‸"), "z1"),
        (in_manifest("[{name: default}]", "\n  - name: ‸"), "default"),
        (in_manifest("release: shop", "release: ‸"), "shop"),
        (in_manifest("  - name: web\n", "  - name: ‸\n"), "db"),
        (in_manifest("release: shop", "release: shop\n    consumes:\n      ‸"), "db"),
        (in_manifest("release: shop", "release: shop\n    consumes: {db: {from: ‸"), "db"),
        (in_manifest("title: Shop", "title: a-((‸"), "db_password"),
        (in_ops(&format!("{WEB}/server"), "\n    ‸"), "workers"),
        (
            in_ops(
                "/instance_groups/name=db/jobs/-",
                "\n    properties:\n      ‸\n    name: web\n    release: shop",
            ),
            "title",
        ),
        (in_ops("/instance_groups/name=db/jobs/-", "{name: web, properties: {server: {‸"), "drain_wait"),
        (in_ops("/instance_groups/name=db/vm_type", "‸"), "small"),
        (("ops.yml", "- path: /a\n  ‸".into()), "value"),
        (("cloud.yml", "networks:\n- subnets:\n  - res‸".into()), "reserved"),
        (("jobsmith.yml", format!("{SETTINGS}environments:\n  prod: {{ops‸")), "ops-files"),
        (("jobsmith.yml", format!("{SETTINGS}lint:\n  rules:\n    ‸")), "inline-secret"),
        ((TEMPLATE, "é <%= p('ser‸".into()), "server.workers"),
        ((TEMPLATE, "<% if_p(\"debug\", \"‸".into()), "title"),
        ((TEMPLATE, "<%= link(\"‸".into()), "db"),
        ((TEMPLATE, "<%= link('db').p('‸') %>".into()), "password"),
    ];
    for (((name, text), expected), line_break) in cases.into_iter().zip(["\n", "\r\n"].into_iter().cycle()) {
        let shop = shop();
        let offered = labels(&mut serve(&shop), name, &text.replace('\n', line_break));
        assert!(offered.iter().any(|label| label == expected), "no {expected} in {offered:?} for\n{text}");
    }
}

#[test]
fn flags_gates_fields_and_the_fields_of_variables_are_offered() {
    let starter = Scratch::starter();
    let mut client = serve(&starter);
    let kubelet = "/instance_groups/name=worker/jobs/name=kubelet/properties";
    for (at, value, expected) in [
        ("k8s-args?", "{node‸", "node-labels"),
        ("kubelet-configuration", "{‸", "maxPods"),
        ("kubelet-configuration/featureGates?", "{‸", "GracefulNodeShutdown"),
        ("extra-env?/A", "((etcd_ca.‸", "certificate"),
    ] {
        let offered = labels(&mut client, "ops.yml", &replace(&format!("{kubelet}/{at}"), value));
        assert!(offered.iter().any(|label| label == expected), "no {expected} in {offered:?}");
    }
}

#[test]
fn a_hover_says_what_a_name_is_and_never_shows_a_secret() {
    let shop = shop().and(&[("creds.yml", "db_password: HIDDEN\n")]);
    let mut client = serve(&shop);
    let title = hover(&mut client, "shop.yml", &MANIFEST.replace("title:", "tit‸le:"));
    assert_mentions(&title, &["The name of the site.", "no default", "Set at `shop.yml:15`"]);
    assert_mentions(&hover(&mut client, TEMPLATE, "<%= p('server.wor‸kers') %>"), &["default: 4"]);
    let variable = hover(&mut client, "shop.yml", &MANIFEST.replace("((db_password))", "((db_pa‸ssword))"));
    assert_mentions(&variable, &["# password", "vars store, at `creds.yml:1`"]);
    let property = hover(&mut client, "shop.yml", &MANIFEST.replace("password: ((", "pass‸word: (("));
    let earlier = replace("/instance_groups/name=db/jobs/0/properties/token?", "HIDDEN");
    let target = hover(&mut client, "ops.yml", &(earlier + &path("/instance_groups/name=db/jo‸bs/-")));
    assert_mentions(&target, &["release: shop", "password: ((db_password))", "token: ((token))"]);
    assert_omits(&[variable, property, target].concat(), &["HIDDEN"]);
}

#[test]
fn a_name_leads_to_its_definition() {
    let shop = shop();
    let mut client = serve(&shop);
    for (name, text, expected) in [
        ("ops.yml", path("/instance_groups/name=d‸b/instances"), "shop.yml:18"),
        ("ops.yml", path(&format!("{WEB}/deb‸ug?")), "release/jobs/web/spec:8"),
        (TEMPLATE, "<%= link('d‸b') %>".into(), "shop.yml:25"),
        ("shop.yml", MANIFEST.replace("title:", "ti‸tle:"), "release/jobs/web/spec:5"),
        ("shop.yml", MANIFEST.replace("((db_password))", "((db‸_password))"), "shop.yml:31"),
        ("shop.yml", MANIFEST.replacen("vm_type: small", "vm_type: sm‸all", 1), "cloud.yml:2"),
    ] {
        let location = client.ask("definition", name, &text, json!({})).unwrap();
        assert_eq!(place(&client, &location), expected, "{text}");
    }
}

#[test]
fn a_variable_is_found_and_renamed_in_every_environment() {
    let settings = format!(
        "{SETTINGS}environments:\n  a: {{vars: {{db_password: x}}}}\n  b: {{ops-files: [b.yml], vars-files: [v.yml]}}\n"
    );
    let ops = replace("/variables/name=db_password/options?", "{length: 30}")
        + &replace(&format!("{WEB}/title"), "é((db_password))((db_password2))");
    let shop = shop().and(&[
        ("jobsmith.yml", &settings),
        ("b.yml", &ops),
        ("v.yml", "db_password2: y\n'db_password': x\n"),
    ]);
    let (mut client, text) = (serve(&shop), MANIFEST.replace("((db_password))", "((db_‸password))"));
    let references = client.ask("references", "shop.yml", &text, json!({})).unwrap();
    let mut places: Vec<_> =
        references.as_array().unwrap().iter().map(|location| place(&client, location)).collect();
    places.sort();
    assert_eq!(places, ["b.yml:2", "b.yml:6", "jobsmith.yml:6", "shop.yml:28", "shop.yml:31", "v.yml:2"]);

    let mut rename = |name: &str| client.ask_again("rename", "shop.yml", &text, json!({"newName": name}));
    let changes = rename("pw").unwrap()["changes"].as_object().unwrap().clone();
    let range = json!({"start": {"line": 5, "character": 12}, "end": {"line": 5, "character": 23}});
    assert!(
        changes
            .values()
            .flat_map(|edits| edits.as_array().unwrap())
            .any(|edit| *edit == json!({"range": range, "newText": "pw"}))
    );
    assert_mentions(&rename("db_password2").unwrap_err(), &["already"]);
    assert_mentions(&rename("a.b").unwrap_err(), &["cannot be the name"]);
    shop.write("creds.yml", "db_password: stored\n");
    assert_mentions(&rename("pw").unwrap_err(), &["would be generated anew"]);
}

#[test]
fn no_text_and_no_position_makes_a_request_fail() {
    let shop =
        shop().and(&[("jobsmith.yml", &format!("{SETTINGS}ops-files: [ops.yml]\n")), ("ops.yml", "[]")]);
    let (mut client, mut rng) = (serve(&shop), Rng::with_seed(5));
    let pieces = [
        "- ", "path: ", "value:", "/jobs", "/", "name=é", "\n", "\n  ", "\r\n", "{", "}", "[", "]", ", ",
        "'", "\"", "((", "😀", "|", "#", ": ", "&a ", "?", "\u{1}", "\u{feff}",
    ];
    for _ in 0..300 {
        let mut text: Vec<&str> = (0..rng.usize(1..14)).map(|_| rng.choice(pieces).unwrap()).collect();
        text.insert(rng.usize(..=text.len()), "‸");
        let (name, method) = (
            rng.choice(["ops.yml", "ops.yml", "shop.yml"]).unwrap(),
            rng.choice(["completion", "hover"]).unwrap(),
        );
        let text = if rng.bool() { path(&text.concat()) } else { text.concat() };
        assert_eq!(client.ask(method, name, &text, json!({})).err(), None, "{text:?}");
    }
}
