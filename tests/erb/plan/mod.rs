//! Planning beyond the recorded scenarios, and releases.

mod addons;
mod hostile;
mod links;
mod live;
mod networks;
mod schema;
mod site;
mod tarballs;
