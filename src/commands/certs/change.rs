//! One change to the store's certificates, made under its lock and saved at the end.

use indexmap::IndexSet;
use rayon::prelude::*;
use time::OffsetDateTime;

use super::inventory::Inventory;
use super::report::{CertificateChanges, RotationStep};
use crate::bosh::vars::{Authority, Certificate, LockedStore, Profile, Provider, Store};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::Name;
use crate::workspace::Run;
use crate::yaml::Node;

pub(super) struct Change<'a> {
    pub inventory: &'a Inventory,
    pub run: &'a Run<'a>,
    locked: LockedStore,
    /// The store as it was.
    before: Store,
    renewed: IndexSet<String>,
}

/// A certificate that is stored or supplied.
#[derive(Clone)]
pub(super) struct Entry {
    pub name: Name,
    pub certificate: Certificate,
    /// Whether it is in the store with its key, and nothing else supplies it.
    pub can_change: bool,
}

/// How to issue an entry's next certificate.
pub(super) struct Order {
    pub entry: Entry,
    pub profile: Profile,
    /// `None` if it signs itself.
    pub ca: Option<Name>,
}

impl<'a> Change<'a> {
    /// Waits for other writers of the store.
    pub(super) fn begin(inventory: &'a Inventory, run: &'a Run<'a>) -> Result<Self> {
        let path = inventory.store_path.as_ref().ok_or_else(|| {
            Diagnostic::new(Rule::Variable, "there is no vars store to change").help("pass --vars-store FILE")
        })?;
        let locked = LockedStore::acquire(path)?;
        Ok(Self { inventory, run, before: locked.store.clone(), locked, renewed: IndexSet::new() })
    }

    pub(super) fn store(&self) -> &Store {
        &self.locked.store
    }

    pub(super) fn store_mut(&mut self) -> &mut Store {
        &mut self.locked.store
    }

    fn is_supplied(&self, name: &str) -> bool {
        self.inventory.variables.provider(name) == Provider::Supplied
    }

    /// The value that a deploy would use now.
    pub(super) fn value(&self, name: &str) -> Option<&Node> {
        if self.is_supplied(name) { self.inventory.variables.value(name) } else { self.store().get(name) }
    }

    /// Every certificate as it is now, in the order of their names.
    pub(super) fn entries(&self) -> Vec<Entry> {
        let stored = self.store().variables().into_iter().map(|(name, _)| name.value);
        let names = stored.chain(self.inventory.given().into_iter().map(|(name, _)| name.to_owned()));
        let names: std::collections::BTreeSet<String> = names.collect();
        names.iter().filter_map(|name| self.entry(name)).collect()
    }

    fn entry(&self, name: &str) -> Option<Entry> {
        let value = self.value(name)?;
        let origin = self.inventory.variables.definition(name).cloned().unwrap_or_default();
        Some(Entry {
            name: Name { value: name.to_owned(), origin },
            certificate: Certificate::of_value(value)?,
            can_change: !self.is_supplied(name) && value.get("private_key").is_some_and(|key| !key.is_null()),
        })
    }

    /// The certificate that a user names, if it can be changed.
    pub(super) fn named(&self, name: &str) -> Result<Entry> {
        let store = self.store().name();
        let refusal = |message: String| Diagnostic::new(Rule::Variable, message);
        match (self.entry(name), self.inventory.variables.origin(name)) {
            (Some(entry), _) if entry.can_change => Ok(entry),
            (Some(_), Some(origin)) if self.is_supplied(name) => {
                Err(refusal(format!("`{name}` comes from {origin}, not from {store}"))
                    .help("replace it there"))
            }
            (Some(_), _) => Err(refusal(format!("`{name}` in {store} has no `private_key`"))),
            (None, _) if self.value(name).is_some() => Err(refusal(format!("`{name}` is not a certificate"))),
            (None, _) => {
                let error =
                    Diagnostic::new(Rule::UnknownReference, format!("{store} has no certificate `{name}`"));
                Err(error.suggest(name, self.entries().into_iter().map(|entry| entry.name.value)))
            }
        }
    }

