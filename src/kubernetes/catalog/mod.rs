//! The data in `catalogs/`, which `docs/catalogs.md` describes.
//!
//! The [`Store`] reads each [`Catalog`], and the [`Rules`] that no program can tell. A catalogue's [`Types`]
//! describe the fields of configuration files, and [`check_fields`] compares a document with them. A [`Part`]
//! then checks the values of those fields.

mod fields;
mod model;
mod part;
mod quantity;
mod quoting;
mod rules;
mod schema;
mod store;
mod text;
mod version;

pub(super) use fields::{check_fields, is_zero};
pub(super) use model::{Catalog, FORMAT, FlagKind, FlagSpec, Gate, Gates, Stage};
pub(super) use part::{Part, is_dns_label, is_dns_name};
pub(super) use quantity::{Quantity, duration};
pub(super) use quoting::{quoted, quoted_key};
pub(super) use rules::{Allowed, ConfigFile, Relation, Rules, Section};
pub(super) use schema::{Field, Merge, Record, Scalar, Type, Types};
pub(super) use store::{Store, file_name};
pub(super) use text::Words;
pub use version::Version;
