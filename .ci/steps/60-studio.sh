# shellcheck shell=bash
# The studio's page, and the whole studio in Chromium. It runs what the features, c and godot steps built.
need chromium fonts-dejavu-core
command -v npm >/dev/null || need nodejs npm

cd crates/ethogram-studio/web
npm ci --no-audit --no-fund --prefer-offline
npm run check
npm test
