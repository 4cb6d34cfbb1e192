//! The files of one job on its instances.

use indexmap::IndexMap;

use crate::bosh::plan::Task;
use crate::bosh::release::{Engine, Template};
use crate::diagnostic::Result;
use crate::engines::{Output, RenderedFile};
use crate::kubernetes::patches::Applied;
use crate::yaml::Node;

pub(crate) struct RenderedJob<'a> {
    pub task: Task<'a>,
    /// For each of the task's instances, the result of each of the job's templates, and then the
    /// problems of its process.
    pub results: Output,
    /// The files that kubeadm patches changed.
    pub patched: Vec<Patched>,
    /// The templates whose files are kept: of two with one destination, the later.
    kept: Vec<usize>,
}

/// A file that patches changed, as it is on the job's first instance.
pub(crate) struct Patched {
    pub destination: String,
    pub applied: Vec<Applied>,
    pub(super) document: Node,
}

pub(crate) struct File<'a> {
    /// Below the job's directory.
    pub path: &'a str,
    pub bytes: &'a [u8],
    /// Whether it came from the clock or randomness.
    pub is_volatile: bool,
    /// `None` for `.bosh/links.json`.
    pub template: Option<&'a Template>,
}

const LINKS: &str = ".bosh/links.json";

impl<'a> RenderedJob<'a> {
    /// Interleaves each engine's results in the order of the job's templates.
    pub(super) fn new(task: Task<'a>, erb: Output, jinja: Output) -> Self {
        let templates = &task.job.spec.templates;
        let of_instance = |(erb, jinja): (Vec<_>, Vec<_>)| {
            let (mut erb, mut jinja) = (erb.into_iter(), jinja.into_iter());
            let result = |template: &Template| -> Option<Result<RenderedFile>> {
                match template.engine {
                    Engine::Verbatim => Some(Ok(RenderedFile::stable(template.bytes.clone()))),
                    Engine::Erb => erb.next(),
                    Engine::Jinja => jinja.next(),
                }
            };
            let mut results: Vec<_> = templates.iter().map_while(result).collect();
            results.extend(jinja);
            results
        };
        let by_path: IndexMap<_, _> =
            templates.iter().map(|template| template.destination.as_str()).zip(0..).collect();
        let kept =
            by_path.into_iter().filter(|(path, _)| *path != LINKS).map(|(_, position)| position).collect();
        Self {
            results: erb.into_iter().zip(jinja).map(of_instance).collect(),
            task,
            kept,
            patched: Vec::new(),
        }
    }

    /// The files that rendered for the task's instance at `position`.
    pub(crate) fn files(&self, position: usize) -> impl Iterator<Item = File<'_>> {
        let job = self.task.job;
        let file = move |&kept: &usize| {
            let (template, file) =
                (&job.spec.templates[kept], self.results[position].get(kept)?.as_ref().ok()?);
            Some(File {
                path: &template.destination,
                bytes: &file.bytes,
                is_volatile: file.is_volatile,
                template: Some(template),
            })
        };
        let links = job.links_json.as_ref().map(|text| File {
            path: LINKS,
            bytes: text.as_bytes(),
            is_volatile: false,
            template: None,
        });
        self.kept.iter().filter_map(file).chain(links)
    }

    /// The path of each of that instance's files, with its bytes unless its template failed.
    pub(crate) fn attempts(&self, position: usize) -> impl Iterator<Item = (&str, Option<&[u8]>)> {
        let templates = self.task.job.spec.templates.iter().zip(&self.results[position]);
        let failed = templates
            .filter(|(_, result)| result.is_err())
            .map(|(template, _)| (template.destination.as_str(), None));
        failed.chain(self.files(position).map(|file| (file.path, Some(file.bytes))))
    }

    /// `group/job`.
    pub(crate) fn name(&self) -> String {
        format!("{}/{}", self.task.group.name, self.task.job.spec.name)
    }
}

/// The jobs of one instance, each with the instance's position in its task.
pub(crate) type InstanceJobs<'a> = Vec<(&'a RenderedJob<'a>, usize)>;

/// By group and index.
pub(crate) fn by_instance<'a>(jobs: &'a [RenderedJob]) -> IndexMap<(&'a str, usize), InstanceJobs<'a>> {
    let mut instances = IndexMap::<_, InstanceJobs>::new();
    for job in jobs {
        for (position, instance) in job.task.instances.iter().enumerate() {
            instances
                .entry((job.task.group.name.as_str(), instance.index))
                .or_default()
                .push((job, position));
        }
    }
    instances
}

impl File<'_> {
    /// The mode that the BOSH agent gives it.
    pub(crate) fn mode(&self) -> u32 {
        if self.path.starts_with("bin/") { 0o750 } else { 0o640 }
    }
}
