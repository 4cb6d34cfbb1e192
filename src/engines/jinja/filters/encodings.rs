//! Filters that write a value in some format: documents, quoted words, base64 and digests.

use aws_lc_rs::digest;
use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::BASE64_STANDARD;
use md5::{Digest as _, Md5};
use minijinja::value::Kwargs;
use minijinja::{Environment, Error, State, Value};

use crate::diagnostic::Result;
use crate::engines::jinja::error::invalid;
use crate::engines::jinja::quoting::{self, Content, Language, scalar_text};
use crate::engines::jinja::value::to_node;
use crate::engines::jinja::writing::{language, mark, string_of};
use crate::yaml::{self, Node};

type Writer = fn(&Node) -> Result<String>;

const WRITERS: [(&str, Language, Writer); 5] = [
    ("to_yaml", Language::Yaml, yaml_document),
    ("to_toml", Language::Toml, quoting::toml_document),
    ("to_ini", Language::Ini, quoting::ini_document),
    ("to_shell", Language::Shell, |node| quoting::alone(Language::Shell, node)),
    ("to_unit", Language::Unit, |node| quoting::alone(Language::Unit, node)),
];

pub(super) fn register(environment: &mut Environment) {
    for (name, written_in, write) in WRITERS {
        environment.add_filter(name, move |state: &mut State, value: &Value| {
            let node = to_node(state, value)?;
            let text = write(&node)?;
            spelled(state, written_in, node, text)
        });
    }
    // Jinja's own `tojson` would pass unquoted into a shell script.
    for name in ["to_json", "tojson"] {
        environment.add_filter(name, |state: &mut State, value: &Value, options: Kwargs| {
            let pretty = options.get::<Option<bool>>("pretty")?.unwrap_or(false);
            options.assert_all_used()?;
            let node = to_node(state, value)?;
            let text = quoting::json_document(&node, pretty)?;
            spelled(state, Language::Json, node, text)
        });
    }
    add_for_bytes(environment, "base64", |bytes| BASE64_STANDARD.encode(bytes));
    add_for_bytes(environment, "md5", |bytes| hexadecimal(&Md5::digest(bytes)));
    for (name, algorithm) in [
        ("sha1", &digest::SHA1_FOR_LEGACY_USE_ONLY),
        ("sha256", &digest::SHA256),
        ("sha512", &digest::SHA512),
    ] {
        add_for_bytes(environment, name, move |bytes| hexadecimal(digest::digest(algorithm, bytes).as_ref()));
    }
    environment.add_filter("from_base64", from_base64);
}

/// The line that the template has this on ends the document.
fn yaml_document(node: &Node) -> Result<String> {
    let document = yaml::write(node);
    Ok(document.strip_suffix('\n').unwrap_or(&document).to_owned())
}

/// A value with its text in a language. In a file of any other language the text is a string like the
/// rest, and is quoted.
fn spelled(state: &mut State, written_in: Language, node: Node, text: String) -> Result<Value, Error> {
    match language(state) {
        Some(language) if language.reads(written_in) && !text.is_empty() => {
            let marker = mark(state, Content::Spelled(node, text.into()), None, language);
            string_of(state, marker)
        }
        Some(language) if language.reads(written_in) => string_of(state, text),
        _ => Ok(text.into()),
    }
}

fn add_for_bytes(
    environment: &mut Environment,
    name: &'static str,
    encode: impl Fn(&[u8]) -> String + Send + Sync + 'static,
) {
    environment.add_filter(name, move |state: &State, value: &Value| {
        let node = to_node(state, value)?;
        Ok::<_, Error>(match &node.value {
            yaml::Value::Binary(bytes) => encode(bytes),
            _ => encode(scalar_text(&node)?.as_bytes()),
        })
    });
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Text if the result is UTF-8, and otherwise binary data. Line breaks and missing padding are accepted.
fn from_base64(text: &str) -> Result<Value, Error> {
    let settings = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let decoder = GeneralPurpose::new(&base64::alphabet::STANDARD, settings);
    let bytes = decoder.decode(text.split_ascii_whitespace().collect::<String>());
    let bytes = bytes.map_err(|_| invalid("the text is not base64"))?;
    Ok(String::from_utf8(bytes).map_or_else(|binary| Value::from_bytes(binary.into_bytes()), Value::from))
}
