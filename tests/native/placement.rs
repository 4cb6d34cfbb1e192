//! What is written for a value at particular places, byte for byte, and what is refused there.

use crate::job::Job;
use crate::support::assert_mentions;

/// Renders each template, in which `v` is the value, and compares it with its result.
#[track_caller]
fn assert_written(extension: &str, cases: &[(&str, &str, &str)]) {
    let templates: Vec<_> = (cases.iter().enumerate())
        .map(|(n, (template, ..))| {
            (format!("{n}.{extension}"), format!("{{% set v = p('value')[{n}] %}}{template}"))
        })
        .collect();
    let job = Job::with_templates(&Vec::from_iter(
        templates.iter().map(|(name, text)| (name.as_str(), text.as_str())),
    ));
    let values: Vec<_> = cases.iter().map(|(_, value, _)| *value).collect();
    job.render(&format!("{{value: [{}]}}", values.join(", "))).succeeded();
    for ((name, _), (template, value, expected)) in templates.iter().zip(cases) {
        assert_eq!(job.file(name), *expected, "{template} with {value}");
    }
}

#[test]
fn a_yaml_scalar_gets_quotes_only_when_its_whole_text_needs_them() {
    assert_written(
        "yml",
        &[
            ("url: {{ v }}:{{ 8443 }}", "'https://a.example'", "url: https://a.example:8443"),
            ("url: https://{{ v }}/", "'a #b'", "url: \"https://a #b/\""),
            ("url: {{ v }}:80", "'[::1]'", "url: \"[::1]:80\""),
            ("id: {% if false %}x-{% endif %}{{ v }}", "'0123'", "id: \"0123\""),
            ("country: {{ '' }}{{ v }}", "'no'", "country: \"no\""),
            ("at: {{ v }}:30", "12", "at: \"12:30\""),
            ("version: 1.{{ v }}", "10", "version: \"1.10\""),
            ("offset: -{{ v }}", "5", "offset: -5"),
            ("a: [x{{ v }}]", "'1,2'", "a: [\"x1,2\"]"),
            ("a: 'it {{ v }}'", "\"it's\"", "a: 'it it''s'"),
            ("a: 'it {{ v }}'", "\"b\\nc\"", "a: \"it b\\nc\""),
            ("a: &{{ v }} 1\nb: *{{ v }}", "one", "a: &one 1\nb: *one"),
        ],
    );
}

#[test]
fn a_yaml_block_keeps_the_lines_of_a_value() {
    let lines = "\"one\\ntwo\\n\"";
    assert_written(
        "yml",
        &[
            ("a: |\n  {{ v }}\nb: 1", lines, "a: |\n  one\n  two\n  \nb: 1"),
            ("a: |\n  {{ v | indent(2) }}\nb: 1", lines, "a: |\n  one\n  two\nb: 1"),
            ("a: |\n{{ v | indent(2, true) }}\nb: 1", lines, "a: |\n  one\n  two\nb: 1"),
            ("a:\n  b: |\n    {{ v | indent(2) }}\n", lines, "a:\n  b: |\n    one\n    two\n"),
            ("a: > # folded\n  {{ v }}\nb: 1", lines, "a: \"one\\ntwo\\n\"\nb: 1"),
            ("a: >\n  one\n  {{ v }}\n", "two", "a: >\n  one\n  two\n"),
            ("a: |-\n  {{ v }}\n", "' one'", "a: \" one\"\n"),
            ("a: |\n  b:\n    {{ v | to_yaml }}\n", "{c: 1, d: 2}", "a: |\n  b:\n    c: 1\n    d: 2\n"),
        ],
    );
}

#[test]
fn the_lines_of_to_yaml_and_of_a_macro_stay_below_their_key() {
    let map = "{b: 1, c: [2]}";
    assert_written(
        "yml",
        &[
            ("a:\n  {{ v | to_yaml }}\n", map, "a:\n  b: 1\n  c:\n  - 2\n"),
            ("a:\n  {{ v | to_yaml | indent(2) }}\n", map, "a:\n  b: 1\n  c:\n  - 2\n"),
            ("a:\n{{ v | to_yaml | indent(2, true) }}\n", map, "a:\n  b: 1\n  c:\n  - 2\n"),
            ("a: 0\n{{ v | to_yaml }}\nd: 3\n", map, "a: 0\nb: 1\nc:\n- 2\nd: 3\n"),
            ("- {{ v | to_yaml }}\n", map, "- b: 1\n  c:\n  - 2\n"),
            ("a: {{ v | to_yaml }}\n", map, "a: {b: 1, c: [2]}\n"),
            ("a: [\n  {{ v | to_yaml }}\n]\n", map, "a: [\n  {b: 1, c: [2]}\n]\n"),
            (
                "{% macro m() %}b: 1\nc: {{ v }}{% endmacro %}a:\n  {{ m() }}\n",
                "x y",
                "a:\n  b: 1\n  c: \"x y\"\n",
            ),
            ("{% macro m() %}b: 1\n  c: {{ v }}{% endmacro %}a:\n  {{ m() }}\n", "x", "a:\n  b: 1\n  c: x\n"),
            (
                "a:\n{% filter indent(2, true) %}b: |\n  {{ v }}{% endfilter %}",
                "\"x\\ny\"",
                "a:\n  b: |\n    x\n    y",
            ),
        ],
    );
}

