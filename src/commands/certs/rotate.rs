//! `certs rotate-ca`: replaces a CA so that instances on two neighbouring steps always trust each other.
//!
//! | After step | Signs | Each `ca` field holds |
//! |---|---|---|
//! | 1 | The old CA | Old, new |
//! | 2 | The new CA, and what the old one signed is reissued | New, old |
//! | 3 | The new CA | New |

use super::change::{Change, Entry, Order};
use crate::bosh::vars::{Certificate, Rotation, placeholder};
use crate::diagnostic::{Diagnostic, Result, Rule, list};
use crate::source::Origin;
use crate::yaml::Node;

/// Takes the next step, and returns its number.
pub(super) fn advance(change: &mut Change, name: &str, expected: Option<usize>) -> Result<usize> {
    let ca = change.named(name)?;
    if !ca.certificate.is_ca {
        let help = format!("`jobsmith certs renew {name}` replaces it in one step");
        return Err(refusal(format!("`{name}` is not a CA")).help(help));
    }
    let rotation = change.store().rotation(name);
    let step = rotation.as_ref().map_or(1, |rotation| rotation.step + 1);
    if let Some(expected) = expected.filter(|expected| *expected != step) {
        return Err(refusal(format!("the next step for `{name}` is {step}, not {expected}")));
    }
    let Some(rotation) = rotation else { return trust_both(change, &ca).map(|()| step) };
    let other = Certificate::first(rotation.other_certificate()).ok_or_else(|| {
        refusal(format!("the record of `{name}` under `jobsmith_rotations` has no certificate"))
    })?;
    match step {
        2 => sign_with_new(change, &ca, &other, rotation)?,
        _ => drop_old(change, &ca, &other)?,
    }
    Ok(step)
}

fn trust_both(change: &mut Change, ca: &Entry) -> Result<()> {
    let (name, entries) = (ca.name.as_str(), change.entries());
    let order = change.order(ca, &entries)?;
    if !order.profile.is_ca() {
        return Err(
            refusal(format!("the options of `{name}` no longer say `is_ca: true`")).at(&ca.name.origin)
        );
    }
    // The next certificate of the lower one would be signed by a CA that is on its way out.
    let signed = signed_by(&ca.certificate, &entries).map(|entry| entry.name.clone());
    if let Some(busy) =
        order.ca.iter().cloned().chain(signed).find(|it| change.store().rotation(it).is_some())
    {
        let message = format!("`{name}` cannot be rotated while `{busy}` is, since one signs the other");
        return Err(refusal(message).help(format!("finish with `jobsmith certs rotate-ca {busy}` first")));
    }
    let bundles_certificate = must_bundle_certificate(change, ca)?;
    let new = order.profile.issue(change.authority(&order)?.as_ref())?;
    let rotation = Rotation { step: 1, other: new, bundles_certificate };
    let both = ca.certificate.pem() + rotation.other_certificate();
    trust(change, name, &[&ca.certificate], &both, bundles_certificate);
    change.store_mut().set_rotation(name, Some(rotation));
    Ok(())
}

fn sign_with_new(change: &mut Change, ca: &Entry, new: &Certificate, rotation: Rotation) -> Result<()> {
    let (name, old, entries) = (ca.name.as_str(), &ca.certificate, change.entries());
    let (ours, others): (Vec<&Entry>, _) = signed_by(old, &entries).partition(|entry| entry.can_change);
    let order =
        |entry| change.order(entry, &entries).map(|order| Order { ca: Some(ca.name.clone()), ..order });
    let orders: Vec<Order> = ours.into_iter().map(order).collect::<Result<_>>()?;

    change.mark_renewed(name);
    let key = rotation.other.get("private_key").and_then(Node::as_str).unwrap_or("");
    change.set_field(name, "private_key", key.to_owned());
    change.replace_in_field(name, "certificate", &[old, new], &new.pem());
    trust(change, name, &[old, new], &(new.pem() + &old.pem()), rotation.bundles_certificate);
    let other = Node::map([("certificate", old.pem().into())]);
    change.store_mut().set_rotation(name, Some(Rotation { step: 2, other, ..rotation }));

    let (authorities, leaves): (Vec<Order>, _) =
        orders.into_iter().partition(|order| order.entry.certificate.is_ca);
    for order in &authorities {
        change.extend(order)?;
    }
    change.reissue(&leaves)?;
    if !others.is_empty() {
        let names = list(others.iter().map(|entry| entry.name.as_str()));
        change.run.skip(format!(
            "skipped {names}: replace these before step 3, since the old `{name}` signed them"
        ));
    }
    Ok(())
}

