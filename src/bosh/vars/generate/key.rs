//! RSA keys and their encodings.

use aws_lc_rs::rsa::KeyPair;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use crypto_bigint::{BoxedUint, ConcatenatingMul, Lcm, Resize};
use der::Encode;
use der::asn1::UintRef;
use md5::{Digest, Md5};
use rcgen::PublicKeyData;

use super::{crypto_failure, prime};
use crate::diagnostic::Result;
use crate::yaml::Node;

/// 65537, the exponent of every key that is made here.
const EXPONENT: [u8; 3] = [1, 0, 1];

pub(crate) struct Key {
    /// PKCS#1.
    pub private: Vec<u8>,
    pub modulus: Vec<u8>,
    /// PKCS#1.
    public: Vec<u8>,
}

impl Key {
    pub(crate) fn generate(bits: usize) -> Result<Self> {
        let half = bits as u32 / 2;
        loop {
            if let Some(numbers) = numbers(prime::random(half)?, prime::random(half)?) {
                let key = Self::encode(numbers.map(|number| number.to_be_bytes_trimmed_vartime().into()))?;
                // AWS-LC checks each number against the others as it loads the key.
                KeyPair::from_der(&key.private).map_err(crypto_failure)?;
                return Ok(key);
            }
        }
    }

    /// Takes the numbers in the order of PKCS#1.
    fn encode(numbers: [Vec<u8>; 8]) -> Result<Self> {
        let sequence = |numbers: &[Vec<u8>]| {
            let integers: Result<Vec<_>, _> = numbers.iter().map(|number| UintRef::new(number)).collect();
            integers.and_then(|integers| integers.to_der()).map_err(crypto_failure)
        };
        let version = [vec![0]];
        Ok(Self {
            private: sequence(&[&version, &numbers[..]].concat())?,
            public: sequence(&numbers[..2])?,
            modulus: numbers[0].clone(),
        })
    }

    /// A key that parses but cannot be used: its numbers are whatever `fill` gives.
    pub(crate) fn imitation(mut fill: impl FnMut(&mut [u8])) -> Result<Self> {
        let number = |length: usize| {
            let mut bytes = vec![0; length];
            fill(&mut bytes);
            bytes[0] |= 0x80;
            bytes[length - 1] |= 1;
            bytes
        };
        let [n, d, p, q, dp, dq, q_inverse] = [256, 255, 128, 128, 128, 128, 128].map(number);
        Self::encode([n, EXPONENT.to_vec(), d, p, q, dp, dq, q_inverse])
    }

    pub(crate) fn private_pem(&self) -> String {
        pem("RSA PRIVATE KEY", &self.private)
    }
}

/// The numbers of PKCS#1, or nothing for the rare primes that FIPS 186 rejects.
fn numbers(p: BoxedUint, q: BoxedUint) -> Option<[BoxedUint; 8]> {
    let half = p.bits_precision();
    let e = BoxedUint::from_be_slice(&EXPONENT, 2 * half).ok()?;
    let less_one = |prime: &BoxedUint| prime.wrapping_sub(BoxedUint::one()).into_nz().into_option();
    let (p_1, q_1) = (less_one(&p)?, less_one(&q)?);
    let lambda = p_1.lcm(&q_1).resize(2 * half).into_nz().into_option()?;
    let d = e.invert_mod(&lambda).into_option()?;
    let q_inverse = q.invert_mod(&p.to_nz().into_option()?).into_option()?;
    let distance = p.wrapping_sub(&q).min(q.wrapping_sub(&p));
    let (dp, dq) = (d.rem(&p_1), d.rem(&q_1));
    (distance.bit_width() > half - 99 && d.bit_width() > half)
        .then(|| [p.concatenating_mul(&q), e, d, p, q, dp, dq, q_inverse])
}

impl PublicKeyData for Key {
    fn der_bytes(&self) -> &[u8] {
        &self.public
    }

    fn algorithm(&self) -> &'static rcgen::SignatureAlgorithm {
        &rcgen::PKCS_RSA_SHA256
    }
}

/// The value of an `rsa` variable, or of an `ssh` one.
pub(crate) fn public_fields(key: &Key, ssh: bool) -> Node {
    let mut fields = vec![("private_key", key.private_pem())];
    if ssh {
        // The modulus has its top bit set, so as a signed number it needs a zero in front.
        let parts: [&[u8]; 3] = [b"ssh-rsa", &EXPONENT, &[&[0], &*key.modulus].concat()];
        let wire: Vec<u8> =
            parts.iter().flat_map(|part| [&(part.len() as u32).to_be_bytes(), *part].concat()).collect();
        let fingerprint: Vec<_> = Md5::digest(&wire).iter().map(|byte| format!("{byte:02x}")).collect();
        fields.push(("public_key", format!("ssh-rsa {}\n", BASE64_STANDARD.encode(&wire))));
        fields.push(("public_key_fingerprint", fingerprint.join(":")));
    } else {
        fields.push(("public_key", pem("PUBLIC KEY", &key.subject_public_key_info())));
    }
    Node::map(fields.into_iter().map(|(name, text)| (name, text.into())))
}

pub(crate) fn pem(label: &str, der: &[u8]) -> String {
    pem::encode_config(
        &pem::Pem::new(label, der),
        pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF),
    )
}
