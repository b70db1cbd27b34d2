//! Checks a scene's `[[end]]` tables.

use std::ops::RangeInclusive;

use ethogram::{Error, Id, Lent, Machine, Machines, Type};
use toml::Spanned;

use super::cast::Cast;
use super::mistakes::{MALFORMED, Mistakes, UNKNOWN_NAME, WRONG_VALUE};
use super::written;
use crate::plan::{End, Ending, Gauge};

impl Ending {
    pub(super) fn new<H: Lent + ?Sized>(
        ends: &[Spanned<written::End>],
        cast: &Cast<'_>,
        machines: &Machines<H>,
        mistakes: &mut Mistakes<'_>,
    ) -> Self {
        let end = |end: &Spanned<written::End>| {
            let Some(name) = &end.get_ref().agent else {
                return End::new(end, None, &Vec::from_iter(machines.iter()), mistakes);
            };
            // If the machine is unknown, that has been said at the agent.
            let machine = machines.get(cast.one(name, mistakes)?.machine.get_ref()).ok()?;
            End::new(end, Some(name.get_ref().clone()), &[machine], mistakes)
        };
        Self(ends.iter().filter_map(end).collect())
    }
}

impl End {
    /// `machines` are those that the agent may be of.
    fn new<H: Lent + ?Sized>(
        spanned: &Spanned<written::End>,
        who: Option<String>,
        machines: &[Machine<H>],
        mistakes: &mut Mistakes<'_>,
    ) -> Option<Self> {
        let written::End { tick, agent, state, variable, at_least, at_most } = spanned.get_ref();
        let range = at_least.unwrap_or(f32::NEG_INFINITY)..=at_most.unwrap_or(f32::INFINITY);
        let flaw = match (variable, at_least.or(*at_most)) {
            (Some(_), None) => Some("its `variable` has no bound; add `at_least` or `at_most`"),
            (None, Some(_)) => Some("its bound is for nothing; add a `variable`"),
            (Some(_), _) if range.is_empty() => Some("no number is within its bounds"),
            (None, _) if state.is_none() && (agent.is_some() || tick.is_none()) => {
                Some("it does not say when; give it a `state` or a `variable`, or only a `tick`")
            }
            _ => None,
        };
        if let Some(flaw) = flaw {
            mistakes.add(MALFORMED, spanned.span(), format_args!("this end is unusable: {flaw}"));
            return None;
        }
        let state = state.as_ref().and_then(|name| {
            let found = in_any(machines, |machine| machine.state_id(name.get_ref()));
            mistakes.take(UNKNOWN_NAME, name.span(), found)
        });
        let gauge = variable.as_ref().and_then(|name| Gauge::new(name, range, machines, mistakes));
        Some(Self { tick: tick.unwrap_or(0), who, state, gauge })
    }
}

impl Gauge {
    fn new<H: Lent + ?Sized>(
        written: &Spanned<String>,
        range: RangeInclusive<f32>,
        machines: &[Machine<H>],
        mistakes: &mut Mistakes<'_>,
    ) -> Option<Self> {
        let whole = written.get_ref().as_str();
        // `Patrol.x` may as well be a state's data, which comes first.
        let is_variable = machines.iter().any(|machine| machine.variable_id(whole).is_ok());
        let mut parts = [".x", ".y", ".z"].into_iter().enumerate().filter(|_| !is_variable);
        let part = parts.find_map(|(axis, end)| Some((whole.strip_suffix(end)?, Some(axis))));
        let (name, axis) = part.unwrap_or((whole, None));
        let found = in_any(machines, |machine| machine.variable_id(name));
        let variable = mistakes.take(UNKNOWN_NAME, written.span(), found)?;

        let is_number = |ty| match axis {
            None => matches!(ty, Type::Int | Type::Float),
            Some(axis) => ty == Type::Vec3 || ty == Type::Vec2 && axis < 2,
        };
        let has_it = |it: &&Machine<H>| it.variables().any(|it| it.0 == name && is_number(it.1));
        let machines = Vec::from_iter(machines.iter().filter(has_it).map(|it| it.name().into()));
        if machines.is_empty() {
            let help = "name an int, a float, or a part of a vector such as `position.x`";
            mistakes.add(WRONG_VALUE, written.span(), format!("`{whole}` is no number; {help}"));
        }
        Some(Self { variable, axis, range, machines })
    }
}

/// Looks a name up in each machine. If none has it, the most helpful of their complaints.
fn in_any<H: Lent + ?Sized>(
    machines: &[Machine<H>],
    find: impl Fn(&Machine<H>) -> Result<Id, Error>,
) -> Result<Id, String> {
    let mut complaints = Vec::new();
    for machine in machines {
        match find(machine) {
            Ok(found) => return Ok(found),
            Err(error) => complaints.push(error.to_string()),
        }
    }
    let best = complaints.into_iter().min_by_key(|it| !it.contains("did you mean"));
    Err(best.unwrap_or_else(|| "there is no machine to look in".into()))
}
