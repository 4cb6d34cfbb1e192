//! What a diagnostic is about, as data.

use std::fmt;

/// What a finding is about. Together with its rule and its place, this identifies it in a baseline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// A whole file.
    File(String),
    /// A job's property by its dotted name, or the alternatives that a template would take.
    Property(Vec<String>),
    /// The same for a link's property.
    LinkProperty(Vec<String>),
    /// A link, by the name that its consumer's spec gives it.
    Link(String),
    /// A variable.
    Variable(String),
    /// One job of one instance group.
    Job {
        /// The group's name.
        group: String,
        /// The job's name.
        job: String,
    },
    /// Anything else that has a name, such as a flag, a key or a process.
    Name(String),
}

impl Subject {
    /// The names that it holds.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Property(names) | Self::LinkProperty(names) => names.iter().map(String::as_str).collect(),
            Self::File(name) | Self::Link(name) | Self::Variable(name) | Self::Name(name) => vec![name],
            Self::Job { group, job } => vec![group, job],
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names().join(if matches!(self, Self::Job { .. }) { "/" } else { ", " }))
    }
}

/// The mark of an error that kept part of the input from being read.
///
/// Whatever depends on that part was not checked. So such an error cannot be silenced or put in a baseline,
/// and a diff does not go on past one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unread;
