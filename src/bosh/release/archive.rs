//! Reads the [`JobFiles`] of a release tarball into memory, from a file or a download. Packages are passed over.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use camino::Utf8Path;
use flate2::bufread::GzDecoder;

use super::contents::{Unpacked, confined};
use super::manifest::ReleaseManifest;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Files, limits, read_to_limit};

/// Packages may have any size, but gzip gives real ones nothing like this ratio, and a bomb would
/// otherwise take minutes. A tarball may always expand to the floor.
const MOST_COMPRESSION: u64 = 100;
const EXPANSION_FLOOR: u64 = 1 << 30;
/// Bytes that are no file's: for each entry, and to spare. The tar library holds a long name in memory.
const HEADER_BYTES: u64 = 2048;
const SPARE_BYTES: u64 = 16 << 20;
const NAME_BYTES: usize = 1024;
/// The size assumed for a download whose server does not announce one.
const UNKNOWN_SIZE: u64 = 1 << 30;

/// All that jobsmith needs of a release.
pub(crate) struct JobFiles {
    pub manifest: ReleaseManifest,
    /// By their paths in a release directory, such as `jobs/web/spec`. `release.MF` is one of them.
    pub files: BTreeMap<String, Arc<[u8]>>,
}

pub(super) fn read(files: &Files, path: &Utf8Path) -> Result<(Unpacked, Arc<ReleaseManifest>)> {
    let stream = BufReader::with_capacity(1 << 16, files.open(path)?);
    let jobs = read_tarball(path.as_str(), stream, Some(files.metadata(path)?.size))?;
    Ok((Arc::new(jobs.files), Arc::new(jobs.manifest)))
}

/// Reads only as far as it must. `path` is how messages name the tarball.
pub(crate) fn read_tarball(path: &str, stream: impl BufRead, size: Option<u64>) -> Result<JobFiles> {
    let mut reader = Reader { path, files: BTreeMap::new(), entries: 0, bytes: 0 };
    let allowed = size.unwrap_or(UNKNOWN_SIZE).saturating_mul(MOST_COMPRESSION).max(EXPANSION_FLOOR);
    let (credit, job_credit) = (Cell::new(SPARE_BYTES), Cell::new(SPARE_BYTES));
    let mut archive = open(stream, &credit).map_err(|error| reader.broken(&error))?;
    let (mut manifest, mut seen, mut passed) = (None, BTreeSet::new(), 0_u64);
    let mut awaited = BTreeSet::new();
    for entry in archive.entries().map_err(|error| reader.broken(&error))? {
        let mut entry = entry.map_err(|error| reader.broken(&error))?;
        passed = passed.saturating_add(entry.size());
        if passed > allowed {
            let what = format!("what {path} expands to");
            return Err(Diagnostic::over_limit(what, MOST_COMPRESSION as usize, "times its size"));
        }
        let Some(name) = reader.admit(&entry, &credit)? else { continue };
        if name == "release.MF" {
            let bytes = reader.take(&name, &mut entry)?;
            let parsed = ReleaseManifest::parse(&format!("{path}/{name}"), &bytes)?;
            awaited = parsed.jobs.keys().filter(|job| !seen.contains(*job)).cloned().collect();
            manifest = Some(parsed);
            reader.files.insert(name, bytes);
        } else if let Some(job) = job_name(&name) {
            reader.job(job, &mut entry, &job_credit)?;
            awaited.remove(job);
            seen.insert(job.to_owned());
        } else if name.starts_with("templates/") {
            let bytes = reader.take(&name, &mut entry)?;
            reader.files.insert(name, bytes);
        } else if is_package(&name) && manifest.is_some() && awaited.is_empty() {
            // Packages are most of the file.
            break;
        }
    }
    let manifest = manifest.ok_or_else(|| reader.broken(&"it has no release.MF"))?;
    match awaited.first() {
        Some(job) => Err(reader.broken(&format!("it lacks jobs/{job}.tgz, which its release.MF lists"))),
        None => Ok(JobFiles { manifest, files: reader.files }),
    }
}

