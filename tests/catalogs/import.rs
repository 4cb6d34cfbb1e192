//! `jobsmith flags import` on the real programs.

use crate::support::{self, BINARY, Run, Scratch, assert_mentions};

/// The built-in catalogue is what the program gives, in a network namespace of its own.
fn gives_the_built_in(program: &str, version: &str, options: &[&str]) {
    let scratch = Scratch::new();
    let mut command = scratch.command("unshare");
    command.args(["--map-root-user", "--net", BINARY, "flags", "import"]);
    command.arg(support::program(program)).arg("--out=mine");
    command.args(options).run().succeeded();
    let name = format!("{program}-{version}.yml");
    let built_in = scratch.read(&format!("{}/catalogs/{name}", env!("CARGO_MANIFEST_DIR")));
    // The first line has the patch version.
    assert!(scratch.read(&format!("mine/{name}")).lines().skip(1).eq(built_in.lines().skip(1)), "{name}");
}

#[test]
fn flags_and_gates_come_from_kube_apiserver() {
    gives_the_built_in("kube-apiserver", "1.34", &[]);
}

#[test]
fn configuration_fields_come_from_the_kubelet() {
    gives_the_built_in("kubelet", "1.34", &["--without-gates"]);
}

#[test]
fn types_come_from_etcd_whose_help_has_none() {
    gives_the_built_in("etcd", "3.4", &["--without-gates"]);
}

#[test]
fn an_unknown_program_is_not_run() {
    let scratch = Scratch::new();
    scratch.write_executable("other", "#!/bin/sh\n: > \"$0.ran\"\n");
    assert_mentions(&scratch.run(&["flags", "import", "other"]).refused(), &["--component"]);
    assert!(!scratch.path("other.ran").exists());
}
