//! Filters that work on data: maps, numbers, addresses, flags and certificates.

use minijinja::{Environment, Error, State, Value};

use crate::bosh::vars::alternative_names;
use crate::engines::jinja::error::invalid;
use crate::engines::jinja::value::{to_node, to_value, unspelled};
use crate::engines::process::{self, Issued};

pub(super) fn register(environment: &mut Environment) {
    environment.add_filter("merge", merge);
    environment.add_filter("number", |value: &Value| match unspelled(value) {
        number if number.is_number() => Ok(number),
        other => Err(invalid(format!("a value of type {} is not a number", other.kind()))),
    });
    environment.add_filter("url_host", |address: &str| match address.contains(':') {
        true => format!("[{address}]"),
        false => address.to_owned(),
    });
    environment.add_filter("first_address", process::first_address);
    environment.add_filter("flag", |state: &State, args: &Value, name: &str| {
        Ok::<_, Error>(process::last_flag(&to_node(state, args)?, name))
    });
    environment.add_filter("alternative_names", alternative_names);
    environment.add_filter("valid_for", process::valid_for);
    environment.add_filter("reissue", reissue);
    environment.add_function("fail", |message: String| Err::<Value, _>(invalid(message)));
}

fn merge(state: &State, base: &Value, over: &Value) -> Result<Value, Error> {
    let (base, over) = (to_node(state, base)?, to_node(state, over)?);
    if let Some(other) = [&base, &over].into_iter().find(|side| side.as_map().is_none()) {
        return Err(other.mismatch("a value to merge", "a map").into());
    }
    Ok(to_value(&base.merged_removing_nulls(&over)))
}

/// What one signature costs, so that a loop cannot make them without end.
const SIGNING_STEPS: u64 = 20_000;

fn reissue(state: &State, args: &[Value]) -> Result<Value, Error> {
    let (model, name, organization, ca, ca_key): (&str, &str, &str, &str, &str) =
        minijinja::value::from_args(args)?;
    state.consume_fuel(SIGNING_STEPS)?;
    let issued = process::reissue(model, name, organization, ca, ca_key).map_err(invalid)?;
    Ok(Value::from(issued.map(|Issued { certificate, private_key }| {
        Value::from_pairs([("certificate", certificate), ("private_key", private_key)])
    })))
}
