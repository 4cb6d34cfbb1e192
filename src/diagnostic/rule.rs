//! Every [`Rule`], with its name and default severity. A rule's page is its section of the manual.

use super::{Diagnostic, Result, Severity, nearest};

const MANUALS: &[&str] = &[
    include_str!("../../docs/lint-rules.md"),
    include_str!("../../docs/certificate-rules.md"),
    include_str!("../../docs/release-rules.md"),
    include_str!("../../docs/kubernetes-rules.md"),
    include_str!("../../docs/releases.md"),
    include_str!("../../docs/diff.md"),
    include_str!("../../docs/create-env.md"),
];

macro_rules! rules {
    ($($variant:ident = $name:literal, $severity:ident;)*) => {
        /// A kind of finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Rule {
            /// Every rule, by name.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that reports, settings and comments use.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The severity of its findings, unless one says otherwise.
            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

rules! {
    AliasNotPatched = "alias-not-patched", Warning;
    AmbiguousLink = "ambiguous-link", Error;
    Bpm = "bpm", Error;
    Catalog = "catalog", Error;
    CertificateExpired = "certificate-expired", Error;
    CertificateExpiring = "certificate-expiring", Warning;
    CertificateKeyMismatch = "certificate-key-mismatch", Error;
    CertificateLink = "certificate-link", Error;
    CertificateStale = "certificate-stale", Warning;
    CertificateUntrusted = "certificate-untrusted", Warning;
    CertificateUsage = "certificate-usage", Warning;
    CertificateWithoutNames = "certificate-without-names", Warning;
    CloudConfig = "cloud-config", Error;
    CompiledStemcell = "compiled-stemcell", Error;
    ConfigType = "config-type", Error;
    ConfigValue = "config-value", Error;
    CreateEnv = "create-env", Error;
    DeadAlias = "dead-alias", Warning;
    DeadFilter = "dead-filter", Warning;
    DefaultsDropped = "defaults-dropped", Warning;
    DeprecatedFlag = "deprecated-flag", Warning;
    DeprecatedGate = "deprecated-gate", Warning;
    DoubtfulValue = "doubtful-value", Warning;
    DuplicateKey = "duplicate-key", Error;
    DuplicateName = "duplicate-name", Error;
    EmptyKey = "empty-key", Error;
    EnvConflict = "env-conflict", Error;
    ExportedFrom = "exported-from", Error;
    Fetch = "fetch", Error;
    FieldType = "field-type", Error;
    File = "file", Error;
    FlagConflict = "flag-conflict", Error;
    FlagRelation = "flag-relation", Warning;
    FlagSetTwice = "flag-set-twice", Error;
    FlagValue = "flag-value", Error;
    IgnoredFlag = "ignored-flag", Warning;
    ImageVersion = "image-version", Warning;
    InlineDefault = "inline-default", Warning;
    InlineSecret = "inline-secret", Warning;
    InvalidOutput = "invalid-output", Error;
    InvalidPem = "invalid-pem", Error;
    InvalidPod = "invalid-pod", Error;
    InvalidValue = "invalid-value", Error;
    JobSpec = "job-spec", Error;
    JobTest = "job-test", Error;
    JobsmithOnly = "jobsmith-only", Warning;
    K3sKey = "k3s-key", Warning;
    Limit = "limit", Error;
    Link = "link", Error;
    LinkPropertyUndeclared = "link-property-undeclared", Warning;
    LinkedDeployment = "linked-deployment", Error;
    LiveInstances = "live-instances", Error;
    LockedGate = "locked-gate", Error;
    Manifest = "manifest", Error;
    MigratedFrom = "migrated-from", Error;
    MissingFile = "missing-file", Error;
    MissingFlag = "missing-flag", Error;
    MissingKey = "missing-key", Error;
    MissingLink = "missing-link", Error;
    MissingPackage = "missing-package", Error;
    MissingProperty = "missing-property", Error;
    MissingRelease = "missing-release", Warning;
    Monit = "monit", Error;
    Network = "network", Error;
    NoCatalog = "no-catalog", Warning;
    OpenAccess = "open-access", Warning;
    Operation = "operation", Error;
    OverriddenField = "overridden-field", Warning;
    OwnedFlag = "owned-flag", Error;
    PackageCollision = "package-collision", Error;
    Patch = "patch", Error;
    Path = "path", Error;
    PodNotRun = "pod-not-run", Warning;
    Process = "process", Error;
    PropertyConflict = "property-conflict", Warning;
    PropertyKey = "property-key", Error;
    PropertySchema = "property-schema", Error;
    PropertyType = "property-type", Error;
    ReadDifferently = "read-differently", Warning;
    Release = "release", Error;
    ReleaseDigest = "release-digest", Error;
    ReleaseFingerprint = "release-fingerprint", Error;
    ReleaseVersion = "release-version", Warning;
    RemovedFlag = "removed-flag", Error;
    RemovedItemReturns = "removed-item-returns", Warning;
    RepeatedKey = "repeated-key", Warning;
    ReplaceDropsKeys = "replace-drops-keys", Warning;
    RetiredKey = "retired-key", Error;
    Ruby = "ruby", Error;
    RuntimeConfig = "runtime-config", Error;
    ShellUnsafeValue = "shell-unsafe-value", Error;
    StoreWithoutDisk = "store-without-disk", Warning;
    StructureAsText = "structure-as-text", Error;
    SurprisingScalar = "surprising-scalar", Warning;
    SymbolValue = "symbol-value", Warning;
    TemplateError = "template-error", Error;
    UndeclaredProperty = "undeclared-property", Error;
    UndeclaredRead = "undeclared-read", Warning;
    UndeclaredTemplateLink = "undeclared-template-link", Warning;
    UndeclaredTemplateProperty = "undeclared-template-property", Warning;
    UndefinedVariable = "undefined-variable", Error;
    UnknownCa = "unknown-ca", Error;
    UnknownField = "unknown-field", Error;
    UnknownFlag = "unknown-flag", Error;
    UnknownGate = "unknown-gate", Error;
    UnknownJob = "unknown-job", Error;
    UnknownKey = "unknown-key", Error;
    UnknownLink = "unknown-link", Error;
    UnknownOperationKey = "unknown-operation-key", Warning;
    UnknownReference = "unknown-reference", Error;
    UnknownRule = "unknown-rule", Warning;
    UnknownSpecKey = "unknown-spec-key", Warning;
    UnlistedTemplate = "unlisted-template", Warning;
    UnresolvedLink = "unresolved-link", Error;
    UnsafePath = "unsafe-path", Error;
    UnusedPatch = "unused-patch", Error;
    UnusedSpecLink = "unused-spec-link", Warning;
    UnusedSpecProperty = "unused-spec-property", Warning;
    UnusedVariable = "unused-variable", Warning;
    Variable = "variable", Error;
    VariableLink = "variable-link", Error;
    VersionSkew = "version-skew", Error;
    WrongType = "wrong-type", Error;
    Yaml = "yaml", Error;
}

impl Rule {
    /// The rule of this name. The error suggests another.
    pub fn named(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| {
            let help = match nearest(name, Self::ALL.iter().map(|rule| rule.name())) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`jobsmith lint --explain` lists the rules".to_owned(),
            };
            Diagnostic::new(Self::UnknownRule, format!("there is no rule `{name}`")).into_error().help(help)
        })
    }

    /// Its section of the manual, in Markdown. The first paragraph gives the default severity.
    pub fn page(self) -> &'static str {
        let heading = format!("\n## {}\n", self.name());
        let page = MANUALS.iter().find_map(|manual| manual.split_once(&heading)).map_or("", |(_, page)| page);
        let end = ["\n## ", "\n# "].iter().filter_map(|next| page.find(next)).min();
        page[..end.unwrap_or(page.len())].trim()
    }

    /// The first sentence of its page's description.
    pub fn summary(self) -> String {
        let description = self.page().split("\n\n").nth(1).unwrap_or("").replace('\n', " ");
        description.split(". ").next().unwrap_or("").trim_end_matches(['.', ':']).to_owned()
    }
}
