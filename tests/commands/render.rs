//! What `render` writes, and what it refuses to replace.

use std::fs;
use std::process::Stdio;

use crate::fixture::{MANIFEST, SETTINGS, WEB, replace, shop};
use crate::support::{BINARY, Run, Scratch, assert_mentions, assert_omits};

#[test]
fn files_get_the_agents_modes_under_any_umask() {
    let shop = shop();
    for umask in ["000", "077"] {
        shop.jobsmith_after(&format!("umask {umask}"), &["render"]).run().succeeded();
        let modes = [
            "",
            "/web/1",
            "/web/1/jobs/web/bin",
            "/web/1/jobs/web/bin/ctl",
            "/web/1/jobs/web/config/web.yml",
        ];
        assert_eq!(
            modes.map(|path| shop.mode(&format!("rendered{path}"))),
            [0o700, 0o750, 0o750, 0o750, 0o640]
        );
    }
}

#[test]
fn a_second_render_is_identical_and_drops_what_is_gone() {
    let shop = shop();
    shop.run(&["render"]).succeeded();
    let first = shop.tree("rendered");
    shop.write("more.yml", replace("/instance_groups/name=web/instances", "3"));
    shop.run(&["render", "-o", "more.yml"]).succeeded();
    assert!(shop.path("rendered/web/2").exists());
    shop.run(&["render"]).succeeded();
    assert_eq!(shop.tree("rendered"), first);
}

#[test]
fn only_selects_groups_and_instances() {
    let shop = shop();
    shop.run(&["render", "--out", "all"]).succeeded();
    shop.run(&["render", "--only", "web/1", "--only", "db"]).succeeded();
    let mut wanted = shop.tree("all");
    wanted.retain(|path, _| !path.starts_with("web/0"));
    wanted.insert(".jobsmith".to_owned(), shop.read("rendered/.jobsmith"));
    assert_eq!(shop.tree("rendered"), wanted);
    assert_mentions(&shop.run(&["render", "--only", "wbe"]).refused(), &["did you mean `web`"]);
    assert_mentions(&shop.run(&["render", "--only", "web/2"]).refused(), &["no instance `2`", "shop.yml:5"]);
}

#[test]
fn an_archive_is_reproducible_and_unpacks_to_the_directory() {
    let shop = shop();
    shop.run(&["render"]).succeeded();
    shop.run(&["render", "--tar", "--out", "a"]).succeeded();
    shop.run(&["render", "--tar", "--out", "b"]).succeeded();
    assert_eq!(fs::read(shop.path("a/web/1.tgz")).unwrap(), fs::read(shop.path("b/web/1.tgz")).unwrap());
    fs::create_dir(shop.path("host")).unwrap();
    shop.command("tar").args(["-xpzf", "a/web/1.tgz", "-C", "host"]).run().succeeded();
    assert_eq!(shop.tree("host"), shop.tree("rendered/web/1"));
    assert_eq!(shop.mode("host/jobs/web/bin/ctl"), 0o750);
    let listing = shop.command("tar").args(["-tvzf", "a/web/1.tgz"]).run().succeeded().stdout;
    assert!(listing.lines().all(|line| line.contains("root/vcap") && line.contains("19")), "{listing}");
}

#[test]
fn what_jobsmith_did_not_write_is_never_replaced() {
    let places = [
        "notes.txt",
        "web/notes.txt",
        "web/0/store/etcd.db",
        "other/0/jobs/x",
        "web/7/jobs/x",
        "web/0/jobs/own/x",
        "db/0/jobs/db/config/.x",
    ];
    for foreign in places {
        let shop = shop();
        shop.run(&["render"]).succeeded();
        shop.write(&format!("rendered/{foreign}"), "mine");
        assert_mentions(&shop.run(&["render"]).refused(), &["jobsmith did not write"]);
        assert_eq!(shop.read(&format!("rendered/{foreign}")), "mine");
    }
    let shop = shop();
    assert_mentions(&shop.run(&["render", "--out", "."]).refused(), &["jobsmith did not write"]);
    assert_mentions(&shop.run(&["render", "--out", "shop.yml"]).refused(), &["cannot replace shop.yml"]);
    assert_eq!(shop.read("shop.yml"), MANIFEST);
}

