//! Seeded random inputs, against the laws and against simple models.

use fastrand::Rng;

use crate::bosh::ops::{self, Patcher, Pointer};
use crate::diagnostic::{Edit, Findings};
use crate::laws;
use crate::source::{Role, Source};
use crate::yaml::{self, Editable, Node, Obstacle};

/// Up to `most` of the pieces, which `¦` separates.
fn mix(rng: &mut Rng, pieces: &str, most: usize) -> String {
    let pieces: Vec<_> = pieces.split('¦').collect();
    (0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

fn text(rng: &mut Rng) -> String {
    match rng.u8(..4) {
        0 => mix(rng, "0¦1¦8¦.¦_¦-¦+¦e¦x¦:¦~¦no¦null¦<<¦2001-01-02", 4),
        1 => mix(rng, "word¦ ¦ ¦  ¦é¦'¦several more words", 40),
        2 => mix(rng, "a¦ ¦\n¦\n¦#¦\"¦a long line of text ", 20),
        _ => mix(
            rng,
            "a¦ ¦: ¦ #¦-¦?¦[¦}¦,¦&¦*¦!¦|¦%¦\\¦\t¦\r¦\0¦\u{85}¦\u{a0}¦\u{2028}¦\u{feff}¦😀¦---¦/¦=",
            6,
        ),
    }
}

fn tree(rng: &mut Rng, depth: u8) -> Node {
    match rng.u8(..if depth == 0 { 5 } else { 11 }) {
        0 => yaml::resolve(&mix(rng, "0¦1¦9¦.¦e¦-¦y", 4)).into(),
        1 => [vec![0xff], Vec::from_iter((0..rng.usize(..90)).map(|_| rng.u8(..)))].concat().into(),
        2..5 => text(rng).into(),
        5..8 => Node::list((0..rng.usize(..4)).map(|_| tree(rng, depth - 1))),
        _ => Node::map((0..rng.usize(..5)).map(|_| (tree(rng, 0), tree(rng, depth - 1)))),
    }
}

fn seeded(count: u64, check: impl Fn(&mut Rng)) {
    for seed in 0..count {
        check(&mut Rng::with_seed(seed));
    }
}

#[test]
fn what_is_written_reads_back() {
    seeded(5000, |rng| laws::reads_back(&tree(rng, 4)));
}

#[test]
fn sorting_puts_numbered_keys_in_order_and_keeps_their_values() {
    seeded(300, |rng| {
        let entry = |number: &usize| (format!("k{number}"), Node::from(*number));
        let sorted = Vec::from_iter((0..120).filter(|_| rng.u8(..4) == 0));
        let mut numbers = sorted.clone();
        rng.shuffle(&mut numbers);
        let mut map = Node::map(numbers.iter().map(entry));
        map.sort_keys();
        assert_eq!(yaml::write(&map), yaml::write(&Node::map(sorted.iter().map(entry))));
        assert!(sorted.iter().map(entry).all(|(key, value)| map.get(&key) == Some(&value)));
    });
}

#[test]
fn any_text_is_read_or_refused() {
    let pieces = "a¦k: ¦- ¦\n¦\n  ¦ ¦[¦]¦{¦}¦,¦:¦? ¦\"¦'¦#¦&x ¦*x ¦<<: ¦!!int ¦!t ¦|¦>-¦\t¦---¦\\¦é¦010¦\r";
    seeded(20_000, |rng| laws::yaml(&mix(rng, pieces, 10)));
}

#[test]
fn an_escaped_key_is_found_by_its_path() {
    seeded(2000, |rng| {
        let key = format!("k{}k", text(rng).replace('=', ""));
        let path = Pointer::parse(&format!("/{}", Pointer::escape(&key))).unwrap();
        assert_eq!(ops::find(&Node::map([(key, true.into())]), &path).unwrap(), true.into());
    });
}

#[test]
fn a_failed_operation_changes_nothing() {
    let pieces =
        "/a¦/b¦/l¦/m¦/v¦/0¦/1¦/-1¦/-¦/name=p¦/name=3¦/name=n7¦/name¦/¦?¦:prev¦:next¦:before¦:after¦~1";
    seeded(2000, |rng| {
        let line = |_| format!("{}{}\n", ["r", "d", "t"][rng.usize(..3)], mix(rng, pieces, 4));
        laws::operations(&(0..8).map(line).collect::<String>());
    });
}

#[test]
fn operations_on_a_long_list_do_what_they_would_to_a_vector() {
    seeded(40, |rng| {
        let item = |name: &String| Node::map([("name", name.as_str().into())]);
        let mut model: Vec<String> = (0..300).map(|number| format!("n{number}")).collect();
        let first = Node::list(model.iter().map(item));
        // The second list is an alias of the first, and must stay as it is.
        let (mut patcher, findings) =
            (Patcher::new(Node::list([first.clone(), first.clone()])), Findings::default());
        for _ in 0..300 {
            let [name, new] = [(); 2].map(|()| format!("n{}", rng.u16(..330)));
            let hits = Vec::from_iter((0..model.len()).filter(|at| model[*at] == name));
            let action = rng.usize(..4);
            let (kind, end, value) = match action {
                0 => ("remove", "?", Node::default()),
                1 => ("replace", "?", item(&new)),
                2 => ("replace", "?:before", item(&new)),
                _ => ("replace", "?/name", new.as_str().into()),
            };
            match (&hits[..], action) {
                ([], 0) | ([_, _, ..], _) => {}
                ([], _) => model.push(new),
                ([at], 0) => drop(model.remove(*at)),
                ([at], 2) => model.insert(*at, new),
                ([at], _) => model[*at] = new,
            }
            let path = format!("/0/name={name}{end}");
            let written = Node::map([("type", kind.into()), ("path", path.into()), ("value", value)]);
            patcher.apply(&ops::parse(&Node::list([written]), &findings)[0], &findings);
            assert_eq!(findings.take().iter().any(|found| found.is_error()), hits.len() > 1);
        }
        assert_eq!(*patcher.document(), Node::list([Node::list(model.iter().map(item)), first]));
    });
}

#[test]
fn placeholders_are_found_and_filled_as_the_pattern_says() {
    let pieces = "((¦((¦))¦))¦(¦)¦ ¦!¦a¦a¦b¦.¦c¦0¦/¦-¦é¦ा¦Ⅷ¦:¦\n";
    seeded(10_000, |rng| laws::placeholders(&mix(rng, pieces, 9)));
}

/// A file is named for its fuzz target, then a dash and what it is about.
#[test]
fn the_saved_inputs_of_the_fuzzers_pass() {
    let saved = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/laws/fuzzed");
    for path in saved.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let law = match path.file_name().unwrap().to_str().unwrap().split('-').next().unwrap() {
            "yaml" => laws::yaml,
            "operations" => laws::operations,
            "placeholders" => laws::placeholders,
            _ => laws::strategic_merge,
        };
        law(&std::fs::read_to_string(path).unwrap());
    }
}

/// A tree like a manifest, from so few words that names and keys often meet.
fn manifest_like(rng: &mut Rng, depth: u8) -> Node {
    let word = |rng: &mut Rng| Node::from(mix(rng, "a¦b¦c¦a¦b¦1¦-¦?¦=¦/¦:¦~", 2));
    match rng.u8(..if depth == 0 { 2 } else { 8 }) {
        0 => tree(rng, 0),
        1 => word(rng),
        2..5 => Node::list((0..rng.usize(..6)).map(|_| manifest_like(rng, depth - 1))),
        _ => {
            let name = (Node::from(["name", "name", "alias"][rng.usize(..3)]), word(rng));
            let key = |rng: &mut Rng| if rng.u8(..20) == 0 { Node::from(1_usize) } else { word(rng) };
            Node::map((0..rng.usize(..4)).map(|_| (key(rng), manifest_like(rng, depth - 1))).chain([name]))
        }
    }
}

/// Changes, removes, adds or moves something somewhere in a tree.
fn mutate(rng: &mut Rng, node: &mut Node) {
    let (other, choice) = (manifest_like(rng, 2), rng.u8(..12));
    if let Some(items) = node.as_list_mut().filter(|items| !items.is_empty()) {
        let (at, to) = (rng.usize(..items.len()), rng.usize(..items.len()));
        match choice {
            0 => drop(items.remove(at)),
            1 => items.insert(at, other),
            2 => items.push(items[at].clone()),
            3 => items.swap(at, to),
            _ => mutate(rng, &mut items[at]),
        }
    } else if let Some(map) = node.as_map_mut().filter(|map| !map.is_empty()) {
        let at = rng.usize(..map.len());
        match choice {
            0 => drop(map.shift_remove_index(at)),
            1 | 2 => drop(map.insert(manifest_like(rng, 0), other)),
            _ => mutate(rng, &mut map[at]),
        }
    } else {
        *node = other;
    }
}

#[test]
fn the_ops_file_between_two_documents_gives_the_second() {
    seeded(3000, |rng| {
        let old = Node::list((0..3).map(|_| manifest_like(rng, 3)));
        let mut new = old.clone();
        for _ in 0..rng.usize(..10) {
            mutate(rng, &mut new);
        }
        laws::ops_file_between(&old, &new);
    });
}

#[test]
fn only_text_that_an_alias_repeats_is_closed_to_edits() {
    let text = "a: &m\n  in: [in, &n {in: in}]\nout: &s in\nb: &unused out\nc: {<<: *m, out: *s}\nd: &l\n- in\n- *n\ne: [out, *l]\n";
    let source = Source::new("input", Role::Manifest, text);
    for (word, expected) in [("in", Err(Obstacle::Alias)), ("out", Ok(()))] {
        for (at, _) in text.match_indices(word) {
            let edit = Edit { origin: source.at(at..at + word.len()), replacement: "new".to_owned() };
            assert_eq!(Editable::survey(&source).unwrap().admit(&edit), expected, "at {at}");
        }
    }
}
