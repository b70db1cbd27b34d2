//! The host's own types in a save: the contexts that a world keeps, and the handles inside them.

use std::any::{Any, TypeId};

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, ErrorKind};
use crate::host::Lent;
use crate::runtime::{Binding, Codec, World};
use crate::value::Agent;
use crate::world::Ticket;

impl<H: Lent + ?Sized> World<H> {
    /// Has this world save and load its [`Kept<T>`](crate::Kept) contexts through serde. Without
    /// this, to save or load an agent that has one is an error.
    ///
    /// The encoding has no names of fields. A `T` that may change in a patch should be an enum with
    /// a variant for each of its versions.
    pub fn register_for_saves<T: Serialize + DeserializeOwned + 'static>(&mut self) {
        self.codecs.retain(|codec| codec.ty != TypeId::of::<T>());
        self.codecs.push(Codec {
            ty: TypeId::of::<T>(),
            write: |any| postcard::to_allocvec(any.downcast_ref::<T>().expect("the types match")),
            read: |bytes| match postcard::take_from_bytes::<T>(bytes) {
                Ok((context, [])) => Ok(Box::new(context)),
                Ok(_) => Err("it holds more than that type does".into()),
                Err(error) => Err(error.to_string()),
            },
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
    ) -> Result<Vec<u8>, Error> {
        let (codec, name) = self.codec(machine, binding)?;
        (codec.write)(context).map_err(|why| failure(format!("a `{name}` cannot be saved: {why}")))
    }

    pub(super) fn read_context(
        &self,
        machine: &str,
        binding: &dyn Binding<H>,
        bytes: &[u8],
    ) -> Result<Box<dyn Any>, Error> {
        let (codec, name) = self.codec(machine, binding)?;
        (codec.read)(bytes).map_err(|why| {
            failure(format!("the saved context of an agent of `{machine}` is no `{name}`: {why}"))
        })
    }
}

pub(super) fn failure(message: String) -> Error {
    Error::new(ErrorKind::Context, message)
}

/// As the number that [`Agent::to_bits`] gives.
impl Serialize for Agent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Agent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bits(u64::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("this is no agent's handle"))
    }
}

/// As a tuple of three numbers.
impl Serialize for Ticket {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.agent, self.number, self.epoch).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ticket {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(|(agent, number, epoch)| Self {
            agent,
            number,
            epoch,
        })
    }
}
