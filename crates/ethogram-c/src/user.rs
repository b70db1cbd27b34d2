//! The host's own data, which goes with each kind of callback.

use std::ffi::c_void;

/// The host's data for a callback. The library owns it from the call that it is passed to, even
/// if that fails, and calls `destroy` once when nothing can call the callback any more.
#[repr(C)]
pub struct EthoUser {
    /// The first argument of each call.
    data: *mut c_void,
    /// It may be null.
    destroy: Option<unsafe extern "C" fn(data: *mut c_void)>,
}

// SAFETY: Rust only hands the pointer back. The header tells C which threads that happens on.
unsafe impl Send for EthoUser {}
// SAFETY: as for `Send`.
unsafe impl Sync for EthoUser {}

impl EthoUser {
    pub fn data(&self) -> *mut c_void {
        self.data
    }
}

impl Drop for EthoUser {
    fn drop(&mut self) {
        if let Some(destroy) = self.destroy {
            // SAFETY: only C makes one, for this very call. It cannot be copied, so this is the only one.
            unsafe { destroy(self.data) }
        }
    }
}
