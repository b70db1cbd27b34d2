# shellcheck shell=bash
# The C and C++ package, as a user gets it: moved out of the tree, and found by CMake.
need g++ make cmake clang clang-format jq valgrind

find crates/ethogram-c crates/ethogram-studio/web/tests benches platforms -regextype egrep -regex '.*\.[ch](pp)?' ! -name ethogram.h |
    xargs clang-format --dry-run -Werror
cargo xtask dist --debug --attach c

# The listings, and that the library exports just what the header declares.
package=${CARGO_TARGET_DIR:-target}/dist/c
header=$package/include/ethogram.h
list() { clang -w -fsyntax-only -Xclang -ast-dump=json "$@" | jq -rf crates/ethogram-c/tests/listing.jq; }
macros() { clang -w -dM -E -x c - | sed -E 's/^#define/macro/; / [0-9]+$/! s/^(macro \S+).*/\1/' | sort; }
entries=$(list -fparse-all-comments -x c "$header")
comm -23 <(macros <"$header") <(grep '^#include <' "$header" | macros) | cat - <(echo "$entries") |
    cargo xtask api --compare api/c.txt ${UPDATE:+--update}
list -std=c++17 -Xclang -ast-dump-filter=ethogram -x c++ "${header}pp" |
    cargo xtask api --compare api/cpp.txt ${UPDATE:+--update}
diff --label declared <(sed -nE 's/^function (\w+).*/\1/p' <<<"$entries" | sort) \
    --label exported <(nm -D --defined-only -j "$package/lib/libethogram_c.so" | sort)

root=$PWD outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp -r "$package" "$outside/package"
cp -r crates/ethogram-c/tests "$outside/tests"
cd "$outside"

# CMake would otherwise treat the package's headers as the system's, and hide their warnings.
warnings='-g -Wall -Wextra -Wpedantic -Wconversion -Werror'
cmake -S tests -B build --log-level=WARNING -DCMAKE_PREFIX_PATH="$PWD/package" \
    -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$PWD" \
    -DCMAKE_C_FLAGS="$warnings" -DCMAKE_CXX_FLAGS="$warnings"
cmake --build build --parallel 2

# A handle that is never freed stays reachable, so that counts as a leak too.
checked() {
    valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds=all \
        --errors-for-leak-kinds=all "$@"
}
courier=$root/examples/courier
checked ./abi
checked ./wrapper
checked ./unreal
# With no exceptions, a failure outside any `attempt` says why, and ends the program.
{ ! ./unreal unguarded; } 2>&1 | grep 'outside any `attempt`: 0 is no agent' >/dev/null
./attach
for example in door crate stack; do
    checked "./$example" | diff - "package/examples/$example.txt"
done
checked ./courier_c "$courier/courier.fsm" | diff - "$courier/expected.txt"
checked ./courier_cpp "$courier/courier.fsm" | diff - "$courier/expected.txt"

# The frozen clients. The first release's header holds the ABI, and today's holds the source.
compat=$root/compat link=(-Lpackage/lib "-Wl,-rpath,$PWD/package/lib" -lethogram_c)
for include in "$compat/c/include" package/include; do
    cc -std=c99 -I"$include" "$compat/c/client.c" -o client "${link[@]}"
    checked ./client "$compat/keeper.fsm" | diff "$compat/c/expected.txt" -
done
c++ -std=c++17 -Ipackage/include "$compat/cpp/client.cpp" -o client "${link[@]}"
./client "$compat/keeper.fsm" | diff "$compat/cpp/expected.txt" -
