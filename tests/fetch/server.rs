//! An HTTP server on loopback, whose answers each test writes.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub struct Server {
    pub address: SocketAddr,
    requests: Arc<Mutex<Vec<String>>>,
}

pub struct Request {
    /// The request line and the headers.
    pub head: String,
    /// How many came before it.
    pub number: usize,
}

impl Request {
    pub fn path(&self) -> &str {
        self.head.split(' ').nth(1).unwrap()
    }
}

trait Stream: Read + Write + Send {}
impl<T: Read + Write + Send> Stream for T {}

impl Server {
    /// The connection closes when `answer` returns.
    pub fn new(answer: impl Fn(&Request, &mut dyn Write) + Send + Sync + 'static) -> Self {
        Self::with_tls(None, answer)
    }

    pub fn with_tls(
        tls: Option<Arc<ServerConfig>>,
        answer: impl Fn(&Request, &mut dyn Write) + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), requests: Arc::default() };
        let (requests, answer) = (server.requests.clone(), Arc::new(answer));
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let mut stream: Box<dyn Stream> = match &tls {
                    Some(tls) => {
                        Box::new(StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), socket))
                    }
                    None => Box::new(socket),
                };
                let (requests, answer) = (requests.clone(), answer.clone());
                thread::spawn(move || {
                    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
                    let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
                    if !head.is_empty() {
                        let mut seen = requests.lock().unwrap();
                        let request = Request { head: head.clone(), number: seen.len() };
                        seen.push(head);
                        drop(seen);
                        answer(&request, &mut stream);
                    }
                });
            }
        });
        server
    }

    /// Gives the same file for every path.
    pub fn of(file: &[u8]) -> Self {
        let file = file.to_vec();
        Self::new(move |_, out| send(out, &file))
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}/{path}", self.address)
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

pub fn send(out: &mut dyn Write, file: &[u8]) {
    send_start(out, file, file.len());
}

/// Announces the whole file, and sends only so many bytes of it.
pub fn send_start(out: &mut dyn Write, file: &[u8], count: usize) {
    let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", file.len());
    // The client may have hung up.
    let _ = out.write_all(&[head.as_bytes(), &file[..count]].concat()).and_then(|()| out.flush());
}

pub fn send_status(out: &mut dyn Write, status: u16) {
    let _ = write!(out, "HTTP/1.1 {status} X\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
}

pub fn redirect(out: &mut dyn Write, to: &str) {
    let _ =
        write!(out, "HTTP/1.1 302 Found\r\nLocation: {to}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
}
