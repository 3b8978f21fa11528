//! Just enough of an HTTP server, on a loopback port of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

pub struct Request {
    /// The first line, such as "POST /mcp HTTP/1.1".
    pub target: String,
    pub authorization: Option<String>,
    pub body: String,
}

/// The status, the content's type, and the content.
pub type Reply = (u16, &'static str, String);

/// Answers each request on a thread of its own. Returns the server's URL.
pub fn serve(reply: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> String {
    let (listener, reply) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(reply));
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let reply = Arc::clone(&reply);
            std::thread::spawn(move || {
                let (status, kind, text) = reply(&read(&stream)?);
                write!(stream, "HTTP/1.1 {status} -\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{text}", text.len()).ok()
            });
        }
    });
    url
}

fn read(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| {
        let mut fields = head.iter().filter_map(|line| line.split_once(": "));
        fields.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
    };
    let mut body = String::new();
    reader
        .take(header("content-length").map_or(Some(0), |length| length.parse().ok())?)
        .read_to_string(&mut body)
        .ok()?;
    Some(Request { target: head.first()?.clone(), authorization: header("authorization"), body })
}
