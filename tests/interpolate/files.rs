//! Files as people save them, and where the result goes.

use std::fs::File;
use std::process::Stdio;

use crate::support::{Outcome, Run, Scratch, assert_mentions};

const FILES: [(&str, &str); 3] = [
    ("my manifest.yml", "---\n# café\nname: ((name))\ntext: |\n  één\n  two\n"),
    ("ops é/size.yml", "- type: replace\n  path: /größe?\n  value: 3\n"),
    ("vars.yml", "name: 日本\n"),
];

#[test]
fn the_encoding_and_line_ends_of_a_file_change_nothing() {
    fn utf_16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
    }
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| utf_16(text, u16::to_le_bytes),
        |text| utf_16(text, u16::to_be_bytes),
    ];
    for save in ways {
        let scratch = Scratch::new();
        for (name, text) in FILES {
            scratch.write(name, save(text));
        }
        let outcome = scratch.run(&["int", FILES[0].0, "-o", FILES[1].0, "-l", FILES[2].0]).succeeded();
        assert_eq!(outcome.stdout, "größe: 3\nname: 日本\ntext: |\n  één\n  two\n");
    }
}

#[test]
fn json_with_tabs_and_escapes_is_read() {
    let scratch =
        Scratch::with(&[("m.json", "{\n\t\"url\":\"http:\\/\\/h\",\n\t\"l\":[\"\\u00e9\",null]\n}")]);
    assert_eq!(scratch.run(&["int", "m.json"]).succeeded().stdout, "l:\n- é\n- null\nurl: http://h\n");
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let cases: [(&[u8], &str, &str); 7] = [
        (b"a: 1\nb: caf\xe9\n", "m.yml:2", "not UTF-8"),
        (b"a\0:\0 \x001\0", "m.yml:1", "save the file as UTF-8"),
        (b"a:\n\tb: 1\n", "m.yml:2", "not tabs"),
        (b"a:\xc2\xa01\nb: 2\n", "m.yml:2", "no-break space"),
        (b"a: 1\n<<<<<<< HEAD\nb: 2\n", "m.yml:2", "merge conflict"),
        (b"```yaml\na: 1\n```\n", "m.yml:1", "Markdown fence"),
        (b"  a: 1\nb: 2\n", "m.yml:2", "after the end of the document"),
    ];
    for (bytes, place, cause) in cases {
        assert_mentions(
            &Scratch::new().write("m.yml", bytes).run(&["int", "m.yml"]).refused(),
            &[place, cause],
        );
    }
}

/// Each expectation is what bosh CLI 7.10.6 prints.
#[test]
fn oddities_of_yaml_1_1_and_go_are_kept() {
    for (text, printed) in [
        ("[fe80::, C:, 1:]", "- 'fe80::'\n- 'C:'\n- '1:'\n"),
        ("{a:, b: 1}", "'a:': null\nb: 1\n"),
        ("[a: , \"b\":]", "- a: null\n- b: null\n"),
        ("['.9_', '.9_1']", "- .9_\n- \".9_1\"\n"),
        ("{a: 1, Ⅷ: 2, é: 3}", "Ⅷ: 2\na: 1\né: 3\n"),
    ] {
        assert_eq!(Scratch::with(&[("m.yml", text)]).run(&["int", "m.yml"]).succeeded().stdout, printed);
    }
}

#[test]
fn a_flag_that_opens_with_a_string_is_text_whatever_follows() {
    let scratch = Scratch::with(&[("m.yml", "a: ((x))")]);
    for text in ["\"a\" b", "a #b\nc", "!tag", "&a b"] {
        let outcome = scratch.run(&["int", "m.yml", "--path=/a", "-v", &format!("x={text}")]);
        assert_eq!(outcome.succeeded().stdout, format!("{text}\n"));
    }
}

#[test]
fn a_tilde_that_the_shell_left_is_the_home_directory() {
    let manifest = "a: [((kept)), ((file))]\nvariables: [{name: kept, type: password}]";
    let scratch =
        Scratch::with(&[("home/m.yml", manifest), ("home/creds.yml", "kept: old"), ("home/f", "text")]);
    let mut command =
        scratch.jobsmith(&["int", "~/m.yml", "--vars-store=~/creds.yml", "--var-file=file=~/f", "--path=/a"]);
    assert_eq!(command.env("HOME", scratch.path("home")).run().succeeded().stdout, "- old\n- text\n");
}

#[test]
fn a_failed_write_to_stdout_is_an_error() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    let outcome = Scratch::with(&[("m.yml", "a: 1")]).jobsmith(&["int", "m.yml"]).stdout(full).run();
    assert_mentions(&outcome.refused(), &["cannot write to standard output", "No space left"]);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let scratch = Scratch::with(&[("m.yml", &"- some text\n".repeat(100_000))]);
    let mut child =
        scratch.jobsmith(&["int", "m.yml"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).succeeded().stderr, "");
}

#[test]
fn a_large_file_gives_the_same_result_and_errors_as_a_small_one() {
    let text = "- a: [b, 1]\n".repeat(60_000);
    let scratch = Scratch::with(&[
        ("good.yml", &text),
        ("bad.yml", &format!("{text}- [\n")),
        ("early.yml", &format!("- *x\n{text}")),
    ]);
    assert!(scratch.run(&["int", "good.yml"]).succeeded().stdout == "- a:\n  - b\n  - 1\n".repeat(60_000));
    assert_mentions(&scratch.run(&["int", "bad.yml"]).refused(), &["bad.yml:60001"]);
    assert_mentions(&scratch.run(&["int", "early.yml"]).refused(), &["early.yml:1"]);
}
