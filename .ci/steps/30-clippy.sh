# shellcheck shell=bash
# All Rust, the benchmarks and the fuzz targets too.
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy

features="bevy_ethogram/debug ethogram-c/debug ethogram-lua/debug"
cargo clippy --locked --workspace --all-targets --features "$features" -- -D warnings
cargo clippy --locked -p ethogram --no-default-features -- -D warnings
cargo clippy --locked -p ethogram-lua --no-default-features --features lua51,module -- -D warnings
cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
