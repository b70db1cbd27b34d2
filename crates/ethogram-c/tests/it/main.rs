//! The generated files are committed, so that a user needs neither generator. These tests fail when
//! one is out of date, and with `UPDATE=1` they write it. The ABI itself is tested from C and C++.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn assert_current(path: &str, generated: &str) {
    if env::var_os("UPDATE").is_some() {
        fs::write(in_crate(path), generated).unwrap();
    }
    let committed = fs::read_to_string(in_crate(path)).unwrap();
    assert!(committed.lines().eq(generated.lines()), "{path} is out of date; run with UPDATE=1");
}

fn sources(folder: PathBuf) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { sources(path) } else { vec![path] })
        .collect()
}

#[test]
fn the_c_header_is_current() {
    let mut config = cbindgen::Config::from_file(in_crate("cbindgen.toml")).unwrap();
    config.trailer = Some(include_str!("../../src/shorthands.h").into());
    let builder = cbindgen::Builder::new().with_config(config).with_src(in_crate("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    assert_current("include/ethogram.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_csharp_imports_are_current() {
    let folder = tempfile::tempdir().unwrap();
    let (alias, output) = (folder.path().join("alias.rs"), folder.path().join("Native.g.cs"));
    // csbindgen does not see through `repr(transparent)`, so it is told of `input.rs` in short.
    fs::write(&alias, "type EthoString = *const u8; type EthoBool = u8;").unwrap();
    let sources = sources(in_crate("src"))
        .into_iter()
        .filter(|it| it.extension() == Some("rs".as_ref()) && !it.ends_with("input.rs"));
    sources
        .chain([alias])
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .csharp_namespace("Ethogram.Interop")
        .csharp_class_name("Native")
        .csharp_dll_name("ethogram_c")
        // These players link the library in, and load none.
        .csharp_dll_name_if("(UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("ETHO_"))
        .always_included_types(["EthoImport", "EthoRecord", "EthoSource"])
        .generate_csharp_file(&output)
        .unwrap();
    let generated = fs::read_to_string(output).unwrap();
    assert_current("../../bindings/csharp/Ethogram/Interop/Native.g.cs", &generated);
}

#[test]
fn each_snippet_in_the_manual_is_from_a_program_that_is_run() {
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    let folders = ["Examples", "Mono", "Tests"].map(|it| format!("../../bindings/csharp/{it}"));
    let folders = folders.into_iter().chain(["examples".into(), "tests".into()]);
    let programs = folders.flat_map(|folder| sources(in_crate(&folder)));
    let programs = squeezed(&String::from_iter(programs.map(|it| fs::read_to_string(it).unwrap())));
    for page in ["../../docs/c.md", "../../docs/csharp.md"] {
        let page = fs::read_to_string(in_crate(page)).unwrap();
        let snippets = Vec::from_iter(page.split("```").skip(1).step_by(2));
        assert!(!snippets.is_empty());
        for (_language, code) in snippets.iter().map(|it| it.split_once('\n').unwrap()) {
            assert!(programs.contains(&squeezed(code)), "no program has:\n{code}");
        }
    }
}
