//! The filters and functions that jobsmith adds to Jinja's.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use minijinja::value::Kwargs;
use minijinja::{Environment, Error, State, Value};

use super::error::invalid;
use super::format::{self, Format};
use super::value::unspelled;
use super::{ini, to_node, to_value};
use crate::diagnostic::Result;
use crate::engines::process;
use crate::yaml::{self, Node};

pub(super) fn register(environment: &mut Environment) {
    environment.add_filter("to_yaml", |state: &State, value: &Value| {
        let document = yaml::write(&to_node(state, value)?);
        // The line that the template has this on ends the document.
        let text = document.strip_suffix('\n').unwrap_or(&document).to_owned();
        Ok::<_, Error>(written(state, &[Format::Yaml], text))
    });
    // Jinja's own `tojson` would pass unquoted into a shell script.
    for name in ["to_json", "tojson"] {
        environment.add_filter(name, |state: &State, value: &Value, options: Kwargs| {
            let pretty = options.get::<Option<bool>>("pretty")?.unwrap_or(false);
            options.assert_all_used()?;
            let text = format::json(&to_node(state, value)?, pretty)?;
            Ok::<_, Error>(written(state, &[Format::Json, Format::Yaml], text))
        });
    }
    environment.add_filter("to_ini", |state: &State, value: &Value| {
        Ok::<_, Error>(written(state, &[Format::Ini], ini::document(&to_node(state, value)?)?))
    });
    for (name, format) in [("to_shell", Format::Shell), ("to_unit", Format::Unit)] {
        environment.add_filter(name, move |state: &State, value: &Value| {
            Ok::<_, Error>(written(state, &[format], format.quote(&to_node(state, value)?)?))
        });
    }
    environment.add_filter("base64", |state: &State, value: &Value| {
        Ok::<_, Error>(base64(&to_node(state, value)?)?)
    });
    environment.add_filter("merge", |state: &State, base: &Value, over: &Value| {
        let (mut base, over) = (to_node(state, base)?, to_node(state, over)?);
        if let Some(other) = [&base, &over].into_iter().find(|side| side.as_map().is_none()) {
            return Err(Error::from(other.mismatch("a value to merge", "a map")));
        }
        merge(&mut base, &over);
        Ok(to_value(&base))
    });
    environment.add_filter("url_host", |address: &str| match address.contains(':') {
        true => format!("[{address}]"),
        false => address.to_owned(),
    });
    environment.add_filter("alternative_names", crate::bosh::vars::alternative_names);
    environment.add_filter("flag", |state: &State, args: &Value, name: &str| {
        Ok::<_, Error>(process::last_flag(&to_node(state, args)?, name))
    });
    environment.add_filter("valid_for", process::valid_for);
    environment.add_filter("first_address", process::first_address);
    environment.add_filter("reissue", reissue);
    environment.add_filter("number", |value: &Value| match unspelled(value) {
        number if number.is_number() => Ok(number),
        other => Err(invalid(format!("a value of type {} is not a number", other.kind()))),
    });
    environment.add_function("fail", |message: String| Err::<Value, _>(invalid(message)));
}

fn reissue(model: &str, name: &str, organization: &str, ca: &str, ca_key: &str) -> Result<Value, Error> {
    let issued = process::reissue(model, name, organization, ca, ca_key).map_err(invalid)?;
    Ok(Value::from(issued.map(|process::Issued { certificate, private_key }| {
        Value::from_pairs([("certificate", certificate), ("private_key", private_key)])
    })))
}

/// Text in one of these languages. In any other it is a string like the rest, and is quoted.
fn written(state: &State, languages: &[Format], text: String) -> Value {
    if languages.contains(&Format::current(state)) { Value::from_safe_string(text) } else { text.into() }
}

pub(super) fn base64(node: &Node) -> Result<String> {
    Ok(match &node.value {
        yaml::Value::Binary(bytes) => BASE64_STANDARD.encode(bytes),
        _ => BASE64_STANDARD.encode(format::text(node)?),
    })
}

/// As in a JSON merge patch, maps merge by key, null removes a key and all else replaces. A null
/// with nothing to remove stays, so what the base lacks passes through unchanged.
fn merge(base: &mut Node, over: &Node) {
    let (Some(map), Some(entries)) = (base.as_map_mut(), over.as_map()) else {
        return base.clone_from(over);
    };
    for (key, value) in entries {
        match map.get_mut(key) {
            Some(_) if value.is_null() => drop(map.shift_remove(key)),
            Some(existing) => merge(existing, value),
            None => drop(map.insert(key.clone(), value.clone())),
        }
    }
}
