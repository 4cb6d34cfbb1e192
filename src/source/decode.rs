//! Turns the bytes of an input into its text.

use std::sync::Arc;

use super::{ReadError, Role, Source};

impl Source {
    /// Takes bytes as UTF-8 text. As in bosh, YAML may also be UTF-16 after a byte order mark, which is
    /// what PowerShell's `>` writes.
    pub fn decode(name: &str, role: Role, bytes: &[u8]) -> Result<Arc<Self>, ReadError> {
        if role != Role::Template
            && let Some(text) = utf_16(bytes)
        {
            return Ok(Self::new(name, role, text));
        }
        str::from_utf8(bytes).map(|text| Self::new(name, role, text)).map_err(|error| {
            let valid = error.valid_up_to();
            ReadError::NotText(
                Self::new(name, role, String::from_utf8_lossy(&bytes[..valid])).at(valid..valid),
            )
        })
    }
}

fn utf_16(bytes: &[u8]) -> Option<String> {
    let (unit, pairs): (fn(_) -> _, _) = match bytes.as_chunks() {
        ([[0xff, 0xfe], pairs @ ..], []) => (u16::from_le_bytes, pairs),
        ([[0xfe, 0xff], pairs @ ..], []) => (u16::from_be_bytes, pairs),
        _ => return None,
    };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}
