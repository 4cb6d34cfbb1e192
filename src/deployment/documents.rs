//! A deployment's YAML, with operations applied and variables filled in.

use camino::Utf8PathBuf;

use super::Inputs;
use crate::diagnostic::{Diagnostic, Findings, list};
use crate::interpolate::{self, Layers};
use crate::progress::Progress;
use crate::secrets::Secrets;
use crate::source::Role;
use crate::vars::{Credentials, VarSources, Variables, placeholder};
use crate::yaml::{self, Node};

/// What a deployment is read for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Files for hosts. Credentials are generated, and every input must be there.
    Deploy,
    /// A look at it. Credentials have stand-ins, and what lacks an input is skipped.
    Inspect,
    /// A look at it beside these documents, whose stand-ins it shares.
    CompareWith(&'a Documents),
}

pub struct Documents {
    pub deploys: bool,
    pub layers: Layers,
    pub variables: Variables,
    /// With their placeholders.
    pub written: Set,
    pub filled: Set,
    pub live: Vec<Node>,
}

#[derive(Clone)]
pub struct Set {
    pub manifest: Node,
    pub cloud: Vec<Node>,
    pub runtime: Vec<Node>,
    /// Never filled in: a name may mean another value in another deployment.
    pub linked: Vec<Node>,
}

impl Set {
    fn own(&self) -> Vec<&Node> {
        [&self.manifest].into_iter().chain(&self.cloud).chain(&self.runtime).collect()
    }

    fn own_mut(&mut self) -> Vec<&mut Node> {
        [&mut self.manifest].into_iter().chain(&mut self.cloud).chain(&mut self.runtime).collect()
    }
}

impl Documents {
    /// Nothing if a file cannot be parsed.
    pub fn read(
        inputs: &Inputs,
        purpose: Purpose,
        progress: &dyn Progress,
        findings: &Findings,
    ) -> Option<Self> {
        let load = |paths: &[Utf8PathBuf]| {
            let each: Vec<_> =
                paths.iter().map(|path| findings.ok(yaml::load(path, Role::Manifest))).collect();
            each.into_iter().collect::<Option<Vec<_>>>()
        };
        let layers = Layers::read(&inputs.manifest, &inputs.ops_files, findings);
        let [cloud, runtime, linked, live] =
            [&inputs.cloud_configs, &inputs.runtime_configs, &inputs.linked, &inputs.instances]
                .map(|paths| load(paths));
        let (layers, live) = (layers?, live?);
        let manifest = interpolate::patch(layers.base.clone(), &layers.operations, findings);
        let written = Set { manifest, cloud: cloud?, runtime: runtime?, linked: linked? };

        // A run that is bound to fail goes on with stand-ins, to report the rest of its problems.
        let can_store = inputs.variables.store.is_some();
        let deploys = matches!(purpose, Purpose::Deploy);
        let generates = deploys && can_store && findings.errors() == 0;
        let credentials = if generates { Credentials::Generate } else { Credentials::StandIn };
        let built_in = inputs.built_in();
        let mut variables =
            Variables::resolve(&inputs.variables, &built_in, &written.own(), credentials, progress, findings);
        if let Purpose::CompareWith(other) = purpose {
            variables.align_stand_ins(&other.variables);
        }
        let mut filled = written.clone();
        filled.own_mut().into_iter().for_each(|document| variables.fill(document, findings));
        if deploys && !can_store {
            findings.ok(check_supplied(&variables));
        }
        Some(Self { deploys, layers, variables, written, filled, live })
    }

    /// A manifest that jobsmith has made, in which nothing is a variable.
    pub fn literal(manifest: Node) -> Self {
        let layers = Layers { base: manifest.clone(), operations: Vec::new() };
        let written = Set { manifest, cloud: Vec::new(), runtime: Vec::new(), linked: Vec::new() };
        Self {
            deploys: false,
            layers,
            variables: no_variables(),
            filled: written.clone(),
            written,
            live: Vec::new(),
        }
    }

    pub fn secrets(&self) -> Secrets {
        let mut documents = self.written.own();
        documents.extend(&self.written.linked);
        self.layers.secrets(&self.variables, &documents)
    }

    /// The documents with a stand-in for each secret that a template can reach, and those stand-ins.
    pub(super) fn with_stand_ins(&self) -> (Set, Secrets) {
        let mut set = self.written.clone();
        let mut stand_ins = self.variables.fill_with_stand_ins(&mut set.own_mut());
        stand_ins.extend(no_variables().fill_with_stand_ins(&mut Vec::from_iter(&mut set.linked)));
        (set, stand_ins)
    }
}

fn no_variables() -> Variables {
    Variables::resolve(&VarSources::default(), &[], &[], Credentials::StandIn, &(), &Findings::default())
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
    Err(Diagnostic::error("undefined-variable", message)
        .at(first)
        .help("pass --vars-store FILE, or supply the values"))
}
