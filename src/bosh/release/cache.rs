//! Where `fetch` keeps releases, so that every command finds them.

use camino::Utf8PathBuf;
use etcetera::BaseStrategy;

/// The file that marks a directory as one that `fetch` wrote.
pub(crate) const FETCHED_MARK: &str = "fetched.yml";

/// The directory of fetched releases. Returns `None` if the user has no home, or its path is not UTF-8.
pub(crate) fn cache_directory() -> Option<Utf8PathBuf> {
    let cache = match std::env::var_os("JOBSMITH_CACHE").filter(|chosen| !chosen.is_empty()) {
        Some(chosen) => chosen.into(),
        None => etcetera::choose_base_strategy().ok()?.cache_dir().join("jobsmith"),
    };
    Utf8PathBuf::from_path_buf(cache.join("releases")).ok()
}
