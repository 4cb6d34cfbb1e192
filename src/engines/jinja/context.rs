//! The names that a template sees: `p`, `link`, `spec`, `job` and `process`.
//!
//! [`Shared`] holds what is the same on every instance, and a [`Scope`] adds one instance to it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use minijinja::value::{Enumerator, Kwargs, Object, ValueKind, from_args};
use minijinja::{Error, ErrorKind, State, Value};

use super::error::invalid;
use super::quoting::Language;
use super::value::{to_value, with_method_p};
use super::writing::LANGUAGE;
use crate::bosh::plan::{Instance, Link, PlannedJob, Query};
use crate::diagnostic::Diagnostic;
use crate::engines::Missing;
use crate::yaml::Node;

/// Looking a name up costs no fuel, so the length and the number of names are bounded.
const NAME_BYTES: usize = 1024;
const MOST_NAMES: usize = 100;

/// What is the same on every instance.
#[derive(Debug)]
pub(super) struct Shared {
    p: Value,
    link: Value,
    job: Value,
    spec: Node,
}

impl Shared {
    pub(super) fn new(job: &PlannedJob, root: &str) -> Self {
        let (properties, links) = (job.properties.clone(), job.links.clone());
        let mut spec = job.context.clone();
        if let Some(spec) = spec.as_map_mut() {
            let links = links.iter().map(|(name, link)| (name.as_str(), link.data.clone()));
            spec.extend([("properties".into(), properties.clone()), ("links".into(), Node::map(links))]);
        }
        let link = move |args: &[Value]| {
            let (name, fallback) = name_and_fallback(args)?;
            let name = short_name(name)?;
            let found = links.iter().find(|(known, _)| known == name);
            found
                .map(|(name, link)| Value::from_object(LinkView { name: name.clone(), link: link.clone() }))
                .or(fallback)
                .ok_or_else(|| Missing::Link(name.to_owned()).into())
        };
        Self {
            p: Value::from_function(move |args: &[Value]| property(&properties, None, args)),
            link: Value::from_function(link),
            job: paths(&job.spec.name, root.trim_end_matches('/')),
            spec,
        }
    }
}

fn paths(name: &str, root: &str) -> Value {
    Value::from_pairs([
        ("name", name.to_owned()),
        ("root", root.to_owned()),
        ("dir", format!("{root}/jobs/{name}")),
        ("packages_dir", format!("{root}/packages")),
        ("data_dir", format!("{root}/data/{name}")),
        ("store_dir", format!("{root}/store/{name}")),
        ("run_dir", format!("{root}/sys/run/{name}")),
        ("log_dir", format!("{root}/sys/log/{name}")),
    ])
}

/// `none` is a fallback too, so an optional argument would not do.
fn name_and_fallback(args: &[Value]) -> Result<(&Value, Option<Value>), Error> {
    match args {
        [] => Err(ErrorKind::MissingArgument.into()),
        [name] => Ok((name, None)),
        [name, fallback] if !fallback.is_kwargs() => Ok((name, Some(fallback.clone()))),
        _ => Err(Error::new(ErrorKind::TooManyArguments, "it takes a name and, by position, a fallback")),
    }
}

fn short_name(name: &Value) -> Result<&str, Error> {
    let (name,): (&str,) = from_args(std::slice::from_ref(name))?;
    if name.len() > NAME_BYTES {
        return Err(Diagnostic::over_limit("a name", NAME_BYTES, "bytes").into());
    }
    Ok(name)
}

/// `p`: the property of one name, or the first of a list of names that has a value.
fn property(properties: &Node, link: Option<&str>, args: &[Value]) -> Result<Value, Error> {
    let (names, fallback) = name_and_fallback(args)?;
    let names: Vec<Value> = match names.kind() {
        ValueKind::Seq | ValueKind::Iterable => names.try_iter()?.take(MOST_NAMES + 1).collect(),
        _ => vec![names.clone()],
    };
    if !(1..=MOST_NAMES).contains(&names.len()) {
        return Err(invalid(format!("`p` takes from 1 to {MOST_NAMES} names")));
    }
    let names = names.iter().map(short_name).collect::<Result<Vec<_>, _>>()?;
    let found = names.iter().filter_map(|name| properties.dig(name)).find(|node| !node.is_null());
    found.map(to_value).or(fallback).ok_or_else(|| {
        let names = names.into_iter().map(str::to_owned).collect();
        match link {
            Some(link) => Missing::LinkProperty { link: Some(link.to_owned()), names }.into(),
            None => Missing::Property(names).into(),
        }
    })
}

