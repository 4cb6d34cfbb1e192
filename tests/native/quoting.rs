//! Text stays text: seeded values go through a template, and a real reader gives them back.

use serde_json::{Map, Value, json};

use crate::job::{Job, records};
use crate::support::{Run, assert_mentions};

pub const PIECES: [&str; 52] = [
    " ",
    "  ",
    "'",
    "\"",
    "\\",
    "$",
    "$HOME",
    "${x}",
    "$(touch ran)",
    "`touch ran`",
    "`",
    "<",
    ">",
    "\n",
    "\t",
    "\r",
    ";",
    "&",
    "|",
    "*",
    "?",
    "~",
    "!",
    "#",
    " #",
    "%",
    "%h",
    "=",
    ",",
    ":",
    ": ",
    "- ",
    "-",
    "{{",
    "}}",
    "{%",
    "[",
    "]",
    "(",
    "é",
    "日本",
    "😀",
    "\u{85}",
    "\u{2028}",
    "\u{1b}",
    "a",
    "true",
    "null",
    "0x1f",
    "1.10",
    "/",
    "\\n",
];

/// Every piece alone, the empty text, and runs of pieces, less those with a piece in `without`.
fn values(seed: u64, without: &[&str]) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let pieces: Vec<&str> = PIECES.into_iter().filter(|piece| !without.contains(piece)).collect();
    let runs: Vec<String> = (0..250)
        .map(|_| (0..random.usize(2..8)).map(|_| pieces[random.usize(..pieces.len())]).collect())
        .collect();
    // Two opening parentheses would start a variable of the manifest.
    let all = pieces.iter().map(|piece| piece.to_string()).chain([String::new()]).chain(runs);
    all.filter(|value| !value.contains("((")).collect()
}

/// Renders `line` once for each value, between `head` and `tail`.
fn rendered(destination: &str, [head, line, tail]: [&str; 3], values: &[String]) -> Job {
    let template = format!("{head}{{% for value in p('value') %}}\n{line}\n{{% endfor %}}\n{tail}");
    let job = Job::with_templates(&[(destination, &template)]);
    job.render_json(&json!({"value": values})).succeeded();
    job
}

fn wrapped(before: &str, values: &[String], after: &str) -> Vec<String> {
    values.iter().map(|value| format!("{before}{value}{after}")).collect()
}

#[test]
fn any_flag_or_variable_reaches_the_process_as_exactly_that_value() {
    let job = Job::with_process("  flags: {from: k8s-args}\n  env: {from: extra-env}\n");
    job.scratch
        .write_executable("root/packages/app/bin/app", "#!/bin/sh\nprintf '%s\\0' \"$@\"\nexec env -0\n");
    let values = values(1, &[]);
    let args: Vec<_> = values.iter().map(|value| json!({"name": "flag", "value": value})).collect();
    let env: Map<_, _> =
        values.iter().enumerate().map(|(n, value)| (format!("V{n}"), json!(value))).collect();
    job.render_json(&json!({"k8s-args": args, "extra-env": env})).succeeded();
    for shell in ["dash", "bash"] {
        let seen = records(job.scratch.command(shell).args([&job.path("bin/app_ctl"), "run"]).run());
        let (arguments, environment) = seen.split_at(values.len());
        assert_eq!(arguments, wrapped("--flag=", &values, ""));
        for (n, value) in values.iter().enumerate() {
            assert!(environment.contains(&format!("V{n}={value}")), "{shell} changed {value:?}");
        }
    }
    assert!(!job.scratch.path("ran").exists());
    job.scratch.command("shellcheck").arg(job.path("bin/app_ctl")).run().succeeded();
}

#[test]
fn a_shell_reads_a_value_back_wherever_it_stands() {
    let values = values(2, &[]);
    for (line, before, after) in [
        ("printf '%s\\0' {{ value }}", "", ""),
        ("printf '%s\\0' a={{ value }}/b # it's {{ loop.index }}", "a=", "/b"),
        ("printf '%s\\0' \"a {{ value }} b\"", "a ", " b"),
        ("printf '%s\\0' 'a {{ value }} b'", "a ", " b"),
        ("printf '%s\\0' \"$(printf '%s.' {{ value }})\"", "", "."),
        ("printf '%s\\0' \"$(printf %s \"{{ value }}.\") ${0:+x}\"", "", ". x"),
        ("cat <<END\nit's {{ value }}.\nEND\nprintf '\\0'", "it's ", ".\n"),
        ("cat <<'END'; printf '\\0'\n\"{{ value }}.\nEND", "\"", ".\n"),
        ("sh -c \"printf '%s\\\\0' {{ value | to_shell }}\"", "", ""),
    ] {
        let job = rendered("bin/run", ["", line, ""], &values);
        for shell in ["dash", "bash"] {
            let seen = records(job.scratch.command(shell).arg(job.path("bin/run")).run());
            assert_eq!(seen, wrapped(before, &values, after), "{shell}: {line}");
        }
        assert!(!job.scratch.path("ran").exists());
    }
}

