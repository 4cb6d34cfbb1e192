//! Where values, flags and links came from.

use serde_json::json;

use crate::fixture::{WEB, json, replace, shop};
use crate::support::{Scratch, assert_mentions};

/// Each step as `action file:line`.
fn steps(scratch: &Scratch, args: &[&str]) -> Vec<String> {
    let step = |step: &serde_json::Value| {
        format!("{} {}:{}", step["action"].as_str().unwrap(), step["file"].as_str().unwrap(), step["line"])
    };
    json(scratch, &[&["explain"], args].concat())["steps"].as_array().unwrap().iter().map(step).collect()
}

#[test]
fn a_history_has_every_operation_that_touched_the_value_and_no_other() {
    let (shop, path) = (shop(), format!("{WEB}/server/drain_wait"));
    shop.write("same.yml", replace(&path, "5") + &replace(&format!("{WEB}/title"), "Other"));
    shop.write("gone.yml", replace(&format!("{WEB}/server"), "{}"));
    shop.write("back.yml", replace("/instance_groups/0/jobs/0/properties/server/drain_wait?", "((wait))"));
    shop.write("vars.yml", "\nwait: 9\n");
    let args =
        ["shop.yml", "-o", "same.yml", "-o", "gone.yml", "-o", "back.yml", "-l", "vars.yml", "--path", &path];
    assert_eq!(
        steps(&shop, &args),
        ["base shop.yml:16", "replaced same.yml:3", "removed gone.yml:1", "set back.yml:3"]
    );
    assert_mentions(
        &shop.run(&[&["explain"], &args[..]].concat()).succeeded().stdout,
        &["((wait)) from vars.yml:2", "is 9\n"],
    );
    assert_eq!(
        steps(&shop, &["-o", "same.yml", "--path", &format!("{WEB}/server")]),
        ["base shop.yml:16", "edited same.yml:1"]
    );
}

#[test]
fn an_unset_property_has_its_default() {
    let path = format!("{WEB}/server/workers");
    assert_eq!(steps(&shop(), &["--path", &path]), ["default release/jobs/web/spec:7"]);
    assert_mentions(
        &shop().run(&["explain", "--path", &format!("{WEB}/titel")]).refused(),
        &["did you mean `title`"],
    );
}

#[test]
fn a_path_leads_into_a_variable() {
    let shop = shop();
    shop.write("ops.yml", replace(&format!("{WEB}/server"), "((server))"));
    let answer = json(
        &shop,
        &[
            "explain",
            "-o",
            "ops.yml",
            "-v",
            "server={workers: 7}",
            "--path",
            &format!("{WEB}/server/workers"),
        ],
    );
    assert_eq!((&answer["value"], &answer["variables"][0]["file"]), (&json!(7), &json!("--var server")));
}

#[test]
fn the_annotated_manifest_is_the_interpolated_one() {
    let shop = shop();
    let awkward =
        "{a: \"two\\n  lines\\n\", b: [[1, 2], [], {}], 'c: d': ' #', e: \"\\n x\\n\\n\", f: [\"x\\ny\"], g: "
            .to_owned()
            + &"word ".repeat(40) + "}";
    shop.write("ops.yml", replace("/tags?", &awkward));
    let annotated = shop.run(&["explain", "-o", "ops.yml"]).succeeded().stdout;
    assert!(
        annotated.lines().any(|line| line.contains("title: Shop") && line.ends_with("# shop.yml:15")),
        "{annotated}"
    );
    shop.write("annotated.yml", annotated);
    assert_eq!(
        shop.run(&["int", "annotated.yml"]).succeeded().stdout,
        shop.run(&["int", "shop.yml", "-o", "ops.yml"]).stdout
    );
}

#[test]
fn a_job_lists_its_properties_with_their_origins() {
    let answer = json(&shop(), &["explain", "--job", "web/web"]);
    let title = json!({"name": "title", "description": "The name of the site.", "value": "Shop", "kind": "operator", "file": "shop.yml", "line": 15});
    assert_eq!(answer["properties"][0], title);
    assert_eq!(
        (&answer["properties"][2]["value"], &answer["properties"][2]["kind"]),
        (&json!(4), &json!("default"))
    );
    assert_mentions(&shop().run(&["explain", "--job", "web"]).refused(), &["`web/web`"]);
}

