//! What an editor needs to know of a chart's names, written down while they are checked.
//!
//! The checker is the only one that knows what a name means, so an editor has no rules of scope of
//! its own. Checking tells the [`Report`] four things, which it drops unless an index was asked for:
//!
//! | hook | says | is called by |
//! |---|---|---|
//! | `declare` | this name is new | `Names::declare` |
//! | `refer` | this name means that one | `Names::find` |
//! | `typed` | this name or expression has that type | `Coder::value`, and each sort of variable |
//! | `offer` | these names could stand here | `Report::unknown` |
//!
//! Code may be checked any number of times, with other results each time. All of them are kept.

use super::report::Report;
use crate::chart::Name;
use crate::source::{Sources, Span};
use crate::value::Type;

/// The lists are in no fixed order, and may have repeats.
#[derive(Default)]
pub(crate) struct Index {
    pub declarations: Vec<Span>,
    pub references: Vec<Reference>,
    pub types: Vec<(Span, Type)>,
    /// The one name whose scope is wanted. Those of all names would take the square of the space.
    pub asked: Option<Span>,
    pub scope: Vec<Offer>,
}

/// A name that is spelt as it is because of another, so that the two are renamed together. It may
/// be a declaration too, as when a second file declares an event.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reference {
    pub used: Span,
    pub declared: Span,
}

/// A name that is in scope.
#[cfg_attr(not(feature = "edit"), allow(dead_code, reason = "only an editor reads it"))]
pub(crate) struct Offer {
    /// What was looked for, such as "state".
    pub what: String,
    pub name: String,
    pub declared: Option<Span>,
}

/// A name that could stand where an unknown one does.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub text: &'a str,
    pub declared: Option<Span>,
}

impl<'a> From<&'a Name> for Candidate<'a> {
    fn from(declared: &'a Name) -> Self {
        Self { text: &declared.text, declared: Some(declared.span) }
    }
}

/// Candidates that nothing declares.
pub(super) fn built_ins<'a>(
    names: impl IntoIterator<Item = &'static str>,
) -> impl Iterator<Item = Candidate<'a>> {
    names.into_iter().map(|text| Candidate { text, declared: None })
}

impl Report<'_> {
    pub fn declare(&mut self, name: &Name) {
        if let Some(index) = &mut self.index {
            index.declarations.push(name.span);
        }
    }

    pub fn refer(&mut self, used: &Name, declared: &Name) {
        if let Some(index) = &mut self.index {
            index.references.push(Reference { used: used.span, declared: declared.span });
        }
    }

    /// For a state. In `Jab.WindUp` only `WindUp` is spelt as its declaration is. Then that part
    /// refers to it, and the result is the place of `Jab`.
    pub fn refer_to_last_part(
        &mut self,
        used: &Name,
        declared: &Name,
        sources: &Sources,
    ) -> Option<Span> {
        let index = self.index.as_mut()?;
        let texts = sources.excerpt(used.span).zip(sources.excerpt(declared.span));
        let rest =
            texts.and_then(|(used, declared)| used.strip_suffix(declared)?.strip_suffix('.'));
        let rest = rest.map(|rest| Span { end: used.span.start + rest.len() as u32, ..used.span });
        let start = rest.map_or(used.span.start, |rest| rest.end + 1);
        index
            .references
            .push(Reference { used: Span { start, ..used.span }, declared: declared.span });
        rest
    }

    pub fn typed(&mut self, span: Span, ty: Option<Type>) {
        if let Some(index) = &mut self.index {
            index.types.extend(ty.map(|ty| (span, ty)));
        }
    }

    /// The candidates are read only if `name` is the one that was asked about.
    pub fn offer<'a>(
        &mut self,
        name: &Name,
        what: &str,
        candidates: impl IntoIterator<Item = Candidate<'a>>,
    ) {
        let Some(index) = self.index.as_mut().filter(|it| it.asked == Some(name.span)) else {
            return;
        };
        index.scope.extend(candidates.into_iter().map(|Candidate { text, declared }| Offer {
            what: what.into(),
            name: text.into(),
            declared,
        }));
    }
}
