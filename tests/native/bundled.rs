//! The bundled release, manifests and ops files, as `init` writes them.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::job::{PRINT_ARGUMENTS, RELEASE, records};
use crate::support::{Run, Scratch, assert_mentions, assert_omits};

const VARS: [&str; 2] = ["-l", "manifests/example-vars.yml"];
const K3S: [&str; 7] = [
    "manifests/k3s.yml",
    "--release",
    ".",
    "--cloud-config",
    "manifests/cloud-config.yml",
    "--vars-store",
    "creds.yml",
];
/// These say where instances are or what they run, and so go only with some of the others.
const PLACEMENTS: [&[&str]; 3] =
    [&["scale", "static-ips"], &["scale", "static-ips", "external-etcd"], &["etcd-version", "local"]];

/// A starter whose store has the authorities already, since keys are most of what a render costs.
fn starter_with_credentials() -> Scratch {
    static STORE: OnceLock<String> = OnceLock::new();
    let store = STORE.get_or_init(|| {
        let scratch = Scratch::starter();
        scratch.run(&["render"]).succeeded();
        scratch.read("creds.yml")
    });
    let mut store: serde_yaml::Mapping = serde_yaml::from_str(store).unwrap();
    // Ops files change these three.
    store.retain(|name, _| name != "etcd_member" && name != "kube_apiserver" && name != "cluster_admin");
    let scratch = Scratch::starter();
    scratch.write("creds.yml", serde_yaml::to_string(&store).unwrap());
    scratch
}

fn ops_files() -> Vec<String> {
    Scratch::starter()
        .tree("ops-files")
        .keys()
        .filter_map(|name| name.strip_suffix(".yml").map(str::to_owned))
        .collect()
}

/// Values for exactly the variables that the ops files use, since lint reports any others.
fn inputs(scratch: &Scratch, names: &[&str]) -> Vec<String> {
    let paths: Vec<_> = names.iter().map(|name| format!("ops-files/{name}.yml")).collect();
    let mut vars: serde_yaml::Mapping = serde_yaml::from_str(&scratch.read(VARS[1])).unwrap();
    let text: String = paths.iter().map(|path| scratch.read(path)).collect();
    vars.retain(|name, _| text.contains(&format!("(({}))", name.as_str().unwrap())));
    scratch.write("vars.yml", serde_yaml::to_string(&vars).unwrap());
    paths.into_iter().flat_map(|path| ["-o".into(), path]).chain(["-l".into(), "vars.yml".into()]).collect()
}

#[track_caller]
fn assert_clean(names: &[&str]) -> Scratch {
    let scratch = starter_with_credentials();
    let inputs = inputs(&scratch, names);
    let linted = scratch.jobsmith(&["lint", "--strict", "--format", "json"]).args(&inputs).run();
    assert_eq!(linted.status, Some(0), "{names:?}: {}{}", linted.stdout, linted.stderr);
    let rendered = scratch.jobsmith(&["render"]).args(&inputs).run().succeeded();
    assert!(!rendered.stderr.contains("warning"), "{names:?}: {}", rendered.stderr);
    scratch
}

#[test]
fn both_manifests_pass_a_strict_lint() {
    assert_clean(&[]);
    Scratch::starter().jobsmith(&["lint", "--strict"]).args(K3S).run().succeeded();
}

#[test]
fn every_ops_file_alone_passes_a_strict_lint_and_changes_the_manifest() {
    let plain = assert_clean(&[]).run(&["interpolate", "manifests/kubernetes.yml"]).succeeded().stdout;
    for name in ops_files() {
        let scratch = assert_clean(&[&name]);
        let changed =
            scratch.run(&["interpolate", "manifests/kubernetes.yml", "-o", &format!("ops-files/{name}.yml")]);
        assert_ne!(changed.succeeded().stdout, plain, "{name}");
    }
}

#[test]
fn the_ops_files_combine_with_each_cloud_and_each_placement() {
    let all = ops_files();
    let (clouds, opinions): (Vec<&str>, Vec<&str>) = (all.iter().map(String::as_str))
        .filter(|name| !PLACEMENTS.concat().contains(name))
        .partition(|name| name.starts_with("cloud/"));
    for (cloud, placement) in clouds.iter().zip(PLACEMENTS.iter().cycle()) {
        assert_clean(&[*placement, &opinions[..], &[*cloud]].concat());
    }
}

