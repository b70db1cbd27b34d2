//! Whether two worlds are the same: a checksum, and the first difference.
//!
//! Both read what a save would hold, less what may rightly differ between two peers, such as the
//! epoch in which a ticket counts the rollbacks of one. They must not see the layout: gaps, stale
//! locals, or where in its pool a list lies.

use std::collections::HashMap;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::capture::portable;
use crate::host::Lent;
use crate::program::Program;
use crate::runtime::World;
use crate::trace::Names;
use crate::typed::ROOT;
use crate::value::{Agent, Handle, Holder, Symbol, Word};
use crate::world::{
    AgentView, Clock, Deadline, Engine, Frames, Post, Queues, Rows, Status, Table, Tempo, Texts,
    Timer, Wait,
};

impl<H: Lent + ?Sized> World<H> {
    /// A number that is the same for two worlds in the same state, on any platform and in any build
    /// of one release.
    ///
    /// It covers all that decides what the machines do. It leaves out what belongs to the host:
    /// agents' keys, their kept contexts and their histories.
    pub fn checksum(&self) -> u64 {
        checksum(&self.engine)
    }
}

fn checksum(engine: &Engine) -> u64 {
    let (mut hasher, mut digest) = (Xxh3Default::new(), Digest::new(engine));
    digest.world(engine);
    for table in &engine.tables {
        digest.table(table);
        let rows = &table.rows;
        for row in (0..rows.len()).filter(|&row| rows.status[row] != Status::Despawned) {
            let agent = (table.definition.program(), rows, row);
            digest.identity(engine, agent);
            digest.random(agent);
            digest.memory(agent);
            digest.frame(agent.0, &rows.frames, row);
            if digest.bytes.len() > 8192 {
                hasher.update(&digest.bytes);
                digest.bytes.clear();
            }
        }
    }
    hasher.update(&digest.bytes);
    hasher.digest()
}

type Row<'a> = (&'a Program, &'a Rows, usize);

struct Digest<'a> {
    /// What is to be hashed.
    bytes: Vec<u8>,
    texts: &'a Texts,
    /// Whether each wide column of the table at hand holds collections.
    holds_collections: Vec<bool>,
    /// The hashes of large collections, by their handles, since many agents may hold one.
    known: HashMap<u64, u64>,
}

/// Adds numbers of any type, each as 64 bits.
macro_rules! add {
    ($digest:expr, $($number:expr),+) => {
        $digest.bytes.extend_from_slice([$(($number as u64).to_le_bytes()),+].as_flattened())
    };
}

impl<'a> Digest<'a> {
    fn new(engine: &'a Engine) -> Self {
        Self {
            bytes: Vec::new(),
            texts: &engine.common.texts,
            holds_collections: Vec::new(),
            known: HashMap::new(),
        }
    }

    fn world(&mut self, engine: &Engine) {
        let (common, directory) = (&engine.common, &engine.common.directory);
        add!(self, common.seed, common.tickets, directory.spawned, directory.slots.len());
        directory.slots.iter().for_each(|slot| add!(self, slot.generation.get()));
        add!(self, directory.free.len(), engine.groups.len(), engine.shared.len());
        directory.free.iter().for_each(|&slot| add!(self, slot));
        directory.pool.iter().for_each(|pool| add!(self, pool.generation.get()));
        self.clock(&engine.clock);
        for group in &engine.groups {
            add!(self, Symbol::of(&group.name).0);
            self.clock(&group.clock);
        }
        let mut shared = Vec::from_iter(engine.shared.keys().map(|name| name.0));
        shared.sort_unstable();
        for name in shared {
            add!(self, name);
            self.word(engine.shared[&Symbol(name)].1);
        }
    }

    fn clock(&mut self, &Clock { now, tick, dt, carry, parts, replays_until: _ }: &Clock) {
        add!(self, now, tick, dt.to_bits(), carry, parts);
    }

    /// A machine counts by its names, since it may come from a file with other line ends.
    fn table(&mut self, Table { definition, rows }: &Table) {
        let program = definition.program();
        add!(self, rows.group, rows.added, rows.len() - rows.vacant);
        program.states.iter().for_each(|state| add!(self, state.symbol.0));
        program.variables.iter().for_each(|variable| add!(self, variable.symbol.0));
        self.holds_collections = vec![false; rows.variables.wide.len()];
        for variable in program.variables.iter().filter(|it| it.ty.is_collection()) {
            self.holds_collections[variable.column as usize] = true;
        }
    }

