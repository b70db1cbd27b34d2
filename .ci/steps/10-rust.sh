# shellcheck shell=bash
# The library, the stage and the command.
need gcc libc6-dev
cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy

cargo fmt --all --check
cargo test --locked --features ethogram/debug
cargo clippy --locked --all-targets --features ethogram/parallel,ethogram/debug -- -D warnings
cargo clippy --locked -p ethogram --no-default-features -- -D warnings
cargo test --locked -p ethogram --features parallel --test it batches
