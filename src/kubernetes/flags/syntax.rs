//! Reads a flag's text as its program does, into a tree whose parts know where they were written.

use std::net::{IpAddr, SocketAddr};

use foldhash::HashMap;
use ipnet::IpNet;

use crate::kubernetes::catalog::{FlagKind, Quantity, duration};
use crate::source::Origin;
use crate::yaml::{Map, Node, Value};

impl FlagKind {
    pub(super) fn may_be_bare(self) -> bool {
        matches!(self, FlagKind::Bool | FlagKind::Switch)
    }

    /// Whether a repeat adds to the flag, where otherwise it replaces it.
    pub(super) fn accumulates(self) -> bool {
        matches!(self, FlagKind::List | FlagKind::Repeated) || self.separator().is_some()
    }

    pub(super) fn is_gates(self) -> bool {
        matches!(self, FlagKind::Gates | FlagKind::ComponentGates)
    }

    fn separator(self) -> Option<char> {
        match self {
            FlagKind::Thresholds => Some('<'),
            FlagKind::Map
            | FlagKind::LooseMap
            | FlagKind::Pair
            | FlagKind::Gates
            | FlagKind::ComponentGates => Some('='),
            _ => None,
        }
    }

    /// What follows "must be" in a message.
    pub(super) fn expected(self) -> &'static str {
        match self {
            FlagKind::Bool => "true or false",
            FlagKind::Int => "an integer",
            FlagKind::Int32 => "a 32-bit integer",
            FlagKind::Uint | FlagKind::Level => "an integer that is not negative",
            FlagKind::Float => "a number",
            FlagKind::Duration => "a duration such as 90s or 24h",
            FlagKind::Quantity => "a quantity such as 100m or 1Gi",
            FlagKind::Ip => "an IP address",
            FlagKind::IpPort => "an IP address, with or without a port",
            FlagKind::Cidr => "a range such as 10.0.0.0/16",
            FlagKind::PortRange => "a range of ports such as 30000-32767",
            FlagKind::Urls => "URLs with a port and no path, such as https://10.0.0.1:2379",
            FlagKind::Taints => "taints such as key=value:NoSchedule",
            FlagKind::Thresholds => "pairs such as memory.available<100Mi",
            FlagKind::Gates | FlagKind::ComponentGates => "pairs such as Name=true",
            FlagKind::Map | FlagKind::LooseMap | FlagKind::Pair => "pairs such as key=value",
            FlagKind::Switch | FlagKind::String | FlagKind::List | FlagKind::Repeated => "text",
        }
    }

    /// Parses one value, or one item of a list.
    pub(super) fn scalar(self, text: &str) -> Option<Value> {
        let text_if = |fits: bool| fits.then(|| text.into());
        let port = |text: &str| text.parse::<u16>().ok();
        match self {
            FlagKind::Bool => match text {
                "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true.into()),
                "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false.into()),
                _ => None,
            },
            FlagKind::Int => integer(text).and_then(|number| i64::try_from(number).ok()).map(Value::from),
            FlagKind::Int32 => {
                integer(text).and_then(|number| i32::try_from(number).ok()).map(|n| i64::from(n).into())
            }
            FlagKind::Uint => integer(text).and_then(|number| usize::try_from(number).ok()).map(Value::from),
            FlagKind::Level => {
                text.parse::<i32>().ok().filter(|level| *level >= 0).map(|n| i64::from(n).into())
            }
            FlagKind::Float => text.parse::<f64>().ok().map(Value::from),
            FlagKind::Duration => text_if(duration(text).is_some()),
            FlagKind::Quantity => text_if(Quantity::parse(text).is_some()),
            FlagKind::Ip => text_if(text.is_empty() || text.trim().parse::<IpAddr>().is_ok()),
            FlagKind::IpPort => {
                FlagKind::Ip.scalar(text).or_else(|| text_if(text.parse::<SocketAddr>().is_ok()))
            }
            FlagKind::Cidr => text_if(range(text).is_some() && text.contains('/')),
            FlagKind::PortRange => text_if(match (text.split_once('-'), text.split_once('+')) {
                (Some((low, high)), _) => port(low).zip(port(high)).is_some_and(|(low, high)| low <= high),
                (_, Some((low, more))) => {
                    port(low).zip(port(more)).is_some_and(|(a, b)| a.checked_add(b).is_some())
                }
                _ => text.is_empty() || port(text).is_some(),
            }),
            FlagKind::Urls => text_if(text == "*" || is_member_url(text.trim())),
            _ => Some(text.into()),
        }
    }

    /// Parses a flag's whole text, which was made from `written`. The error is the part that is wrong.
    pub(super) fn parse(self, text: &str, written: &Node) -> Result<Node, Node> {
        let places = Places::new(written);
        let refuse = |part: &str| places.node(part, part);
        let items = if text.is_empty() { Vec::new() } else { text.split(',').collect() }.into_iter();
        let value: Value = match (self, self.separator()) {
            (FlagKind::Repeated, _) => vec![places.node(text, text)].into(),
            (FlagKind::List, _) => {
                items.map(|item| places.node(item, item.trim_matches('"'))).collect::<Vec<_>>().into()
            }
            (FlagKind::Urls, _) => {
                let url = |item| Ok(places.node(item, self.scalar(item).ok_or_else(|| refuse(item))?));
                items.map(url).collect::<Result<Vec<_>, Node>>()?.into()
            }
            (FlagKind::Taints, _) => {
                let taint = |item| taint(item, &places).ok_or_else(|| refuse(item));
                items.map(taint).collect::<Result<Vec<_>, Node>>()?.into()
            }
            (_, Some(separator)) => {
                let mut map = Map::default();
                let most = if self == FlagKind::Pair { 1 } else { usize::MAX };
                for item in text.splitn(most, ',').filter(|item| !item.is_empty()) {
                    let pair =
                        item.split_once(separator).or((self == FlagKind::LooseMap).then_some((item, "")));
                    let (key, value) =
                        pair.map(|(key, value)| (key.trim(), value.trim())).ok_or_else(|| refuse(item))?;
                    let of = if self.is_gates() { FlagKind::Bool } else { FlagKind::String };
                    let value = of.scalar(value).ok_or_else(|| refuse(item))?;
                    let (key, value) = places.entry(item, key, value);
                    map.insert(key, value);
                }
                map.into()
            }
            _ => self.scalar(text).ok_or_else(|| refuse(text))?,
        };
        Ok(Node::new(value, &written.origin))
    }
}

