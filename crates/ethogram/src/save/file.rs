//! A save, and its bytes: a header that says what they are, then the model.

use std::fmt;

use super::damaged;
use super::model::{Model, Part, Section, format1};
use crate::error::{Error, ErrorKind};
use crate::value::Agent;

/// The first byte is no ASCII and the last two are a line end, so that a copy made as text shows.
const MAGIC: &[u8; 8] = b"\x89ETHO\x1a\r\n";
const VERSION: u32 = 2;
/// The magic number, the version, the length of the body, and its checksum.
const HEADER: usize = 8 + 4 + 8 + 4;

/// A world or some of its agents, by names and values. It outlives builds and edits.
///
/// [`World::save`](crate::World::save) makes one, and [`World::load`](crate::World::load) takes it.
#[derive(Clone)]
pub struct Save(pub(super) Model);

impl Save {
    /// The bytes for a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(&self.0, vec![0; HEADER])
            .expect("every list in the model knows its length");
        let (header, body) = bytes.split_at_mut(HEADER);
        let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
        let fields =
            [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes()];
        header.copy_from_slice(&fields.concat());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave, in this release or an earlier one. The error
    /// says whether the bytes are no save, or are cut short, damaged or from a newer release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(match body(bytes)? {
            (1, body) => read::<Model<format1::Machine>>(body)?.into(),
            (_, body) => read(body)?,
        }))
    }

    /// How many ticks the saved world had run. If its groups differ, the most of any.
    pub fn ticks(&self) -> u64 {
        let clocks =
            self.0.groups.iter().map(|it| it.clock).chain(self.0.world().map(|it| it.clock));
        clocks.map(|clock| clock.tick).fold(0, i64::max) as u64
    }

    /// The handle, machine, key and given name of each agent. A binding needs them before a load has
    /// called any closure.
    pub fn agents(&self) -> impl Iterator<Item = (Agent, &str, u64, Option<&str>)> {
        self.0.agents.iter().filter_map(|agent| {
            let machine = self.0.crowds.get(agent.crowd as usize)?.machine;
            let (key, name) = agent.parts.iter().fold((0, None), |(key, name), part| match part {
                Part::Key(key) => (*key, name),
                Part::Name(name) => (key, Some(&**name)),
                _ => (key, name),
            });
            Some((agent.handle.into(), &*self.0.machines.get(machine as usize)?.name, key, name))
        })
    }

    /// Keeps bytes of the host's own in the save, in place of any with the same name.
    pub fn attach(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        let sections = &mut self.0.sections;
        sections.retain(|it| !matches!(it, Section::Attachment { name: old, .. } if old == name));
        sections.push(Section::Attachment { name: name.to_owned(), bytes: bytes.into() });
    }

    /// What was [attached](Self::attach) under a name.
    pub fn attachment(&self, name: &str) -> Option<&[u8]> {
        self.0.sections.iter().find_map(|section| match section {
            Section::Attachment { name: own, bytes } if own == name => Some(&bytes[..]),
            _ => None,
        })
    }
}

fn read<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(body) {
        Ok((model, [])) => Ok(model),
        _ => Err(damaged("its contents cannot be read")),
    }
}

/// With the version of its format.
fn body(bytes: &[u8]) -> Result<(u32, &[u8]), Error> {
    let bad = |message: &str| Error::new(ErrorKind::BadSave, message);
    let cut_short = || bad("the save is cut short");
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(bad("this is not an Ethogram save"));
    }
    let (_, rest) = bytes.split_first_chunk::<8>().ok_or_else(cut_short)?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let version = u32::from_le_bytes(*version);
    match version {
        0 => return Err(damaged("its format version is 0")),
        1..=VERSION => {}
        newer => {
            let message = format!(
                "the save has format {newer}, and is from a newer release of Ethogram; this one reads up to format {VERSION}"
            );
            return Err(Error::new(ErrorKind::NewerSave, message));
        }
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
    match (body.len() as u64).cmp(&u64::from_le_bytes(*length)) {
        std::cmp::Ordering::Less => Err(cut_short()),
        std::cmp::Ordering::Greater => Err(damaged("there are bytes after its end")),
        _ if crc32fast::hash(body) != u32::from_le_bytes(*checksum) => {
            Err(damaged("its checksum is wrong"))
        }
        _ => Ok((version, body)),
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save").field("agents", &self.0.agents.len()).finish_non_exhaustive()
    }
}
