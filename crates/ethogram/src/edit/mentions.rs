//! Where a name is declared and used, and giving it another spelling in all those places.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::syntax::{self, spelled};
use super::{At, Draft, Problem, Spot, Texts};
use crate::chart::ENGINE_FILE;
use crate::lang::kind::Kind::{
    Declaration, Event, Extern, FormerNames, Import, Machine, Name, Prefix, Public, Shared,
};
use crate::lang::quote_name;
use crate::lang::tree::{Node, Parts};
use crate::source::Span;
use crate::typed;

/// A span that means the same in every draft: the name of its file, its start and its end.
type Stretch<'a> = (&'a str, u32, u32);

/// All the places that have one name for one thing.
pub struct Mentions<'a> {
    /// Those that have any. The first was asked.
    drafts: Vec<&'a Draft>,
    /// Each with a draft that has its file.
    found: BTreeMap<Stretch<'a>, (&'a Draft, Span)>,
    asked: Span,
}

/// Text to put in the place of what is at a spot.
pub type Change = (Spot, String);

/// A rename that has been checked.
#[derive(Debug)]
pub struct Renaming {
    /// In order, and apart.
    pub changes: Vec<Change>,
    /// The same, as whole texts.
    pub texts: Texts,
    /// More changes, which add `was` so that saves still fit. Each comes straight after one of the others.
    pub was: Vec<Change>,
}

impl Draft {
    /// Where the name at a place is declared, or the file that is imported there.
    pub fn definition(&self, at: At) -> Option<Spot> {
        let offset = self.offset(at);
        let declared = self.name_at(offset).map(|name| self.declaration(name));
        let imported = || {
            let item = self.tree().token_at_offset(offset.into()).next()?.parent_ancestors();
            let name = item
                .filter(|it| it.kind() == Declaration)
                .find(|it| it.has(Import))?
                .child(Name)?;
            let source = self.imports.get(&(self.name().into(), spelled(&name), false))?;
            Some(Spot { file: source.as_ref().ok()?.name.clone(), start: (1, 1), end: (1, 1) })
        };
        declared.filter(|it| !self.is_module(it.file)).map(|it| self.spot(it)).or_else(imported)
    }

    /// Those of the name at a place, here and in the other drafts of the project.
    pub fn mentions<'a>(&'a self, at: At, others: &'a [Self]) -> Result<Mentions<'a>, String> {
        let asked = self.name_at(self.offset(at)).ok_or("no name that a file declares is here")?;
        let (mut found, mut drafts) =
            (BTreeMap::from([(self.stretch(asked), (self, asked))]), Vec::new());
        // One file may join two others, as when it imports both and they declare one event.
        let mut known = 0;
        while std::mem::replace(&mut known, found.len()) < found.len() {
            drafts.clear();
            for draft in [self].into_iter().chain(others) {
                let kin = draft.kin(found.keys().copied());
                drafts.extend((!kin.is_empty()).then_some(draft));
                found.extend(kin.into_iter().map(|span| (draft.stretch(span), (draft, span))));
            }
        }
        Ok(Mentions { drafts, found, asked })
    }

    /// The innermost of the names that the checker has met.
    pub(super) fn name_at(&self, offset: u32) -> Option<Span> {
        let (index, place) = (self.index(), Span { file: 0, start: offset, end: offset });
        let names =
            index.references.iter().map(|it| it.used).chain(index.declarations.iter().copied());
        names.filter(|it| it.contains(place)).min_by_key(|it| (it.end - it.start, *it))
    }

    /// That of a use. For an override, the one that it replaces.
    pub(super) fn declaration(&self, name: Span) -> Span {
        let reference = self.index().references.iter().find(|it| it.used == name);
        reference.map_or(name, |it| it.declared)
    }

    fn is_module(&self, file: u32) -> bool {
        self.chart.modules.contains(&file) || self.name_of(file) == ENGINE_FILE
    }

    pub(super) fn stretch(&self, span: Span) -> Stretch<'_> {
        (self.name_of(span.file), span.start, span.end)
    }

    /// Those of `names` that are in its files, and all that references join to them.
    pub(super) fn kin<'a>(&self, names: impl Iterator<Item = Stretch<'a>>) -> BTreeSet<Span> {
        let files = (0..self.chart.sources.files.len() as u32).map(|it| (self.name_of(it), it));
        let files = HashMap::<_, _>::from_iter(files);
        let span = |(name, start, end)| Some(Span { file: *files.get(name)?, start, end });
        let (mut waiting, mut kin) = (Vec::from_iter(names.filter_map(span)), BTreeSet::new());
        if waiting.is_empty() {
            return kin;
        }
        let mut joins = HashMap::<_, Vec<_>>::new();
        for it in &self.index().references {
            joins.entry(it.used).or_default().push(it.declared);
            joins.entry(it.declared).or_default().push(it.used);
        }
        while let Some(name) = waiting.pop() {
            kin.insert(name);
            waiting.extend(joins.remove(&name).into_iter().flatten());
        }
        kin
    }

    /// The texts that give a machine's name to a module's extern, as in `sees("Fox")`.
    fn texts_naming(&self, machine: &str) -> Vec<Span> {
        let takes_one = |it: &&typed::Extern| {
            self.is_module(it.span.file)
                && matches!(&it.parameters[..], [only] if &*only.name == "machine")
        };
        let externs =
            Vec::from_iter(self.module().externs.iter().filter(takes_one).map(|it| it.span));
        let calls = self
            .index()
            .references
            .iter()
            .filter(|it| externs.iter().any(|own| own.contains(it.declared)));
        let argument = |name: Span| {
            let text = self.name_node(name)?.parent()?.expressions().next()?;
            let is_it = text.text().to_string().starts_with('"') && spelled(&text) == machine;
            is_it.then(|| Span { file: name.file, ..Self::span(&text) })
        };
        calls.filter_map(|it| argument(it.used)).collect()
    }

    /// How many of those are names. One that has become a text, by its quotes, is not.
    fn count_kin<'a>(&self, names: impl Iterator<Item = Stretch<'a>>) -> usize {
        let (index, kin) = (self.index(), self.kin(names));
        let all = index.references.iter().map(|it| &it.used).chain(&index.declarations);
        BTreeSet::from_iter(all.filter(|it| kin.contains(it))).len()
    }

    pub(super) fn errors(&self) -> Vec<Problem> {
        self.diagnose().into_iter().filter(|it| it.is_error).collect()
    }
}

