//! Reading input files within the size limit.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use camino::Utf8Path;

use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::source::{Name, Role, Source};

/// Reads a text file.
pub fn read(path: &Utf8Path, role: Role) -> Result<Arc<Source>> {
    text(path.as_str(), role, read_bytes(path)?)
}

pub fn read_bytes(path: &Utf8Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    drain(path.as_str(), file, size)
}

/// Reads a stream to its end. `size` is what it is expected to hold, or 0.
pub fn drain(name: &str, stream: impl Read, size: u64) -> Result<Vec<u8>> {
    let most = limits::FILE_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(size.min(most) as usize);
    stream.take(most).read_to_end(&mut bytes).map_err(|error| Diagnostic::io("read", name, &error))?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(limits::exceeded(name, limits::FILE_BYTES, "bytes"));
    }
    Ok(bytes)
}

/// Takes bytes as UTF-8 text. As in bosh, YAML may also be UTF-16 after a byte order mark, which is
/// what PowerShell's `>` writes.
pub fn text(name: &str, role: Role, mut bytes: Vec<u8>) -> Result<Arc<Source>> {
    if let Some(text) = utf_16(&bytes).filter(|_| role != Role::Template) {
        bytes = text.into_bytes();
    }
    String::from_utf8(bytes).map(|text| Source::new(name, role, text)).map_err(|error| {
        let valid = error.utf8_error().valid_up_to();
        let start = Source::new(name, role, String::from_utf8_lossy(&error.as_bytes()[..valid]));
        Diagnostic::error("file", format!("{name} is not UTF-8 text"))
            .at(&start.at(valid..valid))
            .help("save it as UTF-8")
    })
}

fn utf_16(bytes: &[u8]) -> Option<String> {
    let (unit, pairs): (fn(_) -> _, _) = match bytes.as_chunks() {
        ([[0xff, 0xfe], pairs @ ..], []) => (u16::from_le_bytes, pairs),
        ([[0xfe, 0xff], pairs @ ..], []) => (u16::from_be_bytes, pairs),
        _ => return None,
    };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

/// Refuses a name that cannot safely be one directory of the output.
pub fn check_directory_name(what: &str, name: &Name) -> Result<()> {
    if name.is_empty()
        || name.starts_with('.')
        || name.contains(['/', '\\'])
        || name.contains(char::is_control)
    {
        let message = format!("{:?} cannot be the name of {what}, since it names a directory", name.value);
        return Err(Diagnostic::error("unsafe-path", message)
            .at(&name.origin)
            .help("use no slash and no leading dot"));
    }
    Ok(())
}
