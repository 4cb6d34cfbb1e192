//! Keeps secrets out of diagnostics.
//!
//! Stages quote values freely. If a finding may have quoted a secret, its stage is run again with stand-ins, and
//! the finding takes its words from there. Only a finding that the stand-ins do not cause is searched for the
//! secrets that it is about.

use foldhash::{HashMap, HashSet};

use super::{Masking, Secret, StandIns, Variant};
use crate::bosh::plan::Task;
use crate::diagnostic::secrets::ShownText;
use crate::diagnostic::{Details, Diagnostic, Rule, Secrets, Staged, Subject};
use crate::source::Origin;

/// These point at a secret, and speak only of its name.
const ABOUT_NAMES: [Rule; 2] = [Rule::InlineSecret, Rule::UnusedVariable];

impl Masking {
    /// Takes the secrets out of a stage's findings. `again` runs that stage with stand-ins, in which it
    /// renders `tasks`.
    pub(crate) fn hide_in<T>(
        &self,
        staged: &mut Staged<T>,
        tasks: &[Task],
        again: impl FnOnce(&StandIns) -> Vec<Diagnostic>,
    ) {
        let all = staged.diagnostics.iter_mut().chain(&mut staged.advice);
        let suspects: Vec<&mut Diagnostic> = all.filter(|found| self.may_be_quoted_by(found)).collect();
        if suspects.is_empty() {
            return;
        }
        let stand_ins = StandIns::new(self, Variant::First, tasks);
        let mut twins = HashMap::<_, Vec<Diagnostic>>::default();
        for twin in again(&stand_ins) {
            twins.entry((twin.rule, twin.origin.clone())).or_default().push(twin);
        }
        for found in suspects {
            let worded =
                |real: &str, twin: &str| Some(ShownText::matching(real, stand_ins.pieces(twin))?.text());
            let candidates = twins.entry((found.rule, found.origin.clone())).or_default();
            let position = candidates.iter().position(|twin| worded(&found.message, &twin.message).is_some());
            let mut twin = position.map(|position| candidates.remove(position));
            let own = self.secrets_about(found);
            let has_twin = twin.is_some();
            let twin_texts: Vec<String> = twin.iter_mut().flat_map(texts).map(std::mem::take).collect();
            let from_twin = |real: &str| {
                twin_texts
                    .iter()
                    .find(|twin| *twin == real)
                    .cloned()
                    .or_else(|| twin_texts.iter().find_map(|twin| worded(real, twin)))
            };
            // Advice that the stand-in does not get was drawn from the secret, as a likely misspelling is.
            if has_twin
                && !own.is_empty()
                && found.help.as_deref().is_some_and(|help| from_twin(help).is_none())
            {
                found.help = None;
            }
            found
                .fix
                .take_if(|fix| fix.edits.iter().any(|edit| self.secrets().quotable(&edit.origin).is_none()));
            for text in texts(found) {
                *text = from_twin(text).unwrap_or_else(|| self.blot(text, &own));
            }
        }
    }

    fn may_be_quoted_by(&self, found: &Diagnostic) -> bool {
        if self.is_empty() || ABOUT_NAMES.iter().any(|rule| found.is(*rule)) {
            return false;
        }
        let names = found.subject.iter().flat_map(Subject::names);
        let texts = found.notes.iter().map(|(note, _)| note).chain(&found.help).chain([&found.message]);
        self.at_places_of(found).next().is_some()
            || texts.map(String::as_str).chain(names).any(|text| self.secrets().mask(text) != text)
    }

    fn at_places_of<'a>(&'a self, found: &Diagnostic) -> impl Iterator<Item = &'a Secret> {
        let places = found.notes.iter().map(|(_, origin)| origin).chain([&found.origin]);
        let mut seen = HashSet::default();
        let secrets = places.flat_map(|origin| self.at(origin)).filter(move |secret| seen.insert(*secret));
        secrets.map(|secret| &self.secrets[secret])
    }

    /// The secrets at a finding's places. A `test` operation can quote any that is written in the manifest.
    fn secrets_about(&self, found: &Diagnostic) -> Vec<&Secret> {
        let is_here =
            |test: &Origin| test.file() == found.origin.file() && test.line() == found.origin.line();
        if found.is(Rule::Operation) && self.tests.iter().any(is_here) {
            return self.inline.values().map(|secret| &self.secrets[*secret]).collect();
        }
        self.at_places_of(found).collect()
    }

    /// Masks the secrets that a finding is about, what it quotes of them, and any other that no word could be.
    fn blot(&self, text: &str, own: &[&Secret]) -> String {
        let mut secrets = Secrets::default();
        for Secret { name, real, .. } in own {
            let real = real.key_text();
            secrets.add(name, &real);
            for quoted in text.split('`').skip(1).step_by(2).filter(|quoted| real.contains(quoted)) {
                secrets.add(name, quoted);
            }
        }
        let is_no_word = |secret: &str| {
            secret.len() >= 24
                || (secret.len() >= 6 && secret.bytes().filter(u8::is_ascii_digit).count() >= 2)
        };
        self.secrets().mask_those(&secrets.mask(text), is_no_word).into_owned()
    }
}

/// Every text of a finding but what a template said, which is masked where templates run.
fn texts(found: &mut Diagnostic) -> impl Iterator<Item = &mut String> {
    let Details { message, notes, help, subject, .. } = &mut **found;
    let names = match subject {
        Some(Subject::Property(names) | Subject::LinkProperty(names)) => &mut names[..],
        Some(Subject::Link(name) | Subject::Name(name)) => std::slice::from_mut(name),
        Some(Subject::File(_) | Subject::Variable(_) | Subject::Job { .. }) | None => &mut [],
    };
    [message].into_iter().chain(notes.iter_mut().map(|(note, _)| note)).chain(help).chain(names)
}
