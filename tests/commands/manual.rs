//! Runs the `console` blocks of the README and the manual, each page in a directory of its own.
//!
//! In a block, `$ ` starts a command, and the lines after it are its whole output. `...` stands for any
//! lines, or inside a line for any text. A block with `title="NAME"` is written to that file.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{BINARY, Run, Scratch};

fn pages() -> Vec<PathBuf> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_dir(top.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    manual.chain(["README.md", "ops-files/README.md"].map(|name| top.join(name))).collect()
}

/// Returns the commands whose output differs, and how many were run.
fn run(page: &Path) -> (Vec<String>, usize) {
    let (scratch, text) = (Scratch::starter(), fs::read_to_string(page).unwrap());
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let (mut wrong, mut ran) = (Vec::new(), 0);
    for block in
        Regex::new(r#"(?ms)^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$"#).unwrap().captures_iter(&text)
    {
        if let Some(name) = block.get(2) {
            scratch.write(name.as_str(), &block[3]);
        }
        let session =
            if &block[1] == "console" { format!("\n{}", block[3].trim_end()) } else { String::new() };
        for example in session.split("\n$ ").skip(1) {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let output = scratch
                .command("sh")
                .args(["-c", &format!("exec 2>&1; {command}")])
                .env("PATH", &path)
                .run()
                .stdout;
            if !matches(expected, &output) {
                wrong.push(format!("{}: $ {command}\n{output}", page.display()));
            }
            ran += 1;
        }
    }
    (wrong, ran)
}

fn matches(expected: &str, output: &str) -> bool {
    let line = |line: &str| match line.trim() {
        "..." => "(?:.*\n)*".to_owned(),
        _ => regex::escape(line.trim_end()).replace(r"\.\.\.", ".*") + "\n",
    };
    let output: String = output.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect();
    Regex::new(&format!("^{}$", expected.trim_end().lines().map(line).collect::<String>()))
        .unwrap()
        .is_match(&output)
}

#[test]
fn every_example_prints_what_its_page_shows() {
    // `MANUAL_PAGE=ci.md` runs one page.
    let only = std::env::var("MANUAL_PAGE").unwrap_or_default();
    let results: Vec<_> = pages().iter().filter(|page| page.ends_with(&only)).map(|page| run(page)).collect();
    let wrong: Vec<&str> = results.iter().flat_map(|(wrong, _)| wrong).map(String::as_str).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(results.iter().map(|(_, ran)| ran).sum::<usize>() > if only.is_empty() { 20 } else { 0 });
}

#[test]
fn every_link_leads_to_a_file() {
    let link = Regex::new(r"\]\(([^)#:]+)[#)]").unwrap();
    for page in pages() {
        for target in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            assert!(page.with_file_name(&target[1]).exists(), "{}: {}", page.display(), &target[1]);
        }
    }
}
