//! Flag catalogues, and the checks that they allow.