#[test]
fn yaml_reads_a_value_back_wherever_it_stands() {
    let breaks = ["\n", "\r", "\u{85}", "\u{2028}", "\u{1b}"];
    for (line, before, after, without) in [
        ("- {{ value }}", "", "", &[][..]),
        ("- {{ value }} # it's", "", "", &[]),
        ("- \"a {{ value }} b\"", "a ", " b", &[]),
        ("- 'a {{ value }} b'", "a ", " b", &breaks),
        ("- |\n  it's\n  a {{ value }} b", "it's\na ", " b\n", &breaks[1..]),
        ("- {% if loop.first %}{{ value }}{% else %}{{ value }}{% endif +%}", "", "", &[]),
    ] {
        let values = values(3, without);
        let job = rendered("config/a.yml", ["", line, ""], &values);
        let read: Vec<String> = serde_yaml::from_str(&job.file("config/a.yml")).unwrap();
        assert_eq!(read, wrapped(before, &values, after), "{line}");
    }
}

#[test]
fn yaml_reads_collections_and_keys_back() {
    let values = values(4, &[]);
    let map: Map<_, _> = values.iter().map(|value| (value.clone(), json!([value, {"n": 1}, null]))).collect();
    let template = "whole: {{ p('value') }}\nflow: [{{ p('value') }}, 1]\nblock:\n  {{ p('value') | to_yaml | indent(2) }}\n\
                    keys:\n{% for key, value in p('value') | items %}\n  {{ key }}: {{ value }}\n{% endfor %}";
    let job = Job::with_templates(&[("a.yml", template)]);
    job.render_json(&json!({"value": map})).succeeded();
    let read: Value = serde_yaml::from_str(&job.file("a.yml")).unwrap();
    for found in [&read["whole"], &read["flow"][0], &read["block"], &read["keys"]] {
        assert_eq!(found.as_object().unwrap(), &map);
    }
}

#[test]
fn json_reads_a_value_back_wherever_it_stands() {
    let values = values(5, &[]);
    let job = rendered(
        "a.json",
        ["[", "[{{ value }}, \"a \\\" {{ value }}\", {{ value | to_json }}],", "[]]"],
        &values,
    );
    let read: Vec<Vec<String>> = serde_json::from_str(&job.file("a.json")).unwrap();
    let expected = values.iter().map(|value| vec![value.clone(), format!("a \" {value}"), value.clone()]);
    assert_eq!(read, Vec::from_iter(expected.chain([vec![]])));
}

#[test]
fn git_reads_an_ini_value_back_wherever_it_stands() {
    let values = values(6, &["\r"]);
    for (line, before) in [
        ("[a]\nb = {{ value }}", ""),
        ("[a]\nb = \"x {{ value }}\"", "x "),
        ("[{{ 'a' }}]\n{{ 'b' }} = {{ value }}", ""),
        ("{{ {'a': {'b': value} } | to_ini }}", ""),
    ] {
        let job = rendered("a.ini", ["", line, ""], &values);
        let mut git = job.scratch.command("git");
        git.args(["config", "--null", "--file", &job.path("a.ini"), "--get-all", "a.b"]);
        assert_eq!(records(git.run()), wrapped(before, &values, ""), "{line}");
    }
}

