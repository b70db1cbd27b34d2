//! Holds an API to its listings, which have an entry to a line.
//!
//! `api/NAME` is what the last release had, and stays as it is until the next. `api/unreleased/NAME`
//! is what has been added since. The command's tests include this file, so it needs only `std`.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

/// Fails if a released entry is not among `entries`, unless the changelog owns up to that, or if the
/// new ones are not as listed. With `update`, the new ones are listed afresh.
pub fn compare(listing: &Path, entries: &str, update: bool) -> Result<(), String> {
    let (name, released) = (listing.display(), read(listing)?);
    let (released, found) = (lines(&released), lines(entries));

    let folder = listing.with_file_name("unreleased");
    let changelog = read(&listing.with_file_name("..").join("CHANGELOG.md"))?;
    let section = changelog.split("\n## ").find(|it| it.starts_with("Unreleased")).unwrap_or("");
    let is_named = |entry: &str| section.contains(&format!("`{}`", subject(entry)));
    let broken = released.difference(&found).filter(|entry| !is_named(entry));
    let broken = String::from_iter(broken.map(|entry| format!("\n    `{}`", subject(entry))));
    if !broken.is_empty() {
        return Err(format!(
            "these released entries of {name} have changed or vanished. Put them back, or quote \
             each with its upgrade step under `## Unreleased` in CHANGELOG.md:{broken}"
        ));
    }

    let file = folder.join(listing.file_name().unwrap_or_default());
    let (listed, new) = (read(&file)?, &found - &released);
    let sign =
        |entry: &&str| format!("\n  {} {entry}", if new.contains(entry) { '+' } else { '-' });
    let changes = String::from_iter(new.symmetric_difference(&lines(&listed)).map(sign));
    if changes.is_empty() {
        return Ok(());
    }
    if !update {
        return Err(format!("{} needs an update; see CONTRIBUTING.md:{changes}", file.display()));
    }
    let text = String::from_iter(new.iter().flat_map(|entry| [entry, "\n"]));
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(&file, text));
    written.map_err(|error| format!("cannot write {}: {error}", file.display()))
}

/// What the changelog must quote: the path of a frozen file, whose entry ends in its SHA-256, and
/// all of any other entry.
fn subject(entry: &str) -> &str {
    let is_digest = |word: &str| word.len() == 64 && word.chars().all(|it| it.is_ascii_hexdigit());
    entry.rsplit_once(' ').filter(|(_, last)| is_digest(last)).map_or(entry, |(path, _)| path)
}

/// A file that is not there lists nothing.
fn read(file: &Path) -> Result<String, String> {
    match fs::read_to_string(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read.map_err(|error| format!("cannot read {}: {error}", file.display())),
    }
}

fn lines(text: &str) -> BTreeSet<&str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A repository whose one listing is `api/a.txt`.
    struct Repository(tempfile::TempDir);

    impl Repository {
        fn new(released: &str, changelog: &str) -> Self {
            let folder = tempfile::tempdir().unwrap();
            fs::create_dir(folder.path().join("api")).unwrap();
            fs::write(folder.path().join("api/a.txt"), released).unwrap();
            fs::write(folder.path().join("CHANGELOG.md"), changelog).unwrap();
            Self(folder)
        }

        /// The entries that are complained of, and then what is listed as unreleased.
        fn check(&self, entries: &str, update: bool) -> [String; 2] {
            let api = self.0.path().join("api");
            let error = compare(&api.join("a.txt"), entries, update).err().unwrap_or_default();
            let complaints = Vec::from_iter(error.lines().skip(1).map(str::trim)).join(", ");
            [complaints, read(&api.join("unreleased/a.txt")).unwrap()]
        }
    }

    #[test]
    fn what_is_added_after_a_release_changes_with_an_update() {
        let repository = Repository::new("a\n", "");
        assert_eq!(repository.check("a\r\n", false), ["", ""]);
        assert_eq!(repository.check("a\nb", false), ["+ b", ""]);
        assert_eq!(repository.check("c\nb\na", true), ["", "b\nc\n"]);
        assert_eq!(repository.check("a\nb\nc", false), ["", "b\nc\n"]);
        assert_eq!(repository.check("a\nb\nd", false), ["- c, + d", "b\nc\n"]);
        assert_eq!(repository.check("a", true), ["", ""]);
    }

    #[test]
    fn a_released_entry_changes_only_if_the_unreleased_section_quotes_it() {
        let changelog =
            "# Changes\n## Unreleased\n- `a()` and `b(x)`, not c()\n## 0.1.0\n- `d()`\n";
        let repository = Repository::new("a()\nb()\nc()\nd()\n", changelog);
        assert_eq!(repository.check("e()", true), ["`b()`, `c()`, `d()`", ""]);
        assert_eq!(repository.check("a(x)\nb()\nc()\nd()", false), ["+ a(x)", ""]);
        assert_eq!(repository.check("a(x)\nb()\nc()\nd()", true), ["", "a(x)\n"]);
    }

    #[test]
    fn a_frozen_file_is_quoted_by_its_path() {
        let [old, new] = ["0", "f"].map(|digit| format!("compat/a.run {}\n", digit.repeat(64)));
        assert_eq!(Repository::new(&old, "").check(&new, true), ["`compat/a.run`", ""]);
        let changelog = "# Changes\n## Unreleased\n- `compat/a.run` has another order\n";
        assert_eq!(Repository::new(&old, changelog).check(&new, true), ["", &new]);
    }
}
