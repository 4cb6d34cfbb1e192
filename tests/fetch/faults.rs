//! A cut connection, a kill, a full disk and two runs at once leave nothing half kept.

use std::sync::{Barrier, mpsc};
use std::thread;

use serde_json::json;

use crate::project::{Project, tarball};
use crate::server::{Server, send, send_start};
use crate::support::{BINARY, Outcome, assert_mentions};

#[test]
fn a_connection_that_is_cut_after_the_jobs_keeps_nothing_even_with_no_digest() {
    let server = Server::new(|_, out| send_start(out, &tarball("1.0", "one"), 900_000));
    let project = Project::new(json!({"version": "1.0", "url": server.url("a")}));
    assert_mentions(&project.fetch_fails(""), &["closed the connection before the end"]);
}

#[test]
fn a_killed_fetch_keeps_nothing_and_the_next_one_works() {
    let file = tarball("1.0", "one");
    let (half_sent, wait_for_half) = mpsc::channel();
    let served = file.clone();
    let server = Server::new(move |request, out| {
        if request.number > 0 {
            return send(out, &served);
        }
        send_start(out, &served, 900_000);
        half_sent.send(()).unwrap();
        thread::park();
    });
    let project = Project::pinning(&server.url("a"), &file);
    let mut fetch = project.jobsmith("fetch").spawn().unwrap();
    wait_for_half.recv().unwrap();
    fetch.kill().and_then(|()| fetch.wait()).unwrap();
    assert_eq!(project.cached(), [""; 0]);
    assert_eq!(project.fetch(""), ["1.0 fetched"]);
}

#[test]
fn a_file_that_cannot_be_written_whole_leaves_no_release() {
    let file = tarball("1.0", &"x".repeat(100_000));
    let project = Project::pinning(&Server::of(&file).url("a"), &file);
    let limited = ["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" fetch", BINARY];
    assert_mentions(&project.fails(project.command("sh").args(limited)), &["cannot write"]);
}

#[test]
fn several_runs_at_once_all_succeed_and_leave_one_release() {
    const RUNS: usize = 4;
    let file = tarball("1.0", "one");
    let (served, all_asked) = (file.clone(), Barrier::new(RUNS));
    let server = Server::new(move |_, out| {
        all_asked.wait();
        send(out, &served);
    });
    let project = Project::pinning(&server.url("a"), &file);
    let outcomes: Vec<Outcome> = thread::scope(|threads| {
        let runs = [(); RUNS].map(|()| threads.spawn(|| project.run("fetch")));
        runs.map(|run| run.join().unwrap()).into()
    });
    for outcome in outcomes {
        outcome.succeeded();
    }
    assert_eq!(project.cached().len(), 1);
    assert_eq!(project.rendered(), "one");
}

#[test]
fn fetch_mends_a_release_that_was_changed() {
    let file = tarball("1.0", "one");
    let project = Project::pinning(&Server::of(&file).url("a"), &file);
    project.fetch("");
    for damage in ["echo other > jobs/web/templates/out.erb", "rm jobs/web/spec", "rm fetched.yml"] {
        project.shell(&format!("cd home/cache/releases/shop-*; {damage}"));
        assert_eq!(project.fetch("--list"), ["1.0 missing"]);
        assert_eq!(project.fetch(""), ["1.0 fetched"]);
        assert_eq!(project.rendered(), "one");
    }
}
