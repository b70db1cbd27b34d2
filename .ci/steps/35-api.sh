# shellcheck shell=bash
# The Rust APIs and the frozen files are as listed. With UPDATE=1, what is new is listed.
# No line in the changelog excuses an edit to a release's listings, or to the saves that it wrote.
sha256sum --check --quiet api/released.sha256
cargo xtask api ${UPDATE:+--update}
find compat crates/*/tests -type f \( -path 'compat/*' -o -path '*format-[0-9]*' \) -exec sha256sum {} + |
    awk '{ print $2, $1 }' | cargo xtask api --compare api/frozen.txt ${UPDATE:+--update}
