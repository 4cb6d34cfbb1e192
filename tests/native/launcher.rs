//! `bin/<job>_ctl`, with a stand-in for the program.

use std::fs;

use crate::job::Job;
use crate::support::{Run, assert_mentions};

const PID_FILE: &str = "root/sys/run/app/app.pid";

fn running(program: &str) -> Job {
    let job = Job::with_process("");
    job.install(&format!("#!/bin/sh\n{program}\n"));
    job.render("{}").succeeded();
    job
}

fn is_alive(pid: &str) -> bool {
    fs::read_to_string(format!("/proc/{}/stat", pid.trim())).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn start_and_stop_can_each_be_said_twice() {
    let job = running("echo out; echo err >&2; exec sleep 60");
    job.control("start").succeeded();
    let pid = job.scratch.read(PID_FILE);
    job.control("start").succeeded();
    assert_eq!(job.scratch.read(PID_FILE), pid);
    assert!(is_alive(&pid));

    job.control("stop").succeeded();
    job.control("stop").succeeded();
    assert!(!is_alive(&pid) && !job.scratch.path(PID_FILE).exists());
    assert_eq!(job.scratch.read("root/sys/log/app/app.stdout.log"), "out\n");
    assert_eq!(job.scratch.read("root/sys/log/app/app.stderr.log"), "err\n");
}

#[test]
fn start_fails_and_names_the_log_when_the_program_is_missing() {
    let job = running("");
    fs::remove_file(job.scratch.path("root/packages/app/bin/app")).unwrap();
    assert_mentions(&job.control("start").exited(1).stderr, &["app failed; see ", "app.stderr.log"]);
}

#[test]
fn run_becomes_the_process() {
    let job = running("echo $$; exit 7");
    let mut command = job.scratch.command(job.path("bin/app_ctl"));
    let child = command.arg("run").stdout(std::process::Stdio::piped()).spawn().unwrap();
    let (pid, output) = (child.id(), child.wait_with_output().unwrap());
    assert_eq!((output.status.code(), output.stdout), (Some(7), format!("{pid}\n").into_bytes()));
}

#[test]
fn stop_spares_a_process_that_has_inherited_the_pid() {
    let job = running("exec sleep 60");
    job.control("start").succeeded();
    let birth = job.scratch.read(&format!("{PID_FILE}.birth"));
    job.control("stop").succeeded();

    let mut stranger = job.scratch.command("sleep").arg("60").spawn().unwrap();
    job.scratch.write(PID_FILE, stranger.id().to_string()).write(&format!("{PID_FILE}.birth"), birth);
    job.control("stop").succeeded();
    assert_eq!(stranger.try_wait().unwrap(), None);
    stranger.kill().and_then(|()| stranger.wait()).unwrap();
}

#[test]
fn any_other_word_is_wrong_usage() {
    assert_mentions(&running("").control("restart").exited(2).stderr, &["start|stop|run"]);
}

#[test]
fn a_call_block_runs_before_the_process() {
    let job = Job::with_process("");
    job.install("#!/bin/sh\nulimit -n\n");
    let launcher =
        "{% from 'process.j2' import launcher %}\n{% call launcher() %}\n  ulimit -n 99\n{% endcall %}\n";
    job.scratch.write("jobs/app/templates/app_ctl.j2", launcher);
    job.render("{}").succeeded();
    assert_eq!(job.control("run").succeeded().stdout, "99\n");
}

#[test]
fn a_root_with_spaces_and_quotes_works() {
    let mut job = running("");
    job.root = job.scratch.path("it's $HERE `now`").display().to_string();
    job.install("#!/bin/sh\nexec sleep 60\n");
    job.render("{}").succeeded();
    job.control("start").succeeded();
    let pid = job.scratch.read(&format!("{}/sys/run/app/app.pid", job.root));
    assert!(is_alive(&pid));
    job.scratch.command("bash").args([&job.path("bin/app_ctl"), "stop"]).run().succeeded();
    assert!(!is_alive(&pid));
}
