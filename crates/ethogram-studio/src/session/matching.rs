//! Which open file is which of a game's. The game names its files as it likes, so only the ends of
//! the two paths can be expected to agree.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::workspace::Workspace;

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\'])
}

/// How many parts two paths share at their ends. Equal paths outrank all others.
fn likeness(one: &str, other: &str) -> usize {
    let shared = parts(one).rev().zip(parts(other).rev()).take_while(|(a, b)| a == b).count();
    if one == other { usize::MAX } else { shared }
}

/// The one name that is more like `name` than any other is.
fn best<'a>(name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let most = names.clone().map(|it| likeness(name, it)).max().filter(|&most| most > 0)?;
    let mut found = names.filter(|it| likeness(name, it) == most);
    found.next().filter(|_| found.next().is_none())
}

/// For each of their names, ours. Where there is doubt there is no pair, since a wrong one would
/// push one file's text in place of another's.
pub fn pair<'a>(theirs: &[&'a str], ours: &[String]) -> BTreeMap<&'a str, String> {
    let pair = |&name: &&'a str| {
        let found = best(name, ours.iter().map(String::as_str))?;
        (best(found, theirs.iter().copied()) == Some(name)).then(|| (name, found.to_owned()))
    };
    theirs.iter().filter_map(pair).collect()
}

/// The same, for the files of a reply to `machines`.
pub fn pair_files<'a>(catalogue: &'a Value, workspace: &Workspace) -> BTreeMap<&'a str, String> {
    let files = catalogue["files"].as_array().into_iter().flatten();
    pair(&Vec::from_iter(files.filter_map(|it| it["name"].as_str())), &workspace.list().machines)
}

/// What they would call our file `name`, given that they call `ours` `theirs`.
pub fn carry(name: &str, ours: &str, theirs: &str) -> Option<String> {
    let (ours, mut theirs) = (Vec::from_iter(parts(ours)), Vec::from_iter(parts(theirs)));
    let shared = parts(name).zip(&ours[..ours.len() - 1]).take_while(|(a, b)| a == *b).count();
    theirs.truncate(theirs.len().checked_sub(ours.len() - shared)?);
    theirs.extend(parts(name).skip(shared));
    Some(theirs.join("/"))
}
