//! Reads monit files, as the monit on a stemcell does: [`parse`] gives a file's [`Service`]s or its first error.

mod syntax;
mod tokens;

pub(crate) use syntax::{Service, Word, parse};
