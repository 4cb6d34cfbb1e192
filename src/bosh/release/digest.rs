//! Digests as bosh writes them, such as a release's `sha1`, which may name another algorithm than SHA-1.

use std::{fmt, io};

use aws_lc_rs::digest::{self, Context};

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Algorithm {
    Sha1,
    Sha256,
    Sha512,
}

/// Displays as bosh writes it: `sha256:HEX`, or bare hex for SHA-1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Digest {
    pub algorithm: Algorithm,
    pub hex: String,
}

/// Takes the digest of all that is written to it.
pub(crate) struct Hasher(Algorithm, Context);

impl Algorithm {
    pub(crate) fn hasher(self) -> Hasher {
        let algorithm = match self {
            Self::Sha1 => &digest::SHA1_FOR_LEGACY_USE_ONLY,
            Self::Sha256 => &digest::SHA256,
            Self::Sha512 => &digest::SHA512,
        };
        Hasher(self, Context::new(algorithm))
    }

    pub(crate) fn digest(self, bytes: &[u8]) -> Digest {
        let mut hasher = self.hasher();
        hasher.update(bytes);
        hasher.finish()
    }
}

impl Digest {
    /// Reads pieces joined by `;`, and keeps the strongest, which is the only one that bosh checks.
    /// Returns `None` if no piece has an algorithm that bosh knows.
    pub(crate) fn parse(written: &str) -> Option<Self> {
        let piece = |piece: &str| {
            let (algorithm, hex) = match piece.split_once(':').unwrap_or(("sha1", piece)) {
                ("sha1", hex) => (Algorithm::Sha1, hex),
                ("sha256", hex) => (Algorithm::Sha256, hex),
                ("sha512", hex) => (Algorithm::Sha512, hex),
                _ => return None,
            };
            Some(Self { algorithm, hex: hex.to_owned() })
        };
        let pieces = written.trim().split(';').filter(|piece| !piece.is_empty());
        pieces.filter_map(piece).max_by_key(|digest| digest.algorithm)
    }

    /// Whether it has the right number of hex digits for its algorithm.
    pub(crate) fn is_well_formed(&self) -> bool {
        self.hex.len() == self.algorithm.digest(b"").hex.len()
            && self.hex.bytes().all(|digit| digit.is_ascii_hexdigit())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.algorithm {
            Algorithm::Sha1 => f.write_str(&self.hex),
            Algorithm::Sha256 => write!(f, "sha256:{}", self.hex),
            Algorithm::Sha512 => write!(f, "sha512:{}", self.hex),
        }
    }
}

impl Hasher {
    pub(crate) fn update(&mut self, bytes: &[u8]) {
        self.1.update(bytes);
    }

    pub(crate) fn finish(self) -> Digest {
        Digest { algorithm: self.0, hex: hex::encode(self.1.finish()) }
    }
}

impl io::Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
