//! What a patch can do to any agent, in any state.
//!
//! The old machine is described as for a save with an agent at every wait, and matched by the
//! loader's own [`Mapping`]. Then all that the mapping could report is listed.

mod advice;
mod labels;
mod library;
mod states;

use std::collections::HashSet;
use std::sync::Arc;

use self::advice::{gone, rename};
use super::describe;
use super::mapping::{Mapping, Saved};
use super::model::Known;
use super::report::{AdjustmentKind, Migration, Note, Reporter};
use crate::host::Context;
use crate::library::{Machine, Machines};
use crate::program::Definition;
use crate::typed::StateIndex;

impl<C: Context + ?Sized> Machines<C> {
    /// Foresees all that a load or a reload into `new` could report for agents of these machines,
    /// whatever they are doing. A lost state or label stands also for what follows from it: a queued
    /// push or a `force` that is dropped, and the state that resumes.
    ///
    /// ```
    /// use ethogram::Library;
    ///
    /// let link = |source| Library::<()>::parse("shop.fsm", source)?.link();
    /// let old = link("machine Shop { var gold = 0 }")?;
    /// let forecast = old.diff(&link("machine Shop { var coins = 0 }")?);
    /// let loss = forecast.adjustments().iter().find(|it| it.is_loss()).unwrap();
    /// assert_eq!(loss.to_string(), "Shop: variable `gold` is lost");
    /// assert_eq!(loss.advice(), Some("if `coins` is its new name, write `coins was \"gold\"`"));
    /// # Ok::<(), ethogram::Error>(())
    /// ```
    pub fn diff<D: Context + ?Sized>(&self, new: &Machines<D>) -> Migration {
        self.diff_among(Some(new), |_| None)
    }

    /// A [`diff`](Self::diff) for a library that may be split up, or be gone. `elsewhere` is asked
    /// what has become of each machine that `new` lacks.
    pub fn diff_among<D: Context + ?Sized>(
        &self,
        new: Option<&Machines<D>>,
        mut elsewhere: impl FnMut(&Machine<C>) -> Option<Machine<D>>,
    ) -> Migration {
        let successor = |old| new.and_then(|it| it.successor(&old)).or_else(|| elsewhere(&old));
        let successors = Vec::from_iter(self.iter().map(successor));
        let homes = successors.iter().flatten().map(|it| &it.definition.unit);
        let mut met = HashSet::new();
        let heirs = new.map(|it| &it.unit).into_iter().chain(homes);
        let heirs = Vec::from_iter(heirs.filter(|it| met.insert(Arc::as_ptr(it))).map(|it| &**it));

        let declarations = describe::declarations(&self.unit.module);
        let mut reporter = Reporter::default();
        library::foresee(&self.unit.module, &declarations, &heirs, &mut reporter);
        for (old, now) in self.iter().zip(&successors) {
            reporter.file = Some(old.file().into());
            let old = old.definition;
            let Some(Machine { definition: now, .. }) = now else {
                let name = old.program().name();
                let names = heirs.iter().flat_map(|it| &it.module.machines).map(|it| &it.states[0]);
                let is_known = |name: &Arc<str>| declarations.machines.contains(name);
                let newcomers =
                    names.filter(|it| !is_known(&it.name) && !it.was.iter().any(is_known));
                let gone = gone(&declarations.machines, &successors);
                let advice = rename(name, gone, newcomers.map(|it| &it.name));
                reporter.add(name, &lost_machine(name, advice), None);
                continue;
            };
            let sites = labels::waits(old.program());
            let machine = describe::machine(&old, 0, &sites);
            let Known::Description(description) = &machine.known else {
                unreachable!("it is newly written")
            };
            let saved = Saved {
                machine: &machine,
                description,
                declarations: &declarations,
                guesses: None,
            };
            let mapping = Mapping::new(saved, now).expect("a new description is not damaged");
            let new_states = states::newcomers(&mapping);
            Forecaster { old: &old, mapping: &mapping, new_states, reporter: &mut reporter }
                .machine(&sites);
        }
        reporter.migration
    }

    /// The one that has the name of `old`, or else had it.
    pub fn successor<D: Context + ?Sized>(&self, old: &Machine<D>) -> Option<Machine<C>> {
        let name = old.definition.program().name();
        let names = || self.unit.module.machines.iter().map(|it| &it.states[0]);
        let named = names().position(|it| it.name == *name);
        Some(self.at(named.or_else(|| names().position(|it| it.was.contains(name)))? as u32))
    }
}

/// Unlike a load's own note, it has to say that the agents are not dropped unasked.
pub(super) fn lost_machine(name: &Arc<str>, rename: Option<String>) -> Note {
    let otherwise = || "a load with such agents fails, unless `drop_if_removed` names it".into();
    Note::new(AdjustmentKind::MachineLost, (None, name))
        .advise(Some(rename.unwrap_or_else(otherwise)))
}

struct Forecaster<'a> {
    old: &'a Definition,
    mapping: &'a Mapping<'a>,
    new_states: Vec<StateIndex>,
    reporter: &'a mut Reporter,
}

impl Forecaster<'_> {
    fn report(&mut self, note: &Note) {
        self.reporter.add(self.mapping.definition.program().name(), note, None);
    }

    /// `sites` are those of the description's waits.
    fn machine(&mut self, sites: &[u32]) {
        if self.mapping.saved.machine.group != self.mapping.group {
            self.report(&Note::new(AdjustmentKind::GroupChanged, (None, &self.mapping.group)));
        }
        self.states();
        self.variables();
        self.unnamed();
        self.labels(sites);
    }

    fn variables(&mut self) {
        let (mapping, description) = (self.mapping, self.mapping.saved.description);
        let present = &mapping.definition.typed().variables;
        let newcomers =
            Vec::from_iter((0..present.len()).filter(|&it| mapping.is_new_variable[it]));
        for (position, (saved, now)) in
            description.variables.iter().zip(&mapping.names.variables).enumerate()
        {
            let Some(now) = now.map(|it| it as usize) else {
                let fits =
                    |it: &&usize| mapping.library.convert_all(saved.ty, present[**it].ty).is_ok();
                let candidates = newcomers.iter().filter(fits).map(|&it| &present[it]);
                let advice = self.variable_advice(saved, candidates);
                self.report(&mapping.lost_variable(position).advise(advice));
                continue;
            };
            let note = mapping.reset_variable(now);
            library::conversion(&mapping.library, (saved.ty, present[now].ty), note)
                .iter()
                .for_each(|note| self.report(note));
        }
        newcomers.iter().for_each(|&it| self.report(&mapping.reset_variable(it)));
    }

    /// Those of a state that is lost go without saying.
    fn unnamed(&mut self) {
        let (mapping, program) = (self.mapping, self.mapping.definition.program());
        let timers = mapping.saved.description.timers.iter().zip(&mapping.timers.saved);
        for (_, fate) in timers.filter(|(saved, _)| mapping.going_on(saved.state).is_some()) {
            let lost = fate.now.is_none().then_some(&fate.lost);
            lost.into_iter().chain(&fate.guess).for_each(|note| self.report(note));
        }
        let states = (0..mapping.names.states.len() as u32).filter_map(|it| mapping.going_on(it));
        let started = states
            .flat_map(|it| &program.state(it).after)
            .filter_map(|it| mapping.timers.new.get(it));
        started.for_each(|note| self.report(note));
        for fate in &mapping.chooses {
            let lost = fate.now.contains(&None).then_some(&fate.lost);
            lost.into_iter().chain(&fate.guess).for_each(|note| self.report(note));
        }
    }
}
