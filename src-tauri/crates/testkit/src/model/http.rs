//! As much HTTP as the CLIs need: one request a connection, and a response that can be held or cut at any point.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::Value;

pub(super) struct Incoming {
    pub path: String,
    pub headers: BTreeMap<String, String>,
    /// Null when there is none.
    pub body: Value,
}

pub(super) struct Connection {
    stream: TcpStream,
    pub response_headers: Vec<(String, String)>,
}

impl Connection {
    pub fn accept(stream: TcpStream) -> io::Result<(Self, Incoming)> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(&stream);
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            if reader.read_until(b'\n', &mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let mut fields = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut fields);
        request.parse(&head).map_err(io::Error::other)?;
        let headers: BTreeMap<String, String> = (request.headers.iter())
            .map(|field| (field.name.to_lowercase(), String::from_utf8_lossy(field.value).into()))
            .collect();
        let mut body = vec![0; headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0)];
        reader.read_exact(&mut body)?;
        let path = request.path.unwrap_or_default().split('?').next().unwrap_or_default().to_owned();
        let incoming = Incoming { path, headers, body: serde_json::from_slice(&body).unwrap_or_default() };
        Ok((Self { stream, response_headers: Vec::new() }, incoming))
    }

    pub fn json(&mut self, status: u16, body: &Value) -> io::Result<()> {
        let body = body.to_string();
        self.head(status, &format!("content-type: application/json\r\ncontent-length: {}", body.len()))?;
        self.stream.write_all(body.as_bytes())
    }

    /// The body is chunked so that a client can tell a dropped stream from a finished one.
    pub fn begin_events(&mut self) -> io::Result<()> {
        self.head(200, "content-type: text/event-stream\r\ntransfer-encoding: chunked")
    }

    pub fn events(&mut self, events: &str) -> io::Result<()> {
        if events.is_empty() {
            return Ok(());
        }
        self.stream.write_all(format!("{:x}\r\n{events}\r\n", events.len()).as_bytes())
    }

    pub fn end_events(&mut self) -> io::Result<()> {
        self.stream.write_all(b"0\r\n\r\n")
    }

    fn head(&mut self, status: u16, framing: &str) -> io::Result<()> {
        let extra: String = self.response_headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {status} Scripted\r\nconnection: close\r\n{framing}\r\n{extra}\r\n");
        self.stream.write_all(head.as_bytes())
    }
}
