//! The vars store loses nothing, whatever happens to its writers.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Stdio;
use std::time::Duration;

use crate::support::{BINARY, Outcome, Run, Scratch, assert_mentions};

const ARGS: [&str; 4] = ["int", "m.yml", "--vars-store", "creds/store.yml"];
const STORE: &str = ARGS[3];
const OLD: &str = "# by hand\nkept: 1.10\n";

fn passwords(names: impl IntoIterator<Item = String>) -> String {
    let (mut uses, mut definitions) = ("values:\n".to_owned(), "variables:\n".to_owned());
    for name in names {
        uses += &format!("  {name}: (({name}))\n");
        definitions += &format!("- {{name: {name}, type: password}}\n");
    }
    uses + &definitions
}

fn with_old_store(count: usize) -> Scratch {
    Scratch::with(&[("m.yml", &passwords((0..count).map(|number| format!("p{number}")))), (STORE, OLD)])
}

fn values(text: &str) -> BTreeMap<String, serde_yaml::Value> {
    serde_yaml::from_str(text).unwrap()
}

/// A killed writer's unfinished file is removed by another process.
fn await_only_the_store(scratch: &Scratch) {
    let entries = || scratch.path("creds").read_dir().unwrap().flatten();
    let holds_a_file =
        |entry: fs::DirEntry| entry.path().read_dir().is_ok_and(|mut inside| inside.next().is_some());
    for _ in 0..3000 {
        if !entries().any(holds_a_file) {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("left behind: {:?}", scratch.tree("creds").keys());
}

#[test]
fn concurrent_writers_agree_on_each_value_and_lose_none() {
    for _ in 0..10 {
        let scratch = Scratch::new();
        let start = |writer: usize| {
            let name = format!("m{writer}.yml");
            scratch.write(&name, passwords(["shared".to_owned(), format!("own{writer}")]));
            let mut command = scratch.jobsmith(&["int", &name, "--vars-store", STORE, "--path=/values"]);
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        };
        let writers: Vec<_> = (0..8).map(start).collect();
        let outcomes: Vec<_> =
            writers.into_iter().map(|writer| Outcome::from(writer.wait_with_output().unwrap())).collect();
        let store = values(&scratch.read(STORE));
        assert_eq!(store.len(), 9);
        for (name, printed) in outcomes.into_iter().flat_map(|outcome| values(&outcome.succeeded().stdout)) {
            assert_eq!(printed, store[&name]);
        }
    }
}

#[test]
fn a_writer_killed_in_the_middle_of_its_write_leaves_the_old_store() {
    let scratch = with_old_store(500);
    // Passing the limit on a file's size is fatal, at that very byte.
    assert_eq!(scratch.jobsmith_after("ulimit -c 0; ulimit -f 4", &ARGS).run().status, None);
    assert_eq!(scratch.read(STORE), OLD);
    await_only_the_store(&scratch);
    scratch.run(&ARGS).succeeded();
    assert_eq!(values(&scratch.read(STORE)).len(), 501);
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_store_or_the_new_one() {
    for delay in 0..40 {
        let scratch = with_old_store(500);
        let mut writer = scratch.jobsmith(&ARGS).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_micros(500 * delay));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let store = scratch.read(STORE);
        assert!(store == OLD || (store.starts_with(OLD) && values(&store).len() == 501), "{store}");
        await_only_the_store(&scratch);
    }
}

#[test]
fn a_full_disk_leaves_the_old_store_and_prints_no_unsaved_value() {
    let scratch = with_old_store(500);
    let message = scratch.jobsmith_after("trap '' XFSZ; ulimit -f 4", &ARGS).run().refused();
    assert_mentions(&message, &["cannot write the vars store creds/store.yml"]);
    assert_eq!(scratch.tree("creds"), [("store.yml".to_owned(), OLD.to_owned())].into());
}

#[test]
fn a_store_keeps_its_text_in_any_layout() {
    let layouts = [
        OLD,
        "kept: 1.10",
        "\u{feff}---\r\nkept: 1.10 # why\r\n",
        "\u{feff}kept: 1.10\n",
        "  kept: 1.10\n...\n",
        "kept: 1.10\ntext: |+\n  no final line break",
        "{\n  \"kept\": 1.10\n}\n",
    ];
    for old in layouts {
        let scratch = with_old_store(1);
        let printed = scratch.write(STORE, old).run(&ARGS).succeeded().stdout;
        let mut new = scratch.read(STORE).chars().collect::<Vec<_>>().into_iter();
        assert!(old.chars().all(|old| new.any(|new| new == old)), "{old:?} became {:?}", scratch.read(STORE));
        assert_eq!(scratch.run(&ARGS).succeeded().stdout, printed);
        assert_eq!(scratch.run(&["int", STORE, "--path=/kept"]).succeeded().stdout, "1.10\n");
    }
}

#[test]
fn a_symlink_to_the_store_stays_one() {
    let scratch = with_old_store(1);
    symlink(STORE, scratch.path("link.yml")).unwrap();
    scratch.run(&["int", "m.yml", "--vars-store=link.yml"]).succeeded();
    assert!(scratch.path("link.yml").is_symlink());
    assert_eq!(values(&scratch.read(STORE)).len(), 2);
}

#[test]
fn one_wrong_definition_stores_nothing() {
    let scratch = with_old_store(1);
    scratch.write("m.yml", scratch.read("m.yml") + "- {name: q, type: pasword}\n");
    assert_mentions(&scratch.run(&ARGS).refused(), &["did you mean `password`?"]);
    assert_eq!(scratch.read(STORE), OLD);
}

#[test]
fn a_new_store_is_private_and_an_old_one_keeps_its_mode() {
    let scratch = with_old_store(1);
    for mode in [0o660, 0o644] {
        fs::set_permissions(scratch.write(STORE, OLD).path(STORE), Permissions::from_mode(mode)).unwrap();
        let said = scratch.run(&ARGS).succeeded().stderr;
        assert_eq!((scratch.mode(STORE), said.contains("every user")), (mode, mode == 0o644));
    }
    fs::remove_file(scratch.path(STORE)).unwrap();
    scratch.run(&ARGS).succeeded();
    assert_eq!(scratch.mode(STORE), 0o600);
}

#[test]
fn a_store_that_is_a_mounted_file_in_a_read_only_directory_is_added_to() {
    let scratch = with_old_store(2);
    let script = r#"
        mkdir box; touch box/store.yml
        mount --bind creds/store.yml box/store.yml; "$0" int m.yml --vars-store box/store.yml
        umount box/store.yml; mount --bind -o ro box box; mount --bind creds/store.yml box/store.yml
        echo '- {name: more, type: password}' >> m.yml; "$0" int m.yml --vars-store box/store.yml"#;
    scratch
        .command("unshare")
        .args(["--mount", "--map-root-user", "sh", "-ec", script, BINARY])
        .run()
        .succeeded();
    assert_eq!(Vec::from_iter(values(&scratch.read(STORE)).into_keys()), ["kept", "more", "p0", "p1"]);
    assert_eq!(scratch.read(STORE).lines().count(), 5);
}

/// A store with a second name is rewritten in place, as a mounted one is.
fn with_linked_store(count: usize) -> Scratch {
    let scratch = with_old_store(count);
    fs::hard_link(scratch.path(STORE), scratch.path("other-name.yml")).unwrap();
    scratch
}

#[test]
fn a_kill_or_a_full_disk_during_a_rewrite_in_place_loses_nothing() {
    let scratch = with_linked_store(500);
    let inode = || fs::metadata(scratch.path(STORE)).unwrap().ino();
    let first = inode();
    for blocks in [1, 20, 40] {
        let refusal =
            scratch.jobsmith_after(&format!("trap '' XFSZ; ulimit -f {blocks}"), &ARGS).run().refused();
        assert_mentions(&refusal, &["cannot write the vars store"]);
        assert_eq!(scratch.read(STORE), OLD);
        assert_eq!(
            scratch.jobsmith_after(&format!("ulimit -c 0; ulimit -f {blocks}"), &ARGS).run().status,
            None
        );
        assert_eq!(values(&scratch.read(STORE)), values(OLD));
    }
    scratch.run(&ARGS).succeeded();
    assert_eq!((scratch.read("other-name.yml").lines().count(), inode()), (502, first));
}

#[test]
fn concurrent_rewrites_in_place_lose_nothing() {
    let scratch = with_linked_store(0);
    let start = |writer: usize| {
        let name = format!("m{writer}.yml");
        scratch.write(&name, passwords([format!("own{writer}")]));
        let store = [STORE, "other-name.yml"][writer % 2];
        let mut command = scratch.jobsmith(&["int", &name, "--vars-store", store]);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut writer in Vec::from_iter((0..8).map(start)) {
        assert!(writer.wait().unwrap().success());
    }
    assert_eq!(values(&scratch.read(STORE)).len(), 9);
}
