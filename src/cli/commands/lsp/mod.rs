//! `puz lsp`: the Language Server Protocol, on standard input and output.
//!
//! One thread reads messages, and this one answers them in order. It first takes in all that are
//! waiting, so a cancelled request is never started and a burst of keys is checked once.

mod client;
mod documents;
mod examples;
mod nearby;
mod places;
mod replies;
mod trial;
mod wire;

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use clap::ArgMatches;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use serde_json::{Value as Json, json};

use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::paths::reason;
use crate::cli::process::exit::FAILED;
use crate::diagnostic::Diagnostic;
use client::Client;
use documents::Documents;
use examples::Examples;
use wire::{MessageType, ReplyError, notify, respond, send, show};

const LOOK_AT_FILES: Duration = Duration::from_secs(1);

enum Event {
    Message(Message),
    /// The run of an example that this request asked for has ended.
    Ran(RequestId, Option<trial::Report>),
    /// The editor has gone, or sent what is no message.
    Closed(Option<io::Error>),
}

#[derive(PartialEq, Eq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

struct Server {
    stage: Stage,
    documents: Documents,
    examples: Examples,
    events: Sender<Event>,
    /// Whether the problems that the editor shows are out of date.
    is_stale: bool,
    client: Client,
    requests_sent: i32,
}

pub fn lsp(args: &ArgMatches) -> Outcome {
    if arguments::flag(args, "trial") {
        return trial::run(args);
    }
    let (events, inbox) = mpsc::channel();
    listen(events.clone());
    let mut server = Server {
        stage: Stage::New,
        documents: Documents::default(),
        examples: Examples::new(args),
        events,
        is_stale: false,
        client: Client::default(),
        requests_sent: 0,
    };
    server.serve(&inbox)?;
    Failure::already_told(if server.stage == Stage::ShutDown { 0 } else { FAILED })
}

fn listen(events: Sender<Event>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let end = loop {
            match Message::read(&mut input) {
                Ok(Some(message)) => drop(events.send(Event::Message(message))),
                end => break end.err(),
            }
        };
        drop(events.send(Event::Closed(end)));
    });
}

/// The request that an event cancels.
fn cancelled(event: &Event) -> Option<RequestId> {
    match event {
        Event::Message(Message::Notification(note)) if note.method == "$/cancelRequest" => {
            serde_json::from_value(note.params["id"].clone()).ok()
        }
        _ => None,
    }
}

impl Server {
    fn serve(&mut self, inbox: &Receiver<Event>) -> Outcome {
        let mut waiting = VecDeque::new();
        loop {
            waiting.extend(inbox.try_iter());
            if waiting.is_empty() && std::mem::take(&mut self.is_stale) {
                self.publish_problems();
            }
            let event = waiting.pop_front().or_else(|| inbox.recv_timeout(LOOK_AT_FILES).ok());
            if self.stage == Stage::Serving && self.documents.is_outdated() {
                self.documents.forget_users();
                self.forget_answers();
            }
            let Some(event) = event else { continue };
            if let Some(id) = cancelled(&event) {
                self.examples.cancel(&id);
            }
            match event {
                Event::Message(Message::Request(request)) => {
                    waiting.extend(inbox.try_iter());
                    let is_cancelled =
                        waiting.iter().filter_map(cancelled).any(|id| id == request.id);
                    if is_cancelled {
                        respond(request.id, Err(ReplyError::cancelled()));
                    } else {
                        self.answer(request);
                    }
                }
                Event::Message(Message::Notification(note)) if note.method == "exit" => {
                    return Ok(());
                }
                Event::Message(Message::Notification(note)) => self.take_note(&note),
                Event::Message(Message::Response(_)) => {}
                Event::Ran(id, report) => {
                    self.examples.finish(&id, report);
                    self.refresh();
                }
                Event::Closed(None) => return Ok(()),
                Event::Closed(Some(error)) => {
                    let message =
                        format!("the editor sent no proper message: {:.200}", reason(&error));
                    return Err(Diagnostic::error(message).into());
                }
            }
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let refuse = |code, message: &str| Err(ReplyError(code, message.into()));
        let reply = match (&self.stage, method.as_str()) {
            (Stage::New, "initialize") => Ok(self.initialize(&params)),
            (Stage::New, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Stage::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                self.examples.forget();
                Ok(Json::Null)
            }
            (_, "textDocument/codeLens") => self.examples.lenses(&self.documents, &params),
            (_, "workspace/executeCommand") => {
                let events = self.events.clone();
                let tell = move |id, report| drop(events.send(Event::Ran(id, report)));
                match self.examples.start(id.clone(), &self.documents, &params, tell) {
                    Ok(()) => return self.refresh(),
                    Err(error) => {
                        // Helix would only log it.
                        show(MessageType::Error, &error.1);
                        Err(error)
                    }
                }
            }
            _ => replies::reply(&self.client, &self.documents, &method, &params),
        };
        respond(id, reply);
    }

    fn initialize(&mut self, params: &Json) -> Json {
        self.stage = Stage::Serving;
        self.client.capabilities = params["capabilities"].clone();
        self.documents.set_folders(params);
        let can_prepare = self.client.has("textDocument.rename.prepareSupport");
        json!({
            "serverInfo": { "name": "puz", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "completionProvider": { "triggerCharacters": ["."] },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "renameProvider": if can_prepare { json!({ "prepareProvider": true }) } else { json!(true) },
                "documentSymbolProvider": true,
                "documentFormattingProvider": true,
                "codeActionProvider": true,
                "codeLensProvider": {},
                "executeCommandProvider": { "commands": [examples::COMMAND] },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn take_note(&mut self, Notification { method, params }: &Notification) {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let last_change = params["contentChanges"].as_array().and_then(|changes| changes.last());
        let text = last_change.unwrap_or(&params["textDocument"])["text"].as_str();
        match (method.as_str(), text) {
            _ if self.stage != Stage::Serving => return,
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.documents.open(uri, text, params["textDocument"]["version"].as_i64());
            }
            ("textDocument/didClose", _) => {
                self.documents.close(uri);
                notify("textDocument/publishDiagnostics", json!({ "uri": uri, "diagnostics": [] }));
            }
            ("textDocument/didSave", _) => self.documents.forget_users(),
            ("workspace/didChangeWorkspaceFolders", _) => {
                return self.documents.change_folders(&params["event"]);
            }
            _ => return,
        }
        self.is_stale = true;
        if method == "textDocument/didChange" {
            self.forget_answers();
        }
    }

    fn forget_answers(&mut self) {
        self.is_stale = true;
        if self.examples.forget() {
            self.refresh();
        }
    }

    /// Has the editor show what is now known of the examples.
    fn refresh(&mut self) {
        self.is_stale = true;
        if self.client.has("workspace.codeLens.refreshSupport") {
            self.requests_sent += 1;
            send(Request::new(self.requests_sent.into(), "workspace/codeLens/refresh".into(), ()));
        }
    }

    fn publish_problems(&self) {
        for document in self.documents.all() {
            let analysis = self.documents.analysis(document);
            let mut diagnostics = replies::diagnostics(&self.documents, analysis);
            diagnostics.extend(self.examples.failures(analysis));
            let params = json!({ "uri": document.uri, "version": document.version, "diagnostics": diagnostics });
            notify("textDocument/publishDiagnostics", params);
        }
    }
}
