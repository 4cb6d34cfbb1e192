//! Reads the jobs of a release tarball into memory. Packages are passed over, and nothing is unpacked.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use camino::Utf8Path;
use flate2::bufread::MultiGzDecoder;

use super::contents::{Contents, confined};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Role;
use crate::yaml::{self, Node};
use crate::{files, limits};

/// Packages are passed over without limit on their real size, but gzip gives real files nothing
/// like this ratio, and a bomb would otherwise take minutes.
const MOST_COMPRESSION: u64 = 100;

/// The release's files and its `release.MF`.
pub(super) fn read(path: &Utf8Path) -> Result<(Contents, Node)> {
    let mut reader = Reader { path, files: BTreeMap::new(), entries: 0, bytes: 0 };
    let file = File::open(path).map_err(|error| reader.broken(&error))?;
    let allowed = file.metadata().map_or(0, |metadata| metadata.len()).saturating_mul(MOST_COMPRESSION)
        + limits::RELEASE_BYTES as u64;
    let mut archive = open(BufReader::with_capacity(1 << 16, file)).map_err(|error| reader.broken(&error))?;
    let (mut manifest, mut seen, mut passed) = (None::<Node>, BTreeSet::new(), 0_u64);
    for entry in archive.entries().map_err(|error| reader.broken(&error))? {
        let mut entry = entry.map_err(|error| reader.broken(&error))?;
        passed = passed.saturating_add(entry.size());
        if passed > allowed {
            return Err(limits::exceeded(
                format!("what {path} expands to"),
                MOST_COMPRESSION as usize,
                "times its size",
            ));
        }
        let Some(name) = reader.name(&entry)? else { continue };
        if name == "release.MF" {
            let bytes = reader.take(&name, &mut entry)?;
            manifest = Some(yaml::parse(&files::text(&format!("{path}/{name}"), Role::Spec, bytes)?)?);
        } else if let Some(job) = name.strip_prefix("jobs/").and_then(|name| name.strip_suffix(".tgz")) {
            reader.job(job, &mut entry)?;
            seen.insert(job.to_owned());
        } else if name.starts_with("templates/") {
            let bytes = reader.take(&name, &mut entry)?;
            reader.files.insert(name, bytes);
        }
        // The packages that follow are most of the file.
        let listed = manifest.as_ref().and_then(|manifest| manifest.get("jobs")).map(Node::items);
        if listed.is_some_and(|jobs| {
            jobs.len() <= seen.len()
                && jobs.iter().filter_map(|job| job.get("name")?.text()).all(|name| seen.contains(name))
        }) {
            break;
        }
    }
    let manifest = manifest.ok_or_else(|| reader.broken(&"it has no release.MF"))?;
    Ok((Contents::memory(path, reader.files), manifest))
}

/// With `no_compression` a release's tars are plain, whatever their names say.
fn open<'a>(mut stream: impl BufRead + 'a) -> io::Result<tar::Archive<Box<dyn Read + 'a>>> {
    let gzipped = stream.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    Ok(tar::Archive::new(if gzipped { Box::new(MultiGzDecoder::new(stream)) } else { Box::new(stream) }))
}

struct Reader<'a> {
    path: &'a Utf8Path,
    files: BTreeMap<String, Vec<u8>>,
    entries: usize,
    bytes: u64,
}

impl Reader<'_> {
    fn job(&mut self, job: &str, stream: impl Read) -> Result<()> {
        let mut archive = open(BufReader::new(stream)).map_err(|error| self.broken(&error))?;
        for entry in archive.entries().map_err(|error| self.broken(&error))? {
            let mut entry = entry.map_err(|error| self.broken(&error))?;
            let name = self.name(&entry)?;
            let bytes = self.take(name.as_deref().unwrap_or(job), &mut entry)?;
            if let Some(name) = name {
                self.files
                    .insert(format!("jobs/{job}/{}", if name == "job.MF" { "spec" } else { &name }), bytes);
            }
        }
        Ok(())
    }

    /// The path of a regular file. Links are not followed.
    fn name(&mut self, entry: &tar::Entry<impl Read>) -> Result<Option<String>> {
        self.entries += 1;
        if self.entries > limits::ARCHIVE_ENTRIES {
            return Err(limits::exceeded(self.path, limits::ARCHIVE_ENTRIES, "entries"));
        }
        if !entry.header().entry_type().is_file() {
            return Ok(None);
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let unsafe_path = || {
            Diagnostic::error(
                "unsafe-path",
                format!("the entry {name:?} of {} leads outside the release", self.path),
            )
        };
        confined(&name).map(Some).ok_or_else(unsafe_path)
    }

    fn take(&mut self, name: &str, entry: &mut tar::Entry<impl Read>) -> Result<Vec<u8>> {
        let size = entry.size();
        self.bytes = self.bytes.saturating_add(size);
        if self.bytes > limits::RELEASE_BYTES as u64 {
            return Err(limits::exceeded(
                format!("the size of the jobs in {}", self.path),
                limits::RELEASE_BYTES,
                "bytes",
            ));
        }
        let bytes = files::drain(&format!("{name} in {}", self.path), entry, size)?;
        if (bytes.len() as u64) < size { Err(self.broken(&"it is cut short")) } else { Ok(bytes) }
    }

    fn broken(&self, error: &dyn std::fmt::Display) -> Diagnostic {
        Diagnostic::io("read the release tarball", self.path, error)
    }
}
