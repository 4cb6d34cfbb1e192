//! What a Jinja template can use, the forms its file may come in, and its limits.

use crate::job::Job;
use crate::support::{assert_mentions, assert_omits};

#[track_caller]
fn text(template: &str, properties: &str) -> String {
    let job = Job::with_templates(&[("a.txt", template)]);
    job.render(properties).succeeded();
    job.file("a.txt")
}

#[test]
fn a_template_sees_properties_its_instance_and_its_directories() {
    let template = "{{ p('value').a }} {{ p('value.b', 'none') }} {{ spec.name }}/{{ spec.index }} {{ spec.ip }} \
                    {{ job.name }} {{ job.log_dir[job.root | length:] }} {{ link('absent', 'no link') }}";
    assert_eq!(text(template, "{value: {a: true}}"), "true none web/0 10.0.0.2 app /sys/log/app no link");
}

#[test]
fn a_link_has_properties_instances_and_an_address() {
    let spec = "provides: [{name: peers, type: app, properties: [port]}]\nconsumes: [{name: peers, type: app}]\n\
                properties: {port: {default: 80}}";
    let template = "{% set peers = link('peers') %}{{ peers.p('port') }} {{ peers.p('other', 1) }} \
                    {{ peers.instances | map(attribute='index') | sort | join('+') }} {{ peers.address() }} \
                    {{ peers.instances[1].p(['other', 'port']) }} {{ (peers.instances | sort(attribute='id'))[0].p('a', 2) }}";
    let job = Job { instances: 2, ..Job::new(spec, &[("a.txt", template)]) };
    job.render("{}").succeeded();
    assert_eq!(job.file("a.txt"), "80 1 0+1 q-s0.web.default.test.bosh 80 2");
}

