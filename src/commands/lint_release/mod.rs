//! `lint_release`.