    /// Today's options for an entry, or else those that its certificate shows. Its CA is among `entries`.
    pub(super) fn order(&self, entry: &Entry, entries: &[Entry]) -> Result<Order> {
        let name = &entry.name;
        if let Some(defined) = self.inventory.variables.certificate_profile(name) {
            let (profile, ca) = defined?;
            return Ok(Order { entry: entry.clone(), profile, ca });
        }
        let profile = Profile::copy_of(&entry.certificate).map_err(|what| {
            Diagnostic::new(Rule::Variable, format!("`{name}` cannot be copied, since it has {what}"))
                .help("give a manifest that defines it")
        })?;
        if entry.certificate.is_self_signed() {
            return Ok(Order { entry: entry.clone(), profile, ca: None });
        }
        let ca = self.issuer(entry, entries).ok_or_else(|| {
            Diagnostic::new(
                Rule::UnknownCa,
                format!("no variable has the key of the CA that signed `{name}`"),
            )
            .help("supply that CA in a vars file, or get a new certificate from whoever issued this one")
        })?;
        Ok(Order { entry: entry.clone(), profile, ca: Some(ca) })
    }

    /// The variable with the key of the CA that signed an entry, or that is replacing that CA.
    pub(super) fn issuer(&self, entry: &Entry, entries: &[Entry]) -> Option<Name> {
        let issued = |ca: &&Entry| {
            let other =
                self.store().rotation(&ca.name).and_then(|it| Certificate::first(it.other_certificate()));
            [Some(&ca.certificate), other.as_ref()]
                .into_iter()
                .flatten()
                .any(|ca| entry.certificate.is_issued_by(ca))
        };
        let has_key =
            |ca: &&Entry| self.value(&ca.name).is_some_and(|value| value.get("private_key").is_some());
        let mut authorities = entries.iter().filter(|ca| ca.certificate.is_ca && *ca.name != *entry.name);
        authorities.find(|ca| has_key(ca) && issued(ca)).map(|ca| ca.name.clone())
    }

    /// The CA of an order, ready to sign.
    pub(super) fn authority(&self, order: &Order) -> Result<Option<Authority>> {
        let Some(ca) = &order.ca else { return Ok(None) };
        let value = self.value(ca).ok_or_else(|| {
            Diagnostic::new(Rule::UnknownCa, format!("the CA `{ca}` of `{}` has no value", order.entry.name))
                .at(&ca.origin)
                .help("`render` generates a CA that is defined; supply any other in a vars file")
        })?;
        let authority = Authority::load(ca, value)?.in_store(self.store());
        if authority.certificate.expires < OffsetDateTime::now_utc() {
            let message = format!("the CA `{ca}` has expired, so nothing that it signs would be trusted");
            let error = Diagnostic::new(Rule::CertificateExpired, message).at(&ca.origin);
            return Err(error.help(format!("run `jobsmith certs renew {ca}` first")));
        }
        Ok(Some(authority))
    }

    /// Gives each a new key and certificate. None of them signs another.
    pub(super) fn reissue(&mut self, orders: &[Order]) -> Result<()> {
        let authorities: Vec<_> = orders.iter().map(|order| self.authority(order)).collect::<Result<_>>()?;
        let progress = self.run.progress;
        progress.begin("Renewing certificates", orders.len());
        let issue = |(order, authority): (&Order, &Option<Authority>)| {
            let value = order.profile.issue(authority.as_ref());
            progress.step();
            value
        };
        let values: Result<Vec<Node>> =
            orders.par_iter().zip(&authorities).with_max_len(1).map(issue).collect();
        progress.end();
        for ((order, authority), value) in orders.iter().zip(&authorities).zip(values?) {
            let name = order.entry.name.as_str();
            let had_chain = Certificate::all(self.field(name, "certificate")).len() > 1;
            self.mark_renewed(name);
            for (field, text) in value.entries() {
                self.set_field(name, &field.key_text(), text.key_text().into_owned());
            }
            if had_chain && let Some(authority) = authority.as_ref() {
                let chain = format!("{}{}", self.field(name, "certificate"), authority.certificate.pem());
                self.set_field(name, "certificate", chain);
            }
        }
        Ok(())
    }

