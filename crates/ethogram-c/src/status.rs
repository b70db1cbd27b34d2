//! How a call ends: with a status, and on a failure with a message for this thread.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ethogram::{Error, ErrorKind};

use crate::output::{self, Output};

/// How a call ended. Later releases may add failures. See `etho_last_error`.
pub type EthoStatus = u32;
/// It worked.
pub const ETHO_OK: EthoStatus = 0;
/// A pointer that is needed is null.
pub const ETHO_ERROR_NULL: EthoStatus = 1;
/// An argument makes no sense, or the call does not in this place.
pub const ETHO_ERROR_INVALID: EthoStatus = 2;
/// The handle was freed, the agent has despawned, or the callback has returned.
pub const ETHO_ERROR_STALE: EthoStatus = 3;
/// A value or a handle is not of the type that is needed.
pub const ETHO_ERROR_WRONG_TYPE: EthoStatus = 4;
/// The object is in another call: one that ran this callback, or one on another thread.
pub const ETHO_ERROR_BUSY: EthoStatus = 5;
/// There is no machine, state, label, event or variable of that name.
pub const ETHO_ERROR_UNKNOWN_NAME: EthoStatus = 6;
/// Machines cannot be read, built or linked. The message lists every reason.
pub const ETHO_ERROR_DEFINITION: EthoStatus = 7;
/// The agent's machine does not permit the change now.
pub const ETHO_ERROR_REFUSED: EthoStatus = 8;
/// The call was carried out, and an agent faulted in it.
pub const ETHO_ERROR_FAULT: EthoStatus = 9;
/// A limit was reached.
pub const ETHO_ERROR_LIMIT: EthoStatus = 10;
/// The bytes are no save, or are cut short or damaged.
pub const ETHO_ERROR_BAD_SAVE: EthoStatus = 11;
/// The save is from a newer release.
pub const ETHO_ERROR_NEWER_SAVE: EthoStatus = 12;
/// A source cannot be read, or is neither UTF-8 nor UTF-16 with a byte-order mark.
pub const ETHO_ERROR_FILE: EthoStatus = 13;
/// Ethogram has a bug. The object that it met the bug in can only be freed.
pub const ETHO_ERROR_INTERNAL: EthoStatus = 14;
/// A frame of a sync test went differently when it was played again.
pub const ETHO_ERROR_DESYNC: EthoStatus = 15;

#[derive(Debug)]
pub struct Failure {
    status: EthoStatus,
    pub message: String,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[cold]
pub fn fail<T>(status: EthoStatus, message: impl Display) -> Result<T> {
    Err(Failure { status, message: message.to_string() })
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Definition => ETHO_ERROR_DEFINITION,
            ErrorKind::UnknownName => ETHO_ERROR_UNKNOWN_NAME,
            ErrorKind::WrongType => ETHO_ERROR_WRONG_TYPE,
            ErrorKind::StaleAgent => ETHO_ERROR_STALE,
            ErrorKind::Refused => ETHO_ERROR_REFUSED,
            ErrorKind::Fault => ETHO_ERROR_FAULT,
            ErrorKind::Limit => ETHO_ERROR_LIMIT,
            ErrorKind::BadSave => ETHO_ERROR_BAD_SAVE,
            ErrorKind::NewerSave => ETHO_ERROR_NEWER_SAVE,
            ErrorKind::Desync => ETHO_ERROR_DESYNC,
            _ => ETHO_ERROR_INVALID,
        };
        Self { status, message: error.to_string() }
    }
}

thread_local! {
    // It is reached with `try_with`, since a C++ static's destructor may call after it is gone.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The body of every exported function. No panic gets past it.
pub fn boundary(body: impl FnOnce() -> Result) -> EthoStatus {
    giving(|_| body())
}

/// The same, for a function that gives out pointers.
#[inline]
pub fn giving(body: impl FnOnce(&mut Output) -> Result) -> EthoStatus {
    // A panic poisons the lock of whatever it left half changed.
    let caught = catch_unwind(AssertUnwindSafe(|| output::lend(body)));
    caught.unwrap_or_else(panicked).map_or_else(report, |()| ETHO_OK)
}

fn panicked(panic: Box<dyn Any + Send>) -> Result {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
    fail(ETHO_ERROR_INTERNAL, format_args!("this is a bug in Ethogram: {text}"))
}

#[cold]
fn report(Failure { status, message }: Failure) -> EthoStatus {
    _ = MESSAGE.try_with(|last| last.replace(output::terminated(&message)));
    status
}

/// Why this thread's last call that failed did. It is never null, and lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn etho_last_error() -> *const c_char {
    let last = MESSAGE.try_with(|last| last.borrow().first().map(|_| last.borrow().as_ptr()));
    last.ok().flatten().map_or(c"".as_ptr(), <*const u8>::cast)
}

/// The library's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn etho_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::{ETHO_ERROR_INTERNAL, MESSAGE, boundary};
    use crate::handle::lock;

    #[test]
    fn a_panic_is_a_status_and_retires_its_object() {
        let object = Mutex::new(());
        let last = || MESSAGE.with_borrow(|it| String::from_utf8_lossy(it).into_owned());
        assert_eq!(
            boundary(|| lock(&object, "world").map(|_held| panic!("oops"))),
            ETHO_ERROR_INTERNAL
        );
        assert_eq!(last(), "this is a bug in Ethogram: oops\0");
        assert_eq!(boundary(|| lock(&object, "world").map(drop)), ETHO_ERROR_INTERNAL);
        assert_eq!(last(), "the world has met a bug in Ethogram, and can only be freed\0");
    }
}
