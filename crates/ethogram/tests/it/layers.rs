//! The library's modules import each other one way only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The first word after each `prefix` in the code under a path. Unit tests may import anything.
fn imported(path: &Path, prefix: &str) -> Vec<String> {
    if path.file_stem().unwrap() == "tests" {
        return Vec::new();
    } else if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|it| imported(&it.unwrap().path(), prefix))
            .collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().take_while(|&line| line != "mod tests {");
    let code = String::from_iter(code.map(|line| line.split("//").next().unwrap()));
    let names = |rest: &str| -> Vec<String> {
        let listed = rest.strip_prefix('{').map(|list| list.split('}').next().unwrap().split(','));
        let first_word = |path: &str| {
            path.trim().chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect()
        };
        listed.map_or_else(|| vec![first_word(rest)], |paths| paths.map(first_word).collect())
    };
    code.replace("$crate::", "").split(prefix).skip(1).flat_map(names).collect()
}

/// What is left once every module that imports nothing, or only such modules, is taken away.
fn tangled(mut imports: Imports) -> Imports {
    while let Some(lowest) = imports.iter().find(|(_, its)| its.is_empty()).map(|it| it.0.clone()) {
        imports.remove(&lowest);
        imports.values_mut().for_each(|its| _ = its.remove(&lowest));
    }
    imports
}

/// An import by way of the crate root names no module, and so is left over too.
#[test]
fn no_module_imports_one_that_imports_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = fs::read_dir(source).unwrap().map(|it| it.unwrap().path());
    let modules = paths.filter(|path| !path.ends_with("lib.rs")).map(|path| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let others = imported(&path, "crate::").into_iter().filter(|it| *it != name).collect();
        (name, others)
    });
    let mut imports = Imports::from_iter(modules);
    assert_eq!(tangled(imports.clone()), Imports::new());

    imports.get_mut("chart").unwrap().insert("world".into());
    assert!(tangled(imports).contains_key("chart"), "a planted cycle was not found");
}

/// An import by way of `world` itself, or of `super::super`, names no folder and so is refused.
#[test]
fn each_folder_of_the_world_imports_only_those_below_it() {
    const FOLDERS: [&str; 5] = ["data", "vm", "rules", "tick", "engine"];
    let world = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/world");
    assert_eq!(fs::read_dir(&world).unwrap().count(), FOLDERS.len() + 1, "a folder is not listed");
    let highest = FOLDERS.map(|folder| {
        let path = world.join(folder);
        assert_eq!(imported(&path, "super::super::"), [""; 0], "in {folder}");
        assert_eq!(imported(&path.join("mod.rs"), "super::"), [""; 0], "in {folder}");
        let others = imported(&path, "crate::world::").into_iter().filter(|it| it != folder);
        let rank = |name: String| FOLDERS.iter().position(|it| *it == name).expect(&name);
        others.map(rank).max().map(|rank| FOLDERS[rank])
    });
    assert_eq!(highest, [None, Some("data"), Some("vm"), Some("rules"), Some("tick")]);
}