/// What templates see on one instance. It notes whether they read anything of the instance's own.
#[derive(Clone, Debug)]
pub(super) struct Scope {
    shared: Arc<Shared>,
    instance: Node,
    /// The process, and whether it differs between instances.
    process: Option<(Node, bool)>,
    read_instance: Arc<AtomicBool>,
    /// That of the template that is run in this scope.
    language: Option<Language>,
}

impl Scope {
    pub(super) fn new(shared: Arc<Shared>, instance: &Instance) -> Self {
        Self {
            shared,
            instance: instance.context.clone(),
            process: None,
            read_instance: Arc::default(),
            language: None,
        }
    }

    /// The same scope, for a template in this language.
    pub(super) fn writing(&self, language: Option<Language>) -> Self {
        Self { language, ..self.clone() }
    }

    /// Gives templates a `process`. If it `varies` between instances, so does whatever reads it.
    pub(super) fn set_process(&mut self, process: &Node, varies: bool) {
        self.process = Some((process.clone(), varies));
    }

    /// Whether anything rendered since the last call may differ on another instance.
    pub(super) fn take_varies(&self) -> bool {
        self.read_instance.swap(false, Ordering::Relaxed)
    }
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        match key {
            "p" => Some(self.shared.p.clone()),
            "link" => Some(self.shared.link.clone()),
            "job" => Some(self.shared.job.clone()),
            "spec" => Some(Value::from_object(Spec(self.clone()))),
            "process" => self.process.as_ref().map(|_| Value::from_object(Process(self.clone()))),
            LANGUAGE => self.language.map(|language| language.name().into()),
            _ => None,
        }
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Str(&["p", "link", "spec", "job", "process"])
    }
}

#[derive(Debug)]
struct Spec(Arc<Scope>);

impl Object for Spec {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (scope, key) = (&self.0, key.as_str()?);
        let own = scope.instance.get(key).inspect(|_| scope.read_instance.store(true, Ordering::Relaxed));
        own.or_else(|| scope.shared.spec.get(key)).map(to_value)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.shared.spec.keys().map(Value::from).collect())
    }
}

/// Importing a file looks up every name that its macros use, so only reading a key counts as a read.
#[derive(Debug)]
struct Process(Arc<Scope>);

impl Object for Process {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (process, varies) = self.0.process.as_ref()?;
        self.0.read_instance.fetch_or(*varies, Ordering::Relaxed);
        process.get(key.as_str()?).map(to_value)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(
            self.0.process.iter().flat_map(|(process, _)| process.keys()).map(Value::from).collect(),
        )
    }
}

struct LinkView {
    name: String,
    link: Arc<Link>,
}

impl LinkView {
    fn property(&self, args: &[Value]) -> Result<Value, Error> {
        let properties = self.link.data.get("properties").cloned().unwrap_or_default();
        property(&properties, Some(&self.name), args)
    }
}

impl fmt::Debug for LinkView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "link({:?})", self.name)
    }
}

impl Object for LinkView {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (key, view) = (key.as_str()?, self.clone());
        let node = self.link.data.get(key)?;
        Some(match key {
            // As in ERB, an instance has the properties of its link.
            "instances" => {
                with_method_p(node, Value::from_function(move |args: &[Value]| view.property(args)))
            }
            _ => to_value(node),
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.link.data.keys().map(Value::from).collect())
    }

    fn call_method(self: &Arc<Self>, _: &mut State, method: &str, args: &[Value]) -> Result<Value, Error> {
        match method {
            "p" => self.property(args),
            "address" => {
                let (criteria,): (Kwargs,) = from_args(args)?;
                let query = Query {
                    azs: criteria.get::<Option<_>>("azs")?.unwrap_or_default(),
                    status: criteria.get("status")?,
                    initial_health_check: criteria.get("initial_health_check")?,
                    uuid: criteria.get("uuid")?,
                };
                criteria.assert_all_used()?;
                self.link.address(&query).map(Value::from).map_err(invalid)
            }
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }
}
