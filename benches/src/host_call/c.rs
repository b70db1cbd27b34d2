//! The host in C: `counter.c`.
#![expect(unsafe_code, reason = "it calls C")]

use std::ffi::c_void;

// Only the C refers to it, and without this it would not be linked.
use ethogram_c as _;

use super::{AGENTS, COUNTER, beside_rust};
use crate::race::Runner;

// SAFETY: these are as `counter.c` defines them. The library checks a handle and never follows it.
unsafe extern "C" {
    fn counter_new(source: *const u8, length: usize, agents: u32) -> *mut c_void;
    safe fn counter_tick(world: *mut c_void);
    safe fn counter_checksum(world: *mut c_void) -> u64;
    safe fn counter_free(world: *mut c_void);
}

struct InC(*mut c_void);

impl Runner for InC {
    fn step(&mut self, _: u32) {
        counter_tick(self.0);
    }

    fn result(&mut self) -> String {
        format!("{:016x}", counter_checksum(self.0))
    }
}

impl Drop for InC {
    fn drop(&mut self) {
        counter_free(self.0);
    }
}

pub fn run() {
    // SAFETY: the pointer and the length are those of one static text.
    let world = || unsafe { counter_new(COUNTER.as_ptr(), COUNTER.len(), AGENTS) };
    beside_rust("a turn that calls a C function", &|| Box::new(InC(world())));
}
