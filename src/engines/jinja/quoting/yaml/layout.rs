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
    let Some(last_word) = first.split_whitespace().last() else { return false };
    let opens_block = last_word.starts_with(['|', '>']);
    let lines = rest.lines().filter(|line| !line.trim().is_empty());
    let mut lines = lines.filter(|line| opens_block || !line.trim_start().starts_with('#')).peekable();
    // Left where it is, the value of the first key would be in the key's own column.
    let would_lose_its_value = lines.peek().is_some_and(|next| {
        let is_value = opens_block || last_word.ends_with(':') && !next.trim_start().starts_with("- ");
        is_value && indentation(next) == column
    });
    would_lose_its_value || lines.any(|line| indentation(line) < column)
}
