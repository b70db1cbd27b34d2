//! What a save holds. These types, as postcard writes them, are the body of a file
//! (docs/save-format.md).
//!
//! All but those in `description` are shared with format 1, and **are for good**: no field may be added,
//! removed or moved. An enum may gain variants at its end, and that is how the format grows: see
//! [`Part`] and [`Section`].
//!
//! A `u32` that stands for a state, a text or the like is a position in one of the save's own
//! lists, which has the name. Nothing here is an index into a program.

mod agent;
mod description;
pub(crate) mod format1;

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::sync::Arc;

pub(crate) use agent::*;
pub(crate) use description::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Model<M = Machine> {
    pub seed: u64,
    /// Texts, and the names of events.
    pub texts: Vec<Arc<str>>,
    pub machines: Vec<M>,
    pub groups: Vec<Group>,
    pub crowds: Vec<Crowd>,
    /// In spawn order.
    pub agents: Vec<Agent>,
    pub sections: Vec<Section>,
}

/// What only some saves have.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Section {
    World(World),
    /// The agent that an `Instance` stands for.
    Instance(Handle),
    Attachment {
        name: String,
        bytes: Vec<u8>,
    },
    /// Those of each library that has a machine here.
    Declarations(Vec<Declarations>),
    /// There is one for each library that the save's machines are from.
    Library(Library),
    /// It goes with the `World`.
    Slots(Slots),
    /// What each [`Value::Collection`] holds. One holds only those that are before it.
    Collections(Vec<Collection>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Collection {
    List(Vec<Value>),
    Map(Vec<[Value; 2]>),
    /// Each field's name is a text.
    Record(Vec<[Value; 2]>),
}

/// A slot that no agent has, and that is neither free nor retired, is pooled.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Slots {
    pub count: u32,
    /// The generation of the next handle of each pooled slot.
    pub pool: Option<NonZeroU32>,
    /// Their generations have run out.
    pub retired: Vec<u32>,
}

/// What tells a library from another that has a machine of the same name.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Library {
    /// A hash of each folder and file name in the paths that it was loaded under.
    pub path: Vec<u64>,
    /// All its machines by name, each with its position in the save, if it is there.
    pub machines: Vec<(Arc<str>, Option<u32>)>,
}

/// What a save of chosen agents lacks.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct World {
    pub clock: Clock,
    pub spawned: u64,
    pub tickets: u64,
    pub epoch: u32,
    /// For each free slot, the generation of its next handle. Format 1 has one for every slot.
    pub generations: Vec<u32>,
    /// The slots that new agents will take, the next one last.
    pub free: Vec<u32>,
    /// By name.
    pub shared: Vec<(Arc<str>, Value)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Group {
    pub name: Arc<str>,
    pub clock: Clock,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub now: i64,
    pub tick: i64,
    pub dt: f32,
    pub carry: u32,
    pub parts: u32,
}

/// The agents of one machine in one group.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Crowd {
    pub machine: u32,
    pub group: u32,
    /// How many have ever joined, which decides the next one's phase under `rate`.
    pub joined: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Handle {
    pub slot: u32,
    pub generation: NonZeroU32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Value {
    Nothing,
    Bool(bool),
    Int(i64),
    Float(f32),
    Duration(i64),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Text(u32),
    Agent(Option<Handle>),
    Collection(u32),
}

impl Default for Model {
    fn default() -> Self {
        let (texts, machines, groups, crowds, agents, sections) = Default::default();
        Self { seed: 0, texts, machines, groups, crowds, agents, sections }
    }
}

impl From<Model<format1::Machine>> for Model {
    fn from(model: Model<format1::Machine>) -> Self {
        let Model { seed, texts, machines, groups, crowds, agents, mut sections } = model;
        if let Some(Section::World(world)) =
            sections.iter_mut().find(|it| matches!(it, Section::World(_)))
        {
            let all = std::mem::take(&mut world.generations);
            world.generations.extend(world.free.iter().filter_map(|&it| all.get(it as usize)));
            let living = agents.iter().map(|it| it.handle.slot);
            let used: HashSet<_> = living.chain(world.free.iter().copied()).collect();
            let count = all.len() as u32;
            let retired = (0..count).filter(|slot| !used.contains(slot)).collect();
            sections.push(Section::Slots(Slots { count, pool: None, retired }));
        }
        let machines = machines.into_iter().map(Machine::from).collect();
        Self { seed, texts, machines, groups, crowds, agents, sections }
    }
}

impl Model {
    pub fn declarations(&self) -> &[Declarations] {
        let found = self.sections.iter().find_map(|section| match section {
            Section::Declarations(all) => Some(&all[..]),
            _ => None,
        });
        found.unwrap_or_default()
    }

    pub fn collections(&self) -> &[Collection] {
        let found = self.sections.iter().find_map(|section| match section {
            Section::Collections(all) => Some(&all[..]),
            _ => None,
        });
        found.unwrap_or_default()
    }

    pub fn world(&self) -> Option<&World> {
        self.sections.iter().find_map(|section| match section {
            Section::World(world) => Some(world),
            _ => None,
        })
    }

    pub fn slots(&self) -> Option<&Slots> {
        self.sections.iter().find_map(|section| match section {
            Section::Slots(slots) => Some(slots),
            _ => None,
        })
    }

    pub fn instance(&self) -> Option<Handle> {
        self.sections.iter().find_map(|section| match *section {
            Section::Instance(handle) => Some(handle),
            _ => None,
        })
    }
}

impl From<crate::value::Agent> for Handle {
    fn from(crate::value::Agent { slot, generation }: crate::value::Agent) -> Self {
        Self { slot, generation }
    }
}

impl From<Handle> for crate::value::Agent {
    fn from(Handle { slot, generation }: Handle) -> Self {
        Self { slot, generation }
    }
}

impl From<crate::world::Clock> for Clock {
    fn from(crate::world::Clock { now, tick, dt, carry, parts, .. }: crate::world::Clock) -> Self {
        Self { now, tick, dt, carry, parts }
    }
}
