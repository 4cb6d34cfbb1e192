//! `lint RELEASE`.

use crate::shop::{SPEC, TEMPLATE, findings, pack, shop};
use crate::support::{Run, Scratch, assert_mentions};

fn lint(scratch: &Scratch) -> Vec<String> {
    findings(&scratch.run(&["lint", "shop", "--format", "json"]))
}

fn with_template_line(line: &str) -> Scratch {
    shop().and(&[("shop/jobs/web/templates/web.conf.erb", &format!("{TEMPLATE}{line}\n"))])
}

fn with_spec(spec: &str) -> Scratch {
    shop().and(&[("shop/jobs/web/spec", spec)])
}

#[test]
fn a_sound_release_passes_as_a_directory_and_as_a_tarball() {
    let scratch = shop().and(&[("shop/jobs/README.md", "Not a job.")]);
    pack(&scratch, "shop?v=1.2");
    for release in ["shop", "shop?v=1.2"] {
        scratch.run(&["lint", release, "--strict"]).succeeded();
    }
    Scratch::starter().run(&["lint", ".", "--strict"]).succeeded();
}

#[test]
fn an_undeclared_name_is_an_error_only_if_every_render_fails() {
    for (line, expected) in [
        ("<%= p('prot') %>", "error undeclared-template-property"),
        ("<%= \"é #{p(['a', 'a'])}\" %>", "error undeclared-template-property"),
        ("<%= link('bd').address %>", "error undeclared-template-link"),
        ("<%= p('prot') if index > 0 %>", "warning undeclared-template-property"),
        ("<%= p('prot', 1) %>", "warning undeclared-template-property"),
        ("<%= p(['port', 'old_port']) %>", "warning undeclared-template-property"),
        ("<%= (p('prot') rescue 1) %>", "warning undeclared-template-property"),
        ("<% if_p('port') {}.else_if_p('prot') {} %>", "warning undeclared-template-property"),
        ("<% if_link('bd') {} %>", "warning undeclared-template-link"),
    ] {
        assert_eq!(lint(&with_template_line(line)), [format!("{expected} web.conf.erb:4")], "{line}");
    }
}

#[test]
fn comments_text_and_the_properties_of_links_are_not_the_jobs() {
    for line in [
        "p('x') <%# p('x') %> <%% p('x') %> <%= \"p('x')\" %>",
        "<% if_link('db') { |db| db.if_p('x') {}.else_if_p('y') {} } %>",
        "<%= p('tls.certificate.ca', '') %> <%= p(\"x.#{index}\") %>",
    ] {
        assert!(lint(&with_template_line(line)).is_empty(), "{line}");
    }
}

#[test]
fn a_property_is_unused_unless_a_template_may_read_it() {
    let spec = format!("{SPEC}  log.level: {{}}\n");
    let unused = |line: &str| lint(&with_template_line(line).and(&[("shop/jobs/web/spec", &spec)]));
    for line in
        ["", "log.level <%# p('log.level') %>", "<%= link('db').p('log.level') %>", "<%= properties.tls %>"]
    {
        assert_eq!(unused(line), ["warning unused-spec-property spec:16"], "{line}");
    }
    for line in [
        "<%= p('log') %>",
        "<%= p(\"log.#{index}\") %>",
        "<% ['log.level'].each { |name| p(name) } %>",
        "<%= properties.log.to_h %>",
        "<%= raw_properties.to_json %>",
    ] {
        assert!(unused(line).is_empty(), "{line}");
    }
}

#[test]
fn mistakes_in_a_spec_are_found() {
    for (old, new, expected) in [
        ("consumes:\n", "consumes:\n- {name: cache, type: cache}\n", "warning unused-spec-link spec:5"),
        ("properties: [port]", "properties: [port, tls, host]", "warning link-property-undeclared spec:7"),
        ("type: http,", "type: http, optional: true,", "error job-spec spec:7"),
        ("{default: hello}", "{defualt: hello}", "warning unknown-spec-key spec:10"),
        ("password: {}", "password: {length: {default: 8}}", "warning unknown-spec-key spec:14"),
        ("password: {}", "tls: {}\n  password: {}", "warning property-conflict spec:12"),
        ("web.conf.erb:", "gone.erb:", "error job-spec spec:3"),
    ] {
        assert_eq!(lint(&with_spec(&SPEC.replace(old, new))), [expected], "{new}");
    }
}

#[test]
fn a_spec_is_compared_with_the_files_beside_it() {
    let scratch = with_spec(&format!("{SPEC}packages: [nginx, ruby]\n")).and(&[
        ("shop/packages/nginx/spec", "name: nginx\n"),
        ("shop/jobs/web/templates/old.erb", ""),
        ("shop/jobs/web/monit", "check proces web\n"),
    ]);
    assert_eq!(
        lint(&scratch),
        ["error monit monit:1", "warning unlisted-template spec:3", "error missing-package spec:16"]
    );
}

#[test]
fn a_template_that_does_not_compile_causes_nothing_else() {
    let outcome = with_template_line("<% 1 +* 2 %>").run(&["lint", "shop", "--format", "json"]).exited(1);
    assert_eq!(findings(&outcome), ["error template-error web.conf.erb:4"]);
    assert_mentions(&outcome.stdout, &["did not look for unused properties"]);
}

#[test]
fn templates_are_not_run() {
    assert!(lint(&with_template_line("<% raise 'run' %><% BEGIN_AT = loop {} %>")).is_empty());
}

#[test]
fn without_ruby_it_fails_once() {
    let scratch = shop().and(&[("shop/jobs/web/monit", "<%= '' %>")]);
    let outcome = scratch
        .jobsmith(&["lint", "shop", "--format", "json"])
        .env("JOBSMITH_RUBY", "./absent")
        .run()
        .exited(1);
    assert_eq!(findings(&outcome).len(), 1, "{outcome:?}");
}

#[test]
fn jinja_templates_are_checked_too() {
    let spec = "name: app\ntemplates: {a.txt.j2: a.txt}\nproperties:\n  used: {}\n  spare: {}\n";
    let lint_app = |template: &str| {
        lint(&Scratch::with(&[("shop/jobs/app/spec", spec), ("shop/jobs/app/templates/a.txt.j2", template)]))
    };
    let expected = ["warning unused-spec-property spec:5", "error undeclared-template-property a.txt.j2:2"];
    assert_eq!(lint_app("{{ p('used') }}\n{{ p('usde') }}\n"), expected);
    assert_eq!(lint_app("\n{{ p('used' }}\n"), ["error template-error a.txt.j2:2"]);
}
