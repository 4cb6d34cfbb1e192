//! Checks a program's flags, configuration file and environment against its catalogue.

mod command_line;
mod effective;
mod file;
mod gates;
mod given;
mod invocation;
mod program;
mod relations;
mod rules;
mod syntax;
mod values;
mod variables;

use camino::Utf8Path;

use self::effective::{Author, Effective, Setting};
pub(crate) use self::invocation::{Flag, Invocation};
use self::program::Program;
use self::rules::Rules;
pub(crate) use self::variables::variable_clashes;
use super::store::Store;
use crate::diagnostic::{Findings, Result};
use crate::source::{Files, Origin};
use crate::yaml::Node;

/// A flag that meets the configuration file.
#[derive(Clone, Debug)]
pub(crate) struct Overlap {
    /// Without a leading `--`.
    pub flag: String,
    /// The dotted path of the field that the flag stands for, if that is known.
    pub field: Option<String>,
    /// Nothing if the file leaves the field out; an unknown origin if the job wrote it.
    pub field_origin: Option<Origin>,
    pub winner: Winner,
}

/// What a program obeys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Winner {
    /// The flag, which replaces a whole list or map.
    Flag,
    /// The file, or the field's default if the file leaves it out.
    File,
    /// They merge by key, and the flag's keys win.
    Both,
}

/// The catalogues in the binary, under those of a user's directory. Each is parsed when it is first needed.
pub(crate) struct Catalogs(Store);

impl Catalogs {
    pub(crate) fn new(files: &Files, extra_dir: Option<&Utf8Path>) -> Self {
        Self(Store::new(files, extra_dir))
    }

    /// The programs whose flags are known.
    pub(crate) fn components(&self) -> Result<Vec<String>> {
        Ok(self.0.read::<Rules>(rules::FILE)?.unwrap_or_default().programs.keys().cloned().collect())
    }

    /// Fills in an invocation's flags from arguments, and its environment from `NAME=VALUE` words.
    pub(crate) fn parse(
        &self,
        invocation: &mut Invocation,
        args: &[String],
        env: &[String],
        findings: &Findings,
    ) -> Result<()> {
        invocation.flags = command_line::flags(&self.program(invocation)?, args, findings);
        let env = command_line::place("environment", env).into_iter();
        invocation.env = env.map(|(word, origin)| command_line::assignment(word, &origin)).collect();
        Ok(())
    }

    /// Checks one program, as if the others of its cluster had their defaults.
    pub(crate) fn check(&self, invocation: &Invocation, findings: &Findings) -> Result<()> {
        let rules = self.program(invocation)?.all_rules;
        let pairs = rules.across.iter().filter_map(relations::programs);
        let peers = pairs.filter(|pair| pair.contains(&invocation.component.as_str())).flatten();
        let mut all = vec![invocation.clone()];
        for peer in peers {
            let peer = Invocation {
                component: peer.to_owned(),
                version: invocation.version,
                ..Invocation::default()
            };
            if all.iter().all(|other| other.component != peer.component) && self.program(&peer).is_ok() {
                all.push(peer);
            }
        }
        self.check_together(&all, findings)
    }

    /// Checks each program of a cluster, and the relations between them.
    pub(crate) fn check_together(&self, invocations: &[Invocation], findings: &Findings) -> Result<()> {
        let mut all = Vec::new();
        for invocation in invocations {
            let own = Findings::default();
            let mut effective = self.effective(invocation, &own)?;
            file::check(&mut effective, &own);
            file::check_overlaps(&effective, &own);
            gates::check(&effective, &own)?;
            values::check(&mut effective, &own)?;
            relations::check(&effective, &own)?;
            invocation.point_at_uses(own.take()).into_iter().for_each(|finding| findings.push(finding));
            all.push(effective);
        }
        for relation in all.iter().take(1).flat_map(|first| &first.program.all_rules.across) {
            let Some([first, second]) = relations::programs(relation) else { continue };
            let of =
                |component| all.iter().filter(move |effective| effective.invocation.component == component);
            for pair in of(first).flat_map(|one| of(second).map(move |other| [one, other])) {
                relations::check_across(relation, pair, findings)?;
            }
        }
        Ok(())
    }

    /// Checks the program's other files, such as its audit policy, among a job's properties.
    pub(crate) fn check_documents(
        &self,
        invocation: &Invocation,
        properties: &Node,
        findings: &Findings,
    ) -> Result<()> {
        file::check_documents(&self.program(invocation)?, properties, findings);
        Ok(())
    }

    /// Each flag that the configuration file silences or yields to.
    pub(crate) fn overlaps(&self, invocation: &Invocation) -> Result<Vec<Overlap>> {
        let effective = self.effective(invocation, &Findings::default())?;
        Ok(effective.overlaps().into_iter().map(|(overlap, ..)| overlap).collect())
    }

    fn program(&self, invocation: &Invocation) -> Result<Program<'_>> {
        Program::load(&self.0, &invocation.component, invocation.version)
    }

    fn effective<'a>(&'a self, invocation: &'a Invocation, findings: &Findings) -> Result<Effective<'a>> {
        let program = self.program(invocation)?;
        let mut flags = given::read(&program, invocation, findings)?;
        if let Some((file, config)) = program.rules.config.as_ref().zip(invocation.config.as_ref()) {
            flags.entry(file.flag.clone()).or_insert_with(|| Setting {
                label: format!("--{}", file.flag),
                value: Some(config.origin.file().into()),
                author: Author::Job,
                origin: Origin::default(),
                is_duration: false,
            });
        }
        Ok(Effective { program, invocation, flags, refused: Default::default() })
    }
}
