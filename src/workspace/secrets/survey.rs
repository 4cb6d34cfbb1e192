//! Decides which values are secret, by the table in `docs/secrets.md`.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use wildmatch::WildMatch;

use super::public_words::PublicWords;
use super::{Masking, Secret};
use crate::bosh::Layers;
use crate::bosh::ops::Action;
use crate::bosh::plan::Plan;
use crate::bosh::vars::{Provider, Variables, placeholder};
use crate::diagnostic::secrets::{
    credential_ranges, holds_credential, is_address, is_no_password, names_credential,
    variable_names_credential,
};
use crate::source::Origin;
use crate::workspace::Inputs;
use crate::yaml::{Node, Value};

/// The keys whose values name a zone, network, group, job, release or type, unless a job reads them.
const NAMING_KEYS: [&str; 22] = [
    "name",
    "az",
    "azs",
    "network",
    "networks",
    "release",
    "version",
    "stemcell",
    "os",
    "alias",
    "type",
    "vm_type",
    "vm_extensions",
    "persistent_disk_type",
    "deployment",
    "deployments",
    "instance_groups",
    "from",
    "as",
    "lifecycle",
    "default",
    "cpi",
];
/// The top-level keys of manifests and configs whose values BOSH reads. Below any other, a `name` could be anything.
const SECTIONS: &str = "addons azs cloud_provider compilation disk_pools disk_types features instance_groups jobs name \
    networks releases resource_pools stemcells update variables vm_extensions vm_types";
/// The fields of CredHub's types.
const FIELDS: [&str; 9] = [
    "ca",
    "certificate",
    "private_key",
    "public_key",
    "public_key_fingerprint",
    "username",
    "password",
    "password_hash",
    "cert_chain",
];
/// These say which of several credentials an entry is, and other properties refer to them.
const LABELS: [&str; 4] = ["label", "name", "id", "type"];
/// A long name would be copied for every value below it.
const LONGEST_NAME: usize = 200;

/// All that decides what is secret.
pub(crate) struct Survey<'a> {
    pub inputs: &'a Inputs,
    pub layers: &'a Layers,
    /// With their placeholders.
    pub documents: &'a [&'a Node],
    pub variables: &'a Variables,
    /// Without it, no word is known to be spelt out by a job.
    pub plan: Option<&'a Plan>,
}

/// What is above a value in its document.
#[derive(Clone, Default)]
struct Context<'k> {
    key: &'k str,
    /// The name to show, if a key above is named like a credential.
    credential: Option<String>,
    /// Whether it is a job's or the cloud's data, and not the structure of the manifest.
    is_data: bool,
}

struct Surveyor<'a> {
    survey: &'a Survey<'a>,
    masking: Masking,
    /// Equal inline secrets of one name are one secret.
    known: HashMap<(Arc<str>, Node), usize>,
    /// The placeholders, with their subkeys, that stand where a credential goes.
    as_credentials: HashSet<String>,
    /// Those that stand where a name goes.
    as_names: HashSet<String>,
    /// The names of zones, networks, groups, jobs, releases and types.
    names: HashSet<String>,
    /// The subkeys that placeholders spell out.
    subkeys: HashSet<String>,
    words: PublicWords<'a>,
}

impl Survey<'_> {
    pub(crate) fn run(&self) -> Masking {
        let (secrets, inline, in_variables, placeholders, tests, named_variables, texts) = Default::default();
        let variables = self.variables.with_values(|_, value| value.clone());
        let masking = Masking {
            secrets,
            inline,
            in_variables,
            placeholders,
            tests,
            depends_on_jobs: false,
            variables,
            named_variables,
            texts,
        };
        let (known, as_credentials, as_names, names, subkeys) = Default::default();
        let words = PublicWords::new(self.plan);
        let mut surveyor =
            Surveyor { survey: self, masking, known, as_credentials, as_names, names, subkeys, words };
        for document in self.documents.iter().copied().chain([&self.layers.base]) {
            surveyor.written(document, &Context::default());
        }
        surveyor.operations();
        surveyor.words.learn_uses(&surveyor.masking.placeholders);
        surveyor.variables();
        surveyor.masking
    }
}

impl<'k> Context<'k> {
    fn below<'n>(&self, key: &'n str) -> Context<'n> {
        // A link may have any name.
        let is_link = !self.is_data && ["consumes", "provides"].contains(&self.key);
        let credential = match &self.credential {
            Some(_) if LABELS.contains(&key) => None,
            Some(above) => Some(subname(above, key)),
            None => (!is_link && names_credential(key)).then(|| key.to_owned()),
        };
        let starts_data = match self.key {
            "" => !SECTIONS.split(' ').any(|section| section == key),
            _ => key.ends_with("properties") || ["env", "options", "tags"].contains(&key),
        };
        Context { key, credential, is_data: self.is_data || starts_data }
    }
}

