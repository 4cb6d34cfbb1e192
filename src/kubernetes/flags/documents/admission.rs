//! The values of an AdmissionConfiguration, and of the plugins' own configurations in it.

use crate::diagnostic::{Rule, nearest};
use crate::kubernetes::catalog::{Part, is_dns_label, is_dns_name};
use crate::kubernetes::flags::effective::Effective;
use crate::kubernetes::flags::file::{field_problems, placed};
use crate::yaml::Node;

const POD_SECURITY_VERSIONS: [&str; 3] = [
    "pod-security.admission.config.k8s.io/v1",
    "pod-security.admission.config.k8s.io/v1beta1",
    "pod-security.admission.config.k8s.io/v1alpha1",
];

/// Whether the file has the older form, in which it is one plugin's own configuration.
pub(super) fn is_of_one_plugin(file: &Node) -> bool {
    file.get("kind").is_none()
        && ["imagePolicy", "podNodeSelectorPluginConfig"].iter().any(|key| file.get(key).is_some())
}

pub(super) fn check(file: &Part, effective: &Effective) {
    let plugins = file.get("plugins");
    let is_enabled = |name| effective.lists("enable-admission-plugins", name) == Some(true);
    for plugin in plugins.items() {
        let (name, configuration) = (plugin.get("name"), plugin.get("configuration"));
        check_name(&name, effective);
        // The server reads only the configurations of the plugins that it runs.
        match configuration.node().and(name.text()) {
            Some(name @ "PodSecurity")
                if effective.lists("disable-admission-plugins", name) != Some(true) =>
            {
                check_pod_security(&configuration, effective);
            }
            Some(name @ "EventRateLimit") if is_enabled(name) => check_event_rate_limit(&configuration),
            _ => {}
        }
    }
    let names = plugins.each("name");
    for needed in ["EventRateLimit", "ImagePolicyWebhook"] {
        let may_have =
            plugins.is_unknown() || names.iter().any(|name| name.is_unknown() || name.text() == Some(needed));
        if is_enabled(needed) && !may_have {
            plugins.refuse(&format!("needs an entry for `{needed}`, which is enabled"));
        }
    }
}

/// The server ignores an entry whose plugin does not exist.
fn check_name(name: &Part, effective: &Effective) {
    let known = effective.program.catalog.values.get("admission-control");
    if let Some((text, known)) = name.text().zip(known)
        && !known.contains(text)
    {
        let mut ignored =
            name.finding(&format!("is no plugin of {}, so its entry is ignored", effective.program.name()));
        ignored.set_rule(Rule::DoubtfulValue);
        ignored.help = nearest(text, known.iter()).map(|near| format!("did you mean `{near}`?"));
        name.report(ignored);
    }
}

fn check_pod_security(configuration: &Part, effective: &Effective) {
    const KIND: &str = "PodSecurityConfiguration";
    let Some(node) = configuration.node() else { return };
    for problem in field_problems(&effective.program, KIND, node, true) {
        configuration.report(placed(problem, configuration.origin()));
    }
    configuration.get("apiVersion").required().one_of(&POD_SECURITY_VERSIONS);
    configuration.get("kind").required().one_of(&[KIND]);
    let defaults = configuration.get("defaults");
    for mode in ["enforce", "audit", "warn"] {
        defaults.get(mode).one_of(&["privileged", "baseline", "restricted"]);
        defaults.get(&format!("{mode}-version")).must_be("`latest`, or a version such as v1.34", |text| {
            text == "latest" || text.strip_prefix("v1.").is_some_and(|minor| minor.parse::<u32>().is_ok())
        });
    }
    let [namespaces, classes, users] = ["namespaces", "runtimeClasses", "usernames"]
        .map(|key| configuration.get("exemptions").get(key).items());
    for namespace in &namespaces {
        namespace.must_be("the name of a namespace", is_dns_label);
    }
    for class in &classes {
        class.must_be("the name of a RuntimeClass", is_dns_name);
    }
    for exempt in [namespaces, classes, users] {
        for item in &exempt {
            item.required();
        }
        Part::distinct(&exempt);
    }
}

fn check_event_rate_limit(configuration: &Part) {
    configuration.get("apiVersion").required().one_of(&["eventratelimit.admission.k8s.io/v1alpha1"]);
    configuration.get("kind").required().one_of(&["Configuration"]);
    for limit in configuration.get("limits").required().items() {
        limit.get("type").required().one_of(&["Server", "Namespace", "User", "SourceAndObject"]);
        for rate in [limit.get("qps"), limit.get("burst")] {
            if rate.required().node().and_then(Node::as_i64).is_some_and(|number| number < 0) {
                rate.refuse("must be positive");
            }
        }
    }
}
