//! `fetch` of a 1 GB tarball from a server on loopback, beside `curl | sha256sum`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::measure::{Bench, JOBSMITH, Work};

const ROW: &str = "`fetch` of a 1 GB tarball";
const PACKAGE_BYTES: u64 = 1_000_000_000;

pub fn run(bench: &Bench, _cloud_foundry: &[String]) {
    if !bench.wants(ROW) {
        return;
    }
    let tarball = bench.path("big.tgz");
    write_tarball(&tarball).unwrap();
    let digest = Command::new("sha256sum").arg(&tarball).output().unwrap().stdout;
    let digest = str::from_utf8(&digest[..64]).unwrap();
    let url = format!("http://{}/big.tgz", serve(tarball.clone()));
    bench.write(
        "big.yml",
        format!("releases: [{{name: big, version: 1, url: '{url}', sha1: 'sha256:{digest}'}}]"),
    );

    let fetch = Work::new("env", "NO_PROXY=* JOBSMITH_CACHE=cache")
        .with([JOBSMITH, "fetch", "big.yml"])
        .without("cache");
    let curl = Work::new("sh", "-c").with([format!("curl -fsS --noproxy '*' {url} | sha256sum")]);
    bench.table("Download | jobsmith | `curl` into `sha256sum` | Ratio");
    bench.compare(ROW, [fetch, curl], |ours, peer| ours / peer);
    std::fs::remove_file(tarball).unwrap();
}

/// Packages are compressed already, so the outer gzip of a real release stores them much as they are.
fn write_tarball(path: &Path) -> io::Result<()> {
    let mut job = tar::Builder::new(Vec::new());
    append(&mut job, "job.MF", b"name: web")?;
    let mut release = tar::Builder::new(GzEncoder::new(File::create(path)?, Compression::none()));
    append(&mut release, "release.MF", b"name: big\nversion: '1'\njobs: [{name: web}]")?;
    append(&mut release, "jobs/web.tgz", &job.into_inner()?)?;
    release.append_data(
        &mut header(PACKAGE_BYTES),
        "packages/big.tgz",
        io::repeat(b'x').take(PACKAGE_BYTES),
    )?;
    release.into_inner()?.finish().map(drop)
}

fn append(archive: &mut tar::Builder<impl Write>, name: &str, bytes: &[u8]) -> io::Result<()> {
    archive.append_data(&mut header(bytes.len() as u64), name, bytes)
}

fn header(size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_size(size);
    header
}

/// Answers every request with the file, until the benchmark ends.
fn serve(path: PathBuf) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            BufReader::new(&socket).lines().map_while(Result::ok).find(String::is_empty);
            let file = File::open(&path).unwrap();
            let size = file.metadata().unwrap().len();
            write!(socket, "HTTP/1.1 200 OK\r\nContent-Length: {size}\r\nConnection: close\r\n\r\n").unwrap();
            io::copy(&mut BufReader::with_capacity(1 << 20, file), &mut socket).unwrap();
        }
    });
    address
}