fn subname(above: &str, part: &str) -> String {
    format!("{}.{part}", &above[..above.floor_char_boundary(LONGEST_NAME)])
}

/// Whether a scalar can be a secret at all.
fn has_content(node: &Node) -> bool {
    match &node.value {
        Value::String(text) => !is_no_password(text),
        other => matches!(other, Value::Number(_) | Value::Binary(_)),
    }
}

impl Surveyor<'_> {
    /// Every operation counts, applied or not, since a message may quote its line.
    fn operations(&mut self) {
        for operation in &self.survey.layers.operations {
            let (Action::Replace(value) | Action::Test(value)) = &operation.action else { continue };
            let path = operation.path.to_string();
            let keys = path.split('/').map(|segment| segment.trim_end_matches('?'));
            let keys = keys.filter(|key| !key.contains('=') && *key != "-" && key.parse::<i64>().is_err());
            self.written(value, &keys.fold(Context::default(), |above, key| above.below(key)));
            if matches!(operation.action, Action::Test(_)) {
                self.masking
                    .tests
                    .extend([&operation.origin, &operation.path_origin, &value.origin].map(Origin::clone));
            }
        }
    }

    fn written(&mut self, node: &Node, context: &Context) {
        let mut previous = "";
        for item in node.items() {
            // The argument after `--password`.
            let is_argument =
                previous.starts_with("--") && !previous.contains(['=', ' ']) && names_credential(previous);
            let text = item.as_str().unwrap_or("");
            let own = (is_argument && !text.starts_with('-'))
                .then(|| context.below(previous.trim_start_matches('-')));
            self.written(item, own.as_ref().unwrap_or(context));
            previous = text;
        }
        for (position, (key, value)) in node.entries().enumerate() {
            let mut text = key.key_text();
            match &context.credential {
                Some(above) if self.is_secret_key(&text, value) => {
                    self.add_inline(subname(above, &format!("key{position}")), key, true);
                    text = position.to_string().into();
                }
                _ => self.written_scalar(key, &Context::default()),
            }
            // An environment variable, as Kubernetes lists them.
            let is_listed = context.is_data && text == "value";
            let listed = if is_listed { node.get("name").and_then(Node::as_str) } else { None };
            self.written(value, &context.below(listed.unwrap_or(&text)));
        }
        if !node.is_collection() {
            self.written_scalar(node, context);
        }
    }

    /// A key below a credential's may be a token, unless it is plainly a field.
    fn is_secret_key(&mut self, key: &str, value: &Node) -> bool {
        let has_placeholder = |text: &str| placeholder::find(text).next().is_some();
        if FIELDS.contains(&key)
            || LABELS.contains(&key)
            || names_credential(key)
            || has_placeholder(key)
            || value.as_str().is_some_and(has_placeholder)
        {
            return false;
        }
        self.masking.depends_on_jobs = true;
        let is_wordlike =
            key.len() <= 40 && key.chars().all(|part| part.is_ascii_alphabetic() || "_-.".contains(part));
        let knows_jobs = self.survey.plan.is_some_and(|plan| plan.complete);
        !self.words.any_job_spells(key) && (knows_jobs || !is_wordlike)
    }

    fn written_scalar(&mut self, node: &Node, context: &Context) {
        let text = node.as_str().unwrap_or("");
        let is_name = !context.is_data && NAMING_KEYS.contains(&context.key);
        let whole = context.credential.is_some().then_some(0..text.len());
        let credentials = whole.map_or_else(|| credential_ranges(text), |whole| vec![whole]);
        let mut literal = std::borrow::Cow::from(text.as_bytes());
        for found in placeholder::find(text) {
            self.masking.placeholders.entry(node.origin.clone()).or_insert_with(|| node.clone());
            self.subkeys.extend(found.name.split('.').skip(1).map(str::to_owned));
            if credentials.iter().any(|range| range.start < found.bytes.end && found.bytes.start < range.end)
            {
                self.as_credentials.insert(found.name.to_owned());
            } else if is_name {
                self.as_names.insert(found.name.to_owned());
            }
            literal.to_mut()[found.bytes].fill(b' ');
        }
        let is_secret = match literal {
            std::borrow::Cow::Borrowed(_) => !credentials.is_empty(),
            // Between placeholders, only letters and digits could be part of a credential.
            std::borrow::Cow::Owned(literal) => {
                credentials.into_iter().any(|range| literal[range].iter().any(u8::is_ascii_alphanumeric))
            }
        };
        if is_secret && has_content(node) {
            let key = if context.key.is_empty() { "hidden" } else { context.key };
            self.add_inline(context.credential.clone().unwrap_or_else(|| key.to_owned()), node, false);
        } else if is_name && !text.is_empty() && !self.names.contains(text) {
            self.names.insert(text.to_owned());
        }
    }

    fn add_inline(&mut self, name: String, node: &Node, is_key: bool) {
        let Masking { secrets, inline, .. } = &mut self.masking;
        if node.origin.is_known() && !inline.contains_key(&node.origin) {
            let secret = self.known.entry((name.into(), node.clone())).or_insert_with_key(|(name, real)| {
                secrets.push(Secret { name: name.clone(), real: real.clone(), is_key });
                secrets.len() - 1
            });
            inline.insert(node.origin.clone(), *secret);
        }
    }

    fn variables(&mut self) {
        let Survey { inputs, variables, .. } = self.survey;
        let patterns = |names: &[String]| names.iter().map(|name| WildMatch::new(name)).collect();
        let lists = Lists { public: patterns(&inputs.public_vars), secret: patterns(&inputs.secret_vars) };
        for (name, value) in variables.all_values().filter(|(name, _)| !variables.is_built_in(name)) {
            let verdict = match variables.provider(name) {
                Provider::Stored => Verdict::Secret,
                Provider::Supplied
                    if variables.definition(name).is_some() || variable_names_credential(name) =>
                {
                    Verdict::Secret
                }
                Provider::Supplied => Verdict::Open,
                // A stand-in must never pass for a real value.
                _ => Verdict::ListedSecret,
            };
            let mut marks = Vec::new();
            self.variable(value, name, verdict, &lists, &mut marks);
            if marks.iter().any(Option::is_some) {
                self.masking.in_variables.insert(name.to_owned(), marks);
            }
        }
    }

    /// Adds a mark for each scalar of a variable's value. `name` has the subkeys that lead to `node`.
    fn variable(
        &mut self,
        node: &Node,
        name: &str,
        above: Verdict,
        lists: &Lists,
        marks: &mut Vec<Option<usize>>,
    ) {
        let is_listed = |patterns: &[WildMatch]| patterns.iter().any(|pattern| pattern.matches(name));
        let verdict = match above {
            _ if above == Verdict::ListedSecret || is_listed(&lists.secret) => Verdict::ListedSecret,
            _ if above == Verdict::ListedPublic || is_listed(&lists.public) => Verdict::ListedPublic,
            _ if self.as_credentials.contains(name) => Verdict::Secret,
            Verdict::Open if self.as_names.contains(name) => Verdict::Name,
            above => above,
        };
        for (index, item) in node.items().iter().enumerate() {
            self.variable(item, &subname(name, &index.to_string()), verdict, lists, marks);
        }
        for (position, (key, value)) in node.entries().enumerate() {
            let text = key.key_text();
            let is_secret =
                matches!(verdict, Verdict::Secret | Verdict::ListedSecret) && !self.is_field(&text, name);
            marks.push(is_secret.then(|| self.add(subname(name, &format!("key{position}")), key, true)));
            let below = match verdict {
                Verdict::Open | Verdict::Name if names_credential(&text) => Verdict::Secret,
                // Below a group that a variable gives, the properties are data again.
                Verdict::Name if !NAMING_KEYS.contains(&&*text) => Verdict::Open,
                verdict => verdict,
            };
            let part = if is_secret { position.to_string().into() } else { text };
            self.variable(value, &subname(name, &part), below, lists, marks);
        }
        if !node.is_collection() {
            let is_secret = has_content(node) && self.is_secret_value(node, name, verdict);
            marks.push(is_secret.then(|| self.add(name.to_owned(), node, false)));
        }
    }

    /// Whether a key of a secret variable is one that templates or placeholders ask for.
    fn is_field(&mut self, key: &str, name: &str) -> bool {
        if FIELDS.contains(&key) || self.subkeys.contains(key) {
            return true;
        }
        self.masking.depends_on_jobs = true;
        self.words.its_jobs_spell(placeholder::root(name), key)
    }

    fn is_secret_value(&mut self, node: &Node, name: &str, verdict: Verdict) -> bool {
        let text = node.key_text();
        match verdict {
            Verdict::ListedPublic => false,
            Verdict::ListedSecret | Verdict::Secret => true,
            _ if holds_credential(&text) => true,
            Verdict::Name => false,
            Verdict::Open
                if matches!(node.value, Value::Number(_))
                    || is_address(&text)
                    || self.names.contains(&*text) =>
            {
                false
            }
            Verdict::Open => {
                self.masking.depends_on_jobs = true;
                !self.words.its_jobs_spell(placeholder::root(name), &text)
            }
        }
    }

    fn add(&mut self, name: String, real: &Node, is_key: bool) -> usize {
        self.masking.secrets.push(Secret { name: name.into(), real: real.clone(), is_key });
        self.masking.secrets.len() - 1
    }
}

/// `public-vars` and `secret-vars`.
struct Lists {
    public: Vec<WildMatch>,
    secret: Vec<WildMatch>,
}

/// What is known of a part of a variable before its text is looked at.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    ListedSecret,
    ListedPublic,
    Secret,
    /// It stands where the manifest names something.
    Name,
    Open,
}