impl<'a> Mentions<'a> {
    /// Each that is in a file, and whether it is a declaration.
    pub fn spots(&self) -> Vec<(Spot, bool)> {
        let in_files = self.found.values().filter(|(draft, span)| !draft.is_module(span.file));
        let spot = |&(draft, span): &(&Draft, _)| {
            (draft.spot(span), draft.index().declarations.contains(&span))
        };
        in_files.map(spot).collect()
    }

    /// The mention that was asked about and what it says, unless it cannot be renamed.
    pub fn renamable(&self) -> Result<(Spot, String), String> {
        let own = self.drafts[0];
        let written = own.chart.sources.excerpt(self.asked).unwrap_or_default();
        let name = syntax::unquoted(written);
        for (draft, span) in self.found.values() {
            if draft.is_module(span.file) {
                return Err(format!("`{name}` belongs to a module, and cannot be renamed"));
            }
            if draft.name_node(*span).is_none() {
                return Err(format!("`{name}` is a word of the language, and cannot be renamed"));
            }
        }
        Ok((own.spot(self.asked), name))
    }

    /// It is refused if it would bring an error, or make any name mean something else.
    pub fn rename(&self, name: &str) -> Result<Renaming, String> {
        let (old, new) = (quote_name(&self.renamable()?.1), syntax::written(name)?);
        for draft in &self.drafts {
            draft.refuse_broken()?;
        }
        let (mut changes, mut was) = (Changes::new(), Changes::new());
        for (&stretch, &(draft, span)) in &self.found {
            changes.insert(stretch, (draft, span, new.clone()));
            let owner = draft.name_node(span).and_then(|it| it.parent());
            // One that overrides has the earlier names of what it replaces. One that only shares a name does not.
            let is_peer = |it: &Node| {
                let is_public =
                    it.all(Prefix).any(|it| it.has(Public)) && syntax::modifier(it).is_none();
                is_public || syntax::declares(it, &[Event, Extern, Shared])
            };
            if old == new
                || !(draft.declaration(span) == span || owner.as_ref().is_some_and(is_peer))
            {
                continue;
            }
            if owner.as_ref().is_some_and(|it| syntax::declares(it, &[Machine])) {
                for draft in &self.drafts {
                    let texts = draft.texts_naming(&self.renamable()?.1).into_iter();
                    let quoted = format!("\"{}\"", new.trim_matches('"'));
                    changes
                        .extend(texts.map(|it| (draft.stretch(it), (*draft, it, quoted.clone()))));
                }
            }
            // To go back to an earlier name swaps the two.
            let mut earlier =
                owner.iter().flat_map(|it| it.all(FormerNames)).flat_map(|it| it.children());
            let (list, span, text) = match earlier.find(|it| quote_name(&spelled(it)) == new) {
                Some(it) => {
                    (&mut changes, Span { file: span.file, ..Draft::span(&it) }, old.clone())
                }
                None => (&mut was, Span { start: span.end, ..span }, format!(" was {old}")),
            };
            list.insert(draft.stretch(span), (draft, span, text));
        }
        let texts = self.try_out(&changes)?;
        // Only the checker knows what may have a `was`.
        if self.try_out(&changes.clone().into_iter().chain(was.clone()).collect()).is_err() {
            was.clear();
        }
        let spots = |all: Changes| all.into_values().map(|it| (it.0.spot(it.1), it.2)).collect();
        Ok(Renaming { changes: spots(changes), texts, was: spots(was) })
    }

    fn try_out(&self, changes: &Changes<'a>) -> Result<Texts, String> {
        let (mut files, mut moved) = (BTreeMap::new(), Vec::new());
        for (stretch, (draft, span, new)) in changes {
            let (text, rest) =
                files.entry(stretch.0).or_insert((String::new(), draft.text_of(span.file)));
            let done = draft.text_of(span.file).len() - rest.len();
            *text += &rest[..span.start as usize - done];
            let start = text.len() as u32;
            moved.extend(
                self.found.get(stretch).map(|_| (stretch.0, start, start + new.len() as u32)),
            );
            (*text, *rest) = (std::mem::take(text) + new, &rest[span.end as usize - done..]);
        }
        let texts =
            files.into_iter().map(|(name, (text, rest))| (name.into(), text + rest)).collect();
        for before in &self.drafts {
            let (after, old_errors) = (before.with(&texts), before.errors());
            let count = |all: &[Problem], code| all.iter().filter(|it| it.code == code).count();
            let errors = after.errors();
            let is_new = |it: &&Problem| {
                count(&errors, it.code.clone()) > count(&old_errors, it.code.clone())
            };
            if let Some(error) = errors.iter().find(is_new) {
                return Err(error.message.clone());
            }
            if after.count_kin(moved.iter().copied())
                != before.count_kin(self.found.keys().copied())
            {
                return Err("that name means something else where this one is used".into());
            }
        }
        Ok(texts)
    }
}

type Changes<'a> = BTreeMap<Stretch<'a>, (&'a Draft, Span, String)>;
