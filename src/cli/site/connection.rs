//! The way to the site: its address, any proxy, TLS, and what can go wrong with those.

use std::io::ErrorKind;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Error, Proxy};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::paths::reason;
use crate::diagnostic::Diagnostic;

const SITE: &str = "https://adventofcode.com";

/// The first of these that is set names the proxy.
const PROXY_VARIABLES: [&str; 6] =
    ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy", "HTTP_PROXY", "http_proxy"];

pub struct Connection {
    pub agent: Agent,
    pub address: String,
    proxy_variable: Option<&'static str>,
    patience: Duration,
}

/// A request that got no whole reply.
pub struct ConnectionError {
    pub error: Diagnostic,
    pub may_have_arrived: bool,
}

impl Connection {
    pub fn new(contact: &str, patience: Duration) -> Outcome<Connection> {
        let (address, uri) = address()?;
        let (proxy_variable, proxy) = proxy_for(&uri)?.unzip();
        #[allow(deprecated, reason = "the other provider builds far more C")]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(ciphers)
            .root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .user_agent(format!("puz/{} ({contact})", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .proxy(proxy)
            .max_redirects(0)
            .max_idle_connections(0)
            .http_status_as_error(false)
            .timeout_global(Some(patience));
        Ok(Connection { agent: config.build().into(), address, proxy_variable, patience })
    }

    pub fn explain(&self, error: &Error) -> ConnectionError {
        let of_tls = match error {
            Error::Rustls(error) => Some(error),
            Error::Io(error) => error.get_ref().and_then(|it| it.downcast_ref()),
            _ => None,
        };
        let mut hint = None;
        let (why, may_have_arrived) = match (error, of_tls) {
            (
                _,
                Some(error @ (rustls::Error::InvalidCertificate(_) | rustls::Error::General(_))),
            ) => {
                hint = Some(
                    "puz trusts the system's certificates; behind a proxy that inspects TLS, add \
                     its certificate to those, or on Linux name it in SSL_CERT_FILE",
                );
                (format!("its certificate is not trusted ({error})"), false)
            }
            (Error::Timeout(_), _) => {
                (format!("there was no reply in {} s", self.patience.as_secs_f64()), true)
            }
            (Error::HostNotFound, _) => ("that name was not found".into(), false),
            (Error::ConnectProxyFailed(why), _) => (format!("the proxy refused: {why}"), false),
            (Error::Io(error), _) if error.kind() == ErrorKind::UnexpectedEof => {
                ("it was closed before the reply was whole".into(), true)
            }
            (Error::Io(error), _) => (reason(error), error.kind() != ErrorKind::ConnectionRefused),
            (Error::Protocol(_), _) => ("the reply is not that of a web server".into(), true),
            (error, _) => (error.to_string(), true),
        };
        let way = self.proxy_variable.map(|it| format!(", through the proxy in {it},"));
        let (address, way) = (&self.address, way.unwrap_or_default());
        let error = Diagnostic::error(format!("the connection to {address}{way} failed: {why}"));
        ConnectionError { error: hint.into_iter().fold(error, Diagnostic::hint), may_have_arrived }
    }
}

/// A mistake in `PUZ_AOC_URL` must never fall back on the real site.
fn address() -> Outcome<(String, Uri)> {
    let given = std::env::var_os("PUZ_AOC_URL").unwrap_or(SITE.into());
    let address = given.to_string_lossy().trim().trim_end_matches('/').to_owned();
    match address.parse::<Uri>() {
        Ok(uri) if matches!(uri.scheme_str(), Some("http" | "https")) => Ok((address, uri)),
        _ => {
            let error = Diagnostic::error("PUZ_AOC_URL is not a web address");
            Err(Failure::usage(error.hint("write it as http://127.0.0.1:8000, or unset it")))
        }
    }
}

/// A proxy that cannot be used is an error, and never a reason to go without. No error shows its
/// address, which may hold a password.
fn proxy_for(site: &Uri) -> Outcome<Option<(&'static str, Proxy)>> {
    let given = |name| Some((name, std::env::var_os(name).filter(|it| !it.is_empty())?));
    let Some((name, value)) = PROXY_VARIABLES.into_iter().find_map(given) else { return Ok(None) };
    let host = site.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_here = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
    let is_secure = site.scheme_str() == Some("https");
    if is_here && !is_secure || Proxy::try_from_env().is_some_and(|it| it.is_no_proxy(site)) {
        return Ok(None);
    }
    let (message, hint) = match Proxy::new(value.to_string_lossy().trim()) {
        Ok(proxy) if is_secure => return Ok(Some((name, proxy))),
        Ok(_) => (
            format!("without TLS, the proxy in {name} would see the login"),
            "start PUZ_AOC_URL with https://, or name its host in NO_PROXY",
        ),
        Err(_) => (
            format!("{name} is not the address of a proxy"),
            "write it as http://HOST:PORT or socks5://HOST:PORT, or unset it",
        ),
    };
    Err(Failure::usage(Diagnostic::error(message).hint(hint)))
}
