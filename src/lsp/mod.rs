//! The language server: the protocol, over [`jobsmith::Editor`].
//!
//! The main thread keeps the open [`documents`] and answers [`requests`]. A second thread lints after each change
//! and publishes the [`findings`], so that a slow template delays no answer.

mod documents;
mod findings;
mod requests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use jobsmith::Editor;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::documents::Documents;
use self::findings::Linter;

struct Server {
    editor: Arc<Editor>,
    documents: Documents,
    linter: Linter,
}

/// Serves one editor until it leaves. Returns whether it asked to shut down first.
pub fn serve() -> anyhow::Result<bool> {
    let (connection, _threads) = Connection::stdio();
    let (id, client) = connection.initialize_start()?;
    let info = json!({"name": "jobsmith", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities(), "serverInfo": info}))?;
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        connection.sender.send(watch_files().into())?;
    }

    let editor = Arc::new(Editor::new());
    let sender = connection.sender.clone();
    let linter = Linter::start(editor.clone(), move |notification| drop(sender.send(notification.into())))?;
    let mut server = Server { editor, documents: Documents::default(), linter };
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(true),
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                drop(catch_unwind(AssertUnwindSafe(|| server.notice(&notification))))
            }
            Message::Response(_) => {}
        }
    }
    Ok(false)
}

fn capabilities() -> Value {
    json!({
        // Each change brings the whole text.
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "completionProvider": {"triggerCharacters": ["/", "(", ".", "\"", "'"]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
    })
}

/// Asks to be told of changes that other programs make, such as a checkout.
fn watch_files() -> Request {
    let watchers = ["**/*.{yml,yaml,json,erb,j2,tgz}", "**/jobs/*/{spec,monit}"]
        .map(|pattern| json!({"globPattern": pattern}));
    let registration = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": watchers}});
    Request::new(
        "watch".to_owned().into(),
        "client/registerCapability".into(),
        json!({"registrations": [registration]}),
    )
}

impl Server {
    fn answer(&self, Request { id, method, params }: Request) -> Response {
        match catch_unwind(AssertUnwindSafe(|| requests::answer(self, &method, &params))) {
            Ok(Ok(result)) => Response::new_ok(id, result),
            Ok(Err((code, message))) => Response::new_err(id, code as i32, message),
            Err(_) => {
                Response::new_err(id, ErrorCode::InternalError as i32, format!("jobsmith failed on {method}"))
            }
        }
    }

    fn notice(&mut self, Notification { method, params }: &Notification) {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let text = match method.as_str() {
            "textDocument/didOpen" => params["textDocument"]["text"].as_str(),
            "textDocument/didChange" => {
                params["contentChanges"].as_array().and_then(|changes| changes.last()?["text"].as_str())
            }
            "textDocument/didClose" => None,
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                return self.linter.run(self.documents.clone());
            }
            _ => return,
        };
        if let Some(path) = self.documents.set(uri, text, params["textDocument"]["version"].as_i64()) {
            self.editor.set_text(&path, text);
            self.linter.run(self.documents.clone());
        }
    }
}
