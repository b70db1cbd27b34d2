# shellcheck shell=bash
# The Rust APIs are as listed, and what is frozen is unedited. With UPDATE=1, what is new is listed.
cargo xtask api ${UPDATE:+--update}
find compat crates/*/tests -type f \( -path 'compat/*' -o -path '*format-[0-9]*' \) -exec sha256sum {} + |
    awk '{ print $2, $1 }' | cargo xtask api --compare api/frozen.txt ${UPDATE:+--update}
