//! The answer to each request.

use camino::Utf8Path;
use jobsmith::Completion;
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::documents::{self, Document};
use super::{Server, findings};

type Answer = Result<Value, (ErrorCode, String)>;

pub fn answer(server: &Server, method: &str, params: &Value) -> Answer {
    let Server { editor, documents, .. } = server;
    let Some(name) = method.strip_prefix("textDocument/") else { return Err(unknown(method)) };
    let file = params["textDocument"]["uri"].as_str().and_then(documents::path_of);
    let Some((file, document)) = file.as_deref().and_then(|file| Some((file, documents.find(file)?))) else {
        return Ok(Value::Null);
    };
    let offset = |position: &Value| {
        documents::offset(&document.source, position)
            .ok_or((ErrorCode::InvalidParams, format!("{method} needs a position")))
    };
    let cursor = || offset(&params["position"]);
    Ok(match name {
        "completion" => {
            editor.completions(file, cursor()?).iter().map(|item| completion(item, document)).collect()
        }
        "hover" => editor.hover(file, cursor()?).map(|text| json!({"contents": markdown(&text)})).into(),
        "definition" => {
            editor.definition(file, cursor()?).and_then(|origin| documents.location(&origin)).into()
        }
        "references" => editor
            .references(file, cursor()?)
            .iter()
            .filter_map(|origin| documents.location(origin))
            .collect(),
        "rename" => {
            let edits = editor.rename(file, cursor()?, params["newName"].as_str().unwrap_or_default());
            documents
                .workspace_edit(&edits.map_err(|error| (ErrorCode::RequestFailed, error.to_string()))?)
                .into()
        }
        "codeAction" => code_actions(
            server,
            file,
            document,
            [offset(&params["range"]["start"])?, offset(&params["range"]["end"])?],
        ),
        _ => return Err(unknown(method)),
    })
}

fn unknown(method: &str) -> (ErrorCode, String) {
    (ErrorCode::MethodNotFound, format!("jobsmith has no {method}"))
}

fn markdown(text: &str) -> Value {
    json!({"kind": "markdown", "value": text})
}

fn completion(item: &Completion, document: &Document) -> Value {
    json!({
        "label": item.label,
        "detail": item.detail,
        "documentation": markdown(&item.documentation),
        "deprecated": item.deprecated,
        "textEdit": {"range": documents::range(&document.source, item.replaces.clone()), "newText": item.label},
    })
}

/// The fixes of the findings on the lines from one offset to another.
fn code_actions(server: &Server, file: &Utf8Path, document: &Document, offsets: [usize; 2]) -> Value {
    let [first, last] = offsets.map(|offset| document.source.at(offset..offset).line());
    let mut actions = Vec::new();
    for found in server.linter.findings_in(&server.documents.uri(file)) {
        if let Some(fix) = &found.fix
            && (first..=last).contains(&found.origin.line())
            && let Some(edit) = server.documents.workspace_edit(&fix.edits)
        {
            let diagnostics = [findings::diagnostic(&found, &server.documents)];
            actions.push(json!({"title": fix.title, "kind": "quickfix", "isPreferred": true, "diagnostics": diagnostics, "edit": edit}));
        }
    }
    actions.into()
}