#[test]
fn the_index_lists_every_ops_file_with_its_variables() {
    let scratch = Scratch::starter();
    let index = scratch.read("ops-files/README.md");
    let examples: serde_yaml::Mapping = serde_yaml::from_str(&scratch.read(VARS[1])).unwrap();
    for name in ops_files() {
        let row = index.lines().find(|line| line.starts_with(&format!("| [`{name}.yml`]({name}.yml) |")));
        let (row, text) = (
            row.unwrap_or_else(|| panic!("no row for {name}")),
            scratch.read(&format!("ops-files/{name}.yml")),
        );
        for variable in examples.keys().filter_map(|key| key.as_str()) {
            assert_eq!(
                row.contains(&format!("`{variable}`")),
                text.contains(&format!("(({variable}))")),
                "{name}: {variable}"
            );
        }
    }
}

#[test]
fn every_job_has_tests_and_they_pass() {
    let scratch = Scratch::new();
    let report = scratch.run(&["test", RELEASE, "--format", "junit"]).succeeded().stdout;
    for job in std::fs::read_dir(format!("{RELEASE}/jobs")).unwrap() {
        assert_mentions(&report, &[&format!("spec/{}.yml\"", job.unwrap().file_name().display())]);
    }
}

#[test]
fn a_second_render_is_byte_for_byte_the_first_and_scaling_keeps_the_credentials() {
    let scratch = Scratch::starter();
    scratch.run(&["render"]).succeeded();
    let (first, store) = (scratch.tree("rendered"), scratch.read("creds.yml"));
    scratch.run(&["render"]).succeeded();
    assert_eq!(scratch.tree("rendered"), first);

    let scale = ["-o", "ops-files/scale.yml", "-v", "control_plane_instances=9", "-v", "worker_instances=50"];
    scratch.jobsmith(&["render"]).args(scale).run().succeeded();
    assert_eq!(scratch.read("creds.yml"), store);
}

#[test]
fn with_static_addresses_a_new_worker_changes_no_other_host() {
    let scratch = starter_with_credentials();
    let inputs = inputs(&scratch, &["scale", "static-ips"]);
    scratch.jobsmith(&["render"]).args(&inputs).run().succeeded();
    let mut before = scratch.tree("rendered");
    let more = ["-v", "worker_instances=4", "-v", "worker_ips=[10.0.31.1, 10.0.47.1, 10.0.63.1, 10.0.31.2]"];
    scratch.jobsmith(&["render"]).args(&inputs).args(more).run().succeeded();
    let mut after = scratch.tree("rendered");
    assert_mentions(&after["worker/3/jobs/kubelet/bin/kubelet_ctl"], &["--node-ip=10.0.31.2"]);
    for files in [&mut before, &mut after] {
        files.retain(|path, _| path.contains("/jobs/") && !path.starts_with("worker/3/"));
    }
    assert_eq!(after, before);
}

#[test]
fn an_etcd_member_whose_certificate_lacks_its_address_is_refused() {
    let scratch = starter_with_credentials();
    let moved = scratch.read("manifests/cloud-config.yml").replace("10.0.2.", "192.168.2.");
    scratch.write("manifests/cloud-config.yml", moved);
    for command in ["render", "lint"] {
        let outcome = scratch.run(&[command]).exited(1);
        assert_mentions(
            &(outcome.stdout + &outcome.stderr),
            &["is not valid for 192.168.2.4", "`alternative_names`"],
        );
    }
}

#[test]
fn an_api_server_whose_certificate_lacks_a_name_in_use_is_refused() {
    let scratch = starter_with_credentials();
    scratch.run(&["render"]).succeeded();
    for (ops_file, name) in [
        ("static-ips", "10.0.1.7,"),
        ("load-balancer", "api.example.com,"),
        ("network-ranges", "172.20.0.1,"),
    ] {
        let refusal = scratch.jobsmith(&["render"]).args(inputs(&scratch, &[ops_file])).run().refused();
        assert_mentions(&refusal, &[&format!("is not valid for {name}"), "server.pem.j2"]);
    }
}

#[test]
fn a_wildcard_covers_one_label_of_the_load_balancers_name() {
    let scratch = starter_with_credentials();
    let render = |url: &str| {
        let operations = serde_json::json!([
            {"type": "replace", "path": "/variables/name=kube_apiserver/options/alternative_names/-", "value": ["*.example.com", "fd00::1"]},
            {"type": "replace", "path": "/instance_groups/0/jobs/name=kube-apiserver/properties/url?", "value": url},
        ]);
        scratch.write("url.yml", operations.to_string()).run(&["render", "-o", "url.yml"])
    };
    for url in ["https://API.example.com", "https://api.example.com:443/", "https://[fd00:0::1]:6443"] {
        render(url).succeeded();
    }
    for url in ["https://example.com", "https://a.b.example.com:6443"] {
        assert_mentions(&render(url).refused(), &["is not valid for"]);
    }
}