    /// Gives a CA a new certificate for its old key and subject, so that what it signed stays valid.
    pub(super) fn extend(&mut self, order: &Order) -> Result<()> {
        let Entry { name, certificate: old, .. } = &order.entry;
        let authority = self.authority(order)?;
        let new = order.profile.extend(old, self.field(name, "private_key"), authority.as_ref()).map_err(
            |error| {
                error
                    .at(&name.origin)
                    .help(format!("`jobsmith certs rotate-ca {name}` replaces `{name}` in three steps"))
            },
        )?;
        self.mark_renewed(name);
        self.replace_in_field(name, "certificate", &[old], &new.pem());
        self.set_field(name, "ca", authority.map_or_else(|| new.pem(), |authority| authority.trusted));
        self.replace_trusted(&[old], &new.pem());
        Ok(())
    }

    /// Keeps a variable's present value among its previous ones, and counts it as renewed.
    pub(super) fn mark_renewed(&mut self, name: &str) {
        if self.renewed.insert(name.to_owned()) {
            let old = self.before.get(name).cloned().unwrap_or_default();
            self.locked.store.keep_previous(name, old);
        }
    }

    /// In every `ca` field that holds one of `old`, puts `new` in their place.
    pub(super) fn replace_trusted(&mut self, old: &[&Certificate], new: &str) {
        for (name, _) in self.store().variables() {
            self.replace_in_field(&name, "ca", old, new);
        }
    }

    /// If the field holds one of `old`, puts `new` in their place. Its other certificates stay.
    pub(super) fn replace_in_field(&mut self, name: &str, field: &str, old: &[&Certificate], new: &str) {
        let held = Certificate::all(self.field(name, field));
        let Some(first) = held.iter().position(|certificate| old.contains(&certificate)) else { return };
        let mut text = String::new();
        for (position, certificate) in held.iter().enumerate() {
            if position == first {
                text += new;
            } else if !old.contains(&certificate) {
                text += &certificate.pem();
            }
        }
        self.set_field(name, field, text);
    }

    /// A field of a stored variable; empty if it has none.
    pub(super) fn field(&self, name: &str, field: &str) -> &str {
        self.store().get(name).and_then(|value| value.get(field)?.as_str()).unwrap_or("")
    }

    pub(super) fn set_field(&mut self, name: &str, field: &str, text: String) {
        let mut value = self.store().get(name).cloned().unwrap_or_default();
        if let Some(fields) = value.as_map_mut() {
            fields.insert(field.into(), text.into());
            self.locked.store.set(name, value);
        }
    }

    pub(super) fn save(self, rotation: Option<RotationStep>) -> Result<CertificateChanges> {
        // Whoever was given a field that has changed must be deployed.
        let mut outdated = Vec::new();
        for (name, old) in self.before.variables() {
            for (field, text) in old.entries() {
                if let Some(text) = text.as_str().filter(|text| *text != self.field(&name, &field.key_text()))
                {
                    outdated.extend(Certificate::all(text));
                }
            }
        }
        // An instance that is left out of a deploy would lose its peers' trust.
        let holders = self.inventory.holders.as_ref().filter(|holders| holders.is_complete);
        let changes = CertificateChanges {
            store: self.store().name().to_owned(),
            renewed: self.renewed.into_iter().collect(),
            deploy: holders.map(|holders| holders.instances(&outdated)),
            rotation,
        };
        if changes.rotation.is_some() || !changes.renewed.is_empty() {
            self.locked.save()?;
        }
        Ok(changes)
    }
}
