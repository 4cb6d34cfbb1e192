//! Ops files: `replace`, `remove` and `test`, as go-patch applies them.

mod apply;
mod index;
mod operation;
mod pointer;
mod step;
mod trail;

pub(crate) use apply::Patcher;
pub(crate) use operation::{Action, Operation, parse};
pub(crate) use pointer::Pointer;
pub(crate) use step::{find, follow, get, label};
