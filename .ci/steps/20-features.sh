# shellcheck shell=bash
# The library's optional features, and the Rust side of each binding and of the studio.
# They are one build, since each other set of packages would compile the library again.
need gcc g++ libc6-dev
command -v npm >/dev/null || need nodejs npm

build=(--locked -p ethogram -p bevy_ethogram -p ethogram-c -p ethogram-lua -p ethogram-studio -p compat-rust -p xtask
    --features "ethogram/parallel ethogram/edit bevy_ethogram/debug ethogram-lua/debug")
cargo test "${build[@]}"
# Later steps run these.
cargo build "${build[@]}" --bins --examples
