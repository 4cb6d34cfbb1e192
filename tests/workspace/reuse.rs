//! A workspace that is kept reports what a fresh process does.

use std::time::Duration;

use camino::Utf8PathBuf;
use jobsmith::{Cancellation, Format, Lint, Workspace};

use crate::fixture::{MANIFEST, WEB_SPEC, shop};
use crate::support::Scratch;

fn path(shop: &Scratch, name: &str) -> Utf8PathBuf {
    shop.path(name).try_into().unwrap()
}

fn lint(workspace: &Workspace, shop: &Scratch) -> String {
    let inputs = workspace.settings(&path(shop, "jobsmith.yml")).unwrap().inputs();
    Lint::default().run_in(workspace, &inputs, &()).report(Format::Json)
}

fn fresh_process(shop: &Scratch) -> String {
    shop.run(&["lint", "--settings", path(shop, "jobsmith.yml").as_str(), "--format", "json"]).stdout
}

#[test]
fn each_run_over_unsaved_text_equals_a_fresh_process_over_that_text_saved() {
    let (shop, workspace) = (shop(), Workspace::new());
    let edits = [
        ("shop.yml", MANIFEST.replace("title: Shop", "titel: Shop")),
        ("shop.yml", MANIFEST.replace("title: Shop", "title: [")),
        ("shop.yml", MANIFEST.replace("title: Shop", "title: 'a\"b'")),
        ("release/jobs/web/spec", WEB_SPEC.replace("server.drain_wait", "server.drain")),
        ("release/jobs/web/spec", "name: [".to_owned()),
        ("release/jobs/db/templates/db.erb", "<% raise 'no' %>".to_owned()),
        ("cloud.yml", "azs: []\n".to_owned()),
    ];
    let clean = lint(&workspace, &shop);
    for (name, text) in edits {
        let saved = shop.read(name);
        workspace.set_unsaved(&path(&shop, name), Some(&text));
        let (first, second) = (lint(&workspace, &shop), lint(&workspace, &shop));
        assert_ne!(first, clean, "{text}");
        assert_eq!(first, fresh_process(shop.write(name, &text)), "{text}");
        assert_eq!(second, first);
        shop.write(name, saved);
        workspace.set_unsaved(&path(&shop, name), None);
        assert_eq!(lint(&workspace, &shop), clean);
    }
}

#[test]
fn a_file_that_is_saved_between_runs_is_read_again() {
    let (shop, workspace) = (shop(), Workspace::new());
    // Only files that have rested are trusted to keep their times.
    std::thread::sleep(Duration::from_millis(2100));
    let clean = lint(&workspace, &shop);
    assert_eq!(lint(&workspace, &shop), clean);
    shop.write("release/jobs/db/templates/db.erb", "password=<%= p('passwort') %>\n");
    assert_ne!(lint(&workspace, &shop), clean);
    assert_eq!(lint(&workspace, &shop), fresh_process(&shop));
}

#[test]
fn a_cancelled_run_has_no_result_and_spoils_no_later_one() {
    let (shop, workspace) = (shop(), Workspace::new());
    let template = path(&shop, "release/jobs/db/templates/db.erb");
    workspace.set_unsaved(&template, Some("<% loop {} %>"));
    let inputs = workspace.settings(&path(&shop, "jobsmith.yml")).unwrap().inputs();
    let cancellation = Cancellation::default();
    let outcome = std::thread::scope(|scope| {
        let running = scope.spawn(|| Lint::default().run_in(&workspace, &inputs, &cancellation));
        std::thread::sleep(Duration::from_millis(300));
        cancellation.cancel();
        running.join().unwrap()
    });
    assert!(outcome.value.is_none() && outcome.diagnostics.is_empty());
    workspace.set_unsaved(&template, None);
    assert_eq!(lint(&workspace, &shop), fresh_process(&shop));
}
