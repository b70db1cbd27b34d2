//! Fits an event that was on its way to the receiver's present declaration of it.

use std::sync::Arc;

use super::Mapping;
use crate::save::model::{self, Field};
use crate::save::report::{AdjustmentKind, Note};
use crate::typed::Event;
use crate::value::{Symbol, Word};
use crate::world::Texts;

impl Mapping<'_> {
    /// Gives nothing if it has to be dropped.
    pub fn message(
        &self,
        (name, symbol): (&Arc<str>, Symbol),
        payload: Vec<Word>,
        texts: &mut Texts,
        notes: &mut Vec<Note>,
    ) -> Option<(Symbol, Vec<Word>)> {
        let (library, events) = (&self.library, &self.definition.unit.module.events);
        let lost = Note::new(AdjustmentKind::EventLost, (None, name));
        let fitted = match library.saved_event(symbol).filter(|_| !library.has_same_events) {
            Some(at) => library.events[at].as_ref().ok_or(lost).and_then(|found| {
                let (event, fields) =
                    (&events[found.index as usize], &library.saved.events[at].fields);
                self.by_name((name, fields), &found.fields, event, &payload, texts, notes)
            }),
            None if self.saved.guesses.is_some() => {
                let event = library.event_by_name(symbol).map(|index| &events[index as usize]);
                // A payload that has grown too long cannot tell which of its values is gone.
                let event =
                    event.filter(|it| it.fields.is_empty() || payload.len() <= it.fields.len());
                event.ok_or(lost).and_then(|event| {
                    let fitted = self.by_name((name, &[]), &[], event, &payload, texts, notes)?;
                    let guess = Note::new(AdjustmentKind::Guessed, (None, name));
                    let is_read = !payload.is_empty() && !event.fields.is_empty();
                    notes.extend(is_read.then(|| guess.about(&self.order_guess)));
                    Ok(fitted)
                })
            }
            // Whether it fits is checked when it is delivered, as for any mail.
            None => Ok((symbol, payload)),
        };
        fitted.map_err(|lost| notes.push(lost)).ok()
    }

    /// `successors` has one for each of the saved fields.
    fn by_name(
        &self,
        (name, saved): (&Arc<str>, &[Field]),
        successors: &[Option<u32>],
        event: &Event,
        payload: &[Word],
        texts: &mut Texts,
        notes: &mut Vec<Note>,
    ) -> Result<(Symbol, Vec<Word>), Note> {
        let mut values = vec![None; event.fields.len()];
        let mut remarks = Vec::new();
        for ((field, &now), &word) in saved.iter().zip(successors).zip(payload) {
            let note = |kind| Note::new(kind, (Some(name), &field.name));
            let convert = |now: u32| {
                let fitted =
                    self.library.convert(word, field.ty, event.fields[now as usize].ty, texts)?;
                Some((now as usize, fitted))
            };
            match now.and_then(convert) {
                Some((now, fitted)) => {
                    remarks.extend(fitted.losses().map(note));
                    values[now] = Some(fitted.word);
                }
                None => remarks.push(note(AdjustmentKind::FieldLost)),
            }
        }
        // Values past the declared ones have no names, so they keep their meaning only by position.
        let is_in_place = (0..).zip(successors).all(|(at, &now)| now == Some(at));
        let unnamed = payload.get(saved.len()..).filter(|_| is_in_place).unwrap_or_default();
        let later = values.iter_mut().zip(&event.fields).skip(saved.len());
        for ((value, field), &word) in later.zip(unnamed) {
            *value =
                self.library.convert(word, model::Type::Unknown, field.ty, texts).map(|it| it.word);
            if value.is_none() {
                return Err(Note::new(AdjustmentKind::EventLost, (None, name)).about(&field.name));
            }
        }

        let filled = values.into_iter().zip(&event.fields).map(|(value, field)| {
            let lost = || Note::new(AdjustmentKind::EventLost, (None, name)).about(&field.name);
            value.or(field.default).ok_or_else(lost)
        });
        let mut fitted = filled.collect::<Result<Vec<_>, _>>()?;
        fitted.extend(unnamed.iter().skip(event.fields.len().saturating_sub(saved.len())));
        notes.extend(remarks);
        Ok((event.symbol, fitted))
    }
}
