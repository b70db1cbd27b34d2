# shellcheck shell=bash
# Windows under Wine, aarch64 under qemu and WebAssembly under Node give the same bits as this machine.
# It runs the command that the rust step built.
need gcc-aarch64-linux-gnu g{cc,++}-mingw-w64-x86-64-win32 libc6-dev-arm64-cross qemu-user wine wine64 cmake make
command -v node >/dev/null || need nodejs
root=$PWD native=$(realpath -m "${CARGO_TARGET_DIR:-target}") scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEPATH=$scratch WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" LC_ALL=C.UTF-8
trap 'wineserver --kill || true; rm -rf "$scratch"' EXIT

cargo run --locked --quiet -p ethogram-platforms >"$scratch/expected"
cargo build --locked --quiet -p xtask

# This release has a standard library for the first two targets. That for Windows is built from its source.
arm=aarch64-unknown-linux-gnu wasm=wasm32-unknown-unknown windows=x86_64-pc-windows-gnu rust=$native/rust-cross
[[ -x $rust/bin/cargo ]] || micromamba create -y -q -p "$rust" -c conda-forge --no-deps \
    rust{,-src,-std-{"$(rustc --print host-tuple)",$arm,$wasm}}=1.94
built=$native/platforms
export PATH=$rust/bin:$PATH CARGO_TARGET_DIR=$built RUSTC_BOOTSTRAP=1 \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc

same() { diff --label "this machine" --label "$1" -u "$2" <(tr -d '\r'); }

# Each build of another set of packages compiles the library again, so these two targets have one.
cargo build --locked -p ethogram-platforms -p ethogram-c --target $arm --target $wasm
node platforms/run.mjs "$built/$wasm/debug/ethogram-platforms.wasm" | same WebAssembly "$scratch/expected"

libc=$(realpath "$(aarch64-linux-gnu-gcc -print-file-name=libc.so.6)")
qemu=(qemu-aarch64 -L "${libc%/lib/*}")
aarch64-linux-gnu-gcc -Icrates/ethogram-c/include crates/ethogram-c/tests/abi.c -o "$scratch/abi" \
    "$built/$arm/debug/libethogram_c.a" -lm
(cd "$scratch" && "${qemu[@]}" ./abi)
# It is slow, so it runs while Windows is built.
"${qemu[@]}" "$built/$arm/debug/ethogram-platforms" | same aarch64 "$scratch/expected" &
emulation=$!

export CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
cargo build --locked -p ethogram-platforms -p ethogram-cli --target $windows
"$native/debug/xtask" dist --debug --target $windows c csharp
test -f "$built/dist/csharp/Ethogram/Plugins/win-x64/ethogram_c.dll.meta"
cmake -S crates/ethogram-c/tests -B "$scratch/cmake" --log-level=WARNING -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++ \
    -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$scratch" -DCMAKE_PREFIX_PATH="$built/dist/c-$windows"
cmake --build "$scratch/cmake" --parallel 2 --target abi door courier_c >/dev/null
wait $emulation

x86_64-w64-mingw32-gcc -shared platforms/bcryptprimitives.c -o "$scratch/bcryptprimitives.dll" -ladvapi32
wine "$built/$windows/debug/ethogram-platforms.exe" | same Windows "$scratch/expected"

# The door is linked statically, and the others load the DLL.
cd "$scratch"
cp "$built/dist/c-$windows/lib/ethogram_c.dll" .
wine abi.exe
wine door.exe | same Windows "$root/crates/ethogram-c/examples/door.txt"
wine courier_c.exe "$root/examples/courier/courier.fsm" | same Windows "$root/examples/courier/expected.txt"

# The command, on files as Windows has them: a drive, backslashes, spaces, other scripts and CRLF.
game='C:\My Games\狐'
mkdir -p "$WINEPREFIX/drive_c/My Games" && cd "$_"
cp -r "$root/examples/guard" 狐
sed -i 's/$/\r/' 狐/*
ethogram() { wine "$built/$windows/debug/ethogram.exe" "$@"; }
ethogram check "$game"
ethogram test "$game\\guard.fsm"
ethogram fmt --check '.\狐'
ethogram run "$game\\scene.toml" --ticks 200 --quiet --save "$game\\quick.save"
"$native/debug/ethogram" run "$root/examples/guard" --load 狐/quick.save --ticks 400 >"$scratch/expected"
ethogram run '狐\' --load '狐\quick.save' --ticks 400 | same Windows "$scratch/expected"
ethogram new "$game\\new"
ethogram test "$game\\new"
