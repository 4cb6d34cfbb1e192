//! Writes values into YAML.
//!
//! The parser says which scalar holds each hole, and what that scalar reads as. So it is known what
//! the file must read as with its values in it. A [`Plan`] first keeps the template's styles. If the
//! parser does not read that result as it should, every scalar with a value is put in double quotes.

mod events;
mod flow;
mod layout;
mod plan;

pub(super) use events::{is_code, setting};
pub(crate) use flow::flow;
pub(super) use layout::{block_column, needs_moving};
pub(super) use plan::stand_in;
use plan::{Manner, Plan};

use super::draft::{Draft, Edit, Written};
use super::language::Language;

pub(super) fn edits(draft: &Draft) -> Written<Vec<Edit<'_>>> {
    if let Some(edit) = whole_file(draft) {
        return Ok(vec![edit]);
    }
    let events = events::parse(&draft.text)
        .map_err(|error| draft.not_understood(Language::Yaml, events::offset_of(&error), &error.info()))?;
    (Plan::new(draft, &events, Manner::AsWritten)?.verified())
        .or_else(|_| Plan::new(draft, &events, Manner::Quoted)?.verified())
}

/// Most YAML files are one `to_yaml` and nothing else, which leaves the parser nothing to decide.
fn whole_file(draft: &Draft) -> Option<Edit<'_>> {
    let [hole] = &draft.holes[..] else { return None };
    let stand_in = hole.stand_in?;
    let is_alone = draft.text[..hole.bytes.start] == *stand_in.before
        && draft.text[hole.bytes.end..].strip_suffix('\n') == Some(stand_in.after);
    is_alone.then(|| Edit {
        bytes: 0..draft.text.len(),
        text: crate::yaml::write(&hole.slot.node),
        slot: &hole.slot,
    })
}
