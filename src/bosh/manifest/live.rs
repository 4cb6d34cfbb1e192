//! The instances that exist before a deploy.
//!
//! They are read from `bosh instances --details --json`, or are those that an earlier plan leaves.

use std::net::IpAddr;

use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::Origin;
use crate::yaml::Node;

#[derive(Clone, Default)]
pub(crate) struct LiveInstance {
    /// Older CLIs leave the column out.
    pub deployment: Option<String>,
    pub group: String,
    pub index: usize,
    pub id: String,
    pub az: Option<String>,
    pub bootstrap: bool,
    pub addresses: Vec<HeldAddress>,
    /// `None` if the list has no such column.
    pub has_disk: Option<bool>,
    /// `None` if the list has no such column. An errand has no VM between its runs.
    pub has_vm: Option<bool>,
    /// After `bosh ignore`, a deploy leaves it alone.
    pub is_ignored: bool,
    /// After `bosh stop --hard`, a deploy gives it no VM.
    pub is_detached: bool,
    pub origin: Origin,
}

#[derive(Clone)]
pub(crate) struct HeldAddress {
    pub ip: IpAddr,
    /// `bosh instances` does not say.
    pub network: Option<String>,
    /// Whether it is known to come from `static_ips`.
    pub is_static: bool,
}

impl LiveInstance {
    pub(crate) fn read_all(document: &Node, findings: &Findings) -> Vec<Self> {
        let Some(tables) = document.get("Tables") else {
            findings.push(unfit("has no `Tables`", document));
            return Vec::new();
        };
        let rows = tables.items().iter().filter_map(|table| table.get("Rows")).flat_map(Node::items);
        // With --ps each process has a row too.
        let instances = rows.filter(|row| cell(row, "process").is_none());
        instances.filter_map(|row| findings.ok(Self::read(row))).collect()
    }

    fn read(row: &Node) -> Result<Self> {
        let (group, id) = cell(row, "instance")
            .and_then(|name| name.rsplit_once('/'))
            .ok_or_else(|| unfit("has a row without `instance`", row))?;
        let mut addresses = Vec::new();
        for text in cell(row, "ips").unwrap_or("").split([',', ' ', '\n']).filter(|ip| !ip.is_empty()) {
            let ip = text.split_once('/').map_or(text, |(ip, _)| ip);
            let ip = ip.parse().map_err(|_| unfit("has a row whose `ips` are not addresses", row))?;
            addresses.push(HeldAddress { ip, network: None, is_static: false });
        }
        let is_filled = |column| row.get(column).map(|_| cell(row, column).is_some());
        Ok(Self {
            deployment: cell(row, "deployment").map(str::to_owned),
            group: group.to_owned(),
            index: cell(row, "index")
                .and_then(|index| index.parse().ok())
                .ok_or_else(|| unfit("has a row without `index`", row))?,
            id: id.to_owned(),
            az: cell(row, "az").map(str::to_owned),
            bootstrap: cell(row, "bootstrap") == Some("true"),
            addresses,
            has_disk: is_filled("disk_cids"),
            has_vm: is_filled("vm_cid"),
            is_ignored: cell(row, "ignore") == Some("true"),
            is_detached: cell(row, "state") == Some("detached"),
            origin: row.origin.clone(),
        })
    }

    /// `group/index`.
    pub(crate) fn name(&self) -> String {
        format!("{}/{}", self.group, self.index)
    }

    pub(crate) fn holds(&self, ip: IpAddr) -> bool {
        self.addresses.iter().any(|held| held.ip == ip)
    }
}

/// The text of a cell, unless it is blank.
fn cell<'a>(row: &'a Node, column: &str) -> Option<&'a str> {
    row.get(column)?.text().filter(|text| !["", "-", "~"].contains(text))
}

fn unfit(problem: &str, node: &Node) -> Diagnostic {
    Diagnostic::new(Rule::LiveInstances, format!("the list of instances {problem}"))
        .at(&node.origin)
        .help("make it with `bosh instances --details --json`")
}
