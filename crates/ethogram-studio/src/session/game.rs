//! The studio's side of docs/debug-protocol.md.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use ethogram::Library;
use ethogram::debug::{File, Reloaded, Request, VERSION};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cast::said;
use super::matching;
use crate::workspace::Workspace;

/// A game answers within two seconds even if it does not tick, unless its process has been stopped.
const PATIENCE: Duration = Duration::from_secs(20);
/// A game hangs up on a studio that is silent for 30 seconds, as it is while no page looks.
const SILENCE: Duration = Duration::from_secs(20);
const REPLY_BYTES: u64 = 256 << 20;

pub struct Game {
    place: SocketAddr,
    token: String,
    /// Or why it was lost.
    line: Result<BufReader<TcpStream>, String>,
    last_word: Instant,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Ok(Value),
    Error(String),
}

impl Game {
    pub fn attach(address: &str) -> Result<Self, String> {
        let (place, token) = parse(address)?;
        let line = Ok(connect(place, token)?);
        Ok(Self { place, token: token.into(), line, last_word: Instant::now() })
    }

    /// Its address, without the token.
    pub fn place(&self) -> String {
        self.place.to_string()
    }

    pub fn loss(&self) -> Option<&str> {
        self.line.as_ref().err().map(String::as_str)
    }

    pub fn ask(&mut self, request: &Request) -> Result<Value, String> {
        if self.line.is_ok() && self.last_word.elapsed() > SILENCE {
            self.line = connect(self.place, &self.token);
        }
        let reply = exchange(self.line.as_mut().map_err(said)?, request);
        self.last_word = Instant::now();
        reply.unwrap_or_else(|error| {
            self.line = Err(said(&error));
            Err(said(error))
        })
    }

    /// Pushes the files here that stand for the game's, with all that they import.
    pub fn reload(&mut self, workspace: &Workspace) -> Result<Reloaded, String> {
        let theirs = self.ask(&Request::Machines {})?["files"].take();
        let theirs: Vec<File> = serde_json::from_value(theirs).map_err(said)?;
        let names = Vec::from_iter(theirs.iter().map(|it| &*it.name));
        let pairs = matching::pair(&names, &workspace.list().machines);
        if pairs.is_empty() {
            return Err("none of the game's files is among the open ones".into());
        }
        let mut files = Vec::new();
        for (&their_name, our_name) in &pairs {
            let (mut reader, path) = (workspace.reader(), workspace.path(our_name)?);
            // This is only to find the imports. The game will say what is wrong.
            _ = Library::<()>::load([reader.source(&path)?], |import| Ok(reader.import(import)?));
            for path in Vec::from_iter(reader.paths().map(ToOwned::to_owned)) {
                let Ok((name, text)) = reader.read(&path) else { continue };
                let known = pairs.iter().find(|(_, ours)| **ours == name);
                let known = known.map(|(theirs, _)| theirs.to_string());
                let name = known.or_else(|| matching::carry(&name, our_name, their_name));
                let name = name.filter(|name| files.iter().all(|it: &File| it.name != *name));
                files.extend(name.map(|name| File { name, text }));
            }
        }
        serde_json::from_value(self.ask(&Request::Reload { files })?).map_err(said)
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

fn connect(place: SocketAddr, token: &str) -> Result<BufReader<TcpStream>, String> {
    let attempt = || {
        let stream = TcpStream::connect_timeout(&place, PATIENCE)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let mut line = BufReader::new(stream);
        let verdict = exchange(&mut line, &json!({ "ethogram": VERSION, "token": token }))?;
        io::Result::Ok(verdict.map(|_| line))
    };
    attempt().map_err(|error| format!("no game answers at {place}: {error}"))?
}

/// The inner error is the game's answer, after which the line is still good.
fn exchange(
    line: &mut BufReader<TcpStream>,
    message: &impl Serialize,
) -> io::Result<Result<Value, String>> {
    let mut bytes = serde_json::to_vec(message)?;
    bytes.push(b'\n');
    line.get_mut().write_all(&bytes)?;
    bytes.clear();
    if line.take(REPLY_BYTES).read_until(b'\n', &mut bytes)? == 0 {
        return Err(io::Error::other("it has quit, or another studio has attached to it"));
    }
    Ok(match serde_json::from_slice(&bytes)? {
        Reply::Ok(value) if value.is_object() => Ok(value),
        Reply::Ok(_) => Err("the game's reply is not understood".into()),
        Reply::Error(reason) => Err(reason),
    })
}
