//! The public items of the Rust crates, read from rustdoc's JSON.

use std::collections::HashSet;
use std::env;
use std::path::Path;
use std::process::Command;

use public_api::PublicItem;
use regex_lite::Regex;

use crate::dist::{self, Result};

const PACKAGES: &[&str] = &[
    "ethogram",
    "bevy_ethogram",
    "ethogram-c",
    "ethogram-lua",
    "ethogram-scxml",
    "ethogram-stage",
];

const FEATURES: &str = "ethogram/parallel bevy_ethogram/debug ethogram-c/debug ethogram-lua/debug";

/// Follow from a type's private fields, and are not promised as `Send` and `Sync` are.
const INCIDENTAL: &[&str] =
    &["Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"];

/// Set when Cargo runs this program in place of rustdoc.
const STANDING_IN: &str = "XTASK_IS_RUSTDOC";

/// Gives `compare` each crate's listing and its entries, and reports all that fail.
pub fn check(compare: impl Fn(&Path, &str) -> Result) -> Result {
    let target = dist::target()?;
    let mut cargo = dist::cargo();
    cargo.args(["doc", "--locked", "--no-deps", "--lib", "--features", FEATURES]);
    cargo.args(PACKAGES.iter().flat_map(|package| ["-p", package]));
    dist::run(cargo.env("RUSTDOC", env::current_exe()?).env(STANDING_IN, "1"))?;

    let failure = |package: &&str| {
        let json = target.join(format!("doc/{}.json", package.replace('-', "_")));
        let listing = dist::root().join(format!("api/{package}.txt"));
        Some(entries(&json).and_then(|entries| compare(&listing, &entries)).err()?.to_string())
    };
    let failures = Vec::from_iter(PACKAGES.iter().filter_map(failure));
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

pub fn is_rustdoc() -> bool {
    env::var_os(STANDING_IN).is_some()
}

/// JSON needs `RUSTC_BOOTSTRAP`. If Cargo itself saw that, it would check every dependency again.
pub fn rustdoc() -> Result {
    let mut rustdoc = Command::new("rustdoc");
    rustdoc.args(env::args_os().skip(1)).env("RUSTC_BOOTSTRAP", "1");
    dist::run(rustdoc.args(["-Zunstable-options", "--output-format=json", "-Dwarnings"]))
}

/// The methods of a trait's implementation follow from the trait, and so are left out.
fn entries(json: &Path) -> Result<String> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
    let api = api.map_err(|error| format!("{error}; `public-api` must match this rustdoc"))?;
    let of_traits: HashSet<_> =
        api.items().filter(|it| implemented(it).is_some()).map(PublicItem::id).collect();
    let is_promised = |item: &&PublicItem| match implemented(item) {
        Some(path) => !path.starts_with('!') && !INCIDENTAL.iter().any(|it| path.ends_with(it)),
        None if item.to_string().starts_with("pub type") => true,
        None => item.parent_id().is_none_or(|parent| !of_traits.contains(&parent)),
    };
    let entries = api.items().filter(is_promised).map(|it| format!("{it}\n"));
    // Neither the studio's modules nor the layout of a type with private fields is promised.
    let entries =
        entries.filter(|it| !it.contains("ethogram::debug") && !it.contains("ethogram::edit"));
    let listing = String::from_iter(entries).replace("#[repr(transparent)] ", "");
    // Rustdoc names some types by the private module that they are in, which is free to change.
    let private_path = Regex::new(r"(ethogram\w*::)(?:[a-z_]+::)+([A-Z])")?;
    Ok(private_path.replace_all(&listing, "$1$2").into())
}

/// For an `impl Trait for Type`, the last word of the trait.
fn implemented(item: &PublicItem) -> Option<String> {
    let text = item.to_string();
    let (before, _) =
        text.trim_start_matches("unsafe ").strip_prefix("impl")?.split_once(" for ")?;
    before.rsplit(' ').next().map(Into::into)
}
