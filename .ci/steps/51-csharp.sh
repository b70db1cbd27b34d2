# shellcheck shell=bash
# The C# wrapper, compiled as C# 9 against .NET Standard 2.1. Later SDKs need a package for that.
sdk=$PWD/target/dotnet
[[ -x $sdk/lib/dotnet/dotnet ]] || micromamba create -y -q -p "$sdk" -c conda-forge dotnet-sdk=8
export DOTNET_ROOT=$sdk/lib/dotnet DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
PATH=$DOTNET_ROOT:$PATH
mono=$PWD/target/mono
[[ -x $mono/bin/mono ]] || micromamba create -y -q -p "$mono" -c conda-forge mono=6.12

cargo xtask dist --debug --attach csharp
dotnet build bindings/csharp --disable-build-servers --verbosity quiet -warnaserror
dotnet format whitespace bindings/csharp --folder --verify-no-changes

run() { dotnet "${CARGO_TARGET_DIR:-target}/csharp/bin/$1/debug/$1.dll" "${@:2}" </dev/null; }
run Tests
# Mono is what Unity runs. These tests write an Assets folder.
built=$(realpath "${CARGO_TARGET_DIR:-target}")
(cd "$built/csharp/bin/Mono/debug" &&
    LD_LIBRARY_PATH=$(echo "$built"/dist/csharp/Ethogram/Plugins/*/) "$mono/bin/mono" MonoTests.dll)
run FoxAndDog | diff bindings/csharp/Examples/FoxAndDog/expected.txt -
run Courier examples/courier/courier.fsm | diff examples/courier/expected.txt -
run FrozenClient compat/keeper.fsm | diff compat/csharp/expected.txt -
run Tests --list-api | cargo xtask api --compare api/csharp.txt ${UPDATE:+--update}
