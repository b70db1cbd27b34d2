//! The flags of `ethogram run`.

use std::path::PathBuf;
use std::time::Duration;

use ethogram::{FromValue, Limit, TimeStep, Value};

/// Ten times the crowd that the engine is made for. More is a slip that would eat all memory.
const MOST_AGENTS: usize = 10_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .fsm or .scxml file, a scene's .toml, or a folder that holds scene.toml
    pub path: PathBuf,
    /// The machine to run [default: the file's first]
    #[arg(long, value_name = "NAME")]
    pub machine: Option<String>,
    /// How many agents of it [default: 1]
    #[arg(long, value_name = "N", value_parser = agents, allow_negative_numbers = true)]
    pub agents: Option<usize>,
    /// Stop after tick N [default: when the scene or all agents end, at most 600]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub ticks: Option<u64>,
    /// The time step, such as 16ms [default: exactly 60 Hz]
    #[arg(long, value_name = "DURATION", value_parser = time_step, allow_hyphen_values = true)]
    dt: Option<Duration>,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub seed: u64,
    /// Deliver an event to every agent in that tick, as in '3:hit(10.0)'; repeatable
    #[arg(long = "send", value_name = "TICK:EVENT", value_parser = send)]
    pub sends: Vec<(u64, String)>,
    /// Set a limit of the world (work, agents, letters or memory), as in 'agents=5000000'; repeatable
    #[arg(long = "limit", value_name = "NAME=N", value_parser = limit)]
    pub limits: Vec<(Limit, u64)>,
    /// Print JSON Lines
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,
    /// Print only the closing summary
    #[arg(long)]
    pub quiet: bool,
    /// Save the run after its last tick
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Go on from a save, with its agents, seed and tick numbers
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// If this machine is gone in a load or a reload, drop its agents and go on; repeatable
    #[arg(long, value_name = "NAME")]
    pub drop_if_removed: Vec<String>,
    /// Run in real time, with no limit of 600 ticks, and reload the machines on each edit
    #[arg(long)]
    pub watch: bool,
    /// Run in real time, with no limit of 600 ticks, and draw the stage in the terminal
    #[arg(long, conflicts_with_all = ["json", "quiet", "watch"])]
    pub view: bool,
}

impl Arguments {
    pub fn step(&self) -> TimeStep {
        self.dt.map_or(TimeStep::hz(60), TimeStep::from)
    }
}

fn agents(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MOST_AGENTS).contains(count));
    count.ok_or_else(|| format!("write a whole number from 1 to {MOST_AGENTS}"))
}

fn time_step(text: &str) -> Result<Duration, &'static str> {
    match text.parse::<Value>().ok().and_then(Duration::from_value) {
        Some(Duration::ZERO) => Err("a step must be longer than zero"),
        Some(step) => Ok(step),
        None => Err("write whole nanoseconds with a unit, such as `16ms`, `0.5s` or `15625us`"),
    }
}

fn send(text: &str) -> Result<(u64, String), &'static str> {
    let parts = text.split_once(':').filter(|(_, event)| !event.trim().is_empty());
    let parts =
        parts.and_then(|(tick, event)| Some((tick.trim().parse().ok()?, event.trim().into())));
    parts.ok_or("write a tick, a colon and an event, such as `3:jump` or `3:hit(10.0)`")
}

fn limit(text: &str) -> Result<(Limit, u64), &'static str> {
    let (name, to) = text.split_once('=').unwrap_or_default();
    let limit = match name.trim() {
        "work" => Limit::Work,
        "agents" => Limit::Agents,
        "letters" => Limit::Letters,
        "memory" => Limit::Memory,
        _ => return Err("write `work`, `agents`, `letters` or `memory`, then `=` and a number"),
    };
    Ok((limit, to.trim().parse().map_err(|_| "write a whole number after the `=`")?))
}
