//! Messages to the editor.

use std::io;

use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use serde_json::{Value as Json, json};

pub type Reply = Result<Json, ReplyError>;

pub struct ReplyError(pub ErrorCode, pub String);

impl ReplyError {
    pub fn cancelled() -> ReplyError {
        ReplyError(ErrorCode::RequestCanceled, "cancelled".into())
    }

    pub fn invalid(message: &str) -> ReplyError {
        ReplyError(ErrorCode::InvalidParams, message.into())
    }

    pub fn failed(message: impl Into<String>) -> ReplyError {
        ReplyError(ErrorCode::RequestFailed, message.into())
    }
}

/// An editor that has stopped reading also closes the input, which ends the server.
pub fn send(message: impl Into<Message>) {
    drop(message.into().write(&mut io::stdout().lock()));
}

pub fn notify(method: &str, params: Json) {
    send(Notification { method: method.into(), params });
}

/// The protocol's numbers.
pub enum MessageType {
    Error = 1,
    Warning = 2,
    Info = 3,
}

pub fn show(kind: MessageType, message: &str) {
    notify("window/showMessage", json!({ "type": kind as u8, "message": message }));
}

pub fn respond(id: RequestId, reply: Reply) {
    send(match reply {
        Ok(result) => Response { id, response_result: Ok(result) },
        Err(ReplyError(code, message)) => Response::new_err(id, code as i32, message),
    });
}
