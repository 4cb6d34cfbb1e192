//! Generated YAML, JSON and TOML, read by Ruby's parsers and Rust's.

use std::fs;

use serde_json::{Map, Value, json};

use super::writer::{Literals, Text, Writer};
use super::{Case, rendered};
use crate::job::Job;
use crate::support::Run;

/// The code of a value, and what it must be read as.
type Generated = (String, Value);

fn scalar(text: Text) -> Generated {
    (text.code, text.reads.into())
}

fn data(writer: &mut Writer, depth: usize) -> Value {
    match writer.random.u8(..if depth == 0 { 4 } else { 7 }) {
        0 => writer.pick(&[0, -7, 8080]).into(),
        1 => writer.random.bool().into(),
        // `to_yaml` prints as the bosh CLI does, and Ruby alone takes its `:a` for a symbol.
        2 | 3 => writer.string().trim_start_matches(':').into(),
        4 => (0..writer.random.usize(..3)).map(|_| data(writer, depth - 1)).collect(),
        _ => map(writer, depth - 1),
    }
}

fn map(writer: &mut Writer, depth: usize) -> Value {
    let entry = |_| (format!("k{}", writer.string()), data(writer, depth));
    Value::Object((0..3).map(entry).collect())
}

/// A value of any type, through one of the filters.
fn whole_value(writer: &mut Writer, filters: &[&str]) -> Generated {
    let value = data(writer, 2);
    (format!("{{{{ {}{} }}}}", writer.given(value.clone()), writer.pick(filters)), value)
}

/// A key that no other in its map equals.
fn key(writer: &mut Writer) -> Text {
    let name = writer.name();
    if writer.random.bool() {
        return Text { code: name.clone(), reads: name };
    }
    let reads = name + &writer.string();
    Text { code: format!("{{{{ {} }}}}", writer.given(reads.as_str())), reads }
}

fn read_by_ruby(job: &Job, cases: &[Case<Value>], parse: &str) {
    let script =
        format!("ARGV.each {{ |path| puts JSON.generate({parse}(File.read(path, encoding: 'UTF-8'))) }}");
    let mut ruby = job.scratch.command("ruby");
    ruby.args(["-ryaml", "-rjson", "-e", &script]).args(cases.iter().map(|case| &case.path));
    let printed = ruby.run().succeeded().stdout;
    assert_eq!(printed.lines().count(), cases.len());
    for (case, line) in cases.iter().zip(printed.lines()) {
        case.assert_read_as(&serde_json::from_str(line).unwrap(), "Ruby");
    }
}

fn read_by<E: std::fmt::Display>(
    cases: &[Case<Value>],
    reader: &str,
    parse: impl Fn(&str) -> Result<Value, E>,
) {
    for case in cases {
        let found = parse(&fs::read_to_string(&case.path).unwrap());
        case.assert_read_as(&found.unwrap_or_else(|error| error.to_string().into()), reader);
    }
}

fn yaml_inline(writer: &mut Writer, depth: usize) -> Generated {
    match writer.random.u8(..8) {
        0 => scalar(writer.quoted("\"", &["a", " ", "'", ": ", " #"])),
        1 => scalar(writer.quoted("'", &["a", " ", "\"", ": ", " #"])),
        2 | 3 => whole_value(writer, &["", " | to_json", " | to_yaml"]),
        4 if depth > 0 => {
            let (key, (first, one), (second, two)) =
                (key(writer), yaml_inline(writer, depth - 1), yaml_inline(writer, 0));
            (format!("[{first}, {{ {}: {second} }}]", key.code), json!([one, {key.reads: two}]))
        }
        _ => {
            scalar(writer.text(Literals { inline: &["a", "0", "/", ".", "x:y", "x y"], is_quoted: false }, 2))
        }
    }
}

/// A block scalar whose lines start with `margin`.
fn yaml_block(writer: &mut Writer, margin: &str) -> Generated {
    let (style, chomping) = (writer.pick(&["|", ">"]), writer.pick(&["", "-", "+"]));
    let text = writer.text(Literals { inline: &["a", "'", "\"", "#", "-"], is_quoted: true }, 2);
    let (mut code, mut reads) = (format!("{style}{chomping}\n{margin}{}", text.code), text.reads);
    if writer.random.bool() {
        code += &format!("\n{margin}it's: last");
        reads += if style == "|" { "\nit's: last" } else { " it's: last" };
    }
    reads.push('\n');
    if chomping != "+" {
        reads.truncate(reads.trim_end_matches('\n').len());
        reads += if chomping.is_empty() && !reads.is_empty() { "\n" } else { "" };
    }
    (code, reads.into())
}

