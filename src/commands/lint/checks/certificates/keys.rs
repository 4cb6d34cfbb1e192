//! A private key that does not belong to the certificate beside it.

use super::holdings::{Holdings, PemValue};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};

pub(super) fn check(job: &Holdings, findings: &Findings) {
    for neighbours in job.neighbours() {
        for key in neighbours {
            let paired: Vec<&PemValue> =
                neighbours.iter().filter(|value| value.is_paired_with(key)).collect();
            if let Some(certificate) = paired.first()
                && !paired.iter().any(|certificate| certificate.matches(key))
            {
                findings.push(mismatch(certificate, key));
            }
        }
    }
}

fn mismatch(certificate: &PemValue, key: &PemValue) -> Diagnostic {
    let message = format!("the key in `{}` does not belong to {}", key.name(), certificate.title());
    let mut error = Diagnostic::new(Rule::CertificateKeyMismatch, message)
        .at(key.origin)
        .about(Subject::Property(vec![key.name()]));
    if certificate.origin != key.origin {
        error = error.note_at(format!("`{}` is set here", certificate.name()), certificate.origin);
    }
    error.help(match certificate.variable {
        Some(variable) if key.variable != Some(variable) => {
            format!("take both from one variable, such as `{variable}`")
        }
        _ => "give the key that the certificate was issued for".to_owned(),
    })
}