#[test]
fn a_unit_has_systemds_escapes_for_each_kind_of_setting() {
    let unit = "[Unit]\nDescription={{ p('value') }}\n[Service]\nEnvironment=\"A={{ p('value') }}\"\n\
                ExecStart={{ '/bin/echo' }} {{ p('value') }} {{ ['a', 'b c'] }}\n";
    let job = Job::with_templates(&[("a.service", unit)]);
    job.render_json(&json!({"value": "100% \"$x\""})).succeeded();
    let expected = "[Unit]\nDescription=100%% \"$x\"\n[Service]\nEnvironment=\"A=100%% \\\"$x\\\"\"\n\
                    ExecStart=/bin/echo \"100%% \\\"$$x\\\"\" a \"b c\"\n";
    assert_eq!(job.file("a.service"), expected);
    let verified =
        job.scratch.command("systemd-analyze").args(["verify", &job.path("a.service")]).run().succeeded();
    assert_eq!(verified.stderr, "");
}

#[test]
fn a_static_pod_keeps_kubernetes_from_expanding_a_value() {
    let job = Job::with_process("  flags: {from: k8s-args}\n");
    let spec = job.scratch.read("jobs/app/spec").replace("templates: {", "templates: {pod.yml.j2: pod.yml, ");
    job.scratch.write("jobs/app/spec", spec);
    job.scratch.write(
        "jobs/app/templates/pod.yml.j2",
        "{% from 'process.j2' import static_pod %}\n{{ static_pod('image') }}\n",
    );
    let values = values(7, &[]);
    let args: Vec<_> = values.iter().map(|value| json!({"name": "flag", "value": value})).collect();
    job.render_json(&json!({"k8s-args": args})).succeeded();
    let pod: Value = serde_yaml::from_str(&job.file("pod.yml")).unwrap();
    let command = wrapped("--flag=", &values, "").into_iter().map(|word| word.replace('$', "$$"));
    assert_eq!(
        pod["spec"]["containers"][0]["command"],
        Value::from_iter(["app".to_owned()].into_iter().chain(command))
    );
}

#[test]
fn a_value_that_its_place_cannot_hold_is_refused_and_a_plain_one_is_written() {
    for (destination, template, value, cause) in [
        ("bin/run", "# {{ p('value') }}", "a\nb", "in a comment"),
        ("bin/run", "echo $(( {{ p('value') }} + 1 ))", "a[$(b)]", "where nothing can be quoted"),
        ("bin/run", "echo `echo {{ p('value') }}`", "`", "where nothing can be quoted"),
        ("bin/run", "echo \"${A:-{{ p('value') }}}\"", "}", "where nothing can be quoted"),
        ("bin/run", "cat <<END\n{{ p('value') }}\nEND", "a\nEND\nb", "would end the here-document"),
        ("bin/run", "cat <<END\nE{{ p('value') }}\nEND", "ND\nb", "would end the here-document"),
        ("bin/run", "cat <<-END\n{{ p('value') }}\nEND", "a\n\tb", "drops tabs"),
        ("bin/run", "a[{{ p('value') }}]=1", "$(b)", "in a subscript"),
        ("bin/run", "[[ {{ p('value') }} -eq 1 ]]", "a[$(b)]", "a comparison of numbers"),
        ("bin/run", "echo ${a/{{ p('value') }}/b}", "a/b", "how a shell reads"),
        ("bin/run", "#!/usr/bin/env fish\necho {{ p('value') }}", "a\\", "where nothing can be quoted"),
        ("a.yml", "# {{ p('value') }}\na: 1", "a\nb", "in a comment"),
        ("a.toml", "a = 1 # {{ p('value') }}", "a\nb", "in a comment"),
        ("a.ini", "[a \"{{ p('value') }}\"]", "a\nb", "control character"),
        ("a.service", "User={{ p('value') }}", " a", "in this setting of a unit"),
        ("a.service", "Description=a \\\n{{ p('value') }}", "#b", "start of a line"),
        ("a.ini", "{{ p('value') }} = 1", "a=b", "where nothing can be quoted"),
        ("a.service", "User={{ p('value') }}", "a\nb", "in this setting of a unit"),
    ] {
        let job = Job::with_templates(&[(destination, template)]);
        assert_mentions(
            &job.render_json(&json!({"value": value})).refused(),
            &[cause, "jobs/app/templates/"],
        );
        job.render("{value: a.b}").succeeded();
        assert_eq!(job.file(destination), template.replace("{{ p('value') }}", "a.b"));
    }
}

#[test]
fn safe_writes_a_value_as_it_is() {
    let job = Job::with_templates(&[("bin/run", "{{ p('value') | safe }} \"{{ p('value') | safe }}\"")]);
    job.render("{value: $HOME}").succeeded();
    assert_eq!(job.file("bin/run"), "$HOME \"$HOME\"");
}
