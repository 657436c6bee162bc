//! Who is asking: the session cookie, and a contact for the site's owner.

use std::io::ErrorKind;

use crate::cli::failure::{Failure, Outcome, cannot_open};
use crate::cli::files::folders::config_folder;
use crate::cli::files::paths::shown;
use crate::diagnostic::{Diagnostic, decode_script};

/// A value from the environment, or else from a file of the config folder.
pub struct Setting {
    variable: &'static str,
    file: &'static str,
    what: &'static str,
}

pub const SESSION: Setting = Setting {
    variable: "AOC_SESSION",
    file: "session",
    what: "the value of the site's `session` cookie, from a browser that is logged in",
};

pub const CONTACT: Setting = Setting {
    variable: "AOC_CONTACT",
    file: "contact",
    what: "your email address or web page, as the site asks of every tool",
};

pub fn session() -> Outcome<String> {
    let given = SESSION.read("there is no login")?;
    let cookie = given.trim_start_matches("session=").trim_matches(['"', '\'', ';']);
    let is_allowed = |it: char| it.is_ascii_graphic() && !"\",;\\".contains(it);
    if cookie.is_empty() || !cookie.chars().all(is_allowed) {
        return Err(SESSION.refusal("the login is not the value of a cookie"));
    }
    Ok(cookie.into())
}

pub fn contact() -> Outcome<String> {
    let contact = CONTACT.read("there is no contact to send with the request")?;
    if !contact.chars().all(|it| it.is_ascii_graphic() || it == ' ') {
        return Err(CONTACT.refusal("the contact must be one line of ASCII"));
    }
    Ok(contact)
}

impl Setting {
    /// No error shows any of the value.
    fn read(&self, lack: &str) -> Outcome<String> {
        let given = std::env::var_os(self.variable).unwrap_or_default();
        let mut text = given.to_string_lossy().into_owned();
        if let Some(folder) = config_folder().filter(|_| text.trim().is_empty()) {
            let name = shown(&folder.join(self.file));
            match std::fs::read(folder.join(self.file)) {
                Ok(bytes) => {
                    let not_text = |_| self.refusal(&format!("{name} is not text"));
                    text.clone_from(&decode_script(&name, bytes).map_err(not_text)?.text);
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(cannot_open(&name, &error)),
            }
        }
        if text.trim().is_empty() { Err(self.refusal(lack)) } else { Ok(text.trim().into()) }
    }

    pub fn cure(&self) -> String {
        let file = config_folder().map(|folder| shown(&folder.join(self.file)));
        let file = file.map(|file| format!("; or save that in {file}")).unwrap_or_default();
        format!("set {} to {}{file}", self.variable, self.what)
    }

    fn refusal(&self, message: &str) -> Failure {
        Failure::usage(Diagnostic::error(message).hint(self.cure()))
    }
}
