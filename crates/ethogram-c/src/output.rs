//! The memory behind the strings and arrays that C is given, so that C frees only handles.

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_char;

/// Owns what some pointers lead to.
#[derive(Default)]
pub struct Output(Vec<Box<dyn Any>>);

thread_local! {
    static LAST: Cell<Output> = const { Cell::new(Output(Vec::new())) };
}

/// What `body` gives out lasts until another call on this thread gives something out.
///
/// The last output is held here meanwhile. The call's own arguments may point into it, and the calls
/// that its callbacks make must not free them.
#[inline]
pub fn lend<T>(body: impl FnOnce(&mut Output) -> T) -> T {
    let (last, mut next) = (LAST.try_with(Cell::take).unwrap_or_default(), Output::default());
    let result = body(&mut next);
    let mut kept = if next.0.is_empty() { last } else { next };
    if LAST.try_with(|it| it.set(std::mem::take(&mut kept))).is_err() {
        // The thread is ending, and a leak is better than a dangling pointer.
        std::mem::forget(kept);
    }
    result
}

pub fn terminated(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0]].concat()
}

impl Output {
    pub fn array<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        let start = items.as_ptr();
        self.0.push(Box::new(items));
        start
    }

    pub fn one<T: 'static>(&mut self, item: T) -> *const T {
        self.array(vec![item])
    }

    /// Structs that may gain fields go behind pointers, since C could not step through their array.
    pub fn pointers<T: 'static>(&mut self, items: Vec<T>) -> *const *const T {
        let (count, first) = (items.len(), self.array(items));
        self.array(Vec::from_iter((0..count).map(|index| first.wrapping_add(index))))
    }

    pub fn string(&mut self, text: &str) -> *const c_char {
        self.array(terminated(text)).cast()
    }

    pub fn optional(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(std::ptr::null(), |text| self.string(text))
    }
}

/// Writes a result that the caller may not want.
pub fn put<T>(out: Option<&mut T>, value: T) {
    if let Some(out) = out {
        *out = value;
    }
}
