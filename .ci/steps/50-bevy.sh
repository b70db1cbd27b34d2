# shellcheck shell=bash
# The Bevy plugin, in an app with no window.
need gcc libc6-dev diffutils
cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy

cargo fmt -p bevy_ethogram --check
cargo test --locked -p bevy_ethogram --features debug
cargo clippy --locked -p bevy_ethogram --all-targets --features debug --no-deps -- -D warnings

# Each runner goes on from the other's save.
save=$(mktemp)
trap 'rm -f "$save"' EXIT
rust() { cargo run --locked -q -p ethogram --example courier -- examples/courier/courier.fsm "$@"; }
bevy() { cargo run --locked -q -p bevy_ethogram --features debug --example bevy_courier -- examples/courier/courier.fsm "$@"; }
second_half() { sed -n '/^loaded$/,$p' examples/courier/expected.txt; }
bevy --save "$save" | diff examples/courier/expected.txt -
rust --load "$save" | diff <(second_half) -
rust --save "$save" >/dev/null
bevy --load "$save" | diff <(second_half) -
