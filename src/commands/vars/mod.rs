//! `vars`.
