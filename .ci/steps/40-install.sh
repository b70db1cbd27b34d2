# shellcheck shell=bash
# The packages as a user gets them: unpacked outside the checkout, and compiled by the oldest Rust that they allow.
need gcc libc6-dev
target=$(realpath -m "${CARGO_TARGET_DIR:-target}") outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
rust=$target/rust-$oldest
# Its dependencies are a C compiler and a C library, which Debian has given.
[[ -x $rust/bin/cargo ]] || micromamba create -y -q -p "$rust" -c conda-forge --no-deps \
    "rust=$oldest" "rust-std-$(rustc --print host-tuple)=$oldest"

# Cargo's own verification would build each package apart, dependencies and all.
cargo package --quiet --locked --allow-dirty --no-verify --target-dir "$outside/packed"
cp Cargo.lock "$outside"
cd "$outside"
printf '[workspace]\nresolver = "3"\nmembers = ["ethogram*"]\n[patch.crates-io]\n' >Cargo.toml
for package in packed/package/*.crate; do
    # With the times that they were packed with, changed files would look built already.
    tar --touch -xzf "$package"
    folder=$(basename "$package" .crate)
    ls "$folder"/{README.md,LICENSE-MIT,LICENSE-APACHE} >/dev/null
    echo "${folder%-*} = { path = \"$folder\" }" >>Cargo.toml
done

export PATH=$rust/bin:$PATH CARGO_TARGET_DIR=$target/oldest
cargo check --workspace --features "ethogram/parallel ethogram/debug"
cargo check --package ethogram --no-default-features
