//! The objects that C holds.
//!
//! A handle has a pointer's type, so that a C compiler tells the kinds apart, but it is a number in
//! one table and is never followed. So one that was freed, or is of another kind, is a status. A
//! call keeps its object alive, which makes it safe to free a world from its own callback.

use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, TryLockError};

use crate::input::required;
use crate::status::{
    ETHO_ERROR_BUSY, ETHO_ERROR_INTERNAL, ETHO_ERROR_NULL, ETHO_ERROR_STALE, ETHO_ERROR_WRONG_TYPE,
    EthoStatus, Result, boundary, fail,
};

pub trait Object: Any + Send + Sync {
    /// What messages call it.
    const KIND: &str;
}

struct Table {
    last: usize,
    objects: BTreeMap<usize, Arc<dyn Any + Send + Sync>>,
}

static TABLE: RwLock<Table> = RwLock::new(Table { last: 0, objects: BTreeMap::new() });

/// A handle looks aligned, for tools that check pointers.
const STRIDE: usize = 8;

/// Makes a handle, and writes it to `out`.
pub fn give<T: Object>(out: Option<&mut *mut T>, object: T) -> Result {
    let out = required(out, "the place for the new handle")?;
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let mut number = table.last.wrapping_add(STRIDE);
    // Only 32 bits can wrap around.
    while number == 0 || table.objects.contains_key(&number) {
        number = number.wrapping_add(STRIDE);
    }
    table.last = number;
    table.objects.insert(number, Arc::new(object));
    *out = std::ptr::without_provenance_mut(number);
    Ok(())
}

pub fn find<T: Object>(handle: *const T) -> Result<Arc<T>> {
    let (kind, table) = (T::KIND, TABLE.read().unwrap_or_else(PoisonError::into_inner));
    match table.objects.get(&handle.addr()).cloned().map(Arc::downcast) {
        Some(Ok(object)) => Ok(object),
        Some(Err(_)) => fail(ETHO_ERROR_WRONG_TYPE, format_args!("the handle is of no {kind}")),
        None if handle.is_null() => fail(ETHO_ERROR_NULL, format_args!("the {kind} is null")),
        None => fail(ETHO_ERROR_STALE, format_args!("the {kind} has been freed")),
    }
}

/// It never waits: the holder may be this very thread, further up its stack.
pub fn lock<'a, T>(object: &'a Mutex<T>, kind: &str) -> Result<MutexGuard<'a, T>> {
    object.try_lock().or_else(|error| match error {
        TryLockError::WouldBlock => fail(
            ETHO_ERROR_BUSY,
            format_args!(
                "the {kind} is in another call, which ran this callback or is on another thread"
            ),
        ),
        TryLockError::Poisoned(_) => fail(
            ETHO_ERROR_INTERNAL,
            format_args!("the {kind} has met a bug in Ethogram, and can only be freed"),
        ),
    })
}

/// Frees a handle of any kind, in any order: each object keeps what it needs of the others. No
/// hook runs. Null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn etho_free(handle: *const c_void) -> EthoStatus {
    boundary(|| {
        let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
        let object = table.objects.remove(&handle.addr());
        if table.objects.is_empty() {
            // An empty map keeps a node, which a leak checker would report.
            table.objects = BTreeMap::new();
        }
        // The object goes after the lock, since its user data's destructors may free handles.
        drop(table);
        match object {
            None if !handle.is_null() => fail(ETHO_ERROR_STALE, "the handle has been freed"),
            _ => Ok(()),
        }
    })
}
