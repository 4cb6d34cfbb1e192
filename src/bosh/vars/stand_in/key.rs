//! Working RSA keys that cost no search for primes, and keep no secret.
//!
//! The keys of one [`Primes`] share a modulus. A name chooses the public exponent, so that keys differ as real ones
//! do. Where keys must match without anything saying so, they share the public exponent too, and only the way that
//! the private exponent is written differs.

use std::sync::{LazyLock, Mutex, OnceLock};

use aws_lc_rs::digest::{SHA256, digest};
use der::Encode;
use der::asn1::UintRef;
use foldhash::HashMap;
use num_bigint::BigUint;
use rcgen::{KeyPair, PublicKeyData, SigningKey};

use crate::bosh::vars::key::{RsaKey, crypto_failure};
use crate::diagnostic::Result;
use crate::source::lock;

/// For variables that have no value.
pub(super) static FOR_VARIABLES: LazyLock<Primes> = LazyLock::new(|| {
    Primes::new(
        "c88c6e8b8752fc185f30f35b131c99fc6cb0009f3d304ee3c46d828f95b13ea32c137971241683423f44df955c74e31a\
         f7442379420b301dfb436ec4c67d7a5ffa76e742c0bda983732746ab1347f8d6beb4313cef5d67c92113d55535540ca1\
         b1ca67cf14275b4b17b2c46d4d14d34bb0c35e202a4b8465",
        "edecde8d35d35bb4327bdc45ada80b317f36bcb0c32b2250588c77c5446fe30bcd7fa131cafc7ee90c222910fd18260e\
         751a30b2373d526357bff50f39f6aed7dbf087bdb690759ccd13a78341c27e113e75eed75b2d99f57f624649b9256b8b\
         2a6009ffaf301e1eb1bd6ecd4445844ffc9009d14abbddf5",
    )
});

/// For the render that finds what secrets changed. These share no line with those that they may replace.
pub(super) static FOR_SECRETS: LazyLock<Primes> = LazyLock::new(|| {
    Primes::new(
        "e1a613ada98afa3b42ac0e2b2764b2edb960c55d30c54440164ee426134ee392289b7c96a4a1b8925bd51cfc2c6f3eed\
         476b51f0d6934fd481b8ba2730c696125b0daded4912256a46f2ae43a7e0f3701d4d0a16d55f98edaf8504b27723c097\
         4be10f556afd1ec5b23542287958b6a72a73dd14c389d36b",
        "e212e52a3898dece8ba6b80c6a09e086dbaf54e0c594e41c4c446f3e3c7d5c1528858aae0364d297ef86fd798e62fa31\
         123c3c27cc67f6c7a4dcc65868d73705a84b9042889663123e32e9b879e4cf6d1dea249c20dbea910618056522c217f0\
         5b787507d0e03cefd9299512f81b182452515e3107c970f5",
    )
});

/// Two primes of 1024 bits, each one more than a multiple of 2^64.
pub(super) struct Primes {
    p: BigUint,
    q: BigUint,
    q_inverse: BigUint,
    /// A common multiple of `p - 1` and `q - 1`. It is 2^64 times below the modulus, so many private exponents
    /// that differ by multiples of it fit.
    period: BigUint,
}

impl Primes {
    /// Takes the two multipliers of 2^64, in hexadecimal.
    fn new(p: &str, q: &str) -> Self {
        let [a, b] = [p, q].map(|digits| BigUint::parse_bytes(digits.as_bytes(), 16).unwrap_or_default());
        let [p, q] = [&a, &b].map(|multiplier| (multiplier << 64_u8) + 1_u8);
        Self { q_inverse: q.modinv(&p).unwrap_or_default(), period: (a * b) << 64_u8, p, q }
    }

    /// A key that matches no key of another name.
    pub(super) fn own_key(&self, name: &str) -> Result<RsaKey> {
        // Go takes no exponent of more than 31 bits.
        self.key((number(name) >> 35) as u32 | 1 << 29 | 1, name)
    }

    /// A key with the same public half for every name.
    pub(super) fn shared_key(&self, name: &str) -> Result<RsaKey> {
        self.key(65537, name)
    }

    /// The key with the first exponent from `exponent` on that has an inverse.
    fn key(&self, exponent: u32, name: &str) -> Result<RsaKey> {
        let mut e = BigUint::from(exponent);
        let inverse = loop {
            match e.modinv(&self.period) {
                Some(inverse) => break inverse,
                None => e += 2_u8,
            }
        };
        let d = inverse + &self.period * (number(name) >> 1);
        let (dp, dq) = (&d % (&self.p - 1_u8), &d % (&self.q - 1_u8));
        let (version, n) = (BigUint::ZERO, &self.p * &self.q);
        let numbers = [&version, &n, &e, &d, &self.p, &self.q, &dp, &dq, &self.q_inverse];
        let bytes = numbers.map(BigUint::to_bytes_be);
        let integers: der::Result<Vec<_>> = bytes.iter().map(|bytes| UintRef::new(bytes)).collect();
        integers.and_then(|integers| RsaKey::from_pkcs1(&integers.to_der()?)).map_err(crypto_failure)
    }
}

fn number(name: &str) -> u64 {
    digest(&SHA256, name.as_bytes()).as_ref()[..8]
        .iter()
        .fold(0, |number, byte| number << 8 | u64::from(*byte))
}

/// Signs with an RSA key, and remembers signatures. Each environment and each edit asks for the same ones again,
/// and they are most of what stand-ins cost.
pub(super) struct Signer {
    key: RsaKey,
    loaded: OnceLock<Option<KeyPair>>,
}

/// By the digest of the public key and the message.
static SIGNATURES: LazyLock<Mutex<HashMap<Vec<u8>, Vec<u8>>>> = LazyLock::new(Mutex::default);
const SIGNATURES_KEPT: usize = 4096;

impl Signer {
    pub(super) fn new(key: RsaKey) -> Self {
        Self { key, loaded: OnceLock::new() }
    }

    /// Whether the cryptography library can sign with the key. Only a key that the user gave can fail this.
    pub(super) fn works(&self) -> bool {
        self.sign(b"").is_ok()
    }
}

impl PublicKeyData for Signer {
    fn der_bytes(&self) -> &[u8] {
        self.key.der_bytes()
    }

    fn algorithm(&self) -> &'static rcgen::SignatureAlgorithm {
        self.key.algorithm()
    }
}

impl SigningKey for Signer {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        let request = digest(&SHA256, &[self.der_bytes(), message].concat()).as_ref().to_vec();
        if let Some(known) = lock(&SIGNATURES).get(&request) {
            return Ok(known.clone());
        }
        let loaded = self.loaded.get_or_init(|| KeyPair::try_from(self.key.private.as_slice()).ok());
        let signature = loaded.as_ref().ok_or(rcgen::Error::CouldNotParseKeyPair)?.sign(message)?;
        let mut signatures = lock(&SIGNATURES);
        if signatures.len() == SIGNATURES_KEPT {
            signatures.clear();
        }
        signatures.insert(request, signature.clone());
        Ok(signature)
    }
}
