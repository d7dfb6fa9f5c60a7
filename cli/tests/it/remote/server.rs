//! A small HTTP server on a free loopback port, which remembers what it was asked.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub struct Request {
    /// The path and the query, or the whole address when sent to a proxy.
    pub target: String,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn authorization(&self) -> Option<&str> {
        self.headers.get("authorization").map(String::as_str)
    }
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    is_cut: bool,
}

impl Reply {
    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::status(200) }
    }

    pub fn status(status: u16) -> Self {
        Self { status, headers: String::new(), body: Vec::new(), is_cut: false }
    }

    pub fn redirect(to: &str) -> Self {
        Self::status(307).with("Location", to)
    }

    pub fn with(mut self, header: &str, value: &str) -> Self {
        self.headers += &format!("{header}: {value}\r\n");
        self
    }

    /// Closes the connection halfway through the body.
    pub fn cut(self) -> Self {
        Self { is_cut: true, ..self }
    }
}

type Route = Box<dyn FnMut(&Request) -> Reply + Send>;

#[derive(Default)]
struct State {
    routes: HashMap<String, Route>,
    requests: Vec<Request>,
}

pub struct Server {
    /// `127.0.0.1:PORT`.
    pub host: String,
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(answer(stream, &shared))));
        Self { url: format!("http://{host}"), host, state }
    }

    /// Answers `path`, whatever the query. Other paths get 404.
    pub fn route(&self, path: &str, route: impl FnMut(&Request) -> Reply + Send + 'static) {
        self.state.lock().unwrap().routes.insert(path.to_owned(), Box::new(route));
    }

    pub fn serve(&self, path: &str, reply: Reply) {
        self.route(path, move |_| reply.clone());
    }

    /// Gives `reply` only for the header `authorization`, and `refusal` otherwise.
    pub fn guard(&self, path: &str, authorization: &'static str, refusal: Reply, reply: Reply) {
        self.route(path, move |asked| {
            if asked.authorization() == Some(authorization) { &reply } else { &refusal }.clone()
        });
    }

    /// Gives each reply in turn, and then the last one again.
    pub fn in_turn(&self, path: &str, mut replies: Vec<Reply>) {
        self.route(path, move |_| if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() });
    }

    /// The requests so far whose target contains `part`.
    pub fn requests(&self, part: &str) -> Vec<Request> {
        self.state.lock().unwrap().requests.iter().filter(|request| request.target.contains(part)).cloned().collect()
    }
}

fn answer(mut stream: TcpStream, state: &Mutex<State>) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let target = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().to_owned();
    let fields = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut body = String::new();
    reader.take(headers.get("content-length").map_or(0, |length| length.parse().unwrap())).read_to_string(&mut body)?;
    let request = Request { target, headers, body };

    let mut state = state.lock().unwrap();
    let route = state.routes.get_mut(request.target.split('?').next().unwrap());
    let Reply { status, headers, body, is_cut } = route.map_or(Reply::status(404), |route| route(&request));
    state.requests.push(request);
    write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n", body.len())?;
    stream.write_all(&body[..if is_cut { body.len() / 2 } else { body.len() }])
}
