//! IP addresses and ranges as BOSH writes them.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::source::Located;
use crate::yaml::Node;

/// From `first` to `last`, both included and of one family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct IpRange {
    pub first: IpAddr,
    pub last: IpAddr,
}

impl IpRange {
    pub fn single(ip: IpAddr) -> Self {
        Self { first: ip, last: ip }
    }

    /// One address, `first - last`, or a CIDR block.
    pub fn read(node: &Node) -> Result<Self> {
        let text = node.as_str().unwrap_or("").trim();
        let range = match text.split_once('-') {
            Some((first, last)) => first
                .trim()
                .parse()
                .ok()
                .zip(last.trim().parse().ok())
                .map(|(first, last)| Self { first, last }),
            None => {
                text.parse().map(Self::single).ok().or_else(|| text.parse::<IpNet>().ok().map(Self::from))
            }
        };
        range
            .filter(|range| range.first <= range.last && range.first.is_ipv4() == range.last.is_ipv4())
            .ok_or_else(|| {
                Diagnostic::error(
                    "network",
                    "this is not an IP address, a range `first - last` or a CIDR block",
                )
                .at(&node.origin)
            })
    }

    /// A list of ranges, or one alone.
    pub(super) fn read_all(node: &Node, findings: &Findings) -> Vec<Located<Self>> {
        let located = |node: &Node| {
            Some(Located { value: findings.ok(Self::read(node))?, origin: node.origin.clone() })
        };
        node.as_list().unwrap_or(std::slice::from_ref(node)).iter().filter_map(located).collect()
    }

    pub fn contains(&self, ip: IpAddr) -> bool {
        (self.first..=self.last).contains(&ip)
    }

    pub fn iter(self) -> impl Iterator<Item = IpAddr> {
        std::iter::successors(Some(self.first), move |&ip| {
            Self::after(ip, 0).filter(|next| *next <= self.last)
        })
    }

    /// The start of the next block of `host_bits` bits; with none, the next address.
    pub fn after(ip: IpAddr, host_bits: u8) -> Option<IpAddr> {
        let next = |bits: u128| {
            (bits | u128::MAX.checked_shr(128 - u32::from(host_bits)).unwrap_or(0)).checked_add(1)
        };
        match ip {
            IpAddr::V4(ip) => Some(IpAddr::V4(u32::try_from(next(ip.to_bits().into())?).ok()?.into())),
            IpAddr::V6(ip) => Some(IpAddr::V6(next(ip.to_bits())?.into())),
        }
    }
}

impl From<IpNet> for IpRange {
    fn from(block: IpNet) -> Self {
        Self { first: block.network(), last: block.broadcast() }
    }
}
