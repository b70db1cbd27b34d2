//! Runs each workload beside its baselines, checks that they agree, and prints the ratios.
//!
//! Arguments choose workloads by name. With none, all run.

mod boss;
mod enemy;
mod events;
mod grazer;
mod growth;
mod host_call;
mod hunter;
mod meadow;
mod race;
mod report;
mod rollback;
mod sleepers;
mod stream;
mod threat;

use std::process::ExitCode;

use ethogram::{Library, Machine};

const WORKLOADS: &[(&str, fn())] = &[
    ("enemies", enemy::run),
    ("hunters", hunter::run),
    ("grazers", grazer::crowds),
    ("unbatched", grazer::unbatched),
    ("closures", grazer::closures),
    ("sleepers", sleepers::asleep),
    ("idlers", grazer::beside_idlers),
    ("events", events::run),
    ("bosses", boss::beside_lua),
    #[cfg(feature = "lua54")]
    ("lua-call", host_call::lua::run),
    ("c-call", host_call::c::run),
    ("threat", threat::run),
    ("threads", grazer::threads),
    ("few", grazer::few),
    ("scale", grazer::scale),
    ("growth", growth::run),
    ("meadow", meadow::run),
    ("snapshots", rollback::snapshots),
    ("saves", rollback::saves),
];

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names: Vec<_> = WORKLOADS.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no workload `{unknown}`; there are: {}", names.join(", "));
        return ExitCode::from(2);
    }
    report::heading();
    for (name, run) in WORKLOADS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            run();
        }
    }
    ExitCode::SUCCESS
}

/// The first machine of a text that has no externs.
fn machine(source: &str) -> Machine {
    let machines = Library::parse("bench.fsm", source).and_then(Library::link).unwrap();
    machines.iter().next().unwrap()
}
