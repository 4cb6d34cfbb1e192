//! Lints in the background after each change, and publishes the findings. A newer change cancels the run in hand.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use camino::{Utf8Path, Utf8PathBuf};
use jobsmith::{Cancellation, Diagnostic, Editor};
use lsp_server::Notification;
use serde_json::{Value, json};

use super::documents::Documents;

/// As much as the main thread has, for documents that are nested to the limit.
const STACK_BYTES: usize = 8 << 20;

/// The findings that the editor was last given, by URI.
type Published = Arc<Mutex<BTreeMap<String, Vec<Diagnostic>>>>;

pub struct Linter {
    runs: Sender<(Documents, Cancellation)>,
    in_hand: Cancellation,
    published: Published,
}

struct Worker<S> {
    editor: Arc<Editor>,
    send: S,
    published: Published,
    /// What the editor's log was last told had been skipped.
    skipped: Vec<String>,
}

impl Linter {
    pub fn start(editor: Arc<Editor>, send: impl Fn(Notification) + Send + 'static) -> std::io::Result<Self> {
        let ((runs, wanted), published) = (mpsc::channel(), Published::default());
        let worker = Worker { editor, send, published: published.clone(), skipped: Vec::new() };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || worker.work(&wanted))?;
        Ok(Self { runs, in_hand: Cancellation::default(), published })
    }

    /// Lints the projects of the open documents, in place of any run in hand.
    pub fn run(&mut self, documents: Documents) {
        std::mem::take(&mut self.in_hand).cancel();
        let _ = self.runs.send((documents, self.in_hand.clone()));
    }

    pub fn findings_in(&self, uri: &str) -> Vec<Diagnostic> {
        self.published.lock().unwrap_or_else(PoisonError::into_inner).get(uri).cloned().unwrap_or_default()
    }
}

impl<S: Fn(Notification)> Worker<S> {
    fn work(mut self, wanted: &Receiver<(Documents, Cancellation)>) {
        for (documents, cancellation) in wanted {
            if !cancellation.is_cancelled()
                && catch_unwind(AssertUnwindSafe(|| self.lint(&documents, &cancellation))).is_err()
            {
                let message = "jobsmith failed while it checked this text, so its findings are out of date";
                (self.send)(Notification::new(
                    "window/showMessage".into(),
                    json!({"type": 1, "message": message}),
                ));
            }
        }
    }

    fn lint(&mut self, documents: &Documents, cancellation: &Cancellation) {
        let mut projects = BTreeMap::<Utf8PathBuf, Vec<Utf8PathBuf>>::new();
        for file in documents.paths() {
            if let Some(project) = self.editor.project_of(file) {
                projects.entry(project).or_default().push(file.clone());
            }
        }
        // An open file is always told, so that the editor knows which version was checked.
        let mut by_file: BTreeMap<_, Vec<Diagnostic>> =
            documents.paths().map(|file| (documents.uri(file), Vec::new())).collect();
        let mut skipped = Vec::new();
        for (project, open) in &projects {
            let outcome = self.editor.findings(project, open, cancellation);
            for found in outcome.diagnostics {
                let file = match documents.location(&found.origin) {
                    Some(_) => Utf8Path::new(found.origin.file()),
                    None if project.is_dir() => &open[0],
                    None => project,
                };
                by_file.entry(documents.uri(file)).or_default().push(found);
            }
            skipped.extend(outcome.skipped);
        }
        if cancellation.is_cancelled() {
            return;
        }
        self.publish(by_file, documents);
        for line in skipped.iter().filter(|line| !self.skipped.contains(line)) {
            (self.send)(Notification::new(
                "window/showMessage".into(),
                json!({"type": 3, "message": format!("jobsmith {line}")}),
            ));
        }
        self.skipped = skipped;
        for file in documents.paths().take_while(|_| !cancellation.is_cancelled()) {
            self.editor.prepare(file);
        }
    }

    /// Files that are not open come first, so that the run is over when the open ones have their findings.
    fn publish(&self, by_file: BTreeMap<String, Vec<Diagnostic>>, documents: &Documents) {
        let mut published = self.published.lock().unwrap_or_else(PoisonError::into_inner);
        let before = std::mem::replace(&mut *published, by_file);
        let mended = before.iter().filter(|(uri, found)| !found.is_empty() && !published.contains_key(*uri));
        let mut messages: Vec<Value> =
            mended.map(|(uri, _)| json!({"uri": uri, "diagnostics": []})).collect();
        for (uri, found) in published.iter() {
            let mut message = json!({"uri": uri, "diagnostics": Vec::from_iter(found.iter().map(|found| diagnostic(found, documents)))});
            if let Some(version) =
                super::documents::path_of(uri).and_then(|file| documents.find(&file)?.version)
            {
                message["version"] = version.into();
            }
            messages.push(message);
        }
        messages.sort_by_key(|message| message.get("version").is_some());
        for message in messages {
            (self.send)(Notification::new("textDocument/publishDiagnostics".into(), message));
        }
    }
}

/// A finding that is in no file is put at the start of the settings, and names its place itself.
pub fn diagnostic(found: &Diagnostic, documents: &Documents) -> Value {
    let location = documents.location(&found.origin);
    let mut message = if location.is_some() { found.headline() } else { found.to_string() };
    let mut related = Vec::new();
    for (note, origin) in &found.notes {
        match documents.location(origin) {
            Some(location) => related.push(json!({"location": location, "message": note})),
            None => message += &format!("\nnote: {note}"),
        }
    }
    message.extend(found.help.iter().map(|help| format!("\nhelp: {help}")));
    let start = json!({"line": 0, "character": 0});
    json!({
        "range": location.map_or(json!({"start": start, "end": start}), |location| location["range"].clone()),
        "severity": if found.is_error() { 1 } else { 2 },
        "code": found.rule,
        "source": "jobsmith",
        "message": message,
        "relatedInformation": related,
    })
}
