//! Which names and values are secret.

use std::net::IpAddr;

const CREDENTIALS: [&str; 7] = ["password", "passwd", "passphrase", "secret", "token", "apikey", "pass"];
/// The words that make the `key` after them a credential.
const KINDS_OF_KEY: [&str; 7] = ["private", "secret", "api", "access", "encryption", "signing", "license"];

fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character.to_ascii_lowercase() } else { ' ' });
        previous = character;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether a variable's name has anything of a credential about it. It errs towards yes.
pub(crate) fn mentions_credential(name: &str) -> bool {
    words(name).iter().any(|word| {
        ["key", "keys", "pw", "pwd", "pin", "creds", "credential", "credentials", "salt"]
            .contains(&word.as_str())
            || CREDENTIALS.iter().any(|credential| word.contains(credential))
    })
}

/// Whether `text`, written under the key `name`, is a credential. It errs towards no.
pub(crate) fn is_inline_secret(name: &str, text: &str) -> bool {
    if text.contains("PRIVATE KEY-----") {
        return true;
    }
    let names_credential = match words(name).as_slice() {
        [.., kind, last] if last == "key" => KINDS_OF_KEY.contains(&kind.as_str()),
        [.., last] => CREDENTIALS.contains(&last.as_str()),
        [] => false,
    };
    let is_url_with_password = || {
        let authority = text.split_once("://").and_then(|(_, rest)| rest.split(['/', ' ', '\n']).next());
        authority
            .and_then(|authority| authority.rsplit_once('@')?.0.split_once(':'))
            .is_some_and(|(_, password)| !password.is_empty())
    };
    let is_reference = text.is_empty() || text.starts_with('/') || text.contains("((");
    !is_reference && ((names_credential && !text.contains("://")) || is_url_with_password())
}

/// An IP address or range, a dotted host name, or a URL with neither credentials nor a path.
pub(crate) fn is_address(text: &str) -> bool {
    let is_ip = |text: &str| text.trim().parse::<IpAddr>().is_ok();
    if is_ip(text)
        || text.parse::<ipnet::IpNet>().is_ok()
        || text.split_once('-').is_some_and(|(a, b)| is_ip(a) && is_ip(b))
    {
        return true;
    }
    let rest =
        text.split_once("://").filter(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_lowercase()));
    let authority = rest.map_or(text, |(_, rest)| rest.trim_end_matches('/'));
    let host = authority
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(authority, |(host, _)| host);
    let is_label = |label: &str| {
        (1..64).contains(&label.len())
            && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'*'))
    };
    let top_is_word =
        host.rsplit_once('.').is_some_and(|(_, top)| top.bytes().all(|byte| byte.is_ascii_lowercase()));
    host == "localhost"
        || is_ip(host.trim_matches(['[', ']']))
        || (top_is_word && host.split('.').all(is_label))
}
