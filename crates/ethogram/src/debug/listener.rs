//! The socket, and the two threads behind it: one admits studios, and one talks to the latest.
//!
//! All that can block or take time, JSON included, happens on those threads. The game meets them
//! only at a desk that holds one request, and it does not even wait for the desk's lock.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::forwarding;
use super::protocol::{Reply, Request, VERSION};

/// Whoever connects has this long and this many bytes to show the token.
const HELLO_TIME: Duration = Duration::from_secs(2);
const HELLO_BYTES: usize = 1024;
/// Room for the sources of a large game.
const REQUEST_BYTES: u64 = 32 << 20;
/// A studio that neither asks nor reads for this long is taken to be gone.
const SILENCE: Duration = Duration::from_secs(30);
/// A request that no tick has taken up by then is withdrawn.
const PATIENCE: Duration = Duration::from_secs(2);

type Answer = Result<Reply, String>;

pub(super) struct Listener {
    shared: Arc<Shared>,
    address: SocketAddr,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    token: String,
    game: String,
    /// Whether the desk has changed since the game last came by.
    has_news: AtomicBool,
    desk: Mutex<Desk>,
    lines: Mutex<Lines>,
}

#[derive(Default)]
pub(super) struct Desk {
    pub is_attached: bool,
    pub question: Option<(Request, SyncSender<Answer>)>,
}

/// The connections that a thread may be blocked on, so that they can be cut.
#[derive(Default)]
struct Lines {
    is_closed: bool,
    caller: Option<TcpStream>,
    studio: Option<TcpStream>,
}

#[derive(Deserialize)]
struct Hello {
    ethogram: u32,
    token: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Written<T> {
    Ok(T),
    Error(String),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cut(stream: Option<TcpStream>) {
    stream.into_iter().for_each(|it| _ = it.shutdown(Shutdown::Both));
}

impl Listener {
    pub fn open(port: u16) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        let token = format!("{:032x}", u128::from_le_bytes(random));
        let (has_news, desk, lines) = Default::default();
        let shared = Arc::new(Shared { token, game: forwarding::game(), has_news, desk, lines });
        let (address, theirs) = (socket.local_addr()?, shared.clone());
        let builder = thread::Builder::new().name("ethogram listener".into());
        let thread = Some(builder.spawn(move || theirs.admit_all(&socket))?);
        Ok(Self { shared, address, thread }).inspect(|it| forwarding::leave(&it.address()))
    }

    pub fn address(&self) -> String {
        format!("{}/{}", self.address, self.shared.token)
    }

    #[inline]
    pub fn has_news(&self) -> bool {
        self.shared.has_news.load(Ordering::Relaxed)
    }

    /// Takes what is on the desk. If someone else is at it, that can wait for the next tick.
    pub fn news(&self) -> Option<Desk> {
        let mut desk = self.shared.desk.try_lock().ok()?;
        self.shared.has_news.store(false, Ordering::Relaxed);
        Some(Desk { is_attached: desk.is_attached, question: desk.question.take() })
    }
}

/// The threads are joined, since a game may go on to unload the library that holds their code.
impl Drop for Listener {
    fn drop(&mut self) {
        let Lines { caller, studio, .. } = std::mem::replace(
            &mut *lock(&self.shared.lines),
            Lines { is_closed: true, ..Lines::default() },
        );
        [caller, studio].into_iter().for_each(cut);
        lock(&self.shared.desk).question = None;
        // Only a connection ends an `accept`.
        if TcpStream::connect_timeout(&self.address, HELLO_TIME).is_ok() {
            self.thread.take().into_iter().for_each(|it| _ = it.join());
        }
    }
}

impl Shared {
    fn admit_all(&self, socket: &TcpListener) {
        thread::scope(|scope| {
            let mut talk = None;
            for stream in socket.incoming() {
                let mut lines = lock(&self.lines);
                if lines.is_closed {
                    break;
                }
                lines.caller = stream.as_ref().ok().and_then(|it| it.try_clone().ok());
                drop(lines);
                // With no file descriptors to spare, `accept` fails again at once.
                let Ok(stream) = stream.inspect_err(|_| thread::sleep(PATIENCE / 20)) else {
                    continue;
                };
                if !matches!(self.greet(&stream), Ok(true)) {
                    cut(lock(&self.lines).caller.take());
                    continue;
                }
                let mut lines = lock(&self.lines);
                let caller = lines.caller.take();
                cut(std::mem::replace(&mut lines.studio, caller));
                drop(lines);
                self.post(|desk| desk.question = None);
                talk.take().map(thread::ScopedJoinHandle::join);
                let builder = thread::Builder::new().name("ethogram studio".into());
                talk = builder.spawn_scoped(scope, move || self.talk(&stream)).ok();
            }
        });
    }

