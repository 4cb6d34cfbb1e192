//! Takes turns with other writers of a file or a directory.
