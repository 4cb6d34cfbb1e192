//! Release versions, such as `1.2`, `1.3-rc.1` and `1.2+dev.4`.

/// Whether a release's version is one that the manifest asks for. `latest` and `create` take any,
/// and `3.latest` any that begins with `3.`.
pub(crate) fn satisfies(actual: &str, asked: &str) -> bool {
    match asked.strip_suffix(".latest") {
        Some(prefix) => {
            actual.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        }
        None => [actual, "latest", "create"].contains(&asked),
    }
}

/// Whether `asked` names one version.
pub(crate) fn is_exact(asked: &str) -> bool {
    !["latest", "create"].contains(&asked) && !asked.ends_with(".latest")
}

/// Sorts by the numbers, with a pre-release before its release and a dev release after it.
pub(crate) fn order(version: &str) -> impl Ord + use<> {
    let numbers = |text: &str| text.split('.').map(|part| part.parse::<u64>().ok()).collect::<Vec<_>>();
    let (version, dev) = version.split_once('+').unwrap_or((version, ""));
    let (release, pre) = version.split_once('-').unwrap_or((version, ""));
    (numbers(release), pre.is_empty(), numbers(pre), numbers(dev))
}
