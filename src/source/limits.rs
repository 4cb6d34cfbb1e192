//! The sizes past which input is refused. `docs/limits.md` lists them for users.

pub(crate) const MIB: usize = 1 << 20;

/// Bytes in one input file.
pub(crate) const FILE_BYTES: usize = 32 * MIB;
/// Levels of nesting in YAML, and segments in a path.
pub(crate) const DEPTH: usize = 256;
/// Values in one document, with aliases, operations and variables expanded.
pub(crate) const NODES: usize = 2_000_000;
/// Bytes of text in one document, with aliases, operations and variables expanded, and as it is printed.
pub(crate) const EXPANDED_BYTES: usize = 128 * MIB;
/// Anchors in one file.
pub(crate) const ANCHORS: usize = 100_000;
/// Operations that may fail before the rest are given up.
pub(crate) const FAILED_OPERATIONS: usize = 100;
/// Errors, warnings or pieces of advice that one run keeps.
pub(crate) const FINDINGS: usize = 10_000;
/// Values in a manifest and its configs, for every command but `interpolate`.
pub(crate) const DEPLOYMENT_VALUES: usize = 600_000;
/// How many of those a map counts as, for the memory that it takes.
pub(crate) const MAP_WEIGHT: usize = 4;
/// Instance groups in one deployment.
pub(crate) const GROUPS: usize = 5_000;
/// Entries of `variables:` in one deployment.
pub(crate) const DEFINITIONS: usize = 10_000;
/// Environments in one `jobsmith.yml`. A run holds the documents of each.
pub(crate) const ENVIRONMENTS: usize = 250;
/// Instances in one deployment.
pub(crate) const INSTANCES: usize = 20_000;
/// Bytes of job files that one release may hold.
pub(crate) const RELEASE_BYTES: usize = 128 * MIB;
/// Entries in one release tarball, with those of its jobs.
pub(crate) const ARCHIVE_ENTRIES: usize = 50_000;
/// Bytes that one template may produce.
pub(crate) const OUTPUT_BYTES: usize = 16 * MIB;
/// Bytes that the templates of one render may produce, not counting a file that instances share.
pub(crate) const TOTAL_OUTPUT_BYTES: usize = 256 * MIB;
/// Steps that one Jinja template may take. A step is an instruction or 64 bytes, so this bounds memory too.
pub(crate) const JINJA_STEPS: usize = 2_000_000;
/// Levels of nesting while a Jinja template runs. A macro call or an import counts as several.
pub(crate) const JINJA_DEPTH: usize = 500;
/// Characters in a generated password.
pub(crate) const PASSWORD_LENGTH: usize = 4096;