#[test]
fn an_empty_directory_a_symlink_and_a_new_path_all_serve_as_output() {
    let shop = shop();
    fs::create_dir(shop.path("empty")).unwrap();
    std::os::unix::fs::symlink("empty", shop.path("link")).unwrap();
    for out in ["empty", "link/", "new/deep dir/out"] {
        shop.run(&["render", "--out", out]).succeeded();
        assert!(shop.path(out).join("db/0/jobs/db/config/db.conf").exists());
    }
    assert!(shop.path("link").is_symlink());
}

#[test]
fn every_problem_is_reported_once_and_the_old_output_stays() {
    let shop = shop();
    shop.run(&["render"]).succeeded();
    let before = shop.tree("rendered");
    let ops = [
        format!("- {{type: remove, path: {WEB}/title}}\n"),
        replace("/instance_groups/name=db/vm_type", "smal"),
        replace("/instance_groups/name=db/jobs/0/properties/password", "((db_pasword))"),
    ];
    shop.write("bad.yml", ops.concat());
    let errors = shop.run(&["render", "-o", "bad.yml"]).refused();
    assert_mentions(
        &errors,
        &["web.yml.erb:1", "on web/0 and 1 more", "bad.yml:4", "bad.yml:7", "`db_password`"],
    );
    assert_eq!(errors.matches("error[").count(), 3, "{errors}");
    assert_eq!(shop.tree("rendered"), before);
}

#[test]
fn a_variable_without_a_value_is_not_blamed_again_for_what_follows() {
    let shop = shop();
    shop.write("server.yml", replace(&format!("{WEB}/server"), "((server))"));
    let errors = shop.run(&["render", "-o", "server.yml"]).refused();
    assert_eq!(errors.matches("error[").count(), 1, "{errors}");
}

#[test]
fn a_stand_in_never_reaches_the_output() {
    let shop = shop();
    let errors = shop
        .run(&["render", "shop.yml", "--release", "shop=release", "--cloud-config", "cloud.yml"])
        .refused();
    assert_mentions(&errors, &["`db_password`", "--vars-store"]);
    assert!(!shop.path("rendered").exists());
}

#[test]
fn a_missing_release_or_cloud_config_is_named_with_its_flag() {
    let errors = shop().run(&["render", "shop.yml", "-v", "db_password=x"]).refused();
    assert_mentions(&errors, &["--release shop=PATH", "--cloud-config"]);
}

#[test]
fn flags_add_to_the_settings_and_a_manifest_replaces_them() {
    let shop = shop();
    shop.write("jobsmith.yml", format!("{SETTINGS}ops-files: [a.yml]\nout: there\n"));
    shop.write(
        "a.yml",
        replace(&format!("{WEB}/title"), "((jobsmith_root))/a")
            + &replace(&format!("{WEB}/server/workers?"), "1"),
    );
    shop.write("b.yml", replace(&format!("{WEB}/server/workers"), "2"));
    shop.run(&["render", "-o", "b.yml", "--root", "/opt/x/"]).succeeded();
    assert_mentions(&shop.read("there/web/0/jobs/web/config/web.yml"), &["\"/opt/x/a\"", "workers: 2"]);
    assert_mentions(&shop.run(&["render", "shop.yml"]).refused(), &["is missing"]);
}

#[test]
fn paths_in_the_settings_are_relative_to_them() {
    let shop = shop();
    fs::create_dir(shop.path("elsewhere")).unwrap();
    shop.jobsmith(&["render", "--settings", "../jobsmith.yml"])
        .current_dir(shop.path("elsewhere"))
        .run()
        .succeeded();
    assert!(shop.path("rendered/db/0").exists() && shop.path("creds.yml").exists());
}

#[test]
fn a_mistake_in_the_settings_has_a_line_and_a_suggestion() {
    let shop = shop();
    shop.write("jobsmith.yml", format!("{SETTINGS}ops_files: []\n"));
    assert_mentions(&shop.run(&["render"]).refused(), &["jobsmith.yml:5", "did you mean `ops-files`"]);
    shop.write("jobsmith.yml", format!("{SETTINGS}ops-files: a.yml\n"));
    assert_mentions(&shop.run(&["render"]).refused(), &["jobsmith.yml:5", "must be a list"]);
    assert_mentions(&Scratch::new().run(&["render"]).exited(2).stderr, &["jobsmith init"]);
}

