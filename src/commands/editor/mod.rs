//! `editor`.
