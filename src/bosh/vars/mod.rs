//! `((variables))`: where their values come from, and filling them in.

mod definition;
mod generate;
mod hide;
mod inspect;
pub(crate) mod placeholder;
mod resolve;
mod stand_in;
mod store;
mod substitute;
mod supplied;
mod usage;
mod values;

pub(crate) use inspect::alternative_names;
pub(crate) use resolve::{Credentials, Variables};
pub use supplied::{SettingVar, VarSources};
pub(crate) use supplied::{flag_text, flag_value};