#[test]
fn a_native_job_lists_who_set_each_flag_and_its_patches() {
    let scratch = Scratch::starter();
    let kubelet = "/instance_groups/name=worker/jobs/name=kubelet/properties";
    let ops =
        replace(&format!("{kubelet}/k8s-args"), "{v: 4, node-labels: {a: b}, cluster-domain: other.local}")
            + &replace(&format!("{kubelet}/extra-env?"), "{GOGC: 50}");
    scratch.write("ops.yml", ops).write("patches/kubeletconfiguration+merge.yaml", "maxPods: 50\n");
    let answer =
        json(&scratch, &["explain", "-o", "ops.yml", "--patches", "patches", "--job", "worker/1/kubelet"]);
    let flag =
        |name: &str| answer["flags"].as_array().unwrap().iter().find(|flag| flag["name"] == name).unwrap();
    assert_eq!(
        ["v", "node-labels", "config", "kubeconfig"].map(|name| flag(name)["kind"].as_str().unwrap()),
        ["operator", "merged", "owned", "default"]
    );
    assert_eq!((&flag("v")["file"], &flag("v")["value"]), (&json!("ops.yml"), &json!("4")));
    assert_eq!((&answer["env"][0]["name"], &answer["instance"]), (&json!("GOGC"), &json!("worker/1")));
    let overlap = &answer["overlaps"][0];
    assert_eq!(
        ["flag", "field", "obeys"].map(|key| &overlap[key]),
        ["cluster-domain", "clusterDomain", "flag"]
    );
    assert_eq!(answer["patches"][0]["file"], "patches/kubeletconfiguration+merge.yaml");
}

#[test]
fn links_are_a_table_or_a_graph_even_when_one_does_not_resolve() {
    let shop = shop();
    let show = |format| shop.run(&["explain", "--links", "--format", format]).succeeded().stdout;
    assert_mentions(&show("text"), &["web/web", "db/db", "the only provider of its type", "shop.yml:12"]);
    assert_mentions(&show("mermaid"), &["subgraph g1[\"db\"]", "j0 -->|\"db\"| j1"]);
    assert_mentions(&show("dot"), &["digraph", "j0 -> j1 [label=\"db\"];"]);
    shop.write("ops.yml", "- {type: remove, path: /instance_groups/name=db}\n");
    assert_mentions(&shop.run(&["explain", "--links", "-o", "ops.yml"]).exited(1).stdout, &["unresolved"]);
}

#[test]
fn set_only_leaves_out_the_defaults() {
    let printed = shop().run(&["explain", "--job", "web/web", "--set-only"]).succeeded().stdout;
    assert_mentions(&printed, &["title: Shop", "server.drain_wait: 5"]);
    assert!(!printed.contains("server.workers"), "{printed}");
}

#[test]
fn a_path_leads_into_a_job_that_an_addon_adds() {
    let shop = shop();
    let addon = "{name: extra, include: {instance_groups: [db]}, jobs: [{name: web, release: shop, properties: {title: Extra}}]}";
    shop.write("addon.yml", format!("- {{type: replace, path: '/addons?/-', value: {addon}}}"));
    let explain = |property: &str| {
        let path = format!("/instance_groups/name=db/jobs/name=web/properties/{property}");
        shop.run(&["explain", "-o", "addon.yml", "--path", &path])
    };
    assert_mentions(&explain("title").succeeded().stdout, &["addon.yml:1", "addon", "is Extra"]);
    assert_mentions(&explain("server/workers").succeeded().stdout, &["default", "is 4"]);
    assert_mentions(&explain("absent").refused(), &["error[path]"]);
}

#[test]
fn a_property_that_a_job_inherits_is_not_put_down_to_an_addon() {
    let shop = shop();
    let inherit = "- {type: remove, path: /instance_groups/name=web/jobs/name=web/properties}\n\
                   - {type: replace, path: '/instance_groups/name=web/properties?/debug', value: true}";
    let path = "/instance_groups/name=web/jobs/name=web/properties/debug";
    let outcome = shop.write("inherit.yml", inherit).run(&["explain", "-o", "inherit.yml", "--path", path]);
    assert_mentions(&outcome.refused(), &["error[path]"]);
}