fn drop_old(change: &mut Change, ca: &Entry, old: &Certificate) -> Result<()> {
    let (name, new, entries) = (ca.name.as_str(), &ca.certificate, change.entries());
    let left: Vec<&str> = signed_by(old, &entries).map(|entry| entry.name.as_str()).collect();
    if !left.is_empty() {
        let message = format!("the old `{name}` signed {}, which nothing would trust", list(left));
        return Err(refusal(message).help("renew or replace those, and deploy, before this step"));
    }
    trust(change, name, &[old, new], &new.pem(), true);
    change.store_mut().set_rotation(name, None);
    Ok(())
}

/// Makes whatever trusted one of `old` trust `bundle`.
fn trust(change: &mut Change, name: &str, old: &[&Certificate], bundle: &str, in_certificate: bool) {
    change.replace_trusted(old, bundle);
    if in_certificate {
        change.replace_in_field(name, "certificate", old, bundle);
    }
}

/// The entries that `ca` signed, apart from copies of itself.
fn signed_by<'a>(ca: &'a Certificate, entries: &'a [Entry]) -> impl Iterator<Item = &'a Entry> {
    entries.iter().filter(|it| it.certificate.is_issued_by(ca) && it.certificate.public_key != ca.public_key)
}

/// Whether the manifest trusts `((NAME.certificate))`, which must then hold both certificates. Programs that sign
/// want exactly one there, so it cannot be used in both ways.
fn must_bundle_certificate(change: &Change, ca: &Entry) -> Result<bool> {
    let name = ca.name.as_str();
    let field =
        if ca.certificate.is_self_signed() { format!("(({name}.ca))") } else { "((LEAF.ca))".to_owned() };
    if change.inventory.written.is_empty() {
        change.run.note(format!(
            "only `ca` fields hold both CAs: a manifest must trust {field}, not (({name}.certificate))"
        ));
    }
    let mut uses = CaUses { name, signs: None, trusts: None };
    for document in &change.inventory.written {
        uses.collect(document, false);
    }
    match (uses.trusts, uses.signs) {
        (Some(trusts), Some(signs)) => {
            let message =
                format!("(({name}.certificate)) is trusted here, and would not hold the new CA in time");
            let error =
                refusal(message).at(trusts).note_at("it must stay one certificate, to sign here", signs);
            Err(error.help(format!("trust {field} in its place")))
        }
        (trusts, _) => Ok(trusts.is_some()),
    }
}

/// The first place where a CA's certificate is given with its key, and the first where it is given without.
struct CaUses<'a> {
    name: &'a str,
    signs: Option<&'a Origin>,
    trusts: Option<&'a Origin>,
}

impl<'a> CaUses<'a> {
    fn collect(&mut self, node: &'a Node, is_beside_key: bool) {
        let has_key = node.entries().any(|(_, value)| self.mentions(value, ".private_key"));
        for (_, value) in node.entries() {
            self.collect(value, has_key);
        }
        for item in node.items() {
            self.collect(item, false);
        }
        let has_certificate = self.mentions(node, ".certificate");
        if self.mentions(node, "")
            || (has_certificate && (is_beside_key || self.mentions(node, ".private_key")))
        {
            self.signs.get_or_insert(&node.origin);
        } else if has_certificate {
            self.trusts.get_or_insert(&node.origin);
        }
    }

    fn mentions(&self, node: &Node, field: &str) -> bool {
        placeholder::find(node.as_str().unwrap_or(""))
            .any(|found| found.name.strip_prefix(self.name) == Some(field))
    }
}

fn refusal(message: String) -> Diagnostic {
    Diagnostic::new(Rule::Variable, message)
}
