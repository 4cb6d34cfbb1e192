//! A [`Worker`] is the conversation with one Ruby process, whose side of it is `ruby/worker.rb`.
//!
//! The process is sent each template and link once, then a job, an instance, and the templates to run on it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::process::Child;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use rustix::process::{Pid, Signal, kill_process};

use super::channel::{Channel, Message};
use super::failure::{Cause, Failure};
use super::inputs::{ErbTemplate, JobInputs, TemplateId, ruby_filename};
use super::json;
use super::limits::TIME;
use super::memo::{Address, Evaluation, Leftover};
use super::side_effects::{self, SideEffects};
use super::stopwatch::Stopwatch;
use crate::bosh::manifest::Deployer;
use crate::bosh::release::{Job, Template};
use crate::engines::names::TemplateNames;
use crate::source::Cancellation;

/// How long a worker that is out of time has to say where it is.
const INTERRUPT_TIME: Duration = Duration::from_millis(400);
/// How long a template may run line by line. Past that, the line that it has reached will do.
const TRACE_TIME: Duration = Duration::from_secs(1);
/// How many bytes of texts that are no longer in use a worker may hold.
const MOST_CLUTTER: usize = 2 << 20;
/// What a text costs Ruby besides its bytes, roughly.
const TEXT_OVERHEAD: usize = 8 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Plain,
    /// Reports every line, to find the one at which a template ends its worker.
    Trace,
}

/// A way to read a template without running it. Most renders need none, so its code is sent on first use.
#[derive(Clone, Copy)]
struct Reading {
    name: &'static str,
    code: &'static str,
}

const NAMES: Reading = Reading { name: "names", code: include_str!("ruby/names.rb") };
const BARE_CODE: Reading = Reading { name: "bare_code", code: include_str!("ruby/bare_code.rb") };

/// A process that is killed when this is dropped.
pub(super) struct RubyProcess(pub Child);

impl Drop for RubyProcess {
    fn drop(&mut self) {
        // Either fails only if the process has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(super) struct Worker {
    process: RubyProcess,
    channel: Channel,
    templates: HashMap<TemplateId, SentTemplate>,
    /// The size of each link that the process has been sent, by its number.
    links: HashMap<usize, usize>,
    /// The readings whose code it has been sent.
    readings: HashSet<&'static str>,
    /// Whether it has been sent the current job.
    pub has_job: bool,
    /// Whether a template may have changed the process for good.
    pub is_changed: bool,
}

struct SentTemplate {
    side_effects: SideEffects,
    bytes: usize,
}

impl Worker {
    pub(super) fn new(process: RubyProcess, channel: Channel) -> Self {
        Self {
            process,
            channel,
            templates: HashMap::new(),
            links: HashMap::new(),
            readings: HashSet::default(),
            has_job: false,
            is_changed: false,
        }
    }

    pub(super) fn has_died(&mut self) -> bool {
        !matches!(self.process.0.try_wait(), Ok(None))
    }

    /// Whether it holds too much besides the texts whose numbers are `in_use`.
    pub(super) fn is_cluttered(&self, in_use: &HashSet<usize>) -> bool {
        let templates = self.templates.iter().map(|((_, source), sent)| (source, &sent.bytes));
        let unused = templates.chain(&self.links).filter(|(id, _)| !in_use.contains(id));
        unused.map(|(_, bytes)| bytes + TEXT_OVERHEAD).sum::<usize>() > MOST_CLUTTER
    }

    /// Begins an instance, given the values of its `spec`.
    pub(super) fn begin(&mut self, job: &JobInputs, spec: &[Cow<[u8]>]) {
        if !std::mem::replace(&mut self.has_job, true) {
            for (_, data) in &job.links {
                if self.links.insert(data.id, data.bytes.len()).is_none() {
                    self.channel.send(&[b"link", data.id.to_string().as_bytes(), &data.bytes]);
                }
            }
            let links = json::object(job.links.iter().map(|(name, data)| (name, data.id.to_string())));
            let keys = json::object(job.spec.keys().map(|key| (key, "null")));
            let create_env = (job.planned.deployer == Deployer::CreateEnv).to_string();
            self.channel.send(&[b"job", &job.properties.bytes, &links, &keys, create_env.as_bytes()]);
        }
        self.channel.send(&[b"instance", &json::object(job.spec.keys().zip(spec))]);
    }

    /// Runs a template on the instance. After an error the worker is of no further use.
    pub(super) fn run(
        &mut self,
        erb: &ErbTemplate,
        mode: Mode,
        cancellation: &Cancellation,
        address: &mut dyn FnMut(&[u8], &[u8]) -> Address,
    ) -> Result<Evaluation, Failure> {
        self.request(erb, mode)?;
        let limit = if mode == Mode::Trace { TRACE_TIME.min(*TIME) } else { *TIME };
        self.await_result(limit, cancellation, address)
    }

    /// Compiles a template, and reads its code for the names that it uses.
    pub(super) fn inspect(&mut self, job: &Job, template: &Template) -> Result<TemplateNames, Failure> {
        let json = self.read(NAMES, &ruby_filename(job, template), template)?;
        serde_json::from_slice(&json).map_err(|_| Failure::new(Cause::Died, None))
    }

