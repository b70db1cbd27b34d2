//! The contexts that a world keeps, in a save.

mod comparison;
mod encoding;
mod handles;
mod survey;

use std::any::{Any, TypeId};
use std::collections::HashSet;
use std::sync::Arc;

pub(super) use handles::Newcomers;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::item;
use super::model::{self, Model, Part};
use super::report::{AdjustmentKind, Reporter};
use crate::diagnostic::printable;
use crate::error::{Error, ErrorKind};
use crate::host::Lent;
use crate::runtime::{Binding, Candidate, Codec, World};

/// For each agent of a save.
pub(super) type Contexts = Vec<Option<Loaded>>;

/// A context, and what did not carry over into it.
pub(super) struct Loaded {
    context: Box<dyn Any>,
    lost_fields: Vec<String>,
    has_lost_handle: bool,
}

impl From<Box<dyn Any>> for Loaded {
    fn from(context: Box<dyn Any>) -> Self {
        Self { context, lost_fields: Vec::new(), has_lost_handle: false }
    }
}

impl<H: Lent + ?Sized> World<H> {
    /// Has this world save and load its [`Kept<T>`](crate::Kept) contexts through serde. Without
    /// this, to save or load an agent that has one is an error.
    ///
    /// Fields and variants are saved by name, so `T` may change in a patch. A field that it no
    /// longer has is reported, and a value that no longer fits is an error.
    pub fn register_for_saves<T: Serialize + DeserializeOwned + 'static>(&mut self) {
        self.codecs.retain(|codec| codec.ty != TypeId::of::<T>());
        self.codecs.push(Codec {
            ty: TypeId::of::<T>(),
            write: |any| encoding::write(any.downcast_ref::<T>().expect("the types match")),
            read: encoding::read::<T>,
            read_postcard: encoding::read_postcard::<T>,
        });
    }

    /// The codec for the contexts of a machine, and the name of their type.
    fn codec(&self, machine: &str, binding: &dyn Binding<H>) -> Result<(&Codec, &str), Error> {
        let lost = |why: &str| {
            failure(format!("the context of an agent of `{machine}` would be lost: {why}"))
        };
        let (ty, name) =
            binding.context_type().ok_or_else(|| lost("the machine no longer keeps one"))?;
        let codec = self.codecs.iter().find(|codec| codec.ty == ty);
        Ok((
            codec.ok_or_else(|| {
                lost(&format!("call `register_for_saves::<{name}>()` on the world"))
            })?,
            name,
        ))
    }

    pub(super) fn write_context(
        &self,
        machine: &str,
        binding: &dyn Binding<H>,
        context: &dyn Any,
    ) -> Result<Part, Error> {
        let (codec, name) = self.codec(machine, binding)?;
        let bytes = (codec.write)(context);
        bytes
            .map(Part::NamedContext)
            .map_err(|why| failure(format!("a `{name}` cannot be saved: {why}")))
    }

    /// `successors` has one for each of the model's machines.
    pub(super) fn read_contexts(
        &self,
        model: &Model,
        successors: &[Option<Candidate<H>>],
        mut newcomers: Option<Newcomers>,
    ) -> Result<Contexts, Error> {
        let read = |agent: &model::Agent| {
            let machine = item(&model.crowds, agent.crowd, "machine")?.machine;
            let successor = item(successors, machine, "machine")?.as_ref();
            let is_context = |it: &&Part| matches!(it, Part::Context(_) | Part::NamedContext(_));
            let found = successor.zip(agent.parts.iter().find(is_context));
            found.map(|(it, part)| self.read_context(it, part, &mut newcomers)).transpose()
        };
        model.agents.iter().map(read).collect()
    }

    fn read_context(
        &self,
        successor: &Candidate<H>,
        part: &Part,
        newcomers: &mut Option<Newcomers>,
    ) -> Result<Loaded, Error> {
        let machine = successor.definition.program().name();
        let (codec, name) = self.codec(machine, &*successor.binding)?;
        let misfit = |why| {
            failure(format!("the saved context of an agent of `{machine}` is no `{name}`: {why}"))
        };
        let read = |ignored: &mut Vec<String>| match part {
            Part::NamedContext(bytes) => (codec.read)(bytes, ignored).map_err(misfit),
            Part::Context(bytes) => (codec.read_postcard)(bytes).map_err(misfit),
            _ => unreachable!("the part is a context"),
        };
        let mut lost_fields = Vec::new();
        let context = read(&mut lost_fields)?;
        // Handles may be keys, so the comparison comes before they are translated.
        if let Part::NamedContext(saved) = part
            && let Ok(now) = (codec.write)(&*context)
        {
            comparison::check(saved, &now, &mut lost_fields).map_err(misfit)?;
        }
        let (context, has_lost_handle) = match newcomers {
            Some(newcomers) => newcomers.translate(|| read(&mut Vec::new())),
            None => (Ok(context), false),
        };
        Ok(Loaded { context: context?, lost_fields, has_lost_handle })
    }

    /// Gives the contexts to the agents that have just been restored.
    pub(super) fn put_contexts(&mut self, contexts: Contexts, reporter: &mut Reporter) {
        // The report tells names apart by address.
        let (whole, mut fields) = ("context".into(), HashSet::<Arc<str>>::new());
        for (position, loaded) in contexts.into_iter().enumerate() {
            let agent = reporter.migration.agents[position].1;
            let (Some(loaded), Ok(location)) = (loaded, self.engine.locate(agent)) else {
                continue;
            };
            self.bindings[location.table as usize]
                .put_context(location.row as usize, loaded.context);
            let machine = self.engine.definition(location).program().name();
            for field in loaded.lost_fields {
                let field = fields.get(&*field).cloned().unwrap_or_else(|| field.into());
                reporter.note(
                    AdjustmentKind::ContextFieldLost,
                    machine,
                    (None, &field),
                    Some(agent),
                );
                fields.insert(field);
            }
            if loaded.has_lost_handle {
                reporter.note(AdjustmentKind::HandleLost, machine, (None, &whole), Some(agent));
            }
        }
    }
}

pub(super) fn failure(message: String) -> Error {
    Error::new(ErrorKind::Context, printable::message(&message))
}
