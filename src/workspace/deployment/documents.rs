//! A deployment's YAML, with operations applied and variables filled in.

use camino::Utf8PathBuf;

use crate::bosh::Layers;
use crate::bosh::vars::{Credentials, VarSources, Variables, placeholder};
use crate::diagnostic::Rule;
use crate::diagnostic::Secrets;
use crate::diagnostic::{Diagnostic, Findings, Staged, list};
use crate::source::Progress;
use crate::source::{Files, Role};
use crate::workspace::Inputs;
use crate::yaml::{self, Node};

/// What a deployment is read for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// Files for hosts. Credentials are generated, and every input must be there.
    Deploy,
    /// A look at it. Credentials have stand-ins, and what lacks an input is skipped.
    Inspect,
    /// A look at it beside these documents, whose stand-ins it shares.
    CompareWith(&'a Documents),
}

pub(crate) struct Documents {
    /// Where they were read from, and where their releases are.
    pub files: Files,
    pub deploys: bool,
    pub layers: Layers,
    pub variables: Variables,
    /// With their placeholders.
    pub written: Set,
    pub filled: Set,
    pub live: Vec<Node>,
    shows_secrets: bool,
    known_secrets: std::sync::OnceLock<Secrets>,
}

#[derive(Clone)]
pub(crate) struct Set {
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
    /// The value is `None` if a file cannot be parsed.
    pub(crate) fn read(
        files: &Files,
        inputs: &Inputs,
        purpose: Purpose,
        progress: &dyn Progress,
    ) -> Staged<Option<Self>> {
        Staged::run(|findings| Self::fill(files, inputs, purpose, progress, findings))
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

        // A run that is bound to fail goes on with stand-ins, to report the rest of its problems.
        let can_store = inputs.variables.store.is_some();
        let deploys = matches!(purpose, Purpose::Deploy);
        let generates = deploys && can_store && findings.errors() == 0;
        let credentials = if generates { Credentials::Generate } else { Credentials::StandIn };
        let built_in = inputs.built_in();
        let mut variables = Variables::resolve(
            files,
            &inputs.variables,
            &built_in,
            &written.own(),
            credentials,
            progress,
            findings,
        );
        if let Purpose::CompareWith(other) = purpose {
            variables.align_stand_ins(&other.variables);
        }
        let mut filled = written.clone();
        filled.own_mut().into_iter().for_each(|document| variables.fill(document, findings));
        if deploys && !can_store {
            findings.ok(check_supplied(&variables));
        }
        Some(Self {
            files: files.clone(),
            deploys,
            layers,
            variables,
            written,
            filled,
            live,
            shows_secrets: inputs.show_secrets,
            known_secrets: Default::default(),
        })
    }

    /// A manifest that jobsmith has made, in which nothing is a variable.
    pub(crate) fn literal(files: &Files, manifest: Node) -> Self {
        let layers = Layers { base: manifest.clone(), operations: Vec::new() };
        let written = Set { manifest, cloud: Vec::new(), runtime: Vec::new(), linked: Vec::new() };
        Self {
            files: files.clone(),
            deploys: false,
            layers,
            variables: no_variables(),
            filled: written.clone(),
            written,
            live: Vec::new(),
            shows_secrets: true,
            known_secrets: Default::default(),
        }
    }

    pub(crate) fn secrets(&self) -> Secrets {
        let mut documents = self.written.own();
        documents.extend(&self.written.linked);
        self.layers.secrets(&self.variables, &documents)
    }

    /// A value of the filled documents, fit to show: each secret in it is `((name))`.
    pub(crate) fn shown(&self, node: &Node) -> Node {
        if self.shows_secrets {
            return node.clone();
        }
        let secrets = self.known_secrets.get_or_init(|| self.secrets());
        node.map_scalars(&mut |scalar| match scalar.text().map(|text| secrets.mask(text)) {
            Some(std::borrow::Cow::Owned(text)) => text.trim_end().into(),
            _ => scalar.value.clone(),
        })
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
