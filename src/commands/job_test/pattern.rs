//! The regular expressions of a test, in which `^` and `$` match at each line.

use regex::{Regex, RegexBuilder};

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Located, Name};

pub(super) fn compile(pattern: Name) -> Result<Located<Regex>> {
    match RegexBuilder::new(&pattern).multi_line(true).build() {
        Ok(value) => Ok(Located { value, origin: pattern.origin }),
        Err(error) => Err(Diagnostic::new(Rule::JobTest, "this is not a regular expression")
            .at(&pattern.origin)
            .note(error.to_string())),
    }
}
