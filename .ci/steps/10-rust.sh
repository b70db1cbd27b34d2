# shellcheck shell=bash
# The library, the stage and the command, as the README tests them.
need gcc libc6-dev
cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt

cargo fmt --all --check
cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo test
