//! A render that fails says everything at once and changes nothing.

use crate::job::Job;
use crate::support::{Scratch, assert_mentions, assert_omits};

const MISTAKES: &str = "\
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/k8s-args/hostname-override?
  value: mine
- type: remove
  path: /instance_groups/name=control-plane/jobs/name=kube-scheduler/properties/tls
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=etcd/properties/k8s-args/snapshot-count?
  value: ((snapshots))
- type: replace
  path: /instance_groups/name=worker/jobs/name=kube-proxy/consumes?
  value: {kube-apiserver: {from: elsewhere}}
";

#[test]
fn five_kinds_of_mistake_are_reported_in_one_run_and_the_output_stays() {
    let scratch = Scratch::starter().and(&[("mistakes.yml", MISTAKES)]);
    scratch.run(&["render"]).succeeded();
    let before = scratch.tree("rendered");

    scratch.write("jobs/kube-apiserver/templates/ca.pem.j2", "\n{{ p('tls.ca') | shout }}\n");
    let messages = scratch.run(&["render", "-o", "mistakes.yml"]).refused();
    let errors: Vec<&str> = messages.split("error[").skip(1).collect();
    let expected = [
        ("owned-flag", "mistakes.yml:2", "owns `--hostname-override`"),
        ("missing-property", "templates/kubeconfig.j2:", "`tls.ca` has no value"),
        ("undefined-variable", "mistakes.yml:8", "snapshots"),
        ("unresolved-link", "mistakes.yml:11", "no provider named `elsewhere`"),
        ("template-error", "jobs/kube-apiserver/templates/ca.pem.j2:2", "unknown filter"),
    ];
    for (rule, place, cause) in expected {
        let error = errors.iter().find(|error| error.starts_with(rule));
        assert_mentions(error.unwrap_or(&messages.as_str()), &[rule, place, cause]);
    }
    assert_eq!(errors.len(), expected.len(), "{messages}");
    assert_eq!(scratch.tree("rendered"), before);
}

#[test]
fn more_problems_than_the_job_has_files_are_all_reported() {
    let job = Job::with_process("  flags: {from: k8s-args, owned: {a: 1, b: 2, c: 3}}\n");
    let messages = job.render("{k8s-args: {a: 0, b: 0, c: 0}}").refused();
    assert_eq!(messages.matches("error[owned-flag]").count(), 3, "{messages}");
}

#[test]
fn a_misspelt_property_is_pointed_out() {
    let job = Job::with_templates(&[("a.txt", "{{ p('value') }}")]);
    assert_mentions(
        &job.render("{valeu: 1}").refused(),
        &["is `valeu` a misspelling of it?", "properties.yml:2"],
    );
}

#[test]
fn a_destination_cannot_leave_the_jobs_directory() {
    for destination in ["../escaped", "config/../../../escaped", "/escaped"] {
        let job = Job::with_templates(&[(destination, "text")]);
        assert_mentions(&job.render("{}").refused(), &["error[unsafe-path]", "jobs/app/spec:2"]);
        assert!(!job.scratch.path("rendered").exists());
    }
}

#[test]
fn a_template_cannot_put_a_credential_in_a_message() {
    let scratch = Scratch::starter();
    scratch.write("jobs/k3s-agent/templates/token.j2", "{{ fail('it is ' ~ p('token') | upper) }}");
    let mut args = vec!["render", "manifests/k3s.yml", "--release", ".", "--vars-store", "creds.yml"];
    args.extend(["--cloud-config", "manifests/cloud-config.yml", "-v", "k3s_agent_token=opensesame"]);
    let messages = scratch.run(&args).refused();
    assert_mentions(&messages, &["token.j2:1"]);
    assert_omits(&messages, &["opensesame", "OPENSESAME"]);
}

#[test]
fn lint_of_a_release_compiles_its_templates_and_reads_the_names_in_them() {
    let spec = "consumes: [{name: db, type: db}]\nprocess: {executable: \"{{ p('program') }}\", flags: {from: args}}\n\
                properties: {program: {}, args: {}, a: {}, tls.ca: {}, shared: {}, idle: {}}";
    let template = "{% from 'own.j2' import m %}{{ p(['a', 'b']) ~ p('tls.' ~ 'ca') ~ link('db').p('port') }}\n{{ p('typo') }}";
    let job = Job::new(spec, &[("a.txt", template)]);
    job.scratch
        .write("jobs/app/monit", "")
        .write("templates/own.j2", "{% macro m() %}{{ p('shared') }}{% endmacro %}");
    let lint = || job.scratch.run(&["lint", ".", "--format", "github"]).exited(1).stdout;
    let report = lint();
    assert_mentions(&report, &["`typo`", "a.txt.j2,line=2", "`idle`"]);
    assert_omits(&report, &["`program`", "`args`", "`tls.ca`", "`shared`", "`db`", "`port`"]);

    for (template, cause) in [
        ("\n{% if a %}", "syntax error"),
        ("\n{% if false %}{{ 1 | shout }}{% endif %}", "no filter `shout`"),
        ("\n{{ 1 is loud }}", "no test `loud`"),
        ("\n{% import 'proces.j2' as macros %}", "did you mean `process.j2`?"),
    ] {
        job.scratch.write("jobs/app/templates/a.txt.j2", template);
        assert_mentions(&lint(), &[cause, "a.txt.j2,line=2"]);
    }
}
