//! Workers and results that outlive a run, through the library.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use camino::Utf8PathBuf;
use jobsmith::{Cancellation, Inputs, Lint, Progress, Rule, Workspace};
use rustix::process::{Pid, Signal, kill_process};

use crate::project::Project;
use crate::support::BINARY;

/// Fails with its worker's process id, and a number that differs with each evaluation.
const REPORTER: &str = r##"<% raise "#{$$} #{Object.new.object_id}" %>"##;

/// A workspace in which a job's one template is being edited.
struct Editing {
    project: Project,
    workspace: Workspace,
    inputs: Inputs,
}

impl Editing {
    fn new() -> Self {
        let project = Project::new(1).job("app", &[""]);
        // This writes the manifest.
        project.command(BINARY);
        let path = |name: &str| Utf8PathBuf::from_path_buf(project.path(name)).unwrap();
        let mut inputs = Inputs::new(path("manifest.yml"));
        inputs.cloud_configs.push(path("cloud.yml"));
        inputs.releases.paths.push((Some("demo".into()), path("release")));
        Self { project, workspace: Workspace::new(), inputs }
    }

    /// Lints with `template` as the unsaved text, and returns what it raised.
    fn lint(&self, template: &str, progress: &dyn Progress) -> Option<String> {
        let path = Utf8PathBuf::from_path_buf(self.project.path("release/jobs/app/templates/0.erb")).unwrap();
        self.workspace.set_unsaved(&path, Some(template));
        let outcome = Lint::default().run_in(&self.workspace, &self.inputs, progress);
        let failure = outcome.diagnostics.into_iter().find(|found| found.is(Rule::TemplateError))?;
        Some(failure.derived.clone().unwrap_or_else(|| failure.headline()))
    }

    fn report(&self, edit: &str) -> String {
        self.lint(&format!("{edit}{REPORTER}"), &()).unwrap()
    }

    fn worker(&self, edit: &str) -> i32 {
        self.report(edit).split(' ').next().unwrap().parse().unwrap()
    }
}

#[test]
fn a_result_is_kept_until_many_runs_have_not_used_it() {
    let editing = Editing::new();
    let first = editing.report("");
    for round in 0..20 {
        editing.report(&round.to_string());
        assert_eq!(editing.report(""), first);
    }
    for round in 0..20 {
        editing.report(&round.to_string());
    }
    assert_ne!(editing.report(""), first);
}

#[test]
fn a_worker_is_kept_until_it_holds_much_that_is_out_of_date() {
    let editing = Editing::new();
    let workers = |padding: usize| -> HashSet<i32> {
        (0..40).map(|round| editing.worker(&format!("{round}{}", "x".repeat(padding)))).collect()
    };
    assert_eq!(workers(0).len(), 1);
    assert!(workers(100_000).len() > 1);
}

#[test]
fn a_worker_that_is_killed_between_runs_is_replaced() {
    let editing = Editing::new();
    let killed = editing.worker("a");
    let pid = Pid::from_raw(killed).unwrap();
    kill_process(pid, Signal::KILL).unwrap();
    let options = rustix::process::WaitIdOptions::EXITED | rustix::process::WaitIdOptions::NOWAIT;
    rustix::process::waitid(rustix::process::WaitId::Pid(pid), options).unwrap();
    assert_ne!(editing.worker("b"), killed);
}

/// Left alone, the template would end well and keep its worker, since it hides what it does to the process.
#[cfg(target_os = "linux")]
#[test]
fn cancelling_ends_a_running_template_and_spoils_no_later_run() {
    let editing = Editing::new();
    let worker = editing.worker("a");
    let cancellation = Cancellation::default();
    thread::scope(|threads| {
        let run = threads.spawn(|| {
            editing.lint(
                "<% Object.const_get('Pro' + 'cess').setproctitle('resting'); sleep 15 %>",
                &cancellation,
            )
        });
        while !std::fs::read(format!("/proc/{worker}/cmdline")).unwrap().starts_with(b"resting") {
            thread::sleep(Duration::from_millis(10));
        }
        cancellation.cancel();
        assert_eq!(run.join().unwrap(), None);
    });
    assert!(!std::fs::exists(format!("/proc/{worker}")).unwrap());
    assert_ne!(editing.worker("b"), worker);
}