/// Writes the certificate of a worker's bootstrap kubeconfig to `node.pem`. Returns its subject and the key.
fn node_identity(scratch: &Scratch, worker: usize) -> (String, String) {
    let config = format!("rendered/worker/{worker}/jobs/kubelet/config");
    let kubeconfig: Value =
        serde_yaml::from_str(&scratch.read(&format!("{config}/bootstrap-kubeconfig"))).unwrap();
    let field =
        |name: &str| BASE64_STANDARD.decode(kubeconfig["users"][0]["user"][name].as_str().unwrap()).unwrap();
    scratch.write("node.pem", field("client-certificate-data")).write("node.key", field("client-key-data"));
    let openssl = |args: &str| scratch.command("openssl").args(args.split(' ')).run().succeeded().stdout;
    openssl(&format!("verify -purpose sslclient -CAfile {config}/ca.pem node.pem"));
    assert_eq!(openssl("x509 -in node.pem -noout -pubkey"), openssl("pkey -in node.key -pubout"));
    (
        openssl("x509 -in node.pem -noout -subject -nameopt RFC2253").trim().to_owned(),
        scratch.read("node.key"),
    )
}

#[test]
fn each_worker_has_a_certificate_and_key_for_its_own_node_alone() {
    let scratch = starter_with_credentials();
    scratch.run(&["render"]).succeeded();
    let (first, second) = (node_identity(&scratch, 0), node_identity(&scratch, 1));
    assert_eq!(first.0, "subject=CN=system:node:10.0.16.4,O=system:nodes");
    assert_eq!(second.0, "subject=CN=system:node:10.0.32.4,O=system:nodes");
    assert_ne!(first.1, second.1);

    let store: Value = serde_yaml::from_str(&scratch.read("creds.yml")).unwrap();
    let files: String = scratch.tree("rendered/worker").into_values().collect();
    for name in ["kubernetes_ca", "kubelet_bootstrap"] {
        let key = store[name]["private_key"].as_str().unwrap();
        assert_omits(&files, &[key.lines().nth(3).unwrap(), &BASE64_STANDARD.encode(key)]);
    }

    scratch.run(&["certs", "renew", "kubelet_bootstrap"]).succeeded();
    scratch.run(&["render"]).succeeded();
    assert_ne!(node_identity(&scratch, 0).1, first.1);
}

#[test]
fn a_host_whose_name_is_not_known_can_only_ask_for_a_certificate() {
    let scratch = starter_with_credentials();
    scratch
        .run(&["render", "-o", "ops-files/hostnames.yml", "-v", "worker_hostnames={10.0.16.4: Node-A}"])
        .succeeded();
    assert_eq!(node_identity(&scratch, 0).0, "subject=CN=system:node:node-a,O=system:nodes");
    assert_eq!(node_identity(&scratch, 1).0, "subject=CN=kubelet-bootstrap:10.0.32.4,O=system:bootstrappers");
}

#[test]
fn a_kubelet_forgets_only_what_a_change_has_outdated() {
    const KEPT: [&str; 3] =
        ["kubeconfig", "pki/kubelet-client-current.pem", "pki/kubelet-server-current.pem"];
    // A node that needs an administrator's approval keeps its certificate for as long as it can.
    for (hostnames, after_renewal) in [("{10.0.16.4: node-a}", &KEPT[2..]), ("{}", &KEPT[1..])] {
        let scratch = starter_with_credentials();
        scratch.write_executable("root/packages/kubernetes/bin/kubelet", "#!/bin/sh\n");
        let (root, hostnames) =
            (scratch.path("root").display().to_string(), format!("worker_hostnames={hostnames}"));
        let inputs = ["-o", "ops-files/hostnames.yml", "-v", &hostnames];
        let restart = || {
            scratch.jobsmith(&["render", "--root", &root]).args(inputs).run().succeeded();
            for name in KEPT {
                scratch.write(&format!("root/store/kubelet/{name}"), "");
            }
            let script = "cp -a rendered/worker/0/jobs root && root/jobs/kubelet/bin/kubelet_ctl run";
            scratch.command("sh").args(["-c", script]).run().succeeded();
            Vec::from_iter(
                KEPT.into_iter().filter(|name| scratch.path(&format!("root/store/kubelet/{name}")).exists()),
            )
        };
        restart();
        assert_eq!(restart(), KEPT);
        scratch.run(&["certs", "renew", "--leaves"]).succeeded();
        assert_eq!(restart(), after_renewal);
        for _ in 0..2 {
            scratch.run(&["certs", "rotate-ca", "kubernetes_ca"]).succeeded();
        }
        assert_eq!(restart(), [""; 0]);
    }
}

