//! Applies operations to a document.

use super::index::{Change, Index};
use super::pointer::Segment;
use super::step::{Miss, branch, reach, reach_with};
use super::trail::Trail;
use super::{Action, Operation, Pointer};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::limits;
use crate::yaml::{Node, Size};

/// A document being patched. An operation that fails changes nothing.
pub(crate) struct Patcher {
    document: Node,
    trail: Trail,
    index: Index,
    /// Measured when an operation first needs it.
    size: Option<Size>,
    failures: usize,
    /// Where the last operation changed the document, if it did.
    changed: Option<Vec<usize>>,
}

impl Patcher {
    pub(crate) fn new(document: Node) -> Self {
        Self {
            document,
            trail: Trail::default(),
            index: Index::default(),
            size: None,
            failures: 0,
            changed: None,
        }
    }

    /// The document so far. Its maps are in no particular order.
    pub(crate) fn document(&self) -> &Node {
        &self.document
    }

    /// As [`follow`](super::follow), and whether the last operation changed that node or something in it.
    pub(crate) fn follow(&mut self, path: &Pointer) -> ((&Node, bool), bool) {
        let reach = reach_with(&mut self.index, &self.document, &path.tokens, false);
        let is_changed = self.changed.as_ref().is_some_and(|changed| changed.starts_with(&reach.positions));
        ((reach.node, reach.miss.is_none()), is_changed)
    }

    pub(crate) fn apply(&mut self, operation: &Operation, findings: &Findings) {
        self.changed = None;
        // Each failure costs a search for names to suggest.
        if self.failures == limits::FAILED_OPERATIONS {
            return;
        }
        let result = match &operation.action {
            Action::Replace(value) => self.replace(operation, value, findings),
            Action::Remove => self.remove(operation),
            Action::Test(expected) => self.test(operation, expected),
            Action::TestAbsent => self.test_absent(operation),
        };
        if let Err(error) = result {
            self.failures = if error.is(Rule::Limit) { limits::FAILED_OPERATIONS } else { self.failures + 1 };
            let error = self.explain(error, operation);
            let gave_up = self.failures == limits::FAILED_OPERATIONS;
            findings.push(if gave_up {
                error.note("the operations after this one were not tried")
            } else {
                error
            });
        }
    }

    fn explain(&self, mut error: Diagnostic, operation: &Operation) -> Diagnostic {
        if error.is(Rule::Path) {
            error.set_rule(Rule::Operation);
        }
        let reach = reach(&self.document, &operation.path.tokens, true);
        if let Some(culprit) = self.trail.culprit(&operation.path, &reach) {
            error = error
                .note_at("this earlier operation took it away", culprit)
                .help("change the order of the ops files, or leave one of them out");
        } else if reach.miss == Some(Miss::NoKey)
            && matches!(operation.action, Action::Replace(_))
            && !reach.is_excused(&operation.path)
        {
            let missing = operation.path.prefix(reach.positions.len() + 1);
            error = error.note(format!("to create the key, write `{missing}?`"));
        }
        if let Some(text) = &operation.error {
            error = error.note(format!("the ops file says: {text}"));
        }
        if operation.origin.line() != operation.path_origin.line() {
            error.notes.insert(0, (format!("in the operation at {}", operation.origin), Default::default()));
        }
        error.at(&operation.path_origin)
    }

    pub(crate) fn finish(self, findings: &Findings) -> Node {
        self.trail.warn_of_stale_aliases(&self.document, findings);
        self.document
    }

    fn replace(&mut self, operation: &Operation, value: &Node, findings: &Findings) -> Result<()> {
        let path = &operation.path;
        let reach = reach_with(&mut self.index, &self.document, &path.tokens, true);
        let depth = reach.positions.len();
        let (mut size, new) = (*self.size.get_or_insert_with(|| Size::of(&self.document)), value.clone());
        let (parents, change) = if reach.miss.is_some() {
            let segment = &path.tokens[depth].segment;
            if !(reach.is_excused(path) || reach.miss == Some(Miss::MisplacedAppend))
                || reach.twin(segment).is_some()
            {
                return Err(reach.explain(path));
            }
            let made = branch(path, depth, Some(value), &operation.path_origin)?;
            self.trail.warn_of_stub(operation, &reach, findings);
            match segment {
                Segment::Key(key) => (depth, Change::Add(Node::new(&**key, &operation.path_origin), made)),
                _ => (depth, Change::Insert(reach.node.items().len(), made)),
            }
        } else if let Some(offset) = path.tokens.last().and_then(|token| token.insert) {
            (depth - 1, Change::Insert(reach.positions[depth - 1] + offset, new))
        } else {
            self.trail.replaced(&self.document, operation, &reach, value, findings);
            size = size - Size::of(reach.node);
            (depth, Change::Set(new))
        };
        size += change.size();
        size.check("after this operation the document")?;
        self.size = Some(size);
        let mut positions = reach.positions;
        positions.truncate(parents);
        self.change(positions, change);
        Ok(())
    }

    fn change(&mut self, positions: Vec<usize>, change: Change) {
        self.index.change(&mut self.document, self.changed.insert(positions), change);
    }

    fn remove(&mut self, operation: &Operation) -> Result<()> {
        let reach = reach_with(&mut self.index, &self.document, &operation.path.tokens, false);
        match reach.miss {
            Some(_) if reach.is_excused(&operation.path) => return Ok(()),
            Some(_) => return Err(reach.explain(&operation.path)),
            None => {}
        }
        let Some((&last, parents)) = reach.positions.split_last() else {
            return Err(Diagnostic::new(Rule::Operation, "the whole document cannot be removed"));
        };
        self.trail.lost(operation, reach.node);
        self.size = self.size.map(|size| size - Size::of(reach.node));
        self.change(parents.to_vec(), Change::Remove(last));
        Ok(())
    }

    fn test(&mut self, operation: &Operation, expected: &Node) -> Result<()> {
        let found = reach_with(&mut self.index, &self.document, &operation.path.tokens, false)
            .value(&operation.path)?;
        if found == *expected {
            return Ok(());
        }
        let difference = match found.kind() == expected.kind() {
            true => "has another value".to_owned(),
            false => format!("is {}, not {}", found.kind(), expected.kind()),
        };
        Err(Diagnostic::new(Rule::Operation, format!("the test failed: `{}` {difference}", operation.path))
            .note_at("its value", &found.origin)
            .help("a `test` stops the run when it fails; it cannot skip the operations after it"))
    }

    fn test_absent(&mut self, operation: &Operation) -> Result<()> {
        let path = &operation.path;
        let reach = reach_with(&mut self.index, &self.document, &path.tokens, false);
        let at_end = reach.positions.len() + 1 == path.tokens.len();
        let error = |why: &str| Diagnostic::new(Rule::Operation, format!("the test failed: `{path}` {why}"));
        match reach.miss {
            None => Err(error("is present").note_at("its value", &reach.node.origin)),
            Some(_) if reach.is_excused(path) => {
                Err(error("is optional, so it is never absent").help("remove the `?`"))
            }
            Some(Miss::NoKey | Miss::NoIndex) if at_end => Ok(()),
            Some(_) => Err(reach
                .explain(path)
                .note("`absent` passes only when the last key or index is what is missing")),
        }
    }
}
