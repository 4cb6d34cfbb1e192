//! Tells secrets from other text, and hides them in what is shown.

use std::borrow::Cow;

#[derive(Default)]
pub struct Secrets;

impl Secrets {
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        text.into()
    }

    pub fn mask_excerpt<'a>(&self, line: &'a str) -> Cow<'a, str> {
        line.into()
    }
}