#[test]
fn a_macro_is_text_inside_quotes_and_to_filters_unless_it_is_a_document() {
    let with_macro = |body: &str, rest: &str| format!("{{% macro m() %}}{body}{{% endmacro %}}{rest}");
    assert_written(
        "json",
        &[
            (&with_macro("https://{{ v }}", "\"{{ m() }}\""), "a.b", "\"https://a.b\""),
            (&with_macro("{{ v }}", "\"{{ m() | upper }}\""), "a.b", "\"A.B\""),
            (&with_macro("[{{ v }}]", "\"{{ m() }}\""), "'::1'", "\"[::1]\""),
            (&with_macro("{{ v }}", "[{{ m() == 'a' }}, {{ m() | length }}]"), "a", "[true, 1]"),
            (&with_macro("https://{{ v }}", "{{ {'url': m()} }}"), "a.b", "{\"url\":\"https://a.b\"}"),
            (&with_macro("{ \"a\": {{ v }} }", "\"{{ m() }}\""), "b", "\"{ \\\"a\\\": \\\"b\\\" }\""),
        ],
    );
    assert_written(
        "yml",
        &[
            (&with_macro("b: {{ v }}", "a: |\n  {{ m() }}\n"), "'x: y'", "a: |\n  b: \"x: y\"\n"),
            (
                &with_macro("b: {{ v }}", "a: {{ m() | base64 | from_base64 }}"),
                "'no'",
                "a: \"b: \\\"no\\\"\"",
            ),
            (&with_macro("\n  \"{{ v }}\"\n", "a: {{ m() | trim }}"), "'x\"'", "a: \"x\\\"\""),
        ],
    );
    assert_written(
        "sh",
        &[
            (&with_macro("hello {{ v }}", "echo \"{{ m() }}\""), "a $b", "echo \"hello a \\$b\""),
            (&with_macro("echo {{ v }}", "sh -c {{ m() | to_shell }}"), "a b", "sh -c 'echo '\\''a b'\\'''"),
            (&with_macro("echo X", "{{ m() | replace('X', v) }}"), "a;b", "echo 'a;b'"),
            (
                &with_macro("echo {{ v }};", "{{ m() + m() + m() }}"),
                "a b",
                "echo 'a b';echo 'a b';echo 'a b';",
            ),
            (&with_macro("", "{{ 'X y' | to_shell | replace('X', v) }}"), "\"';b\"", "''\\'';b y'"),
            (&with_macro("echo {{ v }}", "{{ m() | upper }}"), "a;b", "ECHO 'A;B'"),
            (
                &with_macro("a {{ v }}\nb", "{% for l in m() | lines %}{{ l }};{% endfor %}"),
                "\"\\n\"",
                "a '\n';b;",
            ),
            (&with_macro("echo {{ v }}", "{{ m()[5:] }}"), "a;b", "'a;b'"),
        ],
    );
}

#[test]
fn a_plain_word_is_quoted_where_a_shell_would_take_it_for_syntax() {
    assert_written(
        "sh",
        &[
            ("{{ v }} a; echo {{ v }}", "done", "'done' a; echo done"),
            ("case a in {{ v }}) ;; esac", "esac", "case a in 'esac') ;; esac"),
            ("echo {{ v }}>f; exec {{ v }}>f", "9", "echo '9'>f; exec 9>f"),
            ("echo {a,{{ v }}} {{ v }}", "'b,c'", "echo {a,'b,c'} b,c"),
            ("[[ a =~ {{ v }} ]]", "a.b", "[[ a =~ 'a.b' ]]"),
            ("{{ v }}=1; echo \"${ {{- v }}}\" $HOME{{ '/a' }}", "NAME", "NAME=1; echo \"${NAME}\" $HOME/a"),
            ("echo {{ v }}\nexit\n)'", "a b", "echo 'a b'\nexit\n)'"),
        ],
    );
}