/// A range, or one address. Kubernetes allows leading zeros in IPv4.
pub(super) fn range(text: &str) -> Option<IpNet> {
    let parts = text
        .trim()
        .split('.')
        .map(|part| part.parse::<u8>().map_or(part.to_owned(), |number| number.to_string()));
    let text = parts.collect::<Vec<_>>().join(".");
    text.parse().or(text.parse::<IpAddr>().map(IpNet::from)).ok()
}

/// Go's `ParseInt` with base 0, where `010` is 8.
fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).to_ascii_lowercase();
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned.as_str()),
    };
    let is_well_spaced = !unsigned.split('_').any(str::is_empty) && !digits.contains(['-', '+']);
    if !is_well_spaced {
        return None;
    }
    let size = i128::from_str_radix(&digits.replace('_', ""), radix).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

fn is_member_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, host)| match scheme {
        "http" | "https" => host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok()),
        _ => scheme == "unix" || scheme == "unixs",
    })
}

/// `key[=value]:effect`, in the shape that it has in a configuration file.
fn taint(text: &str, places: &Places) -> Option<Node> {
    let (pair, effect) = text.split_once(':')?;
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    let fields = [("key", key), ("value", value), ("effect", effect)];
    Some(places.node(text, Node::map(fields.map(|(name, part)| (name, places.node(text, part)))).value))
}

/// Where the items of a flag were written.
struct Places<'a> {
    written: &'a Node,
    items: HashMap<&'a str, &'a Origin>,
}

impl<'a> Places<'a> {
    fn new(written: &'a Node) -> Self {
        let items = written.items().iter().filter_map(|item| Some((item.text()?, &item.origin)));
        Self { written, items: items.collect() }
    }

    fn node(&self, item: &str, value: impl Into<Value>) -> Node {
        let entry = || self.written.entry(item.split(['=', '<']).next()?).map(|(_, value)| &value.origin);
        Node::new(value, self.items.get(item).copied().or_else(entry).unwrap_or(&self.written.origin))
    }

    fn entry(&self, item: &str, key: &str, value: Value) -> (Node, Node) {
        let written = self.written.entry(key).map(|(key, _)| key.clone());
        (written.unwrap_or_else(|| self.node(item, key)), self.node(item, value))
    }
}
