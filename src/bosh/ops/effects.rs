//! Finds the operations that leave no trace in the final document.
//!
//! While the operations are applied, a tree of [`Marks`] mirrors the places that they changed. An
//! operation that replaces or removes a value undoes every mark at or below it.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::apply::Patcher;
use super::operation::{Action, Operation};
use super::pointer::{Segment, Token};
use super::walk::child;
use crate::diagnostic::Findings;
use crate::source::Origin;
use crate::yaml::{self, Node};

/// Why an operation has no effect. The numbers are positions in the list of operations.
#[derive(Clone, Debug)]
pub(crate) enum NoEffect {
    /// The value was that already, as written here.
    SameValue(Origin),
    NothingToRemove,
    ReplacedBy(usize),
    RemovedBy(usize),
    BroughtBackBy(usize),
}

/// Applies the operations to `base`, and returns those without effect by their positions.
pub(crate) fn without_effect(
    base: Node,
    operations: &[Operation],
    findings: &Findings,
) -> BTreeMap<usize, NoEffect> {
    let mut patcher = Patcher::new(base);
    let mut review = Review { operations, marks: Marks::default(), found: BTreeMap::new() };
    for (number, operation) in operations.iter().enumerate() {
        let target = Target::of(operation, &mut patcher);
        if patcher.apply(operation, findings) {
            review.note(number, target, patcher.document());
        }
    }
    review.found
}

#[derive(Clone)]
enum Step {
    Key(Node),
    Item(usize),
}

/// The place that an operation is about to change.
struct Target {
    steps: Vec<Step>,
    /// What is there now, or `None` if the place is new.
    old: Option<Node>,
    /// Where the value goes inside a new place, as `b/c` does in `/a?/b/c`.
    inside: Vec<Step>,
}

impl Target {
    fn of(operation: &Operation, patcher: &mut Patcher) -> Self {
        let tokens = &operation.path.tokens;
        let (mut node, walk) = patcher.walk(&operation.path);
        let mut steps = Vec::new();
        for &position in &walk.positions {
            let key = node.as_map().and_then(|map| map.get_index(position));
            steps.push(key.map_or(Step::Item(position), |(key, _)| Step::Key(key.clone())));
            node = child(node, position);
        }
        let new_step = |token: &Token, list_length: usize| match &token.segment {
            Segment::Key(key) => Step::Key(key.as_str().into()),
            _ => Step::Item(list_length),
        };
        if let [missing, rest @ ..] = &tokens[steps.len()..] {
            steps.push(new_step(missing, node.items().len()));
            return Self { steps, old: None, inside: rest.iter().map(|token| new_step(token, 0)).collect() };
        }
        let mut old = Some(node.clone());
        if let (Some(Step::Item(position)), Some(offset)) =
            (steps.last_mut(), tokens.last().and_then(|last| last.insert))
        {
            *position += offset;
            old = None;
        }
        Self { steps, old, inside: Vec::new() }
    }

    /// What tells the value at this place from its siblings, wherever it is in a list.
    fn label(&self, value: &Node) -> String {
        match self.steps.last() {
            Some(Step::Key(key)) => key.key_text().into_owned(),
            _ => yaml::brief(value.get("name").unwrap_or(value)),
        }
    }
}

/// The operations whose work still stands at one place of the document, and below it.
#[derive(Default)]
struct Marks {
    written: Vec<usize>,
    /// By label, the operation that removed a child, and that child.
    removed: HashMap<String, (usize, Node)>,
    keys: HashMap<Node, Marks>,
    /// As far as the last item that has any.
    items: Vec<Option<Box<Marks>>>,
}

impl Marks {
    fn at(&mut self, steps: &[Step]) -> &mut Self {
        steps.iter().fold(self, |marks, step| match step {
            Step::Key(key) => marks.keys.entry(key.clone()).or_default(),
            Step::Item(position) => {
                marks.items.resize_with(marks.items.len().max(position + 1), || None);
                marks.items[*position].get_or_insert_default()
            }
        })
    }

    fn undo_all(self, reason: &NoEffect, found: &mut BTreeMap<usize, NoEffect>) {
        let removals = self.removed.into_values().map(|(number, _)| number);
        found.extend(self.written.into_iter().chain(removals).map(|number| (number, reason.clone())));
        for below in self.keys.into_values().chain(self.items.into_iter().flatten().map(|marks| *marks)) {
            below.undo_all(reason, found);
        }
    }
}

struct Review<'a> {
    operations: &'a [Operation],
    marks: Marks,
    found: BTreeMap<usize, NoEffect>,
}

impl Review<'_> {
    /// Takes note of an operation that succeeded and left `document`.
    fn note(&mut self, number: usize, target: Target, document: &Node) {
        match (&self.operations[number].action, &target.old) {
            (Action::Replace(new), Some(old)) if old.is_identical(new) => {
                self.found.insert(number, NoEffect::SameValue(old.origin.clone()));
            }
            (Action::Replace(_), Some(_)) => {
                let marks = self.marks.at(&target.steps);
                std::mem::take(marks).undo_all(&NoEffect::ReplacedBy(number), &mut self.found);
                marks.written.push(number);
            }
            (Action::Replace(_), None) => self.note_addition(number, &target, document),
            (Action::Remove, Some(old)) => self.note_removal(number, &target, old),
            (Action::Remove, None) => drop(self.found.insert(number, NoEffect::NothingToRemove)),
            (Action::Test(_) | Action::TestAbsent, _) => {}
        }
    }

    fn note_removal(&mut self, number: usize, target: &Target, old: &Node) {
        std::mem::take(self.marks.at(&target.steps)).undo_all(&NoEffect::RemovedBy(number), &mut self.found);
        let Some((last, above)) = target.steps.split_last() else { return };
        let parent = self.marks.at(above);
        if let Step::Item(position) = last {
            parent.items.remove(*position);
        }
        parent.removed.insert(target.label(old), (number, old.clone()));
    }

    fn note_addition(&mut self, number: usize, target: &Target, document: &Node) {
        let added = target.steps.iter().try_fold(document, |node, step| match step {
            Step::Key(key) => node.as_map()?.get(key),
            Step::Item(position) => node.items().get(*position),
        });
        let (Some(added), Some((last, above))) = (added, target.steps.split_last()) else { return };
        let parent = self.marks.at(above);
        if let Some((removal, old)) = parent.removed.remove(&target.label(added)) {
            let file = |number: usize| self.operations[number].origin.file();
            // Within one file, removing an item and adding it again is how to move or rewrite it.
            let is_idiom = matches!(last, Step::Item(_)) && file(removal) == file(number);
            if !is_idiom && (target.inside.is_empty() || old.is_identical(added)) {
                self.found.insert(removal, NoEffect::BroughtBackBy(number));
            }
        }
        if let Step::Item(position) = last
            && *position < parent.items.len()
        {
            parent.items.insert(*position, None);
        }
        self.marks.at(&target.steps).at(&target.inside).written.push(number);
    }
}
