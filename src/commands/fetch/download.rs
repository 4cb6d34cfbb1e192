//! Downloads a release's tarball, and keeps its jobs in memory.
//!
//! The tarball is never stored. One thread reads it and unpacks the jobs, while a second takes its digest.

use std::io::{self, BufRead, ErrorKind, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::network::{Attempt, Network};
use crate::bosh::release::{Digest, JobFiles, Url, read_tarball};
use crate::diagnostic::{Diagnostic, Result, Rule};

/// As many as a director follows.
const MOST_REDIRECTS: u32 = 9;
const CHUNK_BYTES: usize = 256 << 10;
/// How far the download may run ahead of its digest.
const CHUNKS_AHEAD: usize = 4;
/// This stops a server that never does. The largest public releases have a few gigabytes.
const MOST_BYTES: u64 = 64 << 30;

/// Is told how many bytes have come, and how many the server announced.
pub(super) type OnProgress<'a> = &'a (dyn Fn(u64, Option<u64>) + Sync);

pub(super) struct Downloader<'a> {
    agent: Agent,
    network: &'a Network,
}

impl<'a> Downloader<'a> {
    /// Takes the proxy from the environment, and trusts the system's certificate authorities.
    pub(super) fn new(network: &'a Network) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()));
        let timeout = Some(network.timeout);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("jobsmith/", env!("CARGO_PKG_VERSION")))
            .max_redirects(MOST_REDIRECTS)
            .timeout_resolve(timeout)
            .timeout_connect(timeout)
            .timeout_per_read(timeout)
            .timeout_per_write(timeout);
        Self { agent: config.build().new_agent(), network }
    }

    /// Returns the jobs only once the whole file has come and has the `expected` digest.
    pub(super) fn jobs(
        &self,
        url: &Url,
        expected: Option<&Digest>,
        progress: OnProgress,
    ) -> Result<JobFiles> {
        self.network.with_retries(|| self.attempt(url, expected, progress))
    }

    fn attempt(
        &self,
        url: &Url,
        expected: Option<&Digest>,
        progress: OnProgress,
    ) -> Result<JobFiles, Attempt> {
        let response =
            self.agent.get(url.with_credentials()).call().map_err(|error| self.failure(url, error))?;
        let size = response.body().content_length();
        let (chunks, to_hash) = mpsc::sync_channel::<Arc<Vec<u8>>>(CHUNKS_AHEAD);
        thread::scope(|threads| {
            let hashing = threads.spawn(move || {
                let mut hasher = expected?.algorithm.hasher();
                for chunk in to_hash {
                    hasher.update(&chunk);
                }
                Some(hasher.finish())
            });
            let mut body = Body {
                stream: response.into_body().into_reader(),
                chunk: Arc::default(),
                consumed: 0,
                received: 0,
                size,
                chunks,
                progress,
                network: self.network,
                error: None,
            };
            let jobs = read_tarball(&url.to_string(), &mut body, size);
            if let Err(refusal) = &jobs
                && refusal.is(Rule::Limit)
            {
                return Err(refusal.clone().into());
            }
            body.finish().map_err(|error| self.failure(url, error.into()))?;
            match expected.zip(hashing.join().expect("hashing does not panic")) {
                Some((expected, actual)) if actual != *expected => {
                    Err(wrong_digest(url, expected, &actual, jobs.as_ref().ok()).into())
                }
                _ => Ok(jobs?),
            }
        })
    }

    /// Only errors that cannot hold a URL are quoted, since a redirect's may have credentials too.
    fn failure(&self, url: &Url, error: ureq::Error) -> Attempt {
        use ureq::Error;
        let through =
            if self.agent.config().proxy().is_some() { "; a proxy is set in the environment" } else { "" };
        let failed = |what: &str| Diagnostic::new(Rule::Fetch, format!("{url} {what}"));
        let unreachable = |why: &dyn std::fmt::Display| failed(&format!("cannot be reached: {why}{through}"));
        match error {
            Error::StatusCode(status @ (408 | 429 | 500..)) => Attempt::Again(failed(&answered(status))),
            Error::StatusCode(status @ (401 | 403)) => Attempt::Final(
                failed(&answered(status))
                    .help("a user and password go in the URL: https://USER:PASSWORD@HOST/…"),
            ),
            Error::StatusCode(status) => Attempt::Final(failed(&answered(status))),
            Error::Timeout(_) => Attempt::Again(self.network.timed_out(url)),
            Error::TooManyRedirects => {
                Attempt::Final(failed(&format!("redirects over {MOST_REDIRECTS} times")))
            }
            Error::Io(error) if error.get_ref().is_some_and(|cause| cause.is::<rustls::Error>()) => {
                Attempt::Final(untrusted(unreachable(&error)))
            }
            Error::Rustls(error) => Attempt::Final(untrusted(unreachable(&error))),
            Error::Io(error) => match error.kind() {
                ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => {
                    Attempt::Again(failed("closed the connection before the end of the file"))
                }
                ErrorKind::FileTooLarge => {
                    Attempt::Final(Diagnostic::over_limit(url, (MOST_BYTES >> 30) as usize, "GiB"))
                }
                _ => Attempt::Again(unreachable(&error)),
            },
            Error::HostNotFound | Error::ConnectionFailed | Error::ConnectProxyFailed(_) | Error::Tls(_) => {
                Attempt::Again(unreachable(&error))
            }
            Error::Http(_) | Error::BadUri(_) => Attempt::Final(
                failed("is not a valid URL, or redirects to one that is not")
                    .help("percent-encode spaces, and any `/`, `?` or `#` in a password"),
            ),
            _ => Attempt::Again(failed("gave an answer that is not valid HTTP")),
        }
    }
}

