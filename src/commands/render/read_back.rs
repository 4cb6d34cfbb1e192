//! Reads a directory that `render` wrote, for `diff --against`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use camino::Utf8Path;
use flate2::read::GzDecoder;

use super::record;
use super::survey::Survey;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::limits;

pub(crate) struct WrittenInstance {
    pub group: String,
    pub index: usize,
    /// By job, and path below the job's directory.
    pub files: BTreeMap<(String, String), Vec<u8>>,
}

/// Whether `render` wrote the directory.
pub(crate) fn is_output(out: &Utf8Path) -> bool {
    out.join(record::FILE).is_file()
}

/// Every instance, from directories or archives. What someone else put there is left out.
pub(crate) fn read_output(out: &Utf8Path) -> Result<Vec<WrittenInstance>> {
    if !is_output(out) {
        let message = format!("{out} was not written by `jobsmith render`: it has no {}", record::FILE);
        return Err(Diagnostic::new(Rule::File, message).unread());
    }
    let survey =
        Survey::of(out.as_std_path(), &|_, _| true).map_err(|error| Diagnostic::io("read", out, &error))?;
    let mut instances = Vec::new();
    for (name, paths) in &survey.instances {
        let Some((group, index)) = record::without_extension(name).split_once('/') else { continue };
        let Ok(index) = index.parse() else { continue };
        let mut instance = WrittenInstance { group: group.to_owned(), index, files: BTreeMap::new() };
        let place = out.join(name);
        let read = match name.ends_with(".tgz") {
            true => instance.read_archive(place.as_std_path()),
            false => paths.iter().try_for_each(|path| instance.read_file(place.as_std_path(), path)),
        };
        read.map_err(|error| Diagnostic::io("read", place, &error))?;
        instances.push(instance);
    }
    instances.sort_by(|a, b| (&a.group, a.index).cmp(&(&b.group, b.index)));
    Ok(instances)
}

impl WrittenInstance {
    /// A file that has been deleted since is not among the instance's.
    fn read_file(&mut self, home: &Path, path: &str) -> io::Result<()> {
        let is_confined = path.split('/').all(|part| !matches!(part, "" | ".."));
        if is_confined && home.join(path).symlink_metadata().is_ok_and(|found| found.is_file()) {
            self.add(path, File::open(home.join(path))?)?;
        }
        Ok(())
    }

    fn read_archive(&mut self, archive: &Path) -> io::Result<()> {
        let unpacked = GzDecoder::new(File::open(archive)?).take(limits::TOTAL_OUTPUT_BYTES as u64);
        for entry in tar::Archive::new(unpacked).entries()? {
            let entry = entry?;
            if entry.header().entry_type().is_file() {
                let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
                self.add(&path, entry)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &str, contents: impl Read) -> io::Result<()> {
        let Some((job, path)) = path.strip_prefix("jobs/").and_then(|path| path.split_once('/')) else {
            return Ok(());
        };
        let mut bytes = Vec::new();
        if contents.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::FILE_BYTES {
            return Err(io::Error::other(format!(
                "{job}/{path} is larger than any file that a render writes"
            )));
        }
        self.files.insert((job.to_owned(), path.to_owned()), bytes);
        Ok(())
    }
}