#[test]
fn filters_do_what_the_manual_says() {
    for (expression, expected) in [
        ("'hi' | base64", "aGk="),
        ("'fd00::1' | url_host ~ 'a.b' | url_host", "[fd00::1]a.b"),
        (
            "{'a': {'b': 1, 'c': 2}} | merge({'a': {'b': none, 'd': [3]} }) | to_json",
            r#"{"a":{"c":2,"d":[3]}}"#,
        ),
        ("[1] | to_json(pretty=true)", "[\n  1\n]"),
        ("{'a': ['no']} | to_yaml", "a:\n- \"no\""),
        ("['a b', 'c'] | to_shell", "'a b' c"),
        ("'50%' | to_unit", "\"50%%\""),
        ("p('value')", "1.10"),
        ("p('value') | number * 2", "2.2"),
        ("[{'name': 'v', 'value': 1}, {'name': '--v', 'value': 2}] | flag('v')", "2"),
        ("'text' | alternative_names is none", "true"),
        ("'a,b'.split(',') | last", "b"),
        ("'aG\nk' | from_base64", "hi"),
        ("'/w==' | from_base64 | base64", "/w=="),
        ("'abc' | md5", "900150983cd24fb0d6963f7d28e17f72"),
        ("'abc' | sha1", "a9993e364706816aba3e25717850c26c9cd0d89d"),
        ("'abc' | sha256", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
        ("('abc' | sha512)[:16]", "ddaf35a193617aba"),
        (r"'a\nb1' is matching('^b\\d$')", "true"),
        ("['a', 'b1'] | select('matching', '[0-9]') | join", "b1"),
        (r"'db:5432' | regex_search(':(\\d+)')", "5432"),
        ("'db' | regex_search('[0-9]') is none", "true"),
        ("'a=1 b=2' | regex_findall('(.)=(.)') | to_json", r#"[["a","1"],["b","2"]]"#),
        (r"'a.b.c' | regex_replace('(\\w)\\.', '\\1$1-')", "a$1-b$1-c"),
        ("'aaa' | regex_replace('a', 'b', count=1)", "baa"),
        ("'a.b' | regex_escape", r"a\.b"),
        ("{'t': {'u': [{'v': 1}]}, 'a': 'b', 'n': none} | to_toml", "a = \"b\"\n\n[t]\n\n[[t.u]]\nv = 1"),
        ("'10.0.0.0/24' | first_address", "10.0.0.1"),
        ("p(['absent', 'value'])", "1.10"),
        ("p(['absent', 'other'], 'fallback')", "fallback"),
    ] {
        assert_eq!(text(&format!("{{{{ {expression} }}}}"), "{value: 1.10}"), expected, "{expression}");
    }
}

#[test]
fn a_boolean_has_one_spelling() {
    for expression in [
        "p('value')",
        "'' ~ p('value')",
        "'' ~ false",
        "p('value') | string",
        "[p('value')] | join(',')",
        "','.join([p('value')])",
        "[{'a': false}] | join(',', attribute='a')",
        "[false] | map('string') | first",
        "'%s' | format(p('value'))",
        "'x' | replace('x', p('value'))",
        "p('value') | trim",
        "p('value') | safe",
        "([false] | string)[1:-1]",
    ] {
        assert_eq!(text(&format!("{{{{ {expression} }}}}"), "{value: false}"), "false", "{expression}");
    }
    let job = Job::new(
        "process: {executable: a, env: {defaults: {A: '{{ \"is-\" ~ true }}'}}}",
        &[("a.txt", "{{ process.env.A }}")],
    );
    job.render("{}").succeeded();
    assert_eq!(job.file("a.txt"), "is-true");
}

#[test]
fn operators_keep_their_precedence_around_calls_and_tildes() {
    for (expression, expected) in [
        ("1 ~ 2 * 3 ~ (4 ~ 5) ~ -6", "1645-6"),
        ("('a' ~ 'b').upper() ~ p('value') | string", "AB1"),
        ("'a' ~ 'b' == 'ab' and not p('value') is none", "true"),
        ("('a' if false else 'b').upper().lower()[0] ~ range(2) | length", "b2"),
        ("2 * p('value') + p('value') + (p('value') + range(3) | length) - p('value')", "6"),
        ("'%d' | format(true)", "1"),
        ("(1, 2).count(1) - -p('value')", "2"),
        (&vec!["'a'"; 200].join(" ~ "), &"a".repeat(200)),
    ] {
        assert_eq!(text(&format!("{{{{ {expression} }}}}"), "{value: 1}"), expected, "{expression}");
    }
}

#[test]
fn the_macros_for_a_process_are_built_in_and_a_release_may_have_its_own() {
    let job = Job::with_process("");
    assert!(!job.scratch.path("templates/process.j2").exists());
    job.render("{}").succeeded();
    assert_mentions(&job.file("bin/app_ctl"), &["packages/app/bin/app"]);
    job.scratch.write("templates/process.j2", "{% macro launcher() %}mine{% endmacro %}");
    job.render("{}").succeeded();
    assert_eq!(job.file("bin/app_ctl"), "mine\n");
}

#[test]
fn a_block_tag_takes_its_line_with_it() {
    assert_eq!(text("a\n  {% if true %}\nb\n  {% endif %}\nc\n", "{}"), "a\nb\nc\n");
}

#[test]
fn a_file_differs_between_instances_however_it_came_to_read_one() {
    let templates = [
        ("same.txt", "{{ spec.deployment }}"),
        ("direct.txt", "{{ spec.index }}"),
        ("whole.txt", "{{ (spec | items | list | selectattr(0, 'eq', 'index') | first)[1] }}"),
        ("later.txt", "{% if not spec.bootstrap %}{{ spec.index }}{% endif %}"),
        ("macro.txt", "{% from 'own.j2' import index %}{{ index() }}"),
        ("process.txt", "{{ process.env.INDEX }}"),
    ];
    let spec = "process: {executable: a, env: {defaults: {INDEX: '{{ spec.index }}'}}}";
    let job = Job { instances: 3, ..Job::new(spec, &templates) };
    job.scratch.write("templates/own.j2", "{% macro index() %}{{ spec.index }}{% endmacro %}");
    job.render("{}").succeeded();
    let last = templates.map(|(name, _)| job.scratch.read(&format!("rendered/web/2/jobs/app/{name}")));
    assert_eq!(last, ["test", "2", "2", "2", "2", "2"]);
}

#[test]
fn files_saved_on_windows_render_the_same() {
    let mut job = Job::with_process("  flags: {from: k8s-args, defaults: {greeting: grüß 日本}}\n");
    job.scratch.write("jobs/app/monit", "{% from 'process.j2' import monit %}\n{{ monit() }}\n");
    job.scratch.write("templates/process.j2", include_str!("../../src/engines/jinja/process.j2"));
    job.instances = 2;
    assert_eq!(job.arguments("{}"), ["--greeting=grüß 日本"]);
    let before = job.scratch.tree("rendered");
    for name in ["jobs/app/spec", "jobs/app/monit", "jobs/app/templates/app_ctl.j2", "templates/process.j2"] {
        job.scratch.write(name, format!("\u{feff}{}", job.scratch.read(name).replace('\n', "\r\n")));
    }
    job.render("{}").succeeded();
    assert_eq!(job.scratch.tree("rendered"), before);
}

#[test]
fn a_byte_order_mark_does_not_hide_the_interpreter() {
    let job = Job::with_templates(&[("run", "\u{feff}#!/bin/sh\r\necho {{ 'a b' }}\r\n")]);
    job.render("{}").succeeded();
    assert_eq!(job.file("run"), "#!/bin/sh\necho 'a b'\n");
}

#[test]
fn an_error_has_its_line_and_column_as_written() {
    for (template, place, cause) in [
        (
            "\u{feff}é\r\n{{ 1 }}{{ 2 }} é {{ p('other') }}\r\n",
            "a.txt.j2:2:21",
            "property `other` has no value",
        ),
        ("\n{{ 1 }} {{ spec.nope }}", "a.txt.j2:2:", "`spec.nope` is undefined"),
        ("\r\n{{ 1 }} {{ 1 + }}", "a.txt.j2:2:16", "unexpected end of variable block"),
        ("{% if true %}\n", "a.txt.j2:1", "syntax error"),
        ("\n{{ 1 | nope }}", "a.txt.j2:2:8", "unknown filter"),
        ("\n{% import 'nope.j2' as nope %}", "a.txt.j2:2", "nope.j2"),
        ("\n{{ fail('say ' ~ 'why') }}", "a.txt.j2:2", "say why"),
        ("\n{{ [1] }}", "a.txt.j2:2", "a list cannot be printed as text"),
        ("\n{{ p(['a', 'b']) }}", "a.txt.j2:2", "`a` or `b`"),
        ("\n{{ 'a' ~ spec.nope }}", "a.txt.j2:2", "`spec.nope` is undefined"),
        ("\n{{ 'a' | regex_search('(') }}", "a.txt.j2:2", "not a regular expression"),
        ("\n{{ '*' | from_base64 }}", "a.txt.j2:2", "not base64"),
        ("\n{{ link('db') }}", "a.txt.j2:2", "there is no link `db`"),
    ] {
        let messages = Job::with_templates(&[("a.txt", template)]).render("{}").refused();
        assert_mentions(&messages, &[place, cause]);
        assert_omits(&messages, &["_place", "_captured", "_concatenate"]);
    }
}

#[test]
fn a_template_that_is_not_utf8_is_refused() {
    let job = Job::with_templates(&[("a.txt", "")]);
    job.scratch.write("jobs/app/templates/a.txt.j2", b"one\ntw\xf6\n");
    assert_mentions(&job.render("{}").refused(), &["a.txt.j2:2", "not UTF-8"]);
}

#[test]
fn an_import_reads_nothing_outside_the_release() {
    let job = Job::with_templates(&[("a.txt", "{% include '../cloud.yml' %}")]);
    assert_mentions(&job.render("{}").refused(), &["template not found"]);
}

#[test]
fn runaway_templates_are_refused_on_any_number_of_instances() {
    let grow = |step: &str, then: &str| {
        format!(
            "{{% set n = namespace(v=['x']) %}}{{% for _ in range(100000) %}}{{% set n.v = {step} %}}{{% endfor %}}{then}"
        )
    };
    for (template, limit) in [
        (
            "{% for a in range(100000) %}{% for b in range(100000) %}{% endfor %}{% endfor %}".into(),
            "2000000 steps",
        ),
        (grow("n.v ~ n.v", ""), "16 MiB"),
        ("{{ 'x' * 20000000 }}".into(), "16 MiB"),
        ("{% for _ in range(1000) %}{{ 'x' * 1000000 }}{% endfor %}".into(), "2000000 steps"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}".into(), "500 levels"),
        ("{% include 'a.txt.j2' %}".into(), "500 levels"),
        (grow("[n.v]", ""), "256 levels"),
        (grow("[n.v, n.v] if _ < 60 else n.v", "{{ n.v | string }}"), "16 MiB"),
        (grow("n.v + [1]", ""), "2000000 steps"),
    ] {
        let template = format!("{{{{ spec.index }}}}{template}");
        let job = Job { instances: 1000, ..Job::with_templates(&[("a.txt", &template)]) };
        assert_mentions(&job.render("{}").refused(), &["error[limit]", limit, "a.txt.j2:1"]);
    }
}

#[test]
fn a_namespace_gathers_values_but_cannot_hold_itself() {
    let gather = "{% set n = namespace(v=[]) %}{% for i in range(2000) %}{% set n.v = n.v + [i] %}{% endfor %}\
                  {% set a, b = n.v | length, n.v | last %}{{ a }} {{ b }}";
    assert_eq!(text(gather, "{}"), "2000 1999");
    let job =
        Job::with_templates(&[("a.txt", "{% set n = namespace() %}{% set n.v = [n] %}{{ n | string }}")]);
    assert_mentions(&job.render("{}").refused(), &["cannot hold itself"]);
}
