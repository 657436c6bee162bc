//! An editor's side of the Language Server Protocol.

use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value as Json, json};

use crate::folder::Folder;
use crate::program::puz;

const PATIENCE: Duration = Duration::from_mins(1);

pub struct Editor {
    pub folder: Folder,
    server: Child,
    incoming: Receiver<Json>,
    /// What has come but was not yet waited for.
    passed: Vec<Json>,
    /// What is not yet sent.
    outgoing: Vec<u8>,
    count: u64,
}

impl Editor {
    pub fn start(files: &[(&str, &str)], args: &[&str]) -> Editor {
        let folder = Folder::with(files);
        let mut command = puz(folder.path());
        let mut server = command
            .arg("lsp")
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, incoming) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                drop(sender.send(json!(message)));
            }
        });
        let mut editor =
            Editor { folder, server, incoming, passed: Vec::new(), outgoing: Vec::new(), count: 0 };
        let capabilities = json!({ "workspace": { "codeLens": { "refreshSupport": true } } });
        editor
            .ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor.tell("initialized", json!({}));
        editor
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
