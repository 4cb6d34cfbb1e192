//! A native job's process: its flags and environment.