fn answered(status: u16) -> String {
    let reason = ureq::http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
    format!("answered {status} {}", reason.unwrap_or_default()).trim_end().to_owned()
}

fn untrusted(error: Diagnostic) -> Diagnostic {
    error.help("to trust a private certificate authority, add it to the system's, or on Linux name it in SSL_CERT_FILE")
}

/// The usual cause is a new version beside the old digest, so the error says what the file is.
fn wrong_digest(url: &Url, expected: &Digest, actual: &Digest, jobs: Option<&JobFiles>) -> Diagnostic {
    let error = Diagnostic::new(Rule::ReleaseDigest, format!("{url} does not have the digest in `sha1`"))
        .note(format!("expected {expected}"))
        .note(format!("received {actual}"));
    match jobs {
        Some(jobs) => error.note(format!("the file says that it is {}", jobs.manifest)),
        None => error.note("the file is not a release tarball"),
    }
}

/// A response's body, each chunk of which also goes to be hashed.
struct Body<'a, R> {
    stream: R,
    chunk: Arc<Vec<u8>>,
    /// How much of `chunk` has been read.
    consumed: usize,
    received: u64,
    size: Option<u64>,
    chunks: SyncSender<Arc<Vec<u8>>>,
    progress: OnProgress<'a>,
    network: &'a Network,
    /// Why the transfer failed. To the reader of the tarball that looks like a broken file.
    error: Option<io::Error>,
}

impl<R: Read> Body<'_, R> {
    /// Reads the rest, and says whether the transfer worked.
    fn finish(mut self) -> io::Result<()> {
        while let Ok([_, ..]) = self.fill_buf() {
            self.consumed = self.chunk.len();
        }
        self.error.map_or(Ok(()), Err)
    }

    fn receive(&mut self) -> io::Result<()> {
        self.network.check_cancelled().map_err(io::Error::other)?;
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        let count = self.stream.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut chunk)?;
        self.received += count as u64;
        if self.size.unwrap_or(self.received) > MOST_BYTES {
            return Err(ErrorKind::FileTooLarge.into());
        }
        (self.progress)(self.received, self.size);
        (self.chunk, self.consumed) = (Arc::new(chunk), 0);
        // This fails if there is no digest to take.
        let _ = self.chunks.send(self.chunk.clone());
        Ok(())
    }
}

impl<R: Read> BufRead for Body<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.error.is_none() && self.consumed == self.chunk.len() {
            self.error = self.receive().err();
        }
        match self.error {
            Some(_) => Err(io::Error::other("the transfer failed")),
            None => Ok(&self.chunk[self.consumed..]),
        }
    }

    fn consume(&mut self, count: usize) {
        self.consumed += count;
    }
}

impl<R: Read> Read for Body<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
