//! A name that an editor offers or describes.

use std::ops::Range;

use camino::Utf8Path;

use super::Completion;
use crate::diagnostic::code_block;
use crate::source::{Origin, Role};

/// A name, with all that an editor shows of it.
#[derive(Clone, Default)]
pub(super) struct Known {
    pub label: String,
    pub detail: String,
    pub documentation: String,
    pub deprecated: bool,
    pub defined_at: Origin,
}

/// What may be written at the cursor, and what is.
pub(super) struct Offer {
    pub names: Vec<Known>,
    pub bytes: Range<usize>,
    pub written: String,
}

impl Offer {
    pub(super) fn into_written(self) -> Option<Known> {
        self.names.into_iter().find(|known| known.label == self.written)
    }
}

impl Known {
    pub(super) fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub(super) fn all(labels: &[&str]) -> Vec<Self> {
        labels.iter().copied().map(Self::new).collect()
    }

    pub(super) fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub(super) fn at(self, origin: &Origin) -> Self {
        Self { defined_at: origin.clone(), ..self }
    }

    pub(super) fn completion(self, replaces: Range<usize>) -> Completion {
        let Self { label, detail, documentation, deprecated, .. } = self;
        Completion { label, detail, documentation, deprecated, replaces }
    }

    pub(super) fn hover(&self) -> String {
        let heading = if self.detail.is_empty() {
            String::new()
        } else {
            code_block("yaml", &format!("{}  # {}", self.label, self.detail))
        };
        format!("{heading}\n\n{}", self.documentation.trim()).trim().to_owned()
    }
}

/// A place, by its file's own name.
pub(super) fn place(origin: &Origin) -> String {
    let file = Utf8Path::new(origin.file()).file_name().unwrap_or_default().replace('`', "'");
    if origin.role() == Some(Role::Variable) {
        format!("`{file}`")
    } else {
        format!("`{file}:{}`", origin.line())
    }
}
