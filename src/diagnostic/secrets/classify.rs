//! Which names and texts look like credentials, and which like addresses.

use std::net::IpAddr;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// These also end a longer word, as in `PGPASSWORD`.
const CREDENTIALS: [&str; 7] =
    ["password", "passwd", "passphrase", "secret", "token", "apikey", "credential"];
const SHORT_CREDENTIALS: [&str; 7] = ["pass", "pwd", "pw", "pin", "psk", "cred", "authorization"];
/// The words that make the `key` after them a credential.
const KINDS_OF_KEY: [&str; 13] = [
    "private",
    "secret",
    "api",
    "access",
    "encryption",
    "signing",
    "license",
    "master",
    "account",
    "auth",
    "shared",
    "session",
    "hmac",
];
/// These follow a credential's name and leave it one, as in `secret_key_base`.
const FORMS: [&str; 10] = ["base", "base64", "b64", "hash", "value", "data", "pem", "old", "new", "plain"];

/// The lower-case words of a name in any style, less their numbers and plural endings.
fn stems(name: &str) -> Vec<String> {
    let stem = |word: &str| {
        let letters = if FORMS.contains(&word) {
            word
        } else {
            word.trim_end_matches(|end: char| end.is_ascii_digit())
        };
        letters.strip_suffix('s').filter(|stem| !stem.ends_with('s')).unwrap_or(letters).to_owned()
    };
    crate::diagnostic::words(name).iter().map(|word| stem(word)).filter(|word| !word.is_empty()).collect()
}

fn is_credential_word(word: &str) -> bool {
    SHORT_CREDENTIALS.contains(&word) || CREDENTIALS.iter().any(|credential| word.ends_with(credential))
}

/// Whether what is under this key is a credential. `token_ttl` and `password_file` only speak of one.
pub(crate) fn names_credential(key: &str) -> bool {
    // Most keys are ruled out by their letters, and a document has many.
    let is_telling = |letters: &[u8]| {
        let letters = [0, 1, 2].map(|at| letters[at].to_ascii_lowercase());
        matches!(&letters, b"pas" | b"pwd" | b"pin" | b"psk" | b"sec" | b"tok" | b"key" | b"cre" | b"aut")
    };
    if !key.as_bytes().windows(3).any(is_telling)
        && !key.as_bytes().windows(2).any(|letters| letters.eq_ignore_ascii_case(b"pw"))
    {
        return false;
    }
    let words = stems(key);
    let end = words.iter().rposition(|word| !FORMS.contains(&word.as_str())).map_or(0, |last| last + 1);
    match &words[..end] {
        [.., kind, last] if last == "key" => KINDS_OF_KEY.iter().any(|known| kind.ends_with(known)),
        // nginx's `proxy_pass`, and the API server's modes of authorization.
        [.., before, last] if (before == "proxy" && last == "pass") || last == "authorization" => false,
        [.., last] => {
            is_credential_word(last) || KINDS_OF_KEY.iter().any(|kind| last.strip_prefix(kind) == Some("key"))
        }
        [] => false,
    }
}

/// Whether a variable's name has anything of a credential about it. It errs towards yes.
pub(crate) fn variable_names_credential(name: &str) -> bool {
    let is_telling = |word: &String| ["key", "salt"].contains(&word.as_str()) || is_credential_word(word);
    names_credential(name) || stems(name).iter().any(is_telling)
}

/// Whether a text under a credential's key stands for having none. `*` and `!` are crypt's locked passwords.
pub(crate) fn is_no_password(text: &str) -> bool {
    ["", "*", "!", "!!", "true", "false", "null", "~"].contains(&text.trim())
}

/// The parts of a text that are credentials wherever it is: a private key, or a password in a URL, a DSN, a
/// command line or a configuration.
pub(crate) fn credential_ranges(text: &str) -> Vec<Range<usize>> {
    /// In each, the last group that matches is the credential.
    static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
        let shapes = [
            r"://[^/:@\s]*:([^/@\s]+)@",
            r"://[^/:@\s]*:([^@\s0-9/][^@\s]*)@",
            r"(?:https?://)([^/:@\s]+)@",
            r"(?:^|\s)[0-9A-Za-z_.()-]+:([^\s]+)@(?:tcp\(|unix\(|/)",
            r"thin:[0-9A-Za-z_]+/([^@\s]+)@",
            r"(?:Bearer|Basic) ([0-9A-Za-z_.=+/-]{16,})",
            r"[?&](?:sig|[A-Za-z-]*[Ss]ignature)=([^&\s]+)",
        ];
        Regex::new(&shapes.join("|")).expect("it is valid")
    });
    if memchr::memchr3(b' ', b':', b'=', text.as_bytes()).is_none() {
        return Vec::new();
    } else if text.contains("PRIVATE KEY-----") || text.contains("PRIVATE KEY BLOCK-----") {
        return Vec::from_iter(Some(0..text.len()));
    }
    let mut ranges = assigned_credentials(text);
    if memchr::memchr2(b'@', b'?', text.as_bytes()).is_some()
        || text.contains("Bearer ")
        || text.contains("Basic ")
    {
        ranges.extend(
            SHAPES.captures_iter(text).filter_map(|found| Some(found.iter().flatten().last()?.range())),
        );
    }
    // What a shell or a template will fill in is not the credential itself.
    ranges.retain(|range| {
        !text[range.clone()].starts_with(['$', '<', '{']) && !is_no_password(&text[range.clone()])
    });
    ranges
}

/// The values in `password=…`, `password: …` and `--password …`.
fn assigned_credentials(text: &str) -> Vec<Range<usize>> {
    let is_name = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    let mut ranges = Vec::new();
    for at in memchr::memchr3_iter(b'=', b':', b' ', text.as_bytes()) {
        let before = text[..at].strip_suffix(['"', '\'']).unwrap_or(&text[..at]);
        let name = &before[before.trim_end_matches(is_name).len()..];
        let after = &text[at + 1..];
        let assigns = match &text[at..=at] {
            " " => name.starts_with("--") && !after.starts_with('-'),
            ":" => after.starts_with([' ', '"']),
            _ => true,
        };
        if assigns && names_credential(name) {
            let value = after.trim_start_matches([' ', '"', '\'']);
            let start = text.len() - value.len();
            ranges.push(
                start..start + value.find([' ', '\n', '&', ';', '"', '\'', ',']).unwrap_or(value.len()),
            );
        }
    }
    ranges
}

/// Whether a text has a credential written in it. A placeholder is none.
pub(crate) fn holds_credential(text: &str) -> bool {
    credential_ranges(text).into_iter().any(|range| !text[range].starts_with("(("))
}

/// Whether `text`, written under the key `name`, is surely a credential, and not the path or URL of one.
pub(crate) fn is_inline_secret(name: &str, text: &str) -> bool {
    let is_path = text.starts_with('/')
        && text.bytes().all(|byte| !byte.is_ascii_uppercase() && !b"+=".contains(&byte));
    let is_reference = is_no_password(text) || is_path || text.contains("((") || text.contains("://");
    (names_credential(name) && !is_reference) || holds_credential(text)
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
            && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'*'))
    };
    let top_is_word =
        host.rsplit_once('.').is_some_and(|(_, top)| top.bytes().all(|byte| byte.is_ascii_lowercase()));
    host == "localhost"
        || is_ip(host.trim_matches(['[', ']']))
        || (top_is_word && host.split('.').all(is_label))
}
