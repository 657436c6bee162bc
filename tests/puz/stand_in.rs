//! A server on loopback that stands in for Advent of Code.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

pub const LOGIN: &str = "53616c7465645f5f0123456789abcdef";

pub struct StandIn {
    pub address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl StandIn {
    /// `reply` is given each request whole, and gives all that is sent back.
    pub fn start(reply: impl Fn(&str) -> String + Send + 'static) -> StandIn {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let heard = Arc::clone(&requests);
        std::thread::spawn(move || {
            for mut connection in listener.incoming().flatten() {
                let request = read_request(&mut connection);
                let reply = reply(&request);
                heard.lock().unwrap().push(request);
                let _ = connection.write_all(reply.as_bytes());
            }
        });
        StandIn { address, requests }
    }

    /// Gives these replies in turn, and then the last for ever.
    pub fn replying(replies: &[String]) -> StandIn {
        let (replies, count) = (replies.to_vec(), AtomicUsize::new(0));
        StandIn::start(move |_| replies[count.fetch_add(1, Relaxed).min(replies.len() - 1)].clone())
    }

    /// A day with that input, and that answer to either part.
    pub fn puzzle(input: &'static str, right: i64) -> StandIn {
        StandIn::start(move |request| match request.split_once("&answer=") {
            None => response(200, input),
            Some((_, answer)) if answer.parse() == Ok(right) => article("That's the right answer!"),
            Some((_, answer)) => {
                let side =
                    if answer.parse().is_ok_and(|it: i64| it < right) { "low" } else { "high" };
                article(&format!("That's not the right answer; too {side}. Wait one minute."))
            }
        })
    }

    pub fn variables(&self) -> [(&str, &str); 3] {
        [("PUZ_AOC_URL", &self.address), ("AOC_SESSION", LOGIN), ("AOC_CONTACT", "me@example.org")]
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

pub fn read_request(connection: &mut impl Read) -> String {
    let (mut reader, mut request) = (BufReader::new(connection), String::new());
    while reader.read_line(&mut request).is_ok_and(|length| length > 2) {}
    let length =
        request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut request).ok();
    request
}

pub fn response(status: u16, body: &str) -> String {
    format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

pub fn article(text: &str) -> String {
    response(200, &format!("<!DOCTYPE html><main><article><p>{text}</p></article></main>"))
}
