//! Redirects, retries, time-outs, proxies, TLS and credentials.

use std::sync::{Arc, Barrier};
use std::thread;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use serde_json::json;

use crate::project::{Project, SETTINGS, tarball};
use crate::server::{Server, redirect, send, send_start, send_status};
use crate::support::{Run, assert_mentions, assert_omits};

fn file() -> Vec<u8> {
    tarball("1.0", "one")
}

#[test]
fn nine_redirects_are_followed_and_no_more() {
    let server = Server::new(|request, out| match request.path()[1..].parse::<u32>().unwrap() {
        0 => send(out, &file()),
        left => redirect(out, &format!("/{}", left - 1)),
    });
    assert_eq!(Project::pinning(&server.url("9"), &file()).fetch(""), ["1.0 fetched"]);
    assert_mentions(
        &Project::pinning(&server.url("10"), &file()).fetch_fails(""),
        &["redirects over 9 times"],
    );
}

#[test]
fn a_busy_server_and_a_cut_connection_are_tried_again() {
    let server = Server::new(|request, out| match request.number {
        0 => send_status(out, 503),
        1 => send_start(out, &file(), 300),
        _ => send(out, &file()),
    });
    let project = Project::pinning(&server.url("a"), &file());
    assert_eq!(project.fetch(""), ["1.0 fetched"]);
    assert_eq!(project.rendered(), "one");
}

#[test]
fn a_missing_file_is_asked_for_once() {
    let server = Server::new(|_, out| send_status(out, 404));
    assert_mentions(&Project::pinning(&server.url("a"), b"").fetch_fails(""), &["404 Not Found", "missing"]);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_server_that_falls_silent_is_given_up() {
    let server = Server::new(|request, out| {
        if request.number > 0 {
            send_start(out, &file(), 10_000);
        }
        loop {
            thread::park();
        }
    });
    let project = Project::pinning(&server.url("a"), &file());
    let printed = project.fails(project.jobsmith("fetch").env("JOBSMITH_FETCH_SECONDS", "1"));
    assert_mentions(&printed, &["sent nothing for 1s", "tried 3 times"]);
}

#[test]
fn releases_are_fetched_at_once_and_one_failure_stops_no_other() {
    let all_asked = Barrier::new(3);
    let server = Server::new(move |request, out| {
        all_asked.wait();
        match &request.path()[1..] {
            "3" => send_status(out, 404),
            version => send(out, &tarball(version, "")),
        }
    });
    let project = Project::new(json!({"version": "((version))", "url": server.url("((version))")}));
    let environments =
        "environments: {a: {vars: {version: 1}}, b: {vars: {version: 2}}, c: {vars: {version: 3}}}";
    project.write("jobsmith.yml", format!("{SETTINGS}{environments}"));
    assert_mentions(&project.run("fetch").exited(1).stderr, &["cannot fetch `shop` 3"]);
    assert_eq!(project.fetch("--list"), ["1 present", "2 present", "3 missing"]);
}

#[test]
fn a_proxy_is_used_unless_the_host_is_exempt() {
    let (proxy, origin) = (Server::of(&file()), Server::of(&file()));
    for (exempt, counts) in [("other.invalid", (1, 0)), ("127.0.0.1", (1, 1))] {
        let project = Project::pinning(&origin.url("a"), &file());
        project.jobsmith("fetch").env("http_proxy", proxy.url("")).env("no_proxy", exempt).run().succeeded();
        assert_eq!((proxy.requests().len(), origin.requests().len()), counts);
    }
    assert!(proxy.requests()[0].starts_with(&format!("GET {} ", origin.url("a"))));
}

/// A certificate authority in PEM, and a server's settings with a certificate from it.
fn authority() -> (String, Arc<ServerConfig>) {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, "test authority");
    let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let leaf = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &issuer).unwrap();
    let key = PrivateKeyDer::try_from(key.serialize_der()).unwrap();
    let builder =
        ServerConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()));
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    let config = builder.with_no_client_auth().with_single_cert(vec![leaf.der().clone()], key);
    (issuer.pem(), Arc::new(config.unwrap()))
}

#[cfg(target_os = "linux")]
#[test]
fn only_the_systems_authorities_are_trusted() {
    let (ca, config) = authority();
    let server = Server::with_tls(Some(config), |_, out| send(out, &file()));
    let project = Project::pinning(&format!("https://{}/a", server.address), &file());
    project.write("ours.pem", ca).write("other.pem", authority().0);
    let printed = project.fails(project.jobsmith("fetch").env("SSL_CERT_FILE", "other.pem"));
    assert_mentions(&printed, &["certificate", "SSL_CERT_FILE"]);
    project.jobsmith("fetch").env("SSL_CERT_FILE", "ours.pem").run().succeeded();
    assert_eq!(project.rendered(), "one");
}

#[test]
fn credentials_go_to_their_server_alone_and_are_never_shown_or_kept() {
    let storage = Server::of(&file());
    let signed = storage.url("a?signature=hunter3");
    let front = Server::new(move |_, out| redirect(out, &signed));
    let project =
        Project::pinning(&format!("http://me:hunter%402@{}/a?token=hunter4", front.address), &file());
    for words in ["fetch --list", "fetch", "fetch --format json", "fetch --into vendor"] {
        let outcome = project.run(words).succeeded();
        assert_omits(&(outcome.stdout + &outcome.stderr), &["hunter"]);
    }
    // me:hunter@2
    assert_mentions(&front.requests()[0], &["Basic bWU6aHVudGVyQDI="]);
    assert_omits(&storage.requests()[0], &["Basic"]);
    assert_omits(&format!("{:?}{:?}", project.tree("home/cache"), project.tree("vendor")), &["hunter"]);
}

#[test]
fn no_failure_shows_credentials() {
    let server = Server::new(|request, out| match request.path() {
        "/denied" => send_status(out, 401),
        "/odd" => redirect(out, "nonsense://me:hunter2@/"),
        _ => send(out, b"no tarball"),
    });
    let host = server.address;
    for url in [
        format!("http://me:hunter2@{host}/denied"),
        format!("http://hunter2@{host}/a"),
        format!("http://{host}/a?signature=hunter2"),
        format!("http://{host}/((secret_path))/a"),
        format!("http://{host}/odd"),
        format!("http://me:hunter 2@{host}/a"),
        format!("git+http://me:hunter2@{host}/a?token=hunter2"),
        "git+/nonexistent/((secret_path))".to_owned(),
    ] {
        let printed = Project::pinning(&url, b"").fetch_fails("-v secret_path=hunter2");
        assert_mentions(&printed, &["cannot fetch `shop` 1.0"]);
        assert_omits(&printed, &["hunter"]);
    }
}

#[test]
fn a_url_that_lacks_a_variable_is_not_tried_and_the_cache_does_not_need_it() {
    let server = Server::of(&file());
    let project = Project::pinning(&format!("http://me:((/mirror/password))@{}/a", server.address), &file());
    assert_mentions(&project.fetch_fails(""), &["`url` needs the variable `/mirror/password`"]);
    assert!(server.requests().is_empty());
    assert_eq!(project.fetch("-v /mirror/password=hunter2"), ["1.0 fetched"]);
    assert_eq!(project.fetch(""), ["1.0 present"]);
}
