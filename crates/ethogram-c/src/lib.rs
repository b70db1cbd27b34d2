//! Ethogram's C ABI. `include/ethogram.h` and the C# imports are generated from these files, and
//! the header ends with `shorthands.h`. Rust code can call nothing here.
//!
//! An exported function only converts: its arguments through `input`, its handles through
//! `handle`, its results through `output`, and all of it inside `status::boundary`.
//!
//! What C promises is stated once, by a type. An `EthoString` or an `EthoValue` has private fields,
//! so one that arrives was made by C under the header's rules, and its methods can be safe. That
//! keeps `unsafe` to the few places where a pointer is really followed.
#![expect(unsafe_code, reason = "this crate is the boundary with C")]
#![deny(clippy::undocumented_unsafe_blocks)]

mod status;

mod handle;
mod input;
mod output;
mod time;
mod user;
mod value;

mod cause;
mod fault;

mod call;
mod files;
mod hook;
mod library;
mod resolver;

mod builder;
mod world;
