//! Seeded machines and seeded inputs, for testing properties.
//!
//! ```ignore
//! let (machines, mut world, mut trace) = (Script::new(seed).link(), World::new(seed), Vec::new());
//! observe(&mut world);
//! populate(&mut world, &machines, 5, &mut trace);
//! (0..60).for_each(|frame| play(seed, frame, &mut world, &machines, &mut trace));
//! ```
//!
//! Each part of a script, and each frame of input, has dice of its own. So an edit leaves the rest
//! of the text as it was, and a frame can be played again in a loaded or restored world.
#![allow(dead_code, unused_imports, reason = "each property uses only some of it")]

mod code;
mod dice;
mod driver;
mod errand;
mod outline;
mod rewording;
mod states;

use ethogram::{Library, Machines, Progress};

pub use self::dice::Dice;
pub use self::driver::{give_inputs, observe, play, play_as, populate, step, summary};
pub use self::errand::{Change, Deed, Errand};
pub use self::outline::Outline;
pub use self::rewording::Rewording;

pub type Trace = Vec<String>;

/// The events with no payload. There is also `hit(amount: int, from: agent, note: text)`.
const EVENTS: [&str; 4] = ["e0", "e1", "e2", "e3"];

const DECLARATIONS: &str = "\
enum Mood { Calm, Angry, Afraid }
record Loot { worth: int, owner: agent = none, moods: [Mood] = [Mood.Calm] }
const STEPS = [1, 2, 3]
shared alarm = false
event e0; event e1; event e2; event e3; event refuel
event hit(amount: int, from: agent, note: text)
event share(goods: [Loot])
extern fn sense(n: int) -> bool
extern action walk(to: int) -> int
extern action turn(polls: int) -> int
fn twice(n: int) -> int { return n * 2 }
fn slowly(n: int) -> int { let kept = n + 1; wait 40ms; return kept }
";

/// The seeds that a property is tried on. `ETHOGRAM_SEEDS=5000` tries more of them.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("ETHOGRAM_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// A change that an author might make to a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Changes times, weights and constants, and no structure.
    Numbers,
    /// Rewrites about half of the labels.
    Labels,
    /// Removes some states, and all that leads to them.
    DropStates,
    /// Adds states, and transitions to them, in front of the others.
    AddStates,
    /// Adds the variable `added`, removes `dropped`, and makes `retyped` a text.
    Variables,
}

impl Edit {
    pub const ALL: [Self; 5] =
        [Self::Numbers, Self::Labels, Self::DropStates, Self::AddStates, Self::Variables];
}

/// A valid file with two machines, `M` and `N`.
#[derive(Clone, Debug)]
pub struct Script {
    seed: u64,
    edits: Vec<Edit>,
    rewording: Rewording,
}

impl Script {
    pub fn new(seed: u64) -> Self {
        Self { seed, edits: Vec::new(), rewording: Rewording::default() }
    }

    pub fn edited(&self, edit: Edit) -> Self {
        Self { edits: [&self.edits[..], &[edit]].concat(), ..*self }
    }

    pub fn reworded(&self, rewording: Rewording) -> Self {
        Self { rewording, ..self.clone() }
    }

    fn has(&self, edit: Edit) -> bool {
        self.edits.contains(&edit)
    }

    fn dice(&self, part: &str) -> Dice {
        Dice::new(self.seed, part)
    }

    pub fn outlines(&self) -> [Outline; 2] {
        [Outline::new(self, "M", 4), Outline::new(self, "N", 2)]
    }

    pub fn text(&self) -> String {
        let outlines = self.outlines();
        let machines = outlines.iter().map(|outline| states::machine(self, outline, &outlines));
        self.rewording.apply(DECLARATIONS.to_owned() + &String::from_iter(machines))
    }

    /// With its externs bound. They keep no state of their own, and note each call in the trace.
    /// `walk` is finished by its ticket, and `turn` is polled.
    pub fn library(&self) -> Library<Trace> {
        let (text, name) = (self.text(), |it| self.rewording.name(it));
        Library::<Trace>::parse("generated.fsm", &text)
            .unwrap_or_else(|error| panic!("{self:?} is not valid:\n{text}\n{error}"))
            .function(&name("sense"), |trace, cx, n: i64| {
                trace.push(format!("{} senses {n}", cx.name()));
                (n ^ cx.tick() as i64) % 3 == 0
            })
            .action(&name("walk"), |_, _, _: i64| Progress::<i64>::Waiting)
            .on_cancel(&name("walk"), |trace, cx| {
                trace.push(format!("{} stops walking", cx.name()))
            })
            .action(&name("turn"), |_, cx, polls: i64| {
                // To offer the action again after a load must not count as a poll.
                let so_far = cx.memo().unwrap_or(0_i64)
                    + i64::from(cx.phase() == Some(ethogram::Phase::Poll));
                cx.set_memo(so_far);
                if so_far >= polls { Progress::Done(so_far) } else { Progress::Running }
            })
    }

    pub fn link(&self) -> Machines<Trace> {
        self.library().link().unwrap()
    }
}
