//! The vars store loses nothing, whatever happens to its writers.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Outcome, Run, Scratch, assert_mentions};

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
        |entry: std::fs::DirEntry| entry.path().read_dir().is_ok_and(|mut inside| inside.next().is_some());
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
fn a_store_is_private_and_keeps_its_text_in_any_layout() {
    let layouts = [
        OLD,
        "kept: 1.10",
        "\u{feff}---\r\nkept: 1.10 # why\r\n",
        "  kept: 1.10\n...\n",
        "kept: 1.10\ntext: |+\n  no final line break",
        "{\n  \"kept\": 1.10\n}\n",
    ];
    for old in layouts {
        let scratch = with_old_store(1);
        let printed = scratch.write(STORE, old).run(&ARGS).succeeded().stdout;
        let mut new = scratch.read(STORE).chars().collect::<Vec<_>>().into_iter();
        assert!(old.chars().all(|old| new.any(|new| new == old)), "{old:?} became {:?}", scratch.read(STORE));
        assert_eq!(scratch.mode(STORE), 0o600);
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
