//! Checks a scene's agents against their machines.

use std::collections::BTreeMap;

use ethogram::{Lent, Machine, Machines, Value};
use toml::Spanned;

use super::mistakes::{MALFORMED, Mistakes, UNKNOWN_NAME, WRONG_VALUE};
use super::written::{self, Text};
use crate::plan::{Plan, Role};
use crate::spawning::{Scatter, with_agents};
use crate::unknown::unknown;

/// Ten times the crowd that the engine is made for. More is a slip that would eat all memory.
const MOST_AGENTS: u64 = 10_000_000;

/// The agents as written, for whatever names one.
pub(super) struct Cast<'a> {
    all: &'a [written::Agent],
    named: BTreeMap<&'a str, &'a written::Agent>,
}

impl written::Agent {
    fn is_dormant(&self) -> bool {
        self.dormant.as_ref().is_some_and(|it| *it.get_ref())
    }
}

impl<'a> Cast<'a> {
    pub fn new(all: &'a [written::Agent], mistakes: &mut Mistakes<'_>) -> Self {
        mistakes.names("agents", all.iter().filter_map(|it| it.name.as_ref()));
        let named = all.iter().filter_map(|it| Some((it.name.as_ref()?.get_ref().as_str(), it)));
        Self { all, named: named.collect() }
    }