    fn identity(&mut self, engine: &Engine, (program, rows, row): Row<'_>) {
        let (directory, slot) = (&engine.common.directory, rows.slots[row] as usize);
        let name = directory.names.get(slot).and_then(Option::as_deref);
        add!(self, slot, directory.slots[slot].serial, name.map_or(1, |it| Symbol::of(it).0));
        add!(self, rows.status[row], rows.unsettled.contains(row), rows.clock_offsets.value(row));
        if program.rate > 1 {
            add!(self, rows.pace.value(row).phase, rows.pace.value(row).last_poll);
        }
        // A true `bool` has the bits of a NaN, and so stays apart from a false one.
        let narrow = |bits| portable(f32::from_bits(bits)).to_bits();
        rows.variables.narrow.iter().for_each(|column| add!(self, narrow(column[row])));
        for (at, column) in rows.variables.wide.iter().enumerate() {
            match self.holds_collections[at] {
                true => self.collection(Word::Collection(Handle(column[row] as u64))),
                false => add!(self, column[row]),
            }
        }
        if let Some(tempo) = rows.tempos.get(row).filter(|&&it| it != Tempo::default()) {
            add!(self, tempo.scale.to_bits(), tempo.in_force.to_bits(), tempo.is_suspended);
        }
    }

    fn random(&mut self, (_, rows, row): Row<'_>) {
        match rows.random.get(row) {
            Some(Some(random)) => add!(self, 1, random.state(), random.stream()),
            _ => add!(self, 0),
        }
    }

    fn memory(&mut self, (program, rows, row): Row<'_>) {
        rows.history[row].iter().for_each(|&state| add!(self, state));
        rows.counters[row].iter().for_each(|&count| add!(self, count));
        rows.queues.iter().for_each(|queues| self.queues(program, queues, row));
        add!(self, 0);
    }

    /// Each item begins with a number, other than 0, for its kind.
    fn queues(&mut self, program: &Program, queues: &Queues, row: usize) {
        for (_, paused) in queues.stack.iter(row) {
            add!(self, 1, paused.now, paused.base, paused.tick);
            self.frame(program, &queues.paused, paused.frame as usize);
        }
        for (post, payload) in queues.mail(row) {
            match post {
                Post::Event(event) => add!(self, 2, event.0),
                Post::Force => add!(self, 3),
                Post::Start => add!(self, 4),
            }
            self.payload(payload);
        }
        for (letter, payload) in queues.delayed_mail(row) {
            add!(self, 5, letter.event.0, letter.to.to_bits());
            self.deadline(letter.deadline);
            self.payload(payload);
        }
        for (deferred, payload) in queues.deferred_events(row) {
            add!(self, 6, deferred.event.0, deferred.keeper, deferred.expiry.is_some());
            deferred.expiry.into_iter().for_each(|expiry| self.deadline(expiry));
            self.payload(payload);
        }
        for push in queues.queued_pushes(row) {
            let (to, why) = (push.destination, push.why);
            add!(self, 7, to.state, to.label.unwrap_or(u32::MAX), push.number);
            add!(self, why.trigger, why.operation, why.event.map_or(1, |it| it.0));
        }
    }

    /// Only the top frame has the machine's own entry. In the others that part never changes.
    fn frame(&mut self, program: &Program, frames: &Frames, row: usize) {
        let (entered, marks) = (&frames.entered[row], &frames.marks[row]);
        add!(self, entered[0], marks[0].0);
        for (track, &state) in frames.tracks[row].iter().enumerate() {
            match state {
                ROOT => add!(self, 0),
                _ => add!(self, state, entered[track + 1], marks[track + 1].0),
            }
        }
        for &timer in &frames.timers[row] {
            let (kind, deadline) = match timer {
                Timer::Off => (0, None),
                Timer::Running(deadline) => (1, Some(deadline)),
                Timer::Kept(deadline) => (2, Some(deadline)),
                Timer::Counting(deadline) => (3, Some(deadline)),
                Timer::Spent => (4, None),
            };
            add!(self, kind);
            deadline.into_iter().for_each(|deadline| self.deadline(deadline));
        }
        for thread in &frames.threads[row] {
            match thread.wait {
                Wait::Idle | Wait::Running => {
                    add!(self, 0);
                    continue;
                }
                Wait::Ready(since) => add!(self, 1, since),
                Wait::Sleep(Deadline::Time(time)) => add!(self, 2, time),
                Wait::Sleep(Deadline::Tick(tick)) => add!(self, 3, tick),
                Wait::Event => add!(self, 4),
                Wait::Poll => add!(self, 5),
                Wait::Action(pending) => add!(self, 6, pending.number, pending.polled),
                Wait::Branches => add!(self, 7),
            }
            add!(self, thread.site);
            let first = program.state(program.site(thread.site).state).locals.start;
            for local in program.locals_outward(thread.site) {
                let register = program.locals[local as usize].register as usize;
                self.word(frames.locals[(row, first + register)]);
            }
        }
    }