    /// Whether the caller may stay. One without the token learns nothing, not even the version.
    fn greet(&self, mut stream: &TcpStream) -> io::Result<bool> {
        let (start, mut line, mut byte) = (Instant::now(), Vec::new(), [0]);
        stream.set_write_timeout(Some(SILENCE))?;
        while byte != *b"\n" && line.len() < HELLO_BYTES {
            // A timeout of zero is an error, which is what it should be here.
            stream.set_read_timeout(Some(HELLO_TIME.saturating_sub(start.elapsed())))?;
            stream.read_exact(&mut byte)?;
            line.extend(byte);
        }
        let hello: Hello = serde_json::from_slice(&line)?;
        let verdict = if !bool::from(hello.token.as_bytes().ct_eq(self.token.as_bytes())) {
            Err("the token is wrong; each run of the game has a new address".into())
        } else if hello.ethogram != VERSION {
            Err(format!(
                "the game speaks version {VERSION} of the protocol, and the studio version {}; \
                 use a studio of the game's release",
                hello.ethogram
            ))
        } else {
            Ok(serde_json::json!({ "ethogram": VERSION, "game": self.game }))
        };
        let stays = verdict.is_ok();
        write_line(stream, verdict).map(|()| stays)
    }

    fn talk(&self, stream: &TcpStream) {
        self.post(|desk| desk.is_attached = true);
        _ = self.answer_all(stream);
        _ = stream.shutdown(Shutdown::Both);
        self.post(|desk| *desk = Desk::default());
    }

    fn answer_all(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(SILENCE))?;
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream);
        loop {
            let mut line = Vec::new();
            reader.by_ref().take(REQUEST_BYTES).read_until(b'\n', &mut line)?;
            if line.last() != Some(&b'\n') {
                let limit = REQUEST_BYTES >> 20;
                let error = format!("a request is one line of at most {limit} MiB");
                return write_line(stream, Answer::Err(error));
            }
            let request = serde_json::from_slice(&line);
            let request =
                request.map_err(|error| format!("the request is not understood: {error}"));
            write_line(stream, request.and_then(|it| self.ask(it)))?;
        }
    }

    fn ask(&self, request: Request) -> Answer {
        let (sender, answer) = mpsc::sync_channel(1);
        // Under this lock, so that a listener that closes finds the question and takes it away.
        let lines = lock(&self.lines);
        self.post(|desk| desk.question = (!lines.is_closed).then_some((request, sender)));
        drop(lines);
        answer.recv_timeout(PATIENCE).unwrap_or_else(|_| {
            // If the game has taken the question by now, its answer is on the way.
            lock(&self.desk).question = None;
            answer.recv().unwrap_or_else(|_| Err("the game is not ticking its world".into()))
        })
    }

    fn post(&self, change: impl FnOnce(&mut Desk)) {
        let mut desk = lock(&self.desk);
        change(&mut desk);
        self.has_news.store(true, Ordering::Relaxed);
    }
}

fn write_line(mut stream: &TcpStream, answer: Result<impl Serialize, String>) -> io::Result<()> {
    let mut line = serde_json::to_vec(&answer.map_or_else(Written::Error, Written::Ok))?;
    line.push(b'\n');
    stream.write_all(&line)
}
