//! What a director takes, planning takes.

use crate::fixture::*;
use crate::support::{assert_mentions, assert_omits};

#[test]
fn an_addon_needs_its_variables_only_where_it_applies() {
    let shop = shop();
    let addon = |deployment: &str| {
        let job = "{name: db, release: shop, properties: {port: ((addon_port))}, provides: {db: nil}}";
        format!(
            "addons: [{{name: a, include: {{deployments: [{deployment}], instance_groups: [web]}}, jobs: [{job}]}}]"
        )
    };
    shop.write("runtime.yml", addon("billing"))
        .run(&["render", "--runtime-config", "runtime.yml"])
        .succeeded();
    let errors = shop
        .write("runtime.yml", addon("shop"))
        .run(&["render", "--runtime-config", "runtime.yml"])
        .refused();
    assert_mentions(&errors, &["((addon_port)) has no value"]);
}

#[test]
fn a_managed_network_needs_no_range() {
    let shop = shop();
    let managed = "- {name: made, managed: true, subnets: [{name: first, netmask_bits: 24, az: z1}]}\n";
    let unused = shop.write("cloud.yml", format!("{CLOUD}{managed}")).run(&["render"]).succeeded();
    assert_omits(&unused.stderr, &["made up"]);
    shop.write("ops.yml", set(&format!("{WEB}/networks/0/name"), "made"));
    assert_mentions(
        &shop.run(&["render", "-o", "ops.yml"]).succeeded().stderr,
        &["made up the range of `made`"],
    );
    shop.write("cloud.yml", format!("{CLOUD}{}", managed.replace("true", "false")));
    assert_mentions(&shop.run(&["render"]).refused(), &["needs `range`"]);
}

#[test]
fn a_link_that_cannot_be_followed_causes_no_finding_in_its_template() {
    let shop = shop();
    shop.write(WEB_TEMPLATE, "<% if_link('db') do %>linked<% end.else do %><%= p('absent') %><% end %>");
    for wiring in ["{db: {from: db, deployment: other}}", "{db: {from: misspelt}}"] {
        shop.write("ops.yml", set(&format!("{WEB}/jobs/0/consumes?"), wiring));
        let report = shop.run(&["lint", "-o", "ops.yml", "--format", "json"]).stdout;
        assert_mentions(&report, &["the link `db`"]);
        assert_omits(&report, &["missing-property", "template-error"]);
    }
}

#[test]
fn a_link_that_a_variable_consumes_must_have_a_provider() {
    let shop = shop();
    let lint = |from: &str| {
        let options = "options: {is_ca: true, common_name: a}";
        let variable = format!(
            "{{name: tls, type: certificate, {options}, consumes: {{alternative_name: {{from: {from}}}}}}}"
        );
        let provider =
            set(&format!("{WEB}/jobs/0/custom_provider_definitions?"), "[{name: site, type: address}]");
        shop.write("ops.yml", provider + &set("/variables/-", &variable)).run(&["lint", "-o", "ops.yml"])
    };
    lint("site").succeeded();
    assert_mentions(
        &lint("sites").exited(1).stdout,
        &["of the variable `tls` has no provider", "did you mean `site`"],
    );
}

#[test]
fn a_string_that_ruby_reads_as_a_symbol_loses_its_colon_as_on_a_director() {
    let shop = shop();
    shop.write("ops.yml", set(&format!("{WEB_PROPERTIES}/title"), "':8080'"))
        .run(&["render", "-o", "ops.yml"])
        .succeeded();
    assert!(shop.read("rendered/web/0/jobs/web/web.conf").starts_with("title=8080\n"));
}

#[test]
fn a_key_or_link_that_is_ignored_is_an_error_only_if_it_is_a_mistake() {
    let shop = shop();
    let consumes = format!("{WEB}/jobs/0/consumes?");
    for (operation, status, says) in [
        (set("/domains?", "[a]"), 0, "warning[unknown-key]"),
        (set("/varaibles?", "[]"), 1, "error[unknown-key]"),
        (set("/persistent_disk?", "1"), 1, "error[unknown-key]"),
        (set(&consumes, "{retired: nil}"), 0, "warning[unknown-link]"),
        (set(&consumes, "{DB: {from: db}}"), 1, "error[unknown-link]"),
    ] {
        let report = shop.write("ops.yml", operation).run(&["lint", "-o", "ops.yml"]).exited(status).stdout;
        assert_mentions(&report, &[says]);
    }
}
