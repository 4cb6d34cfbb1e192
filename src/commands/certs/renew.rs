//! `certs renew`: new certificates that the same peers trust.

use indexmap::IndexSet;

use super::change::{Change, Entry, Order};
use crate::diagnostic::{Diagnostic, Result, Rule, list};

pub(super) fn named(change: &mut Change, names: &[String]) -> Result<()> {
    let entries = change.entries();
    let (mut authorities, mut leaves) = (Vec::new(), Vec::new());
    for name in IndexSet::<&String>::from_iter(names) {
        let order = change.order(&change.named(name)?, &entries)?;
        if order.entry.certificate.is_ca {
            check_extendable(change, &order)?;
            authorities.push(order);
        } else {
            leaves.push(order);
        }
    }
    // A CA may have expired, and must be renewed before it signs.
    while !authorities.is_empty() {
        let is_waiting = |name: &str| authorities.iter().any(|order| *order.entry.name == name);
        let next = authorities.iter().position(|order| !order.ca.as_ref().is_some_and(|ca| is_waiting(ca)));
        let order = authorities.remove(next.unwrap_or(0));
        change.extend(&order)?;
        let name = &order.entry.name;
        change.run.note(format!(
            "the CA `{name}` keeps its key and subject; `jobsmith certs rotate-ca {name}` replaces those"
        ));
    }
    change.reissue(&leaves)
}

pub(super) fn leaves(change: &mut Change) -> Result<()> {
    let entries = change.entries();
    let is_ours = |entry: &Entry| {
        let is_defined = change.inventory.variables.type_of(&entry.name) == Some("certificate");
        let can_be_signed = entry.certificate.is_self_signed() || change.issuer(entry, &entries).is_some();
        entry.can_change && (is_defined || can_be_signed)
    };
    let (ours, others): (Vec<&Entry>, _) =
        entries.iter().filter(|entry| !entry.certificate.is_ca).partition(|entry| is_ours(entry));
    let orders: Vec<Order> =
        ours.into_iter().map(|entry| change.order(entry, &entries)).collect::<Result<_>>()?;
    if !others.is_empty() {
        let names = list(others.iter().map(|entry| entry.name.as_str()));
        change.run.skip(format!(
            "skipped {names}: only what is stored with its key, and whose CA can sign, is renewed"
        ));
    }
    change.reissue(&orders)
}

fn check_extendable(change: &Change, order: &Order) -> Result<()> {
    let name = &order.entry.name;
    let refusal = |message: String| Diagnostic::new(Rule::Variable, message).at(&name.origin);
    if change.store().rotation(name).is_some() {
        let help = format!("finish that with `jobsmith certs rotate-ca {name}`");
        return Err(refusal(format!("the CA `{name}` is being rotated")).help(help));
    }
    if !order.profile.is_ca() {
        let help = "to make it a leaf, delete it from the store with all that it signed";
        return Err(refusal(format!("`{name}` is a CA, and its options no longer say so")).help(help));
    }
    Ok(())
}
