//! Reusing results, and workers, never changes the output.

use std::collections::HashSet;

use crate::project::{Project, on_three};

#[test]
fn instance_data_is_seen_however_it_is_reached() {
    let ways = [
        "index",
        "send('ind' + 'ex')",
        "spec['index']",
        "spec.dig(:index)",
        "spec.to_h[:index]",
        "spec.marshal_dump[:index]",
        "spec.each_pair.to_h[:index]",
        "spec.dup.index",
        "spec.clone.index",
        "spec.method(:index).call",
        "spec.inspect[/ index=(\\d)/, 1]",
        "spec.to_yaml[/^index: (\\d)/, 1]",
        "spec.networks.private.dns_record_name[0]",
        "link('peers').instances.find { _1.id == spec.id }.index",
        "@index",
        "instance_variable_get('@ind' + 'ex')",
        "spec.instance_variable_get(:@table)[:index]",
        "eval('@' + 'index')",
        "ERB.new('<' + '%= index %' + '>').result(binding)",
    ];
    let job =
        |project: Project, (number, way)| project.job(&format!("job{number}"), &[format!("<%= {way} %>")]);
    let project = ways.iter().enumerate().fold(Project::new(3).properties("{tree: {}}"), job).render();
    for (number, way) in ways.iter().enumerate() {
        assert_eq!(project.files(&format!("job{number}")), ["0", "1", "2"], "{way}");
    }
}

#[test]
fn what_a_template_reads_may_depend_on_the_instance() {
    let template = "<%= spec.az == 'z1' ? 'first' : spec.index %>";
    let files = Project::new(4).job("app", &[template]).render().files("app");
    assert_eq!(files, ["first", "1", "first", "3"]);
}

#[test]
fn instance_data_is_seen_through_what_an_earlier_template_left() {
    for templates in [
        ["<% @mine = index %>", "<%= @mine %>"],
        ["<% MINE = index %>", "<%= MINE %>"],
        ["<% $mine = index %>", "<%= $mine %>"],
        ["<% def mine = index %>", "<%= mine %>"],
        ["<% def self.mine = index %>", "<%= mine %>"],
        ["<% if index == 0 then def mine = 0 else def mine = index end %>", "<%= mine %>"],
        ["<% link('peers').p('list').unshift(index) %>", "<%= link('peers').p('list').first %>"],
        ["<% @mine = index if index > 0 %>", "<%= @mine || 0 %>"],
        ["<% p('tree').default = index %>", "<%= p('tree')['none'] %>"],
        ["<% ENV['MINE'] = index.to_s %>", "<%= ENV['MINE'] %>"],
    ] {
        assert_eq!(on_three(&templates), ["|0", "|1", "|2"], "{templates:?}");
    }
}

#[test]
fn changes_to_data_end_with_the_instance() {
    for (change, wanted) in [
        ("p('list').push(index).size", "3"),
        ("(p('word') << index.to_s).size", "6"),
        ("raw_properties['list'].push(index).size", "3"),
        ("properties.list.push(index).size", "3"),
        ("(spec.deployment << index.to_s).size", "5"),
        ("link('peers').properties['list'].push(index).size", "3"),
        ("(link('peers').instances.last.name << index.to_s).size", "4"),
        ("(@list ||= p('list')).push(index).size", "3"),
        ("[p('tree')['leaf'].frozen?, p('tree')['leaf'].freeze, index].first", "false"),
    ] {
        assert_eq!(on_three(&[&format!("<%= {change} %>")]), [wanted; 3], "{change}");
    }
}

#[test]
fn definitions_end_with_the_job_on_its_instance() {
    for (look, define) in [
        ("defined?(helper)", "def helper = 1"),
        ("p('unset', nil)", "def p(*) = 1"),
        ("defined?(LIMIT)", "LIMIT = 1"),
        ("defined?(Own)", "class Own; end"),
        ("defined?(helper)", "module Own; def helper = 1; end; extend Own"),
        ("defined?(TOP)", "::TOP = 1"),
        ("$global", "$global = 1"),
        ("$1", "'a' =~ /(a)/"),
        ("ENV['A']", "ENV['A'] = 'b'"),
        ("defined?(CSV)", "require 'csv'"),
        ("defined?(''.shout)", "class ::String; def shout = upcase; end"),
        ("defined?(''.shout)", "String.send(:define_method, :shout) { upcase }"),
    ] {
        let template = [format!("<%= {look} %><%= index %><% {define} %>")];
        let project = Project::new(2).job("a", &template).job("b", &template).job("c", &template).render();
        for job in ["a", "b", "c"] {
            assert_eq!(project.files(job), ["0", "1"], "{define}");
        }
    }
}

#[test]
fn the_clock_and_randomness_are_consulted_for_each_instance() {
    for templates in [
        ["", "<%= rand %>"],
        ["", "<%= Random.new.rand %>"],
        ["", "<%= (1..30).to_a.shuffle %>"],
        ["", "<%= SecureRandom.uuid %>"],
        ["", "<%= OpenSSL::Random.random_bytes(9).bytes %>"],
        ["", "<%= OpenSSL::PKey::EC.generate('prime256v1').to_pem %>"],
        ["<% sleep 0.001 %>", "<%= Time.now.to_f %>"],
        ["<% sleep 0.001 %>", "<%= Time.new.to_f %>"],
        ["<% @token = rand %>", "<%= @token %>"],
        ["<% def token = rand %>", "<%= token %>"],
    ] {
        assert_eq!(on_three(&templates).iter().collect::<HashSet<_>>().len(), 3, "{templates:?}");
    }
}

/// An object's id differs between evaluations, and is the one such thing that is not watched.
#[test]
fn a_template_runs_once_for_instances_that_it_cannot_tell_apart() {
    let files = on_three(&["<%= spec.az %> <%= Object.new.object_id %>"]);
    assert_eq!(files[0], files[2]);
    assert_ne!(files[0], files[1]);
}

#[test]
fn only_code_costs_a_new_worker_and_not_a_comment_or_a_string() {
    let workers = |code: &str| on_three(&[&format!("<%= index %> <%= $$ %><% {code}\n%>")]);
    let count =
        |code: &str| workers(code).iter().map(|file| file[2..].to_owned()).collect::<HashSet<_>>().len();
    for code in [
        "# Process the list, then eval it",
        "raise 'Process limit: see class_eval' if p('unset', nil)",
        "label = 'Process'; /Thread|GC/.match?(label)",
        "spec.networks.send('private'); text = 'a Process'",
        "text = <<~END\n  Signal #{index}\nEND",
        "\n=begin\nProcess\n=end\n",
    ] {
        assert_eq!(count(code), 1, "{code}");
    }
    for code in [
        "Process.pid # a comment",
        r##""#{Process.pid}""##,
        "text = <<~END\n  #{Process.pid}\nEND",
        "String.send('define_method', 'shout') { upcase }",
        "%w[Process].each { Object.const_get(_1) }",
    ] {
        assert_eq!(count(code), 3, "{code}");
    }
}
