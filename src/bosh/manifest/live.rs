//! The instances of a live deployment, from `bosh instances --details --json`.

use std::net::IpAddr;

use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::source::Origin;
use crate::yaml::Node;

pub(crate) struct LiveInstance {
    /// Older CLIs leave the column out.
    pub deployment: Option<String>,
    pub group: String,
    pub index: usize,
    pub id: String,
    pub az: Option<String>,
    pub bootstrap: Option<bool>,
    pub ips: Vec<IpAddr>,
    pub origin: Origin,
}

impl LiveInstance {
    pub(crate) fn read_all(document: &Node, findings: &Findings) -> Vec<Self> {
        let Some(tables) = document.get("Tables") else {
            findings.push(unfit("has no `Tables`", document));
            return Vec::new();
        };
        let rows = tables.items().iter().filter_map(|table| table.get("Rows")).flat_map(Node::items);
        // With --ps each process has a row too.
        rows.filter(|row| cell(row, "process").is_none())
            .filter_map(|row| findings.ok(Self::read(row)))
            .collect()
    }

    fn read(row: &Node) -> Result<Self> {
        let (group, id) = cell(row, "instance")
            .and_then(|name| name.rsplit_once('/'))
            .ok_or_else(|| unfit("has a row without `instance`", row))?;
        let ips = cell(row, "ips").unwrap_or("").split([',', ' ', '\n']).filter(|ip| !ip.is_empty());
        Ok(Self {
            deployment: cell(row, "deployment").map(str::to_owned),
            group: group.to_owned(),
            index: cell(row, "index")
                .and_then(|index| index.parse().ok())
                .ok_or_else(|| unfit("has a row without `index`", row))?,
            id: id.to_owned(),
            az: cell(row, "az").map(str::to_owned),
            bootstrap: cell(row, "bootstrap").map(|bootstrap| bootstrap == "true"),
            ips: ips
                .map(|ip| {
                    ip.split('/')
                        .next()
                        .unwrap_or(ip)
                        .parse()
                        .map_err(|_| unfit("has a row whose `ips` are not addresses", row))
                })
                .collect::<Result<_>>()?,
            origin: row.origin.clone(),
        })
    }
}

fn cell<'a>(row: &'a Node, column: &str) -> Option<&'a str> {
    row.get(column)?.text().filter(|text| !["", "-", "~"].contains(text))
}

fn unfit(problem: &str, node: &Node) -> Diagnostic {
    Diagnostic::new(Rule::Manifest, format!("the list of instances {problem}"))
        .at(&node.origin)
        .help("make it with `bosh instances --details --json`")
}