#[test]
fn toml_keeps_a_document_in_the_table_that_it_is_written_in() {
    let map = "{b: {c: 1}, d: 2.5}";
    assert_written(
        "toml",
        &[
            ("{{ v | to_toml }}\n", map, "d = 2.5\n\n[b]\nc = 1\n"),
            ("[a]\n{{ v | to_toml }}\n", map, "[a]\nb = {c = 1}\nd = 2.5\n"),
            ("{{ v | to_toml }}\ne = 1\n", map, "b = {c = 1}\nd = 2.5\ne = 1\n"),
            ("a = {{ v | to_json }}", "[x, z]", "a = [\"x\",\"z\"]"),
            ("[a.{{ v }}]\nb = '{{ v }}'", "x.y", "[a.\"x.y\"]\nb = 'x.y'"),
            ("a = {{ v }}_000", "5", "a = 5_000"),
        ],
    );
}

#[test]
fn an_included_file_writes_its_own_language_or_else_that_of_the_template() {
    let job = Job::with_templates(&[
        ("a.sh", "{% include 'part.j2' %}\ncat <<END\n{% include 'part.json.j2' %}\nEND\n"),
        ("a.txt", "{% include 'part.j2' %}{% include 'part.json.j2' %}"),
    ]);
    job.scratch.write("templates/part.j2", "echo {{ p('value') }}\n");
    job.scratch.write("templates/part.json.j2", "[{{ p('value') }}]\n");
    job.render("{value: a $b}").succeeded();
    assert_eq!(job.file("a.sh"), "echo 'a $b'\ncat <<END\n[\"a \\$b\"]\nEND\n");
    assert_eq!(job.file("a.txt"), "echo a $b\n[\"a $b\"]\n");
}

#[test]
fn what_is_not_understood_is_refused_at_its_line() {
    let cases = [
        ("sh", "echo \"{{ v }}", "a `\"` is not closed"),
        ("sh", "echo $((a) | {{ v }})", "write `( (`"),
        ("sh", "echo \"$A{{ v }}\"", "a part of the `$` before it"),
        ("sh", "echo ${{ v }}", "a part of the `$` before it"),
        ("sh", "echo \\{{ v }}", "follows a backslash"),
        ("sh", "echo \"\\{{ '$' }}\"", "follows a backslash"),
        ("sh", "a={{ [v, v] }}", "a list is several words"),
        ("sh", "cat <<{{ v }}", "delimiter"),
        ("yml", "a: b: {{ v }}", "cannot be read as YAML"),
        ("yml", "a: \"\\{{ v }}\"", "cannot be read as YAML"),
        ("json", "[https://{{ v }}]", "cannot be read as JSON"),
        ("json", "{{ v }}{{ v }}", "cannot be read as JSON"),
        ("json", "\"\\{{ v }}\"", "follows a backslash"),
        ("toml", "a = x{{ v }}", "add the quotes"),
        ("toml", "a = {{ none }}", "TOML has no null"),
        ("toml", "{{ v }}", "cannot be read as TOML"),
        ("ini", "a = \"{{ v }}\n", "a `\"` is not closed"),
        ("service", "User=%{{ v }}", "double that sign"),
    ];
    let templates: Vec<_> = (cases.iter().enumerate())
        .map(|(n, (extension, template, _))| {
            (format!("{n}.{extension}"), format!("{{% set v = 'a' %}}\n\n{template}"))
        })
        .collect();
    let job = Job::with_templates(&Vec::from_iter(
        templates.iter().map(|(name, text)| (name.as_str(), text.as_str())),
    ));
    let messages = job.render("{}").refused();
    for ((name, _), (_, template, cause)) in templates.iter().zip(cases) {
        let error = messages.split("error[").find(|error| error.contains(&format!("`{name}.j2`")));
        assert_mentions(
            error.unwrap_or_else(|| panic!("{template} was written")),
            &[cause, &format!("{name}.j2:3:")],
        );
    }
}

#[test]
fn text_that_a_loop_wraps_again_and_again_is_written_or_refused_as_too_large() {
    let wrap = |times: usize, body: &str| {
        format!(
            "{{% set n = namespace(t='') %}}{{% for _ in range({times}) %}}{{% set t %}}{body}{{% endset %}}\
             {{% set n.t = t %}}{{% endfor %}}echo {{{{ n.t }}}}"
        )
    };
    assert_written("sh", &[(&wrap(2000, "{{ n.t }}{{ v }}"), "a", &format!("echo ''{}", "a".repeat(2000)))]);
    let job = Job::with_templates(&[("a.sh", &wrap(100, "{{ n.t }}{{ n.t }}"))]);
    assert_mentions(&job.render("{}").refused(), &["error[limit]", "a.sh.j2:1"]);
}
