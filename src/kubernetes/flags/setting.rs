//! A [`Setting`] is the value of one flag, field or variable, with its [`Author`].

use crate::kubernetes::catalog::{Quantity, duration};
use crate::source::{Origin, Role};
use crate::yaml::{Node, Value};

#[derive(Clone)]
pub(super) struct Setting {
    /// As the user knows it: `--max-pods` or `maxPods`.
    pub label: String,
    /// `None` if it is wrong or not known.
    pub value: Option<Node>,
    pub author: Author,
    /// Where its name is written.
    pub origin: Origin,
    pub is_duration: bool,
}

/// Who gave a setting its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    /// Nobody: it is the program's default.
    Program,
    Job,
    Operator,
}

impl Setting {
    /// A setting that the job may have given any value.
    pub(super) fn unknown(label: String) -> Self {
        Self { label, value: None, author: Author::Job, origin: Origin::default(), is_duration: false }
    }

    /// The number, or the seconds of a duration.
    pub(super) fn amount(&self) -> Option<f64> {
        self.amount_of(self.value.as_ref()?)
    }

    /// The same for one part of the value.
    pub(super) fn amount_of(&self, part: &Node) -> Option<f64> {
        match &part.value {
            Value::Number(number) => Some(number.as_f64()),
            Value::String(text) if self.is_duration => duration(text),
            Value::String(text) => Quantity::parse(text).map(|quantity| quantity.as_f64()),
            _ => None,
        }
    }

    /// Where to point. An operation that changes a value leaves the key where it was, so the value comes first.
    pub(super) fn place(&self) -> &Origin {
        if let Some(item) = self.item_added_by(&[Role::Patch]) {
            return item;
        }
        match &self.value {
            Some(value) if value.origin.role().is_some_and(|role| !role.is_secret()) => &value.origin,
            _ => &self.origin,
        }
    }

    /// The place of the last item of a list, if a file in one of `roles` added it.
    pub(super) fn item_added_by(&self, roles: &[Role]) -> Option<&Origin> {
        let list = self.value.as_ref()?;
        let origin = &list.items().last()?.origin;
        (origin.file() != list.origin.file() && roles.contains(&origin.role()?)).then_some(origin)
    }
}
