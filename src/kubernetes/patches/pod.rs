//! Checks that a kubelet would run a static Pod, by those rules of Kubernetes that a patch is likely to break.

use foldhash::HashSet;

use crate::diagnostic::{Findings, Rule, list};
use crate::kubernetes::catalog::{Part, Quantity, is_dns_label};
use crate::source::Origin;
use crate::yaml::Node;

const HOST_PATH_TYPES: [&str; 7] =
    ["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];
/// Sources of a volume that are objects of the API, which a static Pod cannot refer to.
const API_VOLUMES: [&str; 3] = ["secret", "configMap", "persistentVolumeClaim"];
const NEEDS_API: &str = "refers to an object of the API, which a static Pod cannot do";

/// `place` is where to point at something that is missing from a part that no patch wrote.
pub(crate) fn check_pod(document: &Node, place: &Origin, findings: &Findings) {
    let pod = Part::root(document, place, Rule::InvalidPod, findings);
    pod.get("apiVersion").required().one_of(&["v1"]);
    pod.get("kind").required().one_of(&["Pod"]);
    pod.get("metadata").get("name").required();
    let spec = pod.get("spec");
    spec.get("restartPolicy").one_of(&["Always", "OnFailure", "Never"]);
    spec.get("dnsPolicy").one_of(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]);
    for reference in [spec.get("serviceAccountName"), spec.get("imagePullSecrets")] {
        if reference.is_set() {
            reference.refuse(NEEDS_API);
        }
    }
    let volumes = spec.get("volumes");
    for volume in volumes.items() {
        check_volume(&volume);
    }
    let volume_names = volumes.each("name");
    Part::distinct(&volume_names);
    let volume_names = volume_names.iter().filter_map(Part::text).collect();

    let containers = [spec.get("containers").required().items(), spec.get("initContainers").items()].concat();
    let with_image = containers.iter().filter(|container| container.get("image").is_set());
    let working: Vec<_> = with_image.filter_map(|container| container.get("name").text()).collect();
    for container in &containers {
        check_identity(container, &working);
        check_mounts(container, &volume_names);
        check_environment(container);
        check_resources(container);
        check_network(container, spec.get("hostNetwork").is_set());
    }
    Part::distinct(&containers.iter().map(|container| container.get("name")).collect::<Vec<_>>());
}

fn check_volume(volume: &Part) {
    volume.get("name").required().must_be("a DNS label in lower case", is_dns_label);
    let keys = volume.node().into_iter().flat_map(Node::entries).filter_map(|(key, _)| key.as_str());
    let sources: Vec<_> = keys.filter(|key| *key != "name").collect();
    for source in volume.at_most_one_of(&sources) {
        if API_VOLUMES.contains(&source) {
            volume.get(source).refuse(NEEDS_API);
        }
    }
    let host_path = volume.get("hostPath");
    if host_path.is_present() {
        host_path.get("path").required();
        host_path.get("type").one_of(&HOST_PATH_TYPES);
    }
}

/// `working` names the containers that have an image.
fn check_identity(container: &Part, working: &[&str]) {
    container.get("name").required().must_be("a DNS label in lower case", is_dns_label);
    container.get("imagePullPolicy").one_of(&["Always", "IfNotPresent", "Never"]);
    if container.get("image").is_missing() {
        container.report(container.finding("has no `image`, so the Pod never runs").help(
            if working.is_empty() {
                "a merge patch replaces the whole list of containers; a strategic patch merges it by name"
                    .to_owned()
            } else {
                format!(
                    "a container with a new name is added to the Pod; to change one, use its name: {}",
                    list(working)
                )
            },
        ));
    }
    if let Some(first) = container.get("command").items().first()
        && first.text().is_some_and(|word| word.starts_with('-'))
    {
        first.report(
            first
                .finding("must be the program, and is a flag")
                .note("a strategic or merge patch replaces the whole of `command`")
                .help("add a flag under `args`, or with a `+json` patch that adds to `/spec/containers/0/command/-`"),
        );
    }
}

fn check_mounts(container: &Part, volumes: &HashSet<&str>) {
    let mounts = container.get("volumeMounts");
    for mount in mounts.items() {
        mount.get("mountPath").required();
        let name = mount.get("name");
        if let Some(text) = name.required().text()
            && !volumes.contains(text)
        {
            let mut known: Vec<_> = volumes.iter().collect();
            known.sort();
            name.report(name.finding("names no volume of the Pod").suggest(text, known));
        }
    }
    Part::distinct(&mounts.each("mountPath"));
}

fn check_environment(container: &Part) {
    let mut references = Vec::new();
    for variable in container.get("env").items() {
        variable.get("name").required();
        variable.at_most_one_of(&["value", "valueFrom"]);
        references.extend(["secretKeyRef", "configMapKeyRef"].map(|key| variable.get("valueFrom").get(key)));
    }
    references.extend(container.get("envFrom").items());
    for reference in references.iter().filter(|reference| reference.is_present()) {
        reference.refuse(NEEDS_API);
    }
}

fn check_resources(container: &Part) {
    let (requests, limits) =
        (container.get("resources").get("requests"), container.get("resources").get("limits"));
    let amount = |part: &Part| Some(Quantity::of_node(part.node()?)?.as_f64());
    for name in requests.node().into_iter().flat_map(Node::keys) {
        let (request, limit) = (requests.get(&name), limits.get(&name));
        if amount(&request).zip(amount(&limit)).is_some_and(|(request, limit)| request > limit) {
            request.report(request.finding("is above its limit").note_at("the limit", limit.origin()));
        }
    }
}

fn check_network(container: &Part, uses_host_network: bool) {
    for port in container.get("ports").items() {
        let (inner, host) = (port.get("containerPort"), port.get("hostPort"));
        inner.required();
        port.get("protocol").one_of(&["TCP", "UDP", "SCTP"]);
        for number in [&inner, &host] {
            if number.node().and_then(Node::as_i64).is_some_and(|number| u16::try_from(number).is_err()) {
                number.refuse("must be between 1 and 65535");
            }
        }
        if uses_host_network && host.is_set() && host.node() != inner.node() {
            host.refuse("must equal `containerPort`, since the Pod uses the host's network");
        }
    }
    for name in ["startupProbe", "livenessProbe", "readinessProbe"] {
        const HANDLERS: [&str; 4] = ["httpGet", "tcpSocket", "exec", "grpc"];
        let probe = container.get(name);
        if probe.is_present() && probe.at_most_one_of(&HANDLERS).is_empty() {
            probe.refuse(&format!("needs one of {}", list(HANDLERS)));
        }
        probe.get("httpGet").get("scheme").one_of(&["HTTP", "HTTPS"]);
    }
}
