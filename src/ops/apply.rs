//! Applies operations to a document.

use super::pointer::Segment;
use super::step::{Miss, Reach, branch, find, reach};
use super::trail::Trail;
use super::{Action, Operation};
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::yaml::{Node, Value};

/// A document being patched. An operation that fails changes nothing.
pub struct Patcher {
    document: Node,
    trail: Trail,
}

impl Patcher {
    pub fn new(document: Node) -> Self {
        Self { document, trail: Trail::default() }
    }

    /// The document so far. Its maps are in no particular order.
    pub fn document(&self) -> &Node {
        &self.document
    }

    pub fn apply(&mut self, operation: &Operation, findings: &Findings) {
        let result = match &operation.action {
            Action::Replace(value) => self.replace(operation, value, findings),
            Action::Remove => self.remove(operation),
            Action::Test(expected) => self.test(operation, expected),
            Action::TestAbsent => self.test_absent(operation),
        };
        if let Err(mut error) = result {
            error.rule = "operation";
            let reach = reach(&self.document, &operation.path.tokens, true);
            if let Some(culprit) = self.trail.culprit(&operation.path, &reach) {
                error = error.note_at("this earlier operation took it away", culprit);
                error.help = Some("change the order of the ops files, or leave one of them out".into());
            } else if reach.miss == Some(Miss::NoKey) && matches!(operation.action, Action::Replace(_)) {
                error = error.note(format!(
                    "to create the key, write `{}?`",
                    operation.path.prefix(reach.positions.len() + 1)
                ));
            }
            if let Some(text) = &operation.error {
                error = error.note(format!("the ops file says: {text}"));
            }
            error.notes.insert(0, (format!("in the operation at {}", operation.origin), Default::default()));
            findings.push(error.at(&operation.path_origin));
        }
    }

    pub fn finish(self, findings: &Findings) -> Node {
        self.trail.warn_of_stale_aliases(&self.document, findings);
        self.document
    }

    fn replace(&mut self, operation: &Operation, value: &Node, findings: &Findings) -> Result<()> {
        let path = &operation.path;
        let reach = reach(&self.document, &path.tokens, true);
        let depth = reach.positions.len();
        if reach.miss.is_some() {
            let segment = &path.tokens[depth].segment;
            if !(reach.is_excused(path) || reach.miss == Some(Miss::MisplacedAppend))
                || reach.twin(segment).is_some()
            {
                return Err(reach.explain(path));
            }
            let made = branch(path, depth, Some(value), &operation.path_origin)?;
            self.trail.warn_of_stub(operation, &reach, findings);
            let positions = reach.positions;
            let parent = descend(&mut self.document, &positions);
            if let (Segment::Key(key), Some(map)) = (segment, parent.as_map_mut()) {
                map.insert(Node::new(&**key, &operation.path_origin), made);
            } else if let Some(items) = parent.as_list_mut() {
                items.push(made);
            }
        } else if let Some(offset) = path.tokens.last().and_then(|token| token.insert) {
            let positions = reach.positions;
            if let Some(items) = descend(&mut self.document, &positions[..depth - 1]).as_list_mut() {
                items.insert(positions[depth - 1] + offset, value.clone());
            }
        } else {
            self.trail.replaced(&self.document, operation, &reach, value, findings);
            let positions = reach.positions;
            *descend(&mut self.document, &positions) = value.clone();
        }
        Ok(())
    }

    fn remove(&mut self, operation: &Operation) -> Result<()> {
        let reach = reach(&self.document, &operation.path.tokens, false);
        match reach.miss {
            Some(_) if reach.is_excused(&operation.path) => return Ok(()),
            Some(_) => return Err(reach.explain(&operation.path)),
            None => self.trail.lost(operation, reach.node),
        }
        let Reach { mut positions, .. } = reach;
        let last = positions
            .pop()
            .ok_or_else(|| Diagnostic::error("operation", "the whole document cannot be removed"))?;
        let parent = descend(&mut self.document, &positions);
        if let Some(map) = parent.as_map_mut() {
            map.swap_remove_index(last);
        } else if let Some(items) = parent.as_list_mut() {
            items.remove(last);
        }
        Ok(())
    }

    fn test(&self, operation: &Operation, expected: &Node) -> Result<()> {
        let found = find(&self.document, &operation.path)?;
        if found == *expected {
            return Ok(());
        }
        let difference = match found.kind() == expected.kind() {
            true => "has another value".to_owned(),
            false => format!("is {}, not {}", found.kind(), expected.kind()),
        };
        Err(Diagnostic::error("operation", format!("the test failed: `{}` {difference}", operation.path))
            .note_at("its value", &found.origin)
            .help("a `test` stops the run when it fails; it cannot skip the operations after it"))
    }

    fn test_absent(&self, operation: &Operation) -> Result<()> {
        let path = &operation.path;
        let reach = reach(&self.document, &path.tokens, false);
        let at_end = reach.positions.len() + 1 == path.tokens.len();
        let error = |why: &str| Diagnostic::error("operation", format!("the test failed: `{path}` {why}"));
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

fn descend<'a>(root: &'a mut Node, positions: &[usize]) -> &'a mut Node {
    positions.iter().fold(root, |node, &position| match &mut node.value {
        Value::Map(map) => &mut std::sync::Arc::make_mut(map)[position],
        Value::List(items) => &mut std::sync::Arc::make_mut(items)[position],
        _ => unreachable!("positions come from a walk of this tree"),
    })
}
