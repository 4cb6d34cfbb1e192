//! RSA keys and their encodings. Real keys come from AWS-LC's generator.

use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rsa::{KeyPair, KeySize};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use der::asn1::UintRef;
use der::{Decode, Encode};
use md5::{Digest, Md5};
use pkcs8::PrivateKeyInfoRef;
use rcgen::PublicKeyData;

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::yaml::Node;

/// The lengths, in bits, that the bosh CLI and CredHub generate.
pub(super) const LENGTHS: [usize; 3] = [2048, 3072, 4096];

pub(super) struct RsaKey {
    /// In the form of PKCS#1.
    pub private: Vec<u8>,
    pub modulus: Vec<u8>,
    exponent: Vec<u8>,
    /// In the form of PKCS#1.
    public: Vec<u8>,
}

impl RsaKey {
    /// `bits` is one of [`LENGTHS`].
    pub(super) fn generate(bits: usize) -> Result<Self> {
        let size = match bits {
            2048 => KeySize::Rsa2048,
            3072 => KeySize::Rsa3072,
            _ => KeySize::Rsa4096,
        };
        let pkcs8 = KeyPair::generate(size).and_then(|key| key.as_der()).map_err(crypto_failure)?;
        Self::from_pkcs8(pkcs8.as_ref()).map_err(crypto_failure)
    }

    /// The first private key in PEM text, if that is an RSA key.
    pub(super) fn from_pem(text: &str) -> Option<Self> {
        let der = private_key_block(text)?;
        Self::from_pkcs1(&der).or_else(|_| Self::from_pkcs8(&der)).ok()
    }

    fn from_pkcs8(der: &[u8]) -> der::Result<Self> {
        Self::from_pkcs1(PrivateKeyInfoRef::from_der(der)?.private_key.as_bytes())
    }

    pub(super) fn from_pkcs1(der: &[u8]) -> der::Result<Self> {
        let [_version, modulus, exponent, _, _, _, _, _, _] = Vec::<UintRef>::from_der(der)?[..] else {
            return Err(der::ErrorKind::Failed.into());
        };
        Ok(Self {
            private: der.to_vec(),
            modulus: modulus.as_bytes().to_vec(),
            exponent: exponent.as_bytes().to_vec(),
            public: vec![modulus, exponent].to_der()?,
        })
    }

    pub(super) fn private_pem(&self) -> String {
        pem("RSA PRIVATE KEY", &self.private)
    }

    pub(super) fn public_pem(&self) -> String {
        pem("PUBLIC KEY", &self.subject_public_key_info())
    }

    /// The value of an `rsa` variable.
    pub(super) fn rsa_value(&self) -> Node {
        Node::map([("private_key", self.private_pem().into()), ("public_key", self.public_pem().into())])
    }

    /// The value of an `ssh` variable.
    pub(super) fn ssh_value(&self, comment: Option<&str>) -> Node {
        let mut wire = Vec::new();
        for part in [b"ssh-rsa".as_slice(), &self.exponent, &self.modulus] {
            // These numbers are signed, so one whose top bit is set needs a zero in front.
            let sign = if part[0] >= 0x80 { &[0][..] } else { &[] };
            wire.extend(((sign.len() + part.len()) as u32).to_be_bytes());
            wire.extend(sign.iter().chain(part));
        }
        let comment = comment.map(|comment| format!(" {comment}")).unwrap_or_default();
        let fingerprint: Vec<_> = Md5::digest(&wire).iter().map(|byte| format!("{byte:02x}")).collect();
        Node::map([
            ("private_key", self.private_pem().into()),
            ("public_key", format!("ssh-rsa {}{comment}\n", BASE64_STANDARD.encode(&wire)).into()),
            ("public_key_fingerprint", fingerprint.join(":").into()),
        ])
    }
}

impl PublicKeyData for RsaKey {
    fn der_bytes(&self) -> &[u8] {
        &self.public
    }

    fn algorithm(&self) -> &'static rcgen::SignatureAlgorithm {
        &rcgen::PKCS_RSA_SHA256
    }
}

/// The first private key in PEM text, of any algorithm, ready to sign.
pub(super) fn signing_key(text: &str) -> Option<rcgen::KeyPair> {
    rcgen::KeyPair::try_from(private_key_block(text)?).ok()
}

/// The public half of the first private key in PEM text, as a certificate holds it.
pub(crate) fn public_key_of(text: &str) -> Option<Vec<u8>> {
    // Loading an RSA key to sign checks all of its numbers, which is slow.
    match RsaKey::from_pem(text) {
        Some(key) => Some(key.public),
        None => Some(signing_key(text)?.der_bytes().to_vec()),
    }
}

fn private_key_block(text: &str) -> Option<Vec<u8>> {
    let block = pem::parse_many(text).ok()?.into_iter().find(|block| block.tag().ends_with("PRIVATE KEY"))?;
    Some(block.into_contents())
}

pub(super) fn pem(label: &str, der: &[u8]) -> String {
    let config = pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF);
    pem::encode_config(&pem::Pem::new(label, der), config)
}

pub(super) fn crypto_failure(error: impl std::fmt::Debug) -> Diagnostic {
    Diagnostic::new(Rule::Variable, format!("the cryptography library failed: {error:?}"))
}
