//! Decides which new library each old one is compared with, and where a machine has moved.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ethogram::Machine;

use super::finding::Finding;
use super::version::Version;
use crate::failure::Failure;
use crate::trace::Host;

/// All that can happen to the agents of `old`. What an imported file causes is listed once.
pub fn forecast(old: &Version, new: &Version) -> Result<Vec<Finding>, Failure> {
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    let is_one_pair = old.libraries.len() == 1 && new.libraries.len() == 1;
    for (path, machines) in &old.libraries {
        // It has no agents of its own, and what it declares is judged where it is imported.
        if machines.iter().len() == 0 && old.libraries.len() > 1 {
            continue;
        }
        let same = if is_one_pair { Some(&new.libraries[0].1) } else { new.library(path) };
        let mut doubt = None;
        let forecast = machines.diff_among(same, |machine| {
            moved(machine, old, new).unwrap_or_else(|message| {
                doubt.get_or_insert(message);
                None
            })
        });
        doubt.map_or(Ok(()), Err)?;
        for adjustment in forecast.adjustments() {
            let file = adjustment.file().map_or_else(|| path.clone(), |it| old.relative(it));
            let finding = Finding::foreseen(adjustment, &file);
            if seen.insert((file, adjustment.to_string())) {
                findings.push(finding);
            }
        }
    }
    Ok(findings)
}

/// What a machine has become in another library than its own. Of several, it is the one whose path
/// ends most like its own, as when a folder has moved.
fn moved(
    machine: &Machine<Host>,
    old: &Version,
    new: &Version,
) -> Result<Option<Machine<Host>>, String> {
    let file = old.relative(machine.file());
    // A library that already had another machine of this name has merely kept its own.
    let had_namesake = |path: &Path| {
        let namesake = old.library(path).and_then(|it| it.get(machine.name()).ok());
        namesake.is_some_and(|it| old.relative(it.file()) != file)
    };
    let found = new.libraries.iter().filter_map(|(path, machines)| {
        let successor = machines.successor(machine).filter(|_| !had_namesake(path))?;
        Some((new.relative(successor.file()), successor))
    });
    let found = Vec::from_iter(found);
    let likeness = |other: &PathBuf| {
        let shared_end = file.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b);
        (shared_end.count(), *other == file)
    };
    let best = found.iter().map(|it| likeness(&it.0)).max();
    let mut found = found.into_iter().filter(|it| Some(likeness(&it.0)) == best);
    let Some((first, successor)) = found.next() else { return Ok(None) };
    match found.find(|it| it.0 != first) {
        None => Ok(Some(successor)),
        Some((second, _)) => Err(format!(
            "`{}` of `{}` could now be the one in `{}` or the one in `{}`; give one of them another name",
            machine.name(),
            file.display(),
            first.display(),
            second.display(),
        )),
    }
}
