//! `OUT/.jobsmith`: the list of what `render` wrote, and so of all that it may delete.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub(super) const FILE: &str = ".jobsmith";
const FORMAT: u32 = 2;
/// The first format was this line, and then a group on each line.
const FIRST_FORMAT: &str =
    "# `jobsmith render` replaces this directory whole. It wrote these instance groups:\n";

/// The files of an instance's directory, from `jobs/` on. An archive has none.
pub(super) type Paths = Arc<BTreeSet<String>>;

/// By `group/index`, or `group/index.tgz` for an archive.
pub(super) type Instances = BTreeMap<String, Paths>;

pub(super) enum Record {
    Instances(Instances),
    /// The first format, which does not say what is inside them.
    Groups(BTreeSet<String>),
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    written: Vec<Alike>,
}

/// Instances with the same files.
#[derive(Serialize, Deserialize)]
struct Alike {
    instances: Vec<String>,
    files: Paths,
}

impl Record {
    /// Returns `None` if the directory has no record.
    pub(super) fn read(out: &Path) -> io::Result<Option<Self>> {
        let text = match std::fs::read_to_string(out.join(FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            text => text?,
        };
        if let Some(groups) = text.replace('\r', "").strip_prefix(FIRST_FORMAT) {
            return Ok(Some(Self::Groups(groups.lines().map(str::to_owned).collect())));
        }
        let stored = serde_json::from_str::<Stored>(&text).ok().filter(|stored| stored.format == FORMAT);
        let stored =
            stored.ok_or_else(|| io::Error::other(format!("{FILE} is damaged, or from a later jobsmith")))?;
        let mut instances = Instances::new();
        for Alike { instances: names, files } in stored.written {
            instances.extend(names.into_iter().map(|name| (name, files.clone())));
        }
        Ok(Some(Self::Instances(instances)))
    }
}

/// The text of the record. It depends on nothing but `instances`.
pub(super) fn text(instances: &Instances) -> String {
    let mut by_files = IndexMap::<&Paths, Vec<String>>::new();
    for (name, files) in instances {
        by_files.entry(files).or_default().push(name.clone());
    }
    let written = by_files.into_iter().map(|(files, instances)| Alike { instances, files: files.clone() });
    format!("{:#}\n", serde_json::json!(Stored { format: FORMAT, written: written.collect() }))
}

/// The group of `group/index`.
pub(super) fn group_of(instance: &str) -> &str {
    instance.split('/').next().unwrap_or(instance)
}

/// `group/index` of an instance in either form.
pub(super) fn without_extension(instance: &str) -> &str {
    instance.strip_suffix(".tgz").unwrap_or(instance)
}
