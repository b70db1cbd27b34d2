//! A committed listing of an API, an entry to a line. It may only grow.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::dist::Result;

/// Fails unless the file lists exactly `entries`. With `update`, it is given those that it lacks.
pub fn compare(file: &Path, entries: &str, update: bool) -> Result {
    let name = file.display();
    let listed = match fs::exists(file)? || !update {
        true => fs::read_to_string(file).map_err(|error| format!("cannot read {name}: {error}"))?,
        false => String::new(),
    };
    let (listed, found) = (lines(&listed), lines(entries));
    if let Some(lost) = missing(&listed, &found) {
        return Err(format!("{name} promises these, which have changed or vanished:{lost}").into());
    }
    match missing(&found, &listed) {
        Some(_) if update => Ok(fs::write(file, Vec::from_iter(found).join("\n") + "\n")?),
        Some(new) => {
            Err(format!("{name} lacks these; if they are for good, add `--update`:{new}").into())
        }
        None => Ok(()),
    }
}

fn lines(text: &str) -> BTreeSet<&str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

fn missing(wanted: &BTreeSet<&str>, from: &BTreeSet<&str>) -> Option<String> {
    let lines = String::from_iter(wanted.difference(from).flat_map(|line| ["\n    ", line]));
    (!lines.is_empty()).then_some(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_grows_when_asked_and_never_shrinks() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("api.txt");
        let verdict = |entries, update| {
            let said = compare(&file, entries, update).map_err(|error| error.to_string());
            (
                said.map_err(|it| it.split_once(":\n").unwrap().1.to_owned()),
                fs::read_to_string(&file).unwrap(),
            )
        };
        assert_eq!(verdict("b\na", true), (Ok(()), "a\nb\n".into()));
        assert_eq!(verdict("a\r\nb\r\n", false), (Ok(()), "a\nb\n".into()));
        assert_eq!(verdict("a\nb\nc", false), (Err("    c".into()), "a\nb\n".into()));
        assert_eq!(verdict("a\nB", true), (Err("    b".into()), "a\nb\n".into()));
        assert_eq!(verdict("a\nb\nc", true), (Ok(()), "a\nb\nc\n".into()));
    }
}
