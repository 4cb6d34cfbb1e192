//! Variables, credentials and certificates, judged by OpenSSL, OpenSSH and Ruby.

mod certs;
mod credhub;
mod rotation;
mod rules;
mod site;
mod stand_ins;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod vars;
