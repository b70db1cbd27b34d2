//! The studio's side of docs/debug-protocol.md.
//!
//! A game may stand still for any time, as at a breakpoint of its own, so an answer is awaited
//! without a limit. Only a [`Cutter`] ends the wait.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ethogram::debug::{Break, Request, VERSION};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// How long a game has to admit the studio at first.
const PATIENCE: Duration = Duration::from_secs(5);
/// A game hangs up on a studio that is silent for 30 seconds, as it is while no page looks.
const SILENCE: Duration = Duration::from_secs(20);
const REPLY_BYTES: u64 = 256 << 20;

/// The inner error is the game's answer, after which the line is still good.
pub type Answer = io::Result<Result<Value, String>>;

/// Another handle on the line's socket, until that is cut.
type Handle = Arc<Mutex<Option<TcpStream>>>;

pub struct Line {
    pub place: SocketAddr,
    /// The name in its greeting, unless it is of an earlier release.
    pub game: Option<String>,
    token: String,
    stream: BufReader<TcpStream>,
    handle: Handle,
    last_word: Instant,
    /// Those that the game has.
    breaks: Vec<Break>,
}

/// Cuts its line when it is dropped.
pub struct Cutter(Handle);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Ok(Value),
    Error(String),
}

impl Line {
    pub fn open(address: &str) -> Result<(Self, Cutter), String> {
        let (place, token) = parse(address)?;
        let attempt = || {
            let stream = connect(place)?;
            stream.set_read_timeout(Some(PATIENCE))?;
            let handle = Arc::new(Mutex::new(Some(stream.try_clone()?)));
            let (stream, last_word, breaks) = (BufReader::new(stream), Instant::now(), Vec::new());
            let mut line =
                Self { place, game: None, token: token.into(), stream, handle, last_word, breaks };
            let verdict = line.greet()?;
            line.stream.get_ref().set_read_timeout(None)?;
            io::Result::Ok(
                verdict.map(|it| Self { game: it["game"].as_str().map(Into::into), ..line }),
            )
        };
        let line = attempt().map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                format!("the game at {place} does not answer; is it stopped in a debugger?")
            }
            _ => format!("no game answers at {place}: {error}"),
        })??;
        let cutter = Cutter(line.handle.clone());
        Ok((line, cutter))
    }

    /// The game is first given the breaks, unless it has them.
    pub fn ask(&mut self, request: &Request, breaks: &[Break]) -> Answer {
        if self.last_word.elapsed() > SILENCE {
            self.call_again()?;
        }
        if self.breaks != breaks {
            let breaks = breaks.to_vec();
            if self.exchange(&Request::Breaks { breaks: breaks.clone() })?.is_ok() {
                self.breaks = breaks;
            }
        }
        self.exchange(request)
    }

    fn call_again(&mut self) -> io::Result<()> {
        let stream = connect(self.place)?;
        match &mut *self.handle.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(handle) => *handle = stream.try_clone()?,
            None => return Err(io::ErrorKind::NotConnected.into()),
        }
        self.stream = BufReader::new(stream);
        self.greet()?.map_err(io::Error::other)?;
        // The game may not yet have dropped the old connection's breaks.
        self.breaks.clear();
        self.exchange(&Request::Breaks { breaks: Vec::new() }).map(drop)
    }

    fn greet(&mut self) -> Answer {
        self.exchange(&json!({ "ethogram": VERSION, "token": self.token }))
    }

    fn exchange(&mut self, message: &impl Serialize) -> Answer {
        let mut bytes = serde_json::to_vec(message)?;
        bytes.push(b'\n');
        self.stream.get_mut().write_all(&bytes)?;
        bytes.clear();
        if self.stream.by_ref().take(REPLY_BYTES).read_until(b'\n', &mut bytes)? == 0 {
            return Err(io::Error::other("it has quit, or another studio has attached to it"));
        }
        self.last_word = Instant::now();
        Ok(match serde_json::from_slice(&bytes)? {
            Reply::Ok(value) if value.is_object() => Ok(value),
            Reply::Ok(_) => Err("the game's reply is not understood".into()),
            Reply::Error(reason) => Err(reason),
        })
    }
}

impl Drop for Cutter {
    fn drop(&mut self) {
        if let Some(stream) = self.0.lock().unwrap_or_else(PoisonError::into_inner).take() {
            _ = stream.shutdown(Shutdown::Both);
        }
    }
}

pub(super) fn parse(address: &str) -> Result<(SocketAddr, &str), String> {
    let parts = address.trim().split_once('/');
    match parts.and_then(|(place, token)| Some((place.parse::<SocketAddr>().ok()?, token))) {
        Some((place, token)) if place.ip().is_loopback() => Ok((place, token)),
        Some(_) => Err("the studio attaches only to games on this computer".into()),
        None => Err("a game's address reads 127.0.0.1:PORT/TOKEN, as its `listen` gave it".into()),
    }
}

fn connect(place: SocketAddr) -> io::Result<TcpStream> {
    let stream = TcpStream::connect_timeout(&place, PATIENCE)?;
    stream.set_nodelay(true).map(|()| stream)
}
