//! A kill, a full disk, too much output or a second render leaves the old output or the new one, and nothing else.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::fixture::{WEB, replace, shop};
use crate::support::{BINARY, Run, Scratch, assert_mentions};

/// The shop with two ops files that each take a while to write, and the output of each.
fn large_shop() -> (Scratch, [BTreeMap<String, String>; 2]) {
    let shop = shop();
    let outputs = ["a", "b"].map(|name| {
        let ops =
            replace("/instance_groups/name=web/instances", "300") + &replace(&format!("{WEB}/title"), name);
        shop.write(&format!("{name}.yml"), ops).run(&["render", "-o", &format!("{name}.yml")]).succeeded();
        shop.tree("rendered")
    });
    (shop, outputs)
}

fn has_scratch(shop: &Scratch) -> bool {
    shop.root()
        .read_dir()
        .unwrap()
        .any(|entry| entry.unwrap().file_name().to_string_lossy().starts_with(".jobsmith-"))
}

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never {what}");
        std::thread::sleep(Duration::from_micros(200));
    }
}

#[test]
fn a_kill_while_writing_leaves_one_whole_output_and_no_secret_beside_it() {
    let (shop, outputs) = large_shop();
    for (delay, ops) in [0, 2, 10, 30, 60, 120].into_iter().zip(["a.yml", "b.yml"].iter().cycle()) {
        let mut render = shop.jobsmith(&["render", "-o", ops]).stderr(Stdio::null()).spawn().unwrap();
        wait_until("began to write", || has_scratch(&shop) || render.try_wait().unwrap().is_some());
        std::thread::sleep(Duration::from_millis(delay));
        render.kill().and_then(|()| render.wait()).unwrap();
        wait_until("cleaned up", || !has_scratch(&shop));
        assert!(outputs.contains(&shop.tree("rendered")));
    }
}

#[test]
fn renders_at_once_all_succeed_and_one_of_them_stands() {
    let (shop, outputs) = large_shop();
    std::fs::remove_dir_all(shop.path("rendered")).unwrap();
    let start = |ops| shop.jobsmith(&["render", "-o", ops]).stderr(Stdio::null()).spawn().unwrap();
    for mut render in ["a.yml", "b.yml", "a.yml", "b.yml"].map(start) {
        assert!(render.wait().unwrap().success());
    }
    assert!(outputs.contains(&shop.tree("rendered")) && !has_scratch(&shop));
}

#[test]
fn a_full_disk_leaves_the_old_output() {
    let shop = shop();
    shop.write("many.yml", replace("/instance_groups/name=web/instances", "300"));
    let script = r#"
        mkdir disk && mount -t tmpfs -o size=256k none disk && "$0" render --out disk/out && cp -r disk before || exit 9
        "$0" render --out disk/out -o many.yml && exit 8
        diff -r disk before"#;
    let outcome = shop
        .command("unshare")
        .args(["--mount", "--map-root-user", "sh", "-c", script, BINARY])
        .run()
        .succeeded();
    assert_mentions(&outcome.stderr, &["cannot write disk/out/web/", "No space left"]);
}

#[test]
fn too_much_output_in_all_is_refused_once_within_a_gigabyte() {
    for (name, text) in
        [("a.erb", "<%= index %><%= 'x' * 5_000_000 %>"), ("a.j2", "{{ spec.index }}{{ 'x' * 5000000 }}")]
    {
        let shop = shop();
        shop.write("release/jobs/web/spec", format!("name: web\ntemplates: {{{name}: a}}\n"))
            .write(&format!("release/jobs/web/templates/{name}"), text)
            .write("many.yml", replace("/instance_groups/name=web/instances", "500"));
        let message = shop.jobsmith_after("ulimit -v 1000000", &["render", "-o", "many.yml"]).run().refused();
        assert_eq!(message.matches("error[").count(), 1, "{message}");
        assert_mentions(&message, &["all templates is over the limit of 256 MiB", name]);
    }
}

#[test]
fn a_deployment_fits_in_a_gigabyte_or_is_refused() {
    let list = |item: &str, count| format!("[{}]", vec![item; count].join(","));
    let unsorted = "{b: {password: x}, a: 1}";
    for (value, is_over) in
        [(list("1", 590_000), false), (list(unsorted, 45_000), false), (list("1", 1_200_000), true)]
    {
        let shop = shop();
        shop.write(
            "big.yml",
            replace(&format!("{WEB}/debug?"), &value) + &replace(&format!("{WEB}/title"), "New"),
        );
        for command in [&["lint"][..], &["explain", "--format", "json"], &["diff", "--without", "big.yml"]] {
            let outcome = shop.jobsmith_after("ulimit -v 1000000", command).args(["-o", "big.yml"]).run();
            let is_refused = (outcome.stdout + &outcome.stderr).contains("over the limit of 600000 values");
            assert!(outcome.status.is_some_and(|code| code <= 1), "{command:?}: {}", outcome.stderr);
            assert_eq!(is_refused, is_over, "{command:?}");
        }
    }
}
