//! Reads the start of a program from a native job whose `process` names a catalogue.

use super::settings::WrittenValues;
use crate::diagnostic::Result;
use crate::engines::jinja;
use crate::engines::process::Setting;
use crate::kubernetes::Version;
use crate::kubernetes::flags::{Catalogs, Deployed, Flag, Invocation};
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::RenderedJob;

pub(super) struct NativeJob {
    pub invocation: Invocation,
    /// The name of the program's file, with which its Pod's command starts.
    pub program: String,
    /// The words between that name and the flags.
    pub subcommand: Vec<String>,
    /// The version that the job runs, whichever is checked against.
    pub version: Option<Version>,
    pub version_origin: Origin,
    /// The program is numbered apart from Kubernetes.
    pub has_own_versions: bool,
}

impl NativeJob {
    /// Takes the process on the job's first instance. What differs on the others is the job's own doing.
    pub(super) fn read(
        deployment: &Deployment,
        rendered: &RenderedJob,
        wanted: Option<Version>,
        catalogs: &Catalogs,
    ) -> Result<Option<Self>> {
        let job = rendered.task.job;
        let first = rendered.task.instances.first();
        let resolved =
            first.and_then(|instance| jinja::resolve_partly(job, instance, deployment.inputs.root()));
        let Some((process, problems)) = resolved else { return Ok(None) };
        let Some(component) = process.catalog else { return Ok(None) };
        let has_own_versions = catalogs.has_own_versions(&component)?;

        let mut version = process.version.and_then(|text| text.parse().ok());
        let mut version_origin = process.version_origin;
        // A job that states no version of such a program may still name one in its image.
        if version.is_none()
            && has_own_versions
            && let Some(image) = job.properties.get("image")
        {
            (version, version_origin) = (image.as_str().and_then(Version::of_image), image.origin.clone());
        }

        let written = WrittenValues::new(&job.properties);
        let convert = |settings: &[Setting]| -> Vec<Flag> {
            let is_unreported =
                |setting: &&Setting| problems.iter().all(|problem| problem.origin != setting.origin);
            settings.iter().filter(is_unreported).map(|setting| written.flag(setting)).collect()
        };
        let mut flags = convert(&process.flags);
        // For another version the job would emit other flags, so those that it lacks are not reported.
        if !has_own_versions && wanted.is_some() && wanted != version {
            for flag in flags.iter_mut().filter(|flag| flag.by_job) {
                flag.origin = Origin::default();
            }
        }
        // A property that is still a placeholder renders as a file that says nothing of the real one.
        let config = process
            .config
            .filter(|file| job.properties.dig(&file.property).is_none_or(|given| given.as_str().is_none()));
        let invocation = Invocation {
            component,
            version: wanted.or(process.kubernetes_version),
            // k3s has a Kubernetes version, which is that of the programs inside it.
            own_version: if process.kubernetes_version.is_none() { version } else { None },
            origin: job.origin.clone(),
            flags,
            config: config.and_then(|file| rendered.document(&file.destination)),
            documents: job.properties.clone(),
            env: convert(&process.env),
            complete: problems.is_empty(),
            is_embedded: false,
        };
        Ok(Some(Self {
            invocation,
            program: process.executable.rsplit('/').next().unwrap_or_default().to_owned(),
            subcommand: process.subcommand,
            version,
            version_origin: version_origin.or(&job.origin).clone(),
            has_own_versions,
        }))
    }

    pub(super) fn deployed(&self) -> Option<Deployed> {
        let component = self.invocation.component.clone();
        Some(Deployed { component, version: self.version?, origin: self.version_origin.clone() })
    }
}
