//! The properties and links that a template names.
