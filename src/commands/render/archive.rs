//! One instance as a tarball that depends on nothing but its files.

use std::io;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{Builder, EntryType, Header};

use super::layout::{DIRECTORY_MODE, directories};
use crate::workspace::render::InstanceJobs;

/// Entries start at `jobs/`, so the archive unpacks into the root of a host.
pub(super) fn pack(jobs: &InstanceJobs) -> io::Result<Vec<u8>> {
    let mut archive = Builder::new(Vec::new());
    let mut add = |path: String, kind, mode, bytes: &[u8]| {
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_size(bytes.len() as u64);
        header.set_mtime(0);
        // tar goes by the names. Where there is no `vcap`, the group is root's and not some user's.
        header.set_uid(0);
        header.set_gid(0);
        header.set_username("root")?;
        header.set_groupname("vcap")?;
        archive.append_data(&mut header, path, bytes)
    };
    add("jobs/".into(), EntryType::Directory, DIRECTORY_MODE, &[])?;
    for (job, position) in jobs {
        let home = format!("jobs/{}/", job.task.job.spec.name);
        add(home.clone(), EntryType::Directory, DIRECTORY_MODE, &[])?;
        for path in directories(job) {
            add(format!("{home}{path}/"), EntryType::Directory, DIRECTORY_MODE, &[])?;
        }
        for file in job.files(*position) {
            add(format!("{home}{}", file.path), EntryType::Regular, file.mode(), file.bytes)?;
        }
    }
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    io::Write::write_all(&mut gzip, &archive.into_inner()?)?;
    gzip.finish()
}
