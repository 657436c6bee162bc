//! The requests, made by the site's rules for tools: named, and spaced out.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ureq::Body;
use ureq::http::Response;

use super::connection::{Connection, ConnectionError};
use super::login::{self, SESSION};
use super::puzzle::Puzzle;
use super::records::fingerprint;
use super::reply::{self, excerpt};
use crate::cli::failure::{Failure, Outcome, cannot_write};
use crate::cli::files::folders::state_folder;
use crate::diagnostic::Diagnostic;

const BETWEEN_REQUESTS: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    connection: Connection,
    session: String,
    /// Where the time of the last request is kept, and what the site has said.
    pub folder: PathBuf,
}

/// What came of sending an answer.
pub enum Sent {
    Page(String),
    /// The connection broke, perhaps after the answer had arrived.
    Cut(Diagnostic),
}

impl Client {
    pub fn new(patience: Option<Duration>) -> Outcome<Client> {
        let (session, contact) = (login::session()?, login::contact()?);
        let connection = Connection::new(&contact, patience.unwrap_or(PATIENCE))?;
        let folder = state_folder().ok_or_else(|| {
            let error = Diagnostic::error("there is no folder for puz's own files");
            Failure::usage(error.hint("set PUZ_HOME to one"))
        })?;
        Ok(Client { connection, session, folder })
    }

    pub fn address(&self) -> &str {
        &self.connection.address
    }

    /// Tells this login from another, and may be stored.
    pub fn login(&self) -> String {
        fingerprint(&self.session)
    }

    pub fn input(&self, puzzle: Puzzle) -> Outcome<String> {
        let text = self.get(puzzle, "/input")?;
        // A short login, which only a stand-in has, may be in an input by chance.
        if self.session.len() >= 8 && text.contains(&self.session) {
            return Err(self.unexpected("the reply is not a puzzle's input", &text).into());
        }
        Ok(text)
    }

    /// Those that the day's page shows, part 1's first.
    pub fn accepted_answers(&self, puzzle: Puzzle) -> Outcome<Vec<String>> {
        let page = self.get(puzzle, "")?;
        if reply::is_logged_out(&page) {
            return Err(Client::logged_out().into());
        }
        Ok(reply::accepted_answers(&page))
    }

    pub fn answer(&self, puzzle: Puzzle, part: &str, answer: &str) -> Outcome<Sent> {
        let request = self.connection.agent.post(self.route(puzzle, "/answer"));
        let request = request.header("Cookie", self.cookie());
        self.wait_for_turn()?;
        match self.whole(request.send_form([("level", part), ("answer", answer)])) {
            Ok(reply) => Ok(Sent::Page(self.text_of(reply, puzzle)?)),
            Err(ConnectionError { error, may_have_arrived: true }) => Ok(Sent::Cut(error)),
            Err(ConnectionError { error, .. }) => Err(error.into()),
        }
    }

    fn get(&self, puzzle: Puzzle, end: &str) -> Outcome<String> {
        let request = self.connection.agent.get(self.route(puzzle, end));
        self.wait_for_turn()?;
        let reply = self.whole(request.header("Cookie", self.cookie()).call());
        Ok(self.text_of(reply.map_err(|it| it.error)?, puzzle)?)
    }

    fn route(&self, Puzzle { year, day }: Puzzle, end: &str) -> String {
        format!("{}/{year}/day/{day}{end}", self.address())
    }

    fn cookie(&self) -> String {
        format!("session={}", self.session)
    }

    /// The status and the body.
    fn whole(
        &self,
        reply: Result<Response<Body>, ureq::Error>,
    ) -> Result<(u16, Vec<u8>), ConnectionError> {
        let read =
            |mut it: Response<Body>| Ok((it.status().as_u16(), it.body_mut().read_to_vec()?));
        reply.and_then(read).map_err(|error| {
            let mut broken = self.connection.explain(&error);
            broken.error.message = self.without_login(&broken.error.message);
            broken
        })
    }

    fn text_of(
        &self,
        (status, bytes): (u16, Vec<u8>),
        puzzle: Puzzle,
    ) -> Result<String, Diagnostic> {
        const EXPIRED: &str = "the login may have expired";
        let (message, hint) = match status {
            200 => {
                let not_text = |_| Diagnostic::error("the site's reply is not text");
                return String::from_utf8(bytes).map_err(not_text);
            }
            300..400 => (
                format!("the site sent a redirect, which is not followed; {EXPIRED}"),
                SESSION.cure(),
            ),
            400 | 401 => (format!("the site refused (HTTP {status}); {EXPIRED}"), SESSION.cure()),
            403 => (
                "the site, or a filter on the way to it, refused (HTTP 403)".into(),
                format!("if it was the site, {EXPIRED}: {}", SESSION.cure()),
            ),
            404 => (
                format!("{puzzle} is not open on the site"),
                "check the day, and this computer's clock".into(),
            ),
            429 => (
                "the site has had too many requests (HTTP 429)".into(),
                "wait some minutes before the next".into(),
            ),
            _ => (
                format!("the site gave an error (HTTP {status})"),
                format!("try again later; if it goes on, {EXPIRED}"),
            ),
        };
        Err(self.unexpected(&message, &String::from_utf8_lossy(&bytes)).hint(hint))
    }

    pub fn logged_out() -> Diagnostic {
        let error = Diagnostic::error("the site asks you to log in; the login may have expired");
        error.hint(SESSION.cure())
    }

    /// An error that shows what the site said.
    pub fn unexpected(&self, message: &str, page: &str) -> Diagnostic {
        let said = self.quoted(&reply::words_of(page));
        let error = Diagnostic::error(message);
        if said.is_empty() { error } else { error.detail(said) }
    }

    /// The site's words, fit to be shown.
    pub fn quoted(&self, words: &str) -> String {
        excerpt(&self.without_login(words))
    }

    fn without_login(&self, text: &str) -> String {
        text.replace(&self.session, "(the login)")
    }

    /// The lock makes runs that start together take turns.
    fn wait_for_turn(&self) -> Outcome {
        let path = self.folder.join("last-request");
        let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let wait = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            file.lock()?;
            let mut last = Vec::new();
            file.read_to_end(&mut last)?;
            let last = Duration::from_millis(String::from_utf8_lossy(&last).parse().unwrap_or(0));
            std::thread::sleep(BETWEEN_REQUESTS.saturating_sub(now().saturating_sub(last)));
            file.set_len(0)?;
            file.rewind()?;
            write!(file, "{}", now().as_millis())
        };
        wait().map_err(|error| cannot_write(&path, &error))
    }
}
