//! Times. A number is seconds; `ethogram.ticks` and `ethogram.hz` give the other kinds.

use std::time::Duration;

use ethogram::{Ticks, TimeStep};
use mlua::prelude::*;

use crate::boundary::{Api, failure, plain, unexpected};

pub fn define(module: &Api) -> LuaResult<()> {
    module.add("ticks", |lua, Count(ticks)| lua.create_any_userdata(Ticks(ticks)))?;
    module.add("hz", |lua, Count(rate)| lua.create_any_userdata(TimeStep::hz(rate)))
}

fn number(value: &LuaValue) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|whole| whole as f64))
}

/// A number that is exactly a `float`, as one from a machine or an engine is, means the decimal that
/// the float prints as. Otherwise a wait of 0.2 would be 3 ns too long, and so a tick late.
pub fn meant(seconds: f64) -> f64 {
    match seconds as f32 {
        short if f64::from(short) == seconds && short.fract() != 0.0 => {
            short.to_string().parse().unwrap_or(seconds)
        }
        _ => seconds,
    }
}

pub fn seconds(value: &LuaValue) -> LuaResult<Duration> {
    let seconds = number(value).ok_or_else(|| unexpected("a time in seconds", value))?;
    Duration::try_from_secs_f64(meant(seconds)).map_err(|_| {
        failure(format_args!("a time must be finite and not negative, not {seconds:?}"))
    })
}

/// A whole number that is not negative. mlua's own conversion would drop a fraction.
pub struct Count<T = u32>(pub T);

impl<T: TryFrom<i128>> FromLua for Count<T> {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        let number = number(&value).ok_or_else(|| unexpected("a whole number", &value))?;
        let whole = value.as_integer().map_or(number as i128, i128::from);
        let count = T::try_from(whole).ok().filter(|_| number.fract() == 0.0);
        count
            .map(Self)
            .ok_or_else(|| failure(format_args!("{number:?} is no whole number in range")))
    }
}

/// The length of a tick.
pub struct LuaStep(pub TimeStep);

impl FromLua for LuaStep {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        plain(&value).map_or_else(|| seconds(&value).map(TimeStep::from), Ok).map(Self)
    }
}

/// The length of a wait.
pub enum Delay {
    Seconds(Duration),
    Ticks(Ticks),
}

impl FromLua for Delay {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        plain(&value).map(Self::Ticks).map_or_else(|| seconds(&value).map(Self::Seconds), Ok)
    }
}

/// Evaluates `$body` with a [`Delay`] as an [`ethogram::Time`], which each kind is on its own.
macro_rules! with_delay {
    ($delay:expr, |$time:ident| $body:expr) => {
        match $delay {
            $crate::time::Delay::Seconds($time) => $body,
            $crate::time::Delay::Ticks($time) => $body,
        }
    };
}

pub(crate) use with_delay;
