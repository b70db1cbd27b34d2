//! How a run came out: its agents counted by state, and their faults.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use ethogram::{Fault, Status, Value, World};

use crate::failure::Failure;
use crate::terminal::{self, count, harmless};
use crate::trace::Host;

/// Different faults that are spelled out.
const FAULTS_SHOWN: usize = 10;

/// `reason` is why the run stopped after `tick`.
pub fn write(world: &World<Host>, tick: u64, reason: &str) -> io::Result<()> {
    let (mut counts, mut key) = (BTreeMap::<Vec<&str>, usize>::new(), Vec::new());
    for agent in world.agents() {
        let status = match agent.status() {
            Status::Ended => " (ended)",
            Status::Faulted => " (faulted)",
            _ => "",
        };
        key.clear();
        key.extend([agent.machine(), status].into_iter().chain(agent.leaves()));
        match counts.get_mut(&key) {
            Some(count) => *count += 1,
            None => _ = counts.insert(key.clone(), 1),
        }
    }
    let time = (!world.is_empty()).then(|| world.now().as_millis() as i64);
    let time = time.map(|it| format!(" ({})", Value::Duration(it * 1_000_000))).unwrap_or_default();

    let mut output = io::BufWriter::new(io::stdout().lock());
    writeln!(output, "{reason} after tick {tick}{time}, with {}", count(world.len(), "agent"))?;
    let width = counts.values().max().map_or(0, |most| most.to_string().len());
    for (key, number) in counts {
        let states = if key.len() > 2 { key[2..].join(", ") } else { "no state".into() };
        let line = harmless(format_args!("{} in {states}{}", key[0], key[1]));
        writeln!(output, "  {number:>width$} {line}")?;
    }
    output.flush()
}

/// Fails if any agent has faulted. Nothing in a run resets one, so all of them are still there.
pub fn report_faults(world: &World<Host>) -> Result<(), Failure> {
    let (mut mistakes, mut places) = (Vec::<(&Fault, usize)>::new(), HashMap::new());
    for (machine, fault) in world.agents().filter_map(|it| Some((it.machine(), it.fault()?))) {
        let at = *places.entry((machine, fault.state(), fault.message())).or_insert(mistakes.len());
        match mistakes.get_mut(at) {
            Some((_, others)) => *others += 1,
            None => mistakes.push((fault, 0)),
        }
    }
    let (shown, rest) = mistakes.split_at(mistakes.len().min(FAULTS_SHOWN));
    for &(fault, others) in shown {
        match others {
            0 => terminal::error(fault),
            _ => terminal::error(format_args!(
                "{fault} (and so did {})",
                count(others, "more agent")
            )),
        }
    }
    if let more @ 1.. = rest.iter().map(|(_, others)| 1 + others).sum() {
        terminal::error(format_args!("{} faulted in other ways", count(more, "more agent")));
    }
    if mistakes.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
