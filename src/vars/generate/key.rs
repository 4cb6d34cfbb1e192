//! RSA keys and their encodings.

use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rsa::{KeyPair, KeySize};
use aws_lc_rs::signature::KeyPair as _;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use md5::{Digest, Md5};
use pkcs8::der::Encode;
use pkcs8::der::asn1::UintRef;
use rcgen::PublicKeyData;

use super::crypto_failure;
use crate::diagnostic::Result;
use crate::yaml::Node;

/// 65537, the exponent of every key that is made here.
const EXPONENT: [u8; 3] = [1, 0, 1];

pub struct Key {
    /// PKCS#1.
    pub private: Vec<u8>,
    pub modulus: Vec<u8>,
    /// PKCS#1.
    public: Vec<u8>,
}

impl Key {
    pub fn generate(bits: usize) -> Result<Self> {
        let size = match bits {
            4096 => KeySize::Rsa4096,
            3072 => KeySize::Rsa3072,
            _ => KeySize::Rsa2048,
        };
        let pair = KeyPair::generate(size).map_err(crypto_failure)?;
        let wrapped = pair.as_der().map_err(crypto_failure)?;
        let info = pkcs8::PrivateKeyInfoRef::try_from(wrapped.as_ref()).map_err(crypto_failure)?;
        Ok(Self {
            private: info.private_key.as_bytes().to_vec(),
            modulus: pair.public_key().modulus().big_endian_without_leading_zero().to_vec(),
            public: pair.public_key().as_ref().to_vec(),
        })
    }

    /// A key that parses but cannot be used: its numbers are whatever `fill` gives.
    pub fn imitation(mut fill: impl FnMut(&mut [u8])) -> Result<Self> {
        let mut number = |length: usize| {
            let mut bytes = vec![0; length];
            fill(&mut bytes);
            bytes[0] |= 0x80;
            bytes[length - 1] |= 1;
            bytes
        };
        let sequence = |numbers: &[Vec<u8>]| {
            numbers.iter().map(|number| UintRef::new(number)).collect::<Result<Vec<_>, _>>()?.to_der()
        };
        let modulus = number(256);
        let mut numbers = vec![vec![0], modulus.clone(), EXPONENT.to_vec()];
        numbers.extend([255, 128, 128, 128, 128, 128].map(number));
        let (private, public) = (sequence(&numbers), sequence(&numbers[1..3]));
        Ok(Self {
            private: private.map_err(crypto_failure)?,
            modulus,
            public: public.map_err(crypto_failure)?,
        })
    }

    pub fn private_pem(&self) -> String {
        pem("RSA PRIVATE KEY", &self.private)
    }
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
pub fn public_fields(key: &Key, ssh: bool) -> Node {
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

pub fn pem(label: &str, der: &[u8]) -> String {
    pem::encode_config(
        &pem::Pem::new(label, der),
        pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF),
    )
}
