//! A [`Patcher`] applies operations to a document one at a time, and explains those that fail.

use super::index::{Change, Index};
use super::losses::Losses;
use super::operation::{Action, Operation};
use super::pointer::{Pointer, Segment};
use super::walk::{Miss, Walk, missing_value, walk, walk_with};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::limits;
use crate::yaml::{Node, Size};

/// A document being patched. An operation that fails changes nothing.
pub(crate) struct Patcher {
    document: Node,
    losses: Losses,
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
            losses: Losses::default(),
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
        let walked = walk_with(&mut self.index, &self.document, &path.tokens, false);
        let is_changed = self.changed.as_ref().is_some_and(|changed| changed.starts_with(&walked.positions));
        ((walked.node, walked.miss.is_none()), is_changed)
    }

    /// The document, and how far a `replace` would get along `path`.
    pub(super) fn walk(&mut self, path: &Pointer) -> (&Node, Walk<'_>) {
        (&self.document, walk_with(&mut self.index, &self.document, &path.tokens, true))
    }

    /// Returns whether the operation succeeded.
    pub(crate) fn apply(&mut self, operation: &Operation, findings: &Findings) -> bool {
        self.changed = None;
        // Each failure costs a search for names to suggest.
        if self.failures == limits::FAILED_OPERATIONS {
            return false;
        }
        let result = match &operation.action {
            Action::Replace(value) => self.replace(operation, value, findings),
            Action::Remove => self.remove(operation),
            Action::Test(expected) => self.test(operation, expected),
            Action::TestAbsent => self.test_absent(operation),
        };
        let Err(error) = result else { return true };
        self.failures = if error.is(Rule::Limit) { limits::FAILED_OPERATIONS } else { self.failures + 1 };
        let mut error = self.explain(error, operation);
        if self.failures == limits::FAILED_OPERATIONS {
            error = error.note("the operations after this one were not tried");
        }
        findings.push(error);
        false
    }

    fn explain(&self, mut error: Diagnostic, operation: &Operation) -> Diagnostic {
        let is_about_path = error.is(Rule::Path);
        if is_about_path {
            error.set_rule(Rule::Operation);
        }
        let walked = walk(&self.document, &operation.path.tokens, true);
        if let Some(earlier) = self.losses.taken_by(&operation.path, &walked) {
            error = error
                .note_at("this earlier operation took it away", earlier)
                .help("change the order of the ops files, or leave one of them out");
        } else if is_about_path && !walked.stops_at_optional(&operation.path) {
            error = error.with_fix(walked.correction(&operation.path, &operation.path_origin));
            if walked.miss == Some(Miss::NoKey)
                && matches!(operation.action, Action::Replace(_))
                && walked.lookalike(&operation.path.tokens[walked.positions.len()].segment).is_none()
            {
                let missing = operation.path.prefix(walked.positions.len() + 1);
                error = error.note(format!("to create the key, write `{missing}?`"));
            }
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
        self.losses.warn_of_stale_aliases(&self.document, findings);
        self.document
    }

    fn replace(&mut self, operation: &Operation, value: &Node, findings: &Findings) -> Result<()> {
        let path = &operation.path;
        let walked = walk_with(&mut self.index, &self.document, &path.tokens, true);
        let depth = walked.positions.len();
        let (mut size, new) = (*self.size.get_or_insert_with(|| Size::of(&self.document)), value.clone());
        let (parents, change) = if walked.miss.is_some() {
            let segment = &path.tokens[depth].segment;
            if !(walked.stops_at_optional(path) || walked.miss == Some(Miss::MisplacedAppend))
                || walked.lookalike(segment).is_some()
            {
                return Err(walked.explain(path));
            }
            let made = missing_value(path, depth, Some(value), &operation.path_origin)?;
            self.losses.warn_of_stub(operation, &walked, findings);
            match segment {
                Segment::Key(key) => (depth, Change::Add(Node::new(&**key, &operation.path_origin), made)),
                _ => (depth, Change::Insert(walked.node.items().len(), made)),
            }
        } else if let Some(offset) = path.tokens.last().and_then(|token| token.insert) {
            (depth - 1, Change::Insert(walked.positions[depth - 1] + offset, new))
        } else {
            self.losses.replaced(&self.document, operation, &walked, value, findings);
            size = size - Size::of(walked.node);
            (depth, Change::Set(new))
        };
        size += change.size();
        size.check("after this operation the document")?;
        self.size = Some(size);
        let mut positions = walked.positions;
        positions.truncate(parents);
        self.change(positions, change);
        Ok(())
    }

    fn change(&mut self, positions: Vec<usize>, change: Change) {
        self.index.change(&mut self.document, self.changed.insert(positions), change);
    }

    fn remove(&mut self, operation: &Operation) -> Result<()> {
        let walked = walk_with(&mut self.index, &self.document, &operation.path.tokens, false);
        match walked.miss {
            Some(_) if walked.stops_at_optional(&operation.path) => return Ok(()),
            Some(_) => return Err(walked.explain(&operation.path)),
            None => {}
        }
        let Some((&last, parents)) = walked.positions.split_last() else {
            return Err(Diagnostic::new(Rule::Operation, "the whole document cannot be removed"));
        };
        self.losses.lost(operation, walked.node);
        self.size = self.size.map(|size| size - Size::of(walked.node));
        self.change(parents.to_vec(), Change::Remove(last));
        Ok(())
    }

    fn test(&mut self, operation: &Operation, expected: &Node) -> Result<()> {
        let found = walk_with(&mut self.index, &self.document, &operation.path.tokens, false)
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
        let walked = walk_with(&mut self.index, &self.document, &path.tokens, false);
        let at_end = walked.positions.len() + 1 == path.tokens.len();
        let error = |why: &str| Diagnostic::new(Rule::Operation, format!("the test failed: `{path}` {why}"));
        match walked.miss {
            None => Err(error("is present").note_at("its value", &walked.node.origin)),
            Some(_) if walked.stops_at_optional(path) => {
                Err(error("is optional, so it is never absent").help("remove the `?`"))
            }
            Some(Miss::NoKey | Miss::NoIndex) if at_end => Ok(()),
            Some(_) => Err(walked
                .explain(path)
                .note("`absent` passes only when the last key or index is what is missing")),
        }
    }
}
