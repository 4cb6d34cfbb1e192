//! A template that goes wrong is named with its line, and hides no other.

use crate::project::Project;
use crate::support::{Run, assert_mentions, assert_omits};

/// The messages for a template with `code` on its second line, before one that lacks a property.
fn errors_with(instances: usize, code: &str) -> String {
    let templates = [&format!("one\n<% {code} %>\nthree\n"), "\n\n<%= p('unset') %>"];
    let project = Project::new(instances).job("app", &templates);
    let errors = project.render_command().env("JOBSMITH_ERB_SECONDS", "1").run().refused();
    assert_mentions(&errors, &["`0.erb` of job `app` in release `demo`", "1.erb:3"]);
    errors
}

#[test]
fn ordinary_failures_point_at_their_line() {
    for (code, says) in [
        ("raise 'no'", "failed"),
        ("nil.upcase", "failed"),
        ("return", "failed"),
        ("require 'no/such/gem'", "failed"),
        ("abort 'no'", "aborted"),
        ("exit", "exited"),
        ("1 +* 2", "not valid Ruby"),
        ("end", "not valid Ruby"),
        ("def again = again; again", "recursed too deeply"),
        ("exit!", "ended the Ruby process"),
        ("Process.kill(:KILL, Process.pid)", "ended the Ruby process"),
    ] {
        assert_mentions(&errors_with(2, code), &["0.erb:2", says]);
    }
}

#[test]
fn a_template_that_never_ends_is_stopped_once_for_all_instances() {
    for code in ["loop { index }", "loop { begin; loop {}; rescue Exception; end }", "sleep"] {
        assert_mentions(&errors_with(1000, code), &["0.erb:2", "over the limit of 1s"]);
    }
}

#[test]
fn a_template_may_work_for_seconds() {
    assert_eq!(Project::new(1).job("app", &["<% sleep 2.5 %>rested"]).render().files("app"), ["rested"]);
}

#[test]
fn what_a_template_prints_is_in_neither_its_file_nor_the_output() {
    let template =
        "a<% puts 'chatter'; print 'chatter'; STDOUT.write('chatter'); warn 'chatter'; pp :chatter %>b";
    let project = Project::new(2).job("app", &[template, "<%= index %>"]);
    let outcome = project.render_command().run().succeeded();
    assert_omits(&(outcome.stdout + &outcome.stderr), &["chatter"]);
    assert_eq!(project.files("app"), ["ab|0", "ab|1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_limited() {
    for code in ["'x' * 2**32", "all = []; loop { all << 'x' * 2**20 }"] {
        assert_mentions(&errors_with(3, code), &["0.erb:2", "ran out of memory"]);
    }
}

#[test]
fn output_is_limited() {
    assert_mentions(&errors_with(3, "_erbout << 'x' * 17 * 2**20"), &["wrote too much", "16 MiB"]);
}

#[test]
fn missing_names_come_with_advice() {
    let templates = ["<%= p('db.prot') %>", "<%= link('peer') %>", "<%= link('peers').p('secret') %>"];
    let errors = Project::new(1).job("app", &templates).errors();
    assert_mentions(&errors, &["property `db.prot`", "did you mean `db.port`?"]);
    assert_mentions(&errors, &["link `peer`", "did you mean `peers`?"]);
    assert_mentions(&errors, &["a link's property `secret`", "provides"]);
}

#[test]
fn a_failing_monit_file_hides_no_other_error() {
    let project = Project::new(1).job("app", &["<%= p('unset') %>"]);
    project.write("release/jobs/app/monit", "<% raise %>");
    assert_mentions(&project.errors(), &["monit:1", "0.erb:1"]);
}

#[test]
fn state_is_rebuilt_after_a_worker_dies() {
    let templates = ["<% def helper = p('unset') %>", "<% exit! %>", "\n<%= helper %>"];
    assert_mentions(
        &Project::new(1).job("app", &templates).errors(),
        &["1.erb:1", "2.erb:2", "missing-property"],
    );
}
