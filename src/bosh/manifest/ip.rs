//! IP addresses and ranges as BOSH writes them.

use std::collections::BTreeMap;
use std::net::IpAddr;

use ipnet::IpNet;

use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::Located;
use crate::yaml::Node;

/// A block as `10.0.0.0/24`, or with its netmask as `10.0.0.0/255.255.255.0`.
pub(crate) fn parse_cidr(text: &str) -> Option<IpNet> {
    let (address, mask) = text.trim().split_once('/')?;
    match mask.parse() {
        Ok(netmask) => IpNet::with_netmask(address.parse().ok()?, netmask).ok(),
        Err(_) => IpNet::new(address.parse().ok()?, mask.parse().ok()?).ok(),
    }
}

/// From `first` to `last`, both included and of one family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct IpRange {
    pub first: IpAddr,
    pub last: IpAddr,
}

impl IpRange {
    pub(crate) fn single(ip: IpAddr) -> Self {
        Self { first: ip, last: ip }
    }

    /// One address, `first - last`, or a CIDR block.
    pub(crate) fn read(node: &Node) -> Result<Self> {
        let text = node.as_str().unwrap_or("").trim();
        let range = match text.split_once('-') {
            Some((first, last)) => first
                .trim()
                .parse()
                .ok()
                .zip(last.trim().parse().ok())
                .map(|(first, last)| Self { first, last }),
            None => text.parse().map(Self::single).ok().or_else(|| parse_cidr(text).map(Self::from)),
        };
        range
            .filter(|range| range.first <= range.last && range.first.is_ipv4() == range.last.is_ipv4())
            .ok_or_else(|| {
                Diagnostic::new(
                    Rule::Network,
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

    pub(crate) fn contains(&self, ip: IpAddr) -> bool {
        (self.first..=self.last).contains(&ip)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = IpAddr> {
        std::iter::successors(Some(self.first), move |&ip| Self::after(ip).filter(|next| *next <= self.last))
    }

    /// The next address.
    pub(crate) fn after(ip: IpAddr) -> Option<IpAddr> {
        match ip {
            IpAddr::V4(ip) => Some(IpAddr::V4(ip.to_bits().checked_add(1)?.into())),
            IpAddr::V6(ip) => Some(IpAddr::V6(ip.to_bits().checked_add(1)?.into())),
        }
    }
}

impl From<IpNet> for IpRange {
    fn from(block: IpNet) -> Self {
        Self { first: block.network(), last: block.broadcast() }
    }
}

/// Addresses, as the last address of each run by its first.
#[derive(Clone, Default)]
pub(crate) struct IpSet(BTreeMap<IpAddr, IpAddr>);

impl IpSet {
    pub(crate) fn insert(&mut self, mut range: IpRange) {
        while let Some(other) = self.overlap(range) {
            self.0.remove(&other.first);
            range = IpRange { first: range.first.min(other.first), last: range.last.max(other.last) };
        }
        self.0.insert(range.first, range.last);
    }

    /// The last run that shares an address with `range`.
    pub(crate) fn overlap(&self, range: IpRange) -> Option<IpRange> {
        let (&first, &last) = self.0.range(..=range.last).next_back()?;
        (last >= range.first).then_some(IpRange { first, last })
    }

    pub(crate) fn contains(&self, ip: IpAddr) -> bool {
        self.overlap(IpRange::single(ip)).is_some()
    }

    pub(crate) fn ranges(&self) -> impl Iterator<Item = IpRange> {
        self.0.iter().map(|(&first, &last)| IpRange { first, last })
    }
}

impl Extend<IpRange> for IpSet {
    fn extend<T: IntoIterator<Item = IpRange>>(&mut self, ranges: T) {
        for range in ranges {
            self.insert(range);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_holds_exactly_what_was_put_in() {
        let mut random = fastrand::Rng::with_seed(7);
        let ip = |host: u8| IpAddr::from([10, 0, 0, host]);
        for _ in 0..200 {
            let hosts: Vec<_> =
                (0..8).map(|_| (random.u8(..60), random.u8(..12))).map(|(at, more)| at..=at + more).collect();
            let mut set = IpSet::default();
            set.extend(hosts.iter().map(|run| IpRange { first: ip(*run.start()), last: ip(*run.end()) }));
            for host in 0..80 {
                assert_eq!(set.contains(ip(host)), hosts.iter().any(|run| run.contains(&host)), "{hosts:?}");
            }
        }
    }
}