#[test]
fn one_version_decides_every_image() {
    let scratch = starter_with_credentials();
    scratch
        .run(&["render", "-o", "ops-files/kubernetes-version.yml", "-v", "kubernetes_version=1.35.1"])
        .succeeded();
    for job in ["kube-apiserver", "kube-controller-manager", "kube-scheduler"] {
        let pod = scratch.read(&format!("rendered/control-plane/0/jobs/{job}/config/pod.yml"));
        assert_mentions(&pod, &[&format!("registry.k8s.io/{job}:v1.35.1")]);
    }
}

/// One instance of every job, unpacked below a root in the scratch directory. Returns the files' paths.
fn every_job(scratch: &Scratch) -> Vec<String> {
    let root = scratch.path("root").display().to_string();
    let mut kubernetes = scratch.jobsmith(&["render", "--root", &root]);
    kubernetes.args(inputs(scratch, &["cloud/aws", "proxy", "go-runtime"])).run().succeeded();
    scratch.jobsmith(&["render", "--root", &root, "--out", "k3s"]).args(K3S).run().succeeded();
    let copy = "mkdir root && for jobs in rendered/*/0/jobs k3s/*/0/jobs; do cp -a $jobs root; done";
    scratch.command("sh").args(["-ec", copy]).run().succeeded();
    let jobs = |tree: &str| {
        BTreeSet::from_iter(
            scratch.tree(tree).into_keys().map(|path| path.split('/').next().unwrap().to_owned()),
        )
    };
    assert_eq!(jobs("root/jobs"), jobs("jobs"));
    scratch.tree("root").into_keys().map(|path| format!("{root}/{path}")).collect()
}

#[test]
fn shellcheck_systemd_and_monit_accept_every_jobs_files() {
    let scratch = starter_with_credentials();
    let files = every_job(&scratch);
    let those = |part: &'static str| files.iter().filter(move |path| path.contains(part));
    scratch.command("shellcheck").args(those("/bin/")).run().succeeded();

    let verified = scratch.command("systemd-analyze").arg("verify").args(those(".service")).run().succeeded();
    assert_eq!(verified.stderr, "");

    let control = format!("set daemon 10\ninclude {}/root/jobs/*/monit\n", scratch.root().display());
    scratch.write("monitrc", control).command("chmod").args(["600", "monitrc"]).run().succeeded();
    let mut monit = scratch.command("monit");
    let checked = monit.args(["-t", "-v", "-c", "monitrc"]).env("HOME", scratch.root()).run().succeeded();
    assert_eq!(checked.stdout.matches("Process Name").count(), those("_ctl").count(), "{checked:#?}");
}

/// k3s turns its file into `--key=value`, once for each item, and puts those before its own arguments.
fn as_k3s_reads(file: &str, arguments: &[String]) -> Vec<String> {
    let settings: serde_json::Map<String, Value> = serde_yaml::from_str(file).unwrap();
    let from_file = settings.iter().flat_map(|(key, value)| {
        let items = value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
        items
            .into_iter()
            .map(move |item| format!("--{key}={}", item.as_str().map_or(item.to_string(), str::to_owned)))
    });
    from_file.chain(arguments.iter().cloned()).collect()
}

#[test]
fn k3s_gets_kubelet_args_from_both_places_whole_and_unexpanded() {
    let quoted = r#"node-labels=a="it's" $(touch ran) `touch ran`"#;
    for role in ["server", "agent"] {
        let scratch = Scratch::starter();
        let path = format!("/instance_groups/name={role}/jobs/0/properties/k8s-args/kubelet-arg?");
        let operation =
            serde_json::json!([{"type": "replace", "path": path, "value": ["max-pods=50", quoted]}]);
        scratch
            .write("k3s.yml", operation.to_string())
            .write_executable("root/packages/k3s/bin/k3s", PRINT_ARGUMENTS);
        let root = scratch.path("root").display().to_string();
        scratch.jobsmith(&["render", "-o", "k3s.yml", "--root", &root]).args(K3S).run().succeeded();

        let job = format!("rendered/{role}/1/jobs/k3s-{role}");
        let arguments =
            records(scratch.command(scratch.path(&format!("{job}/bin/k3s-{role}_ctl"))).arg("run").run());
        assert_eq!(
            arguments[..2],
            [role.to_owned(), format!("--config={root}/jobs/k3s-{role}/config/config.yaml")]
        );
        let all = as_k3s_reads(&scratch.read(&format!("{job}/config/config.yaml")), &arguments);
        let kubelet: Vec<_> =
            all.iter().filter_map(|argument| argument.strip_prefix("--kubelet-arg=")).collect();
        assert_eq!(
            kubelet,
            ["kube-reserved=cpu=100m,memory=200Mi,ephemeral-storage=1Gi", "max-pods=50", quoted]
        );
        assert!(all.contains(&"--server=https://10.0.1.4:6443".into()), "{all:?}");
        assert!(!scratch.path("ran").exists());
    }
}