#[test]
fn inputs_saved_with_a_bom_crlf_or_as_json_render_alike() {
    let shop = shop();
    shop.write("title.yml", replace(&format!("{WEB}/title"), "Bücher ☕"));
    shop.run(&["render", "-o", "title.yml", "--out", "clean"]).succeeded();
    let names = ["jobsmith.yml", "shop.yml", "cloud.yml", "title.yml", "creds.yml", "release/jobs/web/spec"];
    let clean = names.map(|name| shop.read(name));
    let as_json = |text: &str| {
        serde_json::to_string_pretty(&serde_yaml::from_str::<serde_json::Value>(text).unwrap()).unwrap()
    };
    let savers: [&dyn Fn(&str) -> String; 3] =
        [&|text| format!("\u{feff}{}", text.replace('\n', "\r\n")), &as_json, &|text| {
            as_json(text).replace("  ", "\t")
        }];
    for save in savers {
        for (name, text) in names.iter().zip(&clean) {
            shop.write(name, save(text));
        }
        assert_omits(&shop.run(&["render", "-o", "title.yml"]).succeeded().stderr, &["warning"]);
        assert_eq!(shop.tree("rendered"), shop.tree("clean"));
    }
}

#[test]
fn init_overwrites_nothing_and_keeps_credentials_out_of_git() {
    let scratch = Scratch::with(&[("a b/.gitignore", "*.bak")]);
    scratch.run(&["init", "a b"]).succeeded();
    assert_mentions(&scratch.read("a b/.gitignore"), &["*.bak\n", "/creds.yml\n", "/rendered/\n"]);
    scratch.jobsmith(&["render"]).current_dir(scratch.path("a b")).run().succeeded();
    assert!(scratch.path("a b/rendered/worker/2/jobs/kubelet/bin/kubelet_ctl").exists());
    scratch.write("c/jobsmith.yml", "mine");
    assert_mentions(&scratch.run(&["init", "c"]).refused(), &["c/jobsmith.yml exists already"]);
    assert_eq!(scratch.tree("c").into_values().collect::<Vec<_>>(), ["mine"]);
}

#[test]
fn a_fault_in_the_variables_is_not_followed_by_each_one_missing() {
    let unknown_option = replace("/variables/0/options?", "{size: 9}");
    for (name, text) in [("creds.yml", "a: [\n"), ("vars.yml", "a: [\n"), ("ops.yml", &unknown_option)] {
        let shop = shop();
        shop.write("vars.yml", "").write("ops.yml", "").write(name, text);
        let message = shop.run(&["render", "-l", "vars.yml", "-o", "ops.yml"]).refused();
        assert_eq!(message.matches("error[").count(), 1, "{message}");
        assert_mentions(&message, &[name]);
    }
}

#[test]
fn only_leaves_the_other_instances_and_a_full_render_removes_those_that_are_gone() {
    let shop = shop();
    shop.write("more.yml", replace("/instance_groups/name=web/instances", "3"));
    shop.run(&["render", "-o", "more.yml"]).succeeded();
    shop.write("rendered/web/0/store/data", "mine")
        .write("title.yml", replace(&format!("{WEB}/title"), "New"));
    let mut wanted = shop.tree("rendered");
    shop.run(&["render", "-o", "title.yml", "--only", "web/1"]).succeeded();
    let config = wanted.get_mut("web/1/jobs/web/config/web.yml").unwrap();
    *config = config.replace("Shop", "New");
    assert_eq!(shop.tree("rendered"), wanted);

    shop.run(&["render", "--only", "web/1", "--tar"]).succeeded();
    assert!(shop.path("rendered/web/1.tgz").exists() && !shop.path("rendered/web/1").exists());
    assert_mentions(&shop.run(&["render", "--only", "web/0"]).refused(), &["web/0/store"]);
    fs::remove_dir_all(shop.path("rendered/web/0/store")).unwrap();
    shop.run(&["render"]).succeeded();
    shop.run(&["render", "--out", "fresh"]).succeeded();
    assert_eq!(shop.tree("rendered"), shop.tree("fresh"));
}

