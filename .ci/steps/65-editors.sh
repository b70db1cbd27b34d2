# shellcheck shell=bash
# The extension for Visual Studio Code, and the language server under Neovim.
# It runs the command that the rust step built, and the Lua tools that the lua step fetched.
need lua-check unzip
command -v npm >/dev/null || need nodejs npm
root=$PWD target=$(realpath "${CARGO_TARGET_DIR:-target}") scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo xtask dist vscode
unzip -l "$target/dist/vscode/ethogram.vsix" extension/dist/extension.js >/dev/null
npm --prefix editors/vscode run check

target/lua-tools/bin/stylua --check editors/neovim
luacheck --quiet --globals vim -- editors/neovim
[[ -x $target/nvim/bin/nvim ]] || micromamba create -y -q -p "$target/nvim" -c conda-forge nvim=0.12
cp -r examples/roster "$scratch/my game"
cd "$scratch/my game"
PATH=$target/debug:$PATH XDG_STATE_HOME=$scratch timeout 300 "$target/nvim/bin/nvim" --clean --headless \
    -u "$root/editors/neovim/ethogram.lua" -l "$root/editors/neovim/test.lua"
