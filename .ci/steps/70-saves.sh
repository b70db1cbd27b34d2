# shellcheck shell=bash
# A save from each binding goes on in every binding. It runs what the earlier steps built.
need g++ lua5.4
target=$(realpath "${CARGO_TARGET_DIR:-target}") courier=$PWD/examples/courier scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

package=$target/dist/c
link=(-I"$package/include" -L"$package/lib" "-Wl,-rpath,$package/lib" -lethogram_c)
cc "$package/examples/courier.c" -o "$scratch/c" "${link[@]}"
c++ -std=c++17 "$package/examples/courier.cpp" -o "$scratch/cpp" "${link[@]}"

play() {
    local arguments=("$courier/courier.fsm" "${@:2}")
    case $1 in
    rust) "$target/debug/examples/courier" "${arguments[@]}" ;;
    bevy) "$target/debug/examples/bevy_courier" "${arguments[@]}" ;;
    lua) LUA_CPATH="$target/dist/lua/5.4/?.so" lua5.4 crates/ethogram-lua/examples/courier.lua "${arguments[@]}" ;;
    godot) "${GODOT:-$target/godot/godot}" --headless --no-header --path "$target/godot/project" \
        -s tests/courier.gd -- "${arguments[@]}" ;;
    c | cpp) "$scratch/$1" "${arguments[@]}" ;;
    csharp) target/dotnet/lib/dotnet/dotnet "$target/csharp/bin/Courier/debug/Courier.dll" "${arguments[@]}" ;;
    esac
}

bindings=(rust bevy lua c cpp csharp godot)
sed -n '/^loaded$/,$p' $courier/expected.txt >"$scratch/second-half.txt"
for saver in "${bindings[@]}"; do
    play "$saver" --save "$scratch/save" | diff --label expected --label "$saver" -u $courier/expected.txt -
    for loader in "${bindings[@]}"; do
        play "$loader" --load "$scratch/save" |
            diff --label expected --label "$saver to $loader" -u "$scratch/second-half.txt" -
    done
    rm "$scratch/save"
done
