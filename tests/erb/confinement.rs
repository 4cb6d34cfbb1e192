//! What a template cannot do to the files, listeners and processes that each test sets up.

use std::fs;
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::time::Duration;

use crate::project::{Project, RENDER};
use crate::support::{BINARY, Run, assert_mentions};

/// Checks that each piece of code is stopped by the system. `HERE` is the project's directory.
#[track_caller]
fn assert_denied(project: Project, attempts: &[&str]) -> Project {
    let here = project.path("").display().to_string();
    let template =
        |code: &&str| format!("<%= begin; {code}; rescue Errno::EACCES, Errno::EPERM; 'denied'; end %>");
    let templates: Vec<_> = attempts.iter().map(template).map(|text| text.replace("HERE", &here)).collect();
    let project = project.job("app", &templates).render();
    assert_eq!(project.files("app"), [vec!["denied"; attempts.len()].join("|")]);
    project
}

#[test]
fn a_template_cannot_read_the_vars_store() {
    let project = Project::new(1);
    project.write("creds.yml", "password: hunter2");
    assert_denied(project, &["File.read('HERE/creds.yml')", "Dir.children('HERE')"]);
}

#[test]
fn a_denied_template_is_told_why() {
    let project = Project::new(1);
    let template = format!("\n<%= File.read({:?}) %>", project.path("cloud.yml"));
    assert_mentions(&project.job("app", &[template]).errors(), &["0.erb:2", "cannot use files"]);
}

#[test]
fn a_template_cannot_read_the_callers_environment() {
    let parents = r#"<%= File.read("/proc/#{Process.ppid}/environ") rescue $!.class %>"#;
    let project = Project::new(1).job("app", &["<%= ENV.keys %>", parents]);
    project.render_command().env("TOKEN", "hunter2").run().succeeded();
    assert_eq!(project.files("app"), [r#"["TZ"]|Errno::EACCES"#]);
}

#[test]
fn a_template_gets_no_descriptor_that_the_caller_left_open() {
    let project = Project::new(1).job("app", &["<%= IO.new(40).read rescue $!.class %>"]);
    let mut shell = project.command("bash");
    shell.args(["-c", r#"exec "$@" 40<cloud.yml"#, "bash", BINARY]).args(RENDER).run().succeeded();
    assert_eq!(project.files("app"), ["Errno::EBADF"]);
}

#[test]
fn a_template_cannot_write_or_change_a_file() {
    let project = Project::new(1);
    project.write("kept", "as it was");
    let attempts = [
        "File.write('HERE/new', 'x')",
        "Dir.mkdir('HERE/new')",
        "File.write('HERE/kept', 'x')",
        "File.truncate('HERE/kept', 0)",
        "File.chmod(0o777, 'HERE/kept')",
        "File.utime(0, 0, 'HERE/kept')",
        "File.delete('HERE/kept')",
    ];
    let project = assert_denied(project, &attempts);
    assert!(!project.path("new").exists());
    assert_eq!(fs::read_to_string(project.path("kept")).unwrap(), "as it was");
}

#[test]
fn a_template_cannot_reach_a_listener() {
    let project = Project::new(1);
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unix = UnixListener::bind(project.path("socket")).unwrap();
    let attempts = [
        &format!("TCPSocket.new('127.0.0.1', {})", tcp.local_addr().unwrap().port()),
        &format!("UDPSocket.new.send('x', 0, '127.0.0.1', {})", udp.local_addr().unwrap().port()),
        "require 'socket'; UNIXSocket.new('HERE/socket')",
    ];
    assert_denied(project, &attempts);
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).and(unix.set_nonblocking(true)).unwrap();
    for error in [tcp.accept().err(), udp.recv(&mut [0]).err(), unix.accept().err()] {
        assert_eq!(error.map(|error| error.kind()), Some(ErrorKind::WouldBlock));
    }
}

#[test]
fn a_template_cannot_start_or_signal_a_process() {
    assert_denied(
        Project::new(1),
        &["`true`", "fork { exit! }", "exec 'true'", "Process.kill(0, Process.ppid)"],
    );
}

#[test]
fn killing_jobsmith_ends_a_worker_that_is_in_an_endless_loop() {
    let project = Project::new(1).job("app", &["<% Process.setproctitle('spinning'); loop {} %>"]);
    let mut jobsmith = project.render_command().env("JOBSMITH_ERB_SECONDS", "600").spawn().unwrap();
    let parent = format!("PPid:\t{}\n", jobsmith.id());
    let is_spinning = |process: &std::path::Path| {
        fs::read(process.join("cmdline")).is_ok_and(|title| title.starts_with(b"spinning"))
    };
    let worker = eventually(|| {
        let mut processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        processes.find(|it| {
            fs::read_to_string(it.join("status")).is_ok_and(|status| status.contains(&parent))
                && is_spinning(it)
        })
    });
    jobsmith.kill().and_then(|()| jobsmith.wait()).unwrap();
    let worker = worker.expect("the template never ran");
    assert!(eventually(|| (!is_spinning(&worker)).then_some(())).is_some());
}

fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    (0..3000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(20));
        look()
    })
}