    fn deadline(&mut self, deadline: Deadline) {
        match deadline {
            Deadline::Time(time) => add!(self, 0, time),
            Deadline::Tick(tick) => add!(self, 1, tick),
        }
    }

    fn payload(&mut self, words: &[Word]) {
        words.iter().for_each(|&word| self.word(word));
        add!(self, u64::MAX);
    }

    fn word(&mut self, word: Word) {
        let bits = |float| portable(float).to_bits();
        match word {
            Word::Nothing => add!(self, 0),
            Word::Bool(value) => add!(self, 1, value),
            Word::Int(value) => add!(self, 2, value),
            Word::Float(value) => add!(self, 3, bits(value)),
            Word::Duration(value) => add!(self, 4, value),
            Word::Vec2([x, y]) => add!(self, 5, bits(x), bits(y)),
            Word::Vec3([x, y, z]) => add!(self, 6, bits(x), bits(y), bits(z)),
            Word::Text(symbol) => add!(self, 7, symbol.0),
            Word::Agent(agent) => add!(self, 8, agent.map_or(0, Agent::to_bits)),
            Word::Collection(_) => self.collection(word),
        }
    }

    fn collection(&mut self, word: Word) {
        const LARGE: usize = 64;
        let (contents, start) = (self.texts.contents(word), self.bytes.len());
        let known = self.known.get(&word.bits()).copied();
        if known.is_none() {
            add!(self, 9, contents.words.len());
            contents.words.iter().for_each(|&word| self.word(word));
        }
        if contents.weight > LARGE {
            let hash = known.unwrap_or_else(|| xxh3_64(&self.bytes[start..]));
            self.known.insert(word.bits(), hash);
            self.bytes.truncate(start);
            add!(self, 10, hash);
        }
    }
}

/// In words, the first thing in which a second run differs from the first, by spawn order.
pub(crate) fn difference(first: &Engine, second: &Engine) -> Option<String> {
    if checksum(first) == checksum(second) {
        return None;
    }
    let mut views = (first.agents(), second.agents());
    loop {
        let (was, is) = match (views.0.next(), views.1.next()) {
            (None, None) => return Some("a clock, a shared value or a text differs".into()),
            (Some(was), Some(is)) if was.agent() == is.agent() => (was, is),
            (Some(was), _) if second.locate(was.agent()).is_err() => {
                return Some(format!("`{}` is gone, and was not", was.name()));
            }
            (_, is) => return Some(format!("`{}` is there, and was not", is?.name())),
        };
        let visible = visible_difference([(first, was), (second, is)]);
        let hidden = || hidden_difference([first, second], is.agent());
        if let Some(difference) = visible.or_else(hidden) {
            return Some(format!("in `{}`, {difference}", is.name()));
        }
    }
}

fn visible_difference(runs: [(&Engine, AgentView<'_>); 2]) -> Option<String> {
    let [was, is] = runs.map(|(engine, view)| {
        let show = |(name, value)| (format!("`{name}`"), engine.common.show(&value));
        let states = ("the state".to_owned(), Vec::from_iter(view.leaves()).join(" and "));
        let status = ("the status".to_owned(), format!("{:?}", view.status()));
        Vec::from_iter(view.variables().map(show).chain([states, status]))
    });
    let ((what, was), (_, is)) = was.iter().zip(&is).find(|(was, is)| was != is)?;
    Some(format!("{what} is {is}, and was {was}"))
}

fn hidden_difference(engines: [&Engine; 2], agent: Agent) -> Option<String> {
    let differs = |part: fn(&mut Digest<'_>, &Engine, Row<'_>)| {
        let [was, is] = engines.map(|engine| {
            let location = engine.common.directory.slots[agent.slot as usize].location;
            let (table, mut digest) =
                (&engine.tables[location.table as usize], Digest::new(engine));
            digest.table(table);
            digest.bytes.clear();
            part(
                &mut digest,
                engine,
                (table.definition.program(), &table.rows, location.row as usize),
            );
            digest.bytes
        });
        was != is
    };
    let what = if differs(|digest, _, row| digest.random(row)) {
        "its count of random numbers"
    } else if differs(|digest, _, row| digest.memory(row))
        || differs(|digest, engine, row| digest.identity(engine, row))
    {
        "its mail, its stack or what it remembers"
    } else if differs(|digest, _, (program, rows, row)| digest.frame(program, &rows.frames, row)) {
        "a timer, or the place or a local of a label"
    } else {
        return None;
    };
    Some(format!("{what} differs"))
}
