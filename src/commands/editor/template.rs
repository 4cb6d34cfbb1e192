//! The names that a template may give to `p` and `link`, in ERB and Jinja alike.

use std::sync::{Arc, LazyLock};

use camino::Utf8Path;
use regex::Regex;

use super::known::{Known, Offer};
use super::{jobs, project};
use crate::bosh::release::{Job, Release};
use crate::diagnostic::Findings;
use crate::source::{Files, Name};
use crate::workspace::deployment::Deployment;

/// A call, up to the cursor in one of its strings.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let call = r#"(?<receiver>\.)?\b(?<function>(?:if_)?(?:p|link))(?: *\( *| +)(?<list>\[ *)?"#;
    Regex::new(&format!(r#"{call}(?<earlier>(?:["'][^"']*["'] *, *)*)["'](?<typed>[^"']*)$"#))
        .expect("it is valid")
});
static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"link *\(? *["']([^"']+)["']"#).expect("it is valid"));

/// Returns `None` unless the cursor is in such a name, in a file of a job.
pub(super) fn offer(
    files: &Files,
    file: &Utf8Path,
    text: &str,
    offset: usize,
    deployment: impl FnOnce() -> Option<Arc<Deployment>>,
) -> Option<Offer> {
    let (release, job) = project::job_of(files, file)?;
    let (before, after) = text.split_at_checked(offset)?;
    let call = CALL.captures(before.rsplit('\n').next()?)?;
    // After its first argument, `p` takes a default.
    if !call["earlier"].is_empty() && call.name("list").is_none() && &call["function"] != "if_p" {
        return None;
    }
    let name = Name { value: job.to_owned(), ..Name::default() };
    let spec = Release::open(files, release).ok()?.job(&name, &Findings::default())?;
    let names = match (call["function"].ends_with("link"), call.name("receiver")) {
        (true, _) => jobs::consumed_links(deployment().as_deref(), &spec, None),
        (false, None) => spec.properties.iter().map(|declared| jobs::property(declared, None)).collect(),
        // The receiver is most likely the link that was last named.
        (false, Some(_)) => {
            link_properties(deployment().as_deref(), &spec, &LINK.captures_iter(before).last()?[1])?
        }
    };
    let is_inside = |character: char| character.is_alphanumeric() || "_-.".contains(character);
    let bytes = offset - call["typed"].len()..text.len() - after.trim_start_matches(is_inside).len();
    Some(Offer { names, written: text[bytes.clone()].to_owned(), bytes })
}

/// The properties that a link carries. Without a deployment, only a job's link to itself is known.
fn link_properties(deployment: Option<&Deployment>, consumer: &Job, link: &str) -> Option<Vec<Known>> {
    let kind = &consumer.consumes.iter().find(|consumed| *consumed.name == link)?.kind;
    let provider = deployment.and_then(|deployment| jobs::provider(deployment, consumer, None, link));
    let spec = provider.map_or(consumer, |(_, job)| &job.spec);
    let carried = spec
        .provides
        .iter()
        .filter(|provided| *provided.kind == **kind)
        .flat_map(|provided| &provided.properties);
    let known = |name: &Name| match spec.property(name) {
        Some(declared) => jobs::property(declared, None),
        None => Known::new(&**name).at(&name.origin),
    };
    Some(carried.map(known).collect())
}
