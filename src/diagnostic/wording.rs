//! Parts of messages.

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    if name.len() > 200 {
        return None;
    }
    let fold = |text: &str| text.to_lowercase().replace('_', "-");
    let folded = fold(name);
    let allowed = (name.len() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|other| other.as_ref() != name && other.as_ref().len().abs_diff(name.len()) <= allowed)
        .map(|other| (strsim::osa_distance(&folded, &fold(other.as_ref())), other))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, other)| other)
}

/// Names in backquotes for a message, cut short when there are many.
pub(crate) fn list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(12).map(|name| format!("`{}`", name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A number with its noun: "1 file", "2 files".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A Markdown code block, inside which no text is markup. Its fence is longer than any run of backticks in it.
pub(crate) fn code_block(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, lines) = ("`".repeat(longest.max(2) + 1), text.strip_suffix('\n').unwrap_or(text));
    format!("{fence}{language}\n{lines}\n{fence}")
}