/// macOS's tar adds a `._NAME` beside each file.
fn job_name(entry: &str) -> Option<&str> {
    entry.strip_prefix("jobs/")?.strip_suffix(".tgz").filter(|job| !job.starts_with('.'))
}

fn is_package(entry: &str) -> bool {
    entry.starts_with("packages/") || entry.starts_with("compiled_packages/")
}

/// With `no_compression` a release's tars are plain, whatever their names say.
fn open<'a>(mut stream: impl BufRead + 'a, credit: &'a Cell<u64>) -> io::Result<tar::Archive<Metered<'a>>> {
    let gzipped = stream.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    let stream: Box<dyn Read> = if gzipped { Box::new(GzDecoder::new(stream)) } else { Box::new(stream) };
    Ok(tar::Archive::new(Metered { stream, credit }))
}

/// A stream that gives no more bytes than the entries admitted so far account for.
struct Metered<'a> {
    stream: Box<dyn Read + 'a>,
    credit: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let left = self.credit.get().checked_sub(count as u64).ok_or_else(|| {
            io::Error::other(Diagnostic::over_limit(
                "what lies between its files",
                SPARE_BYTES as usize,
                "bytes",
            ))
        })?;
        self.credit.set(left);
        Ok(count)
    }
}

struct Reader<'a> {
    path: &'a str,
    files: BTreeMap<String, Arc<[u8]>>,
    entries: usize,
    bytes: u64,
}

impl Reader<'_> {
    fn job(&mut self, job: &str, stream: impl Read, credit: &Cell<u64>) -> Result<()> {
        let mut archive = open(BufReader::new(stream), credit).map_err(|error| self.broken(&error))?;
        for entry in archive.entries().map_err(|error| self.broken(&error))? {
            let mut entry = entry.map_err(|error| self.broken(&error))?;
            let name = self.admit(&entry, credit)?;
            let bytes = self.take(name.as_deref().unwrap_or(job), &mut entry)?;
            if let Some(name) = name {
                self.files
                    .insert(format!("jobs/{job}/{}", if name == "job.MF" { "spec" } else { &name }), bytes);
            }
        }
        // gzip's checksum comes last, after tar's padding of up to a record.
        credit.set(credit.get() + 5 * HEADER_BYTES);
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop).map_err(|error| self.broken(&error))
    }

    /// Lets the entry be read, and gives its path if it is a regular file. Links are not followed.
    fn admit(&mut self, entry: &tar::Entry<impl Read>, credit: &Cell<u64>) -> Result<Option<String>> {
        self.entries += 1;
        if self.entries > limits::ARCHIVE_ENTRIES {
            return Err(Diagnostic::over_limit(self.path, limits::ARCHIVE_ENTRIES, "entries"));
        }
        let size = if entry.header().entry_type().is_file() { Some(entry.size()) } else { None };
        credit.set(credit.get().saturating_add(size.unwrap_or(0)).saturating_add(HEADER_BYTES));
        if size.is_none() {
            return Ok(None);
        } else if entry.path_bytes().len() > NAME_BYTES {
            return Err(Diagnostic::over_limit(format!("a name in {}", self.path), NAME_BYTES, "bytes"));
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let unsafe_path = || {
            Diagnostic::new(
                Rule::UnsafePath,
                format!("the entry {name:?} of {} leads outside the release", self.path),
            )
        };
        confined(&name).map(Some).ok_or_else(unsafe_path)
    }

    fn take(&mut self, name: &str, entry: &mut tar::Entry<impl Read>) -> Result<Arc<[u8]>> {
        let size = entry.size();
        self.bytes = self.bytes.saturating_add(size);
        if self.bytes > limits::RELEASE_BYTES as u64 {
            return Err(Diagnostic::over_limit(
                format!("the size of the jobs in {}", self.path),
                limits::RELEASE_BYTES,
                "bytes",
            ));
        }
        let bytes = read_to_limit(&format!("{name} in {}", self.path), entry, size)?;
        if (bytes.len() as u64) < size { Err(self.broken(&"it is cut short")) } else { Ok(bytes.into()) }
    }

    fn broken(&self, error: &dyn std::fmt::Display) -> Diagnostic {
        Diagnostic::io("read the release tarball", self.path, error)
    }
}
