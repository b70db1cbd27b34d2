//! Makes a kernel shorter, and its strips few enough to stay in the cache.

use std::collections::HashMap;

use crate::kernel::{Action, Kernel, Step, Strip, Sweep};

/// How far back a step looks for the step that computed its input.
const REACH: usize = 8;

/// `strips` is how many the kernel names. Returns how many it needs afterwards.
pub(super) fn tidy(kernel: &mut Kernel, columns: u32, strips: u32) -> u32 {
    let temporaries = Temporaries { first: Strip::of_column(columns).index, end: strips };
    drop_unread(&mut kernel.steps, temporaries);
    fuse_copies(&mut kernel.steps, temporaries);
    fuse_tests(&mut kernel.steps, temporaries);
    let needed = reuse_strips(&mut kernel.steps, temporaries);
    resolve_labels(&mut kernel.steps);

    let column = |strip: &Strip| {
        let column = strip.index.checked_sub(Strip::of_column(0).index);
        column.filter(|&column| column < columns && !strip.uniform)
    };
    kernel.reads = kernel.steps.iter().flat_map(strips_of).filter_map(column).collect();
    kernel.writes = kernel.steps.iter().flat_map(|it| &it.outputs).filter_map(column).collect();
    for columns in [&mut kernel.reads, &mut kernel.writes] {
        columns.sort_unstable();
        columns.dedup();
    }
    needed
}

#[derive(Clone, Copy)]
struct Temporaries {
    first: u32,
    end: u32,
}

impl Temporaries {
    fn position(self, strip: &Strip) -> Option<usize> {
        Some(strip.index.checked_sub(self.first).filter(|_| !strip.uniform)? as usize)
    }

    fn table<T: Clone>(self, value: T) -> Vec<T> {
        vec![value; (self.end - self.first) as usize]
    }

    fn count<'a>(self, strips: impl Iterator<Item = &'a Strip>) -> Vec<u32> {
        let mut counts = self.table(0);
        strips.filter_map(|strip| self.position(strip)).for_each(|at| counts[at] += 1);
        counts
    }

    /// Tells the temporaries that one step writes and one reads, and that fusing the two would do away with.
    fn fleeting(self, steps: &[Step]) -> impl Fn(&Strip) -> bool + use<> {
        let uses = self.count(steps.iter().flat_map(strips_of));
        move |strip| self.position(strip).is_some_and(|at| uses[at] == 2)
    }
}

fn read_by(step: &Step) -> impl Iterator<Item = &Strip> {
    step.inputs.iter().chain(&step.mask)
}

fn strips_of(step: &Step) -> impl Iterator<Item = &Strip> {
    read_by(step).chain(&step.outputs)
}

/// Most masks are made in case something needs them, and nothing does.
fn drop_unread(steps: &mut Vec<Step>, temporaries: Temporaries) {
    let mut reads = temporaries.count(steps.iter().flat_map(read_by));
    steps.reverse();
    steps.retain(|step| {
        let is_unread = |strip| temporaries.position(strip).is_some_and(|at| reads[at] == 0);
        let needless = matches!(step.action, Action::Sweep(_) | Action::Copy(_) | Action::Read(_))
            && step.outputs.iter().all(is_unread);
        if needless {
            read_by(step).filter_map(|it| temporaries.position(it)).for_each(|at| reads[at] -= 1);
        }
        !needless
    });
    steps.reverse();
}

/// Has a sweep write straight to where its result is then copied.
fn fuse_copies(steps: &mut Vec<Step>, temporaries: Temporaries) {
    let is_fleeting = temporaries.fleeting(steps);
    for step in std::mem::take(steps) {
        let only_passes_on = matches!(step.action, Action::Copy(_)) && is_fleeting(&step.inputs[0]);
        // The copy moves up, so it must not pass a step that could tell.
        let stops = |earlier: &&mut Step| {
            !matches!(earlier.action, Action::Sweep(_) | Action::Copy(_))
                || earlier.outputs.iter().any(|output| read_by(&step).any(|it| it == output))
                || strips_of(earlier).any(|strip| step.outputs.contains(strip))
        };
        match steps.iter_mut().rev().take(REACH).find(stops) {
            Some(source @ Step { action: Action::Sweep(_), mask: None, .. })
                if only_passes_on && source.outputs == step.inputs =>
            {
                (source.outputs, source.mask) = (step.outputs, step.mask);
            }
            _ => steps.push(step),
        }
    }
}

/// Most guards are one comparison, whose result need not be stored.
fn fuse_tests(steps: &mut Vec<Step>, temporaries: Temporaries) {
    let is_fleeting = temporaries.fleeting(steps);
    for step in std::mem::take(steps) {
        if let Action::HandOver(resume) = step.action
            && is_fleeting(&step.inputs[0])
            && let Some(last) = steps.last_mut().filter(|it| it.outputs == step.inputs)
            && let (Action::Sweep(Sweep { test: Some(test), .. }), None) = (&last.action, last.mask)
        {
            (last.action, last.outputs) = (Action::HandOverIf(*test, resume), Vec::new());
        } else {
            steps.push(step);
        }
    }
}

/// Gives a strip to another value once its own has been used for the last time.
fn reuse_strips(steps: &mut [Step], temporaries: Temporaries) -> u32 {
    let (mut first, mut last) = (temporaries.table(usize::MAX), temporaries.table(0));
    let mut labels = HashMap::new();
    for (index, step) in steps.iter().enumerate() {
        for at in strips_of(step).filter_map(|strip| temporaries.position(strip)) {
            (first[at], last[at]) = (first[at].min(index), index);
        }
        match step.action {
            Action::Label(label) => _ = labels.insert(label, index),
            // What a loop takes from outside, it needs again in the next lap.
            Action::Repeat(label) => {
                let head = labels[&label];
                let used = steps[head..index].iter().flat_map(strips_of);
                let used = used.filter_map(|strip| temporaries.position(strip));
                used.filter(|&at| first[at] < head).for_each(|at| last[at] = index);
            }
            _ => {}
        }
    }

    let mut ending = vec![Vec::new(); steps.len()];
    let (mut homes, mut free, mut end) = (temporaries.table(None), Vec::new(), temporaries.first);
    for (index, step) in steps.iter_mut().enumerate() {
        for strip in step.inputs.iter_mut().chain(&mut step.mask).chain(&mut step.outputs) {
            let Some(at) = temporaries.position(strip) else { continue };
            strip.index = *homes[at].get_or_insert_with(|| {
                let home = free.pop().unwrap_or(end);
                end = end.max(home + 1);
                ending[last[at]].push(home);
                home
            });
        }
        free.append(&mut ending[index]);
    }
    end
}

fn resolve_labels(steps: &mut Vec<Step>) {
    let mut places = HashMap::new();
    for step in std::mem::take(steps) {
        match step.action {
            Action::Label(label) => _ = places.insert(label, steps.len() as u32),
            _ => steps.push(step),
        }
    }
    for step in steps {
        if let Action::Skip(label) | Action::Repeat(label) = &mut step.action {
            *label = places[label];
        }
    }
}
