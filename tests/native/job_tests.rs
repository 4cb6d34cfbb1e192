//! `jobsmith test`, on a release with an ERB job.

use crate::support::{Outcome, Scratch, assert_mentions, assert_omits};

const SPEC: &str = "
name: web
templates: {config.erb: config/web.yml, peers.erb: config/peers, spec.erb: config/spec, tls.erb: config/tls}
consumes: [{name: db, type: db, optional: true}]
properties: {port: {default: 80}, tags: {default: [a, b, c]}, tls.key: {}}
";
const CONFIG: &str = "<% raise 'the port is taken' if p('port') == 22 -%>
port: <%= p('port') %>
tags: <%= p('tags').to_json %>
limits: {cpu: 1, memory: 2}
";
const PEERS: &str = "<% if_link('db') do |db| -%>
<%= db.address %> <%= db.p('port', 5432) %> <%= db.instances.map { |i| \"#{i.index}@#{i.address}\" }.join(' ') %>
<% end -%>";
const INSTANCE: &str = "<%= [spec.deployment, spec.name, spec.index, spec.id, spec.az, spec.bootstrap, spec.address, \
                        spec.ip, spec.networks.default.ip].join(' ') %>";

fn release() -> Scratch {
    Scratch::with(&[
        ("jobs/web/spec", SPEC),
        ("jobs/web/templates/config.erb", CONFIG),
        ("jobs/web/templates/peers.erb", PEERS),
        ("jobs/web/templates/spec.erb", INSTANCE),
        ("jobs/web/templates/tls.erb", "<%= p('tls.key') %>"),
    ])
}

/// A file whose tests start on line 4.
fn file(tests: &str) -> String {
    format!("job: web\nproperties: {{tls: {{key: k}}}}\ntests:\n{}\n", tests.trim())
}

fn run(tests: &str) -> Outcome {
    release().write("spec/web.yml", file(tests)).run(&["test"])
}

/// What is printed of a test whose one expectation, on line 6, fails.
#[track_caller]
fn failure(expectation: &str) -> String {
    let report = run(&format!("- name: one\n  expect:\n  - {expectation}")).exited(1).stdout;
    assert_mentions(&report, &["spec/web.yml:6", "0 tests passed, 1 failed"]);
    report
}

#[test]
fn each_kind_of_expectation_passes_when_it_holds() {
    let outcome = run(r#"
- name: text
  properties: {port: 8080}
  expect:
  - {file: config/web.yml, contains: ["port: 8080", cpu], omits: "port: 81", matches: '^port: \d+$'}
  - {file: config/tls, equals: k}
  - {file: config/other, exists: false}
- name: values
  expect:
  - {file: config/web.yml, path: /port, equals: 80}
  - {file: config/web.yml, path: /tags, contains: [a, c], omits: d}
  - {file: config/web.yml, path: /limits, contains: cpu, omits: {cpu: 2}}
  - {file: config/web.yml, contains: {limits: {memory: 2}}}
  - {file: config/web.yml, path: /limits/disk, exists: false}
- name: links
  links:
    db: {address: db.example.com, properties: {port: 1}, instances: [{address: a}, {index: 7}]}
  expect:
  - {file: config/peers, equals: "db.example.com 1 0@a 7@198.51.100.8\n"}
- name: the default instance
  expect:
  - {file: config/spec, equals: test web 0 web-0 z1 true 192.0.2.1 192.0.2.1 192.0.2.1}
- name: a given instance
  instance: {deployment: d, name: g, index: 2, id: i, az: z, address: host, ip: 10.1.1.1}
  expect:
  - {file: config/spec, equals: d g 2 i z false host 10.1.1.1 10.1.1.1}
- name: errors
  properties: {port: 22, tls: {key: null}}
  expect:
  - error: the port is taken
  - error: tls.key
- name: some templates
  templates: [config/web.yml]
  properties: {tls: null}
  expect:
  - {file: config/web.yml, contains: port}
"#);
    assert_eq!(outcome.succeeded().stdout, "7 tests passed, 0 failed\n");
}

#[test]
fn each_kind_of_expectation_fails_at_its_line_and_shows_what_there_is() {
    for (expectation, shown) in [
        ("{file: config/web.yml, contains: 'port: 81'}", &["lacks `port: 81`", "port: 80"][..]),
        ("{file: config/web.yml, omits: [nothing, cpu]}", &["has `cpu`"]),
        ("{file: config/web.yml, matches: '^tags: \\d'}", &["does not match", "tags: ["]),
        ("{file: config/tls, equals: \"j\"}", &["-j", "+k"]),
        ("{file: config/web.yml, path: /port, equals: '80'}", &["/port in config/web.yml", "-\"80\"", "+80"]),
        (
            "{file: config/web.yml, path: /limits, equals: {cpu: 1, memory: 3}}",
            &[" cpu: 1", "-memory: 3", "+memory: 2"],
        ),
        ("{file: config/web.yml, path: /tags, contains: [c, a]}", &["not in this order"]),
        ("{file: config/web.yml, contains: {limits: {cpu: 2}}}", &["lacks"]),
        ("{file: config/web.yml, path: /prot, equals: 80}", &["nothing at /prot", "`port`"]),
        ("{file: config/web.yml, path: /port, exists: false}", &["exists"]),
        ("{file: config/wb.yml, omits: a}", &["no file config/wb.yml", "did you mean `config/web.yml`?"]),
        ("{file: config/wb.yml, path: /a, exists: false}", &["no file config/wb.yml"]),
        ("{file: config/web.yml, lines: 'port: 8'}", &["lacks the line `port: 8`", "port: 80"]),
        ("{file: config/web.yml, omits-lines: [a, ' port: 80']}", &["has the line `port: 80`"]),
        ("{file: config/tls, only-lines: []}", &["has other lines", "+k"]),
        ("{file: config/web.yml, omits-match: 'cpu: \\d'}", &["has `cpu: 1`"]),
        ("{file: config/web.yml, section: 'prot:', omits: a}", &["has no section `prot:`"]),
        ("{file: config/web.yml, section: [a, b], exists: false}", &["has no section `a`"]),
        ("{file: config/web.yml, section: 'port: 80', exists: false}", &["exists"]),
        ("{file: config/tls, error-matches: .}", &["config/tls rendered without an error"]),
        ("{file: config/tsl, error: a}", &["did you mean `config/tls`?"]),
        ("{process: args, omits: a}", &["no `process`"]),
        ("error: anything", &["rendered without an error"]),
    ] {
        assert_mentions(&failure(expectation), shown);
    }
}

#[test]
fn an_error_fails_a_test_unless_it_is_the_one_expected() {
    let report = run("
- name: unaware
  properties: {port: 22}
  expect: [{file: config/web.yml, contains: port}]
- name: mistaken
  properties: {port: 22}
  expect: [{error: something else}]
- name: fine
  expect: [{file: config/tls, equals: k}]
");
    let report = report.exited(1).stdout;
    assert_mentions(
        &report,
        &["FAILED spec/web.yml: unaware", "config.erb:1", "spec/web.yml:4", "1 test passed, 2 failed"],
    );
    assert_mentions(
        &report,
        &["FAILED spec/web.yml: mistaken", "no error has this text", "the port is taken"],
    );
}

#[test]
fn a_test_that_could_not_fail_is_an_error() {
    for (tests, cause) in [
        ("- name: none", "a test needs an expectation"),
        ("- {name: empty, expect: []}", "a test needs an expectation"),
        ("- {name: idle, expect: [{file: config/tls}]}", "needs one of `equals`"),
        ("- {name: hollow, expect: [{file: config/tls, contains: []}]}", "checks nothing"),
        ("- {name: aimless, expect: [{equals: 1}]}", "exactly one of `file`"),
        ("- {name: typo, expect: [{file: config/tls, equals: k, omit: k}]}", "did you mean `omits`?"),
        (
            "- {name: typo, properties: {prot: 1}, expect: [{file: config/tls, equals: k}]}",
            "did you mean `port`?",
        ),
        ("- {name: typo, links: {bd: {}}, expect: [{file: config/tls, equals: k}]}", "did you mean `db`?"),
        (
            "- {name: typo, templates: [config/tsl], expect: [{file: config/tls, equals: k}]}",
            "has no file `config/tsl`",
        ),
        (
            "- {name: stray, properties: {elsewhere: 1}, expect: [{file: config/tls, equals: k}]}",
            "`elsewhere`",
        ),
        ("- {name: table, cases: [], expect: [{error: a}]}", "`cases` needs a case"),
        ("- {name: row, cases: [{properties: {port: 1}}]}", "a case needs an expectation"),
        ("- {name: map, expect: [{file: config/tls, lines: [port: 80]}]}", "put it in quotes"),
        ("- {name: blank, expect: [{file: config/tls, omits-lines: ' '}]}", "checks nothing"),
        ("- {name: both, expect: [{error: a, lines: b}]}", "takes no other key"),
        ("- {name: fixture, fixtures: [../web], expect: [{error: a}]}", "cannot be the name of a fixture"),
        ("- {name: pattern, expect: [{file: config/tls, matches: '('}]}", "not a regular expression"),
        (
            "- {name: escape, expect: [{file: config/tls, snapshot: ../a}]}",
            "cannot be the name of a snapshot",
        ),
    ] {
        assert_mentions(&run(tests).exited(1).stdout, &[cause, "spec/web.yml:4"]);
    }
    assert_mentions(&run("").exited(1).stdout, &["needs a test"]);
}

#[test]
fn finding_no_test_is_an_error() {
    let scratch = release();
    assert_mentions(&scratch.run(&["test"]).refused(), &["not in a release that has tests"]);
    scratch.write("spec/web_spec.rb", "").write("spec/fixtures/manifest.yml", "name: a");
    assert_mentions(&scratch.run(&["test"]).refused(), &["holds no *.yml file"]);
    scratch.write("spec/web.yml", file("- {name: one, expect: [{file: config/tls, equals: k}]}"));
    assert_mentions(&scratch.run(&["test", "--filter", "two"]).refused(), &["no test's name holds `two`"]);
}

#[test]
fn an_unknown_job_is_shown_in_the_tests_file() {
    let tests = file("- {name: one, expect: [{error: web}]}").replace("job: web", "job: wbe");
    let report = release().write("spec/web.yml", tests).run(&["test"]).exited(1).stdout;
    assert_mentions(&report, &["spec/web.yml:1", "did you mean `web`?"]);
}

#[test]
fn a_path_or_a_filter_picks_tests_and_a_broken_file_hides_no_other() {
    let scratch = release();
    let tests =
        "- {name: right, expect: [{file: config/tls, equals: k}]}\n- {name: wrong, expect: [{error: a}]}";
    scratch
        .write("spec/a.yml", "job: [")
        .write("spec/more/b.yaml", format!("\u{feff}{}", file(tests).replace('\n', "\r\n")));
    assert_mentions(&scratch.run(&["test"]).exited(1).stdout, &["spec/a.yml:1", "1 test passed, 2 failed"]);
    assert_mentions(&scratch.run(&["test", "spec/more"]).exited(1).stdout, &["1 test passed, 1 failed"]);
    scratch.run(&["test", "spec/more/b.yaml", "--filter", "right"]).succeeded();
}

#[test]
fn snapshots_are_written_only_on_request() {
    let scratch = release();
    let test = |port: u16| {
        format!(
            "- {{name: n{port}, properties: {{port: {port}}}, expect: [{{file: config/web.yml, snapshot: web}}]}}\n"
        )
    };
    scratch.write("spec/web.yml", file(&test(1)));
    assert_mentions(&scratch.run(&["test"]).exited(1).stdout, &["does not exist", "--update-snapshots"]);
    assert_eq!(scratch.run(&["test", "--update-snapshots"]).succeeded().stderr, "Wrote spec/snapshots/web\n");
    scratch.run(&["test"]).succeeded();

    scratch.write("spec/web.yml", file(&test(2)));
    assert_mentions(&scratch.run(&["test"]).exited(1).stdout, &["-port: 1", "+port: 2", "spec/web.yml:4"]);
    assert_mentions(&scratch.read("spec/snapshots/web"), &["port: 1\n"]);

    scratch.write("spec/web.yml", file(&(test(2) + &test(3))));
    assert_mentions(
        &scratch.run(&["test", "--update-snapshots"]).exited(1).stdout,
        &["an earlier test has this snapshot"],
    );
    assert_mentions(&scratch.read("spec/snapshots/web"), &["port: 2\n"]);
}

#[test]
fn junit_has_a_case_for_each_test() {
    let tests = "- {name: a & b, expect: [{file: config/tls, equals: k}]}\n- {name: c, expect: [{file: config/tls, contains: <}]}";
    let scratch = release();
    let report =
        scratch.write("spec/web.yml", file(tests)).run(&["test", "--format", "junit"]).exited(1).stdout;
    assert_mentions(
        &report,
        &[
            r#"tests="2" failures="1""#,
            r#"<testcase classname="spec/web.yml" name="a &amp; b"></testcase>"#,
            r#"<failure message="error[job-test]: config/tls lacks `&lt;`">"#,
            "spec/web.yml:5",
        ],
    );
    assert_omits(&report, &["\u{1b}", "\u{fffd}"]);
}

const PROXY: &str = "global
    maxconn <%= p('port') %>
# a comment in the margin

    daemon
backend one
    server a
        check
    server b
[Unit]
After=a
[Service]
User=b
== first
one
== second
two
backend one
    server c
";

#[test]
fn lines_are_whole_and_a_section_holds_only_its_own() {
    let tests = "
- name: sections
  file: config/web.yml
  properties: {port: 64000}
  expect:
  - {lines: [daemon, maxconn 64000], omits-lines: maxconn 64, omits-match: 'maxconn 64$'}
  - {section: global, only-lines: [maxconn 64000, '# a comment in the margin', daemon]}
  - {section: backend one, only-lines: \"server a\\ncheck\\nserver b\\nserver c\"}
  - {section: [backend one, server a], only-lines: check}
  - {section: [backend one, server b], only-lines: []}
  - {section: '[Unit]', equals: \"After=a\\n\"}
  - {section: {from: == first, until: ^==}, equals: \"one\\n\"}
  - {section: backend two, exists: false}
- name: a default section
  file: config/web.yml
  section: global
  expect:
  - {lines: daemon, omits: server}
  - {section: '[Service]', lines: User=b}
  - {file: config/tls, equals: k}
";
    let scratch = release();
    scratch.write("jobs/web/templates/config.erb", PROXY).write("spec/web.yml", file(tests));
    assert_eq!(scratch.run(&["test"]).succeeded().stdout, "2 tests passed, 0 failed\n");
}

#[test]
fn each_case_of_a_table_is_a_test() {
    let report = run("
- name: ports
  file: config/web.yml
  properties: {tags: [x]}
  expect: [{path: /tags, equals: [x]}]
  cases:
  - {properties: {port: 1}, expect: [lines: 'port: 1']}
  - {properties: {port: 2}, expect: [lines: 'port: 3']}
  - {name: other tags, properties: {tags: [z]}}
  - {}
- name: refusals
  file: config/web.yml
  cases:
  - {properties: {port: 22}, expect: [error-matches: 'port is (taken|busy)$']}
  - {properties: {port: 22}, name: mistaken, expect: [error-matches: ^taken]}
");
    let report = report.exited(1).stdout;
    assert_mentions(
        &report,
        &["FAILED spec/web.yml: ports ({port: 2})", "spec/web.yml:10", "ports (other tags)"],
    );
    assert_mentions(&report, &["refusals (mistaken)", "no error matches", "3 tests passed, 3 failed"]);
}

#[test]
fn fixtures_are_layered_between_a_file_and_its_tests() {
    let scratch = release();
    scratch.write("spec/fixtures/db.yml", "links: {db: {address: a, instances: []}}\nproperties: {port: 1}");
    scratch.write("spec/fixtures/key.yaml", "properties: {port: 2, tls: {key: other}}");
    let tests = "
- name: both
  fixtures: [db, key]
  links: {db: {properties: {port: 3}}}
  expect:
  - {file: config/web.yml, path: /port, equals: 2}
  - {file: config/tls, equals: other}
  - {file: config/peers, lines: a 3}
";
    scratch.write("spec/more/web.yml", file(tests)).run(&["test"]).succeeded();

    scratch.write("spec/more/web.yml", file(&tests.replace("key]", "kye]")));
    let report = scratch.run(&["test"]).exited(1).stdout;
    assert_mentions(&report, &["no fixture spec/fixtures/kye.yml", "web.yml:5", "did you mean `key`?"]);
    scratch.write("spec/fixtures/kye.yml", "\nproprties: {}");
    assert_mentions(&scratch.run(&["test"]).exited(1).stdout, &["spec/fixtures/kye.yml:2", "`properties`"]);
}

#[test]
fn only_the_files_that_a_test_names_are_rendered() {
    let scratch = release();
    scratch.write("jobs/web/templates/peers.erb", "<% raise 'it ran' %>");
    let tests = "
- {name: one, expect: [{file: config/tls, equals: k}]}
- {name: any error, expect: [{error: it ran}]}
- {name: all, templates: ['*'], expect: [{file: config/tls, equals: k}]}
";
    let report = scratch.write("spec/web.yml", file(tests)).run(&["test"]).exited(1).stdout;
    assert_mentions(&report, &["FAILED spec/web.yml: all", "it ran", "2 tests passed, 1 failed"]);
}

#[test]
fn a_jobs_own_link_knows_the_zone_of_its_instance() {
    let spec =
        "{name: a, templates: {a.erb: a}, provides: [{name: b, type: b}], consumes: [{name: b, type: b}]}";
    let tests = "{job: a, tests: [{name: z, cases: [{}, {instance: {az: west}}], expect: [{file: a, matches: ^q-a1s0}]}]}";
    let template = "<%= link('b').address(azs: [spec.az]) %>";
    let scratch =
        Scratch::with(&[("jobs/a/spec", spec), ("jobs/a/templates/a.erb", template), ("spec/a.yml", tests)]);
    assert_eq!(scratch.run(&["test"]).succeeded().stdout, "2 tests passed, 0 failed\n");
}

#[test]
fn json_has_each_test_with_its_failures() {
    let tests = "- {name: a, expect: [{file: config/tls, equals: k}]}\n- {name: b, expect: [{file: config/tls, lines: j}]}";
    let printed =
        release().write("spec/web.yml", file(tests)).run(&["test", "--format", "json"]).exited(1).stdout;
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(
        report["tests"][0],
        serde_json::json!({"file": "spec/web.yml", "name": "a", "passed": true, "failures": []})
    );
    assert_eq!(report["tests"][1]["failures"][0]["message"], "config/tls lacks the line `j`");
    assert_eq!(report["passed"], false);
}
