# shellcheck shell=bash
# The Godot addon as it is shipped, in a game, in the editor and in an export.
need gcc libc6-dev patchelf python3-venv
tools=$(realpath -m "${CARGO_TARGET_DIR:-target}/godot") courier=$PWD/examples/courier

mkdir -p "$tools"
(
    [[ -n ${GODOT:-} ]] || .ci/fetch-godot.sh "$tools"
    [[ -x $tools/python/bin/gdlint ]] || python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet --disable-pip-version-check gdtoolkit==4.5.0
) &
cargo xtask dist --debug godot
wait $!
"$tools/python/bin/gdformat" --check bindings/godot
"$tools/python/bin/gdlint" bindings/godot

project=$tools/project
rm -rf "$project" "$tools"/{export,home}
cp -r "$tools/../dist/godot" "$project"
cp -r bindings/godot/tests "$project"
export XDG_CONFIG_HOME=$tools/home XDG_DATA_HOME=$tools/home XDG_CACHE_HOME=$tools/home GODOT_SILENCE_ROOT_WARNING=1
godot() { timeout 120 "${GODOT:-$tools/godot}" --headless --no-header --path "$project" "$@"; }

# Godot goes on after an error in a script, and ends with success.
cleanly() {
    local status=0
    "$@" >"$tools/log" 2>&1 || status=$?
    if ((status)) || grep -q 'ERROR\|WARNING' "$tools/log"; then
        cat "$tools/log"
        return 1
    fi
}

# An editor that meets an extension for the first time aborts if it is closed at once.
mkdir "$project/.godot"
echo res://addons/ethogram/ethogram.gdextension >"$project/.godot/extension_list.cfg"
cleanly godot --import
godot --fixed-fps 30 -s tests/run.gd
godot -s tests/courier.gd -- "$courier/courier.fsm" | diff "$courier/expected.txt" -
godot -s tests/listing.gd | cargo xtask api --compare api/godot.txt ${UPDATE:+--update}
cleanly godot --fixed-fps 64 -s benchmark/run.gd -- 1
printf '[editor]\nrun/main_run_args="--headless"\n' >>"$project/project.godot"
godot --editor -s tests/editor/run.gd

cp "$project/tests/exported/export_presets.cfg" "$project"
[[ -z ${GODOT:-} ]] || ln -sf "$GODOT_TEMPLATE" "$tools/template"
sed -i 's|demo/level.tscn|tests/exported/game.tscn|' "$project/project.godot"
mkdir "$tools/export"
cleanly godot --export-release Linux "$tools/export/game"
timeout 120 "$tools/export/game" --headless --no-header
