//! The fields of a program's configuration types, from the descriptions that Go keeps for reflection.
//! The layouts are those of `internal/abi` in Go 1.20 and later.

use foldhash::HashMap;

use super::go_binary::GoBinary;
use crate::kubernetes::catalog::{Field, Merge, Record, Scalar, Type, Types};

const MAP: u8 = 21;
const POINTER: u8 = 22;
const SLICE: u8 = 23;
const STRUCT: u8 = 25;
/// The word of a type's description at which the part for its kind starts.
const OWN_PART: usize = 6;
/// The byte of a type's description that holds where its name is.
const NAME_AT: u64 = 40;
/// Deeper than any Kubernetes type, so that a damaged file cannot lead in a circle.
const DEPTH: usize = 64;

/// The records that `roots` reach. A root is a Go name such as `v1.Pod`; one that the program lacks is left out.
pub(super) fn read<'a>(binary: &GoBinary, roots: impl Iterator<Item = &'a str> + Clone) -> Option<Types> {
    type_bases(binary).find_map(|base| {
        let mut reader = Reader { binary, base, names: HashMap::default(), types: Types::default() };
        for root in roots.clone() {
            if let Some(address) = reader.find(root) {
                reader.describe(address, 0)?;
            }
        }
        Some(reader.types).filter(|types| !types.is_empty())
    })
}

/// Where type names may be counted from. The module's data says, and it starts with a pointer to the line table.
fn type_bases(binary: &GoBinary) -> impl Iterator<Item = u64> {
    const TYPES: usize = 37;
    let tables = binary.find(b"\xf1\xff\xff\xff\0\0").into_iter().filter(|address| address % 8 == 0);
    tables.flat_map(|table| binary.find(&table.to_le_bytes())).filter_map(|module| binary.word(module, TYPES))
}

/// Text after its length, which is a varint, and what follows it.
fn counted(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest) = match bytes {
        [short @ ..0x80, rest @ ..] => (usize::from(*short), rest),
        [low, high, rest @ ..] => (usize::from(low & 0x7f) | usize::from(*high) << 7, rest),
        _ => return None,
    };
    let (text, rest) = rest.split_at_checked(length)?;
    Some((str::from_utf8(text).ok()?, rest))
}

/// One key of a struct tag such as `json:"name,omitempty"`.
fn tag_value<'a>(tag: &'a str, key: &str) -> Option<&'a str> {
    tag.split_once(&format!("{key}:\""))?.1.split('"').next()
}

/// Types that decode themselves, whose fields say nothing of what they take.
fn self_decoding(name: &str) -> Option<Scalar> {
    Some(match name {
        "v1.Duration" => Scalar::Duration,
        "v1.TimeOrMetaDuration" => Scalar::DurationOrInt,
        "resource.Quantity" | "resource.QuantityValue" => Scalar::Quantity,
        "intstr.IntOrString" => Scalar::IntOrString,
        "runtime.RawExtension" => Scalar::Args,
        "v1.Time" | "v1.FieldsV1" | "runtime.Unknown" => Scalar::Any,
        "[]uint8" => Scalar::String,
        _ => return None,
    })
}

struct Reader<'a> {
    binary: &'a GoBinary,
    base: u64,
    names: HashMap<u64, String>,
    types: Types,
}

impl<'a> Reader<'a> {
    fn kind(&self, address: u64) -> Option<u8> {
        Some(self.binary.at(address)?.get(23)? & 31)
    }

    fn name(&self, address: u64) -> Option<&'a str> {
        let offset = self.binary.word(address, NAME_AT as usize / 8)? as u32;
        let name = counted(self.binary.at(self.base.checked_add(offset.into())?)?.get(1..)?)?.0;
        Some(name.trim_start_matches('*'))
    }

    fn find(&self, name: &str) -> Option<u64> {
        let stored = [&[name.len() as u8 + 1, b'*'], name.as_bytes()].concat();
        let offsets =
            self.binary.find(&stored).into_iter().filter_map(|at| at.checked_sub(self.base)?.checked_sub(1));
        offsets
            .flat_map(|offset| self.binary.find(&(offset as u32).to_le_bytes()))
            .filter_map(|at| at.checked_sub(NAME_AT))
            .find(|&at| at % 8 == 0 && self.kind(at) == Some(STRUCT) && self.name(at) == Some(name))
    }

    fn describe(&mut self, address: u64, depth: usize) -> Option<Type> {
        if depth >= DEPTH {
            return None;
        }
        let name = self.name(address)?;
        if let Some(scalar) = self_decoding(name) {
            return Some(Type::Scalar(scalar));
        }
        let part = |index| self.binary.word(address, OWN_PART + index);
        Some(match self.kind(address)? {
            POINTER => self.describe(part(0)?, depth + 1)?,
            SLICE => Type::List(self.describe(part(0)?, depth + 1)?.into()),
            MAP => Type::Map(self.describe(part(1)?, depth + 1)?.into()),
            STRUCT => Type::Record(self.record(address, name, depth)?),
            kind => Type::Scalar(match kind {
                1 => Scalar::Bool,
                2 | 6 => Scalar::Int,
                3..=5 => Scalar::Int32,
                7..=11 => Scalar::Uint,
                13 | 14 => Scalar::Float,
                24 => Scalar::String,
                _ => Scalar::Any,
            }),
        })
    }

    fn record(&mut self, address: u64, go_name: &str, depth: usize) -> Option<String> {
        if let Some(name) = self.names.get(&address) {
            return Some(name.clone());
        }
        let mut name = go_name.rsplit('.').next()?.to_owned();
        while self.names.values().any(|taken| *taken == name) {
            name.push('_');
        }
        self.names.insert(address, name.clone());
        let record = self.fields(address, depth)?;
        self.types.0.insert(name.clone(), record);
        Some(name)
    }

    fn fields(&mut self, address: u64, depth: usize) -> Option<Record> {
        const TAGGED: u8 = 2;
        const EMBEDDED: u8 = 8;
        if depth >= DEPTH {
            return None;
        }
        let binary = self.binary;
        let table = binary.word(address, OWN_PART + 1)?;
        let mut record = Record::new();
        for index in 0..binary.word(address, OWN_PART + 2)? as usize {
            let (bits, rest) = binary.at(binary.word(table, index * 3)?)?.split_first()?;
            let (go_name, rest) = counted(rest)?;
            let tag = if bits & TAGGED == 0 { "" } else { counted(rest)?.0 };
            let of = binary.word(table, index * 3 + 1)?;
            let json = tag_value(tag, "json").unwrap_or("");
            let name = match json.split(',').next()? {
                "" if bits & EMBEDDED != 0 => {
                    record.extend(self.fields(of, depth + 1)?);
                    continue;
                }
                name if name == "-" || !go_name.starts_with(char::is_uppercase) => continue,
                "" => go_name,
                name => name,
            };
            let merges = tag_value(tag, "patchStrategy").is_some_and(|strategy| strategy.contains("merge"));
            let merge = match tag_value(tag, "patchMergeKey") {
                _ if !merges => Merge::Replace,
                Some(key) => Merge::By(key.to_owned()),
                None => Merge::AsSet,
            };
            let optional = self.kind(of)? == POINTER;
            let field =
                Field { of: self.describe(of, depth + 1)?, optional, always: !json.contains(",omit"), merge };
            record.insert(name.to_owned(), field);
        }
        Some(record)
    }
}
