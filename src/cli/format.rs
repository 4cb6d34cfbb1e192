//! The `--format` of a command whose result is text or JSON.

use super::print;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

impl Format {
    pub(super) fn print<T: serde::Serialize>(self, value: &T, text: fn(&T) -> String) -> anyhow::Result<()> {
        match self {
            Self::Text => print::result(text(value)),
            Self::Json => print::json(value),
        }
    }
}
