//! The keys that manifests and configs have whatever their releases are.

use super::project::Part;

/// The keys of the map at `shape`, which has `-` for each item of a list.
pub(super) fn of(part: Part, shape: &[&str]) -> &'static [&'static str] {
    match (part, shape) {
        (Part::CloudConfig, []) => {
            &["azs", "networks", "vm_types", "vm_extensions", "disk_types", "compilation"]
        }
        (Part::CloudConfig, ["azs", "-"]) => &["name", "cloud_properties", "cpi"],
        (Part::CloudConfig, ["vm_types" | "vm_extensions", "-"]) => &["name", "cloud_properties"],
        (Part::CloudConfig, ["disk_types", "-"]) => &["name", "disk_size", "cloud_properties"],
        (Part::CloudConfig, ["networks", "-"]) => &["name", "type", "subnets", "dns", "cloud_properties"],
        (Part::CloudConfig, ["networks", "-", "subnets", "-"]) => {
            &["range", "gateway", "az", "azs", "dns", "reserved", "static", "cloud_properties"]
        }
        (Part::CloudConfig, ["compilation"]) => {
            &["workers", "az", "network", "vm_type", "reuse_compilation_vms"]
        }
        (Part::CloudConfig, _) => &[],
        (Part::RuntimeConfig, []) => &["releases", "addons", "variables", "tags"],
        (_, []) => &[
            "name",
            "releases",
            "stemcells",
            "update",
            "instance_groups",
            "addons",
            "variables",
            "features",
            "properties",
            "tags",
        ],
        (_, ["releases", "-"]) => &["name", "version", "url", "sha1", "stemcell", "exported_from"],
        (_, ["stemcells", "-"]) => &["alias", "os", "name", "version"],
        (_, ["features"]) => &[
            "use_dns_addresses",
            "use_short_dns_addresses",
            "use_link_dns_names",
            "use_tmpfs_config",
            "randomize_az_placement",
            "converge_variables",
        ],
        (_, ["update"] | ["instance_groups", "-", "update"]) => {
            &["canaries", "max_in_flight", "canary_watch_time", "update_watch_time", "serial", "vm_strategy"]
        }
        (_, ["instance_groups", "-"]) => &[
            "name",
            "instances",
            "azs",
            "jobs",
            "networks",
            "stemcell",
            "vm_type",
            "vm_extensions",
            "vm_resources",
            "persistent_disk",
            "persistent_disk_type",
            "persistent_disks",
            "lifecycle",
            "migrated_from",
            "update",
            "env",
            "properties",
            "tags",
        ],
        (_, ["instance_groups", "-", "networks", "-"]) => &["name", "static_ips", "default"],
        (_, ["instance_groups", "-", "vm_resources"]) => &["cpu", "ram", "ephemeral_disk_size"],
        (_, ["instance_groups", "-", "migrated_from", "-"]) => &["name", "az"],
        (_, ["instance_groups", "-", "persistent_disks", "-"]) => &["name", "type"],
        (_, ["addons", "-"]) => &["name", "jobs", "include", "exclude", "properties"],
        (_, ["addons", "-", "include" | "exclude"]) => {
            &["deployments", "instance_groups", "jobs", "stemcell", "networks", "azs", "lifecycle", "teams"]
        }
        (_, [_, "-", "jobs", "-"]) => {
            &["name", "release", "properties", "consumes", "provides", "custom_provider_definitions"]
        }
        (_, [_, "-", "jobs", "-", "consumes", _]) => &["from", "deployment", "network", "ip_addresses"],
        (_, [_, "-", "jobs", "-", "provides", _]) => &["as", "shared", "aliases"],
        (_, ["variables", "-"]) => &["name", "type", "options", "update_mode", "consumes"],
        (_, ["variables", "-", "options"]) => &[
            "ca",
            "is_ca",
            "common_name",
            "alternative_names",
            "extended_key_usage",
            "duration",
            "key_length",
            "length",
        ],
        _ => &[],
    }
}
