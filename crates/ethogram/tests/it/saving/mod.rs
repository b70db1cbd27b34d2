//! Saves, moving agents, and migration.

mod collections;
mod contexts;
mod damage;
mod exact;
mod fixtures;
mod generated;
mod handles;
mod labels;
mod libraries;
mod migration;
mod moved_code;
mod moving;
mod patches;
mod removal;
mod reuse;
mod unnamed;
mod values;

use ethogram::{
    Adjustment, AdjustmentKind, Library, Machines, Migration, Phase, Progress, Save, World,
};

use crate::rig::{Rig, Trace, observed_world, stocked};

/// A [`stocked`] library whose actions note `*walk(3)` when they are restored.
fn library(source: &str) -> Library<Trace> {
    stocked(source)
        .action("walk", |trace, cx, to: i64| {
            trace.extend((cx.phase() == Some(Phase::Restored)).then(|| format!("*walk({to})")));
            Progress::<i64>::Waiting
        })
        .action("turn", |trace, cx, polls: i64| {
            trace.extend((cx.phase() == Some(Phase::Restored)).then(|| format!("*turn({polls})")));
            let so_far = cx.memo().unwrap_or(0_i64) + i64::from(cx.phase() == Some(Phase::Poll));
            cx.set_memo(so_far);
            if so_far == polls { Progress::Done(polls) } else { Progress::Running }
        })
}

fn machines(source: &str) -> Machines<Trace> {
    library(source).link().unwrap()
}

fn in_machine(body: &str) -> String {
    format!("machine M {{ {body}\n}}")
}

/// An agent of a machine `M` with this body, whose start has been taken from the trace.
fn running(body: &str) -> Rig {
    let mut rig = Rig::linked(library(&in_machine(body)));
    rig.take();
    rig
}

fn through_bytes(save: Save) -> Save {
    Save::from_bytes(&save.to_bytes()).unwrap()
}

/// The bytes of a save with another body, and the header that is right for it.
fn sealed(bytes: &[u8], body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    [&bytes[..12], &length.to_le_bytes(), &checksum.to_le_bytes(), body].concat()
}

/// The adjustments, by kind and subject.
fn listed(migration: &Migration) -> String {
    let each = migration.adjustments().iter().map(|it| format!("{:?} {}", it.kind(), it.subject()));
    Vec::from_iter(each).join(", ")
}

/// A lost state or label stands for what follows from it.
fn unforeseen<'a>(
    migration: &'a Migration,
    forecast: &'a Migration,
) -> impl Iterator<Item = &'a Adjustment> {
    use AdjustmentKind::*;
    let line = |it: &Adjustment| it.to_string().split(" (").next().unwrap().to_owned();
    let has = |kind, subject: &str| {
        forecast
            .adjustments()
            .iter()
            .any(|it| it.kind() == kind && it.subject().starts_with(subject))
    };
    let is_foreseen = move |it: &Adjustment| match it.kind() {
        StateResumed => has(StateLost, ""),
        PushLost | ForceLost => has(StateLost, &it.subject()) || has(LabelLost, &it.subject()),
        EventLost | FieldLost => has(it.kind(), &it.subject()),
        _ => forecast.adjustments().iter().any(|foreseen| line(foreseen) == line(it)),
    };
    migration.adjustments().iter().filter(move |it| !is_foreseen(it))
}

#[track_caller]
fn assert_foreseen(migration: &Migration, forecast: &Migration) {
    let missed = unforeseen(migration, forecast).next();
    assert!(missed.is_none(), "{missed:?} is not in the forecast:\n{forecast}");
}

/// Runs a file for some seconds and patches it. Gives the report, and the trace from then on.
#[track_caller]
fn patched(old: &str, seconds: u32, new: &str) -> [String; 2] {
    let mut rig = Rig::linked(library(old));
    rig.ticks(seconds, 1000);
    let [report, at_once] = rig.edit_file(new);
    [report, format!("{at_once} {}", rig.ticks(9, 1000)).trim().to_owned()]
}

impl Rig {
    /// What a new process would have after loading a save of this. The load's trace is left in it.
    fn loaded_into(&self, machines: Machines<Trace>) -> (Rig, Migration) {
        let (mut world, mut trace): (World<Trace>, _) = (observed_world(99), Vec::new());
        let save = through_bytes(self.world.save().unwrap());
        let migration = world.load(&save, &machines, &mut trace).unwrap();
        (Rig { world, machines, agent: self.agent, trace }, migration)
    }

    #[track_caller]
    fn loaded(&self) -> Rig {
        let (rig, migration) = self.loaded_into(self.machines.clone());
        assert_eq!(listed(&migration), "");
        rig
    }

    /// Reloads with a new body for `M`, and gives the report and the trace. A load of a save into
    /// that machine must do just the same, except that it offers the actions again.
    #[track_caller]
    fn edit(&mut self, body: &str) -> [String; 2] {
        self.edit_file(&in_machine(body))
    }

    #[track_caller]
    fn edit_file(&mut self, source: &str) -> [String; 2] {
        self.take();
        let old = std::mem::replace(&mut self.machines, machines(source));
        let (mut twin, of_load) = self.loaded_into(self.machines.clone());
        let migration = self.world.reload(&self.machines, &mut self.trace).unwrap();
        twin.trace.retain(|note| !note.starts_with('*'));
        assert_foreseen(&migration, &old.diff(&self.machines));
        let outcome = [listed(&migration), self.take()];
        assert_eq!(outcome, [listed(&of_load), twin.take()]);
        assert!(self.world.save().unwrap().to_bytes() == twin.world.save().unwrap().to_bytes());
        outcome
    }
}
