//! The director's template API.

use crate::project::{Project, assert_values, on_three};
use crate::support::assert_mentions;

#[test]
fn properties_are_looked_up_by_dotted_name() {
    assert_values(
        Project::new(1).properties("{word: false}"),
        &[
            ("p('db.port')", "5432"),
            ("p('word', 'fallback')", "false"),
            ("p(['unset', 'tree.leaf'])", "green"),
            ("p('unset', nil).inspect", "nil"),
            ("raw_properties.keys.join(' ')", "word list tree db unset"),
            ("if_p('unset') { 1 }.else_if_p('db.port') { break _1 }", "5432"),
            ("if_p('word') { 1 }.else { raise }.inspect", "nil"),
            ("if_link('none') { 1 }.else_if_link('peers') { break _1.p('word') }", "false"),
            (
                "begin; p('unset'); rescue UnknownProperty; $!.message; end",
                "Can't find property '[\"unset\"]'",
            ),
            ("self.class", "Bosh::Common::Template::EvaluationContext"),
        ],
    );
}

#[test]
fn spec_and_properties_are_open_structs() {
    assert_values(
        Project::new(1),
        &[
            ("[name, index, spec.deployment, spec.az, spec.release.name].join(' ')", "web 0 shop z1 demo"),
            ("spec.networks.methods(false).inspect", "[:private]"),
            ("spec.networks.send('private').ip", "10.0.0.2"),
            ("spec.networks.marshal_dump.values.first.ip", "10.0.0.2"),
            ("spec.dig(:networks, :private, :ip)", "10.0.0.2"),
            ("spec.unknown.inspect", "nil"),
            ("[spec.respond_to?(:ip), spec.respond_to?(:unknown)].inspect", "[true, false]"),
            (
                "[spec.dup == spec, spec.marshal_dump.class, spec.is_a?(OpenStruct)].inspect",
                "[true, Hash, true]",
            ),
            ("Marshal.load(Marshal.dump(spec)).index", "0"),
            ("properties.tree.class", "first"),
            ("properties.tree.inner", "#<OpenStruct depth=2>"),
            ("properties.tree.inner.methods(false).sort.inspect", "[:depth, :depth=]"),
            ("properties.tree.inner.to_yaml", "--- !ruby/object:OpenStruct\ndepth: 2\n"),
            ("spec.properties.db.port", "5432"),
            ("spec.links.peers.instances.first.name", "web"),
            ("[@name, @index, @spec.az, @links.keys.first].join(' ')", "web 0 z1 peers"),
        ],
    );
}

#[test]
fn links_have_instances_properties_and_addresses() {
    assert_values(
        Project::new(2),
        &[
            (
                "link('peers').instances.map { [_1.index, _1.az, _1.bootstrap] }.join(' ')",
                "0 z1 true 1 z2 false",
            ),
            ("link('peers').properties.to_json", r#"{"word":"hello","list":[1,2]}"#),
            ("link('peers').instances.first.p('word', 'none')", "none"),
            ("link('peers').if_p('unset') { 1 }.else_if_p('word') { break _1 }", "hello"),
            ("link('peers').address", "q-s0.web.private.shop.bosh"),
            ("link('peers').address(azs: ['z2'], status: 'all')", "q-a2s4.web.private.shop.bosh"),
            ("link('peers').address(status: :all, 'azs' => ['z2'])", "q-s0.web.private.shop.bosh"),
            ("(link('peers').address(azs: ['z9']) rescue $!.class)", "RuntimeError"),
        ],
    );
}

#[test]
fn values_arrive_as_the_director_reads_them() {
    let list = r#"[1.10, 0123, "80,443", .inf, .nan, 18446744073709551615, "é\t\"", !!binary /w==]"#;
    assert_values(
        Project::new(1).properties(&format!("{{list: {list}}}")),
        &[
            ("p('list').first(6).inspect", "[1.1, 83, 80443, Infinity, NaN, 18446744073709551615]"),
            ("p('list')[6].then { [_1, _1.size, _1.encoding] }.join(' ')", "é\t\" 3 UTF-8"),
            ("p('list')[7].inspect", r#""\xFF""#),
        ],
    );
}

#[test]
fn a_key_that_is_not_a_string_is_refused_as_the_director_refuses_it() {
    let errors = Project::new(1).job("app", &["<%= 1 %>"]).properties("{tree: {404: gone}}").errors();
    assert_mentions(&errors, &["property-key", "manifest.yml", "quotes"]);
}

#[test]
fn tags_trim_as_in_the_director() {
    let template = "a\n  <%- if true -%>\r\n<%% <%# note %>é<%= __LINE__ %>\n<% end -%>\n% b";
    assert_eq!(on_three(&[template])[0], "a\n<% é3\n% b");
}

#[test]
fn the_context_carries_over_until_properties_change() {
    let files = on_three(&[
        "<% local = 1; @kept = 'kept'; link('peers').p('list') << 3; def helper = 'helped' %>",
        "<%= defined?(local) %><%= @kept %> <%= link('peers').p('list').size %><% p('list') << 3 %>",
        "<%= @kept %><%= link('peers').p('list').size %> <%= p('list').size %> <%= helper %>",
    ]);
    assert_eq!(files, ["|kept 3|2 2 helped"; 3]);
}

#[test]
fn structs_share_strings_with_the_properties_but_not_maps() {
    let files = on_three(&[
        "<% p('tree')['new'] = 1 %><%= properties.tree.new.inspect %>",
        "<% p('word') << '!' %><%= p('word') %> <%= p('tree').key?('new') %>",
        "<% properties.word << '?' %><%= p('word') %>",
    ]);
    assert_eq!(files, ["nil|hello! false|hello?"; 3]);
}

/// The template builds seeded strings of tags and spaces, and gives those that ERB itself translates differently.
#[test]
fn templates_become_the_code_that_erb_makes_of_them() {
    let template = r##"<%=
        open, close = "<" + "%", "%" + ">"
        pieces = [open, close, "#{open}-", "#{open}=", "#{open}#", "-#{close}", "%", "-", "<", ">", " ", "\t", "\n", "a", "é"]
        random = Random.new(1)
        sources = Array.new(20_000) { Array.new(random.rand(14)) { pieces.sample(random: random) }.join }
        sources.reject { Jobsmith::Translator.code(_1) == ERB.new(_1, trim_mode: "-").src }.first(5)
    %>"##;
    assert_eq!(Project::new(1).job("app", &[template]).render().files("app"), ["[]"]);
}
