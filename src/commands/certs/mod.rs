//! `certs`.
