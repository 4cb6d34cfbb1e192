//! Runs Jinja templates.
