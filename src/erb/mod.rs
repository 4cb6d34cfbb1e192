//! Runs ERB templates on real Ruby.
