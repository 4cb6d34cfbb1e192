//! A [`GoBinary`] reads the static data of a Go program by address. It takes 64-bit, little-endian ELF files.

use foldhash::HashSet;
use memchr::memmem;
use object::LittleEndian;
use object::elf::{FileHeader64, PT_LOAD};
use object::read::elf::{FileHeader, ProgramHeader};

pub(super) struct GoBinary {
    bytes: Vec<u8>,
    segments: Vec<Segment>,
}

/// A part of the file that is loaded at an address.
struct Segment {
    offset: u64,
    address: u64,
    size: u64,
}

impl GoBinary {
    /// Returns `None` unless the bytes are such a file.
    pub(super) fn new(bytes: Vec<u8>) -> Option<Self> {
        let header = FileHeader64::<LittleEndian>::parse(&*bytes).ok()?;
        let endian = header.endian().ok()?;
        let mut segments = Vec::new();
        for segment in header.program_headers(endian, &*bytes).ok()? {
            if segment.p_type(endian) == PT_LOAD {
                let (offset, size) = segment.file_range(endian);
                segments.push(Segment { offset, address: segment.p_vaddr(endian), size });
            }
        }
        Some(Self { bytes, segments })
    }

    /// The bytes from an address on.
    pub(super) fn at(&self, address: u64) -> Option<&[u8]> {
        let segment =
            self.segments.iter().find(|segment| address.wrapping_sub(segment.address) < segment.size)?;
        self.bytes.get(segment.offset.checked_add(address - segment.address)? as usize..)
    }

    /// The machine word `index` words after an address.
    pub(super) fn word(&self, address: u64, index: usize) -> Option<u64> {
        Some(u64::from_le_bytes(*self.at(address)?.get(index * 8..)?.first_chunk()?))
    }

    /// The addresses at which these bytes stand.
    pub(super) fn find(&self, needle: &[u8]) -> Vec<u64> {
        let address = |offset: usize| {
            let within = |segment: &Segment| (offset as u64).wrapping_sub(segment.offset);
            let segment = self.segments.iter().find(|segment| within(segment) < segment.size)?;
            segment.address.checked_add(within(segment))
        };
        memmem::find_iter(&self.bytes, needle).filter_map(address).collect()
    }

    /// The string whose pointer and length stand at an address.
    pub(super) fn string(&self, address: u64) -> Option<&str> {
        str::from_utf8(self.at(self.word(address, 0)?)?.get(..self.word(address, 1)? as usize)?).ok()
    }

    /// The strings of every array that holds one of `members`, as far on both sides as they are `alike`.
    pub(super) fn strings_around(
        &self,
        members: &HashSet<&str>,
        alike: impl Fn(&str) -> bool,
    ) -> HashSet<&str> {
        let longest = members.iter().map(|member| member.len() as u64).max().unwrap_or(0);
        let mut found = HashSet::default();
        for segment in &self.segments {
            let bytes = self.at(segment.address).and_then(|bytes| bytes.get(..segment.size as usize));
            // A string's header is a pointer and then a length, so only words that could be a length matter.
            for (index, word) in bytes.unwrap_or_default().as_chunks::<8>().0.iter().enumerate().skip(1) {
                let length = u64::from_le_bytes(*word);
                if length == 0 || length > longest {
                    continue;
                }
                let header = segment.address.wrapping_add(8 * (index as u64 - 1));
                if self.string(header).is_some_and(|text| members.contains(text)) {
                    for step in [16, -16] {
                        let headers = std::iter::successors(Some(header), |at| at.checked_add_signed(step));
                        found.extend(headers.map_while(|at| self.string(at).filter(|text| alike(text))));
                    }
                }
            }
        }
        found
    }

    /// The constant strings that x86-64 code passes as a call's third argument, as it does the key of a
    /// map entry, in the order of the code.
    pub(super) fn string_arguments(&self) -> Vec<&str> {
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
