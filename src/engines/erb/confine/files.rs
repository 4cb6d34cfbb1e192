//! The Landlock rules: which files a worker may open.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
    path_beneath_rules,
};

use crate::engines::erb::interpreter::Interpreter;

/// An older kernel enforces as much of it as it has.
const NEWEST: ABI = ABI::V9;

const SYSTEM_LIBRARIES: [&str; 7] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/nix/store", "/gnu/store", "/etc/ld.so.cache"];

/// Returns `None` if the kernel has no Landlock.
pub(crate) fn ruleset(ruby: &Interpreter) -> Option<RulesetCreated> {
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    let run = AccessFs::ReadFile | AccessFs::Execute;
    let discard = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let rules = path_beneath_rules(SYSTEM_LIBRARIES, read)
        .chain(path_beneath_rules(&ruby.load_path, read))
        .chain(path_beneath_rules(shared_libraries(ruby), AccessFs::ReadFile))
        .chain(path_beneath_rules(ruby.loaders.iter().chain([&ruby.executable]), run))
        .chain(path_beneath_rules(["/dev/null"], discard));
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))
        .and_then(|ruleset| ruleset.handle_access(AccessNet::from_all(NEWEST)))
        .and_then(|ruleset| ruleset.scope(Scope::from_all(NEWEST)))
        .and_then(Ruleset::create)
        .and_then(|ruleset| ruleset.add_rules(rules))
        .ok()?;
    Option::<OwnedFd>::from(ruleset.try_clone().ok()?).map(|_| ruleset)
}

/// Named one by one, since Ruby's prefix may be the user's project or home.
fn shared_libraries(ruby: &Interpreter) -> Vec<PathBuf> {
    let mut directories = ruby.linked.clone();
    directories.extend(std::env::var_os("LD_LIBRARY_PATH").iter().flat_map(std::env::split_paths));
    directories.push("/usr/local/lib".into());
    let mut directories: Vec<PathBuf> =
        directories.iter().filter_map(|path| path.canonicalize().ok()).collect();
    directories.retain(|path| !SYSTEM_LIBRARIES.iter().any(|system| path.starts_with(system)));
    directories.sort();
    directories.dedup();
    let entries = directories.iter().filter_map(|directory| directory.read_dir().ok()).flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| is_shared_library(path)).collect()
}

fn is_shared_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(|last: char| last == '.' || last.is_ascii_digit()).ends_with(".so")
}
