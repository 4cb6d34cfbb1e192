//! Reads the static data of a Go program: a 64-bit, little-endian ELF file.

use memchr::memmem;

pub(crate) struct GoBinary {
    bytes: Vec<u8>,
    segments: Vec<Segment>,
}

struct Segment {
    offset: u64,
    address: u64,
    size: u64,
}

fn word(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

impl GoBinary {
    pub(crate) fn new(bytes: Vec<u8>) -> Option<Self> {
        const LOAD: u32 = 1;
        bytes.starts_with(b"\x7fELF\x02\x01").then_some(())?;
        let headers = bytes.get(word(&bytes, 32)? as usize..)?.chunks_exact(56);
        let segments = headers
            .take(word(&bytes, 56)? as u16 as usize)
            .filter(|header| header.starts_with(&LOAD.to_le_bytes()))
            .map(|header| {
                Some(Segment {
                    offset: word(header, 8)?,
                    address: word(header, 16)?,
                    size: word(header, 32)?,
                })
            })
            .collect::<Option<_>>()?;
        Some(Self { bytes, segments })
    }

    /// The bytes from an address on.
    pub(crate) fn at(&self, address: u64) -> Option<&[u8]> {
        let segment =
            self.segments.iter().find(|segment| address.wrapping_sub(segment.address) < segment.size)?;
        self.bytes.get(segment.offset.checked_add(address - segment.address)? as usize..)
    }

    /// The machine word `index` words after an address.
    pub(crate) fn word(&self, address: u64, index: usize) -> Option<u64> {
        word(self.at(address)?, index * 8)
    }

    /// The addresses at which these bytes stand.
    pub(crate) fn find(&self, needle: &[u8]) -> Vec<u64> {
        let address = |offset: usize| {
            let within = |segment: &Segment| (offset as u64).wrapping_sub(segment.offset);
            let segment = self.segments.iter().find(|segment| within(segment) < segment.size)?;
            segment.address.checked_add(within(segment))
        };
        memmem::find_iter(&self.bytes, needle).filter_map(address).collect()
    }

    /// The string whose pointer and length stand at an address.
    pub(crate) fn string(&self, address: u64) -> Option<&str> {
        str::from_utf8(self.at(self.word(address, 0)?)?.get(..self.word(address, 1)? as usize)?).ok()
    }

    /// The strings of every array that holds `member`, as far on both sides as they are `alike`.
    pub(crate) fn strings_around(&self, member: &str, alike: impl Fn(&str) -> bool) -> Vec<&str> {
        let mut found = Vec::new();
        for text in self.find(member.as_bytes()) {
            for header in self.find(&[text.to_le_bytes(), (member.len() as u64).to_le_bytes()].concat()) {
                for step in [16, -16] {
                    let headers = std::iter::successors(Some(header), |at| at.checked_add_signed(step));
                    found.extend(headers.map_while(|at| self.string(at).filter(|text| alike(text))));
                }
            }
        }
        found
    }

    /// The constant strings that x86-64 code passes as a call's third argument, as it does the key of a
    /// map entry, in the order of the code.
    pub(crate) fn string_arguments(&self) -> Vec<&str> {
        const LEA_RCX: &[u8] = b"\x48\x8d\x0d";
        const MOV_EDI: u8 = 0xbf;
        let argument = |at: u64| {
            let (distance, rest) = self.at(at)?.get(LEA_RCX.len()..)?.split_first_chunk()?;
            let length = u32::from_le_bytes(*rest.strip_prefix(&[MOV_EDI])?.first_chunk()?);
            let text = self.at(at.checked_add_signed(7 + i64::from(i32::from_le_bytes(*distance)))?)?;
            str::from_utf8(text.get(..length.min(256) as usize)?).ok()
        };
        self.find(LEA_RCX).into_iter().filter_map(argument).collect()
    }
}