    fn read(&mut self, reading: Reading, filename: &str, template: &Template) -> Result<Arc<[u8]>, Failure> {
        if self.readings.insert(reading.name) {
            self.channel.send(&[b"load", reading.name.as_bytes(), reading.code.as_bytes()]);
        }
        self.channel.send(&[b"read", reading.name.as_bytes(), filename.as_bytes(), &template.bytes]);
        self.await_result(*TIME, &Cancellation::default(), &mut |_, _| Ok(None))?.outcome
    }

    /// Answers the worker's questions until it has a result.
    fn await_result(
        &mut self,
        limit: Duration,
        cancellation: &Cancellation,
        address: &mut dyn FnMut(&[u8], &[u8]) -> Address,
    ) -> Result<Evaluation, Failure> {
        let mut stopwatch = Stopwatch::start(self.process.0.id());
        let mut line = None;
        while stopwatch.spent() < limit {
            let Some(message) = self.channel.receive().map_err(|_| Failure::new(Cause::Died, line))? else {
                // Nearly every template ends before this first wait does, so cancelling seldom costs a worker.
                if cancellation.is_cancelled() {
                    return Err(Failure::new(Cause::Abandoned, None));
                }
                continue;
            };
            match message.as_slice() {
                [word, reached] if word == b"line" => line = number(reached),
                [word, link, query] if word == b"address" => match address(link, query) {
                    Ok(Some(name)) => self.channel.send(&[b"ok", name.as_bytes()]),
                    Ok(None) => self.channel.send(&[b"ok"]),
                    Err(reason) => self.channel.send(&[b"error", reason.as_bytes()]),
                },
                _ => return self.conclude(&message, line),
            }
        }
        Err(Failure::new(Cause::Time, line.or_else(|| self.interrupt())))
    }

    fn request(&mut self, erb: &ErbTemplate, mode: Mode) -> Result<(), Failure> {
        let (id, source) = (format!("{:?}", erb.id), &erb.template.bytes);
        if !self.templates.contains_key(&erb.id) {
            let in_tags = side_effects::code_in_tags(source);
            let side_effects = self.side_effects(erb, &in_tags)?;
            let globals = side_effects::global_variables(&in_tags);
            self.channel.send(&[b"template", id.as_bytes(), erb.filename.as_bytes(), source, &globals]);
            self.templates.insert(erb.id, SentTemplate { side_effects, bytes: source.len() });
        }
        let (side_effects, mode) =
            (format!("{:?}", self.templates[&erb.id].side_effects), format!("{mode:?}"));
        self.channel.send(&[b"run", id.as_bytes(), side_effects.as_bytes(), mode.as_bytes()]);
        Ok(())
    }

    /// Parsing a template again is slow, so Ruby does it only if the text in its tags suggests a side effect.
    fn side_effects(&mut self, erb: &ErbTemplate, in_tags: &[u8]) -> Result<SideEffects, Failure> {
        let suggested = SideEffects::of(in_tags);
        if suggested == SideEffects::None {
            return Ok(suggested);
        }
        match self.read(BARE_CODE, &erb.filename, erb.template) {
            Ok(code) => Ok(SideEffects::of(&code)),
            Err(failure) if failure.cause.is_fatal() => Err(failure),
            // Running it reports what is wrong.
            Err(_) => Ok(suggested),
        }
    }

    fn conclude(&mut self, message: &Message, reached: Option<usize>) -> Result<Evaluation, Failure> {
        let [_, reads, leftover, volatile, changed, kind, line, texts @ ..] = message.as_slice() else {
            return Err(Failure::new(Cause::Died, reached));
        };
        let outcome = match texts {
            [file] if kind == b"ok" => Ok(file.as_slice().into()),
            _ => match Failure::new(Cause::parse(kind, texts), number(line).or(reached)) {
                failure if failure.cause.is_fatal() => return Err(failure),
                failure => Err(failure),
            },
        };
        self.is_changed |= changed == b"true";
        let leftover = match leftover.as_slice() {
            leftover if leftover == b"?" || self.is_changed => Leftover::Data,
            b"" => Leftover::Nothing,
            methods => Leftover::Methods(methods.into()),
        };
        Ok(Evaluation {
            outcome,
            reads: number(reads).unwrap_or(u64::MAX),
            is_volatile: volatile == b"true",
            leftover,
        })
    }

    /// Asks for the line that is running.
    fn interrupt(&mut self) -> Option<usize> {
        kill_process(Pid::from_child(&self.process.0), Signal::USR1).ok()?;
        let asked = Instant::now();
        while asked.elapsed() < INTERRUPT_TIME {
            if let Some([word, line]) = self.channel.receive().ok()?.as_deref()
                && word == b"line"
            {
                return number(line);
            }
        }
        None
    }
}

fn number<T: FromStr>(field: &[u8]) -> Option<T> {
    str::from_utf8(field).ok()?.parse().ok()
}
