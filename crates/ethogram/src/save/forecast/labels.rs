//! Foresees what becomes of labels, by planning for an agent at each of their waits.

use std::collections::HashMap;
use std::ops::Range;

use super::advice::{advice, gone, rename};
use super::{Forecaster, library};
use crate::program::{Program, SiteKind};
use crate::save::mapping::Plan;
use crate::save::model::{Deadline, Ticket, Waiting};
use crate::save::report::{AdjustmentKind, Note};

/// How a thread waits at a site, if it can stand there with no branches.
fn waiting(site: &SiteKind) -> Option<Waiting> {
    Some(match site {
        SiteKind::Pushed => Waiting::Ready(0),
        SiteKind::Sleep => Waiting::Sleep(Deadline::Tick(0)),
        SiteKind::Until { .. } | SiteKind::EveryTick { .. } => Waiting::Poll,
        SiteKind::Event { .. } => Waiting::Event,
        SiteKind::Action { .. } => {
            Waiting::Action { ticket: Ticket { number: 0, epoch: 0 }, polled: false }
        }
        _ => return None,
    })
}

/// All the sites at which a thread waits.
pub(super) fn waits(program: &Program) -> Vec<u32> {
    (0..).zip(&program.sites).filter(|(_, it)| waiting(&it.kind).is_some()).map(|it| it.0).collect()
}

/// How far the other branches have got, while one is at the wait in question.
#[derive(Clone, Copy, PartialEq)]
enum Others {
    AtFirst,
    AtLast,
    Ended,
}

/// Adds the waits of a label or a branch, with that of `own` among them if it lies in there.
fn threads(program: &Program, sites: Range<u32>, own: u32, others: Others, found: &mut Vec<u32>) {
    let mut waits = sites.clone().filter(|&it| waiting(&program.site(it).kind).is_some());
    let site = match others {
        _ if sites.contains(&own) => Some(own),
        Others::AtFirst => waits.next(),
        Others::AtLast | Others::Ended => waits.next_back(),
    };
    let Some(site) = site else { return };
    let Some((at, fork)) = program.fork_around(sites.start, site) else { return found.push(site) };
    let can_end = matches!(program.site(at).kind, SiteKind::All(_)) && others == Others::Ended;
    for branch in fork.branches.iter().filter(|it| !can_end || it.contains(&site)) {
        threads(program, branch.clone(), site, others, found);
    }
}

impl Forecaster<'_> {
    pub(super) fn labels(&mut self, sites: &[u32]) {
        let (mapping, old) = (self.mapping, self.old.program());
        let positions: HashMap<_, _> = sites.iter().copied().zip(0..).collect();
        for (wait, &own) in mapping.saved.description.waits.iter().zip(sites) {
            let site = old.site(own);
            if mapping.going_on(site.state.into()).is_none() {
                continue;
            }
            let Some(label) = &mapping.labels[wait.script as usize] else {
                self.lost_label(site.state.into(), site.label as usize);
                continue;
            };
            if let Some(guess) = &label.renamed {
                let earlier = &old.state(site.state).labels[site.label as usize].name;
                let advice = advice(&label.script.label.name, earlier);
                self.report(&guess.clone().advise(Some(advice)));
            }
            if !label.is_edited() && wait.locals.is_empty() {
                continue;
            }
            let whole = &old.state(site.state).labels[site.label as usize].sites;
            for others in [Others::AtFirst, Others::AtLast, Others::Ended] {
                let mut found = Vec::new();
                threads(old, whole.clone(), own, others, &mut found);
                for is_over in [false, true] {
                    let stand = |&it: &u32| {
                        let waiting =
                            waiting(&old.site(it).kind).filter(|_| !(is_over && it == own));
                        (positions[&it], waiting.unwrap_or(Waiting::Ready(0)))
                    };
                    let stands = Vec::from_iter(found.iter().map(stand));
                    if let Ok(Some(plan)) = mapping.plan(stands.iter().copied()) {
                        self.plan(&plan, &stands);
                    }
                }
            }
        }

        let new = mapping.definition.program();
        let states = (0..mapping.names.states.len() as u32).filter_map(|it| mapping.going_on(it));
        for state in states.filter(|it| mapping.new_labels.contains(it)).map(|it| new.state(it)) {
            let label =
                state.default_label.map(|it| (Some(&state.name), &state.labels[it as usize].name));
            label.into_iter().for_each(|it| {
                self.report(&Note::new(AdjustmentKind::LabelStarted, it).harmless())
            });
        }
    }

    fn plan(&mut self, plan: &Plan, stands: &[(u32, Waiting)]) {
        let (mapping, program) = (self.mapping, self.mapping.definition.program());
        plan.notes.iter().for_each(|note| self.report(note));
        for carried in &plan.locals {
            let Some(reset) = &carried.note else { continue };
            let note = match carried.saved {
                Some((thread, at)) => {
                    let saved =
                        mapping.saved.description.waits[stands[thread].0 as usize].locals[at].ty;
                    let types = (saved, program.locals[carried.local as usize].ty);
                    library::conversion(&mapping.library, types, reset.clone())
                }
                None => Some(reset.clone()),
            };
            note.iter().for_each(|note| self.report(note));
        }
    }

    fn lost_label(&mut self, position: u32, label: usize) {
        let mapping = self.mapping;
        let Some(state) =
            mapping.going_on(position).map(|it| mapping.definition.program().state(it))
        else {
            return;
        };
        let saved = &mapping.saved.description.states[position as usize].labels;
        let (name, gone) = (&saved[label], gone(saved, &mapping.names.labels[position as usize]));
        let is_new =
            |(at, _): &(u32, _)| !mapping.names.labels[position as usize].contains(&Some(*at));
        let advice =
            rename(name, gone, (0..).zip(&state.labels).filter(is_new).map(|(_, it)| &it.name));
        self.report(
            &Note::new(AdjustmentKind::LabelLost, (Some(&state.name), name)).advise(advice),
        );
        if let Some(default) = state.default_label.map(|it| &state.labels[it as usize].name) {
            self.report(&Note::new(AdjustmentKind::LabelStarted, (Some(&state.name), default)));
        }
    }
}
