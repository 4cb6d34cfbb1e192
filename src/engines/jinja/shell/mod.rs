//! Reads shell scripts without running them.
//!
//! [`parse`] follows the grammar of a POSIX shell and bash's additions, and says for each byte of a
//! script which [`Place`] it has. Quoting uses that to write a value, and [`hazard`] to tell what a
//! shell would do to a value that an ERB template pasted in.

mod hazard;
mod parser;
mod script;

pub(crate) use hazard::{command_around, hazard};
pub(super) use parser::{is_keyword, parse};
pub(super) use script::{Place, Role, Script, Word};
