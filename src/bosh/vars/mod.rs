//! `((variables))`: where their values come from, and filling them in.
//!
//! [`VarSources`] names the flags, files and store that supply values. [`Variables::resolve`] reads them, and gives
//! each variable that the manifest defines a value: a new credential (`generate`), which is saved in the [`Store`],
//! or a stand-in that is the same in every run (`stand_in`). Variables that only CredHub holds (`external`) get
//! stand-ins too. [`Variables::fill`] then replaces the placeholders of a document.

mod definition;
mod external;
mod generate;
mod generation;
mod hide;
mod key;
mod links;
pub(crate) mod placeholder;
mod resolve;
mod stand_in;
mod store;
mod stored;
mod substitute;
mod supplied;
mod usage;
mod values;
mod variables;
mod x509;

pub use external::ExternalVar;
pub(crate) use generate::{Authority, Profile};
pub(crate) use hide::stand_in_for_key;
pub(crate) use key::public_key_of;
pub(crate) use links::{consumes_links, with_link_names};
pub(crate) use resolve::Credentials;
pub(crate) use store::{LockedStore, Rotation, Store};
pub use supplied::{SettingVar, VarSources};
pub(crate) use supplied::{flag_text, flag_value};
pub(crate) use variables::{Provider, Variables};
pub(crate) use x509::{Certificate, alternative_names};
