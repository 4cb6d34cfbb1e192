//! The editor's side of the protocol, for the tests and the benchmark.

// Each uses a part of it.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Client {
    pub server: Child,
    output: BufReader<ChildStdout>,
    root: PathBuf,
    /// Numbers requests and versions.
    counter: i32,
    versions: BTreeMap<String, i32>,
    /// The latest diagnostics, by the file's name from the root.
    pub findings: BTreeMap<String, Vec<Value>>,
}

impl Client {
    /// `command` runs `jobsmith lsp`.
    pub fn start(command: &mut Command, root: &Path) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let (versions, findings) = Default::default();
        let mut client = Self { server, output, root: root.to_owned(), counter: 0, versions, findings };
        client.request("initialize", json!({"capabilities": {}})).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.root.join(name).display()).replace(' ', "%20")
    }

    pub fn name(&self, uri: &Value) -> String {
        uri.as_str().unwrap().trim_start_matches(&self.uri("")).replace("%20", " ")
    }

    /// Opens or changes a document, and does not wait.
    pub fn type_in(&mut self, name: &str, text: &str) {
        self.counter += 1;
        let document =
            json!({"uri": self.uri(name), "version": self.counter, "languageId": "yaml", "text": text});
        match self.versions.insert(name.to_owned(), self.counter) {
            None => self.notify("textDocument/didOpen", json!({"textDocument": document})),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": text}]}),
            ),
        }
    }

    /// Waits for the findings of the latest text of every open document.
    pub fn settle(&mut self) {
        let mut awaited = self.versions.clone();
        let latest = self
            .versions
            .iter()
            .max_by_key(|(_, version)| **version)
            .map(|(name, version)| (name.clone(), *version));
        let (last_typed, version) = latest.unwrap();
        // Open files are told in the order of their names, so those after the last typed in follow it.
        awaited.retain(|name, _| *name >= last_typed);
        let mut has_latest = false;
        while !awaited.is_empty() {
            if let Message::Notification(Notification { params, .. }) = self.receive()
                && params["version"].is_number()
            {
                let name = self.name(&params["uri"]);
                has_latest |= name == last_typed && params["version"] == version;
                if has_latest {
                    awaited.remove(&name);
                }
            }
        }
    }

    /// Types `text`, in which `‸` marks the cursor, and asks about that place.
    pub fn ask(&mut self, method: &str, name: &str, text: &str, more: Value) -> Result<Value, String> {
        self.type_in(name, &text.replace('‸', ""));
        self.ask_again(method, name, text, more)
    }

    pub fn ask_again(
        &mut self,
        method: &str,
        name: &str,
        text: &str,
        mut params: Value,
    ) -> Result<Value, String> {
        let before = text.split('‸').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": column});
        params["textDocument"] = json!({"uri": self.uri(name)});
        params["range"] = json!({"start": position, "end": position});
        params["position"] = position;
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.counter += 1;
        self.send(Request::new(self.counter.into(), method.to_owned(), params).into());
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output).unwrap().expect("the server goes on");
        if let Message::Notification(Notification { params, .. }) = &message
            && let Some(diagnostics) = params["diagnostics"].as_array()
        {
            self.findings.insert(self.name(&params["uri"]), diagnostics.clone());
        }
        message
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
