//! The two requests, made by the site's rules for tools: named, spaced out and never repeated.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ureq::http::{Response, Uri};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body, Proxy};

use super::login::{self, SESSION};
use super::puzzle::Puzzle;
use super::reply::excerpt;
use crate::cli::failure::{Failure, Outcome, cannot_write};
use crate::cli::files::own::state_folder;
use crate::cli::files::paths::reason;
use crate::diagnostic::Diagnostic;

const SITE: &str = "https://adventofcode.com";
const BETWEEN_REQUESTS: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    agent: Agent,
    pub address: String,
    session: String,
    /// Where the time of the last request is kept, and the answers that were sent.
    pub folder: PathBuf,
}

impl Client {
    pub fn new() -> Outcome<Client> {
        let (address, session, contact) = (address()?, login::session()?, login::contact()?);
        let folder = state_folder().ok_or_else(|| {
            let error = Diagnostic::error("there is no folder for puz's own files");
            Failure::usage(error.hint("set PUZ_HOME to one"))
        })?;
        #[allow(deprecated, reason = "the other provider builds far more C")]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .user_agent(format!("puz/{} ({contact})", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers).build())
            // Without TLS, a proxy would see the login.
            .proxy(Proxy::try_from_env().filter(|_| address.starts_with("https:")))
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE));
        Ok(Client { agent: config.build().into(), address, session, folder })
    }

    pub fn input(&self, puzzle: &Puzzle) -> Outcome<String> {
        let request = self.agent.get(self.route(puzzle, "input")).header("Cookie", self.cookie());
        self.wait_for_turn()?;
        let text = self.text_of(request.call(), puzzle)?;
        // A short login, which only a stand-in has, may be in an input by chance.
        if self.session.len() >= 8 && text.contains(&self.session) {
            return Err(self.unexpected("the reply is not a puzzle's input", &text).into());
        }
        Ok(text)
    }

    /// Gives the page of the reply.
    pub fn answer(&self, puzzle: &Puzzle, part: &str, answer: &str) -> Outcome<String> {
        let request = self.agent.post(self.route(puzzle, "answer")).header("Cookie", self.cookie());
        self.wait_for_turn()?;
        Ok(self.text_of(request.send_form([("level", part), ("answer", answer)]), puzzle)?)
    }

    fn route(&self, Puzzle { year, day, .. }: &Puzzle, end: &str) -> String {
        format!("{}/{year}/day/{day}/{end}", self.address)
    }

    fn cookie(&self) -> String {
        format!("session={}", self.session)
    }

    fn text_of(
        &self,
        response: Result<Response<Body>, ureq::Error>,
        Puzzle { year, day, .. }: &Puzzle,
    ) -> Result<String, Diagnostic> {
        let mut response = response.map_err(|error| self.broken(&error))?;
        let bytes = response.body_mut().read_to_vec().map_err(|error| self.broken(&error))?;
        let (status, text) = (response.status().as_u16(), String::from_utf8_lossy(&bytes));
        match status {
            200 if str::from_utf8(&bytes).is_ok() => Ok(text.into()),
            200 => Err(Diagnostic::error("the site's reply is not text")),
            300..400 => Err(Client::refusal("the site sent a redirect, which is not followed")),
            400 | 401 | 403 => Err(Client::refusal(&format!("the site refused (HTTP {status})"))),
            404 => Err(Diagnostic::error(format!("day {day} of {year} is not open on the site"))
                .hint("check the day, and this computer's clock")),
            429 => Err(Diagnostic::error("the site has had too many requests (HTTP 429)")
                .hint("wait some minutes before the next")),
            _ => Err(self
                .unexpected(&format!("the site gave an error (HTTP {status})"), &text)
                .hint("try again later; if it goes on, the login may have expired")),
        }
    }

    pub fn refusal(what: &str) -> Diagnostic {
        Diagnostic::error(format!("{what}; the login may have expired")).hint(SESSION.cure())
    }

    fn broken(&self, error: &ureq::Error) -> Diagnostic {
        let why = match error {
            ureq::Error::Io(error) => reason(error),
            error => error.to_string(),
        };
        let why = self.without_login(&why);
        Diagnostic::error(format!("the connection to {} failed: {why}", self.address))
    }

    /// An error that shows what the site said.
    pub fn unexpected(&self, message: &str, page: &str) -> Diagnostic {
        let said = excerpt(page, |words| self.without_login(words));
        let error = Diagnostic::error(message);
        if said.is_empty() { error } else { error.detail(said) }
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

/// A mistake in `PUZ_AOC_URL` must never fall back on the real site.
fn address() -> Outcome<String> {
    let Some(given) = std::env::var_os("PUZ_AOC_URL") else { return Ok(SITE.into()) };
    let address = given.to_string_lossy().trim().trim_end_matches('/').to_owned();
    if address.parse::<Uri>().is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https"))) {
        return Ok(address);
    }
    let error = Diagnostic::error("PUZ_AOC_URL is not a web address");
    Err(Failure::usage(error.hint("write it as http://127.0.0.1:8000, or unset it")))
}
