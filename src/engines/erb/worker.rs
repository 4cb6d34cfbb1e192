//! The conversation with one Ruby process. Its other side is `ruby/worker.rb`.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::process::Child;
use std::str::FromStr;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::channel::{Channel, Message};
use super::failure::{Cause, Failure};
use super::inputs::{JobInputs, Script};
use super::json;
use super::memo::{Address, Evaluation, Left};
use super::reach::{Reach, survey};
use super::stopwatch::{LIMIT, Stopwatch};

/// How long a worker that is out of time has to say where it is.
const LAST_WORDS: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Plain,
    /// Reports every line, to find the one at which a template ends its worker.
    Trace,
}

/// A process that is killed when this is dropped.
pub(crate) struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the process has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Worker {
    process: Process,
    channel: Channel,
    /// The templates and links that the process has been sent.
    templates: HashMap<(usize, usize), Reach>,
    links: HashSet<usize>,
    /// Whether it has been sent the current job.
    pub has_job: bool,
    /// Whether a template may have changed the process for good.
    pub spoiled: bool,
}

impl Worker {
    pub(crate) fn new(process: Process, channel: Channel) -> Self {
        Self {
            process,
            channel,
            templates: HashMap::new(),
            links: HashSet::new(),
            has_job: false,
            spoiled: false,
        }
    }

    /// Begins an instance, given the values of its `spec`.
    pub(crate) fn begin(&mut self, job: &JobInputs, spec: &[Cow<[u8]>]) {
        if !std::mem::replace(&mut self.has_job, true) {
            for (_, data) in job.links.iter().filter(|(_, data)| self.links.insert(data.id)) {
                self.channel.send(&[b"link", data.id.to_string().as_bytes(), &data.bytes]);
            }
            let links = json::object(job.links.iter().map(|(name, data)| (name, data.id.to_string())));
            let keys = json::object(job.spec.keys().map(|key| (key, "null")));
            self.channel.send(&[b"job", &job.properties.bytes, &links, &keys]);
        }
        self.channel.send(&[b"instance", &json::object(job.spec.keys().zip(spec))]);
    }

    /// Runs a template on the instance. After an error the worker is of no further use.
    pub(crate) fn run(
        &mut self,
        script: &Script,
        mode: Mode,
        address: &mut dyn FnMut(&[u8], &[u8]) -> Address,
    ) -> Result<Evaluation, Failure> {
        self.request(script, mode);
        let limit = if mode == Mode::Trace { *LIMIT / 2 } else { *LIMIT };
        let mut stopwatch = Stopwatch::start(self.process.0.id());
        let mut line = None;
        while stopwatch.spent() < limit {
            let Some(message) = self.channel.receive().map_err(|_| Failure::new(Cause::Died, line))? else {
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

    fn request(&mut self, script: &Script, mode: Mode) {
        let id = format!("{:?}", script.id);
        let reach = *self.templates.entry(script.id).or_insert_with(|| {
            let survey = survey(&script.template.bytes);
            self.channel.send(&[
                b"template",
                id.as_bytes(),
                script.filename.as_bytes(),
                &script.template.bytes,
                &survey.globals,
            ]);
            survey.reach
        });
        self.channel.send(&[
            b"run",
            id.as_bytes(),
            format!("{reach:?}").as_bytes(),
            format!("{mode:?}").as_bytes(),
        ]);
    }

    fn conclude(&mut self, message: &Message, reached: Option<usize>) -> Result<Evaluation, Failure> {
        let [_, reads, left, volatile, spoiled, kind, line, texts @ ..] = message.as_slice() else {
            return Err(Failure::new(Cause::Died, reached));
        };
        let outcome = match texts {
            [file] if kind == b"ok" => Ok(file.as_slice().into()),
            _ => match Failure::new(Cause::parse(kind, texts), number(line).or(reached)) {
                failure if failure.cause.is_fatal() => return Err(failure),
                failure => Err(failure),
            },
        };
        self.spoiled |= spoiled == b"true";
        let left = match left.as_slice() {
            left if left == b"?" || self.spoiled => Left::Data,
            b"" => Left::Nothing,
            methods => Left::Methods(methods.into()),
        };
        Ok(Evaluation {
            outcome,
            reads: number(reads).unwrap_or(u64::MAX),
            volatile: volatile == b"true",
            left,
        })
    }

    /// Asks for the line that is running.
    fn interrupt(&mut self) -> Option<usize> {
        kill_process(Pid::from_child(&self.process.0), Signal::USR1).ok()?;
        let asked = Instant::now();
        while asked.elapsed() < LAST_WORDS {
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
