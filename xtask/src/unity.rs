//! The `.meta` file that Unity wants beside each file and folder of a package.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

use crate::dist::Result;
use crate::platform::Platform;

/// A platform that the C# package can have a native library for.
pub struct Plugin {
    /// Its folder in `Plugins`, which is named as .NET names a runtime.
    pub folder: &'static str,
    /// Rust's names for its system and its processor.
    rust: (&'static str, &'static str),
    /// Unity's names for its group and its build target, and for its processor.
    unity: (&'static str, &'static str),
    /// The system of the editor that can load it.
    editor: Option<&'static str>,
}

const fn plugin(
    folder: &'static str,
    rust: (&'static str, &'static str),
    unity: (&'static str, &'static str),
    editor: Option<&'static str>,
) -> Plugin {
    Plugin { folder, rust, unity, editor }
}

const PLUGINS: &[Plugin] = &[
    plugin("win-x64", ("windows", "x86_64"), ("Standalone: Win64", "x86_64"), Some("Windows")),
    plugin("win-arm64", ("windows", "aarch64"), ("Standalone: Win64", "ARM64"), Some("Windows")),
    plugin("win-x86", ("windows", "x86"), ("Standalone: Win", "x86"), None),
    plugin("linux-x64", ("linux", "x86_64"), ("Standalone: Linux64", "x86_64"), Some("Linux")),
    plugin("linux-arm64", ("linux", "aarch64"), ("EmbeddedLinux: EmbeddedLinux", "ARM64"), None),
    plugin("osx-x64", ("macos", "x86_64"), ("Standalone: OSXUniversal", "x86_64"), Some("OSX")),
    plugin("osx-arm64", ("macos", "aarch64"), ("Standalone: OSXUniversal", "ARM64"), Some("OSX")),
    plugin("android-arm", ("android", "arm"), ("Android: Android", "ARMv7"), None),
    plugin("android-arm64", ("android", "aarch64"), ("Android: Android", "ARM64"), None),
    plugin("android-x64", ("android", "x86_64"), ("Android: Android", "X86_64"), None),
    plugin("ios-arm64", ("ios", "aarch64"), ("iPhone: iOS", "ARM64"), None),
    plugin("browser-wasm", ("emscripten", "wasm32"), ("WebGL: WebGL", "AnyCPU"), None),
];

impl Plugin {
    pub fn of(Platform { os, arch, .. }: &Platform) -> Result<&'static Self> {
        PLUGINS.iter().find(|it| it.rust == (os, arch)).ok_or_else(|| {
            let known = Vec::from_iter(PLUGINS.iter().map(|it| it.folder)).join(", ");
            format!("the C# package has no place for {os} on {arch}; it has {known}").into()
        })
    }

    /// Whether it is linked into the player, where the wrapper finds it as `__Internal`.
    pub fn is_static(&self) -> bool {
        matches!(self.rust.0, "ios" | "emscripten")
    }

    /// Has Unity use the library on its own platform, and on no other.
    fn importer(&self) -> String {
        let entry = |platform: &str, is_enabled: bool, settings: &str| {
            let enabled = u8::from(is_enabled);
            format!(
                "  - first:\n      {platform}\n    second:\n      enabled: {enabled}\n      \
                 settings: {{{settings}}}\n"
            )
        };
        let (player, cpu) = self.unity;
        let os = self.editor.unwrap_or("AnyOS");
        let editor = format!("CPU: {cpu}, DefaultValueInitialized: true, OS: {os}");
        [
            "PluginImporter:\n  serializedVersion: 2\n  platformData:\n".into(),
            entry("Any: ", false, ""),
            entry("Editor: Editor", self.editor.is_some(), &editor),
            entry(player, true, &format!("CPU: {cpu}")),
        ]
        .concat()
    }
}

/// `within` is the folder's path in the package, which is empty or ends in `/`.
pub fn write_meta_files(folder: &Path, within: &str) -> Result {
    for entry in fs::read_dir(folder)?.collect::<std::io::Result<Vec<_>>>()? {
        let (name, is_folder) = (entry.file_name().display().to_string(), entry.path().is_dir());
        if name.ends_with(".meta") {
            continue;
        }
        let path = format!("{within}{name}");
        fs::write(folder.join(name + ".meta"), meta(&path, is_folder))?;
        if is_folder {
            write_meta_files(&entry.path(), &(path + "/"))?;
        }
    }
    Ok(())
}

/// A user's assets refer to a script by its GUID, so that depends only on the path.
fn meta(path: &str, is_folder: bool) -> String {
    let guid = xxh3_128(format!("ethogram/{path}").as_bytes());
    let rest = match PLUGINS.iter().find(|it| path.starts_with(&format!("Plugins/{}/", it.folder)))
    {
        Some(plugin) => plugin.importer(),
        None if is_folder => "folderAsset: yes\n".into(),
        None => String::new(),
    };
    format!("fileFormatVersion: 2\nguid: {guid:032x}\n{rest}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_has_the_version_of_the_release() {
        let manifest = include_str!("../../bindings/csharp/Ethogram/package.json");
        assert!(manifest.contains(concat!(r#""version": ""#, env!("CARGO_PKG_VERSION"), '"')));
    }

    #[test]
    fn a_guid_never_changes_and_a_plugin_is_for_its_own_platform() {
        let package = tempfile::tempdir().unwrap();
        let read = |path: &str| fs::read_to_string(package.path().join(path)).unwrap();
        for folder in ["Unity", "Plugins/win-x64"] {
            fs::create_dir_all(package.path().join(folder)).unwrap();
        }
        for file in ["Unity/FsmAsset.cs", "Plugins/win-x64/ethogram_c.dll"] {
            fs::write(package.path().join(file), "").unwrap();
            // Once for each platform, as a build does.
            write_meta_files(package.path(), "").unwrap();
        }
        assert_eq!(fs::read_dir(package.path().join("Unity")).unwrap().count(), 2);
        assert_eq!(
            read("Unity/FsmAsset.cs.meta"),
            "fileFormatVersion: 2\nguid: 2127e8c4039f815bfd4ec619a5409334\n"
        );
        assert!(read("Plugins/win-x64.meta").ends_with("\nfolderAsset: yes\n"));
        let plugin = read("Plugins/win-x64/ethogram_c.dll.meta");
        assert_eq!(
            Vec::from_iter(plugin.split_whitespace().skip(4)).join(" "),
            "PluginImporter: serializedVersion: 2 platformData: \
             - first: Any: second: enabled: 0 settings: {} \
             - first: Editor: Editor second: enabled: 1 \
             settings: {CPU: x86_64, DefaultValueInitialized: true, OS: Windows} \
             - first: Standalone: Win64 second: enabled: 1 settings: {CPU: x86_64}"
        );
    }
}
