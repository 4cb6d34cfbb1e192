//! The properties and links that a template names, read from its parsed code without running it.
//!
//! Each engine fills a [`TemplateNames`] for one template, and `lint RELEASE` compares its
//! [`NameUse`]s with the job's spec.

use serde::Deserialize;

/// What one template names.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct TemplateNames {
    pub uses: Vec<NameUse>,
    /// The strings in the code, with `*` for each computed part. A name that reaches `p` or `link`
    /// through a variable is taken to be one of these.
    pub strings: Vec<String>,
}

/// One place where a template asks for a property or a link.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct NameUse {
    pub kind: NameKind,
    /// One name, or the alternatives of `p([a, b])`. A `*` stands for a computed part, so a name
    /// that is held in a variable is just `*`.
    pub names: Vec<String>,
    pub line: usize,
    pub need: Need,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NameKind {
    /// A property of the job itself.
    Property,
    /// A chain such as `properties.tls.ca.lines`, whose last parts may be methods. It is empty
    /// where the template takes all the properties at once.
    PropertyChain,
    Link,
}

/// What happens to the render if the name has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Need {
    /// It fails: there is no default, and no condition stands before the call.
    Always,
    /// It fails if it reaches the call.
    IfReached,
    /// It goes on, as after `if_p` or with a default.
    Optional,
    /// The call may be meant for a link, not for the job.
    Unknown,
}
