# shellcheck shell=bash
# The C and C++ package, as a user gets it: moved out of the tree, and found by CMake.
need g++ make cmake clang-format valgrind

find crates/ethogram-c benches -regextype egrep -regex '.*\.[ch](pp)?' ! -name ethogram.h |
    xargs clang-format --dry-run -Werror
cargo xtask dist --debug --attach c

root=$PWD outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp -r "${CARGO_TARGET_DIR:-target}/dist/c" "$outside/package"
cp -r crates/ethogram-c/tests "$outside/tests"
cd "$outside"

# CMake would otherwise treat the package's headers as the system's, and hide their warnings.
warnings='-g -Wall -Wextra -Wpedantic -Wconversion -Werror'
for project in package/examples tests; do
    cmake -S "$project" -B "build/$project" --log-level=WARNING -DCMAKE_PREFIX_PATH="$PWD/package" \
        -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$PWD" \
        -DCMAKE_C_FLAGS="$warnings" -DCMAKE_CXX_FLAGS="$warnings"
    cmake --build "build/$project" --parallel 2
done

# A handle that is never freed stays reachable, so that counts as a leak too.
checked() {
    valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds=all \
        --errors-for-leak-kinds=all "$@"
}
courier=$root/examples/courier
checked ./abi
checked ./wrapper
./attach
for example in door crate stack; do
    checked "./$example" | diff - "package/examples/$example.txt"
done
checked ./courier_c "$courier/courier.fsm" | diff - "$courier/expected.txt"
checked ./courier_cpp "$courier/courier.fsm" | diff - "$courier/expected.txt"
