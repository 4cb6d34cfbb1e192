//! Finding Ruby.

use crate::project::Project;
use crate::support::{Outcome, Run, assert_mentions};

fn render_with_script(project: &Project, script: &str) -> Outcome {
    project.write_executable("shim", format!("#!/bin/sh\n{script}\n"));
    let real = std::env::var("JOBSMITH_RUBY").unwrap_or("ruby".into());
    project.render_command().env("JOBSMITH_RUBY", project.path("shim")).env("CHOSEN", real).run()
}

#[test]
fn without_ruby_the_error_names_the_template_that_needs_it() {
    let project = Project::new(1).job("app", &["plain", "<%= 1 %>"]);
    let output = project.render_command().env_remove("JOBSMITH_RUBY").env("PATH", "/nowhere").run();
    assert_mentions(&output.refused(), &["`1.erb`", "`ruby` was not found", "install Ruby 3.1"]);
}

#[test]
fn templates_without_tags_need_no_ruby() {
    let project = Project::new(1).job("app", &["plain"]);
    project.render_command().env("JOBSMITH_RUBY", "/nowhere").run().succeeded();
    assert_eq!(project.files("app"), ["plain"]);
}

#[test]
fn a_version_managers_shim_gets_the_environment_that_it_needs() {
    let project = Project::new(1).job("app", &["<%= ENV['CHOSEN'].inspect %>"]);
    render_with_script(&project, r#"echo "using $CHOSEN"; exec "$CHOSEN" "$@""#).succeeded();
    assert_eq!(project.files("app"), ["nil"]);
}

#[test]
fn a_broken_shim_is_quoted() {
    let project = Project::new(1).job("app", &["<%= 1 %>"]);
    let errors = render_with_script(&project, "echo 'version 9 is not installed' >&2; exit 1").refused();
    assert_mentions(&errors, &["JOBSMITH_RUBY", "version 9 is not installed"]);
}

#[test]
fn the_callers_locale_zone_and_ruby_options_do_not_show() {
    let project = Project::new(1).job("app", &["<%= ['é'] %> <%= Time.at(0).hour %>"]);
    let environment = [("LC_ALL", "C"), ("TZ", "JST-9"), ("RUBYOPT", "-rno_such_library")];
    project.render_command().envs(environment).run().succeeded();
    assert_eq!(project.files("app"), [r#"["é"] 0"#]);
}
