//! An editor's side of the Language Server Protocol.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value as Json, json};

use crate::folder::Folder;
use crate::program::puz;

const PATIENCE: Duration = Duration::from_mins(1);

pub fn range(line: u32, start: u32, end: u32) -> Json {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

pub fn each(list: &Json, field: &str) -> Vec<Json> {
    list.as_array().unwrap_or_else(|| panic!("{list}")).iter().map(|it| it[field].clone()).collect()
}

fn capabilities() -> Json {
    let formats = ["markdown", "plaintext"];
    json!({
        "workspace": { "codeLens": { "refreshSupport": true } },
        "textDocument": {
            "completion": {
                "completionItem": { "documentationFormat": formats },
                "completionItemKind": { "valueSet": (1..=25).collect::<Json>() },
            },
            "hover": { "contentFormat": formats },
            "signatureHelp": { "signatureInformation": {
                "documentationFormat": formats,
                "parameterInformation": { "labelOffsetSupport": true },
            } },
            "documentSymbol": {
                "hierarchicalDocumentSymbolSupport": true,
                "symbolKind": { "valueSet": (1..=26).collect::<Json>() },
            },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
            "rename": { "prepareSupport": true },
        },
    })
}

pub struct Editor {
    pub folder: Folder,
    /// The server's capabilities.
    pub offered: Json,
    server: Child,
    incoming: Receiver<Json>,
    /// What has come but was not yet waited for.
    passed: Vec<Json>,
    /// What is not yet sent.
    outgoing: Vec<u8>,
    count: u64,
}

impl Editor {
    /// One that has the folder as its workspace, and takes all that the server can send.
    pub fn start(files: &[(&str, &str)], args: &[&str]) -> Editor {
        let folder = Folder::with(files);
        let mut command = puz(folder.path());
        let editor = Editor::launch(folder, command.arg("lsp").args(args));
        let params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities() });
        editor.greet(params)
    }

    /// One that has yet to greet the server.
    pub fn launch(folder: Folder, command: &mut Command) -> Editor {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, incoming) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                drop(sender.send(json!(message)));
            }
        });
        let (passed, outgoing) = (Vec::new(), Vec::new());
        Editor { folder, offered: Json::Null, server, incoming, passed, outgoing, count: 0 }
    }

    pub fn greet(mut self, params: Json) -> Editor {
        self.offered = self.ask("initialize", params)["capabilities"].take();
        self.tell("initialized", json!({}));
        self
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path().canonicalize().unwrap().join(name);
        let path =
            path.to_string_lossy().replace('\\', "/").replace(' ', "%20").replace('é', "%C3%A9");
        format!("file:///{}", path.trim_start_matches(['/', '?']))
    }

    /// Messages are sent together, once something is waited for.
    fn queue(&mut self, message: &Json) {
        let text = message.to_string();
        write!(self.outgoing, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Json) {
        self.queue(&Json::from_iter([
            ("jsonrpc", json!("2.0")),
            ("method", json!(method)),
            ("params", params),
        ]));
    }

    pub fn request(&mut self, method: &str, params: Json) -> u64 {
        self.count += 1;
        let fields = [
            ("jsonrpc", json!("2.0")),
            ("id", json!(self.count)),
            ("method", json!(method)),
            ("params", params),
        ];
        self.queue(&Json::from_iter(fields));
        self.count
    }

    fn flush(&mut self) {
        self.server.stdin.as_ref().unwrap().write_all(&std::mem::take(&mut self.outgoing)).unwrap();
    }

    pub fn wait_for(&mut self, is_it: impl Fn(&Json) -> bool) -> Json {
        self.flush();
        loop {
            if let Some(index) = self.passed.iter().position(&is_it) {
                return self.passed.remove(index);
            }
            let next = self.incoming.recv_timeout(PATIENCE);
            self.passed
                .push(next.unwrap_or_else(|_| panic!("it is not among {:#}", json!(self.passed))));
        }
    }

    pub fn response(&mut self, id: u64) -> Json {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// The result, or else the error.
    pub fn ask(&mut self, method: &str, params: Json) -> Json {
        let id = self.request(method, params);
        let response = self.response(id);
        response.get("result").unwrap_or(&response["error"]).clone()
    }

    /// Asks about a line and column, both counted from 0. `more` holds any other parameters.
    pub fn ask_at(
        &mut self,
        method: &str,
        name: &str,
        (line, character): (u32, u32),
        mut more: Json,
    ) -> Json {
        more["textDocument"] = json!({ "uri": self.uri(name) });
        more["position"] = json!({ "line": line, "character": character });
        self.ask(&format!("textDocument/{method}"), more)
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "puz", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, version: u32, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": version });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// Waits until the file is said to have that many problems.
    pub fn problems(&mut self, name: &str, count: usize) -> Json {
        let uri = self.uri(name);
        let has_count =
            |params: &Json| params["diagnostics"].as_array().is_some_and(|all| all.len() == count);
        let message = self.wait_for(|it| it["params"]["uri"] == uri && has_count(&it["params"]));
        self.passed.retain(|it| it["params"]["uri"] != uri);
        message["params"]["diagnostics"].clone()
    }

    /// Waits for the next message that the user is to see.
    pub fn shown(&mut self) -> String {
        let message = self.wait_for(|it| it["method"] == "window/showMessage");
        message["params"]["message"].as_str().unwrap().into()
    }

    /// Closes the server's input, and gives its status.
    pub fn leave(&mut self) -> Option<i32> {
        self.flush();
        drop(self.server.stdin.take());
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        drop(self.server.wait());
    }
}
