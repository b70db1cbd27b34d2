//! A native module takes Lua's functions from the process that loads it.

use std::env;

fn main() {
    let is_apple = env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
    if is_apple && env::var_os("CARGO_FEATURE_MODULE").is_some() {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-undefined,dynamic_lookup");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