/// The lines of a map, from where its first key is. `margin` starts each further line.
fn yaml_map(writer: &mut Writer, margin: &str, depth: usize) -> Generated {
    match writer.random.u8(..8) {
        0 => {
            let (value, width) = (map(writer, 2), margin.len());
            let indent = if writer.random.bool() { format!(" | indent({width})") } else { String::new() };
            return (format!("{{{{ {} | to_yaml{indent} }}}}", writer.given(value.clone())), value);
        }
        1 if depth > 0 => {
            let (code, value) = yaml_map(writer, "", depth - 1);
            let indent =
                if writer.random.bool() { format!(" | indent({})", margin.len()) } else { String::new() };
            return (format!("{{{{ {}{indent} }}}}", writer.captured(&code)), value);
        }
        _ => {}
    }
    let (mut lines, mut entries, inner) = (Vec::new(), Map::new(), format!("{margin}  "));
    for _ in 0..writer.random.usize(1..3) {
        let key = key(writer);
        let (separator, (code, value)) = match writer.random.u8(..8) {
            0 | 1 if depth > 0 => (format!("\n{inner}"), yaml_map(writer, &inner, depth - 1)),
            2 if depth > 0 => {
                let (code, item) = yaml_map(writer, &inner, depth - 1);
                (format!("\n{margin}- "), (code, json!([item])))
            }
            3 | 4 => (" ".to_owned(), yaml_block(writer, &inner)),
            _ => {
                let (code, value) = yaml_inline(writer, 1);
                (" ".to_owned(), (code + writer.pick(&["", " # it's"]), value))
            }
        };
        lines.push(format!("{}:{separator}{code}", key.code));
        entries.insert(key.reads, value);
    }
    (lines.join(&format!("\n{margin}")), entries.into())
}

#[test]
fn yaml_reads_every_value_back() {
    let (job, cases) = rendered("yml", 0, |writer| {
        let (code, value) = yaml_map(writer, "", 2);
        (code + "\n", value)
    });
    read_by(&cases, "libyaml", |text| serde_yaml::from_str::<Value>(text));
    read_by_ruby(&job, &cases, "YAML.safe_load");
}

fn json_value(writer: &mut Writer, depth: usize) -> Generated {
    match writer.random.u8(..if depth == 0 { 2 } else { 5 }) {
        0 => scalar(writer.quoted("\"", &["a", " ", "'", ":", "/"])),
        1 => whole_value(writer, &["", " | to_json", " | to_json(pretty=true)"]),
        2 => {
            let (code, value) = json_value(writer, depth - 1);
            (writer.wrapped(&code), value)
        }
        3 => {
            let (code, value) = json_value(writer, depth - 1);
            (format!("[\"\\\"\\\\\",\n{code}]"), json!(["\"\\", value]))
        }
        _ => {
            let (key, (code, value)) = (writer.quoted("\"", &["a"]), json_value(writer, depth - 1));
            (format!("{{ {}: {code} }}", key.code), json!({key.reads: value}))
        }
    }
}

#[test]
fn json_reads_every_value_back() {
    let (job, cases) = rendered("json", 0, |writer| json_value(writer, 3));
    read_by(&cases, "serde_json", |text| serde_json::from_str::<Value>(text));
    read_by_ruby(&job, &cases, "JSON.parse");
}

fn toml_value(writer: &mut Writer, depth: usize) -> Generated {
    match writer.random.u8(..8) {
        0 => scalar(writer.quoted("\"", &["a", " ", "'", "#"])),
        1 => scalar(writer.quoted("'", &["a", " ", "\"", "\\"])),
        2 => scalar(writer.quoted("\"\"\"", &["a", " ", "'", "x\ny"])),
        3 => scalar(writer.quoted("'''", &["a", " ", "\\", "x\ny"])),
        4 if depth > 0 => {
            let (key, (first, one), (second, two)) =
                (key(writer), toml_value(writer, depth - 1), toml_value(writer, 0));
            (format!("[{first}, # it's\n{{ {} = {second} }}]", key.code), json!([one, {key.reads: two}]))
        }
        _ => whole_value(writer, &["", " | to_json"]),
    }
}

/// The lines of one table.
fn toml_entries(writer: &mut Writer) -> (String, Map<String, Value>) {
    let (mut code, mut entries) = (String::new(), Map::new());
    let document_at = writer.random.usize(..4);
    for number in 0..writer.random.usize(1..4) {
        if number == document_at {
            let value = map(writer, 2);
            code += &format!("{{{{ {} | to_toml }}}}\n", writer.given(value.clone()));
            entries.extend(value.as_object().unwrap().clone());
            continue;
        }
        let (key, (value_code, value)) = (key(writer), toml_value(writer, 1));
        let line = format!("{} = {value_code}\n", key.code);
        code += &if writer.random.u8(..4) == 0 { writer.wrapped(&line) } else { line };
        entries.insert(key.reads, value);
    }
    (code, entries)
}

#[test]
fn toml_reads_every_value_back() {
    let (_job, cases) = rendered("toml", 0, |writer| {
        let (mut code, mut root) = toml_entries(writer);
        if writer.random.bool() {
            let (key, (lines, table)) = (key(writer), toml_entries(writer));
            code += &format!("[{}]\n{lines}", key.code);
            root.insert(key.reads, table.into());
        }
        (code, Value::Object(root))
    });
    read_by(&cases, "toml", |text| toml::from_str::<Value>(text));
}
