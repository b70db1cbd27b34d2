//! Pairs old machines with new ones.
//!
//! A name that is unique on both sides decides alone, so a file may be renamed. Machines that share
//! a name go by their libraries, the best fit first, and a tie is an error.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::diagnostic::printable;
use crate::error::{Error, ErrorKind};
use crate::program::Definition;
use crate::save::model::{Library, Model};

/// What can be assumed of the old libraries and the given ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::save) enum Occasion {
    /// Every library that is still needed is given.
    Load,
    /// Any of them may be missing, since it has not changed.
    Reload,
    /// The old ones are just those that are replaced.
    ReloadOnly,
}

/// What has become of an old library, as positions among the given machines.
pub(in crate::save) struct Matched {
    /// For each of its machines.
    pub successors: Vec<Option<usize>>,
    /// A machine of each library that takes its place.
    pub heirs: Vec<usize>,
}

/// An old library, and a machine of it.
type Position = (usize, usize);

/// A machine of an old library. One that the save does not hold still keeps its name from others.
struct Old<'a> {
    at: Position,
    library: &'a Library,
    source: Option<u64>,
    /// None are known unless the save holds it.
    states: HashSet<&'a str>,
    has_agents: bool,
}

struct New<'a> {
    definition: &'a Definition,
    path: Vec<u64>,
    source: u64,
    states: HashSet<&'a str>,
}

/// The signs that a new machine is an old one, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    same_path: bool,
    same_source: bool,
    /// How much of the end of the path is the same, as when a game's folder has moved.
    path_end: usize,
    /// How many names of machines the two libraries share.
    neighbours: usize,
    /// Whether it has the name, and not just a `was`.
    by_name: bool,
    alike: bool,
}

struct Pairing<'a> {
    libraries: &'a [Library],
    given: Vec<New<'a>>,
    occasion: Occasion,
}

/// Gives one for each of `libraries`, whose positions of machines are all in the model.
pub(in crate::save) fn pair(
    model: &Model,
    libraries: &[Library],
    given: &[&Definition],
    occasion: Occasion,
) -> Result<Vec<Matched>, Error> {
    let mut known = HashMap::new();
    let given = given.iter().map(|&definition| {
        let unit = &definition.unit;
        let describe = || (super::path(unit), unit.module.sources.fingerprint());
        let (path, source) = known.entry(Arc::as_ptr(unit)).or_insert_with(describe).clone();
        let states = definition.program().states[1..].iter().map(|it| &*it.name).collect();
        New { definition, path, source, states }
    });
    let pairing = Pairing { libraries, given: given.collect(), occasion };
    let unmatched =
        |it: &Library| Matched { successors: vec![None; it.machines.len()], heirs: vec![] };
    let (mut matched, names) =
        (Vec::from_iter(libraries.iter().map(unmatched)), by_name(model, libraries));
    let mut claimed = HashSet::new();
    for (name, machines) in &names {
        for ((library, machine), new) in pairing.contest(name, machines)? {
            matched[library].successors[machine] = Some(new);
            matched[library].heirs.push(new);
            claimed.insert(Arc::as_ptr(&pairing.given[new].definition.unit));
        }
    }
    // A library in which every name is new still replaces the one from its file. Many libraries are
    // built in one file, so one of those must also have the same states.
    for (position, new) in pairing.given.iter().enumerate() {
        let is_claimed = claimed.contains(&Arc::as_ptr(&new.definition.unit));
        for old in names.values().flatten().filter(|it| !is_claimed && it.library.path == new.path)
        {
            if new.is_text() || (old.states == new.states && !old.states.is_empty()) {
                matched[old.at.0].heirs.push(position);
            }
        }
    }
    Ok(matched)
}

fn by_name<'a>(model: &'a Model, libraries: &'a [Library]) -> BTreeMap<&'a str, Vec<Old<'a>>> {
    let crowds: HashSet<_> = model.agents.iter().map(|it| it.crowd as usize).collect();
    let peopled: HashSet<_> =
        crowds.into_iter().filter_map(|it| Some(model.crowds.get(it)?.machine)).collect();
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for (index, library) in libraries.iter().enumerate() {
        let description = |position: Option<u32>| position.map(|it| &model.machines[it as usize]);
        let source = library.machines.iter().find_map(|it| description(it.1)).map(|it| it.source);
        for (machine, (name, position)) in library.machines.iter().enumerate() {
            let states = description(*position).into_iter().flat_map(|it| it.known.state_names());
            names.entry(&**name).or_default().push(Old {
                at: (index, machine),
                library,
                source,
                states: states.skip(1).collect(),
                has_agents: position.is_some_and(|it| peopled.contains(&it)),
            });
        }
    }
    names
}

