//! Ops files: `replace`, `remove` and `test`, as go-patch applies them.

mod apply;
mod index;
mod operation;
mod pointer;
mod step;
mod trail;

pub use apply::Patcher;
pub use operation::{Action, Operation, parse};
pub use pointer::Pointer;
pub use step::{find, follow, get, label};
