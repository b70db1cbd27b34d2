# shellcheck shell=bash
# The benchmarks and the fuzz targets are only linted: a shared machine cannot time anything.
cargo clippy --locked --no-deps -p ethogram-benches --all-targets -- -D warnings
cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo clippy --no-deps --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
