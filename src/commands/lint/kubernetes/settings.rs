//! Turns the settings of a job's process into flags that know how their values were written.

use foldhash::HashMap;

use crate::engines::process::{Kind, Setting};
use crate::kubernetes::flags::Flag;
use crate::source::{Origin, Role};
use crate::yaml::Node;

/// The values among a job's properties, by their places.
pub(super) struct WrittenValues<'a>(HashMap<&'a Origin, &'a Node>);

impl<'a> WrittenValues<'a> {
    pub(super) fn new(properties: &'a Node) -> Self {
        let mut nodes = HashMap::default();
        // A list or map starts where its first part does, so the outermost node of each place is kept.
        properties.walk(&mut |node| {
            if node.origin.is_known() {
                nodes.entry(&node.origin).or_insert(node);
            }
        });
        Self(nodes)
    }

    pub(super) fn flag(&self, setting: &Setting) -> Flag {
        let written = match self.0.get(&setting.value_origin) {
            Some(&node) => node.clone(),
            None => Node::new(setting.value.as_deref(), &setting.value_origin),
        };
        Flag {
            name: setting.name.clone(),
            value: setting.value.clone(),
            origin: setting.origin.clone(),
            written,
            by_job: setting.kind != Kind::Operator
                && setting.origin.role().is_none_or(|role| role == Role::Spec),
            is_key: false,
        }
    }
}
