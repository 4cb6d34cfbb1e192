//! Reads a flag's text as its program does, into a tree whose parts know where they were written.

use std::net::{IpAddr, SocketAddr};

use foldhash::HashMap;
use ipnet::IpNet;

use crate::diagnostic::secrets::{is_address, is_inline_secret};
use crate::kubernetes::catalog::Kind;
use crate::kubernetes::quantity::{Quantity, duration};
use crate::source::{Origin, Role};
use crate::yaml::{Map, Node, Value};

/// The part of a value that is wrong, and what it should have been.
pub(crate) struct Refusal {
    pub part: Node,
    pub expected: &'static str,
}

impl Kind {
    pub(super) fn may_be_bare(self) -> bool {
        matches!(self, Kind::Bool | Kind::Switch)
    }

    /// Whether a repeat adds to the flag, where otherwise it replaces it.
    pub(super) fn accumulates(self) -> bool {
        matches!(self, Kind::List | Kind::Repeated) || self.separator().is_some()
    }

    pub(super) fn is_gates(self) -> bool {
        matches!(self, Kind::Gates | Kind::ComponentGates)
    }

    fn separator(self) -> Option<char> {
        match self {
            Kind::Thresholds => Some('<'),
            Kind::Map | Kind::LooseMap | Kind::Pair | Kind::Gates | Kind::ComponentGates => Some('='),
            _ => None,
        }
    }

    pub(super) fn expected(self) -> &'static str {
        match self {
            Kind::Bool => "true or false",
            Kind::Int => "an integer",
            Kind::Int32 => "a 32-bit integer",
            Kind::Uint | Kind::Level => "an integer that is not negative",
            Kind::Float => "a number",
            Kind::Duration => "a duration such as 90s or 24h",
            Kind::Quantity => "a quantity such as 100m or 1Gi",
            Kind::Ip => "an IP address",
            Kind::IpPort => "an IP address, with or without a port",
            Kind::Cidr => "a range such as 10.0.0.0/16",
            Kind::PortRange => "a range of ports such as 30000-32767",
            Kind::Urls => "URLs with a port and no path, such as https://10.0.0.1:2379",
            Kind::Taints => "taints such as key=value:NoSchedule",
            Kind::Thresholds => "pairs such as memory.available<100Mi",
            Kind::Gates | Kind::ComponentGates => "pairs such as Name=true",
            Kind::Map | Kind::LooseMap | Kind::Pair => "pairs such as key=value",
            Kind::Switch | Kind::String | Kind::List | Kind::Repeated => "text",
        }
    }

    /// One value, or one item of a list.
    pub(super) fn scalar(self, text: &str) -> Option<Value> {
        let text_if = |fits: bool| fits.then(|| text.into());
        let port = |text: &str| text.parse::<u16>().ok();
        match self {
            Kind::Bool => match text {
                "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true.into()),
                "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false.into()),
                _ => None,
            },
            Kind::Int => integer(text).and_then(|number| i64::try_from(number).ok()).map(Value::from),
            Kind::Int32 => {
                integer(text).and_then(|number| i32::try_from(number).ok()).map(|n| i64::from(n).into())
            }
            Kind::Uint => integer(text).and_then(|number| usize::try_from(number).ok()).map(Value::from),
            Kind::Level => text.parse::<i32>().ok().filter(|level| *level >= 0).map(|n| i64::from(n).into()),
            Kind::Float => text.parse::<f64>().ok().map(Value::from),
            Kind::Duration => text_if(duration(text).is_some()),
            Kind::Quantity => text_if(Quantity::parse(text).is_some()),
            Kind::Ip => text_if(text.is_empty() || text.trim().parse::<IpAddr>().is_ok()),
            Kind::IpPort => Kind::Ip.scalar(text).or_else(|| text_if(text.parse::<SocketAddr>().is_ok())),
            Kind::Cidr => text_if(range(text).is_some() && text.contains('/')),
            Kind::PortRange => text_if(match (text.split_once('-'), text.split_once('+')) {
                (Some((low, high)), _) => port(low).zip(port(high)).is_some_and(|(low, high)| low <= high),
                (_, Some((low, more))) => {
                    port(low).zip(port(more)).is_some_and(|(a, b)| a.checked_add(b).is_some())
                }
                _ => text.is_empty() || port(text).is_some(),
            }),
            Kind::Urls => text_if(text == "*" || is_member_url(text.trim())),
            _ => Some(text.into()),
        }
    }

    /// A flag's whole text. `written` is the value that the text was made from.
    pub(super) fn parse(self, text: &str, written: &Node) -> Result<Node, Refusal> {
        let places = Places::new(written);
        let refuse = |part: &str| Refusal { part: places.node(part, part), expected: self.expected() };
        let items = text.split(',').filter(|_| !text.is_empty());
        let value: Value = match (self, self.separator()) {
            (Kind::Repeated, _) => vec![places.node(text, text)].into(),
            (Kind::List, _) => {
                items.map(|item| places.node(item, item.trim_matches('"'))).collect::<Vec<_>>().into()
            }
            (Kind::Urls, _) => {
                let url = |item| Ok(places.node(item, self.scalar(item).ok_or_else(|| refuse(item))?));
                items.map(url).collect::<Result<Vec<_>, _>>()?.into()
            }
            (Kind::Taints, _) => {
                let taint = |item| taint(item, &places).ok_or_else(|| refuse(item));
                items.map(taint).collect::<Result<Vec<_>, _>>()?.into()
            }
            (_, Some(separator)) => {
                let mut map = Map::default();
                let most = if self == Kind::Pair { 1 } else { usize::MAX };
                for item in text.splitn(most, ',').filter(|item| !item.is_empty()) {
                    let pair = item.split_once(separator).or((self == Kind::LooseMap).then_some((item, "")));
                    let (key, value) =
                        pair.map(|(key, value)| (key.trim(), value.trim())).ok_or_else(|| refuse(item))?;
                    let of = if self.is_gates() { Kind::Bool } else { Kind::String };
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
pub(crate) fn range(text: &str) -> Option<IpNet> {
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
    let size = i128::from_str_radix(&digits.replace('_', ""), radix).ok().filter(|_| is_well_spaced)?;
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

/// A value in backquotes, if it can be shown. Masking finds only whole secrets, so a part of a
/// variable's text never is.
pub(crate) fn quoted(node: &Node) -> Option<String> {
    let text = node.text()?;
    let is_public = |role: Role| !role.is_secret() && node.origin.text().contains(text);
    let is_plain = node.as_str().is_none() || is_address(text) || node.origin.role().is_none_or(is_public);
    (is_plain && text.len() <= 100 && !is_inline_secret("", text)).then(|| format!("`{text}`"))
}

/// The same for a map's key, which is no secret if it was written as one.
pub(crate) fn quoted_key(key: &Node) -> Option<String> {
    let is_key = key.origin.source().is_some_and(|source| {
        key.origin.text().trim_matches(['"', '\'']) == key.key_text()
            && source.text.get(key.origin.bytes().end..).is_some_and(|rest| rest.starts_with(':'))
    });
    quoted(key).or_else(|| is_key.then(|| format!("`{}`", key.key_text())))
}
