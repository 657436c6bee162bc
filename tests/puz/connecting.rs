//! The way to the site: TLS, proxies and silence. Every server is one of the test's own, on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::folder::Folder;
use crate::program::{Run, puz, run};
use crate::site::FETCH;
use crate::stand_in::{LOGIN, read_request, response};

fn serve(serve: impl Fn(TcpStream) + Send + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || listener.incoming().flatten().for_each(serve));
    port
}

/// Serves an input under a certificate of its own, and notes how each request came.
struct SecureSite {
    port: u16,
    certificate: String,
    ways: Arc<Mutex<Vec<&'static str>>>,
}

impl SecureSite {
    fn start() -> SecureSite {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        #[allow(deprecated, reason = "it is the provider that puz is built with")]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let config =
            ServerConfig::builder_with_provider(ciphers).with_safe_default_protocol_versions();
        let config = config.unwrap().with_no_client_auth();
        let config =
            Arc::new(config.with_single_cert(vec![made.cert.der().clone()], key.into()).unwrap());
        let ways = Arc::<Mutex<Vec<_>>>::default();
        let heard = Arc::clone(&ways);
        let port = serve(move |socket| {
            heard.lock().unwrap().push("site");
            let mut stream =
                StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), socket);
            read_request(&mut stream);
            let _ = stream.write_all(response(200, "1").as_bytes());
        });
        SecureSite { port, certificate: made.cert.pem(), ways }
    }

    /// Gives its address. Whatever it is asked for, it leads to this site.
    fn proxy(&self, kind: &'static str) -> String {
        let (site, ways) = (self.port, Arc::clone(&self.ways));
        let port = serve(move |mut client| {
            ways.lock().unwrap().push(kind);
            if kind == "http" {
                read_request(&mut client);
                client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            } else {
                for reply in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
                    assert!(client.read(&mut [0; 64]).unwrap() > 0);
                    client.write_all(reply).unwrap();
                }
            }
            let server = TcpStream::connect(("127.0.0.1", site)).unwrap();
            std::thread::scope(|scope| {
                for (mut from, mut to) in [(&client, &server), (&server, &client)] {
                    scope.spawn(move || {
                        std::io::copy(&mut from, &mut to).and(to.shutdown(Shutdown::Write))
                    });
                }
            });
        });
        format!("{kind}://127.0.0.1:{port}")
    }

    /// Also gives the servers that the request went through.
    fn fetch(&self, variables: &[(&str, &str)]) -> (Run, Vec<&'static str>) {
        let folder = Folder::with(&[("root.pem", &self.certificate)]);
        let ran = fetch(&folder, &format!("https://127.0.0.1:{}", self.port), variables, &[]);
        (ran, std::mem::take(&mut self.ways.lock().unwrap()))
    }
}

fn fetch(folder: &Folder, address: &str, variables: &[(&str, &str)], options: &[&str]) -> Run {
    let login =
        [("PUZ_AOC_URL", address), ("AOC_SESSION", LOGIN), ("AOC_CONTACT", "me@example.org")];
    let mut command = puz(folder.path());
    command.args(FETCH).args(options).envs(login).env("SSL_CERT_FILE", "root.pem");
    run(command.envs(variables.iter().copied()))
}

#[test]
fn the_systems_certificates_are_trusted_and_no_others() {
    let site = SecureSite::start();
    site.fetch(&[]).0.ends(0, "", &["wrote day03.txt"]);
    let other = Folder::with(&[("root.pem", &SecureSite::start().certificate)]);
    let ran = fetch(&other, &format!("https://127.0.0.1:{}", site.port), &[], &[]);
    ran.ends(1, "", &["not trusted", "SSL_CERT_FILE"]);
}

#[test]
fn a_proxy_is_never_passed_by() {
    let site = SecureSite::start();
    let (http, socks) = (&*site.proxy("http"), &*site.proxy("socks5"));
    for (variables, way) in [
        (&[("HTTPS_PROXY", http), ("ALL_PROXY", socks)][..], &["http", "site"][..]),
        (&[("ALL_PROXY", socks), ("HTTP_PROXY", http)], &["socks5", "site"]),
        (&[("HTTPS_PROXY", ""), ("https_proxy", socks)], &["socks5", "site"]),
        (&[("HTTPS_PROXY", http), ("NO_PROXY", "127.0.0.1")], &["site"]),
    ] {
        let (ran, went) = site.fetch(variables);
        ran.ends(0, "", &["wrote day03.txt"]);
        assert_eq!(went, way);
    }
    let deaf = format!("http://127.0.0.1:{}", serve(drop));
    for (proxy, said) in
        [("ftp://me:secret@127.0.0.1", "not the address"), (&deaf, "proxy in HTTPS_PROXY")]
    {
        let (ran, went) = site.fetch(&[("HTTPS_PROXY", proxy)]);
        assert!(
            went.is_empty() && ran.err.contains(said) && !ran.err.contains("secret"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_silent_server_is_said_to_be_so() {
    let port = serve(|mut socket| drop(socket.read_to_end(&mut Vec::new())));
    let ran =
        fetch(&Folder::with(&[]), &format!("http://127.0.0.1:{port}"), &[], &["--timeout", "0.2"]);
    ran.ends(1, "", &["there was no reply in 0.2 s"]);
}
