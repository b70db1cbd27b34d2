#!/usr/bin/env bash
# Unpacks Debian sid's Godot, its export template and their libraries into a folder, and installs nothing.
# It needs patchelf. Afterwards the editor is FOLDER/godot and the template is FOLDER/template.
set -euo pipefail
folder=$(realpath -m "$1")
[[ ! -e $folder/template ]] || exit 0

mirror=$(apt-get indextargets --format "\$(REPO_URI)" 'Label: Debian' | sed -n 1p)
keys=$(dpkg -L debian-archive-keyring | grep '/debian-archive-keyring.gpg$')
mkdir -p "$folder"/{lists/partial,cache/archives/partial,root}
: >"$folder/status"
echo "deb [signed-by=$keys] $mirror sid main" >"$folder/sources.list"
sid=(apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$folder/lists" -o Dir::State::status="$folder/status" -o Dir::Cache="$folder/cache")
"${sid[@]}" update
"${sid[@]}" install -y --download-only --no-install-recommends godot godot-template-release
for package in "$folder"/cache/archives/*.deb; do
    dpkg-deb -x "$package" "$folder/root"
done

libraries=$folder/root/usr/lib/x86_64-linux-gnu
patchelf --remove-rpath "$libraries/libpulse.so.0"
for pair in godot:godot godot-template-release:template; do
    program=$folder/root/usr/bin/${pair%:*}
    patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" \
        --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$program"
    ln -sf "$program" "$folder/${pair#*:}"
done
