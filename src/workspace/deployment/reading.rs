//! Reads a deployment's files into [`Documents`].

use std::sync::Arc;

use camino::Utf8PathBuf;

use super::documents::{Documents, LazyMasking, Set};
use super::{Deployment, size};
use crate::bosh::Layers;
use crate::bosh::vars::{self, Credentials, VarSources, Variables, placeholder};
use crate::diagnostic::{Diagnostic, Findings, Rule, Staged, list};
use crate::source::{Files, Progress, Role};
use crate::workspace::Inputs;
use crate::yaml::{self, Node};

/// What a deployment is read for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// Files for hosts. Credentials are generated, and every input must be there.
    Deploy,
    /// A look at it. Credentials have stand-ins, and what lacks an input is skipped.
    Inspect,
    /// A look at what is written. Credentials that have no value keep their placeholders.
    Describe,
    /// A look at it beside these documents, whose stand-ins it shares.
    CompareWith(&'a Documents),
}

impl Documents {
    /// The value is `None` if a file cannot be parsed.
    pub(crate) fn read(
        files: &Files,
        inputs: &Inputs,
        purpose: Purpose,
        progress: &dyn Progress,
    ) -> Staged<Option<Self>> {
        let mut read = Staged::run(|findings| Self::fill(files, inputs, purpose, progress, findings));
        if read.has_findings()
            && let Some(documents) = read.value.clone()
            && let Some(masking) = documents.masking(None)
        {
            masking.hide_in(&mut read, &[], |stand_ins| documents.with_stand_ins(stand_ins).into_findings());
        }
        read
    }

    fn fill(
        files: &Files,
        inputs: &Inputs,
        purpose: Purpose,
        progress: &dyn Progress,
        findings: &Findings,
    ) -> Option<Self> {
        let load = |paths: &[Utf8PathBuf]| {
            let each: Vec<_> =
                paths.iter().map(|path| findings.ok(yaml::load(files, path, Role::Manifest))).collect();
            each.into_iter().collect::<Option<Vec<_>>>()
        };
        let layers = Layers::read(files, &inputs.manifest, &inputs.ops_files, findings);
        let [cloud, runtime, linked, live] =
            [&inputs.cloud_configs, &inputs.runtime_configs, &inputs.linked, &inputs.instances]
                .map(|paths| load(paths));
        let (layers, live) = (layers?, live?);
        let manifest = layers.apply(layers.base.clone(), findings);
        let written = Set { manifest, cloud: cloud?, runtime: runtime?, linked: linked? };
        findings.ok(size::check(&written.own()))?;

        let deploys = matches!(purpose, Purpose::Deploy);
        let credentials = match purpose {
            Purpose::Deploy => Credentials::Deploy,
            Purpose::Describe => Credentials::Unresolved,
            Purpose::Inspect | Purpose::CompareWith(_) => Credentials::StandIn,
        };
        let resolve = |defining: &Set, credentials, findings: &Findings| {
            Variables::resolve(
                files,
                &inputs.variables,
                &inputs.built_in(),
                &defining.own(),
                credentials,
                progress,
                findings,
            )
        };
        let layers = Arc::new(layers);
        let documents = |mut variables: Variables, findings: &Findings| Self {
            files: files.clone(),
            deploys,
            layers: layers.clone(),
            filled: written.filled(&mut variables, findings),
            variables,
            written: written.clone(),
            live: live.clone(),
            masking: LazyMasking::new(inputs),
        };

        let mut defining = written.clone();
        if vars::consumes_links(&written.manifest) && credentials != Credentials::Unresolved {
            // A certificate's names come from the plan, so there is a first one with stand-ins.
            let ignored = Findings::default();
            let draft = Self {
                masking: None,
                ..documents(resolve(&written, Credentials::StandIn, &ignored), &ignored)
            };
            if let Some(Deployment { plan, .. }) = Deployment::plan(inputs, draft, &|| {}).value {
                defining.manifest = vars::with_link_names(&written.manifest, |from, kind, wildcard| {
                    plan.link_dns_name(from, kind, wildcard)
                });
            }
        }
        let mut variables = resolve(&defining, credentials, findings);
        if let Purpose::CompareWith(other) = purpose {
            variables.align_stand_ins(&other.variables);
        }
        let documents = documents(variables, findings);
        findings.ok(size::check(&documents.filled.own()))?;
        if deploys && inputs.variables.store.is_none() {
            findings.ok(check_supplied(&documents.variables));
        }
        Some(documents)
    }

    /// A manifest that jobsmith has made, in which nothing is a variable.
    pub(crate) fn literal(files: &Files, manifest: Node) -> Self {
        let layers = Layers { base: manifest.clone(), operations: Vec::new() };
        let written = Set { manifest, cloud: Vec::new(), runtime: Vec::new(), linked: Vec::new() };
        Self {
            files: files.clone(),
            deploys: false,
            layers: Arc::new(layers),
            variables: no_variables(),
            filled: written.clone(),
            written,
            live: Vec::new(),
            masking: None,
        }
    }
}

fn no_variables() -> Variables {
    Variables::resolve(
        &Files::default(),
        &VarSources::default(),
        &[],
        &[],
        Credentials::StandIn,
        &(),
        &Findings::default(),
    )
}

/// Without a store, a stand-in must not reach a host in place of a credential.
fn check_supplied(variables: &Variables) -> Result<(), Diagnostic> {
    let used = variables.uses.iter().filter(|used| used.found).map(|used| placeholder::root(&used.name));
    let names: indexmap::IndexSet<&str> = used.filter(|name| variables.origin(name).is_none()).collect();
    let lacking: Vec<_> =
        names.into_iter().filter_map(|name| Some((name, variables.definition(name)?))).collect();
    let Some((_, first)) = lacking.first() else { return Ok(()) };
    let message =
        format!("there is no vars store to generate {} into", list(lacking.iter().map(|(name, _)| name)));
    Err(Diagnostic::new(Rule::UndefinedVariable, message)
        .at(first)
        .help("pass --vars-store FILE, or supply the values"))
}
