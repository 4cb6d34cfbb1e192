//! Rewrites a vars store in place, so that a kill or a full disk loses nothing.
//!
//! A mounted file cannot be replaced by a rename, and there may be nowhere else to write. So the file is its own
//! journal, in three stages that are each synced to disk:
//!
//! 1. Comments are appended: padding for the text to grow into, then a last line that records the new text.
//!    If this is cut short the file is still the old store, to any reader.
//! 2. The new text is written over the old. If this is cut short, [`recover`] finds it in the last line.
//! 3. The comments are cut off.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use aws_lc_rs::digest::{SHA256, digest};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use memchr::memmem;

use crate::source::limits;

const OPENING: &str = "\n# jobsmith began to rewrite this file, and will finish on its next run.\n#";
/// It is followed by how many bytes stay as they are, the digest of the new text, and the rest of that in base64.
const RECORD: &str = "\n# jobsmith-journal ";

/// Changes the file from `old`, which it holds, to `new`.
pub(super) fn rewrite(file: &File, old: &[u8], new: &[u8]) -> io::Result<()> {
    let comments = comments(old, new);
    if old.len() + comments.len() > limits::FILE_BYTES {
        return Err(io::Error::other("it is too large to be rewritten in place"));
    }
    if let Err(error) =
        file.write_all_at(comments.as_bytes(), old.len() as u64).and_then(|()| file.sync_all())
    {
        let _ = file.set_len(old.len() as u64);
        return Err(error);
    }
    finish(file, old, new)
}

fn comments(old: &[u8], new: &[u8]) -> String {
    let (kept, padding) = (common_start(old, new), " ".repeat(new.len().saturating_sub(old.len())));
    format!("{OPENING}{padding}{RECORD}{kept} {} {}\n", checksum(new), BASE64_STANDARD.encode(&new[kept..]))
}

/// Stages 2 and 3, for a file that starts with `present`.
pub(super) fn finish(file: &File, present: &[u8], new: &[u8]) -> io::Result<()> {
    let kept = common_start(present, new);
    file.write_all_at(&new[kept..], kept as u64)?;
    file.sync_all()?;
    file.set_len(new.len() as u64)?;
    file.sync_all()
}

/// What a file is meant to hold, if its writer was interrupted.
pub(super) fn recover(bytes: &[u8]) -> Option<Vec<u8>> {
    recorded_text(bytes).or_else(|| {
        let opening = memmem::rfind(bytes, OPENING.as_bytes())?;
        let mut lines = bytes[opening..].split(|byte| *byte == b'\n');
        lines.all(|line| line.is_empty() || line[0] == b'#').then(|| bytes[..opening].to_vec())
    })
}

fn recorded_text(bytes: &[u8]) -> Option<Vec<u8>> {
    let record = &bytes[memmem::rfind(bytes, RECORD.as_bytes())? + RECORD.len()..];
    let mut fields = str::from_utf8(record).ok()?.strip_suffix('\n')?.splitn(3, ' ');
    let (kept, sum, rest) = (fields.next()?.parse().ok()?, fields.next()?, fields.next()?);
    let text = [bytes.get(..kept)?, &BASE64_STANDARD.decode(rest).ok()?].concat();
    (checksum(&text) == sum).then_some(text)
}

fn common_start(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn checksum(bytes: &[u8]) -> String {
    hex::encode(digest(&SHA256, bytes))
}

#[cfg(test)]
mod tests {
    use super::{OPENING, comments, recover};

    #[test]
    fn a_write_that_stops_at_any_byte_leaves_the_old_text_or_the_new() {
        let changes = [("a: 1\n", "a: 1\nb: é\n"), ("a: 1\nb: 22\nc: 3", "a: 1\nc: 4\n"), ("", "a: 1\n")];
        for (old, new) in changes.map(|(old, new)| (old.as_bytes(), new.as_bytes())) {
            let mut file = [old, comments(old, new).as_bytes()].concat();
            for length in old.len() + OPENING.len()..file.len() {
                assert_eq!(recover(&file[..length]).as_deref(), Some(old));
            }
            for (position, byte) in new.iter().enumerate() {
                assert_eq!(recover(&file).as_deref(), Some(new));
                file[position] = *byte;
            }
            assert_eq!(recover(&file).as_deref(), Some(new));
            assert_eq!(recover(new), None);
        }
    }
}
