//! Reading what C passes in.

use std::ffi::{CStr, c_char};

use crate::status::{ETHO_ERROR_INVALID, ETHO_ERROR_NULL, Result, fail};

/// A truth value in a struct: 0 or 1.
pub type EthoBool = u8;

/// UTF-8 that ends in a NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct EthoString(*const c_char);

impl EthoString {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    /// `what` names it in a failure.
    pub fn optional(&self, what: &str) -> Result<Option<&str>> {
        // SAFETY: only C makes one, and it promises a terminated string that outlasts the call.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) });
        text.map(|text| utf8(text.to_bytes(), what)).transpose()
    }

    pub fn read(&self, what: &str) -> Result<&str> {
        required(self.optional(what)?, what)
    }

    pub fn own(&self, what: &str) -> Result<String> {
        self.read(what).map(String::from)
    }

    pub fn own_optional(&self, what: &str) -> Result<Option<String>> {
        Ok(self.optional(what)?.map(String::from))
    }
}

/// A state, and any label to start at.
pub fn destination<'a>(
    state: &'a EthoString,
    label: &'a EthoString,
) -> Result<(&'a str, Option<&'a str>)> {
    Ok((state.read("the state")?, label.optional("the label")?))
}

pub fn utf8<'a>(bytes: &'a [u8], what: &str) -> Result<&'a str> {
    str::from_utf8(bytes).or_else(|error| {
        fail(
            ETHO_ERROR_INVALID,
            format_args!("{what} is not UTF-8, at byte {}", error.valid_up_to()),
        )
    })
}

pub fn required<T>(pointer: Option<T>, what: &str) -> Result<T> {
    pointer.map_or_else(|| fail(ETHO_ERROR_NULL, format_args!("{what} is null")), Ok)
}

/// # Safety
/// Unless it is null, `items` points to `count` items that do not change during `'a`.
pub unsafe fn slice<'a, T>(items: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if items.is_null() => required(None, what),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            fail(ETHO_ERROR_INVALID, format_args!("{what} cannot have {count} items"))
        }
        // SAFETY: the caller's promise, and the checks above.
        _ => Ok(unsafe { std::slice::from_raw_parts(items, count) }),
    }
}

/// Reads a struct whose first field is its size, so that it can gain fields. Those that this release
/// does not know must be zero. A new field must start past the old size, and not in its padding, and
/// the first one calls for a shorter struct to be read as if it ended in zeros.
///
/// # Safety
/// Unless it is null, `options` points to as many bytes as it says, which do not change during `'a`.
pub unsafe fn sized<'a, T>(options: *const T) -> Result<Option<&'a T>> {
    // SAFETY: the caller's promise. Every such struct starts with a `usize`.
    let Some(&size) = (unsafe { options.cast::<usize>().as_ref() }) else { return Ok(None) };
    let Some(extra) = size.checked_sub(size_of::<T>()).filter(|_| size <= LARGEST_STRUCT) else {
        return fail(
            ETHO_ERROR_INVALID,
            format_args!("`size` is {size}; set it to the struct's sizeof"),
        );
    };
    // SAFETY: the struct is at least a `T`, and has `extra` bytes after that.
    let (known, rest) = unsafe { (&*options, slice(options.add(1).cast::<u8>(), extra, "")?) };
    match rest.iter().all(|&byte| byte == 0) {
        true => Ok(Some(known)),
        false => fail(ETHO_ERROR_INVALID, "the struct sets a field from a newer release"),
    }
}

/// A greater `size` was never set.
const LARGEST_STRUCT: usize = 1024;
