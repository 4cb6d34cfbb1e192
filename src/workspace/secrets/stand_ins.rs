//! Values to run with in place of the secrets, and how to find them again in what that run wrote.

use std::sync::LazyLock;

use aws_lc_rs::digest::{SHA512, digest};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use regex::Regex;

use super::{Masking, Secret};
use crate::bosh::plan::Task;
use crate::bosh::vars::{Variables, stand_in_for_key};
use crate::diagnostic::secrets::{Index, Mask, Piece};
use crate::yaml::{Node, Value};

/// The two sets of stand-ins have no letter and no length in common, so whatever is made of them differs too.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Variant {
    First,
    Second,
}

/// A stand-in for each secret of a [`Masking`]. Each has its secret's shape, and tells nothing else of it.
pub(crate) struct StandIns<'m> {
    masking: &'m Masking,
    values: Vec<Value>,
    /// Finds the lines of the stand-ins, other than PEM.
    index: Index,
    /// For each of those lines, its secret and its length.
    lines: Vec<(usize, usize)>,
    /// The secret of each PEM block, by its base64.
    blocks: HashMap<String, usize>,
}

static PEM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)-----BEGIN [A-Z ]+-----(.*?)-----END [A-Z ]+-----").expect("it is valid")
});

impl<'m> StandIns<'m> {
    /// A certificate is slow to make, so only one that reaches `tasks` has another as its stand-in.
    pub(crate) fn new(masking: &'m Masking, variant: Variant, tasks: &[Task]) -> Self {
        let (mut places, mut jobs) = (HashSet::default(), HashSet::default());
        for Task { job, .. } in tasks.iter().filter(|task| jobs.insert(std::ptr::from_ref(task.job))) {
            for properties in
                job.links.iter().filter_map(|(_, link)| link.data.get("properties")).chain([&job.properties])
            {
                properties.walk(&mut |node| {
                    places.insert(&node.origin);
                });
            }
        }
        let reached: HashSet<usize> = places.into_iter().flat_map(|place| masking.at(place)).collect();
        let make = |(number, secret)| {
            let key = if reached.contains(&number) { key_like(secret, number, variant) } else { None };
            key.unwrap_or_else(|| word_like(secret, number, variant))
        };
        let values: Vec<Value> = masking.secrets.par_iter().enumerate().map(make).collect();
        let texts: Vec<String> =
            values.iter().map(|value| Node::from(value.clone()).key_text().into_owned()).collect();
        let (mut findable, mut lines, mut blocks) = (Vec::new(), Vec::new(), HashMap::default());
        for (secret, text) in texts.iter().enumerate() {
            if text.starts_with("-----") {
                for block in PEM.captures_iter(text) {
                    blocks.entry(base64_of(&block[1])).or_insert(secret);
                }
            } else {
                findable.extend(text.lines());
                lines.extend(text.lines().map(|line| (secret, line.len())));
            }
        }
        Self { masking, values, index: Index::new(findable.into_iter()), lines, blocks }
    }

    pub(crate) fn variables(&self) -> Variables {
        self.masking.variables_with(|secret| self.values[secret].clone())
    }

    /// A written document with stand-ins for the secrets that are written in it.
    pub(crate) fn written(&self, document: &Node) -> Node {
        self.masking.inline_with(document, |secret| self.values[secret].clone())
    }

    /// What a run with these stand-ins wrote, with a mask in place of each.
    pub(crate) fn pieces(&self, text: &str) -> Vec<Piece> {
        let (mut pieces, mut done) = (Vec::new(), 0);
        let blocks = if text.contains("-----BEGIN") { PEM.captures_iter(text).collect() } else { Vec::new() };
        for block in blocks {
            let Some(&secret) = self.blocks.get(&base64_of(&block[1])) else { continue };
            let whole = block.get_match();
            self.add_lines(&text[done..whole.start()], &mut pieces);
            pieces.push(self.mask(secret));
            // What follows the block follows its last line.
            if let Some((_, last)) = whole.as_str().rsplit_once('\n') {
                let indentation = &last[..last.len() - last.trim_start().len()];
                pieces.extend([Piece::Text(format!("\n{indentation}")), self.mask(secret)]);
            }
            done = whole.end();
        }
        self.add_lines(&text[done..], &mut pieces);
        pieces
    }

    fn add_lines(&self, text: &str, pieces: &mut Vec<Piece>) {
        let mut done = 0;
        for (start, line) in self.index.find(text) {
            let (secret, length) = self.lines[line];
            if start >= done {
                pieces.extend([Piece::Text(text[done..start].to_owned()), self.mask(secret)]);
                done = start + length;
            }
        }
        pieces.push(Piece::Text(text[done..].to_owned()));
    }

    fn mask(&self, secret: usize) -> Piece {
        let Secret { name, real, .. } = &self.masking.secrets[secret];
        let real = if let Value::String(text) = &real.value { text.clone() } else { real.key_text().into() };
        Piece::Mask(Mask { name: name.clone(), real })
    }
}

/// The inside of a PEM block, however it was indented, escaped or folded.
fn base64_of(inside: &str) -> String {
    let mut letters = inside.replace("\\n", "").replace("\\r", "");
    letters.retain(|character| character.is_ascii_alphanumeric());
    letters
}

/// A certificate or a key, if the secret is one. `number` tells apart secrets of one name.
fn key_like(Secret { real, .. }: &Secret, number: usize, variant: Variant) -> Option<Value> {
    let is_key = |text: &&str| text.contains("-----BEGIN") || text.starts_with("ssh-");
    let text = real.as_str().filter(is_key)?;
    let shaped = Node::from(stand_in_for_key(&format!("{variant:?} {number}"), real));
    Some(format!("{}{}", shaped.as_str().filter(is_key)?.trim_end(), ending(text)).into())
}

fn ending(text: &str) -> &str {
    if text.ends_with('\n') { "\n" } else { "" }
}

fn word_like(Secret { real, .. }: &Secret, number: usize, variant: Variant) -> Value {
    let text = real.as_str().unwrap_or("");
    let ending = ending(text);
    let (letters, length, least) = match variant {
        Variant::First => (b"abcdefghijklm", 32, 10_000_000),
        Variant::Second => (b"nopqrstuvwxyz", 40, 500_000_000),
    };
    let word = |line: u8| -> String {
        let bytes = digest(&SHA512, format!("{number} {line}").as_bytes());
        bytes.as_ref()[..length]
            .iter()
            .map(|byte| char::from(letters[usize::from(*byte) % letters.len()]))
            .collect()
    };
    match real.value {
        Value::Number(_) => (least + 7_654_321 + number * 7).into(),
        _ if text.trim_end().contains('\n') => format!("{}\n{}{ending}", word(0), word(1)).into(),
        _ => format!("{}{ending}", word(0)).into(),
    }
}
