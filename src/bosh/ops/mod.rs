//! Ops files: `replace`, `remove` and `test`, as go-patch applies them.
//!
//! [`parse`] reads [`Operation`]s, whose paths are [`Pointer`]s, and a [`Patcher`] applies them.
//! [`between`] goes the other way, from two documents to the [`Draft`]s of an ops file.
//! [`without_effect`] finds the operations that change nothing in the end.

mod align;
mod apply;
mod compare;
mod draft;
mod effects;
mod index;
mod losses;
mod operation;
mod pointer;
mod walk;

pub(crate) use apply::Patcher;
pub(crate) use compare::{between, item_segment};
pub(crate) use draft::Draft;
pub(crate) use effects::{NoEffect, without_effect};
pub(crate) use operation::{Action, Operation, parse};
pub(crate) use pointer::Pointer;
pub(crate) use walk::{find, follow, get, label};
