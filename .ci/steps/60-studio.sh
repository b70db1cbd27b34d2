# shellcheck shell=bash
# The studio: its server, its page, and both together in Chromium.
need chromium fonts-dejavu-core
command -v npm >/dev/null || need nodejs npm

cargo test --locked -p ethogram --features edit --lib edit::
cargo test --locked -p ethogram-studio
cargo build --locked -p ethogram-studio -p ethogram --bins --example attach
cargo clippy --locked -p ethogram-studio --all-targets -- -D warnings

cd crates/ethogram-studio/web
npm ci --no-audit --no-fund --prefer-offline
npm run check
npm test
