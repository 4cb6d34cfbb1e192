//! Lays out several lines that are written where an indented line has begun.

use crate::engines::jinja::quoting::text::indentation;

/// The column at the end of the text, if its last line has only indentation and dashes so far.
pub(crate) fn block_column(text: &str) -> Option<usize> {
    let before = text.trim_end_matches([' ', '-']);
    let line = &text[before.len()..];
    let is_markers = !line.ends_with('-') && !line.contains("--");
    (is_markers && (before.is_empty() || before.ends_with('\n'))).then_some(line.len())
}

/// Whether a macro's text, written from `column` on, needs its further lines moved there too. It does
/// not if they were indented for that column by hand.
pub(crate) fn needs_moving(text: &str, column: usize) -> bool {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let has_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let mut rest = rest.lines().filter(has_content).peekable();
    let would_lose_its_value = first.trim_end().ends_with(':')
        && rest
            .peek()
            .is_some_and(|next| indentation(next) == column && !next.trim_start().starts_with("- "));
    !first.trim().is_empty() && (would_lose_its_value || rest.any(|line| indentation(line) < column))
}
