//! The sizes past which input is refused. `docs/limits.md` lists them for users.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Diagnostic, Result};
use crate::source::Source;

const MIB: usize = 1 << 20;

/// Bytes in one input file.
pub const FILE_BYTES: usize = 32 * MIB;
/// Levels of nesting in YAML, and segments in a path.
pub const DEPTH: usize = 256;
/// Values in one document, with aliases, operations and variables expanded.
pub const NODES: usize = 2_000_000;
/// Bytes of text in one document, with aliases, operations and variables expanded, and as it is printed.
pub const EXPANDED_BYTES: usize = 128 * MIB;
/// Anchors in one file.
pub const ANCHORS: usize = 100_000;
/// Operations that may fail before the rest are given up.
pub const FAILED_OPERATIONS: usize = 100;
/// Instances in one deployment.
pub const INSTANCES: usize = 20_000;
/// Bytes of job files that one release may hold.
pub const RELEASE_BYTES: usize = 128 * MIB;
/// Entries in one release tarball, with those of its jobs.
pub const ARCHIVE_ENTRIES: usize = 50_000;
/// Bytes that one template may produce.
pub const OUTPUT_BYTES: usize = 16 * MIB;
/// Bytes that the templates of one render may produce, not counting a file that instances share.
pub const TOTAL_OUTPUT_BYTES: usize = 256 * MIB;
/// Steps that one Jinja template may take. A step is an instruction or 64 bytes, so this bounds memory too.
pub const JINJA_STEPS: usize = 2_000_000;
/// Levels of nesting while a Jinja template runs. A macro call or an import counts as several.
pub const JINJA_DEPTH: usize = 500;
/// Characters in a generated password.
pub const PASSWORD_LENGTH: usize = 4096;

/// The refusal of `what`, which has more than `limit` of `unit`.
pub fn exceeded(what: impl std::fmt::Display, limit: usize, unit: &str) -> Diagnostic {
    let limit = match unit {
        "bytes" if limit.is_multiple_of(MIB) => format!("{} MiB", limit / MIB),
        _ => format!("{limit} {unit}"),
    };
    Diagnostic::error("limit", format!("{what} is over the limit of {limit}"))
}

/// Counts the output of one render towards [`TOTAL_OUTPUT_BYTES`].
#[derive(Default)]
pub struct Budget {
    spent: AtomicUsize,
    refusal: OnceLock<Diagnostic>,
}

impl Budget {
    pub fn spend(&self, bytes: usize, template: &Arc<Source>) {
        if self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes > TOTAL_OUTPUT_BYTES {
            self.refusal.get_or_init(|| {
                exceeded("the output of all templates", TOTAL_OUTPUT_BYTES, "bytes")
                    .at(&template.at_line(1))
                    .help("this template passed it; `render --only` takes a group at a time")
            });
        }
    }

    /// Once this fails the render has, and no more templates need run.
    pub fn check(&self) -> Result<()> {
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }
}