impl Pairing<'_> {
    /// Pairs the old machines of one name with the new ones that have or had it.
    fn contest(&self, name: &str, all: &[Old<'_>]) -> Result<Vec<(Position, usize)>, Error> {
        let mut free =
            Vec::from_iter((0..self.given.len()).filter(|&it| self.given[it].answers_to(name)));
        let (mut open, mut pairs, mut taken) = (Vec::from_iter(all), Vec::new(), Vec::new());
        loop {
            let options = open.iter().flat_map(|&old| free.iter().map(move |&new| (old, new)));
            let fits = options.filter_map(|(old, new)| Some((self.fit(name, old, new)?, old, new)));
            let fits = Vec::from_iter(fits);
            let Some(&(best, old, new)) = fits.iter().max_by_key(|it| (it.0, it.1.has_agents))
            else {
                break;
            };
            let is_tie = |&(fit, rival, other): &(Fit, &Old<'_>, usize)| {
                let is_rival = other == new && !self.are_versions(old, rival);
                fit == best && (is_rival || (other != new && rival.at == old.at))
            };
            if old.has_agents && fits.iter().any(is_tie) {
                return Err(self.ambiguity(name));
            }
            free.retain(|&it| it != new);
            taken.push(&self.given[new].path);
            // Its other versions go with it, unless their file has more machines to offer.
            let has_more = free.iter().any(|&it| self.given[it].path == old.library.path);
            open.retain(|other| {
                let follows =
                    self.are_versions(old, other) && (old.source == other.source || !has_more);
                pairs.extend(follows.then_some((other.at, new)));
                !follows
            });
        }
        // It is from the same file as one that was paired, and too unlike it to be a version of it.
        let is_unclear = |it: &&Old<'_>| it.has_agents && taken.contains(&&it.library.path);
        if open.iter().any(is_unclear) { Err(self.ambiguity(name)) } else { Ok(pairs) }
    }

    /// A world may have agents of several versions of a library, as when one is spawned from the old
    /// machine after a reload.
    fn are_versions(&self, one: &Old<'_>, other: &Old<'_>) -> bool {
        let same_path = one.library.path == other.library.path;
        if self.occasion == Occasion::ReloadOnly {
            let mut units = self.given.iter().map(|it| Arc::as_ptr(&it.definition.unit));
            let first = units.next();
            return same_path || units.all(|it| Some(it) == first);
        }
        // Format 1 has no paths.
        let is_known = !one.library.path.is_empty() || one.source == other.source;
        same_path && is_known && alike(&one.states, &other.states)
    }

    /// Gives nothing if the new machine is another library's.
    fn fit(&self, name: &str, old: &Old<'_>, new: usize) -> Option<Fit> {
        let (new, path) = (&self.given[new], &old.library.path);
        let fit = Fit {
            same_path: *path == new.path,
            same_source: old.source == Some(new.source),
            path_end: path
                .iter()
                .rev()
                .zip(new.path.iter().rev())
                .take_while(|(a, b)| a == b)
                .count(),
            neighbours: new.names_shared_with(old.library),
            by_name: &**new.definition.program().name() == name,
            alike: alike(&old.states, &new.states),
        };
        if fit.same_path || fit.same_source || self.occasion == Occasion::ReloadOnly {
            return Some(fit);
        }
        // If either file is still there, none was renamed, and at most the machine has moved.
        let has_moved = fit.alike || !fit.by_name;
        let precedes = |it: &Library| it.path == new.path && new.names_shared_with(it) > 0;
        let is_its_own = if self.given.iter().any(|it| it.is_text() && it.path == *path) {
            has_moved
        } else if self.libraries.iter().any(precedes) {
            has_moved && self.occasion == Occasion::Load
        } else {
            true
        };
        is_its_own.then_some(fit)
    }

    fn ambiguity(&self, name: &str) -> Error {
        let help = match self.occasion {
            Occasion::Load => {
                "give each library that was saved once, under the file name that it had"
            }
            _ => "give each library a file name of its own and keep it, or use `reload_only`",
        };
        let message = format!(
            "several libraries have a `{name}`, and there is no telling which its agents belong to; {help}"
        );
        Error::new(ErrorKind::UnknownName, printable::message(&message))
    }
}

impl New<'_> {
    fn is_text(&self) -> bool {
        super::texts(&self.definition.unit).next().is_some()
    }

    fn answers_to(&self, name: &str) -> bool {
        let was = &self.definition.typed().states[0].was;
        &**self.definition.program().name() == name || was.iter().any(|it| &**it == name)
    }

    fn names_shared_with(&self, library: &Library) -> usize {
        let names: HashSet<_> = self.definition.unit.programs.iter().map(|it| it.name()).collect();
        library.machines.iter().filter(|(name, _)| names.contains(name)).count()
    }
}

/// Whether at least half the states of the smaller machine are in the other.
fn alike(one: &HashSet<&str>, other: &HashSet<&str>) -> bool {
    2 * one.intersection(other).count() >= one.len().min(other.len())
}