#[test]
fn hidden_files_stay_while_instances_and_groups_come_and_go() {
    let shop = shop();
    shop.write("rendered/.gitkeep", "").write("rendered/lost+found/1", "mine");
    let changes = replace("/instance_groups/name=web/instances", "3")
        + &replace("/instance_groups/name=db/name", "data");
    shop.write("other.yml", changes).run(&["render", "-o", "other.yml"]).succeeded();
    shop.run(&["render"]).succeeded();
    shop.run(&["render", "--out", "fresh"]).succeeded();
    shop.write("fresh/.gitkeep", "").write("fresh/lost+found/1", "mine");
    assert_eq!(shop.tree("rendered"), shop.tree("fresh"));
    assert_eq!((shop.mode("rendered"), shop.path("rendered").read_dir().unwrap().count()), (0o700, 5));
}

#[test]
fn a_shell_in_the_output_directory_stays_in_it() {
    let shop = shop();
    let render = "\"$0\" render --settings ../jobsmith.yml --out .";
    let script = format!("mkdir here; cd here; {render}; {render}; ls");
    assert_eq!(shop.command("sh").args(["-ec", &script, BINARY]).run().succeeded().stdout, "db\nweb\n");
}

#[test]
fn a_mount_point_serves_as_output_and_a_full_one_keeps_what_it_had() {
    let shop = shop();
    shop.write("many.yml", replace("/instance_groups/name=web/instances", "300"));
    let script = r#"
        mkdir volume bound small
        mount --bind volume bound; "$0" render --out bound; "$0" render --out bound
        mount -t tmpfs -o size=256k none small; "$0" render --out small
        if "$0" render --out small -o many.yml; then exit 9; fi
        diff -r small volume"#;
    let outcome =
        shop.command("unshare").args(["--mount", "--map-root-user", "sh", "-ec", script, BINARY]).run();
    assert_mentions(&outcome.succeeded().stderr, &["No space left"]);
    assert!(shop.path("volume/web/1/jobs/web/bin/ctl").exists());
}

#[test]
fn a_kill_among_the_exchanges_leaves_whole_instances_and_the_next_render_finishes() {
    let shop = shop();
    let many = replace("/instance_groups/name=web/instances", "200");
    shop.write("rendered/.gitkeep", "")
        .write("many.yml", many)
        .run(&["render", "-o", "many.yml"])
        .succeeded();
    let spec = shop.read("release/jobs/web/spec");
    shop.write("release/jobs/web/spec", spec.replace("bin/ctl", "bin/start"));
    let mut render = shop.jobsmith(&["render", "-o", "many.yml"]).stderr(Stdio::null()).spawn().unwrap();
    while !shop.path("rendered/web/0/jobs/web/bin/start").exists() && render.try_wait().unwrap().is_none() {}
    render.kill().and_then(|()| render.wait()).unwrap();
    for index in 0..200 {
        assert_eq!(shop.tree(&format!("rendered/web/{index}")).len(), 4);
    }
    shop.run(&["render", "-o", "many.yml"]).succeeded();
    assert!((0..200).all(|index| shop.path(&format!("rendered/web/{index}/jobs/web/bin/start")).exists()));
}

#[test]
fn a_record_that_lists_only_groups_is_understood() {
    let record =
        "# `jobsmith render` replaces this directory whole. It wrote these instance groups:\nweb\ndb\n";
    let shop = shop();
    shop.run(&["render"]).succeeded();
    shop.write("rendered/.jobsmith", record);
    for foreign in ["rendered/web/0/jobs/web/config/mine", "rendered/web/0/jobs/own/mine"] {
        assert_mentions(&shop.write(foreign, "mine").run(&["render"]).refused(), &["jobsmith did not write"]);
        fs::remove_file(shop.path(foreign)).unwrap();
    }
    fs::remove_dir(shop.path("rendered/web/0/jobs/own")).unwrap();
    shop.write("release/jobs/web/spec", shop.read("release/jobs/web/spec").replace("bin/ctl", "bin/start"));
    for args in [&["render", "--only", "db"][..], &["render"], &["render", "--out", "fresh"]] {
        shop.run(args).succeeded();
    }
    assert_eq!(shop.tree("rendered"), shop.tree("fresh"));
}
