//! `((variables))`: where their values come from, and filling them in.

mod definition;
mod generate;
mod hide;
mod inspect;
pub mod placeholder;
mod resolve;
mod stand_in;
mod store;
mod substitute;
mod supplied;
mod usage;
mod values;

pub use inspect::alternative_names;
pub use resolve::{Credentials, Variables};
pub use substitute::Use;
pub use supplied::VarSources;