    /// The single agent of that name.
    pub fn one(&self, name: &Text, mistakes: &mut Mistakes<'_>) -> Option<&'a written::Agent> {
        let found = match self.named.get(name.get_ref().as_str()) {
            Some(agent) if agent.count.is_none() => Ok(*agent),
            Some(_) => Err(format!("`{name}` is a crowd; name an `[[agent]]` that has no `count`")),
            None => Err(unknown("`[[agent]]` called", name.get_ref(), self.named.keys().copied())),
        };
        mistakes.take(UNKNOWN_NAME, name.span(), found)
    }

    /// The name, if it is a single agent's.
    pub fn name(&self, name: &Text, mistakes: &mut Mistakes<'_>) -> Option<String> {
        self.one(name, mistakes).map(|_| name.get_ref().clone())
    }

    /// The plan has its walls.
    pub fn fill<H: Lent + ?Sized>(
        &self,
        plan: &mut Plan,
        machines: &Machines<H>,
        mistakes: &mut Mistakes<'_>,
    ) {
        let mut total = 0;
        for agent in self.all {
            let mut role = Role {
                machine: agent.machine.get_ref().clone(),
                name: agent.name.as_ref().map(|it| it.get_ref().clone()),
                is_crowd: agent.count.is_some(),
                count: 1,
                is_dormant: agent.is_dormant(),
                ..Role::default()
            };
            match &agent.count {
                Some(count) if *count.get_ref() > MOST_AGENTS - total => {
                    let message = format_args!("a scene can have at most {MOST_AGENTS} agents");
                    mistakes.add(WRONG_VALUE, count.span(), message);
                }
                Some(count) => {
                    (role.count, total) = (*count.get_ref() as usize, total + count.get_ref())
                }
                None => {}
            }
            match (agent.dormant.as_ref().filter(|_| role.is_dormant), &role.name) {
                (Some(_), Some(name)) if !role.is_crowd => {
                    plan.dormant.insert(name.clone(), plan.roles.len());
                }
                (Some(key), _) => {
                    let message =
                        "a dormant agent is woken by name; give it a `name` and no `count`";
                    mistakes.add(MALFORMED, key.span(), message);
                }
                (None, _) => {}
            }
            check_name(agent, machines, mistakes);
            let machine = machines.get(&role.machine);
            if let Some(machine) = mistakes.take(UNKNOWN_NAME, agent.machine.span(), machine) {
                self.give_values(&mut role, agent, &machine, mistakes);
                place(&mut role, agent, plan, mistakes);
                check_spawn(&role, agent, &machine, mistakes);
            }
            plan.roles.push(role);
        }
    }

    fn give_values<H: Lent + ?Sized>(
        &self,
        role: &mut Role,
        agent: &written::Agent,
        machine: &Machine<H>,
        mistakes: &mut Mistakes<'_>,
    ) {
        for (key, written) in &agent.parameters {
            let name = key.get_ref();
            mistakes.take(UNKNOWN_NAME, key.span(), machine.variable_id(name));
            let Some((_, ty)) = machine.variables().find(|it| it.0 == name) else { continue };
            let shape = machine.shape(ty);
            let Some(value) = mistakes.shaped(name, written, &shape) else { continue };
            let mut has_agents = false;
            let unlinked = with_agents(&value, &shape, &mut |other| {
                let other = Spanned::new(written.span(), other.to_string());
                if self.one(&other, mistakes).is_some_and(written::Agent::is_dormant) {
                    let help = "find it with `agent_named` once it is awake";
                    mistakes.add(
                        WRONG_VALUE,
                        written.span(),
                        format!("`{other}` is dormant; {help}"),
                    );
                }
                has_agents = true;
                Value::Agent(None)
            });
            if has_agents {
                mistakes.take(WRONG_VALUE, written.span(), machine.check_value(name, unlinked));
                role.links.push((name.clone(), shape, value));
            } else {
                role.values.push((name.clone(), value));
            }
        }
    }
}

/// A name must not be one that the world or a crowd could make up, nor the word for no agent.
fn check_name<H: Lent + ?Sized>(
    agent: &written::Agent,
    machines: &Machines<H>,
    mistakes: &mut Mistakes<'_>,
) {
    let Some(name) = &agent.name else { return };
    let message = match name.get_ref().as_str() {
        "none" => "`none` stands for no agent; choose another name".into(),
        it if it.contains('#') => "`#` is kept for agents that are numbered; leave it out".into(),
        it if agent.count.is_some() && machines.iter().any(|machine| machine.name() == it) => {
            format!(
                "`{it}#1` could also be any agent of machine `{it}`; give the crowd another name"
            )
        }
        _ => return,
    };
    mistakes.add(WRONG_VALUE, name.span(), message);
}

fn place(role: &mut Role, agent: &written::Agent, plan: &Plan, mistakes: &mut Mistakes<'_>) {
    let ways = [agent.position.as_ref(), agent.scatter.as_ref().map(|it| &it.from)];
    let Some(at) = ways.into_iter().flatten().next().map(Spanned::span) else { return };
    let mut ways = ways.into_iter().flatten().chain(agent.parameters.get("position"));
    if let Some(twin) = ways.nth(1) {
        mistakes.add(WRONG_VALUE, twin.span(), "`position` is given twice; remove one");
    }
    if mistakes.take(WRONG_VALUE, at.clone(), plan.anatomies.placed(&role.machine)).is_none() {
        return;
    }
    if let Some(point) = agent.position.as_ref().and_then(|it| mistakes.point("position", it)) {
        role.values.push(("position".into(), Value::Vec2(point)));
    }
    role.scatter = agent.scatter.as_ref().and_then(|it| mistakes.rectangle(&it.from, &it.to));
    if Scatter::new(plan, role, 0, 0).is_some_and(|mut it| it.next().is_err()) {
        mistakes.add(WRONG_VALUE, at, "walls leave no room to scatter in; choose a wider area");
    }
}

/// Asks the library what only it knows: which parameters need a value, and an enum's variants.
fn check_spawn<H: Lent + ?Sized>(
    role: &Role,
    agent: &written::Agent,
    machine: &Machine<H>,
    mistakes: &mut Mistakes<'_>,
) {
    // One that was given wrongly has been reported, and is not missing too.
    let is_given = |name: &str| {
        let is_placed = agent.position.is_some() || agent.scatter.is_some();
        agent.parameters.contains_key(name) || name == "position" && is_placed
    };
    for (name, ty) in machine.required_parameters().filter(|(name, _)| !is_given(name)) {
        let ty = machine.shape(ty);
        let message = format_args!(
            "machine `{}` needs a value for `{name}: {ty}`; add it to this agent's `parameters`",
            machine.name()
        );
        mistakes.add(WRONG_VALUE, agent.machine.span(), message);
    }
    for (name, value) in &role.values {
        let at = agent.parameters.get(name.as_str()).map_or(agent.machine.span(), Spanned::span);
        mistakes.take(WRONG_VALUE, at, machine.check_value(name, value.clone()));
    }
}
