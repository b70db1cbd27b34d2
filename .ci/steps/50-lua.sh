# shellcheck shell=bash
# Lua and Luau: embedded, and as a native module in Debian's interpreters and in LÖVE.
need gcc g++ libc6-dev lua5.1 lua5.4 luajit love lua-check
crate=crates/ethogram-lua
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tools=$PWD/target/lua-tools
[[ -x $tools/bin/stylua ]] || micromamba create -y -q -p "$tools" -c conda-forge stylua lua-language-server
"$tools/bin/stylua" --check "$crate" benches/machines
luacheck --quiet "$crate" benches/machines
for folder in "$crate" benches/machines; do
    "$tools/bin/lua-language-server" --check "$folder" --configpath "$PWD/.luarc.json" \
        --checklevel Warning --logpath "$scratch/log" --metapath "$scratch/meta"
done

# Clippy is not run on this build, since it would compile Luau's C++ a second time.
cargo test --locked -p ethogram-lua --no-default-features --features luau --test it

"${CARGO_TARGET_DIR:-target}/debug/examples/embedded" | diff $crate/examples/embedded.txt -

cargo xtask dist --debug lua
courier=examples/courier
"${CARGO_TARGET_DIR:-target}/debug/examples/courier" $courier/courier.fsm --save "$scratch/rust.save" >/dev/null
sed -n '/^loaded$/,$p' $courier/expected.txt >"$scratch/second-half.txt"
for pair in lua5.1:5.1 luajit:5.1 "love $crate/tests/love:5.1" lua5.4:5.4; do
    read -ra interpreter <<<"${pair%:*}"
    lua=(env LUA_CPATH="target/dist/lua/${pair#*:}/?.so" LUA_PATH="$crate/tests/lua/?.lua" "${interpreter[@]}")
    for script in "$crate"/tests/lua/*.lua; do
        "${lua[@]}" "$script" >/dev/null
    done
    "${lua[@]}" compat/lua/client.lua compat/keeper.fsm | diff compat/lua/expected.txt -
    play=("${lua[@]}" "$crate/examples/courier.lua" "$courier/courier.fsm")
    "${play[@]}" --save "$scratch/lua.save" | diff $courier/expected.txt -
    "${play[@]}" --load "$scratch/rust.save" | diff "$scratch/second-half.txt" -
    "${CARGO_TARGET_DIR:-target}/debug/examples/courier" $courier/courier.fsm --load "$scratch/lua.save" |
        diff "$scratch/second-half.txt" -
done
"${lua[@]}" $crate/tests/listing.lua target/dist/lua/types | cargo xtask api --compare api/lua.txt ${UPDATE:+--update}
